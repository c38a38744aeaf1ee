//! Flocking, at a cost for each body that does not grow with the crowd.
//!
//! Bodies are sorted into a grid whose cell number is linear in x, y and z. The 27 cells round a body are then nine
//! runs of memory, at fixed distances from its own. In a dense crowd the cells shrink, so that a body looks at its
//! nearest neighbours, and only so many of each run are read.

use glam::{Vec3, Vec3A, Vec4};
use wide::f32x4;

use super::course::Craft;
use crate::bodies::store::Motion;
use crate::defs::Flock;
use crate::types::{Key, Workers, prefetch, with_best_instructions};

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
#[repr(C)]
struct Sense {
    /// Its length is about 1.5 for one neighbour that is halfway into its personal space.
    push: Vec3,
    to_centre: Vec3,
    velocity: Vec3,
    count: f32,
    nearest: f32,
}

#[derive(Clone, Copy, Debug, Default)]
struct Member {
    /// With its flock's radius as the fourth part.
    position: Vec4,
    velocity: Vec3A,
}

#[derive(Clone, Debug, Default)]
pub(in crate::bodies) struct Neighbours {
    /// How far the cells have shrunk, as a share of the radius.
    shrunk: f32,
    /// For each cell, the place of its first body.
    starts: Vec<u32>,
    /// For each slot, its cell while sorting, and then its place.
    places: Vec<u32>,
    /// By place: x, y and z for the search, and all else that is known of the body.
    columns: [Vec<f32>; 3],
    members: Vec<Member>,
    cells: Vec<u32>,
    senses: Vec<Sense>,
}

impl Neighbours {
    pub fn sense(&mut self, motions: &[Motion], flags: &[u8], radius: f32, step: u64, workers: &Workers) {
        self.sort(motions, flags, radius);
        let mut senses = std::mem::take(&mut self.senses);
        senses.resize(self.members.len(), Sense::default());
        workers.each_block(
            (&mut senses[..], self.members.len()),
            BLOCK,
            &mut Vec::new(),
            |first, senses, _: &mut ()| {
                with_best_instructions(
                    #[inline(always)]
                    || {
                        for (place, sense) in (first..).zip(senses) {
                            *sense = self.sense_one(place, step);
                        }
                    },
                );
            },
        );
        self.senses = senses;
    }

