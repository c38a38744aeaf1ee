//! Stages: the bundled scenes, and scenes that are edited.

use flak::defs::Physics;
use flak::scene::Stage;

use super::*;

fn stage(library: &Library) -> Stage {
    Stage::new(library.clone(), Settings::default()).unwrap()
}

fn reopened(whole: &Stage, library: &Library) -> Stage {
    let mut loaded = stage(library);
    loaded.load(&whole.save().unwrap()).unwrap();
    loaded
}

fn props(stage: &Stage) -> Vec<(u64, Vec3, Vec3)> {
    let props = stage.props();
    props
        .map(|prop| (prop.tag, prop.position, prop.velocity))
        .collect()
}

/// The scene with nothing that rapier's solver moves, and few enough particles for a test.
fn without_solver(library: &Library) -> Library {
    let mut defs = library.defs().clone();
    for body in defs.bodies.values_mut() {
        body.physics = Physics::Swept;
        body.system.capacity = body.system.capacity.min(150);
    }
    for sprite in defs.sprites.values_mut() {
        sprite.system.capacity = sprite.system.capacity.min(300);
    }
    let props = defs.scene.iter_mut().flat_map(|scene| &mut scene.props);
    props.for_each(|prop| prop.mass = None);
    Library::from_defs(defs, &flak::assets::Directory::new(in_repo("data"))).unwrap()
}

fn bundled() -> Vec<(String, Library)> {
    let paths = std::fs::read_dir(in_repo("data"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let scenes = paths.filter(|path| path.extension().is_some_and(|end| end == "ron"));
    let all: Vec<_> = scenes
        .map(|path| (path.display().to_string(), Library::load(&path).unwrap()))
        .collect();
    assert!(all.len() >= 13);
    all
}

#[test]
fn every_bundled_scene_carries_on_exactly_where_rapier_solves_nothing() {
    for (name, library) in bundled() {
        let library = without_solver(&library);
        let mut whole = stage(&library);
        let mut loaded = stage(&library);
        for step in 0..150 {
            let what = format!("{name} at {step}");
            if step % 37 == 0 {
                loaded = reopened(&whole, &library);
            }
            whole.step();
            loaded.step();
            assert_same(&told(&loaded.events()), &told(&whole.events()), &what);
            if step % 37 == 0 || step % 37 == 36 {
                let [got, want] = [&loaded, &whole].map(Stage::engine);
                assert_same(&all_particles(got), &all_particles(want), &what);
                assert_eq!(got.state_hash(), want.state_hash(), "{what}");
            }
        }
    }
}

#[test]
fn every_bundled_scene_loads_as_it_was_saved() {
    for (name, library) in bundled() {
        let mut whole = stage(&library);
        for _ in 0..2 {
            (0..20).for_each(|_| whole.step());
            let mut loaded = reopened(&whole, &library);
            let [got, want] = [&loaded, &whole].map(Stage::engine);
            assert_same(&all_particles(got), &all_particles(want), &name);
            assert_eq!(got.stats(), want.stats(), "{name}");
            assert_same(&props(&loaded), &props(&whole), &name);
            loaded.step();
        }
    }
}

#[test]
fn an_edited_scene_is_taken_up_as_a_reload_takes_it() {
    let before = r#"(
        bodies: {"b": (physics: Swept, gravity: 0, lifetime: 2, guidance: (goal: Arrive))},
        effects: {"go": [Spawn(system: "b", rate: 5)], "late": [Signal("late")]},
        scene: (
            props: [
                (name: "car", shape: Ball(1), at: (0, 0, -9), velocity: (1, 0, 0)),
                (name: "dot", at: (5, 0, 0), velocity: (0, 1, 0)),
                (name: "fuse", shape: Ball(1), at: (9, 9, 9), until: 0.2),
            ],
            play: [(effect: "go", target: "car"), (effect: "go", at: (1, 0, 0), target: "dot"), (effect: "late", time: 1)],
        ),
    )"#;
    let edits = [
        ("", ""),
        ("at: (0, 0, -9)", "at: (0, 0, -5)"),
        ("at: (5, 0, 0)", "at: (7, 0, 0)"),
        (
            "props: [",
            r#"props: [(name: "new", shape: Ball(1), at: (0, 50, 0)),"#,
        ),
        (r#"(effect: "go", target: "car"), "#, ""),
        ("at: (1, 0, 0)", "at: (2, 0, 0)"),
        ("time: 1", "time: 0.1"),
        ("until: 0.2", "until: 9"),
    ];
    for (old, new) in edits {
        let mut whole = stage(&Library::from_ron(before).unwrap());
        (0..30).for_each(|_| whole.step());
        let edited = Library::from_ron(&before.replacen(old, new, 1)).unwrap();
        let mut loaded = reopened(&whole, &edited);
        whole.reload(edited);
        for _ in 0..45 {
            whole.step();
            loaded.step();
            assert_same(&told(&loaded.events()), &told(&whole.events()), new);
            assert_same(&props(&loaded), &props(&whole), new);
        }
    }
}
