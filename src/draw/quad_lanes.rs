//! The inner loop of drawing: the quads of eight sprites at a time.
//!
//! Each feature is a few operations in SIMD lanes, behind a test that is the same for the whole
//! system. `sprite_view.rs` has the same sums for one sprite.

use bytemuck::Zeroable;
use fearless_simd::prelude::*;
use glam::{Vec3, Vec3A, Vec4};

use super::pool::Quads;
use super::{SpriteInstance, SpriteView};
use crate::defs::Facing;
use crate::math::{
    Aabb, Flights, Group, LANES, Lanes, ROUNDER, Rotations, Stream, Vectors, Words, atan2, only_if,
    packed_halves, past_nearest, prefetch_ahead, records_of,
};
use crate::program::{BakedCurves, CURVE_SAMPLES};
use crate::sim::sprites::{CarrierMoves, ENDED, RESTING, VelocityAndLife};

/// The longest life, in seconds, whose baked shades are all briefer than a frame at 240 Hz.
const LONGEST_BAKED_LIFE: f32 = CURVE_SAMPLES as f32 / 240.0;

/// All that is the same for the sprites of one system in one frame.
pub(super) struct QuadLanes<'a> {
    pub view: SpriteView<'a>,
    /// From where carriers are at the end of the step to where they are drawn.
    moves: Option<&'a CarrierMoves>,
    /// By the index of each play, whether any of its sprites may be in view. Empty if that is unknown.
    pub plays_in_view: &'a [bool],
    /// The moment that is drawn, on the clock of `born`.
    time: f32,
    baked: Option<BakedCurves<'a>>,
    /// Some `Fixed` quads may be rolled about their normal.
    has_roll: bool,
    pub has_shapes: bool,
    pub has_states: bool,
    /// The farthest that a corner is from a quad's position, as shares of its width and height.
    corner: [f32; 2],
}

/// Where eight sprites are at the moment that is drawn.
pub(super) struct Placed<S: Simd> {
    pub position: Vectors<S>,
    pub born: Lanes<S>,
    /// It is right only for sprites that face their velocity.
    velocity: Vectors<S>,
    first_size: Lanes<S>,
    inverse_lifetime: Lanes<S>,
    /// From how their carriers are turned at the end of the step.
    turn: Option<Rotations<S>>,
}

/// Where the quads of a group go.
#[derive(Clone, Copy)]
pub(super) enum Slots<'a> {
    From(usize),
    Listed(&'a [u32; LANES]),
}

/// The extent of the quads that have been written.
pub(super) struct Extent<S: Simd> {
    min: Vectors<S>,
    max: Vectors<S>,
    radius_squared: Lanes<S>,
}

impl<S: Simd> Extent<S> {
    #[inline(always)]
    pub fn empty(simd: S) -> Self {
        Self {
            min: Vectors::splat(simd, Vec3::INFINITY),
            max: Vectors::splat(simd, Vec3::NEG_INFINITY),
            radius_squared: Lanes::splat(simd, 0.0),
        }
    }

    #[inline(always)]
    pub fn bounds(&self) -> Aabb {
        let Self { min, max, .. } = self;
        Aabb {
            min: Vec3A::new(min.x.reduce_min(), min.y.reduce_min(), min.z.reduce_min()),
            max: Vec3A::new(max.x.reduce_max(), max.y.reduce_max(), max.z.reduce_max()),
        }
        .padded(self.radius_squared.reduce_max().sqrt())
    }
}

impl<'a> QuadLanes<'a> {
    pub fn new(
        view: SpriteView<'a>,
        moves: Option<&'a CarrierMoves>,
        plays_in_view: &'a [bool],
    ) -> Self {
        let SpriteView {
            store,
            sprite,
            moment,
        } = view;
        let quad = &sprite.quad;
        let is_baked = store.common.tint.is_unused()
            && store.faded_at.is_unused()
            && store.longest_life <= LONGEST_BAKED_LIFE;
        Self {
            view,
            moves,
            plays_in_view,
            time: store.now - moment.lag,
            baked: is_baked.then(|| sprite.system.curves.baked()),
            has_roll: !(store.carrier.is_unused() && store.tumble.is_unused()),
            has_shapes: matches!(quad.facing, Facing::Velocity { .. } | Facing::Fixed)
                || quad.flipbook.frames() > 1
                || !store.turn.is_unused()
                || !store.aspect.is_unused(),
            has_states: quad.material.has_states(),
            corner: ((quad.pivot - 0.5).abs() + 0.5).into(),
        }
    }

