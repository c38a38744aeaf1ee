//! Guided bodies: their goals, limits and targets.

use flak::glam::Vec3;
use flak::rapier3d::prelude::ColliderBuilder;
use flak::{Cause, Particle, PlayOptions, Settings, Site, Surface, Target};
use proptest::prelude::*;

use crate::laws::{direction, optimum, seeded};
use crate::rig::{BOTH, Rig, close, degrees, near};

/// One "drone", played at the origin, whose target is the host's "goal".
pub fn guided(physics: &str, guidance: &str, body: &str, spawn: &str, goal: Vec3, hz: f32) -> Rig {
    let file = format!(
        r#"host: ["goal"], bodies: {{"drone": (physics: {physics}, guidance: (target: "goal", {guidance}), {body})}},
           effects: {{"go": [Spawn(system: "drone", {spawn})]}}"#
    );
    let mut rig = Rig::with(&file, Settings::default().with_hz(hz.into()));
    rig.set_target("goal", goal, Vec3::ZERO).unwrap();
    rig.go();
    rig
}

fn nose(particle: &Particle) -> Vec3 {
    particle.rotation * Vec3::NEG_Z
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn a_body_of_any_mass_and_shape_turns_in_the_optimum_and_stays_still(
        rigid: bool, to in direction(), accel in 200.0..3000_f32, top in prop::option::of(60.0..300_f32), hz in 30.0..144_f32, mass in -2..4,
    ) {
        let guidance = format!("goal: Face, max_turn_accel: {accel}, max_turn_rate: {}", top.unwrap_or(0.0));
        let body = format!("shape: Box(size: (3, 0.1, 0.7)), mass: 1e{mass}");
        let turn = degrees(Vec3::NEG_Z, to);
        let best = optimum(turn, 0.0, accel, top.unwrap_or(f32::INFINITY), 1.0 / hz);
        let path = guided(BOTH[usize::from(rigid)], &guidance, &body, "", to * 30.0, hz).follow("drone", best as u32 + 30);
        prop_assert!(path.iter().all(|drone| degrees(nose(drone), Vec3::NEG_Z) < turn + 0.05));
        prop_assert!(path.windows(2).all(|pair| pair[0].spin.distance(pair[1].spin) <= accel / hz * 1.01));
        prop_assert!(path[best..].iter().all(|drone| degrees(nose(drone), to) < 0.05 && drone.spin.length() < 0.5));
    }

    #[test]
    fn a_body_arrives_in_the_optimum_and_stays_still(
        rigid: bool, to in direction(), distance in 2.0..30_f32, accel in 8.0..90_f32, top in prop::option::of(5.0..15_f32), hz in 30.0..144_f32,
    ) {
        let guidance = format!("goal: Arrive, max_accel: {accel}, {}", top.map(|top| format!("max_speed: {top}")).unwrap_or_default());
        let best = optimum(distance, 0.0, accel, top.unwrap_or(f32::INFINITY), 1.0 / hz);
        let mut rig = guided(BOTH[usize::from(rigid)], &guidance, "", "", to * distance, hz);
        let path = rig.follow("drone", best as u32 + 30);
        prop_assert!(path.iter().all(|drone| drone.position.dot(to) < distance + 0.002));
        prop_assert!(path.windows(2).all(|pair| pair[0].velocity.distance(pair[1].velocity) <= accel / hz * 1.01));
        prop_assert!(path[best..].iter().all(|drone| drone.position.distance(to * distance) < 0.002 && drone.velocity.length() < 0.02));
        prop_assert_eq!(rig.of("Reach").len(), 1);
    }

    #[test]
    fn a_missile_meets_a_moving_target_within_its_limits(
        rigid: bool, to in direction(), crossing in direction(), rate in prop::option::of(90.0..300_f32), falls: bool,
    ) {
        let guidance = format!("goal: Intercept, max_accel: 150, max_speed: 50, max_turn_rate: {}", rate.unwrap_or(0.0));
        let mut rig = guided(BOTH[usize::from(rigid)], &guidance, "", "speed: 50", Vec3::ZERO, 60.0);
        rig = if falls { rig.falling() } else { rig };
        rig.set_target("goal", to * 200.0, crossing * 20.0).unwrap();
        let path = rig.follow("drone", 660);
        // Straight away from it takes 200 / 30 s, and turning round at first at most 3 s more.
        prop_assert!(rig.of("Reach").first().is_some_and(|reach| reach.time < 9.7), "{:?}", rig.of("Reach"));
        prop_assert!(path.iter().all(|drone| drone.velocity.length() < 50.1));
        prop_assert!(rate.is_none_or(|rate| path.windows(2).all(|pair| degrees(pair[0].velocity, pair[1].velocity) < rate / 60.0 + 0.01)));
    }
}

