//! Sprite systems.

use glam::Vec2;

use super::material::{Blend, BlendField, Material};
use super::ribbon::Beam;
use super::schema::field::{AssetKind, Role};
use super::schema::limits::{
    FACTOR, MAX_FLIPBOOK_FRAMES, NON_NEGATIVE, POSITIVE, RATIO, SIGNED, WEIGHT, between,
};
use super::schema::macros::{choice, default_from_schema, record};
use super::system::System;
use super::values::Range;
use crate::math::Random;

record! {
    /// A system of decorative quads.
    #[derive(Clone, Debug, PartialEq)]
    pub struct Sprite as "a sprite" {
        @joined {
            /// How it is combined with what is behind it.
            blend: BlendField = BlendField::ALPHA;
            /// How it is combined with what is behind it. Default: `Blend::Alpha`.
            blend: Blend,
            /// The strength of [`Blend::Distort`]. Unit: m. Default: `0.1`.
            distortion: f32,
        }
        /// The fields that it shares with bodies.
        system: System;
        /// The sprite that it starts as a copy of. Each field that it sets replaces the copy's whole.
        like: Option<String> = None, role(Role::Sprite);
        /// Its height.
        size: Range ["m"] = Range::from(0.1), limits(NON_NEGATIVE);
        /// Its width divided by its height.
        aspect: Range = Range::from(1.0), limits(RATIO);
        /// Its angle when it is born.
        rotation: Range ["°"] = Range::from(0.0), limits(SIGNED);
        /// An image to draw.
        texture: Option<String> = None => "a soft disc", asset(AssetKind::Texture);
        /// Plays the texture as a grid of frames.
        flipbook: Option<Flipbook> = None;
        /// What it does with its texture.
        material: Material;
        /// A glTF or GLB file to draw in place of a quad, scaled by `size` and turned with its site.
        /// A `texture` replaces the model's own.
        model: Option<String> = None, asset(AssetKind::Model);
        /// The point of the quad that is at its position, from `(0, 0)` at the bottom left to
        /// `(1, 1)` at the top right.
        pivot: Vec2 = Vec2::splat(0.5), limits(FACTOR);
        /// Draws it as a ribbon that reaches somewhere, in place of a quad.
        beam: Option<Beam> = None;
        /// A system of higher order is drawn on top.
        order: i32 = 0, limits(SIGNED);
        /// Which way it is turned.
        facing: Facing = Facing::Camera;
        /// It fades out over this distance from a surface behind it.
        soft: f32 ["m"] = 0.0, limits(NON_NEGATIVE);
        /// What it moves with.
        space: Space = Space::World;
        /// It is not born further than this from every viewer that the game has named.
        cull: Option<f32> ["m"] = None => "any distance", limits(POSITIVE);
        /// Whether it bounces off the world, as a point. It never pushes.
        collide: bool = false;
        /// How fast it turns about a random axis, as a leaf does. With `facing: Camera` it no longer
        /// faces the camera, and starts any way up. `spin_drag` slows it.
        tumble: Range ["°/s"] = Range::from(0.0), limits(SIGNED);
        /// Whether it takes the tint of its site. A `Spawn`'s own `tint` applies either way.
        tinted: bool = true;
        /// It fades out over this time, and ends, once the particle that carries it has ended or, if
        /// none does, once its effect is stopped. With this, `lifetime` is `None` by default.
        fade_on_stop: Option<f32> ["s"] = None, limits(NON_NEGATIVE);
    }
}

record! {
    /// A texture cut into frames, which run left to right and then top to bottom.
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub struct Flipbook as "a flipbook" {
        /// How many frames there are across.
        columns: u32 = 1, limits(between(1.0, MAX_FLIPBOOK_FRAMES));
        /// How many frames there are down.
        rows: u32 = 1, limits(between(1.0, MAX_FLIPBOOK_FRAMES));
        /// The frames loop at this rate. At 0 each sprite stays on its first frame.
        fps: Option<f32> ["1/s"] = None => "once over the life", limits(NON_NEGATIVE);
        /// The frame that each sprite begins on.
        start: FlipbookStart = FlipbookStart::First;
    }
}

choice! {
    /// The frame that a flipbook begins on.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub enum FlipbookStart as "a first frame" {
        /// The one at the top left.
        First,
        /// Any frame. After the last it goes on with the first.
        Random,
    }
}

impl Facing {
    /// The seconds of its travel by which a quad grows taller.
    pub(crate) fn stretch(self) -> f32 {
        match self {
            Self::Velocity { stretch } => stretch,
            _ => 0.0,
        }
    }
}

impl Flipbook {
    #[inline]
    pub(crate) fn frames(&self) -> u32 {
        self.columns * self.rows
    }

    #[inline]
    pub(crate) fn first_frame(&self, random: &mut Random) -> u16 {
        match self.start {
            FlipbookStart::First => 0,
            FlipbookStart::Random => random.below(self.frames()) as u16,
        }
    }
}

default_from_schema!(Sprite, Flipbook);

choice! {
    /// Which way a sprite's quad is turned.
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub enum Facing as "a way to face" {
        /// Flat to the screen.
        Camera,
        /// With its height along its motion.
        Velocity {
            /// It grows taller by as far as it travels in this time.
            stretch: f32 ["s"] = 0.0, limits(WEIGHT);
        },
        /// Flat across the direction of the site where it was born, for marks and rings.
        Fixed,
        /// Standing along up, and turned about it to the camera, for grass and flames.
        Upright,
    }
}

choice! {
    /// What a sprite moves with.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub enum Space as "a space" {
        /// Nothing carries it.
        World,
        /// The effect or particle that spawned it carries it along.
        Local,
        /// It rides on what its rule hit or found, and ends when that goes.
        Hit,
    }
}
