//! `space: Hit`.

use flak::draw::Geometry;
use flak::glam::{Quat, Vec3};
use flak::rapier3d::prelude::{ColliderBuilder, RigidBodyBuilder};
use flak::{Cause, Site};

use crate::ribbon::above;
use crate::rig::{Rig, close, near, sheet};

const SHOTS: [&str; 3] = [
    r#""shot": (collide: true)}"#,
    r#"}, bodies: {"shot": (physics: Swept, shape: Ball(0.01))}"#,
    r#"}, bodies: {"shot": (physics: Rigid, shape: Ball(0.01))}"#,
];

fn range(shot: &str, spawn: &str) -> Rig {
    Rig::new(&format!(
        r#"sprites: {{"mark": (lifetime: 9, space: Hit, facing: Fixed), {shot}, effects: {{"go": [Spawn(system: "shot", speed: 400)]}},
        rules: [(on: Collide("shot"), then: [Spawn(system: "mark", {spawn}), Destroy]), (on: Destroy("mark"), then: [Signal("gone")])]"#
    ))
}

#[test]
fn a_mark_keeps_its_spot_on_a_thing_that_flies_and_spins_and_ends_with_it() {
    for (shot, delay) in SHOTS
        .into_iter()
        .flat_map(|shot| [(shot, 0.0), (shot, 0.205)])
    {
        let mut rig = range(shot, &format!("delay: {delay}"));
        // It goes a metre and turns 38° in each step.
        let body = RigidBodyBuilder::kinematic_velocity_based()
            .translation(Vec3::X)
            .linvel(Vec3::X * 60.0)
            .angvel(Vec3::Z * 40.0);
        let door = rig.add_body(body, sheet(10.0));
        rig.go();
        rig.run(2);
        let pose_of = |rig: &Rig| *rig.physics().bodies[door].position();
        let hit = rig.hits()[0].event;
        let turned = pose_of(&rig).rotation.to_scaled_axis().z * hit.time as f32 * 30.0;
        let spot = Quat::from_rotation_z(-turned)
            * (hit.position - Vec3::X * (1.0 + 60.0 * hit.time as f32))
            + Vec3::Z * 0.01;
        for steps in [15, 1, 100] {
            let mark = rig.run(steps).only("mark");
            close(mark.position, pose_of(&rig) * spot, 2e-3);
        }
        rig.physics_mut().remove_body(door);
        assert!(rig.run(1).all("mark").is_empty());
        assert_eq!(rig.signals(), ["gone"]);
        assert_eq!(rig.causes().last(), Some(&Cause::Lost));
    }
}

#[test]
fn a_mark_turns_its_face_with_a_wall_that_the_host_puts_elsewhere() {
    let mut rig = range(SHOTS[1], "");
    let wall = rig.add_body(RigidBodyBuilder::fixed(), sheet(10.0));
    rig.go();
    let turn = Quat::from_rotation_y(90_f32.to_radians());
    rig.run(5).physics_mut().bodies[wall].set_rotation(turn, true);
    close(rig.run(1).only("mark").position, (-9.99, 0.0, 0.0), 2e-3);
    let axis = rig.draw(&above()).find_map(|batch| match batch.geometry {
        Geometry::Sprites(sprites) => Some(sprites.shapes[0].axis),
        _ => None,
    });
    close(
        Vec3::from(axis.unwrap().map(f32::from)) / 32_767.0,
        Vec3::X,
        1e-3,
    );
}

