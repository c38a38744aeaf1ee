//! Saving, changes on disk and crashes.

use super::*;

#[test]
fn edits_from_both_sides_of_one_line_are_joined_and_undo_takes_back_only_ours() {
    let folder = Folder::new();
    let mut document = folder.open();
    set(&mut document, "sprites.smoke.drag", "2");
    let theirs = PART.replace("0.50", "0.75");
    folder.write("parts/shot.ron", &theirs);
    document.save().unwrap();
    assert_eq!(folder.texts()[1], theirs.replace("drag: 1", "drag: 2"));
    document.undo();
    assert_eq!(texts(&document)[1], theirs);
}

#[test]
fn a_conflict_overwrites_neither_side() {
    let [ours, theirs] = ["drag: 2", "drag: 3"].map(|drag| PART.replace("drag: 1", drag));
    let in_conflict = || {
        let folder = Folder::new();
        let mut document = folder.open();
        set(&mut document, "sprites.smoke.drag", "2");
        folder.write("parts/shot.ron", &theirs);
        assert!(document.save().is_err());
        assert_eq!([&texts(&document)[1], &folder.texts()[1]], [&ours, &theirs]);
        (folder, document)
    };
    let (folder, mut document) = in_conflict();
    let copy = document.keep_ours().unwrap();
    document.save().unwrap();
    assert_eq!(
        [&folder.texts()[1], &fs::read_to_string(copy).unwrap()],
        [&ours, &theirs]
    );

    let (_folder, mut document) = in_conflict();
    document.take_theirs();
    assert_eq!(texts(&document)[1], theirs);
    document.undo();
    assert_eq!(texts(&document)[1], ours);
}

#[test]
fn one_read_only_file_stops_the_whole_save_and_a_copy_can_be_saved() {
    let folder = Folder::new();
    let mut document = folder.open();
    document
        .edit(None, |files| files.rename(&at("bodies.bullet"), "slug"))
        .unwrap();
    let mut permissions = fs::metadata(folder.path("a.ron")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(folder.path("parts/shot.ron"), permissions).unwrap();
    assert!(document.save().unwrap_err().contains("read-only"));
    assert_eq!(folder.texts(), [ROOT, PART]);
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 2);
    let copies = document.save_copies().unwrap().into_iter();
    let copies: Vec<_> = copies
        .map(|path| fs::read_to_string(path).unwrap())
        .collect();
    assert_eq!(copies, texts(&document));
}

#[cfg(unix)]
#[test]
fn a_link_and_permissions_survive_a_save() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::new();
    symlink("a.ron", folder.path("link.ron")).unwrap();
    fs::set_permissions(folder.path("a.ron"), fs::Permissions::from_mode(0o640)).unwrap();
    set_value(&folder.path("link.ron"), "scene.play.0.time", "1").unwrap();
    assert!(folder.path("link.ron").is_symlink() && folder.texts()[0].contains("time: 1"));
    assert_eq!(
        fs::metadata(folder.path("a.ron"))
            .unwrap()
            .permissions()
            .mode()
            & 0o777,
        0o640
    );
}

#[test]
fn unsaved_edits_and_assets_come_back_after_a_crash_on_top_of_later_changes() {
    let folder = Folder::new();
    let mut document = folder.open();
    let image = DATA.get_file("textures/smoke.png").unwrap().contents();
    document
        .files
        .assets
        .insert("art/new.png".into(), image.into());
    document
        .files
        .assets
        .insert("art/unused.png".into(), image.into());
    set(&mut document, "sprites.smoke.texture", "\"../art/new.png\"");
    document.keep_recovery().unwrap();
    let edited = texts(&document)[1].clone();
    drop(document);
    folder.write("parts/shot.ron", PART.replace("count: 3", "count: 4"));

    let mut document = folder.open();
    assert!(document.recover());
    document.save().unwrap();
    assert_eq!(folder.texts()[1], edited.replace("count: 3", "count: 4"));
    assert_eq!(fs::read(folder.path("art/new.png")).unwrap(), image);
    assert!(!folder.path("art/unused.png").exists() && !folder.open().recover());
}

