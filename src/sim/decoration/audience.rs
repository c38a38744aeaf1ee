//! Who sees and hears the decoration, and how much of it they want.
//!
//! An emitter or a loop that nobody is near sleeps until a viewer could have got to it, and costs
//! one comparison a step meanwhile. A viewer who goes faster than was reckoned with wakes them all.
//! A play that is moved, stopped or dimmed wakes only its own.

use glam::Vec3;

use crate::collections::Column;
use crate::math::{Clock, Key};
use crate::sim::plays::{Anchor, AnchorId, Renumbering};

/// Each birth of a sprite that has `cull` is measured against every viewer.
pub(crate) const MAX_VIEWERS: usize = 256;
/// Viewers are always reckoned to go at least these m/s, which is faster than a run.
pub(super) const SLOWEST_PACE: f32 = 15.0;
/// The pace is kept at this multiple of their speed, which leaves room for uneven frames.
const PACE_MARGIN: f32 = 2.0;
/// It rises by at most this factor in a step, so that one cut of the camera does not leave every
/// sleeper restless.
const PACE_RISE: f32 = 4.0;
/// The share that it falls by in a second, once they have slowed down.
const PACE_FALL: f32 = 0.2;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Rest {
    #[default]
    Awake,
    Asleep,
    /// It has sleepers, which must be looked at in the next step.
    Disturbed,
}

#[derive(Clone, Debug)]
pub(crate) struct Audience {
    pub(super) viewers: Vec<Vec3>,
    /// Where they were as the last step began.
    pub(super) previous: Vec<Vec3>,
    /// The share of sprites that is wanted.
    pub(super) share: f32,
    /// In m/s. No sleeper has reckoned with less.
    pub(super) pace: f32,
    /// By the index of a play's anchor.
    pub(super) rest: Column<Rest>,
    pub(super) any_is_disturbed: bool,
    pub(super) must_wake_all: bool,
}

impl Default for Audience {
    fn default() -> Self {
        Self {
            viewers: Vec::new(),
            previous: Vec::new(),
            share: 1.0,
            pace: SLOWEST_PACE,
            rest: Column::default(),
            any_is_disturbed: false,
            must_wake_all: false,
        }
    }
}

impl Audience {
    pub fn set_viewers(&mut self, viewers: &[Vec3]) {
        self.viewers.clear();
        self.viewers.extend_from_slice(viewers);
    }

    pub fn share(&self) -> f32 {
        self.share
    }

    pub fn set_share(&mut self, share: f32) {
        self.must_wake_all |= self.share == 0.0 && share > 0.0;
        self.share = share;
    }

    /// The metres that a viewer must go to be within `range` of a point. It is 0 if one is there or
    /// none has been named, and infinite if no decoration is wanted.
    #[inline]
    pub fn gap(&self, point: Vec3, range: f32) -> f32 {
        if self.share == 0.0 {
            return f32::INFINITY;
        }
        if self.viewers.is_empty() || range == f32::INFINITY {
            return 0.0;
        }
        let squares = self.viewers.iter().map(|at| at.distance_squared(point));
        (squares.fold(f32::MAX, f32::min).sqrt() - range).max(0.0)
    }

    /// Until when something may sleep that is `gap` metres out of range and follows `anchor`.
    /// `play` is the anchor of its play.
    pub fn sleep(
        &mut self,
        gap: f32,
        anchor: Option<&Anchor>,
        play: AnchorId,
        clock: &Clock,
    ) -> f64 {
        let is_moving = |anchor: &Anchor| {
            !anchor.is_hosts() || (anchor.moved_in == clock.step && anchor.has_moved())
        };
        if gap < f32::INFINITY && anchor.is_some_and(is_moving) {
            return f64::NEG_INFINITY;
        }
        let rest = self.rest.get_mut(play.index());
        if *rest == Rest::Awake {
            *rest = Rest::Asleep;
        }
        clock.end + f64::from(gap / self.pace)
    }

    /// Wakes the sleepers of the play that has this anchor, in the next step.
    #[inline]
    pub fn disturb(&mut self, play: AnchorId) {
        if *self.rest.get(play.index()) == Rest::Asleep {
            self.rest.set(play.index(), Rest::Disturbed);
            self.any_is_disturbed = true;
        }
    }

    /// Begins a step. If any sleepers must wake, it gives `wake` a test of which, by the anchor of
    /// their play.
    pub fn begin_step(&mut self, clock: &Clock, wake: impl FnOnce(&dyn Fn(AnchorId) -> bool)) {
        let moves = self.viewers.iter().zip(&self.previous);
        let furthest = moves.map(|(now, then)| now.distance(*then));
        let speed = furthest.fold(0.0, f32::max) / clock.dt;
        let is_too_fast = speed > self.pace;
        self.pace = (speed * PACE_MARGIN)
            .clamp(
                self.pace * (1.0 - PACE_FALL * clock.dt),
                self.pace * if is_too_fast { PACE_RISE } else { 1.0 },
            )
            .max(SLOWEST_PACE);
        let wakes_all =
            self.must_wake_all || is_too_fast || self.viewers.len() != self.previous.len();
        if wakes_all || self.any_is_disturbed {
            wake(&|play| wakes_all || *self.rest.get(play.index()) == Rest::Disturbed);
            for rest in self.rest.stored_mut() {
                if wakes_all || *rest == Rest::Disturbed {
                    *rest = Rest::Awake;
                }
            }
        }
        self.previous.clone_from(&self.viewers);
        self.must_wake_all = false;
        self.any_is_disturbed = false;
    }

    /// Takes up the viewers and the share of `other`.
    pub fn copy_wishes(&mut self, other: &Self) {
        self.set_viewers(&other.viewers);
        self.set_share(other.share);
    }

    pub fn renumber(&mut self, ids: &Renumbering<'_>) {
        let old = std::mem::take(&mut self.rest);
        for (was, is) in ids.anchors() {
            self.rest.set(is.index(), *old.get(was.index()));
        }
        ids.changed.iter().for_each(|&play| self.disturb(play));
    }

    pub fn shift(&mut self, by: Vec3) {
        let all = self.viewers.iter_mut().chain(&mut self.previous);
        all.for_each(|viewer| *viewer += by);
    }

    pub fn mix_into(&self, key: Key) -> Key {
        key.with_floats([self.share, self.pace])
            .with_vectors(self.viewers.iter().copied())
    }
}
