//! What steering remembers from step to step.

use glam::Vec3;

use crate::math::{Clock, Key};
use crate::program::Names;
use crate::sim::plays::TargetRef;

/// Which target a guided body has taken.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum TargetLock {
    #[default]
    None,
    /// Whatever its effect's target is, which the host may change.
    Site,
    On(TargetRef),
    /// It has lost one, and is not to take another.
    GivenUp,
}

impl TargetLock {
    /// What it is on, given the target of its effect.
    pub fn target(&self, of_site: impl FnOnce() -> Option<TargetRef>) -> Option<TargetRef> {
        match self {
            Self::On(target) => Some(*target),
            Self::Site => of_site(),
            Self::None | Self::GivenUp => None,
        }
    }
}

/// The state of one guided body.
#[derive(Clone, Debug, Default)]
pub(crate) struct Steering {
    pub lock: TargetLock,
    pub has_target: bool,
    /// Where the target is at the start of the step.
    pub target: Vec3,
    pub target_velocity: Vec3,
    pub has_reached: bool,
    pub is_aligned: bool,
    /// Seconds into this step at which `is_aligned` changed.
    pub alignment_changed: Option<f32>,
    /// The target is inside its turning circle, so it is flying away to make room for a turn.
    pub flies_straight: bool,
}

impl Steering {
    /// Its target's position at the start of the step, and its velocity.
    #[inline]
    pub fn target(&self) -> Option<(Vec3, Vec3)> {
        self.has_target
            .then_some((self.target, self.target_velocity))
    }

    /// Where its target is at `time`, in the step under way or the last.
    #[inline]
    pub fn target_at(&self, time: f64, clock: &Clock) -> Option<Vec3> {
        self.target()
            .map(|(position, velocity)| position + velocity * clock.offset(time))
    }

    /// When in this step it stopped being aligned, if it is not aligned now.
    pub fn unaligned_at(&self, clock: &Clock) -> Option<f64> {
        (!self.is_aligned).then(|| clock.time_at(self.alignment_changed.unwrap_or(0.0)))
    }

    pub fn mix_into(&self, key: Key, names: &Names) -> Key {
        let key = match self.lock {
            TargetLock::None => key.with(0),
            TargetLock::Site => key.with(1),
            TargetLock::On(target) => target.mix_into(key.with(2), names),
            TargetLock::GivenUp => key.with(3),
        };
        let states = [
            self.has_target,
            self.has_reached,
            self.is_aligned,
            self.flies_straight,
        ];
        states
            .into_iter()
            .fold(key, |key, state| key.with(state.into()))
            .with_vectors([self.target, self.target_velocity])
    }

    /// Makes it choose a target again, by guidance that may have been edited.
    pub fn start_over(&mut self) {
        self.has_target = false;
        self.flies_straight = false;
        if self.lock != TargetLock::GivenUp {
            self.lock = TargetLock::None;
        }
    }
}

/// How far the members of a flock look. In a dense crowd it is less than the flock's radius, so
/// that each sees its nearest neighbours and not a sample of them all.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct FlockSight {
    /// The share of the radius that is left out.
    pub shrunk: f32,
    /// What the last step's crowding adds to that.
    pub shrinking: f32,
    /// Its members' targets are not all in one place in this step.
    pub targets_differ: bool,
}

/// A surface that a body has seen ahead.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sighting {
    pub normal: Vec3,
    /// The metres to it, along its normal.
    pub gap: f32,
    /// Its own speed along its normal.
    pub oncoming: f32,
}

/// What a body that avoids things saw when it last looked.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Lookout {
    /// Along the way that it wanted to go, and along the way that it was going.
    pub sightings: [Option<Sighting>; 2],
    /// The step in which it is to look again.
    pub next_look: u64,
}

impl Lookout {
    pub fn mix_into(&self, key: Key) -> Key {
        self.sightings
            .iter()
            .flatten()
            .fold(key.with(self.next_look), |key, seen| {
                key.with_vectors([seen.normal])
                    .with_floats([seen.gap, seen.oncoming])
            })
    }
}
