//! Textures and models on the GPU.

use bytemuck::{Pod, Zeroable};
use wgpu::util::{DeviceExt, TextureDataOrder};
use wgpu::{
    AddressMode, BindGroup, BindGroupLayout, BindingResource, BufferUsages, Device, Queue,
    TextureView,
};

use super::{bindings, cache::Cache, mipmaps};
use crate::assets::Texture;
use crate::defs::{Blend, Facing};

/// This must match `MaterialUniform` in `common.wgsl`. Every field is an integer so that it can be
/// a key.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(C)]
pub(super) struct MaterialUniform {
    frames: [u32; 2],
    facing: u32,
    additive: u32,
    soft_bits: u32,
    tiled: u32,
    padding: [u32; 2],
}

impl MaterialUniform {
    pub fn blended(blend: Blend) -> Self {
        Self {
            frames: [1, 1],
            additive: (blend == Blend::Additive).into(),
            ..Self::zeroed()
        }
    }

    pub fn of_sprites(sprites: &crate::draw::Sprites) -> Self {
        let facing = match sprites.facing {
            Facing::Camera => 0,
            Facing::Velocity { .. } => 1,
            Facing::Fixed => 2,
            Facing::Upright => 3,
        };
        let frames = sprites.frames.map(|count| count.max(1));
        Self {
            frames,
            facing,
            soft_bits: sprites.soft.to_bits(),
            ..Self::blended(sprites.blend)
        }
    }
}

pub(super) struct Materials {
    device: Device,
    queue: Queue,
    pub layout: BindGroupLayout,
    /// The first sampler clamps, and the second repeats.
    samplers: [wgpu::Sampler; 2],
    textures: Cache<(Option<u64>, [u32; 2]), TextureView>,
    groups: Cache<(Option<u64>, MaterialUniform), BindGroup>,
}

impl Materials {
    pub fn new(device: &Device, queue: &Queue) -> Self {
        let sampler = |address| device.create_sampler(&bindings::smooth_sampler(address));
        Self {
            device: device.clone(),
            queue: queue.clone(),
            layout: bindings::layout(
                device,
                &[bindings::UNIFORM, bindings::IMAGE, bindings::SAMPLER],
            ),
            samplers: [AddressMode::ClampToEdge, AddressMode::Repeat].map(sampler),
            textures: Cache::new(),
            groups: Cache::new(),
        }
    }

    pub fn begin_frame(&mut self) {
        self.textures.begin_frame();
        self.groups.begin_frame();
    }

    /// The bind group of a material. With no texture, it binds a white pixel.
    pub fn group(&mut self, texture: Option<&Texture>, uniform: MaterialUniform) -> BindGroup {
        let id = texture.map(Texture::id);
        let view = self.textures.get((id, uniform.frames), || {
            let texture = texture
                .cloned()
                .unwrap_or_else(|| Texture::new(1, 1, vec![255; 4]));
            upload(&self.device, &self.queue, &texture, uniform.frames)
        });
        let make = || {
            let buffer = bindings::filled(
                &self.device,
                bytemuck::bytes_of(&uniform),
                BufferUsages::UNIFORM,
            );
            let sampler = BindingResource::Sampler(&self.samplers[uniform.tiled as usize]);
            let resources = [
                buffer.as_entire_binding(),
                BindingResource::TextureView(view),
                sampler,
            ];
            bindings::group(&self.device, &self.layout, resources)
        };
        self.groups.get((id, uniform), make).clone()
    }
}

pub(super) fn upload(
    device: &Device,
    queue: &Queue,
    texture: &Texture,
    frames: [u32; 2],
) -> TextureView {
    let levels = mipmaps::chain(texture, frames, device.limits().max_texture_dimension_2d);
    let descriptor = wgpu::TextureDescriptor {
        mip_level_count: levels.len() as u32,
        ..bindings::flat_texture(levels[0].size, wgpu::TextureFormat::Rgba8UnormSrgb)
    };
    let pixels: Vec<[u8; 4]> = levels.into_iter().flat_map(|level| level.pixels).collect();
    let texture = device.create_texture_with_data(
        queue,
        &descriptor,
        TextureDataOrder::MipMajor,
        pixels.as_flattened(),
    );
    texture.create_view(&Default::default())
}
