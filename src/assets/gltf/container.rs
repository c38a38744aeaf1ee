//! Finds the JSON and the binary data: in a GLB file's chunks, in data URIs and in other files.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use super::document::{Document, Header};
use super::{Fetch, damaged};
use crate::syntax::quoted;

const MAX_JSON_VALUES: usize = 1_000_000;

/// Parses the JSON. A GLB file's own buffer is returned with it.
pub(super) fn parse(bytes: &[u8]) -> Result<(Document, Option<&[u8]>), String> {
    let (json, blob) = match bytes {
        [b'g', b'l', b'T', b'F', 1, 0, 0, 0, ..] => return Err(other_version("1")),
        [b'g', b'l', b'T', b'F', ..] => {
            glb_chunks(bytes).ok_or_else(|| damaged("a chunk is missing or passes its end"))?
        }
        _ => (bytes, None),
    };
    let json = json.strip_prefix(b"\xef\xbb\xbf").unwrap_or(json);
    if !json.trim_ascii_start().starts_with(b"{") {
        return Err("it is not a glTF or GLB file".into());
    }
    // Three bytes of JSON can become hundreds in memory.
    let values = json
        .iter()
        .filter(|byte| matches!(byte, b',' | b'{' | b'['));
    if values.count() > MAX_JSON_VALUES {
        return Err("it has too many parts: the limit is 1,000,000 values of JSON".into());
    }
    // Some exporters pad the JSON chunk with zeros in place of spaces.
    let padding = json.iter().rev().take_while(|&&byte| byte == 0).count();
    let json = &json[..json.len() - padding];
    let Header { asset } = serde_json::from_slice(json).map_err(damaged)?;
    match asset.version.split('.').next() {
        Some("2") => Ok((serde_json::from_slice(json).map_err(damaged)?, blob)),
        Some("") => Err("it is not a glTF or GLB file: it has no `asset.version`".into()),
        _ => Err(other_version(&asset.version)),
    }
}

fn other_version(version: &str) -> String {
    let version = quoted(version);
    format!("its version of glTF is {version}; export it as glTF 2")
}

/// The first chunk, which holds the JSON, and the binary one if that follows. Chunks of other
/// kinds are to be ignored.
fn glb_chunks(bytes: &[u8]) -> Option<(&[u8], Option<&[u8]>)> {
    fn chunk(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
        let length = u32::from_le_bytes(*bytes.first_chunk()?);
        bytes.get(8..)?.split_at_checked(length as usize)
    }
    let (json, rest) = chunk(bytes.get(12..)?)?;
    match rest.get(4..8) {
        Some(b"BIN\0") => Some((json, Some(chunk(rest)?.0))),
        _ => Some((json, None)),
    }
}

/// The bytes in a `data:` URI, or in the file that a relative one names.
pub(super) fn read_uri(uri: &str, fetch: Fetch<'_>) -> Result<Vec<u8>, String> {
    let Some(inline) = uri.strip_prefix("data:") else {
        return fetch(&unescape(uri));
    };
    let (_, digits) = inline
        .split_once(";base64,")
        .ok_or_else(|| damaged("a data URI is not in base64"))?;
    STANDARD_NO_PAD
        .decode(digits.trim_end_matches('='))
        .map_err(|error| damaged(format!("in a data URI, {error}")))
}

/// Turns `%20` into a space, and so on.
fn unescape(uri: &str) -> String {
    let mut parts = uri.split('%');
    let mut bytes = parts.next().unwrap_or_default().as_bytes().to_vec();
    for part in parts {
        match part
            .get(..2)
            .and_then(|digits| u8::from_str_radix(digits, 16).ok())
        {
            Some(byte) => bytes.extend([byte].iter().chain(&part.as_bytes()[2..])),
            None => bytes.extend(b"%".iter().chain(part.as_bytes())),
        }
    }
    String::from_utf8_lossy(&bytes).into_owned()
}
