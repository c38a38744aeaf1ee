//! Finds the hits of a `Rigid` body in the step that rapier has just taken.
//!
//! rapier's own events come a step late, and for near misses too. So pairs that are apart are
//! hidden from it (see `hooks`) and swept here. The hits of the rest are read from the contacts
//! that it solved.

use glam::Vec3;
use rapier3d::prelude::{ColliderHandle, ContactPair};

use super::record::Motion;
use super::search::{Found, Search};
use super::sweeper::{SweepOutput, Sweeper};
use super::{Contact, Outcome, flag};
use crate::collision::{
    CastHit, CastShape, Leg, Obstacle, Obstacles, Overlap, RigidHandles, SKIN, TOUCH_GAP,
};
use crate::math::{Canonical, Corridor};

/// The share of a body's thickness that its core has; see [`cast_core`].
const CORE_SHARE: f32 = 0.25;

impl Sweeper<'_> {
    pub fn sweep_rigid_block(&self, first: usize, motions: &[Motion], output: &mut SweepOutput) {
        for (slot, motion) in (first..)
            .zip(motions)
            .filter(|(slot, _)| self.store.has(*slot, flag::ALIVE))
        {
            let radius = self.body.radius * self.store.size(slot, motion.scale) + TOUCH_GAP;
            let path =
                Corridor::of_ball(motion.previous, motion.position - motion.previous, radius);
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

    /// The first thing that happens to a body along the path that rapier gave it, or the first
    /// since it was `resumed`.
    pub fn sweep_rigid(
        &self,
        slot: usize,
        motion: &Motion,
        resumed: Option<f32>,
        output: &mut SweepOutput,
    ) -> Option<(f32, Outcome)> {
        let Some(RigidHandles { collider: own, .. }) = *self.store.handles.get(slot) else {
            return self.finish(motion);
        };
        let search = self.rapiers_path(slot, motion, resumed, output.parted.len());
        let Search { shape, leg, .. } = search;
        if resumed.is_none() && self.store.has(slot, flag::TOUCHING) {
            let parted = self
                .store
                .touching
                .get(slot)
                .iter()
                .filter(|&&other| !self.still_touches(&search, own, other));
            output
                .parted
                .extend(parted.map(|&collider| (slot as u32, collider)));
        }

        let is_crowded = self.store.has(slot, flag::CROWDED);
        let mut lift = None;
        let mut solved = None::<(CastHit, ColliderHandle)>;
        let found = self.search(&search, motion.scale, output, |obstacle, is_held| {
            let overlap = if is_held {
                Overlap::IfClosing
            } else {
                self.overlap_with_new(obstacle)
            };
            if is_crowded {
                // rapier knows nothing of its contacts.
                return obstacle.cast(&shape, &leg, overlap);
            }

            // Finding a pair walks a list, so it is looked for only if rapier may have solved a
            // hit.
            let may_report = match is_held {
                true => resumed.is_none() && obstacle.can_be_struck_anew(),
                false => self.was_slow_beside(slot, obstacle),
            };
            let pair = may_report
                .then(|| {
                    self.obstacles
                        .world
                        .narrow_phase
                        .contact_pair(own, obstacle.handle)
                })
                .flatten();
            if let Some(hit) = pair
                .and_then(|pair| self.solved_hit(&search, pair, obstacle, is_held, motion.scale))
            {
                let rank = |(hit, handle): &(CastHit, ColliderHandle)| {
                    (hit.share, handle.into_raw_parts())
                };
                let found = (hit, obstacle.handle);
                solved = solved
                    .filter(|best| rank(best) < rank(&found))
                    .or(Some(found));
                Some(hit)
            } else if is_held {
                cast_core(obstacle, &shape, &leg)
            } else if self.is_parting_twin(slot, obstacle, &leg) {
                None
            } else {
                let lift = *lift.get_or_insert_with(|| self.lift(&search));
                // rapier is not shown it, so nothing else would part two that overlap and stand
                // still.
                let stands = leg.travel == Vec3::ZERO && overlap == Overlap::IfClosingOrBuried;
                obstacle
                    .cast(
                        &shape,
                        &Leg {
                            start: leg.start + lift,
                            ..leg
                        },
                        if stands { Overlap::Always } else { overlap },
                    )
                    .or_else(|| self.slides_onto(obstacle, &shape, &leg, lift.try_normalize()?))
            }
        });
        let (hit, obstacle, is_held) = match found {
            Found::Nothing => return self.finish(motion),
            Found::Event(share, outcome) => return Some((leg.offset(share), outcome)),
            Found::Solid(hit, obstacle, is_held) => (hit, obstacle, is_held),
        };
        let offset = leg.offset(hit.share);
        let mut impact = self.solid_impact(&search, &hit, &obstacle, is_held);
        let closing = (obstacle.velocity_at(hit.point, offset) - impact.velocity).dot(hit.normal);
        if solved.is_some_and(|solved| solved.1 == obstacle.handle) {
            impact.contact = Contact::Solved;
        } else if is_held
            && (closing <= self.impact_speed(motion.scale)
                || (!is_crowded && !obstacle.can_be_struck_anew()))
        {
            impact.contact = Contact::Unreported;
        }
        Some((offset, Outcome::Hit(impact)))
    }

    /// What is left of a body's straight path through the step.
    fn rapiers_path(
        &self,
        slot: usize,
        motion: &Motion,
        resumed: Option<f32>,
        first_parted: usize,
    ) -> Search<'_> {
        let clock = self.obstacles.clock;
        let began = self.store.path_start(slot, clock);
        let gravity = if self.store.has(slot, flag::STEERED) {
            0.0
        } else {
            self.body.system.gravity * motion.scale
        };
        let span = [resumed.unwrap_or(began), self.path_end(motion)];
        let shape = self.store.cast_shape(slot, self.body, motion.scale);
        let mut previous = motion.previous;
        // It is swept as it is turned now, so the path is the one that gives its centre the true
        // start.
        if let Some(((own, _), rotation)) = shape.shape.zip(*self.store.launch_rotation.get(slot)) {
            previous += CastShape {
                shape: Some((own, rotation)),
                ..shape
            }
            .centre()
                - shape.centre();
        }
        let [start, end] = span.map(|offset| {
            previous
                + (motion.position - previous) * ((offset - began) / (clock.dt - began).max(1e-9))
        });
        let launch = *self.store.launch.get(slot);
        Search {
            slot,
            shape,
            leg: Leg {
                start,
                travel: end - start,
                span,
            },
            velocities: span
                .map(|offset| launch + self.obstacles.world.gravity * (gravity * (offset - began))),
            first_parted,
        }
    }

    /// The way out of what a sliding body has sunk into. Cast from inside a floor, it would strike
    /// the edge of the next piece of floor.
    fn lift(
        &self,
        Search {
            slot, shape, leg, ..
        }: &Search<'_>,
    ) -> Vec3 {
        if !self.store.has(*slot, flag::TOUCHING) || leg.travel.length_squared() < SKIN * SKIN {
            return Vec3::ZERO;
        }
        let filter_data = self.filter_data(*slot);
        let touching = self
            .store
            .touching
            .get(*slot)
            .iter()
            .filter_map(|&other| self.obstacles.get(other, &filter_data));
        touching
            .filter(|other| other.is_solid)
            .fold(Vec3::ZERO, |lift, other| {
                let Some(gap) = other.separation(shape, leg.start, leg.span[0]) else {
                    return lift;
                };
                let sinking = (leg.travel - other.carry(leg.start, leg.span))
                    .dot(gap.normal)
                    .min(0.0);
                let needed =
                    2.0 * shape.skin(leg.start) - gap.distance - sinking - lift.dot(gap.normal);
                lift + gap.normal * needed.clamp(0.0, TOUCH_GAP)
            })
    }

    /// Whether `other` is a particle that the hooks may have shown to rapier with this one, though
    /// they were apart.
    fn was_slow_beside(&self, slot: usize, other: &Obstacle<'_>) -> bool {
        let Obstacles {
            motions,
            surfaces,
            world,
            clock,
            ..
        } = self.obstacles;
        let velocity = || motions.velocity_before(other.handle, Vec3::ZERO, world, clock.dt);
        surfaces.particle(other.handle).is_some()
            && velocity().distance(*self.store.launch.get(slot)) * clock.dt < 2.0 * TOUCH_GAP
    }

    /// Whether `other` is of the same volley and flying away. They may still overlap, but have not
    /// hit each other.
    fn is_parting_twin(&self, slot: usize, other: &Obstacle<'_>, leg: &Leg) -> bool {
        let records = &self.store.records;
        let twin = self
            .obstacles
            .surfaces
            .particle(other.handle)
            .map(|rigid| rigid.particle);
        let parting = leg.travel - other.carry(leg.start, leg.span);
        twin.is_some_and(|twin| {
            twin.system == self.system && records[twin.slot as usize].born == records[slot].born
        }) && (leg.start - other.pose_at(leg.span[0]).translation).dot(parting)
            >= -SKIN * parting.length()
    }

    fn still_touches(
        &self,
        Search {
            slot, shape, leg, ..
        }: &Search<'_>,
        own: ColliderHandle,
        other: ColliderHandle,
    ) -> bool {
        let Some(obstacle) = self.obstacles.get(other, &self.filter_data(*slot)) else {
            return false;
        };
        let in_contact = |pair: &ContactPair| {
            let apart = TOUCH_GAP + obstacle.collider.contact_skin();
            pair.has_any_active_contact()
                && pair
                    .find_deepest_contact()
                    .is_some_and(|deepest| deepest.1.dist < apart)
        };
        self.obstacles
            .world
            .narrow_phase
            .contact_pair(own, other)
            .is_some_and(in_contact)
            || obstacle.surrounds(leg.start)
            || obstacle.separation(shape, leg.start, leg.span[0]).is_some()
    }

    /// The hit that rapier solved between the body and `obstacle`, if it pushed them apart.
    fn solved_hit(
        &self,
        search: &Search<'_>,
        pair: &ContactPair,
        obstacle: &Obstacle<'_>,
        is_held: bool,
        scale: f32,
    ) -> Option<CastHit> {
        let Search {
            shape,
            leg,
            velocities: [velocity, _],
            ..
        } = search;
        let Obstacles {
            motions,
            world,
            clock,
            ..
        } = self.obstacles;
        let pushed = pair.solver_manifolds().iter().filter(|manifold| {
            !manifold.data.solver_contacts.is_empty()
                && manifold.points.iter().any(|point| point.data.impulse > 0.0)
        });
        let relative =
            motions.velocity_before(obstacle.handle, leg.start, world, clock.dt) - *velocity;
        let facing = if pair.collider1 == obstacle.handle {
            1.0
        } else {
            -1.0
        };
        let closing_along = |normal: Vec3| relative.dot(normal) * facing;
        let manifold = pushed
            .max_by(|a, b| closing_along(a.data.normal).compare(&closing_along(b.data.normal)))?;
        let normal = manifold.data.normal * facing;
        let closing = closing_along(manifold.data.normal);
        if is_held && closing <= self.impact_speed(scale) {
            return None;
        }
        let seconds = leg.span[1] - leg.span[0];
        let gaps = manifold
            .data
            .solver_contacts
            .iter()
            .map(|contact| contact.dist.max(0.0));
        let gap = gaps.fold(f32::INFINITY, f32::min);
        let share = if closing * seconds > gap {
            gap / (closing * seconds)
        } else {
            1.0
        };
        let point = leg.start + *velocity * (seconds * share) - normal * shape.extent(-normal);
        Some(CastHit {
            share,
            point,
            normal,
            depth: 0.0,
            piece: obstacle.piece_near(point, leg.offset(share), shape.radius + TOUCH_GAP),
        })
    }
}

/// Sweeps a small ball inside a body that already touches `obstacle`, which rapier should have kept
/// it out of.
fn cast_core(obstacle: &Obstacle<'_>, shape: &CastShape<'_>, leg: &Leg) -> Option<CastHit> {
    let radius = CORE_SHARE * shape.thickness();
    // One that has barely moved cannot have sunk that far.
    if (leg.travel - obstacle.carry(leg.start, leg.span)).length() <= radius.min(TOUCH_GAP) / 4.0 {
        return None;
    }
    let core = Leg {
        start: leg.start + shape.centre(),
        ..*leg
    };
    let hit = obstacle.cast(&CastShape::ball(radius), &core, Overlap::IfClosing)?;
    let depth = (hit.point - leg.position(hit.share)).dot(hit.normal) + shape.extent(-hit.normal);
    Some(CastHit { depth, ..hit })
}