#[test]
fn it_holds_station_on_a_moving_target_against_gravity_and_drag() {
    for physics in BOTH {
        let mut rig = guided(
            physics,
            "goal: Arrive, max_accel: 25",
            "drag: 0.5",
            "",
            Vec3::ZERO,
            60.0,
        )
        .falling();
        rig.set_target("goal", Vec3::new(6.0, 9.0, 0.0), Vec3::new(0.0, 1.0, 4.0))
            .unwrap();
        close(
            rig.run(360).only("drone").position,
            (6.0, 15.0, 24.0),
            0.005,
        );
    }
}

#[test]
fn a_push_is_not_erased_but_braked_at_the_limit() {
    for physics in BOTH {
        let mut rig = guided(
            physics,
            "goal: Arrive, max_accel: 12, max_speed: 2",
            "mass: 2",
            "",
            Vec3::ZERO,
            60.0,
        );
        let id = rig.run(5).only("drone").id.unwrap();
        rig.push(id, Vec3::X * 24.0).unwrap();
        close(rig.run(30).only("drone").velocity, (6.0, 0.0, 0.0), 1e-3);
        close(rig.run(300).only("drone").position, Vec3::ZERO, 1e-3);
    }
}

#[test]
fn a_target_inside_the_turning_circle_is_hit_and_not_orbited() {
    for physics in BOTH {
        // The circle's radius is 30 / (π / 3) = 28.6 m.
        let mut rig = guided(
            physics,
            "goal: Intercept, max_accel: 99, max_speed: 30, max_turn_rate: 60",
            "",
            "speed: 30",
            Vec3::X * 20.0,
            60.0,
        );
        assert_eq!(rig.run(600).of("Reach").len(), 1);
    }
}

#[test]
fn reach_fires_at_its_moment_inside_a_step() {
    for physics in BOTH {
        let mut rig = guided(
            physics,
            "goal: Intercept, max_speed: 600, reach: 1",
            "",
            "speed: 600",
            Vec3::NEG_Z * 26.0,
            60.0,
        );
        let reach = rig.run(60).of("Reach");
        assert_eq!((reach.len(), reach[0].step), (1, 3));
        near(reach[0].time, 25.0 / 600.0, 1e-5);
        close(reach[0].position, Vec3::NEG_Z * 25.0, 0.01);
    }
}

#[test]
fn forward_thrust_pushes_only_along_the_nose_and_still_arrives() {
    for (physics, falls) in BOTH
        .into_iter()
        .flat_map(|physics| [(physics, false), (physics, true)])
    {
        let goal = Vec3::new(20.0, 8.0, 11.0);
        let mut rig = guided(
            physics,
            "goal: Arrive, thrust: Forward, max_accel: 20",
            "",
            "",
            goal,
            60.0,
        );
        rig = if falls { rig.falling() } else { rig };
        let path = rig.follow("drone", 900);
        let fall = rig.physics().gravity / 60.0;
        for pair in path.windows(2) {
            let push = pair[1].velocity - pair[0].velocity - fall;
            assert!(push.length() < 1e-3 || degrees(push, nose(&pair[0])) < 0.5);
        }
        path[720..]
            .iter()
            .for_each(|drone| close(drone.position, goal, 0.5));
    }
}

#[test]
fn a_missile_with_forward_thrust_hits() {
    for physics in BOTH {
        let mut rig = guided(
            physics,
            "goal: Intercept, thrust: Forward, max_accel: 60, max_speed: 60, reach: 1.5",
            "",
            "speed: 10",
            Vec3::ZERO,
            60.0,
        );
        rig.set_target("goal", Vec3::new(90.0, 40.0, 30.0), Vec3::Z * 12.0)
            .unwrap();
        assert!(rig.run(300).of("Reach").len() == 1, "{physics}");
    }
}

#[test]
fn an_orbit_keeps_its_radius_height_and_speed_round_a_moving_centre() {
    for physics in BOTH {
        let mut rig = guided(
            physics,
            "goal: Orbit(radius: 6, speed: 5), max_accel: 25",
            "",
            "",
            Vec3::ZERO,
            60.0,
        )
        .falling();
        rig.set_target("goal", Vec3::new(9.0, 4.0, 0.0), Vec3::X)
            .unwrap();
        for drone in rig.run(480).follow("drone", 120) {
            near(drone.position.distance(drone.target.unwrap()), 6.0, 0.02);
            near(drone.position.y, 4.0, 0.01);
            near((drone.velocity - Vec3::X).length(), 5.0, 0.02);
            assert!(
                degrees(nose(&drone), drone.velocity) < 3.0 && (drone.rotation * Vec3::Y).y > 0.99
            );
        }
    }
}

