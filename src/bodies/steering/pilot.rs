//! Turns a wanted velocity into this step's velocity and spin, within the body's limits.

use std::f32::consts::PI;

use glam::{Quat, Vec3};

use super::Steering;
use super::course::Craft;
use crate::bodies::{BodyStore, Scenery, flag};
use crate::chain::Plays;
use crate::defs::{Goal, Guidance, Thrust};
use crate::guidance::{Limits, limit_turn, meeting_point, spend, stopping_speed, turn_between, turning_spin};
use crate::physics::{Movers, Obstacles};
use crate::program::BodySystem;
use crate::types::{Flight, turned};

/// Steers the bodies of one system.
pub(super) struct Pilot<'a> {
    pub store: &'a BodyStore,
    pub system: u32,
    pub body: &'a BodySystem,
    pub def: &'a Guidance,
    pub obstacles: Obstacles<'a>,
    pub plays: &'a Plays,
    /// At scale 1.
    pull: Vec3,
    flight: Flight,
    spin_decay: f32,
    turning: Limits,
    turnaround: f32,
    dt: f32,
}

/// Where the nose should point at the start of the step, and at its end.
type Bearing = [Vec3; 2];

impl<'a> Pilot<'a> {
    pub fn new(
        store: &'a BodyStore,
        system: u32,
        def: &'a Guidance,
        scenery: &Scenery<'a>,
        movers: &'a Movers,
    ) -> Self {
        let (body, dt) = (&scenery.program.bodies[system as usize], scenery.clock.dt);
        let rate = if def.max_turn_rate > 0.0 { def.max_turn_rate.to_radians() } else { f32::INFINITY };
        let turning = Limits::new(def.max_turn_accel.to_radians()).with_max_speed(rate);
        let peak = rate.min((PI * turning.max_accel).sqrt());
        Self {
            store,
            system,
            body,
            def,
            obstacles: scenery.obstacles(movers, store),
            plays: scenery.plays,
            pull: body.system.steady_accel(scenery.world.gravity),
            flight: Flight::new(body.system.drag, dt),
            spin_decay: Flight::new(body.system.spin_drag, dt).decay,
            turning,
            turnaround: if def.thrust == Thrust::Forward {
                PI / peak + peak / turning.max_accel + 2.0 * dt
            } else {
                0.0
            },
            dt,
        }
    }

    /// Each body's sums are one long chain, so they are done in two passes, in which the processor can overlap bodies.
    #[inline(always)]
    pub fn steer_block(&self, first: usize, steering: &mut [Steering]) {
        let mut bearings = [None; 64];
        for (first, group) in (first..).step_by(bearings.len()).zip(steering.chunks_mut(bearings.len())) {
            let is_alive = |lane: &usize| self.store.has(first + lane, flag::ALIVE);
            for lane in (0..group.len()).filter(is_alive) {
                self.store.neighbours.prefetch(first + lane + 8);
                bearings[lane] = self.set_course(first + lane, &mut group[lane]);
            }
            for lane in (0..group.len()).filter(is_alive) {
                self.turn(first + lane, bearings[lane], &mut group[lane]);
            }
        }
    }

    /// Sets the velocity, and returns where the nose should point.
    #[inline(always)]
    fn set_course(&self, slot: usize, steering: &mut Steering) -> Option<Bearing> {
        let (motion, mut bearing) = (&self.store.motion[slot], None);
        (steering.velocity, steering.may_reach) = (None, false);
        if let Some((target, target_velocity)) = steering.target {
            let (scale, top) = (motion.scale, self.def.max_speed.unwrap_or(f32::INFINITY));
            let craft = Craft {
                position: motion.position,
                velocity: motion.velocity,
                target,
                target_velocity,
                pull: self.pull * scale,
                limits: Limits::new(self.def.max_accel * scale).with_max_speed(top * scale),
                turn_rate: self.def.max_turn_rate.to_radians(),
                turnaround: self.turnaround,
                scale,
                dt: self.dt,
            };
            if self.def.goal != Goal::Face || self.def.flock.is_some() || self.def.avoid > 0.0 {
                let (velocity, heading) = self.fly(slot, &craft, steering);
                steering.velocity = Some(velocity).filter(|velocity| velocity.is_finite());
                bearing = heading.map(|heading| [heading; 2]);
            }
            if self.def.goal == Goal::Face {
                bearing = Some([0.0, self.dt].map(|ahead| self.aim(&craft, ahead)));
            }
            // With room for a late birth, and for what a bounce or a blast may add.
            let closing =
                (steering.velocity.unwrap_or(motion.velocity).abs() + target_velocity.abs()).element_sum() + 100.0;
            steering.may_reach = !steering.has_reached
                && target.distance_squared(motion.position)
                    <= (self.def.reach * scale + 3.0 * closing * self.dt).powi(2);
        }
        bearing
    }

