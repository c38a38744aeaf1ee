//! Saves the budgets, and holds a save to them.

use super::account::Refusals;
use super::{Budget, Footprint, Reservation};
use crate::program::{CompiledSystem, SpriteSystem};
use crate::save::{self, SaveError};
use crate::sim::particles::Trails;
use crate::sim::saving::{Loaded, Persist, Reader, Writer, persist_fields};
use crate::sim::sprites::SpriteStore;

/// A save may ask for this many times the work of a step, and [`SPARE_WORK`] more. A budget holds
/// back only births, so the living can come to need more than it has, as they do by piling up.
const OVERWORK: u64 = 8;
const SPARE_WORK: u64 = 100_000_000;

/// What the particles of one store will take.
pub(crate) struct Demand<'a> {
    bytes: u64,
    upkeep: u64,
    reservation: &'a mut Reservation,
}

impl<'a> Demand<'a> {
    /// For a store that needs room for so many `rows`, of which so many are `alive`.
    pub fn new(
        each: Footprint,
        rows: usize,
        alive: usize,
        reservation: &'a mut Reservation,
    ) -> Self {
        Self {
            bytes: each.bytes.saturating_mul(rows as u64),
            upkeep: each.upkeep.saturating_mul(alive as u64),
            reservation,
        }
    }

    pub fn of_sprites(store: &'a mut SpriteStore, sprite: &SpriteSystem) -> Self {
        let alive = store.len();
        let rows = alive.max(store.trails.slots());
        let reservation = &mut store.counts.reservation;
        Self::new(Footprint::of_sprite(sprite), rows, alive, reservation)
    }

    pub fn of_trails(
        trails: &Trails,
        reservation: &'a mut Reservation,
        system: &CompiledSystem,
    ) -> Self {
        match &system.trail {
            Some(style) => {
                let each = Footprint::of_trail(style);
                Self::new(each, trails.slots(), trails.len(), reservation)
            }
            None => Self {
                bytes: 0,
                upkeep: 0,
                reservation,
            },
        }
    }
}

impl Budget {
    pub fn save(&self, writer: &mut Writer<'_>) -> save::Budget {
        let Self {
            hits,
            refused,
            // These are the settings of whoever loads it.
            limits: _,
            // It is the sum of the reservations, which are saved with their stores.
            bytes: _,
            // Each step counts these afresh.
            actions: _,
            work: _,
            search_work: _,
            hits_foreseen: _,
        } = self;
        save::Budget {
            hits: u32::try_from(*hits).unwrap_or(u32::MAX),
            refused: refused.save(writer),
        }
    }

    /// `crowding` is the work of what the particles overlap.
    pub fn load(
        &mut self,
        saved: save::Budget,
        mut demands: Vec<Demand<'_>>,
        crowding: u64,
        reader: &mut Reader<'_>,
    ) -> Loaded<()> {
        let total = |demands: &[Demand<'_>], part: fn(&Demand<'_>) -> u64| {
            demands.iter().map(part).fold(0, u64::saturating_add)
        };
        if total(&demands, |demand| demand.bytes) > self.limits.bytes {
            return Err(SaveError::TooLarge {
                setting: "max_memory",
            });
        }
        let work = total(&demands, |demand| demand.upkeep).saturating_add(crowding);
        if work.saturating_sub(SPARE_WORK) / OVERWORK > self.limits.work {
            return Err(SaveError::TooLarge {
                setting: "max_work",
            });
        }
        // Under a lower limit than it was saved with, each store keeps only what it needs.
        let granted = |demand: &Demand<'_>| demand.reservation.0.max(demand.bytes);
        let is_tight = total(&demands, granted) > self.limits.bytes;
        for demand in &mut demands {
            demand.reservation.0 = if is_tight {
                demand.bytes
            } else {
                granted(demand)
            };
            self.bytes += demand.reservation.0;
        }
        self.hits = saved.hits.into();
        self.refused = reader.load(saved.refused)?;
        Ok(())
    }
}

impl Persist<save::Count> for Reservation {
    fn save(&self, _: &mut Writer<'_>) -> save::Count {
        self.0.into()
    }

    fn load(saved: save::Count, _: &mut Reader<'_>) -> Loaded<Self> {
        Ok(Self(saved.into()))
    }
}

persist_fields! {
    Refusals as save::Refusals { actions, emitters, area_actions, for_memory, for_work }
}
