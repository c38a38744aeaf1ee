//! Piercing gives one hit for each thing, and one for each wall of a mesh.

use flak::Surface;
use flak::glam::{IVec3, Vec3, vec3};
use flak::rapier3d::prelude::{ColliderBuilder, Pose, SharedShape};

use crate::floors::{BOX_TRIANGLES, Floor, corners};
use crate::particles::{BALL, BODIES, Shape};
use crate::report::{each, pairs};
use crate::rig::{DT, Rig, close, near};

const ARROW: Shape = Shape::Capsule {
    radius: 0.01,
    length: 0.6,
};
/// The x and z of the shots: through a face, along a diagonal, and at a corner of four cells.
const LINES: [(f32, f32); 3] = [(0.3, 0.4), (0.5, 0.5), (1.0, 1.0)];

/// Shoots straight down from 2 m up, for 10 m or more, and requires a hit at each height.
fn pierces(colliders: impl Fn() -> Vec<ColliderBuilder>, heights: &[f32]) {
    each(
        pairs(pairs(BODIES, [BALL, ARROW]), [3.0_f32, 31.0, 1000.0]),
        |((kind, shape), speed)| {
            let mut rig = Rig::new(kind.of(shape), r#"pierce: "wall""#, "");
            for collider in colliders() {
                let handle = rig.add(collider);
                rig.fx.describe(handle, Surface::default().layer("wall"));
            }
            let velocity = Vec3::NEG_Y * speed;
            let launches = LINES.map(|(x, z)| rig.launch(vec3(x, 2.0, z), velocity));
            rig.run((10.0 / speed / DT as f32) as u32 + 2);
            let nose = if shape == ARROW { 0.31 } else { 0.05 };
            for (launch, line) in launches.into_iter().zip(LINES) {
                let hits = rig.hits_of(launch);
                let got: Vec<_> = hits.iter().map(|hit| hit.point.y).collect();
                assert!(
                    hits.len() == heights.len(),
                    "at {line:?}: expected hits at {heights:?}, got {got:.2?}"
                );
                for (hit, height) in hits.iter().zip(heights) {
                    near(
                        "metres flown",
                        hit.time * f64::from(speed),
                        2.0 - height - nose,
                        0.002,
                    );
                }
                close(
                    "velocity",
                    rig.particle(launch).velocity,
                    velocity,
                    1e-4 * speed,
                );
            }
        },
    );
}

/// Slabs whose tops are at 0, -2 and -4.
fn slabs() -> [(Pose, SharedShape); 3] {
    [-0.1, -2.1, -4.1].map(|y| {
        (
            Pose::translation(0.0, y, 0.0),
            SharedShape::cuboid(3.0, 0.1, 3.0),
        )
    })
}

#[test]
fn separate_slabs_are_hit_once_each() {
    pierces(
        || {
            slabs()
                .map(|(pose, shape)| ColliderBuilder::new(shape).position(pose))
                .to_vec()
        },
        &[0.0, -2.0, -4.0],
    );
}

#[test]
fn a_compound_of_layers_is_hit_once() {
    let layer = |y| {
        (
            Pose::translation(0.0, y, 0.0),
            SharedShape::cuboid(3.0, 0.5, 3.0),
        )
    };
    pierces(
        || {
            vec![ColliderBuilder::compound(
                [-0.5, -1.5, -2.5].map(layer).to_vec(),
            )]
        },
        &[0.0],
    );
}

#[test]
fn a_compound_with_gaps_is_one_thing() {
    pierces(|| vec![ColliderBuilder::compound(slabs().to_vec())], &[0.0]);
}

#[test]
fn a_thick_block_of_voxels_is_hit_once() {
    let cells = pairs(pairs(-2..3, [-4, -3, -2, -1]), [-2, -1, 0, 1, 2]);
    let cells: Vec<_> = cells
        .into_iter()
        .map(|((x, y), z)| IVec3::new(x, y, z))
        .collect();
    pierces(|| vec![ColliderBuilder::voxels(Vec3::ONE, &cells)], &[0.0]);
}

#[test]
fn a_heightfield_is_hit_once() {
    pierces(|| vec![Floor::Heightfield.collider()], &[0.0]);
}

#[test]
fn each_storey_of_one_mesh_is_hit_once() {
    let mut vertices = Vec::new();
    let mut triangles = Vec::new();
    for top in [0, -2, -4] {
        let storey = Floor::Mesh.with_top(top).shape;
        let storey = storey.as_trimesh().unwrap();
        let first = vertices.len() as u32;
        triangles.extend(
            storey
                .indices()
                .iter()
                .map(|triangle| triangle.map(|index| first + index)),
        );
        vertices.extend(storey.vertices());
    }
    pierces(
        || vec![ColliderBuilder::trimesh(vertices.clone(), triangles.clone()).unwrap()],
        &[0.0, -2.0, -4.0],
    );
}

/// Closed walls 1 m thick, as one mesh, whose tops are at 0 and -4.
#[test]
fn the_far_side_of_a_thick_wall_is_no_second_hit() {
    let mut vertices = Vec::new();
    let mut triangles = Vec::new();
    for middle in [-0.5, -4.5] {
        triangles.extend(
            BOX_TRIANGLES.map(|triangle| triangle.map(|index| vertices.len() as u32 + index)),
        );
        vertices.extend(
            corners(vec3(3.0, 0.5, 3.0))
                .into_iter()
                .map(|corner| corner + Vec3::Y * middle),
        );
    }
    pierces(
        || vec![ColliderBuilder::trimesh(vertices.clone(), triangles.clone()).unwrap()],
        &[0.0, -4.0],
    );
}

#[test]
fn each_storey_of_voxels_is_hit_once() {
    let cells = pairs(pairs(-2..3, [-5, -4, -1]), [-2, -1, 0, 1, 2]);
    let cells: Vec<_> = cells
        .into_iter()
        .map(|((x, y), z)| IVec3::new(x, y, z))
        .collect();
    pierces(
        || vec![ColliderBuilder::voxels(Vec3::ONE, &cells)],
        &[0.0, -3.0],
    );
}

#[test]
fn a_crowd_is_pierced_in_order_up_to_the_hit_that_ends_the_bullet() {
    each(BODIES, |kind| {
        let ends_at_the_1500th = r#"(on: Collide("p"), with: "wall", skip: 1499, then: [Destroy])"#;
        let mut rig = Rig::new(kind.of(BALL), r#"pierce: "wall""#, ends_at_the_1500th);
        for index in (0..2000).rev() {
            let ball = rig.add(
                ColliderBuilder::ball(0.01).translation(Vec3::NEG_Z * (1.0 + 0.025 * index as f32)),
            );
            rig.fx.describe(ball, Surface::tag(index).layer("wall"));
        }
        rig.launch(Vec3::ZERO, Vec3::NEG_Z * 6000.0);
        let tags: Vec<_> = rig
            .run(1)
            .hits
            .iter()
            .filter_map(|hit| hit.other.tag())
            .collect();
        assert_eq!(tags, Vec::from_iter(0..1500));
        near(
            "metres flown",
            rig.hits[1499].time * 6000.0,
            1.0 + 0.025 * 1499.0 - 0.06,
            0.002,
        );
    });
}
