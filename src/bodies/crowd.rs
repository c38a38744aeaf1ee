//! Keeps `Rigid` bodies that are born on top of each other out of rapier's broad phase until they have spread out.
//!
//! rapier makes a pair of every two colliders that overlap, before any hook can say that they ignore each other, so
//! 4,000 pellets from one point would be eight million pairs. Their colliders start disabled. flak's own sweeps still
//! find all their hits, and the first solid one enables the collider.

use rapier3d::prelude::PhysicsWorld;

use super::store::Motion;
use super::{BodyStore, flag};
use crate::program::BodySystem;
use crate::types::Key;

/// This many of a step's births go straight in. It is also the most that may share a cell with one that is let in.
pub(super) const FEW: u32 = 12;

#[derive(Clone, Debug, Default)]
pub(super) struct Crowd {
    /// The bodies that were held back when last counted.
    pub held: usize,
    /// A hashed grid of how many bodies are where.
    counts: Vec<u32>,
}

impl BodyStore {
    /// Enables the colliders of held bodies that now have room.
    pub(super) fn release_crowd(&mut self, body: &BodySystem, world: &mut PhysicsWorld) {
        if std::mem::take(&mut self.crowd.held) == 0 {
            return;
        }
        let (mut counts, cells) = (std::mem::take(&mut self.crowd.counts), (2 * self.end).next_power_of_two());
        let cell_of = |motion: &Motion| {
            // rapier pads its boxes by a few centimetres.
            let cell = (motion.position / (2.0 * body.radius * motion.scale + 0.1)).as_ivec3().as_uvec3();
            Key(u64::from(cell.x) << 32 | u64::from(cell.y)).with(cell.z.into()).0 as usize & (cells - 1)
        };
        counts.clear();
        counts.resize(cells, 0);
        self.living().for_each(|slot| counts[cell_of(&self.motion[slot])] += 1);
        for slot in 0..self.end {
            if self.has(slot, flag::CROWDED) && (body.hits_own || counts[cell_of(&self.motion[slot])] <= FEW) {
                self.release(slot, world);
            }
            self.crowd.held += usize::from(self.has(slot, flag::CROWDED));
        }
        self.crowd.counts = counts;
    }

    /// Enables a body's collider, if it was held back.
    pub fn release(&mut self, slot: usize, world: &mut PhysicsWorld) {
        if self.has(slot, flag::CROWDED) {
            self.set(slot, flag::CROWDED, false);
            if let Some(collider) = self.handles.get(slot).and_then(|handles| world.colliders.get_mut(handles.1)) {
                collider.set_enabled(true);
            }
        }
    }
}
