//! A ball against the cores that have a simple distance function. This is far quicker than GJK.

use glam::{Vec3, Vec3A};

use super::convex::Core;
use crate::math::Signed;

/// A triangle whose edges are longer than this many radii, or that is a sliver, needs `f64`.
const LONGEST_EDGE: f32 = 400.0;

#[derive(Clone, Copy)]
pub(crate) enum DistanceField {
    /// Its half extents. A point is a box with none.
    Box(Vec3A),
    /// One end, and the way to the other.
    Segment(Vec3A, Vec3A),
    Triangle([Vec3A; 3]),
}

impl DistanceField {
    /// `None` if there is none that is exact enough for a ball of this radius.
    #[inline(always)]
    pub(super) fn of(core: &Core<'_>, radius: f32) -> Option<Self> {
        match *core {
            Core::Point => Some(Self::Box(Vec3A::ZERO)),
            Core::Box(half_extents) => Some(Self::Box(half_extents.into())),
            Core::Segment([a, b]) => Some(Self::Segment(a.into(), (b - a).into())),
            Core::Triangle([a, b, c]) => {
                let [a, b, c] = [Vec3A::from(a), b.into(), c.into()];
                let longest = (b - a).abs().max((c - a).abs()).max_element();
                let is_exact = longest < LONGEST_EDGE * radius
                    && (b - a).cross(c - a).length() > 0.01 * longest * longest;
                is_exact.then_some(Self::Triangle([a, b, c]))
            }
            Core::Cylinder(_) | Core::Cone(_) | Core::Hull(_) => None,
        }
    }

    /// The distance from the core to a point, and the direction in which it grows. A point inside
    /// has the distance 0, and any direction.
    #[inline(always)]
    pub fn at(&self, point: Vec3A) -> (f32, Vec3A) {
        let away = match *self {
            Self::Box(half_extents) => (point.abs() - half_extents)
                .max(Vec3A::ZERO)
                .with_sign_of(point),
            Self::Segment(start, along) => from_segment(point - start, along),
            Self::Triangle(corners) => from_triangle(point, corners),
        };
        let (normal, distance) = away.normalize_and_length();
        (distance, normal)
    }

    /// The share of `travel` after which a ball first touches the core, and the normal there. One
    /// that starts by overlapping it has no normal.
    #[inline(always)]
    pub fn cast(&self, start: Vec3, travel: Vec3, radius: f32) -> Option<(f32, Option<Vec3>)> {
        let mut start = Vec3A::from(start);
        let mut field = *self;
        // Measured from the ball, a triangle is as exact far from the origin as near it.
        if let Self::Triangle(corners) = &mut field {
            corners.iter_mut().for_each(|corner| *corner -= start);
            start = Vec3A::ZERO;
        }
        let travel = Vec3A::from(travel);
        // Distance along a line is convex, so Newton's method closes in from before the hit and
        // never steps past it. A face takes one step, and a graze halves what is left each time.
        let tolerance = 1e-5 + 2e-7 * (start.abs().max_element() + travel.abs().max_element());
        let mut share = 0.0;
        let mut last_normal = None;
        for _ in 0..32 {
            let (distance, normal) = field.at(start + travel * share);
            let gap = distance - radius;
            let closing = -normal.dot(travel);
            if gap <= 0.0 {
                // Rounding can put a small ball's centre inside, where there is no normal.
                return Some((
                    share,
                    last_normal.map(|last| {
                        if distance > radius / 2.0 {
                            normal.into()
                        } else {
                            last
                        }
                    }),
                ));
            }
            if gap <= tolerance && closing > 0.0 {
                return Some((share, Some(normal.into())));
            }
            share += gap / closing;
            if !(closing > 0.0 && share <= 1.0) {
                return None;
            }
            last_normal = Some(normal.into());
        }
        None
    }
}

/// From the nearest point of a segment to a point, which is given from the segment's start.
#[inline(always)]
fn from_segment(point: Vec3A, along: Vec3A) -> Vec3A {
    point - along * (point.dot(along) / along.length_squared().max(1e-20)).clamp(0.0, 1.0)
}

#[inline]
fn from_triangle(point: Vec3A, [a, b, c]: [Vec3A; 3]) -> Vec3A {
    let front = (b - a).cross(c - a);
    let mut nearest = front * (front.dot(point - a) / front.length_squared());
    let mut least = f32::INFINITY;
    for (from, to) in [(a, b), (b, c), (c, a)] {
        if (to - from).cross(front).dot(point - from) > 0.0 {
            let away = from_segment(point - from, to - from);
            if away.length_squared() < least {
                least = away.length_squared();
                nearest = away;
            }
        }
    }
    nearest
}
