//! How sprites move and change.

use flak::glam::{Quat, Vec3, Vec4};
use flak::{PlayOptions, Settings, Site};

use crate::rig::{Rig, close, floor, near};

pub fn puffs(sprite: &str, spawn: &str, rules: &str, hz: f64) -> Rig {
    let file = format!(
        r#"sprites: {{"s": ({sprite})}}, effects: {{"go": [Spawn(system: "s", {spawn})]}}, rules: [{rules}]"#
    );
    Rig::with(&file, Settings::default().with_hz(hz)).falling()
}

#[test]
fn gravity_and_drag_are_exact_at_any_step_rate_and_scale() {
    for (hz, scale) in [(10.0, 1.0), (60.0, 3.0), (240.0, 1.0)] {
        let mut rig = puffs(
            "lifetime: 9, gravity: 0.5, drag: 2",
            "speed: 8, count: 100",
            "",
            hz,
        );
        rig.go_with(PlayOptions::default().scale(scale));
        let left = (-2_f32).exp();
        let all = rig.run(hz as u32).all("s");
        let glide = (1.0 - left) / 2.0;
        for puff in all {
            close(
                puff.velocity / scale,
                (0.0, -5.0 * glide, -8.0 * left),
                1e-3,
            );
            close(
                puff.position / scale,
                (0.0, -2.5 * (1.0 - glide), -8.0 * glide),
                1e-3,
            );
        }
    }
}

#[test]
fn curves_and_spin_follow_the_life() {
    let mut rig = puffs(
        "lifetime: 2, size: 0.5, grow: [1, 3, 0], color: [(4, 0, 0, 1), (0, 0, 2, 0)], rotation: 10, spin: 40",
        "",
        "",
        60.0,
    );
    rig.go();
    let puff = rig.run(90).only("s");
    near(puff.size, 0.75, 1e-4);
    assert!(puff.color.abs_diff_eq(Vec4::new(1.0, 0.0, 1.5, 0.25), 1e-4));
    assert!(
        puff.rotation
            .abs_diff_eq(Quat::from_rotation_z(70_f32.to_radians()), 1e-4)
    );
    assert_eq!(
        (rig.run(29).counts("s").alive, rig.run(1).counts("s").alive),
        (1, 0)
    );
}

#[test]
fn each_sprite_keeps_its_own_values_as_others_are_removed() {
    let mut rig = puffs(
        "lifetime: (0.1, 1), size: (1, 2), rotation: (0, 90)",
        "rate: 3000, speed: (1, 9), tint: [\"#f00\", \"#0f0\"]",
        r#"(on: Timeout("s"), then: [])"#,
        60.0,
    );
    rig.go();
    let before = rig.run(40).all("s");
    rig.run(20);
    let pairs: Vec<_> = before
        .iter()
        .filter_map(|old| Some((old, rig.particle(old.id?)?)))
        .collect();
    assert!(pairs.len() > 300 && pairs.len() < before.len() - 300);
    for (old, now) in pairs {
        assert_eq!(
            (old.size, old.color, old.rotation, old.velocity),
            (now.size, now.color, now.rotation, now.velocity)
        );
    }
}

#[test]
fn a_timeout_rule_runs_where_and_when_the_sprite_expired() {
    for lifetime in [0.004, 0.31] {
        let mut rig = puffs(
            &format!("lifetime: {lifetime}"),
            "speed: 100",
            r#"(on: Timeout("s"), then: [Signal("end")])"#,
            60.0,
        );
        rig.go();
        let end = rig.run(30).of("Signal")[0];
        near(end.time, lifetime, 1e-5);
        close(end.position, Vec3::NEG_Z * 100.0 * lifetime as f32, 1e-3);
        assert_eq!(
            rig.log.len(),
            3,
            "only the timeout, its signal and the finish are raised"
        );
    }
}

#[test]
fn forces_push_the_way_that_they_say() {
    let pushed = |force: &str| {
        let mut rig = puffs(
            &format!("lifetime: 9, forces: [{force}]"),
            "offset: (20, 0, 0)",
            "",
            60.0,
        );
        rig.go_at(Site::at(Vec3::Y * 7.0));
        rig.run(15).only("s").velocity
    };
    close(
        pushed("Accelerate(by: (0, 0, 8)), Accelerate(by: (4, 0, 0))"),
        (1.0, 0.0, 2.0),
        1e-4,
    );
    close(pushed("Attract(strength: 8)"), (-2.0, 0.0, 0.0), 1e-3);
    close(pushed("Vortex(strength: 8)"), (0.0, -2.0, 0.0), 0.02);
}

#[test]
fn turbulence_moves_neighbours_together_and_distant_sprites_apart() {
    let scatter = |radius: f32| {
        let mut rig = puffs(
            "forces: [Turbulence(strength: 6, scale: 3)]",
            &format!("count: 500, from: Ball(radius: {radius})"),
            "",
            60.0,
        );
        rig.go();
        let all = rig.run(10).all("s");
        let mean = all.iter().map(|s| s.velocity).sum::<Vec3>() / 500.0;
        (all.iter()
            .map(|s| s.velocity.distance_squared(mean))
            .sum::<f32>()
            / 500.0)
            .sqrt()
    };
    near(scatter(50.0), 1.0, 0.15);
    assert!(scatter(0.1) < 0.1);
}

