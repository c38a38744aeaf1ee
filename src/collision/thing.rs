//! What a particle can hit or find.

use rapier3d::geometry::ColliderHandle;

use crate::program::{BodyRef, ParticleId};

/// A [`Thing`] as a step refers to it. A `Rigid` body is a `Body` here, though it has a collider
/// too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Hittable {
    /// One of the host's colliders.
    Collider(ColliderHandle),
    Body(BodyRef),
}

/// Something that a particle can hit, or that `Within` can find.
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
}

impl Thing {
    /// The host's tag for this thing, if it is a collider that was described with one.
    pub fn tag(self) -> Option<u64> {
        match self {
            Self::Collider { tag, .. } => tag,
            Self::Particle(_) => None,
        }
    }
}
