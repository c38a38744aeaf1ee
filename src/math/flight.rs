//! Free flight, in closed form, so that it is the same at any step rate.

use std::ops::{Add, Mul};

use fearless_simd::prelude::*;

use super::{Lanes, PortableLanes, Vectors, Words};

/// Where `drag * seconds` is under this, the closed form cancels badly and its series is exact to
/// an `f32`.
const SERIES_BELOW: f32 = 0.25;
/// From this drag on, the closed form is near enough to draw with, however short the time.
const LEAST_ROUGH_DRAG: f32 = 0.1;

/// The solution of `v' = a - drag * v` over a span of time, for any start and any steady `a`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Flight {
    /// The share of the velocity that is left.
    pub decay: f32,
    /// Metres travelled for each m/s at the start; also m/s gained for each m/s².
    pub glide: f32,
    /// Metres travelled for each m/s².
    pub fall: f32,
}

impl Flight {
    #[inline]
    pub fn new(drag: f32, seconds: f32) -> Self {
        if drag * seconds < SERIES_BELOW {
            Self::series(drag, seconds)
        } else {
            Self::closed(drag, seconds)
        }
    }

    /// Exact while `drag * seconds` is small.
    #[inline(always)]
    pub fn series(drag: f32, seconds: f32) -> Self {
        let x = drag * seconds;
        let fall = 0.5 - x * (1.0 / 6.0 - x * (1.0 / 24.0 - x * (1.0 / 120.0 - x * (1.0 / 720.0))));
        let glide = 1.0 - x * fall;
        Self {
            decay: 1.0 - x * glide,
            glide: glide * seconds,
            fall: fall * seconds * seconds,
        }
    }

    /// For a `drag` of 0.1 or more its rounding moves nothing by a tenth of a millimetre, however
    /// short the time.
    #[inline(always)]
    pub fn closed(drag: f32, seconds: f32) -> Self {
        // exp(-x) is 2 to the power of -n, times the exponential of what little is left.
        let x = if drag * seconds < 60.0 {
            drag * seconds
        } else {
            60.0
        };
        let rounded = x * std::f32::consts::LOG2_E + super::ROUNDER;
        let r = (rounded - super::ROUNDER) * std::f32::consts::LN_2 - x;
        let rest = 1.0
            + r * (1.0
                + r * (0.5
                    + r * (1.0 / 6.0 + r * (1.0 / 24.0 + r * (1.0 / 120.0 + r * (1.0 / 720.0))))));
        let decay = f32::from_bits(rest.to_bits().wrapping_sub(rounded.to_bits() << 23));
        let glide = (1.0 - decay) * (1.0 / drag);
        Self {
            decay,
            glide,
            fall: (seconds - glide) * (1.0 / drag),
        }
    }

    #[inline(always)]
    pub fn travel<V: Mul<f32, Output = V> + Add<Output = V>>(&self, velocity: V, accel: V) -> V {
        velocity * self.glide + accel * self.fall
    }

    #[inline(always)]
    pub fn velocity<V: Mul<f32, Output = V> + Add<Output = V>>(&self, velocity: V, accel: V) -> V {
        velocity * self.decay + accel * self.glide
    }
}

/// A [`Flight`] in each lane.
#[derive(Clone, Copy)]
pub(crate) struct Flights<S: Simd> {
    pub decay: Lanes<S>,
    pub glide: Lanes<S>,
    pub fall: Lanes<S>,
}

impl<S: Simd> Flights<S> {
    #[inline(always)]
    pub fn splat(simd: S, flight: Flight) -> Self {
        Self {
            decay: Lanes::splat(simd, flight.decay),
            glide: Lanes::splat(simd, flight.glide),
            fall: Lanes::splat(simd, flight.fall),
        }
    }

    /// As [`Flight::new`].
    #[inline(always)]
    pub fn exact(drag: f32, seconds: Lanes<S>) -> Self {
        let x = seconds * drag;
        let fall = 0.5 - x * (1.0 / 6.0 - x * (1.0 / 24.0 - x * (1.0 / 120.0 - x * (1.0 / 720.0))));
        let glide = 1.0 - x * fall;
        let series = Self {
            decay: 1.0 - x * glide,
            glide: glide * seconds,
            fall: fall * seconds * seconds,
        };
        let is_short = x.simd_lt(SERIES_BELOW);
        if is_short.all_true() {
            return series;
        }
        let closed = Self::closed(drag, seconds);
        Self {
            decay: is_short.select(series.decay, closed.decay),
            glide: is_short.select(series.glide, closed.glide),
            fall: is_short.select(series.fall, closed.fall),
        }
    }

