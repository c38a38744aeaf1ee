//! The free slots of a store.

/// Gives out the lowest free slot first, which keeps the used ones close together.
#[derive(Clone, Debug, Default)]
pub(crate) struct FreeSlots {
    /// A bit for each slot, set where it is in use.
    used: Vec<u64>,
    /// All the words before this one are full.
    first_open: usize,
}

impl FreeSlots {
    /// The slot that [`take`](Self::take) would give.
    #[inline]
    pub fn lowest(&mut self) -> usize {
        while self.used.get(self.first_open) == Some(&u64::MAX) {
            self.first_open += 1;
        }
        let word = self.used.get(self.first_open).unwrap_or(&0);
        self.first_open * 64 + word.trailing_ones() as usize
    }

    #[inline]
    pub fn take(&mut self) -> usize {
        let slot = self.lowest();
        if slot / 64 == self.used.len() {
            self.used.push(0);
        }
        self.used[slot / 64] |= 1 << (slot % 64);
        slot
    }

    #[inline]
    pub fn free(&mut self, slot: usize) {
        debug_assert!(
            self.used[slot / 64] >> (slot % 64) & 1 == 1,
            "a slot is freed only once"
        );
        self.used[slot / 64] &= !(1 << (slot % 64));
        self.first_open = self.first_open.min(slot / 64);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lowest_free_slot_is_taken_first() {
        let mut free_slots = FreeSlots::default();
        assert!((0..200).all(|slot| free_slots.take() == slot));
        [130, 7, 64]
            .into_iter()
            .for_each(|slot| free_slots.free(slot));
        assert_eq!([(); 4].map(|()| free_slots.take()), [7, 64, 130, 200]);
    }
}
