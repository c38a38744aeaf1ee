//! A system's `forces`, for eight particles at a time.

use std::mem::MaybeUninit;

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use glam::{Vec3, Vec4};

use super::turbulence::{WIDEST_NOISE, curl_noise, wave};
use crate::defs::{Force, ShortCurve};
use crate::math::{
    Group, Lanes, Mask, PortableLanes, Vectors, fours_of, only_if, past_nearest, prefetch_ahead,
    sin_cos,
};

/// What forces centre on: the site where a particle was born.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct ForceCentre {
    pub position: Vec3,
    pub direction: Vec3,
}

impl ForceCentre {
    /// The unit direction from its line out to `point`, and the distance.
    pub fn arm_to(&self, point: Vec3) -> Vec4 {
        let across = (point - self.position).reject_from_normalized(self.direction);
        across.normalize_or_zero().extend(across.length())
    }
}

/// A [`ForceCentre`] in each lane.
#[derive(Clone, Copy)]
pub(crate) struct ForceCentres<S: Simd> {
    pub position: Vectors<S>,
    pub direction: Vectors<S>,
}

impl<S: Simd> ForceCentres<S> {
    #[inline(always)]
    pub fn load(simd: S, group: Group, column: (&[ForceCentre], &ForceCentre)) -> Self {
        if column.0.is_empty() {
            return Self {
                position: Vectors::splat(simd, Vec3::ZERO),
                direction: Vectors::splat(simd, Vec3::ZERO),
            };
        }
        let mut spare = MaybeUninit::uninit();
        let records = group.values(column, &mut spare);
        prefetch_ahead(simd, records);
        let records = records.each_ref();
        let (tail, z) = fours_of(simd, records, 2);
        Self {
            position: fours_of(simd, records, 0).0,
            direction: Vectors {
                x: tail.y,
                y: tail.z,
                z,
            },
        }
    }

