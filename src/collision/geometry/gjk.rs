//! The distance between two convex cores, by Gilbert, Johnson and Keerthi's method.
//!
//! It works in `f64`, where a pellet of 2 mm on a hull of 200 m is still exact to a micrometre.

use glam::{DMat3, DVec3};

use super::convex::{Core, Placed};

/// Flat faces need a handful. The side of a cylinder or a cone takes a few dozen.
const MOST_ITERATIONS: usize = 64;
/// Cores that are nearer than this many metres overlap.
const TOUCHING: f64 = 1e-7;

/// The nearest points of two cores that are apart.
pub(super) struct Nearest {
    pub distance: f64,
    /// From the piece toward the particle.
    pub normal: DVec3,
    /// On the piece's core.
    pub point: DVec3,
}

/// A corner of the Minkowski difference, and the point of the piece that it came from.
#[derive(Clone, Copy, Default)]
struct Corner {
    offset: DVec3,
    source: DVec3,
}

/// The part of a simplex that is nearest to the origin.
#[derive(Clone, Copy)]
struct Simplex {
    corners: [Corner; 3],
    len: usize,
    nearest: Corner,
}

/// A particle's core against a piece's, at any position of the particle.
pub(super) struct CorePair<'a> {
    own: &'a Core<'a>,
    rotation: DMat3,
    piece: &'a Core<'a>,
}

impl<'a> CorePair<'a> {
    pub fn new(particle: &'a Placed<'a>, piece: &'a Core<'a>) -> Self {
        Self {
            own: &particle.convex.core,
            rotation: DMat3::from_quat(particle.rotation.as_dquat()),
            piece,
        }
    }

    /// `None` if they overlap. `guess` is roughly the normal.
    pub fn nearest(&self, position: DVec3, guess: DVec3) -> Option<Nearest> {
        let corner = |away: DVec3| {
            let source = self.piece.support(away);
            let own = self.rotation * self.own.support(self.rotation.transpose() * -away);
            Corner {
                offset: position + own - source,
                source,
            }
        };
        let mut simplex = Simplex::point(corner(guess));
        for _ in 0..MOST_ITERATIONS {
            let offset = simplex.nearest.offset;
            let squared = offset.length_squared();
            if squared < TOUCHING * TOUCHING {
                return None;
            }
            let next = corner(offset);
            if squared - offset.dot(next.offset) <= 1e-9 * squared {
                break;
            }
            let grown = simplex.with(next)?;
            if grown.nearest.offset.length_squared() < squared {
                simplex = grown;
            } else {
                break;
            }
        }
        let (normal, distance) = simplex.nearest.offset.normalize_and_length();
        (distance >= TOUCHING).then_some(Nearest {
            distance,
            normal,
            point: simplex.nearest.source,
        })
    }
}

impl Simplex {
    fn point(a: Corner) -> Self {
        Self {
            corners: [a; 3],
            len: 1,
            nearest: a,
        }
    }

    fn segment(a: Corner, b: Corner) -> Self {
        let along = b.offset - a.offset;
        let share = -a.offset.dot(along) / along.length_squared();
        if share >= 1.0 {
            Self::point(b)
        } else if share > 0.0 {
            let nearest = Corner {
                offset: a.offset + along * share,
                source: a.source + (b.source - a.source) * share,
            };
            Self {
                corners: [a, b, b],
                len: 2,
                nearest,
            }
        } else {
            Self::point(a)
        }
    }

    /// `c` is the newest corner. It is nearer than the rest in some direction, so it is kept.
    fn triangle(a: Corner, b: Corner, c: Corner) -> Self {
        let normal = (a.offset - c.offset).cross(b.offset - c.offset);
        let weight = |from: Corner, to: Corner| from.offset.cross(to.offset).dot(normal);
        let weights = DVec3::new(weight(b, c), weight(c, a), weight(a, b));
        if weights.min_element() <= 0.0 {
            return Self::segment(a, c).or_nearer(Self::segment(b, c));
        }
        let weights = weights / weights.element_sum();
        let nearest = Corner {
            // The normal is more exact than a blend of corners that may be far apart.
            offset: normal * (normal.dot(c.offset) / normal.length_squared()),
            source: a.source * weights.x + b.source * weights.y + c.source * weights.z,
        };
        Self {
            corners: [a, b, c],
            len: 3,
            nearest,
        }
    }

    fn or_nearer(self, other: Self) -> Self {
        if other.nearest.offset.length_squared() < self.nearest.offset.length_squared() {
            other
        } else {
            self
        }
    }

    /// `None` if the new corner closes it round the origin.
    fn with(&self, new: Corner) -> Option<Self> {
        let [a, b, c] = self.corners;
        match self.len {
            1 => Some(Self::segment(a, new)),
            2 => Some(Self::triangle(a, b, new)),
            _ => {
                // The origin is on the new corner's side of the old face, so only the three new
                // faces can shut it out.
                let shuts_out = |&(first, second, inner): &(Corner, Corner, Corner)| {
                    let normal = (first.offset - new.offset).cross(second.offset - new.offset);
                    normal.dot(new.offset) * normal.dot(inner.offset - new.offset) >= 0.0
                };
                let faces = [(a, b, c), (b, c, a), (c, a, b)]
                    .into_iter()
                    .filter(shuts_out);
                faces
                    .map(|(first, second, _)| Self::triangle(first, second, new))
                    .reduce(Self::or_nearer)
            }
        }
    }
}
