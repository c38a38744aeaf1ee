//! Chains that cannot end are refused with their path, and those that can are not.

use flak::Library;

use crate::{clean, fails, game, refused};

#[test]
fn an_effect_cannot_contain_itself() {
    refused(&game(r#""a": [§Effect("a")]"#, ""), r#""a" -> "a""#);
    let through =
        r#""a": [Effect("b")], "b": [OneOf([Effect("c")])], "c": [§Effect(name: "a", delay: 1)]"#;
    refused(&game(through, ""), r#""a" -> "b" -> "c" -> "a""#);
}

#[test]
fn an_effect_may_be_reached_twice() {
    clean(&game(
        r#""a": [Effect("b"), Effect("c")], "b": [Effect("c")], "c": [Signal("x")]"#,
        "",
    ));
}

/// Effects `e0` to `e{length - 1}`, each of which runs the next `times` times.
fn ladder(length: usize, times: usize) -> String {
    let rung = |index| {
        format!(
            "\"e{}\": [{}],",
            index - 1,
            format!("Effect(\"e{index}\"),").repeat(times)
        )
    };
    game(
        &format!(
            "{}\"e{}\": []",
            (1..length).map(rung).collect::<String>(),
            length - 1
        ),
        "",
    )
}

#[test]
fn effects_nest_64_deep() {
    clean(&ladder(64, 1));
    fails(Library::from_ron(&ladder(65, 1)), "limit is 64");
    fails(Library::from_ron(&ladder(50_000, 1)), "limit is 64");
}

#[test]
fn an_effect_expands_to_10_000_actions() {
    clean(&ladder(5, 10));
    fails(
        Library::from_ron(&ladder(5, 11)),
        "14,641 actions, and the limit is 10,000",
    );
    fails(Library::from_ron(&ladder(60, 2)), "16,384 actions");
}

#[test]
fn a_birth_cannot_lead_straight_to_another_of_its_system() {
    refused(
        &game("", r#"(on: Birth("spark"), then: [§Spawn("spark")])"#),
        r#"Birth("spark") -> Birth("spark")"#,
    );
    let rules = r#"(on: Birth("shell"), then: [§Effect("lay")]), (on: Birth("mine"), then: [Spawn("shell")])"#;
    let path = r#"Birth("shell") -> Effect("lay") -> Birth("mine") -> Birth("shell")"#;
    refused(
        &game(r#""lay": [Spawn(system: "mine", rate: 1)]"#, rules),
        path,
    );
}

#[test]
fn nor_by_way_of_its_end() {
    let rules = r#"(on: Birth("mine"), then: [Effect("end")]), (on: Destroy("mine"), then: [§Spawn("mine")])"#;
    refused(
        &game(r#""end": [Destroy]"#, rules),
        r#"Destroy("mine") -> Birth("mine") -> Destroy("mine")"#,
    );
    clean(&game(
        r#""end": [Destroy]"#,
        &rules
            .replace("§", "")
            .replace("Destroy(\"mine\"),", "Destroy(\"mine\"), cause: Host,"),
    ));
}

#[test]
fn nor_by_replacing_the_oldest() {
    let rule = r#"rules: [(on: Destroy("a"), cause: [Replaced], then: [§Spawn("a")])]"#;
    refused(
        &format!(r#"(sprites: {{"a": (overflow: ReplaceOldest)}}, {rule})"#),
        "never end",
    );
}

#[test]
fn a_generation_limit_or_a_delay_ends_a_chain() {
    clean(&game(
        "",
        r#"(on: Birth("spark"), max_generation: 3, then: [Spawn("spark")])"#,
    ));
    clean(&game(
        "",
        r#"(on: Birth("spark"), then: [Spawn(system: "spark", delay: 0.1)])"#,
    ));
    clean(&game(
        r#""a": [Spawn("spark")]"#,
        r#"(on: Birth("spark"), then: [Effect(name: "a", delay: 0.1)])"#,
    ));
    clean(&game(
        "",
        r#"(on: Destroy("spark"), then: [Spawn("spark")])"#,
    ));
}

#[test]
fn a_rule_for_two_systems_does_not_join_their_chains() {
    clean(&game(
        "",
        r#"(on: Birth(["shell", "mine"]), then: [Spawn("spark")])"#,
    ));
}

#[test]
fn mines_may_set_each_other_off() {
    clean(&game(
        "",
        r#"(on: Destroy("mine"), then: [Within(radius: 3, with: "mine", then: [Destroy])])"#,
    ));
}

#[test]
fn a_lasting_action_that_stays_put_needs_an_end() {
    let after = |trigger: &str, action: &str| {
        game("", &format!("(on: {trigger}(\"shell\"), then: [{action}])"))
    };
    for trigger in ["Collide", "Timeout", "Destroy"] {
        refused(
            &after(trigger, r#"§Spawn(system: "spark", rate: 5)"#),
            "`times` or `duration`",
        );
        clean(&after(
            trigger,
            r#"Spawn(system: "spark", rate: 5, times: 2)"#,
        ));
        clean(&after(
            trigger,
            r#"Spawn(system: "spark", rate: 5, duration: 2)"#,
        ));
    }
    refused(
        &after("Timeout", r#"§Spawn(system: "spark", per_meter: 5)"#),
        "never end",
    );
    clean(&after("Birth", r#"Spawn(system: "spark", rate: 5)"#));
    refused(
        &after(
            "Birth",
            r#"Within(radius: 1, then: [§Spawn(system: "spark", rate: 5)])"#,
        ),
        "inside `Within`",
    );
}

#[test]
fn an_endless_action_is_found_through_effects() {
    let effects = r#""a": [Effect("b")], "b": [Spawn(system: "spark", rate: 5)]"#;
    clean(&game(effects, ""));
    refused(
        &game(effects, r#"(on: Timeout("shell"), then: [§Effect("a")])"#),
        r#"in the effect "a" -> "b""#,
    );
}

#[test]
fn a_looping_sound_needs_a_particle_to_end_with() {
    let load = |trigger: &str| {
        let sound = r#"sounds: {"hum": (file: "tone.flac", looping: true)}"#;
        let text = format!(
            r#"({sound}, sprites: {{"a": ()}}, rules: [(on: {trigger}("a"), then: [Sound("hum")])])"#
        );
        Library::from_source(&crate::fixtures::fixtures().with("fx.ron", text), "fx.ron")
    };
    load("Birth").unwrap();
    fails(load("Timeout"), "would never end");
}

#[test]
fn a_sprite_cannot_affect_bodies() {
    for action in [
        r#"Spawn("mine")"#,
        "Blast(radius: 1, impulse: 1)",
        "Within(radius: 1, then: [])",
    ] {
        refused(
            &game(
                "",
                &format!(r#"(on: Timeout(["shell", "spark"]), then: [§{action}])"#),
            ),
            "decoration",
        );
        let effect = format!(r#""a": [OneOf([{action}])]"#);
        refused(
            &game(&effect, r#"(on: Timeout("spark"), then: [§Effect("a")])"#),
            r#"in the effect "a""#,
        );
    }
}
