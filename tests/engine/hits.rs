//! Bullets: what they hit, when, and what that does to both sides.

use flak::glam::Vec3;
use flak::rapier3d::prelude::{ColliderBuilder, RigidBodyBuilder};
use flak::{Cause, PlayOptions, Settings, Site, Surface, Thing};
use proptest::prelude::*;

use crate::laws::seeded;
use crate::rig::{BOTH, Rig, close, near, sheet};

const ENDS: &str = r#"(on: Collide("bullet"), then: [Destroy])"#;

/// A 20 g ball of radius 5 cm, unless `body` gives another shape.
fn gun(physics: &str, body: &str, spawn: &str, rules: &str) -> Rig {
    let shape = if body.contains("shape") {
        ""
    } else {
        "shape: Ball(radius: 0.05),"
    };
    Rig::new(&format!(
        r#"bodies: {{"bullet": (physics: {physics}, mass: 0.02, {shape} {body})}},
           effects: {{"go": [Spawn(system: "bullet", {spawn})]}}, rules: [{rules}]"#
    ))
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn any_shape_at_any_speed_hits_a_thin_sheet_once_in_the_right_step(
        rigid: bool, shape in 0..3_usize, log_speed in 0.0..1_f32, step in 1..12_u32, share in 0.2..0.8_f32, slant in 0.0..0.7_f32,
    ) {
        let shapes = ["Ball(radius: 0.05)", "Capsule(radius: 0.02, length: 0.06)", "Box(size: (0.04, 0.04, 0.1))"];
        let speed = 5.0 * 300_f32.powf(log_speed);
        let when = (step as f32 - share) / 60.0;
        let (sine, cosine) = slant.sin_cos();
        let nose = [0.05, 0.02 + 0.03 * cosine, 0.05 * cosine + 0.02 * sine][shape];
        let distance = speed * when * cosine + nose;
        let mut rig = gun(BOTH[usize::from(rigid)], &format!("shape: {}, restitution: 0.5", shapes[shape]), &format!("speed: {speed}"), "");
        rig.add(ColliderBuilder::cuboid(300.0, 30.0, 0.001).translation(Vec3::NEG_Z * (distance + 0.001)));
        rig.go_at(Site::default().facing(Vec3::new(sine, 0.0, -cosine)));
        let hits = rig.run(step + 1).hits();
        prop_assert_eq!(hits.len(), 1);
        prop_assert_eq!(hits[0].event.step, u64::from(step));
        near(hits[0].event.time, when.into(), 1e-3);
        near(hits[0].event.position.z, -f64::from(distance), 0.005);
        close(hits[0].normal, Vec3::Z, 0.01);
        close(hits[0].event.velocity, Vec3::new(sine, 0.0, -cosine) * speed, speed * 1e-3);
        prop_assert!(rig.run(20).only("bullet").position.z > -distance, "it went through");
    }
}

#[test]
fn passing_within_five_millimetres_is_no_hit_and_no_deflection() {
    for (physics, speed) in BOTH
        .into_iter()
        .flat_map(|physics| [3.0, 40.0, 900.0].map(|speed| (physics, speed)))
    {
        let mut rig = gun(physics, "", &format!("speed: {speed}"), "");
        rig.add(ColliderBuilder::cuboid(1.0, 1.0, 1.0).translation(Vec3::new(1.055, 0.0, -3.0)));
        rig.go();
        assert!(rig.run(120).hits().is_empty());
        close(rig.only("bullet").velocity, Vec3::NEG_Z * speed, 1e-3);
    }
}

#[test]
fn a_slow_body_reports_its_touch_once() {
    for physics in BOTH {
        let mut rig = gun(physics, "", "speed: 0.5", "");
        rig.add(sheet(0.305));
        rig.go();
        let hits = rig.run(120).hits();
        assert_eq!(hits.len(), 1, "{physics}");
        near(hits[0].event.time, 0.51, 0.017);
        close(hits[0].event.velocity, Vec3::NEG_Z * 0.5, 0.01);
    }
}

