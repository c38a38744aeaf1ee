//! `flak set`, and what `flak edit` does before it opens a window.

use crate::{Folder, RANGE};

#[test]
fn it_changes_one_value_and_prints_nothing() {
    let folder = Folder::new();
    assert_eq!(folder.succeed("set range.ron rules.0.then.0.value -3"), "");
    assert_eq!(
        folder.read("range.ron"),
        RANGE.replace("value: 7", "value: -3")
    );
}

#[test]
fn it_changes_nothing_unless_the_result_loads() {
    let folder = Folder::new();
    for (arguments, reason) in [
        ("range.ron sprites.spark.size -1", "cannot be negative"),
        ("range.ron sprites.spark.size (1,", "is not a value"),
        ("range.ron sprites.spark.size 1,drag:2", "is not a value"),
        ("range.ron sprites.spark.size 1],[2", "is not a value"),
        ("range.ron sprites.sprak.size 1", "did you mean `spark`?"),
        ("nothing.ron sprites.spark.size 1", "was not found"),
    ] {
        let outcome = folder.flak(&format!("set {arguments}"));
        assert_eq!(outcome.status, Some(1));
        assert!(outcome.err.contains(reason), "{}", outcome.err);
        assert_eq!(folder.read("range.ron"), RANGE);
    }
}

#[cfg(feature = "viewer")]
#[test]
fn editing_a_missing_file_makes_one_that_runs_even_with_no_display() {
    let folder = Folder::new();
    let outcome = folder.flak("edit fx/new.ron");
    assert!(outcome.err.contains("no display"), "{}", outcome.err);
    assert!(
        folder
            .succeed("check fx/new.ron")
            .ends_with("ok, with 1 system, 1 effect\n")
    );
    folder.flak("edit range.ron");
    assert_eq!(folder.read("range.ron"), RANGE);
}
