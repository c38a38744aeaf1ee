//! Text from a file, as it is shown in a message.

/// Longer names are cut short, and get no suggestion.
pub(super) const LONGEST_NAME: usize = 80;

/// Text from a file, made safe to print and put in quotes.
pub(crate) fn quoted(text: &str) -> String {
    format!("\"{}\"", shortened(text))
}

/// A word from a file, made safe to print and put in backticks.
pub(crate) fn ticked(text: &str) -> String {
    format!("`{}`", shortened(text))
}

fn shortened(text: &str) -> String {
    let mut letters = text.chars().map(printable);
    let start: String = letters.by_ref().take(LONGEST_NAME).collect();
    if letters.next().is_some() {
        start + "..."
    } else {
        start
    }
}

/// Keeps a file from sending control codes to a terminal.
pub(super) fn printable(letter: char) -> char {
    if letter.is_control() && letter != '\t' {
        char::REPLACEMENT_CHARACTER
    } else {
        letter
    }
}
