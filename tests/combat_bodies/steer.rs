//! `Steer`, against the paths that calculus gives.

use std::f32::consts::PI;

use flak::Settings;
use flak::glam::Vec3;

use crate::rig::{BOTH, Rig, close, floor, sheet};

/// A body that leaves at 10 m/s, with these actions at its birth.
fn launch(physics: &str, hz: f64, actions: &str) -> Rig {
    let mut settings = Settings::default();
    settings.hz = hz;
    let mut rig = Rig::with(
        &format!(
            r#"bodies: {{"b": (physics: {physics}), "shot": (physics: Swept)}},
            effects: {{"go": [Spawn(system: "b", speed: 10)], "nudge": [Steer(turn: 9)]}},
            rules: [(on: Birth("b"), then: [{actions}])]"#
        ),
        settings,
    );
    rig.go();
    rig
}

/// Checks where the body is after two seconds, for both kinds at two step rates.
#[track_caller]
fn ends(actions: &str, position: Vec3, velocity: Vec3, nose: Vec3) {
    for (physics, hz) in BOTH
        .into_iter()
        .flat_map(|physics| [(physics, 20), (physics, 60)])
    {
        let body = launch(physics, hz.into(), actions).run(2 * hz).only("b");
        close(body.position, position, 3e-3);
        close(body.velocity, velocity, 1e-3);
        close(body.rotation * Vec3::NEG_Z, nose, 1e-3);
    }
}

#[test]
fn a_boost_is_even_and_starts_within_a_step() {
    let metres = 10.0 * 0.513 + 30.0 * 1.01 + 50.0 * 0.477;
    let ahead = Vec3::NEG_Z;
    ends(
        "Steer(delay: 0.513, speed: 50, over: 1.01)",
        ahead * metres,
        ahead * 50.0,
        ahead,
    );
    ends(
        "Steer(delay: 0.513, speed: 0)",
        ahead * 5.13,
        Vec3::ZERO,
        ahead,
    );
}

#[test]
fn a_turn_with_no_aim_goes_all_the_way_round() {
    // 450° in 1.5 s is a circle of 15 m / 2.5π, which ends a quarter of the way round.
    let radius = 15.0 / (2.5 * PI);
    ends(
        "Steer(turn: 450, over: 1.5)",
        Vec3::new(radius + 5.0, 0.0, -radius),
        Vec3::X * 10.0,
        Vec3::X,
    );
    let radius = 20.0 / PI;
    ends(
        "Steer(pitch: 180, over: 2)",
        Vec3::Y * 2.0 * radius,
        Vec3::Z * 10.0,
        Vec3::Z,
    );
}

#[test]
fn a_turn_to_an_aim_goes_the_short_way() {
    let radius = 20.0 / PI;
    let position = Vec3::new(-radius - 10.0, 0.0, -radius);
    ends(
        "Steer(aim: Forward, turn: 270, over: 1)",
        position,
        Vec3::NEG_X * 10.0,
        Vec3::NEG_X,
    );
}

#[test]
fn the_heading_lasts_through_rest_and_reverse() {
    ends(
        "Steer(speed: -10, over: 1)",
        Vec3::Z * 10.0,
        Vec3::Z * 10.0,
        Vec3::NEG_Z,
    );
    let actions = "Steer(speed: 0), Steer(delay: 0.31, turn: 90), Steer(delay: 1.01, speed: 2)";
    ends(actions, Vec3::X * 1.98, Vec3::X * 2.0, Vec3::X);
}

#[test]
fn a_later_change_replaces_only_its_own_kind() {
    // It has 15.1 m/s at 0.51 s, and then takes 1 s to stop.
    let metres = 12.55 * 0.51 + 7.55;
    let actions = "Steer(speed: 30, over: 2), Steer(delay: 0.51, speed: 0, over: 1)";
    ends(actions, Vec3::NEG_Z * metres, Vec3::ZERO, Vec3::NEG_Z);
    let actions = "Steer(speed: 0, over: 2), Steer(delay: 1, turn: 90)";
    ends(actions, Vec3::new(2.5, 0.0, -7.5), Vec3::ZERO, Vec3::X);
}

#[test]
fn what_is_fired_just_after_a_turn_goes_the_new_way() {
    let actions = r#"Steer(delay: 0.51, turn: 90), Spawn(system: "shot", delay: 0.52, speed: 1)"#;
    let mut rig = launch("Swept", 20.0, actions);
    let birth = rig.run(12).of("Birth")[1];
    close(birth.position, (0.1, 0.0, -5.1), 1e-3);
    close(birth.velocity, Vec3::X, 1e-3);
}

#[test]
fn the_rest_of_the_step_is_swept_along_the_new_path() {
    for physics in BOTH {
        let mut stops = launch(physics, 10.0, "Steer(delay: 0.52, speed: 0)");
        stops.add(sheet(5.5));
        assert!(stops.run(10).hits().is_empty());

        let mut boosts = launch(physics, 10.0, "Steer(delay: 0.52, speed: 1000)");
        boosts.add(sheet(25.3));
        crate::rig::near(boosts.run(6).hits()[0].event.time, 0.54, 1e-4);
    }
}

#[test]
fn a_flood_of_changes_neither_hangs_nor_goes_through_a_wall() {
    for physics in BOTH {
        let mut rig = launch(physics, 60.0, r#"Effect(name: "nudge", rate: 5000)"#);
        rig.add(sheet(0.105));
        assert!(
            rig.follow("b", 30)
                .iter()
                .all(|body| body.position.z > -0.02)
        );
    }
}

#[test]
fn a_hit_can_steer_at_once_or_later() {
    for physics in BOTH {
        let mut rig = Rig::new(&format!(
            r#"bodies: {{"b": (physics: {physics})}},
            effects: {{"go": [Spawn(system: "b", speed: 10, aim: World((0, -1, 0)), offset: (0, 1.15, 0))]}},
            rules: [(on: Collide("b"), then: [Steer(aim: Reflect, speed: 4), Steer(delay: 0.5, speed: 0)])]"#
        ));
        rig.add(floor());
        rig.go();
        close(rig.run(60).only("b").position, Vec3::Y * 2.1, 3e-3);
    }
}
