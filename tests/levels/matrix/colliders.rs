//! Every kind of collider that rapier has, each beside the oracle's account of it.

use flak::glam::{DQuat, DVec3, IVec3, Quat, Vec3, dvec3, vec3};
use flak::rapier3d::prelude::{ColliderBuilder, HeightFieldFlags, Pose, SharedShape, TriMeshFlags};

use crate::floors::{BOX_TRIANGLES, Terrain, corners};
use crate::oracle::{Convex, Union};

/// The positions and rotations that each collider is tried in. The first keeps its faces exactly
/// level and upright.
pub const PLACEMENTS: [(&str, Vec3, Vec3); 2] = [
    ("level", vec3(16.0, -3.0, -8.0), Vec3::ZERO),
    ("turned", vec3(-41.3, 12.7, 27.9), vec3(0.3, 0.9, -0.2)),
];

pub struct Model {
    pub collider: ColliderBuilder,
    pub parts: Union,
    /// Shots are aimed near the box that reaches this far each way from its origin.
    pub extent: DVec3,
    /// Whether it is ground, which is only ever approached from above.
    pub is_ground: bool,
    pub position: DVec3,
    pub rotation: DQuat,
}

impl Model {
    fn new(collider: ColliderBuilder, parts: impl IntoIterator<Item = Convex>) -> Self {
        Self {
            collider,
            parts: Union(parts.into_iter().collect()),
            extent: DVec3::splat(2.5),
            is_ground: false,
            position: DVec3::ZERO,
            rotation: DQuat::IDENTITY,
        }
    }

    fn ground(collider: ColliderBuilder, terrain: Ground) -> Self {
        let parts = terrain.triangles().into_iter().map(Convex::hull);
        Self {
            extent: dvec3(6.0, 2.0, 6.0),
            is_ground: true,
            ..Self::new(collider, parts)
        }
    }

    /// Turns it by a scaled axis, and then moves it.
    pub fn placed(self, position: Vec3, turn: Vec3) -> Self {
        let pose = Pose::from_parts(position, Quat::from_scaled_axis(turn));
        let position = position.as_dvec3();
        let rotation = pose.rotation.as_dquat().normalize();
        let parts = Union(
            self.parts
                .0
                .iter()
                .map(|part| part.turned(rotation).shifted(position))
                .collect(),
        );
        Self {
            collider: self.collider.position(pose),
            parts,
            position,
            rotation,
            ..self
        }
    }

    pub fn up(&self) -> DVec3 {
        self.rotation * DVec3::Y
    }

    /// Whether it is ground that lies over the point.
    pub fn covers(&self, point: DVec3) -> bool {
        self.is_ground
            && self
                .parts
                .cast(&Convex::point(point), self.up(), 1e4)
                .is_some()
    }
}

type Ground = Terrain<fn(f32, f32) -> f32>;

const FLAT: Ground = Terrain {
    half_width: 8,
    height: |_, _| 0.0,
};
/// Hills in a bowl.
const HILLS: Ground = Terrain {
    half_width: 8,
    height: |x, z| 0.7 * (0.9 * x).sin() * (0.7 * z).cos() + 0.03 * (x * x + z * z) - 1.0,
};

const TRIANGLE: [Vec3; 3] = [
    vec3(-2.0, 0.0, -1.0),
    vec3(0.3, 0.8, 2.0),
    vec3(1.8, -0.5, -1.2),
];
const HALF_BOX: Vec3 = vec3(1.5, 0.5, 1.0);

fn hull_of(points: &[Vec3]) -> Convex {
    Convex::hull(points.iter().map(|point| point.as_dvec3()))
}

/// Points that are spread evenly over an ellipsoid, along a spiral.
fn boulder(count: u32, radii: Vec3) -> Vec<Vec3> {
    let point = |index: u32| {
        let y = (2 * index + 1) as f32 / count as f32 - 1.0;
        let (sine, cosine) = (2.4 * index as f32).sin_cos();
        (vec3(cosine, 0.0, sine) * (1.0 - y * y).sqrt()).with_y(y) * radii
    };
    (0..count).map(point).collect()
}

