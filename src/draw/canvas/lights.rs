//! Turns particles into point lights.

use glam::Vec4Swizzles;

use super::{BatchEntry, BatchRanges, Canvas, DrawOrder};
use crate::draw::sprite_view::DrawnSprite;
use crate::draw::{Camera, PointLight};
use crate::math::Aabb;
use crate::program::{LightStyle, SystemId};

impl Canvas {
    /// Adds the lights that reach into view, even if their particles are out of it.
    pub(super) fn add_lights(
        &mut self,
        system: SystemId,
        style: &LightStyle,
        particles: impl Iterator<Item = DrawnSprite>,
        camera: &Camera,
    ) {
        let first = self.lights.len();
        let mut bounds = Aabb::EMPTY;
        for particle in particles {
            let color = particle.color.xyz() * particle.color.w * style.intensity.at(particle.life);
            let radius = style.radius * particle.scale;
            let reach = Aabb::around(particle.position, radius);
            if color.max_element() > 0.0 && radius > 0.0 && camera.may_see(&reach) {
                bounds = bounds.union(reach);
                self.lights.push(PointLight {
                    position: particle.position.into(),
                    radius,
                    color: color.into(),
                });
            }
        }
        if self.lights.len() > first {
            self.entries.push(BatchEntry {
                order: DrawOrder::Lights,
                system,
                bounds,
                ranges: BatchRanges::Lights(first..self.lights.len()),
            });
        }
    }
}
