//! The parts of a model, each with one material.

use bytemuck::{Pod, Zeroable, cast_slice};

use super::{Texture, Vertex};

/// Those of a [`Model`](super::Model)'s triangles that are drawn in one way.
///
/// A pixel's base colour is [`PartVertex::color`] times `base_map`. The light that it gives off is
/// [`PartVertex::emissive`] times `emissive_map`, whatever its base colour.
#[derive(Clone)]
#[non_exhaustive]
pub struct Part {
    /// The corners.
    pub vertices: Vec<PartVertex>,
    /// Three for each triangle, anticlockwise from the front. It is never empty.
    pub indices: Vec<u32>,
    /// The base colour texture, read at [`PartVertex::uv`]. `None` is white.
    pub base_map: Option<TextureMap>,
    /// The emission texture, read at [`PartVertex::emissive_uv`]. `None` is white.
    pub emissive_map: Option<TextureMap>,
    /// What the base colour's alpha means.
    pub alpha: AlphaMode,
    /// Whether the backs of the triangles show too, lit with their normals reversed.
    pub double_sided: bool,
    /// Whether the base colour shows as it is, with no lighting.
    pub unlit: bool,
}

/// One corner of a [`Part`]'s triangles.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct PartVertex {
    /// Its position, in metres.
    pub position: [f32; 3],
    /// Its normal, of unit length.
    pub normal: [f32; 3],
    /// Its place in [`Part::base_map`], from the top left.
    pub uv: [f32; 2],
    /// The material's base colour times the vertex colour, in linear light.
    pub color: [f32; 4],
    /// Linear light that it gives off by itself.
    pub emissive: [f32; 3],
    /// Its place in [`Part::emissive_map`], from the top left.
    pub emissive_uv: [f32; 2],
}

/// A texture, and how to read it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TextureMap {
    /// The image. Where alpha has no meaning, as on an opaque part, it is 255 throughout.
    pub texture: Texture,
    /// What lies beyond its edges, across and then down.
    pub wrap: [Wrap; 2],
    /// Whether its pixels are blended when it is enlarged. Pixel art asks for `false`.
    pub smooth: bool,
}

/// What lies beyond a texture's edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Wrap {
    /// The texture again.
    Repeat,
    /// The texture again, with every other copy mirrored.
    Mirror,
    /// The pixels of the edge.
    Clamp,
}

/// What the alpha of a [`Part`]'s base colour means.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum AlphaMode {
    /// Nothing: the part is solid, and all of its alphas are 1.
    Opaque,
    /// The part is solid where its alpha is at least this cut-off, and absent elsewhere.
    Mask(f32),
    /// It is the share of what is behind the part that the part covers.
    Blend,
}

impl Part {
    /// An opaque part with one side and no textures.
    pub(super) fn plain(vertices: &[Vertex], indices: &[u32]) -> Self {
        let widen = |vertex: &Vertex| PartVertex {
            position: vertex.position,
            normal: vertex.normal,
            uv: vertex.uv,
            color: vertex.color,
            emissive: vertex.emissive,
            emissive_uv: vertex.uv,
        };
        Self {
            vertices: vertices.iter().map(widen).collect(),
            indices: indices.to_vec(),
            base_map: None,
            emissive_map: None,
            alpha: AlphaMode::Opaque,
            double_sided: false,
            unlit: false,
        }
    }

    pub(super) fn maps(&self) -> impl Iterator<Item = &TextureMap> {
        self.base_map.iter().chain(&self.emissive_map)
    }

    /// A hash of all that it holds.
    pub(super) fn content_id(&self) -> u64 {
        let maps = [&self.base_map, &self.emissive_map].map(|map| {
            map.as_ref()
                .map(|map| (map.texture.id(), map.wrap, map.smooth))
        });
        let material = format!("{:?}", (maps, self.alpha, self.double_sided, self.unlit));
        super::content_id(&[
            cast_slice(&self.vertices),
            cast_slice(&self.indices),
            material.as_bytes(),
        ])
    }
}

impl std::fmt::Debug for Part {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let triangles = self.indices.len() / 3;
        write!(f, "Part({triangles} triangles, {:?})", self.alpha)
    }
}
