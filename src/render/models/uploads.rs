//! The buffers, textures and samplers of models' parts, on the GPU.

use bytemuck::cast_slice;
use wgpu::{
    BindGroup, BindGroupLayout, BindingResource, BufferUsages, Device, Sampler, TextureView,
};

use crate::assets::{AlphaMode, Model, Part, TextureMap};
use crate::render::stream::BufferRange;
use crate::render::textures::{Sampling, TextureUse, Textures};
use crate::render::{bindings, cache::Cache};

/// A blended part is as good as solid where its alpha is at least this.
const SOLID_ALPHA: f32 = 0.99;

pub(in crate::render) struct GpuPart {
    pub vertices: BufferRange,
    pub indices: BufferRange,
    pub group: BindGroup,
    /// Whether any of it may hide what is behind it.
    pub has_solid_areas: bool,
    /// Whether its texture coordinates leave the range from 0 to 1, across and down.
    pub overruns: [bool; 2],
}

pub(super) struct Uploads {
    uploader: Uploader,
    /// One for each part. It is `None` if the part is too large for the device.
    models: Cache<u64, Vec<Option<GpuPart>>>,
}

struct Uploader {
    device: Device,
    layout: BindGroupLayout,
}

impl Uploads {
    pub fn new(device: &Device) -> Self {
        use bindings::{IMAGE, SAMPLER, UNIFORM};
        Self {
            uploader: Uploader {
                device: device.clone(),
                layout: bindings::layout(device, &[UNIFORM, IMAGE, SAMPLER, IMAGE, SAMPLER]),
            },
            models: Cache::new(),
        }
    }

    pub fn layout(&self) -> &BindGroupLayout {
        &self.uploader.layout
    }

    pub fn begin_frame(&mut self) {
        self.models.begin_frame();
    }

    pub fn parts(&mut self, model: &Model, textures: &mut Textures) -> &[Option<GpuPart>] {
        let parts = model.parts().iter();
        let make = || {
            parts
                .map(|part| self.uploader.part(part, textures))
                .collect()
        };
        self.models.get(model.id(), make)
    }
}

impl Uploader {
    fn part(&self, part: &Part, textures: &mut Textures) -> Option<GpuPart> {
        let cutoff = match part.alpha {
            AlphaMode::Mask(cutoff) => cutoff,
            AlphaMode::Opaque | AlphaMode::Blend => SOLID_ALPHA,
        };
        let uniform = bindings::filled(
            &self.device,
            cast_slice(&[cutoff; 4]),
            BufferUsages::UNIFORM,
        );
        let base = map(part.base_map.as_ref(), textures);
        let emissive = map(part.emissive_map.as_ref(), textures);
        let resources = [
            uniform.as_entire_binding(),
            BindingResource::TextureView(&base.0),
            BindingResource::Sampler(&base.1),
            BindingResource::TextureView(&emissive.0),
            BindingResource::Sampler(&emissive.1),
        ];
        let group = bindings::group(&self.device, &self.layout, resources);
        let overruns = |axis: usize| {
            part.vertices
                .iter()
                .any(|vertex| !(-0.001..=1.001).contains(&vertex.uv[axis]))
        };
        Some(GpuPart {
            vertices: self.buffer(cast_slice(&part.vertices), BufferUsages::VERTEX)?,
            indices: self.buffer(cast_slice(&part.indices), BufferUsages::INDEX)?,
            group,
            overruns: [0, 1].map(overruns),
            has_solid_areas: part.vertices.iter().any(|vertex| vertex.color[3] >= cutoff),
        })
    }

    fn buffer(&self, bytes: &[u8], usage: BufferUsages) -> Option<BufferRange> {
        let fits = bytes.len() as u64 <= self.device.limits().max_buffer_size;
        fits.then(|| BufferRange::whole(bindings::filled(&self.device, bytes, usage)))
    }
}

/// With no map, it gives a white pixel.
fn map(map: Option<&TextureMap>, textures: &mut Textures) -> (TextureView, Sampler) {
    let view = textures.view(map.map(|map| &map.texture), TextureUse::WHOLE);
    (
        view,
        textures.sampler(map.map_or(Sampling::CLAMP, Sampling::of)),
    )
}
