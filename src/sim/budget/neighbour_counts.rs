//! Counts how many things of any size are near each other, without listing the pairs.

use glam::{Vec3, Vec3A};

use crate::math::{Key, ROUNDER};

/// The cells of level 0 are this many metres wide, and each level's are twice the last's.
const SMALLEST_CELL: f32 = 1.0 / 1024.0;
/// The cells of the last level hold the whole world.
const LEVELS: u32 = 30;
/// The size of a table. Cells that collide in it only add a little to each other's counts.
const COUNTS: usize = 1 << 16;

/// A hashed grid of counts.
#[derive(Debug, Default)]
pub(super) struct CountTable(Vec<u32>);

impl CountTable {
    /// Call it before the first use, too.
    pub fn clear(&mut self) {
        self.0.clear();
        self.0.resize(COUNTS, 0);
    }

    /// The count of a `kind` of thing in the cube of `width` that holds `position`.
    #[inline]
    pub fn at(&mut self, kind: u32, position: Vec3, width: f32) -> &mut u32 {
        let cell = Vec3A::from(position) / width + ROUNDER;
        let [x, y, z] = cell.to_array().map(|part| u64::from(part.to_bits()));
        let key = Key(x << 32 | y).with(u64::from(kind) << 32 | z);
        &mut self.0[key.0 as usize % COUNTS]
    }
}

/// The level whose cells are nearest to `volume` in cubic metres.
#[inline]
pub(super) fn level_of(volume: f32) -> u32 {
    // Each level has 8 times the volume of the last, so the root of 8 rounds to the nearest.
    let cells = 8_f32.sqrt() * volume / (SMALLEST_CELL * SMALLEST_CELL * SMALLEST_CELL);
    ((cells as u128).max(1).ilog2() / 3).min(LEVELS - 1)
}

/// A grid for each level. Two things are neighbours if they share a cell of the larger one's level.
#[derive(Debug, Default)]
pub(super) struct NeighbourCounts {
    /// Kind `level` counts the things of that level, and `LEVELS + level` those that are smaller.
    table: CountTable,
    /// A bit for each level that things may have.
    levels: u32,
}

impl NeighbourCounts {
    pub fn clear(&mut self, levels: u32) {
        self.table.clear();
        self.levels = levels;
    }

    pub fn levels(&self) -> u32 {
        self.levels
    }

    /// Returns how many neighbours a thing has, and then adds it if it `is_counted`.
    pub fn meet(&mut self, position: Vec3, own: u32, is_counted: bool) -> u32 {
        debug_assert!(self.levels >> own & 1 != 0);
        let width = |level: u32| SMALLEST_CELL * (1_u32 << level) as f32;
        let mut neighbours = *self.table.at(LEVELS + own, position, width(own));
        let mut levels = self.levels >> own << own;
        while levels != 0 {
            let level = levels.trailing_zeros();
            levels &= levels - 1;
            neighbours += *self.table.at(level, position, width(level));
            let kind = if level == own { level } else { LEVELS + level };
            *self.table.at(kind, position, width(level)) += u32::from(is_counted);
        }
        neighbours
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn large_and_small_things_meet_whichever_comes_first() {
        let [small, large] = [0.25_f32, 8.0].map(|width| level_of(width * width * width));
        let mut counts = NeighbourCounts::default();
        counts.clear(1 << small | 1 << large);
        let met = [
            (0.0, small),
            (1.0, small),
            (1.1, small),
            (2.0, large),
            (3.0, small),
            (20.0, large),
        ]
        .map(|(x, level)| counts.meet(Vec3::X * x, level, true));
        assert_eq!(met, [0, 0, 1, 3, 1, 0]);
    }
}
