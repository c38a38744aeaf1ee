//! Rewrites a WAV file in its plainest form. The decoder refuses much that editors write and
//! players accept: a wrong total length, a long format chunk, odd tags, and 12 or 20 bits a sample.

const PCM: u16 = 1;
const FLOAT: u16 = 3;
const A_LAW: u16 = 6;
const MU_LAW: u16 = 7;
const EXTENSIBLE: u16 = 0xfffe;
/// The two kinds of ADPCM, which come in blocks of many frames.
const BLOCK_CODECS: [u16; 2] = [2, 0x11];
/// A file that was written to a pipe claims about the greatest length there is, and just ends.
const UNKNOWN_LENGTH: usize = 0x7f00_0000;

/// A WAV file with only a format and samples.
pub(super) struct PlainWav {
    pub bytes: Vec<u8>,
    /// How many frames are sound, if the last block is filled out with more.
    pub frames: Option<usize>,
}

/// `bytes` must start with a WAV file's twelve bytes. An error is the reason.
pub(super) fn plain(bytes: &[u8]) -> Result<PlainWav, &'static str> {
    let is_streamed = number(&bytes[4..]) >= Some(UNKNOWN_LENGTH);
    let mut format = None;
    let mut samples = None;
    let mut frames = None;
    let mut rest = &bytes[12..];
    while let Some((header, after)) = rest.split_at_checked(8)
        && (format.is_none() || samples.is_none())
    {
        let length = number(&header[4..]).unwrap_or_default();
        let body = match after.get(..length) {
            Some(body) => body,
            None if is_streamed || length >= UNKNOWN_LENGTH => after,
            None => return Err("a chunk passes the end of the file"),
        };
        match &header[..4] {
            b"fmt " => format = Some(body),
            b"fact" => frames = number(body),
            b"data" => samples = Some(body),
            _ => {}
        }
        // A chunk of odd length is followed by a zero, which some programs forget.
        rest = match &after[body.len()..] {
            [0, rest @ ..] if length % 2 == 1 => rest,
            [_, rest @ ..] if length % 2 == 1 && starts_with_known_chunk(rest) => rest,
            rest => rest,
        };
    }
    let format = format.filter(|format| format.len() >= 16);
    let format = format.ok_or("it has no format chunk")?;
    let samples = samples.ok_or("it has no data chunk")?;
    let codec = u16::from_le_bytes([format[0], format[1]]);
    let format = plain_format(codec, format);
    let length = |of: usize| (of as u32).to_le_bytes();
    let total = length(20 + format.len() + samples.len());
    let head = [b"RIFF", &total, b"WAVE", b"fmt ", &length(format.len())];
    let data = [b"data", &length(samples.len())];
    let mut bytes = Vec::from_iter(head.into_iter().flatten().copied());
    bytes.extend(format.iter().chain(data.into_iter().flatten()));
    bytes.extend_from_slice(samples);
    Ok(PlainWav {
        bytes,
        frames: frames.filter(|&frames| frames > 0 && BLOCK_CODECS.contains(&codec)),
    })
}

fn number(bytes: &[u8]) -> Option<usize> {
    Some(u32::from_le_bytes(*bytes.first_chunk()?) as usize)
}

fn starts_with_known_chunk(bytes: &[u8]) -> bool {
    let names: [&[u8]; 5] = [b"fmt ", b"fact", b"data", b"LIST", b"JUNK"];
    names.iter().any(|name| bytes.starts_with(name))
}

fn plain_format(codec: u16, format: &[u8]) -> Vec<u8> {
    let mut plain = format.to_vec();
    match codec {
        PCM | FLOAT | A_LAW | MU_LAW => {
            // The last two bytes say that nothing follows.
            plain.truncate(16);
            plain.extend([0, 0]);
            // Samples of an odd size lie in the high bits of whole bytes.
            plain[14] = plain[14].checked_next_multiple_of(8).unwrap_or(0);
        }
        EXTENSIBLE if plain.len() >= 40 => {
            plain.truncate(40);
            plain[16..18].copy_from_slice(&[22, 0]);
        }
        _ => plain.resize(plain.len().next_multiple_of(2), 0),
    }
    plain
}
