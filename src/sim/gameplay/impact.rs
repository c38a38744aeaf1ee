//! The physics of a body's hit: where both sides are put, and the impulse between them.

use glam::Vec3;
use rapier3d::prelude::PhysicsWorld;

use crate::collision::{
    Coefficients, ColliderMotions, ContactBody, Hittable, HostBody, Impulse, Surfaces, TOUCH_GAP,
    exchange_impulse, fit_for_contact, rebound, whole_collider,
};
use crate::math::{Clock, TOP_SPEED};
use crate::program::{BodyRef, Program};
use crate::sim::bodies::{Bodies, Contact, Impact, Progress, Proposal, flag};
use crate::sim::plays::{Plane, Plays};
use crate::sim::rules::{CollideFilterInput, Collision};

pub(super) struct ImpactSolver<'a> {
    pub program: &'a Program,
    pub clock: &'a Clock,
    pub plays: &'a Plays,
    pub surfaces: &'a Surfaces,
    pub world: &'a mut PhysicsWorld,
    pub bodies: &'a mut Bodies,
    pub motions: &'a mut ColliderMotions,
    pub impulses: &'a mut Vec<Impulse>,
}

pub(super) struct SolvedImpact {
    /// The hit as the body sees it and, if what it hit is a body too, as that one does. Either may
    /// go unreported.
    pub reports: [Option<(BodyRef, Collision)>; 2],
    pub other_body: Option<BodyRef>,
    /// If that other body has been given a new path, how far it has got with its step.
    pub other_progress: Option<Progress>,
}