#[test]
fn it_hits_a_thing_that_crosses_its_path_within_one_step() {
    for physics in BOTH {
        // They meet 0.105 s in. The ball moves 3.3 m a step, so at no step's end is it near the
        // line of fire.
        for (lateness, hits) in [(0.0, 1), (1.0, 0)] {
            let mut rig = gun(physics, "", "speed: 600", ENDS);
            let start = Vec3::new(-21.0 - lateness, 0.0, -63.0);
            rig.add_body(
                RigidBodyBuilder::kinematic_velocity_based()
                    .translation(start)
                    .linvel(Vec3::X * 200.0),
                ColliderBuilder::ball(0.3),
            );
            rig.go();
            assert_eq!(rig.run(20).hits().len(), hits, "{physics}");
        }
    }
}

#[test]
fn an_oncoming_bat_sends_it_back_with_twice_its_own_speed_added() {
    for physics in BOTH {
        let mut rig = gun(physics, "restitution: 1", "speed: 30", "");
        rig.add_body(
            RigidBodyBuilder::kinematic_velocity_based().linvel(Vec3::Z * 20.0),
            sheet(5.2),
        );
        rig.go();
        assert_eq!(rig.run(30).hits().len(), 1);
        close(rig.only("bullet").velocity, Vec3::Z * 70.0, 0.1);
    }
}

#[test]
fn momentum_is_kept_and_a_hit_off_centre_spins_the_crate() {
    for (physics, rules) in BOTH
        .into_iter()
        .flat_map(|physics| [(physics, ENDS), (physics, "")])
    {
        let mut rig = gun(physics, "friction: 0", "speed: 400", rules);
        let cube = ColliderBuilder::cuboid(0.5, 0.5, 0.5)
            .mass(6.0)
            .friction(0.0);
        let cube = rig.add_body(
            RigidBodyBuilder::dynamic().translation(Vec3::new(0.25, 0.0, -9.0)),
            cube,
        );
        rig.go();
        rig.run(2);
        // The cube's inertia is m / 6 = 1, so the impulse is 400 / (1 / 0.02 + 1 / 6 + 0.25²).
        let impulse = 400.0 / (50.0 + 1.0 / 6.0 + 0.0625);
        close(rig.velocity_of(cube), Vec3::NEG_Z * impulse / 6.0, 0.005);
        close(
            rig.physics().bodies[cube].angvel(),
            Vec3::NEG_Y * impulse * 0.25,
            0.01,
        );
        assert_eq!(rig.run(20).hits().len(), 1, "{physics}");
    }
}

#[test]
fn many_pellets_cannot_push_a_light_thing_faster_than_they_fly() {
    for physics in BOTH {
        let mut rig = gun(physics, "", "speed: 300, count: 50", ENDS);
        let can = rig.add_body(
            RigidBodyBuilder::dynamic().translation(Vec3::NEG_Z * 4.0),
            ColliderBuilder::ball(0.5).mass(0.08),
        );
        rig.go();
        // Each leaves the can 0.8 as far short of 300 m/s as it was.
        near(
            -rig.run(1).velocity_of(can).z,
            300.0 * (1.0 - 0.8_f64.powi(50)),
            0.05,
        );
    }
}

#[test]
fn it_spares_its_owner_and_no_one_else() {
    for physics in BOTH {
        let mut rig = gun(physics, "", "speed: 1, count: 3", ENDS);
        rig.add_as(ColliderBuilder::ball(0.5), Surface::tag(7));
        rig.add_as(sheet(1.0), Surface::tag(8));
        rig.go_with(PlayOptions::default().owner(7));
        assert_eq!(rig.run(70).tags_hit(), [8, 8, 8]);
        assert!(rig.log.iter().all(|event| event.owner == Some(7)));
    }
}

