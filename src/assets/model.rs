//! Decoded triangle meshes.

use std::{collections::BTreeMap, fmt, sync::Arc};

use bytemuck::{Pod, Zeroable, cast_slice};

use super::{AlphaMode, Part, Texture};

/// One corner of a [`Model`]'s triangles.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    /// Its position, in metres.
    pub position: [f32; 3],
    /// Its normal, of unit length.
    pub normal: [f32; 3],
    /// Its place in the model's texture, from the top left.
    pub uv: [f32; 2],
    /// The material's base colour times the vertex colour, in linear light.
    pub color: [f32; 4],
    /// Linear light that it gives off by itself.
    pub emissive: [f32; 3],
}

/// A glTF file's scene in its rest pose, or the surface of a shape.
///
/// Draw each of its [`parts`](Self::parts) to show it as the artist made it. The same triangles are
/// also given as one mesh with one texture, by [`vertices`](Self::vertices),
/// [`indices`](Self::indices) and [`texture`](Self::texture): that is for colliders, and for
/// renderers that take one call for a model.
#[derive(Clone)]
pub struct Model(Arc<ModelData>);

struct ModelData {
    id: u64,
    vertices: Vec<Vertex>,
    indices: Vec<u32>,
    texture: Option<Texture>,
    parts: Vec<Part>,
    radius: f32,
}

impl Model {
    /// A model of one opaque part with no texture.
    pub(super) fn plain(vertices: Vec<Vertex>, indices: Vec<u32>) -> Self {
        let parts = vec![Part::plain(&vertices, &indices)];
        Self::new(vertices, indices, None, parts)
    }

    /// Every index must be in range, and every number finite.
    pub(super) fn new(
        vertices: Vec<Vertex>,
        indices: Vec<u32>,
        texture: Option<Texture>,
        parts: Vec<Part>,
    ) -> Self {
        debug_assert!(indices.len().is_multiple_of(3));
        debug_assert!(
            indices
                .iter()
                .all(|&index| (index as usize) < vertices.len())
        );
        let part_ids: Vec<u64> = parts.iter().map(Part::content_id).collect();
        let id = super::content_id(&[
            cast_slice(&vertices),
            cast_slice(&indices),
            cast_slice(&part_ids),
        ]);
        let radius = vertices
            .iter()
            .map(|vertex| glam::Vec3::from(vertex.position).length())
            .fold(0.0, f32::max);
        Self(Arc::new(ModelData {
            id,
            vertices,
            indices,
            texture,
            parts,
            radius,
        }))
    }

    /// A number that changes with the contents: the key for a renderer's cache.
    pub fn id(&self) -> u64 {
        self.0.id
    }

    /// One part for each way in which its triangles are drawn. Blended parts come last.
    pub fn parts(&self) -> &[Part] {
        &self.0.parts
    }

    /// The corners of all its parts. Those that do not use [`texture`](Self::texture) are mapped to
    /// its whitest pixel.
    pub fn vertices(&self) -> &[Vertex] {
        &self.0.vertices
    }

    /// Three for each triangle, anticlockwise from outside.
    pub fn indices(&self) -> &[u32] {
        &self.0.indices
    }

    /// The first of its base colour textures, if it has any.
    pub fn texture(&self) -> Option<&Texture> {
        self.0.texture.as_ref()
    }

    /// The bytes of memory that it takes.
    pub(crate) fn memory_size(&self) -> usize {
        let maps = self.parts().iter().flat_map(Part::maps);
        let textures = maps.map(|map| &map.texture).chain(self.texture());
        // Parts share the pixels of an image that they have in common.
        let images: BTreeMap<_, _> = textures
            .map(|texture| (texture.rgba().as_ptr(), texture.rgba().len()))
            .collect();
        let part_size = |part: &Part| size_of_val(&*part.vertices) + size_of_val(&*part.indices);
        size_of_val(self.vertices())
            + size_of_val(self.indices())
            + self.parts().iter().map(part_size).sum::<usize>()
            + images.values().sum::<usize>()
    }

    /// Whether what is behind it shows through any part.
    pub(crate) fn is_translucent(&self) -> bool {
        let last = self.parts().last();
        last.is_some_and(|part| part.alpha == AlphaMode::Blend)
    }

    /// Metres from its origin to its farthest vertex.
    pub(crate) fn radius(&self) -> f32 {
        self.0.radius
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Model({} triangles)", self.indices().len() / 3)
    }
}
