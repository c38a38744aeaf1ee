//! All that knows parry's and rapier's rules: casts, contacts, impulses, hooks and crowds.

mod ball;
mod cast;
mod changed;
mod crowd;
mod grid;
mod hooks;
mod impulse;
mod motions;
mod obstacles;
mod rigid_body;
mod surfaces;
mod thing;

pub(crate) use cast::{CastHit, CastShape};
pub(crate) use changed::ChangedColliders;
pub(crate) use crowd::CrowdGrid;
pub(crate) use grid::Grid;
pub(crate) use hooks::Hooks;
pub(crate) use impulse::{ContactBody, exchange_impulse, rebound};
pub(crate) use motions::ColliderMotions;
pub(crate) use obstacles::{Obstacle, Obstacles};
pub(crate) use rigid_body::{RigidHandles, RigidSetup, set_may_sleep};
pub use surfaces::Surface;
pub(crate) use surfaces::{FilterData, Response, RigidParticle, Surfaces};
pub(crate) use thing::Hittable;
pub use thing::Thing;

/// Two things that touched are apart again once this many metres open between them. rapier predicts
/// contacts as far ahead, so this is also the most that a pair which is left to rapier may move in
/// a step.
pub(crate) const TOUCH_GAP: f32 = 0.02;

/// The metres left between a particle and what it hit, so that the next query starts clear.
pub(crate) const SKIN: f32 = 0.001;

/// The closing speed over which meeting a thing that is already touched is a new impact, and not
/// resting on it. `accel` is the most that can be pressing the two together.
pub(crate) fn impact_speed(accel: f32, dt: f32) -> f32 {
    1.0 + 2.0 * accel * dt
}
