//! What a particle can hit or find.

use rapier3d::geometry::ColliderHandle;

use crate::math::Key;
use crate::program::{BodyRef, Name, ParticleId, Program};

/// A [`Thing`] as a step refers to it. A `Rigid` body is a `Body` here, though it has a collider
/// too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Hittable {
    /// One of the host's colliders.
    Collider(ColliderHandle),
    Body(BodyRef),
}

/// Something that a particle can hit or reach, or that `Within` can find.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Thing {
    /// One of the host's colliders.
    Collider {
        /// Its handle in the rapier world.
        handle: ColliderHandle,
        /// The tag of its [`Surface`](crate::Surface), if it has one.
        tag: Option<u64>,
    },
    /// A body particle.
    Particle(ParticleId),
    /// A target that the host has [named](crate::Simulation::set_target), which is only reached.
    Target(Name),
}

impl Thing {
    /// The host's tag for this thing, if it is a collider that was described with one.
    pub fn tag(self) -> Option<u64> {
        match self {
            Self::Collider { tag, .. } => tag,
            Self::Particle(_) | Self::Target(_) => None,
        }
    }

    /// `None` for what has no solid form.
    pub(crate) fn hittable(self, program: &Program) -> Option<Hittable> {
        match self {
            Self::Collider { handle, .. } => Some(Hittable::Collider(handle)),
            Self::Particle(particle) => program.body_of(particle).map(Hittable::Body),
            Self::Target(_) => None,
        }
    }
}

impl Hittable {
    pub fn mix_into(self, key: Key) -> Key {
        match self {
            Self::Collider(handle) => key.with(0).with(handle.into_raw_parts().0.into()),
            Self::Body(body) => key
                .with(1 + usize::from(body.system) as u64)
                .with(body.serial),
        }
    }
}
