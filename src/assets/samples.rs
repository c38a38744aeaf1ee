//! Decodes a sound file for kira, which would itself decode without bound and accept any numbers.

use std::io::Cursor;
use std::ops::RangeInclusive;
use std::sync::Arc;

use kira::Frame;
use kira::sound::static_sound::{StaticSoundData, StaticSoundSettings};
use symphonia::core::codecs::CodecParameters;
use symphonia::core::errors::Error;
use symphonia::core::formats::TrackType;
use symphonia::core::io::MediaSourceStream;

use super::{clip, downmix, refusal, wav};

/// The longest clip, which is five minutes at 48 kHz.
const MAX_FRAMES: usize = 14_400_000;
const MAX_CHANNELS: usize = 24;
const SAMPLE_RATES: RangeInclusive<u32> = 1_000..=384_000;
/// Files of floats may pass full scale, but not so far that a sum of them overflows.
const MAX_LEVEL: f32 = 1_000.0;
const DAMAGED: &str = "the sound file is damaged or cut short";
const UNREADABLE: &str = "its encoding cannot be read; save it as PCM WAV, Ogg Vorbis, FLAC or MP3";

pub(super) fn decode(bytes: &Arc<[u8]>) -> Result<StaticSoundData, String> {
    let (sample_rate, frames) = super::unless_it_panics(|| any_frames(bytes)).ok_or(DAMAGED)??;
    if frames.is_empty() {
        return Err("it holds no sound".into());
    }
    if !frames
        .iter()
        .all(|frame| frame.left.abs() <= MAX_LEVEL && frame.right.abs() <= MAX_LEVEL)
    {
        return Err("it holds samples that are not finite, or are far beyond full scale".into());
    }
    Ok(StaticSoundData {
        sample_rate,
        frames: frames.into(),
        settings: StaticSoundSettings::default(),
        slice: None,
    })
}

fn any_frames(bytes: &Arc<[u8]>) -> Result<(u32, Vec<Frame>), String> {
    if !clip::is_wav(bytes) {
        return frames(bytes);
    }
    let wav = wav::plain(bytes).map_err(|reason| refusal(DAMAGED, reason))?;
    let (rate, mut frames) = frames(&wav.bytes.into())?;
    frames.truncate(wav.frames.unwrap_or(MAX_FRAMES));
    Ok((rate, frames))
}

fn frames(bytes: &Arc<[u8]>) -> Result<(u32, Vec<Frame>), String> {
    let stream = MediaSourceStream::new(Box::new(Cursor::new(bytes.clone())), Default::default());
    let probed = symphonia::default::get_probe().probe(
        &Default::default(),
        stream,
        Default::default(),
        Default::default(),
    );
    let mut format = probed.map_err(explain)?;
    let track = format.default_track(TrackType::Audio).ok_or(UNREADABLE)?;
    let (id, Some(CodecParameters::Audio(codec))) = (track.id, &track.codec_params) else {
        return Err(UNREADABLE.into());
    };
    let rate = codec
        .sample_rate
        .ok_or_else(|| refusal(DAMAGED, "it has no sample rate"))?;
    if !SAMPLE_RATES.contains(&rate) {
        return Err(format!(
            "its sample rate is {rate} Hz, and the limits are 1,000 and 384,000"
        ));
    }
    if codec
        .channels
        .as_ref()
        .is_some_and(|channels| channels.count() > MAX_CHANNELS)
    {
        return Err(format!(
            "it has too many channels: the limit is {MAX_CHANNELS}"
        ));
    }
    let mut decoder = symphonia::default::get_codecs()
        .make_audio_decoder(codec, &Default::default())
        .map_err(explain)?;

    let mut frames = Vec::new();
    let mut samples = Vec::<f32>::new();
    // A packet takes at least a byte, so this bound only stops a reader that makes no progress.
    for _ in 0..bytes.len() {
        let packet = match format.next_packet() {
            Ok(Some(packet)) if packet.track_id == id => packet,
            Ok(Some(_)) => continue,
            Ok(None) => return Ok((rate, frames)),
            Err(error) => return Err(explain(error)),
        };
        let buffer = decoder.decode(&packet).map_err(explain)?;
        if frames.len() + buffer.frames() > MAX_FRAMES {
            return Err("it is too long: the limit is 14,400,000 samples a channel, or five minutes at 48 kHz".into());
        }
        buffer.copy_to_vec_interleaved(&mut samples);
        let channels = samples.chunks_exact(buffer.num_planes().max(1));
        let gains = downmix::gains(buffer.spec().channels());
        frames.extend(channels.map(|samples| downmix::mix(samples, &gains)));
    }
    Err(DAMAGED.into())
}

fn explain(error: Error) -> String {
    match error {
        Error::Unsupported(reason) => refusal(UNREADABLE, reason),
        Error::DecodeError(reason) => refusal(DAMAGED, reason),
        _ => refusal(DAMAGED, error),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each file is a quarter of a second of a sine at half of full scale, whose squares sum to
    /// 2,000 / 8.
    #[test]
    fn each_compressed_format_gives_the_tone_that_it_holds() {
        let ogg = &include_bytes!("../../tests/files/fixtures/tone.ogg")[..];
        let flac = include_bytes!("../../tests/files/fixtures/tone.flac");
        for bytes in [
            ogg,
            flac,
            include_bytes!("../../tests/files/fixtures/tone.mp3"),
        ] {
            let sound = decode(&bytes.into()).unwrap();
            let energy: f32 = sound
                .frames
                .iter()
                .map(|frame| frame.left * frame.right)
                .sum();
            assert_eq!(sound.sample_rate, 8_000);
            assert!((energy - 250.0).abs() < 30.0, "{energy}");
        }
    }
}
