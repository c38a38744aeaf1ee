//! One collider as it moves through a step, against one particle.

use glam::Vec3;
use rapier3d::prelude::{Collider, ColliderHandle, Pose, ShapeType, TypedShape};

use super::geometry::{
    CastHit, DistanceField, Geometry, Overlap, Placed, Separation, has_triangles,
};
use super::{CastShape, ColliderMotion, Leg, SKIN, TOUCH_GAP};
use crate::math::Aabb;

/// Seen from a collider that turns, a straight path is a curve. It is cut into chords that stray
/// from it by no more than these metres, or else into the most that are allowed.
const CHORD_ERROR: f32 = 2.5e-4;
const MOST_CHORDS: f32 = 128.0;

/// How many chords a particle's path needs beside a thing that turns by `angle` radians. `arms` lead
/// from the pivot to the two ends of that path.
pub(super) fn chords_for(angle: f32, arms: [Vec3; 2], shape: &CastShape<'_>) -> u32 {
    // One chord strays by an eighth of the path's acceleration, which is the centrifugal term and
    // Coriolis's. Cutting it in n divides that by n².
    let stray = (angle * angle * arms[0].length() + 2.0 * angle * arms[0].distance(arms[1])) / 8.0;
    // Along a chord the particle does not turn, which moves its corners in proportion.
    let twist = if shape.shape.is_some() {
        angle * shape.radius / (4.0 * CHORD_ERROR)
    } else {
        0.0
    };
    (stray / CHORD_ERROR)
        .sqrt()
        .max(twist)
        .clamp(1.0, MOST_CHORDS)
        .ceil() as u32
}

/// A collider that matters to some particle.
#[derive(Clone, Copy)]
pub(crate) struct Obstacle<'a> {
    /// It may stand for the [pierced part](super::triangle_layers::pierced_part) of a mesh.
    pub handle: ColliderHandle,
    pub collider: &'a Collider,
    pub is_solid: bool,
    pub motion: &'a ColliderMotion,
    pub(super) geometry: Geometry<'a>,
    pub(super) steps_per_second: f32,
}