    fn sort(&mut self, motions: &[Motion], flags: &[u8], radius: f32) {
        let living = || motions.iter().enumerate().filter(|(slot, _)| flags[*slot] != 0);
        let (count, scale) =
            living().fold((0_usize, 0.0_f32), |(count, scale), (_, motion)| (count + 1, scale.max(motion.scale)));
        let (side, cells) = (radius * scale * (1.0 - self.shrunk), (3 * count).max(256).next_power_of_two());
        // Three more at the end, so that a run may start in the last cell.
        self.starts.clear();
        self.starts.resize(cells + 3, 0);
        self.places.resize(motions.len(), 0);
        // The sum of the squares of the counts.
        let mut crowding = 0_u64;
        for (slot, motion) in living() {
            // Adding 1.5 * 2²³ leaves the nearest whole number in the low bits.
            let [x, y, z] = (motion.position / side + 12_582_912.0).to_array().map(f32::to_bits);
            let cell = x.wrapping_add(y.wrapping_mul(STRIDES[0])).wrapping_add(z.wrapping_mul(STRIDES[1]))
                & (cells as u32 - 1);
            self.places[slot] = cell;
            crowding += 2 * u64::from(self.starts[cell as usize]) + 1;
            self.starts[cell as usize] += 1;
        }
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        // The room at the end lets a run be read in whole vectors.
        self.columns.iter_mut().for_each(|column| column.resize(count + 8, 0.0));
        self.members.resize(count, Member::default());
        self.cells.resize(count, 0);
        for (slot, motion) in living().rev() {
            let cell = self.places[slot];
            self.starts[cell as usize] -= 1;
            let place = self.starts[cell as usize];
            self.places[slot] = place;
            let values = motion.position.to_array();
            self.columns.iter_mut().zip(values).for_each(|(column, value)| column[place as usize] = value);
            self.members[place as usize] =
                Member { position: motion.position.extend(radius * motion.scale), velocity: motion.velocity.into() };
            self.cells[place as usize] = cell;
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

    /// A bit for each of the eight bodies from `first` on that is nearer than the root of `squared`.
    #[inline(always)]
    fn eight_within(&self, first: usize, own: [f32x4; 3], squared: f32x4) -> u32 {
        let [x, y, z] = [0, 1, 2].map(|axis| self.columns[axis][first..first + 8].as_chunks::<4>().0);
        let half = |half: usize| {
            let to = [
                f32x4::from_array(x[half]) - own[0],
                f32x4::from_array(y[half]) - own[1],
                f32x4::from_array(z[half]) - own[2],
            ];
            (to[0] * to[0] + to[1] * to[1] + to[2] * to[2]).simd_lt(squared).to_bitmask()
        };
        half(0) | half(1) << 4
    }

    /// Where it began to look in a run of `len` bodies, and a bit for each from there that is in sight.
    #[inline(always)]
    fn scan(&self, mut first: usize, len: usize, own: [f32x4; 3], squared: f32x4, shuffle: Key) -> (usize, u32) {
        if len <= 8 {
            return (first, self.eight_within(first, own, squared) & ((1 << len) - 1));
        }
        if len > MOST_PER_RUN {
            // Another part of a long run in each step, so that no neighbour is always missed.
            first += shuffle.random().below((len - MOST_PER_RUN + 1) as u32) as usize;
        }
        let bits = self.eight_within(first, own, squared) | self.eight_within(first + 8, own, squared) << 8;
        (first, bits & ((1 << len.min(MOST_PER_RUN)) - 1))
    }

    #[inline(always)]
    fn sense_one(&self, place: usize, step: u64) -> Sense {
        let (cell, own, mask) = (self.cells[place], self.members[place].position, self.starts.len() - 4);
        let (sight, space) = (own.w * (1.0 - self.shrunk), own.w * PERSONAL_SPACE);
        let (lanes, sight_squared) = ([own.x, own.y, own.z].map(f32x4::splat), f32x4::splat(sight * sight));

        // First which are in sight, as sixteen bits for each run.
        let (mut firsts, mut sixteens) = ([0; 16], [0; 10]);
        let (shuffle, mut wrapped) = (Key(step ^ (place as u64) << 32), 0);
        for (run, row) in ROWS.into_iter().enumerate() {
            let first = cell.wrapping_add(row) as usize & mask;
            let (from, to) = (self.starts[first] as usize, self.starts[first + 3] as usize);
            (firsts[run], sixteens[run]) = self.scan(from, to - from, lanes, sight_squared, shuffle);
            wrapped = wrapped.max(first + 2);
        }
        // A row that goes past the last cell carries on at the first.
        if wrapped > mask {
            (firsts[9], sixteens[9]) =
                self.scan(0, self.starts[wrapped - mask] as usize, lanes, sight_squared, shuffle);
        }
        let mut seen: [u64; 3] = [0; 3];
        (0..10).for_each(|run| seen[run / 4] |= u64::from(sixteens[run]) << (run % 4 * 16));

        // Listed first, so that the sums below are one loop with one exit to mispredict.
        let (mut others, mut found) = ([0_u8; 256], 0);
        for (base, mut bits) in [0, 64, 128].into_iter().zip(seen) {
            let end = found + bits.count_ones() as usize;
            loop {
                for _ in 0..4 {
                    others[found % 256] = base + bits.trailing_zeros() as u8;
                    (bits, found) = (bits & bits.wrapping_sub(1), found + 1);
                }
                if bits == 0 {
                    break;
                }
            }
            found = end;
        }

        // Then what it makes of those few.
        let (mut push, mut offset, mut velocity) = (Vec3A::ZERO, Vec3A::ZERO, Vec3A::ZERO);
        let (mut count, mut nearest, space_squared) = (0.0, sight * sight, space * space);
        for bit in others[..found].iter().map(|&bit| usize::from(bit)) {
            let other = firsts[bit / 16] + bit % 16;
            // It has seen itself too, which must count for nothing.
            let (member, weight) = (&self.members[other], f32::from(u8::from(other != place)));
            let to = Vec3A::from_vec4(member.position - own);
            let squared = to.length_squared() + (1.0 - weight) * sight * sight;
            let repulsion = space_squared / (squared + 1e-4 * space_squared) - 1.0;
            push -= to * Vec3A::splat(repulsion).max(Vec3A::ZERO);
            offset += to;
            velocity += member.velocity * weight;
            count += weight;
            nearest = if squared < nearest { squared } else { nearest };
        }
        let each = 1.0 / if count > 0.0 { count } else { 1.0 };
        Sense {
            push: (push / space).into(),
            to_centre: (offset * each).into(),
            velocity: (velocity * each).into(),
            count,
            nearest: nearest.sqrt(),
        }
    }

    /// Senses are in the order of the grid, so a body's is not near that of the body before it.
    #[inline(always)]
    pub(super) fn prefetch(&self, slot: usize) {
        let sense = self.places.get(slot).and_then(|&place| self.senses.get(place as usize));
        prefetch(sense.map(|sense| &sense.push));
        prefetch(sense.map(|sense| &sense.nearest));
    }

    /// The velocity that a body wants as one of the flock, and the acceleration that keeps it apart from the rest.
    #[inline(always)]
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
