//! One flat floor, built from each kind of collider that can make one.

use std::f32::consts::PI;

use flak::glam::{DVec3, IVec3, Vec3};
use flak::rapier3d::prelude::{
    Array2, ColliderBuilder, HeightFieldFlags, Pose, SharedShape, TriMeshFlags,
};

use crate::oracle::box_corners;

/// Every floor covers at least this many metres each way from the origin.
pub const HALF_WIDTH: i32 = 12;

/// The faces of [`box_corners`], wound to face outward.
#[rustfmt::skip]
pub const BOX_TRIANGLES: [[u32; 3]; 12] = [
    [0, 4, 6], [0, 6, 2], [1, 3, 7], [1, 7, 5], [0, 1, 5], [0, 5, 4],
    [2, 6, 7], [2, 7, 3], [0, 2, 3], [0, 3, 1], [4, 5, 7], [4, 7, 6],
];

pub fn corners(half: Vec3) -> Vec<Vec3> {
    box_corners(half.as_dvec3())
        .iter()
        .map(|corner| corner.as_vec3())
        .collect()
}

/// Ground with a vertex at every whole metre, out to `half_width` each way.
#[derive(Clone, Copy)]
pub struct Terrain<F> {
    pub half_width: i32,
    /// The height at an x and a z.
    pub height: F,
}

impl<F: Fn(f32, f32) -> f32> Terrain<F> {
    fn side(&self) -> usize {
        2 * self.half_width as usize + 1
    }

    fn vertex(&self, row: usize, column: usize) -> Vec3 {
        let x = (column as i32 - self.half_width) as f32;
        let z = (row as i32 - self.half_width) as f32;
        Vec3::new(x, (self.height)(x, z), z)
    }

    fn vertices(&self) -> Vec<Vec3> {
        (0..self.side().pow(2))
            .map(|index| self.vertex(index / self.side(), index % self.side()))
            .collect()
    }

    /// The triangles face up, and each cell is split along the same diagonal as a heightfield's.
    fn indices(&self) -> Vec<[u32; 3]> {
        let side = self.side() as u32;
        let cells =
            (0..side - 1).flat_map(|row| (0..side - 1).map(move |column| row * side + column));
        cells
            .flat_map(|at| [[at, at + side, at + 1], [at + side, at + side + 1, at + 1]])
            .collect()
    }

    pub fn triangles(&self) -> Vec<[DVec3; 3]> {
        let vertices = self.vertices();
        self.indices()
            .iter()
            .map(|triangle| triangle.map(|index| vertices[index as usize].as_dvec3()))
            .collect()
    }

    pub fn mesh(&self, flags: TriMeshFlags) -> ColliderBuilder {
        ColliderBuilder::trimesh_with_flags(self.vertices(), self.indices(), flags).unwrap()
    }

    pub fn heightfield(&self, flags: HeightFieldFlags) -> ColliderBuilder {
        let heights = Array2::from_fn(self.side(), self.side(), |row, column| {
            self.vertex(row, column).y
        });
        let width = 2.0 * self.half_width as f32;
        ColliderBuilder::heightfield_with_flags(heights, Vec3::new(width, 1.0, width), flags)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Floor {
    Cuboid,
    RoundCuboid,
    Cylinder,
    RoundCylinder,
    /// The base of a cone that is upside down.
    Cone,
    Triangle,
    RoundTriangle,
    /// A convex hull that is 200 m wide.
    LargeHull,
    RoundHull,
    HalfSpace,
    /// Tiles of 2 m.
    Compound,
    /// Cubes of 1 m, in one layer.
    Voxels,
    Heightfield,
    HeightfieldFixedEdges,
    Mesh,
    MeshFixedEdges,
    MeshOriented,
}

/// The floors that have parts, and the cuboid to compare them with.
pub const COMMON_FLOORS: [Floor; 5] = [
    Floor::Cuboid,
    Floor::Compound,
    Floor::Voxels,
    Floor::Heightfield,
    Floor::Mesh,
];

impl Floor {
    /// The floor with its top at 0.
    pub fn collider(self) -> ColliderBuilder {
        self.with_top(0)
    }

    /// The floor with its top at a height. Those with parts have that height in their shape, and
    /// the others in their pose.
    pub fn with_top(self, top: i32) -> ColliderBuilder {
        let half = HALF_WIDTH as f32;
        let terrain = Terrain {
            half_width: HALF_WIDTH,
            height: |_, _| top as f32,
        };
        let grid = || {
            (-HALF_WIDTH..HALF_WIDTH).flat_map(|x| (-HALF_WIDTH..HALF_WIDTH).map(move |z| (x, z)))
        };
        let sunk = |collider: ColliderBuilder, depth: f32| {
            collider.translation(Vec3::Y * (top as f32 - depth))
        };
        let slab = |half: f32| corners(Vec3::new(half, 0.5, half));
        let [a, b, c] =
            [(-4.0, -2.0), (0.0, 4.0), (4.0, -2.0)].map(|(x, z)| Vec3::new(x, 0.0, z) * half);
        match self {
            Self::Cuboid => sunk(ColliderBuilder::cuboid(half, 0.5, half), 0.5),
            Self::RoundCuboid => sunk(ColliderBuilder::round_cuboid(half, 0.4, half, 0.1), 0.5),
            Self::Cylinder => sunk(ColliderBuilder::cylinder(0.5, 1.5 * half), 0.5),
            Self::RoundCylinder => sunk(ColliderBuilder::round_cylinder(0.4, 1.5 * half, 0.1), 0.5),
            Self::Cone => sunk(
                ColliderBuilder::cone(2.0, 1.5 * half).rotation(Vec3::X * PI),
                2.0,
            ),
            Self::Triangle => sunk(ColliderBuilder::triangle(a, b, c), 0.0),
            Self::RoundTriangle => sunk(ColliderBuilder::round_triangle(a, b, c, 0.1), 0.1),
            Self::LargeHull => sunk(ColliderBuilder::convex_hull(&slab(100.0)).unwrap(), 0.5),
            Self::RoundHull => sunk(
                ColliderBuilder::round_convex_hull(&slab(half), 0.1).unwrap(),
                0.6,
            ),
            Self::HalfSpace => sunk(ColliderBuilder::new(SharedShape::halfspace(Vec3::Y)), 0.0),
            Self::Compound => {
                let centres = grid().filter(|(x, z)| x % 2 != 0 && z % 2 != 0);
                let poses =
                    centres.map(|(x, z)| Pose::translation(x as f32, top as f32 - 0.5, z as f32));
                ColliderBuilder::compound(
                    poses
                        .map(|pose| (pose, SharedShape::cuboid(1.0, 0.5, 1.0)))
                        .collect(),
                )
            }
            Self::Voxels => {
                let cells: Vec<_> = grid().map(|(x, z)| IVec3::new(x, top - 1, z)).collect();
                ColliderBuilder::voxels(Vec3::ONE, &cells)
            }
            Self::Heightfield => terrain.heightfield(HeightFieldFlags::empty()),
            Self::HeightfieldFixedEdges => {
                terrain.heightfield(HeightFieldFlags::FIX_INTERNAL_EDGES)
            }
            Self::Mesh => terrain.mesh(TriMeshFlags::empty()),
            Self::MeshFixedEdges => terrain.mesh(TriMeshFlags::FIX_INTERNAL_EDGES),
            Self::MeshOriented => terrain.mesh(TriMeshFlags::ORIENTED),
        }
    }
}
