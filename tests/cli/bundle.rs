//! `demo` and `new`, in a folder with none of the project's files.

use super::*;

#[test]
#[cfg_attr(
    all(feature = "viewer", not(target_os = "linux")),
    ignore = "it would open a window"
)]
fn a_demo_is_the_same_run_as_the_file_that_new_writes() {
    let folder = Folder::new();
    folder.succeed("new effects");
    let hash = |arguments| {
        folder
            .succeed(arguments)
            .lines()
            .find(|line| line.contains("hash"))
            .unwrap()
            .to_owned()
    };
    assert_eq!(
        hash("demo --steps 30"),
        hash("run effects/bullets.ron --steps 30")
    );
    assert_ne!(hash("demo --steps 30"), hash("demo swarm --steps 30"));
}

#[test]
fn every_scene_that_new_writes_loads_with_its_assets() {
    let folder = Folder::new();
    folder.succeed("new a/b");
    let names = fs::read_dir(folder.path("a/b"))
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let scenes: Vec<_> = names
        .filter(|name| name.ends_with(".ron"))
        .map(|name| format!("a/b/{name}"))
        .collect();
    assert!(scenes.len() >= 2);
    assert_eq!(
        folder
            .succeed(&format!("check {}", scenes.join(" ")))
            .lines()
            .count(),
        scenes.len()
    );
}

#[test]
fn new_keeps_what_is_there_and_writes_the_rest() {
    let folder = Folder::new();
    folder.write("bullets.ron", "mine");
    assert!(
        folder
            .succeed("new .")
            .contains("kept 1 file already there")
    );
    assert_eq!(folder.read("bullets.ron"), "mine");
    assert!(folder.path("swarm.ron").is_file());
}

#[test]
fn new_cannot_write_inside_a_file() {
    let folder = Folder::new();
    let outcome = folder.flak("new range.ron");
    assert_eq!((outcome.status, outcome.err.lines().count()), (Some(1), 1));
    assert_eq!(folder.read("range.ron"), RANGE);
}
