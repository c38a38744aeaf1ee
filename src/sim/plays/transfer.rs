//! Takes what decoration holds out of one timeline's plays and anchors, and into another's.

use super::branch::Branch;
use super::lists::List;
use super::{ActionContext, Ancestry, Anchor, AnchorId, Follows, PlayId, PlayState, Plays};
use crate::collision::Hittable;
use crate::math::{Site, Untied};
use crate::program::{BodyRef, ParticleRef};

/// A count for each play and each anchor, by index.
#[derive(Clone, Debug)]
pub(crate) struct Holds {
    plays: Vec<u32>,
    anchors: Vec<u32>,
}

impl Holds {
    pub fn discount_play(&mut self, play: PlayId) {
        debug_assert!(self.plays[play.index()] > 0, "each holder is counted once");
        self.plays[play.index()] = self.plays[play.index()].saturating_sub(1);
    }

    pub fn discount_anchor(&mut self, anchor: AnchorId) {
        debug_assert!(self.anchors[anchor.index()] > 0, "each is counted once");
        self.anchors[anchor.index()] = self.anchors[anchor.index()].saturating_sub(1);
    }
}

/// What is needed of the timeline that decoration is going to.
pub(crate) struct Destination<'a> {
    /// The plays and branches that both timelines have, as they were and as they are.
    pub pairs: &'a [(PlayId, PlayId)],
    pub body: &'a dyn Fn(BodyRef) -> BodyRef,
    pub is_alive: &'a dyn Fn(BodyRef) -> bool,
    /// When the timelines parted, and the present.
    pub parted: f64,
    pub now: f64,
}

/// What the ids that decoration has are in their new timeline, and what is different there.
pub(crate) struct Renumbering<'a> {
    plays: Vec<Option<PlayId>>,
    anchors: Vec<Option<AnchorId>>,
    ancestries: Vec<Ancestry>,
    body: &'a dyn Fn(BodyRef) -> BodyRef,
    /// No play has a new id.
    pub keeps_plays: bool,
    /// By their new ids and in order: the anchors that the host has put elsewhere, with where they
    /// were and are.
    pub moved: Vec<(AnchorId, [Site; 2])>,
    /// The anchors of the plays that have been moved, dimmed, stopped or not stopped after all.
    pub changed: Vec<AnchorId>,
    /// The plays that the new timeline never had, in order.
    pub orphans: Vec<PlayId>,
    /// Something that had ended goes on.
    pub any_revived: bool,
    /// Some play has been killed that had not.
    pub any_killed: bool,
}

impl Renumbering<'_> {
    /// Each play that decoration holds, as it was and as it is.
    pub fn plays(&self) -> impl Iterator<Item = (PlayId, PlayId)> + Clone {
        let all = self.plays.iter().zip(0..);
        all.filter_map(|(new, old)| Some((PlayId(old), (*new)?)))
    }

    /// The same for anchors.
    pub fn anchors(&self) -> impl Iterator<Item = (AnchorId, AnchorId)> {
        let all = self.anchors.iter().zip(0..);
        all.filter_map(|(new, old)| Some((AnchorId(old), (*new)?)))
    }

    #[inline]
    pub fn play(&self, play: &mut PlayId) {
        *play = self.plays[play.index()].unwrap_or(*play);
    }

    #[inline]
    pub fn anchor(&self, anchor: &mut AnchorId) {
        *anchor = self.anchors[anchor.index()].unwrap_or(*anchor);
    }

    pub fn keeps_ancestries(&self) -> bool {
        self.ancestries.is_empty()
    }

    pub fn ancestry(&self, ancestry: &mut Ancestry) {
        *ancestry = *self.ancestries.get(ancestry.index()).unwrap_or(ancestry);
    }

    pub fn context(&self, context: &mut ActionContext) {
        self.play(&mut context.play);
        self.ancestry(&mut context.ancestry);
        let source = context.source.iter_mut().flat_map(|it| &mut it.anchor);
        source
            .chain(&mut context.anchor)
            .for_each(|id| self.anchor(id));
        for particle in context.sender.iter_mut().chain(&mut context.subject) {
            if let ParticleRef::Body(body) = particle {
                *body = (self.body)(*body);
            }
        }
    }

    fn note_move(&mut self, id: AnchorId, was: &Anchor, is: &Anchor) -> bool {
        let [from, to] = [was.to.0, is.to.0];
        let has_moved = from.position != to.position || from.rotation != to.rotation;
        self.moved.extend(has_moved.then_some((id, [from, to])));
        self.any_revived |= was.has_ended() && !is.has_ended();
        has_moved
    }
}

