//! One particle's shape against one collider: when it hits, and how far off it is.

use glam::{Quat, Vec3};
use rapier3d::parry::query::{self, ShapeCastOptions};
use rapier3d::parry::shape::{Ball, Cuboid, Shape};
use rapier3d::prelude::Pose;

use super::{TOUCH_GAP, ball};
use crate::math::Aabb;

/// A particle's shape, turned as it is for the whole sweep.
#[derive(Clone, Copy)]
pub(crate) struct CastShape<'a> {
    /// The ball itself where there is no `shape`; otherwise one that holds it.
    pub radius: f32,
    pub shape: Option<(&'a dyn Shape, Quat)>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct CastHit {
    /// The share of the way at which it touches.
    pub share: f32,
    /// On the collider's surface, as the collider stood at the start.
    pub point: Vec3,
    /// From the collider toward the particle.
    pub normal: Vec3,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Separation {
    /// Negative where they overlap.
    pub distance: f32,
    /// From the collider toward the particle.
    pub normal: Vec3,
}

impl CastShape<'_> {
    pub fn ball(radius: f32) -> Self {
        Self {
            radius,
            shape: None,
        }
    }

    /// How far the shape reaches from its position along a unit `direction`.
    pub fn extent(&self, direction: Vec3) -> f32 {
        let reach = |(shape, rotation): (&dyn Shape, Quat)| {
            let local = rotation.inverse() * direction;
            Some(
                shape
                    .as_support_map()?
                    .local_support_point(local)
                    .dot(local),
            )
        };
        self.shape.and_then(reach).unwrap_or(self.radius)
    }

    /// The first touch on moving by `travel` relative to `other`. An overlap at the start counts
    /// only if the two are closing or `other` is not `solid`, so that a body born in a wall can
    /// leave it.
    #[inline]
    pub fn cast(
        &self,
        start: Vec3,
        travel: Vec3,
        (other, pose): (&dyn Shape, Pose),
        solid: bool,
    ) -> Option<CastHit> {
        let inverse = pose.rotation.inverse();
        let from = inverse * (start - pose.translation);
        let along = inverse * travel;
        let ball_hit = if other.is_convex() {
            Some(ball::cast(other, from, along, self.radius)?)
        } else {
            None
        };
        let local = match (ball_hit, self.shape) {
            (Some((share, normal)), None) => CastHit {
                share,
                normal,
                point: from + along * share - normal * self.radius,
            },
            (_, None) => cast_in_frame(
                &Ball::new(self.radius),
                Pose::from_translation(from),
                along,
                other,
                solid,
            )?,
            (_, Some((shape, rotation))) => {
                // The ball round the shape has ruled out the way so far, and a shorter cast is more
                // exact.
                let skipped = ball_hit.map_or(0.0, |hit| hit.0);
                let own = Pose::from_parts(from + along * skipped, inverse * rotation);
                let hit = cast_in_frame(shape, own, along * (1.0 - skipped), other, solid)?;
                CastHit {
                    share: skipped + hit.share * (1.0 - skipped),
                    ..hit
                }
            }
        };
        let counts = (!solid || local.normal.dot(along) < 0.0)
            && local.share <= 1.0
            && local.point.is_finite();
        (counts && local.normal.is_normalized()).then(|| CastHit {
            point: pose * local.point,
            normal: pose.rotation * local.normal,
            ..local
        })
    }

    /// How far it is from `other`, if that is under [`TOUCH_GAP`].
    pub fn gap(&self, position: Vec3, (other, pose): (&dyn Shape, Pose)) -> Option<Separation> {
        let inverse = pose.rotation.inverse();
        let at = inverse * (position - pose.translation);
        let local = match self.shape {
            None if other.is_convex() => {
                let (distance, normal) = ball::distance(other, at);
                Separation {
                    distance: distance - self.radius,
                    normal,
                }
            }
            None => gap_in_frame(&Ball::new(self.radius), Pose::from_translation(at), other)?,
            Some((shape, rotation)) => {
                gap_in_frame(shape, Pose::from_parts(at, inverse * rotation), other)?
            }
        };
        (local.distance < TOUCH_GAP && local.normal.is_normalized()).then(|| Separation {
            normal: pose.rotation * local.normal,
            ..local
        })
    }
}

/// The part of a box that is near `bounds`, and its centre. parry's answers lose accuracy on large
/// boxes.
fn clipped(other: &dyn Shape, bounds: Aabb) -> Option<(Cuboid, Vec3)> {
    let half = other.as_cuboid()?.half_extents;
    let bounds = bounds.padded(0.1 + 0.1 * bounds.size().min_element());
    let min = Vec3::from(bounds.min).max(-half).min(half);
    let max = Vec3::from(bounds.max).max(-half).min(half);
    Some((Cuboid::new((max - min) / 2.0), min.midpoint(max)))
}

/// Where `normal` is nearly that of a face of the box `other`, the exact gap between that face and
/// `shape`.
fn gap_to_face(
    shape: &dyn Shape,
    pose: &Pose,
    other: &dyn Shape,
    normal: Vec3,
) -> Option<Separation> {
    let axis = normal.abs().max_position();
    let half = other.as_cuboid()?.half_extents[axis];
    let face = Vec3::AXES[axis] * normal[axis].signum();
    let lowest = shape.as_support_map()?.support_point(pose, -face);
    (normal.dot(face) > 0.9998).then(|| Separation {
        distance: lowest.dot(face) - half,
        normal: face,
    })
}

