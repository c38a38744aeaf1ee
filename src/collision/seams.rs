//! Corrects rapier's contacts between a `Rigid` body and the host's colliders, chiefly at seams.
//!
//! rapier finds a body's contact with each triangle, tile or collider alone. So it pushes the body
//! away from an edge that is really inside a floor. Such a contact is given the floor's normal
//! here.

use glam::Vec3;

use rapier3d::prelude::{Collider, ColliderHandle, ContactModificationContext, ShapeType};

use super::geometry::{Geometry, Piece, Placed, has_triangles, rounding_at};
use super::rigid_body::is_grain;
use super::triangle_layers::TriangleFilter;
use super::{CastShape, HIGHEST_SEAM, SKIN, TOUCH_GAP};
use crate::math::{Canonical, Signed};

/// Normals with a greater cosine between them are the same.
const SAME_NORMAL: f32 = 0.999_999;

/// `touching` is all of the host's colliders that the particle is in contact with.
pub(super) fn smooth_seams(
    context: &mut ContactModificationContext<'_>,
    particle: ColliderHandle,
    touching: impl Iterator<Item = ColliderHandle> + Clone,
) {
    let is_first = context.collider1 == particle;
    let struck = if is_first {
        context.collider2
    } else {
        context.collider1
    };
    let colliders = context.colliders;
    let (Some(own), Some(other)) = (colliders.get(particle), colliders.get(struck)) else {
        return;
    };
    let others = touching
        .filter(move |&handle| handle != struck)
        .filter_map(|handle| colliders.get(handle));
    if (other.shape().is_convex() && others.clone().next().is_none())
        || other.deformable_mesh_ref().is_some()
    {
        return;
    }
    let Some(manifold) = context.rigid_mut() else {
        return;
    };
    let sign = if is_first { -1.0 } else { 1.0 };
    let bounds = own.shape().compute_local_bounding_sphere();
    let shape = CastShape {
        radius: bounds.center.length() + bounds.radius,
        shape: Some((own.shape(), own.rotation())),
    };
    let seam = Seam {
        particle: shape.at(own.translation()),
        normal: *manifold.normal * sign,
        reach: (shape.thickness() / 4.0).min(SKIN) + rounding_at(own.translation()),
        struck: other,
    };
    let nearest = manifold
        .solver_contacts
        .iter()
        .min_by(|a, b| a.dist.compare(&b.dist));
    let normal = nearest.and_then(|contact| {
        seam.true_normal(
            if is_first {
                contact.anchor2
            } else {
                contact.anchor1
            },
            others,
        )
    });
    // rapier merges contacts that nearly agree. That gives a ball a flat to roll over, and leaves a
    // grain on one corner, where it would rattle for ever. Both are held up right under their
    // centres.
    let is_ball = seam.particle.is_round() || (is_grain(own) && !other.shape().is_convex());
    let Some(normal) = normal.or(is_ball.then_some(seam.normal)) else {
        return;
    };
    *manifold.normal = normal * sign;
    for contact in manifold.solver_contacts.iter_mut() {
        let (on_particle, on_surface) = match is_first {
            true => (&mut contact.anchor1, &mut contact.anchor2),
            false => (&mut contact.anchor2, &mut contact.anchor1),
        };
        // A rounded shape touches at another point once the normal has turned.
        *on_particle = match is_ball {
            true => {
                seam.particle.centre()
                    - normal
                        * (seam.particle.extent(-normal)
                            + (seam.particle.centre() - own.translation()).dot(normal))
            }
            false => *on_particle + (seam.normal - normal) * seam.particle.radius(),
        };
        let distance = (*on_particle - *on_surface).dot(normal);
        *on_surface = *on_particle - normal * distance;
        contact.dist = distance - other.contact_skin();
    }
}

/// Drops the contacts that are not on the `solid` triangles of a mesh. rapier knows only that the
/// particle touches some part of it.
pub(super) fn drop_contacts_with_gaps(
    context: &mut ContactModificationContext<'_>,
    mesh: ColliderHandle,
    solid: TriangleFilter<'_>,
) {
    let is_first = context.collider1 == mesh;
    if let Some(mesh) = context
        .colliders
        .get(mesh)
        .filter(|mesh| has_triangles(mesh.shape()))
        && let Some(manifold) = context.rigid_mut()
    {
        let geometry = Geometry {
            triangles: solid,
            ..geometry_of(mesh)
        };
        manifold.solver_contacts.retain(|contact| {
            let point = if is_first {
                contact.anchor1
            } else {
                contact.anchor2
            };
            let range = SKIN + mesh.contact_skin() + 2.0 * rounding_at(point);
            geometry
                .separation(&Placed::ball(point, 0.0).within(mesh.position()), range)
                .is_some()
        });
    }
}

