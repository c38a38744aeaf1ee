//! `hittable` bodies, against the times and speeds that mechanics gives.

use flak::glam::{Quat, Vec3};
use flak::rapier3d::prelude::ColliderBuilder;
use flak::{EventKind, PlayOptions, Settings, Site, Thing};

use crate::rig::{BOTH, Rig, close, floor, near, sheet};

/// A "shot" and a hittable "ship", each with an effect of its name that hands on its site's velocity.
fn duel(shot: &str, ship: &str, rules: &str) -> Rig {
    Rig::new(&format!(
        r#"bodies: {{"shot": ({shot}), "ship": (physics: Swept, hittable: true, {ship})}},
        effects: {{"shot": [Spawn(system: "shot", inherit: 1)], "ship": [Spawn(system: "ship", inherit: 1)]}},
        rules: [{rules}]"#
    ))
}

fn launch(rig: &mut Rig, effect: &str, position: impl Into<Vec3>, velocity: impl Into<Vec3>) {
    rig.play(effect, Site::at(position.into()).moving(velocity.into()))
        .unwrap();
}

const SHOTS: [&str; 3] = [
    "physics: Swept",
    "physics: Rigid",
    "physics: Swept, hittable: true",
];

#[test]
fn two_that_meet_head_on_keep_their_momentum_and_energy_at_any_speed() {
    for (shot, speed) in SHOTS
        .into_iter()
        .flat_map(|it| [7.0, 90.0, 4000.0].map(|speed| (it, speed)))
    {
        let mut rig = duel(shot, "shape: Ball(0.9), mass: 3, restitution: 1", "");
        launch(&mut rig, "shot", Vec3::ZERO, Vec3::X * speed);
        launch(&mut rig, "ship", Vec3::X * 11.0, Vec3::NEG_X * speed);
        let hits = rig.run(60).hits();
        let time = 5.0 / speed;
        assert_eq!(hits.len(), 2, "{shot} at {speed}");
        for hit in &hits {
            near(hit.event.time, time.into(), 1e-3 / f64::from(speed));
            close(hit.event.position, Vec3::X * 5.1, 1e-3);
            close(hit.normal, -hit.event.velocity / speed, 1e-4);
        }
        // A third of the mass rebounds at twice the speed, and leaves the other at rest.
        close(rig.only("ship").position, Vec3::X * 6.0, 3e-3);
        close(
            rig.only("shot").position,
            Vec3::X * (5.0 - 2.0 * speed * (1.0 - time)),
            3e-3 + 2e-5 * speed,
        );
    }
}

#[test]
fn paths_that_cross_within_a_step_hit_only_if_both_are_there_at_once() {
    for shot in SHOTS {
        for (late, hits) in [(0.8, 2), (0.9, 0), (-0.8, 2), (-0.9, 0)] {
            // At right angles and equal speeds, they miss by the lag over √2, against radii of 0.6.
            let mut rig = duel(shot, "shape: Ball(0.5)", "");
            launch(&mut rig, "shot", (-25.0, 0.0, 0.0), Vec3::X * 900.0);
            launch(&mut rig, "ship", (0.0, -25.0 - late, 0.0), Vec3::Y * 900.0);
            assert_eq!(rig.run(5).hits().len(), hits, "{shot}, {late}");
        }
    }
}

#[test]
fn a_ship_that_has_just_bounced_is_hit_on_its_new_path() {
    // The slow one stays in the box that it began the step with, and the fast one leaves it.
    for (shot, speed) in SHOTS.into_iter().flat_map(|it| [(it, 12.0), (it, 1200.0)]) {
        let mut rig = duel(
            shot,
            "restitution: 1, friction: 0, shape: Ball(0.5), mass: 1e6",
            "",
        );
        rig.add(sheet(0.5 + speed * 0.001));
        launch(&mut rig, "ship", Vec3::ZERO, Vec3::NEG_Z * speed);
        // After 0.012 s it is 0.01 s of flight behind where it began.
        let graze = Vec3::new(-12.0, 0.0, speed * 0.01 + 0.59 * f32::from(speed < 100.0));
        launch(&mut rig, "shot", graze, Vec3::X * 1000.0);
        let hits = rig.run(1).hits();
        assert_eq!(hits.len(), 3, "{shot} at {speed}");
        near(hits[2].event.time, 0.0118, 4e-4);
    }
}

