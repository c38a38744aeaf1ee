//! Editing a library under living particles.

use flak::Cause;
use flak::glam::{Vec3, Vec4};

use crate::rig::{Rig, close, library, near, sheet};

#[test]
fn particles_and_ids_survive_by_name_and_take_up_the_edit() {
    let mut rig = Rig::new(
        r#"sprites: {"s": (lifetime: 9)}, bodies: {"m": (physics: Swept), "gone": ()},
        effects: {"go": [Spawn(system: "m", speed: 2), Spawn("s"), Spawn(system: "gone", offset: (5, 0, 0))]}"#,
    );
    let effect = rig.go();
    let id = rig.run(30).only("m").id.unwrap();
    rig.reload(library(
        r#"sprites: {"a_new": (), "s": (color: (1, 0, 0, 1))}, bodies: {"also_new": (), "m": (physics: Swept, drag: 2)},
        effects: {"go": []}, rules: [(on: Timeout("s"), then: [Signal("end")])]"#,
    ));
    near(
        rig.run(30).particle(id).unwrap().velocity.length(),
        2.0 / 1_f64.exp(),
        1e-4,
    );
    assert_eq!(
        (
            rig.only("s").color,
            rig.causes(),
            rig.physics().bodies.len()
        ),
        (Vec4::new(1.0, 0.0, 0.0, 1.0), vec![Cause::Host], 0)
    );
    assert!(rig.is_playing(effect));
    assert_eq!(rig.run(480).signals(), ["end"]);
}

#[test]
fn a_running_emitter_takes_up_a_new_rate_and_added_or_removed_actions() {
    let file = |actions: &str| {
        format!(
            r#"sprites: {{"a": (lifetime: 99), "b": (lifetime: 99), "c": (lifetime: 99)}}, effects: {{"go": [{actions}]}}"#
        )
    };
    let mut rig = Rig::new(&file(
        r#"Spawn(system: "a", rate: 10), Spawn(system: "b", rate: 10)"#,
    ));
    rig.go();
    rig.run(60).reload(library(&file(
        r#"Spawn(system: "c", rate: 5), Spawn("c"), Spawn(system: "a", rate: 100)"#,
    )));
    assert_eq!(
        ["a", "b", "c"].map(|system| rig
            .run(if system == "a" { 60 } else { 0 })
            .counts(system)
            .born),
        [110, 10, 5]
    );
}

#[test]
fn a_body_changes_between_rigid_and_swept_in_flight() {
    let file = |physics: &str| {
        format!(
            r#"bodies: {{"b": (physics: {physics}, restitution: 1)}}, effects: {{"go": [Spawn(system: "b", speed: 12)]}}"#
        )
    };
    let mut rig = Rig::new(&file("Swept"));
    rig.add(sheet(10.1));
    rig.go();
    for (physics, rapier_bodies) in [("Rigid", 1), ("Rigid", 1), ("Swept", 0)] {
        rig.run(10).reload(library(&file(physics)));
        assert_eq!(rig.run(10).physics().bodies.len(), rapier_bodies);
    }
    assert_eq!(rig.hits().len(), 1);
    close(rig.only("b").position, Vec3::NEG_Z * 8.0, 0.21);
}

#[test]
fn reloading_the_same_file_changes_nothing() {
    let file = r#"sprites: {"s": (trail: ())}, bodies: {"b": (physics: Swept, lifetime: 1, guidance: (goal: Arrive, target: "b"))},
        effects: {"go": [Spawn(system: "b", rate: 33, speed: (1, 5), spread: 90)]}, rules: [(on: Birth("b"), then: [Spawn(system: "s", per_meter: 3)])]"#;
    let hash = |reloads: bool| {
        let mut rig = Rig::new(file);
        rig.go();
        rig.run(40);
        if reloads {
            rig.reload(library(file));
        }
        rig.run(40).state_hash()
    };
    assert_eq!(hash(true), hash(false));
}

#[test]
fn taking_a_delay_away_does_not_start_a_running_emitter_again() {
    let file = |delay: f32| {
        format!(
            r#"sprites: {{"s": ()}}, effects: {{"go": [Effect(name: "fire", delay: {delay})], "fire": [Spawn(system: "s", rate: 10)]}}"#
        )
    };
    let mut rig = Rig::new(&file(0.5));
    rig.go();
    rig.run(60).reload(library(&file(0.0)));
    assert_eq!(rig.run(60).counts("s").born, 15);
}

#[test]
fn a_prewarmed_sprite_system_can_become_a_body_system() {
    let go = r#"effects: {"go": [Spawn(system: "x", rate: 10)]}"#;
    let mut rig = Rig::new(&format!(
        r#"sprites: {{"x": ()}}, bodies: {{"a": ()}}, {go}"#
    ));
    rig.go_with(flak::PlayOptions::default().prewarm(2.0));
    rig.run(10)
        .reload(library(&format!(r#"bodies: {{"a": (), "x": ()}}, {go}"#)));
    assert_eq!(
        (rig.run(10).causes().len(), rig.stats().effects_alive),
        (0, 0)
    );
}

#[test]
fn a_force_added_under_living_particles_pulls_toward_their_effect() {
    let file = |forces: &str| {
        format!(
            r#"sprites: {{"s": (lifetime: 9, {forces})}}, bodies: {{"b": (physics: Swept, {forces})}},
            effects: {{"go": [Spawn(system: "s", offset: (0, 9, 0)), Spawn(system: "b", offset: (0, 9, 0))]}}"#
        )
    };
    let mut rig = Rig::new(&file(""));
    rig.go_at(flak::Site::at(Vec3::X * 100.0));
    rig.run(1)
        .reload(library(&file("forces: [Attract(strength: 2)]")));
    rig.run(60);
    ["s", "b"]
        .into_iter()
        .for_each(|system| close(rig.only(system).velocity, Vec3::NEG_Y * 2.0, 0.01));
}
