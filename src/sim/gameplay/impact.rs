//! The physics of a body's hit: where both sides are put, and the impulse between them.

use glam::Vec3;
use rapier3d::prelude::PhysicsWorld;

use crate::collision::{
    ColliderMotions, ContactBody, Hittable, SKIN, Surfaces, TOUCH_GAP, exchange_impulse, rebound,
};
use crate::math::{Clock, TOP_SPEED};
use crate::program::{BodyRef, Program};
use crate::sim::bodies::{Bodies, Contact, Impact, Proposal, flag};
use crate::sim::plays::{Plane, Plays};
use crate::sim::rules::{CollideFilterInput, Collision};

/// What a bounce takes from a body's allowance of hits in a step, where passing through something
/// takes 1.
const BOUNCE_COST: u32 = 63;
/// A held-back body that has slid along this many surfaces in a step is wedged, and stops at the
/// next.
const MOST_SLIDES: u32 = 2;

pub(super) struct ImpactSolver<'a> {
    pub program: &'a Program,
    pub clock: &'a Clock,
    pub plays: &'a Plays,
    pub surfaces: &'a Surfaces,
    pub world: &'a mut PhysicsWorld,
    pub bodies: &'a mut Bodies,
    pub motions: &'a mut ColliderMotions,
}

pub(super) struct SolvedImpact {
    /// The hit as the body sees it and, if what it hit is a body too, as that one does. Either may
    /// go unreported.
    pub reports: [Option<(BodyRef, Collision)>; 2],
    pub other_body: Option<BodyRef>,
    /// The body is to go no farther in this step.
    pub stays: bool,
}

