//! The sky, the ground and the light that falls on things.

use bytemuck::{Pod, Zeroable};
use glam::camera::rh::{proj::directx, view};
use glam::{Mat4, Vec3, Vec4};
use wgpu::{
    BindGroup, BindingResource, Buffer, BufferUsages, CompareFunction, Device, RenderPipeline,
    TextureView,
};

use super::{DEPTH, HDR, Lens};
use crate::render::bindings::{self, PipelineBuilder};
use crate::render::models::pipelines::SHADOW_DEPTH;
use crate::render::pipelines::{FRAME_WGSL, Shading};
use crate::render::{Renderer, View, options::FrameUniform};

const SCENERY_WGSL: &str = include_str!("scenery.wgsl");
const SHADOW_SIDE: u32 = 2048;

/// The light of one time of day.
pub(super) struct Sky {
    toward_sun: Vec3,
    sunlight: Vec3,
    ambient: Vec3,
    zenith: Vec3,
    /// The colour of the horizon, at its dimmest and at its brightest.
    haze: [Vec3; 2],
}

pub(super) const DUSK: Sky = Sky {
    toward_sun: Vec3::new(-0.48, 0.64, 0.6),
    sunlight: Vec3::new(0.38, 0.39, 0.42),
    ambient: Vec3::new(0.08, 0.125, 0.21),
    zenith: Vec3::new(0.002, 0.004, 0.013),
    haze: [
        Vec3::new(0.015, 0.028, 0.058),
        Vec3::new(0.024, 0.048, 0.09),
    ],
};

pub(super) const NOON: Sky = Sky {
    toward_sun: Vec3::new(-0.36, 0.8, 0.48),
    sunlight: Vec3::new(1.7, 1.5, 1.15),
    ambient: Vec3::new(0.45, 0.5, 0.62),
    zenith: Vec3::new(0.07, 0.19, 0.55),
    haze: [Vec3::new(0.42, 0.54, 0.72), Vec3::new(0.52, 0.62, 0.76)],
};

impl Sky {
    pub fn light<'a>(&self, view: View<'a>) -> View<'a> {
        view.with_light(self.toward_sun, self.sunlight, self.ambient)
    }
}

/// This must match `SceneryUniform` in `scenery.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct SceneryUniform {
    world_to_shadow: Mat4,
    haze: [Vec4; 2],
    zenith: Vec3,
    shadow_texel: f32,
    reach: f32,
    padding: [f32; 3],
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
                    "const SRGB = false; const OVERDRAW = false;",
                    FRAME_WGSL,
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

    pub fn prepare(&self, queue: &wgpu::Queue, lens: &Lens, sky: &Sky) {
        // The shadow map moves by whole texels and grows by doubling, so that its edges do not
        // crawl.
        let half = (lens.reach() * 1.3).log2().ceil().exp2();
        let shadow_texel = 2.0 * half / SHADOW_SIDE as f32;
        let sun = view::look_to_mat4(Vec3::ZERO, -sky.toward_sun, Vec3::Y);
        let centre =
            (sun.transform_point3(lens.viewpoint.look_at) / shadow_texel).round() * shadow_texel;
        let sun = Mat4::from_translation(-centre) * sun;
        let projection = directx::orthographic(-half, half, -half, half, -3.0 * half, 3.0 * half);
        let sun_frame = View::new(sun, projection, [SHADOW_SIDE; 2]).uniform(&mut []);
        queue.write_buffer(&self.sun_frame, 0, bytemuck::bytes_of(&sun_frame));

        let uniform = SceneryUniform {
            world_to_shadow: projection * sun,
            haze: sky.haze.map(|color| color.extend(0.0)),
            zenith: sky.zenith,
            shadow_texel,
            reach: lens.reach(),
            padding: [0.0; 3],
        };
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
