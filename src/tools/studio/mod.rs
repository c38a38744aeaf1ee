//! The look of the viewer and of `flak render`: a stage at dusk, in high dynamic range.

mod glow;
mod lens;
#[cfg(feature = "cli")]
mod offscreen;
mod post;
mod scenery;

use glam::Vec3;
use wgpu::{
    CommandEncoder, Device, LoadOp, Operations, Queue, StoreOp, TextureFormat, TextureUsages,
    TextureView,
};

pub(crate) use lens::Lens;
#[cfg(feature = "cli")]
pub use offscreen::Offscreen;

use crate::assets::Model;
use crate::draw::{Batch, Bounds, Geometry, MeshInstance, Meshes};
use crate::render::{Renderer, Target, View, bindings};
use crate::tools::scene::Stage;
use post::PostProcess;
use scenery::Scenery;

const HDR: TextureFormat = TextureFormat::Rgba16Float;
const DEPTH: TextureFormat = TextureFormat::Depth32Float;

/// Turns a stage into a finished picture.
pub(crate) struct Studio {
    device: Device,
    queue: Queue,
    samples: u32,
    /// Whether a pass can test against depth and sample it at once, as soft sprites need.
    shares_depth: bool,
    renderer: Renderer,
    scenery: Scenery,
    post: PostProcess,
    targets: Option<RenderTargets>,
}

/// The textures whose size is the picture's.
struct RenderTargets {
    size: [u32; 2],
    multisampled: Option<TextureView>,
    light: TextureView,
    depth: TextureView,
    post_targets: post::PostTargets,
}

impl Studio {
    pub fn new(adapter: &wgpu::Adapter, device: &Device, queue: &Queue, antialias: bool) -> Self {
        let flags = adapter.get_downlevel_capabilities().flags;
        let shares_depth = flags.contains(wgpu::DownlevelFlags::READ_ONLY_DEPTH_STENCIL);
        let samples = if antialias && shares_depth { 4 } else { 1 };
        let scenery = Scenery::new(device, samples);
        let target = Target::new(HDR)
            .with_depth(DEPTH)
            .with_samples(samples)
            .with_reversed_depth();
        let renderer = Renderer::shaded(device, queue, target, scenery.shading());
        let post = PostProcess::new(device);
        Self {
            device: device.clone(),
            queue: queue.clone(),
            samples,
            shares_depth,
            renderer,
            scenery,
            post,
            targets: None,
        }
    }

    /// Draws the stage, and gives the picture as `Rgba8Unorm` that holds sRGB values.
    pub fn shoot(&mut self, stage: &mut Stage, lens: &Lens) -> TextureView {
        let targets = self
            .targets
            .take()
            .filter(|old| old.size == lens.size)
            .unwrap_or_else(|| self.targets(lens.size));
        let props = props(stage);
        let mut batches: Vec<Batch> = props.iter().map(prop_batch).collect();
        batches.extend(stage.engine_mut().draw(&lens.camera()));

        let view = scenery::lit(View::new(lens.view(), lens.projection(), lens.size));
        let view = if self.shares_depth {
            view.with_scene_depth(&targets.depth)
        } else {
            view
        };
        self.scenery
            .prepare(&self.queue, lens, &glow::lamps(&batches));
        self.renderer.prepare(&view, batches);

        let mut encoder = self.device.create_command_encoder(&Default::default());
        self.scenery.cast_shadows(&mut encoder, &mut self.renderer);
        self.paint(&mut encoder, &targets);
        self.post.develop(&mut encoder, &targets.post_targets);
        self.queue.submit([encoder.finish()]);
        self.targets.insert(targets).post_targets.picture.clone()
    }

    fn paint(&self, encoder: &mut CommandEncoder, targets: &RenderTargets) {
        let color = targets.multisampled.as_ref().unwrap_or(&targets.light);
        let cleared = Operations {
            load: LoadOp::Clear(0.0),
            store: StoreOp::Store,
        };
        let mut pass = begin(
            encoder,
            Some(attach(color, CLEAR)),
            Some((&targets.depth, Some(cleared))),
        );
        self.renderer.draw_opaque(&mut pass);
        self.scenery.draw_backdrop(&mut pass, &self.renderer);
        drop(pass);

        let resolve_target = targets.multisampled.as_ref().map(|_| &targets.light);
        let color = wgpu::RenderPassColorAttachment {
            resolve_target,
            ..attach(color, LoadOp::Load)
        };
        let kept = (!self.shares_depth).then_some(Operations {
            load: LoadOp::Load,
            ..cleared
        });
        self.renderer.draw_transparent(&mut begin(
            encoder,
            Some(color),
            Some((&targets.depth, kept)),
        ));
    }

    fn targets(&self, size: [u32; 2]) -> RenderTargets {
        let light = attachment(&self.device, size, HDR, 1);
        RenderTargets {
            size,
            multisampled: (self.samples > 1)
                .then(|| attachment(&self.device, size, HDR, self.samples)),
            depth: attachment(&self.device, size, DEPTH, self.samples),
            post_targets: self.post.post_targets(&self.device, &light, size),
            light,
        }
    }
}

fn props(stage: &Stage) -> Vec<(Model, MeshInstance)> {
    let drawn = stage.props().filter_map(|prop| {
        let position = prop.position.into();
        let rotation = prop.rotation.into();
        Some((
            prop.model?.clone(),
            MeshInstance {
                position,
                scale: 1.0,
                rotation,
                color: prop.color.into(),
            },
        ))
    });
    drawn.collect()
}

fn prop_batch((model, instance): &(Model, MeshInstance)) -> Batch<'_> {
    let centre = Vec3::from(instance.position);
    let bounds = Bounds {
        min: centre - model.radius(),
        max: centre + model.radius(),
    };
    Batch {
        name: "prop",
        bounds,
        geometry: Geometry::Meshes(Meshes {
            instances: std::slice::from_ref(instance),
            model,
        }),
    }
}

const CLEAR: LoadOp<wgpu::Color> = LoadOp::Clear(wgpu::Color::BLACK);

/// A texture to draw into and then read.
fn attachment(
    device: &Device,
    size: [u32; 2],
    format: TextureFormat,
    sample_count: u32,
) -> TextureView {
    let mut usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
    usage.set(TextureUsages::COPY_SRC, format == post::PICTURE);
    let descriptor = wgpu::TextureDescriptor {
        sample_count,
        usage,
        ..bindings::flat_texture(size, format)
    };
    device
        .create_texture(&descriptor)
        .create_view(&Default::default())
}

fn attach(view: &TextureView, load: LoadOp<wgpu::Color>) -> wgpu::RenderPassColorAttachment<'_> {
    let ops = Operations {
        load,
        store: StoreOp::Store,
    };
    wgpu::RenderPassColorAttachment {
        view,
        depth_slice: None,
        resolve_target: None,
        ops,
    }
}

fn begin<'a>(
    encoder: &'a mut CommandEncoder,
    color: Option<wgpu::RenderPassColorAttachment>,
    depth: Option<(&TextureView, Option<Operations<f32>>)>,
) -> wgpu::RenderPass<'a> {
    let colors = [color];
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &colors[..usize::from(colors[0].is_some())],
        depth_stencil_attachment: depth.map(|(view, depth_ops)| {
            wgpu::RenderPassDepthStencilAttachment {
                view,
                depth_ops,
                stencil_ops: None,
            }
        }),
        ..Default::default()
    })
}
