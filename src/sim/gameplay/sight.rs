//! What lies along a line, for `Ray` and `blocked_by`.

use std::ops::Range;

use glam::Vec3;
use rapier3d::parry::shape::{Ball, Shape};
use rapier3d::prelude::{ColliderHandle, InteractionGroups, Pose, Ray};

use super::area::{Area, pose_of};
use crate::collision::{FilterData, Hittable, Response, SKIN};
use crate::math::{Canonical, Corridor, Untied};
use crate::program::Filter;
use crate::sim::budget::price;
use crate::sim::plays::ActionContext;

/// A line of sight stops this many metres short, so that the ground under a thing does not hide it.
const SIGHT_MARGIN: f32 = 0.01;

#[derive(Clone, Copy, Debug)]
pub(super) struct RayHit {
    pub other: Hittable,
    /// How far along the ray it is, from 0 to 1.
    pub share: f32,
    pub point: Vec3,
    /// It faces the ray.
    pub normal: Vec3,
    is_solid: bool,
    pub is_wanted: bool,
    /// The order in which it was found, which settles ties.
    order: usize,
}

impl Area<'_> {
    /// Adds what a ray from the site meets to the stack, nearest first, as far as the first solid
    /// thing. Returns the range that it fills. `judge` says how the ray meets a thing, and whether it
    /// is wanted.
    pub fn cast_ray(
        &mut self,
        context: &ActionContext,
        travel: Vec3,
        judge: impl Fn(Hittable, &FilterData<'_>) -> (Response, bool),
    ) -> Range<usize> {
        let start = origin_of(context);
        let ray = Ray::new(start, travel);
        let corridor = Corridor::of_ball(start, travel, 0.0);
        let bounds = corridor.bounds();
        let mut work = self.find_colliders(&bounds, |other| corridor.crossing(other).is_some());
        let scratch = &mut *self.scratch;
        let hits = &mut scratch.ray_hits;
        let first = hits.len();
        let mut reach = 1.0;
        let mut cast = |other, data: &FilterData<'_>, shape: &dyn Shape, pose: &Pose| {
            let (response, is_wanted) = judge(other, data);
            if response == Response::Ignore {
                return 0;
            }
            if let Some(hit) = shape.cast_ray_and_get_normal(pose, &ray, reach, true) {
                let share = hit.time_of_impact;
                let normal = hit.normal.normalize_or(-travel.normalize_or(Vec3::NEG_Z));
                let is_solid = response == Response::Block;
                reach = if is_solid { share } else { reach };
                hits.push(RayHit {
                    other,
                    share,
                    point: start + travel * share,
                    normal: if normal.dot(travel) > 0.0 {
                        -normal
                    } else {
                        normal
                    },
                    is_solid,
                    is_wanted,
                    order: hits.len(),
                });
            }
            price::RAY_CAST
        };

        for &(index, generation) in &scratch.handles {
            let handle = ColliderHandle::from_raw_parts(index, generation);
            let collider = self.world.colliders.get(handle);
            if let Some(collider) = collider
                .filter(|collider| collider.collision_groups().test(InteractionGroups::all()))
                && let Some(data) = self.surfaces.filter_data_for(
                    &FilterData::NOBODY,
                    handle,
                    collider,
                    self.program,
                )
            {
                work += cast(
                    Hittable::Collider(handle),
                    &data,
                    collider.shape(),
                    &pose_of(collider, self.world),
                );
            }
        }
        for system in self.bodies.active.iter() {
            let store = &self.bodies.stores[system];
            let body = &self.program.bodies[system];
            if !store.is_rigid {
                continue;
            }
            let box_of = |slot: u32| store.path_bounds(slot as usize, body);
            let looks = scratch.bodies[system].find(
                &bounds,
                0..store.end as u32,
                box_of,
                &mut scratch.slots,
            );
            work += price::SEARCH + looks as u64 * price::LOOK;
            for &slot in &scratch.slots {
                let other = store.body_ref(system, slot as usize);
                let is_crossed = box_of(slot).is_some_and(|own| corridor.crossing(&own).is_some());
                // The rule's own body is never in the way.
                if !is_crossed || context.subject == Some(other.into()) {
                    continue;
                }
                let slot = slot as usize;
                let data = store.records[slot].filter_data(system, body, self.plays);
                let position = self.bodies.position_at(other, context.time, self.clock);
                let own = store.cast_shape(slot, body, store.motion[slot].scale);
                let ball = Ball::new(own.radius);
                let (shape, rotation) = own.shape.unwrap_or((&ball, glam::Quat::IDENTITY));
                work += cast(
                    Hittable::Body(other),
                    &data,
                    shape,
                    &Pose::from_parts(position, rotation),
                );
            }
        }
        self.budget.count_search(work);

        let found = &mut hits[first..];
        found.sort_untied_by(|a, b| {
            a.share
                .compare(&b.share)
                .then((a.is_solid, a.order).cmp(&(b.is_solid, b.order)))
        });
        let count = found
            .iter()
            .position(|hit| hit.is_solid)
            .map_or(found.len(), |solid| solid + 1);
        hits.truncate(first + count);
        first..first + count
    }

    /// Whether something that matches `blockers` stands between the site and both the middle of
    /// `other` and its nearest point. Once the step has no work left for searches, all is hidden.
    pub fn is_hidden(
        &mut self,
        other: Hittable,
        blockers: &Filter,
        context: &ActionContext,
    ) -> bool {
        if blockers.is_empty() {
            return false;
        }
        let Some(seen) = self
            .examine(other, context)
            .filter(|_| self.budget.admit_search())
        else {
            return true;
        };
        let origin = origin_of(context);
        let nearest = match other {
            Hittable::Collider(handle) => self.world.colliders.get(handle).map(|collider| {
                collider
                    .shape()
                    .project_point(&pose_of(collider, self.world), origin, true)
                    .point
            }),
            Hittable::Body(_) => None,
        };
        let tag = self.surfaces.thing(other, self.program).tag();
        let own = FilterData {
            team: self.plays[context.play].team,
            ..FilterData::NOBODY
        };
        [Some(seen.site.position), nearest]
            .into_iter()
            .flatten()
            .all(|point| {
                let travel = origin
                    .move_towards(point, (origin.distance(point) - SIGHT_MARGIN).max(0.0))
                    - origin;
                if travel == Vec3::ZERO {
                    return false;
                }
                let hits = self.cast_ray(context, travel, |thing, data| {
                    // Nothing hides behind itself.
                    let is_itself = thing == other || (tag.is_some() && data.tag == tag);
                    match !is_itself && own.matches(blockers, data) {
                        true => (Response::Block, true),
                        false => (Response::Ignore, false),
                    }
                });
                self.scratch.ray_hits.truncate(hits.start);
                !hits.is_empty()
            })
    }
}

/// The site's position, lifted clear of a surface that it lies on.
fn origin_of(context: &ActionContext) -> Vec3 {
    let position = context.site.position;
    context.surface.map_or(position, |struck| {
        // An `f32` is coarse far from the origin.
        let clearance = 2.0 * SKIN + position.abs().max_element() * 4.0 * f32::EPSILON;
        let height = (position - struck.point).dot(struck.normal);
        position
            + struck.normal
                * if height.abs() < clearance {
                    clearance - height
                } else {
                    0.0
                }
    })
}
