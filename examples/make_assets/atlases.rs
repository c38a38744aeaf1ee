//! Grids of pictures for sprites to pick from, and drawn shapes. Points and colours are as in
//! `textures`, and `pick` is a frame's place in its grid, from 0 to 1.

use std::f32::consts::{PI, TAU};

use flak::glam::{Vec2, Vec3, Vec4};

use crate::noise::{fractal, ramp, unit};
use crate::textures::{flame_heat, flipbook, glow, still, white};
use crate::{Asset, Outcome, volumes};

pub fn all() -> Outcome<Vec<Asset>> {
    Ok(vec![
        (
            "disc.png",
            still(64, |point| white(ramp(0.93, 0.85, point.length())))?,
        ),
        ("glint.png", still(128, glint)?),
        ("grass.png", flipbook(2, 192, grass)?),
        ("leaves.png", flipbook(2, 64, leaf)?),
        ("muzzle.png", flipbook(2, 128, muzzle)?),
        ("puffs.png", flipbook(3, 128, volumes::puff)?),
        ("runes.png", still(384, runes)?),
        ("tongues.png", flipbook(6, 128, tongue)?),
    ])
}

/// A flame with no colour of its own, for a tint to give it one.
fn tongue(point: Vec2, life: f32) -> Vec4 {
    let (heat, alpha) = flame_heat(point, life);
    Vec3::splat(0.1 + 0.9 * heat.powf(1.4)).extend(alpha)
}

/// A point of light with four long rays.
fn glint(point: Vec2) -> Vec4 {
    let radius = point.length();
    let ray = |point: Vec2| {
        (-point.y.abs() * (28.0 + 70.0 * point.x.abs())).exp()
            * (1.0 - point.x.abs()).max(0.0).powi(2)
    };
    let halo = (-radius * radius * 120.0).exp() + 0.25 * (-radius * 7.0).exp();
    glow((ray(point) + ray(point.perp()) + halo) * ramp(1.0, 0.7, radius))
}

/// A jet of burning gas, from the middle of the bottom edge.
fn muzzle(point: Vec2, pick: f32) -> Vec4 {
    let along = point.y * 0.5 + 0.5;
    let width = 0.8 * (PI * along.powf(0.62)).sin().max(0.0) + 0.02;
    let fan = point.x / (0.25 + along);
    let tears = fractal(Vec3::new(fan * 3.2, along * 3.0, pick * 31.0), 4);
    let heat = 1.0 - point.x.abs() / width - 0.3 * along + tears * (0.15 + 0.5 * along);
    let color = Vec3::new(1.0, 0.3, 0.08).lerp(Vec3::ONE, ramp(0.25, 1.0, heat));
    color.extend(ramp(0.0, 0.8, heat) * ramp(1.0, 0.8, along))
}

/// An autumn leaf, with its stalk at the bottom.
fn leaf(point: Vec2, pick: f32) -> Vec4 {
    let kind = (pick * 4.0) as usize;
    let point = Vec2::new(point.x - 0.12 * point.y * point.y, point.y);
    let (inside, vein) = if kind.is_multiple_of(2) {
        let from_base = point + Vec2::Y * 0.35;
        let angle = from_base.x.atan2(from_base.y);
        let off_lobe = ((angle / 0.85 + 0.5).rem_euclid(1.0) - 0.5).abs();
        let reach =
            (1.22 - 0.27 * angle.abs()) * (1.0 - 0.85 * off_lobe) * ramp(2.9, 2.0, angle.abs());
        (reach - from_base.length(), off_lobe * from_base.length())
    } else {
        let along = ((point.y + 0.65) / 1.55).clamp(0.0, 1.0);
        let width = 0.5 * (PI * along.powf(0.75)).sin() + 0.025 * (along * 50.0).sin() - 0.03;
        let ribs = ((point.y - point.x.abs()) * 3.0).rem_euclid(1.0) / 3.0;
        (width - point.x.abs(), point.x.abs().min(ribs + 0.015))
    };
    let stalk = ramp(0.05, 0.02, point.x.abs()) * ramp(0.0, -0.3, point.y);
    let [inner, outer] = [
        [[0.9, 0.3, 0.02], [0.6, 0.04, 0.01]],
        [[0.95, 0.62, 0.05], [0.8, 0.3, 0.02]],
        [[0.95, 0.5, 0.03], [0.85, 0.17, 0.01]],
        [[0.7, 0.14, 0.02], [0.35, 0.05, 0.015]],
    ][kind]
        .map(Vec3::from);
    let color = outer.lerp(
        inner,
        ramp(
            0.0,
            0.45,
            inside + 0.15 * fractal(point.extend(pick) * 4.0, 2),
        ),
    );
    (color * (0.6 + 0.4 * ramp(0.01, 0.05, vein))).extend(ramp(-0.02, 0.03, inside).max(stalk))
}

