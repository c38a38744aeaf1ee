//! A particle against a whole collider, from what its pieces say.

use glam::Vec3;

use super::convex::Placed;
use super::piece::{CastHit, Piece, PieceHit, Separation};
use super::pieces::Geometry;
use super::rounding_at;
use crate::math::{Corridor, perpendiculars};

/// A piece that rises no more than this many metres over a surface is part of that surface.
const FLUSH: f32 = 2e-4;
/// A particle whose centre is deeper than this many metres is inside, and not on the surface.
const BURIED: f32 = 5e-4;
/// A walk through something takes at most this many strides.
const MOST_STRIDES: usize = 1024;

/// When an overlap at the start of a cast is a hit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Overlap {
    Always,
    /// If it is getting deeper, so that what is born on a surface can leave it.
    IfClosing,
    /// As `IfClosing`, and also if the particle's centre is inside.
    IfClosingOrBuried,
}

/// Keeps the least by rank, and then by the piece's id.
#[inline(always)]
fn keep_least<T>(least: &mut Option<(f32, u32, T)>, rank: f32, piece: &Piece<'_>, value: T) {
    if least
        .as_ref()
        .is_none_or(|least| (rank, piece.id) < (least.0, least.1))
    {
        *least = Some((rank, piece.id, value));
    }
}

#[inline(always)]
fn corridor_of(particle: &Placed<'_>, travel: Vec3) -> Corridor {
    let slack = FLUSH + 2.0 * (rounding_at(particle.position) + rounding_at(travel));
    particle.corridor(travel, slack)
}

impl<'a> Geometry<'a> {
    /// The first touch of a particle that moves by `travel`.
    #[inline(always)]
    pub fn cast(&self, particle: &Placed<'_>, travel: Vec3, overlap: Overlap) -> Option<CastHit> {
        let first = match self.sole_piece(self.shape.as_typed_shape()) {
            Some(piece) => piece.cast(particle, travel, 1.0),
            None => self.cast_pieces(particle, travel),
        };
        match first? {
            PieceHit::Hit(hit) => Some(hit),
            PieceHit::Overlap => self.cast_from_overlap(particle, travel, overlap),
        }
    }

    #[inline(never)]
    fn cast_pieces(&self, particle: &Placed<'_>, travel: Vec3) -> Option<PieceHit> {
        let mut first = None;
        let mut limit = 1.0;
        self.along(&corridor_of(particle, travel), &mut |piece| {
            match piece.cast(particle, travel, f32::max(limit, 0.0)) {
                Some(PieceHit::Hit(hit)) => keep_least(
                    &mut first,
                    hit.share,
                    piece,
                    PieceHit::Hit(CastHit {
                        piece: piece.id,
                        ..hit
                    }),
                ),
                Some(PieceHit::Overlap) => keep_least(&mut first, -1.0, piece, PieceHit::Overlap),
                None => return limit,
            }
            limit = first.as_ref().map_or(1.0, |first| first.0);
            limit
        });
        first.map(|first| first.2)
    }

    #[cold]
    fn cast_from_overlap(
        &self,
        particle: &Placed<'_>,
        travel: Vec3,
        overlap: Overlap,
    ) -> Option<CastHit> {
        let is_buried = |surface: Option<Separation>| {
            surface.is_some_and(|it| it.distance < -BURIED - rounding_at(particle.position))
        };
        let as_hit = |found: Separation| CastHit {
            share: 0.0,
            point: found.point,
            normal: found.normal,
            depth: (-found.distance).max(0.0),
            piece: 0,
        };
        if let Some(piece) = self.sole_piece(self.shape.as_typed_shape()) {
            let counts = |found: &Separation| match overlap {
                _ if found.normal.dot(travel) < 0.0 => true,
                Overlap::Always => true,
                Overlap::IfClosing => false,
                Overlap::IfClosingOrBuried => is_buried(self.surface_by_centre(particle)),
            };
            return piece.separation(particle, FLUSH).filter(counts).map(as_hit);
        }
        let surface = self.surface_by_centre(particle);
        let always = overlap == Overlap::Always
            || (overlap == Overlap::IfClosingOrBuried && is_buried(surface));
        let leaving = surface.filter(|surface| surface.normal.dot(travel) >= 0.0);
        let mut first = None;
        self.along(&corridor_of(particle, travel), &mut |piece| {
            match piece.cast(particle, travel, 1.0) {
                Some(PieceHit::Overlap) => {
                    let counts = |found: &Separation| always || found.normal.dot(travel) < 0.0;
                    if let Some(found) =
                        true_separation(piece, particle, surface, FLUSH).filter(counts)
                    {
                        keep_least(&mut first, found.distance.min(0.0), piece, as_hit(found));
                    }
                }
                // On its way out of a floor it would strike the edge of the next piece of floor.
                Some(PieceHit::Hit(_))
                    if leaving.is_some_and(|it| height_over(piece, &it) <= FLUSH) => {}
                Some(PieceHit::Hit(hit)) => keep_least(&mut first, hit.share, piece, hit),
                None => {}
            }
            first.as_ref().map_or(1.0, |first| first.0.max(0.0))
        });
        first.map(|(_, piece, hit)| CastHit { piece, ..hit })
    }