#[test]
fn a_shot_that_is_born_late_hits_where_the_ship_then_was() {
    let mut rig = Rig::new(
        r#"bodies: {
            "gun": (physics: Swept),
            "shot": (physics: Swept, mass: 1e-4),
            "ship": (physics: Swept, hittable: true, shape: Ball(0.4)),
        },
        effects: {"go": [Spawn("gun"), Spawn(system: "ship", offset: (-21.3, 0, -3), aim: World((1, 0, 0)), speed: 200)]},
        rules: [(on: Birth("gun"), then: [Spawn(system: "shot", delay: 0.104, speed: 1000)]), (on: Collide("shot"), then: [Stick])]"#,
    );
    rig.go();
    rig.run(12);
    close(
        rig.only("shot").position - rig.only("ship").position,
        Vec3::Z * 0.501,
        5e-3,
    );
}

#[test]
fn a_turning_box_is_hit_as_it_is_turned_at_that_moment() {
    for shot in BOTH {
        let shot = format!("physics: {shot}, mass: 1e-4, shape: Ball(0.01)");
        let mut rig = duel(&shot, "shape: Box(size: (4, 4, 4)), spin: 700", "");
        launch(&mut rig, "ship", Vec3::ZERO, Vec3::X * 30.0);
        launch(&mut rig, "shot", Vec3::Z * 20.0, Vec3::NEG_Z * 800.0);
        let hit = rig.run(2).hits()[0];
        let ship = rig.only("ship");
        let ago = (rig.time() - hit.event.time) as f32;
        let then = Quat::from_scaled_axis(ship.spin.map(f32::to_radians) * -ago) * ship.rotation;
        let on_box = then.inverse() * (hit.event.position - Vec3::X * 30.0 * hit.event.time as f32);
        near(on_box.abs().max_element(), 2.0, 2e-3);
        near(hit.event.position.z, 20.0 - 800.0 * hit.event.time, 0.012);
    }
}

