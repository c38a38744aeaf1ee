//! A grid of the colliders, for a system with far more particles than there are things to hit.
//!
//! Most particles are near nothing, and here learn that from one bit in place of a walk down
//! rapier's tree. In each step the grid is checked against all that is in the world, so it cannot
//! miss something that moved or was added.
//!
//! Cells come in bricks of 4 × 4 × 4. A brick has a bit for each cell that holds something, and a
//! list of those things.

use fearless_simd::prelude::*;
use fearless_simd::u32x8;
use glam::{IVec3, UVec3, Vec3A};
use rapier3d::geometry::ColliderHandle;

use super::cells::{bits_between, each_cell};
use crate::math::{Aabb, Canonical, Corridor, LANES, Lanes, PortableLanes, ROUNDER, Vectors};

/// Floors and the like, which would fill too many bricks, are tested one by one. With more, the
/// tree is better.
const MOST_LARGE: usize = 16;
const MOST_WITHOUT_BRICKS: usize = 4;
const MOST_BRICKS_OF_ONE: f32 = 400.0;
/// What a step along each axis adds to a brick's number where there are too many for each to have
/// its own. They are odd and far from any simple ratio.
const SCATTERED: UVec3 = UVec3::new(0xc2b2_ae3d, 0x9e37_79b1, 0x85eb_ca77);
const FARTHEST_CELL: f32 = 4e6;

#[derive(Clone, Debug, Default)]
pub(crate) struct Grid {
    /// False where the tree should be used.
    pub is_ready: bool,
    items: Vec<(Aabb, ColliderHandle)>,
    large: Vec<(Aabb, ColliderHandle)>,
    /// Items are entered in every cell within this many metres, so a box that reaches no farther
    /// needs only the cell at its centre.
    reach: f32,
    cells_per_metre: f32,
    /// For each item, its first and last cell. The bricks are filled from these alone.
    spans: Vec<[IVec3; 2]>,
    strides: UVec3,
    /// By a brick's number, wrapped to their length, which is a power of two.
    occupied: Vec<u64>,
    /// Likewise, its first link.
    heads: Vec<u32>,
    /// An item and the next link. Every list ends in link 0, which leads to itself and to a last
    /// item that is empty.
    links: Vec<(u32, u32)>,
}

impl Grid {
    /// `reach` is half the usual side of the boxes that will be asked about.
    pub fn refresh(&mut self, items: impl Iterator<Item = (Aabb, ColliderHandle)>, reach: f32) {
        self.items.clear();
        self.items.extend(items);
        // Both sizes stay as they are while they will do, so that the bricks seldom have to be
        // filled again.
        if !(reach..1.3 * reach).contains(&self.reach) {
            self.reach = 1.05 * reach;
        }
        let reach = self.reach;
        let wanted = 5.0 / (self.usual_side() + 2.0 * self.reach).max(0.02);
        if !(0.8 * wanted..1.25 * wanted).contains(&self.cells_per_metre) {
            self.cells_per_metre = wanted;
        }

        let bricks_of =
            |bounds: &Aabb| (bounds.size() + 2.0 * reach) * (self.cells_per_metre / 4.0) + 1.0;
        // A level that is one mesh is large, though there is nothing to compare it with.
        let are_many = self.items.len() > MOST_WITHOUT_BRICKS;
        let is_small =
            |bounds: &Aabb| are_many && bricks_of(bounds).element_product() < MOST_BRICKS_OF_ONE;
        self.large.clear();
        self.large
            .extend(self.items.extract_if(.., |item| !is_small(&item.0)));
        self.is_ready = self.large.len() <= MOST_LARGE && reach.is_finite();
        if !self.is_ready {
            return;
        }
        let mut has_changed = self.occupied.is_empty() || self.spans.len() != self.items.len();
        self.spans.resize(self.items.len(), Default::default());
        for item in 0..self.items.len() {
            let bounds = self.items[item].0.padded(reach);
            let span = [self.cell(bounds.min), self.cell(bounds.max)];
            has_changed |= std::mem::replace(&mut self.spans[item], span) != span;
        }
        if has_changed {
            self.fill();
        }
        self.items.push((Aabb::EMPTY, ColliderHandle::invalid()));
    }

