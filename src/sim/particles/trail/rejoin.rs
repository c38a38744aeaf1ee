//! Fits trails to the gameplay that a replay has corrected.

use std::collections::BTreeMap;

use super::{Trails, seed_of};
use crate::math::Key;
use crate::program::TrailStyle;
use crate::sim::plays::Renumbering;

impl Trails {
    pub fn renumber(&mut self, ids: &Renumbering<'_>) {
        for path in self.paths.iter_mut() {
            ids.play(&mut path.play);
            path.carrier.iter_mut().for_each(|id| ids.anchor(id));
        }
    }

    /// Hands each trail to the row that its body has now, or lets it fade from `now` if that is gone.
    pub fn follow_rows(&mut self, now: f64, new_row: impl Fn(usize) -> Option<usize>) {
        let old = std::mem::take(&mut self.of_row);
        for (row, &slot) in old.stored().iter().enumerate() {
            match (slot, slot.and_then(|_| new_row(row))) {
                (Some(slot), None) => self.paths[slot].ended_at = now,
                (_, Some(row)) => self.of_row.set(row, slot),
                (None, None) => {}
            }
        }
    }

    /// Takes over the trails of `other`, whose rows are those of the same store.
    pub fn append(&mut self, other: &Self, style: &TrailStyle) {
        let mut slots = vec![0; other.paths.end() as usize];
        for from in (0..other.paths.end()).filter(|&slot| other.paths.holds(slot)) {
            let slot = self.paths.insert(other.paths[from].clone());
            self.fit(style);
            slots[from as usize] = slot;
            let [source, room] = [from, slot].map(|slot| slot as usize * self.stride);
            let len = self.stride;
            self.points[room..][..len].copy_from_slice(&other.points[source..][..len]);
            if style.shape.is_fixed {
                self.sides[room..][..len].copy_from_slice(&other.sides[source..][..len]);
                *self.blades.get_mut(slot as usize) = *other.blades.get(from as usize);
            }
        }
        for (row, from) in other.of_row.stored().iter().enumerate() {
            if let Some(from) = from {
                self.of_row.set(row, Some(slots[*from as usize]));
            }
        }
    }

    /// Gives the `living`, by row and key, the trails that they lost by ending after `since` in a
    /// past that has been undone.
    pub fn revive(&mut self, since: f64, living: impl Iterator<Item = (usize, Key)>) {
        let mut bare = living
            .filter(|&(row, _)| self.of_row.get(row).is_none())
            .map(|(row, key)| (seed_of(key).to_bits(), row))
            .collect::<BTreeMap<_, _>>();
        for slot in 0..self.paths.end() {
            let path = &self.paths[slot];
            if self.paths.holds(slot)
                && (since..f64::INFINITY).contains(&path.ended_at)
                && let Some(row) = bare.remove(&path.seed.to_bits())
            {
                self.paths[slot].ended_at = f64::INFINITY;
                self.of_row.set(row, Some(slot));
            }
        }
    }
}
