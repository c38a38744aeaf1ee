//! Steers round colliders.

use glam::Vec3;

use super::Steering;
use super::course::Craft;
use super::pilot::Pilot;
use super::targets::Lock;
use crate::chain::Mark;
use crate::defs::Goal;
use crate::guidance::stopping_speed;
use crate::physics::{Obstacle, Probe};
use crate::types::Box3;

/// Something in the way.
struct Blocker {
    normal: Vec3,
    /// The fastest that it may be closed on, along its normal.
    allowed: f32,
}

impl Pilot<'_> {
    /// Bends `wanted` along the surface of what it would run into.
    pub fn avoid(&self, slot: usize, craft: &Craft, mut wanted: Vec3, steering: &Steering) -> Vec3 {
        let ((direction, speed), (heading, current)) =
            (wanted.normalize_and_length(), craft.velocity.normalize_and_length());
        let mut blocked = false;
        if let Some(Blocker { normal, allowed }) =
            (speed > 0.0).then(|| self.look(slot, craft, direction, steering)).flatten()
        {
            // Its own sideways motion counts too, so that it keeps to one side and gets round a flat wall.
            let lean = (direction + craft.velocity * (1.5 / current.max(0.2 * speed))).reject_from_normalized(normal);
            let own_side = || self.store.records[slot].key.with(2).random().on_sphere().reject_from_normalized(normal);
            let tangent = if lean.length_squared() > 1e-4 { lean } else { own_side() }.normalize_or_zero();
            let closing = (-wanted.dot(normal)).min(allowed).min(0.7 * speed);
            wanted = tangent * (speed * speed - closing * closing).max(0.0).sqrt() - normal * closing;
            blocked = true;
        }
        // It goes where its momentum takes it, whatever it wants.
        if current > 0.0
            && (blocked || speed == 0.0 || heading.dot(direction) < 0.999)
            && let Some(Blocker { normal, allowed }) = self.look(slot, craft, heading, steering)
        {
            wanted += normal * (-wanted.dot(normal) - allowed).max(0.0);
            // Braking comes before the rest of the course.
            if -craft.velocity.dot(normal) > allowed {
                let kept = (wanted - craft.velocity)
                    .reject_from_normalized(normal)
                    .clamp_length_max(craft.limits.max_accel * craft.dt);
                wanted = (craft.velocity + kept).reject_from_normalized(normal) + normal * wanted.dot(normal);
            }
        }
        wanted
    }

    fn look(&self, slot: usize, craft: &Craft, direction: Vec3, steering: &Steering) -> Option<Blocker> {
        let mut range = self.def.avoid * craft.scale;
        if matches!(self.def.goal, Goal::Arrive | Goal::Intercept) {
            range = range.min(craft.position.distance(craft.target));
        }
        let probe = Probe::ball((1.5 * self.body.radius + 0.2) * craft.scale);
        let (travel, mut first) = (direction * range, None);
        let actor = || self.store.actor(slot, self.system, self.body, self.plays);
        self.obstacles.near(&Box3::around(craft.position, probe.radius).swept(travel), actor, |obstacle| {
            if obstacle.is_solid
                && let Some(hit) = obstacle.cast(&probe, craft.position, travel, [0.0; 2])
                && !self.is_target(slot, &obstacle, steering)
            {
                obstacle.keep_if_first(&mut first, Some(hit));
            }
        });
        let (hit, obstacle) = first?;
        let braking = 0.5 * (craft.limits.max_accel + craft.pull.dot(hit.normal).min(0.0));
        let body = obstacle.collider.parent().and_then(|parent| self.obstacles.world.bodies.get(parent));
        let oncoming = body.map_or(0.0, |body| body.linvel().dot(hit.normal));
        Some(Blocker {
            normal: hit.normal,
            allowed: stopping_speed(-travel.dot(hit.normal) * hit.share, braking, craft.dt) - oncoming,
        })
    }

    fn is_target(&self, slot: usize, obstacle: &Obstacle<'_>, steering: &Steering) -> bool {
        let mark = if let Lock::On(mark) = steering.lock {
            Some(mark)
        } else {
            self.plays[self.store.records[slot].play].target
        };
        match mark {
            Some(Mark::Collider(target)) => {
                let parent = self.obstacles.world.colliders.get(target).and_then(|collider| collider.parent());
                target == obstacle.handle || (parent.is_some() && parent == obstacle.collider.parent())
            }
            Some(Mark::Body(target)) => {
                self.obstacles.surfaces.particle(obstacle.handle).is_some_and(|rigid| rigid.particle == target)
            }
            // A host's point stands for whatever it is inside of.
            _ => steering
                .target
                .is_some_and(|target| obstacle.collider.shape().contains_point(obstacle.collider.position(), target.0)),
        }
    }
}