pub fn ball() -> Model {
    Model::new(
        ColliderBuilder::ball(1.25),
        [Convex::point(DVec3::ZERO).rounded(1.25)],
    )
}

pub fn cuboid() -> Model {
    Model::new(
        ColliderBuilder::cuboid(1.5, 0.5, 1.0),
        [Convex::cuboid(HALF_BOX.as_dvec3())],
    )
}

pub fn thin_cuboid() -> Model {
    Model::new(
        ColliderBuilder::cuboid(2.0, 2.0, 0.001),
        [Convex::cuboid(dvec3(2.0, 2.0, 0.001))],
    )
}

pub fn round_cuboid() -> Model {
    Model::new(
        ColliderBuilder::round_cuboid(1.5, 0.5, 1.0, 0.25),
        [Convex::cuboid(HALF_BOX.as_dvec3()).rounded(0.25)],
    )
}

pub fn capsule() -> Model {
    Model::new(
        ColliderBuilder::capsule_y(0.6, 0.35),
        [Convex::hull([DVec3::Y * 0.6, DVec3::Y * -0.6]).rounded(0.35)],
    )
}

pub fn cylinder() -> Model {
    Model::new(
        ColliderBuilder::cylinder(1.0, 0.75),
        [Convex::cylinder(1.0, 0.75)],
    )
}

pub fn round_cylinder() -> Model {
    Model::new(
        ColliderBuilder::round_cylinder(1.0, 0.75, 0.2),
        [Convex::cylinder(1.0, 0.75).rounded(0.2)],
    )
}

pub fn cone() -> Model {
    Model::new(ColliderBuilder::cone(1.0, 1.25), [Convex::cone(1.0, 1.25)])
}

pub fn round_cone() -> Model {
    Model::new(
        ColliderBuilder::round_cone(1.0, 1.25, 0.2),
        [Convex::cone(1.0, 1.25).rounded(0.2)],
    )
}

pub fn triangle() -> Model {
    let [a, b, c] = TRIANGLE;
    Model::new(ColliderBuilder::triangle(a, b, c), [hull_of(&TRIANGLE)])
}

pub fn round_triangle() -> Model {
    let [a, b, c] = TRIANGLE;
    Model::new(
        ColliderBuilder::round_triangle(a, b, c, 0.1),
        [hull_of(&TRIANGLE).rounded(0.1)],
    )
}

pub fn segment() -> Model {
    Model::new(
        ColliderBuilder::segment(TRIANGLE[0], TRIANGLE[1]),
        [hull_of(&TRIANGLE[..2])],
    )
}

pub fn polyline() -> Model {
    let points = boulder(8, Vec3::splat(2.0));
    Model::new(
        ColliderBuilder::polyline(points.clone(), None),
        points.windows(2).map(hull_of),
    )
}

pub fn hull() -> Model {
    let points = boulder(120, vec3(2.0, 1.0, 1.5));
    Model::new(
        ColliderBuilder::convex_hull(&points).unwrap(),
        [hull_of(&points)],
    )
}

pub fn round_hull() -> Model {
    let points = boulder(14, vec3(2.0, 1.0, 1.5));
    Model::new(
        ColliderBuilder::round_convex_hull(&points, 0.15).unwrap(),
        [hull_of(&points).rounded(0.15)],
    )
}

pub fn large_hull() -> Model {
    let points = corners(vec3(100.0, 0.5, 100.0));
    let model = Model::new(
        ColliderBuilder::convex_hull(&points).unwrap(),
        [hull_of(&points)],
    );
    Model {
        extent: dvec3(110.0, 3.0, 110.0),
        ..model
    }
}

