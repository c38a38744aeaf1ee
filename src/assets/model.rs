//! Decoded triangle meshes.

use std::{fmt, sync::Arc};

use bytemuck::{Pod, Zeroable, cast_slice};

use super::Texture;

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

/// A triangle mesh: a glTF file's scene flattened into one, or the surface of a shape.
#[derive(Clone)]
pub struct Model(Arc<ModelData>);

struct ModelData {
    id: u64,
    vertices: Vec<Vertex>,
    indices: Vec<u32>,
    texture: Option<Texture>,
    radius: f32,
}

impl Model {
    /// Every index must be in range, and every number finite.
    pub(crate) fn new(vertices: Vec<Vertex>, indices: Vec<u32>, texture: Option<Texture>) -> Self {
        debug_assert!(indices.len().is_multiple_of(3));
        debug_assert!(
            indices
                .iter()
                .all(|&index| (index as usize) < vertices.len())
        );
        let id = super::content_id(&[cast_slice(&vertices), cast_slice(&indices)]);
        let radius = vertices
            .iter()
            .map(|vertex| glam::Vec3::from(vertex.position).length())
            .fold(0.0, f32::max);
        Self(Arc::new(ModelData {
            id,
            vertices,
            indices,
            texture,
            radius,
        }))
    }

    /// A number that changes with the vertices and indices: the key for a renderer's cache.
    pub fn id(&self) -> u64 {
        self.0.id
    }

    /// The corners.
    pub fn vertices(&self) -> &[Vertex] {
        &self.0.vertices
    }

    /// Three for each triangle, anticlockwise from outside.
    pub fn indices(&self) -> &[u32] {
        &self.0.indices
    }

    /// The base colour texture, if it has one.
    pub fn texture(&self) -> Option<&Texture> {
        self.0.texture.as_ref()
    }

    /// The bytes of memory that it takes.
    pub(crate) fn memory_size(&self) -> usize {
        size_of_val(self.vertices())
            + size_of_val(self.indices())
            + self.texture().map_or(0, |t| t.rgba().len())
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
