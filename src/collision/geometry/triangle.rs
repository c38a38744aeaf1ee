//! What a triangle's plane and edges say about a cast. That settles nearly every one without GJK.

use glam::{Vec3, Vec3A};

use super::convex::Placed;

/// A face is hit this many metres early, so that rounding never lets the edge of a flush neighbour
/// come first, with its slanting normal.
const FACE_LEAD: f32 = 3e-5;

pub(super) enum Verdict {
    Miss,
    /// It hits the face at this share of the way, with this normal.
    Face(f32, Vec3),
    /// It may hit an edge or overlap already, but not before this share of the way.
    Unsure(f32),
}

/// Hits after the share `limit` are misses.
#[inline(always)]
pub(super) fn cast(
    corners: &[Vec3; 3],
    particle: &Placed<'_>,
    travel: Vec3,
    limit: f32,
) -> Verdict {
    let start = Vec3A::from(particle.position);
    let travel = Vec3A::from(travel);
    let [a, b, c] = [
        Vec3A::from(corners[0]),
        corners[1].into(),
        corners[2].into(),
    ];
    let area = (b - a).cross(c - a);
    let squared = area.length_squared();
    // A sliver's normal is mostly rounding.
    if squared <= 1e-6 * (b - a).length_squared() * (c - a).length_squared() || squared < 1e-30 {
        return Verdict::Unsure(0.0);
    }
    let front = area / squared.sqrt();
    let height = front.dot(start - a);
    let normal = if height < 0.0 { -front } else { front };
    let closing = -normal.dot(travel);
    let slack = FACE_LEAD + 2e-7 * ((start - a).abs() + travel.abs()).max_element();
    if height.abs() - closing.max(0.0) > particle.bound + slack {
        return Verdict::Miss;
    }

    // The shares of the way between which some of it is in the plane.
    let leading = Vec3A::from(particle.support((-normal).into()));
    let gap = height.abs() + leading.dot(normal);
    let enters = match gap - slack {
        ..=0.0 => 0.0,
        clear if clear <= closing => clear / closing,
        _ => return Verdict::Miss,
    };
    if enters > limit {
        return Verdict::Miss;
    }
    let leaves = if closing > 0.0 {
        ((height.abs() + particle.bound + slack) / closing).min(1.0)
    } else {
        1.0
    };

    let mut is_over_face = true;
    for (from, to) in [(a, b), (b, c), (c, a)] {
        let outward = (to - from).cross(front);
        let outside_at = |share: f32| outward.dot(start - from) + outward.dot(travel) * share;
        let least = outside_at(enters).min(outside_at(leaves));
        if least > 0.0 {
            let length = outward.length();
            if least > (particle.extent((-outward / length).into()) + slack) * length {
                return Verdict::Miss;
            }
        }
        is_over_face &= outside_at(enters) + outward.dot(leading) <= 0.0;
    }
    if !is_over_face || gap <= 0.0 {
        Verdict::Unsure(enters)
    } else if closing > 0.0 {
        Verdict::Face(enters, normal.into())
    } else {
        Verdict::Miss
    }
}
