//! Each folder of `src/` uses only those above it in the table of `docs/architecture.md`.

#![allow(clippy::unwrap_used, reason = "helpers of tests may panic as tests do")]

use std::fs;
use std::path::{Path, PathBuf};

fn in_repo(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The names in the first column of the page's first table.
fn documented_order() -> Vec<String> {
    let page = fs::read_to_string(in_repo("docs/architecture.md")).unwrap();
    let table = page
        .lines()
        .skip_while(|line| !line.starts_with('|'))
        .take_while(|line| line.starts_with('|'));
    let first_cells = table.map(|row| row.split('|').nth(1).unwrap());
    first_cells
        .flat_map(|cell| cell.split('`').skip(1).step_by(2))
        .map(str::to_owned)
        .collect()
}

fn sources(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries
            .flat_map(|entry| sources(&entry.unwrap().path()))
            .collect(),
        Err(_) => Vec::from_iter(
            path.extension()
                .is_some_and(|end| end == "rs")
                .then(|| path.to_owned()),
        ),
    }
}

/// The first segment of each path in `code` that starts at the crate's root, as `crate::` does and
/// as `super::` does when it is repeated `depth` times.
fn roots_used(code: &str, depth: usize) -> Vec<String> {
    let code = code.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let lines = code
        .lines()
        .filter(|line| !line.trim_start().starts_with("//"));
    let code = lines
        .collect::<Vec<_>>()
        .join("\n")
        .replace(&"super::".repeat(depth), "crate::");
    let segment = |rest: &str| {
        rest.chars()
            .take_while(|&letter| letter.is_alphanumeric() || letter == '_')
            .collect()
    };
    code.split("crate::").skip(1).map(segment).collect()
}

#[test]
fn each_folder_uses_only_those_above_it() {
    let order = documented_order();
    let src = in_repo("src");
    let mut faults = Vec::new();
    for file in sources(&src) {
        let path = file.strip_prefix(&src).unwrap().with_extension("");
        let folder = path.iter().next().unwrap().to_str().unwrap();
        // The command is a crate of its own, which sees only the public API.
        if ["lib", "main"].contains(&folder) || path.starts_with("tools/cli") {
            continue;
        }
        let place = order.iter().position(|name| name == folder);
        let allowed = &order[..=place.unwrap_or_else(|| panic!("the table lacks {folder}"))];
        let depth = path.iter().count() - usize::from(path.ends_with("mod"));
        for root in roots_used(&fs::read_to_string(&file).unwrap(), depth) {
            // A re-export such as `crate::Engine` would hide where a name is from, so it fails too.
            if !allowed.contains(&root) {
                faults.push(format!("{} uses crate::{root}", path.display()));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn paths_from_the_root_are_found_however_they_are_spelt() {
    let code =
        "use crate::sim::State;\n// crate::engine\nsuper::super::draw::f(super::g(crate::Site));";
    assert_eq!(roots_used(code, 2), ["sim", "draw", "Site"]);
}