#[test]
fn two_editors_of_one_file_each_keep_their_own_edits_through_a_crash() {
    let folder = Folder::new();
    let mut editors = Vec::new();
    for drag in ["2", "3", "1"] {
        let mut document = folder.open();
        assert!(!document.recover());
        set(&mut document, "sprites.smoke.drag", drag);
        document.keep_recovery().unwrap();
        editors.push(document);
    }
    // The last has no edits, and saving them must not touch those of the others.
    editors[2].save().unwrap();
    drop(editors);
    for drag in ["drag: 2", "drag: 3"] {
        let mut document = folder.open();
        assert!(document.recover());
        assert_eq!(texts(&document)[1], PART.replace("drag: 1", drag));
        document.forget_recovery();
    }
    assert!(!folder.open().recover());
}

#[test]
fn kept_edits_that_cannot_be_read_are_left_alone() {
    let folder = Folder::new();
    folder.write(".a.ron.unsaved", "{");
    let mut document = folder.open();
    assert!(!document.recover());
    set(&mut document, "sprites.smoke.drag", "2");
    document.keep_recovery().unwrap();
    document.save().unwrap();
    assert_eq!(fs::read(folder.path(".a.ron.unsaved")).unwrap(), b"{");
}

#[test]
fn edits_and_undo_outlive_a_slip_of_the_keys_on_disk() {
    let folder = Folder::new();
    let mut document = folder.open();
    set(&mut document, "sprites.smoke.drag", "2");
    set(&mut document, "sprites.smoke.drag", "3");
    for count in ["count 3", "count: 4"] {
        folder.write("parts/shot.ron", PART.replace("count: 3", count));
        document.refresh();
        assert_eq!(document.conflict(), None);
    }
    for drag in ["drag: 3", "drag: 2", "drag: 1"] {
        let expected = PART
            .replace("count: 3", "count: 4")
            .replace("drag: 1", drag);
        assert_eq!(texts(&document)[1], expected);
        document.undo();
    }
}

#[test]
fn edits_follow_a_file_whose_line_ends_and_encoding_change_on_disk() {
    let windows = |text: &str| -> Vec<u8> {
        let text = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        text.encode_utf16().flat_map(u16::to_le_bytes).collect()
    };
    let unix = |text: &str| -> Vec<u8> { text.into() };
    let edited = PART.replace("// grey\n", "// grey\n        \"ash\": (),\n");
    let forms: [fn(&str) -> Vec<u8>; 2] = [unix, windows];
    for [from, to] in [forms, [forms[1], forms[0]]] {
        let folder = Folder::new();
        folder.write("parts/shot.ron", from(PART));
        let mut document = folder.open();
        document
            .edit(None, |files| files.duplicate(&at("sprites.smoke")))
            .unwrap();
        document
            .edit(None, |files| files.rename(&at("sprites.smoke_2"), "ash"))
            .unwrap();
        set(&mut document, "sprites.ash", "()");
        folder.write("parts/shot.ron", to(PART));
        document.save().unwrap();
        assert_eq!(
            fs::read(folder.path("parts/shot.ron")).unwrap(),
            to(&edited)
        );
    }
}

#[test]
fn a_file_that_is_emptied_or_removed_on_disk_takes_no_edits_with_it() {
    let folder = Folder::new();
    let mut document = folder.open();
    set(&mut document, "sprites.smoke.drag", "2");
    folder.write("parts/shot.ron", "");
    assert!(document.save().is_err());
    fs::remove_dir_all(folder.path("parts")).unwrap();
    document.save().unwrap();
    assert_eq!(folder.texts()[1], PART.replace("drag: 1", "drag: 2"));
}
