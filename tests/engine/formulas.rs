//! Variables and formulas: what they come to, when they are worked out, and who sees them.

use flak::glam::Vec3;
use flak::{Error, Library, PlayOptions, Site, Warning, defs};

use crate::rig::{BOTH, Rig, all_near, close, library, near, sheet};

const ORB: &str = r#"bodies: {"orb": (physics: Swept)}"#;

fn signal(formula: &str) -> String {
    format!(r#"Signal(name: "s", value: "{formula}")"#)
}

#[test]
fn arithmetic_is_as_usual() {
    let sums = [
        ("2 + 3 * x ^ 2", 29.0),
        ("-x ^ 2", -9.0),
        ("2 ^ -1", 0.5),
        ("2 ^ 3 ^ 2", 512.0),
        ("10 - x - 1", 6.0),
        ("12 / x / 2", 2.0),
        ("-x * -x + +1", 10.0),
        ("-10 % 360", 350.0),
        ("7 % x", 1.0),
        ("1_000 * .5e-1", 50.0),
        ("sin(30) + cos(-60) + sin(180) + cos(450)", 1.0),
        ("floor(sin(180))", 0.0),
        ("min(x, 2) + max(x, 2) + abs(-x) + sqrt(16)", 12.0),
        ("round(2.5) + floor(-0.5)", 2.0),
        ("clamp(x, 0, 1) + clamp(x, 5, 4)", 5.0),
        (
            "lerp(10, 20, x) + lerp(10, 20, -1) + lerp(0, 8, 0.25)",
            32.0,
        ),
        (
            "(x > 2) + (x >= 3) + (x < 3) + (x <= 2) + (x == 3) + (x != 3)",
            3.0,
        ),
        ("1 + 1 == 2 && !(x > 20) || false", 1.0),
        ("!x + !0 + true", 2.0),
        ("x == 0 && 0 / 0 > 1", 0.0),
    ];
    let actions = sums.map(|(formula, _)| signal(formula)).join(", ");
    let mut rig = Rig::new(&format!(
        r#"vars: {{"x": 3}}, effects: {{"go": [{actions}]}}"#
    ));
    rig.go();
    all_near(&rig.run(1).values(), &sums.map(|sum| sum.1), 1e-6);
    assert_eq!(rig.warnings(), []);
}

#[test]
fn a_wild_result_is_held_or_skipped_and_warns_once() {
    let mut rig = Rig::new(&format!(
        r#"{ORB}, effects: {{"go": [
            Spawn(system: "orb", rate: 60, speed: "sqrt(-1)"), Spawn(system: "orb", lifetime: "1 / 0"),
            Spawn(system: "orb", count: "-5"), Spawn(system: "orb", rate: 9, times: "0.9"), Signal("after")]}}"#
    ));
    rig.go();
    assert_eq!(rig.run(5).counts("orb").born, 1);
    assert_eq!(rig.signals(), ["after"]);
    assert!(
        matches!(rig.warnings(), [Warning::FormulaOutOfLimits { field, .. }, Warning::FormulaNotANumber { formula, .. }]
            if field == "lifetime" && formula == "sqrt(-1)"),
        "{:?}",
        rig.warnings()
    );
}

#[test]
fn the_nearest_value_wins_and_the_game_can_change_its_own_at_any_time() {
    let sections = format!(
        r#"vars: {{"a": 1, "b": 2, "c": 3}}, effects: {{
            "go": [Effect(name: "tell", rate: 60, vars: {{"a": "b + 5", "b": "a"}}), Effect(name: "tell", delay: 0.02)],
            "tell": [{}]}}"#,
        signal("100 * a + 10 * b + c")
    );
    let mut rig = Rig::new(&sections);
    let [a, b, c] = ["a", "b", "c"].map(|name| rig.variable(name).unwrap());
    let play = rig.go_with(PlayOptions::default().var(b, 4));
    assert_eq!(rig.run(1).values(), [913.0]);
    rig.set_default_var(c, 8).unwrap();
    rig.set_default_var(b, 0).unwrap();
    rig.set_var(play, a, 6.0_f32).unwrap();
    rig.reload(library(&sections));
    let mut values = rig.run(1).values();
    values.sort_by(|a, b| a.total_cmp(b));
    assert_eq!(values, [648.0, 913.0, 968.0]);
    assert_eq!(
        [a, b, c].map(|variable| rig.var(play, variable)),
        [Some(6.0), Some(4.0), Some(8.0)]
    );

    assert!(matches!(
        rig.set_var(play, a, f64::NAN),
        Err(Error::NotFinite { .. })
    ));
    assert!(
        rig.play_with("go", Site::default(), PlayOptions::default().var(a, 1e13))
            .is_err()
    );
    assert!(matches!(
        rig.variable("go"),
        Err(Error::UnknownVariable { .. })
    ));
    rig.kill(play);
    assert_eq!(rig.run(1).var(play, a), None);
}

