//! Moves on the moments that a store's formulas count from.

use std::f32::consts::TAU;

use fearless_simd::prelude::*;
use glam::{Quat, Vec4};

use super::store::{Ballistic, ENDED, SpriteStore, VelocityAndLife};
use crate::math::{Flight, Flights, Group, LANES, PortableLanes, Vectors, store_fours, with_simd};
use crate::program::SpriteSystem;

/// The epoch moves on by this many seconds at a time, which keeps the times that count from it
/// exact.
const ERA: f32 = 4.0;
/// Spin, tumble and looping frames count at most about this many seconds. An `f32` of more is too
/// coarse for them to move evenly.
const LONGEST_TURNING: f32 = 60.0;

impl SpriteStore {
    /// Takes up another steady flight, or none, from the start of this step: gravity or the file
    /// has changed.
    pub(super) fn change_flight(&mut self, flight: Option<Ballistic>, dt: f32) {
        let start = self.now - dt;
        if let Some(old) = self.ballistic {
            // Sprites that are moved step by step start from their birth.
            let len = if flight.is_some() {
                self.len()
            } else {
                self.settled
            };
            with_simd!(simd => self.fly_until(simd, old, len, start));
        }
        self.ballistic = flight;
        self.flown_until.0 = start;
    }

    #[inline(always)]
    fn fly_until<S: Simd>(&mut self, simd: S, flight: Ballistic, len: usize, time: f32) {
        for first in (0..len).step_by(LANES) {
            let group = Group(first);
            let (position, size) = group.fours(simd, (&self.positions, &Vec4::ZERO));
            let (velocity, inverse_lifetime) =
                group.fours(simd, (&self.velocities, &VelocityAndLife::default()));
            let since = group
                .numbers(simd, (&self.born, &ENDED))
                .at_least(self.flown_until.0);
            let flights = Flights::exact(flight.drag, (time - since).at_least(0.0));
            let accel =
                Vectors::splat(simd, flight.accel) * group.numbers(simd, self.scale.parts());
            let position = position + flights.travel(velocity, accel);
            let velocity = flights.velocity(velocity, accel);
            store_fours(&mut self.positions[first..len], 0, (position, size));
            store_fours(
                &mut self.velocities[first..len],
                0,
                (velocity, inverse_lifetime),
            );
        }
    }

    /// Brings a sprite that was born before those moments, as in a prewarm, up to them.
    #[cold]
    pub(super) fn catch_up(&mut self, row: usize, sprite: &SpriteSystem) {
        let born = self.born[row];
        if let Some(Ballistic { accel, drag }) = self.ballistic {
            let lifetime = 1.0 / self.inverse_lifetime(row);
            let flight = Flight::new(drag, (self.flown_until.0 - born).min(lifetime).max(0.0));
            let accel = accel * self.scale.get(row).0;
            let velocity = self.velocities[row].velocity;
            let position = self.positions[row].truncate() + flight.travel(velocity, accel);
            self.set_motion(row, (position, flight.velocity(velocity, accel)));
        }
        self.turn_on(row, sprite, (self.turned_until.0 - born).max(0.0));
    }

    /// Call it at the end of a step of `dt` seconds.
    pub(super) fn keep_times_exact(&mut self, sprite: &SpriteSystem, dt: f32) {
        if self.now < ERA {
            return;
        }
        let long_ago = self.now - LONGEST_TURNING;
        if self.turned_until.0 < long_ago && self.born.iter().any(|&born| born < long_ago) {
            // No moment before the start of the step is drawn.
            let start = self.now - dt;
            for row in 0..self.len() {
                self.turn_on(row, sprite, self.turning_seconds(row, dt));
            }
            self.turned_until.0 = start;
        }
        self.born.iter_mut().for_each(|born| *born -= ERA);
        for faded_at in self.faded_at.stored_mut() {
            faded_at.0 -= ERA;
        }
        self.flown_until.0 -= ERA;
        self.turned_until.0 -= ERA;
        self.now -= ERA;
        self.epoch += f64::from(ERA);
    }

    /// Works `seconds` of spin, tumble and looping frames into a sprite's columns.
    fn turn_on(&mut self, row: usize, sprite: &SpriteSystem, seconds: f32) {
        let flight = Flight::new(sprite.system.spin_drag, seconds);
        if let Some([angle, spin]) = self.turn.stored_mut().get_mut(row) {
            *angle = (*angle + *spin * flight.glide) % TAU;
            *spin *= flight.decay;
        }
        if let Some(tumble) = self.tumble.stored_mut().get_mut(row) {
            let orientation = self.orientation.get_mut(row);
            let turn = Quat::from_scaled_axis(tumble.truncate() * (tumble.w * flight.glide));
            *orientation = (*orientation * turn).normalize();
            tumble.w *= flight.decay;
        }
        let flipbook = &sprite.quad.flipbook;
        if let Some(fps) = flipbook.fps {
            let frame = (self.first_frame.get(row) + seconds * fps) % flipbook.frames() as f32;
            self.first_frame.set(row, frame);
        }
    }
}
