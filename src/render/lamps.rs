//! Merges the lights of particles into the few lamps that a shader loops over.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use smallvec::SmallVec;

use crate::draw::PointLight;

/// This must match the length of the array of lamps in `frame.wgsl`.
pub(super) const MAX_LAMPS: usize = 16;

/// This must match `Lamp` in `frame.wgsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Lamp {
    position: Vec3,
    radius: f32,
    color: Vec3,
    padding: f32,
}

/// Lights that share one lamp.
struct Cluster<'a> {
    lights: &'a mut [PointLight],
    lamp: Lamp,
    /// The axis along which they are furthest apart.
    axis: usize,
    /// How badly the lamp stands for them, as the camera sees it.
    error: f32,
}

/// The light that falls on a floor grows with the square of the radius.
fn flux(light: &PointLight) -> Vec3 {
    Vec3::from(light.color) * light.radius * light.radius
}

impl<'a> Cluster<'a> {
    fn new(lights: &'a mut [PointLight], eye: Vec3) -> Self {
        let total: Vec3 = lights.iter().map(flux).sum();
        let weight = total.element_sum().max(f32::MIN_POSITIVE);
        let mean = |of: &dyn Fn(&PointLight) -> Vec3| -> Vec3 {
            let weighted = |light| of(light) * (flux(light).element_sum() / weight);
            lights.iter().map(weighted).sum()
        };
        let position = mean(&|light| light.position.into());
        let variance = mean(&|light| {
            let offset = Vec3::from(light.position) - position;
            offset * offset
        });
        let spread = variance.element_sum();
        let radius = (mean(&|light| Vec3::splat(light.radius)).x + spread.sqrt()).max(1e-6);
        let lamp = Lamp {
            position,
            radius,
            color: total / (radius * radius),
            padding: 0.0,
        };
        Self {
            lights,
            lamp,
            axis: variance.max_position(),
            error: weight * (spread / (position.distance_squared(eye) + radius * radius)),
        }
    }

    /// Cuts it in two at its lamp. Each part gets at least one light.
    fn split(self, eye: Vec3) -> [Self; 2] {
        let mut below = 0;
        for index in 0..self.lights.len() {
            if self.lights[index].position[self.axis] < self.lamp.position[self.axis] {
                self.lights.swap(below, index);
                below += 1;
            }
        }
        let middle = below.clamp(1, self.lights.len() - 1);
        let (low, high) = self.lights.split_at_mut(middle);
        [low, high].map(|lights| Self::new(lights, eye))
    }
}

/// Gives each light a lamp of its own if there are enough. Otherwise it repeatedly splits the
/// cluster that one lamp fits worst. No light is dropped, so none pops in or out.
pub(super) fn merge(lights: &mut [PointLight], eye: Vec3) -> SmallVec<[Lamp; MAX_LAMPS]> {
    let mut clusters = SmallVec::<[Cluster<'_>; MAX_LAMPS]>::new();
    clusters.extend((!lights.is_empty()).then(|| Cluster::new(lights, eye)));
    while clusters.len() < MAX_LAMPS {
        let worst = (0..clusters.len())
            .filter(|&index| clusters[index].lights.len() > 1)
            .max_by(|&a, &b| clusters[a].error.total_cmp(&clusters[b].error));
        let Some(worst) = worst else { break };
        let halves = clusters.swap_remove(worst).split(eye);
        clusters.extend(halves);
    }
    let lamps = clusters.iter().map(|cluster| cluster.lamp);
    lamps.filter(|lamp| lamp.color.is_finite()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fire(x: f32, flames: u16) -> impl Iterator<Item = PointLight> {
        (0..flames).map(move |flame| PointLight {
            position: [x, f32::from(flame) * 0.01, 0.0],
            radius: 2.0,
            color: [1.0, 0.0, 0.0],
        })
    }

    #[test]
    fn lamps_keep_all_the_light_and_stay_with_their_fires() {
        let mut lights: Vec<_> = fire(-20.0, 100).chain(fire(20.0, 100)).collect();
        let lamps = merge(&mut lights, Vec3::ZERO);
        assert_eq!(lamps.len(), MAX_LAMPS);
        let flux = lamps.iter().map(|lamp| lamp.color.x * lamp.radius.powi(2));
        assert!((flux.sum::<f32>() - 800.0).abs() < 0.01);
        for lamp in lamps {
            assert!((lamp.position.x.abs() - 20.0).abs() < 1e-3 && lamp.radius < 2.1);
        }
    }

    #[test]
    fn a_few_lights_are_kept_as_they_are_even_in_one_place() {
        let mut lights: Vec<_> = fire(3.0, 1).chain(fire(3.0, 5)).collect();
        let lamps = merge(&mut lights, Vec3::ZERO);
        assert_eq!(lamps.len(), 6);
        for lamp in lamps {
            assert_eq!((lamp.radius, lamp.color), (2.0, Vec3::X));
        }
    }
}
