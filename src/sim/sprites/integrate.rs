//! Moves sprites step by step: those under forces that vary, those that are carried, and those that
//! collide.

use fearless_simd::prelude::*;
use glam::{Vec3, Vec4};
use rapier3d::geometry::ColliderHandle;

use super::store::{Factor, VelocityAndPlay};
use crate::collections::Column;
use crate::collision::{
    BATCH, BatchBits, CastShape, Coefficients, FilterData, Leg, Obstacles, SKIN, Screen,
    impact_speed, rebound,
};
use crate::defs::Trigger;
use crate::math::{Corridor, Flight, LANES, Lanes, Vectors, with_simd};
use crate::program::{ForceCentre, SpriteSystem};
use crate::sim::plays::{PlayId, Plays};

/// A sprite that touched something less than this many seconds ago is still resting on it.
const RESTING: f32 = 0.1;
/// A sprite that has hit this many things in one stretch is wedged, and goes only where it is
/// taken.
const MOST_HITS: usize = 6;
/// The share of its skin that a sprite is lifted by at a hit. It is hit as a ball whose radius is
/// that skin.
const LIFT: f32 = 0.4;

#[derive(Clone, Copy, Debug)]
pub(crate) struct SpriteHit {
    pub row: u32,
    pub time: f64,
    pub collider: ColliderHandle,
    pub point: Vec3,
    pub normal: Vec3,
    /// The sprite's velocity as it hits.
    pub velocity: Vec3,
    pub closing: f32,
    /// Its position and velocity as it leaves, which its rules see.
    pub leaving: (Vec3, Vec3),
}

struct SpriteMotion {
    position: Vec3,
    velocity: Vec3,
    play: PlayId,
}

/// The columns of one block that moving it changes. The last is empty unless the sprites collide.
pub(super) type MovedColumns<'a> = (
    &'a mut [Vec4],
    &'a mut [VelocityAndPlay],
    &'a mut [Option<f32>],
);

/// Moves the sprites of one system. It holds the columns that are only read.
pub(super) struct Integrator<'a> {
    pub sprite: &'a SpriteSystem,
    pub obstacles: Obstacles<'a>,
    pub plays: &'a Plays,
    /// The steady acceleration, at scale 1.
    pub accel: Vec3,
    /// The end of the step, on the clock of `born`.
    pub now: f32,
    pub born: &'a [f32],
    pub inverse_lifetime: &'a [f32],
    pub scale: &'a Column<Factor>,
    pub force_centre: &'a Column<ForceCentre>,
}

