//! From a batch's material to the pipeline and the bind groups that draw it.

use bytemuck::{Pod, Zeroable};
use glam::{BVec2, Vec2, Vec3, Vec4};
use wgpu::{BindGroup, BindGroupLayout, BindingResource, BufferUsages, Device, TextureView};

use super::pipelines::{MaterialPipelines, Primitive, Variant};
use crate::assets::{Texture, TextureMap};
use crate::defs::{Blend, Facing};
use crate::draw::{Erosion, Material};
use crate::render::cache::Cache;
use crate::render::renderer::DrawState;
use crate::render::textures::{Sampling, TextureUse, Textures};
use crate::render::{Target, View, bindings};

/// How a batch is drawn, whichever geometry it has.
#[derive(Clone, Copy)]
pub(super) struct Style<'a> {
    pub material: &'a Material,
    pub texture: Option<&'a Texture>,
    pub blend: Blend,
    pub soft: f32,
    /// How the texture is read, unless the material moves it.
    pub sampling: Sampling,
    pub frames: [u32; 2],
    pub facing: Facing,
    pub up: Vec3,
    pub pivot: Vec2,
    /// Repeats of the built-in noise in each unit of a model.
    pub noise_scale: f32,
    /// The emission of a part of a model.
    pub glow_map: Option<&'a TextureMap>,
    /// If it is over 0, a part of a model is solid where its alpha reaches this, and absent elsewhere.
    pub cutoff: f32,
}

impl<'a> Style<'a> {
    pub fn new(
        material: &'a Material,
        texture: Option<&'a Texture>,
        blend: Blend,
        soft: f32,
    ) -> Self {
        Self {
            material,
            texture,
            blend,
            soft,
            sampling: Sampling::CLAMP,
            frames: [1, 1],
            facing: Facing::Camera,
            up: Vec3::Y,
            pivot: Vec2::splat(0.5),
            noise_scale: 1.0,
            glow_map: None,
            cutoff: 0.0,
        }
    }

    /// The axes on which the texture repeats. On any other, its far edge must not bleed in.
    fn repeats(&self) -> BVec2 {
        let Material { tile, scroll, .. } = *self.material;
        tile.cmpgt(Vec2::ONE) | tile.cmplt(Vec2::ZERO) | scroll.cmpne(Vec2::ZERO)
    }

    fn uniform(&self) -> MaterialUniform {
        let erosion = self.material.erosion.as_ref();
        MaterialUniform {
            edge_color: erosion.map_or(Vec4::ZERO, |erosion| erosion.edge_color),
            tile: self.material.tile,
            pivot: self.pivot,
            frames: self.frames,
            facing: match self.facing {
                Facing::Camera => 0,
                Facing::Velocity { .. } => 1,
                Facing::Fixed => 2,
                Facing::Upright => 3,
            },
            soft: self.soft,
            edge: erosion.map_or(0.0, |erosion| erosion.edge),
            lit: self.material.lit,
            rim: self.material.rim,
            distortion: self.material.distortion,
            noise_scale: self.noise_scale,
            cutoff: self.cutoff,
            padding: [0.0; 2],
            up: self.up.extend(0.0),
        }
    }
}

/// This must match `MaterialUniform` in `material.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct MaterialUniform {
    edge_color: Vec4,
    tile: Vec2,
    pivot: Vec2,
    frames: [u32; 2],
    facing: u32,
    soft: f32,
    edge: f32,
    lit: f32,
    rim: f32,
    distortion: f32,
    noise_scale: f32,
    cutoff: f32,
    padding: [f32; 2],
    up: Vec4,
}

/// The bits of a uniform, and the id and the sampling of each texture.
type GroupKey = (
    [u32; size_of::<MaterialUniform>() / 4],
    [(Option<u64>, Sampling); 4],
);

/// What the host has lent of its picture in this frame.
struct SceneGroups {
    /// Whether its depth is multisampled, if it has lent that.
    depth: Option<bool>,
    /// Each has only what its calls read, since a pass may not bind what it writes.
    nothing: BindGroup,
    only_depth: Option<BindGroup>,
    color_and_depth: Option<BindGroup>,
}

pub(in crate::render) struct MaterialStates {
    device: Device,
    pipelines: MaterialPipelines,
    groups: Cache<GroupKey, BindGroup>,
    scene: SceneGroups,
}

impl MaterialStates {
    pub fn new(
        device: &Device,
        target: Target,
        frame_layout: &BindGroupLayout,
        textures: &mut Textures,
    ) -> Self {
        let pipelines = MaterialPipelines::new(device, target, frame_layout);
        let scene = SceneGroups {
            depth: None,
            nothing: scene_group(device, &pipelines, textures, None, None),
            only_depth: None,
            color_and_depth: None,
        };
        Self {
            device: device.clone(),
            pipelines,
            groups: Cache::new(),
            scene,
        }
    }

