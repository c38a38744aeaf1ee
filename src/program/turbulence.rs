//! The noise that `Turbulence` pushes along.

use fearless_simd::prelude::*;
use glam::Vec3;

use crate::math::{Lanes, Vectors, past_nearest};

/// One plane wave. It pushes across its own direction, so it has no sources or sinks.
struct PlaneWave {
    /// Turns per eddy along each axis. The lengths share no period, so nothing repeats.
    direction: [f32; 3],
    push: [f32; 3],
    /// Turns a second. Each is a whole number of turns in [`CYCLE`].
    drift: f32,
}

const fn plane(direction: [f32; 3], push: [f32; 3], drift: f32) -> PlaneWave {
    PlaneWave {
        direction,
        push,
        drift,
    }
}

const WAVES: [PlaneWave; 8] = [
    plane([0.43, 0.17, -0.13], [0.0, 0.39, 0.51], 0.071),
    plane([-0.19, 0.47, 0.21], [0.471, 0.0, 0.426], -0.093),
    plane([0.11, -0.23, 0.53], [-0.575, -0.275, 0.0], 0.113),
    plane([-0.37, -0.29, 0.31], [0.324, 0.058, 0.441], -0.059),
    plane([0.79, -0.53, 0.37], [0.212, 0.316, 0.0], -0.151),
    plane([0.31, 0.83, 0.59], [0.0, -0.236, 0.332], 0.179),
    plane([-0.71, 0.43, 0.67], [0.268, 0.0, 0.284], 0.131),
    plane([0.07, 0.61, -0.97], [-0.399, 0.0, -0.029], -0.197),
];

/// No part of the noise is ever larger than this: the sum of the pushes along X, at their crests.
pub(super) const WIDEST_NOISE: f32 = 2.2;
/// The seconds after which the clock wraps, before it gets coarse.
const CYCLE: f64 = 1000.0;
/// This gives a [`wave`] the power of a sine.
const WAVE_GAIN: f32 = 15.5;
/// Past this many eddies from the origin, an `f32` cannot tell where in an eddy a point is.
const FARTHEST: f32 = 1e6;

/// A swirling field of about unit length that drifts slowly, `ago` seconds before `time`.
#[inline(always)]
pub(super) fn curl_noise<S: Simd>(point: Vectors<S>, time: f64, ago: Lanes<S>) -> Vectors<S> {
    let simd = ago.simd;
    let time = (time - (time * (1.0 / CYCLE)) as i64 as f64 * CYCLE + 37.0) as f32 - ago;
    let point = point
        .max(Vectors::splat(simd, Vec3::splat(-FARTHEST)))
        .min(Vectors::splat(simd, Vec3::splat(FARTHEST)));
    // Adding to -0 changes nothing, so the compiler leaves out the first sum of each.
    let mut sum = [Lanes::splat(simd, -0.0); 3];
    add_wave::<S, 0>(point, time, &mut sum);
    add_wave::<S, 1>(point, time, &mut sum);
    add_wave::<S, 2>(point, time, &mut sum);
    add_wave::<S, 3>(point, time, &mut sum);
    add_wave::<S, 4>(point, time, &mut sum);
    add_wave::<S, 5>(point, time, &mut sum);
    add_wave::<S, 6>(point, time, &mut sum);
    add_wave::<S, 7>(point, time, &mut sum);
    let [x, y, z] = sum;
    Vectors { x, y, z }
}

/// The index is a constant so that the pushes that are zero cost nothing.
#[inline(always)]
fn add_wave<S: Simd, const INDEX: usize>(
    point: Vectors<S>,
    time: Lanes<S>,
    sum: &mut [Lanes<S>; 3],
) {
    let PlaneWave {
        direction: [x, y, z],
        push,
        drift,
    } = WAVES[INDEX];
    let turns = (point.x * x + point.y * y) + (point.z * z + time * drift);
    let height = wave(past_nearest(turns));
    for (sum, push) in sum.iter_mut().zip(push) {
        if push != 0.0 {
            *sum += height * (push * WAVE_GAIN);
        }
    }
}

/// Two parabolas in the shape of a sine with a height of 1/16, for `turns` from -0.5 to 0.5.
#[inline(always)]
pub(super) fn wave<S: Simd>(turns: Lanes<S>) -> Lanes<S> {
    turns * (0.5 - turns.abs())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::{Key, with_simd};

    fn noise(point: Vec3) -> Vec3 {
        with_simd!(simd => {
            curl_noise(Vectors::splat(simd, point), 1.0, Lanes::splat(simd, 0.0)).lane(0)
        })
    }

    #[test]
    fn turbulence_has_about_unit_strength_and_no_divergence() {
        let mut random = Key(3).random();
        let mut power = 0.0;
        let mut divergence = 0.0_f32;
        let mut shear = 0.0_f32;
        for _ in 0..2000 {
            let point = random.on_sphere() * 20.0 * random.unit();
            let slope =
                |axis: Vec3| (noise(point + axis * 0.005) - noise(point - axis * 0.005)) / 0.01;
            power += noise(point).length_squared() / 2000.0;
            let outflow: f32 = Vec3::AXES.iter().map(|&axis| slope(axis).dot(axis)).sum();
            divergence = divergence.max(outflow.abs());
            shear = shear.max(slope(Vec3::X).length());
        }
        assert!(
            (0.8..1.25).contains(&power.sqrt()),
            "strength {}",
            power.sqrt()
        );
        assert!(
            divergence < 0.01 * shear,
            "divergence {divergence} against shear {shear}"
        );
    }
}
