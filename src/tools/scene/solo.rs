//! One effect, played in place of a scene's plays.

use glam::Vec3;

use crate::defs::Play;
use crate::library::Library;

/// Which effect a stage plays alone.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Solo {
    pub effect: String,
}

impl Solo {
    pub fn new(effect: impl Into<String>) -> Self {
        Self {
            effect: effect.into(),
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
        Some(play)
    }
}
