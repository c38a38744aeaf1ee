//! Moves sprites step by step: those under forces that vary, those that are carried, and those that
//! collide.

use glam::{Vec3, Vec4};
use rapier3d::geometry::ColliderHandle;

use super::store::{Factor, VelocityAndPlay};
use crate::collections::Column;
use crate::collision::{
    CastHit, CastShape, ContactBody, FilterData, Obstacle, Obstacles, SKIN, exchange_impulse,
    impact_speed,
};
use crate::defs::Trigger;
use crate::math::{Aabb, Flight};
use crate::program::{ForceCentre, SpriteSystem};
use crate::sim::plays::{PlayId, Plays};

/// A sprite that touched something less than this many seconds ago is still resting on it.
const RESTING: f32 = 0.1;

#[derive(Clone, Copy, Debug)]
pub(crate) struct SpriteHit {
    pub row: u32,
    pub time: f64,
    pub collider: ColliderHandle,
    pub point: Vec3,
    pub normal: Vec3,
    pub velocity: Vec3,
    pub closing: f32,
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
        let clock = self.obstacles.clock;
        let whole_step = Flight::new(system.drag, clock.dt);
        for (lane, (position, moving)) in positions.iter_mut().zip(velocities).enumerate() {
            let row = first + lane;
            let final_age = self.now - self.born[first + lane];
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
                if self.sprite.collide
                    && self
                        .obstacles
                        .any_near(&Aabb::around(motion.position, SKIN).swept(travel))
                {
                    if self.collide(
                        &mut motion,
                        &Leg {
                            row,
                            travel,
                            velocity,
                            accel,
                            seconds,
                            age,
                            ago,
                        },
                        &mut touches[lane],
                        hits,
                    ) {
                        break;
                    }
                } else {
                    (motion.position, motion.velocity) = (motion.position + travel, velocity);
                }
                (age, left) = (age + seconds, left - seconds);
            }
            (*position, moving.velocity) = (motion.position.extend(position.w), motion.velocity);
        }
    }

    /// Takes one leg among obstacles. Returns true if it stopped at a hit that rules must see.
    #[inline(never)]
    fn collide(
        &self,
        motion: &mut SpriteMotion,
        leg: &Leg,
        touched: &mut Option<f32>,
        hits: &mut Vec<SpriteHit>,
    ) -> bool {
        let system = &self.sprite.system;
        let clock = self.obstacles.clock;
        let mut travel = leg.travel;
        let mut end_velocity = leg.velocity;
        let mut done = 0.0;
        for _ in 0..3 {
            let span = [done, 1.0].map(|share| clock.dt - leg.ago + share * leg.seconds);
            let Some((hit, obstacle)) = self.first_hit(motion.play, motion.position, travel, span)
            else {
                (motion.position, motion.velocity) = (motion.position + travel, end_velocity);
                return false;
            };
            done += hit.share * (1.0 - done);
            let before = motion.velocity.lerp(end_velocity, hit.share);
            let age = leg.age + done * leg.seconds;
            let closing = (obstacle.velocity() - before).dot(hit.normal);
            let is_new = closing
                > impact_speed(
                    leg.accel.length() + system.forces.strongest * self.scale.get(leg.row).0,
                    clock.dt,
                )
                || touched.is_none_or(|then| age - then > RESTING + clock.dt);
            *touched = Some(age);

            // A resting sprite takes the rest of the leg's pull at once, so that it slides and does
            // not hop.
            let mut own = ContactBody::point_mass(1.0, if is_new { before } else { end_velocity });
            let mut other = ContactBody::FIXED;
            other.velocity = obstacle.velocity();
            let restitution = if is_new {
                system.restitution.max(obstacle.collider.restitution())
            } else {
                0.0
            };
            exchange_impulse(
                &mut own,
                &mut other,
                hit.normal,
                restitution,
                system.friction.midpoint(obstacle.collider.friction()),
            );
            let point = motion.position + travel * hit.share - hit.normal * SKIN;
            (motion.position, motion.velocity) = (point + hit.normal * (1.2 * SKIN), own.velocity);
            if is_new && !system.rules(Trigger::Collide).is_empty() {
                let row = leg.row as u32;
                let time = clock.end - f64::from(leg.ago - done * leg.seconds);
                hits.push(SpriteHit {
                    row,
                    time,
                    collider: obstacle.handle,
                    point,
                    normal: hit.normal,
                    velocity: before,
                    closing,
                });
                return true;
            }
            (travel, end_velocity) = (own.velocity * ((1.0 - done) * leg.seconds), own.velocity);
        }
        false
    }

    fn first_hit(
        &self,
        play: PlayId,
        start: Vec3,
        travel: Vec3,
        [from, to]: [f32; 2],
    ) -> Option<(CastHit, Obstacle<'_>)> {
        let play = &self.plays[play];
        let filter_data = FilterData {
            owner: play.owner,
            team: play.team,
            ignore: &self.sprite.system.ignore,
            ..FilterData::NOBODY
        };
        let mut first = None;
        self.obstacles.near(
            &Aabb::around(start, SKIN).swept(travel),
            || filter_data,
            |obstacle| {
                if obstacle.is_solid {
                    obstacle.keep_if_first(
                        &mut first,
                        obstacle.cast(&CastShape::ball(SKIN), start, travel, [from, to]),
                    );
                }
            },
        );
        first
    }
}

/// A stretch of free flight.
struct Leg {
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
