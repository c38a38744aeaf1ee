//! What a step reports to the host.

use glam::Vec3;

use super::plays::{ActionContext, EffectId};
use crate::collision::Thing;
use crate::defs::Cause;
use crate::program::{Name, ParticleId, Program};

/// Something that happened during a step.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// What happened.
    pub kind: EventKind,
    /// The step that reported it, counted from 1.
    pub step: u64,
    /// Seconds since the simulation began, exact within the step.
    pub time: f64,
    /// Where it happened, in metres. For a hit, the contact point.
    pub position: Vec3,
    /// The velocity of the particle or site, in metres a second. For a hit, the velocity before it.
    pub velocity: Vec3,
    /// The played effect that led to it.
    pub effect: EffectId,
    /// The owner that the effect was played with.
    pub owner: Option<u64>,
}

/// The kinds of [`Event`]. Bodies raise all of theirs; sprites raise only those that a rule asks
/// for.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum EventKind {
    /// A particle was made.
    #[non_exhaustive]
    Birth {
        /// The new particle.
        particle: ParticleId,
    },
    /// A particle started to touch something.
    #[non_exhaustive]
    Collide {
        /// The particle that reports the hit.
        particle: ParticleId,
        /// The unit normal of the surface, pointing at the particle.
        normal: Vec3,
        /// What it hit.
        other: Thing,
        /// Which triangle, if that is a mesh or a heightfield; see
        /// [`Surface::triangle_layer`](crate::Surface::triangle_layer).
        triangle: Option<u32>,
    },
    /// A particle's lifetime ran out. `Destroy` follows.
    #[non_exhaustive]
    Timeout {
        /// The particle that ran out.
        particle: ParticleId,
    },
    /// A particle ended. This comes exactly once for each.
    #[non_exhaustive]
    Destroy {
        /// The particle that ended.
        particle: ParticleId,
        /// Why it ended.
        cause: Cause,
        /// If it was [`Killed`](Cause::Killed), the owner of what dealt the last damage.
        by: Option<u64>,
    },
    /// A guided body came within `reach` of its target for the first time.
    #[non_exhaustive]
    Reach {
        /// The guided body.
        particle: ParticleId,
        /// What it reached, unless that is a bare point.
        other: Option<Thing>,
    },
    /// A guided body's nose came within `aligned` of where it should point.
    #[non_exhaustive]
    Aligned {
        /// The guided body.
        particle: ParticleId,
    },
    /// A `Signal` or a `Damage` action ran.
    #[non_exhaustive]
    Signal {
        /// The signal's name.
        name: Name,
        /// The signal's value.
        value: f32,
        /// The thing that was hit, reached or found.
        other: Option<Thing>,
        /// Inside `Within`, metres from its centre to the nearest point of `other`.
        distance: Option<f32>,
        /// The particle whose rule sent it, which may have ended since.
        particle: Option<ParticleId>,
    },
    /// A `Sound` action ran. What to play is in the step's [`SoundRequest`](crate::SoundRequest)s.
    #[non_exhaustive]
    Sound {
        /// The sound's name.
        name: Name,
    },
    /// A played effect and all that it set off are gone. This comes once for each play.
    #[non_exhaustive]
    Finished {
        /// The effect's name.
        name: Name,
    },
}

impl EventKind {
    pub(super) fn signal(
        name: Name,
        value: f32,
        context: &ActionContext,
        program: &Program,
    ) -> Self {
        Self::Signal {
            name,
            value,
            other: context.other,
            distance: context.distance,
            particle: context.sender.map(|sender| program.id_of(sender)),
        }
    }
}
