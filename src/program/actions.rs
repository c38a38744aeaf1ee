//! Actions and rules, compiled.

use std::sync::Arc;

use super::{
    BodySystemId, CompiledEffect, CompiledFormula, CompiledSpawn, Filter, Name, Needs, Notice,
    Number, SpriteSystemId,
};
use crate::assets::Clip;
use crate::defs::{self, Cause, OncePer, Timing};
use crate::math::Key;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ActionId(pub(super) u32);

#[derive(Clone, Debug)]
pub(crate) struct CompiledAction {
    pub key: Key,
    pub op: Op,
    /// A field that has a formula holds 1.
    pub timing: Timing,
    pub timing_formulas: Option<Box<TimingFormulas>>,
    pub when: Option<Arc<CompiledFormula>>,
    pub nearest: Option<Box<NearestAim>>,
    /// Something must be looked at before each run: `when`, `nearest` or a body's health.
    pub has_preamble: bool,
    /// Its own needs, and those of all that it leads to.
    pub needs: Needs,
    pub notice: Notice,
    /// It is delayed or lasting.
    pub is_timed: bool,
    /// It leads to nothing but sprites and sounds.
    pub is_decoration: bool,
    /// It leads to nothing but sprites and sounds, though gameplay may have to aim them.
    pub is_cosmetic: bool,
    /// It leads to something that moves with its site.
    pub follows: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct TimingFormulas {
    pub delay: Option<Arc<CompiledFormula>>,
    /// It is a `Spawn`, whose `twist` does not count its own delay.
    pub twist_skips_delay: bool,
    /// For `rate` or `per_meter`, whichever the action has.
    pub frequency: Option<Arc<CompiledFormula>>,
    pub times: Option<Arc<CompiledFormula>>,
    pub duration: Option<Arc<CompiledFormula>>,
}

/// The search of an `aim: Nearest`.
#[derive(Clone, Debug)]
pub(crate) struct NearestAim {
    pub with: Filter,
    pub range: Number,
    /// From the site to where it looks from, in the site's axes.
    pub offset: glam::Vec3,
}

/// What an action does each time that it runs.
#[derive(Clone, Debug)]
pub(crate) enum Op {
    All(Arc<[ActionId]>),
    OneOf(Arc<[ActionId]>),
    Effect(Box<CompiledEffect>),
    Signal(Name, Number),
    Destroy,
    Gameplay(GameplayOp),
    Decoration(DecorationOp),
}

impl Op {
    /// The actions that it may run.
    pub fn parts(&self) -> &[ActionId] {
        match self {
            Self::All(parts) | Self::OneOf(parts) => parts,
            Self::Effect(effect) => &effect.actions,
            Self::Gameplay(GameplayOp::Within(within)) => &within.then,
            Self::Gameplay(GameplayOp::Ray(ray)) => &ray.then,
            Self::Signal(..) | Self::Destroy | Self::Gameplay(_) | Self::Decoration(_) => &[],
        }
    }
}

/// What may change the game, and so is refused in a sprite's rule.
#[derive(Clone, Debug)]
pub(crate) enum GameplayOp {
    Spawn(BodySystemId, Box<CompiledSpawn>),
    Blast(Box<CompiledBlast>),
    Within(Box<CompiledWithin>),
    Ray(Box<CompiledRay>),
    /// The name of its signal, and its amount.
    Damage(Name, Number),
    Steer(Box<CompiledSteer>),
    Stick,
}

/// What is only seen or heard.
#[derive(Clone, Debug)]
pub(crate) enum DecorationOp {
    Spawn(SpriteSystemId, Box<CompiledSpawn>),
    Sound(Arc<CompiledSound>),
}

#[derive(Clone, Debug)]
pub(crate) struct CompiledBlast {
    pub radius: Number,
    pub impulse: Number,
    pub max_speed: Number,
    pub with: Filter,
    pub blocked_by: Filter,
}

#[derive(Clone, Debug)]
pub(crate) struct CompiledWithin {
    pub radius: Number,
    pub with: Filter,
    pub then: Arc<[ActionId]>,
    pub nearest: Option<Number>,
    pub blocked_by: Filter,
    pub fresh: bool,
    pub owned: bool,
    pub once_per: OncePer,
}

#[derive(Clone, Debug)]
pub(crate) struct CompiledRay {
    pub range: Number,
    pub then: Arc<[ActionId]>,
    pub with: Filter,
    pub ignore: Filter,
    pub pierce: Filter,
    pub once_per: OncePer,
}

#[derive(Clone, Debug)]
pub(crate) struct CompiledSteer {
    pub speed: Option<Number>,
    pub aim: Option<defs::Aim>,
    pub turn: Option<Number>,
    pub pitch: Option<Number>,
    pub over: Number,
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
    /// All of its actions lead to nothing but sprites and sounds.
    pub is_cosmetic: bool,
    /// It may use the rotation of its site.
    pub is_aimed: bool,
    pub with: Arc<Filter>,
    pub without: Arc<Filter>,
    pub min_speed: f32,
    /// Bit `n` is set if it takes the cause whose discriminant is `n`.
    pub(super) causes: u32,
    pub when: Option<Arc<CompiledFormula>>,
    pub chance: Number,
    pub skip: u32,
    pub max_generation: Option<u32>,
}

impl CompiledRule {
    pub fn takes(&self, cause: Cause) -> bool {
        self.causes & (1 << cause as u32) != 0
    }
}
