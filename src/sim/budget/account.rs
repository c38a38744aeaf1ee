//! What one layer of a simulation may spend, and what it has spent.

use super::{Footprint, price};

/// What has been started may run on to this multiple of `max_actions`, so that a rule is seldom cut
/// off halfway.
const OVERDRAFT: u64 = 2;
/// Searches may take one part in this many of the work. They have that part however many bodies
/// there are, so a flood of births cannot switch off every blast.
const SEARCH_PARTS: u64 = 2;

/// The limits of one layer.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    pub actions: u64,
    pub emitters: usize,
    pub bytes: u64,
    pub work: u64,
    /// The steps that a rollback may undo.
    pub rollback: u32,
}

/// The bytes that one store has been granted. A store keeps its memory when its particles end, so
/// this is the most that it has needed.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Reservation(pub(super) u64);

/// What a budget has refused since the beginning.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Refusals {
    pub actions: u64,
    pub emitters: u64,
    pub area_actions: u64,
    pub for_memory: bool,
    pub for_work: bool,
}

/// Gameplay and decoration have one each, so that no flood of sprites or sounds can change what
/// bodies do.
#[derive(Clone, Debug)]
pub(crate) struct Budget {
    pub(super) limits: Limits,
    /// The actions that have been run in this step.
    pub(super) actions: u64,
    /// The work of this step, done or foreseen.
    pub(super) work: u64,
    /// The part of that which went on searches.
    pub(super) search_work: u64,
    /// The hits of this step, and those of the last. As many are foreseen as there were then.
    pub(super) hits: u64,
    pub(super) hits_foreseen: u64,
    /// The sum of the reservations.
    pub(super) bytes: u64,
    pub refused: Refusals,
}

impl Budget {
    pub fn new(limits: Limits) -> Self {
        Self {
            limits,
            actions: 0,
            work: 0,
            search_work: 0,
            hits: 0,
            hits_foreseen: 0,
            bytes: 0,
            refused: Refusals::default(),
        }
    }

    /// Starts a step, in which the living particles will take `upkeep`.
    pub(super) fn renew(&mut self, upkeep: u64) {
        self.hits_foreseen = std::mem::take(&mut self.hits);
        self.actions = 0;
        self.work = upkeep + self.hits_foreseen * price::HIT;
        self.search_work = 0;
    }

    #[inline]
    pub fn count_action(&mut self) {
        self.actions += 1;
        self.work += price::ACTION;
    }

    /// Counts a hit, or anything else that a sweep proposed. None is ever refused.
    #[inline]
    pub fn count_hit(&mut self) {
        self.hits += 1;
        if self.hits > self.hits_foreseen {
            self.work += price::HIT;
        }
    }

    /// Counts work that cannot be refused. It leaves less for births.
    #[inline]
    pub fn count_work(&mut self, work: u64) {
        self.work += work;
    }

    #[inline]
    pub fn count_search(&mut self, work: u64) {
        self.work += work;
        self.search_work += work;
    }

    /// Nothing more should be started, and what can wait for the next step should.
    #[inline]
    pub fn is_spent(&self) -> bool {
        self.actions >= self.limits.actions
    }

    /// Even what was started is cut short.
    #[inline]
    pub fn is_overdrawn(&self) -> bool {
        self.actions >= OVERDRAFT * self.limits.actions
    }

    /// Whether so many rules are waiting that none may wait longer.
    pub fn is_backlog(&self, waiting: usize) -> bool {
        waiting as u64 > self.limits.actions
    }

    pub fn drop_actions(&mut self, count: u64) {
        self.refused.actions = self.refused.actions.saturating_add(count);
    }

    /// Whether one more emitter may join the `running` ones.
    pub fn admit_emitter(&mut self, running: usize) -> bool {
        let has_room = running < self.limits.emitters;
        self.refused.emitters += u64::from(!has_room);
        has_room
    }

    /// Whether there is room for an emitter that is only wanted, and still for those that are needed.
    pub fn has_emitters_to_spare(&self, running: usize) -> bool {
        running < self.limits.emitters / 2
    }

    /// Whether one more search may start. It is counted once its cost is known.
    pub fn admit_search(&mut self) -> bool {
        let has_room = self.search_work < self.limits.work.div_ceil(SEARCH_PARTS);
        self.refused.for_work |= !has_room;
        has_room
    }

    /// Whether a `Within` or a `Blast` may run.
    pub fn admit_area_action(&mut self) -> bool {
        let has_room = self.admit_search();
        self.refused.area_actions += u64::from(!has_room);
        has_room
    }

    /// Whether the step's work is used up, so that no birth could be admitted.
    #[inline]
    pub fn is_out_of_work(&self) -> bool {
        self.work >= self.limits.work
    }

    /// How many of `count` particles may be born in a store that has `in_use` rows taken. They
    /// are then counted.
    #[inline]
    pub fn admit_births(
        &mut self,
        count: u32,
        footprint: Footprint,
        in_use: usize,
        reservation: &mut Reservation,
    ) -> u32 {
        let mut count = u64::from(count);
        let in_use = in_use as u64;
        let work = footprint.birth + footprint.upkeep;
        let work_left = self.limits.work.saturating_sub(self.work);
        let bytes_left = self.limits.bytes - self.bytes + reservation.0;
        if count > 0
            && ((in_use + count) * footprint.bytes > bytes_left
                || count.saturating_mul(work) > work_left)
        {
            let by_memory = (bytes_left / footprint.bytes).saturating_sub(in_use);
            let by_work = work_left / work;
            count = by_memory.min(by_work);
            self.refused.for_memory |= count == by_memory;
            self.refused.for_work |= count == by_work;
        }
        if count > 0 {
            let more = ((in_use + count) * footprint.bytes).saturating_sub(reservation.0);
            reservation.0 += more;
            self.bytes += more;
            self.work += count * work;
        }
        debug_assert!(self.bytes <= self.limits.bytes);
        count as u32
    }

    /// Whether empty stores should give their memory up. Until then they keep it, so that a warm
    /// step allocates nothing.
    pub(super) fn is_short_of_memory(&self) -> bool {
        self.bytes > self.limits.bytes / 2
    }

    /// Takes back the reservation of an empty store. Returns whether it had one, in which case the
    /// caller must free the store's memory.
    pub(super) fn take_back(&mut self, reservation: &mut Reservation) -> bool {
        let Reservation(bytes) = std::mem::take(reservation);
        self.bytes -= bytes;
        bytes > 0
    }
}
