//! `Stick`, on things that move and turn.

use flak::glam::{Quat, Vec3};
use flak::rapier3d::prelude::{ColliderBuilder, RigidBodyBuilder};
use flak::{Cause, Site};

use crate::rig::{BOTH, Rig, close, near, sheet};

fn archer(physics: &str, speed: f32, more: &str) -> Rig {
    Rig::new(&format!(
        r#"bodies: {{"arrow": (physics: {physics}, mass: 0.001, lifetime: 2.005), {more}}},
        effects: {{"go": [Spawn(system: "arrow", speed: {speed})], "raft": [Spawn(system: "raft", speed: 6)]}},
        rules: [(on: Collide("arrow"), then: [Stick])]"#
    ))
}

const NO_RAFT: &str = r#""raft": ()"#;

#[test]
fn an_arrow_rides_a_wheel_from_the_moment_of_its_hit_at_any_speed() {
    for (physics, speed) in BOTH.into_iter().flat_map(|it| [(it, 20.0), (it, 3000.0)]) {
        let mut rig = archer(physics, speed, NO_RAFT);
        let hub = Vec3::new(-1.0, 0.0, -5.2);
        let wheel = RigidBodyBuilder::kinematic_velocity_based().translation(hub);
        let wheel = wheel.linvel(Vec3::Y * 3.0).angvel(Vec3::Z * 9.0);
        rig.add_body(wheel, ColliderBuilder::cuboid(9.0, 9.0, 0.1));
        rig.go();
        let arrow = rig.run(60).only("arrow");
        let hit = 5.0 / speed;
        let turn = Quat::from_rotation_z(9.0 * (1.0 - hit));
        let arm = turn * Vec3::new(1.0, -3.0 * hit, 0.201);
        close(arrow.position, hub + Vec3::Y * 3.0 + arm, 0.01);
        close(
            arrow.velocity,
            Vec3::Y * 3.0 + (Vec3::Z * 9.0).cross(arm),
            0.1,
        );
        assert_eq!(rig.hits().len(), 1);
        if physics == "Swept" {
            close(arrow.rotation * Vec3::X, turn * Vec3::X, 0.01);
        }
    }
}

#[test]
fn a_stuck_body_hits_nothing_and_drops_when_its_carrier_goes() {
    for physics in BOTH {
        let mut rig = archer(physics, 500.0, NO_RAFT).falling();
        let door = RigidBodyBuilder::kinematic_velocity_based().linvel(Vec3::X * 4.0);
        let door = rig.add_body(door, sheet(3.0));
        rig.add(ColliderBuilder::ball(0.5).translation(Vec3::new(2.0, 0.0, -2.9)));
        rig.go();
        close(
            rig.run(60).only("arrow").position,
            (4.0 * (1.0 - 2.9 / 500.0), 0.0, -2.9),
            3e-3,
        );
        assert_eq!(rig.hits().len(), 1);
        rig.physics_mut().remove_body(door);
        close(rig.run(30).only("arrow").velocity, (4.0, -5.0, 0.0), 1e-2);
    }
}

#[test]
fn a_stuck_body_times_out_where_it_has_been_taken() {
    for physics in BOTH {
        let mut rig = archer(physics, 290.0, NO_RAFT);
        rig.add_body(
            RigidBodyBuilder::kinematic_velocity_based().linvel(Vec3::X * 10.0),
            sheet(3.0),
        );
        rig.go();
        assert_eq!(rig.run(130).causes(), [Cause::Timeout]);
        close(rig.of("Destroy")[0].position, (19.95, 0.0, -2.9), 3e-3);
    }
}

#[test]
fn an_arrow_rides_another_body_through_a_bounce_and_a_shift_of_origin() {
    let rafts = ["physics: Rigid", "physics: Swept, hittable: true"];
    for (physics, raft) in BOTH.into_iter().flat_map(|it| rafts.map(|raft| (it, raft))) {
        let raft =
            format!(r#""raft": ({raft}, shape: Ball(1), mass: 1e4, restitution: 1, friction: 0)"#);
        let mut rig = archer(physics, 390.0, &raft);
        rig.add(ColliderBuilder::cuboid(1.0, 9.0, 9.0).translation(Vec3::X * 5.0));
        rig.play(
            "raft",
            Site::at(Vec3::new(-0.06, 0.0, -5.0)).facing(Vec3::X),
        )
        .unwrap();
        rig.go();
        for step in 0..60 {
            if step == 10 {
                rig.shift_origin(Vec3::Y * 100.0).unwrap();
            }
            let arm = rig.run(1).only("arrow").position - rig.only("raft").position;
            close(arm, Vec3::Z * 1.101, 3e-3);
        }
        near(rig.only("arrow").velocity.x, -6.0, 1e-2);
        let raft = rig.only("raft").id.unwrap();
        rig.destroy(raft);
        let before = rig.only("arrow").position;
        near(rig.run(30).only("arrow").position.x - before.x, -3.0, 1e-2);
    }
}

#[test]
fn of_two_that_stick_to_each_other_one_carries() {
    let mut rig = Rig::new(
        r#"bodies: {"a": (mass: 3), "b": ()},
        effects: {"go": [Spawn(system: "a", speed: 8), Spawn(system: "b", offset: (0, 0, -2))]},
        rules: [(on: Collide(["a", "b"]), then: [Stick])]"#,
    );
    rig.go();
    rig.run(60);
    close(rig.only("a").velocity, Vec3::NEG_Z * 6.0, 1e-3);
    close(
        rig.only("a").position - rig.only("b").position,
        Vec3::Z * 0.2,
        3e-3,
    );
}
