//! Loading after the effect files have changed.

use flak::Cause;
use flak::assets::Memory;

use super::*;

fn edited(edits: &[(&str, &str)]) -> Library {
    let folder = in_repo("tests/files/fixtures");
    let mut text = std::fs::read_to_string(folder.join("saved.ron")).unwrap();
    for (old, new) in edits {
        assert!(text.contains(old), "{old}");
        text = text.replace(old, new);
    }
    let mut files = Memory::new().with("saved.ron", text);
    for name in ["dot.png", "tone.flac"] {
        files = files.with(name, std::fs::read(folder.join(name)).unwrap());
    }
    Library::from_source(&files, "saved.ron").unwrap()
}

#[test]
fn a_load_after_an_edit_does_what_a_reload_does() {
    let all: [&[(&str, &str)]; 6] = [
        // Systems that come before the others, and numbers.
        &[
            ("sprites: {", r#"sprites: {"aaa": (), "#),
            (
                "bodies: {",
                r#"bodies: {"aab": (physics: Swept, layer: "new"), "#,
            ),
            ("restitution: 0.4", "restitution: 0.9"),
            ("rate: 10, speed: 1", "rate: 30, speed: 2"),
        ],
        // Emitters that come and go.
        &[
            (r#"Spawn(system: "ember", rate: 5, from: Ball(1)), "#, ""),
            (
                r#""storm": ["#,
                r#""storm": [Spawn(system: "pebble", rate: 9), "#,
            ),
            (r#"Spawn("aura"), Sound("hum"),"#, r#"Spawn("aura"),"#),
        ],
        // Rules, forces and trails for particles that were born without them.
        &[
            (
                "rules: [",
                r#"rules: [(on: Timeout("smoke"), then: [Signal("gone")]),"#,
            ),
            (
                "gravity: -0.1,",
                "gravity: -0.1, forces: [Attract(strength: 3)],",
            ),
            ("seconds: 0.15, width", "seconds: 2, facing: Fixed, width"),
            ("seconds: 0.15, facing: Fixed", "seconds: 0.05"),
        ],
        &[
            ("capacity: 3,", "capacity: 1,"),
            ("avoid: 3, ", ""),
            (r#""player", "ship", "foe""#, r#""ship""#),
        ],
        &[(r#""pebble""#, r#""stone""#), (r#""storm""#, r#""calm""#)],
        &[
            ("rate: 8, speed: 1", "rate: 8, speed: 3"),
            ("cull: 30", "cull: 300"),
        ],
    ];
    let library = everything();
    for edits in all {
        let mut whole = Game::start(&library, Settings::default());
        whole.run(70);
        let edited = edited(edits);
        let mut loaded = whole.reopened(&edited, 0);
        whole.fx.reload(edited.clone());
        // A save that is made between a reload and the next step has that reload still to finish.
        let mut late = whole.reopened(&edited, 0);
        let events = told(&whole.run(40));
        for game in [&mut loaded, &mut late] {
            let what = format!("{edits:?}");
            assert_same(&told(&game.run(40)), &events, &what);
            assert_same(&all_particles(&game.fx), &all_particles(&whole.fx), &what);
            game.exercise(1);
        }
    }
}

#[test]
fn ids_and_variables_mean_the_same_after_an_edit() {
    let mut fx =
        engine(r#"vars: {"v": 1}, bodies: {"b": (physics: Swept)}, effects: {"go": [Spawn("b")]}"#);
    let effect = fx.play("go", Site::default()).unwrap();
    let variable = fx.variable("v").unwrap();
    fx.set_var(effect, variable, 5).unwrap();
    fx.step();
    let body = fx.particles("b").next().unwrap();

    let mut loaded = engine(
        r#"vars: {"a": 2, "v": 1}, sprites: {"s": ()}, bodies: {"a": (), "b": (physics: Swept)}, effects: {"go": [Spawn("b")]}"#,
    );
    let looked_up_before = loaded.variable("v").unwrap();
    loaded.load(&fx.save().unwrap()).unwrap();
    assert_eq!(loaded.particle(body.id.unwrap()), Some(body));
    assert_eq!(loaded.var(effect, looked_up_before), Some(5.0));
}

#[test]
fn what_the_files_no_longer_have_ends_in_the_next_step() {
    let mut fx = engine(
        r#"sprites: {"s": (trail: ())}, bodies: {"b": (trail: ())}, effects: {"go": [Spawn("b"), Spawn(system: "s", rate: 60)]}"#,
    );
    let effect = fx.play("go", Site::default()).unwrap();
    run(&mut fx, 5);
    let mut loaded = engine("");
    loaded.load(&fx.save().unwrap()).unwrap();
    let events = run(&mut loaded, 1);
    let [
        EventKind::Destroy {
            particle, cause, ..
        },
        EventKind::Finished { name, .. },
    ] = events.iter().map(|event| event.kind).collect::<Vec<_>>()[..]
    else {
        panic!("{events:?}");
    };
    assert_eq!((loaded.name(particle.system()), cause), ("b", Cause::Host));
    assert_eq!(loaded.name(name), "go");
    assert!(!loaded.is_playing(effect));
    assert_eq!(loaded.physics().bodies.len(), 0);
}

#[test]
fn a_body_changes_its_physics_in_flight() {
    let effects = |physics| {
        format!(
            r#"bodies: {{"b": (physics: {physics}, gravity: 0)}}, effects: {{"go": [Spawn(system: "b", speed: 6)]}}"#
        )
    };
    for [before, after] in [["Rigid", "Swept"], ["Swept", "Rigid"]] {
        let mut fx = engine(&effects(before));
        fx.play("go", Site::default()).unwrap();
        run(&mut fx, 30);
        let mut loaded = engine(&effects(after));
        loaded.load(&fx.save().unwrap()).unwrap();
        run(&mut loaded, 30);
        let position = loaded.particles("b").next().unwrap().position;
        assert!(position.distance(Vec3::NEG_Z * 6.0) < 1e-3, "{position}");
        assert_eq!(loaded.physics().bodies.len(), usize::from(after == "Rigid"));
    }
}
