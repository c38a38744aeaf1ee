//! What each body of a flock sees of the others. It reads only so many of each run of cells, so the
//! cost does not grow with the crowd.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, i32x8};
use glam::Vec3;

use super::cells::{Cells, RUN};
use super::flock::NeighbourSums;
use super::passing::{Destination, Dodge};
use super::spacing::{PERSONAL_SPACE, repulsion};
use crate::math::{
    Key, LANES, Lanes, Mask, PortableLanes, Vectors, each_bit, prefetch_whole, with_simd,
};
use crate::sim::bodies::{FlockSight, Motion, Steering};
use crate::workers::Workers;

/// The bodies that one thread takes at a time.
const BLOCK: usize = 512;
/// The bodies that go through each pass together. Short passes let the processor overlap their
/// work.
const GROUP: usize = 32;
/// Only this many bodies of a run are read, as two chunks of [`LANES`]: its head and its tail.
const MOST_PER_RUN: u32 = 2 * LANES as u32;
/// The chunks that a [`Runs`] has room for.
const CHUNKS: usize = 32;

/// The [`NeighbourSums`] of one body: `push` with `nearest_squared`, `offsets` with `count`, and
/// `velocities` with 1 if it is blocked.
type PackedSums = [[f32; 4]; 3];

/// The bodies of one flock, by slot.
#[derive(Clone, Copy)]
pub(super) struct Members<'a> {
    pub motions: &'a [Motion],
    pub flags: &'a [u8],
    /// This is empty if they are all bound for one place, which saves looking for strangers.
    pub steering: &'a [Steering],
    /// The flock's radius and `max_accel`, at scale 1.
    pub radius: f32,
    pub max_accel: f32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Neighbours {
    cells: Cells,
    /// There is one for each place in the grid, and one more that empty slots share.
    sums: Vec<PackedSums>,
}

impl Neighbours {
    /// Sorts a flock into the grid, and sums what each of its bodies sees.
    pub fn sense(
        &mut self,
        members: Members<'_>,
        sight: &mut FlockSight,
        step: u64,
        workers: &Workers,
    ) {
        self.cells
            .sort(members.motions, members.flags, members.radius, sight);
        self.cells.sort_targets(members.steering);
        let cells = &self.cells;
        let count = self.cells.members.len();
        self.sums.resize(count + 1, PackedSums::default());
        let sense_block = |first, sums: &mut [PackedSums], _: &mut ()| {
            if members.steering.is_empty() {
                with_simd!(simd => {
                    NeighbourSearch::<_, false>::new(simd, cells, &members).sense_block(first, sums, step)
                });
            } else {
                with_simd!(simd => {
                    NeighbourSearch::<_, true>::new(simd, cells, &members).sense_block(first, sums, step)
                });
            }
        };
        workers.each_block(
            (&mut self.sums[..], count),
            BLOCK,
            &mut Vec::new(),
            sense_block,
        );
    }

    /// What the bodies in the slots from `first` on have seen.
    #[inline(always)]
    pub(super) fn sums<S: Simd>(&self, simd: S, first: usize) -> NeighbourSums<S> {
        // They are in the order of the grid, so a body's are not near those of the body before it.
        for &place in self
            .cells
            .places
            .get(first + LANES..first + 2 * LANES)
            .unwrap_or_default()
        {
            prefetch_whole(self.sums.get(place as usize));
        }
        let places = &self.cells.places[first..first + LANES];
        let sums: [&PackedSums; LANES] =
            std::array::from_fn(|lane| &self.sums[places[lane] as usize]);
        NeighbourSums {
            push: Vectors::from_fn(simd, |lane| Vec3::from_slice(&sums[lane][0])),
            nearest_squared: Lanes::from_fn(simd, |lane| sums[lane][0][3]),
            offsets: Vectors::from_fn(simd, |lane| Vec3::from_slice(&sums[lane][1])),
            count: Lanes::from_fn(simd, |lane| sums[lane][1][3]),
            velocities: Vectors::from_fn(simd, |lane| Vec3::from_slice(&sums[lane][2])),
            blocked: (!self.cells.targets[0].is_empty()).then(
                #[inline(always)]
                || {
                    (
                        Lanes::from_fn(simd, |lane| sums[lane][2][3]).simd_gt(0.0),
                        self.cells.thinnest,
                    )
                },
            ),
        }
    }
}

