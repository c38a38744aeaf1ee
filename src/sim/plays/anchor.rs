//! Sites that move. Lasting actions, loops and `Local` sprites hold one, whatever it is that they follow.

use std::ops::{Index, IndexMut};

use glam::Vec3;

use crate::collections::Slab;
use crate::math::Site;
use crate::program::ParticleRef;

pub(crate) type AnchorId = u32;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Follows {
    /// The host's effect, and where the host has sent it, until it gets there.
    Host(Option<Site>),
    Particle(ParticleRef),
    /// A guided body, for as long as it stays aligned.
    Aligned(ParticleRef),
}

#[derive(Clone, Debug)]
pub(crate) struct Anchor {
    pub follows: Follows,
    /// Its latest stretch of path. It stands still before and after.
    pub from: (Site, f64),
    pub to: (Site, f64),
    /// The step that gave it that stretch.
    pub moved_in: u64,
    /// Nothing repeats after this time.
    pub ends_at: f64,
    /// The target of the guided body that it follows.
    pub target: Option<Vec3>,
    holds: u32,
    /// It is in [`Anchors::travelling`].
    is_listed: bool,
}

impl Anchor {
    #[inline]
    pub fn site_at(&self, time: f64) -> Site {
        if time >= self.to.1 {
            self.to.0
        } else if time <= self.from.1 {
            self.from.0
        } else {
            self.from.0.lerp(&self.to.0, ((time - self.from.1) / (self.to.1 - self.from.1)) as f32)
        }
    }

    /// Its average velocity over the latest stretch.
    pub fn path_velocity(&self) -> Vec3 {
        let seconds = (self.to.1 - self.from.1) as f32;
        if seconds > 1e-9 { (self.to.0.position - self.from.0.position) / seconds } else { Vec3::ZERO }
    }

    /// A particle's path is known only as far as it has been moved; the host's site stays until it is told to move.
    pub fn known_until(&self) -> f64 {
        if matches!(self.follows, Follows::Host(_)) { f64::INFINITY } else { self.to.1 }
    }

    pub fn jump(&mut self, site: Site) {
        (self.from.0, self.to.0, self.follows) = (site, site, Follows::Host(None));
    }

    pub fn extend(&mut self, site: Site, time: f64, step: u64) {
        self.from = self.to;
        (self.to, self.moved_in) = ((site, time), step);
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Anchors {
    slab: Slab<Anchor>,
    /// Those that follow a body, those that follow a sprite, and those that the host has sent somewhere. Each list
    /// is a hold.
    pub on_bodies: Vec<AnchorId>,
    pub on_sprites: Vec<AnchorId>,
    pub travelling: Vec<AnchorId>,
}

impl Anchors {
    /// The caller has the first hold.
    pub fn add(&mut self, follows: Follows, site: Site, time: f64) -> AnchorId {
        let (from, to) = ((site, time), (site, time));
        let id = self.slab.insert(Anchor {
            follows,
            from,
            to,
            moved_in: 0,
            ends_at: f64::INFINITY,
            target: None,
            holds: 1,
            is_listed: false,
        });
        if let Follows::Particle(particle) | Follows::Aligned(particle) = follows {
            self.hold(Some(id));
            if particle.is_body { self.on_bodies.push(id) } else { self.on_sprites.push(id) }
        }
        id
    }

    /// Gives one of the host's anchors somewhere to go.
    pub fn send(&mut self, id: AnchorId, goal: Site) {
        self[id].follows = Follows::Host(Some(goal));
        if !std::mem::replace(&mut self[id].is_listed, true) {
            self.hold(Some(id));
            self.travelling.push(id);
        }
    }

    #[inline]
    pub fn hold(&mut self, id: Option<AnchorId>) {
        if let Some(id) = id {
            self[id].holds += 1;
        }
    }

    #[inline]
    pub fn release(&mut self, id: Option<AnchorId>) {
        if let Some(id) = id {
            self[id].holds -= 1;
            if self[id].holds == 0 {
                self.slab.remove(id);
            }
        }
    }

    /// Stops moving those that have arrived or ended, and those that nothing else holds.
    pub fn tidy(&mut self) {
        for list in [&mut self.on_bodies, &mut self.on_sprites, &mut self.travelling] {
            list.retain(|&id| {
                let anchor = &mut self.slab[id];
                let moves = match anchor.follows {
                    Follows::Host(goal) => goal.is_some(),
                    _ => anchor.ends_at == f64::INFINITY,
                };
                let keep = moves && anchor.holds > 1;
                anchor.is_listed = keep;
                anchor.holds -= u32::from(!keep);
                if anchor.holds == 0 {
                    self.slab.remove(id);
                }
                keep
            });
        }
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
        &self.slab[id]
    }
}

impl IndexMut<AnchorId> for Anchors {
    #[inline]
    fn index_mut(&mut self, id: AnchorId) -> &mut Anchor {
        &mut self.slab[id]
    }
}
