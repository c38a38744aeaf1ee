//! Flocking, at a cost for each body that does not grow with the crowd.
//!
//! Bodies are sorted into a grid whose cell number is linear in x, y and z. The 27 cells round a body are then nine
//! runs of memory, at fixed distances from its own. In a dense crowd the cells shrink, so that a body looks at its
//! nearest neighbours, and only so many of each run are read.

use glam::Vec3;
use wide::f32x4;

use super::course::Craft;
use crate::bodies::store::Motion;
use crate::defs::Flock;
use crate::types::{Key, Workers};

const BLOCK: usize = 512;
const MOST_PER_RUN: usize = 16;
/// Neighbours push each other apart within this share of the flock's radius. Cells are never smaller.
const PERSONAL_SPACE: f32 = 0.45;
/// What a step along y and along z adds to a cell's number. They are odd and far from any simple ratio.
const STRIDES: [u32; 2] = [0x9e37_79b1, 0x85eb_ca77];
/// From a cell's number to that of the first cell of each of the nine rows round it.
const ROWS: [u32; 9] = {
    let (mut rows, mut row) = ([0; 9], 0);
    while row < 9 {
        let (y, z) = ((row as u32 % 3).wrapping_sub(1), (row as u32 / 3).wrapping_sub(1));
        rows[row] = y.wrapping_mul(STRIDES[0]).wrapping_add(z.wrapping_mul(STRIDES[1])).wrapping_sub(1);
        row += 1;
    }
    rows
};

/// What a body makes of its neighbours.
#[derive(Clone, Copy, Debug, Default)]
struct Sense {
    /// Its length is about 1.5 for one neighbour that is halfway into its personal space.
    push: Vec3,
    to_centre: Vec3,
    velocity: Vec3,
    count: f32,
    nearest: f32,
}

#[derive(Clone, Debug, Default)]
pub(in crate::bodies) struct Neighbours {
    /// How far the cells have shrunk, as a share of the radius.
    shrunk: f32,
    /// For each cell, the place of its first body.
    starts: Vec<u32>,
    /// For each slot, its cell while sorting, and then its place.
    places: Vec<u32>,
    /// By place: position and velocity, and the cell and radius.
    columns: [Vec<f32>; 6],
    homes: Vec<(u32, f32)>,
    senses: Vec<Sense>,
}

impl Neighbours {
    pub fn sense(&mut self, motions: &[Motion], flags: &[u8], radius: f32, step: u64, workers: &Workers) {
        self.sort(motions, flags, radius);
        let mut senses = std::mem::take(&mut self.senses);
        senses.resize(self.homes.len(), Sense::default());
        workers.each_block((&mut senses[..], self.homes.len()), BLOCK, &mut Vec::new(), |first, senses, _: &mut ()| {
            (first..).zip(senses).for_each(|(place, sense)| *sense = self.sense_one(place, step));
        });
        self.senses = senses;
    }

    fn sort(&mut self, motions: &[Motion], flags: &[u8], radius: f32) {
        let living = || motions.iter().enumerate().filter(|(slot, _)| flags[*slot] != 0);
        let (count, scale) =
            living().fold((0_usize, 0.0_f32), |(count, scale), (_, motion)| (count + 1, scale.max(motion.scale)));
        let (side, cells) = (radius * scale * (1.0 - self.shrunk), (2 * count).max(256).next_power_of_two());
        // Three more at the end, so that a run may start in the last cell.
        self.starts.clear();
        self.starts.resize(cells + 3, 0);
        self.places.resize(motions.len(), 0);
        for (slot, motion) in living() {
            // Adding 1.5 * 2²³ leaves the nearest whole number in the low bits.
            let [x, y, z] = (motion.position / side + 12_582_912.0).to_array().map(f32::to_bits);
            let cell = x.wrapping_add(y.wrapping_mul(STRIDES[0])).wrapping_add(z.wrapping_mul(STRIDES[1]))
                & (cells as u32 - 1);
            self.places[slot] = cell;
            self.starts[cell as usize] += 1;
        }
        let (mut total, mut crowding) = (0, 0_u64);
        for start in &mut self.starts {
            crowding += u64::from(*start).pow(2);
            total += *start;
            *start = total;
        }
        // The room at the end lets a run be read in whole vectors.
        self.columns.iter_mut().for_each(|column| column.resize(count + 4, 0.0));
        self.homes.resize(count, (0, 0.0));
        for (slot, motion) in living().rev() {
            let cell = self.places[slot];
            self.starts[cell as usize] -= 1;
            let place = self.starts[cell as usize];
            self.places[slot] = place;
            let values = motion.position.to_array().into_iter().chain(motion.velocity.to_array());
            self.columns.iter_mut().zip(values).for_each(|(column, value)| column[place as usize] = value);
            self.homes[place as usize] = (cell, radius * motion.scale);
        }
        let cellmates = crowding as f32 / count.max(1) as f32;
        let change = if cellmates > 5.0 {
            0.05
        } else if cellmates < 3.5 {
            -0.02
        } else {
            0.0
        };
        self.shrunk = (self.shrunk + change).clamp(0.0, 1.0 - PERSONAL_SPACE);
    }

