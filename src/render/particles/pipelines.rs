//! The pipelines of the material, each compiled when it is first needed.

use std::collections::HashMap;

use wgpu::{
    BindGroupLayout, BlendFactor, BlendState, Device, Face, RenderPipeline, VertexStepMode,
    vertex_attr_array,
};

use crate::defs::Blend;
use crate::draw::{MaterialState, RibbonVertex, SpriteInstance, SpriteShape};
use crate::render::models::PART_BUFFERS;
use crate::render::pipelines::{FRAME_WGSL, stream_of};
use crate::render::{Target, bindings};

/// What a pipeline draws, and from which buffers.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Primitive {
    Quads {
        has_shapes: bool,
        has_states: bool,
    },
    Ribbons {
        has_states: bool,
    },
    /// The opaque fragments of mesh sprites, which write depth.
    SolidMeshes,
    Meshes {
        culled: Option<Face>,
        skips_solid: bool,
    },
}

/// All that is settled when a pipeline is compiled, so that a batch pays only for what it uses.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Variant {
    pub primitive: Primitive,
    pub blend: Blend,
    pub is_textured: bool,
    pub has_glow_map: bool,
    pub is_flipbook: bool,
    pub repeats: bool,
    pub is_masked: bool,
    pub is_eroded: bool,
    pub has_noise: bool,
    pub is_lit: bool,
    pub is_soft: bool,
    /// If it reads the scene's depth, whether that is multisampled.
    pub depth: Option<bool>,
}

impl Variant {
    fn constants(&self) -> String {
        let skips_solid = matches!(
            self.primitive,
            Primitive::Meshes {
                skips_solid: true,
                ..
            }
        );
        let flags = [
            ("TEXTURED", self.is_textured),
            ("GLOW_TEXTURED", self.has_glow_map),
            ("FLIPBOOK", self.is_flipbook),
            ("REPEATS", self.repeats),
            ("MASKED", self.is_masked),
            ("ERODED", self.is_eroded),
            ("NOISE", self.has_noise),
            ("LIT", self.is_lit),
            ("SOFT", self.is_soft),
            ("HAS_DEPTH", self.depth.is_some()),
            ("ADDS", self.blend == Blend::Additive),
            ("DISTORTS", self.blend == Blend::Distort),
            ("ONLY_SOLID", self.primitive == Primitive::SolidMeshes),
            ("SKIPS_SOLID", skips_solid),
        ];
        let depth = match self.depth {
            Some(true) => "alias Depth = texture_multisampled_2d<f32>;",
            _ => "alias Depth = texture_2d<f32>;",
        };
        let flags = flags.map(|(name, value)| format!("const {name} = {value};"));
        flags.concat() + depth
    }
}

/// `behind * mix(1, color, alpha)`, from a premultiplied colour.
const MULTIPLY: BlendState = BlendState {
    color: wgpu::BlendComponent {
        src_factor: BlendFactor::Dst,
        dst_factor: BlendFactor::OneMinusSrcAlpha,
        operation: wgpu::BlendOperation::Add,
    },
    alpha: wgpu::BlendComponent {
        src_factor: BlendFactor::Zero,
        dst_factor: BlendFactor::One,
        operation: wgpu::BlendOperation::Add,
    },
};

pub(super) struct MaterialPipelines {
    device: Device,
    target: Target,
    frame_layout: BindGroupLayout,
    pub material_layout: BindGroupLayout,
    /// The layouts of the scene's depth and colour: first without multisampling, and then with it.
    pub scene_layouts: [BindGroupLayout; 2],
    built: HashMap<Variant, RenderPipeline>,
}

