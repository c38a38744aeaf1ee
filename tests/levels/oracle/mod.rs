//! Distances and times of impact in `f64`, with no code from flak or parry.
//!
//! Each collider is a union of convex parts, and each part is a core with a rounding radius.

mod checks;
mod convex;
mod distance;

use flak::glam::DVec3;

pub use convex::{Convex, box_corners};
use distance::separation;

/// A cast ends when the gap is this many metres or fewer.
const TOUCHING: f64 = 1e-6;

#[derive(Clone, Copy, Debug)]
pub struct Impact {
    /// How far the moving shape goes before it touches.
    pub distance: f64,
    /// A point of contact, on the fixed shape.
    pub point: DVec3,
    /// The unit normal, which points at the moving shape.
    pub normal: DVec3,
}

/// The union of some convex parts.
pub struct Union(pub Vec<Convex>);

impl Union {
    /// Whether some part is within `margin` of the shape.
    pub fn is_within(&self, margin: f64, shape: &Convex) -> bool {
        let may_be_near = |part: &&Convex| {
            part.centre().distance(shape.centre()) <= part.reach() + shape.reach() + margin
        };
        self.0
            .iter()
            .filter(may_be_near)
            .any(|part| separation(part, shape).is_none_or(|it| it.gap <= margin))
    }

    /// The nearest part to a point and its nearest point, or `None` if the point is inside.
    pub fn nearest(&self, point: DVec3) -> Option<(&Convex, DVec3)> {
        let probe = Convex::point(point);
        let mut least = f64::INFINITY;
        let mut nearest = None;
        for part in &self.0 {
            if part.centre().distance(point) - part.reach() < least {
                let found = separation(part, &probe).filter(|it| it.gap > 0.0)?;
                if found.gap < least {
                    least = found.gap;
                    nearest = Some((part, found.point));
                }
            }
        }
        nearest
    }

    /// The first touch of a shape that moves up to `range` along a unit direction. It must start
    /// clear.
    pub fn cast(&self, shape: &Convex, direction: DVec3, range: f64) -> Option<Impact> {
        let mut first: Option<Impact> = None;
        for part in &self.0 {
            let range = first.map_or(range, |impact| impact.distance);
            let offset = part.centre() - shape.centre();
            let passes_at = offset.distance(direction * offset.dot(direction).clamp(0.0, range));
            if passes_at <= part.reach() + shape.reach() + TOUCHING {
                first = advance(part, shape, direction, range).or(first);
            }
        }
        first
    }
}

/// Conservative advancement. The plane through the closest point has all of the part behind it, so
/// the shape can safely move until it reaches that plane, and misses if it never will.
fn advance(part: &Convex, shape: &Convex, direction: DVec3, range: f64) -> Option<Impact> {
    let mut distance = 0.0;
    let mut normal = -direction;
    let mut point = shape.centre();
    for _ in 0..200 {
        // Cores overlap only at the start, or when rounding has taken the last move too far.
        let Some(found) = separation(part, &shape.shifted(direction * distance)) else {
            return Some(Impact {
                distance,
                point,
                normal,
            });
        };
        normal = found.normal;
        point = found.point;
        if found.gap <= TOUCHING {
            return Some(Impact {
                distance,
                point,
                normal,
            });
        }
        let closing = -normal.dot(direction);
        distance += (found.gap - TOUCHING / 2.0) / closing;
        if closing <= 0.0 || distance > range {
            return None;
        }
    }
    panic!("the oracle's cast did not converge");
}