fn cast_in_frame(
    shape: &dyn Shape,
    pose: Pose,
    travel: Vec3,
    other: &dyn Shape,
    solid: bool,
) -> Option<CastHit> {
    if travel.length_squared() < 1e-14 {
        let gap = gap_in_frame(shape, pose, other).filter(|gap| gap.distance <= 0.0)?;
        return Some(CastHit {
            share: 0.0,
            point: contact_point(shape, &pose, other, gap.normal)?,
            normal: gap.normal,
        });
    }
    // This is exact for a body that skims a face of a box, where parry would find a hit that is not
    // there.
    let bounds = Aabb::from(shape.compute_aabb(&pose)).swept(travel);
    if !bounds.overlaps(&other.compute_local_aabb().into()) {
        return None;
    }
    let part = clipped(other, bounds);
    let (target, centre) = part
        .as_ref()
        .map_or((other, Vec3::ZERO), |(part, centre)| (part, *centre));
    let options = ShapeCastOptions {
        max_time_of_impact: 1.0,
        stop_at_penetration: !solid,
        ..Default::default()
    };
    let hit = query::cast_shapes(
        &Pose::from_translation(centre),
        Vec3::ZERO,
        target,
        &pose,
        travel,
        shape,
        options,
    )
    .ok()??;
    let mut share = hit.time_of_impact;
    let mut normal = hit.normal1.normalize_or(-travel.normalize());
    if let Some(face) = gap_to_face(shape, &pose, other, normal) {
        let exact = face.distance / -face.normal.dot(travel);
        // On a graze the exact share may be far off, because there the face is not what is hit.
        if (exact - share).abs() * travel.length() < 0.1 {
            share = exact.max(0.0);
        }
        normal = face.normal;
    }
    let touching = Pose::from_parts(pose.translation + travel * share, pose.rotation);
    Some(CastHit {
        share,
        point: contact_point(shape, &touching, other, normal).unwrap_or(hit.witness1 + centre),
        normal,
    })
}

/// The middle of the part of `shape` that leads into `other`, if `other` is there. A cast gives any
/// point of a face that lands flat, and an impulse at that point would set it tumbling.
fn contact_point(shape: &dyn Shape, pose: &Pose, other: &dyn Shape, normal: Vec3) -> Option<Vec3> {
    let support = shape.as_support_map()?;
    let (u, v) = normal.any_orthonormal_pair();
    let leading = [u, -u, v, -v].map(|tilt| support.support_point(pose, tilt * 0.02 - normal));
    let (low, high) = leading
        .iter()
        .fold((Vec3::MAX, Vec3::MIN), |(low, high), &point| {
            (low.min(point), high.max(point))
        });
    let middle = low.midpoint(high);
    let nearest = other.project_local_point(middle, true).point;
    (nearest.distance(middle) < TOUCH_GAP).then_some(nearest)
}

fn gap_in_frame(shape: &dyn Shape, pose: Pose, other: &dyn Shape) -> Option<Separation> {
    let part = clipped(other, shape.compute_aabb(&pose).into());
    let (target, centre) = part
        .as_ref()
        .map_or((other, Vec3::ZERO), |(part, centre)| (part, *centre));
    let contact = query::contact(
        &Pose::from_translation(centre),
        target,
        &pose,
        shape,
        TOUCH_GAP,
    )
    .ok()
    .flatten();
    let found = contact.map(|contact| Separation {
        distance: contact.dist,
        normal: contact.normal1,
    });
    // At touching distance parry may give a poor normal or none, so first try the face that the
    // centre is over.
    let below = other.as_cuboid().and_then(|_| {
        gap_to_face(
            shape,
            &pose,
            other,
            ball::distance(other, pose.translation).1,
        )
    });
    match (below, found) {
        (Some(face), Some(found)) if (face.distance - found.distance).abs() < 0.004 => Some(face),
        (Some(face), None) => Some(face),
        (_, found) => found,
    }
}

#[cfg(test)]
mod tests {
    use rapier3d::parry::shape::Capsule;

    use super::*;

    #[test]
    fn a_capsule_meets_a_huge_floor_within_a_millimetre() {
        let capsule = Capsule::new_z(0.2, 0.05);
        let floor = Cuboid::new(Vec3::new(100.0, 0.5, 100.0));
        let probe = CastShape {
            radius: 0.25,
            shape: Some((&capsule, Quat::IDENTITY)),
        };
        for x in [-90.0, -3.0, 0.0, 41.0] {
            let hit = probe
                .cast(
                    Vec3::new(x, 3.55, 70.0),
                    Vec3::new(4.0, -4.0, 1.0),
                    (&floor, Pose::IDENTITY),
                    true,
                )
                .unwrap();
            assert!(
                (hit.share - 0.75).abs() < 2e-4 && hit.normal == Vec3::Y,
                "{hit:?}"
            );
            assert!(
                hit.point.distance(Vec3::new(x + 3.0, 0.5, 70.75)) < 2e-3,
                "{hit:?}"
            );
        }
    }

    #[test]
    fn a_ball_clips_an_edge_where_geometry_says_and_misses_it_by_a_hair() {
        let cube = Cuboid::new(Vec3::ONE);
        let cast = |x| {
            CastShape::ball(0.5).cast(
                Vec3::new(x, 0.0, 11.0),
                Vec3::NEG_Z * 20.0,
                (&cube, Pose::IDENTITY),
                true,
            )
        };
        // A 3-4-5 triangle: 0.3 beside the edge, it touches 0.4 before it.
        let hit = cast(1.3).unwrap();
        assert!(
            (hit.share - 9.6 / 20.0).abs() < 1e-5
                && hit.normal.distance(Vec3::new(0.6, 0.0, 0.8)) < 1e-3
        );
        assert!(cast(1.499).is_some() && cast(1.501).is_none());
    }
}
