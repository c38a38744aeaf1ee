//! How many particles a system has had, and how many more it may have.

use crate::program::CompiledSystem;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ParticleCounts {
    pub born: u64,
    pub alive: u32,
    pub dropped: u64,
    pub born_this_step: u32,
    pub warned_of_capacity: bool,
    pub warned_of_speed: bool,
}

impl ParticleCounts {
    /// How many of `count` may be born now; the rest are counted as dropped. No more than the
    /// capacity are born in one step, however many end in it, so a runaway chain costs time in
    /// proportion to capacity.
    #[inline]
    pub fn admit(&mut self, count: u32, system: &CompiledSystem) -> u32 {
        let taken = if system.replaces_oldest {
            self.born_this_step
        } else {
            self.born_this_step.max(self.alive)
        };
        let admitted = count.min(system.capacity.saturating_sub(taken));
        self.dropped += u64::from(count - admitted);
        admitted
    }

    /// Takes up the totals of another store that has had the same name.
    pub fn count_on_from(&mut self, other: &Self) {
        self.born = self.born.max(other.born);
        self.dropped = self.dropped.max(other.dropped);
        self.warned_of_capacity |= other.warned_of_capacity;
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
