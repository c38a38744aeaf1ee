//! The physics of a hit between two bodies, of which at least one is `hittable`.

use glam::Vec3;

use super::GameplayRules;
use crate::collision::{Coefficients, ContactBody, Hittable, exchange_impulse, impact_speed};
use crate::program::BodyRef;
use crate::sim::bodies::{Meeting, push_within_plane};
use crate::sim::plays::Plane;
use crate::sim::rules::{CollideFilterInput, Collision};

/// One of the two, at the moment that they meet.
#[derive(Clone, Copy)]
struct Side {
    body: BodyRef,
    /// From the other toward it.
    normal: Vec3,
    contact: ContactBody,
    /// What it had before the impulse.
    velocity: Vec3,
    mass: f32,
    /// The metres to leave between it and the other.
    skin: f32,
    can_give_way: bool,
}

impl GameplayRules<'_> {
    /// Gives the impulse of a meeting `offset` seconds into the step, and returns what each side is
    /// to be told.
    pub(super) fn meet(
        &mut self,
        body: BodyRef,
        meeting: &Meeting,
        offset: f32,
    ) -> [Option<(BodyRef, Collision)>; 2] {
        let program = self.env.program;
        let pair = [body, meeting.other];
        let mut sides =
            [(body, meeting.normal), (meeting.other, -meeting.normal)].map(|(body, normal)| {
                self.side(
                    body,
                    Plane {
                        point: meeting.point,
                        normal,
                    },
                    offset,
                )
            });
        let [own, other] = &sides;
        let closing =
            (other.contact.point_velocity() - own.contact.point_velocity()).dot(meeting.normal);
        let is_new = !self.bodies.are_touching(pair, program);
        let pressing = self.pressing(body) + self.pressing(meeting.other);
        let is_reported =
            is_new || (!meeting.passes && closing > impact_speed(pressing, self.env.clock.dt));
        if is_new {
            self.bodies.mark_met(pair, program);
        }
        let (moment, drift) = self.first_shared_moment(&sides, offset);
        if !meeting.passes {
            let [one, other] = pair.map(|body| &program.bodies[body.system].system);
            let mut coefficients = Coefficients::between_bodies(one, other);
            if !is_reported {
                coefficients.restitution = 0.0;
            }
            self.bounce_apart(&mut sides, coefficients, is_reported);
            self.send_on(&sides, meeting.depth, [offset, moment], drift);
        }
        if !is_reported {
            return [None, None];
        }
        let filter_data = pair.map(|body| {
            let record = &self.bodies.stores[body.system].records[body.slot as usize];
            record.filter_data(body.system, &program.bodies[body.system], self.env.plays)
        });
        [[0, 1], [1, 0]].map(|[own, other]| {
            let collision = Collision {
                time: self.env.clock.time_at(offset),
                surface: Plane {
                    point: meeting.point + drift,
                    normal: sides[own].normal,
                },
                velocity: sides[own].velocity,
                filter: CollideFilterInput {
                    other: Hittable::Body(pair[other]),
                    triangle: None,
                    other_team: filter_data[other].team,
                    passes: filter_data[own].passes(&filter_data[other]),
                    closing,
                },
            };
            Some((pair[own], collision))
        })
    }

    fn side(&self, body: BodyRef, surface: Plane, offset: f32) -> Side {
        let clock = self.env.clock;
        let store = &self.bodies.stores[body.system];
        let system = &self.env.program.bodies[body.system];
        let slot = body.slot as usize;
        let leg = store.last_leg(slot, clock);
        let arm = surface.point - leg.position(leg.share_at(offset).min(1.0));
        let velocity = store.velocity_after(slot, offset, system, self.world.gravity, clock)
            - store.fallen_since(slot, offset, clock, self.world);
        let mut contact = match store.rigid_body(slot, self.world) {
            Some(rigid) => ContactBody::of_body(rigid, rigid.translation() + arm),
            None => {
                let mass = if store.is_stuck(slot) {
                    f32::INFINITY
                } else {
                    system.mass
                };
                let mut contact = ContactBody::point_mass(mass, velocity);
                contact.spin = store.solid_spin(slot, system);
                contact.arm = arm;
                contact
            }
        };
        contact.velocity = velocity;
        Side {
            body,
            normal: surface.normal,
            contact: contact.kept_to(system.plane),
            velocity,
            mass: system.mass,
            skin: store
                .cast_shape(slot, system, store.motion[slot].scale)
                .skin(surface.point),
            can_give_way: store.can_give_way(slot),
        }
    }

    /// The most that can be accelerating a body.
    fn pressing(&self, body: BodyRef) -> f32 {
        let scale = self.bodies.stores[body.system].motion[body.slot as usize].scale;
        self.env.program.bodies[body.system].strongest_accel(self.world.gravity) * scale
    }

    /// A body that was born late may meet another in the step before, which is over for that one.
    /// It is then carried along to the start of this one. Returns that moment, and how far it goes.
    fn first_shared_moment(&self, sides: &[Side; 2], offset: f32) -> (f32, Vec3) {
        let began = |side: &Side| {
            self.bodies.stores[side.body.system]
                .last_leg(side.body.slot as usize, self.env.clock)
                .span[0]
        };
        match sides.iter().find(|side| began(side) > offset) {
            Some(later) => (began(later), later.velocity * (began(later) - offset)),
            None => (offset, Vec3::ZERO),
        }
    }

    fn bounce_apart(
        &self,
        [own, other]: &mut [Side; 2],
        coefficients: Coefficients,
        is_impact: bool,
    ) {
        let is_cornered = |side: &Side| {
            self.bodies.stores[side.body.system].is_rigid
                && !self.env.program.bodies[side.body.system].is_ball
        };
        // One point cannot hold a shape steady, so it rests as a `Swept` body does.
        for side in [&mut *own, &mut *other]
            .into_iter()
            .filter(|side| !is_impact && is_cornered(side))
        {
            side.contact.arm = Vec3::ZERO;
            side.contact.spin = Vec3::ZERO;
        }
        exchange_impulse(
            &mut own.contact,
            &mut other.contact,
            own.normal,
            coefficients,
        );
        // Struck on a corner, its centre would fly on into the other, which rapier cannot see.
        if is_cornered(own) || is_cornered(other) {
            for side in [&mut *own, &mut *other]
                .into_iter()
                .filter(|side| is_cornered(side))
            {
                side.contact.arm = Vec3::ZERO;
            }
            let stop = Coefficients {
                friction: 0.0,
                restitution: 0.0,
            };
            exchange_impulse(&mut own.contact, &mut other.contact, own.normal, stop);
        }
    }

    /// Gives both their new velocities. The lighter is put clear of the other and redirected. The
    /// heavier keeps its path for this step if the hit would barely change it.
    fn send_on(&mut self, sides: &[Side; 2], depth: f32, [offset, moment]: [f32; 2], drift: Vec3) {
        let clock = self.env.clock;
        let rank = |side: &Side| (!side.can_give_way, side.mass);
        let lighter = &sides[usize::from(rank(&sides[1]) < rank(&sides[0]))];
        for side in sides {
            let body = side.body;
            let slot = body.slot as usize;
            let system = &self.env.program.bodies[body.system];
            let gain = side.contact.velocity - side.velocity;
            let is_lighter = body == lighter.body;
            let strays = gain.length() * (clock.dt - moment) > lighter.skin / 2.0;
            if side.can_give_way && (is_lighter || strays) {
                let is_early = self.rewind(body, offset) < moment;
                let store = &mut self.bodies.stores[body.system];
                if is_early {
                    store.motion[slot].position += drift;
                    store.halt(slot, moment);
                }
                if is_lighter {
                    // A longer push might take its centre through a wall.
                    let most = store
                        .cast_shape(slot, system, store.motion[slot].scale)
                        .thickness()
                        / 2.0;
                    store.motion[slot].position +=
                        push_within_plane(system, side.normal * (depth.min(most) + side.skin));
                }
            }
            if gain.is_finite() && side.contact.spin.is_finite() {
                let store = &mut self.bodies.stores[body.system];
                store.set_velocity(slot, store.motion[slot].velocity + gain, self.world);
                if let Some(rigid) = store.rigid_body_mut(slot, self.world) {
                    rigid.set_angvel(side.contact.spin, true);
                    store.spin.set(slot, side.contact.spin);
                }
            }
        }
    }
}