    #[inline(always)]
    pub fn place<S: Simd>(&self, simd: S, group: Group<'_>) -> Placed<S> {
        let store = self.view.store;
        let (mut position, first_size) = group.fours(simd, (&store.positions, &Vec4::ZERO));
        let (mut velocity, inverse_lifetime) =
            group.fours(simd, (&store.velocities, &VelocityAndLife::default()));
        // In the middle of a step, some have yet to be born and some have ended.
        let born = group.numbers(simd, (&store.born, &ENDED)).min(store.now);
        if let Some(flight) = store.ballistic {
            let seconds = (self.time - born.max(store.flown_until.0)).max(0.0);
            let flights = Flights::rough(flight.drag, seconds);
            let mut accel = Vectors::splat(simd, flight.accel);
            if !store.scale.is_unused() {
                accel = accel * group.numbers(simd, store.scale.parts());
            }
            position = position + flights.travel(velocity, accel);
            if let Facing::Velocity { .. } = self.view.sprite.quad.facing {
                velocity = flights.velocity(velocity, accel);
            }
        } else {
            // It goes back along its velocity, as far as its birth.
            position = position - velocity * (store.now - born).min(self.view.moment.lag);
        }
        let mut turn = None;
        if let Some(moves) = self.moves {
            let carriers = moves.of(simd, group, store.carrier.stored());
            position = carriers.point(position);
            turn = carriers.turn;
        }
        Placed {
            position,
            born,
            velocity,
            first_size,
            inverse_lifetime,
            turn,
        }
    }

    /// No part of a quad is farther than this from its position.
    #[inline(always)]
    pub fn reach<S: Simd>(&self, group: Group<'_>, placed: &Placed<S>) -> Lanes<S> {
        let SpriteView { store, sprite, .. } = self.view;
        let size = placed.first_size * sprite.system.curves.largest;
        let [across, up] = self.corner;
        let mut reach = if store.aspect.is_unused() {
            size * (across * across + up * up).sqrt()
        } else {
            let across = group.numbers(size.simd, store.aspect.parts()) * across;
            size * (across * across + up * up).sqrt()
        };
        if let Facing::Velocity { stretch } = sprite.quad.facing {
            reach += placed.velocity.length() * (stretch * up);
        }
        reach
    }

    /// The rows of `group` must all be in the store. With `stream`, their instances go there.
    #[inline(always)]
    pub fn write<S: Simd>(
        &self,
        simd: S,
        group: Group<'_>,
        (out, slots): (&mut Quads<'_>, Slots<'_>),
        stream: Option<&mut Stream<'_, SpriteInstance>>,
        extent: &mut Extent<S>,
    ) {
        let SpriteView { store, sprite, .. } = self.view;
        let placed = self.place(simd, group);
        let life = ((self.time - placed.born).max(0.0) * placed.inverse_lifetime).min(1.0);
        let (color, grow) = self.color_and_growth(group, life);
        let mut height = placed.first_size * grow;
        let mut width = height;
        if self.has_shapes {
            let mut aspect = group.numbers(simd, store.aspect.parts());
            width *= aspect;
            let turning = (self.time - placed.born.max(store.turned_until.0)).max(0.0);
            let spun = Flights::rough(sprite.system.spin_drag, turning).glide;
            let mut rotation = Lanes::splat(simd, 0.0);
            if !store.turn.is_unused() {
                let (start, spin) = group.pairs(simd, store.turn.parts());
                rotation = start + spin * spun;
            }
            let mut axis = [Words::splat(simd, 0); 2];
            match sprite.quad.facing {
                Facing::Velocity { stretch } => {
                    let (direction, speed) = self.heading(group, &placed);
                    axis = packed_axes(direction * AXIS_UNIT);
                    height += speed * stretch;
                    aspect = width / height.max(1e-20);
                }
                Facing::Fixed => {
                    let orientation = self.orientation(group, &placed, spun);
                    let normal = rounded(orientation.forward() * AXIS_UNIT);
                    axis = packed_axes(normal);
                    if self.has_roll {
                        rotation += roll(normal * (1.0 / AXIS_UNIT), orientation.up());
                    }
                }
                Facing::Camera | Facing::Upright => {}
            }
            if sprite.quad.flipbook.frames() > 1 {
                axis[1] |= self.frame(group, life, turning) << 16;
            }
            let head = Vectors {
                x: aspect,
                y: rotation,
                z: axis[0].bitcast(),
            };
            put(
                simd,
                out.shapes,
                slots,
                bytemuck::cast(records_of(head, axis[1].bitcast())),
            );
        }
        if self.has_states {
            let material = &sprite.quad.material;
            let head = Vectors {
                x: self.scrolled(placed.born, material.scroll.x),
                y: self.scrolled(placed.born, material.scroll.y),
                z: match &material.erosion {
                    Some(erosion) => erosion.by.at_lanes(life),
                    None => Lanes::splat(simd, 0.0),
                },
            };
            let seed = group.numbers(simd, store.seed.parts());
            put(
                simd,
                out.states,
                slots,
                bytemuck::cast(records_of(head, seed)),
            );
        }
        put_instances(
            simd,
            (out.instances, slots),
            stream,
            (placed.position, height),
            color,
        );

        let across = width * self.corner[0];
        let up = height * self.corner[1];
        extent.min = placed.position.min(extent.min);
        extent.max = placed.position.max(extent.max);
        extent.radius_squared = (across * across + up * up).max(extent.radius_squared);
    }