impl Plays {
    /// All holds but those that plays and anchors have on each other.
    pub fn outside_holds(&self) -> Holds {
        let mut holds = Holds {
            plays: vec![0; self.slab.end() as usize],
            anchors: vec![0; self.anchors.slab.end() as usize],
        };
        for (id, play) in self.iter() {
            holds.plays[id.index()] = play.holds;
        }
        for (id, anchor) in self.anchors.iter() {
            holds.anchors[id.index()] = anchor.holds;
        }
        for (id, play) in self.iter() {
            let Some(Branch { root, chain, .. }) = play.branch else {
                holds.discount_anchor(play.anchor);
                continue;
            };
            holds.discount_play(root);
            if let Some(chain) = chain.filter(|&chain| chain != id) {
                holds.discount_play(chain);
            }
        }
        self.anchors
            .listed()
            .for_each(|id| holds.discount_anchor(id));
        holds
    }

    /// Lets go of holds whose holders have been left behind.
    pub fn release_all(&mut self, holds: &Holds) {
        for (&count, slot) in holds.plays.iter().zip(0..).filter(|it| *it.0 > 0) {
            self.slab[slot].holds -= count - 1;
            self.release(PlayId(slot));
        }
        for (&count, slot) in holds.anchors.iter().zip(0..).filter(|it| *it.0 > 0) {
            self.anchors.slab[slot].holds -= count - 1;
            self.anchors.release(Some(AnchorId(slot)));
        }
        self.anchors.drop_idle();
    }

    /// By index, whether a play or a branch is among `holds`, or is the play of one that is.
    pub fn needed_by(&self, holds: &Holds) -> Vec<bool> {
        let mut needed = vec![false; holds.plays.len()];
        for (id, _) in self.iter().filter(|it| holds.plays[it.0.index()] > 0) {
            needed[id.index()] = true;
            needed[self.root(id).index()] = true;
        }
        needed
    }

    /// Whether a play or a branch of `other` is the one in the same slot here. The two timelines
    /// must not have been run since they parted.
    pub fn shares(&self, other: &Self, id: PlayId) -> bool {
        self.slab.generation(id.0) == other.slab.generation(id.0)
            && self[id].key == other[id].key
            && self[id].branch.is_some() == other[id].branch.is_some()
    }

