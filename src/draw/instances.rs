//! The records that a renderer uploads.

use bytemuck::{Pod, Zeroable};

use super::Material;

/// Where a quad is, and its size and colour: 24 bytes. That is all of a plain sprite.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct SpriteInstance {
    /// Where its [`pivot`](super::Sprites::pivot) is, in metres. That is usually its centre.
    pub position: [f32; 3],
    /// Its full height in metres, with growth and stretch applied.
    pub size: f32,
    /// Multiplies the texture. These are the bits of four half floats, which a GPU reads as they
    /// are; on the CPU, call [`rgba`](Self::rgba).
    pub color: [u16; 4],
}

impl SpriteInstance {
    /// Its colour, unpacked.
    pub fn rgba(&self) -> [f32; 4] {
        // A half float's bits are those of an `f32` that is 2¹¹² times smaller.
        self.color.map(|half| {
            f32::from_bits(u32::from(half & 0x7fff) << 13) * f32::from_bits((127 + 112) << 23)
        })
    }
}

/// How a quad differs from an upright square that shows its whole texture: 16 bytes.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct SpriteShape {
    /// Its width over its height.
    pub aspect: f32,
    /// Radians anticlockwise in its own plane, applied after it has been turned as `axis` says.
    pub rotation: f32,
    /// A unit vector times 32,767. With `Velocity` facing the quad's height lies along it, and the
    /// quad turns about it toward the camera. With `Fixed` facing it is the quad's normal, and the
    /// quad's height is as near to +Y as it can be. With any other facing it means nothing.
    pub axis: [i16; 3],
    /// The flipbook frame, counted from the top left along the rows.
    pub frame: u16,
}

impl SpriteShape {
    /// The shape of every quad in a batch that has no [`shapes`](super::Sprites::shapes).
    pub const PLAIN: Self = Self {
        aspect: 1.0,
        rotation: 0.0,
        axis: [0; 3],
        frame: 0,
    };
}

/// One copy of a model: 48 bytes.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct MeshInstance {
    /// Where the model's origin is, in metres.
    pub position: [f32; 3],
    /// Multiplies the model's size.
    pub scale: f32,
    /// A unit quaternion, as `(x, y, z, w)`.
    pub rotation: [f32; 4],
    /// Multiplies the model's colour. What exceeds 1 should glow.
    pub color: [f32; 4],
}

/// One corner of a ribbon: 36 bytes.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct RibbonVertex {
    /// In metres.
    pub position: [f32; 3],
    /// The first runs from 0 at the head to 1 at the tail, and the second from 0 to 1 across.
    pub uv: [f32; 2],
    /// Multiplies the texture.
    pub color: [f32; 4],
}

/// How far the [`Material`] of one sprite, or of one corner of a ribbon, has come: 16 bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct MaterialState {
    /// How many repeats the texture has slid, to the right and down.
    pub offset: [f32; 2],
    /// It is hidden where the erosion's pattern is under this.
    pub threshold: f32,
    /// From 0 to 1, and fixed for a particle's life. It shifts the built-in noise, so that
    /// particles do not all erode alike.
    pub seed: f32,
}

impl Material {
    /// Its state on a particle of this age in seconds, at this share of its life.
    #[inline]
    pub(crate) fn state(&self, age: f64, life: f32, seed: f32) -> MaterialState {
        // Whole repeats do not show, and would use up the precision of a long-lived particle.
        let slid = self.scroll.as_dvec2() * age;
        MaterialState {
            offset: slid.fract_gl().as_vec2().into(),
            threshold: self
                .erosion
                .as_ref()
                .map_or(0.0, |erosion| erosion.by.at(life)),
            seed,
        }
    }
}

/// The light of one particle: 28 bytes.
///
/// At a distance `d` under `radius`, it lights a white surface that faces it by
/// `color * (1 - d / radius)²`.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct PointLight {
    /// In metres.
    pub position: [f32; 3],
    /// How far it reaches, in metres.
    pub radius: f32,
    /// The particle's colour times its alpha and the light's intensity.
    pub color: [f32; 3],
}

#[cfg(test)]
mod tests {
    use glam::Vec4;

    use super::*;
    use crate::math::packed_color;

    #[test]
    fn colours_are_standard_half_floats() {
        let color = packed_color(Vec4::new(1.0, 0.0, 1e6, 0.333_333));
        assert_eq!(color, [0x3c00, 0, 0x7bff, 0x3555]);
        assert_eq!(
            SpriteInstance {
                position: [0.0; 3],
                size: 0.0,
                color
            }
            .rgba(),
            [1.0, 0.0, 65_504.0, 1365.0 / 4096.0]
        );
    }
}
