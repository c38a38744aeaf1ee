//! The inner loops of drawing: the quads of eight sprites at a time.
//!
//! Each feature is a short pass over a chunk of sprites, and a system runs only the passes that it
//! uses. `sprite_view.rs` has the same sums for one sprite.

#![allow(
    clippy::needless_range_loop,
    reason = "a pass reads the same group of several arrays"
)]

use fearless_simd::prelude::*;
use glam::{Vec3, Vec3A};

use super::placing::{PerGroup, Placed, Placer};
use super::pool::Quads;
use super::{MaterialState, SpriteShape, SpriteView};
use crate::defs::Facing;
use crate::math::{
    Aabb, CHUNK_GROUPS, Chosen, Chunk, Flights, Lanes, PortableLanes, ROUNDER, Rotations, Spare,
    Stream, Vectors, Words, atan2, fours_in, numbers_in, only_if, packed_halves, pairs_in,
    past_nearest, records_of, records_of_six, with_simd,
};
use crate::program::CURVE_SAMPLES;
use crate::sim::sprites::RESTING;

/// The longest life, in seconds, whose baked shades are all briefer than a frame at 240 Hz.
const LONGEST_BAKED_LIFE: f32 = CURVE_SAMPLES as f32 / 240.0;
/// The length of a packed axis.
const AXIS_UNIT: f32 = 32_767.0;

/// Writes the quads of one system in one frame.
pub(super) struct QuadLanes<'a> {
    pub placer: Placer<'a>,
    pub has_shapes: bool,
    pub has_states: bool,
}

/// What the passes have made of a chunk so far. What a system has no pass for stays plain.
struct Looks<S: Simd> {
    /// Packed, as red and green, and blue and alpha.
    color: PerGroup<[Words<S>; 2]>,
    height: PerGroup<Lanes<S>>,
    aspect: PerGroup<Lanes<S>>,
    rotation: PerGroup<Lanes<S>>,
    axis: PerGroup<[Words<S>; 2]>,
    frame: PerGroup<Words<S>>,
    /// The radians that each has turned for each radian a second, since its columns say.
    spun: PerGroup<Lanes<S>>,
    /// The index of each one's sample or piece of the curves.
    samples: PerGroup<[u32; 8]>,
}

/// The extent of the quads that have been written.
#[derive(Clone, Copy)]
struct Extent<S: Simd> {
    min: Vectors<S>,
    max: Vectors<S>,
    width: Lanes<S>,
    height: Lanes<S>,
}

impl<S: Simd> Extent<S> {
    /// The chunk's own extent is found first, since that can stay in registers.
    #[inline(always)]
    fn add(&mut self, positions: &[Vectors<S>], heights: &PerGroup<Lanes<S>>) {
        let simd = self.height.simd;
        let mut min = Vectors::splat(simd, Vec3::INFINITY);
        let mut max = Vectors::splat(simd, Vec3::NEG_INFINITY);
        let mut tallest = Lanes::splat(simd, 0.0);
        for (&position, &height) in positions.iter().zip(heights) {
            min = position.min(min);
            max = position.max(max);
            tallest = height.at_least(tallest);
        }
        self.min = min.min(self.min);
        self.max = max.max(self.max);
        self.height = tallest.at_least(self.height);
    }
}

impl<'a> QuadLanes<'a> {
    pub fn new(placer: Placer<'a>) -> Self {
        let SpriteView { store, sprite, .. } = placer.view;
        let quad = &sprite.quad;
        Self {
            placer,
            has_shapes: matches!(quad.facing, Facing::Velocity { .. } | Facing::Fixed)
                || quad.flipbook.frames() > 1
                || !store.turn.is_unused()
                || !store.aspect.is_unused(),
            has_states: quad.material.has_states(),
        }
    }

    /// Writes the quad of each row, one after another, and returns a box that holds them. With
    /// `are_many`, the instances would not stay in the cache.
    #[inline(never)]
    pub fn write(&self, rows: &Chosen<'_>, out: Quads<'_>, are_many: bool) -> Aabb {
        let out = crate::workers::Rows::cut(out, rows.len()).0;
        with_simd!(simd => self.write_in_lanes(simd, rows, out, are_many))
    }

