//! Repeatable randomness.

use flak::glam::{IVec2, IVec3, Vec2, Vec3};

/// A number from 0 to 1 that depends on `seed` alone.
pub fn unit(seed: u32) -> f32 {
    let mut bits = seed.wrapping_add(0x9e37_79b9);
    bits = (bits ^ (bits >> 16)).wrapping_mul(0x21f0_aaad);
    bits = (bits ^ (bits >> 15)).wrapping_mul(0x735a_2d97);
    ((bits ^ (bits >> 15)) >> 8) as f32 / (1 << 24) as f32
}

/// A point in the unit cube that depends on `cell` alone.
fn scatter(cell: IVec3) -> Vec3 {
    let seed = cell
        .wrapping_mul(IVec3::new(73_856_093, 19_349_663, 83_492_791))
        .as_uvec3();
    let seed = seed.x ^ seed.y ^ seed.z;
    Vec3::new(unit(seed), unit(seed ^ 0x5555_5555), unit(!seed))
}

/// Smooth gradient noise, from about -1 to 1, with features one unit across.
pub fn smooth(point: Vec3) -> f32 {
    gradient(point, |cell| cell)
}

/// Layers of noise that repeat with the unit square, which is `cells` features across. Another
/// `seed` gives other noise.
pub fn tiling(point: Vec2, cells: IVec2, octaves: i32, seed: f32) -> f32 {
    let layer = |octave: i32| {
        let cells = cells << octave;
        let place = (point * cells.as_vec2()).extend(seed + 7.3 * octave as f32);
        gradient(place, |cell| cell.rem_euclid(cells.extend(i32::MAX))) * 0.5f32.powi(octave)
    };
    (0..octaves).map(layer).sum()
}

/// Cells that `wrap` takes to the same one have the same slope.
fn gradient(point: Vec3, wrap: impl Fn(IVec3) -> IVec3) -> f32 {
    let cell = point.floor().as_ivec3();
    let within = point - point.floor();
    let eased = within * within * (3.0 - 2.0 * within);
    let corners = (0..8).map(|bits| IVec3::new(bits & 1, bits >> 1 & 1, bits >> 2));
    let shares = corners.map(|corner| {
        let weight = (1.0 - (corner.as_vec3() - eased).abs()).element_product();
        weight * (scatter(wrap(cell + corner)) * 2.0 - 1.0).dot(within - corner.as_vec3())
    });
    shares.sum::<f32>() * 1.8
}

/// Layers of [`smooth`], each twice as fine and half as strong.
pub fn fractal(point: Vec3, octaves: i32) -> f32 {
    (0..octaves)
        .map(|octave| {
            smooth(point * 2.03f32.powi(octave) + 7.7 * octave as f32) * 0.5f32.powi(octave)
        })
        .sum()
}

/// The distance to the nearest of some scattered points: round lumps with sharp creases, like a
/// cauliflower.
pub fn lumps(point: Vec3) -> f32 {
    let first = (point - 0.5).floor().as_ivec3();
    let cells = (0..8).map(|bits| first + IVec3::new(bits & 1, bits >> 1 & 1, bits >> 2));
    cells
        .map(|cell| point.distance(cell.as_vec3() + 0.2 + 0.6 * scatter(cell)))
        .fold(0.9, f32::min)
}

/// 0 at `from` and 1 at `to`, with an S between them.
pub fn ramp(from: f32, to: f32, value: f32) -> f32 {
    let along = ((value - from) / (to - from)).clamp(0.0, 1.0);
    along * along * (3.0 - 2.0 * along)
}
