//! Actions and rules, compiled.

use std::sync::Arc;

use super::{BodySystemId, Filter, Name, SpriteSystemId};
use crate::assets::Clip;
use crate::defs::{self, Cause, Timing};
use crate::math::Key;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ActionId(pub(super) u32);

#[derive(Clone, Debug)]
pub(crate) struct CompiledAction {
    pub key: Key,
    pub op: Op,
    pub timing: Timing,
    /// It is delayed or lasting.
    pub is_timed: bool,
    /// It leads to nothing but sprites and sounds.
    pub is_decoration: bool,
    /// It leads to something that moves with its site.
    pub follows: bool,
}

/// What an action does each time that it runs.
#[derive(Clone, Debug)]
pub(crate) enum Op {
    All(Arc<[ActionId]>),
    OneOf(Arc<[ActionId]>),
    Signal(Name, f32),
    Destroy,
    Gameplay(GameplayOp),
    Decoration(DecorationOp),
}

/// What may change the game, and so is refused in a sprite's rule.
#[derive(Clone, Debug)]
pub(crate) enum GameplayOp {
    Spawn(BodySystemId, Box<defs::Spawn>),
    Blast(CompiledBlast),
    /// The name of its signal, and its amount.
    Damage(Name, f32),
    Steer(Box<defs::Steer>),
    Stick,
    Within {
        radius: f32,
        with: Filter,
        then: Arc<[ActionId]>,
    },
}

/// What is only seen or heard.
#[derive(Clone, Debug)]
pub(crate) enum DecorationOp {
    Spawn(SpriteSystemId, Box<defs::Spawn>),
    Sound(Arc<CompiledSound>),
}

#[derive(Clone, Debug)]
pub(crate) struct CompiledBlast {
    pub radius: f32,
    pub impulse: f32,
    pub max_speed: f32,
    pub with: Filter,
}

#[derive(Clone, Debug)]
pub(crate) struct CompiledSound {
    pub name: Name,
    pub def: defs::Sound,
    pub clips: Vec<Clip>,
}

#[derive(Clone, Debug)]
pub(crate) struct CompiledRule {
    pub key: Key,
    pub then: Arc<[ActionId]>,
    /// One of its actions leads to something that moves with its site.
    pub follows: bool,
    /// One of its own actions is `Destroy`.
    pub destroys: bool,
    /// It may use the rotation of its site.
    pub is_aimed: bool,
    pub with: Arc<Filter>,
    pub without: Arc<Filter>,
    pub min_speed: f32,
    /// Bit `n` is set if it takes the cause whose discriminant is `n`.
    pub(super) causes: u32,
    pub chance: f32,
    pub skip: u32,
    pub max_generation: Option<u32>,
}

impl CompiledRule {
    pub fn takes(&self, cause: Cause) -> bool {
        self.causes & (1 << cause as u32) != 0
    }
}
