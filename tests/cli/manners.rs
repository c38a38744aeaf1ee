//! Bad files, bad arguments and outputs that go away.

use std::process::Stdio;

use super::*;

#[test]
fn check_reports_on_every_file_and_fails_if_any_is_bad() {
    let folder = Folder::new();
    folder.write("typo.ron", "(\n  sprites: {\"a\": (lifetim: 1)},\n)");
    assert_eq!(
        folder.succeed("check range.ron"),
        "range.ron: ok, with 3 systems, 1 effect, 1 rule, 1 sound\n"
    );
    let outcome = folder.flak("check typo.ron absent.ron range.ron");
    assert_eq!(outcome.status, Some(1));
    assert!(
        ["typo.ron:2:19", "lifetime", "absent.ron"]
            .iter()
            .all(|part| outcome.err.contains(part)),
        "{}",
        outcome.err
    );
    assert!(outcome.out.starts_with("range.ron: ok"));
}

#[test]
fn warnings_go_to_standard_error_and_do_not_fail() {
    let folder = Folder::new();
    folder.write("odd.ron", r#"(bodies: {"a": (ignore: "nobody")})"#);
    let outcome = folder.flak("run odd.ron --json --steps 1");
    assert!(
        outcome.status == Some(0)
            && outcome.err.contains("nobody")
            && outcome.out.parse::<Value>().is_ok()
    );
}

#[test]
fn bad_arguments_exit_with_2_and_name_the_culprit() {
    let folder = Folder::new();
    for (arguments, culprit) in [
        ("run", "FILE"),
        ("run range.ron --steps many", "--steps"),
        ("run range.ron --steps 1 --seconds 1", "--seconds"),
        ("run range.ron --seconds -1", "--seconds"),
        ("run range.ron --seconds inf", "--seconds"),
        ("run range.ron --hz 0", "hz"),
        ("run range.ron --hz NaN", "hz"),
        ("run range.ron --hz 1e300", "hz"),
        ("run range.ron --threads 100000", "--threads"),
        ("run range.ron --events out --trace ./out", "two outputs"),
        ("demo bulets", "bullets"),
    ] {
        let outcome = folder.flak(arguments);
        assert_eq!(outcome.status, Some(2), "{arguments}");
        assert!(
            outcome.err.starts_with("error:") && outcome.err.contains(culprit),
            "{arguments}: {}",
            outcome.err
        );
    }
}

#[test]
fn a_failed_run_overwrites_nothing() {
    let folder = Folder::new();
    folder.write("other.ron", "(");
    folder.write("old.jsonl", "kept");
    assert_eq!(
        folder.flak("run range.ron --events range.ron").status,
        Some(2)
    );
    assert_eq!(
        folder.flak("run range.ron --trace other.ron").status,
        Some(2)
    );
    assert_eq!(
        folder.flak("run other.ron --events old.jsonl").status,
        Some(1)
    );
    assert_eq!(
        ["range.ron", "other.ron", "old.jsonl"].map(|name| folder.read(name)),
        [RANGE, "(", "kept"]
    );
}

#[test]
fn an_unwritable_output_is_one_line_that_names_it() {
    let folder = Folder::new();
    let full = cfg!(target_os = "linux").then_some("/dev/full");
    for path in ["no/such/folder", "."].into_iter().chain(full) {
        for flag in ["--events", "--trace", "--wav"] {
            let outcome = folder.flak(&format!("run range.ron --steps 20 {flag} {path}"));
            assert_eq!(
                (outcome.status, outcome.err.lines().count()),
                (Some(1), 1),
                "{}",
                outcome.err
            );
            assert!(
                outcome
                    .err
                    .starts_with(&format!("error: cannot write to {path}: ")),
                "{}",
                outcome.err
            );
        }
    }
}

#[test]
fn a_closed_pipe_ends_it_quietly_and_keeps_the_status() {
    let folder = Folder::new();
    let closed = || Stdio::from(std::io::pipe().unwrap().1);
    for arguments in [
        "run range.ron --steps 2",
        "run range.ron --steps 2 --json",
        "check range.ron",
        "new out",
        "--help",
    ] {
        let output = folder.command(arguments).stdout(closed()).output().unwrap();
        assert_eq!(
            (output.status.code(), output.stderr),
            (Some(0), vec![]),
            "{arguments}"
        );
    }
    let status = folder
        .command("check range.ron absent.ron")
        .stdout(closed())
        .stderr(closed())
        .status()
        .unwrap();
    assert_eq!(status.code(), Some(1));
}
