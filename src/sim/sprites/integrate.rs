//! Moves sprites step by step: those under forces that vary, those that are carried, and those that
//! collide.

use fearless_simd::prelude::*;
use glam::{Vec3, Vec4};

use super::bounce::{Bouncer, SpriteHit, Stretch, Touch};
use super::store::{ENDED, Factor, VelocityAndLife};
use crate::collections::Column;
use crate::collision::{BATCH, SKIN, Screen};
use crate::math::{
    Corridor, Flight, Flights, Group, LANES, Lanes, PortableLanes, Vectors, each_bit, only_if,
    store_fours,
};
use crate::program::{ForceCentres, sink_entry};
use crate::sim::particles::CommonColumns;
use crate::workers::Rows;

/// Drag slows nothing below this many m/s. So a streak that it has stopped still has a direction,
/// and no speed becomes a denormal number, which processors are slow with.
const CRAWL: f32 = 1e-8;
/// A sprite that is born long ago catches up in at most this many stretches.
const MOST_STRETCHES: f32 = 64.0;
const GROUPS: usize = BATCH / LANES;

/// The columns of one block that a step changes. `touches` is empty unless the sprites collide.
pub(super) struct MovedColumns<'a> {
    pub positions: &'a mut [Vec4],
    pub velocities: &'a mut [VelocityAndLife],
    pub touches: &'a mut [Touch],
    pub due: &'a mut [u8],
}

impl Rows for MovedColumns<'_> {
    fn cut(self, row: usize) -> (Self, Self) {
        let join = |((positions, velocities), (touches, due))| Self {
            positions,
            velocities,
            touches,
            due,
        };
        let (head, tail) = ((self.positions, self.velocities), (self.touches, self.due)).cut(row);
        (join(head), join(tail))
    }
}

/// Moves the sprites of one system. It holds the columns that are only read.
pub(super) struct Integrator<'a> {
    pub bouncer: Bouncer<'a>,
    /// The end of the step, on the clock of `born`.
    pub now: f32,
    /// They are moved from their birth, and not from the start of the step.
    pub are_new: bool,
    pub born: &'a [f32],
    pub scale: &'a Column<Factor>,
    pub common: &'a CommonColumns,
}

/// The time that the sprites of a group have still to be moved through.
#[derive(Clone, Copy)]
struct Remainder<S: Simd> {
    /// At its start.
    age: Lanes<S>,
    seconds: Lanes<S>,
    longest_stretch: Lanes<S>,
}

/// One stretch of free flight for each sprite of a group.
#[derive(Clone, Copy)]
struct Stretches<S: Simd> {
    start: Vectors<S>,
    travel: Vectors<S>,
    /// At its start and at its end.
    velocities: [Vectors<S>; 2],
    seconds: Lanes<S>,
    /// At its start.
    age: Lanes<S>,
}

/// What it takes to go back and move again the few sprites of a batch that may have hit something.
struct Screening<'a, S: Simd> {
    screen: Screen<'a>,
    stretches: [Stretches<S>; GROUPS],
}

