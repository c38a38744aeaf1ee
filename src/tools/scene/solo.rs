//! One effect, played in place of a scene's plays.

use std::collections::BTreeMap;

use glam::{Vec3, Vec4};

use crate::defs::Play;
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
}

impl Solo {
    pub fn new(effect: impl Into<String>) -> Self {
        Self {
            effect: effect.into(),
            scale: 1.0,
            tint: Vec4::ONE,
            intensity: 1.0,
            vars: BTreeMap::new(),
        }
    }

    /// The scene's first play of the effect, brought forward to time 0. An effect that the scene
    /// does not play is fired upward from the origin. There is none if the effect does not exist.
    pub fn play(&self, library: &Library) -> Option<Play> {
        let defs = library.defs();
        defs.effects.get(&self.effect)?;
        let mut plays = defs.scene.iter().flat_map(|scene| &scene.play);
        let staged = plays.find(|play| play.effect == self.effect).cloned();
        let mut play = staged.unwrap_or_else(|| Play {
            direction: Vec3::Y,
            ..Play::new(&self.effect)
        });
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
}
