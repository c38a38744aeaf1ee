//! Mistakes in formulas and variables, and formulas that have been mangled.

use flak::assets::Memory;
use flak::{Engine, Library, Settings, Site};

/// The problems of a file in which `action` is played, each with the text from its mark on.
fn problems(action: &str, rules: &str) -> Vec<(String, String)> {
    let text = format!(
        r#"(vars: {{"charge": 0}}, sprites: {{"dot": ()}}, bodies: {{"orb": ()}}, effects: {{"e": [{action}]}}, rules: [{rules}])"#
    );
    let found = match Library::from_ron(&text) {
        Ok(library) => library.warnings().to_vec(),
        Err(error) => error.problems().to_vec(),
    };
    let describe = |problem: &flak::Problem| {
        let column = problem.location().unwrap().column;
        let marked = text.chars().skip(column - 1).collect();
        (
            format!("{}; {}", problem.message(), problem.help().unwrap_or("")),
            marked,
        )
    };
    found.iter().map(describe).collect()
}

#[track_caller]
fn assert_one(action: &str, rules: &str, says: &str, at: &str) {
    let found = problems(action, rules);
    assert!(
        matches!(&found[..], [(message, marked)] if message.contains(says) && marked.starts_with(at)),
        "{found:?}"
    );
}

#[test]
fn a_mistake_is_named_and_marked_inside_the_quotes() {
    let long = vec!["1"; 256].join("+");
    let deep = "(".repeat(300);
    for (formula, says, at) in [
        ("2 * chrage", "did you mean `charge`?", "chrage"),
        ("énergie + 1", "vars: {\"énergie\": 0}", "énergie"),
        ("2 * (charge", "never closed", "(charge"),
        ("charge)", "closes nothing", ")\""),
        ("1 + max(1)", "write `max(a, b)`", "max"),
        ("sqrt", "takes one value", "sqrt"),
        ("flor(1)", "did you mean `floor`?", "flor"),
        ("rand()", "no brackets", "rand"),
        ("2 charge", "to multiply", "charge\")"),
        ("0,5", "decimal comma", ",5"),
        ("charge = 1", "`==`", "= 1"),
        ("2 ** 3", "`x ^ 2`", "** 3"),
        ("0 < charge < 1", "cannot be chained", "< 1"),
        ("1 +", "ends where", "+\""),
        ("1 + * 2", "not `*`", "* 2"),
        ("1.2.3", "is no number", "1.2.3"),
        ("1e999", "far too large", "1e999"),
        ("", "is empty", "\"\""),
        ("1 + i", "no meaning here", "i\""),
        ("n", "hand it down", "n\""),
        ("distance", "inside a `Within`", "distance"),
        ("travelled", "no rule leads here", "travelled"),
        ("health", "with `health`", "health"),
        (&format!("{long}+7"), "256 terms", "7"),
        (&deep, "nested too deeply", "("),
    ] {
        assert_one(
            &format!(r#"Signal(name: "s", value: "{formula}")"#),
            "",
            says,
            at,
        );
    }
    assert_eq!(
        problems(&format!(r#"Signal(name: "s", value: "{long}")"#), ""),
        []
    );
}

#[test]
fn a_formula_is_refused_where_it_cannot_stand() {
    for (action, says, at) in [
        (
            r#"Spawn(system: "dot", count: "i")"#,
            "no meaning here",
            "i",
        ),
        (
            r#"Spawn(system: "dot", from: Ball("x"))"#,
            "no variable named `x`",
            "x",
        ),
        (
            r#"Spawn(system: "dot", speed: (1, "charge"))"#,
            "lerp(least, most, rand)",
            "\"charge",
        ),
        (
            r#"Spawn(system: "dot", offset: (0, "charge", 0))"#,
            "takes one number",
            "\"charge",
        ),
        (
            r#"Spawn(system: "dot", vars: {"power": 1})"#,
            "no variable named `power`",
            "1",
        ),
        (
            r#"Spawn(system: "dot", when: charge)"#,
            "write \"charge\"",
            "charge",
        ),
        (r#"Spawn(system: "dot", turn: "n")"#, "always 0", "n"),
        (
            r#"Spawn(system: "dot", side: Other)"#,
            "nothing has been hit",
            "Other",
        ),
        (
            r#"Spawn(system: "dot", rate: "1", per_meter: 1)"#,
            "cannot both",
            "1",
        ),
        (
            r#"Within(radius: 1, then: [Effect("e")])"#,
            "with `fresh`",
            "Effect",
        ),
        (
            r#"Within(radius: 1, fresh: true, then: [Spawn(system: "dot", rate: "1")])"#,
            "would never end",
            "Spawn",
        ),
    ] {
        assert_one(action, "", says, at);
    }
    for action in [
        "Ray(range: 1, then: [])",
        r#"Spawn(system: "dot", delay: 1, aim: Nearest("orb"))"#,
        "Damage(1)",
        "Steer(1)",
    ] {
        assert_one(
            "",
            &format!(r#"(on: Timeout("dot"), then: [{action}])"#),
            "cannot run",
            &action[..3],
        );
    }
}

#[test]
fn an_effect_knows_what_the_places_that_run_it_know() {
    let action = r#"Signal(name: "s", value: "distance + travelled")"#;
    assert_eq!(
        problems(
            action,
            r#"(on: Birth("orb"), then: [Ray(range: 1, then: [Effect("e")])])"#
        ),
        []
    );
    assert_one(
        action,
        r#"(on: Birth("orb"), then: [Effect("e")])"#,
        "`distance`",
        "distance",
    );
}

#[test]
fn files_may_repeat_a_variable_only_with_the_same_default() {
    let load = |vars: &str| {
        let source = Memory::new()
            .with(
                "root.ron",
                format!(r#"(include: "part.ron", vars: {{{vars}}})"#),
            )
            .with("part.ron", r#"(vars: {"power": 1})"#);
        Library::from_source(&source, "root.ron").map_err(|error| error.to_string())
    };
    assert_eq!(
        load(r#""power": 1.0, "more": 2"#)
            .unwrap()
            .defs()
            .vars
            .len(),
        2
    );
    assert!(
        load(r#""power": 2"#)
            .unwrap_err()
            .contains("it is 1 on line 1 of part.ron")
    );
    assert!(load(r#""age": 2"#).unwrap_err().contains("built in"));
    assert!(
        load(r#""my var": 2"#)
            .unwrap_err()
            .contains("letters, digits")
    );
    let many: String = (0..256).map(|n| format!(r#""v{n}": 0,"#)).collect();
    assert!(load(&many).unwrap_err().contains("the limit is 256"));
}

/// Cuts up the formulas of the bundled arena and joins the pieces at random.
#[test]
fn mangled_formulas_are_refused_or_give_finite_particles() {
    let arena = include_str!("../../data/arena.ron");
    let formulas: Vec<&str> = arena
        .split('"')
        .skip(1)
        .step_by(2)
        .filter(|text| text.contains(' '))
        .collect();
    assert!(formulas.len() > 10);
    let mut state = 1_u64;
    let mut below = |count: usize| {
        state = state
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1);
        (state >> 33) as usize % count
    };
    let mut loaded = 0;
    for _ in 0..3000 {
        let mut formula = String::new();
        for _ in 0..=below(3) {
            let words: Vec<&str> = formulas[below(formulas.len())]
                .split_inclusive([' ', '('])
                .collect();
            let start = below(words.len());
            formula.extend(words[start..].iter().take(1 + below(6)).copied());
            formula += ["", "", " / 0", " ^ 999", "-", "é", ")"][below(7)];
        }
        let field = [
            "speed", "count", "rate", "delay", "turn", "scale", "size", "lifetime",
        ][below(8)];
        let text = format!(
            r#"(vars: {{"charge": 0, "level": 1, "jumps": 2, "power": -1}}, bodies: {{"orb": (physics: Swept, capacity: 9)}},
            effects: {{"go": [Spawn(system: "orb", {field}: "{formula}")]}})"#
        );
        let Ok(library) = Library::from_ron(&text) else {
            continue;
        };
        loaded += 1;
        let mut settings = Settings::default().with_threads(1);
        settings.max_actions = 50;
        let mut engine = Engine::new(library, settings).unwrap();
        engine.play("go", Site::default()).unwrap();
        engine.step();
        assert!(
            engine
                .particles("orb")
                .all(|orb| orb.position.is_finite() && orb.size.is_finite()),
            "{text}"
        );
    }
    assert!(loaded > 50, "only {loaded} loaded");
}