    /// Visits the pieces that may be within `range` of the particle.
    pub fn near(&self, particle: &Placed<'_>, range: f32, mut visit: impl FnMut(&Piece<'a>)) {
        let mut visit = |piece: &Piece<'a>| {
            visit(piece);
            1.0_f32
        };
        let corridor = corridor_of(&particle.grown(range.max(0.0)), Vec3::ZERO);
        self.along(
            &corridor,
            &mut (&mut visit as &mut dyn FnMut(&Piece<'a>) -> f32),
        );
    }

    fn least(
        &self,
        particle: &Placed<'_>,
        range: f32,
        of: impl Fn(&Piece<'a>) -> Option<Separation>,
    ) -> Option<Separation> {
        let mut least = None;
        self.near(particle, range, |piece| {
            if let Some(found) = of(piece).filter(|found| found.distance < range) {
                keep_least(&mut least, found.distance, piece, found);
            }
        });
        least.map(|least| least.2)
    }

    /// How far off the particle is, if that is under `range`.
    pub fn separation(&self, particle: &Placed<'_>, range: f32) -> Option<Separation> {
        let nearest = self.least(particle, range, |piece| piece.separation(particle, range))?;
        if nearest.distance > 0.0 || particle.is_ball() || self.shape.is_convex() {
            return Some(nearest);
        }
        let surface = self.surface_by_centre(particle);
        self.least(particle, range, |piece| {
            true_separation(piece, particle, surface, range)
        })
    }

    /// The piece that is nearest to a point, if any is within `range`.
    pub fn nearest_piece(&self, point: &Placed<'_>, range: f32) -> Option<u32> {
        let mut least = None;
        self.near(point, range, |piece| {
            if let Some(found) = piece.separation(point, range) {
                keep_least(&mut least, found.distance, piece, ());
            }
        });
        least.map(|least| least.1)
    }

    /// The nearest point to the particle's centre, if that is within its reach.
    pub fn surface_by_centre(&self, particle: &Placed<'_>) -> Option<Separation> {
        let centre = Placed::ball(particle.centre(), 0.0);
        let range = particle.bound + FLUSH;
        self.least(&centre, range, |piece| piece.separation(&centre, range))
    }

    /// The middle of the part of the particle that leads into a hit, if the collider is there. A
    /// cast gives any point of a face that lands flat, and an impulse at that point would set it
    /// tumbling.
    pub fn middle_of_contact(&self, touching: &Placed<'_>, hit: &CastHit) -> Vec3 {
        /// Corners that are within this slope of leading count as leading.
        const TILT: f32 = 0.02;
        // The tilts are askew, so that they are seldom square to an edge and pick either of its
        // ends.
        let (first, second) = perpendiculars(hit.normal);
        let u = first * 0.96 + second * 0.28;
        let v = hit.normal.cross(u);
        let leading =
            [u, -u, v, -v].map(|tilt| touching.support((tilt * TILT - hit.normal).normalize()));
        let middle = Placed::ball(touching.position + leading.iter().sum::<Vec3>() / 4.0, 0.0);
        let range = 2.5 * TILT * touching.bound + FLUSH;
        if middle.position.distance(hit.point) < FLUSH + TILT * touching.convex.radius {
            return hit.point;
        }
        self.separation(&middle, range)
            .map_or(hit.point, |nearest| nearest.point)
    }

    /// The share of `travel` after which a particle that is passing through is first clear of every
    /// piece. `None` if it still is not at the end.
    pub fn first_clear(&self, particle: &Placed<'_>, travel: Vec3) -> Option<f32> {
        let at_end = particle.moved(travel);
        let stride = (5.0 * FLUSH + 4.0 * rounding_at(at_end.position)) / travel.length();
        let mut share = 0.0;
        for _ in 0..MOST_STRIDES {
            let now = particle.moved(travel * share);
            let mut leaves = None::<f32>;
            self.near(&now, 0.0, |piece| {
                if piece
                    .separation(&now, 0.0)
                    .is_some_and(|found| found.distance <= 0.0)
                {
                    // It leaves a convex piece where it would first touch it on the way back.
                    let own = match piece.cast(&at_end, -travel, 1.0) {
                        Some(PieceHit::Hit(hit)) => 1.0 - hit.share,
                        Some(PieceHit::Overlap) => 1.0,
                        None => share,
                    };
                    leaves = Some(leaves.unwrap_or(share).max(own));
                }
            });
            let Some(leaves) = leaves else {
                return Some(share);
            };
            share = leaves + stride;
            if share >= 1.0 {
                break;
            }
        }
        None
    }

    /// Whether the first triangle along a ray is met from its back.
    pub fn meets_a_back(&self, particle: &Placed<'_>, travel: Vec3) -> bool {
        let mut first = None;
        let mut visit = |piece: &Piece<'a>| {
            if let (Some(PieceHit::Hit(hit)), Some(front)) =
                (piece.cast(particle, travel, 1.0), piece.front())
            {
                keep_least(&mut first, hit.share, piece, front.dot(travel) > 0.0);
            }
            first.map_or(1.0, |first| first.0)
        };
        self.along(
            &corridor_of(particle, travel),
            &mut (&mut visit as &mut dyn FnMut(&Piece<'a>) -> f32),
        );
        first.is_some_and(|first| first.2)
    }
}

fn height_over(piece: &Piece<'_>, surface: &Separation) -> f32 {
    piece.reach_beyond(surface.point, surface.normal) - 2.0 * rounding_at(surface.point)
}

/// A piece's separation, with no normal from an edge that is really part of `surface`.
fn true_separation(
    piece: &Piece<'_>,
    particle: &Placed<'_>,
    surface: Option<Separation>,
    range: f32,
) -> Option<Separation> {
    let own = piece.separation(particle, range)?;
    let Some(surface) = surface.filter(|_| own.distance <= FLUSH) else {
        return Some(own);
    };
    let normal = surface.normal;
    let lowest = particle.position + particle.support(-normal);
    let depth = piece.reach_beyond(lowest, normal);
    let is_flush = height_over(piece, &surface).abs() <= FLUSH + 2.0 * rounding_at(surface.point);
    Some(if is_flush || depth < -own.distance {
        Separation {
            distance: -depth,
            point: surface.point,
            normal,
        }
    } else {
        own
    })
}
