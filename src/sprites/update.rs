//! Moves sprites through a step.

use glam::Vec3;
use multiversion::multiversion;
use rapier3d::prelude::PhysicsWorld;

use super::bounce::{Mote, SpriteHit};
use super::{SpriteStore, packed_axis};
use crate::chain::{Anchors, Plays};
use crate::physics::{Movers, Obstacles, Surfaces};
use crate::program::{Program, SpriteSystem};
use crate::types::{Clock, Flight, Site, Workers};

/// Small enough to stay in the cache between passes.
const BLOCK: usize = 4096;

/// A sprite has expired at this share of its life. Just under 1, so that rounding cannot give it an extra step.
pub(super) const EXPIRED: f32 = 1.0 - 1e-5;

/// What happened to one block of sprites.
#[derive(Clone, Debug, Default)]
pub(crate) struct Notes {
    pub hits: Vec<SpriteHit>,
    pub expired: Vec<u32>,
}

/// All outside the store that moving sprites reads.
pub(crate) struct Surroundings<'a> {
    pub world: &'a PhysicsWorld,
    pub program: &'a Program,
    pub surfaces: &'a Surfaces,
    pub movers: &'a mut Movers,
    pub plays: &'a Plays,
    pub clock: &'a Clock,
    pub workers: &'a Workers,
}

/// The columns that a step changes: position, velocity, age and, for sprites that collide, when they last touched.
pub(super) type Lanes<'a> = [&'a mut [f32]; 8];

/// Moves one block.
pub(super) struct Mover<'a> {
    pub store: &'a SpriteStore,
    pub sprite: &'a SpriteSystem,
    pub obstacles: Obstacles<'a>,
    pub plays: &'a Plays,
    pub accel: Vec3,
}

impl SpriteStore {
    /// Moves the sprites that were there before this step. Returns how many of `notes` are in use.
    pub fn advance(&mut self, sprite: &SpriteSystem, around: Surroundings<'_>) -> usize {
        self.grid.is_ready = false;
        if sprite.collide {
            let dt = around.clock.dt;
            let sample = (0..self.len()).step_by(self.len() / 64 + 1).map(|row| self.velocity(row).abs().max_element());
            let reach = sample.fold(0.0, f32::max) * 0.6 * dt + 0.02;
            let count = self.len();
            Obstacles::prepare((around.world, around.surfaces), around.movers, &mut self.grid, None, count, || reach);
        }
        self.each_block(0..self.settled, sprite, around, |mover, first, lanes, notes| {
            mover.advance(first, lanes, notes)
        })
    }

    /// Moves each new sprite from its birth to the end of the step. Returns how many of `notes` are in use.
    pub fn settle(&mut self, sprite: &SpriteSystem, around: Surroundings<'_>) -> usize {
        if sprite.collide && !self.grid.is_ready {
            around.movers.index(around.world);
        }
        let rows = std::mem::replace(&mut self.settled, self.age.len())..self.len();
        self.each_block(rows, sprite, around, |mover, first, lanes, notes| mover.settle(first, lanes, notes))
    }

    fn each_block(
        &mut self,
        rows: std::ops::Range<usize>,
        sprite: &SpriteSystem,
        around: Surroundings<'_>,
        work: impl Fn(&Mover<'_>, usize, Lanes<'_>, &mut Notes) + Sync,
    ) -> usize {
        if sprite.collide && !rows.is_empty() {
            self.touched.get_mut(rows.end - 1);
        }
        // These are taken out so that threads can write them while they read the rest.
        use std::mem::take;
        let (mut position, mut velocity, mut age) =
            (take(&mut self.position), take(&mut self.velocity), take(&mut self.age));
        let (mut touched, mut notes) = (take(&mut self.touched), take(&mut self.notes));
        let ([x, y, z], [vx, vy, vz]) = (&mut position, &mut velocity);
        let lanes: Lanes<'_> =
            [x, y, z, vx, vy, vz, &mut age, if sprite.collide { touched.stored_mut() } else { &mut [] }];
        let lanes = lanes.map(|lane| lane.get_mut(rows.clone()).unwrap_or_default());

        let Surroundings { world, program, surfaces, movers, plays, clock, workers } = around;
        let obstacles = Obstacles { world, program, surfaces, movers, clock, grid: &self.grid };
        let mover = Mover { store: self, sprite, obstacles, plays, accel: sprite.system.steady_accel(world.gravity) };
        let used = workers.each_block((lanes, rows.len()), BLOCK, &mut notes, |first, lanes, notes| {
            notes.hits.clear();
            notes.expired.clear();
            notes.expired.reserve(lanes[0].len() / 8);
            work(&mover, rows.start + first, lanes, notes);
        });
        let used = used.len();
        (self.position, self.velocity, self.age, self.touched, self.notes) = (position, velocity, age, touched, notes);
        used
    }

    /// Moves and turns `Local` sprites as their sites did in this step.
    pub fn carry_local(&mut self, anchors: &Anchors, clock: &Clock) {
        for row in 0..self.frame.stored_mut().len() {
            let Some(anchor) =
                self.frame.get(row).map(|id| &anchors[id]).filter(|anchor| anchor.moved_in == clock.step)
            else {
                continue;
            };
            let (from, to) = (anchor.site_at(clock.end - f64::from(self.age[row])), anchor.to.0);
            self.carry(row, &from, &to);
        }
    }

