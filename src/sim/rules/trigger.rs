//! Something that has happened to a particle, as rules see it.

use glam::Vec3;

use crate::collision::Hittable;
use crate::defs::{Cause, Trigger};
use crate::program::{Name, ParticleRef};
use crate::sim::plays::{ActionContext, Plane};

/// It refers to nothing in a store, so it can wait until after its particle is gone.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TriggerEvent {
    pub trigger: Trigger,
    pub particle: ParticleRef,
    pub context: ActionContext,
    /// How many ancestors the particle has in its own system.
    pub generation: u32,
    pub cause: Option<Cause>,
    pub collide: Option<CollideFilterInput>,
}

/// What the filters of a `Collide` rule ask about.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CollideFilterInput {
    pub other: Hittable,
    /// Which one was hit, if the other is a mesh or a heightfield.
    pub triangle: Option<u32>,
    /// It is kept here because a body that was hit may be gone by the time that the rule runs.
    pub other_team: Option<Name>,
    /// The other is a sensor, or is pierced.
    pub passes: bool,
    /// The speed at which they met, along the normal.
    pub closing: f32,
}

/// A hit, as one of its two sides sees it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Collision {
    pub time: f64,
    pub surface: Plane,
    /// Its own velocity before the hit.
    pub velocity: Vec3,
    pub filter: CollideFilterInput,
}
