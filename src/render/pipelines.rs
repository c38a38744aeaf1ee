//! What the pipelines of models and of materials share.

use wgpu::{BindGroup, BindGroupLayout, VertexAttribute, VertexBufferLayout, VertexStepMode};

pub(crate) const FRAME_WGSL: &str = include_str!("shaders/frame.wgsl");

/// A vertex buffer of `T`.
pub(super) const fn stream_of<T>(
    step_mode: VertexStepMode,
    attributes: &[VertexAttribute],
) -> Option<VertexBufferLayout<'_>> {
    Some(VertexBufferLayout {
        array_stride: size_of::<T>() as u64,
        step_mode,
        attributes,
    })
}

/// How meshes are lit: WGSL that defines `shade`, and what it reads in group 2.
pub(crate) struct Shading {
    pub wgsl: &'static str,
    pub resources: Option<(BindGroupLayout, BindGroup)>,
}