/// Looks round for each body of a sorted flock, in which there may be `STRANGERS`.
struct NeighbourSearch<'a, S: Simd, const STRANGERS: bool> {
    simd: S,
    cells: &'a Cells,
    positions: Triple<'a>,
    velocities: Triple<'a>,
    targets: Triple<'a>,
    scales: &'a [f32],
    radius: f32,
    max_accel: f32,
}

impl<'a, S: Simd, const STRANGERS: bool> NeighbourSearch<'a, S, STRANGERS> {
    #[inline(always)]
    fn new(simd: S, cells: &'a Cells, members: &Members<'_>) -> Self {
        let [x, y, z, along_x, along_y, along_z, scales] = &cells.columns;
        let positions = Triple::new([x, y, z], x.len());
        let velocities = Triple::new([along_x, along_y, along_z], x.len());
        Self {
            simd,
            cells,
            positions,
            velocities,
            targets: Triple::new(
                cells.targets.each_ref(),
                if STRANGERS { x.len() } else { 0 },
            ),
            scales,
            radius: members.radius,
            max_accel: members.max_accel,
        }
    }

    #[inline(always)]
    fn sense_block(&self, first: usize, sums: &mut [PackedSums], step: u64) {
        let mut views = [Runs::default(); GROUP];
        for (first, sums) in (first..).step_by(GROUP).zip(sums.chunks_mut(GROUP)) {
            let views = &mut views[..sums.len()];
            for (place, view) in (first..).zip(&mut *views) {
                self.find_runs(place, step, view);
            }
            for ((place, view), sums) in (first..).zip(&mut *views).zip(&mut *sums) {
                (*sums, view.used) = self.sum_seen(place, view);
            }
            // Few neighbours are close enough to push, so those are looked at again.
            let crowded = views
                .iter()
                .rev()
                .fold(0, |bits, view| 2 * bits + u64::from(view.used != 0));
            each_bit(
                crowded,
                #[inline(always)]
                |index| self.sum_pushes(first + index, &views[index], &mut sums[index]),
            );
        }
    }

    /// Finds the bodies in the cells round the one at `place`.
    #[inline(always)]
    fn find_runs(&self, place: usize, step: u64, view: &mut Runs) {
        let starts = &self.cells.starts[..];
        let cell = self.cells.members[place].1;
        let cells = starts.len() - RUN;
        let mut farthest = 0;
        // The head of each run is read even if it is empty, which is quicker than a loop of unknown
        // length.
        view.used = (1 << self.cells.runs.len()) - 1;
        for (index, run) in self.cells.runs.into_iter().enumerate() {
            let first = cell.wrapping_add(run) as usize & (cells - 1);
            view.set_run(
                index,
                starts[first]..starts[first + RUN],
                place,
                index == 0,
                step,
            );
            farthest = farthest.max(first);
        }
        // A run that goes past the last cell carries on at the first.
        if farthest + RUN > cells {
            view.used |= 1 << self.cells.runs.len();
            view.set_run(
                self.cells.runs.len(),
                0..starts[farthest + RUN - cells],
                place,
                true,
                step,
            );
        }
    }

    #[inline(always)]
    fn destination(&self, place: usize, space: f32) -> Option<Destination<S>> {
        if !STRANGERS {
            return None;
        }
        Some(Destination::new(
            self.simd,
            self.positions.at(place),
            self.targets.at(place),
            space,
        ))
    }

    /// Returns the sums over mates with no push in them, and a bit for each chunk that may push:
    /// one with a body in the personal space, or a stranger in sight.
    #[inline(always)]
    fn sum_seen(&self, place: usize, view: &Runs) -> (PackedSums, u32) {
        let simd = self.simd;
        let radius = self.radius * self.scales[place];
        let sight = radius * (1.0 - self.cells.shrunk);
        let space = radius * PERSONAL_SPACE;
        let own = Vectors::splat(simd, self.positions.at(place));
        let destination = self.destination(place, space);
        let zero = Vectors::splat(simd, Vec3::ZERO);
        let mut offsets = zero;
        let mut velocities = zero;
        let mut count = i32x8::splat(simd, 0);
        let mut close = 0;
        each_bit(
            view.used.into(),
            #[inline(always)]
            |index| {
                let (first, lanes) = view.chunk(simd, index);
                let to = self.positions.chunk(simd, first) - own;
                let mut seen = lanes & to.length_squared().simd_lt(sight * sight);
                let mut pushing = lanes & to.length_squared().simd_lt(space * space);
                if let Some(destination) = &destination {
                    let strangers = destination.strangers(self.targets.chunk(simd, first));
                    pushing |= seen & strangers;
                    seen &= !strangers;
                }
                offsets = offsets + to.only_if(seen);
                velocities = velocities + self.velocities.chunk(simd, first).only_if(seen);
                count -= seen.to_vector();
                close |= u32::from(pushing.any_true()) << index;
            },
        );
        let count = count.to_float();
        (
            [
                [0.0, 0.0, 0.0, space * space],
                sum_lanes(offsets, count),
                sum_lanes(velocities, zero.x),
            ],
            close,
        )
    }

