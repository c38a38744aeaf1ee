//! The material that sprites, trails and beams share, and the light that particles give off.

use glam::{Vec2, Vec4};

use super::schema::compound::visit::{FieldVisitor, FieldVisitorMut, Joined, Member};
use super::schema::field::{AssetKind, Content, FieldSpec};
use super::schema::limits::{FACTOR, FRACTION, NON_NEGATIVE, POSITIVE, between};
use super::schema::macros::{choice, default_from_schema, record};
use super::values::Curve;

record! {
    /// What a sprite, a trail or a beam does with its texture.
    #[derive(Clone, Debug, PartialEq)]
    pub struct Material {
        /// How many times the texture repeats, across and down. A negative number mirrors it.
        tile: Vec2 = Vec2::ONE, limits(FACTOR);
        /// How many repeats the texture slides in a second, to the right and down.
        scroll: Vec2 ["1/s"] = Vec2::ZERO, limits(FACTOR);
        /// A texture that multiplies its alpha, and neither tiles nor scrolls. One with no
        /// transparency is read from black (hidden) to white.
        mask: Option<String> = None, asset(AssetKind::Texture);
        /// Eats it away.
        erode: Option<Erode> = None;
        /// How much the sun, the ambient light and the particles' lights shade it.
        lit: f32 = 0.0, limits(FRACTION);
        /// Fades the faces of a `model` that look at the camera. A higher number leaves a thinner
        /// rim; 2 suits a shield.
        rim: f32 = 0.0, limits(between(0.0, 64.0));
    }
}

record! {
    /// Hides the parts of a material where a pattern is dark.
    #[derive(Clone, Debug, PartialEq)]
    pub struct Erode as "an erosion" {
        /// The pattern, which tiles and scrolls with the material. Only its red is read.
        texture: Option<String> = None => "noise", asset(AssetKind::Texture);
        /// It is hidden where the pattern is under this: over its life, or from the head of a trail
        /// to the tail.
        by: Curve<f32> = Curve::even([0.0, 1.0]) => "from 0 to 1", limits(FRACTION);
        /// How far above `by` the rim reaches.
        edge: f32 = 0.1, limits(FRACTION);
        /// The colour at the rim's outer side. A colour over 1 glows, and a clear one softens the
        /// edge.
        edge_color: Vec4 = Vec4::ZERO => "clear", limits(NON_NEGATIVE);
    }
}

record! {
    /// A point light at a particle, of the particle's colour times its alpha.
    #[derive(Clone, Debug, PartialEq)]
    pub struct Light as "a light" {
        /// How far it reaches. At half of this it has a quarter of its strength.
        radius: f32 ["m"] = 5.0, limits(POSITIVE);
        /// Multiplies its colour, over the particle's life.
        intensity: Curve<f32> = Curve::from(1.0), limits(NON_NEGATIVE);
    }
}

default_from_schema!(Material, Erode, Light);

choice! {
    /// How a colour is combined with what is behind it.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub enum Blend as "a way to blend" {
        /// Covers it by its alpha, as smoke does.
        Alpha,
        /// Adds its colour times its alpha, as fire does.
        Additive,
        /// Multiplies it by its colour, as a stain does.
        Multiply,
        /// Bends it, as hot air does. The strength is kept beside this, in `distortion`.
        Distort,
    }
}

/// In metres.
const DEFAULT_DISTORTION: f32 = 0.1;

mod written {
    use super::{DEFAULT_DISTORTION, FACTOR, choice};

    choice! {
        /// How a colour is combined with what is behind it.
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub enum Blend as "a way to blend" {
            /// Covers it by its alpha, as smoke does.
            Alpha,
            /// Adds its colour times its alpha, as fire does.
            Additive,
            /// Multiplies it by its colour, as a stain or a shadow does.
            Multiply,
            /// Bends it, as hot air or a shock wave does, and tints it by its colour.
            Distort {
                /// How far it pushes the picture outward, where its alpha is 1. A negative strength
                /// pulls it inward.
                strength: f32 ["m"] = DEFAULT_DISTORTION, limits(FACTOR);
            },
        }
    }
}

/// The field `blend` of a file. [`Blend`] is `Eq`, `Hash` and a plain number, so it cannot hold the
/// strength of `Distort` itself.
pub(super) struct BlendField {
    pub blend: Blend,
    pub distortion: f32,
}

impl BlendField {
    pub const ALPHA: Self = Self {
        blend: Blend::Alpha,
        distortion: DEFAULT_DISTORTION,
    };

    fn written(&self) -> written::Blend {
        match self.blend {
            Blend::Alpha => written::Blend::Alpha,
            Blend::Additive => written::Blend::Additive,
            Blend::Multiply => written::Blend::Multiply,
            Blend::Distort => written::Blend::Distort {
                strength: self.distortion,
            },
        }
    }
}

impl Joined<(Blend, f32)> for BlendField {
    fn join((blend, distortion): (Blend, f32)) -> Self {
        Self { blend, distortion }
    }

    fn split(self) -> (Blend, f32) {
        (self.blend, self.distortion)
    }
}

impl Member for BlendField {
    const CONTENT: Content = Content::Other;

    fn unset() -> Self {
        Self::ALPHA
    }

    fn accept(&self, field: &'static FieldSpec, visitor: &mut impl FieldVisitor) {
        visitor.field(field, &self.written());
    }

    fn accept_mut(&mut self, field: &'static FieldSpec, visitor: &mut impl FieldVisitorMut) {
        let mut written = self.written();
        visitor.field(field, &mut written);
        self.blend = match written {
            written::Blend::Alpha => Blend::Alpha,
            written::Blend::Additive => Blend::Additive,
            written::Blend::Multiply => Blend::Multiply,
            written::Blend::Distort { strength } => {
                self.distortion = strength;
                Blend::Distort
            }
        };
    }
}
