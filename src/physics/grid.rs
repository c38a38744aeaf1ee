//! A hashed grid of the colliders, for a system with far more particles than there are things to hit.
//!
//! Most particles are near nothing, and here learn that from one lookup in place of a walk down rapier's tree. It
//! is rebuilt in each step from what is in the world, so it cannot miss something that moved or was added.

use glam::{IVec3, Vec3A};
use rapier3d::geometry::ColliderHandle;

use crate::types::Box3;

/// Floors and the like, which would fill too many cells, are tested one by one. With more, the tree is better.
const MOST_LARGE: usize = 16;
const MOST_CELLS_OF_ONE: f32 = 400.0;
const BITS: usize = 32;

#[derive(Clone, Debug, Default)]
pub(crate) struct Grid {
    /// False where the tree should be used.
    pub is_ready: bool,
    items: Vec<(Box3, ColliderHandle)>,
    large: Vec<(Box3, ColliderHandle)>,
    /// Items are entered in every cell within this many metres, so a box that reaches no farther needs only the
    /// cell at its centre.
    reach: f32,
    cells_per_metre: f32,
    hash_shift: u32,
    /// A bit for each of [`BITS`] times as many buckets as `heads` has, set where there are items.
    occupied: Vec<u64>,
    /// For each bucket, one more than the index of its first link; 0 for none.
    heads: Vec<u32>,
    /// An item, and the next link as in `heads`.
    links: Vec<(u32, u32)>,
}

impl Grid {
    /// `reach` is half the usual side of the boxes that will be asked about, and `queries` their number.
    pub fn rebuild(&mut self, items: impl Iterator<Item = (Box3, ColliderHandle)>, reach: f32, queries: usize) {
        self.items.clear();
        self.items.extend(items);
        self.reach = reach;
        // Finer cells turn more queries away, but take longer to fill.
        let fineness = if queries > 200 * self.items.len() { 2.5 } else { 1.2 };
        let cell = ((self.usual_side() + 2.0 * reach) / fineness).max(0.01);
        self.cells_per_metre = 1.0 / cell;

        let cells_of = |bounds: &Box3| ((bounds.size() + 2.0 * reach) / cell + 1.0).element_product();
        let is_small = |bounds: &Box3| cells_of(bounds) < MOST_CELLS_OF_ONE;
        self.large.clear();
        self.large.extend(self.items.extract_if(.., |item| !is_small(&item.0)));
        self.is_ready = self.large.len() <= MOST_LARGE && reach.is_finite();
        if !self.is_ready {
            return;
        }

        let entries: f32 = self.items.iter().map(|item| cells_of(&item.0)).sum();
        let buckets = (entries as usize).clamp(2, 1 << 24).next_power_of_two();
        self.hash_shift = 32 - (buckets * BITS).trailing_zeros();
        self.occupied.clear();
        self.occupied.resize(buckets * BITS / 64, 0);
        self.heads.clear();
        self.heads.resize(buckets, 0);
        self.links.clear();
        for item in 0..self.items.len() {
            let bounds = self.items[item].0.padded(reach);
            let (low, high) = (self.cell(bounds.min), self.cell(bounds.max));
            each_cell(low, high, |cell| {
                let bit = self.bit(cell);
                let bucket = bit / BITS;
                self.occupied[bit / 64] |= 1 << (bit % 64);
                self.links.push((item as u32, self.heads[bucket]));
                self.heads[bucket] = self.links.len() as u32;
            });
        }
    }

    /// The median longest side of a sample of the items.
    fn usual_side(&self) -> f32 {
        let mut sides = [0.0; 15];
        for (place, side) in sides.iter_mut().enumerate() {
            *side = self.items.get(place * self.items.len() / 15).map_or(1.0, |item| item.0.size().max_element());
        }
        sides.sort_unstable_by(f32::total_cmp);
        sides[7]
    }

    /// Adding 1.5 * 2²³ leaves the nearest whole number in a float's low bits, which is quicker than a cast. Only
    /// the order of cells matters, so the high bits may stay.
    #[inline(always)]
    fn cell(&self, point: Vec3A) -> IVec3 {
        let scaled = (point * self.cells_per_metre).max(Vec3A::splat(-4e6)).min(Vec3A::splat(4e6));
        IVec3::from((scaled + 12_582_912.0).to_array().map(|part| part.to_bits() as i32))
    }

