//! Explanations of text that is not a token.

use super::fault::Fault;
use super::quoting::ticked;

pub(super) fn lone_backslash() -> Fault {
    Fault::new("a lone backslash cannot stand inside quotes")
        .help("write `/` between folders, or double the backslash")
}

pub(super) fn not_a_number(written: &str) -> Fault {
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
    Fault::new(format!("{} is not a number", ticked(written))).help(help)
}

pub(super) fn unclosed_quote() -> Fault {
    Fault::new("this quote is never closed").help("add the closing `\"` on the same line")
}

/// Explains a character that cannot start a token.
pub(super) fn stray(letter: char) -> Fault {
    let (message, help) = match letter {
        '=' => ("`=` is used where a colon belongs", "write `name: value`"),
        ';' => (
            "a semicolon is used where a comma belongs",
            "write `,` between values",
        ),
        ':' => (
            "`::` is not used in effect files",
            "write the last word alone, such as `Additive`, after one colon",
        ),
        '“' | '”' | '„' | '«' | '»' => (
            "curly quotes cannot mark a name",
            "retype them as straight quotes: \"",
        ),
        '\'' | '‘' | '’' | '`' => (
            "single quotes cannot mark a name",
            "use straight double quotes: \"",
        ),
        '−' | '–' | '—' => ("this dash is not a minus sign", "retype it as `-`"),
        '#' => (
            "`#` cannot stand outside quotes",
            "put a colour in quotes, like \"#ff8800\"; start a comment with `//`",
        ),
        '/' | '*' => (
            "sums and bare paths cannot be read",
            "write the result as a number, or put the path in quotes",
        ),
        '，' | '：' | '（' | '）' => (
            "this is full-width punctuation",
            "retype it as plain `,` `:` `(` or `)`",
        ),
        '<' | '>' => (
            "angle brackets cannot stand here",
            "if a merge left its markers, keep one side and delete them",
        ),
        _ if letter.is_control() => (
            "this does not look like a text file",
            "effect files are plain text, in RON",
        ),
        _ => {
            return Fault::new(format!("{} cannot stand here", ticked(&letter.to_string())))
                .help("remove it");
        }
    };
    Fault::new(message).help(help)
}
