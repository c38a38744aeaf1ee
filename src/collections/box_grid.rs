//! A hashed grid of boxes of any size, which is filled anew in each step and can be added to.
//!
//! It has levels, each with cells twice as wide as the last. A box goes into the first level whose
//! cells are as wide as it is, and so into at most eight of them.

use glam::{IVec3, UVec3, Vec3A};

use crate::math::{Aabb, Corridor, ROUNDER, each_bit};

const LEVELS: u32 = 32;
const FARTHEST_CELL: f32 = 4e6;
/// Odd, and far from any simple ratio.
const SCATTER: UVec3 = UVec3::new(0xc2b2_ae3d, 0x9e37_79b1, 0x85eb_ca77);
/// A search goes no further down a cell's list, so that heaps of boxes cannot make a step's work
/// grow as the square of their number.
const LONGEST_LIST: usize = 2048;
/// A path through more cells than this, or than there are items, looks at every box instead.
const LONGEST_MARCH: usize = 16_000;

#[derive(Debug, Default)]
pub(crate) struct BoxGrid {
    /// By item.
    boxes: Vec<Aabb>,
    /// Round all of them.
    region: Aabb,
    /// At the first level.
    cells_per_metre: f32,
    /// A bit for each level that is in use.
    levels: u32,
    /// The first link of each cell, by its hash. Their number is a power of two.
    heads: Vec<u32>,
    /// An item and the next link. Link 0 ends every list.
    links: Vec<(u32, u32)>,
}

impl BoxGrid {
    /// Empties it, for items numbered under `count` and cells of at least `cell` metres.
    pub fn reset(&mut self, count: usize, cell: f32) {
        self.boxes.clear();
        self.boxes.resize(count, Aabb::EMPTY);
        self.region = Aabb::EMPTY;
        self.cells_per_metre = 1.0 / cell;
        self.levels = 0;
        self.heads.clear();
        self.heads.resize((4 * count).max(2).next_power_of_two(), 0);
        self.links.clear();
        self.links.reserve(3 * count);
        self.links.push((0, 0));
    }

    #[inline]
    pub fn box_of(&self, item: usize) -> &Aabb {
        self.boxes.get(item).unwrap_or(&Aabb::EMPTY)
    }

    /// Gives an item its box, in place of any that it had.
    #[inline]
    pub fn insert(&mut self, item: usize, bounds: Aabb) {
        let cells = bounds.size().max_element() * self.cells_per_metre;
        // A number of 1 or more is under 2 to the power of its exponent plus one.
        let level = (cells.to_bits() >> 23).saturating_sub(126).min(LEVELS - 1);
        self.boxes[item] = bounds;
        self.region = self.region.union(bounds);
        self.levels |= 1 << level;
        let [low, high] = self.cells(&bounds, level);
        each_cell(low, high.min(low + 2), |cell| {
            let hash = self.hash(cell, level);
            let next = std::mem::replace(&mut self.heads[hash], self.links.len() as u32);
            self.links.push((item as u32, next));
        });
    }

    /// Visits each item whose box is in the corridor, some perhaps more than once, and perhaps
    /// others whose boxes overlap its bounds.
    #[inline]
    pub fn along(&self, corridor: &Corridor, visit: &mut impl FnMut(usize)) {
        let bounds = corridor.bounds();
        if !bounds.overlaps(&self.region) {
            return;
        }
        each_bit(self.levels.into(), |level| {
            let level = level as u32;
            if bounds.size().max_element() * self.density(level) <= 2.0 {
                self.search(&bounds, level, visit);
            } else {
                self.search_far(corridor, level, visit);
            }
        });
    }

    #[inline(always)]
    fn search(&self, bounds: &Aabb, level: u32, visit: &mut impl FnMut(usize)) {
        let [low, high] = self.cells(bounds, level);
        each_cell(low, high, |cell| {
            let mut link = self.heads[self.hash(cell, level)];
            for _ in 0..LONGEST_LIST {
                if link == 0 {
                    break;
                }
                let (item, next) = self.links[link as usize];
                if self.boxes[item as usize].overlaps(bounds) {
                    visit(item as usize);
                }
                link = next;
            }
        });
    }

