//! The sky, the ground and the light that falls on things.

use bytemuck::{Pod, Zeroable};
use glam::camera::rh::{proj::directx, view};
use glam::{Mat4, Vec3};
use wgpu::{
    BindGroup, BindingResource, Buffer, BufferUsages, CompareFunction, Device, RenderPipeline,
    TextureView,
};

use super::glow::{Lamp, MAX_LAMPS};
use super::{DEPTH, HDR, Lens};
use crate::render::bindings::{self, PipelineBuilder};
use crate::render::models::SHADOW_DEPTH;
use crate::render::pipelines::{COMMON_WGSL, Shading};
use crate::render::{Renderer, View, options::FrameUniform};

const SCENERY_WGSL: &str = include_str!("scenery.wgsl");
const SHADOW_SIDE: u32 = 2048;
const TOWARD_SUN: Vec3 = Vec3::new(-0.48, 0.64, 0.6);

/// This must match `SceneryUniform` in `scenery.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct SceneryUniform {
    world_to_shadow: Mat4,
    lamps: [Lamp; MAX_LAMPS],
    lamp_count: u32,
    shadow_texel: f32,
    reach: f32,
    padding: f32,
}

pub(super) struct Scenery {
    uniform: Buffer,
    layout: wgpu::BindGroupLayout,
    group: BindGroup,
    backdrop: RenderPipeline,
    shadow_map: TextureView,

    sun_frame: Buffer,
    sun_group: BindGroup,
}

/// Gives a view the light of dusk.
pub(super) fn lit(view: View) -> View {
    view.with_light(
        TOWARD_SUN,
        Vec3::new(0.38, 0.39, 0.42),
        Vec3::new(0.08, 0.125, 0.21),
    )
}

impl Scenery {
    pub fn new(device: &Device, samples: u32) -> Self {
        let uniform = bindings::buffer(device, size_of::<SceneryUniform>(), BufferUsages::UNIFORM);
        let shadow_map = super::attachment(device, [SHADOW_SIDE; 2], SHADOW_DEPTH, 1);
        let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
            compare: Some(CompareFunction::LessEqual),
            ..bindings::smooth_sampler(wgpu::AddressMode::ClampToEdge)
        });
        let depths = bindings::texture(wgpu::TextureSampleType::Depth, false);
        let comparer = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Comparison);
        let layout = bindings::layout(device, &[bindings::UNIFORM, depths, comparer]);
        let resources = [
            uniform.as_entire_binding(),
            BindingResource::TextureView(&shadow_map),
            BindingResource::Sampler(&sampler),
        ];
        let group = bindings::group(device, &layout, resources);

        let frame_layout = bindings::layout(device, &[bindings::UNIFORM]);
        let shader = |main| {
            bindings::shader(
                device,
                &[
                    "const TEXTURED = false; const SRGB = false;",
                    COMMON_WGSL,
                    SCENERY_WGSL,
                    main,
                ],
            )
        };
        let backdrop = PipelineBuilder {
            // Group 1 goes unread, but with a gap there some drivers lose group 2.
            groups: &[Some(&frame_layout), Some(&frame_layout), Some(&layout)],
            depth: Some(bindings::depth_test(
                DEPTH,
                CompareFunction::GreaterEqual,
                false,
            )),
            samples,
            fragment: Some(("fragment", bindings::color_target(HDR, None))),
            ..PipelineBuilder::default()
        };
        let backdrop = backdrop.build(device, &shader(include_str!("backdrop.wgsl")));
        let sun_frame = bindings::buffer(device, size_of::<FrameUniform>(), BufferUsages::UNIFORM);
        let sun_group = bindings::group(device, &frame_layout, [sun_frame.as_entire_binding()]);
        Self {
            uniform,
            layout,
            group,
            backdrop,
            shadow_map,
            sun_frame,
            sun_group,
        }
    }

    pub fn shading(&self) -> Shading {
        Shading {
            wgsl: SCENERY_WGSL,
            resources: Some((self.layout.clone(), self.group.clone())),
        }
    }

    pub fn prepare(&self, queue: &wgpu::Queue, lens: &Lens, lamps: &[Lamp]) {
        // The shadow map moves by whole texels and grows by doubling, so that its edges do not
        // crawl.
        let half = (lens.reach() * 1.3).log2().ceil().exp2();
        let shadow_texel = 2.0 * half / SHADOW_SIDE as f32;
        let sun = view::look_to_mat4(Vec3::ZERO, -TOWARD_SUN, Vec3::Y);
        let centre =
            (sun.transform_point3(lens.viewpoint.look_at) / shadow_texel).round() * shadow_texel;
        let sun = Mat4::from_translation(-centre) * sun;
        let projection = directx::orthographic(-half, half, -half, half, -3.0 * half, 3.0 * half);
        let sun_frame = View::new(sun, projection, [SHADOW_SIDE; 2]).uniform();
        queue.write_buffer(&self.sun_frame, 0, bytemuck::bytes_of(&sun_frame));

        let world_to_shadow = projection * sun;
        let lamp_count = lamps.len() as u32;
        let reach = lens.reach();
        let mut uniform = SceneryUniform {
            world_to_shadow,
            lamp_count,
            shadow_texel,
            reach,
            ..SceneryUniform::zeroed()
        };
        uniform.lamps[..lamps.len()].copy_from_slice(lamps);
        queue.write_buffer(&self.uniform, 0, bytemuck::bytes_of(&uniform));
    }

    pub fn cast_shadows(&self, encoder: &mut wgpu::CommandEncoder, renderer: &mut Renderer) {
        let cleared = wgpu::Operations {
            load: wgpu::LoadOp::Clear(1.0),
            store: wgpu::StoreOp::Store,
        };
        let mut pass = super::begin(encoder, None, Some((&self.shadow_map, Some(cleared))));

        pass.set_bind_group(0, &self.sun_group, &[]);
        renderer.models.cast_shadows(&mut pass);
    }

    /// Draws the sky and the ground wherever no mesh was drawn. The ground writes no depth, so a
    /// particle that falls through still shows.
    pub fn draw_backdrop(&self, pass: &mut wgpu::RenderPass, renderer: &Renderer) {
        pass.set_pipeline(&self.backdrop);
        pass.set_bind_group(0, &renderer.frame_group, &[]);
        pass.set_bind_group(1, &renderer.frame_group, &[]);
        pass.set_bind_group(2, &self.group, &[]);
        pass.draw(0..3, 0..1);
    }
}
