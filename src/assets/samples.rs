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

    /// A WAV file at 8 kHz. `extra` ends its format chunk, and `before` comes ahead of its data.
    fn wav(head: [u16; 4], extra: &[u8], before: &[u8], data: &[u8]) -> Vec<u8> {
        let [codec, channels, block, bits] = head.map(u16::to_le_bytes);
        let format = [
            &codec[..],
            &channels,
            &8_000u32.to_le_bytes(),
            &[0; 4],
            &block,
            &bits,
            extra,
        ]
        .concat();
        let length = |of: &[u8]| (of.len() as u32).to_le_bytes();
        let body = [
            b"WAVEfmt ",
            &length(&format)[..],
            &format,
            before,
            b"data",
            &length(data),
            data,
        ]
        .concat();
        [b"RIFF", &length(&body)[..], &body].concat()
    }

    fn levels(bytes: Vec<u8>) -> Vec<[f32; 2]> {
        let frames = decode(&bytes.into()).unwrap().frames;
        frames
            .iter()
            .map(|frame| [frame.left, frame.right])
            .collect()
    }

    #[test]
    fn untidy_wav_files_play() {
        let half = 0x4000i16.to_le_bytes();
        let with_length = |length: u32| {
            let mut bytes = wav([1, 1, 2, 16], &[], &[], &half);
            bytes[4..8].copy_from_slice(&length.to_le_bytes());
            bytes
        };
        for bytes in [
            with_length(0),
            with_length(36),
            with_length(46),
            wav([1, 1, 2, 12], &[], &[], &half),
            wav([1, 1, 2, 16], &[2, 0, 0, 0], &[], &half),
            wav(
                [1, 1, 2, 16],
                &[],
                b"LIST\x0c\0\0\0INFOINAM\xff\0\0\0",
                &half,
            ),
            wav([1, 1, 2, 16], &[], b"fact\x08\0\0\0\0\0\0\0\0\0\0\0", &half),
            wav([1, 1, 2, 16], &[], b"note\x01\0\0\0x", &half),
            wav([1, 1, 2, 16], &[], b"note\x01\0\0\0x\0", &half),
        ] {
            assert_eq!(levels(bytes), [[0.5; 2]]);
        }
    }

    /// A block starts with its first sample. At the smallest step, a code of 0 changes nothing.
    #[test]
    fn adpcm_is_decoded_and_ends_where_its_file_says() {
        let block = [0, 0x40, 0, 0, 0, 0, 0, 0];
        let bytes = wav(
            [0x11, 1, 8, 4],
            &[2, 0, 9, 0],
            b"fact\x04\0\0\0\x0c\0\0\0",
            &block.repeat(2),
        );
        assert_eq!(levels(bytes), [[0.5; 2]; 12]);
    }

    #[test]
    fn each_speaker_of_surround_goes_to_its_side() {
        let alone = |speaker| (0..6).map(move |channel| f32::from(channel == speaker));
        let samples: Vec<f32> = (0..6).flat_map(alone).collect();
        let bytes = wav([3, 6, 24, 32], &[], &[], bytemuck::cast_slice(&samples));
        let low = std::f32::consts::FRAC_1_SQRT_2;
        assert_eq!(
            levels(bytes),
            [
                [1., 0.],
                [0., 1.],
                [low, low],
                [low, low],
                [low, 0.],
                [0., low]
            ]
        );
    }

    #[test]
    fn an_mp3_may_have_large_cover_art() {
        let tone = include_bytes!("../../tests/files/fixtures/tone.mp3");
        let sound = tone
            .windows(2)
            .position(|pair| pair[0] == 0xff && pair[1] >= 0xe0);
        // The tag's length has seven bits in each byte, and is 2 MiB. So is its one frame.
        let mut bytes = b"ID3\x03\0\0\x01\0\0\0APIC\0\x1f\xff\xf6\0\0\0image/png\0\x03\0".to_vec();
        bytes.resize(10 + (2 << 20), 7);
        bytes.extend(&tone[sound.unwrap()..]);
        assert_eq!(levels(bytes), levels(tone.to_vec()));
    }

    #[test]
    fn a_refusal_has_the_decoders_reason() {
        let refusal = |head| decode(&wav(head, &[], &[], &[0; 16]).into()).unwrap_err();
        assert!(refusal([1, 1, 8, 64]).contains("bits per sample"));
        assert!(refusal([0x31, 1, 8, 0]).contains("unsupported wave format"));
    }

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
