//! Splits text into tokens, and explains what cannot be one.

use super::{Fault, Span};
use crate::syntax::ticked;

/// Bytes in a name, a path or a number. It keeps the cost of comparing them bounded.
const MAX_TOKEN: usize = 1024;

/// A mistake that stops a file from being parsed.
pub(super) type Slip = (Span, Fault);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Number,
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
    pub kind: Kind,
    pub span: Span,
}

pub(super) struct Lexer<'a> {
    text: &'a str,
    at: usize,
    /// The text so far, byte for byte, with plain spaces for comments, headers and odd spaces.
    pub plain: String,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, at: 0, plain: String::with_capacity(text.len()) }
    }

    pub fn next(&mut self) -> Result<Token, Slip> {
        self.skip_blanks()?;
        let rest = self.rest();
        let (kind, length) = match rest.chars().next() {
            None => (Kind::End, 0),
            Some(open @ ('(' | '[' | '{')) => (Kind::Open(open), 1),
            Some(close @ (')' | ']' | '}')) => (Kind::Close(close), 1),
            Some(',') => (Kind::Comma, 1),
            Some(':') if !rest.starts_with("::") => (Kind::Colon, 1),
            Some('"') => (Kind::Text, self.text_length()?),
            Some('r') if rest[1..].trim_start_matches('#').starts_with('"') => (Kind::Text, self.raw_text_length()?),
            Some('0'..='9' | '+' | '-' | '.') => (Kind::Number, self.number_length()?),
            Some(first) if first.is_alphabetic() || first == '_' => (Kind::Word, run(rest, is_word_letter)),
            Some(other) => return Err(self.slip(0, other.len_utf8(), stray(other))),
        };
        if length > MAX_TOKEN {
            return Err(self.slip(0, length, Fault::new(format!("this is too long: the limit is {MAX_TOKEN} bytes"))));
        }
        let span = Span::new(self.at, self.at + length);
        self.plain.push_str(&rest[..length]);
        self.at += length;
        Ok(Token { kind, span })
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn slip(&self, offset: usize, length: usize, fault: Fault) -> Slip {
        (Span::new(self.at + offset, self.at + offset + length), fault)
    }

    fn skip_blanks(&mut self) -> Result<(), Slip> {
        loop {
            let rest = self.rest();
            let length = if rest.starts_with("//") {
                run(rest, |letter| letter != '\n')
            } else if rest.starts_with("/*") {
                let unclosed = || self.slip(0, 2, Fault::new("this comment is never closed").help("end it with `*/`"));
                comment_length(rest).ok_or_else(unclosed)?
            } else if rest.starts_with("#![") {
                // RON's headers switch on extensions, and those that matter here are always on.
                let unclosed = || self.slip(0, 3, Fault::new("this header is never closed").help("end it with `]`"));
                rest.find(']').ok_or_else(unclosed)? + 1
            } else {
                run(rest, is_blank)
            };
            if length == 0 {
                return Ok(());
            }
            self.plain.extend(std::iter::repeat_n(' ', length));
            self.at += length;
        }
    }

    fn text_length(&self) -> Result<usize, Slip> {
        let mut letters = self.rest().char_indices().skip(1);
        let mut curly = None;
        while let Some((offset, letter)) = letters.next() {
            match letter {
                '"' => return Ok(offset + 1),
                '\n' => break,
                '“' | '”' => curly = curly.or(Some((offset, letter))),
                '\\' if self.rest()[offset..].starts_with("\\u{") => {}
                // `\t` and `\n` are refused too: in "sounds\thud.wav" nobody means a tab.
                '\\' if !matches!(letters.next(), Some((_, '\\' | '"' | '\''))) => {
                    let fault = Fault::new("a lone backslash cannot stand inside quotes");
                    return Err(self.slip(offset, 1, fault.help("write `/` between folders, or double the backslash")));
                }
                _ => {}
            }
        }
        Err(match curly {
            Some((offset, letter)) => self.slip(offset, letter.len_utf8(), stray(letter)),
            None => self.slip(0, 1, unclosed_quote()),
        })
    }

    fn raw_text_length(&self) -> Result<usize, Slip> {
        let hashes = run(&self.rest()[1..], |letter| letter == '#');
        let end = format!("\"{}", "#".repeat(hashes));
        let inside = self.rest()[hashes + 2..].find(&end).ok_or_else(|| self.slip(0, 2, unclosed_quote()))?;
        Ok(hashes + 2 + inside + end.len())
    }

    fn number_length(&self) -> Result<usize, Slip> {
        let length = run(self.rest(), |letter| is_word_letter(letter) || "+-.%°".contains(letter));
        let written = &self.rest()[..length];
        if written.parse::<f64>().is_ok() || written.replace('_', "").parse::<f64>().is_ok() {
            return Ok(length);
        }
        let digits = written.trim_end_matches(|letter: char| !letter.is_ascii_digit());
        let help = if written.contains("..") || written.trim_start_matches('-').contains('-') {
            "a range is written `(min, max)`"
        } else if written.ends_with('%') {
            "write a share as a fraction: 0.5 for 50%"
        } else if digits.parse::<f64>().is_ok() {
            "leave the unit off: numbers are in metres, seconds, kilograms and degrees"
        } else {
            "write numbers like 2, -0.5 or 1e3, and put names in double quotes"
        };
        Err(self.slip(0, length, Fault::new(format!("{} is not a number", ticked(written))).help(help)))
    }
}

