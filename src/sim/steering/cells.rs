//! Sorts a flock into a grid whose cell number is linear in x, y and z.
//!
//! Everything that a body can see is then in nine runs of consecutive cells, at fixed offsets from
//! its own cell. In a dense crowd the cells shrink, so that a body sees its nearest neighbours.

use glam::{UVec3, Vec3, Vec3A, Vec4};

use super::spacing::PERSONAL_SPACE;
use crate::math::{LANES, ROUNDER};
use crate::sim::bodies::{FlockSight, Motion, Steering};

/// The cells in one run along x. Cells are half as long in x as in y and z, so five of them reach
/// a whole radius to each side, and hold fewer bodies than three whole cells would.
pub(super) const RUN: usize = 5;
/// The strides along y and z of a hashed grid, which is used when the flock is too scattered for
/// each cell to have a number of its own. They are odd and far from any simple ratio.
const HASH_STRIDES: [u32; 2] = [0x9e37_79b1, 0x85eb_ca77];

/// The grid is hashed if it would need more cells than this for each body, since clearing and
/// summing them would then cost more than the collisions of a hash do.
const MOST_CELLS_PER_BODY: f32 = 8.0;
/// The size of a hashed grid, at which few bodies share a cell by chance.
const HASHED_CELLS_PER_BODY: usize = 3;
const FEWEST_HASHED_CELLS: usize = 256;

/// The cells shrink while a body shares its cell with more others than this, on average. Runs then
/// mostly fit in the part of them that is read.
const CROWDED_CELL: f32 = 2.0;
/// They grow again under this. The gap between the two keeps their size from flickering.
const ROOMY_CELL: f32 = 1.25;
/// The shares of the radius by which they shrink and grow in a step. A crowd must be answered
/// quickly, since bodies miss neighbours until it is; there is no such hurry to grow.
const SHRINK_RATE: f32 = 0.05;
const GROW_RATE: f32 = 0.02;

/// A flock in the order of its cells. A body's index in that order is called its place.
#[derive(Clone, Debug, Default)]
pub(super) struct Cells {
    /// How far they have shrunk, as a share of the radius.
    pub shrunk: f32,
    /// What to add to a cell's number to get the first cell of each run round it. The run that
    /// holds the cell itself comes first.
    pub runs: [u32; 9],
    /// For each cell, the place of its first body.
    pub starts: Vec<u32>,
    /// For each slot, its cell while sorting and its place afterwards. An empty slot has the place
    /// after the last.
    pub places: Vec<u32>,
    /// For each place, the slot and the cell of its body.
    pub members: Vec<(u32, u32)>,
    /// For each place, x, y and z of the position, x, y and z of the velocity, and the scale.
    pub columns: [Vec<f32>; 7],
    /// For each place, x, y and z of the target. They are empty if all have the same one.
    pub targets: [Vec<f32>; 3],
    /// The axis along which the flock is thinnest. A turn about it keeps a flat flock flat.
    pub thinnest: Vec3,
}

impl Cells {
    /// Sorts the living bodies by counting, and sets how far the next step will see.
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
            cellmates if cellmates > CROWDED_CELL => SHRINK_RATE,
            cellmates if cellmates < ROOMY_CELL => -GROW_RATE,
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

    /// Puts the targets in the order of the last [`sort`](Self::sort). `steering` is empty if all
    /// have the same one.
    pub fn sort_targets(&mut self, steering: &[Steering]) {
        if steering.is_empty() {
            self.targets.iter_mut().for_each(Vec::clear);
            return;
        }
        let [x, y, z] = self.targets.each_mut().map(|column| {
            column.resize(self.columns[0].len(), 0.0);
            &mut column[..self.members.len()]
        });
        for (place, &(slot, _)) in self.members.iter().enumerate() {
            let target = steering[slot as usize]
                .target()
                .map_or(Vec3::NAN, |target| target.0);
            [x[place], y[place], z[place]] = target.to_array();
        }
    }

    /// Sizes an empty grid to the flock. Returns its cells to the metre, and its strides: what a
    /// step along each axis adds to a cell's number.
    fn lay_out(&mut self, motions: &[Motion], flags: &[u8], radius: f32) -> (Vec3A, UVec3) {
        let mut count = 0_usize;
        let mut low = Vec4::INFINITY;
        let mut high = Vec4::NEG_INFINITY;
        for (motion, _) in motions.iter().zip(flags).filter(|(_, flags)| **flags != 0) {
            let own = motion.position.extend(motion.scale);
            count += 1;
            low = low.min(own);
            high = high.max(own);
        }
        let size = high - low;
        // Y comes first, so that it wins a tie.
        self.thinnest =
            [Vec3::Y, Vec3::Z, Vec3::X][Vec3::new(size.y, size.z, size.x).min_position()];
        let cells_per_metre = Vec3A::new(2.0, 1.0, 1.0) / (radius * high.w * (1.0 - self.shrunk));
        let sides = (Vec3A::from_vec4(size) * cells_per_metre + 2.0)
            .floor()
            .max(Vec3A::splat(RUN as f32));
        let (cells, [y, z]) = match sides.element_product() {
            all if all <= MOST_CELLS_PER_BODY * count as f32 => (
                all as usize,
                [sides.x as u32, sides.x as u32 * sides.y as u32],
            ),
            _ => (
                (HASHED_CELLS_PER_BODY * count).max(FEWEST_HASHED_CELLS),
                HASH_STRIDES,
            ),
        };
        self.runs = [4, 0, 1, 2, 3, 5, 6, 7, 8].map(|row: u32| {
            let up = (row % 3).wrapping_sub(1);
            let on = (row / 3).wrapping_sub(1);
            up.wrapping_mul(y)
                .wrapping_add(on.wrapping_mul(z))
                .wrapping_sub(RUN as u32 / 2)
        });
        // There is room at the end, so that a run may start in the last cell and be read in whole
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
