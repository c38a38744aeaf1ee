//! The buffers, textures and samplers of models' parts, on the GPU.

use bytemuck::cast_slice;
use wgpu::{
    AddressMode, BindGroup, BindGroupLayout, BindingResource, BufferUsages, Device, FilterMode,
    Queue, Sampler, TextureView,
};

use crate::assets::{AlphaMode, Model, Part, Texture, TextureMap, Wrap};
use crate::render::stream::BufferRange;
use crate::render::{bindings, cache::Cache, materials::upload};

/// The first of the part's bindings in `part.wgsl`. Those below it are a sprite's material's.
const FIRST_BINDING: u32 = 10;
/// A blended part is as good as solid where its alpha is at least this.
const SOLID_ALPHA: f32 = 0.99;

pub(super) struct GpuPart {
    pub vertices: BufferRange,
    pub indices: BufferRange,
    pub group: BindGroup,
    /// Whether any of it may hide what is behind it.
    pub has_solid_areas: bool,
}

pub(super) struct Uploads {
    uploader: Uploader,
    /// One for each part. It is `None` if the part is too large for the device.
    models: Cache<u64, Vec<Option<GpuPart>>>,
}

struct Uploader {
    device: Device,
    queue: Queue,
    layout: BindGroupLayout,
    textures: Cache<u64, TextureView>,
}

impl Uploads {
    pub fn new(device: &Device, queue: &Queue) -> Self {
        let map = [bindings::IMAGE, bindings::SAMPLER];
        let types = [&[bindings::UNIFORM][..], &map, &map].concat();
        let entry = |(binding, ty)| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::FRAGMENT,
            ty,
            count: None,
        };
        let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: Some("flak"),
            entries: &Vec::from_iter((FIRST_BINDING..).zip(types).map(entry)),
        });
        Self {
            uploader: Uploader {
                device: device.clone(),
                queue: queue.clone(),
                layout,
                textures: Cache::new(),
            },
            models: Cache::new(),
        }
    }

    pub fn layout(&self) -> &BindGroupLayout {
        &self.uploader.layout
    }

    pub fn begin_frame(&mut self) {
        self.uploader.textures.begin_frame();
        self.models.begin_frame();
    }

    pub fn parts(&mut self, model: &Model) -> &[Option<GpuPart>] {
        let parts = model.parts().iter();
        let make = || parts.map(|part| self.uploader.part(part)).collect();
        self.models.get(model.id(), make)
    }
}

impl Uploader {
    fn part(&mut self, part: &Part) -> Option<GpuPart> {
        let cutoff = match part.alpha {
            AlphaMode::Mask(cutoff) => cutoff,
            AlphaMode::Opaque | AlphaMode::Blend => SOLID_ALPHA,
        };
        let uniform = bindings::filled(
            &self.device,
            cast_slice(&[cutoff; 4]),
            BufferUsages::UNIFORM,
        );
        let base = self.map(part.base_map.as_ref());
        let emissive = self.map(part.emissive_map.as_ref());
        let resources = [
            uniform.as_entire_binding(),
            BindingResource::TextureView(&base.0),
            BindingResource::Sampler(&base.1),
            BindingResource::TextureView(&emissive.0),
            BindingResource::Sampler(&emissive.1),
        ];
        let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
        let group = self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("flak"),
            layout: &self.layout,
            entries: &Vec::from_iter((FIRST_BINDING..).zip(resources).map(entry)),
        });
        Some(GpuPart {
            vertices: self.buffer(cast_slice(&part.vertices), BufferUsages::VERTEX)?,
            indices: self.buffer(cast_slice(&part.indices), BufferUsages::INDEX)?,
            group,
            has_solid_areas: part.vertices.iter().any(|vertex| vertex.color[3] >= cutoff),
        })
    }

    fn buffer(&self, bytes: &[u8], usage: BufferUsages) -> Option<BufferRange> {
        let fits = bytes.len() as u64 <= self.device.limits().max_buffer_size;
        fits.then(|| BufferRange::whole(bindings::filled(&self.device, bytes, usage)))
    }

    /// With no map, it gives a white pixel.
    fn map(&mut self, map: Option<&TextureMap>) -> (TextureView, Sampler) {
        let white = Texture::new(1, 1, vec![255; 4]);
        let texture = map.map_or(&white, |map| &map.texture);
        let make = || upload(&self.device, &self.queue, texture, [1, 1]);
        let view = self.textures.get(texture.id(), make).clone();
        let wrap = map.map_or([Wrap::Repeat; 2], |map| map.wrap);
        let [across, down] = wrap.map(|wrap| match wrap {
            Wrap::Repeat => AddressMode::Repeat,
            Wrap::Mirror => AddressMode::MirrorRepeat,
            Wrap::Clamp => AddressMode::ClampToEdge,
        });
        let sampler = self.device.create_sampler(&wgpu::SamplerDescriptor {
            address_mode_v: down,
            mag_filter: match map.is_none_or(|map| map.smooth) {
                true => FilterMode::Linear,
                false => FilterMode::Nearest,
            },
            ..bindings::smooth_sampler(across)
        });
        (view, sampler)
    }
}
