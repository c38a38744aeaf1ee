//! A colour curve and a size curve, baked together.

use std::ops::{Add, Mul, Sub};
use std::sync::OnceLock;

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use glam::Vec4;

use crate::defs::Curve;
use crate::math::{Canonical, LANES, Lanes, ROUNDER, Vectors, Words, fours_of, packed_color};

/// Straight pieces that follow both curves exactly, so that one search serves the two.
#[derive(Clone, Debug)]
pub(crate) struct LifeCurves {
    /// Never empty, and in order from a life of 0.
    pieces: Vec<Piece>,
    /// The largest size at any moment of a life.
    pub largest: f32,
    /// Baked when it is first drawn.
    samples: OnceLock<Box<[CurveSample; CURVE_SAMPLES]>>,
}

pub(crate) const CURVE_SAMPLES: usize = 1024;

/// The colour and size at one of [`CURVE_SAMPLES`] even steps through a life, as an instance holds
/// it.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(16))]
struct CurveSample {
    color: [u16; 4],
    size: f32,
    padding: f32,
}

/// With more pieces than this, a binary search for each lane beats comparing all lanes with each.
const MOST_COMPARED: usize = 32;

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Piece {
    start: f32,
    size: f32,
    size_slope: f32,
    padding: f32,
    color: Vec4,
    color_slope: Vec4,
}

impl Piece {
    #[inline(always)]
    fn at(&self, life: f32) -> (Vec4, f32) {
        let along = life - self.start;
        (
            self.color + self.color_slope * along,
            self.size + self.size_slope * along,
        )
    }
}

impl LifeCurves {
    pub fn new(color: &Curve<Vec4>, size: &Curve<f32>) -> Self {
        let keys = color
            .keys
            .iter()
            .map(|key| key.0)
            .chain(size.keys.iter().map(|key| key.0));
        let mut cuts: Vec<f32> = keys.chain([0.0, 1.0]).collect();
        cuts.sort_by(f32::compare);
        cuts.dedup_by(|later, earlier| *later - *earlier < 1e-6);
        let piece = |span: &[f32]| {
            let (color, color_slope) = line(color, span[0], span[1]);
            let (size, size_slope) = line(size, span[0], span[1]);
            Piece {
                start: span[0],
                size,
                size_slope,
                padding: 0.0,
                color,
                color_slope,
            }
        };
        let largest = size
            .keys
            .iter()
            .fold(0.0, |most, key| key.1.abs().max(most));
        Self {
            pieces: cuts.windows(2).map(piece).collect(),
            largest,
            samples: OnceLock::new(),
        }
    }

    /// The curves at even steps through a life, for drawing many sprites by lookup.
    pub fn baked(&self) -> BakedCurves<'_> {
        let sample = |step: usize| self.at(step as f32 / (CURVE_SAMPLES - 1) as f32);
        BakedCurves(self.samples.get_or_init(|| {
            Box::new(
                std::array::from_fn(sample).map(|(color, size)| CurveSample {
                    color: packed_color(color),
                    size,
                    padding: 0.0,
                }),
            )
        }))
    }

    /// The index of the piece that each life is on. Each must be from 0 to 1.
    #[inline(always)]
    pub fn pieces_at<S: Simd>(&self, life: Lanes<S>) -> [u32; LANES] {
        let simd = life.simd;
        let later = &self.pieces[1..];
        let mut indices = Words::splat(simd, 0);
        if later.len() > MOST_COMPARED {
            let life = life.to_array();
            indices = Words::from_fn(simd, |lane| {
                later.partition_point(|piece| piece.start <= life[lane]) as u32
            });
        } else {
            for piece in later {
                // A true comparison is -1.
                indices -= life.simd_ge(piece.start).to_vector().bitcast::<Words<S>>();
            }
        }
        indices.to_array()
    }

    /// As [`at`](Self::at), given those pieces: red, green and blue, alpha, and size.
    #[inline(always)]
    pub fn on_pieces<S: Simd>(
        &self,
        indices: &[u32; LANES],
        life: Lanes<S>,
    ) -> (Vectors<S>, Lanes<S>, Lanes<S>) {
        let simd = life.simd;
        let pieces: [&Piece; LANES] =
            std::array::from_fn(|lane| &self.pieces[indices[lane] as usize]);
        let Vectors {
            x: start,
            y: size,
            z: size_slope,
        } = fours_of(simd, pieces, 0).0;
        let (color, alpha) = fours_of(simd, pieces, 4);
        let (color_slope, alpha_slope) = fours_of(simd, pieces, 8);
        let along = life - start;
        (
            color + color_slope * along,
            alpha + alpha_slope * along,
            size + size_slope * along,
        )
    }

    /// The colour and size at a life from 0 to 1.
    #[inline]
    pub fn at(&self, life: f32) -> (Vec4, f32) {
        let life = life.clamp(0.0, 1.0);
        self.pieces[self.pieces[1..].partition_point(|piece| piece.start <= life)].at(life)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct BakedCurves<'a>(&'a [CurveSample; CURVE_SAMPLES]);

impl BakedCurves<'_> {
    /// The indices of the nearest samples to lives from 0 to 1.
    #[inline(always)]
    pub fn indices<S: Simd>(self, life: Lanes<S>) -> [u32; LANES] {
        let rounded: Words<S> = (life * (CURVE_SAMPLES - 1) as f32 + ROUNDER).bitcast();
        (rounded & (CURVE_SAMPLES as u32 - 1)).to_array()
    }

    /// The two halves of a packed colour, and the size.
    #[inline(always)]
    pub fn at<S: Simd>(self, simd: S, indices: &[u32; LANES]) -> ([Words<S>; 2], Lanes<S>) {
        // Masking here would spare the checks, but the compiler would then do it in lanes, and
        // taking each index out of those is slower.
        let mut samples = [&self.0[0]; LANES];
        for (sample, &index) in samples.iter_mut().zip(indices) {
            *sample = &self.0[index as usize];
        }
        let Vectors { x, y, z } = fours_of(simd, samples, 0).0;
        ([x.bitcast(), y.bitcast()], z)
    }
}

/// The value at `from`, and the slope, of a curve that has no key between `from` and `to`.
fn line<T>(curve: &Curve<T>, from: f32, to: f32) -> (T, T)
where
    T: Copy + Default + Add<Output = T> + Sub<Output = T> + Mul<f32, Output = T>,
{
    let (before, after) = curve
        .keys
        .split_at(curve.keys.partition_point(|key| key.0 <= from.midpoint(to)));
    match (before.last(), after.first()) {
        (Some(&(start, first)), Some(&(end, last))) => {
            let slope = (last - first) * (1.0 / (end - start).max(1e-6));
            (first + slope * (from - start), slope)
        }
        (one, other) => (
            one.or(other).map(|key| key.1).unwrap_or_default(),
            T::default(),
        ),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_curves_keep_their_own_keys_steps_and_ends() {
        let color = Curve::new([(0.5, Vec4::ZERO), (0.5, Vec4::ONE), (0.9, Vec4::splat(3.0))]);
        let curves = LifeCurves::new(&color, &Curve::new([(0.0, 1.0), (0.25, 3.0), (1.0, 0.0)]));
        for (life, red, size) in [
            (0.0, 0.0, 1.0),
            (0.125, 0.0, 2.0),
            (0.5, 1.0, 2.0),
            (0.7, 2.0, 1.2),
            (1.0, 3.0, 0.0),
        ] {
            let got = curves.at(life);
            assert!(
                (got.0.x - red).abs() < 1e-5 && (got.1 - size).abs() < 1e-5,
                "at {life}: {got:?}"
            );
        }
    }
}
