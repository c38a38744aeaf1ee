//! The timers and rules that have yet to run.

use std::collections::VecDeque;

use glam::Vec3;

use super::TriggerEvent;
use crate::defs::Trigger;
use crate::sim::budget::Budget;
use crate::sim::emit::{FormulaFaults, Ledgers, Timer, Timers};
use crate::sim::plays::{Holds, Plays, Renumbering};

/// When in a step a timer runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TimerPhase {
    /// At the host's sites and at those that stay put, so that a shot can hit in its first step.
    BeforePhysics,
    /// Once the particles that it may follow have moved. All decoration runs here.
    AfterMoving,
    /// Just after that, for sprites that gameplay has to aim. Among the others, their timers would
    /// change the order in which those run.
    Cosmetic,
}

/// Gameplay and decoration have one each, so that decoration never changes the order of gameplay.
#[derive(Clone, Debug)]
pub(crate) struct Scheduler {
    pub budget: Budget,
    pub faults: FormulaFaults,
    /// By [`TimerPhase`].
    pub(super) timers: [Timers; 3],
    /// `Birth` and `Destroy` rules wait in these, so that a long chain is a loop and not a deep
    /// recursion.
    pub(super) births: VecDeque<TriggerEvent>,
    pub(super) ends: VecDeque<TriggerEvent>,
}

impl Scheduler {
    pub fn new(budget: Budget) -> Self {
        Self {
            budget,
            faults: FormulaFaults::default(),
            timers: Default::default(),
            births: VecDeque::new(),
            ends: VecDeque::new(),
        }
    }

    #[inline]
    pub fn timers(&mut self, phase: TimerPhase) -> &mut Timers {
        &mut self.timers[phase as usize]
    }

    #[inline(always)]
    pub fn ledgers<'a>(&'a mut self, plays: &'a mut Plays) -> Ledgers<'a> {
        (plays, &mut self.budget, &mut self.faults)
    }

    pub fn timer_count(&self) -> usize {
        self.timers.iter().map(|list| list.timers.len()).sum()
    }

    pub fn all_timers(&self) -> impl Iterator<Item = &Timer> {
        self.timers.iter().flat_map(|list| &list.timers)
    }

    /// The timer holds its play and its anchors until it is removed.
    pub fn add_timer(&mut self, phase: TimerPhase, timer: Timer, plays: &mut Plays) {
        plays.hold(timer.context.play);
        for anchor in timer.context.anchors() {
            plays.anchors.hold(anchor);
        }
        self.timers(phase).push(timer);
    }

    /// Takes all the timers out. The caller must [release](Timer::release) each.
    pub fn take_timers(&mut self) -> impl Iterator<Item = Timer> + use<> {
        std::mem::take(&mut self.timers)
            .into_iter()
            .flat_map(|list| list.timers)
    }

    /// Wakes all but the dormant.
    pub fn wake_timers(&mut self) {
        self.timers
            .iter_mut()
            .for_each(|list| list.wake_if(|dormant_in| dormant_in.is_none()));
    }

    pub fn remove_finished_timers(&mut self, plays: &mut Plays) {
        for list in &mut self.timers {
            list.finish_step(|timer| timer.release(plays));
        }
    }

    /// Queues the rules of a birth or an end, which hold their play until they have run.
    #[inline]
    pub fn defer(&mut self, event: TriggerEvent, plays: &mut Plays) {
        debug_assert!(matches!(event.trigger, Trigger::Birth | Trigger::Destroy));
        plays.hold(event.context.play);
        if event.trigger == Trigger::Birth {
            self.births.push_back(event)
        } else {
            self.ends.push_back(event)
        }
    }

    /// Births come first. Once the budget is spent, ends wait for the next step.
    #[inline]
    pub(super) fn next_pending(&mut self) -> Option<TriggerEvent> {
        let may_end = !self.budget.is_spent() || self.budget.is_backlog(self.ends.len());
        self.births
            .pop_front()
            .or_else(|| may_end.then(|| self.ends.pop_front())?)
    }

    /// Takes off what its timers and its waiting rules hold.
    pub fn discount(&self, holds: &mut Holds) {
        for Timer { context, .. } in self.all_timers() {
            holds.discount_play(context.play);
            let anchors = context.anchors().into_iter().flatten();
            anchors.for_each(|anchor| holds.discount_anchor(anchor));
        }
        for event in self.births.iter().chain(&self.ends) {
            holds.discount_play(event.context.play);
        }
    }

    pub fn renumber(&mut self, ids: &Renumbering<'_>) {
        self.timers.iter_mut().for_each(|list| list.renumber(ids));
        for event in self.births.iter_mut().chain(&mut self.ends) {
            ids.context(&mut event.context);
        }
    }

    pub fn shift(&mut self, by: Vec3) {
        self.timers
            .iter_mut()
            .flat_map(|list| &mut list.timers)
            .for_each(|timer| timer.context.shift(by));
        self.ends
            .iter_mut()
            .for_each(|event| event.context.shift(by));
    }
}
