//! Moves `Local` sprites with the sites that carry them.

use glam::{Quat, Vec3};

use super::SpriteStore;
use crate::math::{Clock, Site};
use crate::program::SpriteSystemId;
use crate::sim::plays::{AnchorId, Anchors};

/// The `Local` sprites of each anchor, so that a teleport need not look at those of other effects.
/// It is built by the first teleport after a step.
#[derive(Debug, Default)]
pub(crate) struct CarriedSprites {
    is_built: bool,
    /// For each anchor, the first link of its list.
    heads: Vec<Option<u32>>,
    links: Vec<CarriedLink>,
}

#[derive(Clone, Copy, Debug)]
struct CarriedLink {
    system: SpriteSystemId,
    row: u32,
    next: Option<u32>,
}

impl CarriedSprites {
    /// Call it when sprites may have been born or removed.
    pub fn forget(&mut self) {
        self.is_built = false;
    }

    pub fn build<'a>(&mut self, stores: impl Iterator<Item = (SpriteSystemId, &'a SpriteStore)>) {
        if std::mem::replace(&mut self.is_built, true) {
            return;
        }
        self.heads.clear();
        self.links.clear();
        for (system, store) in stores {
            for (carrier, row) in store.carrier.stored().iter().zip(0..) {
                let Some(anchor) = carrier.map(AnchorId::index) else {
                    continue;
                };
                self.heads.resize(self.heads.len().max(anchor + 1), None);
                let next = self.heads[anchor].replace(self.links.len() as u32);
                self.links.push(CarriedLink { system, row, next });
            }
        }
    }

    /// The system and row of each sprite that `anchor` carries.
    pub fn of(&self, anchor: AnchorId) -> impl Iterator<Item = (SpriteSystemId, usize)> {
        debug_assert!(self.is_built);
        let link = |index: Option<u32>| index.map(|index| self.links[index as usize]);
        let first = link(self.heads.get(anchor.index()).copied().flatten());
        std::iter::successors(first, move |last| link(last.next))
            .map(|link| (link.system, link.row as usize))
    }
}

impl SpriteStore {
    /// Moves and turns `Local` sprites as their sites did in this step.
    pub fn carry_local(&mut self, anchors: &Anchors, clock: &Clock) {
        for row in 0..self.carrier.stored().len() {
            if let Some([from, to]) = self.carrier_path(row, anchors, clock) {
                self.carry(row, &from, &to);
            }
        }
    }

    /// The site that carries a `Local` sprite.
    pub fn carrier(&self, row: usize) -> Option<AnchorId> {
        *self.carrier.get(row)
    }

    /// Where that site was as the sprite's part of this step began and ended, if it has moved.
    fn carrier_path(&self, row: usize, anchors: &Anchors, clock: &Clock) -> Option<[Site; 2]> {
        let anchor = self
            .carrier(row)
            .map(|id| &anchors[id])
            .filter(|anchor| anchor.moved_in == clock.step)?;
        Some([
            anchor.site_at(clock.end - f64::from(self.age(row))),
            anchor.to.0,
        ])
    }

    /// A sprite's site as it will be once it has been [carried](Self::carry_local).
    pub fn carried_site(&self, row: usize, anchors: &Anchors, clock: &Clock) -> Site {
        let own = self.site(row);
        self.carrier_path(row, anchors, clock)
            .map_or(own, |[from, to]| {
                let turn = turn_of(&from, &to);
                let position = to.position + turn * (own.position - from.position);
                Site {
                    position,
                    rotation: turn * own.rotation,
                    velocity: turn * own.velocity,
                }
            })
    }

    /// Moves and turns a sprite as a site that goes from one place to another.
    pub fn carry(&mut self, row: usize, from: &Site, to: &Site) {
        let turn = turn_of(from, to);
        let carried = |point: Vec3| to.position + turn * (point - from.position);
        let (position, velocity) = self.motion(row, 0.0);
        self.set_motion(row, (carried(position), turn * velocity));
        if let Some(centre) = self.common.force_centre.stored_mut().get_mut(row) {
            (centre.position, centre.direction) =
                (carried(centre.position), turn * centre.direction);
        }
        if turn != Quat::IDENTITY && row < self.orientation.stored().len() {
            let orientation = self.orientation.get_mut(row);
            *orientation = (turn * *orientation).normalize();
        }
    }
}

fn turn_of(from: &Site, to: &Site) -> Quat {
    if from.rotation == to.rotation {
        Quat::IDENTITY
    } else {
        (to.rotation * from.rotation.inverse()).normalize()
    }
}
