//! Sound files.

use std::{fmt, sync::Arc};

/// A sound file's path and contents.
#[derive(Clone)]
pub struct Clip(Arc<ClipData>);

struct ClipData {
    id: u64,
    path: String,
    bytes: Arc<[u8]>,
    #[cfg(feature = "kira")]
    decoded: kira::sound::static_sound::StaticSoundData,
}

impl Clip {
    /// Decodes a sound file, or says in a designer's words why it cannot be.
    pub(crate) fn decode(path: &str, bytes: Vec<u8>) -> Result<Self, String> {
        if !has_sound_header(&bytes) {
            return Err("it is not a WAV, Ogg Vorbis, FLAC or MP3 file".into());
        }
        let bytes: Arc<[u8]> = bytes.into();
        Ok(Self(Arc::new(ClipData {
            id: super::content_id(&[&bytes]),
            path: path.to_owned(),
            #[cfg(feature = "kira")]
            decoded: super::samples::decode(&bytes)?,
            bytes,
        })))
    }

    /// The bytes of memory that it takes.
    pub(crate) fn memory_size(&self) -> usize {
        #[cfg(feature = "kira")]
        return self.bytes().len() + size_of_val(&*self.decoded().frames);
        #[cfg(not(feature = "kira"))]
        self.bytes().len()
    }

    /// A number that changes with the contents: the key for an audio library's cache.
    pub fn id(&self) -> u64 {
        self.0.id
    }

    /// The path that it was read from.
    pub fn path(&self) -> &str {
        &self.0.path
    }

    /// The file as it was read: WAV, Ogg Vorbis, FLAC or MP3.
    pub fn bytes(&self) -> &[u8] {
        &self.0.bytes
    }

    /// At least one frame, all finite, at a sensible sample rate.
    #[cfg(feature = "kira")]
    pub(crate) fn decoded(&self) -> &kira::sound::static_sound::StaticSoundData {
        &self.0.decoded
    }
}

pub(super) fn is_wav(bytes: &[u8]) -> bool {
    bytes.starts_with(b"RIFF") && bytes.get(8..12) == Some(b"WAVE")
}

fn has_sound_header(bytes: &[u8]) -> bool {
    // An MP3 with no tag starts at a frame, whose first eleven bits are set.
    let is_bare_mp3 = matches!(bytes, [0xff, 0xe0..=0xff, ..]);
    is_wav(bytes)
        || is_bare_mp3
        || [&b"OggS"[..], b"fLaC", b"ID3"]
            .iter()
            .any(|magic| bytes.starts_with(magic))
}

impl fmt::Debug for Clip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Clip({:?})", self.path())
    }
}
