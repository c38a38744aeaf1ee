//! The sprites of one system, by column and with no gaps.
//!
//! Under steady gravity and drag a sprite's path is a formula of its age. A system that has nothing
//! else therefore keeps each sprite as it was born, and works out where it is only when it is drawn
//! or asked about.

use bytemuck::{Pod, Zeroable};
use glam::{Quat, Vec3, Vec4};

use super::bounce::Touch;
use super::range::SpriteRange;
use crate::collections::{Column, Slab};
use crate::math::{Clock, Flight, Key, Site, look_along, upright};
use crate::program::{SpriteRef, SpriteSystem, SpriteSystemId};
use crate::sim::particles::{CommonColumns, Lineage, ParticleCounts, Trails};
use crate::sim::plays::{AnchorId, PlayId};

/// The birth time of a sprite that has ended. It never expires again, and is removed when the step
/// ends.
pub(crate) const ENDED: f32 = f32::INFINITY;

/// What a sprite needs only if rules are about it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Identity {
    pub serial: u64,
    pub key: Key,
    /// Its entry in [`SpriteStore::rows`].
    pub slot: u32,
    pub ended_at: f64,
}

/// A velocity, with the lifetime in the lane that would otherwise be padding.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C, align(16))]
pub(crate) struct VelocityAndLife {
    pub velocity: Vec3,
    /// One over the lifetime, which is 0 for an endless sprite.
    pub inverse_lifetime: f32,
}

/// Seconds since a store's epoch. It is usually never.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Moment(pub f32);

impl Moment {
    pub const NEVER: Self = Self(f32::INFINITY);
    pub(super) const EVER_SINCE: Self = Self(f32::NEG_INFINITY);
}

impl Default for Moment {
    fn default() -> Self {
        Self::NEVER
    }
}

/// The steady flight that takes each sprite from its birth to now.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Ballistic {
    /// At scale 1.
    pub accel: Vec3,
    pub drag: f32,
}

