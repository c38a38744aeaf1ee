//! `docs/format.md` tells the truth and leaves nothing out.

mod tables;

use std::fs;
use std::io::{self, Read};

use flak::Library;
use flak::assets::{AssetSource, Directory};

use crate::in_repo;

fn manual() -> String {
    let text = fs::read_to_string(in_repo("docs/format.md")).unwrap();
    text.replace("\r\n", "\n")
}

#[test]
fn the_tables_follow_the_schema() {
    let manual = manual();
    let fresh = tables::regenerate(&manual).unwrap_or_else(|missing| {
        panic!("docs/format.md needs `<!-- schema: Name -->` and `<!-- end -->` for {missing:?}")
    });
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(in_repo("docs/format.md"), fresh).unwrap();
    } else {
        assert!(
            fresh == manual,
            "the tables of docs/format.md are stale: run `UPDATE_DOCS=1 cargo test --test files tables`"
        );
    }
}

#[test]
fn a_type_that_has_no_table_is_named() {
    let manual = manual().replace("<!-- schema: Flock -->", "");
    assert_eq!(
        tables::regenerate(&manual),
        Err(["Flock".to_owned()].into())
    );
}

#[test]
fn the_manuals_examples_load_beside_the_bundled_assets() {
    struct Example<'a>(&'a str, Directory);
    impl AssetSource for Example<'_> {
        fn open(&self, path: &str) -> io::Result<Box<dyn Read + '_>> {
            if path == "example.ron" {
                Ok(Box::new(self.0.as_bytes()))
            } else {
                self.1.open(path)
            }
        }
    }
    let manual = manual();
    let examples: Vec<&str> = manual
        .split("```")
        .filter_map(|block| block.strip_prefix("ron"))
        .collect();
    assert!(!examples.is_empty());
    for example in examples {
        let library = Library::from_source(
            &Example(example, Directory::new(in_repo("data"))),
            "example.ron",
        )
        .unwrap();
        assert_eq!(library.warnings(), []);
    }
}
