//! Textures that repeat, for materials to slide. Each is a function from a point within the unit
//! square, with V running down, to an alpha.

use std::f32::consts::TAU;

use flak::glam::{IVec2, Vec2};
use image::{GrayAlphaImage, GrayImage, Luma, LumaA};

use crate::noise::{ramp, tiling};
use crate::textures::png;
use crate::{Asset, Outcome};

pub fn all() -> Outcome<Vec<Asset>> {
    Ok(vec![
        ("beam.png", white([256, 64], beam)?),
        ("blade.png", white([256, 128], blade)?),
        ("bolt.png", shaded([4, 64], |uv| [bolt(uv).sqrt(); 2])?),
        ("clouds.png", white([256, 256], clouds)?),
        ("gale.png", shaded([256, 256], gale)?),
        ("grain.png", grey([128, 128], grain)?),
        ("pulse.png", white([4, 128], pulse)?),
        ("streaks.png", white([256, 256], streaks)?),
        ("taper.png", white([64, 4], |uv| ramp(1.0, 0.2, uv.x))?),
        ("wisps.png", white([256, 256], wisps)?),
    ])
}

fn place([width, height]: [u32; 2], x: u32, y: u32) -> Vec2 {
    Vec2::new(
        (x as f32 + 0.5) / width as f32,
        (y as f32 + 0.5) / height as f32,
    )
}

fn byte(share: f32) -> u8 {
    (share.clamp(0.0, 1.0) * 255.0).round() as u8
}

fn white(size: [u32; 2], alpha: fn(Vec2) -> f32) -> Outcome<Vec<u8>> {
    shaded(size, |uv| [1.0, alpha(uv)])
}

/// `paint` gives a linear grey and an alpha.
pub fn shaded(size: [u32; 2], paint: impl Fn(Vec2) -> [f32; 2]) -> Outcome<Vec<u8>> {
    png(GrayAlphaImage::from_fn(size[0], size[1], |x, y| {
        let [grey, alpha] = paint(place(size, x, y));
        LumaA([byte(grey.max(0.0).powf(1.0 / 2.2)) | 3, byte(alpha)])
    }))
}

/// A pattern to erode by.
fn grey(size: [u32; 2], height: fn(Vec2) -> f32) -> Outcome<Vec<u8>> {
    png(GrayImage::from_fn(size[0], size[1], |x, y| {
        Luma([byte(height(place(size, x, y)))])
    }))
}

/// Pushes a point about, without breaking the repeat.
fn warped(uv: Vec2, cells: IVec2, by: Vec2) -> Vec2 {
    uv + by * Vec2::new(tiling(uv, cells, 2, 11.5), tiling(uv, cells, 2, 23.5))
}

/// Thin bright veins in a faint haze: energy, or light on water.
fn wisps(uv: Vec2) -> f32 {
    let uv = warped(uv, IVec2::splat(3), Vec2::splat(0.07));
    let vein = |cells, seed| (-9.0 * tiling(uv, IVec2::splat(cells), 2, seed).abs()).exp();
    let patches = ramp(-0.6, 0.6, tiling(uv, IVec2::splat(2), 2, 5.5));
    (0.85 * vein(3, 0.5) + 0.35 * vein(6, 2.5) + 0.06) * (0.2 + 0.8 * patches)
}

/// Billows with clear gaps between them.
fn clouds(uv: Vec2) -> f32 {
    let uv = warped(uv, IVec2::splat(4), Vec2::splat(0.035));
    (0.5 + 0.62 * tiling(uv, IVec2::splat(3), 6, 8.5))
        .max(0.0)
        .powf(2.2)
}

/// Long strands that run down.
fn streaks(uv: Vec2) -> f32 {
    let uv = warped(uv, IVec2::new(4, 3), Vec2::new(0.012, 0.03));
    let strands =
        tiling(uv, IVec2::new(11, 2), 4, 0.5) + 0.3 * tiling(uv, IVec2::new(40, 14), 2, 3.5);
    ramp(-0.35, 0.95, strands)
}

/// Cloud that is drawn out sideways and climbs a little, pale on its upper sides.
fn gale(uv: Vec2) -> [f32; 2] {
    let cloud = |uv: Vec2| {
        let uv = warped(
            Vec2::new(uv.x, uv.y + uv.x),
            IVec2::splat(4),
            Vec2::splat(0.025),
        );
        tiling(uv, IVec2::new(2, 7), 4, 1.5)
    };
    let light = 0.5 + 1.1 * (cloud(uv) - cloud(uv - Vec2::Y * 0.02));
    [light.clamp(0.15, 1.0), ramp(-0.6, 0.6, cloud(uv))]
}

/// Fibres that run across, and are higher toward the top.
fn grain(uv: Vec2) -> f32 {
    (0.78 - 0.5 * uv.y + 0.35 * tiling(uv, IVec2::new(2, 12), 3, 0.5)).clamp(0.02, 0.98)
}

/// The wake of an edge, which is at the top.
fn blade(uv: Vec2) -> f32 {
    let strands = ramp(-0.5, 0.8, tiling(uv, IVec2::new(1, 11), 3, 4.5));
    let wake = 0.3 * (1.0 - uv.y).powi(2) * (0.12 + strands);
    ((-(uv.y * 11.0).powi(2)).exp() + wake) * ramp(0.0, 0.02, uv.y)
}

/// Strands that wind about a hot line.
fn beam(uv: Vec2) -> f32 {
    let across = 2.0 * uv.y - 1.0;
    let strand = |phase: f32, waves: f32| {
        let angle = TAU * (waves * uv.x + phase);
        let path =
            0.42 * angle.sin() + 0.25 * tiling(uv.with_y(0.1), IVec2::splat(5), 2, 9.0 * phase);
        (-(14.0 * (across - path)).powi(2)).exp() * (0.6 + 0.4 * angle.cos())
    };
    let haze = (-5.0 * across * across).exp() * (0.2 + 0.16 * tiling(uv, IVec2::new(4, 5), 3, 2.5));
    (0.6 * strand(0.0, 1.0) + 0.4 * strand(0.45, 2.0) + haze) * ramp(1.0, 0.7, across.abs())
}

/// A thin line in a wide glow.
fn bolt(uv: Vec2) -> f32 {
    let across = (2.0 * uv.y - 1.0).abs();
    (-(across * 7.0).powi(2)).exp() + 0.07 * (1.0 - across).powi(3)
}

/// One band at the top, with a wake that wraps round from the bottom.
fn pulse(uv: Vec2) -> f32 {
    let behind = (0.08 - uv.y).rem_euclid(1.0);
    0.03 + ramp(0.0, 0.04, behind) * (-(behind - 0.04).max(0.0) * 16.0).exp()
}
