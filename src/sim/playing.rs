//! Starts plays, and moves them at once.

use super::SimState;
use super::emit::{Repeats, Timer};
use super::plays::{ActionContext, AnchorId, ParticleFacts, PlayId, PlayState, Scope};
use super::rules::Layer;
use crate::math::Site;
use crate::program::{ActionId, Program};

impl SimState {
    /// Runs `action` at the play's site when the play begins, with its sprites as if it had begun
    /// `prewarm` seconds before that.
    pub fn start_play(
        &mut self,
        program: &Program,
        action: ActionId,
        play: PlayState,
        prewarm: f32,
    ) -> PlayId {
        let id = self.gameplay.plays.insert(play);
        let cues = &mut self.decoration.cues;
        let before = cues.repeats_play(id, &self.gameplay.plays, &self.clock);
        if let Some((before, replay)) = before.zip(self.replay.as_mut()) {
            replay.pair(before, id, &mut self.gameplay);
        }
        // It finishes in the next step if all of it has been shown already.
        self.gameplay.plays.hold(id);
        let mut context = self.context_of(id, self.gameplay.plays[id].began);
        if prewarm > 0.0 {
            let began = context.began - f64::from(prewarm);
            let past = ActionContext {
                scope: Scope::OnlySprites,
                is_decoration: true,
                began,
                facts: ParticleFacts::of_play(began),
                ..context
            };
            let repeats = Repeats::new(began, false).not_before(context.began);
            self.set_off(program, Timer::new(program, action, past, repeats));
            context.scope = Scope::NoSprites;
        }
        self.set_off(
            program,
            Timer::new(program, action, context, Repeats::new(context.began, false)),
        );
        self.gameplay.plays.release(id);
        id
    }

    /// Adds a play's first timer, unless that is decoration which was shown before a rollback.
    fn set_off(&mut self, program: &Program, timer: Timer) {
        let action = program.action(timer.action);
        let cues = &mut self.decoration.cues;
        if Layer::of(action, &timer.context) == Layer::Gameplay
            || !cues.repeats_action(action, &timer.context, &self.gameplay.plays, &self.clock)
        {
            self.add_timer(program, timer);
        }
    }

    /// For an action that starts at a play's own site.
    pub(super) fn context_of(&self, id: PlayId, time: f64) -> ActionContext {
        let play = &self.gameplay.plays[id];
        let site = self.gameplay.plays.anchors[play.anchor].to.0;
        ActionContext {
            tint: play.tint,
            anchor: Some(play.anchor),
            facts: ParticleFacts::of_play(play.began),
            ..ActionContext::new(site, time, id, play.key)
        }
    }

    /// Gives a timer to the layer that its action belongs to.
    pub(super) fn add_timer(&mut self, program: &Program, timer: Timer) {
        let action = program.action(timer.action);
        let layer = Layer::of(action, &timer.context);
        let scheduler = match layer {
            Layer::Gameplay => &mut self.gameplay.scheduler,
            Layer::Decoration => &mut self.decoration.scheduler,
        };
        let plays = &mut self.gameplay.plays;
        scheduler.add_timer(
            layer.timer_phase(action, &timer.context, plays),
            timer,
            plays,
        );
    }

    /// Puts a play and its `Local` sprites somewhere else, with no path between.
    pub fn teleport(&mut self, play: PlayId, site: Site) {
        let base = self.gameplay.plays[play].anchor;
        self.decoration.audience.disturb(base);
        self.jump(base, site);
        let mut index = 0;
        while let Some(id) = self.gameplay.plays.anchors.mounted_on(base, index) {
            self.jump(id, site);
            index += 1;
        }
    }

    fn jump(&mut self, id: AnchorId, followed: Site) {
        let anchor = &mut self.gameplay.plays.anchors[id];
        let site = anchor.mounted(followed);
        let stores = &mut self.decoration.sprites;
        self.scratch.carried.build(
            self.decoration
                .active_sprites
                .iter()
                .map(|system| (system, &stores[system])),
        );
        for (system, row) in self.scratch.carried.of(id) {
            stores[system].carry(row, &anchor.to.0, &site);
        }
        anchor.jump(site, self.clock.end);
    }
}
