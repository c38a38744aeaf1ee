//! A body's hit: the impulse, and then the events and rules of both sides.

use glam::Vec3;
use rapier3d::prelude::ColliderHandle;

use super::Step;
use super::triggers::{CollideFilterInput, Collision, Other};
use crate::collision::{ContactBody, SKIN, TOUCH_GAP, Thing, exchange_impulse, rebound};
use crate::math::TOP_SPEED;
use crate::program::ParticleRef;
use crate::sim::bodies::{Contact, Impact, Proposal, flag};
use crate::sim::plays::Plane;

/// What a bounce takes from a body's allowance of hits in a step, where passing through something takes 1.
const BOUNCE_COST: u32 = 63;
/// A held-back body that has slid along this many surfaces in a step is wedged, and stops at the next.
const MOST_SLIDES: u32 = 2;

impl Step<'_> {
    /// Returns true if the body is to go no farther in this step.
    pub(super) fn impact(&mut self, proposal: &mut Proposal, particle: ParticleRef, impact: &Impact) -> bool {
        let (state, slot) = (&*self.state, particle.slot as usize);
        let store = &state.bodies[particle.system as usize];
        // What it would have hit has ended or been stopped, or has already told it of this same hit.
        let is_stale = state.motions.shift(impact.collider) != impact.shift
            || (impact.is_new && store.is_touching(slot, impact.collider))
            || (store.is_rigid && store.has(slot, flag::HALTED) && impact.contact != Contact::Solved);
        let Some(collider) = self.world.colliders.get(impact.collider).filter(|_| !is_stale) else { return false };

        let (own, other) = (
            self.filter_data_of(particle),
            state.surfaces.filter_data(impact.collider, collider.is_sensor(), self.program),
        );
        let victim = state.surfaces.particle(impact.collider).map(|rigid| rigid.particle);
        let other_velocity = match (impact.contact, collider.parent()) {
            (Contact::Solved, Some(parent)) => state.motions.velocity_before(parent).unwrap_or_default(),
            (_, parent) => {
                parent.and_then(|parent| self.world.bodies.get(parent)).map_or(Vec3::ZERO, |body| body.linvel())
            }
        };
        let (time, closing) =
            (state.clock.time_at(proposal.offset), (other_velocity - impact.velocity).dot(impact.normal));
        let seen_as = |body: ParticleRef, team| Other::Body { system: body.system, team };
        let collision = Collision {
            time,
            surface: Plane { point: impact.point, normal: impact.normal },
            velocity: impact.velocity,
            thing: state.surfaces.thing(impact.collider, self.program),
            meeting: CollideFilterInput {
                other: victim.map_or(Other::Collider(impact.collider), |victim| seen_as(victim, other.team)),
                passes: own.passes(&other),
                closing,
            },
        };
        let return_strike = victim.map(|_| Collision {
            time,
            surface: Plane { point: impact.point, normal: -impact.normal },
            velocity: other_velocity,
            thing: Thing::Particle(self.program.id_of(particle)),
            meeting: CollideFilterInput { other: seen_as(particle, own.team), passes: other.passes(&own), closing },
        });

        let (mut stays, is_rigid) = (false, store.is_rigid);
        if matches!(impact.contact, Contact::Solid | Contact::Unreported) {
            stays = self.bounce(particle, victim, impact, proposal, closing);
            proposal.spent += BOUNCE_COST;
        }
        for body in victim.into_iter().chain([particle]).filter(|_| is_rigid && impact.contact != Contact::Passing) {
            let store = &self.state.bodies[body.system as usize];
            store.allow_sleep(body.slot as usize, &self.program.bodies[body.system as usize], self.world);
        }
        if impact.contact != Contact::Unreported {
            // Both sides are told before either's rules run, since those may end the other.
            let first = self.report_strike(particle, slot, &collision);
            let second = victim
                .zip(return_strike)
                .and_then(|(victim, collision)| self.report_strike(victim, victim.slot as usize, &collision));
            first.into_iter().chain(second).for_each(|mut event| self.run_rules(&mut event));
        }
        self.mark_touching(particle, victim, impact.collider);
        stays
    }

    fn filter_data_of(&self, body: ParticleRef) -> crate::collision::FilterData<'_> {
        let store = &self.state.bodies[body.system as usize];
        store.filter_data(
            body.slot as usize,
            body.system,
            &self.program.bodies[body.system as usize],
            &self.state.plays,
        )
    }

    fn mark_touching(&mut self, particle: ParticleRef, victim: Option<ParticleRef>, collider: ColliderHandle) {
        let Some(slot) = self.state.row_of(particle) else { return };
        let store = &mut self.state.bodies[particle.system as usize];
        store.touch(slot, collider);
        if let Some(((_, own), victim)) = store.handles.get(slot).zip(victim)
            && let Some(slot) = self.state.row_of(victim)
        {
            self.state.bodies[victim.system as usize].touch(slot, own);
        }
    }

    /// Puts the body at the contact and exchanges the impulse, at the velocities that both sides have now, so
    /// that each of fifty pellets pushes a crate less than the last. Returns true if the body must stay there.
    fn bounce(
        &mut self,
        particle: ParticleRef,
        victim: Option<ParticleRef>,
        impact: &Impact,
        &Proposal { offset, spent, .. }: &Proposal,
        closing: f32,
    ) -> bool {
        let (slot, body, clock) =
            (particle.slot as usize, &self.program.bodies[particle.system as usize], self.state.clock);
        let Some(collider) = self.world.colliders.get(impact.collider) else { return false };
        let restitution = body.system.restitution.max(collider.restitution());
        let (friction, parent) = (body.system.friction.midpoint(collider.friction()), collider.parent());
        let other_body = parent.and_then(|parent| self.world.bodies.get(parent));
        let is_rigid = self.state.bodies[particle.system as usize].is_rigid;
        if !is_rigid && other_body.is_none_or(|body| body.is_fixed() && !body.is_moving()) {
            let motion = &mut self.state.bodies[particle.system as usize].motion[slot];
            motion.position = impact.position + impact.normal * SKIN;
            motion.velocity =
                rebound(motion.velocity, impact.normal, restitution, friction).clamp_length_max(TOP_SPEED);
            return false;
        }
        let is_dynamic = other_body.is_some_and(|body| body.is_dynamic());
        // How far the other went on after the hit, in rapier's step.
        let mut overrun = impact.shift * (1.0 - offset.max(-clock.dt) / clock.dt);

        // rapier knows nothing of what a body that is held back from a crowd touches, however gently.
        let is_crowded = self.state.bodies[particle.system as usize].has(slot, flag::CROWDED);
        let is_gentle = closing * clock.dt <= TOUCH_GAP;
        let rests = is_crowded && (impact.contact == Contact::Unreported || (is_gentle && restitution == 0.0));
        let (is_fast, restitution) = if rests { (false, 0.0) } else { (!is_gentle || !impact.is_new, restitution) };
        if let Some(victim) = victim.filter(|_| is_rigid && is_fast) {
            let store = &self.state.bodies[victim.system as usize];
            self.put_back(victim, store.motion[victim.slot as usize].position - overrun, offset);
            overrun = Vec3::ZERO;
        }
        // Something dynamic moves off at its new velocity only in the next step, so the body waits for it. One that
        // waits is carried clear of what would otherwise run over it.
        let stays = is_rigid || is_dynamic;
        let clear =
            impact.position + impact.normal * (SKIN + if stays { overrun.dot(impact.normal).max(0.0) } else { 0.0 });
        if !is_rigid {
            self.state.bodies[particle.system as usize].motion[slot].position = clear;
        } else if rests && spent < MOST_SLIDES * (BOUNCE_COST + 1) {
            self.state.bodies[particle.system as usize].slide(slot, clear, impact.normal, self.world);
        } else if is_fast || is_crowded {
            self.put_back(particle, clear, offset);
        }

        let store = &mut self.state.bodies[particle.system as usize];
        let mut own = match store.rigid_body(slot, self.world) {
            Some(rigid) => ContactBody::of_body(rigid, impact.point - impact.position + rigid.translation()),
            None => ContactBody::point_mass(body.mass, store.motion[slot].velocity),
        };
        let other_body = parent.and_then(|parent| self.world.bodies.get(parent));
        let mut other =
            other_body.map_or(ContactBody::FIXED, |body| ContactBody::of_body(body, impact.point + overrun));
        exchange_impulse(&mut own, &mut other, impact.normal, restitution, friction);
        // Struck on a corner, its centre flies on. rapier could not stop one that would be through in a step.
        if is_rigid
            && (other.point_velocity() - own.velocity).dot(impact.normal) * clock.dt
                > body.radius * store.motion[slot].scale
        {
            own.arm = Vec3::ZERO;
            exchange_impulse(&mut own, &mut other, impact.normal, restitution, 0.0);
        }
        if let Some(other_body) = parent.filter(|_| is_dynamic).and_then(|parent| self.world.bodies.get_mut(parent)) {
            other.apply_to(other_body);
        }
        if let Some(rigid) = store.rigid_body_mut(slot, self.world) {
            own.apply_to(rigid);
        }
        store.take_impulse(slot, &own);
        victim
            .into_iter()
            .for_each(|victim| self.state.bodies[victim.system as usize].take_impulse(victim.slot as usize, &other));
        stays && !is_rigid
    }

    fn put_back(&mut self, body: ParticleRef, position: Vec3, offset: f32) {
        let store = &mut self.state.bodies[body.system as usize];
        store.put_back(body.slot as usize, position, offset, &self.state.clock, self.world);
        store.handles.get(body.slot as usize).iter().for_each(|handles| self.state.motions.halt(handles.1));
    }
}