    #[inline(never)]
    fn search_far(&self, corridor: &Corridor, level: u32, visit: &mut impl FnMut(usize)) {
        let Some([enters, leaves]) = corridor.crossing(&self.region) else {
            return;
        };
        let width = 2.0 * corridor.half_extents.max_element() * self.density(level);
        let length = corridor.travel.abs().max_element() * (leaves - enters) * self.density(level);
        let cells = (width + 2.0) * (width + 2.0) * (width + length + 2.0);
        if cells < self.boxes.len().min(LONGEST_MARCH) as f32 {
            corridor.march(&self.region, 1.0 / self.density(level), |stretch| {
                self.search(&stretch.bounds(), level, visit);
                1.0
            });
        } else {
            let bounds = corridor.bounds();
            let is_in = |own: &Aabb| own.overlaps(&bounds) && corridor.crossing(own).is_some();
            (0..self.boxes.len())
                .filter(|&item| is_in(&self.boxes[item]))
                .for_each(visit);
        }
    }

    /// Cells to the metre.
    #[inline(always)]
    fn density(&self, level: u32) -> f32 {
        self.cells_per_metre * f32::from_bits((127 - level) << 23)
    }

    /// Its first cell and its last. Only their order matters, so the high bits that [`ROUNDER`]
    /// leaves may stay.
    #[inline(always)]
    fn cells(&self, bounds: &Aabb, level: u32) -> [IVec3; 2] {
        let cell = |point: Vec3A| {
            let scaled = (point * self.density(level)).max(Vec3A::splat(-FARTHEST_CELL));
            let rounded = scaled.min(Vec3A::splat(FARTHEST_CELL)) + ROUNDER;
            IVec3::new(
                rounded.x.to_bits() as i32,
                rounded.y.to_bits() as i32,
                rounded.z.to_bits() as i32,
            )
        };
        [cell(bounds.min), cell(bounds.max)]
    }

    #[inline(always)]
    fn hash(&self, cell: IVec3, level: u32) -> usize {
        let parts = cell.as_uvec3().wrapping_mul(SCATTER);
        let sum = parts
            .x
            .wrapping_add(parts.y)
            .wrapping_add(parts.z)
            .wrapping_add(level);
        ((sum ^ sum >> 15).wrapping_mul(SCATTER.y) >> (32 - self.heads.len().trailing_zeros()))
            as usize
    }
}

#[inline(always)]
fn each_cell(low: IVec3, high: IVec3, mut visit: impl FnMut(IVec3)) {
    for x in low.x..high.x + 1 {
        for y in low.y..high.y + 1 {
            (low.z..high.z + 1).for_each(|z| visit(IVec3::new(x, y, z)));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Key;

    #[test]
    fn the_grid_finds_every_box_on_paths_of_any_length_and_width() {
        let mut random = Key(3).random();
        let mut grid = BoxGrid::default();
        grid.reset(800, 4.0);
        for item in (0..800).chain(0..50) {
            let radius = 0.3 * 100_f32.powf(random.unit().powi(6));
            grid.insert(
                item,
                Aabb::around(random.on_sphere() * 60.0 * random.unit(), radius),
            );
        }
        for _ in 0..400 {
            let start = random.on_sphere() * 80.0 * random.unit();
            let travel = random.on_sphere() * 1000_f32.powf(random.unit());
            let corridor = Corridor::of_ball(start, travel, 0.01 * 3000_f32.powf(random.unit()));
            let mut found = [false; 800];
            grid.along(&corridor, &mut |item| found[item] = true);
            assert!(
                (0..800).all(|item| found[item] || corridor.crossing(grid.box_of(item)).is_none())
            );
        }
    }
}
