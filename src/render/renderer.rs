//! Turns batches into draw calls.

use glam::Vec3;
use wgpu::{BindGroup, BufferUsages, Device, Queue, RenderPass, RenderPipeline};

use super::models::Models;
use super::options::FrameUniform;
use super::particles::MaterialStates;
use super::pipelines::Shading;
use super::stream::{BufferRange, StreamBuffer};
use super::textures::Textures;
use super::{Layer, Target, View, bindings};
use crate::draw::{Batch, Bounds, Geometry, Meshes, PointLight};

/// Draws batches into a pass of yours, with one call for each.
///
/// It holds one frame: submit what was drawn before the next [`prepare`](Self::prepare), or keep a
/// renderer for each view. Drawing changes the pass's pipeline, its bind groups 0 to 2, and its
/// vertex and index buffers.
pub struct Renderer {
    queue: Queue,

    pub(super) textures: Textures,
    pub(super) states: MaterialStates,
    pub(super) vertices: StreamBuffer,
    pub(super) indices: StreamBuffer,
    lights: Vec<PointLight>,
    frame_uniform: wgpu::Buffer,
    pub(crate) frame_group: BindGroup,
    pub(crate) models: Models,

    /// The opaque fragments of mesh sprites.
    pub(super) solid_sprites: Vec<DrawCall>,
    pub(super) transparent: Vec<DrawCall>,
}

/// The state that a call is drawn in.
#[derive(Clone)]
pub(super) struct DrawState {
    pub pipeline: RenderPipeline,
    pub material: BindGroup,
    /// The lighting of meshes, or the depth and colour behind a material.
    pub surroundings: Option<BindGroup>,
    pub distorts: bool,
}

pub(super) struct DrawCall {
    pub state: DrawState,
    /// Instances, or a ribbon's vertices.
    pub streamed: BufferRange,
    /// A model's vertices, the shapes of quads, or the material states of a ribbon.
    pub model: Option<BufferRange>,
    /// The material states of instances.
    pub states: Option<BufferRange>,
    pub indices: Option<BufferRange>,
    pub corners: u32,
    pub instances: u32,
}

impl DrawCall {
    pub(super) fn distorts(&self) -> bool {
        self.state.distorts
    }

    /// The pass must have the frame in group 0.
    fn draw(&self, pass: &mut RenderPass) {
        pass.set_pipeline(&self.state.pipeline);
        pass.set_bind_group(1, &self.state.material, &[]);
        pass.set_bind_group(2, self.state.surroundings.as_ref(), &[]);
        pass.set_vertex_buffer(0, self.streamed.slice());
        if let Some(model) = &self.model {
            pass.set_vertex_buffer(1, model.slice());
        }
        if let Some(states) = &self.states {
            pass.set_vertex_buffer(2, states.slice());
        }
        match &self.indices {
            Some(indices) => {
                pass.set_index_buffer(indices.slice(), wgpu::IndexFormat::Uint32);
                pass.draw_indexed(0..self.corners, 0, 0..self.instances);
            }
            None => pass.draw(0..self.corners, 0..self.instances),
        }
    }
}

impl Renderer {
    /// A renderer for passes whose attachments match `target`. It needs no optional features of the
    /// device.
    pub fn new(device: &Device, queue: &Queue, target: Target) -> Self {
        Self::shaded(
            device,
            queue,
            target,
            Shading {
                wgsl: include_str!("shaders/sunlit.wgsl"),
                resources: None,
            },
        )
    }

    pub(crate) fn shaded(device: &Device, queue: &Queue, target: Target, shading: Shading) -> Self {
        let frame_layout = bindings::layout(device, &[bindings::UNIFORM]);
        let models = Models::new(device, target, &frame_layout, &shading);
        let frame_uniform =
            bindings::buffer(device, size_of::<FrameUniform>(), BufferUsages::UNIFORM);
        let mut textures = Textures::new(device, queue);
        Self {
            queue: queue.clone(),
            states: MaterialStates::new(device, target, &frame_layout, &mut textures),
            textures,
            lights: Vec::new(),
            vertices: StreamBuffer::new(device, queue, BufferUsages::VERTEX),
            indices: StreamBuffer::new(device, queue, BufferUsages::INDEX),
            frame_group: bindings::group(
                device,
                &frame_layout,
                [frame_uniform.as_entire_binding()],
            ),
            frame_uniform,

            models,

            solid_sprites: Vec::new(),
            transparent: Vec::new(),
        }
    }

