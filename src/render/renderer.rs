//! Turns batches into draw calls.

use wgpu::{BindGroup, BindingResource, BufferUsages, Device, Queue, RenderPass, RenderPipeline};

use super::materials::{MaterialUniform, Materials};
use super::models::Models;
use super::options::FrameUniform;
use super::pipelines::{PipelineKind, Pipelines, Shading};
use super::stream::{BufferRange, StreamBuffer};
use super::{Target, View, bindings};
use crate::draw::{
    Batch, Geometry, Meshes, RibbonVertex, Ribbons, SpriteInstance, SpriteShape, Sprites,
};

/// Draws batches into a pass of yours, with one call for each.
///
/// It holds one frame: submit what was drawn before the next [`prepare`](Self::prepare), or keep a
/// renderer for each view. Drawing changes the pass's pipeline, its bind groups 0 to 2, and its
/// vertex and index buffers.
pub struct Renderer {
    device: Device,
    queue: Queue,
    pub(super) pipelines: Pipelines,
    materials: Materials,
    vertices: StreamBuffer,
    indices: StreamBuffer,
    frame_uniform: wgpu::Buffer,
    pub(crate) frame_group: BindGroup,
    pub(crate) models: Models,
    transparent: Vec<DrawCall>,
}

/// The state that a call is drawn in.
#[derive(Clone)]
struct DrawState {
    pipeline: RenderPipeline,
    material: BindGroup,
    /// The lighting of meshes, or the depth behind soft sprites.
    surroundings: Option<BindGroup>,
}

struct DrawCall {
    state: DrawState,
    /// Instances, or a ribbon's vertices.
    streamed: BufferRange,
    /// A model's vertices, or the shapes of sprites.
    model: Option<BufferRange>,
    indices: Option<BufferRange>,
    corners: u32,
    instances: u32,
}

impl DrawCall {
    /// Draws it with whatever pipeline and groups the pass has.
    pub fn draw_geometry(&self, pass: &mut RenderPass) {
        pass.set_vertex_buffer(0, self.streamed.slice());
        if let Some(model) = &self.model {
            pass.set_vertex_buffer(1, model.slice());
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
        let materials = Materials::new(device, queue);
        let pipelines = Pipelines::new(device, target, materials.layout.clone(), shading);
        let models = Models::new(
            device,
            queue,
            target,
            &pipelines.frame_layout,
            &pipelines.shading,
        );
        let frame_uniform =
            bindings::buffer(device, size_of::<FrameUniform>(), BufferUsages::UNIFORM);
        Self {
            device: device.clone(),
            queue: queue.clone(),
            vertices: StreamBuffer::new(device, queue, BufferUsages::VERTEX),
            indices: StreamBuffer::new(device, queue, BufferUsages::INDEX),
            frame_group: bindings::group(
                device,
                &pipelines.frame_layout,
                [frame_uniform.as_entire_binding()],
            ),
            frame_uniform,
            pipelines,
            materials,
            models,
            transparent: Vec::new(),
        }
    }

    /// Uploads a frame's batches, and any texture or model that is new. Those that go unused for
    /// 1,800 frames are freed. A batch too large for one of the device's buffers takes several
    /// calls.
    pub fn prepare<'a>(&mut self, view: &View, batches: impl IntoIterator<Item = Batch<'a>>) {
        self.models.begin_frame();
        self.transparent.clear();
        self.materials.begin_frame();
        self.vertices.begin_frame();
        self.indices.begin_frame();
        self.queue
            .write_buffer(&self.frame_uniform, 0, bytemuck::bytes_of(&view.uniform()));
        let scene_depth = view.scene_depth.map(|depth| {
            let multisampled = depth.texture().sample_count() > 1;
            let layout = &self.pipelines.depth_layouts[usize::from(multisampled)];
            let group =
                bindings::group(&self.device, layout, [BindingResource::TextureView(depth)]);
            (multisampled, group)
        });
        for batch in batches {
            match batch.geometry {
                // Meshes out of sight may still cast shadows into it.
                Geometry::Meshes(meshes) => self.add_meshes(meshes),
                _ if !view.may_show(batch.bounds) => {}
                Geometry::Sprites(sprites) => self.add_sprites(sprites, scene_depth.clone()),
                Geometry::Ribbons(ribbons) => self.add_ribbons(ribbons),
                Geometry::MeshSprites(_) | Geometry::Lights(_) => {}
            }
        }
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
    }