#[test]
fn a_turret_leads_its_target_and_fires_only_while_it_is_aligned() {
    for physics in BOTH {
        let mut rig = Rig::new(&format!(
            r#"host: ["goal"], effects: {{"go": [Spawn("turret")]}},
               bodies: {{"turret": (physics: {physics}, guidance: (goal: Face, target: "goal", lead: 50, max_turn_rate: 45, aligned: 0.5)),
                         "shot": (physics: Swept)}},
               rules: [(on: Aligned("turret"), then: [Spawn(system: "shot", rate: 20, speed: 50)])]"#
        ));
        // A 3-4-5 triangle: a target that crosses at 30 m/s needs a lead of 36.9° at closest
        // approach.
        rig.set_target("goal", Vec3::new(-90.0, 0.0, -400.0), Vec3::X * 30.0)
            .unwrap();
        rig.go();
        near(
            degrees(nose(&rig.run(180).only("turret")), Vec3::NEG_Z),
            36.87,
            0.02,
        );
        let aligned = rig.of("Aligned");
        let shots = rig.counts("shot").born;
        assert_eq!(aligned.len(), 1);
        near(shots as f64, (3.0 - aligned[0].time) * 20.0, 1.0);
        rig.set_target("goal", Vec3::Z * 100.0, Vec3::ZERO).unwrap();
        assert_eq!(rig.run(120).counts("shot").born, shots);
        assert!(rig.run(120).counts("shot").born > shots && rig.of("Aligned").len() == 2);
    }
}

fn hunter(guidance: &str) -> Rig {
    Rig::new(&format!(
        r#"host: ["enemy_base", "tank"], effects: {{"go": [Spawn("drone")], "prey": [Spawn("prey")]}},
           bodies: {{"prey": (physics: Swept), "drone": (physics: Swept, guidance: (goal: Face, {guidance}))}}"#
    ))
}

#[test]
fn it_takes_the_nearest_that_is_no_ally_and_keeps_it_until_it_is_lost() {
    let mut rig = hunter(r#"target: ["enemy_base", "tank", "prey"], range: 50"#);
    let tank = |z: f32| ColliderBuilder::ball(0.5).translation(Vec3::Z * z);
    rig.add_as(tank(2.0), Surface::default().layer("tank").team("red"));
    let foe = rig.add_as(tank(9.0), Surface::default().layer("tank").team("blue"));
    rig.set_target("enemy_base", Vec3::Z * 30.0, Vec3::ZERO)
        .unwrap();
    rig.go_with(PlayOptions::default().team("red"));
    let target = |rig: &mut Rig| rig.run(1).only("drone").target.map(|target| target.z);
    assert_eq!(target(&mut rig), Some(9.0));
    let prey = rig.play("prey", Site::at(Vec3::Z * 4.0)).unwrap();
    assert_eq!(target(&mut rig), Some(9.0));
    rig.physics_mut().remove_collider(foe);
    assert_eq!(target(&mut rig), Some(4.0));
    rig.kill(prey);
    assert_eq!(target(&mut rig), Some(30.0));
    rig.set_target("enemy_base", Vec3::Z * 51.0, Vec3::ZERO)
        .unwrap();
    assert_eq!(target(&mut rig), None);
}

#[test]
fn on_lost_decides_what_follows_the_loss_of_a_target() {
    for (policy, retargets, causes) in [
        ("Retarget", true, &[][..]),
        ("Coast", false, &[]),
        ("Destroy", false, &[Cause::Lost]),
    ] {
        let mut rig = hunter(&format!(r#"target: "tank", on_lost: {policy}"#));
        rig.go();
        // Never having had one is no loss.
        rig.run(3).set_target("tank", Vec3::X, Vec3::ZERO).unwrap();
        assert!(rig.run(3).only("drone").target.is_some());
        rig.remove_target("tank");
        rig.run(3).set_target("tank", Vec3::Y, Vec3::ZERO).unwrap();
        assert_eq!(
            rig.run(3)
                .all("drone")
                .iter()
                .any(|drone| drone.target.is_some()),
            retargets,
            "{policy}"
        );
        assert_eq!(rig.causes(), causes);
    }
}

#[test]
fn with_no_target_named_each_play_has_its_own() {
    let mut rig = hunter("");
    let point = |position| Target::Point {
        position,
        velocity: Vec3::ZERO,
    };
    let first = rig.go_with(PlayOptions::default().target(point(Vec3::X)));
    rig.go_with(PlayOptions::default().target(point(Vec3::Y)));
    rig.run(2).retarget(first, Some(point(Vec3::Z))).unwrap();
    let targets: Vec<_> = rig
        .run(1)
        .all("drone")
        .iter()
        .map(|drone| drone.target.unwrap())
        .collect();
    assert_eq!(targets, [Vec3::Z, Vec3::Y]);
}
