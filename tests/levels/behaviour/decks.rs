//! What rests on a floor goes with it, quietly, and falls when the floor is taken from under it.

use std::f32::consts::TAU;

use flak::glam::{IVec3, Quat, Vec3, vec3};
use flak::rapier3d::prelude::{Collider, InteractionGroups, RigidBodyBuilder, SharedShape};

use crate::floors::{COMMON_FLOORS, Floor};
use crate::particles::{BALL, BODIES, KINDS, Kind, TILE};
use crate::report::{each, pairs};
use crate::rig::{DT, Rig, close, near};

/// Where particles are put down, as x and z.
const PLACES: [(f32, f32); 4] = [(2.0, 0.0), (-0.7, 3.4), (-6.3, -2.2), (7.5, 1.1)];

/// Lets a particle settle at each place on a deck. Then turns the deck by `turn(seconds)`, and
/// requires each to stay at its place on the deck, with no more hits.
fn rides(kind: Kind, floor: Floor, steps: u32, turn: impl Fn(f32) -> Quat) {
    let system = kind.of(TILE);
    let mut rig = Rig::new(system, "friction: 1", "").falling();
    let deck = rig
        .world
        .insert(
            RigidBodyBuilder::kinematic_position_based(),
            floor.collider(),
        )
        .0;
    let places = PLACES.map(|(x, z)| vec3(x, system.half_height(), z));
    let launches = places.map(|place| rig.launch(place + Vec3::Y * 0.1, Vec3::ZERO));
    rig.run(240).hits.clear();
    for step in 1..=steps {
        rig.world.bodies[deck].set_next_kinematic_rotation(turn(step as f32 * DT as f32));
        rig.run(1);
    }
    let to_deck = turn(steps as f32 * DT as f32).inverse();
    for (launch, place) in launches.into_iter().zip(places) {
        let on_deck = to_deck * rig.particle(launch).position;
        close("place on the deck", on_deck, place, 0.05);
        near("height over the deck", on_deck.y, place.y, 0.005);
    }
    rig.assert_no_hit();
}

/// It gains 0.125 rad/s in each second, for 4 s. At the furthest place that takes up to 2.1 m/s²,
/// and friction can give 7.5.
#[test]
fn a_turning_deck_carries_what_rests_on_it() {
    each(pairs(KINDS, COMMON_FLOORS), |(kind, floor)| {
        rides(kind, floor, 240, |seconds| {
            Quat::from_rotation_y(seconds * seconds / 16.0)
        });
    });
}

/// It rocks by up to 5° every 4 s, from a gentle start. The furthest place then drops at no more
/// than 2 m/s², so nothing leaves the deck.
#[test]
fn a_rocking_deck_carries_what_rests_on_it() {
    each(pairs(KINDS, COMMON_FLOORS), |(kind, floor)| {
        let amplitude =
            |seconds: f32| 5_f32.to_radians() * (seconds * TAU / 16.0).min(TAU / 4.0).sin().powi(2);
        rides(kind, floor, 420, |seconds| {
            Quat::from_rotation_z(amplitude(seconds) * (seconds * TAU / 4.0).sin())
        });
    });
}

/// A deck that drops away at `v` opens a gap of `v² / 2g`. That is 2 cm at 0.63 m/s, which at 0.2
/// rad/s is 3.2 m from the axis. What lies further out has really left the deck, and lands again.
#[test]
fn a_deck_that_starts_to_tip_at_once_is_hit_again_only_by_what_it_has_dropped() {
    each(
        pairs(BODIES, [Floor::Cuboid, Floor::Mesh]),
        |(kind, floor)| {
            let system = kind.of(TILE);
            let mut rig = Rig::new(system, "friction: 1", "").falling();
            let deck = rig
                .world
                .insert(
                    RigidBodyBuilder::kinematic_velocity_based(),
                    floor.collider(),
                )
                .0;
            let launches = [-5.0, -2.0, 2.0]
                .map(|x| rig.launch(vec3(x, system.half_height() + 0.01, 0.3), Vec3::ZERO));
            rig.run(30).hits.clear();
            rig.world.bodies[deck].set_angvel(Vec3::Z * 0.2, true);
            rig.run(30);
            assert_eq!(launches.map(|launch| rig.hits_of(launch).len()), [1, 0, 0]);
        },
    );
}

#[derive(Clone, Copy, Debug)]
enum Change {
    Shrunk,
    Lowered,
    Disabled,
    MadeSensor,
    Ungrouped,
    /// The voxel under the particle is removed.
    Dug,
}

impl Change {
    fn make(self, floor: &mut Collider) {
        match self {
            Self::Shrunk => floor.set_shape(SharedShape::cuboid(0.5, 0.5, 0.5)),
            Self::Lowered => floor.set_translation(Vec3::NEG_Y * 9.0),
            Self::Disabled => floor.set_enabled(false),
            Self::MadeSensor => floor.set_sensor(true),
            Self::Ungrouped => floor.set_collision_groups(InteractionGroups::none()),
            Self::Dug => {
                _ = floor
                    .shape_mut()
                    .as_voxels_mut()
                    .unwrap()
                    .set_voxel(IVec3::new(2, -1, 0), false)
            }
        }
    }
}

#[test]
fn a_sleeper_falls_when_its_floor_changes() {
    let changes = [
        Change::Shrunk,
        Change::Lowered,
        Change::Disabled,
        Change::MadeSensor,
        Change::Ungrouped,
    ];
    let mut cases = pairs([Floor::Cuboid, Floor::Mesh], changes);
    cases.push((Floor::Voxels, Change::Dug));
    each(pairs(KINDS, cases), |(kind, (floor, change))| {
        let mut rig = Rig::new(kind.of(TILE), "", "").falling();
        let floor = rig.add(floor.collider());
        let launch = rig.launch(vec3(2.5, 0.2, 0.5), Vec3::ZERO);
        close(
            "velocity at rest",
            rig.run(300).particle(launch).velocity,
            Vec3::ZERO,
            0.01,
        );
        change.make(&mut rig.world.colliders[floor]);
        // It may start one step late.
        close(
            "velocity after 0.5 s",
            rig.run(30).particle(launch).velocity,
            Vec3::NEG_Y * 5.0,
            0.2,
        );
    });
}

#[test]
fn a_swept_body_spins_as_it_falls_and_stops_spinning_at_rest() {
    each(pairs([BALL, TILE], COMMON_FLOORS), |(shape, floor)| {
        let mut rig = Rig::new(Kind::Swept.of(shape), "spin: 360", "").falling();
        rig.add(floor.collider());
        let launch = rig.launch(vec3(0.3, 2.0, 0.4), Vec3::ZERO);
        near(
            "spin in the air",
            rig.run(20).particle(launch).spin.length(),
            360.0,
            0.1,
        );
        let rested = rig.run(160).particle(launch);
        let later = rig.run(15).particle(launch);
        near("spin at rest", later.spin.length(), 0.0, 1.0);
        close(
            "nose at rest",
            later.rotation * Vec3::Z,
            rested.rotation * Vec3::Z,
            0.005,
        );
        close("position at rest", later.position, rested.position, 0.001);
    });
}
