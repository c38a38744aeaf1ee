//! Branches: the parts of a play that have variables, a side, a scale or a chain of their own.
//!
//! A branch is a copy of its play's record. Particles and timers hold it as they would the play, so
//! what it changes is handed down to all that they set off, and nothing else need know of it.

use std::collections::HashSet;

use glam::Vec4;

use super::lists::{List, Lists};
use super::{PlayId, PlayState, Plays};
use crate::collision::Thing;
use crate::math::{Canonical, Key};
use crate::program::{Name, Names, Variable};

/// The most things that all chains together remember. Past it, `fresh` finds nothing.
pub(super) const MAX_VISITS: usize = 1 << 20;

/// What only a branch has.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Branch {
    /// The play itself, which it holds.
    pub root: PlayId,
    /// Multiplies the play's tint.
    pub tint: Vec4,
    /// The branch that began its chain. It holds that one, unless it is that one.
    pub(super) chain: Option<PlayId>,
    /// All that the chain has hit or found, if it began it.
    pub(super) visits: List,
}

/// An owner and a team.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Allegiance {
    pub owner: Option<u64>,
    pub team: Option<Name>,
}

/// Something that a chain has hit or found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Visit {
    Thing(Thing),
    Tag(u64),
}

/// The variables and the chains of all plays.
#[derive(Clone, Debug, Default)]
pub(super) struct BranchData {
    pub(super) values: Lists<(Variable, f64)>,
    /// The values that the host has put in place of the files' defaults.
    pub(super) defaults: List,
    pub(super) visit_lists: Lists<Visit>,
    /// The same visits, each with the branch that began its chain.
    pub(super) visits: HashSet<(PlayId, Visit)>,
    pub count: usize,
    /// The host may have changed a play since its branches were brought up to date.
    pub are_stale: bool,
}

impl Plays {
    #[inline]
    pub fn root(&self, play: PlayId) -> PlayId {
        self[play].branch.map_or(play, |branch| branch.root)
    }

    /// A new branch that is like `parent`. It goes at the end of the step if nothing holds it.
    pub fn branch(&mut self, parent: PlayId) -> PlayId {
        let from = &self.slab[parent.0];
        let (branch, vars) = match from.branch {
            Some(branch) => (branch, self.branches.values.copy(from.vars)),
            // The host may change the play's own variables, so those are looked up and not copied.
            None => {
                let branch = Branch {
                    root: parent,
                    tint: Vec4::ONE,
                    chain: None,
                    visits: List::default(),
                };
                (branch, List::default())
            }
        };
        let id = self.insert(PlayState {
            holds: 1,
            vars,
            branch: Some(Branch {
                visits: List::default(),
                ..branch
            }),
            ..from.clone()
        });
        self.branches.count += 1;
        self.hold(branch.root);
        branch.chain.into_iter().for_each(|chain| self.hold(chain));
        self.release(id);
        id
    }

    /// Frees what a play or a branch has, as it is removed.
    pub(super) fn dismantle(&mut self, id: PlayId) {
        let PlayState {
            mut vars,
            branch,
            anchor,
            ..
        } = self[id];
        while self.branches.values.pop(&mut vars).is_some() {}
        let Some(Branch {
            root,
            chain,
            mut visits,
            ..
        }) = branch
        else {
            return self.anchors.release(Some(anchor));
        };
        while let Some(visit) = self.branches.visit_lists.pop(&mut visits) {
            self.branches.visits.remove(&(id, visit));
        }
        self.branches.count -= 1;
        self.release(root);
        if let Some(chain) = chain.filter(|&chain| chain != id) {
            self.release(chain);
        }
    }

    /// Passes on to the branches what the host has changed in their plays.
    pub fn update_branches(&mut self) {
        if !std::mem::take(&mut self.branches.are_stale) || self.branches.count == 0 {
            return;
        }
        for slot in 0..self.slab.end() {
            if let Some(branch) = self.slab[slot].branch.filter(|_| self.slab.holds(slot)) {
                let PlayState {
                    target,
                    tint,
                    intensity,
                    is_killed,
                    ..
                } = self[branch.root];
                let own = &mut self.slab[slot];
                own.target = target;
                own.tint = super::tinted(tint, branch.tint);
                own.intensity = intensity;
                own.is_killed = is_killed;
            }
        }
    }