    /// Uploads a frame's batches, and any texture or model that is new. Those that go unused for
    /// 1,800 frames are freed. A batch too large for one of the device's buffers takes several
    /// calls.
    pub fn prepare<'a>(&mut self, view: &View, batches: impl IntoIterator<Item = Batch<'a>>) {
        self.models.begin_frame();

        self.solid_sprites.clear();
        self.transparent.clear();
        self.lights.clear();

        self.textures.begin_frame();
        self.states.begin_frame(view, &mut self.textures);
        self.vertices.begin_frame();
        self.indices.begin_frame();
        let may_show = view.visibility();
        let reaches_view = |light: &&PointLight| {
            let centre = Vec3::from(light.position);
            may_show(Bounds {
                min: centre - light.radius,
                max: centre + light.radius,
            })
        };
        for batch in batches {
            match batch.geometry {
                // Meshes out of sight may still cast shadows into it.
                Geometry::Meshes(meshes) => self.add_meshes(meshes),
                _ if !may_show(batch.bounds) => {}
                Geometry::Sprites(sprites) => self.add_sprites(sprites),
                Geometry::Ribbons(ribbons) => self.add_ribbons(ribbons),
                Geometry::MeshSprites(sprites) => self.add_mesh_sprites(sprites),
                Geometry::Lights(lights) => self
                    .lights
                    .extend(lights.instances.iter().filter(reaches_view)),
            }
        }
        let uniform = view.uniform(&mut self.lights);
        self.queue
            .write_buffer(&self.frame_uniform, 0, bytemuck::bytes_of(&uniform));
    }

    /// Draws all that was prepared. Call it after your own opaque geometry.
    pub fn draw(&self, pass: &mut RenderPass) {
        self.draw_opaque(pass);
        self.draw_transparent(pass);
    }

    /// The first half of [`draw`](Self::draw): the solid meshes, which write depth.
    pub fn draw_opaque(&self, pass: &mut RenderPass) {
        pass.set_bind_group(0, &self.frame_group, &[]);
        self.models.draw_solid(pass);
        self.replay(self.solid_sprites.iter(), pass);
    }

    /// The second half of [`draw`](Self::draw): sprites, ribbons and translucent meshes. They never
    /// write depth, so this pass can have `depth_ops: None` and lend its depth to
    /// [`View::with_scene_depth`]. Distortions are drawn first, and so bend only what is opaque.
    pub fn draw_transparent(&self, pass: &mut RenderPass) {
        Layer::new(self, &self.transparent).draw(pass);
    }

    /// [`draw_transparent`](Self::draw_transparent) in one to four parts, so that distortions bend
    /// the particles behind them too. Before each that [distorts](Layer::distorts), copy the
    /// picture to the texture that was given to [`View::with_scene_color`].
    pub fn layers(&self) -> impl ExactSizeIterator<Item = Layer<'_>> {
        Layer::new(self, &self.transparent).split()
    }

    pub(super) fn replay<'a>(
        &self,
        calls: impl Iterator<Item = &'a DrawCall>,
        pass: &mut RenderPass,
    ) {
        pass.set_bind_group(0, &self.frame_group, &[]);
        calls.for_each(|call| call.draw(pass));
    }

    fn add_meshes(&mut self, meshes: Meshes) {
        self.models
            .add(meshes, &mut self.vertices, &mut self.textures, |call| {
                self.transparent.push(DrawCall {
                    state: DrawState {
                        pipeline: call.pipeline,
                        material: call.material,
                        surroundings: call.lighting,
                        distorts: false,
                    },
                    streamed: call.instances,
                    model: Some(call.vertices),
                    states: None,
                    indices: Some(call.indices),
                    corners: call.index_count,
                    instances: call.instance_count,
                });
            });
    }
}

impl std::fmt::Debug for Renderer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "Renderer({} draw calls)",
            self.models.solid_calls() + self.solid_sprites.len() + self.transparent.len()
        )
    }
}