    pub fn begin_frame(&mut self, view: &View, textures: &mut Textures) {
        self.groups.begin_frame();
        let depth = view.scene_depth;
        let mut group = |color| scene_group(&self.device, &self.pipelines, textures, depth, color);
        self.scene.depth = depth.map(is_multisampled);
        self.scene.only_depth = depth.map(|_| group(None));
        self.scene.color_and_depth = view.scene_color.map(|color| group(Some(color)));
    }

    /// `None` for a distortion, if the host has not lent the colour that it would bend.
    pub(super) fn get(
        &mut self,
        primitive: Primitive,
        style: &Style,
        textures: &mut Textures,
    ) -> Option<DrawState> {
        let distorts = style.blend == Blend::Distort;
        let is_soft = style.soft > 0.0 && self.scene.depth.is_some();
        let scene = match (distorts, is_soft) {
            (true, _) => self.scene.color_and_depth.clone()?,
            (false, true) => self.scene.only_depth.clone()?,
            (false, false) => self.scene.nothing.clone(),
        };
        let erosion = style.material.erosion.as_ref();
        let is_flipbook = style.frames != [1, 1];
        let variant = Variant {
            primitive,
            blend: style.blend,
            is_textured: style.texture.is_some(),
            has_glow_map: style.glow_map.is_some(),
            is_flipbook,
            repeats: is_flipbook && style.repeats().any(),
            is_masked: style.material.mask.is_some(),
            is_eroded: erosion.is_some(),
            has_noise: erosion.is_some_and(|erosion| erosion.texture.is_none()),
            is_lit: style.material.lit > 0.0,
            is_soft,
            depth: self.scene.depth.filter(|_| distorts || is_soft),
        };
        Some(DrawState {
            pipeline: self.pipelines.get(variant),
            material: self.material_group(style, textures),
            surroundings: Some(scene),
            distorts,
        })
    }

    fn material_group(&mut self, style: &Style, textures: &mut Textures) -> BindGroup {
        let moved = style.sampling.repeating(style.repeats().into());
        let (pattern, pattern_sampling) = match style
            .material
            .erosion
            .as_ref()
            .map(|erosion| &erosion.texture)
        {
            Some(None) => (Some(Erosion::noise()), Sampling::CLAMP.repeating([true; 2])),
            own => (own.and_then(Option::as_ref), moved),
        };
        let glow_map = style.glow_map.map(|map| &map.texture);
        let inputs = [
            (style.texture, TextureUse::Color(style.frames), moved),
            (
                style.material.mask.as_ref(),
                TextureUse::Mask,
                Sampling::CLAMP,
            ),
            (pattern, TextureUse::Pattern, pattern_sampling),
            (
                glow_map,
                TextureUse::WHOLE,
                style.glow_map.map_or(Sampling::CLAMP, Sampling::of),
            ),
        ];
        // They are asked for in every frame, so that they stay for as long as the group does.
        let views = inputs.map(|(texture, usage, _)| textures.view(texture, usage));
        let uniform = style.uniform();
        let ids = inputs.map(|(texture, _, sampling)| (texture.map(Texture::id), sampling));
        let make = || {
            let samplers = inputs.map(|(.., sampling)| textures.sampler(sampling));
            let buffer = bindings::filled(
                &self.device,
                bytemuck::bytes_of(&uniform),
                BufferUsages::UNIFORM,
            );
            let resources = [
                buffer.as_entire_binding(),
                BindingResource::TextureView(&views[0]),
                BindingResource::Sampler(&samplers[0]),
                BindingResource::TextureView(&views[1]),
                BindingResource::Sampler(&samplers[1]),
                BindingResource::TextureView(&views[2]),
                BindingResource::Sampler(&samplers[2]),
                BindingResource::TextureView(&views[3]),
                BindingResource::Sampler(&samplers[3]),
            ];
            bindings::group(&self.device, &self.pipelines.material_layout, resources)
        };
        self.groups
            .get((bytemuck::cast(uniform), ids), make)
            .clone()
    }
}

fn is_multisampled(view: &TextureView) -> bool {
    view.texture().sample_count() > 1
}

fn scene_group(
    device: &Device,
    pipelines: &MaterialPipelines,
    textures: &mut Textures,
    depth: Option<&TextureView>,
    color: Option<&TextureView>,
) -> BindGroup {
    let blank = textures.view(None, TextureUse::Mask);
    let sampler = textures.sampler(Sampling::CLAMP);
    let resources = [
        BindingResource::TextureView(depth.unwrap_or(&blank)),
        BindingResource::TextureView(color.unwrap_or(&blank)),
        BindingResource::Sampler(&sampler),
    ];
    let layout = &pipelines.scene_layouts[usize::from(depth.is_some_and(is_multisampled))];
    bindings::group(device, layout, resources)
}