impl ImpactSolver<'_> {
    /// `None` if the hit no longer happens.
    #[inline]
    pub fn solve(&mut self, proposal: &mut Proposal, impact: &Impact) -> Option<SolvedImpact> {
        let particle = proposal.body;
        let slot = particle.slot as usize;
        let store = &self.bodies.stores[particle.system];
        let handle = whole_collider(impact.collider);
        let motion = *self.motions.get(handle);
        // What it would have hit has ended or been turned aside, or has already told it of this
        // same hit.
        let has_turned_aside = motion.shift != impact.shift && !impact.is_on_the_way;
        let is_stale =
            has_turned_aside || (impact.is_new && store.is_touching(slot, impact.collider));
        let collider = self.world.colliders.get(handle).filter(|_| !is_stale)?;

        let own = store.records[slot].filter_data(
            particle.system,
            &self.program.bodies[particle.system],
            self.plays,
        );
        let other = self
            .surfaces
            .filter_data_for(&own, handle, collider, self.program)?;
        let other = self.surfaces.at_triangle(other, handle, impact.triangle);
        let other_body = self
            .surfaces
            .particle(impact.collider)
            .map(|rigid| rigid.particle);
        let dt = self.clock.dt;
        let other_velocity = match (impact.contact, other_body) {
            (Contact::Solved, _) => {
                self.motions
                    .velocity_before(impact.collider, impact.point, self.world, dt)
            }
            (_, Some(body)) => self.bodies.stores[body.system].motion[body.slot as usize].velocity,
            (_, None) => motion.pace(impact.point, proposal.offset / dt) / dt,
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
                other: self.surfaces.hittable(handle),
                triangle: impact.triangle,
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
                triangle: None,
                other_team: own.team,
                passes: other.passes(&own),
                closing,
            },
        };
        let is_repeat = impact.contact == Contact::Passing
            && self.program.bodies[particle.system].pierces_each_tag_once
            && other
                .tag
                .is_some_and(|tag| !self.bodies.stores[particle.system].pierce_tag(slot, tag));
        let reports = match impact.contact {
            _ if is_repeat => [None, None],
            Contact::Unreported | Contact::Emerging | Contact::Parting => [None, None],
            Contact::Passing | Contact::Solid | Contact::Buried | Contact::Solved => [
                Some((particle, own_view)),
                other_body.map(|body| (body, other_view())),
            ],
        };

        let handles = *self.bodies.stores[particle.system].handles.get(slot);
        let mut other_progress = None;
        if matches!(impact.contact, Contact::Solid | Contact::Unreported) {
            let mut coefficients =
                Coefficients::between(&self.program.bodies[particle.system].system, collider);
            if impact.contact == Contact::Unreported && closing * dt <= TOUCH_GAP {
                coefficients.restitution = 0.0;
            }
            proposal.progress.spent += Progress::BOUNCE;
            let is_free = handles.is_none() && self.program.bodies[particle.system].plane.is_none();
            let is_scenery = motion.is_still()
                && collider.parent().is_none()
                && self.surfaces.tag_of_mirror(handle).is_none();
            if is_free && is_scenery {
                self.bounce_off_scenery(particle, impact, coefficients);
            } else {
                other_progress = self.bounce(proposal, other_body, impact, coefficients, closing);
            }
        }
        let is_solid = !matches!(
            impact.contact,
            Contact::Passing | Contact::Emerging | Contact::Parting
        );
        if let Some(handles) = handles.filter(|_| is_solid) {
            fit_for_contact(handles, impact.collider, self.world);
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
            other_progress,
        })
    }

    /// The commonest bounce: a `Swept` body, off something that cannot move.
    #[inline]
    fn bounce_off_scenery(
        &mut self,
        particle: BodyRef,
        impact: &Impact,
        coefficients: Coefficients,
    ) {
        let motion = &mut self.bodies.stores[particle.system].motion[particle.slot as usize];
        motion.position = impact.clear;
        motion.velocity =
            rebound(motion.velocity, impact.normal, coefficients).clamp_length_max(TOP_SPEED);
    }

    /// Puts the body at the contact and exchanges the impulse, at the velocities that both sides
    /// have now, so that each of fifty pellets pushes a crate less than the last. Returns the
    /// progress of `struck` if that is given a new path too.
    fn bounce(
        &mut self,
        proposal: &mut Proposal,
        struck: Option<BodyRef>,
        impact: &Impact,
        coefficients: Coefficients,
        closing: f32,
    ) -> Option<Progress> {
        let Proposal {
            body: particle,
            offset,
            ..
        } = *proposal;
        let slot = particle.slot as usize;
        let body = &self.program.bodies[particle.system];
        let dt = self.clock.dt;
        let motion = *self.motions.get(impact.collider);
        let share = (offset / dt).max(-1.0);
        let parent = self.world.colliders.get(impact.collider)?.parent();

        // The host's body stands where the step has left it, and a particle's where its own path
        // has.
        let point_now = match struck {
            Some(struck) => {
                let then = self.world.colliders.get(impact.collider)?.translation()
                    - motion.shift * (1.0 - share);
                impact.point - then
                    + self.bodies.stores[struck.system].motion[struck.slot as usize].position
            }
            None => impact.point + motion.carry(impact.point, share, 1.0),
        };
        let mut pushed = parent.and_then(|parent| HostBody::at(parent, point_now, self.world));
        // A fixed body that has a velocity is a conveyor.
        let fixed = parent
            .and_then(|parent| self.world.bodies.get(parent))
            .filter(|body| body.is_fixed());
        let belt = fixed.map_or(Vec3::ZERO, |body| body.velocity_at_point(impact.point));
        let mut unyielding = ContactBody::unyielding(belt + motion.pace(impact.point, share) / dt);
        let other = pushed
            .as_mut()
            .map_or(&mut unyielding, |pushed| &mut pushed.contact);
        let store = &self.bodies.stores[particle.system];
        let is_rigid = store.is_rigid;
        let mut own = match store.rigid_body(slot, self.world) {
            Some(rigid) => {
                ContactBody::of_body(rigid, impact.point - impact.position + rigid.translation())
            }
            None => ContactBody::point_mass(body.mass, store.motion[slot].velocity),
        }
        .kept_to(body.plane);

        // One point cannot hold a shape steady as rapier's several would, so it rests as a `Swept`
        // body does.
        if impact.contact == Contact::Unreported && !body.is_ball {
            own.arm = Vec3::ZERO;
            if store.has(slot, flag::CROWDED) {
                own.spin = Vec3::ZERO;
            }
        }

        // rapier's velocities are those at the end of the step. Left in, the fall after the hit
        // would make each bounce higher than the last.
        let fallen = [Some(particle), struck].map(|body| {
            match body.filter(|_| coefficients.restitution > 0.0) {
                Some(body) => self.bodies.stores[body.system].fallen_since(
                    body.slot as usize,
                    offset,
                    self.clock,
                    self.world,
                ),
                None => Vec3::ZERO,
            }
        });
        own.velocity -= fallen[0];
        other.velocity -= fallen[1];
        exchange_impulse(&mut own, other, impact.normal, coefficients);
        // Struck on a corner, its centre flies on. rapier could not stop one that would be through
        // in a step.
        let sinking = (other.point_velocity() - own.velocity).dot(impact.normal) * dt;
        if is_rigid && sinking > body.radius * store.size_of(slot) {
            own.arm = Vec3::ZERO;
            exchange_impulse(
                &mut own,
                other,
                impact.normal,
                Coefficients {
                    friction: 0.0,
                    ..coefficients
                },
            );
        }
        own.velocity += fallen[0];
        other.velocity += fallen[1];
        let handle = whole_collider(impact.collider);
        self.surfaces
            .report_impulse(handle, point_now, other.impulse, self.impulses);

        if let Some(struck) = struck {
            self.bodies.stores[struck.system].take_impulse(struck.slot as usize, other);
        }
        pushed.iter().for_each(|pushed| pushed.apply(self.world));
        let store = &mut self.bodies.stores[particle.system];
        store.take_impulse(slot, &own);
        let Some(rigid) = store.rigid_body_mut(slot, self.world) else {
            store.motion[slot].position = impact.clear;
            proposal.progress.coasts |= pushed.is_some();
            return None;
        };
        own.apply_to(rigid);

        // Two particles that meet gently are left where rapier has put them, so that a pile stays
        // quiet.
        if struck.is_some()
            && impact.is_new
            && closing * dt <= TOUCH_GAP
            && !proposal.progress.coasts
        {
            return None;
        }
        proposal.progress = Progress {
            spent: proposal.progress.spent,
            ..self.redirect(particle, impact.clear, offset)
        };
        let then =
            self.world.colliders.get(impact.collider)?.translation() - motion.shift * (1.0 - share);
        struck.map(|struck| self.redirect(struck, then, offset))
    }

    /// Has a `Rigid` body coast from `position` for the rest of the step.
    fn redirect(&mut self, body: BodyRef, position: Vec3, offset: f32) -> Progress {
        let slot = body.slot as usize;
        let store = &mut self.bodies.stores[body.system];
        store.redirect(slot, position, offset);
        store.publish_path(
            slot,
            (position, offset),
            self.clock,
            self.world,
            self.motions,
        );
        store.progress(slot)
    }
}