    /// Quicker, and near enough for what is drawn: see [`Flight::closed`].
    #[inline(always)]
    pub fn rough(drag: f32, seconds: Lanes<S>) -> Self {
        if drag >= LEAST_ROUGH_DRAG {
            Self::closed(drag, seconds)
        } else if drag == 0.0 {
            Self {
                decay: Lanes::splat(seconds.simd, 1.0),
                glide: seconds,
                fall: seconds * seconds * 0.5,
            }
        } else {
            Self::exact(drag, seconds)
        }
    }

    /// As [`rough`](Self::rough) for each of `seconds`. The closed form is one long chain of
    /// operations, which a processor overlaps far better in three passes.
    #[inline(always)]
    pub fn rough_each(drag: f32, seconds: &[Lanes<S>], out: &mut [Self]) {
        if drag < LEAST_ROUGH_DRAG {
            for (out, &seconds) in out.iter_mut().zip(seconds) {
                *out = Self::rough(drag, seconds);
            }
            return;
        }
        let out = &mut out[..seconds.len()];
        for (out, &seconds) in out.iter_mut().zip(seconds) {
            [out.decay, out.glide] = split_exponent(seconds * drag);
        }
        for out in &mut *out {
            out.decay = decay_of([out.decay, out.glide]);
        }
        for (out, &seconds) in out.iter_mut().zip(seconds) {
            *out = Self::with_decay(drag, seconds, out.decay);
        }
    }

    #[inline(always)]
    fn closed(drag: f32, seconds: Lanes<S>) -> Self {
        Self::with_decay(drag, seconds, decay_of(split_exponent(seconds * drag)))
    }

    #[inline(always)]
    fn with_decay(drag: f32, seconds: Lanes<S>, decay: Lanes<S>) -> Self {
        let glide = (1.0 - decay) * (1.0 / drag);
        Self {
            decay,
            glide,
            fall: (seconds - glide) * (1.0 / drag),
        }
    }

    #[inline(always)]
    pub fn travel(&self, velocity: Vectors<S>, accel: Vectors<S>) -> Vectors<S> {
        velocity * self.glide + accel * self.fall
    }

    #[inline(always)]
    pub fn velocity(&self, velocity: Vectors<S>, accel: Vectors<S>) -> Vectors<S> {
        velocity * self.decay + accel * self.glide
    }
}

/// Splits `exp(-x)` into halvings, in the low bits of the first, and the exponent that is left. The
/// decay stops at about 1e-13, so a velocity keeps a direction that can be squared.
#[inline(always)]
fn split_exponent<S: Simd>(x: Lanes<S>) -> [Lanes<S>; 2] {
    let x = x.at_most(30.0);
    let rounded = x * std::f32::consts::LOG2_E + super::ROUNDER;
    [
        rounded,
        (rounded - super::ROUNDER) * std::f32::consts::LN_2 - x,
    ]
}

#[inline(always)]
fn decay_of<S: Simd>([rounded, r]: [Lanes<S>; 2]) -> Lanes<S> {
    // Summing the series in pairs makes the chain of operations shorter.
    let square = r * r;
    let tail = (r * (1.0 / 120.0) + 1.0 / 24.0) + square * (1.0 / 720.0);
    let rest = (r + 1.0) + square * ((r * (1.0 / 6.0) + 0.5) + square * tail);
    (rest.bitcast::<Words<S>>() - (rounded.bitcast::<Words<S>>() << 23)).bitcast()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_series_and_the_closed_form_both_match_the_calculus() {
        for drag in [0.01_f64, 0.249, 0.251, 0.7, 3.0, 200.0] {
            let flight = Flight::new(drag as f32, 1.0);

            let glide = (1.0 - (-drag).exp()) / drag;
            assert!(
                (f64::from(flight.velocity(2.0, 3.0)) - (2.0 * (-drag).exp() + 3.0 * glide)).abs()
                    < 1e-5
            );
            assert!(
                (f64::from(flight.travel(2.0, 3.0)) - (2.0 * glide + 3.0 * (1.0 - glide) / drag))
                    .abs()
                    < 2e-5
            );
        }
    }
}