    /// Takes over `holds` on the plays and anchors of `old`, copying those that it has no match for.
    pub fn adopt<'a>(
        &mut self,
        old: &Self,
        holds: &Holds,
        to: &Destination<'a>,
    ) -> Renumbering<'a> {
        let mut ids = Renumbering {
            plays: vec![None; holds.plays.len()],
            anchors: vec![None; holds.anchors.len()],
            ancestries: self.ancestries.adopt(&old.ancestries),
            body: to.body,
            keeps_plays: false,
            moved: Vec::new(),
            changed: Vec::new(),
            orphans: Vec::new(),
            any_revived: false,
            any_killed: false,
        };
        for &(was, is) in to.pairs {
            ids.plays[was.index()] = Some(is);
        }
        let needed = old.needed_by(holds);
        let needed = || old.iter().filter(|it| needed[it.0.index()]);
        for (id, was) in needed().filter(|it| it.1.branch.is_none()) {
            let new = ids.plays[id.index()].unwrap_or_else(|| {
                let orphan = self.copy_play(was, old, to.now);
                ids.orphans.push(orphan);
                orphan
            });
            let is = &self[new];
            ids.plays[id.index()] = Some(new);
            ids.anchors[was.anchor.index()] = Some(is.anchor);
            ids.any_killed |= is.is_killed && !was.is_killed;
            let sites = [&old.anchors[was.anchor], &self.anchors[is.anchor]];
            if ids.note_move(is.anchor, sites[0], sites[1])
                || sites[0].ends_at != sites[1].ends_at
                || was.intensity != is.intensity
            {
                ids.changed.push(is.anchor);
            }
        }
        for (id, was) in needed() {
            if let (Some(branch), None) = (was.branch, ids.plays[id.index()]) {
                let mut root = branch.root;
                ids.play(&mut root);
                ids.plays[id.index()] = Some(self.copy_branch(was, root, old));
            }
        }
        for (id, was) in old
            .anchors
            .iter()
            .filter(|it| holds.anchors[it.0.index()] > 0)
        {
            let count = holds.anchors[id.index()];
            if let Some(new) = ids.anchors[id.index()] {
                self.anchors[new].holds += count;
            } else {
                let new = self.copy_anchor(was, count, to, &mut ids);
                ids.anchors[id.index()] = Some(new);
            }
        }
        for (was, is) in ids.plays() {
            self[is].holds += holds.plays[was.index()];
        }
        let keeps_plays = ids.plays().all(|(was, is)| was == is);
        ids.keeps_plays = keeps_plays;
        ids.orphans.sort_unstable();
        ids.moved.sort_untied_by(|a, b| a.0.cmp(&b.0));
        ids
    }

    /// A play that this timeline never had, which is stopped.
    fn copy_play(&mut self, was: &PlayState, old: &Self, now: f64) -> PlayId {
        let site = &old.anchors[was.anchor];
        let anchor = self.anchors.add(Follows::Host(None), site.to.0, site.to.1);
        self.anchors[anchor].ends_at = site.ends_at.min(now);
        let id = self.insert(PlayState {
            holds: 0,
            anchor,
            // The host's names and bodies may be others here.
            team: None,
            target: None,
            vars: List::default(),
            ..was.clone()
        });
        self.copy_vars(id, was, old);
        id
    }

    fn copy_branch(&mut self, was: &PlayState, root: PlayId, old: &Self) -> PlayId {
        let id = self.branch(root);
        self[id].scale = was.scale;
        self[id].owner = was.owner;
        self.tint_branch(id, was.branch.map_or(glam::Vec4::ONE, |branch| branch.tint));
        self.copy_vars(id, was, old);
        id
    }

    fn copy_vars(&mut self, id: PlayId, was: &PlayState, old: &Self) {
        for (variable, value) in old.branches.values.iter(was.vars) {
            self.set_var(Some(id), variable, value);
        }
    }

    /// It stays where it was, so what it carries or emits goes on from there to the corrected place.
    fn copy_anchor(
        &mut self,
        was: &Anchor,
        holds: u32,
        to: &Destination<'_>,
        ids: &mut Renumbering<'_>,
    ) -> AnchorId {
        let mut anchor = was.clone();
        let goes_on = match &mut anchor.follows {
            Follows::Body(body)
            | Follows::AlignedBody(body)
            | Follows::Thing(Hittable::Body(body)) => {
                *body = (to.body)(*body);
                (to.is_alive)(*body)
            }
            // It ends again in the next step if the collider is not there.
            Follows::Thing(Hittable::Collider(_)) => true,
            Follows::Sprite(_) => return self.anchors.insert_copy(anchor, holds),
            Follows::Host(_) => false,
        };
        if !goes_on {
            anchor.ends_at = anchor.ends_at.min(to.now);
            // Its timers would wait for ever for the rest of its path.
            anchor.to.1 = anchor.to.1.max(anchor.ends_at);
        } else if anchor.has_ended() && anchor.ends_at >= to.parted {
            anchor.ends_at = f64::INFINITY;
            ids.any_revived = true;
        }
        anchor.base = was.base.and_then(|base| ids.anchors[base.index()]);
        let Some(base) = anchor.base.map(|base| &self.anchors[base]) else {
            return self.anchors.insert_copy(anchor, holds);
        };
        anchor.from = (was.mounted(base.from.0), base.from.1);
        anchor.to = (was.mounted(base.to.0), base.to.1);
        anchor.moved_in = base.moved_in;
        anchor.ends_at = base.ends_at;
        let id = self.anchors.insert_copy(anchor, holds);
        ids.note_move(id, was, &self.anchors[id]);
        id
    }

    /// Gives an action that was set off in the past an anchor of its own, in place of the one that it
    /// holds, from which it can catch up.
    pub fn rewind_anchor(&mut self, context: &mut ActionContext) {
        let Some(shared) = context.anchor else {
            return;
        };
        let mut anchor = self.anchors[shared].clone();
        if anchor.is_hosts() {
            // A play's path is not kept, so all of it happens where the play now is.
            anchor.follows = Follows::Host(None);
            anchor.base = anchor.base.or(Some(shared));
            anchor.from = anchor.to;
        } else {
            anchor.from = (context.site, context.time);
            if !anchor.has_ended() {
                anchor.to = anchor.from;
            }
        }
        context.anchor = Some(self.anchors.insert_copy(anchor, 1));
        self.anchors.release(Some(shared));
    }
}
