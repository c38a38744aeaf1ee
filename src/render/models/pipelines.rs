//! The pipelines that draw parts of models, each compiled when it is first needed.

use std::collections::BTreeMap;

use wgpu::{
    BindGroupLayout, CompareFunction, Device, Face, RenderPipeline, VertexBufferLayout,
    VertexStepMode, vertex_attr_array,
};

use crate::assets::PartVertex;
use crate::draw::MeshInstance;
use crate::render::Target;
use crate::render::bindings::{self, PipelineBuilder};
use crate::render::pipelines::{FRAME_WGSL, Shading};

/// The format of the depth that shadows are cast into.
pub(crate) const SHADOW_DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

pub(in crate::render) const PART_BUFFERS: &[Option<VertexBufferLayout>] = &[
    Some(VertexBufferLayout {
        array_stride: size_of::<MeshInstance>() as u64,
        step_mode: VertexStepMode::Instance,
        attributes: &vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Float32x4],
    }),
    Some(VertexBufferLayout {
        array_stride: size_of::<PartVertex>() as u64,
        step_mode: VertexStepMode::Vertex,
        attributes: &vertex_attr_array![
            3 => Float32x3, 4 => Float32x3, 5 => Float32x2, 6 => Float32x4, 7 => Float32x3,
            8 => Float32x2
        ],
    }),
];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Pass {
    Shadow,
    Solid,
    Translucent,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Sides {
    Front,
    Back,
    Both,
}

/// All that differs from one pipeline to another.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Variant {
    pub pass: Pass,
    pub sides: Sides,
    pub is_cut_out: bool,
    pub is_blended: bool,
    pub is_unlit: bool,
    pub has_base_map: bool,
    pub has_emissive_map: bool,
}

pub(super) struct PartPipelines {
    device: Device,
    target: Target,
    /// The frame's, the part's, and the shading's if it has one.
    layouts: Vec<BindGroupLayout>,
    shading_wgsl: &'static str,
    built: BTreeMap<Variant, RenderPipeline>,
}

impl PartPipelines {
    pub fn new(
        device: &Device,
        target: Target,
        layouts: [&BindGroupLayout; 2],
        shading: &Shading,
    ) -> Self {
        let lighting = shading.resources.as_ref().map(|both| &both.0);
        Self {
            device: device.clone(),
            target,
            layouts: layouts.into_iter().chain(lighting).cloned().collect(),
            shading_wgsl: shading.wgsl,
            built: BTreeMap::new(),
        }
    }

    pub fn get(&mut self, variant: Variant) -> RenderPipeline {
        if let Some(pipeline) = self.built.get(&variant) {
            return pipeline.clone();
        }
        let pipeline = self.build(variant);
        self.built.insert(variant, pipeline.clone());
        pipeline
    }

    fn build(&self, variant: Variant) -> RenderPipeline {
        let constants = [
            ("TEXTURED", variant.has_base_map),
            ("GLOW_TEXTURED", variant.has_emissive_map),
            ("CUT_OUT", variant.is_cut_out),
            ("BLENDED", variant.is_blended),
            ("UNLIT", variant.is_unlit),
        ];
        let constants = constants.map(|(name, value)| format!("const {name} = {value};"));
        let sources = [
            &self.target.constants(),
            &constants.concat(),
            FRAME_WGSL,
            include_str!("part.wgsl"),
            self.shading_wgsl,
        ];
        let module = bindings::shader(&self.device, &sources);
        let groups: Vec<_> = self.layouts.iter().map(Some).collect();
        let primitive = wgpu::PrimitiveState {
            cull_mode: match variant.sides {
                Sides::Front => Some(Face::Back),
                Sides::Back => Some(Face::Front),
                Sides::Both => None,
            },
            ..Default::default()
        };
        let shared = PipelineBuilder {
            groups: &groups,
            buffers: PART_BUFFERS,
            primitive,
            ..Default::default()
        };
        let is_solid = variant.pass == Pass::Solid;
        let blend = (!is_solid).then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        let builder = match variant.pass {
            Pass::Shadow => PipelineBuilder {
                groups: &groups[..2],
                depth: Some(bindings::depth_test(
                    SHADOW_DEPTH,
                    CompareFunction::Less,
                    true,
                )),
                depth_only_fragment: variant.is_cut_out.then_some("cut_out_shadow"),
                ..shared
            },
            Pass::Solid | Pass::Translucent => PipelineBuilder {
                depth: self.target.depth_test(is_solid),
                samples: self.target.samples,
                fragment: Some(("fragment", bindings::color_target(self.target.color, blend))),
                ..shared
            },
        };
        builder.build(&self.device, &module)
    }
}
