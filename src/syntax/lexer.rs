//! Splits text into tokens. The `ron` crate gives the value of any literal that is not plain.

use super::fault::Fault;
use super::hints;
use super::span::Span;

/// The most bytes in a word, a number or a string's value. It bounds the cost of comparing them.
const MAX_LITERAL: usize = 1024;

/// A mistake that stops a file from being parsed.
pub(super) type SyntaxError = (Span, Fault);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum TokenKind {
    Number(f64),
    Text,
    Word,
    Open(char),
    Close(char),
    Comma,
    Colon,
    End,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token {
    pub kind: TokenKind,
    pub span: Span,
}

pub(super) struct Lexer<'a> {
    text: &'a str,
    at: usize,
    /// What to report for the first string that ran past the end of its line. RON allows that, but
    /// if the file then fails to parse, a missing quote is by far the likeliest cause.
    pub open_quote: Option<SyntaxError>,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Self {
        Self {
            text,
            at: 0,
            open_quote: None,
        }
    }

    pub fn next(&mut self) -> Result<Token, SyntaxError> {
        self.skip_trivia()?;
        let rest = self.rest();
        let (kind, length) = match rest.chars().next() {
            None => (TokenKind::End, 0),
            Some(open @ ('(' | '[' | '{')) => (TokenKind::Open(open), 1),
            Some(close @ (')' | ']' | '}')) => (TokenKind::Close(close), 1),
            Some(',') => (TokenKind::Comma, 1),
            Some(':') if !rest.starts_with("::") => (TokenKind::Colon, 1),
            Some('"') => (TokenKind::Text, self.string_length()?),
            Some('r') if rest[1..].trim_start_matches('#').starts_with('"') => {
                (TokenKind::Text, self.raw_string_length()?)
            }
            Some('0'..='9' | '+' | '-' | '.') => self.number()?,
            Some(first) if first.is_alphabetic() || first == '_' => {
                (TokenKind::Word, self.word_length()?)
            }
            Some(other) => return Err((self.span(0, other.len_utf8()), hints::stray(other))),
        };
        let span = self.span(0, length);
        self.at += length;
        Ok(Token { kind, span })
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    /// The span of `length` bytes that starts `offset` bytes ahead.
    fn span(&self, offset: usize, length: usize) -> Span {
        Span::new(self.at + offset, self.at + offset + length)
    }

    /// Moves past white space, comments and headers.
    fn skip_trivia(&mut self) -> Result<(), SyntaxError> {
        loop {
            let rest = self.rest();
            let length = if rest.starts_with("//") {
                prefix_length(rest, |letter| !matches!(letter, '\n' | '\r'))
            } else if rest.starts_with("/*") {
                let unclosed =
                    || Fault::new("this comment is never closed").help("end it with `*/`");
                comment_length(rest).ok_or_else(|| (self.span(0, 2), unclosed()))?
            } else if starts_header(rest) {
                // A header switches on RON's extensions. The reader takes every value with or
                // without them.
                let unclosed = || Fault::new("this header is never closed").help("end it with `]`");
                rest.find(']')
                    .ok_or_else(|| (self.span(0, 1), unclosed()))?
                    + 1
            } else {
                prefix_length(rest, is_blank)
            };
            if length == 0 {
                return Ok(());
            }
            self.at += length;
        }
    }

    fn word_length(&self) -> Result<usize, SyntaxError> {
        let name = self
            .rest()
            .strip_prefix("r#")
            .filter(|name| name.starts_with(is_word_letter));
        let length = match name {
            Some(name) => "r#".len() + prefix_length(name, is_word_letter),
            None => prefix_length(self.rest(), is_word_letter),
        };
        check_length(self.span(0, length), length)?;
        Ok(length)
    }

    fn string_length(&mut self) -> Result<usize, SyntaxError> {
        let mut letters = self.rest().char_indices().skip(1);
        let mut curly_quote = None;
        while let Some((offset, letter)) = letters.next() {
            match letter {
                '"' => return Ok(offset + 1),
                '\\' => drop(letters.next()),
                '“' | '”' => curly_quote = curly_quote.or(Some((offset, letter))),
                '\n' | '\r' if self.open_quote.is_none() => {
                    self.open_quote = Some(self.unclosed(curly_quote))
                }
                _ => {}
            }
        }
        Err(self.unclosed(curly_quote))
    }

    /// The error for a string that does not end. A curly quote in it was probably meant to end it.
    fn unclosed(&self, curly_quote: Option<(usize, char)>) -> SyntaxError {
        match curly_quote {
            Some((offset, letter)) => (self.span(offset, letter.len_utf8()), hints::stray(letter)),
            None => (self.span(0, 1), hints::unclosed_quote()),
        }
    }

    fn raw_string_length(&self) -> Result<usize, SyntaxError> {
        let hashes = prefix_length(&self.rest()[1..], |letter| letter == '#');
        let end = format!("\"{}", "#".repeat(hashes));
        let inside = self.rest()[hashes + 2..]
            .find(&end)
            .ok_or_else(|| (self.span(0, 2), hints::unclosed_quote()))?;
        Ok(hashes + 2 + inside + end.len())
    }

    fn number(&self) -> Result<(TokenKind, usize), SyntaxError> {
        // Units and signs are taken in too, so that the message can explain `2s` or `50%` as a
        // whole.
        let length = prefix_length(self.rest(), |letter| {
            is_word_letter(letter) || "+-.%°".contains(letter)
        });
        let span = self.span(0, length);
        check_length(span, length)?;
        let written = span.of(self.text);
        let number = number_value(written).ok_or_else(|| (span, hints::not_a_number(written)))?;
        Ok((TokenKind::Number(number), length))
    }
}

/// The value of a number, which may have underscores, a base such as `0x`, or a suffix such as
/// `f32`.
fn number_value(written: &str) -> Option<f64> {
    written
        .parse()
        .ok()
        .or_else(|| ron::from_str(written).ok())
        .or_else(|| match ron::from_str(written) {
            Ok(ron::Value::Number(number)) => Some(number.into_f64()),
            _ => None,
        })
}

/// The name that a word token stands for, which leaves out the `r#` of a raw identifier.
pub(super) fn word_value(written: &str) -> &str {
    written.strip_prefix("r#").unwrap_or(written)
}

/// The text that the string token at `span` stands for.
pub(super) fn string_value(text: &str, span: Span) -> Result<String, SyntaxError> {
    let written = span.of(text);
    let value = if let Some(raw) = written.strip_prefix('r') {
        // RON would keep the line ends in a raw string. flak has always read each as a line feed,
        // and files that have loaded must keep their meaning.
        let quoted = raw.trim_matches('#');
        quoted[1..quoted.len() - 1]
            .replace("\r\n", "\n")
            .replace('\r', "\n")
    } else if written.contains('\\') {
        ron::from_str(written).map_err(|_| {
            let is_invalid = |(_, escape): &(Span, &str)| {
                ron::from_str::<String>(&format!("\"{escape}\"")).is_err()
            };
            let culprit = escapes(text, span).find(is_invalid);
            (
                culprit.map_or(span, |(backslash, _)| backslash),
                hints::lone_backslash(),
            )
        })?
    } else {
        written[1..written.len() - 1].to_owned()
    };
    check_length(span, value.len())?;
    Ok(value)
}

/// The first backslash in the string at `span` that escapes neither a backslash nor a quote.
pub(super) fn first_escape(text: &str, span: Span) -> Option<Span> {
    escapes(text, span).next().map(|(backslash, _)| backslash)
}

/// Each backslash in the string at `span` that escapes neither a backslash nor a quote. With it
/// comes the text from there to the next backslash or double quote.
fn escapes(text: &str, span: Span) -> impl Iterator<Item = (Span, &str)> {
    let written = span.of(text);
    let mut letters = written.char_indices();
    std::iter::from_fn(move || {
        loop {
            let (offset, _) = letters.find(|&(_, letter)| letter == '\\')?;
            if !matches!(letters.next(), Some((_, '\\' | '"' | '\''))) {
                let rest = &written[offset..];
                let length = 1 + prefix_length(&rest[1..], |letter| !matches!(letter, '\\' | '"'));
                let start = span.start as usize + offset;
                return Some((Span::new(start, start + 1), &rest[..length]));
            }
        }
    })
}

fn check_length(span: Span, length: usize) -> Result<(), SyntaxError> {
    if length > MAX_LITERAL {
        return Err((
            span,
            Fault::new(format!(
                "this is too long: the limit is {MAX_LITERAL} bytes"
            )),
        ));
    }
    Ok(())
}

/// Whether `text` starts with `#![`, in which RON allows spaces.
fn starts_header(text: &str) -> bool {
    let after_bang = text
        .strip_prefix('#')
        .and_then(|rest| rest.trim_start().strip_prefix('!'));
    after_bang.is_some_and(|rest| rest.trim_start().starts_with('['))
}

/// The length in bytes of the longest start of `text` whose letters are all `wanted`.
fn prefix_length(text: &str, wanted: impl Fn(char) -> bool) -> usize {
    text.find(|letter| !wanted(letter)).unwrap_or(text.len())
}

fn is_word_letter(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// White space includes what web pages and old editors leave behind: spaces of no width, direction
/// marks, byte-order marks and an end-of-file mark.
fn is_blank(letter: char) -> bool {
    letter.is_whitespace()
        || matches!(
            letter,
            '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' | '\u{1a}'
        )
}

/// The length of the block comment that starts `text`, if it is closed. Block comments nest.
fn comment_length(text: &str) -> Option<usize> {
    let mut at = 2;
    let mut depth = 1;
    while depth > 0 {
        (at, depth) = match text.as_bytes().get(at..at + 2)? {
            b"/*" => (at + 2, depth + 1),
            b"*/" => (at + 2, depth - 1),
            _ => (at + 1, depth),
        };
    }
    Some(at)
}