    /// Moves and turns the `Local` sprites of a site that has jumped.
    pub fn jump_local(&mut self, anchor: u32, from: &Site, to: &Site) {
        for row in 0..self.frame.stored_mut().len() {
            if *self.frame.get(row) == Some(anchor) {
                self.carry(row, from, to);
            }
        }
    }

    fn carry(&mut self, row: usize, from: &Site, to: &Site) {
        let turns = from.rotation != to.rotation;
        let turn = if turns { (to.rotation * from.rotation.inverse()).normalize() } else { glam::Quat::IDENTITY };
        let carried = |point: Vec3| to.position + turn * (point - from.position);
        self.set_motion(row, carried(self.position(row)), turn * self.velocity(row));
        if let Some(origin) = self.heritage.origin.stored_mut().get_mut(row) {
            (origin.position, origin.direction) = (carried(origin.position), turn * origin.direction);
        }
        if let Some(normal) = self.normal.stored_mut().get_mut(row).filter(|_| turns) {
            *normal = packed_axis((turn * Vec3::from(normal.map(f32::from))).normalize_or_zero());
        }
    }
}

impl Mover<'_> {
    fn advance(&self, first: usize, mut lanes: Lanes<'_>, notes: &mut Notes) {
        let (system, dt, count) = (&self.sprite.system, self.obstacles.clock.dt, lanes[0].len());
        let flight = Flight::new(system.drag, dt);
        if self.sprite.collide {
            return (0..count).for_each(|lane| self.fly_one(first, lane, &mut lanes, Some(&flight), notes));
        }
        if system.forces.vary() {
            for lane in 0..count {
                let mut mote = Mote::read(&lanes, lane);
                mote.velocity += self.varying_accel(first + lane, mote.position, 0.0) * flight.glide;
                mote.write(&mut lanes, lane);
            }
        }
        let [x, y, z, vx, vy, vz, age, _] = &mut lanes;
        fly([x, y, z], [vx, vy, vz], self.accel, flight);
        grow_older(age, &self.store.pace[first..first + count], dt, first as u32, &mut notes.expired);
        if !self.store.scale.is_unused() {
            for lane in 0..count {
                let (mut mote, extra) =
                    (Mote::read(&lanes, lane), self.accel * (self.store.scale.get(first + lane) - 1.0));
                mote.position += extra * flight.fall;
                mote.velocity += extra * flight.glide;
                mote.write(&mut lanes, lane);
            }
        }
        if system.has_rules || system.trail.is_some() {
            // Their rules run where they expired, not where the step took them.
            for &row in &notes.expired {
                let (row, lane) = (row as usize, row as usize - first);
                let (mut mote, late) =
                    (Mote::read(&lanes, lane), (lanes[6][lane] - 1.0 / self.store.pace[row]).clamp(0.0, dt));
                mote.position -= mote.velocity * late;
                mote.write(&mut lanes, lane);
            }
        }
    }

    fn settle(&self, first: usize, mut lanes: Lanes<'_>, notes: &mut Notes) {
        (0..lanes[0].len()).for_each(|lane| self.fly_one(first, lane, &mut lanes, None, notes));
    }

    pub fn varying_accel(&self, row: usize, position: Vec3, ago: f32) -> Vec3 {
        let (origin, scale) = (self.store.heritage.origin.get(row), *self.store.scale.get(row));
        self.sprite.system.forces.varying_at(
            position,
            origin,
            scale,
            (self.obstacles.clock.start - f64::from(ago)).max(0.0),
        )
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn fly(position: [&mut [f32]; 3], velocity: [&mut [f32]; 3], accel: Vec3, flight: Flight) {
    let ([x, y, z], [vx, vy, vz]) = (position, velocity);
    let count = x.len();
    let (y, z, vx, vy, vz) = (&mut y[..count], &mut z[..count], &mut vx[..count], &mut vy[..count], &mut vz[..count]);
    // One loop, not three: the processor fetches many streams at once faster than it does two.
    for i in 0..count {
        x[i] += flight.travel(vx[i], accel.x);
        y[i] += flight.travel(vy[i], accel.y);
        z[i] += flight.travel(vz[i], accel.z);
        vx[i] = flight.velocity(vx[i], accel.x);
        vy[i] = flight.velocity(vy[i], accel.y);
        vz[i] = flight.velocity(vz[i], accel.z);
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn grow_older(age: &mut [f32], pace: &[f32], dt: f32, first: u32, expired: &mut Vec<u32>) {
    for (group, (age, pace)) in age.chunks_mut(32).zip(pace.chunks(32)).enumerate() {
        let mut mask = 0_u32;
        for (bit, (age, pace)) in age.iter_mut().zip(pace).enumerate() {
            *age += dt;
            mask |= u32::from(*age * pace >= EXPIRED) << bit;
        }
        while mask != 0 {
            expired.push(first + 32 * group as u32 + mask.trailing_zeros());
            mask &= mask - 1;
        }
    }
}
