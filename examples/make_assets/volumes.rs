//! Fire and smoke, pictured by marching rays through a cloud.

use flak::glam::{Quat, Vec2, Vec3, Vec4};

use crate::noise::{fractal, lumps, ramp};

/// Adds up what `matter` (a colour, and a density) shows along the ray through `point`, from the
/// front.
fn march(point: Vec2, matter: impl Fn(Vec3) -> (Vec3, f32)) -> Vec4 {
    const STEP: f32 = 0.03;
    let front = (1.0 - point.length_squared()).max(0.0).sqrt();
    let mut light = Vec3::ZERO;
    let mut clear = 1.0;
    for step in 0..(2.0 * front / STEP) as u32 {
        let (color, density) = matter(point.extend(front - step as f32 * STEP));
        let absorbed = clear * (1.0 - (-density * STEP).exp());
        light += color * absorbed;
        clear -= absorbed;
        if clear < 0.004 {
            break;
        }
    }
    if clear > 0.998 {
        Vec4::ZERO
    } else {
        (light / (1.0 - clear)).extend(1.0 - clear)
    }
}

/// How deep the creases of a billowing surface are at `point`, from about 0 to 1.
fn creases(point: Vec3) -> f32 {
    // Tilted, so that the grid of the lumps does not show.
    let point = Quat::from_scaled_axis(Vec3::new(0.5, 0.7, 0.4)) * point;
    0.75 * lumps(point * 2.3) + 0.36 * lumps(point * 5.3 + 4.0) + 0.16 * lumps(point * 12.0 + 9.0)
        - 0.2
}

/// A ball of fire that swells and cools from the outside, so that the heat lingers in its creases.
pub fn fireball(point: Vec2, life: f32) -> Vec4 {
    let radius = 0.66 + 0.38 * (1.0 - (1.0 - life).powi(3));
    march(point, |place| {
        if place.length() > radius {
            return (Vec3::ZERO, 0.0);
        }
        let rolling = place / radius + Vec3::new(0.0, -0.25, -0.55) * life;
        let crease = creases(rolling);
        let patch = fractal(rolling * 2.4 + 5.0, 3);
        let depth = 1.0 - place.length() / radius - 0.45 * crease;
        let heat =
            0.78 - 1.45 * life + 0.95 * (crease - 0.4) + 1.1 * depth + 0.3 * patch + 0.22 * place.z;
        let fire = Vec3::new(
            ramp(0.0, 0.75, heat),
            ramp(0.15, 1.15, heat).powi(2),
            ramp(0.4, 1.5, heat).powi(3),
        );
        let soot = Vec3::splat(0.004 + 0.03 * ramp(0.75, 0.1, crease));
        let thinning = ramp(1.0, 0.45, life + 0.25 * patch * life).powi(2);
        (
            fire * fire.x + soot,
            30.0 * ramp(0.0, 0.07 + 0.2 * life, depth) * thinning,
        )
    })
}

/// A soft puff, pale on its lumps and dark in its creases.
pub fn smoke(point: Vec2) -> Vec4 {
    let seen = march(point, |place| {
        let crease = creases(place * 0.85 + 2.0);
        let depth = 1.05 - place.length() - 0.55 * crease + 0.2 * fractal(place * 3.0, 4);
        (
            Vec3::splat(0.25 + 0.75 * ramp(0.8, 0.15, crease)),
            3.0 * ramp(0.0, 0.45, depth),
        )
    });
    if seen.w == 0.0 {
        Vec3::splat(0.8).extend(0.0)
    } else {
        seen
    }
}

/// One of many billowing puffs, lit from above.
pub fn puff(point: Vec2, pick: f32) -> Vec4 {
    let density = |place: Vec3| {
        let lumps = creases(place * 0.9 + 37.0 * pick);
        let wisps = fractal(place * 3.5 + 11.0 * pick, 3);
        5.5 * ramp(
            0.0,
            0.3,
            1.04 - place.length() - 0.66 * lumps + 0.13 * wisps,
        )
    };
    let seen = march(point, |place| {
        let here = density(place);
        if here == 0.0 {
            return (Vec3::ZERO, 0.0);
        }
        let above = [0.06, 0.16, 0.3].map(|step| density(place + Vec3::new(-0.3, 0.8, 0.5) * step));
        let light = (-0.17 * above.iter().sum::<f32>()).exp();
        (Vec3::splat(0.22 + 0.78 * light), here)
    });
    if seen.w == 0.0 {
        Vec3::splat(0.8).extend(0.0)
    } else {
        seen
    }
}
