//! `Rigid` bodies on top of each other, of which rapier would make a pair of every two.

use flak::glam::Vec3;
use flak::rapier3d::prelude::{ColliderBuilder, RigidBodyBuilder};
use flak::{Settings, Site};

use crate::rig::{Rig, close, floor, near, sheet};
use crate::steering::guided;

/// The most pairs that rapier has in any of so many steps.
fn most_pairs(rig: &mut Rig, steps: u32) -> usize {
    (0..steps)
        .map(|_| rig.run(1).physics().narrow_phase.contact_pairs().count())
        .max()
        .unwrap()
}

#[test]
fn a_crowd_of_rigid_pellets_makes_few_pairs_in_rapier_yet_hits_is_hit_and_spreads_into_view() {
    let mut rig = Rig::new(
        r#"bodies: {"pellet": (shape: Ball(radius: 0.02), mass: 0.01), "dart": (physics: Swept)},
           effects: {"go": [Spawn(system: "pellet", count: 1000, speed: 60, spread: 5)], "dart": [Spawn(system: "dart", speed: 200)]},
           rules: [(on: Collide("dart"), then: [Signal("met"), Destroy])]"#,
    );
    let wall = rig.add_body(RigidBodyBuilder::dynamic(), sheet(40.0).mass(1990.0));
    rig.go();
    rig.play("dart", Site::at(Vec3::NEG_Z * 3.0).facing(Vec3::Z))
        .unwrap();
    assert!(most_pairs(&mut rig, 38) < 20_000);
    assert_eq!(rig.signals(), ["met"]);
    assert!(
        rig.physics()
            .colliders
            .iter()
            .all(|(_, collider)| collider.is_enabled())
    );
    // 10 kg at 60 m/s, shared with the wall.
    near(-rig.run(10).velocity_of(wall).z, 0.3, 0.002);
}

#[test]
fn a_crowd_dropped_on_one_spot_lands_once_each_rests_there_and_falls_when_the_floor_goes() {
    for shape in ["Ball(radius: 0.1)", "Box(size: (0.3, 0.2, 0.3))"] {
        let file = format!(
            r#"bodies: {{"p": (shape: {shape})}}, effects: {{"go": [Spawn(system: "p", count: 1000)]}}"#
        );
        let mut rig = Rig::new(&file).falling();
        let floor = rig.add(floor());
        rig.go_at(Site::at(Vec3::Y));
        assert!(most_pairs(&mut rig, 120) < 1000);
        assert_eq!(rig.hits().len(), 1000, "{shape}");
        rig.all("p")
            .iter()
            .for_each(|body| close(body.position, Vec3::Y * 0.1, 0.005));
        rig.physics_mut().remove_collider(floor);
        rig.run(30)
            .all("p")
            .iter()
            .for_each(|body| near(body.velocity.y, -5.0, 0.4));
    }
}

fn thrown_crowd(body: &str, speed: f32, hz: f64) -> Rig {
    let file = format!(
        r#"bodies: {{"p": ({body})}}, effects: {{"go": [Spawn(system: "p", count: 200, speed: {speed})]}}"#
    );
    Rig::with(&file, Settings::default().with_hz(hz))
}

#[test]
fn a_crowd_reports_a_hit_once_each_at_any_speed() {
    for (hz, speed) in [60.0, 240.0]
        .into_iter()
        .flat_map(|hz| [0.5, 1.1, 3.0, 50.0].map(|speed| (hz, speed)))
    {
        let mut rig = thrown_crowd("", speed, hz);
        rig.add(sheet(0.41));
        rig.go();
        assert_eq!(
            rig.run(hz as u32).hits().len(),
            200,
            "{speed} m/s at {hz} Hz"
        );
    }
}

#[test]
fn a_crowd_slides_as_far_as_its_speed_and_friction_say_and_stops_at_a_wall() {
    // At 5 m/s for a second: 5 m on ice, and 5 - 0.2 * 10 / 2 against a friction of 0.2.
    for (hz, (friction, distance)) in [30.0, 60.0]
        .into_iter()
        .flat_map(|hz| [(hz, (0.0, 5.0)), (hz, (0.2, 4.0))])
    {
        let mut rig = thrown_crowd(
            &format!("shape: Box(size: (0.6, 0.2, 0.6)), friction: {friction}"),
            5.0,
            hz,
        )
        .falling();
        rig.add(floor().friction(friction));
        rig.add(sheet(5.6).friction(0.0));
        rig.go_at(Site::at(Vec3::Y * 0.101));
        rig.run(hz as u32)
            .all("p")
            .iter()
            .for_each(|body| close(body.position, (0.0, 0.1, -distance), 0.08));
        rig.run(hz as u32)
            .all("p")
            .iter()
            .for_each(|body| close(body.position, (0.0, 0.1, -5.3), 0.08));
    }
}

#[test]
fn a_crowd_that_is_pressed_into_a_narrow_corner_stays_in_it() {
    let mut rig = thrown_crowd("friction: 0", 0.0, 60.0).falling();
    for side in [-1.0, 1.0] {
        let wall =
            ColliderBuilder::cuboid(0.001, 5.0, 5.0).rotation(Vec3::Z * side * 30_f32.to_radians());
        rig.add(wall.friction(0.0));
    }
    rig.go_at(Site::at(Vec3::new(0.1, 0.6, 0.0)));
    // A ball of radius 0.1 between faces that lean 30° is twice that above where they meet.
    rig.run(300)
        .all("p")
        .iter()
        .for_each(|body| close(body.position, Vec3::Y * 0.2, 0.02));
}

#[test]
fn a_swarm_that_arrives_on_one_point_makes_few_pairs() {
    let mut rig = guided(
        "Rigid",
        "goal: Arrive, max_accel: 40",
        "",
        "count: 1500, from: Shell(radius: 10)",
        Vec3::ZERO,
        60.0,
    );
    assert!(most_pairs(&mut rig, 90) < 50_000);
    rig.all("drone")
        .iter()
        .for_each(|drone| close(drone.position, Vec3::ZERO, 1e-3));
}

#[test]
fn bodies_that_hit_their_own_and_are_born_on_one_point_make_few_pairs_and_stay_above_the_floor() {
    let mut rig =
        Rig::new(r#"bodies: {"p": (hits_own: true)}, effects: {"go": [Spawn(system: "p", count: 1000, speed: 0.5, spread: 180)]}"#)
            .falling();
    rig.add(floor());
    rig.go_at(Site::at(Vec3::Y * 0.5));
    assert!(most_pairs(&mut rig, 120) < 50_000);
    assert!(rig.all("p").iter().all(|body| body.position.y > 0.05));
}

#[test]
fn a_tight_stack_of_small_bodies_is_no_crowd() {
    let mut rig = Rig::new(
        r#"bodies: {"p": (hits_own: true, shape: Ball(radius: 0.015))}, effects: {"go": [Spawn("p")]}"#,
    );
    for index in 0..1000 {
        rig.go_at(Site::at(
            Vec3::new(
                (index % 10) as f32,
                (index / 10 % 10) as f32,
                (index / 100) as f32,
            ) * 0.031,
        ));
    }
    assert!(
        rig.run(2)
            .physics()
            .colliders
            .iter()
            .all(|(_, collider)| collider.is_enabled())
    );
}
