//! The arena: a floor 200 m square, 200 fixed boxes and 50 crates.

use flak::glam::Vec3;
use flak::rapier3d::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyBuilder};

use crate::random::Random;

pub fn build(world: &mut PhysicsWorld) {
    let mut random = Random(1);
    let mut between = |low, high| random.between(low, high);
    world.insert_collider(
        ColliderBuilder::cuboid(100.0, 0.5, 100.0).translation(Vec3::NEG_Y * 0.5),
        None,
    );
    for _ in 0..200 {
        let half = Vec3::new(between(0.5, 2.0), between(1.0, 3.0), between(0.5, 2.0));
        let centre = Vec3::new(between(-95.0, 95.0), half.y, between(-95.0, 95.0));
        let block = ColliderBuilder::cuboid(half.x, half.y, half.z)
            .translation(centre)
            .rotation(Vec3::Y * between(0.0, 3.0));
        world.insert_collider(block, None);
    }
    for _ in 0..50 {
        let centre = Vec3::new(between(-90.0, 90.0), 0.5, between(-90.0, 90.0));
        world.insert(
            RigidBodyBuilder::dynamic().translation(centre),
            ColliderBuilder::cuboid(0.5, 0.5, 0.5).mass(20.0),
        );
    }
}
