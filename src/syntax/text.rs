//! Text as editors save it.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::Span;

/// An effect file's text, with `\n` line ends.
#[derive(Debug)]
pub(crate) struct SourceFile {
    /// What messages call it.
    pub name: String,
    pub text: String,
}

impl SourceFile {
    pub fn decode(name: String, bytes: &[u8]) -> Self {
        let text = match (Encoding::for_bom(bytes), bytes) {
            (Some((encoding, _)), _) => encoding.decode(bytes).0,
            // A file starts with an ASCII character, so a zero beside it means UTF-16 with no mark.
            (None, [1..=255, 0, ..]) => UTF_16LE.decode(bytes).0,
            (None, [0, 1..=255, ..]) => UTF_16BE.decode(bytes).0,
            (None, _) => std::str::from_utf8(bytes).map_or_else(|_| WINDOWS_1252.decode(bytes).0, Cow::Borrowed),
        };
        let text = if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.into_owned() };
        Self { name, text }
    }

    /// The line on which `span` starts, from 1.
    pub fn line(&self, span: Span) -> usize {
        span.line(&self.text)
    }
}
