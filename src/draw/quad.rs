//! What the quads of sprites and of bodies have in common.

use glam::{Vec2, Vec3};

use super::{SpriteInstance, SpriteShape};
use crate::defs::Facing;
use crate::math::{Aabb, Clock, packed_axis};
use crate::program::QuadStyle;
use crate::sim::plays::Anchors;

/// The moment that is drawn.
#[derive(Clone, Copy)]
pub(crate) struct DrawMoment<'a> {
    /// Seconds before the end of the last step.
    pub lag: f32,
    pub clock: &'a Clock,
    pub anchors: &'a Anchors,
}

/// Applies what a quad takes from its particle's age and velocity: how far on from its first frame
/// it is, and its stretch.
#[inline]
pub(crate) fn shape_quad(
    (instance, shape): (&mut SpriteInstance, &mut SpriteShape),
    quad: &QuadStyle,
    age: f32,
    life: f32,
    velocity: impl Fn() -> Vec3,
) {
    let frames = quad.flipbook.frames();
    if frames > 1 {
        let once = || ((life * frames as f32) as u32).min(frames - 1);
        let played = quad
            .flipbook
            .fps
            .map_or_else(once, |fps| (age * fps) as u32 % frames);
        shape.frame = ((u32::from(shape.frame) + played) % frames) as u16;
    }
    if let Facing::Velocity { stretch } = quad.facing {
        let (along, speed) = velocity().normalize_and_length();
        let length = instance.size + speed * stretch;
        shape.axis = packed_axis(if speed > 0.0 { along } else { quad.up });
        (shape.aspect, instance.size) = (shape.aspect * instance.size / length.max(1e-20), length);
    }
    if quad.facing == Facing::Fixed && quad.up != Vec3::Y {
        // A shape counts its rotation from +Y, wherever up is.
        let normal = Vec3::from(shape.axis.map(f32::from)).normalize_or(Vec3::Z);
        if normal.cross(quad.up).length() > 1e-3 {
            let level = Some(Vec3::Y.cross(normal)).filter(|level| level.length() > 1e-3);
            let right = level.unwrap_or(Vec3::X);
            shape.rotation += (-quad.up.dot(right)).atan2(quad.up.dot(normal.cross(right)));
        }
    }
}

impl SpriteInstance {
    /// A box that holds it however it is turned.
    #[inline]
    pub(crate) fn bounds(&self, shape: &SpriteShape, pivot: Vec2) -> Aabb {
        let corner = ((pivot - 0.5).abs() + 0.5) * Vec2::new(shape.aspect, 1.0);
        Aabb::around(self.position, self.size * corner.length())
    }
}
