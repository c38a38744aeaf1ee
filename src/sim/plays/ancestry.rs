//! Counts a particle's ancestors in each system that has a `max_generation`.
//!
//! Particles with the same counts share one entry, so each needs only its number.

use std::collections::BTreeMap;

use smallvec::SmallVec;

use crate::program::Name;

/// The default has no ancestors that are counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Ancestry(pub(super) u32);

impl Ancestry {
    pub(super) fn index(self) -> usize {
        self.0 as usize
    }
}

/// Sorted by system.
type Counts = SmallVec<[(Name, u32); 4]>;

#[derive(Clone, Debug, Default)]
pub(crate) struct Ancestries {
    /// `Ancestry(n)` is at `n - 1`.
    pub(super) counts: Vec<Counts>,
    pub(super) known: BTreeMap<Counts, Ancestry>,
}

impl Ancestries {
    fn counts(&self, ancestry: Ancestry) -> &[(Name, u32)] {
        self.counts
            .get((ancestry.0 as usize).wrapping_sub(1))
            .map_or(&[], |counts| counts)
    }

    pub fn count(&self, ancestry: Ancestry, system: Name) -> u32 {
        self.counts(ancestry)
            .iter()
            .find(|entry| entry.0 == system)
            .map_or(0, |entry| entry.1)
    }

    /// The ancestry of the children of a particle of `system`. Counting stops at `most`, which
    /// bounds the table.
    #[inline]
    pub fn of_children(&mut self, parent: Ancestry, system: Name, most: u32) -> Ancestry {
        if most == 0 || self.count(parent, system) >= most {
            return parent;
        }
        let mut counts = Counts::from_slice(self.counts(parent));
        match counts.binary_search_by_key(&system, |entry| entry.0) {
            Ok(place) => counts[place].1 += 1,
            Err(place) => counts.insert(place, (system, 1)),
        }
        self.intern(counts)
    }

    /// What each ancestry of `other` is here, by index, or nothing if all are the same.
    pub(super) fn adopt(&mut self, other: &Self) -> Vec<Ancestry> {
        let counted = other
            .counts
            .iter()
            .map(|counts| self.intern(counts.clone()));
        let mut all: Vec<_> = std::iter::once(Ancestry(0)).chain(counted).collect();
        if all
            .iter()
            .enumerate()
            .all(|(index, new)| new.index() == index)
        {
            all.clear();
        }
        all
    }

    fn intern(&mut self, counts: Counts) -> Ancestry {
        *self.known.entry(counts).or_insert_with_key(|counts| {
            self.counts.push(counts.clone());
            Ancestry(self.counts.len() as u32)
        })
    }
}
