//! The watcher reports each kind of save.

use std::time::{Duration, Instant};
use std::{fs, thread};

use flak::{Library, LoadError, Watcher};
use tempfile::TempDir;

use crate::sources::write;
use crate::{fails, fixture, sprite};

/// A watcher of `fx.ron`, in a folder that starts with these files.
fn watch(files: &[(&str, &str)]) -> (TempDir, Watcher) {
    let folder = tempfile::tempdir().unwrap();
    files
        .iter()
        .for_each(|(name, text)| write(folder.path(), name, text));
    let watcher = Watcher::new(folder.path().join("fx.ron")).unwrap();
    (folder, watcher)
}

/// The next report that is a success if `is_ok`, or else a failure. The deadline only keeps a
/// broken test from hanging.
fn next(watcher: &mut Watcher, is_ok: bool) -> Result<Library, LoadError> {
    let start = Instant::now();
    while start.elapsed() < Duration::from_secs(30) {
        match watcher.poll() {
            Some(outcome) if outcome.is_ok() == is_ok => return outcome,
            _ => thread::sleep(Duration::from_millis(5)),
        }
    }
    panic!("the change was not reported");
}

fn next_drag(watcher: &mut Watcher) -> f32 {
    next(watcher, true).unwrap().defs().sprites["spark"]
        .system
        .drag
}

#[test]
fn a_save_in_place_or_by_renaming_is_seen_every_time() {
    let (folder, mut watcher) = watch(&[("fx.ron", &sprite("drag: 1"))]);
    for drag in [2.0, 3.0] {
        write(folder.path(), "fx.ron~", sprite(&format!("drag: {drag}")));
        fs::rename(folder.path().join("fx.ron~"), folder.path().join("fx.ron")).unwrap();
        assert_eq!(next_drag(&mut watcher), drag);
    }
    write(folder.path(), "fx.ron", sprite("drag: 4"));
    assert_eq!(next_drag(&mut watcher), 4.0);
}

#[test]
fn a_half_written_file_is_an_error_until_it_is_whole() {
    let (folder, mut watcher) = watch(&[("fx.ron", "()")]);
    write(folder.path(), "fx.ron", "(sprites: {");
    fails(next(&mut watcher, false), "not closed");
    write(folder.path(), "fx.ron", sprite("drag: 2"));
    assert_eq!(next_drag(&mut watcher), 2.0);
}

#[test]
fn the_file_may_start_broken_or_missing() {
    for files in [&[("fx.ron", "(oops")][..], &[]] {
        let (folder, mut watcher) = watch(files);
        write(folder.path(), "fx.ron", sprite("drag: 2"));
        assert_eq!(next_drag(&mut watcher), 2.0);
    }
}

#[test]
fn an_include_is_watched_from_when_it_is_named_even_before_its_folder_exists() {
    let (folder, mut watcher) = watch(&[("fx.ron", "()")]);
    write(folder.path(), "fx.ron", r#"(include: "new/part.ron")"#);
    fails(next(&mut watcher, false), "not found");
    for drag in [2.0, 30.0] {
        write(
            folder.path(),
            "new/part.ron",
            sprite(&format!("drag: {drag}")),
        );
        assert_eq!(next_drag(&mut watcher), drag);
    }
}

#[test]
fn assets_are_watched() {
    let (folder, mut watcher) = watch(&[
        ("fx.ron", &sprite("texture: \"art/dot.png\"")),
        ("art/dot.png", ""),
    ]);
    write(folder.path(), "art/dot.png", fixture("dot.png"));
    next(&mut watcher, true).unwrap();
    fs::remove_file(folder.path().join("art/dot.png")).unwrap();
    fails(next(&mut watcher, false), "not found");
}

#[test]
fn other_files_cause_no_reload() {
    let (folder, mut watcher) = watch(&[("fx.ron", "()")]);
    write(folder.path(), "notes.txt", "unrelated");
    thread::sleep(Duration::from_millis(500));
    assert!(watcher.poll().is_none());
}
