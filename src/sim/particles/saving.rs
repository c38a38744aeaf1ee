//! Saves what both kinds of store have.

use super::{CommonColumns, ParticleCounts};
use crate::collections::Column;
use crate::math::Key;
use crate::program::CompiledSystem;
use crate::save::{self, require};
use crate::sim::saving::{Loaded, Reader, Writer, persist_fields};

/// A store may have counts for this many rules that its system no longer has.
const MOST_STALE_RULES: usize = 1024;

persist_fields! {
    ParticleCounts as save::Counts { born, dropped, held_back, reservation }
    // The store counts the living, and warnings are given again.
    unsaved { alive: 0, born_this_step: 0, warned_of_capacity: false, warned_of_speed: false }
}

impl ParticleCounts {
    /// Takes up the count of those that have been loaded.
    pub fn set_loaded(
        &mut self,
        alive: usize,
        system: &CompiledSystem,
        reader: &mut Reader<'_>,
    ) -> Loaded<()> {
        let most = self.born.min(u32::MAX.into());
        require(
            alive as u64 <= most,
            "more particles are alive than were born",
        )?;
        self.alive = alive as u32;
        reader.is_edited |= self.alive > system.capacity || (system.retired && alive > 0);
        Ok(())
    }
}

impl CommonColumns {
    pub fn save(&self, rows: usize, writer: &mut Writer<'_>) -> save::Inherited {
        let Self {
            tint,
            ancestry,
            origin,
            force_centre,
            swirl_arm,
            skipped,
        } = self;
        save::Inherited {
            tint: writer.column(tint, rows),
            ancestry: writer.column(ancestry, rows),
            origin: writer.column(origin, rows),
            force_centre: writer.column(force_centre, rows),
            swirl_arm: writer.column(swirl_arm, rows),
            skipped: (skipped.iter())
                .map(|(rule, counts)| (rule.0, writer.column(counts, rows)))
                .collect(),
        }
    }

    pub fn load(
        saved: save::Inherited,
        rows: usize,
        system: &CompiledSystem,
        reader: &mut Reader<'_>,
    ) -> Loaded<Self> {
        let mut own = Self::default();
        reader.column(&mut own.tint, saved.tint, rows)?;
        reader.column(&mut own.ancestry, saved.ancestry, rows)?;
        reader.column(&mut own.origin, saved.origin, rows)?;
        reader.column(&mut own.force_centre, saved.force_centre, rows)?;
        reader.column(&mut own.swirl_arm, saved.swirl_arm, rows)?;
        let most = system.rule_count() + MOST_STALE_RULES;
        require(saved.skipped.len() <= most, "a system has too many rules")?;
        for (rule, counts) in saved.skipped {
            let mut column = Column::default();
            reader.column(&mut column, counts, rows)?;
            own.skipped.push((Key(rule), column));
        }
        Ok(own)
    }
}
