//! Printing that, unlike `println!`, does not panic when nobody is listening.

use std::fmt::Display;
use std::io::{Write, stderr, stdout};

use super::Failure;

/// A line of the command's result, on standard output.
pub fn say(text: impl Display) -> Result<(), Failure> {
    writeln!(stdout(), "{text}").map_err(|error| Failure::writing("standard output", error))
}

/// A problem or a remark, on standard error. If that is closed there is nowhere left to complain.
pub fn tell(text: impl Display) {
    writeln!(stderr(), "{text}").ok();
}

/// `1234567` as `1,234,567`.
pub fn grouped(number: u64) -> String {
    indicatif::HumanCount(number).to_string()
}

/// `1 rule`, `2 rules`.
pub fn counted(number: u64, noun: &str) -> String {
    format!(
        "{} {noun}{}",
        grouped(number),
        if number == 1 { "" } else { "s" }
    )
}
