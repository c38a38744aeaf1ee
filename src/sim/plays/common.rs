//! The optional columns and the counts that sprite and body stores share.

use glam::{Vec3, Vec4};

use super::{ActionContext, Ancestry, Newborn, Plays, Trails};
use crate::collections::Column;
use crate::math::{Key, Site};
use crate::program::{CompiledSystem, ForceCentre};

#[derive(Clone, Debug)]
pub(crate) struct CommonColumns {
    pub tint: Column<Vec4>,
    pub ancestry: Column<Ancestry>,
    pub origin: Column<ForceCentre>,
    pub trail: Column<Option<u32>>,
    pub trails: Trails,
    /// For each rule with `skip`, the matches that each particle has let go by.
    skipped: Vec<(Key, Column<u32>)>,
}

impl Default for CommonColumns {
    fn default() -> Self {
        let (ancestry, origin, trail) = Default::default();
        Self { tint: Column::new(Vec4::ONE), ancestry, origin, trail, trails: Trails::default(), skipped: Vec::new() }
    }
}

impl CommonColumns {
    /// The row must be new or [`clear`](Self::clear)ed.
    #[inline(always)]
    pub fn add(
        &mut self,
        row: usize,
        newborn: &Newborn,
        context: &ActionContext,
        system: &CompiledSystem,
        plays: &mut Plays,
    ) {
        self.tint.set(row, newborn.tint);
        self.ancestry.set(row, context.ancestry);
        if system.forces.needs_origin {
            self.origin.set(row, ForceCentre { position: context.site.position, direction: context.site.direction() });
        }
        // Trails outlive their particles, so they need a bound of their own.
        if system.trail.is_some() && self.trails.len() < 2 * system.capacity as usize + 64 {
            self.trail.set(row, Some(self.trails.begin(newborn, context, plays)));
        }
    }

    /// Gives a particle that was born before its forces needed an origin the site of its effect.
    pub fn adopt_origin(&mut self, row: usize, site: &Site) {
        if self.origin.get(row).direction == Vec3::ZERO {
            self.origin.set(row, ForceCentre { position: site.position, direction: site.direction() });
        }
    }

    /// Counts a match of a rule, and says whether it is one of the first `skip`.
    pub fn skips(&mut self, row: usize, rule: Key, skip: u32) -> bool {
        let known = self.skipped.iter().position(|entry| entry.0 == rule);
        let place = known.unwrap_or_else(|| {
            self.skipped.push((rule, Column::default()));
            self.skipped.len() - 1
        });
        let count = self.skipped[place].1.get_mut(row);
        *count = count.saturating_add(1);
        *count <= skip
    }

    /// Lets go of the particle's trail, which then fades from where the particle ended.
    #[inline]
    pub fn end_trail(&mut self, row: usize, position: Vec3, time: f64, system: &CompiledSystem) {
        if let Some(trail) = self.trail.take(row) {
            self.trails.end(trail, position, time, system);
        }
    }

    pub fn clear(&mut self, row: usize) {
        self.origin.take(row);
        for (_, counts) in &mut self.skipped {
            counts.take(row);
        }
    }

    pub fn remove_rows(&mut self, rows: &[u32], len: usize) {
        self.tint.remove_rows(rows, len);
        self.ancestry.remove_rows(rows, len);
        self.origin.remove_rows(rows, len);
        self.trail.remove_rows(rows, len);
        self.skipped.iter_mut().for_each(|entry| entry.1.remove_rows(rows, len));
    }

    /// Extends each trail to where its particle is now, and drops those that have faded.
    pub fn update_trails(
        &mut self,
        system: &CompiledSystem,
        time: f64,
        plays: &mut Plays,
        position_of: impl Fn(usize) -> Vec3,
    ) {
        if self.trails.len() > 0 {
            for (row, trail) in self.trail.stored_mut().iter().enumerate() {
                trail.iter().for_each(|&trail| self.trails.extend(trail, position_of(row), time, system));
            }
            self.trails.drop_faded(system, time, plays);
        }
    }

    pub fn shift(&mut self, by: Vec3) {
        self.origin.stored_mut().iter_mut().for_each(|origin| origin.position += by);
        self.trails.shift(by);
    }
}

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
    /// How many of `count` may be born now; the rest are counted as dropped. No more than the capacity are born in
    /// one step, however many end in it, so a runaway chain costs time in proportion to capacity.
    #[inline]
    pub fn admit(&mut self, count: u32, system: &CompiledSystem) -> u32 {
        let taken = if system.replaces_oldest { self.born_this_step } else { self.born_this_step.max(self.alive) };
        let admitted = count.min(system.capacity.saturating_sub(taken));
        self.dropped += u64::from(count - admitted);
        admitted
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