    /// Fills in the push of mates and strangers, the squared distance of the nearest mate, and
    /// whether a stranger blocks the way.
    #[inline(always)]
    fn sum_pushes(&self, place: usize, view: &Runs, sums: &mut PackedSums) {
        let simd = self.simd;
        let radius = self.radius * self.scales[place];
        let sight = radius * (1.0 - self.cells.shrunk);
        let space = radius * PERSONAL_SPACE;
        let own = Vectors::splat(simd, self.positions.at(place));
        let destination = self.destination(place, space);
        let mut dodge = None;
        let mut is_blocked = false;
        let mut push = Vectors::splat(simd, Vec3::ZERO);
        let mut nearest = Lanes::splat(simd, space * space);
        each_bit(
            view.used.into(),
            #[inline(always)]
            |index| {
                let (first, mut mates) = view.chunk(simd, index);
                let to = self.positions.chunk(simd, first) - own;
                if let Some(destination) = &destination {
                    let strangers = mates & destination.strangers(self.targets.chunk(simd, first));
                    mates &= !strangers;
                    let seen = strangers & to.length_squared().simd_lt(sight * sight);
                    if seen.any_true() {
                        let dodge = dodge.get_or_insert_with(
                            #[inline(always)]
                            || self.dodge(place, space),
                        );
                        is_blocked |= (seen & dodge.blockers(to)).any_true();
                        push = push
                            + dodge
                                .pushes(to, self.velocities.chunk(simd, first))
                                .only_if(seen);
                    }
                }
                push = push - (to * repulsion(to.length_squared(), space)).only_if(mates);
                nearest = mates.select(nearest.at_most(to.length_squared()), nearest);
            },
        );
        let [x, y, z, _] = sum_lanes(push, nearest);
        sums[0] = [x, y, z, nearest.reduce_min_precise()];
        if is_blocked {
            sums[2][3] = 1.0;
        }
    }

    #[inline(always)]
    fn dodge(&self, place: usize, space: f32) -> Dodge<S> {
        Dodge::new(
            self.simd,
            self.velocities.at(place),
            self.targets.at(place) - self.positions.at(place),
            self.cells.thinnest,
            self.max_accel * self.scales[place],
            space,
        )
    }
}

/// The bodies that one body looks at, in chunks of [`LANES`]. The heads of its runs are in the
/// first half of each array, and their tails in the second.
#[derive(Clone, Copy, Default)]
struct Runs {
    /// The place of the first body of each chunk.
    firsts: [u32; CHUNKS],
    /// For each chunk, a bit for each lane that holds a body to look at.
    lanes: [u8; CHUNKS],
    /// A bit for each chunk that is in use.
    used: u32,
}

impl Runs {
    #[inline(always)]
    fn chunk<S: Simd>(&self, simd: S, index: usize) -> (u32, Mask<S>) {
        (
            self.firsts[index % CHUNKS],
            Mask::from_bitmask(simd, self.lanes[index % CHUNKS].into()),
        )
    }

    #[inline(always)]
    fn set_run(
        &mut self,
        index: usize,
        places: Range<u32>,
        own: usize,
        may_hold_own: bool,
        step: u64,
    ) {
        let mut first = places.start;
        let mut len = places.end - places.start;
        if len > MOST_PER_RUN {
            first += Self::skipped(len, Key(step ^ (own as u64) << 32));
            len = MOST_PER_RUN;
        }
        let own = if may_hold_own {
            1_u32.unbounded_shl((own as u32).wrapping_sub(first))
        } else {
            0
        };
        let tail = index + CHUNKS / 2;
        [self.lanes[index], self.lanes[tail], ..] = (((1 << len) - 1) & !own).to_le_bytes();
        self.firsts[index] = first;
        self.firsts[tail] = first + LANES as u32;
        self.used |= u32::from(len > LANES as u32) << tail;
    }

