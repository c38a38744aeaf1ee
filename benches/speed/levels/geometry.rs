//! The levels. All but the widest are 200 m square.

use flak::glam::{Vec3, vec3};
use flak::rapier3d::prelude::{Array2, ColliderBuilder, Cuboid, PhysicsWorld, RigidBodyBuilder};

use crate::Outcome;
use crate::random::Random;

#[derive(Clone, Copy)]
pub enum Level {
    Empty,
    /// A flat floor and 200 towers, each a cuboid.
    Boxes,
    /// Hills and the same towers, as one mesh of 132,450 triangles.
    Mesh,
    /// The same, in a million triangles.
    FineMesh,
    /// The hills of `Mesh` as a heightfield, under the towers as cuboids.
    Heightfield,
    /// Four storeys of 400 rooms with doorways, as one mesh.
    Indoors,
    /// Hills that are 10 km square, as a mesh of two million triangles.
    WideMesh,
    /// The same hills as a heightfield.
    WideHeightfield,
}

pub const WIDE: f32 = 10_000.0;

/// The height of the hills, which is from -4.8 to 0 m.
fn height(x: f32, z: f32) -> f32 {
    let swell = 2.0 * (0.09 * x).sin() * (0.07 * z).cos();
    let ripple = 0.4 * (0.5 * x + 0.3 * z).sin();
    swell + ripple - 2.4
}

/// The height of the wide hills. They rise to 400 m, and are like the others in the middle.
pub fn wide_height(x: f32, z: f32) -> f32 {
    height(x, z) + 100.0 * (1.0 - (x / 700.0).cos()) * (1.0 - (z / 900.0).cos())
}

/// A square grid of heights.
struct Hills {
    width: f32,
    /// The vertices along each side.
    side: usize,
    height: fn(f32, f32) -> f32,
}

impl Hills {
    fn vertex(&self, row: usize, column: usize) -> Vec3 {
        let [x, z] =
            [column, row].map(|index| (index as f32 / (self.side - 1) as f32 - 0.5) * self.width);
        vec3(x, (self.height)(x, z), z)
    }

    fn heightfield(&self) -> ColliderBuilder {
        let heights = Array2::from_fn(self.side, self.side, |row, column| {
            self.vertex(row, column).y
        });
        ColliderBuilder::heightfield(heights, vec3(self.width, 1.0, self.width))
    }

    fn mesh(&self) -> Mesh {
        let vertices = (0..self.side.pow(2))
            .map(|index| self.vertex(index / self.side, index % self.side))
            .collect();
        let side = self.side as u32;
        let cells =
            (0..side - 1).flat_map(|row| (0..side - 1).map(move |column| row * side + column));
        let triangles = cells
            .flat_map(|at| [[at, at + side, at + 1], [at + 1, at + side, at + side + 1]])
            .collect();
        Mesh {
            vertices,
            triangles,
        }
    }
}

struct Block {
    centre: Vec3,
    half: Vec3,
}

impl Block {
    fn collider(&self) -> ColliderBuilder {
        ColliderBuilder::cuboid(self.half.x, self.half.y, self.half.z).translation(self.centre)
    }
}

#[derive(Default)]
struct Mesh {
    vertices: Vec<Vec3>,
    triangles: Vec<[u32; 3]>,
}

impl Mesh {
    fn with(mut self, blocks: &[Block]) -> Self {
        for block in blocks {
            let (corners, faces) = Cuboid::new(block.half).to_trimesh();
            let first = self.vertices.len() as u32;
            self.triangles
                .extend(faces.iter().map(|face| face.map(|corner| first + corner)));
            self.vertices
                .extend(corners.iter().map(|&corner| block.centre + corner));
        }
        self
    }

    fn collider(self) -> Outcome<ColliderBuilder> {
        Ok(ColliderBuilder::trimesh(self.vertices, self.triangles)?)
    }
}

fn towers() -> Vec<Block> {
    let mut random = Random(1);
    let mut tower = || {
        let half = vec3(
            random.between(0.5, 3.0),
            random.between(1.0, 8.0),
            random.between(0.5, 3.0),
        );
        Block {
            centre: vec3(
                random.between(-90.0, 90.0),
                half.y - 2.0,
                random.between(-90.0, 90.0),
            ),
            half,
        }
    };
    (0..200).map(|_| tower()).collect()
}

/// Rooms are 10 m square and 3.5 m high. Each has a floor, and two walls with a doorway of 2 m.
fn building() -> Vec<Block> {
    let mut blocks = Vec::new();
    for (storey, room) in (0..=4).flat_map(|storey| (0..400).map(move |room| (storey, room))) {
        let corner = vec3(
            (room % 20) as f32 * 10.0 - 100.0,
            storey as f32 * 3.5 - 3.5,
            (room / 20) as f32 * 10.0 - 100.0,
        );
        blocks.push(Block {
            centre: corner + vec3(5.0, -0.1, 5.0),
            half: vec3(5.0, 0.1, 5.0),
        });
        // The last floor is the roof.
        if storey < 4 {
            for along in [2.0, 8.0] {
                blocks.push(Block {
                    centre: corner + vec3(along, 1.65, 0.0),
                    half: vec3(2.0, 1.65, 0.1),
                });
                blocks.push(Block {
                    centre: corner + vec3(0.0, 1.65, along),
                    half: vec3(0.1, 1.65, 2.0),
                });
            }
        }
    }
    blocks
}

impl Level {
    pub fn colliders(self) -> Outcome<Vec<ColliderBuilder>> {
        let hills = |side| Hills {
            width: 200.0,
            side,
            height,
        };
        let wide_hills = Hills {
            width: WIDE,
            side: 1001,
            height: wide_height,
        };
        let under_towers = |ground| {
            towers()
                .iter()
                .map(Block::collider)
                .chain([ground])
                .collect()
        };
        Ok(match self {
            Self::Empty => Vec::new(),
            Self::Boxes => under_towers(
                Block {
                    centre: Vec3::NEG_Y * 2.9,
                    half: vec3(100.0, 0.5, 100.0),
                }
                .collider(),
            ),
            Self::Mesh => vec![hills(256).mesh().with(&towers()).collider()?],
            Self::FineMesh => vec![hills(708).mesh().with(&towers()).collider()?],
            Self::Heightfield => under_towers(hills(256).heightfield()),
            Self::Indoors => vec![Mesh::default().with(&building()).collider()?],
            Self::WideMesh => vec![wide_hills.mesh().collider()?],
            Self::WideHeightfield => vec![wide_hills.heightfield()],
        })
    }

    pub fn build(self, world: &mut PhysicsWorld) -> Outcome {
        self.colliders()?
            .into_iter()
            .for_each(|collider| _ = world.insert_collider(collider, None));
        Ok(())
    }
}

/// Adds characters that walk in straight lines, at up to 3 m/s along each axis.
pub fn add_walkers(world: &mut PhysicsWorld, count: usize) {
    let mut random = Random(5);
    for _ in 0..count {
        let place = vec3(
            random.between(-80.0, 80.0),
            1.0,
            random.between(-80.0, 80.0),
        );
        let velocity = vec3(random.between(-3.0, 3.0), 0.0, random.between(-3.0, 3.0));
        let body = RigidBodyBuilder::kinematic_velocity_based()
            .translation(place)
            .linvel(velocity);
        world.insert(body, ColliderBuilder::capsule_y(0.6, 0.35));
    }
}
