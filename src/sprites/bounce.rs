//! Moves one sprite by itself: a newborn, whose time in the step is its own, or one that collides.

use glam::Vec3;
use rapier3d::geometry::ColliderHandle;

use super::Notes;
use super::update::{EXPIRED, Lanes, Mover};
use crate::defs::Trigger;
use crate::physics::{Actor, Hit, Obstacle, Probe, SKIN, Side, exchange_impulse, impact_speed};
use crate::types::{Box3, Flight};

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

pub(super) struct Mote {
    pub position: Vec3,
    pub velocity: Vec3,
}

impl Mote {
    #[inline(always)]
    pub fn read(lanes: &Lanes<'_>, lane: usize) -> Self {
        let vector = |first: usize| Vec3::new(lanes[first][lane], lanes[first + 1][lane], lanes[first + 2][lane]);
        Self { position: vector(0), velocity: vector(3) }
    }

    #[inline(always)]
    pub fn write(&self, lanes: &mut Lanes<'_>, lane: usize) {
        for axis in 0..3 {
            (lanes[axis][lane], lanes[axis + 3][lane]) = (self.position[axis], self.velocity[axis]);
        }
    }
}

impl Mover<'_> {
    /// Moves a sprite through the step whose flight is `whole_step`, or else from its birth to the step's end.
    #[inline(always)]
    pub(super) fn fly_one(
        &self,
        first: usize,
        lane: usize,
        lanes: &mut Lanes<'_>,
        whole_step: Option<&Flight>,
        notes: &mut Notes,
    ) {
        let (row, system, dt) = (first + lane, &self.sprite.system, self.obstacles.clock.dt);
        if lanes[6][lane] < 0.0 {
            return;
        }
        let mut age = if whole_step.is_some() { lanes[6][lane] } else { 0.0 };
        lanes[6][lane] += if whole_step.is_some() { dt } else { 0.0 };
        let (final_age, pace) = (lanes[6][lane], self.store.pace[row]);
        let expires = final_age * pace >= EXPIRED;
        let mut left = if expires {
            (1.0 / pace).min(final_age) - age
        } else if whole_step.is_some() {
            dt
        } else {
            final_age
        };
        let (mut mote, accel) = (Mote::read(lanes, lane), self.accel * *self.store.scale.get(row));

        // A prewarmed sprite has a long way to catch up, which only free flight can take in one leg.
        let in_legs = self.sprite.collide || system.forces.vary();
        let longest = if in_legs { (2.0 * dt).max(left / 64.0) } else { left };
        while left > 0.0 {
            let seconds = left.min(longest);
            let flight =
                whole_step.copied().filter(|_| seconds == dt).unwrap_or_else(|| Flight::new(system.drag, seconds));
            if system.forces.vary() {
                mote.velocity += self.varying_accel(row, mote.position, final_age - age - dt) * flight.glide;
            }
            let (travel, velocity) = (flight.travel(mote.velocity, accel), flight.velocity(mote.velocity, accel));
            if self.sprite.collide && self.obstacles.any_near(&Box3::around(mote.position, SKIN).swept(travel)) {
                let leg = Leg { row, travel, velocity, accel, seconds, age, ago: final_age - age };
                if self.collide(&mut mote, &leg, &mut lanes[7][lane], notes) {
                    break;
                }
            } else {
                (mote.position, mote.velocity) = (mote.position + travel, velocity);
            }
            (age, left) = (age + seconds, left - seconds);
        }
        mote.write(lanes, lane);
        if expires {
            notes.expired.push(row as u32);
        }
    }

    /// Takes one leg among obstacles. Returns true if it stopped at a hit that rules must see.
    #[inline(never)]
    fn collide(&self, mote: &mut Mote, leg: &Leg, touched: &mut f32, notes: &mut Notes) -> bool {
        let (system, clock) = (&self.sprite.system, self.obstacles.clock);
        let (mut travel, mut end_velocity, mut done) = (leg.travel, leg.velocity, 0.0);
        for _ in 0..3 {
            let span = [done, 1.0].map(|share| clock.dt - leg.ago + share * leg.seconds);
            let Some((hit, obstacle)) = self.first_hit(leg.row, mote.position, travel, span) else {
                (mote.position, mote.velocity) = (mote.position + travel, end_velocity);
                return false;
            };
            done += hit.share * (1.0 - done);
            let (before, age) = (mote.velocity.lerp(end_velocity, hit.share), leg.age + done * leg.seconds);
            let closing = (obstacle.velocity() - before).dot(hit.normal);
            let is_new = closing > impact_speed(leg.accel, clock.dt) || age - *touched > RESTING + clock.dt;
            *touched = age;

            // A resting sprite takes the rest of the leg's pull at once, so that it slides and does not hop.
            let (mut own, mut other) = (Side::point_mass(1.0, if is_new { before } else { end_velocity }), Side::FIXED);
            other.velocity = obstacle.velocity();
            let restitution = if is_new { system.restitution.max(obstacle.collider.restitution()) } else { 0.0 };
            exchange_impulse(
                &mut own,
                &mut other,
                hit.normal,
                restitution,
                system.friction.midpoint(obstacle.collider.friction()),
            );
            let point = mote.position + travel * hit.share - hit.normal * SKIN;
            (mote.position, mote.velocity) = (point + hit.normal * (1.2 * SKIN), own.velocity);
            if is_new && !system.rules(Trigger::Collide).is_empty() {
                let (row, time) = (leg.row as u32, clock.end - f64::from(leg.ago - done * leg.seconds));
                notes.hits.push(SpriteHit {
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

    fn first_hit(&self, row: usize, start: Vec3, travel: Vec3, [from, to]: [f32; 2]) -> Option<(Hit, Obstacle<'_>)> {
        let play = &self.plays[self.store.play[row]];
        let actor = Actor { owner: play.owner, team: play.team, ignore: &self.sprite.system.ignore, ..Actor::NOBODY };
        let mut first = None;
        self.obstacles.near(
            &Box3::around(start, SKIN).swept(travel),
            || actor,
            |obstacle| {
                if obstacle.is_solid {
                    obstacle.keep_if_first(&mut first, obstacle.cast(&Probe::ball(SKIN), start, travel, [from, to]));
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
