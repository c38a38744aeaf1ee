//! Moves sprites through a step.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::integrate::{Integrator, SpriteHit};
use super::store::{Ballistic, SpriteStore};
use crate::collision::{ColliderMotions, Grid, Obstacles};
use crate::math::{LANES, Lanes, each_bit, prefetch, with_simd};
use crate::program::SpriteSystem;
use crate::sim::world_view::WorldView;
use crate::workers::Workers;

/// Sprites that are moved take far longer than those that only age, so fewer make a block.
const MOVED_BLOCK: usize = 2048;
const BALLISTIC_BLOCK: usize = 65_536;

/// Seconds that cover the rounding of an age, so that a life of whole steps gets no extra one.
const TIME_EPSILON: f32 = 2e-6;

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
        let touches = store
            .touched
            .stored_mut()
            .get_mut(rows.clone())
            .unwrap_or_default();
        let columns = (
            (
                &mut store.positions[rows.clone()],
                &mut store.velocities[rows.clone()],
            ),
            touches,
        );
        let integrator = Integrator {
            sprite: self.sprite,
            obstacles: self.view.obstacles(self.motions, self.grid),
            plays: self.view.plays,
            accel: self.sprite.system.steady_accel(self.view.world.gravity),
            now: store.now,
            born: &store.born,
            inverse_lifetime: &store.inverse_lifetime,
            scale: &store.scale,
            force_centre: &store.common.force_centre,
        };
        let is_ballistic = store.ballistic.is_some();
        let block = if is_ballistic {
            BALLISTIC_BLOCK
        } else {
            MOVED_BLOCK
        };
        self.workers.each_block(
            (columns, rows.len()),
            block,
            outputs,
            |first, ((positions, velocities), touches), output| {
                let own = rows.start + first..rows.start + first + positions.len();
                output.hits.clear();
                output.expired.clear();
                output.expired.reserve(own.len() / 32);
                let born = &integrator.born[own.clone()];
                let inverse_lifetime = &integrator.inverse_lifetime[own.clone()];
                let now = integrator.now + TIME_EPSILON;
                with_simd!(simd => {
                find_expired(simd, born, inverse_lifetime, now, own.start as u32, &mut output.expired)
                });
                if !is_ballistic {
                    let are_new = which == WhichSprites::Newborn;
                    integrator.move_block(own.start, (positions, velocities, touches), are_new, &mut output.hits);
                }
            },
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
        if store.ballistic.is_some() && store.ballistic != Ballistic::of(self.sprite, world.gravity)
        {
            // Gravity or the file has changed, so until the system is next empty its sprites are
            // moved step by step.
            (0..store.settled).for_each(|row| store.set_motion(row, store.motion(row, clock.dt)));
            store.ballistic = None;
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

#[inline(always)]
fn find_expired<S: Simd>(
    simd: S,
    born: &[f32],
    inverse_lifetime: &[f32],
    now: f32,
    first: u32,
    expired: &mut Vec<u32>,
) {
    let all = [born, inverse_lifetime];
    let start = first;
    let (born_groups, born_rest) = born.as_chunks::<64>();
    let (inverse_groups, inverse_rest) = inverse_lifetime.as_chunks::<64>();
    for ((born, inverse_lifetime), first) in born_groups
        .iter()
        .zip(inverse_groups)
        .zip((first..).step_by(64))
    {
        let mut mask = 0_u64;
        let ahead = (first - start) as usize + 1024;
        for line in [0, 16, 32, 48] {
            prefetch(all[0].get(ahead + line));
            prefetch(all[1].get(ahead + line));
        }
        for (index, (born, inverse_lifetime)) in born
            .as_chunks()
            .0
            .iter()
            .zip(inverse_lifetime.as_chunks().0)
            .enumerate()
        {
            let life =
                (now - Lanes::load_array(simd, *born)) * Lanes::load_array(simd, *inverse_lifetime);
            mask |= life.simd_ge(1.0).to_bitmask() << (LANES * index);
        }
        each_bit(mask, |row| expired.push(first + row as u32));
    }
    let rest = born_rest
        .iter()
        .zip(inverse_rest)
        .zip(first + 64 * born_groups.len() as u32..);
    expired.extend(
        rest.filter(|((born, inverse_lifetime), _)| (now - *born) * *inverse_lifetime >= 1.0)
            .map(|(_, row)| row),
    );
}
