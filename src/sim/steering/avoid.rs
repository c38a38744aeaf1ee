//! Steers round colliders.

use fearless_simd::Simd;
use glam::Vec3;

use super::controller::Controller;
use super::course::Agents;
use crate::collision::{CastShape, Leg, Obstacle};
use crate::defs::Goal;
use crate::guidance::stopping_speed;

use crate::sim::bodies::{Lookout, Sighting, TargetLock};
use crate::sim::plays::TargetRef;

/// A body looks this many metres ahead first, at scale 1, and then twice as far each time that it
/// sees nothing. So the cost follows how far off the first thing is, and not how far it may look.
pub(super) const FIRST_LOOK: f32 = 8.0;
/// It looks with a ball of its own radius times this, and these metres more, so that it passes with
/// room to spare.
const LOOK_WIDTH: f32 = 1.5;
const LOOK_MARGIN: f32 = 0.2;
/// How much its present heading counts against the one that it wants, in choosing a way round.
const HEADING_WEIGHT: f32 = 1.5;
/// Under this share of the speed that it wants, its heading counts for less.
const SLOW_SHARE: f32 = 0.2;
/// The most of its speed that may go toward what is in the way. The rest takes it round.
const MOST_CLOSING_SHARE: f32 = 0.7;
/// It plans to brake with this share of its thrust, and keeps the rest for turning.
const BRAKING_SHARE: f32 = 0.5;
/// Directions with a greater cosine between them need only one look.
const SAME_DIRECTION: f32 = 0.999;

/// It looks again when it has flown this share of its range, or after these seconds. In between it
/// goes by what it saw.
const UNSEEN_SHARE: f32 = 0.2;
const LONGEST_UNSEEN: f32 = 0.1;

/// One lane of [`Agents`], since each body has its own things to look at.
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
    pub fn avoid(&self, agent: &Agent, lookout: &mut Lookout, mut wanted: Vec3) -> Vec3 {
        let (direction, speed) = wanted.normalize_and_length();
        let (heading, current) = agent.velocity.normalize_and_length();
        let step = self.obstacles.clock.step;
        if step >= lookout.next_look {
            let ahead = (speed > 0.0).then(|| self.look(agent, direction)).flatten();
            let is_same_way = speed > 0.0 && heading.dot(direction) >= SAME_DIRECTION;
            let onward = if is_same_way {
                ahead
            } else {
                (current > 0.0).then(|| self.look(agent, heading)).flatten()
            };
            let seconds =
                (UNSEEN_SHARE * self.def.avoid * agent.scale / current).min(LONGEST_UNSEEN);
            let steps = ((seconds / self.dt) as u64).max(1);
            // Bodies that were born together look in different steps.
            let next_look = step + steps - (step + self.records[agent.slot].serial) % steps;
            *lookout = Lookout {
                sightings: [ahead, onward],
                next_look,
            };
        } else {
            for seen in lookout.sightings.iter_mut().flatten() {
                seen.gap += (agent.velocity.dot(seen.normal) - seen.oncoming) * self.dt;
            }
        }
        let [ahead, onward] = lookout.sightings;
        if let Some(Blocker { normal, allowed }) = self
            .blocker(agent, ahead, direction)
            .filter(|_| speed > 0.0)
        {
            // Its own sideways motion counts too, so that it keeps to one side and gets round a
            // flat wall.
            let lean = (direction
                + agent.velocity * (HEADING_WEIGHT / current.max(SLOW_SHARE * speed)))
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
            let closing = (-wanted.dot(normal))
                .min(allowed)
                .min(MOST_CLOSING_SHARE * speed);
            wanted =
                tangent * (speed * speed - closing * closing).max(0.0).sqrt() - normal * closing;
        }
        // It goes where its momentum takes it, whatever it wants.
        if let Some(Blocker { normal, allowed }) = self
            .blocker(agent, onward, heading)
            .filter(|_| current > 0.0)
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

    /// What has been seen, unless `direction` now leads away from it.
    fn blocker(&self, agent: &Agent, seen: Option<Sighting>, direction: Vec3) -> Option<Blocker> {
        let Sighting {
            normal,
            gap,
            oncoming,
        } = seen.filter(|seen| direction.dot(seen.normal) < 0.0)?;
        let braking = BRAKING_SHARE * (agent.max_accel + agent.pull.dot(normal).min(0.0));
        Some(Blocker {
            normal,
            allowed: stopping_speed(gap.max(0.0), braking, self.dt) - oncoming,
        })
    }

    fn look(&self, agent: &Agent, direction: Vec3) -> Option<Sighting> {
        let mut range = self.def.avoid * agent.scale;
        if matches!(self.def.goal, Goal::Arrive | Goal::Intercept) {
            range = range.min(agent.position.distance(agent.target));
        }
        let shape = CastShape::ball((LOOK_WIDTH * self.body.radius + LOOK_MARGIN) * agent.scale);
        let filter_data =
            || self.records[agent.slot].filter_data(self.system, self.body, self.plays);
        let mut near = 0.0;
        let (distance, normal, obstacle) = loop {
            let far = (2.0 * near + FIRST_LOOK * agent.scale).min(range);
            let leg = Leg {
                start: agent.position + direction * near,
                travel: direction * (far - near),
                span: [0.0; 2],
            };
            match self
                .obstacles
                .first_solid(&shape, &leg, filter_data, |it| !self.is_target(agent, it))
            {
                Some((hit, obstacle)) => {
                    break (near + (far - near) * hit.share, hit.normal, obstacle);
                }
                None if far < range => near = far,
                None => return None,
            }
        };
        let body = obstacle
            .collider
            .parent()
            .and_then(|parent| self.obstacles.world.bodies.get(parent));
        let point = agent.position + direction * distance;
        let oncoming = body.map_or(0.0, |body| body.velocity_at_point(point).dot(normal));
        Some(Sighting {
            normal,
            gap: -direction.dot(normal) * distance,
            oncoming,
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
            _ => obstacle.encloses(agent.target),
        }
    }
}
