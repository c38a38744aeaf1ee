//! Each mistake gives one message, at its place, with its cause and its fix.

use flak::Library;
use proptest::prelude::*;

use crate::{actions, body, fails, fixture, game, refused, sprite};

#[test]
fn a_misspelt_field_or_choice_gets_a_suggestion() {
    refused(&sprite("§lifetme: 1"), "did you mean `lifetime`?");
    refused(&sprite("blend: §Addtive"), "did you mean `Additive`?");
    refused(
        &actions(r#"Spawn(§sytem: "spark")"#),
        "did you mean `system`?",
    );
    refused("(§sprite: {})", "did you mean `sprites`?");
}

#[test]
fn a_field_in_the_wrong_place_is_sent_to_the_right_one() {
    refused(&sprite("§speed: 1"), "belongs in the `Spawn`");
    refused(
        &actions(r#"Spawn(system: "spark", §colour: "red")"#),
        "belongs in the sprite or body",
    );
}

#[test]
fn with_nothing_similar_the_choices_are_listed() {
    refused(
        &body("shape: §Torus"),
        "`Ball`, `Box`, `Capsule`, `Hull`, `Mesh`",
    );
    refused(&sprite("flipbook: (§speed: 2)"), "`columns`, `rows`, `fps`");
}

#[test]
fn a_name_that_refers_to_nothing_gets_a_suggestion() {
    refused(
        &actions(r#"Spawn(system: §"sprak")"#),
        r#"did you mean "spark"?"#,
    );
    refused(
        &game(r#""a": [Effect(§"Boom")], "boom": []"#, ""),
        r#"did you mean "boom"?"#,
    );
    refused(
        &game("", r#"(on: Birth(["mine", §"shel"]), then: [])"#),
        r#"did you mean "shell"?"#,
    );
    refused(
        &actions(r#"OneOf([Destroy, Within(radius: 1, then: [Sound(§"x")])])"#),
        "no sound is defined yet",
    );
    refused(&body(r#"sprite: §"glow""#), "no sprite named");
    refused(
        r#"(effects: {"a": []}, scene: (props: [(name: "ship")], play: [(effect: "a", owner: §"shp")]))"#,
        "\"ship\"?",
    );
}

#[test]
fn a_name_of_the_wrong_kind_is_explained() {
    refused(&actions(r#"Spawn(§"go")"#), "is an effect");
    refused(&actions(r#"Effect(§"spark")"#), "is a sprite");
}

#[test]
fn a_missing_or_extra_comma() {
    refused(
        &sprite("size: §1\n drag: 2"),
        "a comma is missing before `drag`",
    );
    refused(&actions("§Destroy Destroy"), "a comma is missing");
    refused(&sprite("size: 1,§, drag: 2"), "a comma too many");
    refused(&sprite("size: 1§; drag: 2"), "semicolon");
}

#[test]
fn a_missing_or_extra_bracket() {
    refused("§(sprites: {}", "not closed");
    refused(
        "(sprites: {\n\"a\": (size: 1\n§})",
        "cannot close the `(` on line 2",
    );
    refused(
        "(sprites: {\n\"a\": (size: 1,\n§\"b\": ()})",
        "`(` on line 2 should have been closed",
    );
    refused(
        "(effects: {\n\"a\": [Destroy,\n§\"b\": []})",
        "`[` on line 2 should have been closed",
    );
    refused(
        "(effects: {\"a\": [\nSignal(name: \"x\",\n§Sound(\"y\")]})",
        "`(` on line 2 should have been closed",
    );
    refused("(host: [])§)", "one closing bracket too many");
    refused(
        r#"(sprites: {"a": §size: 1)})"#,
        "an opening bracket is missing",
    );
    refused("§sprites: {}", "outer brackets");
}

#[test]
fn the_wrong_kind_of_bracket() {
    refused(&sprite("size: §[1, 2]"), "a range goes in round brackets");
    refused(&sprite("grow: §(1, 2)"), "a curve goes in square brackets");
    refused(&sprite("trail: §{seconds: 1}"), "fields in round brackets");
    refused(r#"(sprites: (§"a": ()))"#, "curly brackets");
    refused(r#"(effects: {"a": §Destroy})"#, "even a list of one");
    refused(&body(r#"layer: §("a", "b")"#), "square brackets");
}

#[test]
fn something_else_for_a_colon() {
    refused(&sprite("size §= 1"), "colon");
    refused(&sprite("§size 1"), "a colon is missing");
    refused(&sprite("§spin drag: 1"), "no spaces");
    refused(&sprite("blend: Blend§::Alpha"), "last word alone");
}

#[test]
fn numbers_as_people_write_them_elsewhere() {
    refused(&sprite("size: 0,§5"), "decimal point");
    refused(&sprite("size: §(0,5, 1,5)"), "decimal comma");
    refused(&sprite("capacity: 10,§000"), "thousands");
    refused(&sprite("size: 1, §2"), "in brackets");
    refused(&sprite("size: §1..2"), "(min, max)");
    refused(&sprite("lifetime: §2s"), "leave the unit off");
    refused(&sprite("drag: §50%"), "fraction");
    refused(&sprite("drag: §\"2\""), "remove the quotes");
    refused(&sprite("gravity: §\u{2212}1"), "minus sign");
    refused(&sprite("capacity: §2.5"), "whole number");
    refused(
        &actions(r#"Spawn(system: "spark", count: §1.5)"#),
        "whole number",
    );
}

#[test]
fn wrong_missing_or_needless_quotes() {
    refused("(host: §“a”)", "curly quotes");
    refused("(host: \"a§”,\n)", "curly quotes");
    refused("(host: §'a')", "double quotes");
    refused("(host: §\"a,\n)", "never closed");
    refused("(sprites: {§spark: ()})", "write \"spark\"");
    refused(&sprite("blend: §\"Additive\""), "with no quotes");
    refused(&sprite("color: §#fff"), "put a colour in quotes");
}

#[test]
fn a_lone_backslash_even_where_it_makes_an_escape() {
    refused(&sprite(r#"texture: "art§\dot.png""#), "backslash");
    refused(&sprite(r#"texture: "art§\tile.png""#), "backslash");
}

#[test]
fn anything_given_twice() {
    refused(&sprite("color: \"#fff\", §Colour: \"#000\""), "twice");
    refused(
        "(effects: {\n\"a\": [],\n§\"a\": []})",
        "the first is on line 2",
    );
    refused(
        &game("", r#"(on: Birth(["mine", §"mine"]), then: [])"#),
        "twice",
    );
    refused(
        r#"(sprites: {"a": ()}, bodies: {§"a": ()})"#,
        "share one set of names",
    );
}

#[test]
fn a_required_field_that_is_missing() {
    refused(&body("guidance: §(reach: 1)"), "needs `goal`");
    refused(&body("shape: §Capsule"), "needs `radius` and `length`");
    refused(&game("", r#"§(on: Birth("mine"))"#), "needs `then`");
    refused(r#"(sounds: {"a": §(pitch: 1)})"#, "needs `file`");
    refused(r#"(scene: (play: [§(time: 1)]))"#, "needs `effect`");
}

#[test]
fn values_with_no_names() {
    refused(&body("shape: §Capsule(1, 2)"), "its field's name");
    refused(&actions(r#"Spawn("spark", §count: 3)"#), "name every field");
    refused(&actions(r#"Destroy(§"mine")"#), "takes no values");
}

#[test]
fn ranges_curves_and_colours_that_make_no_sense() {
    refused(&sprite("size: §(2, 1)"), "reversed range");
    refused(&sprite("grow: [(0, 1), §(2, 0)]"), "not in seconds");
    refused(&sprite("grow: [(0.5, 1), §(0.25, 0)]"), "out of order");
    refused(&sprite("grow: [(0, 1), §2]"), "mixes");
    refused(&sprite("color: [\"#fff\", §\"orange\"]"), "not a colour");
    refused(&sprite("color: §(1, 0, 0, 255)"), "alpha");
    refused(&sprite("color: §[1, 0, 0, 1]"), "round brackets");
    refused(
        &actions(r#"Spawn(system: "spark", aim: World(direction: §(0, 0, 0)))"#),
        "cannot be zero",
    );
}

#[test]
fn fields_that_cannot_go_together() {
    refused(
        &actions(r#"Spawn(system: "spark", rate: 1, per_meter: §1)"#),
        "cannot both",
    );
    refused(
        &game("", r#"(on: Birth("mine"), with: §"shell", then: [])"#),
        "only for `Collide`",
    );
    refused(
        &game("", r#"(on: Timeout("shell"), min_speed: §1, then: [])"#),
        "only for `Collide`",
    );
    refused(
        &game("", r#"(on: Collide("mine"), cause: §[Host], then: [])"#),
        "only for `Destroy`",
    );
    refused(&body("shape: §Hull"), "add `model");
    refused(&body("shape: §Mesh"), "only for props");
}

#[test]
fn empty_lists_that_need_an_item() {
    refused(&actions("§OneOf([])"), "empty");
    refused(r#"(sounds: {"a": (file: §[])})"#, "empty");
    refused(
        &game("", "(on: §Birth([]), then: [])"),
        "names no sprite or body",
    );
    refused(
        &game("", r#"(on: Destroy("mine"), cause: §[], then: [])"#),
        "never fire",
    );
}

#[test]
fn a_play_cannot_refer_to_a_name_that_props_share() {
    let props = r#"props: [(name: "p"), (name: "p")]"#;
    refused(
        &format!(
            r#"(effects: {{"a": []}}, scene: ({props}, play: [(effect: "a", target: §"p")]))"#
        ),
        "2 props",
    );
}

#[test]
fn every_problem_after_parsing_comes_at_once_and_in_order() {
    let text = r#"(
        sprites: {"a": (sise: 1, drag: -1), "b": 3},
        effects: {"go": [Spwan("a"), Spawn("b"),
            Spawn("c")]},
        sounds: {"hit": (file: "gone.wav")},
    )"#;
    let error = Library::from_ron(text).unwrap_err();
    let lines: Vec<_> = error
        .problems()
        .iter()
        .map(|problem| problem.location().unwrap().line)
        .collect();
    assert_eq!(lines, [2, 2, 2, 3, 4, 5], "{error}");
}

#[test]
fn a_message_shows_the_place_the_line_and_the_fix() {
    let shown = Library::from_ron("(\n  sprites: {\"é\": (drg: 1)},\n)")
        .unwrap_err()
        .to_string();
    let expected = [
        "error: a sprite has no field `drg`",
        " --> effects.ron:2:19",
        "  |",
        "2 |   sprites: {\"é\": (drg: 1)},",
        "  |                   ^^^",
        "  |",
        "  = help: did you mean `drag`?",
    ];
    assert_eq!(shown, expected.join("\n"));
}

#[test]
fn a_very_long_line_is_cut_but_keeps_its_column() {
    let shown = fails(
        Library::from_ron(&format!("({}hots: [])", " ".repeat(99_998))),
        "`host`",
    )
    .to_string();
    assert!(
        shown.contains("effects.ron:1:100000\n") && shown.len() < 1_000,
        "{shown}"
    );
}

#[test]
fn thousands_of_problems_are_counted_but_not_all_shown() {
    let spawns: String = (0..5_000)
        .map(|index| format!("Spawn(\"nothing{index}\"),\n"))
        .collect();
    let error = Library::from_ron(&actions(&spawns)).unwrap_err();
    let shown = error.to_string();
    assert_eq!(error.problems().len(), 100);
    assert!(shown.len() < 16_000);
    assert!(shown.ends_with(&format!(
        "... and {} more",
        5_000 - shown.matches("error:").count()
    )));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2_000,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_slip_is_located_in_plain_words(at: prop::sample::Index, cut in 0..6_usize, typed in "[\\]\\[(){}:,\"a-cA.0-9\u{1b}é-]{0,3}") {
        let mut text = String::from_utf8(fixture("frozen.ron")).unwrap();
        let start = at.index(text.len() - cut);
        text.replace_range(start..start + cut, &typed);
        if let Err(error) = Library::from_source(&crate::fixtures::fixtures().with("fx.ron", &text), "fx.ron") {
            prop_assert!(error.problems().iter().all(|problem| problem.location().is_some()));
            let shown = error.to_string();
            for jargon in ["f32", "f64", "u32", "Vec", "struct", "enum", "Option", "String", "\u{1b}"] {
                prop_assert!(!shown.contains(jargon), "{shown}");
            }
        }
    }
}