    /// The colour is packed, as red and green, and blue and alpha.
    #[inline(always)]
    fn color_and_growth<S: Simd>(
        &self,
        group: Group<'_>,
        life: Lanes<S>,
    ) -> ([Words<S>; 2], Lanes<S>) {
        if let Some(baked) = self.baked {
            return baked.at_lanes(life);
        }
        let SpriteView { store, sprite, .. } = self.view;
        let (
            Vectors {
                mut x,
                mut y,
                mut z,
            },
            mut alpha,
            grow,
        ) = sprite.system.curves.at_lanes(life);
        if !store.common.tint.is_unused() {
            let (tint, tint_alpha) = group.fours(life.simd, store.common.tint.parts());
            x *= tint.x;
            y *= tint.y;
            z *= tint.z;
            alpha *= tint_alpha;
        }
        if !store.faded_at.is_unused() {
            let left = group.numbers(life.simd, store.faded_at.parts()) - self.time;
            alpha *= (left * sprite.fade_rate()).max(0.0).min(1.0);
        }
        ([packed_halves(x, y), packed_halves(z, alpha)], grow)
    }

    /// The unit direction of a streak, and its speed. One that has never moved stands upright.
    #[inline(always)]
    fn heading<S: Simd>(&self, group: Group<'_>, placed: &Placed<S>) -> (Vectors<S>, Lanes<S>) {
        let SpriteView { store, moment, .. } = self.view;
        let simd = placed.born.simd;
        let speed = placed.velocity.length();
        let mut heading = placed.velocity;
        let mut length = speed;
        if !store.touched.is_unused() {
            let (slid, then) = group.fours(simd, store.touched.parts());
            let rests = (store.now - placed.born - then).simd_le(RESTING + moment.clock.dt)
                & slid.length_squared().simd_gt(0.0);
            heading = slid.if_else(rests, heading);
            length = heading.length();
        }
        if let Some(turn) = placed.turn {
            heading = turn.rotate(heading);
        }
        let unit = heading * (1.0 / length);
        (
            unit.if_else(length.simd_gt(1e-18), Vectors::splat(simd, Vec3::Y)),
            speed,
        )
    }

    /// `spun` is the radians that each has turned for each radian a second.
    #[inline(always)]
    fn orientation<S: Simd>(
        &self,
        group: Group<'_>,
        placed: &Placed<S>,
        spun: Lanes<S>,
    ) -> Rotations<S> {
        let store = self.view.store;
        let mut orientation = Rotations::new(group.fours(spun.simd, store.orientation.parts()));
        if !store.tumble.is_unused() {
            let (axis, speed) = group.fours(spun.simd, store.tumble.parts());
            orientation = orientation * Rotations::about(axis, speed * spun);
        }
        match placed.turn {
            Some(turn) => turn * orientation,
            None => orientation,
        }
    }

    #[inline(always)]
    fn frame<S: Simd>(&self, group: Group<'_>, life: Lanes<S>, turning: Lanes<S>) -> Words<S> {
        let flipbook = &self.view.sprite.quad.flipbook;
        let frames = flipbook.frames() as f32;
        let played = match flipbook.fps {
            Some(fps) => turning * fps,
            None => (life * frames).min(frames - 0.5),
        };
        let number =
            whole_part(played + group.numbers(life.simd, self.view.store.first_frame.parts()));
        let frame = number - whole_part((number + 0.5) * (1.0 / frames)) * frames;
        low_bits(frame.max(0.0).min(frames - 1.0))
    }

