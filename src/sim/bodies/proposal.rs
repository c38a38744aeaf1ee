//! What a sweep found. Sweeps run in parallel and only propose; rules then take the proposals in
//! order of time.

use glam::Vec3;
use rapier3d::geometry::ColliderHandle;

use super::Order;
use crate::program::BodyRef;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Proposal {
    /// Seconds into the step.
    pub offset: f32,
    pub body: BodyRef,
    pub outcome: Outcome,
    pub progress: Progress,
}

/// How far a body has got with its step.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Progress {
    /// How much of its allowance of hits is used up.
    pub spent: u32,
    /// How many times it had been stopped on its way and given a new path. A proposal for an older
    /// one is void.
    pub redirects: u32,
    /// It flies on at the velocity that a hit has left it, and what it touches bends its path but
    /// not that velocity. That is how a `Rigid` body ends its step, and a `Swept` one that has hit
    /// something dynamic: the impulse moves the other only in the next step.
    pub coasts: bool,
}

impl Progress {
    /// What a bounce takes from the allowance, where passing through something takes 1.
    pub const BOUNCE: u32 = 63;
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Outcome {
    Hit(Impact),
    Meet(Meeting),
    Reach,
    Aligned,
    Timeout,
    OutOfBounds,
    /// The body has been swept up to an order that was waiting.
    Order(Order),
    /// It has been redirected, and is to go on from here.
    Resume,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Impact {
    /// As in [`Obstacle`](crate::collision::Obstacle), it may stand for a part of a mesh.
    pub collider: ColliderHandle,
    pub triangle: Option<u32>,
    pub contact: Contact,
    /// Whether the two were apart before.
    pub is_new: bool,
    /// The body has been swept on past it, to a later proposal.
    pub is_on_the_way: bool,
    pub point: Vec3,
    /// From the collider toward the body.
    pub normal: Vec3,
    /// The body's position and velocity as it hits.
    pub position: Vec3,
    pub velocity: Vec3,
    /// Where to put the body so that it is clear of a solid thing.
    pub clear: Vec3,
    /// How far the collider was taken to move. If that has changed, the hit has to be found again.
    pub shift: Vec3,
}

/// A hit between two bodies, of which at least one is `hittable`. Neither is halted for it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Meeting {
    pub other: BodyRef,
    /// The other's [`Progress::redirects`].
    pub redirects: u32,
    pub point: Vec3,
    /// From the other toward the body.
    pub normal: Vec3,
    /// How far they overlap along the normal, if they did from the start.
    pub depth: f32,
    /// One of them pierces the other.
    pub passes: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Contact {
    /// A sensor, or a thing pierced.
    Passing,
    /// The far side of a wall that is pierced, which is no second hit.
    Emerging,
    /// It has left a wall that it pierced, and may hit the next.
    Parting,
    /// A hit whose impulse is still to be given.
    Solid,
    /// As `Solid`, but only to keep a body out of a thing that it has already hit.
    Unreported,
    /// It is inside a solid thing and on its way out, so there is no impulse to give.
    Buried,
    /// rapier has given the impulse.
    Solved,
}
