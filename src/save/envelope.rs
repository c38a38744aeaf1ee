//! A save as bytes: a signature, a checksum of the rest, a version, and then MessagePack.
//!
//! The first three stay as they are in every version.

use serde::{Deserialize, Serialize};

use super::{Save, SaveError, require};

pub(super) const VERSION: u32 = 1;

const SIGNATURE: &[u8; 8] = b"flaksave";
/// Where the bytes that the checksum covers begin.
const CHECKED: usize = SIGNATURE.len() + 4;
/// More than the format's own nesting, and little enough for any stack.
const MAX_DEPTH: usize = 32;

pub(crate) fn encode(save: &Save) -> Vec<u8> {
    let mut bytes = [&SIGNATURE[..], &[0; 4], &VERSION.to_le_bytes()].concat();
    let written = rmp_serde::encode::write(&mut bytes, save);
    debug_assert!(written.is_ok(), "a `Vec` takes any plain data");
    let checksum = crc32fast::hash(&bytes[CHECKED..]);
    bytes[SIGNATURE.len()..CHECKED].copy_from_slice(&checksum.to_le_bytes());
    bytes
}

pub(crate) fn decode(bytes: &[u8]) -> Result<Save, SaveError> {
    let cut_short = || SaveError::Damaged {
        reason: "it is cut short",
    };
    let rest = bytes.strip_prefix(SIGNATURE).ok_or(SaveError::NotASave)?;
    let (checksum, checked) = rest.split_first_chunk().ok_or_else(cut_short)?;
    let (version, mut body) = checked.split_first_chunk().ok_or_else(cut_short)?;
    require(
        crc32fast::hash(checked) == u32::from_le_bytes(*checksum),
        "its checksum is wrong",
    )?;
    let version = u32::from_le_bytes(*version);
    if version > VERSION {
        return Err(SaveError::Newer { version });
    }
    let mut reader = rmp_serde::Deserializer::new(&mut body);
    reader.set_max_depth(MAX_DEPTH);
    let save = Save::deserialize(&mut reader).ok();
    save.filter(|_| version > 0 && body.is_empty())
        .ok_or(SaveError::Damaged {
            reason: "it is not laid out as its version says",
        })
}

/// A number that changes when the definitions do. It may also change between releases, which only
/// makes a save load as if the files had been edited.
pub(crate) fn fingerprint(defs: &impl Serialize) -> u32 {
    crc32fast::hash(&rmp_serde::to_vec(defs).unwrap_or_default())
}
