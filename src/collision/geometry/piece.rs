//! One convex piece of a collider: when a particle hits it, and how far off it is.

use glam::{DVec3, Vec3};
use rapier3d::parry::query::{QueryDispatcher, ShapeCastOptions};
use rapier3d::parry::shape::{AxisMask, Ball, Shape};
use rapier3d::prelude::Pose;

use super::ball::DistanceField;
use super::convex::{Convex, Core, Placed};
use super::gjk::CorePair;
use super::rounding_at;
use super::triangle::{self, Verdict};
use crate::math::Canonical;

/// Shapes with sharp corners stop this many metres apart, where they still have a normal.
const LEAST_RADIUS: f64 = 1e-5;
const TOLERANCE: f64 = 1e-6;

#[derive(Clone, Copy, Debug)]
pub(crate) struct CastHit {
    /// The share of the way at which it touches.
    pub share: f32,
    /// On the collider's surface.
    pub point: Vec3,
    /// From the collider toward the particle.
    pub normal: Vec3,
    /// How far they overlap along the normal, if they did from the start.
    pub depth: f32,
    /// Which piece of the collider it is on. Those of a mesh or a heightfield are its triangles.
    pub piece: u32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Separation {
    /// Negative where they overlap.
    pub distance: f32,
    /// On the collider's surface.
    pub point: Vec3,
    /// From the collider toward the particle.
    pub normal: Vec3,
}

pub(super) enum PieceHit {
    /// They overlap from the start.
    Overlap,
    Hit(CastHit),
}

#[derive(Clone, Copy)]
pub(super) enum PieceShape<'a> {
    Convex(Convex<'a>),
    /// Its half extents, and the faces that no other voxel covers.
    Voxel(Vec3, AxisMask),
    /// Its normal.
    HalfSpace(Vec3),
    /// A shape that only the host's dispatcher knows.
    Custom(&'a dyn Shape, &'a dyn QueryDispatcher),
}

#[derive(Clone, Copy)]
pub(crate) struct Piece<'a> {
    pub(super) shape: PieceShape<'a>,
    /// Where it is in the collider, if that is not at the origin.
    pub(super) pose: Option<Pose>,
    /// It breaks ties, so that the order in which pieces are found never matters.
    pub(super) id: u32,
}

impl<'a> Piece<'a> {
    #[inline(always)]
    pub(super) fn of_core(id: u32, core: Core<'a>) -> Self {
        Self {
            shape: PieceShape::Convex(Convex { core, radius: 0.0 }),
            pose: None,
            id,
        }
    }

    /// It may leave out a hit that comes after the share `limit`.
    #[inline(always)]
    pub(super) fn cast(&self, particle: &Placed<'_>, travel: Vec3, limit: f32) -> Option<PieceHit> {
        let Some(pose) = &self.pose else {
            return self.shape.cast(particle, travel, limit);
        };
        self.cast_posed(pose, particle, travel, limit)
    }

    fn cast_posed(
        &self,
        pose: &Pose,
        particle: &Placed<'_>,
        travel: Vec3,
        limit: f32,
    ) -> Option<PieceHit> {
        Some(
            match self.shape.cast(
                &particle.within(pose),
                pose.rotation.inverse() * travel,
                limit,
            )? {
                PieceHit::Hit(hit) => PieceHit::Hit(CastHit {
                    point: *pose * hit.point,
                    normal: pose.rotation * hit.normal,
                    ..hit
                }),
                PieceHit::Overlap => PieceHit::Overlap,
            },
        )
    }

    /// It may be `None` if they are over `range` apart.
    pub fn separation(&self, particle: &Placed<'_>, range: f32) -> Option<Separation> {
        let Some(pose) = &self.pose else {
            return self.shape.separation(particle, range);
        };
        let local = self.shape.separation(&particle.within(pose), range)?;
        Some(Separation {
            point: *pose * local.point,
            normal: pose.rotation * local.normal,
            ..local
        })
    }

    /// How far it reaches beyond a point along a unit `direction`.
    pub fn reach_beyond(&self, point: Vec3, direction: Vec3) -> f32 {
        let pose = self.pose.unwrap_or(Pose::IDENTITY);
        let point = pose.inverse_transform_point(point);
        let direction = pose.rotation.inverse() * direction;
        match self.shape {
            PieceShape::HalfSpace(normal) if normal.dot(direction) > 0.999_999 => {
                -point.dot(normal)
            }
            _ => self.shape.convex().map_or(f32::INFINITY, |convex| {
                convex.reach_beyond(point, direction)
            }),
        }
    }

    /// The normal of its front, if it is a bare triangle.
    pub fn front(&self) -> Option<Vec3> {
        let PieceShape::Convex(Convex {
            core: Core::Triangle([a, b, c]),
            radius: 0.0,
        }) = self.shape
        else {
            return None;
        };
        let front = (b - a).cross(c - a).try_normalize()?;
        Some(self.pose.map_or(front, |pose| pose.rotation * front))
    }
}

