//! Effect files, from their bytes to a checked library.
#![allow(clippy::panic, clippy::unwrap_used)]

mod assets;
mod chains;
mod fixtures;
mod formulas;
mod frozen;
mod likeness;
mod limits;
mod manual;
mod mistakes;
mod released;
mod ron_syntax;
mod rust_defs;
mod sources;
mod spellings;
mod warnings;
#[cfg(feature = "watch")]
mod watching;

use std::path::PathBuf;

use flak::{Library, LoadError};

use fixtures::fixture;

fn in_repo(path: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Loads a file that must raise not even a warning.
#[track_caller]
fn clean(text: &str) -> Library {
    let library = Library::from_ron(text).unwrap();
    assert_eq!(library.warnings(), [], "in {text}");
    library
}

/// Asserts that there is exactly one problem, and that its cause or its fix has these words.
#[track_caller]
fn fails(result: Result<Library, LoadError>, words: &str) -> flak::Problem {
    let Err(error) = result else {
        panic!("it loaded, in place of a problem with {words:?}")
    };
    let [problem] = error.problems() else {
        panic!("more than one problem:\n{error}")
    };
    assert!(says(problem, words), "{words:?} is not in:\n{problem}");
    problem.clone()
}

fn says(problem: &flak::Problem, words: &str) -> bool {
    problem.message().contains(words) || problem.help().is_some_and(|help| help.contains(words))
}

/// As [`fails`], for text in which `§` marks the place that the problem must point at.
#[track_caller]
fn refused(marked: &str, words: &str) {
    let (text, place) = unmark(marked);
    let problem = fails(Library::from_ron(&text), words);
    assert_eq!(
        problem.location().map(|at| (at.line, at.column)),
        Some(place),
        "\n{problem}"
    );
}

/// The text without its `§`, and the line and column where that stood.
fn unmark(marked: &str) -> (String, (usize, usize)) {
    let (before, after) = marked.split_once('§').unwrap();
    let column = before.rsplit('\n').next().unwrap().chars().count() + 1;
    (
        format!("{before}{after}"),
        (before.matches('\n').count() + 1, column),
    )
}

fn sprite(fields: &str) -> String {
    format!("(sprites: {{\n\"spark\": ({fields}),\n}})")
}

fn body(fields: &str) -> String {
    format!("(bodies: {{\n\"shell\": ({fields}),\n}})")
}

/// A file with the sprite `spark`, the bodies `shell` and `mine`, and these effects and rules.
fn game(effects: &str, rules: &str) -> String {
    let systems = r#"sprites: {"spark": ()}, bodies: {"shell": (lifetime: 1), "mine": ()}"#;
    format!("({systems},\neffects: {{{effects}}},\nrules: [{rules}])")
}

fn actions(list: &str) -> String {
    game(&format!("\"go\": [{list}]"), "")
}
