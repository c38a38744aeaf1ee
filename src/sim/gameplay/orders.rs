//! `Steer` and `Stick`, which change a body's path from the very moment at which they run.

use glam::Vec3;

use super::GameplayRules;
use crate::collision::{ColliderMotions, Hittable};
use crate::math::Key;
use crate::program::{
    BodyRef, CompiledAction, CompiledSteer, GameplayOp, Op, ParticleRef, Program,
};
use crate::sim::bodies::{
    Carriers, CourseChange, NewHeading, Order, Outcome, Progress, Proposal, ProposalQueue,
    TimedOrder,
};
use crate::sim::emit::{Shooter, direction_of, turn_and_pitch};
use crate::sim::plays::ActionContext;
use crate::sim::rules::Interpreter;

/// Seconds that cover the rounding of an offset into the step.
const SAME_MOMENT: f32 = 1e-7;

impl GameplayRules<'_> {
    /// Gives `None` if there is no body to steer, or a formula gives no number.
    pub(super) fn steer(
        &mut self,
        steer: &CompiledSteer,
        context: &ActionContext,
        key: Key,
    ) -> Option<()> {
        let body = self.living_subject(context)?;
        let motion = self.bodies.stores[body.system].motion[body.slot as usize];
        let mut evaluator = self.evaluator(context, key);
        let speed = evaluator
            .optional(steer.speed.as_ref())?
            .map(|speed| speed * motion.scale);
        let turn = evaluator.optional(steer.turn.as_ref())?;
        let pitch = evaluator.optional(steer.pitch.as_ref())?;
        let over = evaluator.number(&steer.over)?;
        let is_turned = turn.or(pitch).is_some();
        let [turn, pitch] = [turn, pitch].map(Option::unwrap_or_default);
        let heading = match steer.aim {
            Some(aim) => {
                let shooter = Shooter {
                    position: self.bodies.position_at(body, context.time, self.env.clock),
                    speed: speed.unwrap_or(motion.velocity.length()),
                    inherited: Vec3::ZERO,
                };
                let direction = direction_of(aim, shooter, context, self.target_of(context));
                let rotation = turn_and_pitch(direction, context.site.rotation, turn, pitch);
                Some(NewHeading::Toward(rotation * direction))
            }
            None => is_turned.then(|| NewHeading::By {
                turn: turn.to_radians(),
                pitch: pitch.to_radians(),
            }),
        };
        let change = CourseChange {
            speed,
            heading,
            over,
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
        Some(())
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
        let store = &mut self.bodies.stores[body.system];
        let slot = body.slot as usize;
        let offset = store.rewind(slot, offset, system, self.world.gravity, self.env.clock);
        self.bodies
            .redirected
            .push((body, *store.redirects.get(slot)));
        offset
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
        for (body, redirects) in self.bodies.redirected.drain(..) {
            let store = &self.bodies.stores[body.system];
            let slot = body.slot as usize;
            if *store.redirects.get(slot) != redirects {
                continue;
            }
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
