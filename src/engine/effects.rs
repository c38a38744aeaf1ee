//! Playing effects, and changing them as they play.

use glam::Vec4;

use super::variables::check_value;
use super::{Error, PlayOptions, Simulation, Target, check_range, check_vector};
use crate::math::{Canonical, Key, Site};
use crate::sim::plays::{EffectId, Follows, MovingPoint, PlayState, TargetRef};

fn check_tint(tint: Vec4) -> Result<(), Error> {
    tint.to_array()
        .into_iter()
        .try_for_each(|part| check_range("tint", part, 0.0..=1e6))
}

fn check_intensity(intensity: f32) -> Result<(), Error> {
    check_range("intensity", intensity, 0.0..=1e6)
}

/// Each method that takes an [`EffectId`] does nothing if the effect has finished.
impl Simulation {
    /// Plays an effect from the start of the next step. Each play is its own instance.
    ///
    /// # Errors
    /// If there is no such effect, or a number is not finite.
    pub fn play(&mut self, effect: &str, site: Site) -> Result<EffectId, Error> {
        self.play_with(effect, site, PlayOptions::default())
    }

    /// As [`play`](Self::play), with an owner, a team, a target and so on.
    ///
    /// # Errors
    /// If there is no such effect, or a number is not finite or out of its range.
    pub fn play_with(
        &mut self,
        effect: &str,
        site: Site,
        options: PlayOptions,
    ) -> Result<EffectId, Error> {
        let found = self
            .names
            .find(effect)
            .and_then(|name| Some((name, *self.program.effects.get(&name)?)));
        let (name, action) = found.ok_or_else(|| self.unknown_effect(effect))?;
        let site = site.checked()?.levelled(self.program.host.up);
        let PlayOptions {
            owner,
            scale,
            tint,
            intensity,
            delay,
            prewarm,
            ..
        } = options;
        check_range("scale", scale, 1e-3..=1e3)?;
        check_tint(tint)?;
        check_intensity(intensity)?;
        check_range("delay", delay, 0.0..=1e9)?;
        check_range("prewarm", prewarm, 0.0..=600.0)?;
        options
            .vars
            .iter()
            .try_for_each(|entry| check_value(entry.1))?;
        let target = self.resolve(options.target.as_ref())?;

        let key = Key(self.settings.seed).with_text(effect);
        let key = match options.seed {
            // Counts start from 1, so no seed gives the draws of a play that has none.
            Some(seed) => key.with(0).with(seed),
            None => {
                let count = self.plays_of.entry(name).or_default();
                *count += 1;
                key.with(*count)
            }
        };
        let began = self.state.clock.end + delay;
        let play = PlayState {
            holds: 0,
            effect: name,
            key,
            anchor: self
                .state
                .gameplay
                .plays
                .anchors
                .add(Follows::Host(None), site, began),
            began,
            owner,
            team: options
                .team
                .as_deref()
                .map(|team| self.names.intern_temporary(team)),
            target,
            scale,
            tint,
            intensity,
            is_killed: false,
            vars: Default::default(),
            branch: None,
        };
        let play = self.state.start_play(&self.program, action, play, prewarm);
        let plays = &mut self.state.gameplay.plays;
        for &(variable, value) in &options.vars {
            plays.set_var(Some(play), variable, value);
        }
        Ok(plays.id(play))
    }

    pub(crate) fn unknown_effect(&self, name: &str) -> Error {
        let closeness =
            |known: &&String| strsim::jaro_winkler(&known.to_lowercase(), &name.to_lowercase());
        let similar = self
            .library
            .defs()
            .effects
            .keys()
            .filter(|known| name.len() < 200 && known.len() < 200 && closeness(known) > 0.7);
        Error::UnknownEffect {
            name: name.to_owned(),
            suggestion: similar
                .max_by(|a, b| closeness(a).compare(&closeness(b)))
                .cloned(),
        }
    }

    fn resolve(&mut self, target: Option<&Target>) -> Result<Option<TargetRef>, Error> {
        Ok(match target {
            None => None,
            Some(&Target::Point { position, velocity }) => {
                check_vector("target.position", position)?;
                check_vector("target.velocity", velocity)?;
                Some(TargetRef::Point(MovingPoint {
                    position,
                    velocity,
                    time: self.time(),
                }))
            }
            Some(Target::Named(name)) => Some(TargetRef::Named(self.names.intern_temporary(name))),
            Some(&Target::Collider(handle)) => Some(TargetRef::Collider(handle)),
            Some(&Target::Particle(id)) => self.program.body_of(id).map(TargetRef::Body),
        })
    }

