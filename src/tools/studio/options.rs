//! What the studio shows besides the effect.

use glam::{Quat, Vec3};

use crate::assets::Model;
use crate::defs::Shape;
use crate::draw::MeshInstance;

/// The default is the look of `flak render`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct StudioOptions {
    /// Noon in place of dusk.
    pub daylight: bool,
    /// Stands a figure 1.8 m tall beside the origin.
    pub figure: bool,
    pub bloom: bool,
    /// Shows how many blended fragments each pixel has: blue for 1, green for 4, yellow for 16, red
    /// for 64, and white for 256 or more.
    pub overdraw: bool,
}

impl Default for StudioOptions {
    fn default() -> Self {
        Self {
            daylight: false,
            figure: false,
            bloom: true,
            overdraw: false,
        }
    }
}

/// The parts of the figure.
pub(super) fn figure() -> Vec<(Model, MeshInstance)> {
    const FEET: Vec3 = Vec3::new(-1.5, 0.0, 0.0);
    // Each is a capsule: its distance from the middle, its lowest and highest points, and its radius.
    const LIMBS: [[f32; 4]; 6] = [
        [0.0, 1.55, 1.8, 0.105],
        [0.0, 0.82, 1.55, 0.175],
        [-0.24, 0.76, 1.47, 0.052],
        [0.24, 0.76, 1.47, 0.052],
        [-0.09, 0.0, 1.0, 0.078],
        [0.09, 0.0, 1.0, 0.078],
    ];
    let limb = |[side, low, high, radius]: [f32; 4]| {
        let model = Model::of_shape(Shape::Capsule {
            radius,
            length: high - low - 2.0 * radius,
        })?;
        let instance = MeshInstance {
            position: (FEET + Vec3::new(side, low.midpoint(high), 0.0)).into(),
            scale: 1.0,
            rotation: Quat::from_rotation_arc(Vec3::Z, Vec3::Y).into(),
            color: [0.45, 0.45, 0.45, 1.0],
        };
        Some((model, instance))
    };
    LIMBS.into_iter().filter_map(limb).collect()
}
