//! Chooses, keeps and loses targets.

use glam::Vec3;

use crate::collections::{BoxTree, Loads};
use crate::defs::{OnLost, Pick};
use crate::math::{Aabb, Key, is_usable};
use crate::program::{BodySystemId, CompiledGuidance, Name, PerBodySystem};
use crate::sim::bodies::{BodyStore, Steering, TargetLock, flag};
use crate::sim::budget::{Budget, price};
use crate::sim::plays::{ActionContext, HostTargets, PlayId, TargetRef};
use crate::sim::world_view::WorldView;

/// Where the target of a lock is as the step begins, for a body of `play`.
#[derive(Default)]
struct TargetSample {
    lock: TargetLock,
    play: PlayId,
    is_there: bool,
    position: Vec3,
    velocity: Vec3,
}

/// For each team that has asked in this step, all that a system's bodies may take as a target.
#[derive(Clone, Debug, Default)]
pub(crate) struct Candidates {
    teams: Vec<TeamCandidates>,
    used: usize,
    /// With `Spread`, the number of each target that one of the system's bodies has, in order.
    held: Vec<u64>,
}

#[derive(Clone, Debug, Default)]
struct TeamCandidates {
    team: Option<Name>,
    tree: BoxTree<TargetRef>,
    /// With `Spread`, how many bodies have each.
    loads: Loads,
}

/// A number that tells a candidate from all others.
fn number_of(target: TargetRef) -> u64 {
    let (kind, number) = match target {
        TargetRef::Point(_) => (0, 0),
        TargetRef::Named(name) => (1, name.to_bits().into()),
        TargetRef::Collider(handle) => (
            2,
            u64::from(handle.into_raw_parts().0) << 32 | u64::from(handle.into_raw_parts().1),
        ),
        TargetRef::Body(body) => (3 + usize::from(body.system) as u64, body.serial),
    };
    Key(kind).with(number).0
}

/// Looks among everything that can be a target.
pub(crate) struct TargetFinder<'a> {
    pub view: WorldView<'a>,
    pub host: &'a HostTargets,
}