    fn fill(&mut self) {
        let count = |[low, high]: [IVec3; 2]| {
            ((high >> 2_i32) - (low >> 2_i32) + 1)
                .max(IVec3::ONE)
                .as_uvec3()
        };
        let entries: usize = self
            .spans
            .iter()
            .map(|&span| count(span).element_product() as usize)
            .sum();
        let all = self
            .spans
            .iter()
            .copied()
            .reduce(|all, span| [all[0].min(span[0]), all[1].max(span[1])]);
        let sides = all.map_or(UVec3::ONE, count);
        let bricks = match sides.as_vec3().element_product() {
            all if all <= 4.0 * entries as f32 => {
                self.strides = UVec3::new(1, sides.x.wrapping_mul(sides.z), sides.x);
                all as usize
            }
            _ => {
                self.strides = SCATTERED;
                2 * entries
            }
        };
        let bricks = bricks.clamp(2, 1 << 24).next_power_of_two();
        self.occupied.clear();
        self.occupied.resize(bricks, 0);
        self.heads.clear();
        self.heads.resize(bricks, 0);
        self.links.clear();
        self.links.push((self.spans.len() as u32, 0));
        for item in 0..self.spans.len() {
            let [low, high] = self.spans[item];
            each_cell(low >> 2_i32, high >> 2_i32, |brick| {
                let number = self.number(brick);
                let corner = brick << 2_i32;
                self.occupied[number] |= bits_between(low - corner, high - corner);
                let after = std::mem::replace(&mut self.heads[number], self.links.len() as u32);
                self.links.push((item as u32, after));
            });
        }
    }

