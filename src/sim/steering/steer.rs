//! Takes guided bodies, a lane each, from their goals to this step's velocities and spins.

use fearless_simd::prelude::*;
use glam::Vec3;

use super::avoid::Agent;
use super::controller::{Controller, LaneGroup};
use super::course::Agents;
use super::facing::{Attitude, Bearing};
use super::laws::LaneLimits;
use super::thrust::Desired;
use crate::defs::{Goal, Thrust};
use crate::guidance::meeting_point;
use crate::math::{LANES, Lanes, Mask, Vectors, each_bit};
use crate::sim::bodies::{Lookout, Motion, Steering, flag};

/// Only a body that might reach its target in this step is tested for `Reach`. It is taken to close
/// at this multiple of the two speeds, plus so many m/s for what a bounce or a blast may add.
const CLOSING_FACTOR: f32 = 2.5;
const CLOSING_MARGIN: f32 = 100.0;
/// It is taken to fly for this many steps, since one that was born late flies for nearly two.
const CLOSING_STEPS: f32 = 3.0;

/// A flock in a plane plans to brake with this share of its acceleration. It is pressed together as
/// it arrives, and keeping apart then takes the rest.
const FLAT_FLOCK_BRAKING: f32 = 0.3;

/// The columns that steering writes.
pub(super) type SteeredColumns<'a> = (
    (&'a mut [Motion], &'a mut [u8]),
    ((&'a mut [Steering], &'a mut [Vec3]), &'a mut [Lookout]),
);

