//! Things to aim at.

use std::collections::BTreeMap;

use glam::Vec3;
use rapier3d::geometry::ColliderHandle;

use crate::math::{Canonical, Key};
use crate::program::{BodyRef, Name, Names};

/// A point that keeps its velocity, so that it moves evenly however seldom the host sets it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct MovingPoint {
    pub position: Vec3,
    pub velocity: Vec3,
    pub time: f64,
}

impl MovingPoint {
    #[inline]
    pub fn position_at(&self, time: f64) -> Vec3 {
        self.position + self.velocity * (time - self.time) as f32
    }
}

pub(crate) type HostTargets = BTreeMap<Name, HostTarget>;

/// A target that the host has given a name.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct HostTarget {
    /// `None` while only its team has been set.
    pub point: Option<MovingPoint>,
    pub team: Option<Name>,
}

/// A target, with its names resolved.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum TargetRef {
    Point(MovingPoint),
    Named(Name),
    Collider(ColliderHandle),
    Body(BodyRef),
}

impl TargetRef {
    pub fn mix_into(&self, key: Key, names: &Names) -> Key {
        match *self {
            Self::Point(point) => key
                .with(0)
                .with_vectors([point.position, point.velocity])
                .with(point.time.canonical_bits()),
            Self::Named(name) => names.mix_into(Some(name), key.with(1)),
            Self::Collider(handle) => key.with(2).with(handle.into_raw_parts().0.into()),
            Self::Body(body) => key
                .with(3)
                .with(usize::from(body.system) as u64)
                .with(body.serial),
        }
    }
}