#[test]
fn a_second_bullet_flies_on_through_where_the_first_has_killed() {
    for physics in BOTH {
        let mut rig = Rig::new(&format!(
            r#"bodies: {{"bullet": (physics: {physics}, mass: 0.001), "balloon": (shape: Ball(radius: 0.5))}},
               effects: {{"go": [Spawn(system: "balloon", offset: (0, 0, -3)), Spawn(system: "bullet", speed: 600), Spawn(system: "bullet", speed: 500)]}},
               rules: [(on: Collide(["bullet", "balloon"]), then: [Destroy])]"#
        ));
        rig.add_as(sheet(7.0), Surface::tag(1));
        rig.go();
        let hits = rig.run(1).hits();
        let others: Vec<_> = hits
            .iter()
            .map(|hit| {
                if let Thing::Particle(id) = hit.other {
                    rig.name(id.system())
                } else {
                    "wall"
                }
            })
            .collect();
        assert!(
            others == ["balloon", "bullet", "wall"] || others == ["bullet", "balloon", "wall"],
            "{others:?}"
        );
        assert_eq!(rig.causes(), [Cause::Rule; 3]);
        assert_eq!(
            (rig.stats().rapier_bodies, rig.physics().bodies.len()),
            (0, 0)
        );
    }
}

#[test]
fn a_rigid_bullet_is_not_held_to_rapiers_own_speed_cap() {
    let mut rig = gun("Rigid", "", "speed: 1500", "");
    rig.go();
    close(
        rig.run(60).only("bullet").position,
        Vec3::NEG_Z * 1500.0,
        0.1,
    );
}

#[test]
fn shots_fired_inside_a_step_are_evenly_spaced() {
    for physics in BOTH {
        let mut rig = gun(physics, "", "speed: 100, rate: 250", "");
        rig.go();
        let mut flown: Vec<f32> = rig
            .run(6)
            .all("bullet")
            .iter()
            .map(|bullet| -bullet.position.z)
            .collect();
        flown.sort_by(f32::total_cmp);
        assert_eq!(flown.len(), 25);
        flown
            .iter()
            .zip(1..)
            .for_each(|(&flown, place)| near(flown, 0.4 * f64::from(place), 1e-3));
    }
}

#[test]
fn a_crowd_of_bullets_hits_what_is_added_or_moved_into_its_way() {
    let mut rig = gun(
        "Swept",
        "",
        "speed: 6, count: 5000, from: Disc(radius: 5)",
        ENDS,
    );
    let post = rig.add(ColliderBuilder::cuboid(0.5, 0.5, 0.5).translation(Vec3::X * 50.0));
    rig.go();
    assert!(rig.run(10).hits().is_empty());
    rig.physics_mut().colliders[post].set_translation(Vec3::NEG_Z * 1.6);
    // The post and a bullet's radius cover 1.2 of the disc's 78.5 m².
    near(rig.run(2).hits().len() as f64, 5000.0 * 1.2 / 78.5, 30.0);
    rig.add(sheet(1.3));
    assert_eq!(rig.run(1).counts("bullet").alive, 0);
}

#[test]
fn a_seed_gives_one_result_on_any_number_of_threads() {
    let run = |seed, threads| {
        let mut rig = Rig::with(
            r#"sprites: {"spark": (gravity: 1, collide: true, forces: [Turbulence(strength: 3, scale: 1)])},
               bodies: {"bullet": (physics: Swept, mass: 0.01), "shell": (lifetime: 0.3),
                        "drone": (physics: Swept, guidance: (goal: Arrive, target: "bullet", flock: (radius: 1), avoid: 2))},
               effects: {"go": [Spawn(system: "bullet", count: 700, rate: 60, speed: (30, 60), spread: 50),
                                Spawn(system: "shell", rate: 200, speed: 40, spread: 50), Spawn(system: "drone", count: 2000, from: Ball(radius: 5))]},
               rules: [(on: Collide("bullet"), then: [Spawn(system: "spark", count: 4, speed: 3, spread: 80), Destroy])]"#,
            Settings::default().with_seed(seed).with_threads(threads),
        )
        .falling();
        rig.add_body(RigidBodyBuilder::dynamic(), sheet(9.0).mass(900.0));
        rig.go();
        assert!(rig.run(25).counts("spark").alive > 20_000);
        (rig.state_hash(), rig.log)
    };
    let alone = run(5, 1);
    assert!(alone == run(5, 3) && alone == run(5, 0));
    assert_ne!(alone.0, run(6, 1).0);
}
