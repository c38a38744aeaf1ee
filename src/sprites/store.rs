//! The sprites of one system, by column and with no gaps.

use glam::{Quat, Vec3};

use super::{Notes, packed_axis};
use crate::chain::{AnchorId, Anchors, Census, Context, Heritage, Newborn, PlayId, Plays};
use crate::defs::Facing;
use crate::physics::Grid;
use crate::program::{SpriteSystem, System};
use crate::types::{Clock, Column, Key, Site, Slab, grow_gently, look_along};

/// The age of a sprite that has ended. It never expires again, and is removed when the step ends.
const ENDED: f32 = f32::NEG_INFINITY;

/// What a sprite needs only if rules are about it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Identity {
    pub serial: u64,
    pub key: Key,
    /// Its entry in [`SpriteStore::rows`].
    pub slot: u32,
    pub ended_at: f64,
}

#[derive(Clone, Debug)]
pub(crate) struct SpriteStore {
    pub(super) position: [Vec<f32>; 3],
    pub(super) velocity: [Vec<f32>; 3],
    /// Seconds, at the end of the step.
    pub(super) age: Vec<f32>,
    /// One over the lifetime.
    pub(super) pace: Vec<f32>,
    pub(super) size: Vec<f32>,
    pub play: Vec<PlayId>,

    /// Radians at birth, and radians a second.
    pub(super) turn: Column<[f32; 2]>,
    pub(super) aspect: Column<f32>,
    pub(super) scale: Column<f32>,
    pub(super) normal: Column<[i16; 3]>,
    pub(super) frame: Column<Option<AnchorId>>,
    /// Its age when it last touched something.
    pub(super) touched: Column<f32>,
    pub identity: Column<Option<Identity>>,
    pub heritage: Heritage,

    /// The row of each sprite that has an identity, since rows change as others are removed.
    rows: Slab<u32>,
    /// Sprites from this row on are still where they were born.
    pub(super) settled: usize,
    ended: Vec<u32>,
    pub census: Census,
    pub notes: Vec<Notes>,
    pub(super) grid: Grid,
}

impl Default for SpriteStore {
    fn default() -> Self {
        let (position, velocity, age, pace, size, play) = Default::default();
        let (turn, normal, frame, identity, heritage, rows, ended, census, notes, grid) = Default::default();
        let (aspect, scale, touched) = (Column::new(1.0), Column::new(1.0), Column::new(f32::NEG_INFINITY));
        Self {
            position,
            velocity,
            age,
            pace,
            size,
            play,
            turn,
            aspect,
            scale,
            normal,
            frame,
            touched,
            identity,
            heritage,
            rows,
            settled: 0,
            ended,
            census,
            notes,
            grid,
        }
    }
}

impl SpriteStore {
    #[inline]
    pub fn len(&self) -> usize {
        self.age.len()
    }

    #[inline]
    fn float_columns(&mut self) -> [&mut Vec<f32>; 9] {
        let ([x, y, z], [vx, vy, vz]) = (&mut self.position, &mut self.velocity);
        [x, y, z, vx, vy, vz, &mut self.age, &mut self.pace, &mut self.size]
    }

    pub fn reserve(&mut self, count: u32) {
        let len = self.len() + count as usize;
        if len > self.play.capacity() {
            self.float_columns().into_iter().for_each(|column| grow_gently(column, len));
            grow_gently(&mut self.play, len);
        }
    }

    /// Adds a sprite, which has still to be [`settle`](Self::settle)d, and returns its row.
    #[inline]
    pub fn add(
        &mut self,
        newborn: &Newborn,
        context: &Context,
        sprite: &SpriteSystem,
        clock: &Clock,
        plays: &mut Plays,
        anchors: &mut Anchors,
    ) -> usize {
        let (row, system, quad) = (self.len(), &sprite.system, &sprite.quad);
        let mut random = newborn.key.with(0).random();
        let pace = system.lifetime.map_or(0.0, |lifetime| 1.0 / random.within(lifetime).max(1e-6));
        let size = random.within(quad.size) * newborn.scale;
        let (position, velocity, age) =
            (newborn.position, newborn.velocity, ((clock.end - context.time) as f32).max(0.0));
        let values = [position.x, position.y, position.z, velocity.x, velocity.y, velocity.z, age, pace, size];
        self.float_columns().into_iter().zip(values).for_each(|(column, value)| column.push(value));
        self.play.push(context.play);
        plays.hold(context.play);

        self.turn.set(row, [random.within(quad.rotation).to_radians(), random.within(system.spin).to_radians()]);
        self.aspect.set(row, random.within(quad.aspect));
        self.scale.set(row, newborn.scale);
        if quad.facing == Facing::Fixed {
            self.normal.set(row, packed_axis(context.site.direction()));
        }
        if sprite.local {
            anchors.hold(context.anchor);
            self.frame.set(row, context.anchor);
        }
        let serial = self.census.count_birth();
        if system.has_rules {
            self.identify(row, serial, newborn.key);
        }
        self.heritage.add(row, newborn, context, system, plays);
        row
    }

    fn identify(&mut self, row: usize, serial: u64, key: Key) {
        let slot = self.rows.insert(row as u32);
        self.identity.set(row, Some(Identity { serial, key, slot, ended_at: f64::INFINITY }));
    }