    /// Which way `Face` should point, `ahead` seconds from the start of the step.
    fn aim(&self, craft: &Craft, ahead: f32) -> Vec3 {
        let (from, target) = (craft.position + craft.velocity * ahead, craft.target + craft.target_velocity * ahead);
        let meeting =
            self.def.lead.and_then(|speed| meeting_point(from, speed * craft.scale, target, craft.target_velocity));
        meeting.map_or(target, |meeting| meeting.point) - from
    }

    /// The velocity for this step, and where the nose should point if it matters.
    #[inline(always)]
    fn fly(&self, slot: usize, craft: &Craft, steering: &mut Steering) -> (Vec3, Option<Vec3>) {
        // A ship that must turn to thrust mends an error over a time in which it can turn.
        let horizon = (0.35 * self.turnaround).max(self.dt);
        let mut wanted = match self.def.goal {
            Goal::Face => craft.velocity,
            Goal::Arrive => craft.arrive(),
            Goal::Orbit { radius, speed } => craft.orbit(radius, speed),
            Goal::Intercept => {
                let point = craft.meeting_point();
                steering.flies_straight =
                    craft.cannot_turn_to(point, self.def.reach * craft.scale, steering.flies_straight);
                if steering.flies_straight { craft.velocity } else { craft.intercept(point, 2.0 * horizon) }
            }
        };
        let mut apart = Vec3::ZERO;
        if let Some(flock) = &self.def.flock {
            (wanted, apart) = self.store.neighbours.steer(slot, flock, craft, wanted, self.store.records[slot].key);
        }
        if self.def.avoid > 0.0 {
            wanted = self.avoid(slot, craft, wanted, steering);
        }
        let drift = self.flight.velocity(craft.velocity, craft.pull) - craft.velocity;
        match self.def.thrust {
            Thrust::Any => {
                let velocity = self.thrust_any_way(craft, wanted, apart, drift);
                (velocity, (velocity.length_squared() > (0.02 * craft.scale).powi(2)).then_some(velocity))
            }
            Thrust::Forward => self.thrust_forward(
                craft,
                (wanted - craft.velocity) / horizon + apart,
                drift,
                self.store.rotation(slot) * Vec3::NEG_Z,
            ),
        }
    }

    /// `apart` is the acceleration that separation asks for, which has first call after holding against `drift`.
    #[inline(always)]
    fn thrust_any_way(&self, craft: &Craft, mut wanted: Vec3, apart: Vec3, drift: Vec3) -> Vec3 {
        let (velocity, budget) = (craft.velocity, craft.limits.max_accel * self.dt);
        let is_turn_limited = craft.turn_rate > 0.0 && velocity.length_squared() > 1e-6;
        if self.def.goal == Goal::Intercept {
            wanted = if is_turn_limited { limit_turn(velocity, wanted, craft.turn_rate, self.dt).0 } else { wanted };
            wanted = sideways_first(velocity, wanted, (budget - drift.length()).max(0.1 * budget));
        }
        let push = if apart == Vec3::ZERO {
            spend(wanted - velocity, drift, budget)
        } else {
            let first = spend(apart * self.dt, drift, budget * 0.999);
            spend((wanted - velocity).clamp_length_max((budget - apart.length() * self.dt).max(0.0)), -first, budget)
        };
        let next = velocity + drift + push;
        if !is_turn_limited || push.length_squared() > 0.0 && drift.length() >= budget {
            return next;
        }
        // The nearest velocity that is within the limit, so a body that must turn sharply slows down to do it.
        let heading = limit_turn(velocity, next, craft.turn_rate, self.dt).0.normalize_or_zero();
        heading * next.dot(heading).max(0.0)
    }