    #[inline(always)]
    fn write_in_lanes<S: Simd>(
        &self,
        simd: S,
        rows: &Chosen<'_>,
        out: Quads<'_>,
        are_many: bool,
    ) -> Aabb {
        let zero = Lanes::splat(simd, 0.0);
        let no_bits = Words::splat(simd, 0);
        let mut placed = Placed::new(simd);
        let mut looks = Looks {
            color: [[no_bits; 2]; CHUNK_GROUPS],
            height: [zero; CHUNK_GROUPS],
            aspect: [Lanes::splat(simd, 1.0); CHUNK_GROUPS],
            rotation: [zero; CHUNK_GROUPS],
            axis: [[no_bits; 2]; CHUNK_GROUPS],
            frame: [no_bits; CHUNK_GROUPS],
            spun: [zero; CHUNK_GROUPS],
            samples: Default::default(),
        };
        let mut extent = Extent {
            min: Vectors::splat(simd, Vec3::INFINITY),
            max: Vectors::splat(simd, Vec3::NEG_INFINITY),
            width: zero,
            height: zero,
        };
        let mut instances = Stream::new(out.instances, are_many);
        let mut shapes = Stream::new(out.shapes, false);
        let mut states = Stream::new(out.states, false);
        for chunk in rows.chunks() {
            self.placer.place(simd, &chunk, &mut placed);
            self.shade(simd, &chunk, &placed, &mut looks);
            if self.has_shapes {
                self.shape(simd, &chunk, &placed, &mut looks);
                push_shapes(simd, chunk.groups(), &looks, &mut shapes, &mut extent.width);
            }
            if self.has_states {
                self.push_states(simd, &chunk, &placed, &mut states);
            }
            for group in 0..chunk.groups() {
                let position = placed.position[group];
                let records = records_of_six(position, looks.height[group], looks.color[group]);
                instances.push(simd, bytemuck::cast(records));
            }
            extent.add(&placed.position[..chunk.groups()], &looks.height);
        }
        let Extent {
            min,
            max,
            width,
            height,
        } = extent;
        let width = if self.has_shapes { width } else { height };
        let [across, up] = self.placer.corner();
        Aabb {
            min: Vec3A::new(min.x.reduce_min(), min.y.reduce_min(), min.z.reduce_min()),
            max: Vec3A::new(max.x.reduce_max(), max.y.reduce_max(), max.z.reduce_max()),
        }
        .padded((width.reduce_max() * across).hypot(height.reduce_max() * up))
    }

    /// Colours and heights.
    #[inline(always)]
    fn shade<S: Simd>(&self, simd: S, chunk: &Chunk<'_>, placed: &Placed<S>, looks: &mut Looks<S>) {
        let SpriteView { store, sprite, .. } = self.placer.view;
        let curves = &sprite.system.curves;
        if store.common.tint.is_unused()
            && store.faded_at.is_unused()
            && store.longest_life <= LONGEST_BAKED_LIFE
        {
            let baked = curves.baked();
            for group in 0..chunk.groups() {
                looks.samples[group] = baked.indices(placed.life[group]);
            }
            for group in 0..chunk.groups() {
                let (color, grow) = baked.at(simd, &looks.samples[group]);
                looks.color[group] = color;
                looks.height[group] = placed.size[group] * grow;
            }
            return;
        }
        let mut spares = (Spare::new(), Spare::new());
        let tints = chunk.read_if_used(store.common.tint.parts(), &mut spares.0);
        let fades = chunk.read_if_used(store.faded_at.parts(), &mut spares.1);
        let time = self.placer.time();
        let fade_rate = sprite.fade_rate();
        for group in 0..chunk.groups() {
            looks.samples[group] = curves.pieces_at(placed.life[group]);
        }
        for group in 0..chunk.groups() {
            let (
                Vectors {
                    mut x,
                    mut y,
                    mut z,
                },
                mut alpha,
                grow,
            ) = curves.on_pieces(&looks.samples[group], placed.life[group]);
            if let Some(tints) = tints.get(group) {
                let (tint, tint_alpha) = fours_in(simd, tints);
                x *= tint.x;
                y *= tint.y;
                z *= tint.z;
                alpha *= tint_alpha;
            }
            if let Some(fades) = fades.get(group) {
                alpha *= ((numbers_in(simd, fades) - time) * fade_rate)
                    .at_least(0.0)
                    .at_most(1.0);
            }
            looks.color[group] = [packed_halves(x, y), packed_halves(z, alpha)];
            looks.height[group] = placed.size[group] * grow;
        }
    }

