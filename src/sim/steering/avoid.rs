//! Steers round colliders.

use fearless_simd::Simd;
use glam::Vec3;

use super::controller::Controller;
use super::course::Agents;
use crate::collision::{CastShape, Obstacle};
use crate::defs::Goal;
use crate::guidance::stopping_speed;
use crate::math::Aabb;
use crate::sim::bodies::TargetLock;
use crate::sim::plays::TargetRef;

/// One lane of a [`Agents`], since each body has its own things to look at.
pub(super) struct Agent {
    slot: usize,
    lock: TargetLock,
    position: Vec3,
    velocity: Vec3,
    target: Vec3,
    pull: Vec3,
    max_accel: f32,
    scale: f32,
}

impl Agent {
    #[inline(always)]
    pub fn of<S: Simd>(agents: &Agents<S>, lane: usize, slot: usize, lock: TargetLock) -> Self {
        Self {
            slot,
            lock,
            position: agents.position.lane(lane),
            velocity: agents.velocity.lane(lane),
            target: agents.target.lane(lane),
            pull: agents.pull.lane(lane),
            max_accel: agents.limits.max_accel[lane],
            scale: agents.scale[lane],
        }
    }
}

/// Something in the way.
struct Blocker {
    normal: Vec3,
    /// The fastest that it may be closed on, along its normal.
    allowed: f32,
}

impl Controller<'_> {
    /// Bends `wanted` along the surface of what it would run into.
    pub fn avoid(&self, agent: &Agent, mut wanted: Vec3) -> Vec3 {
        let (direction, speed) = wanted.normalize_and_length();
        let (heading, current) = agent.velocity.normalize_and_length();
        let mut blocked = false;
        if let Some(Blocker { normal, allowed }) =
            (speed > 0.0).then(|| self.look(agent, direction)).flatten()
        {
            // Its own sideways motion counts too, so that it keeps to one side and gets round a
            // flat wall.
            let lean = (direction + agent.velocity * (1.5 / current.max(0.2 * speed)))
                .reject_from_normalized(normal);
            let own_side = || {
                self.records[agent.slot]
                    .key
                    .with(2)
                    .random()
                    .on_sphere()
                    .reject_from_normalized(normal)
            };
            let tangent = if lean.length_squared() > 1e-4 {
                lean
            } else {
                own_side()
            }
            .normalize_or_zero();
            let closing = (-wanted.dot(normal)).min(allowed).min(0.7 * speed);
            wanted =
                tangent * (speed * speed - closing * closing).max(0.0).sqrt() - normal * closing;
            blocked = true;
        }
        // It goes where its momentum takes it, whatever it wants.
        if current > 0.0
            && (blocked || speed == 0.0 || heading.dot(direction) < 0.999)
            && let Some(Blocker { normal, allowed }) = self.look(agent, heading)
        {
            wanted += normal * (-wanted.dot(normal) - allowed).max(0.0);
            // Braking comes before the rest of the course.
            if -agent.velocity.dot(normal) > allowed {
                let kept = (wanted - agent.velocity)
                    .reject_from_normalized(normal)
                    .clamp_length_max(agent.max_accel * self.dt);
                wanted = (agent.velocity + kept).reject_from_normalized(normal)
                    + normal * wanted.dot(normal);
            }
        }
        wanted
    }

    fn look(&self, agent: &Agent, direction: Vec3) -> Option<Blocker> {
        let mut range = self.def.avoid * agent.scale;
        if matches!(self.def.goal, Goal::Arrive | Goal::Intercept) {
            range = range.min(agent.position.distance(agent.target));
        }
        let probe = CastShape::ball((1.5 * self.body.radius + 0.2) * agent.scale);
        let travel = direction * range;
        let mut first = None;
        let filter_data =
            || self.records[agent.slot].filter_data(self.system, self.body, self.plays);
        self.obstacles.near(
            &Aabb::around(agent.position, probe.radius).swept(travel),
            filter_data,
            |obstacle| {
                if obstacle.is_solid
                    && let Some(hit) = obstacle.cast(&probe, agent.position, travel, [0.0; 2])
                    && !self.is_target(agent, &obstacle)
                {
                    obstacle.keep_if_first(&mut first, Some(hit));
                }
            },
        );
        let (hit, obstacle) = first?;
        let braking = 0.5 * (agent.max_accel + agent.pull.dot(hit.normal).min(0.0));
        let body = obstacle
            .collider
            .parent()
            .and_then(|parent| self.obstacles.world.bodies.get(parent));
        let oncoming = body.map_or(0.0, |body| body.linvel().dot(hit.normal));
        Some(Blocker {
            normal: hit.normal,
            allowed: stopping_speed(-travel.dot(hit.normal) * hit.share, braking, self.dt)
                - oncoming,
        })
    }

    fn is_target(&self, agent: &Agent, obstacle: &Obstacle<'_>) -> bool {
        match agent
            .lock
            .target(|| self.plays[self.records[agent.slot].play].target)
        {
            Some(TargetRef::Collider(target)) => {
                let parent = self
                    .obstacles
                    .world
                    .colliders
                    .get(target)
                    .and_then(|collider| collider.parent());
                target == obstacle.handle
                    || (parent.is_some() && parent == obstacle.collider.parent())
            }
            Some(TargetRef::Body(target)) => self
                .obstacles
                .surfaces
                .particle(obstacle.handle)
                .is_some_and(|rigid| rigid.particle == target),
            // A host's point stands for whatever it is inside of.
            _ => obstacle
                .collider
                .shape()
                .contains_point(obstacle.collider.position(), agent.target),
        }
    }
}