#[test]
fn what_a_spawn_fixes_goes_down_a_chain_of_particles_and_the_play_still_finishes_once() {
    let mut rig = Rig::new(&format!(
        r#"vars: {{"mine": 0}}, bodies: {{"orb": (physics: Swept, lifetime: 0.1)}}, sprites: {{"dot": (lifetime: 0.1)}},
        effects: {{"go": [Spawn(system: "orb", count: 3, vars: {{"mine": "i + 1"}})]}},
        rules: [(on: Timeout("orb"), then: [Spawn(system: "dot", vars: {{"mine": "10 * mine"}})]), (on: Timeout("dot"), then: [{}])]"#,
        signal("mine")
    ));
    let play = rig.go();
    assert_eq!(rig.run(2).stats().effects_alive, 1);
    let mut values = rig.run(20).values();
    values.sort_by(f32::total_cmp);
    assert_eq!(values, [10.0, 20.0, 30.0]);
    assert!(rig.log.iter().all(|event| event.effect == play));
    assert_eq!(rig.of("Finished").len(), 1);
}

#[test]
fn killing_and_dimming_reach_what_has_variables_of_its_own() {
    let mut rig = Rig::new(&format!(
        r#"vars: {{"x": 0}}, {ORB}, effects: {{"go": [Effect(name: "gun", vars: {{"x": 1}})], "gun": [Spawn(system: "orb", rate: 60)]}}"#
    ));
    let play = rig.go();
    rig.run(10).set_intensity(play, 0.0).unwrap();
    assert_eq!(rig.run(10).counts("orb").alive, 10);
    rig.kill(play);
    assert_eq!(rig.run(1).counts("orb").alive, 0);
    assert!(!rig.is_playing(play));
}

#[test]
fn rand_is_fresh_at_each_mention_and_for_each_particle() {
    let mut rig = Rig::new(&format!(
        r#"{ORB}, effects: {{"go": [Spawn(system: "orb", count: 4000, speed: "1 + rand - rand", turn: "rand")]}}"#
    ));
    rig.go();
    let speeds: Vec<f32> = rig
        .run(1)
        .all("orb")
        .iter()
        .map(|orb| orb.velocity.length())
        .collect();
    // The difference of two draws is triangular, with three quarters of it within a half.
    near(speeds.iter().sum::<f32>() / 4000.0, 1.0, 0.03);
    near(
        speeds
            .iter()
            .filter(|&&speed| (speed - 1.0).abs() < 0.5)
            .count() as f64,
        3000.0,
        110.0,
    );
}

#[test]
fn a_rate_is_followed_as_it_changes_and_makes_nothing_at_zero() {
    let mut rig = Rig::new(&format!(
        r#"vars: {{"flow": 0}}, {ORB}, sprites: {{"dot": (lifetime: 9)}},
        effects: {{"go": [Spawn(system: "orb", rate: "flow"), Spawn(system: "dot", rate: "200 * age", duration: "1 + 1")]}}"#
    ));
    let play = rig.go();
    assert_eq!(rig.run(60).counts("orb").born, 0);
    near(rig.counts("dot").born as f64, 100.0, 1.0);
    let flow = rig.variable("flow").unwrap();
    rig.set_var(play, flow, 10).unwrap();
    assert_eq!(rig.run(120).counts("orb").born, 20);
    near(rig.of("Birth")[0].time, 1.0, 1e-9);
    near(rig.counts("dot").born as f64, 400.0, 1.0);
}

#[test]
fn delay_and_times_are_fixed_at_the_start_and_n_counts_repeats() {
    let mut rig = Rig::new(&format!(
        r#"vars: {{"x": 0.29}}, {ORB},
        effects: {{"go": [Spawn(system: "orb", delay: "x", rate: 100, times: "100 * x", when: "n % 2 == 0", speed: "n + 1", twist: 90)]}}"#
    ));
    let play = rig.go();
    let x = rig.run(1).variable("x").unwrap();
    rig.set_var(play, x, 5).unwrap();
    let births = rig.run(120).of("Birth");
    assert_eq!(births.len(), 15);
    near(births[0].time, 0.29, 1e-9);
    close(births[0].velocity, Vec3::NEG_Z, 1e-5);
    near(births[14].velocity.length(), 29.0, 1e-4);
}

