//! Flies `Swept` bodies as if nothing were in their way, which for most is so. The rest are then
//! swept one by one.

use fearless_simd::f64x8;
use fearless_simd::prelude::*;
use glam::Vec3;

use super::flag;
use super::record::Motion;
use super::sweeper::{SweepOutput, Sweeper};
use crate::collision::{BATCH, BatchBits, Screen};
use crate::math::{
    Corridor, Flight, LANES, Lanes, Mask, Vectors, WORLD_RADIUS, prefetch_ahead, prefetch_whole,
};

/// What is known of a batch after its free flight.
struct Flown<'a, S: Simd> {
    /// As they were before it.
    velocities: [Vectors<S>; BATCH / LANES],
    /// It has those that only fly, unless something is in their way.
    screen: Screen<'a>,
    /// Those that have to be swept.
    eventful: BatchBits,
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
        let mut flown = Flown {
            velocities: [Vectors::splat(simd, Vec3::ZERO); BATCH / LANES],
            screen: Screen::new(self.obstacles),
            eventful: BatchBits::default(),
        };
        for (first, motions) in (first..).step_by(BATCH).zip(motions.chunks_mut(BATCH)) {
            let groups = motions
                .as_chunks_mut()
                .0
                .iter_mut()
                .zip(self.store.flags[first..].as_chunks().0);
            for (group, (motions, flags)) in (0..BATCH / LANES).zip(groups) {
                self.fly_freely(flight, flags, motions, (first, group), &mut flown);
            }
            let mut eventful = flown.screen.finish(|index| {
                let Motion {
                    previous,
                    position,
                    scale,
                    ..
                } = motions[index];
                let radius = self.body.radius * self.store.size(first + index, scale);
                Corridor::of_ball(previous, position - previous, radius)
            });
            for (all, own) in eventful
                .0
                .iter_mut()
                .zip(std::mem::take(&mut flown.eventful).0)
            {
                *all |= own;
            }
            eventful.each(|index| prefetch_whole(self.store.records.get(first + index)));
            eventful.each(|index| {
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
        (first, group): (usize, usize),
        flown: &mut Flown<'_, S>,
    ) {
        let simd = flown.velocities[0].x.simd;
        let clock = self.obstacles.clock;
        prefetch_ahead(simd, &motions[..]);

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
        let size = if self.store.sizes.is_unused() {
            scale
        } else {
            let first = first + group * LANES;
            Lanes::from_fn(simd, |lane| {
                self.store.size(first + lane, motions[lane].scale)
            })
        };
        flown.screen.add(
            group,
            alive & !eventful,
            [start, end],
            self.body.radius * size,
        );
        flown.velocities[group] = velocity;
        flown.eventful.0[group] = (alive & eventful) as u8;
    }
}
