//! Each limit lets its last value through, and names itself at the next.

use std::io::{self, Read};

use flak::Library;
use flak::assets::{AssetSource, Memory};

use crate::{actions, body, clean, fails, game, refused, sprite};

/// `file` puts a value into a file.
#[track_caller]
fn edge(file: impl Fn(&str) -> String, last: &str, next: &str, words: &str) {
    clean(&file(last));
    refused(&file(&format!("§{next}")), words);
}

#[test]
fn numbers_have_upper_limits() {
    let spawn = |field: &'static str| {
        move |value: &str| actions(&format!("Spawn(system: \"spark\", {field}: {value})"))
    };
    edge(spawn("count"), "10000000", "10000001", "at most 10,000,000");
    edge(spawn("rate"), "1000000", "1000000.5", "at most 1,000,000");
    edge(spawn("spread"), "180", "181", "at most 180");
    edge(
        spawn("offset"),
        "(0, 1e6, 0)",
        "(0, 2e6, 0)",
        "at most 1,000,000",
    );
    edge(
        |value| sprite(&format!("capacity: {value}")),
        "10000000",
        "1e20",
        "at most 10,000,000",
    );
    edge(
        |value| body(&format!("restitution: {value}")),
        "1",
        "1.01",
        "at most 1",
    );
    edge(
        |value| {
            game(
                "",
                &format!("(on: Birth(\"mine\"), chance: {value}, then: [])"),
            )
        },
        "1",
        "50",
        "at most 1",
    );
}

#[test]
fn numbers_have_lower_limits() {
    edge(
        |value| actions(&format!("Spawn(system: \"spark\", count: {value})")),
        "0",
        "-1",
        "cannot be negative",
    );
    edge(
        // With no rule on it, so short a life would be warned of.
        |value| {
            let rule = r#"(on: Birth("spark"), then: [])"#;
            format!(r#"(sprites: {{"spark": (lifetime: {value})}}, rules: [{rule}])"#)
        },
        "0.000001",
        "0",
        "more than 0",
    );
    edge(
        |value| sprite(&format!("capacity: {value}")),
        "1",
        "0",
        "at least 1",
    );
    edge(
        |value| body(&format!("shape: Ball(radius: {value})")),
        "0.0001",
        "0.00009",
        "at least 0.0001",
    );
    edge(
        |value| body(&format!("guidance: (goal: Face, max_accel: {value})")),
        "0.001",
        "0",
        "more than 0",
    );
}

#[test]
fn pitch_is_from_a_hundredth_to_a_hundred() {
    let load = |pitch: &str| {
        let text = format!("(sounds: {{\"a\": (file: \"tone.flac\", pitch: {pitch})}})");
        Library::from_source(&crate::fixtures::fixtures().with("fx.ron", text), "fx.ron")
    };
    load("(0.01, 100)").unwrap();
    fails(load("(0.009, 1)"), "at least 0.01");
    fails(load("101"), "at most 100");
}

#[test]
fn numbers_must_be_finite() {
    for number in ["NaN", "inf", "-inf", "1e999"] {
        refused(&sprite(&format!("drag: §{number}")), "finite");
    }
    refused(&sprite("drag: §1e39"), "too large");
}

#[test]
fn lists_and_names_have_limits() {
    let list = |item: &str, length: usize| format!("[{}]", format!("{item},").repeat(length));
    edge(
        |curve| sprite(&format!("grow: {curve}")),
        &list("1", 256),
        &list("1", 257),
        "at most 256",
    );
    refused(&sprite("grow: §[]"), "at least 1");
    edge(
        |all| sprite(&format!("forces: {all}")),
        &list("Vortex(1)", 64),
        &list("Vortex(1)", 65),
        "limit is 64",
    );
    let name = |length: usize| format!("\"{}\"", "a".repeat(length));
    edge(
        |name| format!("(effects: {{{name}: []}})"),
        &name(256),
        &name(257),
        "limit is 256",
    );
    refused("(effects: {§\"\": []})", "empty");
    refused(
        &format!("(include: §{})", name(1_025)),
        "limit is 1024 bytes",
    );
}

#[test]
fn a_file_cannot_be_empty() {
    refused("§", "empty");
    refused("§\n// nothing yet\n", "empty");
    clean("()");
}

#[test]
fn brackets_nest_64_deep() {
    // Three brackets lead to the list of actions, and each `OneOf` adds two.
    let nest = |inner: &str| {
        actions(&format!(
            "{}{inner}{}",
            "OneOf([".repeat(30),
            "])".repeat(30)
        ))
    };
    clean(&nest("Signal(\"x\")"));
    refused(&nest("OneOf(§[Destroy])"), "limit is 64");
    fails(Library::from_ron(&"[".repeat(1_000_000)), "limit is 64");
}

#[test]
fn reading_stops_at_16_mib() {
    struct Endless;
    impl AssetSource for Endless {
        fn open(&self, _: &str) -> io::Result<Box<dyn Read + '_>> {
            Ok(Box::new(io::repeat(b' ')))
        }
    }
    fails(Library::from_source(&Endless, "fx.ron"), "limit is 16 MiB");
    clean(&format!("({})", " ".repeat((16 << 20) - 2)));
}

#[test]
fn a_file_holds_four_million_values() {
    fails(
        Library::from_ron(&format!("(host: [{}])", "1,".repeat(4_000_000))),
        "limit is 4,000,000 values",
    );
}

#[test]
fn files_hold_200_000_definitions() {
    let effects: String = (0..=200_000)
        .map(|index| format!("\"{index}\": [],"))
        .collect();
    fails(
        Library::from_ron(&format!("(effects: {{{effects}}})")),
        "limit is 200,000",
    );
}

#[test]
fn includes_have_limits() {
    let chain = |length: usize| {
        let link = |source: Memory, index| {
            source.with(format!("{index}"), format!("(include: \"{}\")", index + 1))
        };
        Library::from_source(
            &(0..length).fold(Memory::new().with(length.to_string(), "()"), link),
            "0",
        )
    };
    chain(32).unwrap();
    fails(chain(33), "limit is 32");

    let fan = |count: usize, text: &str| {
        let names: Vec<String> = (0..count).map(|index| index.to_string()).collect();
        let root = Memory::new().with("root", format!("(include: {names:?})"));
        Library::from_source(
            &names
                .iter()
                .fold(root, |source, name| source.with(name, text)),
            "root",
        )
    };
    fan(999, "()").unwrap();
    fails(fan(2_000, "()"), "limit is 1,000");
    fails(
        fan(6, &format!("({})", " ".repeat(13 << 20))),
        "limit is 64 MiB",
    );
}
