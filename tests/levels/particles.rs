//! The kinds and shapes of particle, as flak loads them and as the oracle sees them.

use flak::Library;
use flak::assets::Memory;
use flak::glam::DVec3;

use crate::floors::BOX_TRIANGLES;
use crate::oracle::{Convex, box_corners};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Swept,
    Rigid,
    Sprite,
}

pub const BODIES: [Kind; 2] = [Kind::Swept, Kind::Rigid];
pub const KINDS: [Kind; 3] = [Kind::Swept, Kind::Rigid, Kind::Sprite];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    /// What every sprite is.
    Point,
    Ball {
        radius: f64,
    },
    Box {
        size: [f64; 3],
    },
    Capsule {
        radius: f64,
        length: f64,
    },
    /// A lopsided frustum whose flat base is this wide.
    Hull {
        width: f64,
    },
}

pub const BALL: Shape = Shape::Ball { radius: 0.05 };
/// It reaches as far below its centre as [`BALL`], but slides where that would roll.
pub const TILE: Shape = Shape::Box {
    size: [0.3, 0.1, 0.3],
};

const SHAPES: [(&str, Shape); 9] = [
    ("ball-2mm", Shape::Ball { radius: 0.001 }),
    ("ball-10cm", BALL),
    ("ball-80cm", Shape::Ball { radius: 0.4 }),
    ("box-2mm", Shape::Box { size: [0.002; 3] }),
    (
        "box-40cm",
        Shape::Box {
            size: [0.25, 0.1, 0.4],
        },
    ),
    (
        "capsule-2mm",
        Shape::Capsule {
            radius: 0.001,
            length: 0.006,
        },
    ),
    (
        "capsule-50cm",
        Shape::Capsule {
            radius: 0.02,
            length: 0.46,
        },
    ),
    ("hull-4mm", Shape::Hull { width: 0.004 }),
    ("hull-30cm", Shape::Hull { width: 0.3 }),
];

/// A system of particles, which is always called "p".
#[derive(Clone, Copy, Debug)]
pub struct System {
    pub kind: Kind,
    pub shape: Shape,
}

/// Every shape as each kind of body, and a sprite, with the names of their cells.
pub fn all_systems() -> Vec<(String, System)> {
    let bodies = SHAPES
        .iter()
        .flat_map(|&(name, shape)| BODIES.map(|kind| (name, kind.of(shape))));
    let all = bodies.chain([("point", Kind::Sprite.of(Shape::Point))]);
    all.map(|(name, system)| (format!("{name} {:?}", system.kind), system))
        .collect()
}

impl Kind {
    /// A sprite is a point, whatever the shape.
    pub fn of(self, shape: Shape) -> System {
        System {
            kind: self,
            shape: if self == Self::Sprite {
                Shape::Point
            } else {
                shape
            },
        }
    }
}

fn hull_corners(width: f64) -> Vec<DVec3> {
    let narrow_top = |corner: DVec3| {
        if corner.y > 0.0 {
            corner * DVec3::new(0.5, 1.0, 0.7) + DVec3::X * 0.1
        } else {
            corner
        }
    };
    box_corners(DVec3::new(0.5, 0.25, 0.5))
        .into_iter()
        .map(|corner| narrow_top(corner) * width)
        .collect()
}

/// A glTF model of the 12 triangles between eight corners, as "hull.gltf".
fn model(corners: &[DVec3]) -> Memory {
    let vertices: Vec<_> = BOX_TRIANGLES
        .as_flattened()
        .iter()
        .map(|&index| corners[index as usize].as_vec3())
        .collect();
    let bytes: &[u8] = bytemuck::cast_slice(&vertices);
    let json = serde_json::json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{
            "bufferView": 0, "componentType": 5126, "count": vertices.len(), "type": "VEC3",
            "min": vertices.iter().copied().reduce(|a, b| a.min(b)).unwrap().to_array(),
            "max": vertices.iter().copied().reduce(|a, b| a.max(b)).unwrap().to_array(),
        }],
        "bufferViews": [{"buffer": 0, "byteLength": bytes.len()}],
        "buffers": [{"byteLength": bytes.len(), "uri": "hull.bin"}],
    });
    Memory::new()
        .with("hull.gltf", json.to_string())
        .with("hull.bin", bytes)
}

impl System {
    /// Its shape at the origin, with its nose along -Z.
    pub fn convex(self) -> Convex {
        match self.shape {
            Shape::Point => Convex::point(DVec3::ZERO),
            Shape::Ball { radius } => Convex::point(DVec3::ZERO).rounded(radius),
            Shape::Box { size } => Convex::cuboid(DVec3::from(size) / 2.0),
            Shape::Capsule { radius, length } => {
                Convex::hull([DVec3::Z, DVec3::NEG_Z].map(|end| end * length / 2.0)).rounded(radius)
            }
            Shape::Hull { width } => Convex::hull(hull_corners(width)),
        }
    }

    /// Whether a hit can set it turning, and so bring another part of it round to hit as well.
    pub fn tumbles(self) -> bool {
        self.kind == Kind::Rigid && !matches!(self.shape, Shape::Ball { .. })
    }

    /// How far it reaches below its centre when it is level.
    pub fn half_height(self) -> f32 {
        -self.convex().furthest(DVec3::NEG_Y).y as f32
    }

    /// The system with more fields and rules. It feels gravity and reports every hit.
    ///
    /// The effect "launch" makes one with the site's velocity, and "blast" gives 20 N·s in 5 m.
    pub fn library(self, fields: &str, rules: &str) -> Library {
        let mut source = Memory::new();
        let shape = match self.shape {
            Shape::Point => String::new(),
            Shape::Ball { radius } => format!("Ball(radius: {radius})"),
            Shape::Box { size } => format!("Box(size: {size:?})"),
            Shape::Capsule { radius, length } => {
                format!("Capsule(radius: {radius}, length: {length})")
            }
            Shape::Hull { width } => {
                source = model(&hull_corners(width));
                r#"Hull, model: "hull.gltf""#.to_owned()
            }
        };
        let system = match self.kind {
            Kind::Sprite => {
                format!(r#"sprites: {{"p": (collide: true, gravity: 1, lifetime: 99, {fields})}}"#)
            }
            kind => format!(r#"bodies: {{"p": (physics: {kind:?}, shape: {shape}, {fields})}}"#),
        };
        let text = format!(
            r#"(host: ["wall"], {system},
            effects: {{
                "launch": [Spawn(system: "p", inherit: 1)],
                "blast": [Blast(radius: 5, impulse: 20)],
            }},
            rules: [(on: Collide("p"), then: []), {rules}])"#
        );
        Library::from_source(&source.with("effects.ron", text), "effects.ron").unwrap()
    }
}
