//! Flat-shaded models, built from a few kinds of solid.

use std::f32::consts::TAU;

use flak::glam::{Affine3A, Vec2, Vec3};

/// Linear colours. `glow` may exceed 1.
#[derive(Clone, Copy, PartialEq)]
pub struct Paint {
    pub base: [f32; 3],
    pub glow: [f32; 3],
}

pub const fn matte(base: [f32; 3]) -> Paint {
    Paint {
        base,
        glow: [0.0; 3],
    }
}

pub const fn lamp(glow: [f32; 3]) -> Paint {
    Paint {
        base: [0.02; 3],
        glow,
    }
}

/// Anticlockwise from outside.
pub type Triangle = [Vec3; 3];

/// Triangles, grouped by their paint.
#[derive(Default)]
pub struct Sculpture {
    pub parts: Vec<(Paint, Vec<Triangle>)>,
}

impl Sculpture {
    /// Adds a solid, moved by `place`.
    pub fn add(&mut self, paint: Paint, place: Affine3A, solid: &[Triangle]) {
        let placed = solid
            .iter()
            .map(|triangle| triangle.map(|corner| place.transform_point3(corner)));
        match self.parts.iter_mut().find(|(used, _)| *used == paint) {
            Some((_, triangles)) => triangles.extend(placed),
            None => self.parts.push((paint, placed.collect())),
        }
    }
}

pub fn at(x: f32, y: f32, z: f32) -> Affine3A {
    Affine3A::from_translation(Vec3::new(x, y, z))
}

/// `count` even turns about Z.
pub fn around(count: u32) -> impl Iterator<Item = Affine3A> {
    (0..count).map(move |index| Affine3A::from_rotation_z(TAU * index as f32 / count as f32))
}

/// Joins each loop of points to the next. The loops run anticlockwise about +Z, and follow each
/// other along it.
fn skin(loops: &[Vec<Vec3>]) -> Vec<Triangle> {
    let quads = loops.windows(2).flat_map(|pair| {
        let near = &pair[0];
        let far = &pair[1];
        (0..near.len()).flat_map(move |here| {
            let next = (here + 1) % near.len();
            [
                [near[here], near[next], far[next]],
                [near[here], far[next], far[here]],
            ]
        })
    });
    quads
        .filter(|[a, b, c]| (b - a).cross(c - a).length() > 1e-9)
        .collect()
}

/// Turns a profile of `(z, radius)` about Z.
pub fn lathe(sides: u32, profile: &[(f32, f32)]) -> Vec<Triangle> {
    let spoke = |side: u32| Vec2::from_angle(TAU * side as f32 / sides as f32);
    let circle = |&(z, radius): &(f32, f32)| {
        (0..sides)
            .map(|side| (spoke(side) * radius).extend(z))
            .collect()
    };
    skin(&profile.iter().map(circle).collect::<Vec<_>>())
}

/// A closed cylinder along Z.
pub fn rod(sides: u32, radius: f32, from: f32, to: f32) -> Vec<Triangle> {
    lathe(
        sides,
        &[(from, 0.0), (from, radius), (to, radius), (to, 0.0)],
    )
}

/// A box with these full sides.
pub fn block(x: f32, y: f32, z: f32) -> Vec<Triangle> {
    let stretch = Affine3A::from_scale(Vec3::new(x, y, z)) * Affine3A::from_rotation_z(TAU / 8.0);
    let cube = rod(4, 0.5f32.sqrt(), -0.5, 0.5);
    cube.iter()
        .map(|triangle| triangle.map(|corner| stretch.transform_point3(corner)))
        .collect()
}

/// A triangle that shows from both sides.
pub fn fin(corners: [[f32; 3]; 3]) -> Vec<Triangle> {
    let [a, b, c] = corners.map(Vec3::from);
    vec![[a, b, c], [a, c, b]]
}

pub fn ball(sides: u32, radius: f32) -> Vec<Triangle> {
    let latitude = |ring: u32| Vec2::from_angle(TAU * ring as f32 / sides as f32) * radius;
    lathe(
        sides,
        &(0..=sides / 2)
            .map(latitude)
            .map(|point| (-point.x, point.y.max(0.0)))
            .collect::<Vec<_>>(),
    )
}
