//! The noise that a material is eroded by when it names no texture.

use std::sync::LazyLock;

use glam::{UVec2, Vec2};

use super::Texture;
use crate::math::{Canonical, Key};

const SIDE: u32 = 256;
/// The cells across each layer of the noise, and its weight.
const OCTAVES: [(u32, f32); 4] = [(4, 1.0), (9, 0.55), (19, 0.26), (41, 0.1)];

/// A grey texture that tiles, in which each level from 1 to 254 is equally common.
pub(crate) fn noise() -> &'static Texture {
    static NOISE: LazyLock<Texture> = LazyLock::new(|| {
        let count = SIDE * SIDE;
        let height = |pixel: u32| -> f32 {
            let place = (UVec2::new(pixel % SIDE, pixel / SIDE).as_vec2() + 0.5) / SIDE as f32;
            let layers = OCTAVES.map(|(cells, weight)| weight * gradient_noise(place, cells));
            layers.iter().sum()
        };
        let mut ranked: Vec<_> = (0..count).map(|pixel| (height(pixel), pixel)).collect();
        ranked.sort_by(|a, b| a.0.compare(&b.0));
        let mut pixels = vec![[u8::MAX; 4]; count as usize];
        for (rank, (_, pixel)) in (0..).zip(ranked) {
            pixels[pixel as usize][..3].fill((1 + rank * 254 / count) as u8);
        }
        Texture::new(SIDE, SIDE, pixels.into_flattened())
    });
    &NOISE
}

/// Perlin's noise, with `cells` cells across the unit square.
fn gradient_noise(place: Vec2, cells: u32) -> f32 {
    let scaled = place * cells as f32;
    let within = scaled.fract_gl();
    let from_corner = |x: u32, y: u32| {
        let step = UVec2::new(x, y);
        let corner = (scaled.as_uvec2() + step) % cells;
        let key = Key(cells.into()).with((corner.y * cells + corner.x).into());
        key.random().on_circle().dot(within - step.as_vec2())
    };
    let ease = within * within * (3.0 - 2.0 * within);
    let row = |y| from_corner(0, y) * (1.0 - ease.x) + from_corner(1, y) * ease.x;
    row(0) * (1.0 - ease.y) + row(1) * ease.y
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_noise_is_even_and_has_no_seam() {
        let red = |x: u32, y: u32| noise().rgba()[4 * (y * SIDE + x) as usize];
        let pixels = || (0..SIDE).flat_map(|y| (0..SIDE).map(move |x| red(x, y)));
        for level in [64, 128, 192] {
            let share = pixels().filter(|&red| red < level).count() as f32 / (SIDE * SIDE) as f32;
            assert!((share - f32::from(level) / 255.0).abs() < 0.01);
        }
        let step = |from, to| -> u32 {
            let rows = (0..SIDE).map(|y| red(from, y).abs_diff(red(to, y)));
            rows.map(u32::from).sum()
        };
        assert!(step(SIDE - 1, 0) < 2 * step(0, 1));
    }
}
