//! Floors that are far from the origin, and floors of many colliders.

use flak::glam::{Vec3, vec3};
use flak::rapier3d::prelude::ColliderBuilder;

use crate::floors::COMMON_FLOORS;
use crate::particles::{BALL, BODIES, KINDS, TILE};
use crate::report::{each, pairs};
use crate::rig::{Rig, close, near};

/// An `f32` at 5 km is half a millimetre coarse.
#[test]
fn particles_land_once_and_stay_on_a_floor_5_km_out() {
    each(
        pairs(pairs(KINDS, [BALL, TILE]), COMMON_FLOORS),
        |((kind, shape), floor)| {
            let far = vec3(5000.0, 300.0, -4000.0);
            let system = kind.of(shape);
            let mut rig = Rig::new(system, "", "").falling();
            let floor = floor.collider();
            let middle = floor.position.translation + far;
            rig.add(floor.translation(middle));
            let launch = rig.launch(far + vec3(0.3, 1.0, 0.4), Vec3::ZERO);
            near(
                "height",
                rig.run(180).particle(launch).position.y - far.y,
                system.half_height(),
                0.006,
            );
            rig.only_hit();
        },
    );
}

/// They bring a body to its first seams at all stages of its landing.
const SLIDING_SPEEDS: [f32; 9] = [0.5, 3.0, 5.25, 6.0, 9.0, 12.5, 16.0, 20.0, 21.25];

#[test]
fn a_body_slides_over_the_seams_between_separate_colliders() {
    each(
        pairs(pairs(BODIES, [BALL, TILE]), SLIDING_SPEEDS),
        |((kind, shape), speed)| {
            let system = kind.of(shape);
            let mut rig = Rig::new(system, "friction: 0", "").falling();
            for (x, z) in pairs(0..90, [-1, 0]) {
                let middle = vec3(x as f32 * 0.5, -0.5, z as f32 + 0.5);
                rig.add(
                    ColliderBuilder::cuboid(0.25, 0.5, 0.5)
                        .translation(middle)
                        .friction(0.0),
                );
            }
            let launch = rig.launch(
                vec3(0.0, system.half_height() + 0.002, 0.02),
                Vec3::X * speed,
            );
            let end = rig.run(120).particle(launch);
            close(
                "velocity",
                end.velocity.with_y(0.0),
                Vec3::X * speed,
                0.02 + 0.01 * speed,
            );
            close(
                "position",
                end.position,
                vec3(2.0 * speed, system.half_height(), 0.02),
                0.06 * speed,
            );
        },
    );
}
