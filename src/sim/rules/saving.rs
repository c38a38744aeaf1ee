//! Saves the timers and rules that have yet to run.

use super::{Layer, Scheduler, TriggerEvent};
use crate::defs::Trigger;
use crate::program::ParticleRef;
use crate::save::{self, require};
use crate::sim::SimState;
use crate::sim::emit::Timer;
use crate::sim::plays::ActionContext;
use crate::sim::saving::{Loaded, Persist, Reader, Writer};

impl Scheduler {
    /// Adds to the two lists, and returns its budget.
    pub fn save(
        &self,
        writer: &mut Writer<'_>,
        saved_timers: &mut Vec<save::Timer>,
        saved_rules: &mut Vec<save::WaitingRule>,
    ) -> save::Budget {
        let Self {
            budget,
            timers,
            births,
            ends,
            // They have become warnings, which are not saved.
            faults: _,
        } = self;
        for list in timers {
            list.save(writer, saved_timers);
        }
        for event in births.iter().chain(ends) {
            let TriggerEvent {
                particle,
                context,
                generation,
                cause,
                // Only an end has a cause, and neither it nor a birth is a hit.
                trigger: _,
                collide: _,
            } = event;
            saved_rules.push(save::WaitingRule {
                particle: particle.save(writer),
                context: context.save(writer),
                generation: *generation,
                cause: cause.save(writer),
            });
        }
        budget.save(writer)
    }
}

impl SimState {
    /// Its layer and its phase follow from what its action is now, as after a reload.
    pub fn load_timer(&mut self, saved: save::Timer, reader: &mut Reader<'_>) -> Loaded<()> {
        let Some((timer, wake)) = Timer::load(saved, reader)? else {
            return Ok(());
        };
        let action = reader.program.action(timer.action);
        reader.is_edited |= !timer.context.scope.includes(action);
        let plays = &self.gameplay.plays;
        let layer = Layer::of(action, &timer.context);
        let scheduler = match layer {
            Layer::Gameplay => &mut self.gameplay.scheduler,
            Layer::Decoration => &mut self.decoration.scheduler,
        };
        let phase = layer.timer_phase(action, &timer.context, plays);
        scheduler.timers(phase).resume(timer, wake, plays);
        Ok(())
    }

    pub fn load_waiting_rule(
        &mut self,
        saved: save::WaitingRule,
        reader: &mut Reader<'_>,
    ) -> Loaded<()> {
        let mut context: ActionContext = reader.load(saved.context)?;
        require(
            context.anchors() == [None; 2],
            "a waiting rule has an anchor",
        )?;
        context.time = context.time.min(reader.clock.end);
        let particle = reader.load(saved.particle)?;
        let scheduler = match particle {
            ParticleRef::Body(_) => &mut self.gameplay.scheduler,
            ParticleRef::Sprite(_) => &mut self.decoration.scheduler,
        };
        let (trigger, queue) = match saved.cause {
            None => (Trigger::Birth, &mut scheduler.births),
            Some(_) => (Trigger::Destroy, &mut scheduler.ends),
        };
        queue.push_back(TriggerEvent {
            trigger,
            particle,
            context,
            generation: saved.generation,
            cause: reader.load(saved.cause)?,
            collide: None,
        });
        Ok(())
    }
}
