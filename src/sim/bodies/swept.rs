//! The flight of a `Swept` body that may meet something: up to a hit, or sliding along what it
//! rests on.

use glam::Vec3;
use rapier3d::geometry::ColliderHandle;
use smallvec::SmallVec;

use super::store::Motion;
use super::sweeper::{SweepOutput, Sweeper};
use super::{Contact, Impact, Outcome, flag};
use crate::collision::{CastHit, CastShape, Obstacle, SKIN};
use crate::math::{Aabb, Flight};

/// The most surfaces that it rests on at once, and so the most legs in its path.
const MOST_SUPPORTS: usize = 4;

/// A surface that it rests on.
#[derive(Clone, Copy)]
struct Support {
    collider: ColliderHandle,
    normal: Vec3,
    velocity: Vec3,
    friction: f32,
}

type Supports = SmallVec<[Support; MOST_SUPPORTS]>;

impl Sweeper<'_> {
    /// Moves a body on from `from` seconds into the step, and leaves it at the moment of what it
    /// proposes.
    #[inline(never)]
    pub fn sweep(
        &self,
        slot: usize,
        motion: &mut Motion,
        mut from: f32,
        output: &mut SweepOutput,
    ) -> Option<(f32, Outcome)> {
        let until = self.path_end(motion);
        let probe = self.store.cast_shape(slot, self.body, motion.scale);
        let pull = self.accel * motion.scale;
        let (accel, drag) = if self.store.has(slot, flag::STEERED) {
            (Vec3::ZERO, 0.0)
        } else {
            (pull, self.body.system.drag)
        };
        let mut supports = Supports::new();
        let parted_before = output.parted.len();
        if self.store.has(slot, flag::TOUCHING) {
            self.find_supports(slot, motion, from, &mut supports, output);
        }
        let parted = &output.parted[parted_before..];
        let is_held = |collider| {
            self.store.is_touching(slot, collider) && parted.iter().all(|entry| entry.1 != collider)
        };

        while from < until {
            let flight = Flight::new(drag, until - from);
            let mut travel = flight.travel(motion.velocity, accel);
            let mut velocity = flight.velocity(motion.velocity, accel);
            if !supports.is_empty() {
                slide(&supports, &mut motion.velocity, &mut velocity);
                travel = motion.velocity.midpoint(velocity) * (until - from);
            }
            let start = motion.position;
            let span = [from, until];
            let mut first = None;
            self.obstacles.near(
                &Aabb::around(start, probe.radius).swept(travel),
                || self.filter_data(slot),
                |obstacle| {
                    if obstacle.is_solid || !is_held(obstacle.handle) {
                        obstacle.keep_if_first(
                            &mut first,
                            cast_past(&supports, &obstacle, &probe, start, travel, span),
                        );
                    }
                },
            );
            let share = first.as_ref().map_or(1.0, |(hit, _)| hit.share);
            let reached = self
                .reaches(slot, motion.scale, start, travel, span)
                .filter(|&reached| reached <= share);
            let share = reached.unwrap_or(share);
            motion.position += travel * share;
            motion.velocity = if share == 1.0 {
                velocity
            } else {
                motion.velocity.lerp(velocity, share)
            };
            from += (until - from) * share;
            if reached.is_some() {
                return Some((from, Outcome::Reach));
            }
            let Some((CastHit { point, normal, .. }, obstacle)) = first else {
                break;
            };
            let is_new = !is_held(obstacle.handle);
            if is_new
                || (obstacle.velocity() - motion.velocity).dot(normal)
                    > self.impact_speed(motion.scale)
            {
                let contact = if obstacle.is_solid {
                    Contact::Solid
                } else {
                    Contact::Passing
                };
                let &mut Motion {
                    position, velocity, ..
                } = motion;
                let collider = obstacle.handle;
                let shift = obstacle.shift;
                return Some((
                    from,
                    Outcome::Hit(Impact {
                        collider,
                        contact,
                        is_new,
                        point,
                        normal,
                        position,
                        velocity,
                        shift,
                    }),
                ));
            }
            motion.position += normal * SKIN;
            if supports.len() == MOST_SUPPORTS {
                break;
            }
            supports.push(self.support(&obstacle, normal));
        }
        self.finish(motion)
    }

    /// Checks each thing that it touched: notes those that it has left, and collects those that it
    /// rests on.
    fn find_supports(
        &self,
        slot: usize,
        motion: &mut Motion,
        from: f32,
        supports: &mut Supports,
        output: &mut SweepOutput,
    ) {
        let probe = self.store.cast_shape(slot, self.body, motion.scale);
        let filter_data = self.filter_data(slot);
        for &collider in self.store.touching.get(slot) {
            let obstacle = self.obstacles.get(collider, &filter_data);
            if obstacle.is_some_and(|obstacle| obstacle.may_surround(motion.position)) {
                continue;
            }
            let gap = obstacle.and_then(|obstacle| {
                probe.gap(
                    motion.position,
                    (obstacle.collider.shape(), obstacle.pose_at(from)),
                )
            });
            let Some((obstacle, gap)) = obstacle.zip(gap) else {
                output.parted.push((slot as u32, collider));
                continue;
            };
            if !obstacle.is_solid || gap.distance > 4.0 * SKIN {
                continue;
            }
            if gap.distance < SKIN / 2.0 {
                motion.position += gap.normal * (SKIN - gap.distance);
            }
            // One that is leaving or striking fast is in free flight.
            let normal_speed = (obstacle.velocity() - motion.velocity)
                .dot(gap.normal)
                .abs();
            if normal_speed <= self.impact_speed(motion.scale) && supports.len() < MOST_SUPPORTS - 1
            {
                supports.push(self.support(&obstacle, gap.normal));
            }
        }
    }

    fn support(&self, obstacle: &Obstacle<'_>, normal: Vec3) -> Support {
        let friction = self
            .body
            .system
            .friction
            .midpoint(obstacle.collider.friction());
        Support {
            collider: obstacle.handle,
            normal,
            velocity: obstacle.velocity(),
            friction,
        }
    }
}

