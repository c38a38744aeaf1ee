//! A closed room that travels or turns keeps what is in it.

use flak::glam::{DVec3, Vec3, vec3};
use flak::rapier3d::prelude::{ColliderBuilder, RigidBodyBuilder};

use crate::floors::{BOX_TRIANGLES, corners};
use crate::particles::{BALL, BODIES, Kind, Shape, TILE};
use crate::random::Random;
use crate::report::{each, pairs};
use crate::rig::Rig;

/// The inside of the room reaches this many metres each way.
const HALF_ROOM: f32 = 3.0;
const PARTICLES: usize = 40;

#[derive(Clone, Copy, Debug)]
enum Walls {
    /// Six colliders, each 20 cm thick.
    Boxes,
    Compound,
    Mesh,
}

impl Walls {
    fn colliders(self) -> Vec<ColliderBuilder> {
        let sides = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
        let boxes = sides.map(|side| {
            let half = Vec3::splat(HALF_ROOM + 0.2) - side.abs() * (HALF_ROOM + 0.1);
            ColliderBuilder::cuboid(half.x, half.y, half.z).translation(side * (HALF_ROOM + 0.1))
        });
        match self {
            Self::Boxes => boxes.collect(),
            Self::Compound => vec![ColliderBuilder::compound(
                boxes.map(|it| (it.position, it.shape)).collect(),
            )],
            Self::Mesh => {
                let inward = BOX_TRIANGLES.map(|[a, b, c]| [b, a, c]).to_vec();
                vec![ColliderBuilder::trimesh(corners(Vec3::splat(HALF_ROOM)), inward).unwrap()]
            }
        }
    }
}

/// Half of the particles are thrown from the room as it moves, and half are run into by it.
fn keeps_all(velocity: Vec3, spin: Vec3) {
    let bodies = pairs(BODIES, [BALL, TILE, Shape::Ball { radius: 0.005 }]).into_iter();
    let systems = bodies
        .chain([(Kind::Sprite, Shape::Point)])
        .map(|(kind, shape)| kind.of(shape));
    each(
        pairs(systems, [Walls::Boxes, Walls::Compound, Walls::Mesh]),
        |(system, walls)| {
            let mut rig = Rig::new(system, "restitution: 0.4", "").falling();
            let room = rig.world.insert_body(
                RigidBodyBuilder::kinematic_velocity_based()
                    .linvel(velocity)
                    .angvel(spin),
            );
            for collider in walls.colliders() {
                rig.world.insert_collider(collider, Some(room));
            }
            let mut random = Random::new("room");
            for index in 0..PARTICLES {
                let throw = (random.direction() * random.between(2.0, 15.0)).as_vec3();
                rig.launch(
                    random.in_box(DVec3::splat(2.0)).as_vec3(),
                    throw + velocity * (index % 2) as f32,
                );
            }
            rig.run(180);
            let pose = rig.world.bodies[room].position();
            let places = rig
                .fx
                .particles("p")
                .map(|particle| pose.inverse_transform_point(particle.position));
            let inside = places
                .filter(|place| place.abs().max_element() < HALF_ROOM + 0.01)
                .count();
            assert!(
                inside == PARTICLES,
                "expected {PARTICLES} inside after 3 s, got {inside}"
            );
        },
    );
}

#[test]
fn a_still_room_keeps_all() {
    keeps_all(Vec3::ZERO, Vec3::ZERO);
}

#[test]
fn a_room_that_travels_keeps_all() {
    keeps_all(Vec3::X * 50.0, Vec3::ZERO);
}

#[test]
fn a_room_that_turns_keeps_all() {
    keeps_all(Vec3::ZERO, vec3(1.5, 0.5, 1.0));
}

#[test]
fn a_room_that_rises_and_turns_keeps_all() {
    keeps_all(vec3(10.0, 20.0, -5.0), vec3(0.0, 1.0, 0.5));
}
