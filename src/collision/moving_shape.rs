//! One body against another, with both moving.

use glam::{Quat, Vec3};
use rapier3d::prelude::Pose;

use super::geometry::{CastHit, Overlap};
use super::obstacle::chords_for;
use super::{CastShape, Leg, SKIN, TOUCH_GAP};
use crate::math::turned;

/// A body's shape along one leg of its path.
#[derive(Clone, Copy)]
pub(crate) struct MovingShape<'a> {
    /// As it is turned `turned_at` seconds into the step.
    pub shape: CastShape<'a>,
    pub turned_at: f32,
    /// Radians a second.
    pub spin: Vec3,
    pub leg: Leg,
}

impl MovingShape<'_> {
    #[inline(always)]
    fn position(&self, offset: f32) -> Vec3 {
        self.leg.position(self.leg.share_at(offset))
    }

    fn turned(&self, offset: f32) -> CastShape<'_> {
        let turn = |rotation: Quat| turned(rotation, self.spin * (offset - self.turned_at));
        let shape = self
            .shape
            .shape
            .map(|(shape, rotation)| (shape, turn(rotation)));
        CastShape {
            shape,
            ..self.shape
        }
    }

    /// Its path within `span`, as seen from another that does not turn.
    #[inline(always)]
    fn seen_from(&self, other: &Self, span: [f32; 2]) -> Leg {
        let shares = |leg: &Leg| [leg.share_at(span[0]), leg.share_at(span[1])];
        let [own, others] = [shares(&self.leg), shares(&other.leg)];
        // The starts are taken from each other first, which keeps it exact far from the origin.
        let start = (self.leg.start - other.leg.start) + self.leg.travel * own[0]
            - other.leg.travel * others[0];
        let travel =
            self.leg.travel * (own[1] - own[0]) - other.leg.travel * (others[1] - others[0]);
        Leg {
            start,
            travel,
            span,
        }
    }

    /// The part of `span` in which the balls round the two overlap, if there is one.
    #[inline]
    pub fn near_span(&self, other: &Self, span: [f32; 2]) -> Option<[f32; 2]> {
        let path = self.seen_from(other, span);
        let shares = through_ball(&path, self.shape.radius + other.shape.radius + SKIN)?;
        Some(shares.map(|share| path.offset(share).clamp(span[0], span[1])))
    }

    /// Their first touch within `span`, and when that is. The normal points at this one.
    pub fn cast(&self, other: &Self, span: [f32; 2], overlap: Overlap) -> Option<(f32, CastHit)> {
        match (self.shape.shape, other.shape.shape) {
            (None, None) => self.cast_balls(other, span, overlap),
            (_, Some(_)) => self.cast_at_shape(other, span, overlap),
            (Some(_), None) => {
                let (offset, hit) = other.cast_at_shape(self, span, overlap)?;
                Some((
                    offset,
                    CastHit {
                        normal: -hit.normal,
                        ..hit
                    },
                ))
            }
        }
    }

    fn cast_balls(&self, other: &Self, span: [f32; 2], overlap: Overlap) -> Option<(f32, CastHit)> {
        let path = self.seen_from(other, span);
        let radius = self.shape.radius + other.shape.radius;
        let [share, _] = through_ball(&path, radius)?;
        let (away, distance) = path.position(share).normalize_and_length();
        if share == 0.0 && overlap != Overlap::Always && path.start.dot(path.travel) >= 0.0 {
            return None;
        }
        let normal = if distance > 0.0 {
            away
        } else {
            -path.travel.normalize_or(Vec3::NEG_Y)
        };
        let offset = path.offset(share);
        let point = other.position(offset) + normal * other.shape.radius;
        let depth = if share == 0.0 {
            (radius - distance).max(0.0)
        } else {
            0.0
        };
        Some((
            offset,
            CastHit {
                share,
                point,
                normal,
                depth,
                piece: 0,
            },
        ))
    }

    /// The path is a curve in the frame of a shape that turns, and is cut into chords.
    fn cast_at_shape(
        &self,
        other: &Self,
        span: [f32; 2],
        overlap: Overlap,
    ) -> Option<(f32, CastHit)> {
        let path = self.seen_from(other, span);
        let angle = (self.spin.length() + other.spin.length()) * (span[1] - span[0]);
        let chords = chords_for(angle, [path.start, path.position(1.0)], &self.shape);
        let frame = |offset| {
            Pose::from_rotation(other.turned(offset).shape.map_or(Quat::IDENTITY, |it| it.1))
        };
        other.shape.with_geometry(|geometry, _| {
            (0..chords).find_map(|index| {
                let [from, to] = [index, index + 1].map(|index| index as f32 / chords as f32);
                let particle = self.turned(path.offset(from));
                let particle = particle
                    .at(path.position(from))
                    .within(&frame(path.offset(from)));
                let travel = frame(path.offset(to)).inverse_transform_point(path.position(to))
                    - particle.position;
                let hit = geometry.cast(&particle, travel, overlap)?;
                let point = match particle.is_ball() {
                    true => hit.point,
                    false => geometry.middle_of_contact(&particle.moved(travel * hit.share), &hit),
                };
                let offset = path.offset(from + (to - from) * hit.share);
                let rotation = frame(offset).rotation;
                let point = other.position(offset) + rotation * point;
                let normal = rotation * hit.normal;
                (point.is_finite() && normal.is_normalized()).then_some((
                    offset,
                    CastHit {
                        point,
                        normal,
                        ..hit
                    },
                ))
            })
        })
    }

    /// Whether they are near enough, `offset` seconds into the step, to count as touching.
    pub fn touches(&self, other: &Self, offset: f32) -> bool {
        let apart = self.position(offset) - other.position(offset);
        apart.length() < self.shape.radius + other.shape.radius + TOUCH_GAP
            && other.turned(offset).with_geometry(|geometry, rotation| {
                let own = self.turned(offset);
                geometry
                    .separation(
                        &own.at(apart).within(&Pose::from_rotation(rotation)),
                        TOUCH_GAP,
                    )
                    .is_some()
            })
    }
}

/// The shares of a leg between which it is within `radius` of the origin.
#[inline(always)]
fn through_ball(path: &Leg, radius: f32) -> Option<[f32; 2]> {
    let square = path.travel.length_squared();
    if square < 1e-20 {
        return (path.start.length() <= radius).then_some([0.0, 1.0]);
    }
    // Measured from the nearest point, nothing large is taken from anything as large.
    let nearest = -path.start.dot(path.travel) / square;
    let half = ((radius * radius - path.position(nearest).length_squared()) / square).sqrt();
    (nearest - half <= 1.0 && nearest + half >= 0.0)
        .then(|| [(nearest - half).max(0.0), (nearest + half).min(1.0)])
}
