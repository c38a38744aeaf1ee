//! `--effect`.

use serde_json::{Value, json};

use crate::Folder;

const LIBRARY: &str = r#"(
    sprites: {"a": (), "b": ()},
    effects: {
        "staged": [Effect("inner")], "inner": [Spawn(system: "a", speed: 60)], "spare": [Spawn(system: "b", speed: 60)],
    },
    scene: (play: [
        (effect: "staged", time: 3, at: (5, 0, 0), direction: (1, 0, 0)),
        (effect: "staged"),
    ]),
)"#;

/// The name and the rounded position of each particle after one step.
fn first_step(effect: &str) -> Vec<Value> {
    let folder = Folder::new();
    folder.write("a.ron", LIBRARY);
    folder.succeed(&format!("run a.ron --steps 1 --trace t --effect {effect}"));
    let place =
        |line: &Value| [0, 1, 2].map(|i| line["position"][i].as_f64().unwrap().round() as i32);
    let lines = folder.lines("t");
    lines
        .iter()
        .map(|line| json!([line["name"], place(line)]))
        .collect()
}

#[test]
fn an_effect_is_played_at_once_where_the_scene_first_plays_it_or_else_upward() {
    assert_eq!(first_step("staged"), [json!(["a", [6, 0, 0]])]);
    assert_eq!(first_step("inner"), [json!(["a", [6, 0, 0]])]);
    assert_eq!(first_step("spare"), [json!(["b", [0, 1, 0]])]);
}

#[test]
fn an_unknown_effect_is_a_bad_argument_with_a_suggestion() {
    let folder = Folder::new();
    folder.write("a.ron", LIBRARY);
    let outcome = folder.flak("run a.ron --effect spar");
    assert_eq!(outcome.status, Some(2));
    assert!(
        outcome.err.contains("did you mean \"spare\"?"),
        "{}",
        outcome.err
    );
}

#[cfg(feature = "viewer")]
#[test]
fn the_windows_refuse_an_unknown_variable_before_they_open() {
    let folder = Folder::new();
    folder.write("a.ron", r#"(vars: {"power": 1})"#);
    for command in ["view", "edit"] {
        let outcome = folder.flak(&format!("{command} a.ron --var powr=2"));
        assert_eq!(outcome.status, Some(2));
        assert!(
            outcome.err.contains("did you mean \"power\"?"),
            "{}",
            outcome.err
        );
    }
}
