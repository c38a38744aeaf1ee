//! The flight of a body that may meet something: up to a hit, or sliding along what it rests on.

use glam::Vec3;

use super::record::Motion;
use super::search::{Found, Search};
use super::supports::{MOST_SUPPORTS, Support, Supports};
use super::sweeper::{SweepOutput, Sweeper};
use super::{Outcome, flag, push_within_plane};
use crate::collision::{CastHit, CastShape, Coefficients, Leg, Obstacle, Overlap, SKIN};
use crate::math::{Canonical, Flight};

/// A body rests on what it is no further from than this many metres, beyond its skin.
const RESTING_GAP: f32 = 3.0 * SKIN;

impl<'a> Sweeper<'a> {
    /// Moves a body on from `from` seconds into the step, and leaves it at the moment of what it
    /// proposes. This is all of a `Swept` body's flight, and what is left of a `Rigid` one's after
    /// a hit.
    #[inline(never)]
    pub fn sweep(
        &self,
        slot: usize,
        motion: &mut Motion,
        mut from: f32,
        output: &mut SweepOutput,
    ) -> Option<(f32, Outcome)> {
        if self.store.is_stuck(slot) {
            return self.finish(motion);
        }
        let until = self.path_end(motion);
        let shape = self.store.cast_shape(slot, self.body, motion.scale);
        // rapier or guidance may have put the whole step's forces in its velocity already.
        let is_driven = self.store.is_rigid || self.store.has(slot, flag::STEERED);
        let accel = if is_driven {
            Vec3::ZERO
        } else {
            self.accel * motion.scale
        };
        let drag = if is_driven {
            0.0
        } else {
            self.body.system.drag
        };
        let coasts = self.progress.coasts;
        let first_parted = output.parted.len();
        let mut supports = Supports::default();
        if self.store.has(slot, flag::TOUCHING) && !coasts {
            self.find_supports(slot, &shape, motion, from, &mut supports, output);
        }

        while from < until {
            let flight = Flight::new(drag, until - from);
            let span = [from, until];
            let mut travel = flight.travel(motion.velocity, accel);
            let mut velocities = [motion.velocity, flight.velocity(motion.velocity, accel)];
            if !supports.0.is_empty() {
                travel = match coasts {
                    true => supports.deflect(motion.position, span, travel),
                    false => supports.slide(motion.position, span, &mut velocities),
                };
                travel = self.body.flatten(travel);
            }
            let leg = Leg {
                start: motion.position,
                travel,
                span,
            };
            let search = Search {
                slot,
                shape,
                leg,
                velocities,
                first_parted,
            };
            let found = self.search(&search, motion.scale, output, |obstacle, is_held| {
                if !is_held {
                    obstacle
                        .cast(&shape, &leg, self.overlap_with_new(obstacle))
                        .or_else(|| {
                            self.slides_onto(obstacle, &shape, &leg, supports.0.first()?.normal)
                        })
                } else if supports.include(obstacle.handle)
                    && obstacle.collider.shape().is_convex()
                    && !obstacle.motion.turns()
                {
                    None
                } else {
                    obstacle.cast(&shape, &leg, Overlap::IfClosing)
                }
            });
            let share = match &found {
                Found::Nothing => 1.0,
                Found::Event(share, _) | Found::Solid(CastHit { share, .. }, ..) => *share,
            };
            motion.position = leg.position(share);
            motion.velocity = search.velocity(share);
            from = leg.offset(share);
            let (hit, obstacle) = match found {
                Found::Nothing => break,
                Found::Event(_, outcome) => return Some((from, outcome)),
                Found::Solid(hit, obstacle, true)
                    if !self.strikes(slot, motion, from, &hit, &obstacle) =>
                {
                    (hit, obstacle)
                }
                Found::Solid(hit, obstacle, is_held) => {
                    return Some((
                        from,
                        Outcome::Hit(self.solid_impact(&search, &hit, &obstacle, is_held)),
                    ));
                }
            };
            motion.position = self.clear_of(&search, &hit, &obstacle);
            if supports.0.len() == MOST_SUPPORTS {
                // It is wedged, and goes only where it is taken.
                motion.position += obstacle.carry(motion.position, [from, until]);
                break;
            }
            supports.0.push(self.support(obstacle, hit.normal, 0.0));
        }
        if let Some(support) = supports
            .0
            .first()
            .filter(|_| !coasts && self.body.guidance.is_none())
            && *self.store.spin.get(slot) != support.obstacle.spin()
        {
            output.spins.push((slot as u32, support.obstacle.spin()));
        }
        self.finish(motion)
    }

