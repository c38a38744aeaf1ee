//! Chooses, keeps and loses targets.

use std::collections::BTreeMap;

use glam::Vec3;

use crate::bodies::{BodyStore, Scenery, flag};
use crate::chain::{HostTarget, Mark};
use crate::defs::OnLost;
use crate::program::Guidance;
use crate::types::{Box3, BoxTree, Name};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Lock {
    #[default]
    None,
    /// On whatever its effect's target is, which the host may change.
    Site,
    On(Mark),
    GivenUp,
}

/// For each team that has asked in this step, all that a system's bodies may take as a target.
#[derive(Clone, Debug, Default)]
pub(crate) struct Candidates {
    trees: Vec<(Option<Name>, BoxTree<Mark>)>,
    used: usize,
}

/// Everything that can be a target.
pub(crate) struct Targets<'a> {
    pub scenery: Scenery<'a>,
    pub host: &'a BTreeMap<Name, HostTarget>,
}

impl Targets<'_> {
    /// Its position at `time` and its velocity, unless it is gone. Bodies and colliders are taken as they stand.
    #[inline]
    pub fn locate(&self, mark: Mark, time: f64, stores: &[BodyStore]) -> Option<(Vec3, Vec3)> {
        match mark {
            Mark::Point(drift) => Some((drift.position_at(time), drift.velocity)),
            Mark::Named(name) => self.host.get(&name)?.drift.map(|drift| (drift.position_at(time), drift.velocity)),
            Mark::Collider(handle) => {
                let world = self.scenery.world;
                let collider = world.colliders.get(handle).filter(|collider| collider.is_enabled())?;
                let parent =
                    collider.parent().and_then(|parent| world.bodies.get(parent)).zip(collider.position_wrt_parent());
                let place = parent.map_or((collider.translation(), Vec3::ZERO), |(body, offset)| {
                    let position = *body.position() * offset.translation;
                    (position, body.velocity_at_point(position))
                });
                (place.0.abs().max_element() < 1e12 && place.0.is_finite() && place.1.length_squared() < 1e24)
                    .then_some(place)
            }
            Mark::Body(body) => {
                let store = stores.get(body.system as usize).filter(|store| store.is_alive(body.slot, body.serial))?;
                Some(&store.motion[body.slot as usize]).map(|motion| (motion.position, motion.velocity))
            }
        }
    }

    /// Gives each body of a system its target for this step, and adds those that must end for lack of one to `lost`.
    pub fn choose(&self, system: u32, stores: &mut [BodyStore], candidates: &mut Candidates, lost: &mut Vec<u32>) {
        let (Some(guidance), time) = (&self.scenery.program.bodies[system as usize].guidance, self.scenery.clock.start)
        else {
            return;
        };
        candidates.used = 0;
        let mut column = std::mem::take(&mut stores[system as usize].steering);
        let store = &stores[system as usize];
        // A swarm mostly shares one target, which need be looked up only once.
        let mut last = None;
        for slot in (0..store.end).filter(|&slot| store.has(slot, flag::ALIVE)) {
            let (steering, motion, play) =
                (column.get_mut(slot), &store.motion[slot], &self.scenery.plays[store.records[slot].play]);
            let range = guidance.def.range.map_or(f32::INFINITY, |range| range * motion.scale);
            let mut locate = |lock: Lock| {
                let mark = if let Lock::On(mark) = lock { mark } else { play.target.filter(|_| lock == Lock::Site)? };
                if last.is_none_or(|(known, _)| known != mark) {
                    last = Some((mark, self.locate(mark, time, stores)));
                }
                last?.1.filter(|target| target.0.distance_squared(motion.position) <= range * range)
            };
            steering.target = locate(steering.lock);
            if steering.target.is_some() || steering.lock == Lock::GivenUp {
                continue;
            }
            if steering.lock != Lock::None && guidance.def.on_lost != OnLost::Retarget {
                steering.lock = Lock::GivenUp;
                lost.extend((guidance.def.on_lost == OnLost::Destroy).then_some(slot as u32));
                continue;
            }
            let lock = if guidance.targets.is_empty() {
                Lock::Site
            } else {
                let itself = Mark::Body(store.particle(system, slot));
                let tree = self.candidates_of(play.team, guidance, stores, candidates);
                tree.nearest(motion.position, range, |mark| mark != itself).map_or(Lock::None, Lock::On)
            };
            (steering.target, steering.flies_straight) = (locate(lock), false);
            steering.lock = if steering.target.is_some() { lock } else { Lock::None };
        }
        stores[system as usize].steering = column;
    }

    fn candidates_of<'c>(
        &self,
        team: Option<Name>,
        guidance: &Guidance,
        stores: &[BodyStore],
        all: &'c mut Candidates,
    ) -> &'c BoxTree<Mark> {
        if let Some(known) = all.trees[..all.used].iter().position(|tree| tree.0 == team) {
            return &all.trees[known].1;
        }
        let (Scenery { program, surfaces, plays, clock, .. }, names) = (self.scenery, &guidance.targets[..]);
        let named = names.iter().filter_map(|name| Some((Mark::Named(*name), self.host.get(name)?.team)));
        let colliders = surfaces.with_layers(names).map(|(handle, team)| (Mark::Collider(handle), team));
        let systems = stores.iter().zip(&program.bodies).zip(0..);
        let wanted =
            systems.filter(|((store, body), _)| store.end > 0 && body.labels.iter().any(|label| names.contains(label)));
        let bodies = wanted.flat_map(|((store, _), system)| {
            store
                .living()
                .map(move |slot| (Mark::Body(store.particle(system, slot)), plays[store.records[slot].play].team))
        });
        let foes = named.chain(colliders).chain(bodies).filter(|candidate| team.is_none() || candidate.1 != team);
        all.trees.resize_with(all.trees.len().max(all.used + 1), Default::default);
        let entry = &mut all.trees[all.used];
        all.used += 1;
        entry.0 = team;
        entry.1.rebuild(
            foes.filter_map(|(mark, _)| Some((Box3::around(self.locate(mark, clock.start, stores)?.0, 0.0), mark))),
        );
        &entry.1
    }
}
