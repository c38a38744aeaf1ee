//! Text as editors save it.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::fault::Fault;
use super::span::Span;

/// An effect file's text, with its byte-order mark and its own line ends.
#[derive(Debug)]
pub(crate) struct SourceFile {
    /// What messages call it.
    pub name: String,
    pub text: String,
}

impl SourceFile {
    /// Decodes `bytes`. If they are not valid UTF-8 or UTF-16, there is a warning at the first
    /// doubtful character.
    pub(super) fn decode(name: String, bytes: &[u8]) -> (Self, Option<(Span, Fault)>) {
        let encoding = encoding_of(bytes);
        let (text, is_damaged) = encoding.decode_without_bom_handling(bytes);
        let doubt = if encoding == WINDOWS_1252 {
            let letter = text.match_indices(|letter: char| !letter.is_ascii()).next();
            letter.map(|letter| (letter, "so it is read as Windows-1252"))
        } else if is_damaged {
            let letter = text.match_indices(char::REPLACEMENT_CHARACTER).next();
            letter.map(|letter| (letter, "so some of its characters are lost"))
        } else {
            None
        };
        let warning = doubt.map(|((start, letter), outcome)| {
            let fault =
                Fault::warning(format!("this file is not valid UTF-8 or UTF-16, {outcome}"));
            (
                Span::new(start, start + letter.len()),
                fault.help("check this character, and save the file as UTF-8"),
            )
        });
        (
            Self {
                name,
                text: text.into_owned(),
            },
            warning,
        )
    }
}

/// The encoding that a file is read in. Files that have loaded must go on loading, so none of these
/// cases can go.
pub(super) fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    match (Encoding::for_bom(bytes), bytes) {
        (Some((encoding, _)), _) => encoding,
        // A file starts with an ASCII character, so a zero beside it means UTF-16 with no mark.
        (None, [1..=255, 0, ..]) => UTF_16LE,
        (None, [0, 1..=255, ..]) => UTF_16BE,
        (None, _) if str::from_utf8(bytes).is_ok() => UTF_8,
        (None, _) => WINDOWS_1252,
    }
}

/// The text of a file, whether or not it parses.
#[cfg(feature = "cli")]
pub(crate) fn decoded(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    encoding_of(bytes).decode_without_bom_handling(bytes).0
}

/// `text` in the encoding of the file `original`. A character that the encoding lacks can only be
/// in a new string, where its escape means the same.
#[cfg(feature = "cli")]
pub(crate) fn encode_like(original: &[u8], text: &str) -> Vec<u8> {
    match encoding_of(original) {
        encoding if encoding == UTF_8 => text.into(),
        encoding if encoding == UTF_16LE => {
            text.encode_utf16().flat_map(u16::to_le_bytes).collect()
        }
        encoding if encoding == UTF_16BE => {
            text.encode_utf16().flat_map(u16::to_be_bytes).collect()
        }
        encoding => (text.chars())
            .flat_map(
                |letter| match encoding.encode(letter.encode_utf8(&mut [0; 4])) {
                    (bytes, _, false) => bytes.into_owned(),
                    _ => letter.escape_unicode().to_string().into_bytes(),
                },
            )
            .collect(),
    }
}
