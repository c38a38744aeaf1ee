//! Guidance for body particles, the same for both kinds: it changes velocity and spin at the start of a step.

mod avoid;
mod cells;
mod controller;
mod course;
mod facing;
mod flock;
mod laws;
mod neighbours;
mod targets;
mod thrust;

use glam::Vec3;

use controller::Controller;
pub(super) use neighbours::Neighbours;
use targets::TargetLock;
pub(crate) use targets::{Candidates, Targets};

use crate::collision::ColliderMotions;
use crate::math::{Clock, Flight, with_simd};
use crate::program::BodySystem;
use crate::sim::bodies::{BodyStore, Outcome, Proposal, WorldView, flag};
use crate::workers::Workers;

const BLOCK: usize = 512;

#[derive(Clone, Debug, Default)]
pub(crate) struct Steering {
    lock: TargetLock,
    has_target: bool,
    /// Where that is at the start of the step.
    target: Vec3,
    target_velocity: Vec3,
    has_reached: bool,
    is_aligned: bool,
    /// Seconds into this step at which `is_aligned` changed.
    alignment_changed: Option<f32>,
    /// The target is inside its turning circle, so it is opening the range.
    flies_straight: bool,
}

impl Steering {
    /// Its target's position at the start of the step, and its velocity.
    #[inline]
    pub fn target(&self) -> Option<(Vec3, Vec3)> {
        self.has_target.then_some((self.target, self.target_velocity))
    }

    /// Makes it choose a target again, by guidance that may have been edited.
    pub fn start_over(&mut self) {
        (self.has_target, self.flies_straight) = (false, false);
        if self.lock != TargetLock::GivenUp {
            self.lock = TargetLock::None;
        }
    }

    pub fn shift(&mut self, by: Vec3) {
        self.target += by;
    }
}

impl BodyStore {
    /// Where a guided body's target is at `time`, in the step under way or the last.
    pub fn target_at(&self, slot: usize, time: f64, clock: &Clock) -> Option<Vec3> {
        self.steering.get(slot).target().map(|(position, velocity)| position + velocity * clock.offset(time))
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
                let origin = self.common.origin.get(slot);
                motion.velocity +=
                    body.system.forces.varying_at(motion.position, origin, motion.scale, clock.start) * seconds;
            }
        }
    }

    /// Steers each body toward the target that [`Targets::choose`] gave it, and proposes `Aligned`.
    pub fn steer(
        &mut self,
        system: u32,
        scenery: &WorldView<'_>,
        motions: &mut ColliderMotions,
        workers: &Workers,
        mut propose: impl FnMut(Proposal),
    ) {
        let body = &scenery.program.bodies[system as usize];
        let Some(guidance) = body.guidance.as_ref().filter(|_| self.end > 0) else { return };
        if guidance.def.avoid > 0.0 {
            self.prepare_search(system, scenery, motions, 0.0, guidance.def.avoid / 2.0 + body.radius);
        }
        let end = self.lanes_end();
        if let Some(flock) = &guidance.def.flock {
            self.neighbours.sense(&self.motion[..end], &self.flags, flock.radius, scenery.clock.step, workers);
        }
        self.steering.get_mut(end - 1);
        self.spin.get_mut(end - 1);
        // These are taken out so that threads can write them while they read the rest.
        use std::mem::take;
        let (mut motion, mut flags, mut output) =
            (take(&mut self.motion), take(&mut self.flags), take(&mut self.output));
        let (mut steering, mut spin) = (take(&mut self.steering), take(&mut self.spin));
        let controller = Controller::new(self, system, &guidance.def, scenery, motions);
        let columns = ((&mut motion[..], &mut flags[..]), (steering.stored_mut(), spin.stored_mut()));
        let used = workers.each_block((columns, end), BLOCK, &mut output, |first, columns, output| {
            with_simd!(simd => controller.steer_block(simd, first, columns, &mut output.aligned));
        });
        (self.motion, self.flags, self.steering, self.spin) = (motion, flags, steering, spin);
        for slot in used.iter_mut().flat_map(|output| output.aligned.drain(..)) {
            let (row, outcome) = (slot as usize, Outcome::Aligned);
            let changed = self.steering.get(row).alignment_changed.unwrap_or(0.0);
            let (offset, serial) = (changed.max(self.path_start(row, scenery.clock)), self.records[row].serial);
            propose(Proposal { offset, system, slot, serial, outcome, spent: 0 });
        }
        self.output = output;
    }
}