/// The bytes at the start of `text` whose letters are `wanted`.
fn run(text: &str, wanted: impl Fn(char) -> bool) -> usize {
    text.find(|letter| !wanted(letter)).unwrap_or(text.len())
}

fn is_word_letter(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// Counts what web pages and old editors leave behind: spaces of no width, direction marks, an end-of-file mark.
fn is_blank(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' | '\u{1a}')
}

/// Block comments nest.
fn comment_length(text: &str) -> Option<usize> {
    let (mut at, mut depth) = (2, 1);
    while depth > 0 {
        (at, depth) = match text.as_bytes().get(at..at + 2)? {
            b"/*" => (at + 2, depth + 1),
            b"*/" => (at + 2, depth - 1),
            _ => (at + 1, depth),
        };
    }
    Some(at)
}

fn unclosed_quote() -> Fault {
    Fault::new("this quote is never closed").help("add the closing `\"` on the same line")
}

fn stray(letter: char) -> Fault {
    let (message, help) = match letter {
        '=' => ("`=` is used where a colon belongs", "write `name: value`"),
        ';' => ("a semicolon is used where a comma belongs", "write `,` between values"),
        ':' => ("`::` is not used in effect files", "write the last word alone, such as `Additive`, after one colon"),
        '“' | '”' | '„' | '«' | '»' => {
            ("curly quotes cannot mark a name", "retype them as straight quotes: \"")
        }
        '\'' | '‘' | '’' | '`' => ("single quotes cannot mark a name", "use straight double quotes: \""),
        '−' | '–' | '—' => ("this dash is not a minus sign", "retype it as `-`"),
        '#' => {
            ("`#` cannot stand outside quotes", "put a colour in quotes, like \"#ff8800\"; start a comment with `//`")
        }
        '/' | '*' => ("sums and bare paths cannot be read", "write the result as a number, or put the path in quotes"),
        '，' | '：' | '（' | '）' => ("this is full-width punctuation", "retype it as plain `,` `:` `(` or `)`"),
        '<' | '>' => ("angle brackets cannot stand here", "if a merge left its markers, keep one side and delete them"),
        _ if letter.is_control() => ("this does not look like a text file", "effect files are plain text, in RON"),
        _ => return Fault::new(format!("{} cannot stand here", ticked(&letter.to_string()))).help("remove it"),
    };
    Fault::new(message).help(help)
}
