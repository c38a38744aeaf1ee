//! All that an action knows about where, when and why it runs.

use glam::{Vec3, Vec4};

use super::{Ancestry, AnchorId, PlayId};
use crate::collision::Thing;
use crate::math::{Key, Site};
use crate::program::{CompiledAction, DecorationOp, Op, ParticleRef};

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
    /// The thing hit or found, and how far off `Within` found it.
    pub other: Option<Thing>,
    pub distance: Option<f32>,
    /// The surface that was hit.
    pub surface: Option<Plane>,
    /// Where the target of a guided subject is.
    pub target: Option<Vec3>,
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
            surface: None,
            target: None,
            scope: Scope::Everything,
            is_decoration: false,
        }
    }

    pub fn shift(&mut self, by: Vec3) {
        self.site.position += by;
        self.surface.iter_mut().for_each(|plane| plane.point += by);
        self.target.iter_mut().for_each(|target| *target += by);
    }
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
            Self::OnlySprites => spawns_sprites || matches!(action.op, Op::All(_) | Op::OneOf(_)),
            Self::NoSprites => !spawns_sprites,
        }
    }
}
