//! All that knows parry's and rapier's rules: casts, contacts, impulses, hooks and crowds.

mod cast_shape;
mod cells;
mod changed;
mod crowd;
mod filtering;
mod geometry;
mod grid;
mod hooks;
mod host_body;
mod impulse;
mod meshes;
mod mirror;
mod motions;
mod moving_shape;
mod obstacle;
mod obstacles;
mod pair_verdicts;
mod ray;
mod rigid_body;
mod saving;
mod screen;
mod seams;
mod surfaces;
mod thing;
mod triangle_layers;

pub(crate) use cast_shape::{CastShape, Leg};
pub(crate) use changed::{ChangedColliders, colliders_in_tree};
pub(crate) use crowd::CrowdGrid;
pub(crate) use filtering::{FilterData, Response};
pub(crate) use geometry::{CastHit, Overlap, Separation};
pub(crate) use grid::Grid;
pub(crate) use hooks::Hooks;
pub(crate) use host_body::{HostBody, blast_host_body, whole_body};
pub(crate) use impulse::{Coefficients, ContactBody, exchange_impulse, rebound};
pub use mirror::Impulse;
pub(crate) use mirror::centre_and_mass;
pub(crate) use motions::{ColliderMotion, ColliderMotions};
pub(crate) use moving_shape::MovingShape;
pub(crate) use obstacle::Obstacle;
pub(crate) use obstacles::Obstacles;
pub(crate) use ray::{Crossing, Segment, pose_of};
pub(crate) use rigid_body::{RigidHandles, RigidSetup, fit_for_contact, set_may_sleep};
pub(crate) use screen::{BATCH, BatchBits, Screen};
pub use surfaces::Surface;
pub(crate) use surfaces::{RigidParticle, Surfaces};
pub(crate) use thing::Hittable;
pub use thing::Thing;
pub(crate) use triangle_layers::{pierced_part, whole_collider};

/// Two things that touched are apart again once this many metres open between them. rapier predicts
/// contacts as far ahead, so this is also the most that a pair which is left to rapier may move in
/// a step.
pub(crate) const TOUCH_GAP: f32 = 0.02;

/// The metres left between a particle and what it hit, so that the next query starts clear.
pub(crate) const SKIN: f32 = 0.001;

/// A step of up to these metres between two solid pieces is a seam.
pub(crate) const HIGHEST_SEAM: f32 = 2.0 * SKIN;

/// The closing speed over which meeting a thing that is already touched is a new impact, and not
/// resting on it. `accel` is the most that can be pressing the two together.
pub(crate) fn impact_speed(accel: f32, dt: f32) -> f32 {
    1.0 + 2.0 * accel * dt
}
