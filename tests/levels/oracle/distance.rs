//! The distance between two convex shapes, by the method of Gilbert, Johnson and Keerthi.

use flak::glam::{DMat3, DVec3};

use super::Convex;

/// The search ends when the distance is known to this many metres.
const PRECISION: f64 = 1e-10;

pub struct Separation {
    /// It is negative where the roundings overlap.
    pub gap: f64,
    /// The closest point of the first shape.
    pub point: DVec3,
    /// The unit direction from the first shape to the second.
    pub normal: DVec3,
}

/// A point of the first core, and the offset from it to a point of the second.
#[derive(Clone, Copy)]
struct Vertex {
    point: DVec3,
    offset: DVec3,
}

/// Returns `None` if the cores touch or overlap.
pub fn separation(first: &Convex, second: &Convex) -> Option<Separation> {
    let least_along = |direction: DVec3| {
        let point = first.furthest_of_core(direction);
        Vertex {
            point,
            offset: second.furthest_of_core(-direction) - point,
        }
    };
    let mut closest = least_along(second.centre() - first.centre());
    let mut simplex = vec![closest];
    for _ in 0..200 {
        let length = closest.offset.length();
        if length < 10.0 * PRECISION || simplex.len() == 4 {
            return None;
        }
        // No offset is shorter than the least extent of all offsets along this one.
        let newest = least_along(closest.offset);
        if length - newest.offset.dot(closest.offset) / length < PRECISION {
            break;
        }
        let (face, nearer) = nearest_face(newest, &simplex);
        if nearer.offset.length() >= length {
            break;
        }
        simplex = face;
        closest = nearer;
    }
    let (normal, length) = closest.offset.normalize_and_length();
    let gap = length - first.rounding - second.rounding;
    Some(Separation {
        gap,
        point: closest.point + normal * first.rounding,
        normal,
    })
}

/// Tries every face of the simplex that has the newest vertex. Returns the nearest to the origin,
/// and its nearest point.
fn nearest_face(newest: Vertex, older: &[Vertex]) -> (Vec<Vertex>, Vertex) {
    let faces = (0..1_usize << older.len()).filter_map(|chosen| {
        let mut face = vec![newest];
        face.extend(
            (0..older.len())
                .filter(|index| chosen & (1 << index) != 0)
                .map(|index| older[index]),
        );
        project_origin(&face).map(|nearest| (face, nearest))
    });
    faces
        .min_by(|a, b| a.1.offset.length().total_cmp(&b.1.offset.length()))
        .unwrap()
}

/// The foot of the perpendicular from the origin to a point, a segment, a triangle or a
/// tetrahedron, if it falls inside.
fn project_origin(face: &[Vertex]) -> Option<Vertex> {
    let base = face[0];
    let edge = |index: usize| face[index].offset - base.offset;
    // The weights are those of the edges from the base. The foot is worked out apart from them,
    // which keeps its direction exact when it is short and the edges are long.
    let (weights, offset) = match face.len() {
        1 => return Some(base),
        2 => {
            let along = -base.offset.dot(edge(1)) / edge(1).length_squared();
            (
                DVec3::X * along,
                (base.offset + edge(1) * along).reject_from(edge(1)),
            )
        }
        3 => {
            let normal = edge(1).cross(edge(2)).try_normalize()?;
            (
                solve([edge(1), edge(2), normal], -base.offset)?.with_z(0.0),
                normal * normal.dot(base.offset),
            )
        }
        _ => (
            solve([edge(1), edge(2), edge(3)], -base.offset)?,
            DVec3::ZERO,
        ),
    };
    let shift: DVec3 = (1..face.len())
        .map(|index| (face[index].point - base.point) * weights[index - 1])
        .sum();
    let is_inside =
        weights.is_finite() && weights.min_element() >= 0.0 && weights.element_sum() <= 1.0;
    is_inside.then_some(Vertex {
        point: base.point + shift,
        offset,
    })
}

/// The weights of three vectors that add up to `sum`, unless the three are all but in one plane.
fn solve([a, b, c]: [DVec3; 3], sum: DVec3) -> Option<DVec3> {
    let matrix = DMat3::from_cols(a, b, c);
    (matrix.determinant().abs() > 1e-13 * a.length() * b.length() * c.length())
        .then(|| matrix.inverse() * sum)
}
