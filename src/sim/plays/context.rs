//! All that an action knows about where, when and why it runs.

use glam::{Vec3, Vec4};

use super::{Allegiance, Ancestry, AnchorId, Placement, PlayId};
use crate::collision::Thing;
use crate::math::{Key, Site};
use crate::program::{CompiledAction, DecorationOp, Op, ParticleRef};

/// Tints multiply down a chain, so they are held to this to stay finite.
const BRIGHTEST_TINT: f32 = 1e6;

#[inline]
pub(crate) fn tinted(tint: Vec4, by: Vec4) -> Vec4 {
    (tint * by).clamp(Vec4::ZERO, Vec4::splat(BRIGHTEST_TINT))
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct ActionContext {
    pub site: Site,
    pub time: f64,
    /// When the play or the rule began, which `twist` counts from.
    pub began: f64,
    pub play: PlayId,
    /// What its random draws follow from.
    pub key: Key,
    pub tint: Vec4,
    /// The ancestry of the particles that it spawns.
    pub ancestry: Ancestry,
    /// The fingerprint of the particle whose rule this is, or 0.
    pub parent: u32,
    /// What lasting actions follow; they stay put without it.
    pub anchor: Option<AnchorId>,
    /// The particle whose rule this is.
    pub sender: Option<ParticleRef>,
    /// What `Destroy` ends.
    pub subject: Option<ParticleRef>,
    /// The thing hit or found, and how far off `Within` or `Ray` found it.
    pub other: Option<Thing>,
    pub distance: Option<f32>,
    /// The owner and team of that thing, if an action may ask for them. It may be gone by then.
    pub other_side: Option<Allegiance>,
    /// Where that thing was then, if any sprite may ride on it.
    pub other_placement: Option<Placement>,
    /// The surface that was hit.
    pub surface: Option<Struck>,
    /// Where the `Within` or `Ray` that it is in began.
    pub source: Option<Source>,
    /// Where the target of a guided subject is, or what `aim: Nearest` has just found.
    pub target: Option<Vec3>,
    /// The velocity of what `aim: Nearest` has found.
    pub target_velocity: Vec3,
    pub facts: ParticleFacts,
    /// The number of the lasting action's repeat.
    pub repeat: u32,
    /// How many times in a row a `Within` with `fresh` has led to it.
    pub jumps: u8,
    /// How many actions it is inside, since the last timer.
    pub depth: u16,
    pub scope: Scope,
    /// It comes from a sprite's rule or from a prewarm, so it must not change what bodies do.
    pub is_decoration: bool,
}

impl ActionContext {
    #[inline]
    pub fn new(site: Site, time: f64, play: PlayId, key: Key) -> Self {
        Self {
            site,
            time,
            began: time,
            play,
            key,
            tint: Vec4::ONE,
            ancestry: Ancestry::default(),
            parent: 0,
            anchor: None,
            sender: None,
            subject: None,
            other: None,
            distance: None,
            other_placement: None,
            surface: None,
            target: None,
            other_side: None,
            source: None,
            target_velocity: Vec3::ZERO,
            facts: ParticleFacts::of_play(time),
            repeat: 0,
            jumps: 0,
            depth: 0,
            scope: Scope::Everything,
            is_decoration: false,
        }
    }

    /// For the actions inside another one, whose run has this `key`.
    #[inline]
    pub fn inner(&self, key: Key) -> Self {
        Self {
            key,
            depth: self.depth + 1,
            ..*self
        }
    }

    /// The anchors that it refers to, which whatever keeps it must hold.
    #[inline]
    pub fn anchors(&self) -> [Option<AnchorId>; 2] {
        [self.anchor, self.source.and_then(|source| source.anchor)]
    }

    /// Brings `travelled` up to date, for a site that follows the rule's particle.
    #[inline]
    pub fn follow_particle(&mut self) {
        if !self.facts.travelled.is_nan() {
            self.facts.travelled = self.site.position.distance(self.facts.birthplace);
        }
    }

    pub fn shift(&mut self, by: Vec3) {
        self.site.position += by;
        self.facts.birthplace += by;
        self.source
            .iter_mut()
            .for_each(|source| source.position += by);
        self.other_placement
            .iter_mut()
            .for_each(|placement| placement.position += by);
        self.surface.iter_mut().for_each(|plane| plane.point += by);
        self.target.iter_mut().for_each(|target| *target += by);
    }
}

/// What formulas may read of the rule's particle. What is not known is NaN.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ParticleFacts {
    /// When it was born, or else when the play began.
    pub born: f64,
    pub birthplace: Vec3,
    pub travelled: f32,
    pub generation: f32,
    pub health: f32,
}

impl ParticleFacts {
    /// For actions that no particle set off.
    #[inline]
    pub fn of_play(began: f64) -> Self {
        Self {
            born: began,
            birthplace: Vec3::ZERO,
            travelled: f32::NAN,
            generation: f32::NAN,
            health: f32::NAN,
        }
    }
}

/// Where a search began, and the anchor that its site followed or the thing that it was on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Source {
    pub position: Vec3,
    pub anchor: Option<AnchorId>,
    pub thing: Option<Thing>,
}

/// A surface where something has hit it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Struck {
    pub point: Vec3,
    pub normal: Vec3,
    /// Which way the thing that hit it was going, at any length.
    pub incoming: Vec3,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Plane {
    pub point: Vec3,
    pub normal: Vec3,
}

/// A prewarmed effect runs twice: from the past for its sprites, and from now for the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scope {
    Everything,
    OnlySprites,
    NoSprites,
}

impl Scope {
    #[inline]
    pub fn includes(self, action: &CompiledAction) -> bool {
        let spawns_sprites = matches!(action.op, Op::Decoration(DecorationOp::Spawn(..)));
        match self {
            Self::Everything => true,
            Self::OnlySprites => {
                spawns_sprites || matches!(action.op, Op::All(_) | Op::OneOf(_) | Op::Effect(_))
            }
            Self::NoSprites => !spawns_sprites,
        }
    }
}