    /// How many bodies to pass over at the start of a run that is too long. It differs in each
    /// step, so that no neighbour is always missed.
    #[cold]
    fn skipped(len: u32, key: Key) -> u32 {
        key.random().below(len - MOST_PER_RUN + 1)
    }
}

/// Three columns, known to be of one length so that one check serves them all.
#[derive(Clone, Copy)]
struct Triple<'a>([&'a [f32]; 3]);

impl<'a> Triple<'a> {
    #[inline(always)]
    fn new([x, y, z]: [&'a Vec<f32>; 3], len: usize) -> Self {
        Self([&x[..len], &y[..len], &z[..len]])
    }

    #[inline(always)]
    fn at(self, place: usize) -> Vec3 {
        Vec3::new(self.0[0][place], self.0[1][place], self.0[2][place])
    }

    #[inline(always)]
    fn chunk<S: Simd>(self, simd: S, first: u32) -> Vectors<S> {
        let first = first as usize;
        let [x, y, z] = self.0;
        Vectors {
            x: Lanes::from_slice(simd, &x[first..first + LANES]),
            y: Lanes::from_slice(simd, &y[first..first + LANES]),
            z: Lanes::from_slice(simd, &z[first..first + LANES]),
        }
    }
}

/// The sums over all lanes of x, y, z and w.
#[inline(always)]
fn sum_lanes<S: Simd>(Vectors { x, y, z }: Vectors<S>, w: Lanes<S>) -> [f32; 4] {
    let xz = halved(x).interleave(halved(z));
    let yw = halved(y).interleave(halved(w));
    let (low, high) = (xz.0 + xz.1).interleave(yw.0 + yw.1);
    (low + high).to_array()
}

#[inline(always)]
fn halved<S: Simd>(lanes: Lanes<S>) -> f32x4<S> {
    let (low, high) = lanes.split();
    low + high
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::bodies::flag;

    #[test]
    fn a_body_sees_just_those_within_the_radius_however_the_grid_is_laid_out() {
        // A stray makes the flock too scattered for each cell to have its own number.
        for (count, spread, stray) in [
            (800, 9.0, 0.0),
            (800, 9.0, 5000.0),
            (16, 2.0, 70.0),
            (8, 1.0, 0.0),
        ] {
            let mut random = Key(count as u64).random();
            let mut any = |_| {
                let position = random.on_sphere() * spread * random.unit().cbrt() - 3.0;
                Motion {
                    position,
                    velocity: random.on_sphere(),
                    scale: 1.0,
                    ..Motion::default()
                }
            };
            let mut motions: Vec<Motion> = (0..count).map(&mut any).collect();
            motions[1].position += stray;
            let flags: Vec<u8> = (0..count)
                .map(|slot| if slot % 7 == 6 { 0 } else { flag::ALIVE })
                .collect();
            let mut neighbours = Neighbours::default();
            let members = Members {
                motions: &motions,
                flags: &flags,
                steering: &[],
                radius: 1.5,
                max_accel: 1.0,
            };
            neighbours.sense(members, &mut FlockSight::default(), 1, &Workers::Caller);
            for slot in (0..count).filter(|&slot| flags[slot] != 0) {
                let offset = |other: &usize| motions[*other].position - motions[slot].position;
                let seen = (0..count).filter(|other| {
                    *other != slot && flags[*other] != 0 && offset(other).length() < 1.5
                });
                let [near, offsets, velocities] =
                    neighbours.sums[neighbours.cells.places[slot] as usize];
                assert_eq!(offsets[3], seen.clone().count() as f32);
                assert!(
                    Vec3::from_slice(&offsets)
                        .distance(seen.clone().map(|other| offset(&other)).sum())
                        < 1e-4
                );
                assert!(
                    Vec3::from_slice(&velocities)
                        .distance(seen.clone().map(|other| motions[other].velocity).sum())
                        < 1e-4
                );
                assert_eq!(
                    near[3],
                    seen.map(|other| offset(&other).length_squared())
                        .fold((1.5 * PERSONAL_SPACE).powi(2), f32::min)
                );
            }
        }
    }
}
