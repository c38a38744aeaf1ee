//! Draws all that has a material: quads, ribbons and mesh sprites.

mod pipelines;
mod states;

use bytemuck::{Pod, Zeroable};
use wgpu::Face;

use super::Renderer;
use super::renderer::DrawCall;
use super::textures::Sampling;
use crate::assets::{AlphaMode, Part};
use crate::defs::Blend;
use crate::draw::{
    MaterialState, MeshInstance, MeshSprites, RibbonVertex, Ribbons, SpriteInstance, SpriteShape,
    Sprites,
};
use pipelines::Primitive;
pub(super) use states::MaterialStates;
use states::Style;

const QUAD_CORNERS: usize = 4;

impl Renderer {
    pub(super) fn add_sprites(&mut self, sprites: Sprites) {
        let primitive = Primitive::Quads {
            has_shapes: !sprites.shapes.is_empty(),
            has_states: !sprites.states.is_empty(),
        };
        let style = Style {
            frames: sprites.frames.map(|count| count.max(1)),
            facing: sprites.facing,
            up: sprites.up,
            pivot: sprites.pivot,
            ..Style::new(
                sprites.material,
                sprites.texture,
                sprites.blend,
                sprites.soft,
            )
        };
        let Some(state) = self.states.get(primitive, &style, &mut self.textures) else {
            return;
        };
        let limit = self.vertices.limit::<SpriteInstance>();
        let mut shapes = sprites.shapes.chunks(limit);
        let mut states = sprites.states.chunks(limit);
        for chunk in sprites.instances.chunks(limit) {
            let shapes = shapes.next().unwrap_or(&[SpriteShape::PLAIN; QUAD_CORNERS]);
            let still = [MaterialState::zeroed(); QUAD_CORNERS];
            self.transparent.push(DrawCall {
                state: state.clone(),
                streamed: self.vertices.push(chunk),
                model: Some(self.vertices.push(shapes)),
                states: Some(self.vertices.push(states.next().unwrap_or(&still))),
                indices: None,
                corners: QUAD_CORNERS as u32,
                instances: chunk.len() as u32,
            });
        }
    }

    pub(super) fn add_ribbons(&mut self, ribbons: Ribbons) {
        let Ribbons {
            vertices,
            indices,
            states,
            ..
        } = ribbons;
        let primitive = Primitive::Ribbons {
            has_states: !states.is_empty(),
        };
        let style = Style::new(
            ribbons.material,
            ribbons.texture,
            ribbons.blend,
            ribbons.soft,
        );
        let Some(state) = self.states.get(primitive, &style, &mut self.textures) else {
            return;
        };
        let limit = self.vertices.limit::<RibbonVertex>();
        let fits =
            vertices.len() <= limit && (1..=self.indices.limit::<u32>()).contains(&indices.len());
        let mut add = |vertices: &[RibbonVertex],
                       states: &[MaterialState],
                       indices: Option<&[u32]>| {
            let still = [MaterialState::zeroed()];
            self.transparent.push(DrawCall {
                state: state.clone(),
                streamed: self.vertices.push(vertices),
                model: Some(
                    self.vertices
                        .push(if states.is_empty() { &still } else { states }),
                ),
                states: None,
                indices: indices.map(|indices| self.indices.push(indices)),
                corners: indices.map_or(vertices.len(), <[u32]>::len) as u32,
                instances: 1,
            });
        };
        if fits {
            return add(vertices, states, Some(indices));
        }
        // Without indices, they can be split between any two triangles.
        for chunk in indices.chunks(limit / 3 * 3) {
            add(&gather(vertices, chunk), &gather(states, chunk), None);
        }
    }

    pub(super) fn add_mesh_sprites(&mut self, sprites: MeshSprites) {
        let uploaded = self.models.parts(sprites.model, &mut self.textures);
        let limit = self.vertices.limit::<MeshInstance>();
        for (instances, states) in sprites
            .instances
            .chunks(limit)
            .zip(sprites.states.chunks(limit))
        {
            let streamed = self.vertices.push(instances);
            let states = self.vertices.push(states);
            for (part, gpu) in sprites.model.parts().iter().zip(uploaded) {
                let Some(gpu) = gpu else { continue };
                let style = part_style(&sprites, part, gpu.overruns);
                for primitive in mesh_passes(&sprites, part, instances) {
                    let Some(state) = self.states.get(primitive, &style, &mut self.textures) else {
                        return;
                    };
                    let calls = match primitive {
                        Primitive::SolidMeshes => &mut self.solid_sprites,
                        _ => &mut self.transparent,
                    };
                    calls.push(DrawCall {
                        state,
                        streamed: streamed.clone(),
                        model: Some(gpu.vertices.clone()),
                        states: Some(states.clone()),
                        indices: Some(gpu.indices.clone()),
                        corners: part.indices.len() as u32,
                        instances: instances.len() as u32,
                    });
                }
            }
        }
    }
}

/// `overruns` says along which axes the part's texture coordinates leave the range from 0 to 1.
fn part_style<'a>(sprites: &MeshSprites<'a>, part: &'a Part, overruns: [bool; 2]) -> Style<'a> {
    let own_map = part.base_map.as_ref().filter(|_| sprites.texture.is_none());
    let texture = sprites.texture.or(own_map.map(|map| &map.texture));
    Style {
        sampling: own_map.map_or(Sampling::CLAMP.repeating(overruns), Sampling::of),
        noise_scale: 0.5 / sprites.model.radius().max(1e-6),
        glow_map: part.emissive_map.as_ref(),
        cutoff: match part.alpha {
            AlphaMode::Mask(cutoff) if sprites.texture.is_none() => cutoff,
            _ => 0.0,
        },
        ..Style::new(sprites.material, texture, sprites.blend, sprites.soft)
    }
}

/// Triangles are not sorted, so a model that covers is drawn in three goes: what is opaque, with
/// depth; then the rest of its back; and then the rest of its front.
fn mesh_passes(
    sprites: &MeshSprites,
    part: &Part,
    instances: &[MeshInstance],
) -> impl Iterator<Item = Primitive> + use<> {
    let material = sprites.material;
    let is_opaque = |instance: &MeshInstance| instance.color[3] >= 1.0;
    let covers = sprites.blend == Blend::Alpha;
    let has_solid =
        covers && sprites.soft == 0.0 && material.rim == 0.0 && instances.iter().any(is_opaque);
    let may_be_sheer = part.alpha == AlphaMode::Blend
        || sprites.texture.is_some()
        || material.mask.is_some()
        || material.erosion.is_some();
    let is_all_solid = has_solid && !may_be_sheer && instances.iter().all(is_opaque);
    let culled: &[Option<Face>] = match covers {
        _ if is_all_solid => &[],
        true => &[Some(Face::Front), Some(Face::Back)],
        false => &[None],
    };
    let blended = culled.iter().map(move |&culled| Primitive::Meshes {
        culled,
        skips_solid: has_solid,
    });
    has_solid
        .then_some(Primitive::SolidMeshes)
        .into_iter()
        .chain(blended)
}

/// The records at these indices, or none if there are no records.
fn gather<T: Pod>(records: &[T], indices: &[u32]) -> Vec<T> {
    indices
        .iter()
        .filter_map(|&index| records.get(index as usize).copied())
        .collect()
}