    fn thrust_forward(&self, craft: &Craft, accel: Vec3, drift: Vec3, nose: Vec3) -> (Vec3, Option<Vec3>) {
        let budget = craft.limits.max_accel * self.dt;
        let wanted = spend(accel * self.dt, drift, budget);
        let (direction, needed) = wanted.normalize_and_length();
        // Thrust that is well off the line would do more harm than good.
        let mut thrust = needed * ((direction.dot(nose) - 0.85) / 0.13).clamp(0.0, 1.0) * direction.dot(nose).max(0.0);
        let (heading, speed) = craft.velocity.normalize_and_length();
        if craft.turn_rate > 0.0 && speed > budget {
            thrust = thrust.min(speed * craft.turn_rate * self.dt / nose.cross(heading).length().max(1e-6));
        }
        let cruising = (speed > 0.1 * craft.scale && self.def.goal == Goal::Intercept).then_some(heading);
        (craft.velocity + drift + nose * thrust, if needed > 0.002 * budget { Some(direction) } else { cruising })
    }

    /// Sets the spin, and notes when the nose comes on or off its bearing. With no bearing it only stops spinning.
    #[inline(always)]
    fn turn(&self, slot: usize, bearing: Option<Bearing>, steering: &mut Steering) {
        let rotation = self.store.rotation(slot);
        let (nose, spin) = (rotation * Vec3::NEG_Z, *self.store.spin.get(slot) * self.spin_decay);
        let (mut wanted, mut angle) = (Vec3::ZERO, 0.0);
        if let Some([now, next]) = bearing {
            let turn = turn_between(nose, now, spin);
            let (axis, swing) = if now == next { (Vec3::ZERO, 0.0) } else { turn_between(now, next, spin) };
            let level = if self.def.goal == Goal::Face || self.turnaround > 0.0 {
                Vec3::ZERO
            } else {
                self.levelling(rotation, nose)
            };
            (wanted, angle) = (turning_spin(turn, axis * (swing / self.dt) + level, self.turning, self.dt), turn.1);
        }
        steering.spin = spin + (wanted - spin).clamp_length_max(self.turning.max_accel * self.dt);

        let (was_aligned, limit) = (steering.is_aligned, self.def.aligned.to_radians());
        let mut final_angle = angle;
        match bearing {
            // Most of the time it is too far from the limit to cross it in this step.
            Some([now, next])
                if now == next && (angle - limit).powi(2) > steering.spin.length_squared() * self.dt * self.dt =>
            {
                steering.is_aligned = angle <= limit;
            }
            Some([_, next]) => {
                final_angle = turn_between(turned(rotation, steering.spin * self.dt) * Vec3::NEG_Z, next, spin).1;
                steering.is_aligned = final_angle <= limit;
            }
            None => steering.is_aligned &= steering.target.is_some(),
        }
        let crossed = (angle <= limit) == was_aligned && angle != final_angle;
        let share = if crossed { ((angle - limit) / (angle - final_angle)).clamp(0.0, 1.0) } else { 0.0 };
        steering.alignment_changed = (steering.is_aligned != was_aligned).then_some(share * self.dt);
    }

    /// The roll that brings a travelling body upright, gently enough to leave its turns nearly all of the limit.
    fn levelling(&self, rotation: Quat, nose: Vec3) -> Vec3 {
        let (right, up) = (rotation * Vec3::X, rotation * Vec3::Y);
        // The sine of the roll will do, unless it is upside down. It fades out as the nose goes vertical.
        let roll = if up.y >= 0.0 { right.y } else { (right.y.abs() - up.y).copysign(right.y) };
        nose * stopping_speed(roll.abs(), self.turning.max_accel / 8.0, 4.0 * self.dt).copysign(roll)
    }
}

/// A velocity on the way to `wanted` that puts the heading right before the speed, which is what makes a hit.
fn sideways_first(velocity: Vec3, wanted: Vec3, budget: f32) -> Vec3 {
    let (direction, speed) = wanted.normalize_and_length();
    let along = velocity.dot(direction);
    if along <= 0.0 || velocity.distance_squared(wanted) <= budget * budget {
        return wanted;
    }
    let sideways = velocity - direction * along;
    let mended = sideways.clamp_length_max(budget);
    let (left, spare) = (sideways - mended, (budget * budget - mended.length_squared()).max(0.0).sqrt());
    let fastest = (speed * speed - left.length_squared()).max(0.0).sqrt();
    direction * fastest.min(along + spare) + left
}
