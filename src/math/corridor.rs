//! The space that a shape covers as it moves in a straight line.

use glam::{Vec3, Vec3A};

use super::{Aabb, Signed};

/// A longer march takes longer stretches.
const MOST_STRETCHES: f32 = 4096.0;

/// The shape is within both a box and a ball round its centre.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Corridor {
    /// The centre, at the start.
    pub start: Vec3A,
    pub travel: Vec3A,
    pub half_extents: Vec3A,
    pub radius: f32,
}

impl Corridor {
    #[inline(always)]
    pub fn of_ball(start: Vec3, travel: Vec3, radius: f32) -> Self {
        Self {
            start: start.into(),
            travel: travel.into(),
            half_extents: Vec3A::splat(radius),
            radius,
        }
    }

    /// A box that stands still.
    pub fn of_box(bounds: &Aabb) -> Self {
        let half_extents = bounds.size() / 2.0;
        Self {
            start: bounds.min + half_extents,
            travel: Vec3A::ZERO,
            half_extents,
            radius: half_extents.length(),
        }
    }

    #[inline(always)]
    pub fn bounds(&self) -> Aabb {
        Aabb {
            min: self.start - self.half_extents,
            max: self.start + self.half_extents,
        }
        .swept(self.travel)
    }

    /// The shares of the way between which its box overlaps `other`, if it ever does. For a long
    /// slanting path this rules out far more than its bounds do.
    #[inline(always)]
    pub fn crossing(&self, other: &Aabb) -> Option<[f32; 2]> {
        // No part is zero, so that no product is 0 times infinity.
        let inverse = 1.0
            / self
                .travel
                .abs()
                .max(Vec3A::splat(1e-20))
                .with_sign_of(self.travel);
        let low = (other.min - self.start - self.half_extents) * inverse;
        let high = (other.max - self.start + self.half_extents) * inverse;
        let enters = low.min(high).max_element().max(0.0);
        let leaves = low.max(high).min_element().min(1.0);
        (enters <= leaves).then_some([enters, leaves])
    }

    /// Visits stretches that are about `length` along any axis, or as long as it is wide, nearest
    /// first and only within `region`. `visit` returns the share of the whole way past which
    /// nothing matters.
    #[inline(always)]
    pub fn march(&self, region: &Aabb, length: f32, mut visit: impl FnMut(&Self) -> f32) {
        let lengths =
            self.travel.abs().max_element() / length.max(2.0 * self.half_extents.max_element());
        let mut part = [0.0, 1.0];
        let mut count = 1;
        if lengths > 1.0 {
            let Some(crossing) = self.crossing(region) else {
                return;
            };
            part = crossing;
            count += ((part[1] - part[0]) * lengths).min(MOST_STRETCHES) as u32;
        }
        let stride = (part[1] - part[0]) / count as f32;
        for index in 0..count {
            let from = part[0] + stride * index as f32;
            if visit(&Self {
                start: self.start + self.travel * from,
                travel: self.travel * stride,
                ..*self
            }) < from + stride
            {
                return;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slanting_path_crosses_only_the_boxes_on_its_line() {
        let corridor = Corridor::of_ball(Vec3::ZERO, Vec3::new(8.0, 8.0, 0.0), 0.5);
        let crossing = |x, y, z| corridor.crossing(&Aabb::around(Vec3::new(x, y, z), 0.5));
        assert_eq!(crossing(4.0, 4.0, 0.9), Some([0.375, 0.625]));
        assert_eq!(
            [
                crossing(7.0, 1.0, 0.0),
                crossing(4.0, 4.0, 1.1),
                crossing(10.0, 10.0, 0.0)
            ],
            [None; 3]
        );
    }
}
