//! Includes, and the places that files are read from.

use std::fs;
use std::path::Path;

use flak::Library;
use flak::assets::{Directory, Memory};

use crate::{fails, fixture};

pub fn write(folder: &Path, name: &str, bytes: impl AsRef<[u8]>) {
    fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
    fs::write(folder.join(name), bytes).unwrap();
}

#[test]
fn includes_merge_once_with_their_rules_first_and_without_their_scenes() {
    let rule = |chance: f32| format!("rules: [(on: Birth(\"a\"), chance: {chance}, then: [])]");
    let source = Memory::new()
        .with(
            "root.ron",
            format!(
                r#"({}, include: ["x/left.ron", "./x/base.ron"])"#,
                rule(0.75)
            ),
        )
        .with(
            "x/left.ron",
            format!(r#"(include: ["base.ron", "../root.ron"], {})"#, rule(0.5)),
        )
        .with(
            "x/base.ron",
            format!(
                r#"(sprites: {{"a": ()}}, {}, scene: (gravity: (0, 0, 0)))"#,
                rule(0.25)
            ),
        );
    let library = Library::from_source(&source, "root.ron").unwrap();
    assert_eq!(
        library
            .defs()
            .rules
            .iter()
            .map(|rule| rule.chance)
            .collect::<Vec<_>>(),
        [0.25, 0.5, 0.75]
    );
    assert_eq!(library.defs().scene, None);
}

#[test]
fn paths_start_from_the_file_that_holds_them() {
    let source = Memory::new()
        .with("fx/root.ron", r#"(include: "../kit/part.ron")"#)
        .with(
            "kit/part.ron",
            r#"(sprites: {"a": (texture: "art/dot.png")})"#,
        )
        .with("kit/art/dot.png", fixture("dot.png"));
    let library = Library::from_source(&source, "fx/root.ron").unwrap();
    assert_eq!(
        library.defs().sprites["a"].texture.as_deref(),
        Some("kit/art/dot.png")
    );
}

#[test]
fn a_problem_in_an_include_is_located_there_and_causes_no_others() {
    let root = Memory::new().with(
        "root.ron",
        r#"(include: "part.ron", effects: {"go": [Spawn("a")]})"#,
    );
    let broken = root
        .clone()
        .with("part.ron", "(\nsprites: {\"a\": (size = 1)})");
    let problem = fails(Library::from_source(&broken, "root.ron"), "colon");
    assert_eq!(
        problem.location().map(|at| (at.file.as_str(), at.line)),
        Some(("part.ron", 2))
    );

    let problem = fails(
        Library::from_source(&root.with("parts.ron", "()"), "root.ron"),
        r#"did you mean "parts.ron"?"#,
    );
    assert_eq!(
        problem.location().map(|at| (at.file.as_str(), at.column)),
        Some(("root.ron", 11))
    );
}

#[test]
fn a_name_in_two_files_is_an_error_that_names_both() {
    let source = Memory::new()
        .with("a.ron", r#"(include: "b.ron", effects: {"x": []})"#)
        .with("b.ron", r#"(effects: {"x": []})"#);
    assert_eq!(
        fails(Library::from_source(&source, "a.ron"), "line 1 of b.ron")
            .location()
            .unwrap()
            .file,
        "a.ron"
    );
}

#[test]
fn on_disk_a_file_is_known_by_any_path_and_named_in_full() {
    let folder = tempfile::tempdir().unwrap();
    write(
        folder.path(),
        "fx/root.ron",
        r#"(include: ["../fx/root.ron", "../part.ron"], effects: {"x": []})"#,
    );
    write(folder.path(), "part.ron", "(hots: [])");
    let problem = fails(Library::load(folder.path().join("fx/root.ron")), "`host`");
    assert_eq!(
        Path::new(&problem.location().unwrap().file),
        folder.path().join("fx/../part.ron")
    );
}

#[test]
fn a_missing_file_or_a_folder_is_named() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "Fire.ron", "()");
    fails(
        Library::load(folder.path().join("fier.ron")),
        r#"did you mean "Fire.ron"?"#,
    );
    fails(Library::load(folder.path()), "a folder");
}

#[cfg(unix)]
#[test]
fn a_pipe_is_refused_at_its_line_without_being_opened() {
    let folder = tempfile::tempdir().unwrap();
    assert!(
        std::process::Command::new("mkfifo")
            .arg(folder.path().join("pipe"))
            .status()
            .unwrap()
            .success()
    );
    for text in [
        "(\ninclude: \"pipe\")",
        "(sounds: {\"a\":\n(file: \"pipe\")})",
    ] {
        write(folder.path(), "fx.ron", text);
        assert_eq!(
            fails(
                Library::load(folder.path().join("fx.ron")),
                "not a regular file"
            )
            .location()
            .unwrap()
            .line,
            2
        );
    }
}

#[test]
fn a_directory_keeps_paths_inside_its_root() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "outside.ron", "()");
    write(folder.path(), "mod/inside.ron", "()");
    let load = |path: &str| {
        write(
            folder.path(),
            "mod/fx/root.ron",
            format!("(include: {path:?})"),
        );
        Library::from_source(&Directory::new(folder.path().join("mod")), "fx/root.ron")
    };
    load("../inside.ron").unwrap();
    for path in [
        "../../outside.ron",
        "..\\..\\absent.ron",
        folder.path().join("outside.ron").to_str().unwrap(),
    ] {
        fails(load(path), "outside the folder");
    }
}

#[test]
fn a_directory_keeps_a_models_buffers_inside_its_root() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "outside.bin", [0; 4]);
    write(
        folder.path(),
        "mod/a.gltf",
        r#"{"asset": {"version": "2.0"}, "buffers": [{"byteLength": 4, "uri": "%2e%2e/outside.bin"}]}"#,
    );
    write(
        folder.path(),
        "mod/fx.ron",
        r#"(bodies: {"a": (model: "a.gltf")})"#,
    );
    fails(
        Library::from_source(&Directory::new(folder.path().join("mod")), "fx.ron"),
        "outside the folder",
    );
}

#[cfg(unix)]
#[test]
fn a_directory_follows_only_links_that_stay_inside() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "outside.ron", "()");
    write(folder.path(), "mod/inside.ron", "()");
    for (link, target) in [
        ("mod/in.ron", "inside.ron"),
        ("mod/out.ron", "../outside.ron"),
        ("mod/up", ".."),
    ] {
        std::os::unix::fs::symlink(target, folder.path().join(link)).unwrap();
    }
    let load = |path| Library::from_source(&Directory::new(folder.path().join("mod")), path);
    load("in.ron").unwrap();
    fails(load("out.ron"), "outside the folder");
    fails(load("up/outside.ron"), "outside the folder");
    assert_eq!(fails(load("up/outsid.ron"), "not found").help(), None);
}
