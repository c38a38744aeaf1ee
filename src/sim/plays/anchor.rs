//! Sites that move. Lasting actions, loops and `Local` sprites hold one, whatever it is that they
//! follow.

use std::ops::{Index, IndexMut};

use glam::Vec3;

use super::Mount;
use crate::collections::Slab;
use crate::collision::Hittable;
use crate::math::{Canonical, Clock, Key, Site};
use crate::program::{BodyRef, SpriteRef};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct AnchorId(pub(super) u32);

impl AnchorId {
    /// A small number that no other anchor in use has.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Follows {
    /// The host's effect, and where the host has sent it, until it gets there.
    Host(Option<Site>),
    Sprite(SpriteRef),
    Body(BodyRef),
    /// A guided body, for as long as it stays aligned.
    AlignedBody(BodyRef),
    /// The pose of what a sprite rides on. Only decoration follows this.
    Thing(Hittable),
}

#[derive(Clone, Debug)]
pub(crate) struct Anchor {
    pub follows: Follows,
    /// The two ends of its latest stretch of path, with their times. It stands still before and
    /// after them.
    pub from: (Site, f64),
    pub to: (Site, f64),
    /// The step that gave it that stretch.
    pub moved_in: u64,
    /// When it, or what carries it, was last teleported.
    pub jumped_at: f64,
    /// Nothing repeats after this time.
    pub ends_at: f64,
    /// The target of the guided body that it follows.
    pub target: Option<Vec3>,
    /// Makes its site from that of what it follows.
    pub(super) mount: Option<Mount>,
    /// The anchor of a play, if it is mounted on one.
    pub(super) base: Option<AnchorId>,
    /// How many things refer to it. It is removed when there are none.
    pub(super) holds: u32,
    /// It is in [`Anchors::travelling`].
    pub(super) is_listed: bool,
    /// The host has sent it somewhere new since it last moved, and only in its last call.
    pub(super) has_fresh_goal: bool,
}

impl Anchor {
    /// It has one hold.
    pub(super) fn new(follows: Follows, site: Site, time: f64) -> Self {
        Self {
            follows,
            from: (site, time),
            to: (site, time),
            moved_in: 0,
            jumped_at: f64::NEG_INFINITY,
            ends_at: f64::INFINITY,
            target: None,
            mount: None,
            base: None,
            holds: 1,
            is_listed: false,
            has_fresh_goal: false,
        }
    }

    #[inline]
    pub fn site_at(&self, time: f64) -> Site {
        if time >= self.to.1 {
            self.to.0
        } else if time <= self.from.1 {
            self.from.0
        } else {
            self.from.0.lerp(
                &self.to.0,
                ((time - self.from.1) / (self.to.1 - self.from.1)) as f32,
            )
        }
    }

    /// Its average velocity over the latest stretch.
    pub fn path_velocity(&self) -> Vec3 {
        let seconds = (self.to.1 - self.from.1) as f32;
        if seconds > 1e-9 {
            (self.to.0.position - self.from.0.position) / seconds
        } else {
            Vec3::ZERO
        }
    }

    /// A particle's path is known only as far as it has been moved; the host's site stays until it
    /// is told to move.
    pub fn known_until(&self) -> f64 {
        if self.is_hosts() {
            f64::INFINITY
        } else {
            self.to.1
        }
    }

    /// Its site when what it follows is at `followed`.
    #[inline]
    pub fn mounted(&self, followed: Site) -> Site {
        self.mount.map_or(followed, |mount| mount.apply(followed))
    }

    pub fn jump(&mut self, site: Site, time: f64) {
        self.jumped_at = time;
        self.from.0 = site;
        self.to.0 = site;
        self.follows = Follows::Host(None);
    }

    fn extend(&mut self, site: Site, time: f64, step: u64) {
        self.from = self.to;
        self.to = (site, time);
        self.moved_in = step;
    }

    /// Catches up with the particle that it follows, given that particle's site and when it ended
    /// (infinity if it has not). With `None` the particle is gone, and the anchor ends where it is.
    #[inline]
    pub fn catch_up(&mut self, particle: Option<(Site, f64)>, clock: &Clock) {
        let (site, ended) = particle.map_or(self.to, |(site, ended)| (self.mounted(site), ended));
        if self.moved_in != clock.step {
            self.extend(site, ended.min(clock.end).max(self.to.1), clock.step);
        }
        self.ends_at = self.ends_at.min(ended);
    }