impl Integrator<'_> {
    /// Moves each sprite through the step or, if they `are_new`, from its birth. One that expires
    /// stops there.
    pub(super) fn move_block(
        &self,
        first: usize,
        (positions, velocities, touches): MovedColumns<'_>,
        are_new: bool,
        hits: &mut Vec<SpriteHit>,
    ) {
        let system = &self.sprite.system;
        let whole_step = Flight::new(system.drag, self.obstacles.clock.dt);
        let are_screened = self.sprite.collide && !are_new && !system.forces.vary();
        let mut screen = Screen::new(self.obstacles);
        let batches = positions
            .chunks_mut(BATCH)
            .zip(velocities.chunks_mut(BATCH));
        for (start, (positions, velocities)) in (0..).step_by(BATCH).zip(batches) {
            let mut clear = BatchBits::default();
            if are_screened {
                clear = with_simd!(simd => self.find_clear(simd, first + start, (positions, velocities), whole_step, &mut screen));
            }
            for (index, (position, moving)) in positions.iter_mut().zip(velocities).enumerate() {
                let row = first + start + index;
                if clear.has(index) {
                    let accel = self.accel * self.scale.get(row).0;
                    *position += whole_step.travel(moving.velocity, accel).extend(0.0);
                    moving.velocity = whole_step.velocity(moving.velocity, accel);
                } else {
                    let touched = touches.get_mut(start + index);
                    self.move_one(
                        row,
                        (position, moving, touched),
                        (are_new, are_screened),
                        whole_step,
                        hits,
                    );
                }
            }
        }
    }

    /// The sprites of a batch that fly through the whole step and meet nothing.
    #[inline(always)]
    fn find_clear<S: Simd>(
        &self,
        simd: S,
        first: usize,
        (positions, velocities): (&[Vec4], &[VelocityAndPlay]),
        flight: Flight,
        screen: &mut Screen<'_>,
    ) -> BatchBits {
        let mut clear = BatchBits::default();
        let groups = positions
            .as_chunks::<LANES>()
            .0
            .iter()
            .zip(velocities.as_chunks::<LANES>().0);
        let lives = self.born[first..]
            .as_chunks()
            .0
            .iter()
            .zip(self.inverse_lifetime[first..].as_chunks().0);
        for (group, ((positions, velocities), (born, inverse_lifetime))) in
            groups.zip(lives).enumerate()
        {
            let age = self.now - Lanes::load_array(simd, *born);
            let lives_through = age.simd_ge(self.obstacles.clock.dt)
                & (age * Lanes::load_array(simd, *inverse_lifetime)).simd_le(1.0);
            let scale = Lanes::from_fn(simd, |lane| self.scale.get(first + group * LANES + lane).0);
            let start = Vectors::from_fn(simd, |lane| positions[lane].truncate());
            let velocity = Vectors::from_fn(simd, |lane| velocities[lane].velocity);
            let end = start + flight.travel(velocity, Vectors::splat(simd, self.accel) * scale);
            clear.0[group] = lives_through.to_bitmask() as u8;
            screen.add(
                group,
                lives_through.to_bitmask(),
                [start, end],
                Lanes::splat(simd, SKIN),
            );
        }
        let near = screen.finish(|index| {
            let travel = flight.travel(
                velocities[index].velocity,
                self.accel * self.scale.get(first + index).0,
            );
            Corridor::of_ball(positions[index].truncate(), travel, SKIN)
        });
        clear
            .0
            .iter_mut()
            .zip(near.0)
            .for_each(|(clear, near)| *clear &= !near);
        clear
    }

    /// `touched` may be `None` unless it collides. With `is_near`, it has not been cleared by a
    /// screen.
    #[inline(always)]
    fn move_one(
        &self,
        row: usize,
        (position, moving, mut touched): (
            &mut Vec4,
            &mut VelocityAndPlay,
            Option<&mut Option<f32>>,
        ),
        (are_new, is_near): (bool, bool),
        whole_step: Flight,
        hits: &mut Vec<SpriteHit>,
    ) {
        let system = &self.sprite.system;
        let clock = self.obstacles.clock;
        let final_age = self.now - self.born[row];
        let mut left = if are_new {
            final_age
        } else {
            clock.dt.min(final_age)
        };
        let scale = self.scale.get(row).0;
        let mut age = final_age - left;
        let accel = self.accel * scale;
        if final_age * self.inverse_lifetime[row] > 1.0 {
            left = 1.0 / self.inverse_lifetime[row] - age;
        }
        let mut motion = SpriteMotion {
            position: position.truncate(),
            velocity: moving.velocity,
            play: moving.play,
        };
        // A prewarmed sprite has a long way to catch up.
        let longest = (2.0 * clock.dt).max(left / 64.0);
        while left > 0.0 {
            let seconds = if left > longest { longest } else { left };
            let ago = final_age - age;
            let flight = if seconds == clock.dt {
                whole_step
            } else {
                Flight::new(system.drag, seconds)
            };
            if system.forces.vary() {
                let time = (clock.end - f64::from(ago)).max(0.0);
                motion.velocity += system.forces.varying_at(
                    motion.position,
                    self.force_centre.get(row),
                    scale,
                    time,
                ) * flight.glide;
            }
            let travel = flight.travel(motion.velocity, accel);
            let velocity = flight.velocity(motion.velocity, accel);

            if let Some(touched) = touched.as_mut().filter(|_| self.sprite.collide)
                && (is_near
                    || self
                        .obstacles
                        .any_near(&Corridor::of_ball(motion.position, travel, SKIN)))
            {
                let stretch = Stretch {
                    row,
                    travel,
                    velocity,
                    accel,
                    seconds,
                    age,
                    ago,
                };
                self.collide(&mut motion, &stretch, touched, hits);
            } else {
                motion.position += travel;
                motion.velocity = velocity;
            }
            age += seconds;
            left -= seconds;
        }
        *position = motion.position.extend(position.w);
        moving.velocity = motion.velocity;
    }

    /// Takes a stretch among obstacles.
    #[inline(never)]
    fn collide(
        &self,
        motion: &mut SpriteMotion,
        stretch: &Stretch,
        touched: &mut Option<f32>,
        hits: &mut Vec<SpriteHit>,
    ) {
        let system = &self.sprite.system;
        let clock = self.obstacles.clock;
        let play = motion.play;
        let filter_data = || {
            let play = &self.plays[play];
            FilterData {
                owner: play.owner,
                team: play.team,
                ignore: &system.ignore,
                ..FilterData::NOBODY
            }
        };
        let shape = CastShape::ball(SKIN);
        let began = clock.dt - stretch.ago;
        let mut leg = Leg {
            start: motion.position,
            travel: stretch.travel,
            span: [began, began + stretch.seconds],
        };
        let mut end_velocity = stretch.velocity;
        for count in 1..=MOST_HITS {
            let Some((hit, obstacle)) =
                self.obstacles
                    .first_solid(&shape, &leg, filter_data, |_| true)
            else {
                break;
            };
            let offset = leg.offset(hit.share);
            let age = stretch.age + (offset - began);
            let before = motion.velocity.lerp(end_velocity, hit.share);
            let surface = obstacle.velocity_at(hit.point, offset);
            let closing = (surface - before).dot(hit.normal);
            let pressing =
                stretch.accel.length() + system.forces.strongest * self.scale.get(stretch.row).0;
            let is_new = closing > impact_speed(pressing, clock.dt)
                || touched.is_none_or(|then| age - then > RESTING + clock.dt);
            *touched = Some(age);

            let mut coefficients = Coefficients::between(system, obstacle.collider);
            if !is_new {
                coefficients.restitution = 0.0;
            }
            // A resting sprite takes the rest of the stretch's pull at once, so that it slides and
            // does not hop.
            let relative = rebound(
                if is_new { before } else { end_velocity } - surface,
                hit.normal,
                coefficients,
            );
            let touching = leg.position(hit.share);
            motion.position = touching + hit.normal * (LIFT * shape.skin(touching));
            motion.velocity = surface + relative;
            if is_new && !system.rules(Trigger::Collide).is_empty() {
                hits.push(SpriteHit {
                    row: stretch.row as u32,
                    time: clock.end - f64::from(clock.dt - offset),
                    collider: obstacle.handle,
                    point: touching - hit.normal * SKIN,
                    normal: hit.normal,
                    velocity: before,
                    closing,
                    leaving: (motion.position, motion.velocity),
                });
            }
            let span = [offset, leg.span[1]];
            let left = span[1] - offset;
            let mut travel = motion.velocity * left;
            end_velocity = motion.velocity;
            if count == MOST_HITS {
                travel = obstacle.carry(motion.position, span);
            } else if is_new {
                let flight = Flight::new(system.drag, left);
                travel = flight.travel(motion.velocity, stretch.accel);
                end_velocity = flight.velocity(motion.velocity, stretch.accel);
            } else if obstacle.motion.turns() {
                // What rests on a turning deck follows its arc.
                travel = obstacle.carry(motion.position, span) + relative * left;
                end_velocity = obstacle.velocity_at(motion.position + travel, span[1]) + relative;
            }
            leg = Leg {
                start: motion.position,
                travel,
                span,
            };
        }
        motion.position = leg.position(1.0);
        motion.velocity = end_velocity;
    }
}

/// A stretch of free flight.
struct Stretch {
    row: usize,
    travel: Vec3,
    /// At its end.
    velocity: Vec3,
    accel: Vec3,
    seconds: f32,
    /// The sprite's age at its start, and the seconds from then to the end of the step.
    age: f32,
    ago: f32,
}
