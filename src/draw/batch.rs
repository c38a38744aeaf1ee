//! Batches: everything that one draw call needs.

use glam::{Vec2, Vec3};

use super::{
    Material, MaterialState, MeshInstance, PointLight, RibbonVertex, SpriteInstance, SpriteShape,
};
use crate::assets::{Model, Texture};
use crate::defs::{Blend, Facing};

/// A box in world axes that holds all of a batch, for culling.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The lowest corner, in metres.
    pub min: Vec3,
    /// The highest corner, in metres.
    pub max: Vec3,
}

/// One draw call. It is never empty.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Batch<'a> {
    /// The name of the system.
    pub name: &'a str,
    /// A box that holds all of it.
    pub bounds: Bounds,
    /// What to draw.
    pub geometry: Geometry<'a>,
}

/// The kinds of [`Batch`]. Lights come first, and then solid meshes.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Geometry<'a> {
    /// Copies of a model.
    Meshes(Meshes<'a>),
    /// Textured quads.
    Sprites(Sprites<'a>),
    /// Trails, as triangles.
    Ribbons(Ribbons<'a>),
    /// Copies of a model, drawn with a material as sprites are.
    MeshSprites(MeshSprites<'a>),
    /// Point lights, which are not drawn themselves.
    Lights(Lights<'a>),
}

/// Copies of one model.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Meshes<'a> {
    /// Where each copy is. They are sorted back to front if any has an alpha under 1, or if the
    /// model has a blended part.
    pub instances: &'a [MeshInstance],
    /// The system's model, or the surface of its shape.
    pub model: &'a Model,
}

/// Quads that share a texture.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Sprites<'a> {
    /// The quads. With [`Blend::Alpha`] they are sorted back to front.
    pub instances: &'a [SpriteInstance],
    /// One for each quad, or none if all are [`SpriteShape::PLAIN`].
    pub shapes: &'a [SpriteShape],
    /// `None` asks for a soft white disc.
    pub texture: Option<&'a Texture>,
    /// The columns and rows of frames in the texture; `[1, 1]` without a flipbook.
    pub frames: [u32; 2],
    /// How they are blended.
    pub blend: Blend,
    /// How they are turned; see [`SpriteShape::axis`].
    pub facing: Facing,
    /// The unit vector that `Upright` quads stand along: [`Settings::up`](crate::Settings::up).
    pub up: Vec3,
    /// Metres over which they fade into what is behind them; 0 for a hard edge.
    pub soft: f32,
    /// The point of each quad that is at its position, from `(0, 0)` at the bottom left.
    pub pivot: Vec2,
    /// What they do with the texture.
    pub material: &'a Material,
    /// One for each quad, or none if the material neither scrolls nor erodes.
    pub states: &'a [MaterialState],
}

impl<'a> Sprites<'a> {
    /// Each quad with its shape, for a renderer that builds them one by one.
    pub fn quads(&self) -> impl Iterator<Item = (&'a SpriteInstance, &'a SpriteShape)> + use<'a> {
        self.instances.iter().zip(
            self.shapes
                .iter()
                .chain(std::iter::repeat(&SpriteShape::PLAIN)),
        )
    }
}

/// The trails of one system, already turned to the camera. Draw both sides of them.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Ribbons<'a> {
    /// The corners.
    pub vertices: &'a [RibbonVertex],
    /// Three for each triangle.
    pub indices: &'a [u32],
    /// `None` asks for white that fades toward both edges.
    pub texture: Option<&'a Texture>,
    /// How they are blended.
    pub blend: Blend,
    /// Metres over which they fade into what is behind them; 0 for a hard edge.
    pub soft: f32,
    /// What they do with the texture.
    pub material: &'a Material,
    /// One for each vertex, or none if the material neither scrolls nor erodes.
    pub states: &'a [MaterialState],
}

/// Sprites that have a model in place of a quad. Draw both sides of them.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct MeshSprites<'a> {
    /// Where each copy is. With [`Blend::Alpha`] they are sorted back to front.
    pub instances: &'a [MeshInstance],
    /// The system's model.
    pub model: &'a Model,
    /// Replaces the model's own textures.
    pub texture: Option<&'a Texture>,
    /// How they are blended.
    pub blend: Blend,
    /// Metres over which they fade into what is behind them; 0 for a hard edge.
    pub soft: f32,
    /// What they do with the texture.
    pub material: &'a Material,
    /// One for each copy.
    pub states: &'a [MaterialState],
}

/// The lights of one system's particles.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Lights<'a> {
    /// One for each particle that gives any light, in no set order.
    pub instances: &'a [PointLight],
}
