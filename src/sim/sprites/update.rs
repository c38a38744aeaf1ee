//! Moves sprites through a step.

use fearless_simd::prelude::*;
use glam::{Quat, Vec3, Vec4};
use rapier3d::prelude::PhysicsWorld;

use super::SpriteStore;
use super::bounce::SpriteHit;
use super::store::{Ballistic, VelocityAndPlay};
use crate::collision::{ColliderMotions, Obstacles, Surfaces};
use crate::math::{Clock, LANES, Lanes, Site, each_bit, packed_axis, prefetch, with_simd};
use crate::program::{Program, SpriteSystem};
use crate::sim::plays::{AnchorId, Anchors, Plays};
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

/// All outside the store that moving sprites reads.
pub(crate) struct Surroundings<'a> {
    pub world: &'a PhysicsWorld,
    pub program: &'a Program,
    pub surfaces: &'a Surfaces,
    pub motions: &'a mut ColliderMotions,
    pub plays: &'a Plays,
    pub clock: &'a Clock,
    pub workers: &'a Workers,
}

/// Moves the sprites of one system. Their places, headings and touches are passed in, and are not in `store`.
pub(super) struct Integrator<'a> {
    pub store: &'a SpriteStore,
    pub sprite: &'a SpriteSystem,
    pub obstacles: Obstacles<'a>,
    pub plays: &'a Plays,
    pub accel: Vec3,
}

impl SpriteStore {
    /// Moves the sprites that were there before this step. Returns how many of `outputs` are in use.
    pub fn advance(&mut self, sprite: &SpriteSystem, around: Surroundings<'_>) -> usize {
        self.set_time(around.clock);
        if self.ballistic.is_some() && self.ballistic != Ballistic::of(sprite, around.world.gravity) {
            // Gravity or the file has changed, so until the system is next empty its sprites are moved step by step.
            (0..self.settled).for_each(|row| self.set_motion(row, self.motion(row, around.clock.dt)));
            self.ballistic = None;
        }
        self.grid.is_ready = false;
        if sprite.collide {
            let sample =
                self.velocities.iter().step_by(self.len() / 64 + 1).map(|heading| heading.velocity.abs().max_element());
            let (reach, count) = (sample.fold(0.0, f32::max) * 0.6 * around.clock.dt + 0.02, self.len());
            Obstacles::prepare((around.world, around.surfaces), around.motions, &mut self.grid, None, count, || reach);
        }
        self.move_rows(0..self.settled, false, sprite, around)
    }

    /// Moves each new sprite from its birth to the end of the step. Returns how many of `outputs` are in use.
    pub fn settle(&mut self, sprite: &SpriteSystem, around: Surroundings<'_>) -> usize {
        if sprite.collide && !self.grid.is_ready {
            around.motions.index(around.world);
        }
        let rows = std::mem::replace(&mut self.settled, self.born.len())..self.len();
        self.move_rows(rows, true, sprite, around)
    }

    fn move_rows(
        &mut self,
        rows: std::ops::Range<usize>,
        are_new: bool,
        sprite: &SpriteSystem,
        around: Surroundings<'_>,
    ) -> usize {
        if sprite.collide && !rows.is_empty() {
            self.touched.get_mut(rows.end - 1);
        }
        // These are taken out so that threads can write them while they read the rest.
        use std::mem::take;
        let (mut positions, mut velocities) = (take(&mut self.positions), take(&mut self.velocities));
        let (mut touched, mut outputs) = (take(&mut self.touched), take(&mut self.outputs));
        let touches = touched.stored_mut().get_mut(rows.clone()).unwrap_or_default();
        let columns = ((&mut positions[rows.clone()], &mut velocities[rows.clone()]), touches);

        let Surroundings { world, program, surfaces, motions, plays, clock, workers } = around;
        let obstacles = Obstacles { world, program, surfaces, motions, clock, grid: &self.grid };
        let integrator =
            Integrator { store: self, sprite, obstacles, plays, accel: sprite.system.steady_accel(world.gravity) };
        let block = if self.ballistic.is_some() { BALLISTIC_BLOCK } else { MOVED_BLOCK };
        let used = workers.each_block(
            (columns, rows.len()),
            block,
            &mut outputs,
            |first, ((positions, velocities), touches), outputs| {
                let own = rows.start + first..rows.start + first + positions.len();
                outputs.hits.clear();
                outputs.expired.clear();
                outputs.expired.reserve(own.len() / 32);
                let (born, inverse_lifetime) = (&self.born[own.clone()], &self.inverse_lifetime[own.clone()]);
                with_simd!(simd => find_expired(simd, born, inverse_lifetime, self.now + TIME_EPSILON, own.start as u32, &mut outputs.expired));
                if self.ballistic.is_none() {
                    integrator.move_block(own.start, (positions, velocities, touches), are_new, &mut outputs.hits);
                }
            },
        );
        let used = used.len();
        (self.positions, self.velocities, self.touched, self.outputs) = (positions, velocities, touched, outputs);
        used
    }

