//! Sound files.

use std::{fmt, sync::Arc};

/// A sound file's path and contents.
#[derive(Clone)]
pub struct Clip(Arc<Contents>);

struct Contents {
    id: u64,
    path: String,
    bytes: Arc<[u8]>,
    #[cfg(feature = "kira")]
    decoded: kira::sound::static_sound::StaticSoundData,
}

impl Clip {
    /// Decodes a sound file, or says in a designer's words why it cannot be.
    pub(crate) fn decode(path: &str, bytes: Vec<u8>) -> Result<Self, String> {
        let bytes: Arc<[u8]> = bytes.into();
        Ok(Self(Arc::new(Contents {
            id: super::content_id(&[&bytes]),
            path: path.to_owned(),
            #[cfg(feature = "kira")]
            decoded: kira::sound::static_sound::StaticSoundData::from_cursor(std::io::Cursor::new(bytes.clone()))
                .map_err(|error| error.to_string())?,
            bytes,
        })))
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

impl fmt::Debug for Clip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Clip({:?})", self.path())
    }
}
