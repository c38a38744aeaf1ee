//! Bloom and tone mapping.

use wgpu::{
    BindGroup, BindingResource, BlendFactor, CommandEncoder, Device, LoadOp, RenderPipeline,
    TextureView,
};

use super::{CLEAR, HDR, StudioOptions, attach, attachment, begin};
use crate::render::bindings::{self, PipelineBuilder};

const PICTURE: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
/// The blur halves the picture until it is this many pixels high, so that a glow has the same shape
/// at any size.
const SMALLEST_BLUR: u32 = 8;
/// The weight of all the wider levels, when they are blended into a level of the blur.
const WIDER_SHARE: f64 = 0.68;

pub(super) struct PostProcess {
    layout: wgpu::BindGroupLayout,
    sampler: wgpu::Sampler,
    brights: RenderPipeline,
    shrink: RenderPipeline,
    swell: RenderPipeline,
    tone_map: RenderPipeline,
    heat_map: RenderPipeline,
}

/// The textures for one size of picture.
pub(super) struct PostTargets {
    light: BindGroup,
    blurs: Vec<(TextureView, BindGroup)>,
    pub picture: TextureView,
}

impl PostProcess {
    pub fn new(device: &Device) -> Self {
        let layout = bindings::layout(device, &[bindings::IMAGE, bindings::SAMPLER]);
        let module = bindings::shader(device, &[include_str!("post.wgsl")]);
        let pipeline = |entry, inputs: usize, format, blend| {
            let fragment = Some((entry, bindings::color_target(format, blend)));
            PipelineBuilder {
                groups: &[Some(&layout); 2][..inputs],
                fragment,
                ..PipelineBuilder::default()
            }
            .build(device, &module)
        };
        let src_factor = BlendFactor::Constant;
        let dst_factor = BlendFactor::OneMinusConstant;
        let mix = wgpu::BlendComponent {
            src_factor,
            dst_factor,
            operation: wgpu::BlendOperation::Add,
        };
        Self {
            sampler: device
                .create_sampler(&bindings::smooth_sampler(wgpu::AddressMode::ClampToEdge)),
            brights: pipeline("brights", 1, HDR, None),
            shrink: pipeline("shrink", 1, HDR, None),
            swell: pipeline(
                "swell",
                1,
                HDR,
                Some(wgpu::BlendState {
                    color: mix,
                    alpha: mix,
                }),
            ),
            tone_map: pipeline("tone_map", 2, PICTURE, None),
            heat_map: pipeline("heat_map", 1, PICTURE, None),
            layout,
        }
    }

    pub fn post_targets(
        &self,
        device: &Device,
        light: &TextureView,
        size: [u32; 2],
    ) -> PostTargets {
        let input = |view: &TextureView| {
            let resources = [
                BindingResource::TextureView(view),
                BindingResource::Sampler(&self.sampler),
            ];
            bindings::group(device, &self.layout, resources)
        };
        let levels = 1..=(size[1] / SMALLEST_BLUR).max(2).ilog2();
        let blurs =
            levels.map(|level| attachment(device, size.map(|side| (side >> level).max(1)), HDR, 1));
        let blurs = blurs.map(|view| (view.clone(), input(&view))).collect();
        PostTargets {
            light: input(light),
            blurs,
            picture: attachment(device, size, PICTURE, 1),
        }
    }

    pub fn develop(
        &self,
        encoder: &mut CommandEncoder,
        post_targets: &PostTargets,
        options: StudioOptions,
    ) {
        let (bloom, bloom_input) = &post_targets.blurs[0];
        if !options.bloom {
            begin(encoder, Some(attach(bloom, CLEAR)), None);
        }
        let mut filter = |pipeline, inputs: &[&BindGroup], output, load| {
            let mut pass = begin(encoder, Some(attach(output, load)), None);
            pass.set_pipeline(pipeline);
            pass.set_blend_constant(wgpu::Color {
                r: WIDER_SHARE,
                g: WIDER_SHARE,
                b: WIDER_SHARE,
                a: 1.0,
            });
            (0..)
                .zip(inputs)
                .for_each(|(index, input)| pass.set_bind_group(index, *input, &[]));
            pass.draw(0..3, 0..1);
        };
        if options.overdraw {
            return filter(
                &self.heat_map,
                &[&post_targets.light],
                &post_targets.picture,
                CLEAR,
            );
        }
        if options.bloom {
            filter(&self.brights, &[&post_targets.light], bloom, CLEAR);
            for pair in post_targets.blurs.windows(2) {
                filter(&self.shrink, &[&pair[0].1], &pair[1].0, CLEAR);
            }
            for pair in post_targets.blurs.windows(2).rev() {
                filter(&self.swell, &[&pair[1].1], &pair[0].0, LoadOp::Load);
            }
        }
        filter(
            &self.tone_map,
            &[&post_targets.light, bloom_input],
            &post_targets.picture,
            CLEAR,
        );
    }
}
