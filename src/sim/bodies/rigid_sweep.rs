//! Finds the hits of a `Rigid` body in the step that rapier has just taken.
//!
//! rapier's own events come a step late, and for near misses too. So fast pairs are hidden from it
//! (see `hooks`) and swept here, and slow pairs are read from the contacts that it solved.

use glam::Vec3;
use rapier3d::prelude::{ColliderHandle, ContactPair};

use super::store::Motion;
use super::sweeper::{SweepOutput, Sweeper};
use super::{Contact, Impact, Outcome, flag};
use crate::collision::{CastHit, CastShape, Obstacle, RigidHandles, SKIN, TOUCH_GAP};
use crate::math::Aabb;

/// A body's straight path through the step.
struct Path {
    start: Vec3,
    travel: Vec3,
    /// Seconds into the step.
    began: f32,
    seconds: f32,
    velocity: Vec3,
    pull: Vec3,
    scale: f32,
}

impl Path {
    fn position(&self, offset: f32) -> Vec3 {
        self.start + self.travel * ((offset - self.began) / self.seconds)
    }

    fn velocity(&self, offset: f32) -> Vec3 {
        self.velocity + self.pull * (offset - self.began)
    }
}

impl Sweeper<'_> {
    pub fn sweep_rigid_block(&self, first: usize, motions: &[Motion], output: &mut SweepOutput) {
        for (slot, motion) in (first..)
            .zip(motions)
            .filter(|(slot, _)| self.store.has(*slot, flag::ALIVE))
        {
            let path = Aabb::around(motion.previous, self.body.radius * motion.scale + TOUCH_GAP)
                .swept(motion.position - motion.previous);
            let is_alone = !self.store.has(slot, flag::TOUCHING | flag::SEEKING)
                && !self.obstacles.any_near(&path);
            let found = if is_alone {
                self.finish(motion)
            } else {
                self.sweep_rigid(slot, motion, None, output)
            };
            output.proposals.extend(self.proposal(slot, found));
        }
    }

    /// The first thing that happens to a body in the step, or the first since it was `resumed`.
    pub fn sweep_rigid(
        &self,
        slot: usize,
        motion: &Motion,
        resumed: Option<f32>,
        output: &mut SweepOutput,
    ) -> Option<(f32, Outcome)> {
        let (clock, Some(RigidHandles { collider: own, .. })) =
            (self.obstacles.clock, *self.store.handles.get(slot))
        else {
            return self.finish(motion);
        };
        if self.store.has(slot, flag::HALTED) {
            return self.finish(motion);
        }
        let began = self.store.path_start(slot, clock);
        let gravity = if self.store.has(slot, flag::STEERED) {
            0.0
        } else {
            self.body.system.gravity * motion.scale
        };
        let path = Path {
            start: motion.previous,
            travel: motion.position - motion.previous,
            began,
            seconds: (clock.dt - began).max(1e-9),
            velocity: *self.store.launch.get(slot),
            pull: self.obstacles.world.gravity * gravity,
            scale: motion.scale,
        };
        let span = [resumed.unwrap_or(began), self.path_end(motion)];
        let start = path.position(span[0]);
        let travel = path.position(span[1]) - path.position(span[0]);
        let probe = self.store.cast_shape(slot, self.body, motion.scale);

        let parted_before = output.parted.len();
        if resumed.is_none() && self.store.has(slot, flag::TOUCHING) {
            let parted = |collider: &&ColliderHandle| {
                !self.still_touches(slot, own, **collider, &probe, start)
            };
            output.parted.extend(
                self.store
                    .touching
                    .get(slot)
                    .iter()
                    .filter(parted)
                    .map(|&collider| (slot as u32, collider)),
            );
        }
        let parted = &output.parted[parted_before..];
        let is_held = |collider| {
            self.store.is_touching(slot, collider) && parted.iter().all(|entry| entry.1 != collider)
        };

        let lifted = start + self.lift(slot, &probe, start, travel);
        let is_crowded = self.store.has(slot, flag::CROWDED);
        let mut first = None;
        let mut solved = None::<(f32, Impact)>;
        self.obstacles.near(
            &Aabb::around(start, probe.radius + TOUCH_GAP).swept(travel),
            || self.filter_data(slot),
            |obstacle| {
                if is_crowded {
                    // rapier knows nothing of its contacts. It passes through its own kind, which
                    // it is in the midst of.
                    let other = self
                        .obstacles
                        .surfaces
                        .particle(obstacle.handle)
                        .map(|rigid| rigid.particle.system);
                    if other != Some(self.system)
                        && (obstacle.is_solid || !is_held(obstacle.handle))
                    {
                        obstacle
                            .keep_if_first(&mut first, obstacle.cast(&probe, start, travel, span));
                    }
                    return;
                }
                let held = is_held(obstacle.handle);
                let is_convex = obstacle.collider.shape().is_convex();
                // Only a mesh or the like can be struck anew while it is touched.
                let may_report = obstacle.is_solid && (!held || (resumed.is_none() && !is_convex));
                let pair = may_report
                    .then(|| {
                        self.obstacles
                            .world
                            .narrow_phase
                            .contact_pair(own, obstacle.handle)
                    })
                    .flatten();
                if let Some((offset, impact)) =
                    pair.and_then(|pair| self.solved_impact(pair, &obstacle, &path, &probe, held))
                {
                    let found = (offset.min(span[1]).max(span[0]), impact);
                    let rank = |(offset, impact): &(f32, Impact)| {
                        (*offset, impact.collider.into_raw_parts())
                    };
                    solved = solved
                        .filter(|best| rank(best) < rank(&found))
                        .or(Some(found));
                } else if !held {
                    if !self.is_parting_twin(slot, &obstacle, start, travel, span) {
                        obstacle
                            .keep_if_first(&mut first, obstacle.cast(&probe, lifted, travel, span));
                    }
                } else if obstacle.is_solid {
                    obstacle.keep_if_first(
                        &mut first,
                        cast_core(&obstacle, &probe, start, travel, span),
                    );
                }
            },
        );

        let at = |share: f32| span[0] + (span[1] - span[0]) * share;
        let swept = first.map(
            |(
                CastHit {
                    share,
                    point,
                    normal,
                },
                obstacle,
            )| {
                let offset = at(share);
                let is_new = !is_held(obstacle.handle);
                let mut position = path.position(offset);
                let mut contact = if obstacle.is_solid {
                    Contact::Solid
                } else {
                    Contact::Passing
                };
                if !is_new && is_crowded {
                    let closing = (obstacle.velocity() - path.velocity(offset)).dot(normal);
                    contact = if closing > self.impact_speed(path.scale) {
                        Contact::Solid
                    } else {
                        Contact::Unreported
                    };
                } else if !is_new {
                    position = point + normal * probe.extent(-normal);
                    contact = if obstacle.collider.shape().is_convex() {
                        Contact::Unreported
                    } else {
                        Contact::Solid
                    };
                }
                let collider = obstacle.handle;
                let shift = obstacle.shift;
                let velocity = path.velocity(offset);
                (
                    offset,
                    Impact {
                        collider,
                        contact,
                        is_new,
                        point,
                        normal,
                        position,
                        velocity,
                        shift,
                    },
                )
            },
        );
        let hits =
            [solved, swept].map(|hit| hit.map(|(offset, impact)| (offset, Outcome::Hit(impact))));
        let reach = self
            .reaches(slot, motion.scale, start, travel, span)
            .map(|share| (at(share), Outcome::Reach));
        reach
            .into_iter()
            .chain(hits.into_iter().flatten())
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .or_else(|| self.finish(motion))
    }

    /// The way out of what a sliding body has sunk into. Cast from inside a floor, it would strike
    /// the edge of the next piece of floor.
    fn lift(&self, slot: usize, probe: &CastShape<'_>, start: Vec3, travel: Vec3) -> Vec3 {
        if !self.store.has(slot, flag::TOUCHING) || travel.length_squared() < SKIN * SKIN {
            return Vec3::ZERO;
        }
        let solids = self
            .store
            .touching
            .get(slot)
            .iter()
            .filter_map(|&other| self.obstacles.get(other, &self.filter_data(slot)))
            .filter(|other| other.is_solid);
        solids
            .filter_map(|other| probe.gap(start, (other.collider.shape(), other.pose_at(0.0))))
            .fold(Vec3::ZERO, |lift, gap| {
                let needed = 2.0 * SKIN
                    - gap.distance
                    - travel.dot(gap.normal).min(0.0)
                    - lift.dot(gap.normal);
                lift + gap.normal * needed.clamp(0.0, TOUCH_GAP)
            })
    }

    /// Whether `other` is of the same volley and flying away. They may still overlap, but have not
    /// hit each other.
    fn is_parting_twin(
        &self,
        slot: usize,
        other: &Obstacle<'_>,
        start: Vec3,
        travel: Vec3,
        [from, to]: [f32; 2],
    ) -> bool {
        let records = &self.store.records;
        let twin = self
            .obstacles
            .surfaces
            .particle(other.handle)
            .map(|rigid| rigid.particle);
        let parting = travel - other.travel(from, to);
        twin.is_some_and(|twin| {
            twin.system == self.system && records[twin.slot as usize].born == records[slot].born
        }) && (start - other.pose_at(from).translation).dot(parting) >= -SKIN * parting.length()
    }

    fn still_touches(
        &self,
        slot: usize,
        own: ColliderHandle,
        other: ColliderHandle,
        probe: &CastShape<'_>,
        start: Vec3,
    ) -> bool {
        let Some(obstacle) = self.obstacles.get(other, &self.filter_data(slot)) else {
            return false;
        };
        let pair = self.obstacles.world.narrow_phase.contact_pair(own, other);
        let in_contact = |pair: &ContactPair| {
            pair.has_any_active_contact()
                && pair
                    .find_deepest_contact()
                    .is_some_and(|deepest| deepest.1.dist < TOUCH_GAP)
        };
        pair.is_some_and(in_contact)
            || obstacle.may_surround(start)
            || probe
                .gap(start, (obstacle.collider.shape(), obstacle.pose_at(0.0)))
                .is_some()
    }

    /// The impact that rapier solved between the body and `obstacle`, if it pushed them apart.
    fn solved_impact(
        &self,
        pair: &ContactPair,
        obstacle: &Obstacle<'_>,
        path: &Path,
        probe: &CastShape<'_>,
        held: bool,
    ) -> Option<(f32, Impact)> {
        let dt = self.obstacles.clock.dt;
        let parent = obstacle.collider.parent();
        let other_velocity = parent
            .and_then(|parent| self.obstacles.motions.velocity_before(parent))
            .unwrap_or(obstacle.velocity());
        let pushed = pair.solver_manifolds().iter().filter(|manifold| {
            !manifold.data.solver_contacts.is_empty()
                && manifold.points.iter().any(|point| point.data.impulse > 0.0)
        });
        let facing = if pair.collider1 == obstacle.handle {
            1.0
        } else {
            -1.0
        };
        let closing_along = |normal: Vec3| (other_velocity - path.velocity).dot(normal) * facing;
        let manifold = pushed
            .max_by(|a, b| closing_along(a.data.normal).total_cmp(&closing_along(b.data.normal)))?;
        let normal = manifold.data.normal * facing;
        let closing = closing_along(manifold.data.normal);
        if held && closing <= self.impact_speed(path.scale) {
            return None;
        }
        let gap = manifold
            .points
            .iter()
            .map(|point| point.dist)
            .fold(f32::INFINITY, f32::min);
        let offset = if closing > 0.0 {
            (gap / closing).clamp(0.0, dt)
        } else {
            dt
        };
        let position = path.start + path.velocity * (offset - path.began).max(0.0);
        let point = position - normal * probe.extent(-normal);
        let collider = obstacle.handle;
        let shift = obstacle.shift;
        let velocity = path.velocity(offset);
        Some((
            offset,
            Impact {
                collider,
                contact: Contact::Solved,
                is_new: !held,
                point,
                normal,
                position,
                velocity,
                shift,
            },
        ))
    }
}

/// Sweeps a small ball inside a body that already touches `obstacle`, which rapier should have kept
/// it out of.
fn cast_core(
    obstacle: &Obstacle<'_>,
    probe: &CastShape<'_>,
    start: Vec3,
    travel: Vec3,
    span: [f32; 2],
) -> Option<CastHit> {
    if (travel - obstacle.shift).length_squared() <= TOUCH_GAP * TOUCH_GAP {
        return None;
    }
    let thinnest = probe
        .shape
        .map_or(probe.radius, |(shape, _)| shape.ccd_thickness());
    obstacle.cast(
        &CastShape::ball((thinnest / 4.0).max(SKIN / 2.0)),
        start,
        travel,
        span,
    )
}