/// A cast that does not snag on a surface that the body is sliding along.
#[inline]
fn cast_past(
    supports: &Supports,
    obstacle: &Obstacle<'_>,
    probe: &CastShape<'_>,
    start: Vec3,
    travel: Vec3,
    span: [f32; 2],
) -> Option<CastHit> {
    match supports
        .iter()
        .find(|support| support.collider == obstacle.handle)
    {
        None => obstacle.cast(probe, start, travel, span),
        Some(_) if obstacle.collider.shape().is_convex() => None,
        // Another part of a mesh may be in the way. Lifted a little, the cast clears the part
        // underfoot.
        Some(support) => obstacle.cast(probe, start + support.normal * (5.0 * SKIN), travel, span),
    }
}

/// Takes out of a leg's first and last velocities what would go into the supports, and what
/// friction stops.
fn slide(supports: &Supports, first: &mut Vec3, last: &mut Vec3) {
    let press = |velocity: &mut Vec3| {
        let mut pressed = [0.0; MOST_SUPPORTS];
        // In a corner, leaving one surface can mean entering another.
        for _ in 0..if supports.len() > 1 { 6 } else { 1 } {
            for (support, pressed) in supports.iter().zip(&mut pressed) {
                let closing = (support.velocity - *velocity).dot(support.normal).max(0.0);
                *velocity += support.normal * closing;
                *pressed += closing;
            }
        }
        pressed
    };
    press(first);
    for (support, pressed) in supports.iter().zip(press(last)) {
        let tangent_velocity = (*last - support.velocity).reject_from_normalized(support.normal);
        *last -= tangent_velocity.clamp_length_max((support.friction * pressed).max(0.0));
    }
    press(last);
}
