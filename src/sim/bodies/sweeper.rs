//! What the sweeps of both kinds of body share.

use glam::Vec3;
use rapier3d::prelude::ColliderHandle;

use super::search::Pass;
use super::{BodyStore, Motion, Outcome, Progress, Proposal, flag};
use crate::collision::{FilterData, Leg, Obstacles, impact_speed};
use crate::math::WORLD_RADIUS;
use crate::program::{BodySystem, BodySystemId};
use crate::sim::plays::Plays;

/// What one block of bodies ran into, and what they stopped touching.
#[derive(Debug, Default)]
pub(super) struct SweepOutput {
    pub proposals: Vec<Proposal>,
    /// Each is a slot and a collider.
    pub parted: Vec<(u32, ColliderHandle)>,
    /// The slots of those that have come to rest, and the spin of what they rest on.
    pub spins: Vec<(u32, Vec3)>,
    /// Only a list to work in.
    pub passes: Vec<Pass>,
}

/// Sweeps single bodies of one system. Their [`Motion`]s are passed in, and are not to be read from
/// `store`.
pub(super) struct Sweeper<'a> {
    pub store: &'a BodyStore,
    pub system: BodySystemId,
    pub body: &'a BodySystem,
    pub obstacles: Obstacles<'a>,
    pub plays: &'a Plays,
    /// The steady acceleration, at scale 1.
    pub accel: Vec3,
    /// That of the body that is being swept again after a hit.
    pub progress: Progress,
}

impl<'a> Sweeper<'a> {
    pub fn new(
        store: &'a BodyStore,
        system: BodySystemId,
        obstacles: Obstacles<'a>,
        plays: &'a Plays,
    ) -> Self {
        let body = &obstacles.program.bodies[system];
        let accel = body.steady_accel(obstacles.world.gravity);
        Self {
            store,
            system,
            body,
            obstacles,
            plays,
            accel,
            progress: Progress::default(),
        }
    }

    #[inline]
    pub fn filter_data(&self, slot: usize) -> FilterData<'a> {
        let own = self.store.records[slot].filter_data(self.system, self.body, self.plays);
        FilterData {
            is_held_back: self.store.has(slot, flag::CROWDED),
            skips_bodies: self.body.hittable,
            ..own
        }
    }

    #[inline]
    pub fn proposal(&self, slot: usize, found: Option<(f32, Outcome)>) -> Option<Proposal> {
        found.map(|(offset, outcome)| Proposal {
            offset,
            body: self.store.body_ref(self.system, slot),
            outcome,
            progress: self.progress,
        })
    }

    /// The closing speed over which meeting what it already touches is a new impact, and not being
    /// pressed on it.
    pub fn impact_speed(&self, scale: f32) -> f32 {
        let accel = self.body.strongest_accel(self.obstacles.world.gravity);
        impact_speed(accel * scale, self.obstacles.clock.dt)
    }

    /// Seconds into the step at which its path ends.
    #[inline]
    pub fn path_end(&self, motion: &Motion) -> f32 {
        let clock = self.obstacles.clock;
        if motion.ends_at <= clock.end {
            clock.offset(motion.ends_at)
        } else {
            clock.dt
        }
    }

    /// What ends a body that has come to the end of its path, if anything.
    #[inline]
    pub fn finish(&self, motion: &Motion) -> Option<(f32, Outcome)> {
        let in_bounds = motion.position.length_squared() <= WORLD_RADIUS * WORLD_RADIUS;
        if motion.ends_at <= self.obstacles.clock.end {
            Some((self.path_end(motion), Outcome::Timeout))
        } else {
            (!in_bounds).then_some((self.obstacles.clock.dt, Outcome::OutOfBounds))
        }
    }

    /// The share of a leg at which a guided body first comes within `reach` of its target.
    #[inline]
    pub fn reaches(
        &self,
        slot: usize,
        scale: f32,
        &Leg {
            start,
            travel,
            span: [from, to],
        }: &Leg,
    ) -> Option<f32> {
        let guidance = self
            .body
            .guidance
            .as_ref()
            .filter(|_| self.store.has(slot, flag::SEEKING))?;
        let (target, velocity) = self.store.steering.get(slot).target()?;
        let offset = start - (target + velocity * from);
        let along = travel - velocity * (to - from);
        let reach = guidance.def.reach * scale;
        if offset.length_squared() <= reach * reach {
            return Some(0.0);
        }
        let nearest = -offset.dot(along) / along.length_squared();
        let room = reach * reach - (offset + along * nearest).length_squared();
        let share = nearest - (room / along.length_squared()).sqrt();
        (nearest > 0.0 && share <= 1.0).then_some(share.max(0.0))
    }
}
