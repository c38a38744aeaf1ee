//! Lets glowing particles light their surroundings, by clustering them into a few point lights.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use crate::assets::Texture;
use crate::defs::Blend;
use crate::draw::{Batch, Geometry};
use crate::render::mipmaps::premultiplied;

/// This must match the length of the array of lamps in `scenery.wgsl`.
pub(super) const MAX_LAMPS: usize = 12;
/// A larger batch is judged by an even sample of this many.
const MAX_SAMPLES: usize = 1024;
/// The mean alpha of the soft disc that a sprite with no texture is.
const DISC_MEAN: f32 = 0.17;

/// A point light. This must match `Lamp` in `scenery.wgsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Lamp {
    position: Vec3,
    /// The square of its size, in m², which softens the light near it.
    spread: f32,
    /// Colour times area.
    power: Vec3,
    weight: f32,
}

impl Lamp {
    fn new(position: [f32; 3], area: f32, power: Vec3) -> Self {
        Self {
            position: position.into(),
            spread: area / 8.0,
            power,
            weight: power.element_sum(),
        }
    }
}

pub(super) fn lamps(batches: &[Batch]) -> Vec<Lamp> {
    let mut sources = Vec::new();
    for batch in batches {
        match batch.geometry {
            Geometry::Sprites(sprites) => {
                let mean = sprites.texture.map_or(Vec3::splat(DISC_MEAN), mean_color);
                sources.extend(sample(sprites.instances).map(|(sprite, share)| {
                    let shape = sprites
                        .instances
                        .element_offset(sprite)
                        .and_then(|index| sprites.shapes.get(index));
                    let area = sprite.size * sprite.size * shape.map_or(1.0, |shape| shape.aspect);
                    let glow = if sprites.blend == Blend::Additive {
                        light
                    } else {
                        excess
                    }(sprite.rgba());
                    Lamp::new(sprite.position, area, glow * mean * area * share)
                }));
            }
            Geometry::Meshes(meshes) => {
                sources.extend(sample(meshes.instances).map(|(mesh, share)| {
                    let area = (meshes.model.radius() * mesh.scale).powi(2);
                    Lamp::new(mesh.position, area, excess(mesh.color) * area * share)
                }))
            }
            _ => {}
        }
    }
    sources.retain(|source| source.weight > 1e-6 && source.weight < 1e12);
    cluster(sources)
}

/// Some of the items, each with the number that it stands for.
fn sample<T>(items: &[T]) -> impl Iterator<Item = (&T, f32)> {
    let stride = items.len().div_ceil(MAX_SAMPLES).max(1);
    items
        .iter()
        .step_by(stride)
        .map(move |item| (item, stride as f32))
}

fn light([red, green, blue, alpha]: [f32; 4]) -> Vec3 {
    Vec3::new(red, green, blue).max(Vec3::ZERO) * alpha.clamp(0.0, 1.0)
}

/// The share of a colour that is over 1.
fn excess(color: [f32; 4]) -> Vec3 {
    light(color) * (1.0 - 1.0 / Vec3::from_slice(&color).max_element().max(1.0))
}

/// Estimates a texture's mean colour from a sample of its pixels. The sample follows the R2
/// low-discrepancy sequence, which lines up with no flipbook's grid.
fn mean_color(texture: &Texture) -> Vec3 {
    const PROBES: usize = 256;
    let pixels = texture.rgba().as_chunks().0;
    let along = |probe: usize, step: f32, side: u32| {
        ((probe as f32 * step).fract() * (side - 1) as f32) as usize
    };
    let colors = (0..PROBES).map(|probe| {
        let x = along(probe, 0.754_877_7, texture.width());
        let y = along(probe, 0.569_840_3, texture.height());
        premultiplied(pixels[y * texture.width() as usize + x]).truncate()
    });
    colors.sum::<Vec3>() / PROBES as f32
}

/// Sources that share one lamp.
struct LightCluster {
    sources: Vec<Lamp>,
    lamp: Lamp,
    variance: Vec3,
}

impl LightCluster {
    fn new(sources: Vec<Lamp>) -> Option<Self> {
        let weight = sources
            .iter()
            .map(|source| source.weight)
            .reduce(|sum, weight| sum + weight)?;
        let mean = |of: &dyn Fn(&Lamp) -> Vec3| {
            sources
                .iter()
                .map(|one| of(one) * (one.weight / weight))
                .sum::<Vec3>()
        };
        let position = mean(&|source| source.position);
        let variance = mean(&|source| (source.position - position) * (source.position - position));
        let spread = variance.element_sum() + mean(&|source| Vec3::splat(source.spread)).x;
        let lamp = Lamp {
            position,
            spread,
            power: sources.iter().map(|source| source.power).sum(),
            weight,
        };
        Some(Self {
            sources,
            lamp,
            variance,
        })
    }

    fn error(&self) -> f32 {
        self.lamp.weight * self.variance.element_sum()
    }
}

/// Merges sources into lamps, by repeatedly splitting the cluster that one lamp fits worst. No
/// light is dropped, so none pops in or out.
fn cluster(sources: Vec<Lamp>) -> Vec<Lamp> {
    let mut groups = Vec::from_iter(LightCluster::new(sources));
    for _ in 1..MAX_LAMPS {
        groups.sort_by(|a, b| a.error().total_cmp(&b.error()));
        let Some(worst) = groups.pop_if(|worst| worst.error() > 1e-3) else {
            break;
        };
        let axis = worst.variance.max_position();
        let (low, high) = worst
            .sources
            .iter()
            .partition(|source| source.position[axis] < worst.lamp.position[axis]);
        groups.extend([low, high].into_iter().filter_map(LightCluster::new));
    }
    groups.iter().map(|group| group.lamp).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lamps_keep_all_the_light_and_stay_with_their_fires() {
        let fire =
            |x: f32| (0..100).map(move |i| Lamp::new([x, i as f32 * 0.01, 0.0], 0.1, Vec3::X));
        let lamps = cluster(fire(-20.0).chain(fire(20.0)).collect());
        assert_eq!(lamps.len(), MAX_LAMPS);
        assert_eq!(
            lamps.iter().map(|lamp| lamp.power).sum::<Vec3>(),
            Vec3::X * 200.0
        );
        assert!(
            lamps
                .iter()
                .all(|lamp| (lamp.position.x.abs() - 20.0).abs() < 1e-3)
        );
    }
}
