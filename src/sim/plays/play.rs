//! Played effects: the record that everything set off by one play shares.

use std::ops::{Index, IndexMut};

use glam::{Vec3, Vec4};

use super::ancestry::Ancestries;
use super::branch::{Branch, BranchData};
use super::lists::List;
use super::{AnchorId, Anchors, TargetRef};
use crate::collections::Slab;
use crate::math::Key;
use crate::program::{Name, Names};

/// One play of an effect. It goes stale when the effect has finished, and calls that take it then
/// do nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct EffectId {
    slot: u32,
    generation: u32,
}

impl EffectId {
    /// The id as a number, to pass through a script or a foreign interface. Only the simulation
    /// that gave out the id, or a copy or a save of it, knows what it means.
    pub const fn to_bits(self) -> u64 {
        (self.slot as u64) << 32 | self.generation as u64
    }

    /// Undoes [`to_bits`](Self::to_bits). A number that was never given out is a stale id, as 0
    /// always is.
    pub const fn from_bits(bits: u64) -> Self {
        Self {
            slot: (bits >> 32) as u32,
            generation: bits as u32,
        }
    }
}

/// A play, or a branch of one, that is known to be under way, because whatever has this id holds it.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Hash,
    PartialOrd,
    Ord,
    bytemuck::Pod,
    bytemuck::Zeroable,
)]
#[repr(transparent)]
pub(crate) struct PlayId(pub(super) u32);

impl PlayId {
    /// A small number that no other play under way has.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Debug)]
pub(crate) struct PlayState {
    /// How many particles, trails, timers, loops and pending rules it has. It has finished when
    /// there are none.
    pub holds: u32,
    pub effect: Name,
    pub key: Key,
    /// Its site.
    pub anchor: AnchorId,
    pub began: f64,
    pub owner: Option<u64>,
    pub team: Option<Name>,
    pub target: Option<TargetRef>,
    pub scale: f32,
    pub tint: Vec4,
    pub intensity: f32,
    pub is_killed: bool,
    /// The variables that have been set for it.
    pub vars: List,
    /// `None` for the play itself.
    pub branch: Option<Branch>,
}

impl PlayState {
    /// Only a prewarm has times before its play began. Its sprites are seen, but it sends no signal
    /// and makes no sound.
    #[inline]
    pub fn is_prewarming_at(&self, time: f64) -> bool {
        time < self.began
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Plays {
    pub(super) slab: Slab<PlayState>,
    pub(super) branches: BranchData,
    /// Those whose holds have been at 0 in this step. Some may be held again by its end.
    pub(super) released: Vec<PlayId>,
    pub anchors: Anchors,
    pub ancestries: Ancestries,
}

impl Plays {
    /// The caller must hold it before the next step.
    pub fn insert(&mut self, play: PlayState) -> PlayId {
        PlayId(self.slab.insert(play))
    }

    /// How many plays there are, not counting their branches.
    pub fn len(&self) -> usize {
        self.slab.len() - self.branches.count
    }

    /// A play for the host to change. Its branches follow when the next phase begins.
    pub fn edit(&mut self, play: PlayId) -> &mut PlayState {
        self.branches.are_stale = true;
        &mut self[play]
    }

    /// Every play and every branch.
    pub fn iter(&self) -> impl Iterator<Item = (PlayId, &PlayState)> {
        (0..self.slab.end())
            .filter(|&slot| self.slab.holds(slot))
            .map(|slot| (PlayId(slot), &self.slab[slot]))
    }

    #[inline]
    pub fn id(&self, play: PlayId) -> EffectId {
        let PlayId(slot) = self.root(play);
        EffectId {
            slot,
            generation: self.slab.generation(slot),
        }
    }

    pub fn find(&self, id: EffectId) -> Option<PlayId> {
        Some(PlayId(id.slot)).filter(|&play| self.slab.holds(id.slot) && self.id(play) == id)
    }

    #[inline]
    pub fn hold(&mut self, play: PlayId) {
        debug_assert!(
            self.slab.holds(play.0),
            "a play that has finished is never held again"
        );
        self[play].holds += 1;
    }

    #[inline]
    pub fn release(&mut self, play: PlayId) {
        debug_assert!(self[play].holds > 0, "each hold is released only once");
        self[play].holds -= 1;
        if self[play].holds == 0 {
            self.released.push(play);
        }
    }

    /// Removes the plays that nothing holds, showing each to `on_finish` first.
    pub fn remove_finished(&mut self, mut on_finish: impl FnMut(&Self, PlayId)) {
        // Removing a branch may release its play, which then joins the list.
        let mut next = 0;
        while let Some(&play) = self.released.get(next) {
            next += 1;
            if self[play].holds == 0 && self.slab.holds(play.0) {
                if self[play].branch.is_none() {
                    on_finish(self, play);
                }
                self.dismantle(play);
                self.slab.remove(play.0);
            }
        }
        self.released.clear();
    }

    /// Mixes in what a play or a branch hands down to bodies.
    pub fn mix_play_into(&self, id: PlayId, key: Key, names: &Names) -> Key {
        let play = &self[id];
        let mut key = self.mix_vars_into(play.vars, key, names);
        if let Some(branch) = play.branch {
            key = self.mix_vars_into(self[branch.root].vars, key, names);
        }
        // A branch hears of the host's changes only in the next step.
        let root = &self[self.root(id)];
        let key = names
            .mix_into(play.team, key)
            .with_optional(play.owner)
            .with(root.is_killed.into())
            .with_floats([play.scale, root.intensity]);
        root.target
            .map_or(key, |target| target.mix_into(key, names))
    }

    pub fn mix_into(&self, key: Key, names: &Names) -> Key {
        self.iter()
            .fold(self.anchors.mix_into(key), |key, (id, play)| {
                self.mix_play_into(id, key, names)
                    .with(play.key.0)
                    .with(play.holds.into())
                    .with_floats(play.tint.to_array())
            })
    }

    pub fn shift(&mut self, by: Vec3) {
        self.anchors.shift(by);
        for play in self.slab.iter_mut() {
            if let Some(TargetRef::Point(point)) = &mut play.target {
                point.position += by;
            }
        }
    }
}

impl Index<PlayId> for Plays {
    type Output = PlayState;

    #[inline]
    fn index(&self, play: PlayId) -> &PlayState {
        &self.slab[play.0]
    }
}

impl IndexMut<PlayId> for Plays {
    #[inline]
    fn index_mut(&mut self, play: PlayId) -> &mut PlayState {
        &mut self.slab[play.0]
    }
}
