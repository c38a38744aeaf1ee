//! Works out where a chunk of sprites is at the moment that is drawn.

#![allow(
    clippy::needless_range_loop,
    reason = "a pass reads the same group of several arrays"
)]

use fearless_simd::prelude::*;
use glam::{Quat, Vec3, Vec4};

use super::SpriteView;
use crate::defs::Facing;
use crate::math::{
    CHUNK_GROUPS, Chunk, Flights, Lanes, PortableLanes, Rotations, Spare, Vectors, fours_in,
    numbers_in,
};
use crate::sim::sprites::{CarrierMoves, ENDED, VelocityAndLife};

/// One value for each group of a chunk.
pub(super) type PerGroup<T> = [T; CHUNK_GROUPS];

/// All that is the same for the sprites of one system in one frame.
#[derive(Clone, Copy)]
pub(super) struct Placer<'a> {
    pub view: SpriteView<'a>,
    /// From where carriers are at the end of the step to where they are drawn.
    pub moves: Option<&'a CarrierMoves>,
}

pub(super) struct Placed<S: Simd> {
    pub position: PerGroup<Vectors<S>>,
    pub born: PerGroup<Lanes<S>>,
    pub life: PerGroup<Lanes<S>>,
    /// At birth.
    pub size: PerGroup<Lanes<S>>,
    /// It is right only for sprites that face their velocity.
    pub velocity: PerGroup<Vectors<S>>,
    /// From how their carriers are turned at the end of the step, if [any is](Placer::has_turns).
    pub turn: PerGroup<Rotations<S>>,
    /// Seconds of steady flight.
    flown: PerGroup<Lanes<S>>,
    flights: PerGroup<Flights<S>>,
}

impl<S: Simd> Placed<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        let zero = Lanes::splat(simd, 0.0);
        let zeros = Vectors::splat(simd, Vec3::ZERO);
        Self {
            position: [zeros; CHUNK_GROUPS],
            born: [zero; CHUNK_GROUPS],
            life: [zero; CHUNK_GROUPS],
            size: [zero; CHUNK_GROUPS],
            velocity: [zeros; CHUNK_GROUPS],
            turn: [Rotations::new((zeros, Lanes::splat(simd, Quat::IDENTITY.w))); CHUNK_GROUPS],
            flown: [zero; CHUNK_GROUPS],
            flights: [Flights {
                decay: zero,
                glide: zero,
                fall: zero,
            }; CHUNK_GROUPS],
        }
    }
}

impl Placer<'_> {
    /// The moment that is drawn, on the clock of `born`.
    #[inline(always)]
    pub fn time(&self) -> f32 {
        self.view.store.now - self.view.moment.lag
    }

    #[inline(always)]
    pub fn has_turns(&self) -> bool {
        self.moves.is_some_and(CarrierMoves::any_turns)
    }

    /// The farthest that a corner is from a quad's position, as shares of its width and height.
    #[inline(always)]
    pub fn corner(&self) -> [f32; 2] {
        ((self.view.sprite.quad.pivot - 0.5).abs() + 0.5).into()
    }

    #[inline(always)]
    pub fn place<S: Simd>(&self, simd: S, chunk: &Chunk<'_>, placed: &mut Placed<S>) {
        let store = self.view.store;
        let time = self.time();
        self.find_flights(simd, chunk, placed);
        let mut spares = (Spare::new(), Spare::new(), Spare::new());
        let is_scaled = store.ballistic.is_some() && !store.scale.is_unused();
        let scales = if is_scaled {
            chunk.read(store.scale.parts(), &mut spares.2)
        } else {
            &[]
        };
        for (flights, scales) in placed.flights.iter_mut().zip(scales) {
            flights.fall *= numbers_in(simd, scales);
        }

        let accel = Vectors::splat(
            simd,
            store.ballistic.map_or(Vec3::ZERO, |flight| flight.accel),
        );
        let positions = chunk.read((&store.positions, &Vec4::ZERO), &mut spares.0);
        let velocities = chunk.read(
            (&store.velocities, &VelocityAndLife::default()),
            &mut spares.1,
        );
        for group in 0..chunk.groups() {
            let (position, size) = fours_in(simd, &positions[group]);
            let (velocity, inverse_lifetime) = fours_in(simd, &velocities[group]);
            placed.position[group] = position + placed.flights[group].travel(velocity, accel);
            placed.size[group] = size;
            let age = (time - placed.born[group]).at_least(0.0);
            placed.life[group] = (age * inverse_lifetime).at_most(1.0);
        }

        if let Facing::Velocity { .. } = self.view.sprite.quad.facing {
            for group in 0..chunk.groups() {
                let mut accel = accel;
                if let Some(scales) = scales.get(group) {
                    accel = accel * numbers_in(simd, scales);
                }
                let first = fours_in(simd, &velocities[group]).0;
                placed.velocity[group] = placed.flights[group].velocity(first, accel);
            }
        }
        if let Some(moves) = self.moves {
            let mut spare = Spare::new();
            let ids = chunk.read(store.carrier.parts(), &mut spare);
            for group in 0..chunk.groups() {
                let carriers = moves.of(simd, &ids[group]);
                placed.position[group] = carriers.point(placed.position[group]);
                if let Some(turn) = carriers.turn {
                    placed.turn[group] = turn;
                }
            }
        }
    }

    /// What takes each from how it is stored to how it is drawn.
    #[inline(always)]
    fn find_flights<S: Simd>(&self, simd: S, chunk: &Chunk<'_>, placed: &mut Placed<S>) {
        let store = self.view.store;
        let now = store.now;
        let lag = self.view.moment.lag;
        let since = store.flown_until.0;
        let mut spare = Spare::new();
        let births = chunk.read((&store.born, &ENDED), &mut spare);
        let groups = chunk.groups();
        for group in 0..groups {
            // In the middle of a step, some have yet to be born and some have ended.
            let born = numbers_in(simd, &births[group]).at_most(now);
            placed.born[group] = born;
            placed.flown[group] = (now - lag - born.at_least(since)).at_least(0.0);
        }
        if let Some(flight) = store.ballistic {
            return Flights::rough_each(flight.drag, &placed.flown[..groups], &mut placed.flights);
        }
        // It goes back along its velocity, as far as its birth.
        for (flights, &born) in placed.flights[..groups].iter_mut().zip(&placed.born) {
            flights.glide = (born - now).at_least(-lag);
            flights.decay = Lanes::splat(simd, 1.0);
        }
    }
}