    /// The part of `vector` that is along the line.
    #[inline(always)]
    pub fn along(&self, vector: Vectors<S>) -> Vectors<S> {
        self.direction * self.direction.dot(vector)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Forces {
    /// The sum of those that never change, which free flight takes exactly.
    pub steady: Vec3,
    attraction: f32,
    vortex: f32,
    /// The strength of each, and one over the size of its eddies.
    turbulence: Vec<(f32, f32)>,
    /// The most that each adds to `steady`, and one over its period.
    gusts: Vec<(Vec3, f64)>,
    /// Radians a second.
    swirl_speed: f32,
    swirl_radii: Vec<ShortCurve>,
    pub sink_radius: Option<f32>,
    varying_count: usize,
    /// About the most that those that vary can add up to.
    pub strongest: f32,
    /// They never add up to more than this along any one axis.
    pub widest_push: f32,
    pub needs_centre: bool,
}

/// The wind's second wave makes this many turns in [`GUST_CYCLE`] periods, so that no gust is like
/// the last.
const GUST_RIPPLES: f32 = 21.0;
const GUST_CYCLE: f64 = 8.0;

impl Forces {
    pub fn new(forces: &[Force], drag: f32) -> Self {
        let mut all = Self::default();
        for &force in forces {
            let (strength, needs_centre) = match force {
                Force::Accelerate { by } => {
                    all.steady += by;
                    continue;
                }
                Force::Wind {
                    velocity,
                    gust,
                    period,
                } => {
                    // Drag toward the air's velocity is drag toward rest, and this push.
                    all.steady += velocity * drag;
                    let most = velocity * drag * gust;
                    if most == Vec3::ZERO {
                        continue;
                    }
                    all.gusts.push((most, 1.0 / f64::from(period)));
                    (most.length(), false)
                }
                Force::Attract { strength } => {
                    all.attraction += strength;
                    (strength, true)
                }
                Force::Sink { strength, radius } => {
                    all.attraction += strength;
                    all.sink_radius = Some(radius.max(all.sink_radius.unwrap_or(0.0)));
                    (strength, true)
                }
                Force::Vortex { strength } => {
                    all.vortex += strength;
                    (strength, true)
                }
                Force::Turbulence { strength, scale } => {
                    all.turbulence.push((strength, 1.0 / scale));
                    all.widest_push += strength.abs() * (WIDEST_NOISE - 1.0);
                    (strength, false)
                }
                Force::Swirl { speed, radius } => {
                    all.swirl_speed += speed.to_radians();
                    all.swirl_radii.push(radius);
                    (0.0, true)
                }
            };
            all.varying_count += 1;
            all.strongest += strength.abs();
            all.widest_push += strength.abs();
            all.needs_centre |= needs_centre;
        }
        all
    }

    pub fn varying_count(&self) -> usize {
        self.varying_count
    }

    pub fn vary(&self) -> bool {
        self.varying_count > 0
    }

    pub fn swirls(&self) -> bool {
        !self.swirl_radii.is_empty()
    }

    /// The acceleration that varies from place to place, `ago` seconds before `time`, of particles
    /// of effects that are played at `scale`.
    #[inline(always)]
    pub fn varying_at<S: Simd>(
        &self,
        position: Vectors<S>,
        centres: &ForceCentres<S>,
        scale: Lanes<S>,
        (time, ago): (f64, Lanes<S>),
    ) -> Vectors<S> {
        let simd = scale.simd;
        let mut sum = Vectors::splat(simd, Vec3::ZERO);
        let to_centre = centres.position - position;
        if self.attraction != 0.0 {
            sum = with_length(to_centre, self.attraction);
        }
        if self.vortex != 0.0 {
            sum = sum + with_length(to_centre.cross(centres.direction), self.vortex);
        }
        for &(strength, per_metre) in &self.turbulence {
            sum = sum + curl_noise(position * (per_metre / scale), time, ago) * strength;
        }
        sum * scale
    }

    pub fn has_gusts(&self) -> bool {
        !self.gusts.is_empty()
    }

    /// What gusts add to `steady`, `ago` seconds before `time`.
    #[inline(always)]
    pub fn gusts_at<S: Simd>(&self, (time, ago): (f64, Lanes<S>)) -> Vectors<S> {
        let simd = ago.simd;
        let mut sum = Vectors::splat(simd, Vec3::ZERO);
        for &(most, per_second) in &self.gusts {
            let cycles = time * per_second * (1.0 / GUST_CYCLE);
            let turns = ((cycles - cycles as i64 as f64) * GUST_CYCLE) as f32
                - (ago * per_second as f32).at_most(1e5);
            let ripple = turns * (GUST_RIPPLES / GUST_CYCLE as f32);
            let gust = wave(past_nearest(turns)) * 12.0 + wave(past_nearest(ripple)) * 4.0;
            sum = sum + Vectors::splat(simd, most) * gust;
        }
        sum
    }

    /// What a `Swirl` multiplies a particle's first distance by as it is born.
    pub fn first_swirl_radius(&self) -> f32 {
        let first = |curve: &ShortCurve| {
            let at_birth = curve.keys().iter().take_while(|key| key.0 <= 0.0);
            at_birth
                .last()
                .or(curve.keys().first())
                .map_or(1.0, |key| key.1)
        };
        let product = |all: f32, curve| (all * first(curve)).min(WIDEST_SWIRL);
        self.swirl_radii.iter().fold(1.0, product)
    }

    /// How far across its line a `Swirl` moves each particle in `seconds`, which end at `life`.
    /// `arm` is what [`ForceCentre::arm_to`] gave at its birth.
    #[inline(always)]
    pub fn swirl_shift<S: Simd>(
        &self,
        position: Vectors<S>,
        centres: &ForceCentres<S>,
        arm: (Vectors<S>, Lanes<S>),
        (seconds, life): (Lanes<S>, Lanes<S>),
    ) -> Vectors<S> {
        let offset = position - centres.position;
        let across = offset - centres.along(offset);
        // One that is drawn right in to the line has no direction of its own.
        let is_on_line = across.length_squared().simd_le(arm.1 * arm.1 * 1e-6);
        let outward = arm.0.if_else(is_on_line, with_length(across, 1.0));
        let mut multiple = Lanes::splat(life.simd, 1.0);
        for curve in &self.swirl_radii {
            multiple = (multiple * curve_at(curve, life)).at_most(WIDEST_SWIRL);
        }
        let radius = arm.1 * multiple;
        let (sine, cosine) = sin_cos(seconds * self.swirl_speed);
        outward * (cosine * radius) + centres.direction.cross(outward) * (sine * radius) - across
    }
}

/// Several swirls multiply their radii, which this keeps finite.
const WIDEST_SWIRL: f32 = 1e3;

/// Which of these straight paths come within `radius` of the origin and, if any does, at what share
/// of its way.
#[inline(always)]
pub(crate) fn sink_entry<S: Simd>(
    start: Vectors<S>,
    travel: Vectors<S>,
    radius: Lanes<S>,
) -> Option<(Mask<S>, Lanes<S>)> {
    let per_square = 1.0 / travel.length_squared().at_least(1e-20);
    let nearest = -start.dot(travel) * per_square;
    let miss = start + travel * nearest.at_least(0.0).at_most(1.0);
    let enters = miss.length_squared().simd_le(radius * radius);
    if !enters.any_true() {
        return None;
    }
    let depth = radius * radius - (start + travel * nearest).length_squared();
    let share = nearest - (depth.at_least(0.0) * per_square).sqrt();
    Some((enters, share.at_least(0.0).at_most(1.0)))
}

/// A zero vector stays zero.
#[inline(always)]
fn with_length<S: Simd>(vector: Vectors<S>, length: f32) -> Vectors<S> {
    vector * (length / vector.length_squared().at_least(1e-24).sqrt())
}

#[inline(always)]
fn curve_at<S: Simd>(curve: &ShortCurve, life: Lanes<S>) -> Lanes<S> {
    let keys = curve.keys();
    let mut value = Lanes::splat(life.simd, keys.first().map_or(1.0, |key| key.1));
    for pair in keys.windows(2) {
        let [(start, from), (end, to)] = [pair[0], pair[1]];
        let share = if end - start > 1e-6 {
            ((life - start) * (1.0 / (end - start)))
                .at_least(0.0)
                .at_most(1.0)
        } else {
            only_if(Lanes::splat(life.simd, 1.0), life.simd_ge(start))
        };
        value += share * (to - from);
    }
    value
}