    pub fn mix_into(&self, mut key: Key) -> Key {
        for (site, time) in [self.from, self.to] {
            key = site.mix_into(key).with(time.canonical_bits());
        }
        if let Follows::Host(Some(goal)) = self.follows {
            key = goal.mix_into(key).with(self.has_fresh_goal.into());
        }
        key.with(self.ends_at.canonical_bits())
            .with_vectors(self.target)
    }

    /// Whether its latest stretch took it anywhere.
    pub fn has_moved(&self) -> bool {
        self.from.0.position != self.to.0.position
    }

    pub fn has_ended(&self) -> bool {
        self.ends_at < f64::INFINITY
    }

    pub fn is_hosts(&self) -> bool {
        matches!(self.follows, Follows::Host(_))
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Anchors {
    pub(super) slab: Slab<Anchor>,
    /// Those that follow a body, those that follow a sprite, and those that the host has sent
    /// somewhere. Being in one of these lists counts as a hold.
    pub on_bodies: Vec<AnchorId>,
    pub on_sprites: Vec<AnchorId>,
    pub(super) travelling: Vec<AnchorId>,
    /// Each anchor that is mounted on that of a play, after that one. It counts as a hold on both.
    pub(super) on_plays: Vec<(AnchorId, AnchorId)>,
    pub(super) on_plays_are_sorted: bool,
}

impl Anchors {
    /// The caller has the first hold.
    pub fn add(&mut self, follows: Follows, site: Site, time: f64) -> AnchorId {
        let id = AnchorId(self.slab.insert(Anchor::new(follows, site, time)));
        self.list(id);
        id
    }

    /// Adds one that the host has not sent anywhere, with so many holds beside those of the lists.
    pub(super) fn insert_copy(&mut self, anchor: Anchor, holds: u32) -> AnchorId {
        let id = AnchorId(self.slab.insert(Anchor {
            holds,
            is_listed: false,
            ..anchor
        }));
        self.list(id);
        id
    }

    /// Has a new anchor moved with what it follows.
    #[inline]
    fn list(&mut self, id: AnchorId) {
        match (self[id].follows, self[id].base) {
            (Follows::Host(_), None) => return,
            (Follows::Host(_), Some(base)) => {
                self.hold(Some(base));
                self.on_plays.push((base, id));
                self.on_plays_are_sorted = false;
            }
            (Follows::Sprite(_), _) => self.on_sprites.push(id),
            (Follows::Body(_) | Follows::AlignedBody(_) | Follows::Thing(_), _) => {
                self.on_bodies.push(id)
            }
        }
        self.hold(Some(id));
    }

    /// Each anchor, as often as the lists hold it.
    pub(super) fn listed(&self) -> impl Iterator<Item = AnchorId> {
        let mounted = self.on_plays.iter().flat_map(|&(base, id)| [base, id]);
        let lists = [&self.on_bodies, &self.on_sprites, &self.travelling];
        lists.into_iter().flatten().copied().chain(mounted)
    }

    pub fn iter(&self) -> impl Iterator<Item = (AnchorId, &Anchor)> {
        (0..self.slab.end())
            .filter(|&slot| self.slab.holds(slot))
            .map(|slot| (AnchorId(slot), &self.slab[slot]))
    }

    /// A new anchor that is mounted on `parent`. The caller has the first hold.
    pub fn mount(&mut self, parent: AnchorId, mount: &Mount) -> AnchorId {
        let on = self[parent].clone();
        let follows = if on.is_hosts() {
            Follows::Host(None)
        } else {
            on.follows
        };
        let base = on.is_hosts().then(|| on.base.unwrap_or(parent));
        let anchor = Anchor {
            follows,
            from: (mount.apply(on.from.0), on.from.1),
            to: (mount.apply(on.to.0), on.to.1),
            mount: Some(on.mount.map_or(*mount, |first| first.then(mount))),
            base,
            ..on
        };
        self.insert_copy(anchor, 1)
    }

    /// The anchor at `index` among those that are mounted on the anchor of a play. Ask for them in
    /// order, from 0.
    pub fn mounted_on(&mut self, base: AnchorId, index: usize) -> Option<AnchorId> {
        if !std::mem::replace(&mut self.on_plays_are_sorted, true) {
            self.on_plays.sort_unstable();
        }
        let first = self.on_plays.partition_point(|pair| pair.0 < base);
        let &(found, id) = self.on_plays.get(first + index)?;
        (found == base).then_some(id)
    }

    /// Gives one of the host's anchors somewhere to go.
    pub fn send(&mut self, id: AnchorId, goal: Site) {
        let sent = Follows::Host(Some(goal));
        self[id].has_fresh_goal = std::mem::replace(&mut self[id].follows, sent) != sent;
        if !std::mem::replace(&mut self[id].is_listed, true) {
            self.hold(Some(id));
            self.travelling.push(id);
        }
    }

    #[inline]
    pub fn hold(&mut self, id: Option<AnchorId>) {
        if let Some(id) = id {
            debug_assert!(
                self.slab.holds(id.0),
                "an anchor that is gone is never held again"
            );
            self[id].holds += 1;
        }
    }

    #[inline]
    pub fn release(&mut self, id: Option<AnchorId>) {
        if let Some(id) = id {
            debug_assert!(self[id].holds > 0, "each hold is released only once");
            self[id].holds -= 1;
            if self[id].holds == 0 {
                self.slab.remove(id.0);
            }
        }
    }

    /// Moves each anchor that the host has sent somewhere by its share of the way, so that it
    /// arrives in `steps_left` steps, counting this one.
    ///
    /// That is not a whole number if the host's frame ends between two steps. The anchor then stops
    /// short, so that a site that moves evenly from frame to frame also does from step to step. It
    /// arrives in the next step unless it is sent on.
    pub fn travel(&mut self, steps_left: f32, clock: &Clock) {
        for id in &self.travelling {
            let anchor = &mut self.slab[id.0];
            let Follows::Host(Some(goal)) = anchor.follows else {
                continue;
            };
            let steps_left = if anchor.has_fresh_goal {
                steps_left
            } else {
                steps_left.floor()
            };
            anchor.has_fresh_goal &= steps_left >= 2.0;
            let is_last = steps_left <= 1.0;
            let reached = if is_last {
                goal
            } else {
                anchor.to.0.lerp(&goal, 1.0 / steps_left)
            };
            // The time of a delayed play's anchor is still in the future, and stays there.
            anchor.to.1 = anchor.to.1.max(clock.start);
            anchor.extend(reached, anchor.to.1.max(clock.end), clock.step);
            if is_last {
                anchor.follows = Follows::Host(None);
            }
        }
        for &(base, id) in &self.on_plays {
            let Anchor {
                from,
                to,
                moved_in,
                ends_at,
                ..
            } = self.slab[base.0];
            let anchor = &mut self.slab[id.0];
            anchor.ends_at = ends_at;
            if anchor.moved_in != moved_in {
                anchor.from = (anchor.mounted(from.0), from.1);
                anchor.to = (anchor.mounted(to.0), to.1);
                anchor.moved_in = moved_in;
            }
        }
    }

    /// Stops moving those that have arrived or ended, and those that nothing else holds.
    pub fn drop_idle(&mut self) {
        let mut on_plays = std::mem::take(&mut self.on_plays);
        on_plays.retain(|&(base, id)| {
            let keep = self[id].holds > 1;
            if !keep {
                self.release(Some(base));
                self.release(Some(id));
            }
            keep
        });
        self.on_plays = on_plays;
        for list in [
            &mut self.on_bodies,
            &mut self.on_sprites,
            &mut self.travelling,
        ] {
            list.retain(|&id| {
                let anchor = &mut self.slab[id.0];
                let moves = match anchor.follows {
                    Follows::Host(goal) => goal.is_some(),
                    _ => !anchor.has_ended(),
                };
                let keep = moves && anchor.holds > 1;
                anchor.is_listed = keep;
                anchor.holds -= u32::from(!keep);
                if anchor.holds == 0 {
                    self.slab.remove(id.0);
                }
                keep
            });
        }
    }

    pub fn mix_into(&self, key: Key) -> Key {
        self.slab
            .iter()
            .fold(key, |key, anchor| anchor.mix_into(key))
    }

    pub fn shift(&mut self, by: Vec3) {
        for anchor in self.slab.iter_mut() {
            anchor.from.0.position += by;
            anchor.to.0.position += by;
            anchor.target.iter_mut().for_each(|target| *target += by);
            if let Follows::Host(Some(goal)) = &mut anchor.follows {
                goal.position += by;
            }
        }
    }
}

impl Index<AnchorId> for Anchors {
    type Output = Anchor;

    #[inline]
    fn index(&self, id: AnchorId) -> &Anchor {
        &self.slab[id.0]
    }
}

impl IndexMut<AnchorId> for Anchors {
    #[inline]
    fn index_mut(&mut self, id: AnchorId) -> &mut Anchor {
        &mut self.slab[id.0]
    }
}
