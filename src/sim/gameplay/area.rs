//! Finds what is near a site, for `Within`, `Blast` and `aim: Nearest`.

use std::collections::HashSet;
use std::ops::Range;

use glam::Vec3;
use rapier3d::prelude::{Collider, ColliderHandle, PhysicsWorld, Pose};

use super::GameplayRules;

use crate::collections::LazyTree;
use crate::collision::{
    ChangedColliders, Crossing, FilterData, Hittable, Surfaces, colliders_in_tree, pose_of,
};
use crate::math::{Aabb, Clock, Site, Untied, is_usable};
use crate::program::{BodyRef, Filter, PerBodySystem, Program};
use crate::sim::bodies::Bodies;
use crate::sim::budget::{Budget, Footprint, price};
use crate::sim::plays::{ActionContext, Plays};

/// The index and generation of a rapier handle, which unlike the handle can be sorted.
pub(super) type RawHandle = (u32, u32);

#[derive(Debug, Default)]
pub(crate) struct AreaScratch {
    changes: ChangedColliders,
    /// Before rapier's step, the host's colliders that its tree does not know the place of. They
    /// are listed at the first search, and are in order.
    changed: Vec<RawHandle>,
    changed_are_listed: bool,
    changed_tree: LazyTree<RawHandle>,
    pub bodies: PerBodySystem<LazyTree<u32>>,
    pub(super) handles: Vec<RawHandle>,
    pub(super) slots: Vec<u32>,
    /// These are stacks, since the actions of one search may search again.
    pub(super) found: Vec<Hittable>,
    pub(super) ray_hits: Vec<Crossing>,
    /// Things with their distances, and then the order in which they were found.
    pub(super) ranked: Vec<(f32, usize, Hittable)>,
    pub(super) tags: HashSet<u64>,
    pub(super) pushed: Vec<RawHandle>,
}

impl AreaScratch {
    /// Call it when everything may have moved.
    pub fn forget(&mut self, bodies: &Bodies) {
        self.changed_are_listed = false;
        self.changed_tree.forget();
        bodies
            .active
            .iter()
            .for_each(|system| self.bodies[system].forget());
    }

    #[inline]
    pub(super) fn note_moved(&mut self, body: BodyRef) {
        self.bodies[body.system].note_change(body.slot);
    }
}

/// A thing that has been found, as it is at that moment.
pub(super) struct Examined {
    pub site: Site,
    /// From the centre of the search to its nearest point.
    pub distance: f32,
    /// Tells its random draws from those of the others.
    pub key: u64,
}

pub(super) struct Area<'a> {
    pub program: &'a Program,
    pub clock: &'a Clock,
    pub plays: &'a Plays,
    pub surfaces: &'a Surfaces,
    pub world: &'a mut PhysicsWorld,
    pub bodies: &'a Bodies,
    pub budget: &'a mut Budget,
    pub scratch: &'a mut AreaScratch,
}

impl GameplayRules<'_> {
    pub(super) fn area(&mut self) -> Area<'_> {
        Area {
            program: self.env.program,
            clock: self.env.clock,
            plays: self.env.plays,
            surfaces: self.surfaces,
            world: self.world,
            bodies: self.bodies,
            budget: &mut self.scheduler.budget,
            scratch: &mut self.scratch.area,
        }
    }
}