/// Drops the contacts that are no longer on a convex collider. parry keeps the old ones for as long
/// as nothing moves, even if the host has changed the shape.
pub(super) fn drop_stale_contacts(
    context: &mut ContactModificationContext<'_>,
    particle: ColliderHandle,
) {
    /// parry finds the contacts anew for a body that is faster than this, in m/s.
    const STILL: f32 = 0.1;
    let is_first = context.collider1 == particle;
    let (body, struck) = if is_first {
        (context.rigid_body1, context.collider2)
    } else {
        (context.rigid_body2, context.collider1)
    };
    let is_still = body
        .and_then(|body| context.bodies.get(body))
        .is_some_and(|body| body.linvel().length() < STILL);
    let is_known = |other: &&Collider| {
        other.shape().is_convex() && other.shape().shape_type() != ShapeType::Custom
    };
    if let Some(other) = context
        .colliders
        .get(struck)
        .filter(|other| is_still && is_known(other))
        && let Some(manifold) = context.rigid_mut()
    {
        manifold.solver_contacts.retain(|contact| {
            let point = if is_first {
                contact.anchor2
            } else {
                contact.anchor1
            };
            geometry_of(other)
                .separation(
                    &Placed::ball(point, 0.0).within(other.position()),
                    TOUCH_GAP,
                )
                .is_some()
        });
    }
}

struct Seam<'a> {
    particle: Placed<'a>,
    /// As rapier has it, from the collider toward the particle.
    normal: Vec3,
    /// Pieces that are within these metres of a contact meet there.
    reach: f32,
    struck: &'a Collider,
}

impl<'a> Seam<'a> {
    /// The normal of the surface at a contact, if the one that rapier has points into a neighbour.
    fn true_normal(&self, point: Vec3, others: impl Iterator<Item = &'a Collider>) -> Option<Vec3> {
        let mut is_on_a_face = false;
        let mut best = None::<Vec3>;
        for collider in others.chain([self.struck]) {
            let pose = collider.position();
            let particle = self.particle.within(pose);
            let normal = pose.rotation.inverse() * self.normal;
            self.each_piece_at(collider, point, |piece, local| {
                let face = piece
                    .front()
                    .map(|front| front * front.dot(particle.centre() - local).sign());
                is_on_a_face |= face.is_some_and(|face| face.dot(normal) > SAME_NORMAL);
                if is_on_a_face || piece.reach_beyond(local, normal) <= self.reach {
                    return;
                }
                let beside = || {
                    let surface =
                        geometry_of(collider).surface_by_centre(&particle.grown(TOUCH_GAP))?;
                    self.is_flush(point, pose * surface.point, pose.rotation * surface.normal)
                        .then_some(surface.normal)
                };
                let found = face.or_else(beside).map(|found| pose.rotation * found);
                if found.map(|found| found.dot(self.normal))
                    > best.map(|best| best.dot(self.normal))
                {
                    best = found;
                }
            });
        }
        best.filter(|_| !is_on_a_face)
    }

    /// Whether none of the struck collider's pieces at a contact rises over a surface, as a wall
    /// would.
    fn is_flush(&self, contact: Vec3, surface: Vec3, normal: Vec3) -> bool {
        let surface = self.struck.position().inverse_transform_point(surface);
        let normal = self.struck.rotation().inverse() * normal;
        let mut is_flush = true;
        self.each_piece_at(self.struck, contact, |piece, _| {
            is_flush &= piece.reach_beyond(surface, normal) <= HIGHEST_SEAM
        });
        is_flush
    }

    /// Visits the pieces that meet at a point, with that point in the collider's frame.
    fn each_piece_at(
        &self,
        collider: &Collider,
        point: Vec3,
        mut visit: impl FnMut(&Piece<'_>, Vec3),
    ) {
        let point = Placed::ball(point, 0.0).within(collider.position());
        geometry_of(collider).near(&point, self.reach, |piece| {
            if piece
                .separation(&point, self.reach)
                .is_some_and(|found| found.distance <= self.reach)
            {
                visit(piece, point.position);
            }
        });
    }
}

/// A hook cannot reach the host's dispatcher, so a custom shape has no pieces here and is left
/// alone.
fn geometry_of(collider: &Collider) -> Geometry<'_> {
    Geometry::plain(collider.shape())
}