#[test]
fn flames_go_on_being_born_on_what_was_found() {
    for burn in [
        r#"Spawn(system: "flame", rate: 30, duration: 9)"#,
        r#"Effect(name: "burn", rate: 30, duration: 9)"#,
    ] {
        let mut rig = Rig::new(&format!(
            r#"sprites: {{"flame": (space: Hit)}}, bodies: {{"moth": (physics: Swept, lifetime: 1)}},
            effects: {{"moth": [Spawn(system: "moth", speed: 20)], "go": [Within(radius: 5, then: [{burn}])],
                "burn": [Spawn("flame"), Signal("hurt")]}}"#
        ));
        rig.play("moth", Site::default()).unwrap();
        rig.run(3).go();
        let flames = rig.run(29).all("flame");
        assert_eq!(flames.len(), 15);
        for flame in flames {
            close(flame.position, rig.only("moth").position, 1e-3);
        }
        assert!(rig.run(30).all("flame").is_empty());
    }
}

#[test]
fn a_mark_rides_on_a_rigid_particle_that_the_shot_knocks_away() {
    let crates = r#"}, bodies: {"shot": (physics: Swept, shape: Ball(0.01), mass: 0.01), "crate": (shape: Ball(1), mass: 1)}"#;
    let mut rig = Rig::new(&format!(
        r#"sprites: {{"mark": (lifetime: 9, space: Hit){crates}, effects: {{"go": [Spawn(system: "shot", speed: 400)], "crate": [Spawn("crate")]}},
        rules: [(on: Collide("shot"), then: [Spawn("mark"), Destroy])]"#
    ));
    rig.play("crate", Site::at(Vec3::NEG_Z * 11.0)).unwrap();
    rig.run(1).go();
    let target = rig.run(30).only("crate");
    assert!(target.position.z < -12.0);
    close(
        rig.only("mark").position - target.position,
        Vec3::Z * 1.01,
        3e-3,
    );
}

#[test]
fn with_nothing_hit_it_stays_where_it_was_born() {
    let mut rig = Rig::new(r#"sprites: {"mark": (space: Hit)}, effects: {"go": [Spawn("mark")]}"#);
    rig.add(ColliderBuilder::ball(1.0));
    let effect = rig.go();
    rig.run(1).set_site(effect, Site::at(Vec3::X)).unwrap();
    rig.stop(effect);
    close(rig.run(5).only("mark").position, Vec3::ZERO, 0.0);
}

#[test]
fn a_rider_with_a_fade_fades_when_its_ride_goes_or_its_effect_is_stopped() {
    for is_stopped in [false, true] {
        let mut rig = Rig::new(
            r#"sprites: {"glow": (space: Hit, fade_on_stop: 1)}, effects: {"go": [Within(radius: 9, then: [Spawn("glow")])]}"#,
        );
        let ball = rig.add(ColliderBuilder::ball(1.0));
        let effect = rig.go();
        rig.run(100);
        if is_stopped {
            rig.stop(effect);
        } else {
            rig.physics_mut().remove_collider(ball);
        }
        near(rig.run(30).only("glow").color.w, 0.5, 0.02);
        assert!(!rig.run(32).is_playing(effect));
    }
}

#[test]
fn a_mark_rides_on_a_fast_swept_ship_until_that_is_killed() {
    for shot in [
        r#"Spawn(system: "shot", speed: 600)"#,
        r#"Ray(range: 50, then: [Spawn("mark")])"#,
    ] {
        let mut rig = Rig::new(&format!(
            r#"sprites: {{"mark": (lifetime: 9, space: Hit)}}, effects: {{"go": [{shot}], "ship": [Spawn(system: "ship", speed: 200)]}},
            bodies: {{"shot": (physics: Swept, shape: Ball(0.01), mass: 0.001), "ship": (physics: Swept, hittable: true, shape: Ball(2), mass: 100)}},
            rules: [(on: Collide("shot"), then: [Spawn("mark"), Destroy])]"#
        ));
        rig.play("ship", Site::at(Vec3::NEG_Z * 40.0).facing(Vec3::Z))
            .unwrap();
        rig.run(1).go();
        let ship = rig.run(20).only("ship");
        close(
            rig.only("mark").position - ship.position,
            Vec3::Z * 2.01,
            3e-3,
        );
        rig.destroy(ship.id.unwrap());
        assert!(rig.run(1).all("mark").is_empty());
    }
}