/// A tuft of blades that grow from the bottom edge.
fn grass(point: Vec2, pick: f32) -> Vec4 {
    let height = point.y * 0.5 + 0.5;
    let mut seen = Vec3::new(0.1, 0.22, 0.04).extend(0.0);
    for blade in 0..26 {
        let draw = |which: u32| unit((pick * 4.0) as u32 * 1000 + blade * 8 + which);
        let root = 0.7 * draw(0) - 0.35;
        let along = height / (0.45 + 0.5 * draw(1));
        let middle = root + (0.9 * root + 0.55 * draw(2) - 0.275) * along * along;
        let width = 0.032 * (1.0 - along * along);
        let cover = ramp(-0.008, 0.008, width - (point.x - middle).abs());
        let tip = Vec3::new(0.22, 0.55, 0.08).lerp(Vec3::new(0.6, 0.66, 0.16), draw(3));
        let color = Vec3::new(0.015, 0.05, 0.015).lerp(tip, along.min(1.0))
            * (0.55 + 0.45 * blade as f32 / 26.0);
        seen = seen.lerp(color.extend(1.0), cover);
    }
    seen
}

/// A magic circle: rings, a star of two triangles, and a band of made-up letters.
fn runes(point: Vec2) -> Vec4 {
    const LETTERS: f32 = 28.0;
    let radius = point.length();
    let rings = [0.92, 0.895, 0.715, 0.69, 0.345, 0.3].map(|ring| (radius - ring).abs());
    let tip = |index: u32| Vec2::from_angle(TAU * index as f32 / 6.0) * 0.69;
    let star = (0..6).map(|index| distance_to_line(point, tip(index), tip(index + 2)));
    let beads = (0..6).map(|index| (point.distance(tip(index) * 0.72) - 0.045).abs());
    let along = (point.to_angle() / TAU + 0.5) * LETTERS;
    let within = Vec2::new(
        (along.fract() - 0.5) * TAU * radius / LETTERS,
        radius - 0.805,
    );
    // A letter is a walk between the points of a grid of three by three.
    let stop = |index: u32| {
        let cell = (unit(along as u32 * 16 + index) * 9.0) as u32;
        Vec2::new((cell % 3) as f32 - 1.0, (cell / 3) as f32 - 1.0) * Vec2::new(0.04, 0.052)
    };
    let strokes = (0..5).map(|index| distance_to_line(within, stop(index), stop(index + 1)));
    let nearest = rings
        .into_iter()
        .chain(star)
        .chain(beads)
        .chain(strokes)
        .fold(1.0, f32::min);
    white(ramp(0.009, 0.003, nearest) + 0.1 * ramp(0.05, 0.0, nearest))
}

pub fn distance_to_line(point: Vec2, from: Vec2, to: Vec2) -> f32 {
    let share = (point - from).dot(to - from) / from.distance_squared(to).max(1e-9);
    point.distance(from.lerp(to, share.clamp(0.0, 1.0)))
}