#[test]
fn a_rule_knows_its_particles_age_speed_path_and_generation() {
    for physics in BOTH {
        let tell = ["age", "speed", "travelled", "generation"]
            .map(signal)
            .join(", ");
        let mut rig = Rig::new(&format!(
            r#"bodies: {{"orb": (physics: {physics}, shape: Ball(0.1))}},
            effects: {{"go": [Spawn(system: "orb", delay: 0.25, lifetime: 0.5, offset: (3, 0, 0))], "tell": [{tell}]}},
            rules: [
                (on: Timeout("orb"), then: [Spawn(system: "orb", speed: 20)]),
                (on: Birth("orb"), when: "generation == 1", then: [Effect(name: "tell", delay: 0.21)]),
                (on: Collide("orb"), then: [Effect(name: "tell", delay: 0.1), Destroy]),
            ]"#
        ));
        rig.add(sheet(10.0));
        rig.go();
        all_near(
            &rig.run(100).values(),
            &[0.21, 20.0, 4.2, 1.0, 0.595, 20.0, 10.0, 1.0],
            0.01,
        );
    }
}

#[test]
fn health_is_what_is_left_at_that_moment() {
    let mut rig = Rig::new(&format!(
        r#"bodies: {{"ship": (physics: Swept, health: 50)}},
        effects: {{"go": [Spawn("ship")], "hurt": [Within(radius: 1, then: [Damage(15)])], "tell": [{}]}},
        rules: [(on: Birth("ship"), then: [Effect(name: "tell", rate: 10, when: "health < 50")]), (on: Destroy("ship"), then: [Effect(name: "tell", delay: 1)])]"#,
        signal("health")
    ));
    rig.go();
    assert!(rig.run(10).values().is_empty());
    rig.play("hurt", Site::default()).unwrap();
    assert_eq!(rig.run(6).values(), [15.0, 35.0]);
    let ship = rig.only("ship").id.unwrap();
    rig.destroy(ship);
    assert_eq!(rig.run(90).values(), [15.0, 35.0, 35.0]);
}

#[test]
fn when_comes_before_skip_and_chance_may_be_a_formula() {
    let mut rig = Rig::new(&format!(
        r#"bodies: {{"orb": (physics: Swept, shape: Ball(0.5), restitution: 1)}}, effects: {{"go": [Spawn(system: "orb", speed: 10)]}},
        rules: [(on: Collide("orb"), when: "age > 0.2", skip: 1, chance: "age < 0.8", then: [{}])]"#,
        signal("age")
    ));
    rig.add(sheet(1.5));
    rig.add(sheet(-1.502));
    rig.go();
    // It hits at 0.1 s, and every 0.2 s after that.
    all_near(&rig.run(70).values(), &[0.5, 0.7], 0.002);
}

#[test]
fn a_region_and_a_pattern_take_formulas_also_from_rust() {
    let mut all = library(&format!(
        r#"vars: {{"x": 2}}, {ORB}, effects: {{"go": [Spawn(system: "orb", count: 2, from: Shell("x + i"), pattern: Fan(angle: "45 * x"))]}}"#
    ))
    .defs()
    .clone();
    let defs::Action::Spawn(spawn) = &mut all.effects.get_mut("go").unwrap()[0] else {
        unreachable!()
    };
    assert_eq!(spawn.formulas.get("from.radius").unwrap().as_str(), "x + i");
    spawn.formulas.set("speed", "sqrt(x)");
    let text = ron::to_string(&all).unwrap();
    let mut rig = Rig::new(&text[1..text.len() - 1]);
    rig.go();
    let births = rig.run(1).of("Birth");
    all_near(
        &[0, 1].map(|index| births[index].position.length()),
        &[2.0, 3.0],
        1e-5,
    );
    close(births[1].velocity, [1.0, 0.0, -1.0], 1e-5);

    let error = Library::from_ron(&text.replace("from.radius", "from.length")).unwrap_err();
    assert!(
        error.to_string().contains("no number `from.length` here"),
        "{error}"
    );
}

#[test]
fn an_action_that_is_due_at_its_particles_end_still_runs() {
    for physics in BOTH {
        for life in [0.1, 0.5, 1.0 / 3.0, 0.7, 7.3] {
            let mut rig = Rig::new(&format!(
                r#"bodies: {{"orb": (physics: {physics})}}, sprites: {{"dot": (), "mark": ()}},
                effects: {{"go": [Spawn(system: "orb", lifetime: {life}), Spawn(system: "dot", lifetime: {life})], "tell": [Signal("s")]}},
                rules: [(on: Birth(["orb", "dot"]), then: [
                    Effect(name: "tell", delay: {life}), Effect(name: "tell", delay: "{life} + 0.0001"),
                    Spawn(system: "mark", rate: "2 / {life}", times: 3), Spawn(system: "mark", rate: "2 / {life}"),
                ])]"#
            ));
            rig.go();
            rig.run((life * 60.0) as u32 + 70);
            assert_eq!(rig.signals().len(), 2, "{physics}, {life}");
            assert_eq!(rig.counts("mark").born, 2 * (3 + 2), "{physics}, {life}");
            assert_eq!(rig.stats().effects_alive, 0);
        }
    }
}
