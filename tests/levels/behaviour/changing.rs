//! Ground that moves or is edited while bullets fly is hit where it now is.

use std::f32::consts::FRAC_PI_4;

use flak::glam::{DVec3, IVec3, Quat, Vec3};
use flak::rapier3d::prelude::{
    Collider, ColliderHandle, HeightFieldCellStatus, Pose, RigidBodyBuilder,
};

use crate::floors::Floor;
use crate::particles::{BALL, KINDS, Kind};
use crate::random::Random;
use crate::report::{each, pairs};
use crate::rig::{END_ON_HIT, Rig, near};

const GROUNDS: [Floor; 4] = [
    Floor::Mesh,
    Floor::Heightfield,
    Floor::Voxels,
    Floor::Compound,
];
/// Enough that flak may think an index of the ground worth building.
const BULLETS: usize = 300;
const SPEED: f32 = 60.0;
const MUZZLE_HEIGHT: f32 = 8.5;

/// Fires straight down, within 3 m of the middle, and keeps clear of the edges of the 1 m cells.
fn volley(rig: &mut Rig) {
    let mut random = Random::new("volley");
    for _ in 0..BULLETS {
        let place =
            random.in_box(DVec3::splat(3.0)).floor() + 0.5 + random.in_box(DVec3::splat(0.4));
        rig.launch(place.as_vec3().with_y(MUZZLE_HEIGHT), Vec3::NEG_Y * SPEED);
    }
}

/// Requires every bullet to hit once, at the height that the ground has for its place and time.
#[track_caller]
fn assert_hits(rig: &mut Rig, height: impl Fn(Vec3, f32) -> f32) {
    rig.run(20);
    assert!(
        rig.hits.len() == BULLETS,
        "expected {BULLETS} hits, got {}",
        rig.hits.len()
    );
    for hit in rig.hits.drain(..) {
        near(
            "height of a hit",
            hit.point.y,
            height(hit.point, hit.time as f32),
            0.003,
        );
    }
}

/// A rig that has already hit its ground at 0, and has another volley 2 m into its flight.
fn in_flight(kind: Kind, floor: Floor) -> (Rig, ColliderHandle) {
    let mut rig = Rig::new(kind.of(BALL), "", END_ON_HIT);
    let ground = rig.add(floor.collider());
    volley(&mut rig);
    assert_hits(&mut rig, |_, _| 0.0);
    volley(&mut rig);
    rig.run(2);
    (rig, ground)
}

fn after_change(
    floors: &[Floor],
    change: impl Fn(Floor, &mut Collider),
    height: impl Fn(Vec3) -> f32,
) {
    each(pairs(KINDS, floors), |(kind, floor)| {
        let (mut rig, ground) = in_flight(kind, floor);
        change(floor, &mut rig.world.colliders[ground]);
        assert_hits(&mut rig, |point, _| height(point));
    });
}

#[test]
fn ground_that_is_put_elsewhere_is_hit_there() {
    for top in [3.0, -3.0] {
        after_change(
            &GROUNDS,
            |_, ground| ground.set_translation(Vec3::Y * top),
            |_| top,
        );
    }
}

#[test]
fn ground_that_is_tilted_is_hit_on_its_slope() {
    after_change(
        &GROUNDS,
        |_, ground| ground.set_rotation(Quat::from_rotation_z(FRAC_PI_4)),
        |point| point.x,
    );
}

#[test]
fn ground_whose_shape_is_replaced_is_hit_as_the_new_shape() {
    for top in [3, -3] {
        after_change(
            &GROUNDS,
            |floor, ground| ground.set_shape(floor.with_top(top).shape),
            |_| top as f32,
        );
    }
}

#[test]
fn a_mesh_that_is_edited_in_place_is_hit_as_it_now_is() {
    let lift = |_, ground: &mut Collider| {
        let pose = Pose::translation(0.0, 3.0, 0.0);
        ground
            .shape_mut()
            .as_trimesh_mut()
            .unwrap()
            .transform_vertices(&pose);
    };
    after_change(&[Floor::Mesh], lift, |_| 3.0);
}

#[test]
fn voxels_that_are_dug_and_built_are_hit_as_they_now_are() {
    let edit = |_, ground: &mut Collider| {
        let voxels = ground.shape_mut().as_voxels_mut().unwrap();
        for z in -3..3 {
            voxels.set_voxel(IVec3::new(-1, 2, z), true);
            voxels.set_voxel(IVec3::new(1, -1, z), false);
            voxels.set_voxel(IVec3::new(1, -4, z), true);
        }
    };
    after_change(&[Floor::Voxels], edit, |point| match point.x {
        -1.0..0.0 => 3.0,
        1.0..2.0 => -3.0,
        _ => 0.0,
    });
}

#[test]
fn bullets_fall_through_a_hole_that_is_cut_in_a_heightfield() {
    each(KINDS, |kind| {
        let (mut rig, ground) = in_flight(kind, Floor::Heightfield);
        rig.add(Floor::Cuboid.with_top(-3));
        let field = rig.world.colliders[ground]
            .shape_mut()
            .as_heightfield_mut()
            .unwrap();
        // This column of cells is from x = 0 to x = 1.
        let column = field.ncols() / 2;
        for row in 0..field.nrows() {
            field.set_cell_status(row, column, HeightFieldCellStatus::CELL_REMOVED);
        }
        assert_hits(&mut rig, |point, _| {
            if (0.0..1.0).contains(&point.x) {
                -3.0
            } else {
                0.0
            }
        });
    });
}

#[test]
fn ground_that_travels_is_hit_where_it_is_at_that_moment() {
    each(
        pairs(pairs(KINDS, GROUNDS), [12.0_f32, -12.0]),
        |((kind, floor), rise)| {
            let mut rig = Rig::new(kind.of(BALL), "", END_ON_HIT);
            let body =
                RigidBodyBuilder::kinematic_velocity_based().linvel(Vec3::new(9.0, rise, -5.0));
            rig.world.insert(body, floor.collider());
            volley(&mut rig);
            let meeting = (MUZZLE_HEIGHT - kind.of(BALL).half_height()) / (SPEED + rise);
            assert_hits(&mut rig, |_, time| {
                near("time of a hit", time, meeting, 5e-5);
                rise * meeting
            });
        },
    );
}
