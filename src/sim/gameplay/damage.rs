//! `Damage`, and the end of a body that has no health left.

use super::GameplayRules;
use crate::collision::Hittable;
use crate::defs::Cause;
use crate::program::{BodyRef, Name};
use crate::sim::events::EventKind;
use crate::sim::plays::ActionContext;

impl GameplayRules<'_> {
    /// Sends the signal `name`, and hurts the other thing of the context if that is a living body.
    pub(super) fn damage(&mut self, name: Name, amount: f32, context: &ActionContext) {
        let program = self.env.program;
        self.env
            .report_at(EventKind::signal(name, amount, context, program), context);
        if let Some(Hittable::Body(victim)) =
            context.other.and_then(|other| other.hittable(program))
            && let Some(slot) = self.bodies.slot_of(victim)
        {
            self.bodies.stores[victim.system].hurt(slot, &program.bodies[victim.system], amount);
            // The credit comes with the context, so it outlasts the particle that began this.
            self.kill_if_out_of_health(victim, context.time, self.env.plays[context.play].owner);
        }
    }

    pub fn kill_if_out_of_health(&mut self, victim: BodyRef, time: f64, by: Option<u64>) {
        let body = &self.env.program.bodies[victim.system];
        if let Some(slot) = self.bodies.slot_of(victim)
            && self.bodies.stores[victim.system].is_out_of_health(slot, body)
        {
            self.end_with_credit(victim, time, Cause::Killed, by, None);
        }
    }
}
