//! Free flight, in closed form, so that it is the same at any step rate.

use std::ops::{Add, Mul};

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
        let x = drag * seconds;
        if x < 0.1 {
            // The closed form below cancels badly here; its series is exact to an `f32`.
            let fall = 0.5 - x * (1.0 / 6.0 - x * (1.0 / 24.0 - x * (1.0 / 120.0 - x / 720.0)));
            let glide = 1.0 - x * fall;
            return Self { decay: 1.0 - x * glide, glide: glide * seconds, fall: fall * seconds * seconds };
        }
        let decay = (-x).exp();
        let glide = (1.0 - decay) / drag;
        Self { decay, glide, fall: (seconds - glide) / drag }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_series_and_the_closed_form_both_match_the_calculus() {
        for drag in [0.01_f64, 0.099, 0.101, 3.0, 200.0] {
            let flight = Flight::new(drag as f32, 1.0);
            let glide = (1.0 - (-drag).exp()) / drag;
            assert!((f64::from(flight.velocity(2.0, 3.0)) - (2.0 * (-drag).exp() + 3.0 * glide)).abs() < 1e-5);
            assert!((f64::from(flight.travel(2.0, 3.0)) - (2.0 * glide + 3.0 * (1.0 - glide) / drag)).abs() < 2e-5);
        }
    }
}