impl ImpactSolver<'_> {
    /// `None` if the hit no longer happens.
    #[inline]
    pub fn solve(&mut self, proposal: &mut Proposal, impact: &Impact) -> Option<SolvedImpact> {
        let particle = proposal.body;
        let slot = particle.slot as usize;
        let store = &self.bodies.stores[particle.system];
        // What it would have hit has ended or been stopped, or has already told it of this same
        // hit.
        let is_stale = self.motions.shift(impact.collider) != impact.shift
            || (impact.is_new && store.is_touching(slot, impact.collider))
            || (store.is_rigid
                && store.has(slot, flag::HALTED)
                && impact.contact != Contact::Solved);
        let collider = self
            .world
            .colliders
            .get(impact.collider)
            .filter(|_| !is_stale)?;

        let own = store.records[slot].filter_data(
            particle.system,
            &self.program.bodies[particle.system],
            self.plays,
        );
        let other = self
            .surfaces
            .filter_data(impact.collider, collider.is_sensor(), self.program);
        let other_body = self
            .surfaces
            .particle(impact.collider)
            .map(|rigid| rigid.particle);
        let other_velocity = match (impact.contact, collider.parent()) {
            (Contact::Solved, Some(parent)) => {
                self.motions.velocity_before(parent).unwrap_or_default()
            }
            (_, parent) => parent
                .and_then(|parent| self.world.bodies.get(parent))
                .map_or(Vec3::ZERO, |body| body.linvel()),
        };
        let time = self.clock.time_at(proposal.offset);
        let closing = (other_velocity - impact.velocity).dot(impact.normal);
        let own_view = Collision {
            time,
            surface: Plane {
                point: impact.point,
                normal: impact.normal,
            },
            velocity: impact.velocity,
            filter: CollideFilterInput {
                other: self.surfaces.hittable(impact.collider),
                other_team: other.team,
                passes: own.passes(&other),
                closing,
            },
        };
        let other_view = || Collision {
            time,
            surface: Plane {
                point: impact.point,
                normal: -impact.normal,
            },
            velocity: other_velocity,
            filter: CollideFilterInput {
                other: Hittable::Body(particle),
                other_team: own.team,
                passes: other.passes(&own),
                closing,
            },
        };
        let reports = match impact.contact {
            Contact::Unreported => [None, None],
            _ => [
                Some((particle, own_view)),
                other_body.map(|body| (body, other_view())),
            ],
        };

        let is_rigid = store.is_rigid;
        let mut stays = false;
        if matches!(impact.contact, Contact::Solid | Contact::Unreported) {
            stays = self.bounce(particle, other_body, impact, proposal, closing);
            proposal.spent += BOUNCE_COST;
        }
        if is_rigid && impact.contact != Contact::Passing {
            for body in other_body.into_iter().chain([particle]) {
                self.bodies.stores[body.system].allow_sleep(
                    body.slot as usize,
                    &self.program.bodies[body.system],
                    self.world,
                );
            }
        }
        Some(SolvedImpact {
            reports,
            other_body,
            stays,
        })
    }

    /// Puts the body at the contact and exchanges the impulse, at the velocities that both sides
    /// have now, so that each of fifty pellets pushes a crate less than the last. Returns true if
    /// the body must stay there.
    fn bounce(
        &mut self,
        particle: BodyRef,
        struck: Option<BodyRef>,
        impact: &Impact,
        &Proposal { offset, spent, .. }: &Proposal,
        closing: f32,
    ) -> bool {
        let slot = particle.slot as usize;
        let body = &self.program.bodies[particle.system];
        let clock = self.clock;
        let Some(collider) = self.world.colliders.get(impact.collider) else {
            return false;
        };
        let restitution = body.system.restitution.max(collider.restitution());
        let friction = body.system.friction.midpoint(collider.friction());
        let parent = collider.parent();
        let other_body = parent.and_then(|parent| self.world.bodies.get(parent));
        let is_rigid = self.bodies.stores[particle.system].is_rigid;
        if !is_rigid && other_body.is_none_or(|body| body.is_fixed() && !body.is_moving()) {
            let motion = &mut self.bodies.stores[particle.system].motion[slot];
            motion.position = impact.position + impact.normal * SKIN;
            motion.velocity = rebound(motion.velocity, impact.normal, restitution, friction)
                .clamp_length_max(TOP_SPEED);
            return false;
        }
        let is_dynamic = other_body.is_some_and(|body| body.is_dynamic());
        // How far the other went on after the hit, in rapier's step.
        let mut overrun = impact.shift * (1.0 - offset.max(-clock.dt) / clock.dt);

        // rapier knows nothing of what a body that is held back from a crowd touches, however
        // gently.
        let is_crowded = self.bodies.stores[particle.system].has(slot, flag::CROWDED);
        let is_gentle = closing * clock.dt <= TOUCH_GAP;
        let rests = is_crowded
            && (impact.contact == Contact::Unreported || (is_gentle && restitution == 0.0));
        let (is_fast, restitution) = if rests {
            (false, 0.0)
        } else {
            (!is_gentle || !impact.is_new, restitution)
        };
        if let Some(struck) = struck.filter(|_| is_rigid && is_fast) {
            let store = &self.bodies.stores[struck.system];
            self.put_back(
                struck,
                store.motion[struck.slot as usize].position - overrun,
                offset,
            );
            overrun = Vec3::ZERO;
        }
        // Something dynamic moves off at its new velocity only in the next step, so the body waits
        // for it. One that waits is carried clear of what would otherwise run over it.
        let stays = is_rigid || is_dynamic;
        let clear = impact.position
            + impact.normal
                * (SKIN
                    + if stays {
                        overrun.dot(impact.normal).max(0.0)
                    } else {
                        0.0
                    });
        if !is_rigid {
            self.bodies.stores[particle.system].motion[slot].position = clear;
        } else if rests && spent < MOST_SLIDES * (BOUNCE_COST + 1) {
            self.bodies.stores[particle.system].slide(slot, clear, impact.normal, self.world);
        } else if is_fast || is_crowded {
            self.put_back(particle, clear, offset);
        }

        let store = &mut self.bodies.stores[particle.system];
        let mut own = match store.rigid_body(slot, self.world) {
            Some(rigid) => {
                ContactBody::of_body(rigid, impact.point - impact.position + rigid.translation())
            }
            None => ContactBody::point_mass(body.mass, store.motion[slot].velocity),
        };
        let other_body = parent.and_then(|parent| self.world.bodies.get(parent));
        let mut other = other_body.map_or(ContactBody::FIXED, |body| {
            ContactBody::of_body(body, impact.point + overrun)
        });
        exchange_impulse(&mut own, &mut other, impact.normal, restitution, friction);
        // Struck on a corner, its centre flies on. rapier could not stop one that would be through
        // in a step.
        if is_rigid
            && (other.point_velocity() - own.velocity).dot(impact.normal) * clock.dt
                > body.radius * store.motion[slot].scale
        {
            own.arm = Vec3::ZERO;
            exchange_impulse(&mut own, &mut other, impact.normal, restitution, 0.0);
        }
        if let Some(other_body) = parent
            .filter(|_| is_dynamic)
            .and_then(|parent| self.world.bodies.get_mut(parent))
        {
            other.apply_to(other_body);
        }
        if let Some(rigid) = store.rigid_body_mut(slot, self.world) {
            own.apply_to(rigid);
        }
        store.take_impulse(slot, &own);
        struck.into_iter().for_each(|struck| {
            self.bodies.stores[struck.system].take_impulse(struck.slot as usize, &other)
        });
        stays && !is_rigid
    }

    fn put_back(&mut self, body: BodyRef, position: Vec3, offset: f32) {
        let store = &mut self.bodies.stores[body.system];
        store.put_back(body.slot as usize, position, offset, self.clock, self.world);
        store
            .handles
            .get(body.slot as usize)
            .iter()
            .for_each(|handles| self.motions.halt(handles.collider));
    }
}