#[test]
fn local_sprites_move_and_turn_with_their_effect() {
    let mut rig = puffs(
        "lifetime: 9, space: Local",
        "offset: (0, 0, -2), speed: 3",
        "",
        60.0,
    );
    let effect = rig.go();
    rig.run(30)
        .set_site(effect, Site::at(Vec3::Y * 5.0).facing(Vec3::X))
        .unwrap();
    close(rig.run(30).only("s").position, (5.0, 5.0, 0.0), 1e-3);
    rig.teleport(effect, Site::at(Vec3::Z * 100.0)).unwrap();
    close(rig.run(20).only("s").position, (0.0, 0.0, 94.0), 1e-3);
}

#[test]
fn local_sprites_ride_the_body_that_they_came_from() {
    let mut rig = Rig::new(
        r#"sprites: {"glow": (lifetime: 9, space: Local)}, bodies: {"b": (physics: Swept)},
        effects: {"go": [Spawn(system: "b", speed: 50)]}, rules: [(on: Birth("b"), then: [Spawn("glow"), Spawn(system: "glow", rate: 70)])]"#,
    );
    rig.go();
    rig.run(30)
        .all("glow")
        .iter()
        .for_each(|glow| close(glow.position, Vec3::NEG_Z * 25.0, 1e-3));
    assert_eq!(rig.counts("glow").alive, 36);
}

#[test]
fn what_follows_a_local_sprite_keeps_up_with_it() {
    let mut rig = Rig::new(
        r#"sprites: {"glow": (lifetime: 9, space: Local), "halo": (lifetime: 9, space: Local), "mote": (lifetime: 9)},
        bodies: {"b": (physics: Swept)}, effects: {"go": [Spawn(system: "b", speed: 50)]},
        rules: [(on: Birth("b"), then: [Spawn("glow")]), (on: Birth("glow"), then: [Spawn("halo")]),
                (on: Birth("halo"), then: [Spawn(system: "mote", delay: 0.21)])]"#,
    );
    rig.go();
    close(rig.run(30).only("halo").position, Vec3::NEG_Z * 25.0, 1e-3);
    close(rig.only("mote").position, Vec3::NEG_Z * 10.5, 1e-3);
}

#[test]
fn a_colliding_sprite_bounces_then_rests_quietly() {
    let mut rig = puffs(
        "lifetime: 9, gravity: 1, collide: true, restitution: 0.5",
        "",
        r#"(on: Collide("s"), then: [])"#,
        60.0,
    );
    rig.add(floor());
    rig.go_at(Site::at(Vec3::Y * 5.0));
    let hits = rig.run(240).hits();
    hits.iter()
        .zip([10.0, 5.0, 2.5])
        .for_each(|(hit, want)| near(-hit.event.velocity.y, want, 0.05));
    assert!((3..8).contains(&hits.len()) && rig.run(120).hits().len() == hits.len());
    near(rig.only("s").position.y, 0.0, 0.005);
}

#[test]
fn a_prewarmed_effect_looks_as_if_it_had_run_but_fires_and_signals_from_now() {
    let file = r#"sprites: {"s": (lifetime: 2), "ash": (lifetime: 1)}, bodies: {"b": (physics: Swept)},
        effects: {"go": [Spawn(system: "s", rate: 50, speed: 1), Spawn(system: "b", rate: 1), Signal("lit")]},
        rules: [(on: Timeout("s"), then: [Spawn("ash"), Signal("crackle")])]"#;
    let mut rig = Rig::new(file);
    rig.go_with(PlayOptions::default().prewarm(10.01).delay(0.5));
    assert_eq!(rig.run(30).counts("s").born, 0);
    assert_eq!(
        (
            rig.run(1).counts("s").alive,
            rig.counts("ash").alive,
            rig.counts("b").born
        ),
        (100, 50, 1)
    );
    assert_eq!(rig.signals(), ["lit", "crackle"]);
    rig.all("s")
        .iter()
        .for_each(|s| near(-s.position.z, s.age.into(), 1e-4));
}

#[test]
fn a_change_of_gravity_bends_the_path_from_then_on() {
    let mut rig = puffs("lifetime: 9, gravity: 1", "", "", 60.0);
    rig.go();
    rig.run(60).physics_mut().gravity = Vec3::X * 2.0;
    let puff = rig.run(300).only("s");
    close(puff.position, (25.0, -55.0, 0.0), 2e-3);
    close(puff.velocity, (10.0, -10.0, 0.0), 1e-3);
}

#[test]
fn a_long_prewarm_through_a_repeating_effect_leaves_the_right_number_alive() {
    let mut rig = Rig::new(
        r#"sprites: {"s": (capacity: 3000)}, effects: {"go": [Effect(name: "puff", rate: 100)], "puff": [Spawn(system: "s", count: 20)]}"#,
    );
    rig.go_with(PlayOptions::default().prewarm(60.0));
    assert_eq!(
        (rig.run(1).counts("s").alive, rig.counts("s").dropped),
        (2000, 0)
    );
}
