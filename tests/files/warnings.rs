//! What is legal but surely wrong loads, with a warning at its place.

use flak::Library;
use flak::assets::Memory;

use crate::{actions, body, clean, game, says, sprite, unmark};

#[track_caller]
fn warned(marked: &str, words: &str) {
    let (text, place) = unmark(marked);
    let library = Library::from_ron(&text).unwrap();
    let [warning] = library.warnings() else {
        panic!("not one warning: {:#?}", library.warnings())
    };
    assert!(
        warning.is_warning() && says(warning, words),
        "{words:?} is not in:\n{warning}"
    );
    assert_eq!(
        warning.location().map(|at| (at.line, at.column)),
        Some(place),
        "\n{warning}"
    );
}

#[test]
fn an_unknown_layer_or_target() {
    warned(
        &body(r#"layer: "metal", pierce: ["ally", §"metl"]"#),
        r#"did you mean "metal"?"#,
    );
    warned(
        &body(r#"guidance: (goal: Face, target: §"player")"#),
        r#"host: ["player"]"#,
    );
    warned(
        &actions(r#"Blast(radius: 1, impulse: 1, with: §"spark")"#),
        "it is a sprite",
    );
}

#[test]
fn layers_are_known_from_the_host_from_bodies_and_from_props() {
    clean(
        r#"(
        host: "player",
        bodies: {"a": (layer: "junk", ignore: ["player", "a", "junk", "wall", "stone", "enemy"])},
        scene: (props: [(name: "wall", layer: "stone", shape: Ball(1))]),
    )"#,
    );
}

#[test]
fn a_rule_that_never_fires() {
    warned(
        &game("", r#"(on: Timeout(["shell", §"mine"]), then: [])"#),
        "lives for ever",
    );
    warned(
        &game("", r#"(on: Collide(§"spark"), then: [])"#),
        "collide: true",
    );
    warned(&game("", r#"(on: Reach(§"mine"), then: [])"#), "not guided");
    warned(
        &game("", r#"(on: Aligned(§"spark"), then: [])"#),
        "not guided",
    );
    warned(
        &game("", r#"(on: Birth("mine"), skip: §1, then: [])"#),
        "comes once",
    );
    let smoke = r#""smoke": [Spawn(system: "spark", per_meter: 5, times: 2)]"#;
    warned(
        &game(smoke, r#"(on: Timeout("shell"), then: [§Effect("smoke")])"#),
        "a site that moves",
    );
}

#[test]
fn a_field_that_does_nothing_where_it_stands() {
    warned(
        &actions(r#"Spawn(system: "spark", times: §3)"#),
        "without `rate`",
    );
    warned(
        &actions(r#"Spawn(system: "spark", duration: §3)"#),
        "without `rate`",
    );
    warned(
        &body("guidance: (goal: Arrive, lead: §9)"),
        "unless the goal is `Face`",
    );
    warned(&body("physics: Swept, hits_own: §true"), "`Swept`");
    warned(&body("grow: §[1, 2]"), "no `lifetime`");
    warned(&body("layer: §\"enemy\""), "`team`");
    warned(&sprite("restitution: §0.5"), "collide: true");
    warned(&sprite("flipbook: §(columns: 2)"), "`texture`");
    warned("(scene: (props: [(sensor: §true)]))", "no `shape`");
}

#[test]
fn what_would_never_show() {
    warned(
        &sprite("color: §[(1, 0, 0, 0), (0, 1, 0, 0)]"),
        "alpha is always 0",
    );
    warned(&body("color: §(1, 1, 1, 0)"), "alpha is always 0");
    warned(
        &sprite("blend: Additive, color: §\"#000\""),
        "adds no light",
    );
    warned(&sprite("grow: §0"), "`grow` is always 0");
    warned(&sprite("size: §0"), "`size` is 0");
    warned(&sprite("lifetime: §(0.001, 0.01)"), "under one step");
    warned(&sprite("trail: (width: §0)"), "trail never shows");
    clean(&sprite(
        "color: [(0, 0, 0, 1), (1, 1, 1, 0)], blend: Additive, grow: [0, 1, 0]",
    ));
    clean(&sprite("color: \"#000\", lifetime: (0.001, 0.5)"));
}

#[test]
fn a_sprite_may_hide_if_it_is_there_for_its_trail_its_light_or_its_rules() {
    clean(&sprite("color: (1, 1, 1, 0), trail: ()"));
    clean(&sprite("size: 0, light: ()"));
    clean(r#"(sprites: {"a": (size: 0, lifetime: 0.001)}, rules: [(on: Birth("a"), then: [])])"#);
    clean(&body("visible: false, grow: 0"));
    warned(
        &sprite("color: §(1, 1, 1, 0), light: ()"),
        "alpha is always 0",
    );
}

#[test]
fn a_scene_that_plays_nothing_or_prewarms_bodies() {
    let staged = |scene: &str| {
        format!(
            r#"(sprites: {{"spark": ()}}, bodies: {{"shell": ()}}, effects: {{
            "fire": [Spawn("shell")], "gun": [Effect("fire")], "both": [Effect("gun"), Spawn("spark")]}},
            scene: {scene})"#
        )
    };
    warned(&staged("§(gravity: (0, 0, 0))"), "plays nothing");

    warned(
        &staged(r#"(play: [(effect: "gun", prewarm: §2)])"#),
        "nothing for bodies",
    );
    clean(&staged(
        r#"(play: [(effect: "both", prewarm: 2), (effect: "gun")])"#,
    ));
}

#[test]
fn numbers_that_were_likely_meant_otherwise() {
    warned(&sprite("grow: [1, §0,5]"), "decimal point");
    warned(&sprite("color: §(255, 128, 0)"), "1 is full brightness");
    clean(&sprite("grow: [1,0,5], size: (0,5), color: (1,0,0, 1)"));
}

#[test]
fn warnings_follow_the_errors_of_a_file_that_fails() {
    let error = Library::from_ron(&body(r#"ignore: "ghost", mass: 0"#)).unwrap_err();
    assert_eq!(
        error
            .problems()
            .iter()
            .map(flak::Problem::is_warning)
            .collect::<Vec<_>>(),
        [false, true]
    );
}

#[test]
fn a_file_that_is_neither_utf8_nor_utf16() {
    let warnings = |bytes: &[u8]| -> Vec<(String, usize, usize)> {
        let library = Library::from_source(&Memory::new().with("fx.ron", bytes), "fx.ron").unwrap();
        let summarise = |warning: &flak::Problem| {
            assert!(says(warning, "save the file as UTF-8"), "{warning}");
            let at = warning.location().unwrap();
            (warning.message().to_owned(), at.line, at.column)
        };
        library.warnings().iter().map(summarise).collect()
    };
    let warning_at = |outcome: &str, line, column| {
        [(
            format!("this file is not valid UTF-8 or UTF-16, so {outcome}"),
            line,
            column,
        )]
    };
    let lost = "some of its characters are lost";
    let utf16 =
        |units: &[u16]| -> Vec<u8> { units.iter().flat_map(|unit| unit.to_le_bytes()).collect() };
    let valid: Vec<u16> = "\u{feff}()\n// é".encode_utf16().collect();

    assert_eq!(warnings("() // é \u{fffd}".as_bytes()), []);
    assert_eq!(warnings(&utf16(&valid)), []);
    assert_eq!(
        warnings(b"()\r\n// caf\xe9 \xe9"),
        warning_at("it is read as Windows-1252", 2, 7)
    );
    assert_eq!(warnings(b"\xef\xbb\xbf() // \xe9"), warning_at(lost, 1, 7));
    // 0xd800 is the first half of a pair, with no second half.
    assert_eq!(
        warnings(&utf16(&[&valid[..], &[0xd800, 0x20]].concat())),
        warning_at(lost, 2, 5)
    );
}

#[test]
fn a_collide_rule_between_systems_that_never_meet_is_warned_of() {
    let warnings = |own: &str, other: &str, with: &str, more: &str| {
        let text = format!(
            r#"(sprites: {{"spark": (collide: true)}}, bodies: {{"a": ({own}), "b": (layer: "foe", {other})}},
            rules: [(on: Collide({with}, then: [])], {more})"#
        );
        let library = flak::Library::from_ron(&text).unwrap();
        library
            .warnings()
            .iter()
            .map(|warning| warning.message().to_owned())
            .collect::<Vec<_>>()
            .join("\n")
    };
    let swept = "physics: Swept";
    for (own, other, with, why) in [
        (swept, swept, r#""a"), with: "b""#, "both are `Swept`"),
        (swept, swept, r#""a"), with: "foe""#, "both are `Swept`"),
        (r#"ignore: "foe""#, "", r#""b"), with: "a""#, "`ignore`"),
        ("", "", r#""a"), with: "a""#, "one system"),
        ("", swept, r#""spark"), with: "b""#, "sprites pass"),
    ] {
        assert!(warnings(own, other, with, "").contains(why), "{with}");
    }
    for (own, other, with, more) in [
        (swept, "", r#""b"), with: "a""#, ""),
        (
            "physics: Swept, hittable: true",
            swept,
            r#""a"), with: "b""#,
            "",
        ),
        (swept, swept, r#""a"), with: "foe""#, r#"host: ["foe"]"#),
        ("hits_own: true", swept, r#"["a", "b"]), with: "a""#, ""),
    ] {
        assert_eq!(warnings(own, other, with, more), "", "{with}");
    }
}

#[test]
fn a_props_layer_is_a_known_target() {
    let library = flak::Library::from_ron(
        r#"(bodies: {"m": (guidance: (goal: Arrive, target: "foe"))}, scene: (props: [(shape: Ball(1), layer: "foe")]))"#,
    );
    assert_eq!(library.unwrap().warnings(), []);
}
