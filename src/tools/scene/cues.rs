//! The scene's plays: each starts at its time, and its site then moves at its velocity.

use super::{Emitter, TIME_TOLERANCE, props::Props, take_match};
use crate::defs::Play;
use crate::engine::{Engine, Error, PlayOptions};
use crate::math::Site;
use crate::sim::plays::EffectId;

#[derive(Clone, Debug, Default)]
pub(super) struct Cues(pub(super) Vec<Cue>);

#[derive(Clone, Debug)]
pub(super) struct Cue {
    pub(super) play: Play,
    /// The time at which its site is at `play.at`. That is its `time`, or later if a reload brought
    /// it in late.
    pub(super) start: f64,
    pub(super) state: CueState,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum CueState {
    Waiting,
    Playing(EffectId),
    Over,
}

impl Cues {
    /// Keeps the plays that are unchanged, adjusts those that can be while they run, and replaces
    /// the rest.
    pub fn arrange(&mut self, engine: &mut Engine, props: &Props, plays: Vec<Play>) {
        let mut old: Vec<_> = self.0.drain(..).map(Some).collect();
        let kept: Vec<_> = plays
            .iter()
            .enumerate()
            .map(|(index, play)| take_match(&mut old, index, |cue| cue.play == *play))
            .collect();
        for (index, (play, kept)) in plays.into_iter().zip(kept).enumerate() {
            let mut cue = kept
                .or_else(|| take_match(&mut old, index, |cue| cue.can_become(&play, engine)))
                .unwrap_or_else(|| Cue {
                    start: play.time.max(engine.time()),
                    play: play.clone(),
                    state: CueState::Waiting,
                });
            if cue.adjust(engine, props, play).is_err() {
                cue.end(engine);
            }
            self.0.push(cue);
        }
        old.iter_mut().flatten().for_each(|cue| cue.end(engine));
    }

    #[cfg(feature = "viewer")]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn have_begun(&self) -> bool {
        !(self.0.iter()).any(|cue| matches!(cue.state, CueState::Waiting))
    }

    /// Gives the first play, if it is running.
    pub fn before_step(&mut self, engine: &mut Engine, props: &Props) -> Option<Emitter> {
        let end = (engine.steps() + 1) as f64 / engine.settings().hz;
        for cue in &mut self.0 {
            // The library was checked, so only a site that has left the range of numbers is
            // refused.
            if cue.advance(engine, props, end).is_err() {
                cue.end(engine);
            }
        }
        let first = self.0.first()?;
        match first.state {
            CueState::Playing(id) => Some((id, first.site(end))),
            _ => None,
        }
    }
}

impl Cue {
    fn site(&self, time: f64) -> Site {
        let Play {
            at,
            direction,
            velocity,
            ..
        } = self.play;
        Site::at(at + velocity * (time - self.start) as f32)
            .facing(direction)
            .moving(velocity)
    }

    fn advance(&mut self, engine: &mut Engine, props: &Props, end: f64) -> Result<(), Error> {
        if matches!(self.state, CueState::Waiting) && self.start < end - TIME_TOLERANCE {
            let now = engine.time();
            let play = &self.play;
            let mut options = PlayOptions::default()
                .scale(play.scale)
                .tint(play.tint)
                .intensity(play.intensity)
                .prewarm(play.prewarm)
                .delay((self.start - now).max(0.0));
            if let Some(owner) = play.owner.as_deref().and_then(|name| props.tag(name)) {
                options = options.owner(owner);
            }
            if let Some(team) = &play.team {
                options = options.team(team);
            }
            if let Some(target) = &play.target {
                options = options.target(props.target(target));
            }
            for (name, &value) in &play.vars {
                options = options.var(engine.variable(name)?, value);
            }
            self.state = CueState::Playing(engine.play_with(
                &play.effect,
                self.site(self.start),
                options,
            )?);
        }
        match self.state {
            CueState::Playing(id) if self.play.velocity != glam::Vec3::ZERO => {
                engine.set_site(id, self.site(end))
            }
            _ => Ok(()),
        }
    }

    /// Whether it is running, and `play` differs only in what a running effect can take up.
    fn can_become(&self, play: &Play, engine: &Engine) -> bool {
        let fixed = |play: &Play| (play.time, play.scale, play.prewarm);
        matches!(self.state, CueState::Playing(id) if engine.is_playing(id))
            && fixed(&self.play) == fixed(play)
            && self
                .play
                .vars
                .keys()
                .all(|name| play.vars.contains_key(name))
            && (&self.play.effect, &self.play.owner, &self.play.team)
                == (&play.effect, &play.owner, &play.team)
    }

    fn adjust(&mut self, engine: &mut Engine, props: &Props, play: Play) -> Result<(), Error> {
        let before = std::mem::replace(&mut self.play, play);
        let CueState::Playing(id) = self.state else {
            return Ok(());
        };
        let motion = |play: &Play| (play.at, play.direction, play.velocity);
        if motion(&before) != motion(&self.play) {
            self.start = engine.time();
            engine.teleport(id, self.site(self.start))?;
        }
        if before != self.play {
            engine.set_tint(id, self.play.tint)?;
            engine.set_intensity(id, self.play.intensity)?;
            for (name, &value) in &self.play.vars {
                let variable = engine.variable(name)?;
                engine.set_var(id, variable, value)?;
            }
        }
        // The target's prop may have been made again, with a new collider.
        if before.target.is_some() || self.play.target.is_some() {
            engine.retarget(
                id,
                self.play.target.as_deref().map(|name| props.target(name)),
            )?;
        }
        Ok(())
    }

    fn end(&mut self, engine: &mut Engine) {
        if let CueState::Playing(id) = std::mem::replace(&mut self.state, CueState::Over) {
            engine.kill(id);
        }
    }
}
