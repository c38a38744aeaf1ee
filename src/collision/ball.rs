//! A ball against a convex shape, from the shape's distance function. This is quicker than parry's
//! general cast, and exact on boxes of any size.

use glam::{Vec3, Vec3A};
use rapier3d::parry::shape::{Shape, TypedShape};

/// The distance from `point` to the shape, negative inside, and the direction in which it grows.
#[inline]
pub(super) fn distance(shape: &dyn Shape, point: Vec3) -> (f32, Vec3) {
    let (distance, normal) = Field::of(shape).at(point.into());
    (distance, normal.into())
}

/// The share of `travel` after which a ball at `start` first touches the convex shape, and the
/// normal there. One that starts inside touches at 0.
#[inline]
pub(super) fn cast(
    shape: &dyn Shape,
    start: Vec3,
    travel: Vec3,
    radius: f32,
) -> Option<(f32, Vec3)> {
    let field = Field::of(shape);
    let start = Vec3A::from(start);
    let travel = Vec3A::from(travel);
    // Distance along a line is convex, so Newton's method closes in from before the hit and never
    // steps past it. A face takes one step, and a graze halves what is left each time.
    let tolerance = 2e-5 + 2e-7 * (start.abs().max_element() + travel.abs().max_element());
    let mut share = 0.0;
    for _ in 0..32 {
        let (distance, normal) = field.at(start + travel * share);
        let gap = distance - radius;
        let closing = -normal.dot(travel);
        if gap <= 0.0 || (gap <= tolerance && closing > 0.0) {
            return Some((share, normal.into()));
        }
        share += gap / closing;
        if !(closing > 0.0 && share <= 1.0) {
            return None;
        }
    }
    None
}

/// The distance function of a shape.
enum Field<'a> {
    /// Its half extents.
    Box(Vec3A),
    Ball(f32),
    Other(&'a dyn Shape),
}

impl<'a> Field<'a> {
    #[inline(always)]
    fn of(shape: &'a dyn Shape) -> Self {
        match shape.as_typed_shape() {
            TypedShape::Cuboid(cuboid) => Self::Box(cuboid.half_extents.into()),
            TypedShape::Ball(ball) => Self::Ball(ball.radius),
            _ => Self::Other(shape),
        }
    }

    #[inline(always)]
    fn at(&self, point: Vec3A) -> (f32, Vec3A) {
        match *self {
            Self::Box(half_extents) => {
                let beyond = point.abs() - half_extents;
                let deepest = beyond.max_element();
                if deepest <= 1e-10 {
                    return (deepest, Vec3A::AXES[beyond.max_position()] * point.signum());
                }
                let away = beyond.max(Vec3A::ZERO).copysign(point);
                let distance = away.length();
                (distance, away / distance)
            }
            Self::Ball(radius) => {
                let (normal, distance) = point.normalize_and_length();
                (distance - radius, normal)
            }
            Self::Other(shape) => {
                let nearest = shape.project_local_point(point.into(), false);
                let (away, distance) = (point - Vec3A::from(nearest.point)).normalize_and_length();
                if nearest.is_inside {
                    (-distance, -away)
                } else {
                    (distance, away)
                }
            }
        }
    }
}