    fn sense_one(&self, place: usize, step: u64) -> Sense {
        let ((cell, radius), mask) = (self.homes[place], self.starts.len() as u32 - 4);
        let own = [0, 1, 2].map(|axis| f32x4::splat(self.columns[axis][place]));
        let (sight, space) = (radius * (1.0 - self.shrunk), radius * PERSONAL_SPACE);
        let [sight_squared, space_squared] = [sight, space].map(|length| f32x4::splat(length * length));
        let (mut push, mut offset, mut velocity) = ([f32x4::ZERO; 3], [f32x4::ZERO; 3], [f32x4::ZERO; 3]);
        let (mut count, mut nearest) = (f32x4::ZERO, sight_squared);
        let (mut runs, mut used) = ([[0; 2]; 18], 0);
        for row in ROWS {
            let first = (cell.wrapping_add(row) & mask) as usize;
            runs[used] = [self.starts[first], self.starts[first + 3]];
            used += usize::from(runs[used][0] < runs[used][1]);
            // A row that goes past the last cell carries on at the first.
            if first + 2 > mask as usize {
                runs[used] = [0, self.starts[first + 2 - mask as usize]];
                used += 1;
            }
        }
        for run in &runs[..used] {
            let [mut next, mut end] = run.map(|place| place as usize);
            if end - next > MOST_PER_RUN {
                // Another part of a long run in each step, so that no neighbour is always missed.
                next += Key(step).with(place as u64).random().below((end - next - MOST_PER_RUN + 1) as u32) as usize;
                end = next + MOST_PER_RUN;
            }
            while next < end {
                let [x, y, z, vx, vy, vz] = self
                    .columns
                    .each_ref()
                    .map(|column| column[next..].first_chunk().map_or(f32x4::ZERO, |four| f32x4::from_array(*four)));
                let to = [x - own[0], y - own[1], z - own[2]];
                let squared = to[0] * to[0] + to[1] * to[1] + to[2] * to[2];
                let lanes = f32x4::from_array([0.0, 1.0, 2.0, 3.0]);
                let is_other = lanes.simd_lt(f32x4::splat((end - next) as i32 as f32))
                    & lanes.simd_ne(f32x4::splat((place as i32 - next as i32) as f32));
                let seen = is_other & squared.simd_lt(sight_squared);
                let repulsion =
                    seen & (space_squared / squared.fast_max(space_squared * 1e-4) - 1.0).fast_max(f32x4::ZERO);
                for (axis, other) in [vx, vy, vz].into_iter().enumerate() {
                    push[axis] -= to[axis] * repulsion;
                    offset[axis] += seen & to[axis];
                    velocity[axis] += seen & other;
                }
                count += seen & f32x4::ONE;
                nearest = nearest.fast_min(seen.select(squared, sight_squared));
                next += 4;
            }
        }
        let lanes = |sums: f32x4| glam::Vec4::from(sums.to_array());
        let (sum, count) =
            (|sums: [f32x4; 3]| Vec3::from(sums.map(|sums| lanes(sums).element_sum())), lanes(count).element_sum());
        let each = 1.0 / count.max(1.0);
        Sense {
            push: sum(push) / space,
            to_centre: sum(offset) * each,
            velocity: sum(velocity) * each,
            count,
            nearest: lanes(nearest).min_element().sqrt(),
        }
    }

    /// The velocity that a body wants as one of the flock, and the acceleration that keeps it apart from the rest.
    pub(super) fn steer(&self, slot: usize, flock: &Flock, craft: &Craft, wanted: Vec3, key: Key) -> (Vec3, Vec3) {
        let sense = &self.senses[self.places[slot] as usize];
        if sense.count == 0.0 {
            return (wanted, Vec3::ZERO);
        }
        let (space, accel) = (flock.radius * craft.scale * PERSONAL_SPACE, craft.limits.max_accel);
        // Bodies on one point have no direction between them, so each has one of its own.
        let push =
            if sense.nearest < 0.01 * space { sense.push + key.with(3).random().on_sphere() * 2.0 } else { sense.push };
        // A stiffer spring than this would shake at the step rate.
        let apart = (push * (flock.separation * (0.5 * accel).min(0.05 * space / (craft.dt * craft.dt))))
            .clamp_length_max(accel);

        let agreement = flock.alignment.abs() / (2.0 + flock.alignment.abs());
        let mut wanted = wanted + (sense.velocity - wanted) * agreement.copysign(flock.alignment);
        wanted += sense.to_centre * (0.25 * flock.cohesion * (accel / space).sqrt());
        // A crowded body gives up its goal and goes with the others. Otherwise the outer layers of a large flock
        // would press the inner ones together, however hard those pushed back.
        let crowding = ((0.95 - sense.nearest / space) / 0.25).clamp(0.0, 1.0) * flock.separation.clamp(0.0, 1.0);
        let with_the_others = sense.velocity.lerp(craft.target_velocity, 0.02);
        (wanted.lerp(with_the_others, crowding).clamp_length_max(craft.limits.max_speed), apart)
    }
}
