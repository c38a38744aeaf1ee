//! `Blast`.

use std::collections::BTreeSet;

use glam::Vec3;
use rapier3d::prelude::{Collider, RigidBodyHandle};

use super::GameplayRules;
use crate::collision::{Hittable, blast_host_body, centre_and_mass, whole_body};
use crate::math::Key;
use crate::program::CompiledBlast;
use crate::sim::plays::ActionContext;
use crate::sim::rules::Interpreter;

impl GameplayRules<'_> {
    /// Gives `None` if a formula gives no number.
    pub(super) fn blast(
        &mut self,
        blast: &CompiledBlast,
        context: &ActionContext,
        key: Key,
    ) -> Option<()> {
        let scale = self.env.plays[context.play].scale;
        let mut evaluator = self.evaluator(context, key);
        let radius = evaluator.number(&blast.radius)? * scale;
        let impulse = evaluator.number(&blast.impulse)? * scale;
        let max_speed = evaluator.number(&blast.max_speed)? * scale;
        let impulse_at = |centre: Vec3| {
            let offset = centre - context.site.position;
            let strength = 1.0 - offset.length() / radius;
            (strength > 0.0)
                .then(|| offset.normalize_or(context.site.direction()) * (impulse * strength))
        };
        let candidates = self.area().gather(radius, &blast.with, context);
        self.scratch.area.pushed.clear();
        let mut mirrored_bodies = BTreeSet::new();
        for index in candidates.clone() {
            let other = self.scratch.area.found[index];
            let pushed_body = match other {
                Hittable::Collider(handle) => {
                    self.world.colliders.get(handle).and_then(Collider::parent)
                }
                Hittable::Body(_) => None,
            };
            let is_scenery = matches!(other, Hittable::Collider(_))
                && pushed_body
                    .and_then(|body| self.world.bodies.get(body))
                    .is_none_or(|body| body.is_fixed());
            let mirror = match other {
                Hittable::Collider(handle) => self.surfaces.tag_of_mirror(handle).map(|_| handle),
                Hittable::Body(_) => None,
            };
            if (is_scenery && mirror.is_none())
                || self.area().is_hidden(other, &blast.blocked_by, context)
            {
                continue;
            }
            if let Some(handle) = mirror
                && pushed_body.is_none_or(|body| mirrored_bodies.insert(body.into_raw_parts()))
                && let Some((centre, mass)) = centre_and_mass(handle, self.world)
                && let Some(impulse) = impulse_at(centre)
            {
                let most = if mass > 0.0 {
                    mass * max_speed
                } else {
                    f32::MAX
                };
                let impulse = impulse.clamp_length_max(most);
                self.surfaces
                    .report_impulse(handle, centre, impulse, self.impulses);
            }
            if let Some(parent) = pushed_body {
                self.scratch
                    .area
                    .pushed
                    .push(whole_body(parent, self.world).into_raw_parts());
            } else if let Hittable::Body(other) = other
                && let Some(impulse) =
                    impulse_at(self.bodies.position_at(other, context.time, self.env.clock))
            {
                let body = &self.env.program.bodies[other.system];
                self.bodies.stores[other.system].push(
                    other.slot as usize,
                    body,
                    impulse,
                    max_speed,
                    self.world,
                );
            }
        }
        self.scratch.area.found.truncate(candidates.start);
        // A body with several colliders is pushed once.
        let pushed = &mut self.scratch.area.pushed;
        pushed.sort_unstable();
        pushed.dedup();
        for &(index, generation) in pushed.iter() {
            let handle = RigidBodyHandle::from_raw_parts(index, generation);
            blast_host_body(handle, impulse_at, max_speed, self.world);
        }
        Some(())
    }
}