    /// Gives an identity to sprites that were born before a reload gave their system rules. They take the highest
    /// numbers so far, which went to sprites that had no identity either.
    pub fn identify_all(&mut self, key: Key) {
        let mut serial = self.census.born;
        for row in (0..self.len()).rev() {
            if self.identity.get(row).is_none() {
                serial -= 1;
                self.identify(row, serial, key.with(serial));
            }
        }
    }

    /// The row of a sprite that has an identity, even if it has ended in this step.
    pub fn row_of(&self, slot: u32, serial: u64) -> Option<usize> {
        let row = self.rows.holds(slot).then(|| self.rows[slot] as usize)?;
        self.identity.get(row).is_some_and(|identity| identity.serial == serial).then_some(row)
    }

    #[inline]
    pub fn is_alive(&self, row: usize) -> bool {
        self.age[row] != ENDED
    }

    pub fn has_unsettled(&self) -> bool {
        self.settled < self.len()
    }

    #[inline]
    pub fn position(&self, row: usize) -> Vec3 {
        Vec3::new(self.position[0][row], self.position[1][row], self.position[2][row])
    }

    #[inline]
    pub fn velocity(&self, row: usize) -> Vec3 {
        Vec3::new(self.velocity[0][row], self.velocity[1][row], self.velocity[2][row])
    }

    pub(super) fn set_motion(&mut self, row: usize, position: Vec3, velocity: Vec3) {
        for axis in 0..3 {
            (self.position[axis][row], self.velocity[axis][row]) = (position[axis], velocity[axis]);
        }
    }

    pub fn age(&self, row: usize) -> f32 {
        self.age[row]
    }

    /// When a sprite that has expired in this step did so.
    pub fn expiry(&self, row: usize, clock: &Clock) -> f64 {
        clock.end - f64::from((self.age[row] - 1.0 / self.pace[row]).max(0.0))
    }

    pub fn site(&self, row: usize) -> Site {
        let velocity = self.velocity(row);
        let rotation = velocity.try_normalize().map_or(Quat::IDENTITY, |forward| look_along(forward, Vec3::Y));
        Site { position: self.position(row), rotation, velocity }
    }

    /// Its row stays until [`remove_ended`](Self::remove_ended).
    #[inline]
    pub fn end(&mut self, row: usize, time: f64, system: &System) {
        self.age[row] = ENDED;
        self.census.alive -= 1;
        self.ended.push(row as u32);
        if let Some(Some(identity)) = self.identity.stored_mut().get_mut(row) {
            identity.ended_at = time;
        }
        if !self.heritage.trail.is_unused() {
            self.heritage.end_trail(row, self.position(row), time, system);
        }
    }

    /// Puts the rows of the `count` oldest living sprites in `rows`.
    pub fn oldest(&self, count: usize, rows: &mut Vec<u32>) {
        rows.clear();
        rows.extend((0..self.len() as u32).filter(|&row| self.is_alive(row as usize)));
        if count < rows.len() {
            rows.select_nth_unstable_by(count, |&a, &b| {
                self.age[b as usize].total_cmp(&self.age[a as usize]).then(a.cmp(&b))
            });
            rows.truncate(count);
        }
        rows.sort_unstable();
    }

    pub fn remove_ended(&mut self, plays: &mut Plays, anchors: &mut Anchors) {
        let mut ended = std::mem::take(&mut self.ended);
        // From the back, so that the sprite that fills a gap is never one that has ended.
        ended.sort_unstable();
        let rows = || ended.iter().rev().map(|&row| row as usize);
        for (row, last) in rows().zip((0..self.len()).rev()) {
            anchors.release(*self.frame.get(row));
            if let Some(identity) = self.identity.get(last) {
                self.rows[identity.slot] = row as u32;
            }
            if let Some(identity) = self.identity.get(row) {
                self.rows.remove(identity.slot);
            }
            self.turn.swap_remove(row, last);
            self.aspect.swap_remove(row, last);
            self.scale.swap_remove(row, last);
            self.normal.swap_remove(row, last);
            self.frame.swap_remove(row, last);
            self.touched.swap_remove(row, last);
            self.identity.swap_remove(row, last);
            self.heritage.swap_remove(row, last);
        }
        // A column at a time, so that its cache misses overlap.
        rows().for_each(|row| plays.release(self.play.swap_remove(row)));
        for column in self.float_columns() {
            rows().for_each(|row| _ = column.swap_remove(row));
        }
        ended.clear();
        (self.ended, self.settled) = (ended, self.len());
    }

    pub fn update_trails(&mut self, system: &System, time: f64, plays: &mut Plays) {
        let [x, y, z] = &self.position;
        self.heritage.update_trails(system, time, plays, |row| Vec3::new(x[row], y[row], z[row]));
    }

    pub fn shift(&mut self, by: Vec3) {
        for (column, by) in self.position.iter_mut().zip(by.to_array()) {
            column.iter_mut().for_each(|value| *value += by);
        }
        self.heritage.shift(by);
    }

    pub fn hash(&self, key: Key) -> Key {
        let columns = self.position.iter().chain(&self.velocity).chain([&self.age, &self.pace, &self.size]);
        key.with(self.census.born).with_floats(columns.flatten().copied())
    }
}
