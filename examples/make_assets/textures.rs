//! Flat textures and flipbooks. Each is a function from a point, within -1 to 1 and with +Y up, to
//! a linear colour.

use std::io::Cursor;

use flak::glam::{Vec2, Vec3, Vec4};
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{DynamicImage, Rgba, RgbaImage};

use crate::noise::{fractal, ramp, smooth};
use crate::{Asset, Outcome, volumes};

pub fn all() -> Outcome<Vec<Asset>> {
    Ok(vec![
        ("fireball.png", flipbook(6, 128, volumes::fireball)?),
        ("flame.png", flipbook(6, 128, flame)?),
        ("flare.png", still(128, flare)?),
        ("orb.png", still(64, orb)?),
        ("ring.png", still(256, ring)?),
        ("scorch.png", still(192, scorch)?),
        ("smoke.png", still(128, volumes::smoke)?),
    ])
}

pub fn still(side: u32, paint: fn(Vec2) -> Vec4) -> Outcome<Vec<u8>> {
    flipbook(1, side, |point, _| paint(point))
}

/// A PNG of `across` by `across` frames, painted from life 0 to life 1.
pub fn flipbook(across: u32, side: u32, paint: impl Fn(Vec2, f32) -> Vec4) -> Outcome<Vec<u8>> {
    let image = RgbaImage::from_fn(across * side, across * side, |x, y| {
        let life = (y / side * across + x / side) as f32 / (across * across) as f32;
        let point =
            (Vec2::new((x % side) as f32, (y % side) as f32) + 0.5) / side as f32 * 2.0 - 1.0;
        let color = paint(Vec2::new(point.x, -point.y), life).clamp(Vec4::ZERO, Vec4::ONE);
        // A clear border keeps frames from bleeding into each other when filtered.
        let alpha = color.w * ramp(0.99, 0.93, point.abs().max_element());
        // Six bits of colour cannot be told from eight in a particle, and pack far smaller.
        let [red, green, blue] = color
            .truncate()
            .powf(1.0 / 2.2)
            .to_array()
            .map(|part| (part * 255.0) as u8 | 3);
        Rgba([red, green, blue, (alpha * 255.0).round() as u8])
    });
    png(image)
}

pub fn png(image: impl Into<DynamicImage>) -> Outcome<Vec<u8>> {
    let mut bytes = Vec::new();
    let encoder = PngEncoder::new_with_quality(
        Cursor::new(&mut bytes),
        CompressionType::Best,
        FilterType::Adaptive,
    );
    image.into().write_with_encoder(encoder)?;
    Ok(bytes)
}

pub fn white(alpha: f32) -> Vec4 {
    Vec4::ONE.with_w(alpha)
}

/// For a light that is drawn far over 1. Eight bits of alpha would show as bands in its halo, so the
/// colour takes half of the fall.
pub fn glow(light: f32) -> Vec4 {
    Vec4::splat(light.clamp(0.0, 1.0).sqrt())
}

/// Noise that varies `spokes` times round the centre, and slowly along a ray.
fn rays(point: Vec2, spokes: f32) -> f32 {
    fractal(
        (point.normalize_or_zero() * spokes).extend(point.length() * 0.8),
        3,
    )
}

/// A tongue of flame that rises, tears and burns away.
fn flame(point: Vec2, life: f32) -> Vec4 {
    let (heat, alpha) = flame_heat(point, life);
    Vec3::new(
        0.45 + 0.55 * heat,
        0.1 + 0.9 * heat,
        0.02 + 0.98 * heat * heat,
    )
    .extend(alpha)
}

/// How hot it is, from 0 to 1, and its alpha. It is a thin sheet, so it is brightest in its folds.
pub fn flame_heat(point: Vec2, life: f32) -> (f32, f32) {
    let height = point.y * 0.5 + 0.5;
    let flow = Vec3::new(point.x * 1.3, point.y * 1.15 - life * 2.4, life * 0.9);
    let across = point.x + fractal(flow + 3.0, 3) * (0.08 + 0.42 * height);
    let strands = Vec3::new(across * 3.4, point.y * 0.9 - life * 2.6, life * 1.3 + 5.0);
    let width = 0.78 * ramp(-0.3, 0.25, height) * (1.02 - height).powf(0.85);
    let body = 1.0 - across.abs() / width.max(0.01);
    let fuel = body + fractal(strands, 3) * (0.15 + 0.6 * height)
        - life * life * (0.5 + 1.2 * (1.0 - height))
        - 0.7 * height.powi(4);
    let folds = (-5.0 * fractal(strands * 0.8 + 9.0, 2).abs()).exp();
    let heat = ramp(0.0, 1.0, fuel) * (0.55 + 0.45 * folds) * (1.0 - 0.5 * height);
    let alpha = ramp(0.0, 0.12, fuel) * (0.5 + 0.5 * folds.max(heat)) * ramp(0.0, 0.25, height);
    (heat, alpha)
}

/// A hot point with a halo and uneven rays.
fn flare(point: Vec2) -> Vec4 {
    let radius = point.length();
    let spikes = ramp(-0.1, 0.9, rays(point, 3.1)) * (-radius * 3.6).exp();
    glow(
        ((-radius * radius * 40.0).exp() + 0.4 * (-radius * 6.0).exp() + 0.7 * spikes)
            * ramp(1.0, 0.5, radius),
    )
}

/// A ball of plasma: a bright core inside a dimmer shell.
fn orb(point: Vec2) -> Vec4 {
    let radius = point.length();
    let brightness =
        0.1 + 0.9 * ramp(0.42, 0.2, radius) + 0.16 * ramp(0.12, 0.0, (radius - 0.58).abs());
    Vec3::splat(brightness).extend(ramp(0.72, 0.6, radius).max(0.4 * ramp(1.0, 0.5, radius)))
}

/// A wave front: sharp outside, and streaked where it trails off inside.
fn ring(point: Vec2) -> Vec4 {
    let radius = point.length() + 0.008 * smooth(point.extend(0.3) * 5.0);
    let wake = ((radius - 0.88) * 11.0).exp().min(1.0) * (0.42 + 0.3 * rays(point, 7.0));
    white((wake + 0.55 * ramp(0.035, 0.0, (radius - 0.88).abs())) * ramp(0.93, 0.885, radius))
}

/// Soot thrown outward from a blast.
fn scorch(point: Vec2) -> Vec4 {
    let radius = point.length();
    let reach = radius * (1.0 + 0.4 * rays(point, 4.0)) + 0.1 * fractal(point.extend(0.5) * 7.0, 3);
    white(ramp(0.9, 0.15, reach) * ramp(1.0, 0.8, radius))
}