    #[inline(always)]
    fn bit(&self, cell: IVec3) -> usize {
        let [x, y, z] = cell.as_uvec3().to_array();
        let hash = x
            .wrapping_mul(0x9e37_79b1)
            .wrapping_add(y.wrapping_mul(0x85eb_ca77))
            .wrapping_add(z.wrapping_mul(0xc2b2_ae3d));
        (hash >> self.hash_shift) as usize
    }

    /// False only if no item overlaps `bounds`. It has no branch that depends on where `bounds` is.
    #[inline(always)]
    pub fn may_overlap(&self, bounds: &Box3) -> bool {
        let bit = self.bit(self.cell((bounds.min + bounds.max) * 0.5));
        let near_small = (self.occupied[bit / 64] >> (bit % 64) & 1 != 0) | !self.is_within_reach(bounds);
        self.large.iter().fold(near_small, |near, item| near | item.0.overlaps(bounds))
    }

    #[inline(always)]
    fn is_within_reach(&self, bounds: &Box3) -> bool {
        bounds.size().cmple(Vec3A::splat(1.98 * self.reach)).all()
    }

    /// Visits each item whose box overlaps `bounds`, some perhaps more than once.
    #[inline(always)]
    pub fn overlapping(&self, bounds: &Box3, visit: &mut impl FnMut(ColliderHandle)) {
        self.large.iter().filter(|item| item.0.overlaps(bounds)).for_each(|item| visit(item.1));
        if self.is_within_reach(bounds) {
            self.search(self.cell((bounds.min + bounds.max) * 0.5), bounds, visit);
        } else {
            self.search_wide(bounds, visit);
        }
    }

    #[inline(always)]
    fn search(&self, cell: IVec3, bounds: &Box3, visit: &mut impl FnMut(ColliderHandle)) {
        let mut next = self.heads[self.bit(cell) / BITS];
        while let Some(&(item, after)) = self.links.get((next as usize).wrapping_sub(1)) {
            let (item_bounds, handle) = &self.items[item as usize];
            if item_bounds.overlaps(bounds) {
                visit(*handle);
            }
            next = after;
        }
    }

    #[inline(never)]
    fn search_wide(&self, bounds: &Box3, visit: &mut impl FnMut(ColliderHandle)) {
        let (centre, core) = ((bounds.min + bounds.max) * 0.5, bounds.padded(-0.99 * self.reach));
        let (low, high) = (self.cell(core.min.min(centre)), self.cell(core.max.max(centre)));
        if (high - low + 1).as_vec3().element_product() > self.items.len() as f32 / 2.0 {
            self.items.iter().filter(|item| item.0.overlaps(bounds)).for_each(|item| visit(item.1));
        } else {
            each_cell(low, high, |cell| self.search(cell, bounds, visit));
        }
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
    use crate::types::Key;

    #[test]
    fn the_grid_agrees_with_a_search_of_every_item() {
        let mut random = Key(2).random();
        let mut any_box = |most: f32| Box3::around(random.on_sphere() * 40.0 * random.unit(), most * random.unit());
        let mut items: Vec<_> = (0..300).map(|i| (any_box(2.0), ColliderHandle::from_raw_parts(i, 0))).collect();
        items[7].0 = Box3::around(Vec3A::NEG_Y * 500.0, 490.0);
        let mut grid = Grid::default();
        grid.rebuild(items.iter().copied(), 0.5, 100_000);
        assert!(grid.is_ready);
        for most in [0.5, 3.0, 30.0].into_iter().cycle().take(3000) {
            let (bounds, mut found) = (any_box(most), Vec::new());
            grid.overlapping(&bounds, &mut |handle| found.push(handle.into_raw_parts().0));
            assert!(found.is_empty() || grid.may_overlap(&bounds));
            found.sort_unstable();
            found.dedup();
            assert_eq!(found, (0..300).filter(|&i| items[i as usize].0.overlaps(&bounds)).collect::<Vec<_>>());
        }
    }
}