    #[inline(always)]
    fn shape<S: Simd>(&self, simd: S, chunk: &Chunk<'_>, placed: &Placed<S>, looks: &mut Looks<S>) {
        let SpriteView { store, sprite, .. } = self.placer.view;
        if !(store.turn.is_unused() && store.tumble.is_unused()) {
            let spin_drag = sprite.system.spin_drag;
            let turning = self.turning();
            for group in 0..chunk.groups() {
                looks.spun[group] =
                    Flights::rough(spin_drag, turning.seconds(placed.born[group])).glide;
            }
        }
        let mut spares = (Spare::new(), Spare::new());
        let turns = chunk.read_if_used(store.turn.parts(), &mut spares.0);
        let aspects = chunk.read_if_used(store.aspect.parts(), &mut spares.1);
        for group in 0..chunk.groups() {
            looks.rotation[group] = match turns.get(group) {
                Some(turns) => {
                    let (start, spin) = pairs_in(simd, turns);
                    start + spin * looks.spun[group]
                }
                None => Lanes::splat(simd, 0.0),
            };
            looks.aspect[group] = match aspects.get(group) {
                Some(aspects) => numbers_in(simd, aspects),
                None => Lanes::splat(simd, 1.0),
            };
        }
        match sprite.quad.facing {
            Facing::Velocity { stretch } => self.streak(simd, chunk, placed, looks, stretch),
            Facing::Fixed => self.orient(simd, chunk, placed, looks),
            Facing::Camera | Facing::Upright => {}
        }
        if sprite.quad.flipbook.frames() > 1 {
            self.flip(simd, chunk, placed, looks);
        }
    }

    #[inline(always)]
    fn turning(&self) -> Turning {
        Turning {
            since: self.placer.view.store.turned_until.0,
            time: self.placer.time(),
        }
    }

    /// Lays each along its motion. One that has never moved stands upright.
    #[inline(always)]
    fn streak<S: Simd>(
        &self,
        simd: S,
        chunk: &Chunk<'_>,
        placed: &Placed<S>,
        looks: &mut Looks<S>,
        stretch: f32,
    ) {
        let SpriteView { store, moment, .. } = self.placer.view;
        let mut spare = Spare::new();
        let touches = chunk.read_if_used(store.touched.parts(), &mut spare);
        let resting_since = store.now - RESTING - moment.clock.dt;
        let has_turns = self.placer.has_turns();
        for group in 0..chunk.groups() {
            let mut heading = placed.velocity[group];
            let speed = heading.length();
            let mut length = speed;
            if let Some(touches) = touches.get(group) {
                let (slid, age) = fours_in(simd, touches);
                let rests = (placed.born[group] + age).simd_ge(resting_since)
                    & slid.length_squared().simd_gt(0.0);
                heading = slid.if_else(rests, heading);
                length = heading.length();
            }
            if has_turns {
                heading = placed.turn[group].rotate(heading);
            }
            let upright = Vectors::splat(simd, self.placer.view.sprite.quad.up * AXIS_UNIT);
            let axis = (heading * (AXIS_UNIT / length)).if_else(length.simd_gt(1e-18), upright);
            let height = looks.height[group] + speed * stretch;
            looks.axis[group] = packed_axes(axis);
            looks.aspect[group] *= looks.height[group] / height.at_least(1e-20);
            looks.height[group] = height;
        }
    }

    /// Turns `Fixed` quads as their sites, carriers and tumbling have.
    #[inline(always)]
    fn orient<S: Simd>(
        &self,
        simd: S,
        chunk: &Chunk<'_>,
        placed: &Placed<S>,
        looks: &mut Looks<S>,
    ) {
        let store = self.placer.view.store;
        let mut spares = (Spare::new(), Spare::new());
        let orientations = chunk.read(store.orientation.parts(), &mut spares.0);
        let tumbles = chunk.read_if_used(store.tumble.parts(), &mut spares.1);
        let has_turns = self.placer.has_turns();
        let has_roll = !(store.carrier.is_unused() && store.tumble.is_unused());
        let world_up = self.placer.view.sprite.quad.up;
        let mut turns = placed.turn;
        for (group, tumbles) in (0..CHUNK_GROUPS).zip(tumbles) {
            let (axis, speed) = fours_in(simd, tumbles);
            turns[group] = Rotations::about(axis, speed * looks.spun[group]);
        }
        for group in 0..chunk.groups() {
            let mut orientation = Rotations::new(fours_in(simd, &orientations[group]));
            if !tumbles.is_empty() {
                orientation = orientation * turns[group];
            }
            if has_turns {
                orientation = placed.turn[group] * orientation;
            }
            turns[group] = orientation;
        }
        for group in 0..chunk.groups() {
            let normal = rounded(turns[group].forward() * AXIS_UNIT);
            looks.axis[group] = packed_axes(normal);
            if has_roll {
                looks.rotation[group] += roll(normal * (1.0 / AXIS_UNIT), turns[group].up());
            } else if world_up != Vec3::Y {
                let normal = normal * (1.0 / AXIS_UNIT);
                let up = Vectors::splat(simd, world_up);
                let stands = normal.cross(up).length_squared().simd_gt(1e-6);
                looks.rotation[group] += only_if(roll(normal, up), stands);
            }
        }
    }