impl<'a> PieceShape<'a> {
    #[inline(always)]
    fn convex(&self) -> Option<Convex<'a>> {
        match *self {
            Self::Convex(convex) => Some(convex),
            Self::Voxel(half_extents, _) => Some(Convex {
                core: Core::Box(half_extents),
                radius: 0.0,
            }),
            Self::HalfSpace(_) | Self::Custom(..) => None,
        }
    }

    #[inline(always)]
    fn cast(&self, particle: &Placed<'_>, travel: Vec3, limit: f32) -> Option<PieceHit> {
        match self.convex() {
            Some(convex) => convex.cast(particle, travel, limit),
            None => self.cast_unbounded(particle, travel),
        }
    }

    fn cast_unbounded(&self, particle: &Placed<'_>, travel: Vec3) -> Option<PieceHit> {
        let start = self.separation(particle, 0.0);
        if start.is_some_and(|start| start.distance <= 0.0) {
            return Some(PieceHit::Overlap);
        }
        let Self::Custom(shape, dispatcher) = *self else {
            let Separation {
                distance, normal, ..
            } = start?;
            let share = distance / -normal.dot(travel);
            return (0.0..=1.0)
                .contains(&share)
                .then(|| leading_point_hit(particle, travel, share, normal));
        };
        with_parry_shape(particle, |own, pose, margin| {
            let options = ShapeCastOptions {
                max_time_of_impact: 1.0,
                target_distance: margin,
                ..Default::default()
            };
            let hit = dispatcher
                .cast_shapes(pose, travel, shape, own, options)
                .ok()??;
            let normal = hit.normal1.try_normalize()?;
            Some(PieceHit::Hit(CastHit {
                share: hit.time_of_impact,
                point: hit.witness1,
                normal,
                depth: 0.0,
                piece: 0,
            }))
        })
    }

    fn separation(&self, particle: &Placed<'_>, range: f32) -> Option<Separation> {
        match *self {
            Self::Convex(convex) => {
                Some(convex.separation(particle, |centre| convex.core.way_out(centre), |_| true))
            }
            Self::Voxel(half_extents, open) => {
                let way_out = |centre| way_out_of_voxel(half_extents, open, centre);
                let is_open = |face| open_faces(open).any(|open| open == face);
                Some(self.convex()?.separation(particle, way_out, is_open))
            }
            Self::HalfSpace(normal) => {
                let lowest = particle.position + particle.support(-normal);
                let distance = lowest.dot(normal);
                Some(Separation {
                    distance,
                    point: lowest - normal * distance,
                    normal,
                })
            }
            Self::Custom(shape, dispatcher) => with_parry_shape(particle, |own, pose, margin| {
                let contact = dispatcher
                    .contact(pose, shape, own, range + margin)
                    .ok()??;
                Some(Separation {
                    distance: contact.dist - margin,
                    point: contact.point1,
                    normal: contact.normal1.try_normalize()?,
                })
            }),
        }
    }
}

