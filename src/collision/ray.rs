//! A line against one thing that stands still.

use glam::Vec3;
use rapier3d::prelude::{Collider, ColliderHandle, InteractionGroups, PhysicsWorld, Pose};

use super::geometry::{Geometry, Overlap, Placed, has_triangles, rounding_at};
use super::triangle_layers::TriangleFilter;
use super::{CastShape, FilterData, Hittable, Response, SKIN, Surfaces};
use crate::math::{Aabb, Corridor};
use crate::program::{BodyRef, Program};

/// A line goes through at most this many sides of walls in one mesh.
const MOST_SIDES: usize = 256;
/// Metres that cover the rounding of a point on the longest ray.
const NEAR: f32 = 0.1;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Segment {
    pub start: Vec3,
    /// Of unit length.
    pub direction: Vec3,
    pub length: f32,
}

/// Where a segment enters something.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Crossing {
    pub thing: Hittable,
    /// From the segment's start.
    pub distance: f32,
    pub point: Vec3,
    /// Out of the surface, toward the start.
    pub normal: Vec3,
    /// If the thing is a mesh or a heightfield.
    pub triangle: Option<u32>,
    /// The segment ends here.
    pub is_solid: bool,
}

/// A shape where it stands, and what it belongs to.
struct Solid<'a> {
    thing: Hittable,
    geometry: Geometry<'a>,
    pose: Pose,
    /// Metres round the shape that count as part of it.
    skin: f32,
}

impl Segment {
    pub fn corridor(&self) -> Corridor {
        Corridor::of_ball(self.start, self.direction * self.length, SKIN)
    }

    /// Gives `found` each crossing of one of the host's colliders, in no set order. `respond` says
    /// what the collider, or each of its triangles, is to the segment.
    pub fn cross_collider(
        &self,
        handle: ColliderHandle,
        (world, surfaces, program): (&PhysicsWorld, &Surfaces, &Program),
        respond: &impl Fn(Hittable, &FilterData<'_>) -> Response,
        found: &mut impl FnMut(Crossing),
    ) {
        let Some(collider) = world.colliders.get(handle).filter(|collider| {
            collider.is_enabled() && collider.collision_groups().test(InteractionGroups::all())
        }) else {
            return;
        };
        let Some(whole) = surfaces.filter_data_for(&FilterData::NOBODY, handle, collider, program)
        else {
            return;
        };
        let thing = Hittable::Collider(handle);
        let response_of = |triangle| respond(thing, &surfaces.at_triangle(whole, handle, triangle));
        let is_layered =
            surfaces.triangle_layers(handle).is_some() && has_triangles(collider.shape());
        let of_whole = (!is_layered).then(|| response_of(None));
        for response in [Response::Block, Response::Overlap] {
            let keeps = |triangle| response_of(Some(triangle)) == response;
            let triangles = match of_whole {
                None => TriangleFilter::Where(&keeps),
                Some(of_whole) if of_whole == response => TriangleFilter::All,
                Some(_) => continue,
            };
            let dispatcher = world.narrow_phase.query_dispatcher();
            let geometry = Geometry {
                dispatcher,
                triangles,
                ..Geometry::plain(collider.shape())
            };
            let solid = Solid {
                thing,
                geometry,
                pose: pose_of(collider, world),
                skin: collider.contact_skin(),
            };
            self.cross(&solid, response, found);
        }
    }

    /// The same for a body that stands at `position`.
    pub fn cross_body(
        &self,
        body: BodyRef,
        (shape, position): (&CastShape<'_>, Vec3),
        response: Response,
        found: &mut impl FnMut(Crossing),
    ) {
        shape.with_geometry(|geometry, rotation| {
            let pose = Pose::from_parts(position, rotation);
            self.cross(
                &Solid {
                    thing: Hittable::Body(body),
                    geometry,
                    pose,
                    skin: 0.0,
                },
                response,
                found,
            );
        });
    }

    fn cross(&self, solid: &Solid<'_>, response: Response, found: &mut impl FnMut(Crossing)) {
        let Solid {
            thing,
            geometry,
            pose,
            skin,
        } = solid;
        let direction = pose.rotation.inverse() * self.direction;
        let origin = Placed::ball(self.start, *skin).within(pose);
        let is_mesh = has_triangles(geometry.shape);
        // Only the part that is near the thing is cast, which keeps a long ray exact.
        let bounds = Aabb::from(geometry.shape.compute_local_aabb()).padded(NEAR + skin);
        let whole = Corridor::of_ball(origin.position, direction * self.length, 0.0);
        let Some(near) = whole.crossing(&bounds) else {
            return;
        };
        let [mut from, until] = near.map(|share| share * self.length);
        let mut is_inside = false;
        for _ in 0..MOST_SIDES {
            let point = origin.moved(direction * from);
            let travel = direction * (until - from);
            // One that starts on a surface, as it does after a hit, may leave it.
            let Some(hit) = geometry.cast(&point, travel, Overlap::IfClosingOrBuried) else {
                return;
            };
            let distance = from + (until - from) * hit.share;
            let is_solid = response == Response::Block;
            // The far side of a wall that is pierced is no second crossing.
            let is_back = is_mesh && !is_solid && geometry.meets_a_back(&point, travel);
            let normal = if hit.depth > SKIN {
                -self.direction
            } else {
                pose.rotation * hit.normal
            };
            if !(is_back && is_inside) && normal.is_normalized() && distance.is_finite() {
                let point = self.start + self.direction * distance;
                found(Crossing {
                    thing: *thing,
                    distance,
                    point,
                    normal,
                    triangle: is_mesh.then_some(hit.piece),
                    is_solid,
                });
            }
            is_inside = !is_back;
            from = distance + 2.0 * (SKIN + skin + rounding_at(hit.point) + rounding_at(travel));
            if is_solid || !is_mesh || from >= until {
                return;
            }
        }
    }
}

/// Where a collider is, even if the host has moved its body since rapier's last step.
pub(crate) fn pose_of(collider: &Collider, world: &PhysicsWorld) -> Pose {
    let parent = collider
        .parent()
        .and_then(|parent| world.bodies.get(parent))
        .zip(collider.position_wrt_parent());
    parent.map_or(*collider.position(), |(body, offset)| {
        *body.position() * *offset
    })
}
