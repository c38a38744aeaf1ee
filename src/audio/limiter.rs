//! Keeps the mix under full scale.

use kira::{Frame, effect::Effect, info::Info};

/// A little under full scale, to leave room for the device's own resampling.
const CEILING: f32 = 0.95;
const RELEASE_SECONDS: f64 = 0.15;

/// A peak limiter with no attack time.
///
/// kira's compressor treats each ear alone, which would pull a loud sound at one side to the
/// middle. This turns both down together.
pub(super) struct Limiter {
    gain: f32,
}

impl Default for Limiter {
    fn default() -> Self {
        Self { gain: 1.0 }
    }
}

impl Effect for Limiter {
    fn process(&mut self, frames: &mut [Frame], dt: f64, _: &Info) {
        let release = (dt / RELEASE_SECONDS) as f32;
        for frame in frames {
            let peak = frame.left.abs().max(frame.right.abs());
            self.gain = (self.gain * (1.0 + release)).min(1.0).min(CEILING / peak);
            *frame *= self.gain;
            // However far a spike pushed it down, it is back within a second or so.
            self.gain = self.gain.max(1e-3);
        }
    }
}