    /// The repeats that a texture has slid, less the whole ones. Taking those off both times before
    /// subtracting keeps an old sprite moving evenly.
    #[inline(always)]
    fn scrolled<S: Simd>(&self, born: Lanes<S>, speed: f32) -> Lanes<S> {
        let slid = self.time * speed - past_nearest(born.min(self.time) * speed);
        let slid = past_nearest(slid).max(-0.5).min(0.5);
        slid + only_if(Lanes::splat(born.simd, 1.0), slid.simd_lt(0.0))
    }
}

/// The length of a packed axis.
const AXIS_UNIT: f32 = 32_767.0;

/// The radians from how a `Fixed` quad with this normal is drawn to one whose top is toward `up`.
#[inline(always)]
fn roll<S: Simd>(normal: Vectors<S>, up: Vectors<S>) -> Lanes<S> {
    let simd = up.x.simd;
    let level = Vectors {
        x: normal.z,
        y: Lanes::splat(simd, 0.0),
        z: -normal.x,
    };
    let right = level.if_else(
        level.length_squared().simd_gt(1e-6),
        Vectors::splat(simd, Vec3::X),
    );
    atan2(-up.dot(right), up.dot(normal.cross(right)))
}

/// Of a number that is not negative.
#[inline(always)]
fn whole_part<S: Simd>(number: Lanes<S>) -> Lanes<S> {
    number
        .min(1e9)
        .to_int::<fearless_simd::i32x8<S>>()
        .to_float()
}

#[inline(always)]
fn rounded<S: Simd>(vector: Vectors<S>) -> Vectors<S> {
    let rounder = Vectors::splat(vector.x.simd, Vec3::splat(ROUNDER));
    (vector + rounder) - rounder
}

/// The nearest whole number, in 16 bits.
#[inline(always)]
fn low_bits<S: Simd>(number: Lanes<S>) -> Words<S> {
    (number + ROUNDER).bitcast::<Words<S>>() & 0xffff
}

/// The first two parts in one word, and the third in the low half of another.
#[inline(always)]
fn packed_axes<S: Simd>(axis: Vectors<S>) -> [Words<S>; 2] {
    [low_bits(axis.x) | low_bits(axis.y) << 16, low_bits(axis.z)]
}

#[inline(always)]
fn put<S: Simd, T: Copy>(simd: S, out: &mut [T], slots: Slots<'_>, records: [T; LANES]) {
    match slots {
        Slots::From(first) => {
            let out = &mut out[first..first + LANES];
            prefetch_ahead(simd, out);
            out.copy_from_slice(&records);
        }
        Slots::Listed(slots) => {
            for lane in 0..LANES {
                out[slots[lane] as usize] = records[lane];
            }
        }
    }
}

#[inline(always)]
fn put_instances<S: Simd>(
    simd: S,
    (out, slots): (&mut [SpriteInstance], Slots<'_>),
    stream: Option<&mut Stream<'_, SpriteInstance>>,
    (position, size): (Vectors<S>, Lanes<S>),
    [red_green, blue_alpha]: [Words<S>; 2],
) {
    let heads = records_of(position, size);
    let (low, high) = red_green.interleave(blue_alpha);
    let colors: [[u16; 4]; LANES] = bytemuck::cast([low.to_array(), high.to_array()]);
    let write = |instance: &mut SpriteInstance, lane: usize| {
        // One store for the position and the size.
        bytemuck::cast_mut::<_, [f32; 6]>(instance)[..4].copy_from_slice(&heads[lane]);
        instance.color = colors[lane];
    };
    if let Some(stream) = stream {
        let mut records = [SpriteInstance::zeroed(); LANES];
        (0..LANES).for_each(|lane| write(&mut records[lane], lane));
        return stream.push(&records);
    }
    match slots {
        Slots::From(first) => {
            let out = &mut out[first..first + LANES];
            prefetch_ahead(simd, out);
            (0..LANES).for_each(|lane| write(&mut out[lane], lane));
        }
        Slots::Listed(slots) => {
            (0..LANES).for_each(|lane| write(&mut out[slots[lane] as usize], lane));
        }
    }
}
