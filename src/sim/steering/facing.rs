//! Turns the nose of a guided body, and notes when it becomes aligned or stops being so.

use fearless_simd::prelude::*;
use glam::{Quat, Vec3};

use super::controller::{Controller, LaneGroup};
use super::laws::{stopping_speed, turn_between};
use crate::defs::Goal;
use crate::guidance;
use crate::math::{LANES, Lanes, PortableLanes, Vectors, each_bit, turned};
use crate::sim::bodies::{Record, Steering};

/// Rolling upright takes this share of the turning limit, which leaves nearly all of it for turns.
const ROLL_SHARE: f32 = 1.0 / 8.0;
/// The roll is planned as if steps were this many times longer, so that it ends softly.
const ROLL_STEPS: f32 = 4.0;
/// The angle between two unit vectors is at most π / 2 times their distance. This rounds that up.
const ANGLE_PER_CHORD: f32 = 1.6;

/// Which way the body in each lane is turned.
pub(super) struct Attitude<S: Simd> {
    pub nose: Vectors<S>,
    /// How far from upright it has rolled. It fades out as the nose goes vertical.
    roll: Lanes<S>,
}

impl<S: Simd> Attitude<S> {
    #[inline(always)]
    pub fn of(simd: S, records: &[Record; LANES], world_up: Vec3) -> Self {
        let Vectors { x, y, z } =
            Vectors::from_fn(simd, |lane| Vec3::from_slice(&records[lane].rotation));
        let w = Lanes::from_fn(simd, |lane| records[lane].rotation[3]);
        let nose = Vectors {
            x: -2.0 * (x * z + w * y),
            y: 2.0 * (w * x - y * z),
            z: (x * x + y * y) - (w * w + z * z),
        };
        // These are the heights of its right and up axes. The first stands for the roll, with the
        // second added when it is upside down, where the first alone would fall to zero again.
        let world_up = Vectors::splat(simd, world_up);
        let right = world_up.dot(Vectors {
            x: (w * w + x * x) - (y * y + z * z),
            y: 2.0 * (x * y + w * z),
            z: 2.0 * (x * z - w * y),
        });
        let up = world_up.dot(Vectors {
            x: 2.0 * (x * y - w * z),
            y: (w * w + y * y) - (x * x + z * z),
            z: 2.0 * (y * z + w * x),
        });
        Self {
            nose,
            roll: (right.abs() - up.at_most(0.0)).with_sign_of(right),
        }
    }
}

/// The unit direction in which the nose should point. Where it is zero, a body only stops spinning.
pub(super) struct Bearing<S: Simd> {
    pub now: Vectors<S>,
    /// Where it should point at the end of the step, if that differs.
    pub next: Option<Vectors<S>>,
}

impl Controller<'_> {
    /// Sets the spins, and adds the slots of the bodies that have become aligned to
    /// `aligned`.
    #[inline(always)]
    pub fn turn<S: Simd>(
        &self,
        group: &mut LaneGroup,
        attitude: &Attitude<S>,
        bearing: &Bearing<S>,
        aligned: &mut Vec<u32>,
    ) {
        let simd = attitude.roll.simd;
        let max_accel = self.turning.max_accel.simd_into(simd);
        let max_speed = self.turning.max_speed.simd_into(simd);
        let spin = Vectors::from_fn(simd, |lane| group.spin[lane]) * self.spin_decay;
        let (axis, angle) = turn_between(attitude.nose, bearing.now, spin);
        let mut wanted = axis * stopping_speed(angle, max_accel, self.dt);
        if let Some(next) = bearing.next {
            let (axis, swing) = turn_between(bearing.now, next, spin);
            wanted = wanted + axis * (swing / self.dt);
        }
        if self.def.goal != Goal::Face && self.turnaround == 0.0 {
            // A body that faces its travel also rolls upright.
            let rolling = stopping_speed(
                attitude.roll.abs(),
                max_accel * ROLL_SHARE,
                ROLL_STEPS * self.dt,
            );
            wanted = wanted + attitude.nose * rolling.with_sign_of(attitude.roll);
        }
        let has_bearing = bearing.now.length_squared().simd_gt(0.0);
        let wanted = wanted.clamp_length_max(max_speed).only_if(has_bearing);
        let spin = spin + (wanted - spin).clamp_length_max(max_accel * self.dt);
        let spin = spin.only_if(spin.is_finite());
        (0..LANES).for_each(|lane| group.spin[lane] = spin.lane(lane));

        // Most of the time it is too far from the limit to cross it in this step.
        let limit = self.def.aligned.to_radians();
        let end = bearing.next.unwrap_or(bearing.now);
        let leeway = (angle - limit).abs() - ANGLE_PER_CHORD * (end - bearing.now).length();
        let is_clear = has_bearing & leeway.simd_gt(spin.length() * self.dt);
        let is_within = angle.simd_le(limit).to_bitmask();
        let mut was_aligned = 0;
        for (lane, steering) in group.steering.iter_mut().enumerate() {
            was_aligned |= u64::from(steering.is_aligned) << lane;
            steering.alignment_changed = None;
        }
        let is_as_before = is_clear.to_bitmask() & !(is_within ^ was_aligned);
        let has_bearing = has_bearing.to_bitmask();
        each_bit(group.alive & !is_as_before, |lane| {
            let angles = (has_bearing >> lane & 1 != 0).then(|| {
                let rotation = turned(
                    Quat::from_array(self.records[group.first + lane].rotation),
                    group.spin[lane] * self.dt,
                );
                [
                    angle[lane],
                    guidance::turn_between(rotation * Vec3::NEG_Z, end.lane(lane), Vec3::ZERO).1,
                ]
            });
            if group.steering[lane].align(angles, limit, self.dt) {
                aligned.push((group.first + lane) as u32);
            }
        });
    }
}

impl Steering {
    /// Returns whether the body has become aligned in this step. `angles` are those between its
    /// nose and its bearing, if it has one, as the step begins and ends.
    fn align(&mut self, angles: Option<[f32; 2]>, limit: f32, dt: f32) -> bool {
        let was_aligned = self.is_aligned;
        let [first, last] = angles.unwrap_or_default();
        self.is_aligned = if angles.is_some() {
            last <= limit
        } else {
            was_aligned && self.has_target
        };
        let crossed = (first <= limit) == was_aligned && first != last;
        let share = if crossed {
            ((first - limit) / (first - last)).clamp(0.0, 1.0)
        } else {
            0.0
        };
        self.alignment_changed = (self.is_aligned != was_aligned).then_some(share * dt);
        self.is_aligned && !was_aligned
    }
}