impl TargetFinder<'_> {
    /// Its position at `time` and its velocity, unless it is gone. Bodies and colliders are taken
    /// as they stand.
    #[inline]
    pub fn locate(
        &self,
        target: TargetRef,
        time: f64,
        stores: &PerBodySystem<BodyStore>,
    ) -> Option<(Vec3, Vec3)> {
        match target {
            TargetRef::Point(point) => Some((point.position_at(time), point.velocity)),
            TargetRef::Named(name) => self
                .host
                .get(&name)?
                .point
                .map(|point| (point.position_at(time), point.velocity)),
            TargetRef::Collider(handle) => {
                let world = self.view.world;
                let collider = world
                    .colliders
                    .get(handle)
                    .filter(|collider| collider.is_enabled())?;
                let parent = collider
                    .parent()
                    .and_then(|parent| world.bodies.get(parent))
                    .zip(collider.position_wrt_parent());
                let (position, velocity) =
                    parent.map_or((collider.translation(), Vec3::ZERO), |(body, offset)| {
                        let position = *body.position() * offset.translation;
                        (position, body.velocity_at_point(position))
                    });
                (is_usable(position) && is_usable(velocity)).then_some((position, velocity))
            }
            TargetRef::Body(body) => {
                let store = stores
                    .get(body.system)
                    .filter(|store| store.is_alive(body.slot, body.serial))?;
                Some(&store.motion[body.slot as usize])
                    .map(|motion| (motion.position, motion.velocity))
            }
        }
    }

    /// What `aim: Target` aims at: the target of the rule's body, or else that of the play.
    pub fn aimed_at(
        &self,
        context: &ActionContext,
        stores: &PerBodySystem<BodyStore>,
    ) -> Option<Vec3> {
        let of_play = || {
            Some(
                self.locate(self.view.plays[context.play].target?, context.time, stores)?
                    .0,
            )
        };
        context.target.or_else(of_play)
    }

    /// Gives each body of a system its target for this step, and adds those that must end for lack
    /// of one to `lost`.
    pub fn choose(
        &self,
        system: BodySystemId,
        stores: &mut PerBodySystem<BodyStore>,
        candidates: &mut Candidates,
        budget: &mut Budget,
        lost: &mut impl Extend<u32>,
    ) {
        let Some(guidance) = &self.view.program.bodies[system].guidance else {
            return;
        };
        candidates.used = 0;
        // This column is taken out, since the targets may be bodies of this same store.
        let mut column = std::mem::take(&mut stores[system].steering);
        let store = &stores[system];
        column.get_mut(store.end.max(1) - 1);
        // A swarm mostly shares one target, which need be looked up only once.
        let mut last = TargetSample::default();
        let mut first_target = None;
        let mut targets_differ = false;
        let all = &mut column.stored_mut()[..store.end];
        for slot in 0..store.end {
            if !store.has(slot, flag::ALIVE) {
                continue;
            }
            let motion = &store.motion[slot];
            let play = || store.records[slot].play;
            let range = guidance.def.range.map(|range| range * motion.scale);
            let mut follow_lock = |steering: &mut Steering| {
                let play = if matches!(steering.lock, TargetLock::Site) {
                    play()
                } else {
                    PlayId::default()
                };
                if last.lock != steering.lock || last.play != play {
                    last = self.sample(steering.lock, play, stores);
                    targets_differ |= last.is_there
                        && *first_target.get_or_insert(last.position) != last.position;
                }
                let in_range = range.is_none_or(|range| {
                    last.position.distance_squared(motion.position) <= range * range
                });
                steering.target = last.position;
                steering.target_velocity = last.velocity;
                steering.has_target = last.is_there && in_range;
            };
            let steering = &mut all[slot];
            follow_lock(steering);
            if steering.has_target || steering.lock == TargetLock::GivenUp {
                continue;
            }
            if steering.lock != TargetLock::None && guidance.def.on_lost != OnLost::Retarget {
                steering.lock = TargetLock::GivenUp;
                lost.extend((guidance.def.on_lost == OnLost::Destroy).then_some(slot as u32));
                continue;
            }
            steering.lock = TargetLock::None;
            all[slot].lock = if guidance.targets.is_empty() {
                TargetLock::Site
            } else {
                let itself = TargetRef::Body(store.body_ref(system, slot));
                let range = range.unwrap_or(f32::INFINITY);
                let team = self.view.plays[play()].team;
                let found = self.candidates_of(team, guidance, (stores, all), candidates, budget);
                found
                    .and_then(|TeamCandidates { tree, loads, .. }| {
                        budget.count_search(u64::from(tree.depth()) * price::TREE_LEVEL);
                        let accept = |target| target != itself;
                        match guidance.def.pick {
                            Pick::Nearest => tree.nearest(motion.position, range, accept),
                            Pick::Spread => {
                                tree.take_least_loaded(loads, motion.position, range, accept)
                            }
                        }
                    })
                    .map_or(TargetLock::None, TargetLock::On)
            };
            let steering = &mut all[slot];
            follow_lock(steering);
            steering.flies_straight = false;
            if !steering.has_target {
                steering.lock = TargetLock::None;
            }
        }
        stores[system].steering = column;
        stores[system].sight.targets_differ = targets_differ;
    }

    #[inline(never)]
    fn sample(
        &self,
        lock: TargetLock,
        play: PlayId,
        stores: &PerBodySystem<BodyStore>,
    ) -> TargetSample {
        let target = lock.target(|| self.view.plays[play].target);
        let found = target.and_then(|target| self.locate(target, self.view.clock.start, stores));
        let (position, velocity) = found.unwrap_or_default();
        TargetSample {
            lock,
            play,
            is_there: found.is_some(),
            position,
            velocity,
        }
    }

    /// Returns `None` if the step has no work left for a search, and the body must ask in the next.
    fn candidates_of<'c>(
        &self,
        team: Option<Name>,
        guidance: &CompiledGuidance,
        (stores, steering): (&PerBodySystem<BodyStore>, &[Steering]),
        all: &'c mut Candidates,
        budget: &mut Budget,
    ) -> Option<&'c mut TeamCandidates> {
        if !budget.admit_search() {
            return None;
        }
        if let Some(known) = all.teams[..all.used].iter().position(|it| it.team == team) {
            return Some(&mut all.teams[known]);
        }

        let WorldView {
            program,
            surfaces,
            plays,
            clock,
            ..
        } = self.view;
        let names = &guidance.targets[..];
        let named = names
            .iter()
            .filter_map(|name| Some((TargetRef::Named(*name), self.host.get(name)?.team)));
        let colliders = surfaces
            .with_layers(names)
            .map(|(handle, team)| (TargetRef::Collider(handle), team));
        let systems = stores.iter().zip(&program.bodies).zip(stores.keys());
        let wanted = systems.filter(|((store, body), _)| {
            store.end > 0 && body.labels.iter().any(|label| names.contains(label))
        });
        let bodies = wanted.flat_map(|((store, _), system)| {
            store.living().map(move |slot| {
                (
                    TargetRef::Body(store.body_ref(system, slot)),
                    plays[store.records[slot].play].team,
                )
            })
        });
        let foes = named
            .chain(colliders)
            .chain(bodies)
            .inspect(|_| budget.count_search(price::CANDIDATE))
            .filter(|candidate| team.is_none() || candidate.1 != team);
        all.teams
            .resize_with(all.teams.len().max(all.used + 1), Default::default);
        let entry = &mut all.teams[all.used];
        all.used += 1;
        entry.team = team;
        entry.tree.rebuild(foes.filter_map(|(target, _)| {
            Some((
                Aabb::around(self.locate(target, clock.start, stores)?.0, 0.0),
                target,
            ))
        }));
        budget.count_search(stores.len() as u64 * price::LOOK);
        if guidance.def.pick == Pick::Spread {
            let held = &mut all.held;
            held.clear();
            held.extend(
                steering
                    .iter()
                    .filter_map(|it| it.lock.target(|| None))
                    .map(number_of),
            );
            held.sort_unstable();
            budget.count_search(held.len() as u64 * price::CANDIDATE);
            entry.tree.count_loads(&mut entry.loads, |target| {
                let number = number_of(target);
                let from = &held[held.partition_point(|&other| other < number)..];
                from.partition_point(|&other| other == number) as u32
            });
        }
        Some(entry)
    }
}
