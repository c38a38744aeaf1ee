//! Sets decoration aside for a replay, and fits it to the gameplay that comes of that.

use super::cues::Origin;
use super::{Bookmark, Decoration};
use crate::math::Clock;
use crate::program::{BodyRef, Program};
use crate::sim::bodies::Bodies;
use crate::sim::plays::{Plays, Renumbering};
use crate::sim::rules::TimerPhase;

impl Decoration {
    /// The decoration that a replay runs with. It has no sprites and runs no timer. It only gathers
    /// what was not set off the first time: actions, as timers, and the trails of bodies.
    pub fn stand_in(&mut self, bookmark: Bookmark, program: &Program) -> Self {
        let cues = std::mem::take(&mut self.cues);
        let mut stand_in = Self::new(self.scheduler.budget.clone(), cues);
        stand_in.fit(program);
        stand_in.audience.copy_wishes(&self.audience);
        stand_in.cues.begin_replay(bookmark);
        stand_in.sounds.requests = self.sounds.requests.clone();
        self.sounds.requests.retain(|it| it.looping.is_some());
        stand_in
    }

    /// Gives all that it holds the ids of the new timeline, and follows what is different there.
    pub fn renumber(
        &mut self,
        ids: &Renumbering<'_>,
        plays: &Plays,
        program: &Program,
        clock: &Clock,
    ) {
        for system in self.active_sprites.iter() {
            self.sprites[system].rejoin(&program.sprites[system], ids, plays, clock);
        }
        for system in self.active_body_trails.iter() {
            self.body_trails[system].renumber(ids);
        }
        if !ids.keeps_plays {
            self.play_ranges.renumber(ids);
        }
        self.beams.iter_mut().for_each(|beams| beams.renumber(ids));
        self.sounds.renumber(ids);
        self.audience.renumber(ids);
        self.scheduler.renumber(ids);
        if ids.any_revived || !ids.changed.is_empty() {
            self.scheduler.wake_timers();
        }
    }

    /// Hands the trails of the bodies that there were to those that there are, with the trails that
    /// the stand-in has begun. The timelines `parted` at that time.
    pub fn rejoin_body_trails(
        &mut self,
        stand_in: &Self,
        [were, are]: [&Bodies; 2],
        new_ref: impl Fn(BodyRef) -> BodyRef,
        program: &Program,
        [parted, now]: [f64; 2],
    ) {
        for system in stand_in.active_body_trails.iter() {
            self.active_body_trails.insert(system);
        }
        for system in self.active_body_trails.iter() {
            let trails = &mut self.body_trails[system];
            trails.follow_rows(now, |slot| {
                are.slot_of(new_ref(were.stores[system].body_ref(system, slot)))
            });
            if let Some(style) = &program.bodies[system].system.trail {
                trails.append(&stand_in.body_trails[system], style);
            }
            let store = &are.stores[system];
            trails.revive(
                parted,
                store.living().map(|slot| (slot, store.records[slot].key)),
            );
        }
    }

    /// Takes over the rest of the stand-in. Its timers run in the next step, as of their own times.
    pub fn absorb(&mut self, mut stand_in: Self, plays: &mut Plays) {
        for mut timer in stand_in.scheduler.take_timers() {
            plays.rewind_anchor(&mut timer.context);
            self.scheduler.timers(TimerPhase::AfterMoving).push(timer);
        }
        self.audience.copy_wishes(&stand_in.audience);
        self.sounds.requests = stand_in.sounds.requests;
        self.cues = stand_in.cues;
    }

    /// Ends the timers and the loops that have ended, and those whose cause a rollback has undone.
    pub fn remove_finished(&mut self, plays: &mut Plays, clock: &Clock) {
        self.scheduler.remove_finished_timers(plays);
        if !self.cues.is_replaying() {
            self.cancel_undone(plays, clock);
        }
        self.sounds
            .remove_ended_loops(plays, clock, self.cues.linger(clock));
    }

    fn cancel_undone(&mut self, plays: &mut Plays, clock: &Clock) {
        let undone = self.cues.forget_old(clock);
        if undone.is_empty() {
            return;
        }
        let timers = self.scheduler.timers(TimerPhase::AfterMoving);
        timers.cancel_if(|timer| {
            let play = &plays[timer.context.play];
            undone.contains(&Origin::new(
                play,
                timer.context.parent,
                timer.repeats.began(),
            ))
        });
        self.scheduler.remove_finished_timers(plays);
        self.sounds
            .cancel_loops(|play, began| undone.contains(&Origin::new(&plays[play], 0, began)));
    }
}
