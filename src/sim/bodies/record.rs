//! What every body has, split by how often it is read.

use glam::Vec3;

use crate::collision::FilterData;
use crate::math::Key;
use crate::program::{BodySystem, BodySystemId};
use crate::sim::plays::{PlayId, Plays};

/// All that a free flight reads and writes.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Motion {
    pub position: Vec3,
    pub velocity: Vec3,
    /// Where this step's path began.
    pub previous: Vec3,
    pub scale: f32,
    /// When its lifetime runs out or, once it has ended, when it did.
    pub ends_at: f64,
}

/// The rest of what every body has.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Record {
    /// A quaternion, as an array so that it needs no padding.
    pub rotation: [f32; 4],
    pub born: f64,
    pub serial: u64,
    pub key: Key,
    /// The fingerprint of the particle that spawned it, or 0.
    pub parent: u32,
    pub play: PlayId,
}

impl Record {
    #[inline]
    pub fn filter_data<'a>(
        &self,
        system: BodySystemId,
        body: &'a BodySystem,
        plays: &Plays,
    ) -> FilterData<'a> {
        let play = &plays[self.play];
        FilterData {
            owner: play.owner,
            team: play.team,
            fingerprint: self.key.fingerprint(),
            parent: self.parent,
            ..FilterData::body(system, body)
        }
    }
}
