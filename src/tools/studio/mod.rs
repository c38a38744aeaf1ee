//! The look of the viewer and of `flak render`: a stage, in high dynamic range.

mod lens;
#[cfg(feature = "cli")]
mod offscreen;
mod options;
mod post;
mod scenery;

use glam::Vec3;
use wgpu::{
    CommandEncoder, Device, LoadOp, Operations, Queue, StoreOp, TextureFormat, TextureUsages,
    TextureView,
};

pub use lens::Lens;
#[cfg(feature = "cli")]
pub use offscreen::Offscreen;

pub(crate) use options::StudioOptions;

use crate::assets::Model;
use crate::draw::{Batch, Bounds, Geometry, MeshInstance, Meshes};
use crate::render::{Renderer, Target, View, bindings};
use crate::tools::scene::Stage;
use post::PostProcess;
use scenery::Scenery;

const HDR: TextureFormat = TextureFormat::Rgba16Float;
const DEPTH: TextureFormat = TextureFormat::Depth32Float;

/// Turns a stage into a finished picture.
pub struct Studio {
    /// The systems that are left out.
    pub(crate) hidden: Vec<String>,
    options: StudioOptions,
    figure: Vec<(Model, MeshInstance)>,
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
    /// A copy of `light`, for distortions to read.
    behind: TextureView,
    depth: TextureView,
    post_targets: post::PostTargets,
}

impl Studio {
    /// `antialias` is ignored on an adapter that cannot share depth, such as WebGL2.
    pub fn new(adapter: &wgpu::Adapter, device: &Device, queue: &Queue, antialias: bool) -> Self {
        let flags = adapter.get_downlevel_capabilities().flags;
        let shares_depth = flags.contains(wgpu::DownlevelFlags::READ_ONLY_DEPTH_STENCIL);
        let samples = if antialias && shares_depth { 4 } else { 1 };
        let scenery = Scenery::new(device, samples);
        let renderer = Renderer::shaded(device, queue, target(samples), scenery.shading());
        let post = PostProcess::new(device);
        Self {
            options: StudioOptions::default(),
            hidden: Vec::new(),
            figure: options::figure(),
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

    /// Applies to the pictures from now on.
    #[cfg(all(feature = "cli", feature = "viewer"))]
    pub(crate) fn set_options(&mut self, options: StudioOptions) {
        if options.overdraw != self.options.overdraw {
            let mut target = target(self.samples);
            target.counts_overdraw = options.overdraw;
            self.renderer =
                Renderer::shaded(&self.device, &self.queue, target, self.scenery.shading());
        }
        self.options = options;
    }

    /// Has the next picture drawn into new textures, so that the last one stays as it is.
    #[cfg(all(feature = "cli", feature = "viewer"))]
    pub(crate) fn drop_targets(&mut self) {
        self.targets = None;
    }

    /// Draws the stage, and gives the picture as `Rgba8Unorm` that holds sRGB values.
    pub fn shoot(&mut self, stage: &mut Stage, lens: &Lens) -> TextureView {
        let targets = self
            .targets
            .take()
            .filter(|old| old.size == lens.size)
            .unwrap_or_else(|| self.targets(lens.size));
        let mut props = props(stage);
        if self.options.figure {
            props.extend_from_slice(&self.figure);
        }
        let mut batches: Vec<Batch> = props.iter().map(prop_batch).collect();
        let is_shown = |batch: &Batch| !self.hidden.iter().any(|name| name == batch.name);
        batches.extend(stage.engine_mut().draw(&lens.camera()).filter(is_shown));

        let sky = if self.options.daylight {
            &scenery::NOON
        } else {
            &scenery::DUSK
        };
        let view = sky
            .light(View::new(lens.view(), lens.projection(), lens.size))
            .with_scene_color(&targets.behind);
        let view = if self.shares_depth {
            view.with_scene_depth(&targets.depth)
        } else {
            view
        };
        self.scenery.prepare(&self.queue, lens, sky);
        self.renderer.prepare(&view, batches);

        let mut encoder = self.device.create_command_encoder(&Default::default());
        self.scenery.cast_shadows(&mut encoder, &mut self.renderer);
        self.paint(&mut encoder, &targets);
        self.post
            .develop(&mut encoder, &targets.post_targets, self.options);
        self.queue.submit([encoder.finish()]);
        self.targets.insert(targets).post_targets.picture.clone()
    }

    fn paint(&self, encoder: &mut CommandEncoder, targets: &RenderTargets) {
        let color = targets.multisampled.as_ref().unwrap_or(&targets.light);
        let attach_resolved = |load, resolves: bool| wgpu::RenderPassColorAttachment {
            resolve_target: (resolves && self.samples > 1).then_some(&targets.light),
            ..attach(color, load)
        };
        let cleared = Operations {
            load: LoadOp::Clear(0.0),
            store: StoreOp::Store,
        };
        let distorts_first = self.renderer.layers().take(1).any(|layer| layer.distorts());
        let mut pass = begin(
            encoder,
            Some(attach_resolved(CLEAR, distorts_first)),
            Some((&targets.depth, Some(cleared))),
        );
        self.renderer.draw_opaque(&mut pass);
        self.scenery.draw_backdrop(&mut pass, &self.renderer);
        drop(pass);

        let kept = (!self.shares_depth).then_some(Operations {
            load: LoadOp::Load,
            ..cleared
        });
        // Overdraw is counted from nothing.
        let mut load = if self.options.overdraw {
            CLEAR
        } else {
            LoadOp::Load
        };
        for layer in self.renderer.layers() {
            if layer.distorts() {
                let [from, to] = [&targets.light, &targets.behind].map(TextureView::texture);
                encoder.copy_texture_to_texture(
                    from.as_image_copy(),
                    to.as_image_copy(),
                    to.size(),
                );
            }
            let color = attach_resolved(std::mem::replace(&mut load, LoadOp::Load), true);
            layer.draw(&mut begin(
                encoder,
                Some(color),
                Some((&targets.depth, kept)),
            ));
        }
    }

    fn targets(&self, size: [u32; 2]) -> RenderTargets {
        let light = attachment(&self.device, size, HDR, 1);
        RenderTargets {
            size,
            multisampled: (self.samples > 1)
                .then(|| attachment(&self.device, size, HDR, self.samples)),
            behind: attachment(&self.device, size, HDR, 1),
            depth: attachment(&self.device, size, DEPTH, self.samples),
            post_targets: self.post.post_targets(&self.device, &light, size),
            light,
        }
    }
}

fn target(samples: u32) -> Target {
    Target::new(HDR)
        .with_depth(DEPTH)
        .with_samples(samples)
        .with_reversed_depth()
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
    usage.set(
        TextureUsages::COPY_SRC | TextureUsages::COPY_DST,
        sample_count == 1 && format != DEPTH,
    );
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
