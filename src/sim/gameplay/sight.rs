//! What lies along a line, for `Ray` and `blocked_by`.

use std::ops::Range;

use glam::Vec3;

use super::area::Area;
use crate::collision::{FilterData, Hittable, Response, SKIN, Segment, pose_of};
use crate::program::Filter;
use crate::sim::plays::ActionContext;

/// A line of sight stops this many metres short, so that the ground under a thing does not hide it.
const SIGHT_MARGIN: f32 = 0.01;

impl Area<'_> {
    /// [`along_segment`](Self::along_segment), from the site. The rule's own body is never in the way.
    pub fn cast_ray(
        &mut self,
        context: &ActionContext,
        travel: Vec3,
        respond: impl Fn(Hittable, &FilterData<'_>) -> Response,
    ) -> Range<usize> {
        let (direction, length) = travel.normalize_and_length();
        let segment = Segment {
            start: origin_of(context),
            direction,
            length,
        };
        self.along_segment(segment, context.time, |thing, data| match thing {
            Hittable::Body(body) if context.subject == Some(body.into()) => Response::Ignore,
            _ => respond(thing, data),
        })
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
                        true => Response::Block,
                        false => Response::Ignore,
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