    fn playing(&mut self, effect: EffectId) -> Option<&mut PlayState> {
        self.state
            .gameplay
            .plays
            .find(effect)
            .map(|play| self.state.gameplay.plays.edit(play))
    }

    /// Whether anything of an effect is left: false once its `Finished` event has come.
    pub fn is_playing(&self, effect: EffectId) -> bool {
        self.state.gameplay.plays.find(effect).is_some()
    }

    /// Sends an effect to where it should be at the end of the next step, or of the next update
    /// that takes any. An update may end between two steps, and the effect then arrives in the later
    /// one. It travels there evenly and emits along the way; to jump, use
    /// [`teleport`](Self::teleport).
    ///
    /// # Errors
    /// If a number is not finite.
    pub fn set_site(&mut self, effect: EffectId, site: Site) -> Result<(), Error> {
        let site = site.checked()?.levelled(self.program.host.up);
        let plays = &mut self.state.gameplay.plays;
        if let Some(play) = plays.find(effect) {
            if site.position != plays.anchors[plays[play].anchor].to.0.position {
                self.state.decoration.audience.disturb(plays[play].anchor);
            }
            plays.anchors.send(plays[play].anchor, site);
        }
        Ok(())
    }

    /// Puts an effect and its `Local` sprites somewhere else at once, leaving nothing along the
    /// way.
    ///
    /// # Errors
    /// If a number is not finite.
    pub fn teleport(&mut self, effect: EffectId, site: Site) -> Result<(), Error> {
        let site = site.checked()?.levelled(self.program.host.up);
        if let Some(play) = self.state.gameplay.plays.find(effect) {
            self.state.teleport(play, site);
        }
        Ok(())
    }

    /// Changes an effect's target, also for the bodies that it has already made.
    ///
    /// # Errors
    /// If a number is not finite.
    pub fn retarget(&mut self, effect: EffectId, target: Option<Target>) -> Result<(), Error> {
        let target = self.resolve(target.as_ref())?;
        self.playing(effect)
            .into_iter()
            .for_each(|play| play.target = target);
        Ok(())
    }

    /// Changes the [tint](PlayOptions::tint) of what an effect makes from now on.
    ///
    /// # Errors
    /// If a number is not finite, or is out of its range.
    pub fn set_tint(&mut self, effect: EffectId, tint: Vec4) -> Result<(), Error> {
        check_tint(tint)?;
        self.playing(effect)
            .into_iter()
            .for_each(|play| play.tint = tint);
        Ok(())
    }

    /// Changes an effect's [intensity](PlayOptions::intensity). At 0 its emitters pause.
    ///
    /// # Errors
    /// If the number is not finite, or is out of its range.
    pub fn set_intensity(&mut self, effect: EffectId, intensity: f32) -> Result<(), Error> {
        check_intensity(intensity)?;
        if let Some(play) = self
            .playing(effect)
            .filter(|play| play.intensity != intensity)
        {
            play.intensity = intensity;
            let anchor = play.anchor;
            self.state.decoration.audience.disturb(anchor);
            self.commands.must_wake_timers = true;
        }
        Ok(())
    }

    /// Ends the delayed and lasting actions at an effect's site. Its particles live on, with their
    /// rules, and it finishes when they are gone. To clear them too, use [`kill`](Self::kill).
    pub fn stop(&mut self, effect: EffectId) {
        if let Some(anchor) = self.playing(effect).map(|play| play.anchor) {
            self.state.decoration.audience.disturb(anchor);
            let anchor = &mut self.state.gameplay.plays.anchors[anchor];
            anchor.ends_at = anchor.ends_at.min(self.state.clock.end);
            self.commands.must_wake_timers = true;
        }
    }

    /// Clears all of an effect in the next step. Its bodies report `Destroy` with
    /// [`Cause::Host`](crate::Cause::Host), but none of its rules run.
    pub fn kill(&mut self, effect: EffectId) {
        self.stop(effect);
        if let Some(play) = self.playing(effect) {
            play.is_killed = true;
            self.commands.must_clear = true;
        }
    }
}
