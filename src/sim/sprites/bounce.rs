//! Takes a sprite through one stretch of flight among obstacles.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use rapier3d::geometry::ColliderHandle;

use crate::collision::{
    CastShape, Coefficients, FilterData, Leg, Obstacles, SKIN, impact_speed, rebound,
};
use crate::defs::Trigger;
use crate::math::Flight;
use crate::program::SpriteSystem;
use crate::sim::plays::{PlayId, Plays};

/// A sprite that touched something less than this many seconds ago is still resting on it.
pub(crate) const RESTING: f32 = 0.1;
/// Under this many m/s, the direction of a sprite on a surface is mostly rounding.
const SLOWEST_SLIDE: f32 = 0.02;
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
    pub triangle: Option<u32>,
    pub point: Vec3,
    pub normal: Vec3,
    /// The sprite's velocity as it hits.
    pub velocity: Vec3,
    pub closing: f32,
    /// Its position and velocity as it leaves, which its rules see.
    pub leaving: (Vec3, Vec3),
}

/// The last time that a sprite touched something.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Touch {
    /// The way that it last slid, which a streak keeps when it comes to rest. Zero after a bounce.
    pub heading: Vec3,
    pub age: f32,
}

impl Default for Touch {
    fn default() -> Self {
        Self {
            heading: Vec3::ZERO,
            age: f32::NEG_INFINITY,
        }
    }
}

/// A stretch of free flight.
pub(super) struct Stretch {
    pub row: usize,
    pub start: Vec3,
    pub travel: Vec3,
    /// At its start and at its end.
    pub velocities: [Vec3; 2],
    pub scale: f32,
    pub seconds: f32,
    /// The sprite's age at its start, and the seconds from then to the end of the step.
    pub age: f32,
    pub ago: f32,
}

pub(super) struct Bouncer<'a> {
    pub sprite: &'a SpriteSystem,
    pub obstacles: Obstacles<'a>,
    pub plays: &'a Plays,
    pub play_of_row: &'a [PlayId],
    /// The steady acceleration, at scale 1.
    pub accel: Vec3,
}

impl Bouncer<'_> {
    /// Returns its position and velocity at the end of the stretch.
    #[inline(never)]
    pub fn collide(
        &self,
        stretch: &Stretch,
        touched: &mut Touch,
        hits: &mut Vec<SpriteHit>,
    ) -> (Vec3, Vec3) {
        let system = &self.sprite.system;
        let clock = self.obstacles.clock;
        let accel = self.accel * stretch.scale;
        let filter_data = || {
            let play = &self.plays[self.play_of_row[stretch.row]];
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
            start: stretch.start,
            travel: stretch.travel,
            span: [began, began + stretch.seconds],
        };
        let [mut velocity, mut end_velocity] = stretch.velocities;
        for count in 1..=MOST_HITS {
            let Some((hit, obstacle)) =
                self.obstacles
                    .first_solid(&shape, &leg, filter_data, |_| true)
            else {
                break;
            };
            let offset = leg.offset(hit.share);
            let age = stretch.age + (offset - began);
            let before = velocity.lerp(end_velocity, hit.share);
            let surface = obstacle.velocity_at(hit.point, offset);
            let closing = (surface - before).dot(hit.normal);
            let pressing = accel.length() + system.forces.strongest * stretch.scale;
            let is_new = closing > impact_speed(pressing, clock.dt)
                || age - touched.age > RESTING + clock.dt;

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
            touched.age = age;
            if relative.dot(hit.normal) > SLOWEST_SLIDE {
                touched.heading = Vec3::ZERO;
            } else if relative.length() > SLOWEST_SLIDE {
                touched.heading = relative;
            } else if touched.heading == Vec3::ZERO {
                touched.heading = before;
            }
            let touching = leg.position(hit.share);
            let position = touching + hit.normal * (LIFT * shape.skin(touching));
            velocity = surface + relative;
            if is_new && (system.trail.is_some() || !system.rules(Trigger::Collide).is_empty()) {
                hits.push(SpriteHit {
                    row: stretch.row as u32,
                    time: clock.end - f64::from(clock.dt - offset),
                    collider: obstacle.handle,
                    triangle: obstacle.triangle_of(&hit),
                    point: touching - hit.normal * SKIN,
                    normal: hit.normal,
                    velocity: before,
                    closing,
                    leaving: (position, velocity),
                });
            }
            let span = [offset, leg.span[1]];
            let left = span[1] - offset;
            let mut travel = velocity * left;
            end_velocity = velocity;
            if count == MOST_HITS {
                travel = obstacle.carry(position, span);
            } else if is_new {
                let flight = Flight::new(system.drag, left);
                travel = flight.travel(velocity, accel);
                end_velocity = flight.velocity(velocity, accel);
            } else if obstacle.motion.turns() {
                // What rests on a turning deck follows its arc.
                travel = obstacle.carry(position, span) + relative * left;
                end_velocity = obstacle.velocity_at(position + travel, span[1]) + relative;
            }
            leg = Leg {
                start: position,
                travel,
                span,
            };
        }
        (leg.position(1.0), end_velocity)
    }
}
