//! The pipelines, each compiled when it is first needed.

use std::collections::BTreeMap;

use wgpu::{
    BindGroup, BindGroupLayout, CompareFunction, Device, RenderPipeline, VertexBufferLayout,
    VertexStepMode,
};
use wgpu::{VertexAttribute, vertex_attr_array};

use super::{Target, bindings};

use crate::draw::{RibbonVertex, SpriteInstance, SpriteShape};

pub(crate) const COMMON_WGSL: &str = include_str!("shaders/common.wgsl");

const fn stream_of<T>(
    mode: VertexStepMode,
    attributes: &[VertexAttribute],
) -> Option<VertexBufferLayout<'_>> {
    Some(VertexBufferLayout {
        array_stride: size_of::<T>() as u64,
        step_mode: mode,
        attributes,
    })
}

const SPRITE_INSTANCES: Option<VertexBufferLayout> = stream_of::<SpriteInstance>(
    VertexStepMode::Instance,
    &vertex_attr_array![0 => Float32x4, 1 => Float16x4],
);
const SHAPE_ATTRIBUTES: &[VertexAttribute] = &vertex_attr_array![2 => Float32x2, 3 => Sint16x4];
/// Two sets of vertex buffer layouts. The first is for plain sprites, which all read one shape at a
/// stride of 0. The second is for sprites that each have their own shape.
const SPRITE_BUFFERS: [&[Option<VertexBufferLayout>]; 2] = [
    &[
        SPRITE_INSTANCES,
        stream_of::<()>(VertexStepMode::Instance, SHAPE_ATTRIBUTES),
    ],
    &[
        SPRITE_INSTANCES,
        stream_of::<SpriteShape>(VertexStepMode::Instance, SHAPE_ATTRIBUTES),
    ],
];
const RIBBON_BUFFERS: &[Option<VertexBufferLayout>] = &[stream_of::<RibbonVertex>(
    VertexStepMode::Vertex,
    &vertex_attr_array![0 => Float32x3, 1 => Float32x2, 2 => Float32x4],
)];

/// What a pipeline draws.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum PipelineKind {
    Ribbons,
    Sprites { shaped: bool },
    SoftSprites { shaped: bool, multisampled: bool },
}

/// How meshes are lit: WGSL that defines `shade`, and what it reads in group 2.
pub(crate) struct Shading {
    pub wgsl: &'static str,
    pub resources: Option<(BindGroupLayout, BindGroup)>,
}

pub(super) struct Pipelines {
    device: Device,
    target: Target,
    pub frame_layout: BindGroupLayout,
    material_layout: BindGroupLayout,
    /// The layouts of the scene's depth texture: first without multisampling, and then with it.
    pub depth_layouts: [BindGroupLayout; 2],
    pub shading: Shading,
    built: BTreeMap<(PipelineKind, bool), RenderPipeline>,
}

impl Pipelines {
    pub fn new(
        device: &Device,
        target: Target,
        material_layout: BindGroupLayout,
        shading: Shading,
    ) -> Self {
        // Depth is read as plain floats, which every backend can load.
        let depth = |multisampled| {
            bindings::texture(
                wgpu::TextureSampleType::Float { filterable: false },
                multisampled,
            )
        };
        Self {
            device: device.clone(),
            target,
            frame_layout: bindings::layout(device, &[bindings::UNIFORM]),
            material_layout,
            depth_layouts: [false, true]
                .map(|multisampled| bindings::layout(device, &[depth(multisampled)])),
            shading,
            built: BTreeMap::new(),
        }
    }

    pub fn get(&mut self, kind: PipelineKind, textured: bool) -> RenderPipeline {
        let pipeline = self
            .built
            .get(&(kind, textured))
            .cloned()
            .unwrap_or_else(|| self.build(kind, textured));
        self.built
            .entry((kind, textured))
            .or_insert(pipeline)
            .clone()
    }

    fn build(&self, kind: PipelineKind, textured: bool) -> RenderPipeline {
        const SPRITE_WGSL: &str = include_str!("shaders/sprite.wgsl");
        let mut constants = format!(
            "const TEXTURED = {textured}; const SRGB = {};",
            self.target.holds_srgb_values()
        );
        let mut primitive = wgpu::PrimitiveState::default();
        let (sources, buffers, third_group) = match kind {
            PipelineKind::Ribbons => (
                [include_str!("shaders/ribbon.wgsl"), ""],
                RIBBON_BUFFERS,
                None,
            ),
            PipelineKind::Sprites { shaped } => (
                [SPRITE_WGSL, include_str!("shaders/hard.wgsl")],
                SPRITE_BUFFERS[usize::from(shaped)],
                None,
            ),
            PipelineKind::SoftSprites {
                shaped,
                multisampled,
            } => {
                let texture = if multisampled {
                    "texture_multisampled_2d"
                } else {
                    "texture_2d"
                };
                constants += &format!("alias Depth = {texture}<f32>;");
                let layout = &self.depth_layouts[usize::from(multisampled)];
                (
                    [SPRITE_WGSL, include_str!("shaders/soft.wgsl")],
                    SPRITE_BUFFERS[usize::from(shaped)],
                    Some(layout),
                )
            }
        };
        if SPRITE_BUFFERS.contains(&buffers) {
            primitive.topology = wgpu::PrimitiveTopology::TriangleStrip;
        }

        let nearer = if self.target.reversed_depth {
            CompareFunction::GreaterEqual
        } else {
            CompareFunction::LessEqual
        };
        // Additive batches use the same blend, and write an alpha of 0.
        let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        let groups = [
            Some(&self.frame_layout),
            Some(&self.material_layout),
            third_group,
        ];
        let recipe = bindings::PipelineBuilder {
            groups: &groups[..2 + usize::from(third_group.is_some())],
            buffers,
            primitive,
            depth: self
                .target
                .depth
                .map(|format| bindings::depth_test(format, nearer, false)),
            samples: self.target.samples,
            fragment: Some(("fragment", bindings::color_target(self.target.color, blend))),
            ..Default::default()
        };
        recipe.build(
            &self.device,
            &bindings::shader(
                &self.device,
                &[&constants, COMMON_WGSL, sources[0], sources[1]],
            ),
        )
    }
}