#[test]
fn a_shot_pierces_each_ship_once_in_order_and_pushes_none() {
    for shot in SHOTS {
        let mut rig = duel(&format!(r#"{shot}, pierce: "ship""#), "shape: Ball(1)", "");
        [9.0, 3.0, 6.0]
            .into_iter()
            .for_each(|x| launch(&mut rig, "ship", Vec3::X * x, Vec3::ZERO));
        launch(&mut rig, "shot", Vec3::ZERO, Vec3::X * 20.0);
        launch(&mut rig, "shot", Vec3::Y * 0.5, Vec3::X * 2000.0);
        rig.run(60);
        let ship = rig.find_name("ship").unwrap();
        let order = rig.hits().into_iter().filter_map(|hit| match hit.other {
            Thing::Particle(id) if id.system() == ship => Some(id.serial()),
            _ => None,
        });
        assert_eq!(order.collect::<Vec<_>>(), [1, 2, 0, 1, 2, 0], "{shot}");
        assert!(
            rig.all("ship")
                .iter()
                .all(|ship| ship.velocity == Vec3::ZERO)
        );
    }
}

#[test]
fn allies_parents_and_their_own_system_are_passed() {
    let rules =
        r#"(on: Birth("ship"), then: [Spawn(system: "shot", offset: (0, 0, 2), speed: 50)])"#;
    let mut rig = duel(
        r#"physics: Swept, mass: 1e-4, ignore: "ally""#,
        "shape: Ball(1)",
        rules,
    );
    launch(&mut rig, "ship", Vec3::Y * 50.0, Vec3::ZERO);
    launch(&mut rig, "ship", (-5.0, 80.0, 0.0), Vec3::X * 20.0);
    launch(&mut rig, "ship", (5.0, 80.0, 0.0), Vec3::NEG_X * 0.01);
    rig.run(1);
    let team = |team| PlayOptions::default().team(team);
    rig.play_with("ship", Site::at(Vec3::X * 5.0), team("red"))
        .unwrap();
    rig.play_with("ship", Site::at(Vec3::X * 9.0), team("blue"))
        .unwrap();
    rig.play_with("shot", Site::default().moving(Vec3::X * 30.0), team("red"))
        .unwrap();
    rig.run(40);
    let low: Vec<_> = rig
        .hits()
        .into_iter()
        .filter(|hit| hit.event.position.y < 60.0)
        .collect();
    assert_eq!(low.len(), 2);
    close(low[0].event.position, Vec3::X * 8.0, 1e-3);
    assert!(rig.all("ship").iter().any(|ship| ship.velocity.x > 19.9));
}

#[test]
fn a_volley_of_pellets_gives_a_ship_all_of_its_momentum() {
    let mut rig = duel(
        "physics: Swept, friction: 0",
        "shape: Box(size: (4, 4, 1)), mass: 50, friction: 0",
        r#"(on: Collide("shot"), then: [Destroy])"#,
    );
    launch(&mut rig, "ship", Vec3::ZERO, Vec3::ZERO);
    (0..50).for_each(|index| {
        launch(
            &mut rig,
            "shot",
            (0.0, 0.0, 2.0 + 0.01 * index as f32),
            Vec3::NEG_Z * 600.0,
        )
    });
    // Each takes 1/51 of the speed that is left between them.
    let speed = 600.0 * (1.0 - (50.0_f32 / 51.0).powi(50));
    close(rig.run(3).only("ship").velocity, Vec3::NEG_Z * speed, 0.05);
    assert_eq!(rig.hits().len(), 100);
}

#[test]
fn what_lands_on_a_ship_rests_there_with_one_hit() {
    for (physics, shape) in BOTH
        .into_iter()
        .flat_map(|it| [(it, "Ball(0.1)"), (it, "Box(size: (0.2, 0.2, 0.2))")])
    {
        let mut rig = duel(
            &format!("physics: {physics}, shape: {shape}"),
            "shape: Box(size: (4, 1, 4)), mass: 500",
            "",
        )
        .falling();
        rig.add(floor());
        launch(&mut rig, "ship", Vec3::Y * 0.51, Vec3::ZERO);
        launch(&mut rig, "shot", Vec3::Y * 2.0, Vec3::ZERO);
        near(rig.run(180).only("shot").position.y, 1.102, 4e-3);
        assert_eq!(rig.hits().len(), 3, "{physics} {shape}");
    }
}

#[test]
fn a_swarm_is_hit_as_a_search_of_every_pair_says_on_any_number_of_threads() {
    let run = |threads| {
        let mut settings = Settings::default();
        settings.threads = threads;
        let mut rig = Rig::with(
            r#"bodies: {
                "shot": (physics: Swept, pierce: "ship", shape: Ball(0.05)),
                "ship": (physics: Swept, hittable: true, shape: Ball(0.45)),
            },
            effects: {"go": [
                Spawn(system: "shot", count: 3200, from: Ball(25), spread: 180, speed: (5, 700)),
                Spawn(system: "ship", count: 150, from: Ball(25), spread: 180, speed: (0, 200)),
            ]}"#,
            settings,
        );
        rig.go();
        rig.run(3);
        rig
    };
    let rig = run(1);
    let births = rig.of("Birth");
    let (shots, ships) = births.split_at(3200);
    let nearest = |shot: &flak::Event, ship: &flak::Event| {
        let [apart, speed] = [shot.position - ship.position, shot.velocity - ship.velocity];
        (apart + speed * (-apart.dot(speed) / speed.length_squared()).clamp(0.0, 0.05)).length()
    };
    let pairs = shots
        .iter()
        .flat_map(|shot| ships.iter().filter(|ship| nearest(shot, ship) < 0.5));
    let hits = rig
        .log
        .iter()
        .filter(|event| matches!(event.kind, EventKind::Collide { .. }));
    assert_eq!(hits.count(), 2 * pairs.clone().count());
    assert!(pairs.count() > 30);
    let threaded = run(3);
    assert_eq!(
        (threaded.state_hash(), &threaded.log),
        (rig.state_hash(), &rig.log)
    );
}

#[test]
fn a_snapshot_carries_on_as_the_original_does() {
    let rules = r#"(on: Birth("ship"), then: [Steer(delay: 0.1, turn: 200, speed: 9, over: 0.7)]),
        (on: Collide("shot"), then: [Damage(1), Stick])"#;
    let mut rig = duel(
        "physics: Rigid",
        "shape: Ball(2), mass: 90, health: 3, plane: (1, 2, 0)",
        rules,
    );
    rig.add(ColliderBuilder::ball(1.0).translation(Vec3::X * 6.0));
    launch(&mut rig, "ship", Vec3::ZERO, Vec3::NEG_Z);
    (1..=4).for_each(|index| {
        launch(
            &mut rig,
            "shot",
            Vec3::Y * 9.0 * index as f32,
            Vec3::NEG_Y * 70.0,
        )
    });
    let snapshot = rig.run(17).snapshot();
    let hash = rig.run(40).state_hash();
    rig.restore(&snapshot);
    assert_eq!(rig.run(40).state_hash(), hash);
}