impl Area<'_> {
    /// Adds what matches `with` and may reach into a sphere to the stack, but not the particle that
    /// the rule is about. Returns the range that it fills, which is empty if the step has no work
    /// left for it.
    pub fn gather(&mut self, radius: f32, with: &Filter, context: &ActionContext) -> Range<usize> {
        if !self.budget.admit_area_action() {
            return self.scratch.found.len()..self.scratch.found.len();
        }
        let bounds = Aabb::around(context.site.position, radius);
        let own = FilterData {
            team: self.plays[context.play].team,
            ..FilterData::NOBODY
        };
        let is_wanted = |other: FilterData<'_>| {
            if with.is_empty() {
                !other.is_sensor
            } else {
                own.matches(with, &other)
            }
        };
        let mut work = self.find_colliders(&|other| other.overlaps(&bounds));
        let AreaScratch {
            bodies: trees,
            handles,
            slots,
            found,
            ..
        } = &mut *self.scratch;
        let first = found.len();
        work += handles.len() as u64 * price::FOUND_COLLIDER;
        for handle in handles
            .iter()
            .map(|&(index, generation)| ColliderHandle::from_raw_parts(index, generation))
        {
            let is_sensor = self
                .world
                .colliders
                .get(handle)
                .is_some_and(Collider::is_sensor);
            if is_wanted(self.surfaces.filter_data(handle, is_sensor, self.program)) {
                found.push(Hittable::Collider(handle));
            }
        }

        for system in self.bodies.active.iter() {
            let store = &self.bodies.stores[system];
            let body = &self.program.bodies[system];
            let matches_in_team = |team| {
                is_wanted(FilterData {
                    team,
                    ..FilterData::body(system, body)
                })
            };
            work += price::SEARCH;
            if !matches_in_team(None) && !with.has_teams() {
                continue;
            }
            let looks = trees[system].find(
                &bounds,
                0..store.end as u32,
                |slot| store.path_bounds(slot as usize, body),
                slots,
            );
            work += looks as u64 * price::LOOK + slots.len() as u64 * Footprint::found(body);
            let matching = slots
                .iter()
                .map(|&slot| slot as usize)
                .filter(|&slot| matches_in_team(self.plays[store.records[slot].play].team));
            let others = matching
                .map(|slot| store.body_ref(system, slot))
                .filter(|&other| context.subject != Some(other.into()));
            found.extend(others.map(Hittable::Body));
        }
        self.budget.count_search(work);
        first..found.len()
    }

    /// Lists the host's colliders whose boxes pass `test`, in order. Returns the work.
    pub fn find_colliders(&mut self, test: &impl Fn(&Aabb) -> bool) -> u64 {
        let AreaScratch {
            changes,
            changed,
            changed_are_listed,
            changed_tree,
            handles,
            ..
        } = &mut *self.scratch;
        let is_hosts = |handle| self.surfaces.particle(handle).is_none();
        if !std::mem::replace(changed_are_listed, true) {
            changed.clear();
            if !self.bodies.have_moved {
                changes.each(self.world, |handle| {
                    changed.extend(is_hosts(handle).then(|| handle.into_raw_parts()))
                });
                changed.sort_unstable();
            }
        }
        let world = &*self.world;
        let box_of = |(index, generation)| {
            let collider = world
                .colliders
                .get(ColliderHandle::from_raw_parts(index, generation))?;
            collider.is_enabled().then(|| {
                collider
                    .shape()
                    .compute_aabb(&pose_of(collider, world))
                    .into()
            })
        };
        let mut looks = changed_tree.find_by(test, changed.iter().copied(), box_of, handles);
        // One that has changed may also be found where it was, and is then too far off to count.
        for (handle, collider) in colliders_in_tree(world, test) {
            looks += 1;
            if collider.is_enabled() && is_hosts(handle) {
                handles.push(handle.into_raw_parts());
            }
        }
        handles.sort_unstable();
        handles.dedup();
        let rank = |&raw: &RawHandle| {
            (
                self.surfaces
                    .number(ColliderHandle::from_raw_parts(raw.0, raw.1)),
                raw,
            )
        };
        handles.sort_untied_by(|a, b| rank(a).cmp(&rank(b)));
        price::SEARCH + looks as u64 * price::COLLIDER_LOOK
    }

    /// `None` if it is gone.
    pub fn examine(&self, other: Hittable, context: &ActionContext) -> Option<Examined> {
        let centre = context.site.position;
        match other {
            Hittable::Collider(handle) => {
                let collider = self.world.colliders.get(handle)?;
                let pose = pose_of(collider, self.world);
                let parent = collider
                    .parent()
                    .and_then(|parent| self.world.bodies.get(parent));
                let site = Site::at(pose.translation)
                    .moving(parent.map_or(Vec3::ZERO, |body| body.linvel()));
                (is_usable(site.position) && is_usable(site.velocity)).then(|| Examined {
                    site,
                    distance: collider.shape().distance_to_point(&pose, centre, true),
                    key: self.surfaces.number(handle).into(),
                })
            }
            Hittable::Body(other) => {
                let slot = self.bodies.slot_of(other)?;
                let store = &self.bodies.stores[other.system];
                let position = self.bodies.position_at(other, context.time, self.clock);
                let own = store.cast_shape(
                    slot,
                    &self.program.bodies[other.system],
                    store.motion[slot].scale,
                );
                let distance = match own.shape {
                    Some((shape, rotation)) => {
                        shape.distance_to_point(&Pose::from_parts(position, rotation), centre, true)
                    }
                    None => (position.distance(centre) - own.radius).max(0.0),
                };
                let site = Site::at(position).moving(store.motion[slot].velocity);
                Some(Examined {
                    site,
                    distance,
                    key: store.records[slot].key.0,
                })
            }
        }
    }
}
