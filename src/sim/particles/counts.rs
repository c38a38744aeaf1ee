//! How many particles a system has had, and how many more it may have.

use crate::program::CompiledSystem;
use crate::sim::budget::Reservation;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ParticleCounts {
    pub born: u64,
    pub alive: u32,
    /// Those that were not made or were replaced, for any reason.
    pub dropped: u64,
    /// The part of `dropped` that the budget refused.
    pub held_back: u64,
    pub reservation: Reservation,
    pub born_this_step: u32,
    pub warned_of_capacity: bool,
    pub warned_of_speed: bool,
}

impl ParticleCounts {
    /// How many of `count` have room to be born now. No more than the capacity are born in one
    /// step, however many end in it, so a runaway chain costs time in proportion to capacity.
    #[inline]
    pub fn room_for(&self, count: u32, system: &CompiledSystem) -> u32 {
        let taken = if system.replaces_oldest {
            self.born_this_step
        } else {
            self.born_this_step.max(self.alive)
        };
        count.min(system.capacity.saturating_sub(taken))
    }

    /// Takes up the totals of another store that has had the same name.
    pub fn count_on_from(&mut self, other: &Self) {
        self.born = self.born.max(other.born);
        self.dropped = self.dropped.max(other.dropped);
        self.warned_of_capacity |= other.warned_of_capacity;
        self.held_back = self.held_back.max(other.held_back);
    }

    /// Counts what was dropped of a volley of `count`, which had `room` in its system and of which
    /// the budget `admitted` so many. All of it is put down to whichever limit was the tighter.
    #[inline]
    pub fn count_drops(&mut self, count: u32, room: u32, admitted: u32) {
        let dropped = u64::from(count - admitted);
        self.dropped += dropped;
        self.held_back += if admitted < room { dropped } else { 0 };
    }

    /// Returns the serial number of the newborn.
    #[inline]
    pub fn count_birth(&mut self) -> u64 {
        self.alive += 1;
        self.born_this_step += 1;
        self.born += 1;
        self.born - 1
    }
}
