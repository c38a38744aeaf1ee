//! Streams a mix to disk.

use std::fs::File;
use std::io::{self, BufWriter};
use std::path::Path;

use super::SAMPLE_RATE;

/// A WAV's header counts bytes in 32 bits, which allows a little over 6.2 hours.
const MAX_FRAMES: u32 = (u32::MAX - 64) / 4;

/// A 48 kHz, 16-bit, stereo WAV file that is written as the mix is made, so a long run takes no
/// more memory than a short one. Dropping it finishes it, but only [`finish`](Self::finish) reports
/// a failure.
pub struct WavFile(hound::WavWriter<BufWriter<File>>);

impl WavFile {
    /// Creates the file, replacing any that is there.
    pub fn create(path: impl AsRef<Path>) -> io::Result<Self> {
        let sample_format = hound::SampleFormat::Int;
        let spec = hound::WavSpec {
            channels: 2,
            sample_rate: SAMPLE_RATE,
            bits_per_sample: 16,
            sample_format,
        };
        hound::WavWriter::create(path, spec)
            .map(Self)
            .map_err(io_error)
    }

    /// Appends `[left, right]` frames, as [`Audio::mix_until`](super::Audio::mix_until) gives them.
    /// Fails once the file holds the 6.2 hours that the format allows.
    pub fn write(&mut self, frames: impl IntoIterator<Item = [f32; 2]>) -> io::Result<()> {
        for frame in frames {
            if self.0.duration() >= MAX_FRAMES {
                return Err(io::Error::new(
                    io::ErrorKind::FileTooLarge,
                    "a WAV file holds at most 6.2 hours",
                ));
            }
            for sample in frame {
                self.0
                    .write_sample((sample * f32::from(i16::MAX)).round() as i16)
                    .map_err(io_error)?;
            }
        }
        Ok(())
    }

    /// Completes the header and closes the file.
    pub fn finish(self) -> io::Result<()> {
        self.0.finalize().map_err(io_error)
    }
}

impl std::fmt::Debug for WavFile {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "WavFile({} frames)", self.0.duration())
    }
}

fn io_error(error: hound::Error) -> io::Error {
    match error {
        hound::Error::IoError(error) => error,
        other => io::Error::other(other),
    }
}
