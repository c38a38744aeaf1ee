//! What a sweep found. Sweeps run in parallel and only propose; rules then take the proposals in
//! order of time.

use glam::Vec3;
use rapier3d::geometry::ColliderHandle;

use crate::program::BodyRef;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Proposal {
    /// Seconds into the step.
    pub offset: f32,
    pub body: BodyRef,
    pub outcome: Outcome,
    /// How much of the body's allowance of hits in one step is used up.
    pub spent: u32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Outcome {
    Hit(Impact),
    Reach,
    Aligned,
    Timeout,
    OutOfBounds,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Impact {
    pub collider: ColliderHandle,
    pub contact: Contact,
    /// Whether the two were apart before.
    pub is_new: bool,
    pub point: Vec3,
    /// From the collider toward the body.
    pub normal: Vec3,
    /// The body's position and velocity as it hits.
    pub position: Vec3,
    pub velocity: Vec3,
    /// How far the collider was taken to move. If that has changed, the hit has to be found again.
    pub shift: Vec3,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Contact {
    /// A sensor, or a thing pierced.
    Passing,
    /// A hit whose impulse is still to be given.
    Solid,
    /// As `Solid`, but only to keep a body out of a thing that it has already hit.
    Unreported,
    /// rapier has given the impulse.
    Solved,
}