impl MaterialPipelines {
    pub fn new(device: &Device, target: Target, frame_layout: &BindGroupLayout) -> Self {
        use bindings::{IMAGE, SAMPLER, UNIFORM};
        // Depth is read as plain floats, which every backend can load.
        let floats = wgpu::TextureSampleType::Float { filterable: false };
        let scene_layout = |multisampled| {
            bindings::layout(
                device,
                &[bindings::texture(floats, multisampled), IMAGE, SAMPLER],
            )
        };
        let material = [&[UNIFORM][..], &[IMAGE, SAMPLER].repeat(4)].concat();
        Self {
            device: device.clone(),
            target,
            frame_layout: frame_layout.clone(),
            material_layout: bindings::layout(device, &material),
            scene_layouts: [false, true].map(scene_layout),
            built: HashMap::new(),
        }
    }

    pub fn get(&mut self, variant: Variant) -> RenderPipeline {
        let known = self.built.get(&variant).cloned();
        let pipeline = known.unwrap_or_else(|| self.build(variant));
        self.built.entry(variant).or_insert(pipeline).clone()
    }

    fn build(&self, variant: Variant) -> RenderPipeline {
        use VertexStepMode::{Instance, Vertex};
        // A record that all share steps the other way from its neighbours. A stride of 0 would not
        // do, since WebGL2 takes that to mean tightly packed.
        let each_instance_if = |is_own| if is_own { Instance } else { Vertex };
        let mut primitive = wgpu::PrimitiveState::default();
        let (source, buffers) = match variant.primitive {
            Primitive::Quads {
                has_shapes,
                has_states,
            } => {
                primitive.topology = wgpu::PrimitiveTopology::TriangleStrip;
                let instance = const { &vertex_attr_array![0 => Float32x4, 1 => Float16x4] };
                let shape = const { &vertex_attr_array![2 => Float32x2, 3 => Sint16x4] };
                let state = const { &vertex_attr_array![4 => Float32x4] };
                let buffers = vec![
                    stream_of::<SpriteInstance>(Instance, instance),
                    stream_of::<SpriteShape>(each_instance_if(has_shapes), shape),
                    stream_of::<MaterialState>(each_instance_if(has_states), state),
                ];
                (include_str!("../shaders/sprite.wgsl"), buffers)
            }
            Primitive::Ribbons { has_states } => {
                let vertex =
                    const { &vertex_attr_array![0 => Float32x3, 1 => Float32x2, 2 => Float32x4] };
                let state = const { &vertex_attr_array![3 => Float32x4] };
                let buffers = vec![
                    stream_of::<RibbonVertex>(Vertex, vertex),
                    stream_of::<MaterialState>(each_instance_if(!has_states), state),
                ];
                (include_str!("../shaders/ribbon.wgsl"), buffers)
            }
            Primitive::SolidMeshes | Primitive::Meshes { .. } => {
                let state = const { &vertex_attr_array![9 => Float32x4] };
                let mut buffers = PART_BUFFERS.to_vec();
                buffers.push(stream_of::<MaterialState>(Instance, state));
                (include_str!("../shaders/mesh_sprite.wgsl"), buffers)
            }
        };
        if let Primitive::Meshes { culled, .. } = variant.primitive {
            primitive.cull_mode = culled;
        }
        let is_solid = variant.primitive == Primitive::SolidMeshes;
        let blend = match variant.blend {
            _ if is_solid => None,
            Blend::Multiply if !self.target.counts_overdraw => Some(MULTIPLY),
            // Additive batches use the same blend, and write an alpha of 0.
            _ => Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING),
        };
        let scene_layout = &self.scene_layouts[usize::from(variant.depth == Some(true))];
        let recipe = bindings::PipelineBuilder {
            groups: &[&self.frame_layout, &self.material_layout, scene_layout].map(Some),
            buffers: &buffers,
            primitive,
            depth: self.target.depth_test(is_solid),
            samples: self.target.samples,
            fragment: Some(("fragment", bindings::color_target(self.target.color, blend))),
            ..Default::default()
        };
        let parts = [
            &self.target.constants(),
            &variant.constants(),
            FRAME_WGSL,
            include_str!("../shaders/material.wgsl"),
            source,
        ];
        recipe.build(&self.device, &bindings::shader(&self.device, &parts))
    }
}
