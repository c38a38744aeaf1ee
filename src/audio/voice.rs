//! One playing clip, on the audio thread, and the handle that steers it.
//!
//! kira's own static sound starts only between blocks, and its cost grows with its pitch. This one
//! starts on an exact frame and costs the same at any pitch.

use std::convert::Infallible;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, Ordering::Relaxed};

use kira::sound::{Sound, SoundData};
use kira::{Frame, info::Info, interpolate_frame};

use crate::assets::Clip;

/// Gains move toward their targets with this time constant, so that a step in position is not a
/// click.
const SMOOTHING_SECONDS: f64 = 0.008;

#[derive(Default)]
struct VoiceControls {
    /// The left and right gains, as the bits of two `f32`s.
    gains: AtomicU64,
    /// The bits of an `f32`: the length of the fade that ends it, or 0 until it is told to stop.
    fade_seconds: AtomicU32,
    finished: AtomicBool,
}

/// Steers a [`Voice`]. Dropping it leaves the voice playing.
pub(super) struct VoiceHandle(Arc<VoiceControls>);

impl VoiceHandle {
    pub fn set_gains(&self, gains: [f32; 2]) {
        self.0.gains.store(bytemuck::cast(gains), Relaxed);
    }

    pub fn fade_out(&self, seconds: f32) {
        self.0.fade_seconds.store(seconds.to_bits(), Relaxed);
    }

    pub fn is_finished(&self) -> bool {
        self.0.finished.load(Relaxed)
    }
}

pub(super) struct Voice {
    shared: Arc<VoiceControls>,
    frames: Arc<[Frame]>,
    looping: bool,
    /// The seconds that are left until it starts.
    wait: f64,
    /// The playback position, in frames of the clip.
    cursor: f64,
    frames_a_second: f64,
    gains: [f32; 2],
    /// A gain that falls from 1 to 0 as it fades out.
    envelope: f32,
}

impl Voice {
    pub fn new(
        clip: &Clip,
        pitch: f32,
        looping: bool,
        wait: f64,
        gains: [f32; 2],
    ) -> (Self, VoiceHandle) {
        let handle = VoiceHandle(Arc::default());
        handle.set_gains(gains);
        let voice = Self {
            shared: handle.0.clone(),
            frames: clip.decoded().frames.clone(),
            looping,
            wait,
            cursor: 0.0,
            frames_a_second: f64::from(clip.decoded().sample_rate) * f64::from(pitch),
            // A loop is not made to begin at its first frame, so it fades in.
            gains: if looping { [0.0; 2] } else { gains },
            envelope: 1.0,
        };
        (voice, handle)
    }

    /// The clip at the cursor, as one channel.
    fn sample(&self) -> f32 {
        let whole = self.cursor as usize;
        let length = self.frames.len();
        let [a, b, c, d] = match self.frames.get(whole.wrapping_sub(1)..whole + 3) {
            Some(&[a, b, c, d]) => [a, b, c, d],
            _ => std::array::from_fn(|i| {
                let index = if self.looping {
                    (whole + length + i - 1) % length
                } else {
                    (whole + i).wrapping_sub(1)
                };
                self.frames.get(index).copied().unwrap_or(Frame::ZERO)
            }),
        };
        interpolate_frame(a, b, c, d, (self.cursor - whole as f64) as f32)
            .as_mono()
            .left
    }
}

impl Sound for Voice {
    fn process(&mut self, out: &mut [Frame], dt: f64, _: &Info) {
        out.fill(Frame::ZERO);
        let silent = ((self.wait / dt).round() as usize).min(out.len());
        self.wait = if silent < out.len() {
            0.0
        } else {
            self.wait - silent as f64 * dt
        };

        let target: [f32; 2] = bytemuck::cast(self.shared.gains.load(Relaxed));
        let smoothing = (dt / SMOOTHING_SECONDS).min(1.0) as f32;
        let fade_seconds = f32::from_bits(self.shared.fade_seconds.load(Relaxed));
        let fade = if fade_seconds > 0.0 {
            dt as f32 / fade_seconds
        } else {
            0.0
        };
        self.envelope -= fade * silent as f32;
        let length = self.frames.len() as f64;

        for frame in &mut out[silent..] {
            if self.finished() {
                break;
            }
            self.gains =
                [0, 1].map(|ear| self.gains[ear] + (target[ear] - self.gains[ear]) * smoothing);
            *frame = Frame::new(self.gains[0], self.gains[1]) * (self.sample() * self.envelope);
            self.envelope -= fade;
            self.cursor += self.frames_a_second * dt;
            if self.looping && self.cursor >= length {
                self.cursor %= length;
            }
        }
        // A gain that decays for ever would reach subnormal numbers, which are slow.
        self.gains = self.gains.map(|gain| if gain < 1e-9 { 0.0 } else { gain });
        self.shared.finished.store(self.finished(), Relaxed);
    }

    fn finished(&self) -> bool {
        self.envelope <= 0.0 || self.cursor >= self.frames.len() as f64
    }
}

impl SoundData for Voice {
    type Error = Infallible;
    type Handle = ();

    fn into_sound(self) -> Result<(Box<dyn Sound>, ()), Infallible> {
        Ok((Box::new(self), ()))
    }
}
