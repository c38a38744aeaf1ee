//! Textures and samplers on the GPU.

use wgpu::util::{DeviceExt, TextureDataOrder};
use wgpu::{AddressMode, Device, FilterMode, Queue, Sampler, TextureFormat, TextureView};

use super::{bindings, cache::Cache, mipmaps};
use crate::assets::{Texture, TextureMap, Wrap};

/// How a shader reads a texture, which decides how it is uploaded.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum TextureUse {
    /// As premultiplied colour, with this many columns and rows of frames.
    Color([u32; 2]),
    /// As one channel: its alpha, or its red if it is opaque.
    Mask,
    /// As one channel: its red, as it is stored.
    Pattern,
}

impl TextureUse {
    pub const WHOLE: Self = Self::Color([1, 1]);
}

/// How a texture is read between its pixels and past its edges.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Sampling {
    /// Across, and then down.
    pub wrap: [Wrap; 2],
    pub smooth: bool,
}

impl Sampling {
    pub const CLAMP: Self = Self {
        wrap: [Wrap::Clamp; 2],
        smooth: true,
    };

    pub fn of(map: &TextureMap) -> Self {
        Self {
            wrap: map.wrap,
            smooth: map.smooth,
        }
    }

    /// Makes it repeat along those of these axes on which it is clamped.
    pub fn repeating(self, axes: [bool; 2]) -> Self {
        let wrap = [0, 1].map(|axis| match self.wrap[axis] {
            Wrap::Clamp if axes[axis] => Wrap::Repeat,
            other => other,
        });
        Self { wrap, ..self }
    }
}

pub(super) struct Textures {
    device: Device,
    queue: Queue,
    views: Cache<(Option<u64>, TextureUse), TextureView>,
    samplers: Cache<Sampling, Sampler>,
}

impl Textures {
    pub fn new(device: &Device, queue: &Queue) -> Self {
        Self {
            device: device.clone(),
            queue: queue.clone(),
            views: Cache::new(),
            samplers: Cache::new(),
        }
    }

    pub fn begin_frame(&mut self) {
        self.views.begin_frame();
    }

    /// With no texture, it gives a white pixel.
    pub fn view(&mut self, texture: Option<&Texture>, usage: TextureUse) -> TextureView {
        let make = || {
            let white = || Texture::new(1, 1, vec![255; 4]);
            let texture = texture.cloned().unwrap_or_else(white);
            upload(&self.device, &self.queue, &texture, usage)
        };
        let key = (texture.map(Texture::id), usage);
        self.views.get(key, make).clone()
    }

    pub fn sampler(&mut self, sampling: Sampling) -> Sampler {
        let [across, down] = sampling.wrap.map(|wrap| match wrap {
            Wrap::Repeat => AddressMode::Repeat,
            Wrap::Mirror => AddressMode::MirrorRepeat,
            Wrap::Clamp => AddressMode::ClampToEdge,
        });
        let descriptor = wgpu::SamplerDescriptor {
            address_mode_v: down,
            mag_filter: if sampling.smooth {
                FilterMode::Linear
            } else {
                FilterMode::Nearest
            },
            ..bindings::smooth_sampler(across)
        };
        self.samplers
            .get(sampling, || self.device.create_sampler(&descriptor))
            .clone()
    }
}

fn upload(device: &Device, queue: &Queue, texture: &Texture, usage: TextureUse) -> TextureView {
    const RED: usize = 0;
    const ALPHA: usize = 3;
    let max_side = device.limits().max_texture_dimension_2d;
    let pixels = texture.rgba().as_chunks::<4>().0;
    let create = |size, levels: usize, format, bytes: &[u8]| {
        let descriptor = wgpu::TextureDescriptor {
            mip_level_count: levels as u32,
            ..bindings::flat_texture(size, format)
        };
        device
            .create_texture_with_data(queue, &descriptor, TextureDataOrder::MipMajor, bytes)
            .create_view(&Default::default())
    };
    let channel = match usage {
        TextureUse::Color(frames) => {
            let levels = mipmaps::chain(texture, frames, max_side);
            let pixels = levels.iter().flat_map(|level| level.pixels.as_flattened());
            let bytes: Vec<u8> = pixels.copied().collect();
            return create(
                levels[0].size,
                levels.len(),
                TextureFormat::Rgba8UnormSrgb,
                &bytes,
            );
        }
        TextureUse::Mask if pixels.iter().any(|pixel| pixel[ALPHA] < u8::MAX) => ALPHA,
        TextureUse::Mask | TextureUse::Pattern => RED,
    };
    let levels = mipmaps::channel_chain(texture, channel, max_side);
    let bytes: Vec<u8> = levels
        .iter()
        .flat_map(|level| &level.pixels)
        .copied()
        .collect();
    create(levels[0].size, levels.len(), TextureFormat::R8Unorm, &bytes)
}