    /// The frames of a flipbook.
    #[inline(always)]
    fn flip<S: Simd>(&self, simd: S, chunk: &Chunk<'_>, placed: &Placed<S>, looks: &mut Looks<S>) {
        let SpriteView { store, sprite, .. } = self.placer.view;
        let frames = sprite.quad.flipbook.frames() as f32;
        let fps = sprite.quad.flipbook.fps;
        let turning = self.turning();
        let mut spare = Spare::new();
        let firsts = chunk.read_if_used(store.first_frame.parts(), &mut spare);
        for group in 0..chunk.groups() {
            let mut played = match fps {
                Some(fps) => turning.seconds(placed.born[group]) * fps,
                None => (placed.life[group] * frames).at_most(frames - 0.5),
            };
            if let Some(firsts) = firsts.get(group) {
                played += numbers_in(simd, firsts);
            }
            let number = whole_part(played);
            let frame = number - whole_part((number + 0.5) * (1.0 / frames)) * frames;
            looks.frame[group] = low_bits(frame.at_least(0.0).at_most(frames - 1.0)) << 16;
        }
    }

    #[inline(always)]
    fn push_states<S: Simd>(
        &self,
        simd: S,
        chunk: &Chunk<'_>,
        placed: &Placed<S>,
        out: &mut Stream<'_, MaterialState>,
    ) {
        let SpriteView { store, sprite, .. } = self.placer.view;
        let material = &sprite.quad.material;
        let scroll = material.scroll;
        let time = self.placer.time();
        let zero = Lanes::splat(simd, 0.0);
        let mut spare = Spare::new();
        let seeds = chunk.read_if_used(store.seed.parts(), &mut spare);
        for group in 0..chunk.groups() {
            let head = Vectors {
                x: scrolled(time, placed.born[group], scroll.x),
                y: scrolled(time, placed.born[group], scroll.y),
                z: match &material.erosion {
                    Some(erosion) => erosion.by.at_lanes(placed.life[group]),
                    None => zero,
                },
            };
            let seed = match seeds.get(group) {
                Some(seeds) => numbers_in(simd, seeds),
                None => zero,
            };
            out.push(simd, bytemuck::cast(records_of(head, seed)));
        }
    }
}

/// The span over which sprites have turned, unless they were born within it.
#[derive(Clone, Copy)]
struct Turning {
    since: f32,
    time: f32,
}

impl Turning {
    #[inline(always)]
    fn seconds<S: Simd>(self, born: Lanes<S>) -> Lanes<S> {
        (self.time - born.at_least(self.since)).at_least(0.0)
    }
}

#[inline(always)]
fn push_shapes<S: Simd>(
    simd: S,
    groups: usize,
    looks: &Looks<S>,
    out: &mut Stream<'_, SpriteShape>,
    widest: &mut Lanes<S>,
) {
    for group in 0..groups {
        let [first, second] = looks.axis[group];
        let head = Vectors {
            x: looks.aspect[group],
            y: looks.rotation[group],
            z: first.bitcast(),
        };
        let last = (second | looks.frame[group]).bitcast();
        out.push(simd, bytemuck::cast(records_of(head, last)));
        *widest = (looks.aspect[group] * looks.height[group]).at_least(*widest);
    }
}

/// The repeats that a texture has slid, less the whole ones. Taking those off before subtracting
/// keeps an old sprite moving evenly.
#[inline(always)]
fn scrolled<S: Simd>(time: f32, born: Lanes<S>, speed: f32) -> Lanes<S> {
    let slid = time * speed - past_nearest(born.at_most(time) * speed);
    let slid = past_nearest(slid).at_least(-0.5).at_most(0.5);
    slid + only_if(Lanes::splat(born.simd, 1.0), slid.simd_lt(0.0))
}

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
        .at_most(1e9)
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