impl Integrator<'_> {
    /// Moves each sprite to the end of the step. One that expires stops there.
    #[inline(always)]
    pub(super) fn move_block<S: Simd>(
        &self,
        simd: S,
        first: usize,
        columns: &mut MovedColumns<'_>,
        hits: &mut Vec<SpriteHit>,
    ) {
        let zero = Lanes::splat(simd, 0.0);
        let mut storage;
        let mut screening = None;
        if self.bouncer.sprite.collide {
            let nowhere = Vectors::splat(simd, Vec3::ZERO);
            storage = Screening {
                screen: Screen::new(self.bouncer.obstacles),
                stretches: [Stretches {
                    start: nowhere,
                    travel: nowhere,
                    velocities: [nowhere; 2],
                    seconds: zero,
                    age: zero,
                }; GROUPS],
            };
            screening = Some(&mut storage);
        }
        let whole_step = Flight::new(
            self.bouncer.sprite.system.drag,
            self.bouncer.obstacles.clock.dt,
        );
        let mut remainders = [Remainder {
            age: zero,
            seconds: zero,
            longest_stretch: zero,
        }; GROUPS];
        let len = columns.positions.len();
        for start in (0..len).step_by(BATCH) {
            let groups = (len - start).div_ceil(LANES).min(GROUPS);
            for round in 0.. {
                let mut goes_on = false;
                for (group, remainder) in remainders[..groups].iter_mut().enumerate() {
                    let index = start + group * LANES;
                    let (stretches, any_left) = self.fly(
                        simd,
                        (first, index),
                        columns,
                        (remainder, round == 0),
                        whole_step,
                    );
                    goes_on |= any_left;
                    if let Some(screening) = &mut screening {
                        screening.stretches[group] = stretches;
                        screening.screen.add(
                            group,
                            stretches.seconds.simd_gt(0.0).to_bitmask(),
                            [stretches.start, stretches.start + stretches.travel],
                            Lanes::splat(simd, SKIN),
                        );
                    }
                }
                if let Some(screening) = &mut screening {
                    self.bounce_batch((first, start), screening, columns, hits);
                }
                if !goes_on {
                    break;
                }
            }
        }
    }

    /// Takes the group at `index` of the block through its next stretch, as if nothing were in the
    /// way. Also returns whether any has further to go.
    #[inline(always)]
    fn fly<S: Simd>(
        &self,
        simd: S,
        (first, index): (usize, usize),
        columns: &mut MovedColumns<'_>,
        (remainder, is_first): (&mut Remainder<S>, bool),
        whole_step: Flight,
    ) -> (Stretches<S>, bool) {
        let system = &self.bouncer.sprite.system;
        let forces = &system.forces;
        let clock = self.bouncer.obstacles.clock;
        let in_block = Group(index);
        let in_store = Group(first + index);
        let (start, size) = in_block.fours(simd, (columns.positions, &Vec4::ZERO));
        let (before, mut inverse_lifetime) =
            in_block.fours(simd, (columns.velocities, &VelocityAndLife::default()));
        let born = &self.born[..first + columns.positions.len()];
        let final_age = (self.now - in_store.numbers(simd, (born, &ENDED))).at_least(0.0);

        let lives_through =
            final_age.simd_ge(clock.dt) & (final_age * inverse_lifetime).simd_le(1.0);
        let mut any_left = false;
        let (age, mut seconds, flights) = if !self.are_new && lives_through.all_true() {
            let seconds = Lanes::splat(simd, clock.dt);
            (
                final_age - seconds,
                seconds,
                Flights::splat(simd, whole_step),
            )
        } else {
            if is_first {
                *remainder = self.remainder(final_age, inverse_lifetime);
            }
            let age = remainder.age;
            let seconds = remainder.seconds.at_most(remainder.longest_stretch);
            remainder.age += seconds;
            remainder.seconds -= seconds;
            any_left = remainder.seconds.simd_gt(0.0).any_true();
            (age, seconds, Flights::exact(system.drag, seconds))
        };

        let scale = in_store.numbers(simd, self.scale.parts());
        let centres = ForceCentres::load(simd, in_store, self.common.force_centre.parts());
        let mut kicked = before;
        let time = (clock.end, final_age - age);
        if forces.vary() {
            kicked = kicked + forces.varying_at(start, &centres, scale, time) * flights.glide;
        }
        let mut accel = Vectors::splat(simd, self.bouncer.accel);
        if forces.has_gusts() {
            accel = accel + forces.gusts_at(time);
        }
        let accel = accel * scale;
        let mut travel = flights.travel(kicked, accel);
        let mut velocity = flights.velocity(kicked, accel);
        let moves = seconds.simd_gt(0.0);
        if system.drag > 0.0 {
            let has_stopped = moves & velocity.length_squared().simd_lt(100.0 * CRAWL * CRAWL);
            if has_stopped.any_true() {
                velocity = (before.normalize_or_zero() * CRAWL).if_else(has_stopped, velocity);
            }
        }
        if forces.swirls() {
            let arm = in_store.fours(simd, self.common.swirl_arm.parts());
            let span = (seconds, (age + seconds) * inverse_lifetime);
            let shift = forces.swirl_shift(start, &centres, arm, span);
            let across = shift * (1.0 / seconds.at_least(1e-4 * clock.dt));
            travel = (centres.along(travel) + shift).only_if(moves);
            velocity = (centres.along(velocity) + across).if_else(moves, before);
            kicked = velocity;
        }
        if let Some(radius) = forces.sink_radius
            && let Some((enters, share)) =
                sink_entry(start - centres.position, travel, scale * radius)
        {
            // Its lifetime is cut short, so it ends as any other does.
            let sinks = enters & moves;
            travel = (travel * share).if_else(sinks, travel);
            seconds = sinks.select(seconds * share, seconds);
            let cut = (1.0 + 1e-6) / (age + seconds).at_least(1e-6);
            inverse_lifetime = sinks.select(cut, inverse_lifetime);
            remainder.seconds = only_if(remainder.seconds, !sinks);
            each_bit(sinks.to_bitmask(), |lane| {
                columns.due[index + lane] = clock.step as u8
            });
        }
        store_fours(&mut columns.positions[index..], 0, (start + travel, size));
        store_fours(
            &mut columns.velocities[index..],
            0,
            (velocity, inverse_lifetime),
        );
        let stretches = Stretches {
            start,
            travel,
            velocities: [kicked, velocity],
            seconds,
            age,
        };
        (stretches, any_left)
    }

    #[inline(always)]
    fn remainder<S: Simd>(&self, final_age: Lanes<S>, inverse_lifetime: Lanes<S>) -> Remainder<S> {
        let dt = self.bouncer.obstacles.clock.dt;
        let seconds = if self.are_new {
            final_age
        } else {
            final_age.at_most(dt)
        };
        let age = final_age - seconds;
        let expires = (final_age * inverse_lifetime).simd_gt(1.0);
        let seconds = expires.select(
            (1.0 / inverse_lifetime - age)
                .at_least(0.0)
                .at_most(seconds),
            seconds,
        );
        Remainder {
            age,
            seconds,
            longest_stretch: (seconds * (1.0 / MOST_STRETCHES)).at_least(2.0 * dt),
        }
    }

    /// Takes the last stretch again, among obstacles, for those of a batch that are near any.
    #[inline(always)]
    fn bounce_batch<S: Simd>(
        &self,
        (first, start): (usize, usize),
        Screening { screen, stretches }: &mut Screening<'_, S>,
        columns: &mut MovedColumns<'_>,
        hits: &mut Vec<SpriteHit>,
    ) {
        let near = screen.finish(|index| {
            let Stretches { start, travel, .. } = &stretches[index / LANES];
            Corridor::of_ball(start.lane(index % LANES), travel.lane(index % LANES), SKIN)
        });
        near.each(|index| {
            let all = &stretches[index / LANES];
            let lane = index % LANES;
            let index = start + index;
            let row = first + index;
            let stretch = Stretch {
                row,
                start: all.start.lane(lane),
                travel: all.travel.lane(lane),
                velocities: [all.velocities[0].lane(lane), all.velocities[1].lane(lane)],
                scale: self.scale.get(row).0,
                seconds: all.seconds[lane],
                age: all.age[lane],
                ago: if self.are_new {
                    self.now - self.born[row] - all.age[lane]
                } else {
                    self.bouncer
                        .obstacles
                        .clock
                        .dt
                        .min(self.now - self.born[row])
                },
            };
            let (position, velocity) =
                self.bouncer
                    .collide(&stretch, &mut columns.touches[index], hits);
            columns.positions[index] = position.extend(columns.positions[index].w);
            columns.velocities[index].velocity = velocity;
        });
    }
}
