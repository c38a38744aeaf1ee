//! What is shared by all the parts of a save as it is checked.

use rapier3d::prelude::{ColliderHandle, PhysicsWorld};

use super::colliders::HostColliders;
use super::{Loaded, Persist};
use crate::collections::{Column, Slab};
use crate::collision::{Surfaces, pierced_part};
use crate::math::Clock;
use crate::program::{Name, Program};
use crate::save::{self, SaveError, require};

pub(crate) struct Reader<'a> {
    pub program: &'a Program,
    pub clock: Clock,
    names: Vec<Name>,
    /// Each with its handle, if it has been found, and its number.
    pub(super) colliders: Vec<(Option<ColliderHandle>, u32)>,
    pub plays: Holds,
    pub anchors: Holds,
    pub ancestries: usize,
    /// The save does not fit the program as it stands, and must be treated as after a reload.
    pub is_edited: bool,
}

/// For each slot that is in use, how many references to it have been read.
///
/// Each reference in a save is one hold. So counts are never taken on trust, and nothing can be
/// freed while something refers to it.
#[derive(Default)]
pub(crate) struct Holds(Vec<Option<u32>>);

impl Holds {
    pub fn of<T>(slots: &save::Slots<T>) -> Self {
        let in_use = |generation: &u32| (generation % 2 == 1).then_some(0);
        Self(slots.generations.iter().map(in_use).collect())
    }

    pub fn add(&mut self, slot: u32) -> Loaded<u32> {
        let count = self.0.get_mut(slot as usize).and_then(Option::as_mut);
        *count.ok_or(MISSING)? += 1;
        Ok(slot)
    }

    /// Each slot that is in use, with its count.
    pub fn counts(&self) -> impl Iterator<Item = (u32, u32)> {
        (0..)
            .zip(&self.0)
            .filter_map(|(slot, count)| Some((slot, (*count)?)))
    }
}

const MISSING: SaveError = SaveError::Damaged {
    reason: "it refers to something that it does not hold",
};

impl<'a> Reader<'a> {
    pub fn new(
        program: &'a Program,
        clock: Clock,
        names: Vec<Name>,
        labels: &[(save::ColliderLabel, u32)],
        (world, surfaces): (&PhysicsWorld, &Surfaces),
    ) -> Self {
        let hosts = HostColliders::of(world, surfaces);
        Self {
            program,
            clock,
            names,
            colliders: labels
                .iter()
                .map(|&(label, number)| (hosts.find(label), number))
                .collect(),
            plays: Holds::default(),
            anchors: Holds::default(),
            ancestries: 0,
            is_edited: false,
        }
    }

    #[inline]
    pub fn load<S, T: Persist<S>>(&mut self, saved: S) -> Loaded<T> {
        T::load(saved, self)
    }

    pub(super) fn name(&self, save::Name(place): save::Name) -> Loaded<Name> {
        self.names.get(place as usize).copied().ok_or(MISSING)
    }

    pub(super) fn collider(
        &self,
        save::Collider(place, is_pierced): save::Collider,
    ) -> Loaded<ColliderHandle> {
        let &(found, number) = self.colliders.get(place as usize).ok_or(MISSING)?;
        // No collider has this generation, so one that was not found counts as removed.
        let whole = found.unwrap_or(ColliderHandle::from_raw_parts(number, u32::MAX >> 1));
        Ok(if is_pierced {
            pierced_part(whole)
        } else {
            whole
        })
    }

    /// Holds a time to those from which a body can still catch up in the next step.
    pub fn recent(&self, time: f64) -> f64 {
        let earliest = self.clock.previous_start() - f64::from(self.clock.dt);
        time.clamp(earliest, self.clock.end)
    }

    /// Fills a column of a store that has so many `rows`.
    pub fn column<S, T: Clone + Persist<S>>(
        &mut self,
        column: &mut Column<T>,
        saved: Vec<S>,
        rows: usize,
    ) -> Loaded<()> {
        require(saved.len() <= rows, "a list is longer than its particles")?;
        column.replace_stored(self.load(saved)?);
        Ok(())
    }

    /// `record` is given the slot of each that is in use. The others are filled with `unused`.
    pub fn slots<S, T: Clone>(
        &mut self,
        saved: save::Slots<S>,
        unused: T,
        mut record: impl FnMut(&mut Self, u32, S) -> Loaded<T>,
    ) -> Loaded<Slab<T>> {
        let damaged = SaveError::Damaged {
            reason: "its slots do not add up",
        };
        if saved.generations.len() != saved.free.len() + saved.records.len() {
            return Err(damaged);
        }
        let mut slab = Slab::with_slots(saved.generations, saved.free, unused).ok_or(damaged)?;
        let mut slot = 0;
        for one in saved.records {
            while !slab.holds(slot) {
                slot += 1;
            }
            slab[slot] = record(self, slot, one)?;
            slot += 1;
        }
        Ok(slab)
    }
}
