//! The optional columns that both kinds of store have.

use glam::{Vec3, Vec4};

use crate::collections::Column;
use crate::defs::BuiltIn;
use crate::math::{Key, Site};
use crate::program::{CompiledSystem, ForceCentre, Needs};
use crate::sim::emit::Newborn;
use crate::sim::plays::{ActionContext, Ancestry, PlayId, Renumbering};

/// What a particle hands down to the actions of its rules.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lineage {
    pub play: PlayId,
    pub key: Key,
    pub tint: Vec4,
    pub ancestry: Ancestry,
    /// Where a guided body's target is.
    pub target: Option<Vec3>,
    /// Where and when it was born, if a formula may ask.
    pub origin: Option<(Vec3, f64)>,
}

#[derive(Clone, Debug)]
pub(crate) struct CommonColumns {
    pub tint: Column<Vec4>,
    pub(super) ancestry: Column<Ancestry>,
    pub(super) origin: Column<Option<(Vec3, f64)>>,
    pub force_centre: Column<ForceCentre>,
    /// For a `Swirl`, what [`ForceCentre::arm_to`] gave at its birth.
    pub swirl_arm: Column<Vec4>,

    /// For each rule with `skip`, the matches that each particle has let go by.
    pub(super) skipped: Vec<(Key, Column<u32>)>,
}

impl Default for CommonColumns {
    fn default() -> Self {
        Self {
            tint: Column::new(Vec4::ONE),
            ancestry: Column::default(),
            origin: Column::default(),
            force_centre: Column::default(),
            swirl_arm: Column::default(),
            skipped: Vec::new(),
        }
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
    ) {
        self.tint.set(row, newborn.tint);
        self.ancestry.set(row, context.ancestry);
        if system
            .needs
            .has_any(Needs::of(BuiltIn::Age) | Needs::of(BuiltIn::Travelled))
        {
            self.origin.set(row, Some((newborn.position, context.time)));
        }
        if system.forces.needs_centre {
            self.force_centre.set(
                row,
                ForceCentre {
                    position: context.site.position,
                    direction: context.site.direction(),
                },
            );
        }
        if system.forces.swirls() {
            self.adopt_swirl_arm(row, newborn.position);
        }
    }

    #[inline]
    pub fn lineage(&self, row: usize, play: PlayId, key: Key) -> Lineage {
        Lineage {
            play,
            key,
            tint: *self.tint.get(row),
            ancestry: *self.ancestry.get(row),
            target: None,
            origin: *self.origin.get(row),
        }
    }

    /// Centres a particle's forces on `site`, if it was born before a reload gave it forces that
    /// need a centre.
    pub fn adopt_force_centre(&mut self, row: usize, site: &Site) {
        if self.force_centre.get(row).direction == Vec3::ZERO {
            self.force_centre.set(
                row,
                ForceCentre {
                    position: site.position,
                    direction: site.direction(),
                },
            );
        }
    }

    /// Makes this the particle's first distance for a `Swirl`, unless it has one.
    pub fn adopt_swirl_arm(&mut self, row: usize, position: Vec3) {
        if *self.swirl_arm.get(row) == Vec4::ZERO {
            self.swirl_arm
                .set(row, self.force_centre.get(row).arm_to(position));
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

    pub fn clear(&mut self, row: usize) {
        self.force_centre.take(row);
        self.swirl_arm.take(row);
        self.origin.take(row);
        for (_, counts) in &mut self.skipped {
            counts.take(row);
        }
    }

    pub fn remove_rows(&mut self, rows: &[u32], len: usize) {
        self.tint.remove_rows(rows, len);
        self.ancestry.remove_rows(rows, len);
        self.origin.remove_rows(rows, len);
        self.force_centre.remove_rows(rows, len);
        self.swirl_arm.remove_rows(rows, len);

        self.skipped
            .iter_mut()
            .for_each(|entry| entry.1.remove_rows(rows, len));
    }

    /// Leaves out what a particle may have only because sprites or sounds ask for it.
    pub fn mix_gameplay_into(&self, row: usize, system: &CompiledSystem, key: Key) -> Key {
        let centre = self.force_centre.get(row);
        let is_gameplay = |key: Key| {
            let mut rules = system.rules.iter().flatten();
            rules.any(|rule| rule.key == key && !rule.is_cosmetic)
        };
        let skipped = self.skipped.iter().filter_map(|(rule, counts)| {
            let count = *counts.get(row);
            (count > 0 && is_gameplay(*rule)).then(|| rule.with(count.into()))
        });
        key.with_floats(self.swirl_arm.get(row).to_array())
            .with_vectors([centre.position, centre.direction])
            .with_unordered(skipped)
    }

    pub fn mix_into(&self, row: usize, key: Key) -> Key {
        let centre = self.force_centre.get(row);
        let key = key
            .with_floats(self.tint.get(row).to_array())
            .with_floats(self.swirl_arm.get(row).to_array())
            .with_vectors([centre.position, centre.direction])
            .with_vectors(self.origin.get(row).map(|origin| origin.0));
        key.with_unordered(self.skipped.iter().filter_map(|(rule, counts)| {
            let count = *counts.get(row);
            (count > 0).then(|| rule.with(count.into()))
        }))
    }

    pub fn renumber(&mut self, ids: &Renumbering<'_>) {
        if !ids.keeps_ancestries() {
            let all = self.ancestry.stored_mut().iter_mut();
            all.for_each(|ancestry| ids.ancestry(ancestry));
        }
    }

    pub fn shift(&mut self, by: Vec3) {
        for origin in self.origin.stored_mut().iter_mut().flatten() {
            origin.0 += by;
        }
        self.force_centre
            .stored_mut()
            .iter_mut()
            .for_each(|force_centre| force_centre.position += by);
    }
}