    /// The median longest side of a sample of the items.
    fn usual_side(&self) -> f32 {
        let mut sides = [0.0; 15];
        for (place, side) in sides.iter_mut().enumerate() {
            *side = self
                .items
                .get(place * self.items.len() / 15)
                .map_or(1.0, |item| item.0.size().max_element());
        }
        #[allow(
            clippy::disallowed_methods,
            reason = "tied numbers are the same number"
        )]
        sides.sort_unstable_by(f32::compare);
        sides[7]
    }

    /// Only the order of cells matters, so the high bits that [`ROUNDER`] leaves may stay.
    #[inline(always)]
    fn cell(&self, point: Vec3A) -> IVec3 {
        let scaled = (point * self.cells_per_metre)
            .max(Vec3A::splat(-FARTHEST_CELL))
            .min(Vec3A::splat(FARTHEST_CELL));
        IVec3::from(
            (scaled + ROUNDER)
                .to_array()
                .map(|part| part.to_bits() as i32),
        )
    }

    #[inline(always)]
    fn number(&self, brick: IVec3) -> usize {
        let [x, y, z] = brick.as_uvec3().wrapping_mul(self.strides).to_array();
        x.wrapping_add(y).wrapping_add(z) as usize & (self.heads.len() - 1)
    }

    /// For a box from `low` to `high` in each lane: a bit for each that is too large for the grid,
    /// and the cell of each, to ask [`are_occupied`](Self::are_occupied) about.
    #[inline(always)]
    pub fn locate<S: Simd>(&self, [low, high]: [Vectors<S>; 2]) -> (u64, [u32; LANES]) {
        let size = high - low;
        let centre = (low + high) * 0.5;
        let is_wide = !size
            .x
            .at_least(size.y)
            .at_least(size.z)
            .simd_le(1.98 * self.reach);
        let x = self.cells(centre.x);
        let y = self.cells(centre.y);
        let z = self.cells(centre.z);
        let numbers =
            (x >> 2) * self.strides.x + (y >> 2) * self.strides.y + (z >> 2) * self.strides.z;
        let numbers = numbers & (self.occupied.len() as u32 - 1);
        (
            is_wide.to_bitmask(),
            (numbers << 6 | (x & 3) | (y & 3) << 2 | (z & 3) << 4).to_array(),
        )
    }

    /// A bit for each cell, which is clear only if no small item is within reach of it.
    #[inline(always)]
    pub fn are_occupied(&self, cells: &[u32; LANES]) -> u8 {
        let Some(last) = self.occupied.len().checked_sub(1) else {
            return 0;
        };
        let bit = |cell: u32| self.occupied[(cell as usize / 64) & last] >> (cell % 64) & 1;
        cells
            .iter()
            .rev()
            .fold(0, |bits, &cell| 2 * bits + bit(cell)) as u8
    }

    /// False only if no small item overlaps `bounds`, whose cell is given. Unlike a search, it has
    /// no branch that depends on where that is.
    #[inline(always)]
    pub fn may_hold(&self, cell: u32, bounds: &Aabb) -> bool {
        let mut near = false;
        let mut next = self.heads[cell as usize / 64];
        for _ in 0..2 {
            let (item, after) = self.links[next as usize];
            (near, next) = (near | self.items[item as usize].0.overlaps(bounds), after);
        }
        near | (next != 0)
    }

    /// One part of [`cell`](Self::cell).
    #[inline(always)]
    fn cells<S: Simd>(&self, along: Lanes<S>) -> u32x8<S> {
        ((along * self.cells_per_metre)
            .at_least(-FARTHEST_CELL)
            .at_most(FARTHEST_CELL)
            + ROUNDER)
            .to_bits()
    }

    /// The items that are too large to be in the bricks.
    #[inline(always)]
    pub fn large(&self) -> &[(Aabb, ColliderHandle)] {
        &self.large
    }

    /// Visits each item whose box is in the corridor, some perhaps more than once, and perhaps
    /// others whose boxes overlap its bounds.
    #[inline(always)]
    pub fn along(&self, corridor: &Corridor, visit: &mut impl FnMut(ColliderHandle)) {
        let bounds = corridor.bounds();
        self.large
            .iter()
            .filter(|item| item.0.overlaps(&bounds))
            .for_each(|item| visit(item.1));
        if bounds.size().cmple(Vec3A::splat(1.98 * self.reach)).all() {
            self.search(
                self.cell((bounds.min + bounds.max) * 0.5) >> 2_i32,
                &|item| item.overlaps(&bounds),
                visit,
            );
        } else {
            self.search_wide(corridor, visit);
        }
    }

    #[inline(always)]
    fn search(
        &self,
        brick: IVec3,
        test: &impl Fn(&Aabb) -> bool,
        visit: &mut impl FnMut(ColliderHandle),
    ) {
        let mut next = self.heads[self.number(brick)];
        while next != 0 {
            let (item, after) = self.links[next as usize];
            let (bounds, handle) = &self.items[item as usize];
            if test(bounds) {
                visit(*handle);
            }
            next = after;
        }
    }

    #[inline(never)]
    fn search_wide(&self, corridor: &Corridor, visit: &mut impl FnMut(ColliderHandle)) {
        let bounds = corridor.bounds();
        let test = |item: &Aabb| item.overlaps(&bounds) && corridor.crossing(item).is_some();
        let centre = (bounds.min + bounds.max) * 0.5;
        let core = bounds.padded(-0.99 * self.reach);
        let low = self.cell(core.min.min(centre)) >> 2_i32;
        let high = self.cell(core.max.max(centre)) >> 2_i32;
        if (high - low + 1).as_vec3().element_product() > self.items.len() as f32 / 2.0 {
            self.items
                .iter()
                .filter(|item| test(&item.0))
                .for_each(|item| visit(item.1));
        } else {
            each_cell(low, high, |brick| self.search(brick, &test, visit));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::{Key, with_simd};

    #[test]
    fn the_grid_agrees_with_a_search_of_every_item_as_they_move() {
        let mut random = Key(2).random();
        let mut any_box = |most: f32| {
            Aabb::around(
                random.on_sphere() * 40.0 * random.unit(),
                most * random.unit(),
            )
        };
        let mut items: Vec<_> = (0..300)
            .map(|i| (any_box(2.0), ColliderHandle::from_raw_parts(i, 0)))
            .collect();
        items[7].0 = Aabb::around(Vec3A::NEG_Y * 500.0, 490.0);
        let mut grid = Grid::default();
        let mut turned_away = 0;
        // Within their cells, across them, and so far that bricks have to share their numbers.
        for shift in [0.0, 1e-6, 0.7, 900.0] {
            items.iter_mut().step_by(3).for_each(|item| {
                item.0 = Aabb {
                    min: item.0.min + shift,
                    max: item.0.max + shift,
                }
            });
            grid.refresh(items.iter().copied(), 0.5);
            assert!(grid.is_ready && (grid.strides == SCATTERED || shift < 900.0));
            for most in [0.5, 3.0, 30.0].into_iter().cycle().take(3000) {
                let bounds = any_box(most);
                let mut found = Vec::new();
                grid.along(&Corridor::of_box(&bounds), &mut |handle| {
                    found.push(handle.into_raw_parts().0)
                });
                let (near, cells) = with_simd!(simd => {
                    let lanes = [bounds.min, bounds.max].map(|corner| Vectors::splat(simd, corner.into()));
                    let (wide, cells) = grid.locate(lanes);
                    (grid.large().iter().fold(wide, |near, item| near | item.0.overlaps_lanes(lanes)), cells)
                });
                let may_overlap = near == 0xff
                    || (grid.are_occupied(&cells) == 0xff && grid.may_hold(cells[0], &bounds));
                assert!(found.is_empty() || may_overlap);
                turned_away += usize::from(!may_overlap);
                found.sort_unstable();
                found.dedup();
                assert_eq!(
                    found,
                    (0..300)
                        .filter(|&i| items[i as usize].0.overlaps(&bounds))
                        .collect::<Vec<_>>()
                );
            }
        }
        assert!(turned_away > 2000, "{turned_away}");
    }
}
