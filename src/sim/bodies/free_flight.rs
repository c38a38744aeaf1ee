//! Flies `Swept` bodies as if nothing were in their way, which for most is so. The rest are then
//! swept one by one.

use fearless_simd::f64x8;
use fearless_simd::prelude::*;
use glam::Vec3;

use super::flag;
use super::store::Motion;
use super::sweeper::{SweepOutput, Sweeper};
use crate::math::{
    Aabb, Flight, LANES, Lanes, Mask, Vectors, WORLD_RADIUS, each_bit, prefetch_whole,
};

/// The bodies that go through each pass together. Short passes let the processor overlap their
/// cache misses.
const PASS: usize = 256;
const GROUPS: usize = PASS / LANES;

/// What is known of a group after its free flight.
struct Flown<S: Simd> {
    /// As they were before it.
    velocities: [Vectors<S>; GROUPS],
    cells: [[u32; LANES]; GROUPS],
    /// A bit for each body that only flies, unless something is in its way.
    near: [u8; GROUPS],
    /// A bit for each that has to be swept.
    eventful: [u8; GROUPS],
}

impl Sweeper<'_> {
    /// `motions` holds a whole number of [`LANES`].
    #[inline(always)]
    pub fn sweep_block<S: Simd>(
        &self,
        simd: S,
        first: usize,
        motions: &mut [Motion],
        output: &mut SweepOutput,
    ) {
        let flight = Flight::new(self.body.system.drag, self.obstacles.clock.dt);
        let grid = self.obstacles.grid;
        let (velocities, none) = ([Vectors::splat(simd, Vec3::ZERO); GROUPS], [0; GROUPS]);
        let mut flown = Flown {
            velocities,
            cells: [[0; LANES]; GROUPS],
            near: none,
            eventful: none,
        };
        for (first, motions) in (first..).step_by(PASS).zip(motions.chunks_mut(PASS)) {
            (flown.near, flown.eventful) = (none, none);
            let groups = motions
                .as_chunks_mut()
                .0
                .iter_mut()
                .zip(self.store.flags[first..].as_chunks().0);
            for (group, (motions, flags)) in (0..GROUPS).zip(groups) {
                self.fly_freely(flight, flags, motions, group, &mut flown);
            }
            if grid.is_ready {
                let groups = flown
                    .near
                    .iter_mut()
                    .zip(&flown.cells)
                    .take(motions.len() / LANES);
                groups.for_each(|(near, cells)| *near &= grid.are_occupied(cells));
            }
            each_body(flown.near, |index| {
                let Motion {
                    previous,
                    position,
                    scale,
                    ..
                } = motions[index];
                let group = index / LANES;
                let lane = index % LANES;
                let path =
                    Aabb::around(previous, self.body.radius * scale).swept(position - previous);
                let may_hit = if grid.is_ready {
                    grid.may_hold(flown.cells[group][lane], &path)
                } else {
                    self.obstacles.any_near(&path)
                };
                flown.eventful[group] |= u8::from(may_hit) << lane;
            });
            each_body(flown.eventful, |index| {
                prefetch_whole(self.store.records.get(first + index))
            });
            each_body(flown.eventful, |index| {
                let slot = first + index;
                let motion = &mut motions[index];
                motion.position = motion.previous;
                motion.velocity = flown.velocities[index / LANES].lane(index % LANES);
                let found = self.sweep(
                    slot,
                    motion,
                    self.store.path_start(slot, self.obstacles.clock),
                    output,
                );
                output.proposals.extend(self.proposal(slot, found));
            });
        }
    }

    #[inline(always)]
    fn fly_freely<S: Simd>(
        &self,
        flight: Flight,
        flags: &[u8; LANES],
        motions: &mut [Motion; LANES],
        group: usize,
        flown: &mut Flown<S>,
    ) {
        let simd = flown.velocities[0].x.simd;
        let clock = self.obstacles.clock;
        let grid = self.obstacles.grid;
        let start = Vectors::from_fn(simd, |lane| motions[lane].position);
        let velocity = Vectors::from_fn(simd, |lane| motions[lane].velocity);
        let scale = Lanes::from_fn(simd, |lane| motions[lane].scale);
        let accel = Vectors::splat(simd, self.accel) * scale;
        let mut travel = flight.travel(velocity, accel);
        let mut next = flight.velocity(velocity, accel);
        let alive = flag::lanes_with(flags, flag::ALIVE);
        let steered = flag::lanes_with(flags, flag::STEERED);
        if steered != 0 {
            let steered = Mask::from_bitmask(simd, steered);
            (travel, next) = (
                (velocity * clock.dt).if_else(steered, travel),
                velocity.if_else(steered, next),
            );
        }
        // One that has ended in this step stays where it did.
        let is_alive = Mask::from_bitmask(simd, alive);
        let end = start + travel.only_if(is_alive);
        let next = next.if_else(is_alive, velocity);
        let mut eventful = (!end
            .length_squared()
            .simd_le(WORLD_RADIUS * WORLD_RADIUS / 4.0))
        .to_bitmask()
            | flag::lanes_with(flags, !(flag::ALIVE | flag::STEERED));
        eventful |= f64x8::from_fn(simd, |lane| motions[lane].ends_at)
            .simd_le(clock.end)
            .to_bitmask();
        for (lane, motion) in motions.iter_mut().enumerate() {
            (motion.previous, motion.position, motion.velocity) =
                (motion.position, end.lane(lane), next.lane(lane));
        }
        if grid.is_ready {
            let radius = self.body.radius * scale;
            let padding = Vectors {
                x: radius,
                y: radius,
                z: radius,
            };
            let (near_large, cells) =
                grid.locate(start.min(end) - padding, start.max(end) + padding);
            (eventful, flown.cells[group]) = (eventful | near_large, cells);
        }
        flown.velocities[group] = velocity;
        (flown.near[group], flown.eventful[group]) =
            ((alive & !eventful) as u8, (alive & eventful) as u8);
    }
}

/// Visits the index in its group of each body that has a bit.
#[inline(always)]
fn each_body(bits: [u8; GROUPS], mut visit: impl FnMut(usize)) {
    for (first, word) in (0..).step_by(64).zip(bits.as_chunks().0) {
        each_bit(u64::from_le_bytes(*word), |bit| visit(first + bit));
    }
}