    /// Moves and turns `Local` sprites as their sites did in this step.
    pub fn carry_local(&mut self, anchors: &Anchors, clock: &Clock) {
        for row in 0..self.carrier.stored_mut().len() {
            if let Some([from, to]) = self.ride(row, anchors, clock) {
                self.carry(row, &from, &to);
            }
        }
    }

    /// The site that carries a `Local` sprite.
    pub fn carrier(&self, row: usize) -> Option<AnchorId> {
        *self.carrier.get(row)
    }

    /// Where that site was as the sprite's part of this step began and ended, if it has moved.
    fn ride(&self, row: usize, anchors: &Anchors, clock: &Clock) -> Option<[Site; 2]> {
        let anchor = self.carrier(row).map(|id| &anchors[id]).filter(|anchor| anchor.moved_in == clock.step)?;
        Some([anchor.site_at(clock.end - f64::from(self.age(row))), anchor.to.0])
    }

    /// A sprite's site as it will be once it has been [carried](Self::carry_local).
    pub fn carried_site(&self, row: usize, anchors: &Anchors, clock: &Clock) -> Site {
        let own = self.site(row);
        self.ride(row, anchors, clock).map_or(own, |[from, to]| {
            let turn = turn_of(&from, &to);
            let position = to.position + turn * (own.position - from.position);
            Site { position, rotation: turn * own.rotation, velocity: turn * own.velocity }
        })
    }

    /// Moves and turns the `Local` sprites of a site that has jumped.
    pub fn jump_local(&mut self, anchor: AnchorId, from: &Site, to: &Site) {
        for row in 0..self.carrier.stored_mut().len() {
            if *self.carrier.get(row) == Some(anchor) {
                self.carry(row, from, to);
            }
        }
    }

    fn carry(&mut self, row: usize, from: &Site, to: &Site) {
        let turn = turn_of(from, to);
        let (carried, (position, velocity)) =
            (|point: Vec3| to.position + turn * (point - from.position), self.motion(row, 0.0));
        self.set_motion(row, (carried(position), turn * velocity));
        if let Some(origin) = self.common.origin.stored_mut().get_mut(row) {
            (origin.position, origin.direction) = (carried(origin.position), turn * origin.direction);
        }
        if let Some(normal) = self.normal.stored_mut().get_mut(row).filter(|_| turn != Quat::IDENTITY) {
            *normal = packed_axis((turn * Vec3::from(normal.map(f32::from))).normalize_or_zero());
        }
    }
}

fn turn_of(from: &Site, to: &Site) -> Quat {
    if from.rotation == to.rotation { Quat::IDENTITY } else { (to.rotation * from.rotation.inverse()).normalize() }
}

/// The columns of one block that moving it changes. The last is empty unless the sprites collide.
pub(super) type MovedColumns<'a> = (&'a mut [Vec4], &'a mut [VelocityAndPlay], &'a mut [Option<f32>]);

#[inline(always)]
fn find_expired<S: Simd>(
    simd: S,
    born: &[f32],
    inverse_lifetime: &[f32],
    now: f32,
    first: u32,
    expired: &mut Vec<u32>,
) {
    let (all, start) = ([born, inverse_lifetime], first);
    let ((born_groups, born_rest), (inverse_groups, inverse_rest)) =
        (born.as_chunks::<64>(), inverse_lifetime.as_chunks::<64>());
    for ((born, inverse_lifetime), first) in born_groups.iter().zip(inverse_groups).zip((first..).step_by(64)) {
        let mut mask = 0_u64;
        let ahead = (first - start) as usize + 1024;
        for line in [0, 16, 32, 48] {
            prefetch(all[0].get(ahead + line));
            prefetch(all[1].get(ahead + line));
        }
        for (index, (born, inverse_lifetime)) in
            born.as_chunks().0.iter().zip(inverse_lifetime.as_chunks().0).enumerate()
        {
            let life = (now - Lanes::load_array(simd, *born)) * Lanes::load_array(simd, *inverse_lifetime);
            mask |= life.simd_ge(1.0).to_bitmask() << (LANES * index);
        }
        each_bit(mask, |row| expired.push(first + row as u32));
    }
    let rest = born_rest.iter().zip(inverse_rest).zip(first + 64 * born_groups.len() as u32..);
    expired.extend(
        rest.filter(|((born, inverse_lifetime), _)| (now - *born) * *inverse_lifetime >= 1.0).map(|(_, row)| row),
    );
}
