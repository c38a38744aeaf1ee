//! `flak set`.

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
