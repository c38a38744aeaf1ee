//! Moves sprites through a step.

use std::ops::Range;

use super::bounce::{Bouncer, SpriteHit};
use super::expiry::Lifetimes;
use super::integrate::{Integrator, MovedColumns};
use super::store::{Ballistic, SpriteStore};
use crate::collision::{ColliderMotions, Grid, Obstacles};
use crate::math::with_simd;
use crate::program::SpriteSystem;
use crate::sim::world_view::WorldView;
use crate::workers::Rows;
use crate::workers::Workers;

/// The sprites in a block, for those that collide, those that are only moved, and those that only
/// age. The longer each takes, the fewer make it worth waking a thread.
const COLLIDING_BLOCK: usize = 2048;
const MOVED_BLOCK: usize = 8192;
const BALLISTIC_BLOCK: usize = 262_144;

/// What happened to one block of sprites.
#[derive(Clone, Debug, Default)]
pub(crate) struct SpriteBlockOutput {
    pub hits: Vec<SpriteHit>,
    pub expired: Vec<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum WhichSprites {
    /// Those that were there before this step, which are moved through all of it.
    Old,
    /// Those that have not been moved yet, which are moved from their birth to the end of the step.
    Newborn,
}

/// Moves the sprites of one system, and finds those whose lifetime has run out.
pub(crate) struct SpriteMover<'a> {
    pub sprite: &'a SpriteSystem,
    pub view: WorldView<'a>,
    pub motions: &'a mut ColliderMotions,
    pub grid: &'a mut Grid,
    pub workers: &'a Workers,
    /// The seconds for which one that has faded out is kept.
    pub linger: f32,
}

impl SpriteMover<'_> {
    /// Returns the part of `outputs` that it has filled.
    pub fn run<'o>(
        mut self,
        store: &mut SpriteStore,
        which: WhichSprites,
        outputs: &'o mut Vec<SpriteBlockOutput>,
    ) -> &'o [SpriteBlockOutput] {
        let rows = match which {
            WhichSprites::Old => self.prepare_old(store),
            WhichSprites::Newborn => self.prepare_newborn(store),
        };
        if self.sprite.collide && !rows.is_empty() {
            store.touched.get_mut(rows.end - 1);
        }
        store.pad_columns();
        let all = MovedColumns {
            positions: &mut store.positions,
            velocities: &mut store.velocities,
            touches: store.touched.stored_mut(),
            due: &mut store.due,
        };
        let integrator = Integrator {
            bouncer: Bouncer {
                sprite: self.sprite,
                obstacles: self.view.obstacles(self.motions, self.grid),
                plays: self.view.plays,
                play_of_row: &store.plays,
                accel: self.sprite.system.steady_accel(self.view.world.gravity),
            },
            now: store.now,
            are_new: which == WhichSprites::Newborn,
            born: &store.born,
            scale: &store.scale,
            common: &store.common,
        };
        let is_ballistic = store.ballistic.is_some();
        let block = match (is_ballistic, self.sprite.collide) {
            (true, _) => BALLISTIC_BLOCK,
            (false, false) => MOVED_BLOCK,
            (false, true) => COLLIDING_BLOCK,
        };
        let faded_at = &store.faded_at;
        let linger = self.linger;
        let step_block = |first: usize,
                          mut columns: MovedColumns<'_>,
                          output: &mut SpriteBlockOutput| {
            let first = rows.start + first;
            let len = columns.positions.len();
            output.hits.clear();
            output.expired.clear();
            if !is_ballistic {
                with_simd!(simd => integrator.move_block(simd, first, &mut columns, &mut output.hits));
            }
            let lifetimes = Lifetimes {
                first,
                born: &integrator.born[first..],
                velocities: columns.velocities,
                faded_at,
                linger,
                now: integrator.now,
                clock: integrator.bouncer.obstacles.clock,
            };
            if integrator.are_new {
                output.expired.extend(0..len as u32);
            } else {
                output.expired.reserve(len / 32);
                with_simd!(simd => lifetimes.find_due(simd, columns.due, &mut output.expired));
            }
            lifetimes.keep_expired(&mut output.expired, columns.due);
        };
        self.workers.each_block(
            (all.cut(rows.start).1, rows.len()),
            block,
            outputs,
            step_block,
        )
    }

    fn prepare_old(&mut self, store: &mut SpriteStore) -> Range<usize> {
        let WorldView {
            world,
            surfaces,
            clock,
            ..
        } = self.view;
        store.set_time(clock);
        let flight = Ballistic::of(self.sprite, world.gravity);
        // A reload may have left `Local` sprites in a system that no longer makes any.
        let flight = flight.filter(|_| store.carrier.is_unused());
        if store.ballistic != flight {
            store.change_flight(flight, clock.dt);
        }
        let accel = self.sprite.system.steady_accel(world.gravity);
        if std::mem::replace(&mut store.accel, accel) != accel {
            store.forget_range(clock);
        }
        self.grid.is_ready = false;
        if self.sprite.collide {
            let sample = store.velocities.iter().step_by(store.len() / 64 + 1);
            let fastest = sample
                .map(|moving| moving.velocity.abs().max_element())
                .fold(0.0, f32::max);
            let reach = fastest * 0.6 * clock.dt + 0.02;
            Obstacles::prepare(
                (world, surfaces),
                self.motions,
                self.grid,
                None,
                store.len(),
                || reach,
            );
        }
        0..store.settled
    }

    fn prepare_newborn(&mut self, store: &mut SpriteStore) -> Range<usize> {
        // A system with no old sprites has not refreshed its grid in this step.
        self.grid.is_ready &= store.settled > 0;
        if self.sprite.collide && !self.grid.is_ready {
            self.motions.index(self.view.world);
        }
        std::mem::replace(&mut store.settled, store.born.len())..store.len()
    }
}
