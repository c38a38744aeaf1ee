//! Which things collide, overlap or pass each other.

use crate::program::{BodySystem, BodySystemId, Filter, Name};

/// What decides whether two things collide, for a particle or for one of the host's colliders.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FilterData<'a> {
    pub labels: &'a [Name],
    pub team: Option<Name>,
    pub tag: Option<u64>,
    pub owner: Option<u64>,
    pub ignore: &'a Filter,
    pub pierce: &'a Filter,
    /// A body's system, and whether the bodies of that system hit each other.
    pub system: Option<(BodySystemId, bool)>,
    /// It is held back from a crowd of its own kind, and so passes through them.
    pub is_held_back: bool,
    /// It meets other bodies path against path, and so passes over their colliders.
    pub skips_bodies: bool,
    /// Its own fingerprint and that of the particle that spawned it; 0 for none.
    pub fingerprint: u32,
    pub parent: u32,
    pub is_sensor: bool,
}

/// Of two, the lesser holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Response {
    /// They pass through each other unnoticed.
    Ignore,
    /// They pass through each other, and it is reported.
    Overlap,
    Block,
}

impl<'a> FilterData<'a> {
    pub const NOBODY: Self = Self {
        labels: &[],
        team: None,
        tag: None,
        owner: None,
        ignore: Filter::NOTHING,
        pierce: Filter::NOTHING,
        system: None,
        is_held_back: false,
        skips_bodies: false,
        fingerprint: 0,
        parent: 0,
        is_sensor: false,
    };

    #[inline]
    pub fn body(index: BodySystemId, body: &'a BodySystem) -> Self {
        Self {
            labels: &body.labels,
            ignore: &body.system.ignore,
            pierce: &body.pierce,
            system: Some((index, body.hits_own)),
            ..Self::NOBODY
        }
    }

    /// Whether `filter`, held by this thing, matches `other`.
    #[inline]
    pub fn matches(&self, filter: &Filter, other: &FilterData<'_>) -> bool {
        !filter.is_empty() && filter.matches(other.labels, other.team, self.team)
    }

    /// Whether `other` is a sensor or a thing pierced.
    #[inline]
    pub fn passes(&self, other: &FilterData<'_>) -> bool {
        other.is_sensor || self.matches(self.pierce, other)
    }

    #[inline]
    fn ignores(&self, other: &FilterData<'_>) -> bool {
        (self.owner.is_some() && self.owner == other.tag)
            || (self.parent != 0 && self.parent == other.fingerprint)
            || self.matches(self.ignore, other)
    }

    #[inline]
    pub fn response(&self, other: &FilterData<'_>) -> Response {
        let passes_own_kind = self
            .system
            .is_some_and(|(_, hits_own)| !hits_own || self.is_held_back);
        let same_system = passes_own_kind && self.system == other.system;
        let itself = self.fingerprint != 0 && self.fingerprint == other.fingerprint;
        let is_skipped = self.skips_bodies && other.system.is_some();
        if same_system || itself || is_skipped || self.ignores(other) || other.ignores(self) {
            Response::Ignore
        } else if self.passes(other) || other.passes(self) {
            Response::Overlap
        } else {
            Response::Block
        }
    }
}
