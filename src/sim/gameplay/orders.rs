//! `Steer` and `Stick`, which change a body's path from the very moment at which they run.

use glam::{Quat, Vec3};

use super::GameplayRules;
use crate::collision::{ColliderMotions, Hittable};
use crate::defs::{Aim, Steer};
use crate::program::{BodyRef, CompiledAction, GameplayOp, Op, ParticleRef, Program};
use crate::sim::bodies::{
    Carriers, CourseChange, NewHeading, Order, Outcome, Progress, Proposal, ProposalQueue,
    TimedOrder,
};
use crate::sim::plays::ActionContext;
use crate::sim::steering::TargetFinder;
use crate::sim::world_view::WorldView;

/// Seconds that cover the rounding of an offset into the step.
const SAME_MOMENT: f32 = 1e-7;

impl GameplayRules<'_> {
    pub(super) fn steer(&mut self, steer: &Steer, context: &ActionContext) {
        let Some(body) = self.living_subject(context) else {
            return;
        };
        let turn = steer.turn.unwrap_or(0.0).to_radians();
        let pitch = steer.pitch.unwrap_or(0.0).to_radians();
        let heading = match steer.aim {
            Some(aim) => {
                let up = context.site.rotation * Vec3::Y;
                let turned =
                    Quat::from_axis_angle(up, -turn) * self.direction_of(aim, body, context);
                let right = turned
                    .cross(up)
                    .normalize_or(context.site.rotation * Vec3::X);
                Some(NewHeading::Toward(
                    Quat::from_axis_angle(right, pitch) * turned,
                ))
            }
            None => steer
                .turn
                .or(steer.pitch)
                .map(|_| NewHeading::By { turn, pitch }),
        };
        let scale = self.bodies.stores[body.system].motion[body.slot as usize].scale;
        let change = CourseChange {
            speed: steer.speed.map(|speed| speed * scale),
            heading,
            over: steer.over,
        };
        if self.has_come_to(body, context.time) {
            self.change_course(body, &change, self.env.clock.offset(context.time));
        } else {
            self.bodies.orders.push(TimedOrder {
                time: context.time,
                body,
                order: Order::Steer(change),
            });
        }
    }

    /// It always waits, since only the phase that takes hits knows how colliders have moved.
    pub(super) fn stick(&mut self, context: &ActionContext) {
        let on = context
            .other
            .and_then(|other| other.hittable(self.env.program));
        if let Some((body, on)) = self.living_subject(context).zip(on) {
            self.bodies.orders.push(TimedOrder {
                time: context.time,
                body,
                order: Order::Stick(on),
            });
        }
    }

    fn living_subject(&self, context: &ActionContext) -> Option<BodyRef> {
        match context.subject? {
            ParticleRef::Body(body) => self.bodies.slot_of(body).map(|_| body),
            ParticleRef::Sprite(_) => None,
        }
    }

    fn direction_of(&self, aim: Aim, body: BodyRef, context: &ActionContext) -> Vec3 {
        let site = context.site;
        let forward = site.direction();
        let direction = match aim {
            Aim::Forward | Aim::Outward => forward,
            Aim::Back => -forward,
            Aim::Reflect => context
                .surface
                .map_or(site.velocity, |plane| site.velocity.reflect(plane.normal)),
            Aim::Target => {
                let position = self.bodies.position_at(body, context.time, self.env.clock);
                self.target_of(context)
                    .map_or(forward, |target| target - position)
            }
            Aim::Local { direction } => site.rotation * direction,
            Aim::World { direction } => direction,
        };
        direction.normalize_or(forward)
    }

    fn target_of(&self, context: &ActionContext) -> Option<Vec3> {
        let view = WorldView {
            world: self.world,
            program: self.env.program,
            surfaces: self.surfaces,
            plays: self.env.plays,
            clock: self.env.clock,
        };
        let finder = TargetFinder {
            view,
            host: self.targets,
        };
        context.target.or_else(|| {
            Some(
                finder
                    .locate(
                        view.plays[context.play].target?,
                        context.time,
                        &self.bodies.stores,
                    )?
                    .0,
            )
        })
    }

    /// Whether a living body's path is known as far as `time`.
    fn has_come_to(&self, body: BodyRef, time: f64) -> bool {
        let clock = self.env.clock;
        let store = &self.bodies.stores[body.system];
        let slot = body.slot as usize;
        let known = if self.bodies.has_flown(body) {
            // The rules of a hit in the step before are given the start of this one.
            store.swept_until(slot, clock).max(0.0)
        } else {
            store.path_start(slot, clock)
        };
        clock.offset(time) <= known + SAME_MOMENT
    }

    /// Whether a body has been halted at this moment, as it is in the rules of its own hit.
    fn stands_at(&self, body: BodyRef, offset: f32) -> bool {
        let until = self.bodies.stores[body.system].swept_until(body.slot as usize, self.env.clock);
        (until.max(0.0) - offset).abs() <= SAME_MOMENT
    }

    /// Carries out an order, `offset` seconds into the step, for a living body.
    pub(super) fn obey(
        &mut self,
        body: BodyRef,
        order: Order,
        offset: f32,
        motions: &ColliderMotions,
    ) {
        match order {
            Order::Steer(change) => self.change_course(body, &change, offset),
            Order::Stick(on) => self.attach(body, on, offset, motions),
        }
    }

    fn change_course(&mut self, body: BodyRef, change: &CourseChange, offset: f32) {
        let clock = self.env.clock;
        let slot = body.slot as usize;
        if self.bodies.stores[body.system].is_stuck(slot) {
            return;
        }
        let span = if self.bodies.has_flown(body) {
            [
                clock.start + f64::from(self.rewind(body, offset)),
                clock.end,
            ]
        } else {
            [clock.start + f64::from(self.bodies.stores[body.system].path_start(slot, clock)); 2]
        };
        let system = &self.env.program.bodies[body.system];
        self.bodies.stores[body.system].change_course(slot, change, span, system, self.world);
    }

    fn attach(&mut self, body: BodyRef, on: Hittable, offset: f32, motions: &ColliderMotions) {
        let offset = self.rewind(body, offset);
        let carriers = Carriers {
            world: self.world,
            motions,
            clock: self.env.clock,
        };
        if self.bodies.attach(body, on, offset, carriers) {
            self.bodies.stores[body.system].leave_world(
                body.slot as usize,
                self.surfaces,
                self.world,
            );
        }
    }

    /// Takes a body back to a moment of its flight, to go on from there. Returns the moment.
    pub(super) fn rewind(&mut self, body: BodyRef, offset: f32) -> f32 {
        let system = &self.env.program.bodies[body.system];
        self.bodies.redirected.push(body);
        self.bodies.stores[body.system].rewind(
            body.slot as usize,
            offset,
            system,
            self.world.gravity,
            self.env.clock,
        )
    }

    /// Carries out the orders that are due, and queues the rest of this step's, and the sweeps of
    /// the bodies that have been redirected.
    #[inline]
    pub(super) fn take_orders(&mut self, queue: &mut ProposalQueue, motions: &ColliderMotions) {
        if !(self.bodies.orders.is_empty() && self.bodies.redirected.is_empty()) {
            self.sort_out_orders(queue, motions);
        }
    }

    fn sort_out_orders(&mut self, queue: &mut ProposalQueue, motions: &ColliderMotions) {
        let clock = self.env.clock;
        for index in 0..self.bodies.orders.len() {
            let timed @ TimedOrder { time, body, order } = self.bodies.orders[index];
            let offset = clock.offset(time);
            if self.bodies.slot_of(body).is_none() {
                continue;
            } else if !self.bodies.has_flown(body) {
                self.bodies.next_orders.push(timed);
            } else if self.stands_at(body, offset) {
                self.obey(body, order, offset, motions);
            } else {
                let outcome = Outcome::Order(order);
                queue.push_later(Proposal {
                    offset,
                    body,
                    outcome,
                    progress: Progress::default(),
                });
            }
        }
        self.bodies.orders.clear();
        for body in self.bodies.redirected.drain(..) {
            let store = &self.bodies.stores[body.system];
            let slot = body.slot as usize;
            queue.push_later(Proposal {
                offset: store.swept_until(slot, clock),
                body,
                outcome: Outcome::Resume,
                progress: store.progress(slot),
            });
        }
    }
}

/// Whether running an action may run a `Steer` at once.
pub(super) fn steers(action: &CompiledAction, program: &Program) -> bool {
    match &action.op {
        Op::Gameplay(GameplayOp::Steer(_)) => true,
        Op::All(parts) | Op::OneOf(parts) => parts
            .iter()
            .any(|&part| steers(program.action(part), program)),
        _ => false,
    }
}