    /// The second half of [`draw`](Self::draw): sprites, ribbons and translucent meshes. They never
    /// write depth, so this pass can have `depth_ops: None` and lend its depth to
    /// [`View::with_scene_depth`].
    pub fn draw_transparent(&self, pass: &mut RenderPass) {
        self.replay(&self.transparent, pass);
    }

    fn replay(&self, calls: &[DrawCall], pass: &mut RenderPass) {
        pass.set_bind_group(0, &self.frame_group, &[]);
        for call in calls {
            pass.set_pipeline(&call.state.pipeline);
            pass.set_bind_group(1, &call.state.material, &[]);
            pass.set_bind_group(2, call.state.surroundings.as_ref(), &[]);
            call.draw_geometry(pass);
        }
    }

    fn add_meshes(&mut self, meshes: Meshes) {
        self.models.add(meshes, &mut self.vertices, |call| {
            self.transparent.push(DrawCall {
                state: DrawState {
                    pipeline: call.pipeline,
                    material: call.material,
                    surroundings: call.lighting,
                },
                streamed: call.instances,
                model: Some(call.vertices),
                indices: Some(call.indices),
                corners: call.index_count,
                instances: call.instance_count,
            });
        });
    }

    fn add_sprites(&mut self, sprites: Sprites, scene_depth: Option<(bool, BindGroup)>) {
        let (multisampled, surroundings) = scene_depth.filter(|_| sprites.soft > 0.0).unzip();
        let shaped = !sprites.shapes.is_empty();
        let kind = multisampled.map_or(PipelineKind::Sprites { shaped }, |multisampled| {
            PipelineKind::SoftSprites {
                shaped,
                multisampled,
            }
        });
        let state = DrawState {
            pipeline: self.pipelines.get(kind, sprites.texture.is_some()),
            material: self
                .materials
                .group(sprites.texture, MaterialUniform::of_sprites(&sprites)),
            surroundings,
        };
        let limit = self.vertices.limit::<SpriteInstance>();
        let mut shapes = sprites.shapes.chunks(limit);
        for chunk in sprites.instances.chunks(limit) {
            let state = state.clone();
            let streamed = self.vertices.push(chunk);
            let instances = chunk.len() as u32;
            let model = Some(
                self.vertices
                    .push(shapes.next().unwrap_or(&[SpriteShape::PLAIN])),
            );
            self.transparent.push(DrawCall {
                state,
                streamed,
                model,
                indices: None,
                corners: 4,
                instances,
            });
        }
    }

    fn add_ribbons(
        &mut self,
        Ribbons {
            vertices,
            indices,
            texture,
            blend,
            ..
        }: Ribbons,
    ) {
        let pipeline = self.pipelines.get(PipelineKind::Ribbons, texture.is_some());
        let state = DrawState {
            pipeline,
            material: self
                .materials
                .group(texture, MaterialUniform::blended(blend)),
            surroundings: None,
        };
        let mut add = |streamed, indices, corners: usize| {
            let state = state.clone();
            let corners = corners as u32;
            self.transparent.push(DrawCall {
                state,
                streamed,
                model: None,
                indices,
                corners,
                instances: 1,
            });
        };
        let limit = self.vertices.limit::<RibbonVertex>();
        if vertices.len() <= limit && (1..=self.indices.limit::<u32>()).contains(&indices.len()) {
            return add(
                self.vertices.push(vertices),
                Some(self.indices.push(indices)),
                indices.len(),
            );
        }
        // The ribbons do not fit in one buffer. Without indices, they can be split between any two
        // triangles.
        for chunk in indices.chunks(limit / 3 * 3) {
            let corners: Vec<RibbonVertex> = chunk
                .iter()
                .map(|&index| vertices[index as usize])
                .collect();
            add(self.vertices.push(&corners), None, corners.len());
        }
    }
}

impl std::fmt::Debug for Renderer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "Renderer({} draw calls)",
            self.models.solid_calls() + self.transparent.len()
        )
    }
}
