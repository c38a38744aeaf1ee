//! Sweeps allow for a collider's turning, so that a blade or a door hits.

use flak::glam::{Quat, Vec3, vec3};
use flak::rapier3d::prelude::{ColliderBuilder, RigidBodyBuilder};

use crate::floors::{BOX_TRIANGLES, corners};
use crate::particles::{BALL, KINDS, Kind};
use crate::report::{each, pairs};
use crate::rig::{DT, END_ON_HIT, Rig, close, near};

/// The blade's speed about Y in rad/s, which is 38° in a step.
const BLADE_SPIN: f32 = 40.0;

#[derive(Clone, Copy, Debug)]
enum Blade {
    Cuboid,
    Mesh,
}

/// A blade that starts along X and turns about its middle.
fn with_blade(kind: Kind, blade: Blade, half: Vec3) -> Rig {
    let mut rig = Rig::new(kind.of(BALL), "", END_ON_HIT);
    let collider = match blade {
        Blade::Cuboid => ColliderBuilder::cuboid(half.x, half.y, half.z),
        Blade::Mesh => ColliderBuilder::trimesh(corners(half), BOX_TRIANGLES.to_vec()).unwrap(),
    };
    rig.world.insert(
        RigidBodyBuilder::kinematic_velocity_based().angvel(Vec3::Y * BLADE_SPIN),
        collider,
    );
    rig
}

fn blades() -> Vec<(Kind, Blade)> {
    pairs(KINDS, [Blade::Cuboid, Blade::Mesh])
}

/// The point at a radius and at an angle about Y from +X.
fn around(radius: f32, angle: f32) -> Vec3 {
    Quat::from_rotation_y(angle) * Vec3::X * radius
}

#[test]
fn a_blade_hits_a_still_particle_that_it_passes_within_one_step() {
    each(blades(), |(kind, blade)| {
        let mut rig = with_blade(kind, blade, vec3(2.0, 0.5, 0.01));
        // The blade is at 0.67 rad after one step, and at 1.33 after two.
        let place = around(1.5, 1.0);
        rig.launch(place, Vec3::ZERO);
        let hit = rig.run(3).only_hit();
        // The face touches when 1.5 sin(1 - angle) is half the blade's thickness plus the radius.
        let radius = kind.of(BALL).half_height();
        let angle = 1.0 - ((0.01 + radius) / 1.5).asin();
        let normal = Quat::from_rotation_y(angle) * Vec3::NEG_Z;
        near("time", hit.time, angle / BLADE_SPIN, 1e-4);
        close("normal", hit.normal, normal, 0.035);
        close("point", hit.point, place - normal * radius, 0.005);
    });
}

#[test]
fn a_blade_spares_what_is_just_beyond_its_tip_or_just_above_it() {
    each(blades(), |(kind, blade)| {
        let mut rig = with_blade(kind, blade, vec3(2.0, 0.5, 0.01));
        let places = [around(2.06, 1.0), around(1.5, 1.0) + Vec3::Y * 0.56];
        let launches = places.map(|place| rig.launch(place, Vec3::ZERO));
        rig.run(30).assert_no_hit();
        for (launch, place) in launches.into_iter().zip(places) {
            close("position", rig.particle(launch).position, place, 1e-4);
        }
    });
}

#[test]
fn a_bullet_hits_a_propeller_only_where_the_blade_is_as_it_arrives() {
    each(blades(), |(kind, blade)| {
        let mut rig = with_blade(kind, blade, vec3(2.0, 0.01, 0.1));
        // All three arrive in the middle of the first step, when the blade has turned by 1/3 rad.
        // The first and the last are aimed at where it starts and ends that step.
        let height = 5.0 + 0.01 + kind.of(BALL).half_height();
        let shoot = |angle| rig.launch(around(1.5, angle) + Vec3::Y * height, Vec3::NEG_Y * 600.0);
        let launches = [0.0, 1.0 / 3.0, 2.0 / 3.0].map(shoot);
        rig.run(2);
        assert_eq!(
            launches.map(|launch| rig.hits_of(launch).len()),
            [0, 1, 0],
            "hits of each"
        );
        near("time", rig.only_hit().time, DT / 2.0, 1e-5);
        close("normal", rig.only_hit().normal, Vec3::Y, 0.035);
    });
}

#[test]
fn a_door_that_swings_on_its_hinge_bats_a_particle_away() {
    each(KINDS, |kind| {
        let mut rig = Rig::new(kind.of(BALL), "restitution: 1, friction: 0", "");
        let leaf = ColliderBuilder::cuboid(0.5, 1.0, 0.02)
            .translation(Vec3::X * 0.5)
            .friction(0.0);
        let (door, _) = rig
            .world
            .insert(RigidBodyBuilder::kinematic_position_based(), leaf);
        let launch = rig.launch(around(0.8, 0.75), Vec3::ZERO);
        // It swings at 6 rad/s, up to 1 rad.
        for step in 1..=10 {
            rig.world.bodies[door]
                .set_next_kinematic_rotation(Quat::from_rotation_y(0.1 * step as f32));
            rig.run(1);
        }
        let lead = ((0.02 + kind.of(BALL).half_height()) / 0.8).asin();
        let normal = Quat::from_rotation_y(0.75 - lead) * Vec3::NEG_Z;
        near("time", rig.only_hit().time, (0.75 - lead) / 6.0, 0.001);
        // An elastic bounce leaves at twice the speed of the face where it touches.
        close(
            "velocity",
            rig.particle(launch).velocity,
            normal * 2.0 * 6.0 * 0.8 * lead.cos(),
            0.35,
        );
    });
}