/// To the oracle it is a box that is wider than any shot is long.
pub fn half_space() -> Model {
    let block = Convex::cuboid(DVec3::splat(1000.0)).shifted(DVec3::NEG_Y * 1000.0);
    let model = Model::new(
        ColliderBuilder::new(SharedShape::halfspace(Vec3::Y)),
        [block],
    );
    Model {
        extent: dvec3(30.0, 3.0, 30.0),
        ..model
    }
}

/// Two boxes that meet in a seam, and other shapes that are turned and overlap them.
pub fn compound() -> Model {
    let children = [
        cuboid().placed(vec3(-1.5, -1.0, 0.0), Vec3::ZERO),
        cuboid().placed(vec3(1.5, -1.0, 0.0), Vec3::ZERO),
        capsule().placed(vec3(-2.0, 0.0, 0.3), vec3(0.2, 0.0, 0.7)),
        cylinder().placed(vec3(1.7, 0.2, -0.5), vec3(1.0, 0.3, 0.0)),
        round_hull().placed(vec3(0.0, 0.5, 3.0), vec3(0.0, 0.5, 0.5)),
    ];
    let shapes = children
        .iter()
        .map(|child| (child.collider.position, child.collider.shape.clone()))
        .collect();
    let parts = children.into_iter().flat_map(|child| child.parts.0);
    Model {
        extent: DVec3::splat(4.0),
        ..Model::new(ColliderBuilder::compound(shapes), parts)
    }
}

/// Terraces under a beam, in cells that are not cubes.
pub fn voxels() -> Model {
    let size = vec3(0.5, 0.25, 0.75);
    let columns = (-6..6).flat_map(|x| (-5..5).map(move |z| (x, z)));
    let terraces = columns
        .flat_map(|(x, z)| (-3..(x + 6) / 4 + (z + 5) / 5 - 1).map(move |y| IVec3::new(x, y, z)));
    let cells: Vec<_> = terraces
        .chain((-6..6).map(|x| IVec3::new(x, 7, 0)))
        .collect();
    let cell = Convex::cuboid(size.as_dvec3() / 2.0);
    let parts = cells
        .iter()
        .map(|key| cell.shifted((key.as_dvec3() + 0.5) * size.as_dvec3()));
    Model {
        extent: dvec3(3.5, 2.5, 4.0),
        ..Model::new(ColliderBuilder::voxels(size, &cells), parts)
    }
}

pub fn flat_heightfield() -> Model {
    Model::ground(FLAT.heightfield(HeightFieldFlags::empty()), FLAT)
}

pub fn hilly_heightfield() -> Model {
    Model::ground(HILLS.heightfield(HeightFieldFlags::empty()), HILLS)
}

pub fn heightfield_with_fixed_edges() -> Model {
    Model::ground(
        HILLS.heightfield(HeightFieldFlags::FIX_INTERNAL_EDGES),
        HILLS,
    )
}

pub fn flat_mesh() -> Model {
    Model::ground(FLAT.mesh(TriMeshFlags::empty()), FLAT)
}

pub fn hilly_mesh() -> Model {
    Model::ground(HILLS.mesh(TriMeshFlags::empty()), HILLS)
}

/// A mesh with no flags has no back, so it is shot from below as well.
pub fn two_sided_mesh() -> Model {
    Model {
        is_ground: false,
        ..hilly_mesh()
    }
}

pub fn mesh_with_fixed_edges() -> Model {
    Model::ground(HILLS.mesh(TriMeshFlags::FIX_INTERNAL_EDGES), HILLS)
}

pub fn oriented_mesh() -> Model {
    Model::ground(HILLS.mesh(TriMeshFlags::ORIENTED), HILLS)
}

pub fn closed_oriented_mesh() -> Model {
    let mesh = ColliderBuilder::trimesh_with_flags(
        corners(HALF_BOX),
        BOX_TRIANGLES.to_vec(),
        TriMeshFlags::ORIENTED,
    );
    Model {
        collider: mesh.unwrap(),
        ..cuboid()
    }
}