impl Obstacle<'_> {
    /// The share of the step at `offset` seconds into it. A path goes back one step at most.
    #[inline(always)]
    fn share(&self, offset: f32) -> f32 {
        (offset * self.steps_per_second).clamp(-1.0, 1.0)
    }

    /// Where it was `offset` seconds into the step.
    #[inline(always)]
    pub fn pose_at(&self, offset: f32) -> Pose {
        self.motion
            .pose_at(self.collider.position(), self.share(offset))
    }

    /// The velocity of a point on it, `offset` seconds into the step.
    #[inline]
    pub fn velocity_at(&self, point: Vec3, offset: f32) -> Vec3 {
        self.motion.pace(point, self.share(offset)) * self.steps_per_second
    }

    /// Radians a second.
    pub fn spin(&self) -> Vec3 {
        self.motion.turn * self.steps_per_second
    }

    /// How far it carries a point between two offsets into the step.
    #[inline(always)]
    pub fn carry(&self, point: Vec3, [from, to]: [f32; 2]) -> Vec3 {
        self.motion.carry(point, self.share(from), self.share(to))
    }

    /// Growing the particle by the collider's contact skin is the same as growing the collider.
    #[inline(always)]
    fn place<'s>(&self, shape: &CastShape<'s>, position: Vec3, pose: &Pose) -> Placed<'s> {
        shape
            .at(position)
            .grown(self.collider.contact_skin())
            .within(pose)
    }

    /// The particle at the start of a leg, and its way from there, in the collider's frame.
    #[inline(always)]
    fn chord<'s>(&self, shape: &CastShape<'s>, leg: &Leg) -> (Placed<'s>, Vec3) {
        let pose = self.pose_at(leg.span[0]);
        let travel = leg.travel + self.carry(leg.start + leg.travel, [leg.span[1], leg.span[0]]);
        (
            self.place(shape, leg.start, &pose),
            pose.rotation.inverse() * travel,
        )
    }

    /// The first touch of a particle along a leg. The point is where the contact is in the world at
    /// that moment.
    #[inline(always)]
    pub fn cast(&self, shape: &CastShape<'_>, leg: &Leg, overlap: Overlap) -> Option<CastHit> {
        if self.motion.turns() {
            return self.cast_turning(shape, leg, overlap);
        }
        if let (None, TypedShape::Cuboid(cuboid)) =
            (shape.shape, self.geometry.shape.as_typed_shape())
            && self.motion.shift == Vec3::ZERO
        {
            // A ball against a box that stands still is so common that it skips all that it does
            // not need.
            let pose = self.collider.position();
            let inverse = pose.rotation.inverse();
            let start = inverse * (leg.start - pose.translation);
            let radius = shape.radius + self.collider.contact_skin();
            let field = DistanceField::Box(cuboid.half_extents.into());
            if let (share, Some(normal)) = field.cast(start, inverse * leg.travel, radius)? {
                let normal = pose.rotation * normal;
                let point = leg.position(share) - normal * shape.radius;
                return (point.is_finite() && normal.is_normalized()).then_some(CastHit {
                    share,
                    point,
                    normal,
                    depth: 0.0,
                    piece: 0,
                });
            }
        }
        self.cast_chord(shape, leg, overlap)
    }

    #[inline(never)]
    fn cast_chord(&self, shape: &CastShape<'_>, leg: &Leg, overlap: Overlap) -> Option<CastHit> {
        let (particle, travel) = self.chord(shape, leg);
        if travel == Vec3::ZERO && overlap == Overlap::IfClosing {
            return None;
        }
        let hit = self.geometry.cast(&particle, travel, overlap)?;
        let point = match particle.is_ball() {
            true => hit.point,
            false => self
                .geometry
                .middle_of_contact(&particle.moved(travel * hit.share), &hit),
        };
        let pose = self.pose_at(leg.offset(hit.share));
        let point = pose * (point + hit.normal * self.collider.contact_skin());
        let normal = pose.rotation * hit.normal;
        (point.is_finite() && normal.is_normalized()).then_some(CastHit {
            point,
            normal,
            ..hit
        })
    }

    #[inline(never)]
    fn cast_turning(&self, shape: &CastShape<'_>, leg: &Leg, overlap: Overlap) -> Option<CastHit> {
        let [enters, leaves] = leg
            .corridor(shape.radius + TOUCH_GAP)
            .crossing(&self.motion.bounds(self.collider))?;
        let steps = (leaves - enters) * (self.share(leg.span[1]) - self.share(leg.span[0]));
        let angle = self.motion.turn.length() * steps;
        let arms = [enters, leaves].map(|share| {
            self.motion
                .arm(leg.position(share), self.share(leg.offset(share)))
        });
        let chords = chords_for(angle, arms, shape);
        let at = |index: u32| enters + (leaves - enters) * (index as f32 / chords as f32);
        (0..chords).find_map(|index| {
            let [from, to] = [at(index), at(index + 1)];
            let chord = Leg {
                start: leg.position(from),
                travel: leg.travel * (to - from),
                span: [leg.offset(from), leg.offset(to)],
            };
            let hit = self.cast_chord(shape, &chord, overlap)?;
            Some(CastHit {
                share: from + (to - from) * hit.share,
                ..hit
            })
        })
    }

    /// How far a particle is from it `offset` seconds into the step, if they are near enough to
    /// count as touching.
    pub fn separation(
        &self,
        shape: &CastShape<'_>,
        position: Vec3,
        offset: f32,
    ) -> Option<Separation> {
        let pose = self.pose_at(offset);
        // A soft body's surface wobbles after a hit, by up to the spacing of its particles, which
        // is twice its skin.
        let wobble = if self.is_soft() {
            2.0 * self.collider.contact_skin()
        } else {
            0.0
        };
        let local = self
            .geometry
            .separation(&self.place(shape, position, &pose), TOUCH_GAP + wobble)?;
        local.normal.is_normalized().then(|| Separation {
            point: pose * local.point,
            normal: pose.rotation * local.normal,
            ..local
        })
    }

    /// The triangle of a hit, if it is a mesh or a heightfield.
    #[inline]
    pub fn triangle_of(&self, hit: &CastHit) -> Option<u32> {
        has_triangles(self.collider.shape()).then_some(hit.piece)
    }

    /// [`CastHit::piece`], for a contact that no cast found. It is on the surface or, as rapier
    /// gives it, within `range` of that.
    pub fn piece_near(&self, point: Vec3, offset: f32, range: f32) -> u32 {
        let point = Placed::ball(point, 0.0).within(&self.pose_at(offset));
        let range = range + self.collider.contact_skin();
        has_triangles(self.collider.shape())
            .then(|| self.geometry.nearest_piece(&point, range))
            .flatten()
            .unwrap_or(0)
    }

    /// Whether a point is inside one of its solid pieces, `offset` seconds into the step.
    pub fn buries(&self, point: Vec3, offset: f32) -> bool {
        let point = Placed::ball(point, 0.0).within(&self.pose_at(offset));
        self.geometry.separation(&point, -SKIN / 2.0).is_some()
    }

    /// Whether a point is inside it, as the host would ask. A mesh has an inside only if it is
    /// oriented.
    pub fn encloses(&self, point: Vec3) -> bool {
        let shape = self.collider.shape();
        shape
            .as_trimesh()
            .is_none_or(|mesh| mesh.pseudo_normals_if_oriented().is_some())
            && shape.contains_point(self.collider.position(), point)
    }

    /// Whether a body that rests on one part of it can fly into another. A soft body only gives
    /// way.
    pub fn can_be_struck_anew(&self) -> bool {
        !self.collider.shape().is_convex() && !self.is_soft()
    }

    #[inline]
    pub fn is_soft(&self) -> bool {
        self.collider.deformable_mesh_ref().is_some()
    }

    /// Whether it is a level, whose walls are each pierced in turn, and not one thing.
    #[inline]
    pub fn has_walls(&self) -> bool {
        matches!(
            self.collider.shape().shape_type(),
            ShapeType::TriMesh | ShapeType::HeightField | ShapeType::Voxels
        )
    }

    /// Whether a particle that has been passing through it is still among its parts, which all
    /// count as one thing.
    pub fn surrounds(&self, position: Vec3) -> bool {
        let has_parts = || {
            matches!(
                self.collider.shape().shape_type(),
                ShapeType::Compound | ShapeType::Polyline
            )
        };
        !self.is_solid
            && has_parts()
            && self
                .motion
                .bounds(self.collider)
                .overlaps(&Aabb::around(position, 0.0))
    }

    /// The share of a leg at which a particle that is passing through a wall has left it.
    pub fn first_clear(&self, shape: &CastShape<'_>, leg: &Leg) -> Option<f32> {
        let (particle, travel) = self.chord(shape, leg);
        self.geometry
            .first_clear(&particle.grown(TOUCH_GAP), travel)
    }

    /// Whether a hit is on the far side of a wall of a mesh: it is on the back of a triangle, and
    /// the last one that the particle passed within `seconds` of flight, it passed from the front.
    pub fn is_way_out(
        &self,
        shape: &CastShape<'_>,
        leg: &Leg,
        hit: &CastHit,
        seconds: f32,
    ) -> bool {
        let (particle, travel) = self.chord(shape, leg);
        let (direction, length) = travel.normalize_and_length();
        let behind = (length * seconds / (leg.span[1] - leg.span[0])).min(1e5);
        // It starts a little short of the hit, so that it does not already overlap.
        let before = particle.moved(travel * hit.share - direction * (TOUCH_GAP / 4.0));
        behind > 0.0
            && self.geometry.meets_a_back(&before, direction * TOUCH_GAP)
            && self.geometry.meets_a_back(&before, direction * -behind)
    }

    /// Keeps the earliest hit. Handles break ties, so the order in which things were found never
    /// matters.
    #[inline(always)]
    pub fn keep_if_first(&self, first: &mut Option<(CastHit, Self)>, hit: Option<CastHit>) {
        let rank = |hit: &CastHit, obstacle: &Self| (hit.share, obstacle.handle.into_raw_parts());
        if let Some(hit) = hit
            && first
                .as_ref()
                .is_none_or(|(best, obstacle)| rank(&hit, self) < rank(best, obstacle))
        {
            *first = Some((hit, *self));
        }
    }
}
