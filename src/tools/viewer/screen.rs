//! The studio's picture, as a texture that egui can paint.

use eframe::egui::{TextureId, Vec2};
use eframe::egui_wgpu::RenderState;

use crate::tools::scene::Stage;
use crate::tools::studio::{Lens, Studio};

/// A software adapter draws a picture of at most this many pixels, which is then stretched.
const SOFTWARE_PIXELS: f32 = 960.0 * 600.0;

pub(crate) struct Screen {
    gpu: RenderState,
    pub studio: Studio,
    software: bool,
    texture: Option<TextureId>,
}

impl Screen {
    pub fn new(gpu: RenderState) -> Self {
        let software = gpu.adapter.get_info().device_type == wgpu::DeviceType::Cpu;
        Self {
            studio: Studio::new(&gpu.adapter, &gpu.device, &gpu.queue, !software),
            gpu,
            software,
            texture: None,
        }
    }

    /// The size of picture to draw for an area of this many pixels.
    pub fn fit(&self, pixels: Vec2) -> [u32; 2] {
        let widest = self.gpu.device.limits().max_texture_dimension_2d as f32;
        let affordable = if self.software {
            (SOFTWARE_PIXELS / (pixels.x * pixels.y).max(1.0)).sqrt()
        } else {
            1.0
        };
        let scale = affordable.min(widest / pixels.max_elem().max(1.0)).min(1.0);
        [pixels.x, pixels.y].map(|side| ((side * scale).round() as u32).max(1))
    }

    pub fn draw(&mut self, stage: &mut Stage, lens: &Lens) -> TextureId {
        let picture = self.studio.shoot(stage, lens);
        let filter = wgpu::FilterMode::Linear;
        let mut egui = self.gpu.renderer.write();
        let id = *self.texture.get_or_insert_with(|| {
            egui.register_native_texture(&self.gpu.device, &picture, filter)
        });
        egui.update_egui_texture_from_wgpu_texture(&self.gpu.device, &picture, filter, id);
        id
    }

    /// A picture that later ones do not replace.
    #[cfg(feature = "cli")]
    pub fn still(&mut self, stage: &mut Stage, lens: &Lens) -> TextureId {
        let picture = self.studio.shoot(stage, lens);
        self.studio.drop_targets();
        let mut egui = self.gpu.renderer.write();
        egui.register_native_texture(&self.gpu.device, &picture, wgpu::FilterMode::Linear)
    }
}