impl Ballistic {
    pub fn of(sprite: &SpriteSystem, gravity: Vec3) -> Option<Self> {
        let is_steady = !(sprite.collide || sprite.local || sprite.system.forces.vary());
        is_steady.then(|| Self {
            accel: sprite.system.steady_accel(gravity),
            drag: sprite.system.drag,
        })
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct SpriteStore {
    /// A position, and the size at birth.
    pub positions: Vec<Vec4>,
    pub velocities: Vec<VelocityAndLife>,
    /// Seconds since `epoch`.
    pub born: Vec<f32>,
    pub plays: Vec<PlayId>,
    /// The low bits of the step in which it may next expire.
    pub(super) due: Vec<u8>,

    /// Radians, and radians a second. Like `orientation`, `tumble` and `first_frame`, it is as at
    /// the sprite's birth or at `turned_until`, whichever is later.
    pub turn: Column<[f32; 2]>,
    pub aspect: Column<Factor>,
    pub scale: Column<Factor>,
    /// The rotation of its site, if its system is oriented.
    pub orientation: Column<Quat>,
    /// A unit axis in its own frame, and radians a second.
    pub tumble: Column<Vec4>,
    pub first_frame: Column<f32>,
    /// From 0 to 1, if its material erodes.
    pub seed: Column<f32>,
    /// When its `fade_on_stop` will be over.
    pub faded_at: Column<Moment>,
    /// The tint of its site, if it ignores that and has rules to hand it down to.
    pub ignored_tint: Column<Option<Vec4>>,
    /// The site that a `Local` sprite moves with.
    pub carrier: Column<Option<AnchorId>>,
    pub touched: Column<Touch>,
    pub identity: Column<Option<Identity>>,
    pub common: CommonColumns,
    pub trails: Trails,

    /// With this, `positions` and `velocities` are as at birth or at `flown_until`, whichever is
    /// later. Without it they are as they are now.
    pub ballistic: Option<Ballistic>,
    pub flown_until: Moment,
    pub turned_until: Moment,
    /// The longest lifetime, endless ones aside, since it was last empty.
    pub longest_life: f32,
    /// The steady acceleration in the last step, at scale 1.
    pub(super) accel: Vec3,
    pub(super) range: SpriteRange,
    pub(super) range_unknown_until: f64,
    pub(super) epoch: f64,
    /// The end of the step, in seconds since `epoch`.
    pub now: f32,
    /// The row of each sprite that has an identity, since rows change as others are removed.
    pub(super) rows: Slab<u32>,
    /// Sprites from this row on were born in this step, and have not been moved or checked for
    /// expiry.
    pub settled: usize,
    /// How many there were when the step began.
    pub(super) old: usize,
    pub(super) ended: Vec<u32>,
    pub counts: ParticleCounts,
}

/// A multiplier, which is usually 1.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Factor(pub f32);

impl Default for Factor {
    fn default() -> Self {
        Self(1.0)
    }
}

impl SpriteStore {
    #[inline]
    pub fn len(&self) -> usize {
        self.born.len()
    }

    /// Frees the columns of a store that is empty.
    pub fn free_memory(&mut self) {
        debug_assert!(self.born.is_empty() && self.trails.is_empty());
        *self = Self {
            counts: self.counts,
            ..Self::default()
        };
    }

    pub fn set_time(&mut self, clock: &Clock) {
        self.now = (clock.end - self.epoch) as f32;
    }

    /// The row of a sprite that has an identity, even if it has ended in this step.
    pub fn row_of(&self, SpriteRef { slot, serial, .. }: SpriteRef) -> Option<usize> {
        let row = self.rows.holds(slot).then(|| self.rows[slot] as usize)?;
        self.identity
            .get(row)
            .is_some_and(|identity| identity.serial == serial)
            .then_some(row)
    }

    #[inline]
    pub fn is_alive(&self, row: usize) -> bool {
        self.born[row] != ENDED
    }

    pub fn has_unsettled(&self) -> bool {
        self.settled < self.len()
    }

    #[inline]
    pub fn play(&self, row: usize) -> PlayId {
        self.plays[row]
    }

    /// One over its lifetime, which is 0 for an endless sprite.
    #[inline]
    pub fn inverse_lifetime(&self, row: usize) -> f32 {
        self.velocities[row].inverse_lifetime
    }

    /// A sprite as something that rules can be about, if its system has any.
    pub fn sprite_ref(&self, system: SpriteSystemId, row: usize) -> Option<SpriteRef> {
        self.identity
            .get(row)
            .map(|Identity { slot, serial, .. }| SpriteRef {
                system,
                slot,
                serial,
            })
    }

    pub fn lineage(&self, row: usize) -> Lineage {
        let key = self
            .identity
            .get(row)
            .map(|identity| identity.key)
            .unwrap_or_default();
        let mut lineage = self.common.lineage(row, self.play(row), key);
        lineage.tint *= self.ignored_tint.get(row).unwrap_or(Vec4::ONE);
        lineage
    }

    /// Its colour and height at an age.
    #[inline]
    pub fn color_and_size(&self, row: usize, sprite: &SpriteSystem, age: f32) -> (Vec4, f32) {
        let (mut color, grow) = sprite.system.curves.at(age * self.inverse_lifetime(row));
        if !self.faded_at.is_unused() {
            color.w *= self.fade(row, sprite, self.age(row) - age);
        }
        (
            color * *self.common.tint.get(row),
            grow * self.positions[row].w,
        )
    }

    /// For how long it has turned since its columns say, `ago` seconds before the end of the step.
    #[inline]
    pub fn turning_seconds(&self, row: usize, ago: f32) -> f32 {
        (self.now - ago - self.born[row].max(self.turned_until.0)).max(0.0)
    }

    /// Its rotation in radians `ago` seconds before the end of the step, and its radians a second.
    #[inline]
    pub fn rotation_and_spin(&self, row: usize, sprite: &SpriteSystem, ago: f32) -> (f32, f32) {
        let [start, spin] = *self.turn.get(row);
        let flight = Flight::new(sprite.system.spin_drag, self.turning_seconds(row, ago));
        (start + spin * flight.glide, spin * flight.decay)
    }

    /// Its orientation then, and the axis that it tumbles about, as long as its radians a second.
    #[inline]
    pub fn orientation_and_tumble(
        &self,
        row: usize,
        sprite: &SpriteSystem,
        ago: f32,
    ) -> (Quat, Vec3) {
        let orientation = *self.orientation.get(row);
        let Some(tumble) = self.tumble.stored().get(row) else {
            return (orientation, Vec3::ZERO);
        };
        let tumble = tumble.truncate() * tumble.w;
        let flight = Flight::new(sprite.system.spin_drag, self.turning_seconds(row, ago));
        (
            orientation * Quat::from_scaled_axis(tumble * flight.glide),
            orientation * tumble * flight.decay,
        )
    }

    /// Seconds, at the end of the step.
    #[inline]
    pub fn age(&self, row: usize) -> f32 {
        self.now - self.born[row]
    }

    /// When a sprite's lifetime or its fade runs out.
    pub fn expiry(&self, row: usize) -> f64 {
        let lived = f64::from(self.born[row]) + f64::from(1.0 / self.inverse_lifetime(row));
        self.epoch + lived.min(self.faded_at.get(row).0.into())
    }

    /// Its position and velocity at the end of the step, or where it expired or ended. A ballistic
    /// one can also be asked for `ago` seconds before that.
    #[inline]
    pub fn motion(&self, row: usize, ago: f32) -> (Vec3, Vec3) {
        let position = self.positions[row].truncate();
        let velocity = self.velocities[row].velocity;
        let Some(Ballistic { accel, drag }) = self.ballistic else {
            return (position, velocity);
        };
        let born = self.born[row];
        let seconds = (self.now - ago).min(born + 1.0 / self.inverse_lifetime(row))
            - born.max(self.flown_until.0);
        let flight = Flight::new(drag, seconds.max(0.0));
        let accel = accel * self.scale.get(row).0;
        (
            position + flight.travel(velocity, accel),
            flight.velocity(velocity, accel),
        )
    }

    pub fn set_motion(&mut self, row: usize, (position, velocity): (Vec3, Vec3)) {
        (self.positions[row], self.velocities[row].velocity) =
            (position.extend(self.positions[row].w), velocity);
    }

    pub fn site(&self, row: usize, up: Vec3) -> Site {
        let (position, velocity) = self.motion(row, 0.0);
        let rotation = velocity
            .try_normalize()
            .map_or_else(|| upright(up), |forward| look_along(forward, up));
        Site::at(position).rotated(rotation).moving(velocity)
    }

    /// A column that stops short of the last row is slow to read in groups.
    pub(super) fn pad_columns(&mut self) {
        let len = self.len();
        self.turn.pad_to(len);
        self.aspect.pad_to(len);
        self.scale.pad_to(len);
        self.orientation.pad_to(len);
        self.tumble.pad_to(len);
        self.first_frame.pad_to(len);
        self.seed.pad_to(len);
        self.faded_at.pad_to(len);
        self.carrier.pad_to(len);
        self.common.tint.pad_to(len);
        self.common.force_centre.pad_to(len);
        self.common.swirl_arm.pad_to(len);
    }

    pub fn shift(&mut self, by: Vec3) {
        self.positions
            .iter_mut()
            .for_each(|place| *place += by.extend(0.0));
        self.common.shift(by);
        self.range.shift(by);
        self.trails.shift(by);
    }

    pub fn mix_into(&self, key: Key) -> Key {
        let key = self.trails.mix_into(key.with(self.counts.born));
        (0..self.len()).fold(key, |key, row| {
            let (position, velocity) = self.motion(row, 0.0);
            let key = key
                .with_vectors([position, velocity])
                .with_floats([
                    self.age(row),
                    self.inverse_lifetime(row),
                    *self.first_frame.get(row),
                    *self.seed.get(row),
                    self.faded_at.get(row).0 - self.now,
                    self.positions[row].w,
                    self.aspect.get(row).0,
                ])
                .with_floats(*self.turn.get(row))
                .with_floats(self.orientation.get(row).to_array())
                .with_floats(self.tumble.get(row).to_array())
                .with_floats([self.touched.get(row).age])
                .with_vectors([self.touched.get(row).heading]);
            self.common.mix_into(row, key)
        })
    }
}
