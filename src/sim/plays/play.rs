//! Played effects: the record that a whole chain shares.

use std::ops::{Index, IndexMut};

use glam::Vec4;

use super::{AnchorId, TargetRef};
use crate::collections::Slab;
use crate::math::Key;
use crate::program::{EffectId, Name};

pub(crate) type PlayId = u32;

#[derive(Clone, Debug)]
pub(crate) struct PlayState {
    /// Its particles, trails, timers, loops and waiting rules. It has finished when there are none.
    pub holds: u32,
    pub effect: Name,
    pub key: Key,
    pub anchor: AnchorId,
    pub began: f64,
    pub owner: Option<u64>,
    pub team: Option<Name>,
    pub target: Option<TargetRef>,
    pub scale: f32,
    pub tint: Vec4,
    pub intensity: f32,
    pub is_killed: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Plays {
    pub slab: Slab<PlayState>,
    /// Those whose holds have been at 0 in this step.
    pub idle: Vec<PlayId>,
}

impl Plays {
    #[inline]
    pub fn id(&self, play: PlayId) -> EffectId {
        EffectId { slot: play, generation: self.slab.generation(play) }
    }

    pub fn find(&self, id: EffectId) -> Option<PlayId> {
        (self.slab.holds(id.slot) && self.id(id.slot) == id).then_some(id.slot)
    }

    #[inline]
    pub fn hold(&mut self, play: PlayId) {
        self[play].holds += 1;
    }

    #[inline]
    pub fn release(&mut self, play: PlayId) {
        self[play].holds -= 1;
        if self[play].holds == 0 {
            self.idle.push(play);
        }
    }
}

impl Index<PlayId> for Plays {
    type Output = PlayState;

    #[inline]
    fn index(&self, play: PlayId) -> &PlayState {
        &self.slab[play]
    }
}

impl IndexMut<PlayId> for Plays {
    #[inline]
    fn index_mut(&mut self, play: PlayId) -> &mut PlayState {
        &mut self.slab[play]
    }
}
