//! Sorts a flock into a grid whose cell number is linear in x, y and z.
//!
//! All that is in sight of a body is then in nine runs of memory, at fixed distances from its own
//! cell. In a dense crowd the cells shrink, so that a body looks at its nearest neighbours.

use glam::{UVec3, Vec3A, Vec4};

use super::flock::PERSONAL_SPACE;
use crate::math::{LANES, ROUNDER};
use crate::sim::bodies::{FlockSight, Motion};

/// Cells are half as long in x as in y and z, which keeps a run short. This many make one.
pub(super) const RUN: usize = 5;
/// What a step along y and along z adds to a cell's number where the flock is too scattered for
/// each cell to have its own. They are odd and far from any simple ratio.
const SCATTERED: [u32; 2] = [0x9e37_79b1, 0x85eb_ca77];

#[derive(Clone, Debug, Default)]
pub(super) struct Cells {
    /// How far they have shrunk, as a share of the radius.
    pub shrunk: f32,
    /// From a cell's number to that of the first cell of each run round it. Its own comes first.
    pub runs: [u32; 9],
    /// For each cell, the place of its first body.
    pub starts: Vec<u32>,
    /// For each slot, its cell while sorting, and then its place. That of an empty slot is one past
    /// the last.
    pub places: Vec<u32>,
    /// By place, the slot and the cell.
    pub members: Vec<(u32, u32)>,
    /// By place: the three parts of the position, those of the velocity, and the scale.
    pub columns: [Vec<f32>; 7],
}

impl Cells {
    pub fn sort(&mut self, motions: &[Motion], flags: &[u8], radius: f32, sight: &mut FlockSight) {
        sight.shrunk = (sight.shrunk + sight.shrinking).clamp(0.0, 1.0 - PERSONAL_SPACE);
        self.shrunk = sight.shrunk;
        let (cells_per_metre, strides) = self.lay_out(motions, flags, radius);
        let starts = &mut self.starts[..];
        let members = &mut self.members[..];
        let last_cell = (starts.len() - RUN - 1) as u32;
        let count = members.len();
        self.places.resize(motions.len(), 0);
        // The number of pairs that share a cell.
        let mut crowding = 0_u64;
        for ((motion, _), cell) in motions
            .iter()
            .zip(flags)
            .zip(&mut self.places)
            .filter(|((_, flags), _)| **flags != 0)
        {
            let along = (Vec3A::from(motion.position) * cells_per_metre + ROUNDER)
                .to_array()
                .map(f32::to_bits);
            let [x, y, z] = UVec3::from(along).wrapping_mul(strides).to_array();
            *cell = x.wrapping_add(y).wrapping_add(z) & last_cell;
            crowding += u64::from(starts[*cell as usize]);
            starts[*cell as usize] += 1;
        }
        sight.shrinking = match 2.0 * crowding as f32 / count.max(1) as f32 {
            cellmates if cellmates > 2.0 => 0.05,
            cellmates if cellmates < 1.25 => -0.02,
            _ => 0.0,
        };
        let mut total = 0;
        for start in starts.iter_mut() {
            total += *start;
            *start = total;
        }
        for (slot, (place, &flags)) in self.places.iter_mut().zip(flags).enumerate().rev() {
            let cell = std::mem::replace(place, count as u32);
            if flags != 0 {
                starts[cell as usize] -= 1;
                *place = starts[cell as usize];
                members[*place as usize] = (slot as u32, cell);
            }
        }
        let [x, y, z, along_x, along_y, along_z, scale] =
            self.columns.each_mut().map(|column| &mut column[..count]);
        for place in 0..count {
            let motion = &motions[members[place].0 as usize];
            [x[place], y[place], z[place]] = motion.position.to_array();
            [along_x[place], along_y[place], along_z[place]] = motion.velocity.to_array();
            scale[place] = motion.scale;
        }
    }

    /// Sizes an empty grid to the flock. Returns its cells to the metre, and what a step along each
    /// axis adds.
    fn lay_out(&mut self, motions: &[Motion], flags: &[u8], radius: f32) -> (Vec3A, UVec3) {
        let mut count = 0_usize;
        let mut low = Vec4::INFINITY;
        let mut high = Vec4::NEG_INFINITY;
        for (motion, _) in motions.iter().zip(flags).filter(|(_, flags)| **flags != 0) {
            let own = motion.position.extend(motion.scale);
            (count, low, high) = (count + 1, low.min(own), high.max(own));
        }
        let cells_per_metre = Vec3A::new(2.0, 1.0, 1.0) / (radius * high.w * (1.0 - self.shrunk));
        let sides = (Vec3A::from_vec4(high - low) * cells_per_metre + 2.0)
            .floor()
            .max(Vec3A::splat(RUN as f32));
        let (cells, [y, z]) = match sides.element_product() {
            all if all <= 8.0 * count as f32 => (
                all as usize,
                [sides.x as u32, sides.x as u32 * sides.y as u32],
            ),
            _ => ((3 * count).max(256), SCATTERED),
        };
        self.runs = [4, 0, 1, 2, 3, 5, 6, 7, 8].map(|row: u32| {
            let up = (row % 3).wrapping_sub(1);
            let on = (row / 3).wrapping_sub(1);
            up.wrapping_mul(y)
                .wrapping_add(on.wrapping_mul(z))
                .wrapping_sub(RUN as u32 / 2)
        });
        // With room at the end, so that a run may start in the last cell and be read in whole
        // vectors.
        self.starts.clear();
        self.starts.resize(cells.next_power_of_two() + RUN, 0);
        self.columns
            .iter_mut()
            .for_each(|column| column.resize(count + 2 * LANES, 0.0));
        self.members.resize(count, (0, 0));
        (cells_per_metre, UVec3::new(1, y, z))
    }
}
