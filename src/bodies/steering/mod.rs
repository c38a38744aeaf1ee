//! Guidance for body particles, the same for both kinds: it changes velocity and spin at the start of a step.

mod avoid;
mod course;
mod flock;
mod pilot;
mod targets;

use glam::Vec3;

pub(super) use flock::Neighbours;
use pilot::Pilot;
use targets::Lock;
pub(crate) use targets::{Candidates, Targets};

use super::{BodyStore, Outcome, Proposal, Scenery, flag};
use crate::physics::Movers;
use crate::program::BodySystem;
use crate::types::{Clock, Flight, Workers, with_best_instructions};

const BLOCK: usize = 512;

#[derive(Clone, Debug, Default)]
pub(super) struct Steering {
    lock: Lock,
    /// Its position at the start of the step, and its velocity.
    pub target: Option<(Vec3, Vec3)>,
    has_reached: bool,
    may_reach: bool,
    is_aligned: bool,
    /// Seconds into this step at which `is_aligned` changed.
    alignment_changed: Option<f32>,
    /// The target is inside its turning circle, so it is opening the range.
    flies_straight: bool,
    /// What the pilot decided. There is no velocity where it is left to fly freely.
    velocity: Option<Vec3>,
    spin: Vec3,
}

impl Steering {
    /// Makes it choose a target again, by guidance that may have been edited.
    pub fn start_over(&mut self) {
        (self.target, self.flies_straight) = (None, false);
        if self.lock != Lock::GivenUp {
            self.lock = Lock::None;
        }
    }

    pub fn shift(&mut self, by: Vec3) {
        self.target.iter_mut().for_each(|target| target.0 += by);
    }
}

impl BodyStore {
    /// Where a guided body's target is at `time`, in the step under way or the last.
    pub fn target_at(&self, slot: usize, time: f64, clock: &Clock) -> Option<Vec3> {
        self.steering.get(slot).target.map(|(position, velocity)| position + velocity * clock.offset(time))
    }

    /// When in this step a body stopped being aligned, if it is not aligned now.
    pub fn unaligned_at(&self, slot: usize, clock: &Clock) -> Option<f64> {
        let steering = self.steering.get(slot);
        (!steering.is_aligned).then(|| clock.time_at(steering.alignment_changed.unwrap_or(0.0)))
    }

    pub fn mark_reached(&mut self, slot: usize) {
        self.steering.get_mut(slot).has_reached = true;
        self.set(slot, flag::SEEKING, false);
    }

    /// Applies the forces that vary from place to place, as a kick.
    pub fn apply_forces(&mut self, body: &BodySystem, clock: &Clock) {
        if body.system.forces.vary() {
            let seconds = Flight::new(body.system.drag, clock.dt).glide;
            for (slot, motion) in
                self.motion[..self.end].iter_mut().enumerate().filter(|(slot, _)| self.flags[*slot] != 0)
            {
                let origin = self.heritage.origin.get(slot);
                motion.velocity +=
                    body.system.forces.varying_at(motion.position, origin, motion.scale, clock.start) * seconds;
            }
        }
    }

    /// Steers each body toward the target that [`Targets::choose`] gave it, and proposes `Aligned`.
    pub fn steer(
        &mut self,
        system: u32,
        scenery: &Scenery<'_>,
        movers: &mut Movers,
        workers: &Workers,
        mut propose: impl FnMut(Proposal),
    ) {
        let body = &scenery.program.bodies[system as usize];
        let Some(guidance) = body.guidance.as_ref().filter(|_| self.end > 0) else { return };
        if guidance.def.avoid > 0.0 {
            self.prepare_search(system, scenery, movers, 0.0, guidance.def.avoid / 2.0 + body.radius);
        }
        if let Some(flock) = &guidance.def.flock {
            self.neighbours.sense(&self.motion[..self.end], &self.flags, flock.radius, scenery.clock.step, workers);
        }
        self.steering.get_mut(self.end - 1);
        let mut steering = std::mem::take(&mut self.steering);
        let pilot = Pilot::new(self, system, &guidance.def, scenery, movers);
        workers.each_block((steering.stored_mut(), self.end), BLOCK, &mut Vec::new(), |first, steering, _: &mut ()| {
            with_best_instructions(
                #[inline(always)]
                || pilot.steer_block(first, steering),
            );
        });
        for (slot, steering) in steering.stored_mut()[..self.end].iter().enumerate() {
            if !self.has(slot, flag::ALIVE) {
                continue;
            }
            self.set(slot, flag::STEERED, steering.velocity.is_some());
            self.set(slot, flag::SEEKING, steering.may_reach);
            self.motion[slot].velocity = steering.velocity.unwrap_or(self.motion[slot].velocity);
            self.spin.set(slot, steering.spin);
            if let Some(offset) = steering.alignment_changed.filter(|_| steering.is_aligned) {
                let (offset, serial) = (offset.max(self.path_start(slot, scenery.clock)), self.records[slot].serial);
                propose(Proposal { offset, system, slot: slot as u32, serial, outcome: Outcome::Aligned, spent: 0 });
            }
        }
        self.steering = steering;
    }
}