    /// Multiplies the tint of a branch.
    pub fn tint_branch(&mut self, id: PlayId, tint: Vec4) {
        let own = &mut self[id];
        own.tint = super::tinted(own.tint, tint);
        if let Some(branch) = &mut own.branch {
            branch.tint = super::tinted(branch.tint, tint);
        }
    }

    /// A variable's value, unless it has the default that its file gives it.
    #[inline]
    pub fn var(&self, play: PlayId, variable: Variable) -> Option<f64> {
        let value_in = |list| {
            let found = self
                .branches
                .values
                .iter(list)
                .find(|entry| entry.0 == variable);
            found.map(|entry| entry.1)
        };
        value_in(self[play].vars)
            .or_else(|| value_in(self[self[play].branch?.root].vars))
            .or_else(|| value_in(self.branches.defaults))
    }

    /// Sets a variable for a play or a branch. With `None`, it sets the default.
    pub fn set_var(&mut self, play: Option<PlayId>, variable: Variable, value: f64) {
        let BranchData {
            values, defaults, ..
        } = &mut self.branches;
        let list = play.map_or(defaults, |play| &mut self.slab[play.0].vars);
        match values.find_mut(*list, |entry| entry.0 == variable) {
            Some(entry) => entry.1 = value,
            None => values.push(list, (variable, value)),
        }
    }

    /// How many variables a play or a branch has set, which is what a lookup or a copy costs.
    pub fn var_count(&self, play: PlayId) -> usize {
        self.branches.values.iter(self[play].vars).count()
    }

    #[inline]
    fn chain(&self, play: PlayId) -> Option<PlayId> {
        self[play].branch?.chain
    }

    /// `play` if it is in a chain, or else a branch of it that begins one.
    pub fn in_chain(&mut self, play: PlayId) -> PlayId {
        if self.chain(play).is_some() {
            return play;
        }
        let id = self.branch(play);
        self[id]
            .branch
            .iter_mut()
            .for_each(|branch| branch.chain = Some(id));
        id
    }

    /// `play` if it is in no chain, or else a branch of it that is in none.
    pub fn out_of_chain(&mut self, play: PlayId) -> PlayId {
        let Some(chain) = self.chain(play) else {
            return play;
        };
        let id = self.branch(play);
        self[id]
            .branch
            .iter_mut()
            .for_each(|branch| branch.chain = None);
        self.release(chain);
        id
    }

    /// Notes that the chain of `play`, if it has one, has hit or found a thing.
    #[inline]
    pub fn visit(&mut self, play: PlayId, thing: Thing) {
        let Some(chain) = self.chain(play) else {
            return;
        };
        let BranchData {
            visit_lists,
            visits,
            ..
        } = &mut self.branches;
        for visit in [Some(Visit::Thing(thing)), thing.tag().map(Visit::Tag)]
            .into_iter()
            .flatten()
        {
            if visits.len() < MAX_VISITS
                && visits.insert((chain, visit))
                && let Some(branch) = &mut self.slab[chain.0].branch
            {
                visit_lists.push(&mut branch.visits, visit);
            }
        }
    }

    /// Whether the chain of `play` has yet to meet a thing or, `by_tag`, anything with its tag.
    pub fn is_fresh(&self, play: PlayId, thing: Thing, by_tag: bool) -> bool {
        let visit = thing
            .tag()
            .filter(|_| by_tag)
            .map_or(Visit::Thing(thing), Visit::Tag);
        let visits = &self.branches.visits;
        visits.len() < MAX_VISITS
            && self
                .chain(play)
                .is_none_or(|chain| !visits.contains(&(chain, visit)))
    }

    pub(super) fn mix_vars_into(&self, vars: List, key: Key, names: &Names) -> Key {
        key.with_unordered(self.branches.values.iter(vars).map(|(variable, value)| {
            names.mix_into(Some(variable.name()), Key(value.canonical_bits()))
        }))
    }

    /// Mixes in the host's defaults for variables.
    pub fn mix_defaults_into(&self, key: Key, names: &Names) -> Key {
        self.mix_vars_into(self.branches.defaults, key, names)
    }
}
