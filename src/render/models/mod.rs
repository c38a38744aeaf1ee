//! Draws lit models, part by part.

pub(crate) mod pipelines;
mod uploads;

use wgpu::{BindGroup, BindGroupLayout, Device, RenderPass, RenderPipeline};

use super::Target;
use super::pipelines::Shading;
use super::stream::{BufferRange, StreamBuffer};
use super::textures::Textures;
use crate::assets::{AlphaMode, Model, Part};
use crate::draw::{MeshInstance, Meshes};
pub(super) use pipelines::PART_BUFFERS;
use pipelines::{PartPipelines, Pass, Sides, Variant};
use uploads::{GpuPart, Uploads};

/// Holds the models that are in use, and one frame's calls for their solid parts.
pub(crate) struct Models {
    uploads: Uploads,
    pipelines: PartPipelines,
    lighting: Option<BindGroup>,
    solid: Vec<(Variant, PartCall)>,
}

/// Draws copies of one part.
pub(super) struct PartCall {
    pub pipeline: RenderPipeline,
    pub material: BindGroup,
    pub lighting: Option<BindGroup>,
    pub instances: BufferRange,
    pub instance_count: u32,
    pub vertices: BufferRange,
    pub indices: BufferRange,
    pub index_count: u32,
}

impl Models {
    pub(super) fn new(
        device: &Device,

        target: Target,
        frame_layout: &BindGroupLayout,
        shading: &Shading,
    ) -> Self {
        let uploads = Uploads::new(device);
        let layouts = [frame_layout, uploads.layout()];
        Self {
            pipelines: PartPipelines::new(device, target, layouts, shading),
            uploads,
            lighting: shading.resources.as_ref().map(|both| both.1.clone()),
            solid: Vec::new(),
        }
    }

    pub(super) fn begin_frame(&mut self) {
        self.uploads.begin_frame();
        self.solid.clear();
    }

    /// Keeps the calls that write depth. The others must take their turn among the sprites, so
    /// they go to `add_translucent`.
    pub(super) fn add(
        &mut self,
        meshes: Meshes,
        stream: &mut StreamBuffer,
        textures: &mut Textures,
        mut add_translucent: impl FnMut(PartCall),
    ) {
        let is_fading = meshes.instances.iter().any(|mesh| mesh.color[3] < 1.0);
        let uploaded = self.uploads.parts(meshes.model, textures);
        for chunk in meshes.instances.chunks(stream.limit::<MeshInstance>()) {
            let instances = stream.push(chunk);
            for (part, gpu) in meshes.model.parts().iter().zip(uploaded) {
                let Some(gpu) = gpu else { continue };
                for variant in variants(part, gpu.has_solid_areas, is_fading) {
                    let call = PartCall {
                        pipeline: self.pipelines.get(variant),
                        material: gpu.group.clone(),
                        lighting: self.lighting.clone(),
                        instances: instances.clone(),
                        instance_count: chunk.len() as u32,
                        vertices: gpu.vertices.clone(),
                        indices: gpu.indices.clone(),
                        index_count: part.indices.len() as u32,
                    };
                    match variant.pass {
                        Pass::Translucent => add_translucent(call),
                        _ => self.solid.push((variant, call)),
                    }
                }
            }
        }
    }

    /// The buffers of each part, for another pipeline to draw.
    pub(super) fn parts(&mut self, model: &Model, textures: &mut Textures) -> &[Option<GpuPart>] {
        self.uploads.parts(model, textures)
    }

    pub(super) fn solid_calls(&self) -> usize {
        self.solid.len()
    }

    /// The pass must have the frame in group 0.
    pub(super) fn draw_solid(&self, pass: &mut RenderPass) {
        pass.set_bind_group(2, self.lighting.as_ref(), &[]);
        for (_, call) in &self.solid {
            call.draw(&call.pipeline, pass);
        }
    }

    /// Draws the depth of what is solid into a [`pipelines::SHADOW_DEPTH`]. The pass must have the light's
    /// frame in group 0.
    #[cfg_attr(
        not(any(feature = "cli", feature = "viewer", target_arch = "wasm32")),
        expect(dead_code)
    )]
    pub fn cast_shadows(&mut self, pass: &mut RenderPass) {
        for &(variant, ref call) in &self.solid {
            let pipeline = self.pipelines.get(Variant {
                pass: Pass::Shadow,
                is_unlit: false,
                has_base_map: variant.has_base_map && variant.is_cut_out,
                has_emissive_map: false,
                ..variant
            });
            call.draw(&pipeline, pass);
        }
    }
}

impl PartCall {
    fn draw(&self, pipeline: &RenderPipeline, pass: &mut RenderPass) {
        pass.set_pipeline(pipeline);
        pass.set_bind_group(1, &self.material, &[]);
        pass.set_vertex_buffer(0, self.instances.slice());
        pass.set_vertex_buffer(1, self.vertices.slice());
        pass.set_index_buffer(self.indices.slice(), wgpu::IndexFormat::Uint32);
        pass.draw_indexed(0..self.index_count, 0, 0..self.instance_count);
    }
}

/// The ways in which a part is drawn, in order.
///
/// Exporters mark whole characters and trees as blended for the sake of a few soft edges. So a
/// blended part is drawn solid where it is, which keeps its far side from showing through. Its
/// backs are then blended before its fronts.
fn variants(part: &Part, has_solid_areas: bool, is_fading: bool) -> impl Iterator<Item = Variant> {
    let is_blended = part.alpha == AlphaMode::Blend;
    let solid = Variant {
        pass: Pass::Solid,
        sides: match part.double_sided {
            true => Sides::Both,
            false => Sides::Front,
        },
        is_cut_out: part.alpha != AlphaMode::Opaque,
        is_blended: false,
        is_unlit: part.unlit,
        has_base_map: part.base_map.is_some(),
        has_emissive_map: part.emissive_map.is_some(),
    };
    let translucent = |sides| Variant {
        pass: Pass::Translucent,
        sides,
        is_cut_out: solid.is_cut_out && !is_blended,
        is_blended,
        ..solid
    };
    let shows_through = is_blended || is_fading;
    let passes = [
        (has_solid_areas && !is_fading).then_some(solid),
        (shows_through && part.double_sided).then(|| translucent(Sides::Back)),
        shows_through.then(|| translucent(Sides::Front)),
    ];
    passes.into_iter().flatten()
}
