//! A body's path through the step, and taking it back to an earlier moment.

use glam::Vec3;

use super::{BodyStore, Progress, flag};
use crate::collision::Leg;
use crate::math::Clock;
use crate::program::BodySystem;

/// Where a body's path last set out anew in this step, as it does after a hit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Bend {
    pub position: Vec3,
    /// Seconds into the step.
    offset: f32,
}

impl BodyStore {
    /// Seconds into the step at which its path began; under 0 if it was born late in the step
    /// before.
    #[inline]
    pub fn path_start(&self, slot: usize, clock: &Clock) -> f32 {
        if self.has(slot, flag::FRESH) {
            clock.offset(self.records[slot].born)
        } else {
            0.0
        }
    }

    /// Seconds into the step up to which it has been swept.
    #[inline]
    pub fn swept_until(&self, slot: usize, clock: &Clock) -> f32 {
        if self.has(slot, flag::HALTED) {
            *self.halted_at.get(slot)
        } else {
            clock.dt
        }
    }

    /// The last stretch of its path, in a step whose sweeps are done.
    #[inline]
    pub fn last_leg(&self, slot: usize, clock: &Clock) -> Leg {
        let motion = &self.motion[slot];
        let (start, from) = match self.bends.get(slot) {
            Some(bend) => (bend.position, bend.offset),
            None => (motion.previous, self.path_start(slot, clock)),
        };
        Leg {
            start,
            travel: motion.position - start,
            span: [from, self.swept_until(slot, clock)],
        }
    }

    /// Where it was at a time in a step whose sweeps are done.
    #[inline]
    pub fn position_at(&self, slot: usize, time: f64, clock: &Clock) -> Vec3 {
        self.position_after(slot, clock.offset(time), clock)
    }

    /// The same, `offset` seconds into the step.
    pub fn position_after(&self, slot: usize, offset: f32, clock: &Clock) -> Vec3 {
        let motion = &self.motion[slot];
        let mut leg = self.last_leg(slot, clock);
        if self.has(slot, flag::LATE) || offset >= leg.span[1] - 1e-7 {
            return motion.position;
        }
        if offset < leg.span[0] {
            leg = Leg {
                start: motion.previous,
                travel: leg.start - motion.previous,
                span: [self.path_start(slot, clock), leg.span[0]],
            };
        }
        leg.position(leg.share_at(offset).clamp(0.0, 1.0))
    }

    /// Its velocity at a moment on its last leg. A `Rigid` body coasts at that of the step's end.
    pub fn velocity_after(
        &self,
        slot: usize,
        offset: f32,
        body: &BodySystem,
        gravity: Vec3,
        clock: &Clock,
    ) -> Vec3 {
        let motion = &self.motion[slot];
        if self.is_rigid || self.has(slot, flag::STEERED | flag::TOUCHING) {
            return motion.velocity;
        }
        let ago = (self.swept_until(slot, clock) - offset).max(0.0);
        let accel = body.steady_accel(gravity) * motion.scale;
        motion.velocity * (1.0 + (body.system.drag * ago).min(1.0)) - accel * ago
    }

    #[inline]
    pub fn halt(&mut self, slot: usize, offset: f32) {
        self.halted_at.set(slot, offset);
        self.set(slot, flag::HALTED, true);
    }

    /// Begins a new leg where it stands.
    #[inline]
    pub(super) fn bend(&mut self, slot: usize, offset: f32) {
        let position = self.motion[slot].position;
        if self
            .bends
            .get_mut(slot)
            .replace(Bend { position, offset })
            .is_none()
        {
            self.redirected.push(slot as u32);
        }
    }

    /// Stops a body on its way, and voids what was proposed along its old path. It must then be
    /// resumed.
    pub fn redirect(&mut self, slot: usize, position: Vec3, offset: f32) {
        self.motion[slot].position = position;
        self.halt(slot, offset);
        *self.redirects.get_mut(slot) += 1;
        self.redirected.push(slot as u32);
    }

    /// [Redirects](Self::redirect) it as it was at a moment on its last leg. Returns the moment,
    /// which is held to that leg.
    pub fn rewind(
        &mut self,
        slot: usize,
        offset: f32,
        body: &BodySystem,
        gravity: Vec3,
        clock: &Clock,
    ) -> f32 {
        let [from, to] = self.last_leg(slot, clock).span;
        let offset = offset.max(from).min(to);
        self.motion[slot].velocity = self.velocity_after(slot, offset, body, gravity, clock);
        self.redirect(slot, self.position_after(slot, offset, clock), offset);
        offset
    }

    /// How far one that has just been redirected has got with its step.
    pub fn progress(&self, slot: usize) -> Progress {
        let redirects = *self.redirects.get(slot);
        Progress {
            spent: redirects.saturating_mul(Progress::BOUNCE),
            redirects,
            coasts: self.is_rigid,
        }
    }
}