    /// Whether meeting something that the body already touches is a new impact, and not being
    /// pressed on it.
    fn strikes(
        &self,
        slot: usize,
        motion: &Motion,
        offset: f32,
        hit: &CastHit,
        obstacle: &Obstacle<'_>,
    ) -> bool {
        let parent = obstacle
            .collider
            .parent()
            .and_then(|parent| self.obstacles.world.bodies.get(parent));
        if self.progress.coasts && parent.is_some_and(|parent| parent.is_dynamic()) {
            return false;
        }
        let spin = if self.store.is_rigid {
            *self.store.spin.get(slot)
        } else {
            Vec3::ZERO
        };
        let own = motion.velocity + spin.cross(hit.point - motion.position);
        let closing = |own: Vec3| (obstacle.velocity_at(hit.point, offset) - own).dot(hit.normal);
        closing(own).min(closing(motion.velocity)) > self.impact_speed(motion.scale)
    }

    /// Checks each thing that it touched: notes those that it has left, and collects those that it
    /// rests on.
    fn find_supports(
        &self,
        slot: usize,
        shape: &CastShape<'_>,
        motion: &mut Motion,
        from: f32,
        supports: &mut Supports<'a>,
        output: &mut SweepOutput,
    ) {
        let filter_data = self.filter_data(slot);
        let skin = shape.skin(motion.position);
        for &collider in self.store.touching.get(slot) {
            let obstacle = self.obstacles.get(collider, &filter_data);
            if obstacle.is_some_and(|obstacle| obstacle.surrounds(motion.position)) {
                continue;
            }
            let separation =
                obstacle.and_then(|obstacle| obstacle.separation(shape, motion.position, from));
            let Some((obstacle, gap)) = obstacle.zip(separation) else {
                output.parted.push((slot as u32, collider));
                continue;
            };
            if !obstacle.is_solid || gap.distance > skin + RESTING_GAP {
                continue;
            }
            if gap.distance < skin / 2.0 {
                let push = push_within_plane(self.body, gap.normal * (skin - gap.distance));
                motion.position = self.obstacles.push_out(
                    shape,
                    (motion.position, from),
                    push,
                    &obstacle,
                    || filter_data,
                );
            }
            // One that is leaving or striking fast is in free flight.
            let normal_speed = (obstacle.velocity_at(gap.point, from) - motion.velocity)
                .dot(gap.normal)
                .abs();
            if normal_speed <= self.impact_speed(motion.scale)
                && supports.0.len() < MOST_SUPPORTS - 1
            {
                supports
                    .0
                    .push(self.support(obstacle, gap.normal, gap.distance));
            }
        }
        // The nearest takes the weight, and not the edge of a tile that it has just left.
        supports.0.sort_by(|a, b| a.gap.compare(&b.gap));
    }

    fn support(&self, obstacle: Obstacle<'a>, normal: Vec3, gap: f32) -> Support<'a> {
        let friction = Coefficients::between(&self.body.system, obstacle.collider).friction;
        // To a body that keeps to a plane, a surface is its line of section.
        let normal = match self.body.plane {
            Some(_) => self.body.flatten(normal).normalize_or_zero(),
            None => normal,
        };
        Support {
            obstacle,
            normal,
            friction,
            gap,
        }
    }
}
