//! One effect, played in place of a scene's plays.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Vec3, Vec4};

use crate::defs::{Action, Defs, Play};
use crate::library::Library;

/// Which effect a stage plays alone, and what a game might play it with.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Solo {
    pub effect: String,
    /// These three multiply those of the scene's play.
    pub scale: f32,
    pub tint: Vec4,
    pub intensity: f32,
    pub vars: BTreeMap<String, f64>,
    /// Whether the scene's other plays run too, to give it something to act on.
    pub has_company: bool,
}

impl Solo {
    pub fn new(effect: impl Into<String>) -> Self {
        Self {
            effect: effect.into(),
            scale: 1.0,
            tint: Vec4::ONE,
            intensity: 1.0,
            vars: BTreeMap::new(),
            has_company: false,
        }
    }

    /// The effect as the scene [stages](staging) it, brought forward to time 0, or else fired upward
    /// from the origin. There is none if the effect does not exist.
    pub fn play(&self, library: &Library) -> Option<Play> {
        let defs = library.defs();
        defs.effects.get(&self.effect)?;
        let staged = staging(defs, &self.effect).map(|(_, play)| play.clone());
        let mut play = staged.unwrap_or_else(|| Play {
            direction: Vec3::Y,
            ..Play::new("")
        });
        play.effect.clone_from(&self.effect);
        play.time = 0.0;
        play.scale *= self.scale;
        play.tint *= self.tint;
        play.intensity *= self.intensity;
        let declared = self
            .vars
            .iter()
            .filter(|(name, _)| defs.vars.contains_key(*name));
        play.vars
            .extend(declared.map(|(name, &value)| (name.clone(), value)));
        Some(play)
    }

    /// Its own play first.
    pub(super) fn plays(&self, library: &Library) -> Vec<Play> {
        let defs = library.defs();
        let replaced = staging(defs, &self.effect).map(|(index, _)| index);
        let all = defs.scene.iter().flat_map(|scene| &scene.play).enumerate();
        let others = all.filter(|&(index, _)| self.has_company && Some(index) != replaced);
        let others = others.map(|(_, play)| play.clone());
        self.play(library).into_iter().chain(others).collect()
    }
}

/// The scene's first play of `effect`, with its index. Failing that, it is the first whose effect runs
/// this one, so that a shot is fired from where its gun is.
pub(crate) fn staging<'d>(defs: &'d Defs, effect: &str) -> Option<(usize, &'d Play)> {
    let plays = || defs.scene.iter().flat_map(|scene| &scene.play).enumerate();
    let mut seen = BTreeSet::new();
    let leads_to_it = |(_, play): &(usize, &'d Play)| {
        let mut waiting = vec![&play.effect];
        while let Some(name) = waiting.pop() {
            if name == effect {
                return true;
            }
            let actions = defs.effects.get(name).filter(|_| seen.insert(name));
            for action in actions.into_iter().flatten() {
                if let Action::Effect(run) = action {
                    waiting.push(&run.name);
                }
            }
        }
        false
    };
    let own = plays().find(|(_, play)| play.effect == effect);
    own.or_else(|| plays().find(leads_to_it))
}