impl Convex<'_> {
    fn reach_beyond(&self, point: Vec3, direction: Vec3) -> f32 {
        let direction = direction.as_dvec3();
        (self.core.support(direction) - point.as_dvec3()).dot(direction) as f32 + self.radius
    }

    #[inline(always)]
    fn cast(&self, particle: &Placed<'_>, travel: Vec3, limit: f32) -> Option<PieceHit> {
        let mut earliest = 0.0;
        if let (Core::Triangle(corners), 0.0) = (&self.core, self.radius) {
            match triangle::cast(corners, particle, travel, limit) {
                Verdict::Miss => return None,
                Verdict::Face(share, normal) => {
                    return Some(leading_point_hit(particle, travel, share, normal));
                }
                Verdict::Unsure(share) => earliest = share,
            }
        }
        if let Some(field) = DistanceField::of(&self.core, particle.bound + self.radius) {
            // For any other shape, the ball round it rules out the first part of the way.
            let (share, normal) =
                field.cast(particle.position, travel, particle.bound + self.radius)?;
            let share = share.max(earliest);
            if particle.is_ball() {
                return Some(normal.map_or(PieceHit::Overlap, |normal| {
                    leading_point_hit(particle, travel, share, normal)
                }));
            }
            earliest = share;
        }
        self.advance(particle, travel, earliest, limit)
    }

    /// Moves the particle on from the share `earliest` until it touches, by Newton's method as in
    /// [`DistanceField::cast`].
    #[inline(never)]
    fn advance(
        &self,
        particle: &Placed<'_>,
        travel: Vec3,
        earliest: f32,
        limit: f32,
    ) -> Option<PieceHit> {
        let pair = CorePair::new(particle, &self.core);
        let start = particle.position.as_dvec3();
        let along = travel.as_dvec3();
        let radius = f64::from(self.radius + particle.convex.radius).max(LEAST_RADIUS);
        // `earliest` was found in `f32`, so it may be a little past the touch.
        let slack = (1e-4 + rounding_at(particle.position) + rounding_at(travel)) / travel.length();
        let mut share = f64::from((earliest - slack).max(0.0));
        let mut guess = start + along * share - self.core.support(DVec3::ONE);
        let mut last: Option<CastHit> = None;
        for _ in 0..32 {
            let Some(nearest) = pair.nearest(start + along * share, guess) else {
                return Some(last.map_or(PieceHit::Overlap, PieceHit::Hit));
            };
            let gap = nearest.distance - radius;
            let closing = -nearest.normal.dot(along);
            if gap <= 0.0 && share == 0.0 {
                return Some(PieceHit::Overlap);
            }
            share += gap.max(0.0) / closing;
            if !(closing > 0.0 && share as f32 <= limit) {
                return None;
            }
            let normal = nearest.normal.as_vec3();
            let point = nearest.point.as_vec3() + normal * self.radius;
            last = Some(CastHit {
                share: (share as f32).max(earliest),
                point,
                normal,
                depth: 0.0,
                piece: 0,
            });
            if gap <= TOLERANCE {
                return last.map(PieceHit::Hit);
            }
            guess = nearest.normal;
        }
        None
    }

    /// Cores that overlap part in the direction of the particle's centre, or by `way_out` if that
    /// is inside as well. An open face on that side is taken if it is a shorter way, so that a box
    /// which overhangs the edge of a tile is lifted, and not pushed back.
    fn separation(
        &self,
        particle: &Placed<'_>,
        way_out: impl FnOnce(Vec3) -> Vec3,
        is_open: impl Fn(Vec3) -> bool,
    ) -> Separation {
        let apart = |particle: &Placed<'_>| {
            let (distance, normal, point) =
                match DistanceField::of(&self.core, self.radius + particle.convex.radius)
                    .filter(|_| particle.is_ball())
                {
                    Some(field) => {
                        let (distance, normal) = field.at(particle.position.into());
                        (
                            distance,
                            normal.into(),
                            particle.position - Vec3::from(normal) * distance,
                        )
                    }
                    None => {
                        let position = particle.position.as_dvec3();
                        let guess = position - self.core.support(DVec3::ONE);
                        let nearest =
                            CorePair::new(particle, &self.core).nearest(position, guess)?;
                        (
                            nearest.distance as f32,
                            nearest.normal.as_vec3(),
                            nearest.point.as_vec3(),
                        )
                    }
                };
            // Any nearer, and rounding decides which side of a triangle it is on.
            (distance > 2e-6 + rounding_at(particle.position) / 2.0).then(|| Separation {
                distance: distance - self.radius - particle.convex.radius,
                point: point + normal * self.radius,
                normal,
            })
        };
        apart(particle).unwrap_or_else(|| {
            let centre = particle.centre();
            let outward =
                apart(&Placed::ball(centre, 0.0)).map_or_else(|| way_out(centre), |it| it.normal);
            let mut normal = outward;
            let mut depth = self.reach_beyond(particle.position, normal) + particle.extent(-normal);
            self.core.each_face(|face, height| {
                if face.dot(outward) > 0.0 && is_open(face) {
                    let along =
                        height + self.radius - particle.position.dot(face) + particle.extent(-face);
                    if along < depth {
                        (normal, depth) = (face, along);
                    }
                }
            });
            Separation {
                distance: -depth,
                point: particle.position + particle.support(-normal) + normal * depth,
                normal,
            }
        })
    }
}

#[inline(always)]
fn leading_point_hit(particle: &Placed<'_>, travel: Vec3, share: f32, normal: Vec3) -> PieceHit {
    let point = particle.position + travel * share + particle.support(-normal);
    PieceHit::Hit(CastHit {
        share,
        point,
        normal,
        depth: 0.0,
        piece: 0,
    })
}

fn open_faces(open: AxisMask) -> impl Iterator<Item = Vec3> {
    let faces = [
        (AxisMask::X_POS, Vec3::X),
        (AxisMask::X_NEG, Vec3::NEG_X),
        (AxisMask::Y_POS, Vec3::Y),
        (AxisMask::Y_NEG, Vec3::NEG_Y),
        (AxisMask::Z_POS, Vec3::Z),
        (AxisMask::Z_NEG, Vec3::NEG_Z),
    ];
    faces
        .into_iter()
        .filter(move |face| open.contains(face.0))
        .map(|face| face.1)
}

/// The nearest open face, or upward from a voxel that has none.
fn way_out_of_voxel(half_extents: Vec3, open: AxisMask, point: Vec3) -> Vec3 {
    let depth = |normal: &Vec3| half_extents.dot(normal.abs()) - point.dot(*normal);
    open_faces(open)
        .min_by(|a, b| depth(a).compare(&depth(b)))
        .unwrap_or(Vec3::Y)
}

/// Calls `query` with parry's form of the particle, its pose, and the margin round it.
fn with_parry_shape<T>(
    particle: &Placed<'_>,
    query: impl FnOnce(&dyn Shape, &Pose, f32) -> T,
) -> T {
    let pose = Pose::from_parts(particle.position, particle.rotation);
    match particle.source {
        Some((shape, margin)) => query(shape, &pose, margin),
        None => query(&Ball::new(particle.convex.radius), &pose, 0.0),
    }
}
