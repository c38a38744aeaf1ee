//! A small synthesiser: tones and filtered noise, mixed into a mono WAV.

use std::{f32::consts::TAU, io::Cursor};

use crate::{Outcome, noise::unit};

const RATE: f32 = 24_000.0;

/// A sound in the making.
pub struct Mix {
    samples: Vec<f32>,
    draws: u32,
}

/// When a voice starts, how loud it is, and how fast it rises and dies, in seconds.
#[derive(Clone, Copy)]
pub struct Envelope {
    pub start: f32,
    pub gain: f32,
    pub attack: f32,
    pub decay: f32,
}

/// An envelope that jumps to `gain` at `start` and dies away.
pub fn strike(start: f32, gain: f32, decay: f32) -> Envelope {
    Envelope {
        start,
        gain,
        attack: 0.0004,
        decay,
    }
}

/// An envelope that holds `gain` throughout.
pub fn steady(gain: f32) -> Envelope {
    strike(0.0, gain, 1e6)
}

impl Mix {
    pub fn new(seconds: f32, seed: u32) -> Self {
        Self {
            samples: vec![0.0; (seconds * RATE) as usize],
            draws: seed << 24,
        }
    }

    /// The next random number from `low` to `high`.
    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        self.draws = self.draws.wrapping_add(1);
        low + (high - low) * unit(self.draws)
    }

    /// Adds `voice`, which is given a frequency that glides between the two in `hertz` as the
    /// envelope decays.
    fn add(
        &mut self,
        envelope: Envelope,
        hertz: [f32; 2],
        mut voice: impl FnMut(&mut Self, f32) -> f32,
    ) {
        let first = (envelope.start * RATE) as usize;
        let last = self
            .samples
            .len()
            .min(first + ((envelope.attack + 9.0 * envelope.decay) * RATE) as usize);
        for index in first..last {
            let time = (index - first) as f32 / RATE;
            let left = (-time / envelope.decay).exp();
            let sample = voice(self, hertz[1] + (hertz[0] - hertz[1]) * left);
            self.samples[index] +=
                sample * envelope.gain * left * (time / envelope.attack).min(1.0);
        }
    }

    pub fn tone(&mut self, envelope: Envelope, hertz: [f32; 2]) {
        let mut turns = 0.0;
        self.add(envelope, hertz, |_, frequency| {
            turns = (turns + frequency / RATE).fract();
            (turns * TAU).sin()
        });
    }

    /// Noise through a state-variable band-pass filter; a higher `resonance` narrows the band.
    pub fn noise(&mut self, envelope: Envelope, hertz: [f32; 2], resonance: f32) {
        let mut band_state = 0.0;
        let mut low_state = 0.0;
        self.add(envelope, hertz, |mix, frequency| {
            let slope = (TAU / 2.0 * frequency / RATE).tan();
            let drive = band_state + slope * (mix.between(-1.0, 1.0) - low_state);
            let band = drive / (1.0 + slope * (slope + 1.0 / resonance));
            low_state += 2.0 * slope * band;
            band_state = 2.0 * band - band_state;
            // A narrow or low band passes less energy.
            band / (slope * resonance).sqrt()
        });
    }

    /// A struck object, whose higher modes are quieter and die sooner.
    pub fn modes(&mut self, envelope: Envelope, hertz: f32, ratios: &[f32]) {
        for ratio in ratios {
            let mode = Envelope {
                gain: envelope.gain / ratio,
                decay: envelope.decay / ratio.sqrt(),
                ..envelope
            };
            self.tone(mode, [hertz * ratio; 2]);
        }
    }

    /// `count` tiny snaps at random times between the two in `seconds`.
    pub fn crackle(&mut self, count: u32, seconds: [f32; 2], gain: f32) {
        for _ in 0..count {
            let start = self.between(seconds[0], seconds[1]);
            let envelope = strike(
                start,
                gain * self.between(0.3, 1.0).powi(3),
                self.between(0.001, 0.005),
            );
            let hertz = self.between(1200.0, 6000.0);
            self.noise(envelope, [hertz; 2], 1.5);
        }
    }

    /// The WAV of a sound that plays once, faded so that it ends in silence.
    pub fn once(mut self) -> Outcome<Vec<u8>> {
        let fade = self.samples.len() / 4;
        for (index, sample) in self.samples.iter_mut().rev().take(fade).enumerate() {
            *sample *= index as f32 / fade as f32;
        }
        self.wav()
    }

    /// The WAV of a loop: its end is folded over its start, at constant power, so that it has no
    /// seam.
    pub fn looped(mut self) -> Outcome<Vec<u8>> {
        let tail = self
            .samples
            .split_off(self.samples.len() - (0.2 * RATE) as usize);
        for (index, (head, end)) in self.samples.iter_mut().zip(&tail).enumerate() {
            let (rising, falling) = (index as f32 / tail.len() as f32 * TAU / 4.0).sin_cos();
            *head = *head * rising + end * falling;
        }
        self.wav()
    }

    /// Normalised, with a little saturation for weight.
    fn wav(&self) -> Outcome<Vec<u8>> {
        let peak = self
            .samples
            .iter()
            .fold(1e-6f32, |peak, sample| peak.max(sample.abs()));
        let sample_format = hound::SampleFormat::Int;
        let spec = hound::WavSpec {
            channels: 1,
            sample_rate: RATE as u32,
            bits_per_sample: 16,
            sample_format,
        };
        let mut bytes = Vec::new();
        let mut writer = hound::WavWriter::new(Cursor::new(&mut bytes), spec)?;
        for sample in &self.samples {
            writer.write_sample(((1.5 * sample / peak).tanh() * 31_000.0) as i16)?;
        }
        writer.finalize()?;
        Ok(bytes)
    }
}
