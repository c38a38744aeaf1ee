//! The accelerations of a system's `forces`.

use std::f32::consts::TAU;

use glam::{Vec3, Vec4};

use crate::defs::Force;
use crate::math::ROUNDER;

/// What `Attract` and `Vortex` centre on: the site where a particle was born.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct ForceCentre {
    pub position: Vec3,
    pub direction: Vec3,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Forces {
    /// The sum of those that are the same everywhere, which free flight takes exactly.
    pub steady: Vec3,
    varying: Vec<Force>,
    /// About the most that `varying` can add up to.
    pub strongest: f32,
    pub needs_centre: bool,
}

impl Forces {
    pub fn new(forces: &[Force]) -> Self {
        let mut all = Self::default();
        for &force in forces {
            match force {
                Force::Accelerate { by } => all.steady += by,
                Force::Attract { strength }
                | Force::Vortex { strength }
                | Force::Turbulence { strength, .. } => {
                    all.varying.push(force);
                    all.strongest += strength.abs();
                }
            }
            all.needs_centre |= matches!(force, Force::Attract { .. } | Force::Vortex { .. });
        }
        all
    }

    pub fn varying_count(&self) -> usize {
        self.varying.len()
    }

    pub fn vary(&self) -> bool {
        !self.varying.is_empty()
    }

    /// The acceleration, `steady` aside, of a particle of an effect that is played at `scale`.
    #[inline]
    pub fn varying_at(&self, position: Vec3, centre: &ForceCentre, scale: f32, time: f64) -> Vec3 {
        let from_centre = position - centre.position;
        let of = |force: &Force| match *force {
            Force::Accelerate { .. } => Vec3::ZERO,
            Force::Attract { strength } => from_centre.normalize_or_zero() * -strength,
            Force::Vortex { strength } => {
                centre.direction.cross(from_centre).normalize_or_zero() * strength
            }
            Force::Turbulence {
                strength,
                scale: eddy,
            } => curl_noise(position / (eddy * scale), time) * strength,
        };
        self.varying.iter().map(of).sum::<Vec3>() * scale
    }
}

/// Eight plane waves, as their turns per eddy along each axis. The lengths share no period, so
/// nothing repeats.
const WAVES: [[Vec4; 3]; 2] = [
    [
        Vec4::new(0.43, -0.19, 0.11, -0.37),
        Vec4::new(0.17, 0.47, -0.23, -0.29),
        Vec4::new(-0.13, 0.21, 0.53, 0.31),
    ],
    [
        Vec4::new(0.79, 0.31, -0.71, 0.07),
        Vec4::new(-0.53, 0.83, 0.43, 0.61),
        Vec4::new(0.37, 0.59, 0.67, -0.97),
    ],
];

/// For each wave, the cross product of its direction with another: the curl of a potential that
/// waves so.
const CURLS: [[Vec4; 3]; 2] = [
    [
        Vec4::new(0.0, 0.471, -0.575, 0.324),
        Vec4::new(0.39, 0.0, -0.275, 0.058),
        Vec4::new(0.51, 0.426, 0.0, 0.441),
    ],
    [
        Vec4::new(0.212, 0.0, 0.268, -0.399),
        Vec4::new(0.316, -0.236, 0.0, 0.0),
        Vec4::new(0.0, 0.332, 0.284, -0.029),
    ],
];

/// A swirling field with no sources or sinks, of about unit length, that drifts slowly with time.
#[inline]
fn curl_noise(point: Vec3, time: f64) -> Vec3 {
    // Each speed is a whole number of turns in 1,000 s, so the clock can wrap before it gets
    // coarse.
    let time = (time - (time / 1000.0) as u64 as f64 * 1000.0) as f32;
    let phases = [
        Vec4::new(0.071, -0.093, 0.113, -0.059),
        Vec4::new(-0.151, 0.179, 0.131, -0.197),
    ];
    let octave = |index: usize| {
        let [x, y, z] = WAVES[index];
        let wave =
            sine_of_turns(x * point.x + y * point.y + z * point.z + phases[index] * (time + 37.0));
        Vec3::from(CURLS[index].map(|curl| curl.dot(wave)))
    };
    octave(0) + octave(1)
}

/// Within 2% of the sine. It is plain arithmetic, so it is quick and the same everywhere.
#[inline]
fn sine_of_turns(turns: Vec4) -> Vec4 {
    let x = (turns - ((turns + ROUNDER) - ROUNDER)).clamp(Vec4::splat(-0.5), Vec4::splat(0.5));
    let square = x * x;
    x * (1.0 - 4.0 * square) * (TAU - square * (16.0 - 11.2 * square))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Key;

    #[test]
    fn turbulence_has_about_unit_strength_and_no_divergence() {
        let mut random = Key(3).random();
        let mut power = 0.0;
        let mut divergence = 0.0_f32;
        let mut shear = 0.0_f32;
        for _ in 0..2000 {
            let point = random.on_sphere() * 20.0 * random.unit();
            let slope = |axis: Vec3| {
                (curl_noise(point + axis * 0.01, 1.0) - curl_noise(point - axis * 0.01, 1.0)) / 0.02
            };
            power += curl_noise(point, 1.0).length_squared() / 2000.0;
            divergence = divergence.max(
                Vec3::AXES
                    .iter()
                    .map(|&axis| slope(axis).dot(axis))
                    .sum::<f32>()
                    .abs(),
            );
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