impl Controller<'_> {
    /// Adds the slots of the bodies that have become aligned to `aligned`.
    #[inline(always)]
    pub fn steer_block<S: Simd>(
        &self,
        simd: S,
        first: usize,
        columns: SteeredColumns<'_>,
        aligned: &mut Vec<u32>,
    ) {
        let ((motion, flags), ((steering, spin), lookouts)) = columns;
        let mut lookouts = lookouts.chunks_mut(LANES);
        let groups = (motion
            .as_chunks_mut()
            .0
            .iter_mut()
            .zip(flags.as_chunks_mut().0))
        .zip(
            steering
                .as_chunks_mut()
                .0
                .iter_mut()
                .zip(spin.as_chunks_mut().0),
        )
        .zip(self.records[first..].as_chunks().0);
        for (first, (((motion, flags), (steering, spin)), records)) in
            (first..).step_by(LANES).zip(groups)
        {
            let alive = flag::lanes_with(flags, flag::ALIVE);
            let lookouts = lookouts.next().unwrap_or_default();
            if alive != 0 {
                let mut group = LaneGroup {
                    first,
                    alive,
                    motion,
                    flags,
                    steering,
                    spin,
                    lookouts,
                };
                let attitude = Attitude::of(simd, records, self.body.system.host.up);
                let bearing = self.set_course(&mut group, attitude.nose);
                self.turn(&mut group, &attitude, &bearing, aligned);
            }
        }
    }

    #[inline(always)]
    fn agents<S: Simd>(&self, simd: S, group: &LaneGroup) -> Agents<S> {
        let scale = Lanes::from_fn(simd, |lane| group.motion[lane].scale);
        let top = self.def.max_speed.unwrap_or(f32::INFINITY);
        let mut agents = Agents {
            position: Vectors::from_fn(simd, |lane| group.motion[lane].position),
            velocity: Vectors::from_fn(simd, |lane| group.motion[lane].velocity),
            target: Vectors::from_fn(simd, |lane| group.steering[lane].target),
            target_velocity: Vectors::from_fn(simd, |lane| group.steering[lane].target_velocity),
            pull: Vectors::splat(simd, self.pull) * scale,
            limits: LaneLimits {
                max_accel: self.def.max_accel * scale,
                max_speed: top * scale,
            },
            scale,
            turn_rate: self.def.max_turn_rate.to_radians(),
            turnaround: self.turnaround,
            dt: self.dt,
        };
        // One that keeps to a plane goes for the point of it that is nearest to its target.
        if let Some(normal) = self.body.plane.filter(|_| self.def.goal != Goal::Face) {
            let normal = Vectors::splat(simd, normal);
            agents.target = agents.target - normal * (agents.target - agents.position).dot(normal);
            agents.target_velocity =
                agents.target_velocity - normal * agents.target_velocity.dot(normal);
        }
        agents
    }

    /// Sets the velocities. A body with no target is left to fly freely.
    #[inline(always)]
    fn set_course<S: Simd>(&self, group: &mut LaneGroup, nose: Vectors<S>) -> Bearing<S> {
        let simd = nose.x.simd;
        let agents = self.agents(simd, group);
        let mut aiming = 0;
        let mut has_reached = 0;
        for (lane, steering) in group.steering.iter().enumerate() {
            aiming |= u64::from(steering.has_target) << lane;
            has_reached |= u64::from(steering.has_reached) << lane;
        }
        aiming &= group.alive;
        let has_target = Mask::from_bitmask(simd, aiming);
        let mut velocity = agents.velocity;
        let mut steered = 0;
        let mut bearing = Bearing {
            now: nose,
            next: None,
        };
        if self.def.goal != Goal::Face || self.def.flock.is_some() || self.def.avoid > 0.0 {
            let desired = self.desired(group, &agents, aiming);
            (velocity, bearing.now) = match self.def.thrust {
                Thrust::Any => self.thrust_any_way(&agents, &desired),
                Thrust::Forward => self.thrust_forward(&agents, &desired, nose),
            };
            let is_steered = has_target & velocity.is_finite();
            (velocity, steered) = (
                velocity.if_else(is_steered, agents.velocity),
                is_steered.to_bitmask(),
            );
        }
        if self.def.goal == Goal::Face {
            bearing = Bearing {
                now: self.aim(&agents, 0.0),
                next: Some(self.aim(&agents, self.dt)),
            };
        }

        let closing = (velocity.length_squared() + agents.target_velocity.length_squared()).sqrt()
            * CLOSING_FACTOR
            + CLOSING_MARGIN;
        let range = self.def.reach * agents.scale + closing * (CLOSING_STEPS * self.dt);
        let is_near = (agents.target - agents.position)
            .length_squared()
            .simd_le(range * range);
        flag::set_lanes(group.flags, flag::STEERED, steered);
        flag::set_lanes(
            group.flags,
            flag::SEEKING,
            is_near.to_bitmask() & aiming & !has_reached,
        );
        (0..LANES).for_each(|lane| group.motion[lane].velocity = velocity.lane(lane));
        Bearing {
            now: bearing.now.only_if(has_target),
            ..bearing
        }
    }

    /// Which way `Face` should point, `ahead` seconds from the start of the step.
    #[inline(always)]
    fn aim<S: Simd>(&self, agents: &Agents<S>, ahead: f32) -> Vectors<S> {
        let from = agents.position + agents.velocity * ahead;
        let mut target = agents.target + agents.target_velocity * ahead;
        if let Some(speed) = self.def.lead {
            for lane in 0..LANES {
                let speed = speed * agents.scale[lane];
                let velocity = agents.target_velocity.lane(lane);
                if let Some(meeting) =
                    meeting_point(from.lane(lane), speed, target.lane(lane), velocity)
                {
                    target.set_lane(lane, meeting.point);
                }
            }
        }
        (target - from).normalize_or_zero()
    }

    /// What the goal, the flock and the obstacles ask of the lanes in `aiming`.
    #[inline(always)]
    fn desired<S: Simd>(
        &self,
        group: &mut LaneGroup,
        agents: &Agents<S>,
        aiming: u64,
    ) -> Desired<S> {
        let simd = agents.scale.simd;
        let velocity = match self.def.goal {
            Goal::Face => agents.velocity,
            Goal::Arrive if self.body.plane.is_some() && self.def.flock.is_some() => {
                let limits = LaneLimits {
                    max_accel: agents.limits.max_accel * FLAT_FLOCK_BRAKING,
                    ..agents.limits
                };
                Agents { limits, ..*agents }.arrive()
            }
            Goal::Arrive => agents.arrive(),
            Goal::Orbit { radius, speed } => agents.orbit(radius, speed, self.body.system.host.up),
            Goal::Intercept => self.intercept(group, agents),
        };
        let drift = self.flight.velocity(agents.velocity, agents.pull) - agents.velocity;
        let mut desired = Desired {
            velocity,
            apart: Vectors::splat(simd, Vec3::ZERO),
            drift,
        };
        if let Some(flock) = &self.def.flock {
            let sums = self.neighbours.sums(simd, group.first);
            sums.join(
                (flock, self.body.plane.is_some()),
                agents,
                &mut desired,
                |lane| self.records[group.first + lane].key,
            );
        }
        if self.def.avoid > 0.0 {
            each_bit(aiming, |lane| {
                let agent = Agent::of(agents, lane, group.first + lane, group.steering[lane].lock);
                desired.velocity.set_lane(
                    lane,
                    self.avoid(
                        &agent,
                        &mut group.lookouts[lane],
                        desired.velocity.lane(lane),
                    ),
                );
            });
        }
        desired
    }

    #[inline(always)]
    fn intercept<S: Simd>(&self, group: &mut LaneGroup, agents: &Agents<S>) -> Vectors<S> {
        let point = agents.meeting_point();
        // It asks for more speed than it can gain in time, so that it always speeds up in full.
        let wanted = agents.intercept(point, 2.0 * self.horizon);
        if self.bend.is_none() {
            return wanted;
        }
        let before = (0..LANES).fold(0, |bits, lane| {
            bits | u64::from(group.steering[lane].flies_straight) << lane
        });
        let straight = agents.cannot_turn_to(
            point,
            self.def.reach,
            Mask::from_bitmask(agents.scale.simd, before),
        );
        let bits = straight.to_bitmask();
        (0..LANES).for_each(|lane| group.steering[lane].flies_straight = bits >> lane & 1 != 0);
        agents.velocity.if_else(straight, wanted)
    }
}
