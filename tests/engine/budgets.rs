//! The budgets for memory and for work.

use flak::glam::Vec3;
use flak::scene::Stage;
use flak::{Library, Settings, Site};

use crate::rig::{Rig, floor, sheet};

const MIB: u64 = 1 << 20;

fn little_memory() -> Settings {
    Settings::default().with_max_memory(4 * MIB)
}

/// A hundredth of the default.
fn little_work() -> Settings {
    Settings::default().with_max_work(2_000_000)
}

/// The names of the settings that the warnings say to raise.
fn limits_named(rig: &Rig) -> Vec<String> {
    let name = |text: String| text.rsplit('`').nth(1).unwrap().replace("Settings::", "");
    rig.warnings()
        .iter()
        .map(|warning| name(warning.to_string()))
        .collect()
}

fn contact_pairs(rig: &Rig) -> usize {
    rig.physics().narrow_phase.contact_pairs().count()
}

#[test]
fn births_past_a_budget_are_held_back_and_the_warning_names_it() {
    for system in [
        r#"sprites: {"p": (lifetime: 9)}"#,
        r#"sprites: {"p": (lifetime: 9, trail: ())}"#,
        r#"bodies: {"p": (physics: Swept)}"#,
        r#"bodies: {"p": (physics: Rigid)}"#,
    ] {
        for (settings, limit) in [(little_memory(), "max_memory"), (little_work(), "max_work")] {
            let mut rig = Rig::with(
                &format!(
                    r#"{system}, effects: {{"go": [Spawn(system: "p", count: 100000, from: Ball(90))]}}"#
                ),
                settings,
            );
            rig.go();
            let counts = rig.run(2).counts("p");
            assert!((100..50_000).contains(&counts.born), "{system} {counts:?}");
            assert_eq!(counts.born + counts.dropped, 100_000);
            assert_eq!(limits_named(&rig), [limit], "{system}");
        }
    }
}

#[test]
fn the_living_use_up_the_work_of_later_births_and_give_it_back_when_they_end() {
    let mut rig = Rig::with(
        r#"bodies: {"p": (physics: Swept)}, effects: {"go": [Spawn(system: "p", count: 1000, rate: 60)]}"#,
        little_work(),
    );
    let flood = rig.go();
    let full = rig.run(30).counts("p").alive;
    assert_eq!(rig.run(30).counts("p").alive, full);
    rig.kill(flood);
    rig.run(1).go();
    assert_eq!(rig.run(1).counts("p").alive, 1000);
}

#[test]
fn a_system_that_has_emptied_gives_its_memory_to_the_next() {
    for (section, fields) in [
        ("sprites", ""),
        ("sprites", "trail: (seconds: 0.01)"),
        ("bodies", "physics: Swept"),
    ] {
        let mut rig = Rig::with(
            &format!(
                r#"{section}: {{"a": (lifetime: 0.05, {fields}), "b": (lifetime: 0.05, {fields})}},
                   effects: {{"go": [Spawn(system: "a", count: 90000), Spawn(system: "b", count: 90000, delay: 0.2),
                                     Spawn(system: "a", count: 90000, delay: 0.4)]}}"#
            ),
            little_memory(),
        );
        rig.go();
        let first = rig.run(1).counts("a").born;
        assert!((1..90_000).contains(&first));
        assert_eq!(rig.run(30).counts("b").born, first, "{section} {fields}");
        assert_eq!(rig.counts("a").born, 2 * first);
    }
}

#[test]
fn trails_that_outlive_their_particles_still_count() {
    let mut rig = Rig::with(
        r#"sprites: {"p": (lifetime: 0.01, trail: (seconds: 99))}, effects: {"go": [Spawn(system: "p", count: 100, rate: 60)]}"#,
        little_memory(),
    );
    rig.go();
    // A trail's 32 points alone take 512 bytes.
    assert!(rig.run(100).counts("p").born * 512 < 2 * MIB);
}

#[test]
fn decoration_that_fills_its_budgets_changes_nothing_for_bodies() {
    let bodies_with = |settings, trail: &str, sprites: u32| {
        let mut rig = Rig::with(
            &format!(
                r#"sprites: {{"s": (lifetime: 9, collide: true)}}, bodies: {{"p": (physics: Swept, lifetime: 0.1, {trail})}},
                   effects: {{"go": [Spawn(system: "s", count: {sprites}, rate: 60), Spawn(system: "p", count: 900, rate: 60, speed: 30, spread: 9)]}},
                   rules: [(on: Collide("p"), then: [Spawn(system: "s", count: {sprites}), Blast(radius: 0.1, impulse: 1)])]"#
            ),
            settings,
        );
        rig.add(sheet(1.0));
        rig.go();
        let places: Vec<Vec3> = rig
            .run(12)
            .all("p")
            .iter()
            .map(|body| body.position)
            .collect();
        (places, rig.counts("p"), rig.hits().len())
    };
    for settings in [little_memory(), little_work()] {
        let plain = bodies_with(settings, "", 0);
        assert!(plain.1.dropped > 0 && plain.2 > 0);
        assert!(bodies_with(settings, "trail: ()", 100_000) == plain);
    }
}

#[test]
fn area_actions_are_held_back_but_every_hit_and_its_signal_comes() {
    let mut rig = Rig::with(
        r#"bodies: {"p": (physics: Swept)}, effects: {"go": [Spawn(system: "p", count: 2000, speed: 120)]},
           rules: [(on: Collide("p"), then: [Blast(radius: 50, impulse: 0.000001), Signal("hit"), Destroy])]"#,
        little_work(),
    );
    rig.add(sheet(1.0));
    rig.go();
    rig.run(1);
    assert_eq!((rig.hits().len(), rig.signals().len()), (2000, 2000));
    assert!((1900..2000).contains(&rig.stats().dropped_actions));
    assert_eq!(limits_named(&rig), ["max_work"]);
}

#[test]
fn a_flood_of_bodies_leaves_room_for_an_area_action() {
    let mut rig = Rig::with(
        r#"bodies: {"p": (physics: Swept), "mine": (physics: Swept)},
           effects: {"go": [Spawn("mine"), Spawn(system: "p", count: 9000, rate: 60)], "find": [Within(radius: 1, with: "mine", then: [Signal("x")])]}"#,
        little_work(),
    );
    rig.go();
    rig.run(20).play("find", Site::default()).unwrap();
    assert_eq!(rig.run(1).signals(), ["x"]);
}

#[test]
fn rigid_bodies_of_many_systems_and_sizes_on_one_spot_make_few_pairs() {
    // Each system is too small to be thinned as a crowd. Together they would make two million
    // pairs, of which the first system makes 4,950.
    let each = |text: fn(usize) -> String| (0..20).map(text).collect::<String>();
    let mut rig = Rig::with(
        &format!(
            r#"bodies: {{{}}}, effects: {{"go": [{}]}}"#,
            each(|index| format!(
                r#""p{index}": (shape: Ball({})),"#,
                [0.02, 0.2, 0.1, 2.0][index % 4]
            )),
            each(|index| format!(r#"Spawn(system: "p{index}", count: 100),"#)),
        ),
        Settings::default().with_max_work(30_000_000),
    );
    rig.go();
    assert!(
        (4950..30_000).contains(&contact_pairs(rig.run(1))),
        "{}",
        contact_pairs(&rig)
    );
    assert_eq!(limits_named(&rig), ["max_work"]);
}

#[test]
fn fragments_that_split_for_ever_stop_at_the_budget() {
    let mut rig = Rig::with(
        r#"bodies: {"p": (hits_own: true)}, effects: {"go": [Spawn(system: "p", count: 20, from: Ball(0.15))]},
           rules: [(on: Collide("p"), then: [Spawn(system: "p", count: 2, speed: 3, spread: 60)])]"#,
        Settings::default().with_max_work(10_000_000),
    )
    .falling();
    rig.add(floor());
    rig.go_at(Site::at(Vec3::Y * 0.3));
    let most = (0..40).map(|_| contact_pairs(rig.run(1))).max().unwrap();
    assert!(most < 30_000, "{most}");
    assert_eq!(limits_named(&rig), ["max_work"]);
}

#[test]
fn what_is_held_back_is_the_same_on_any_threads_and_after_a_restore() {
    let start = |threads| {
        let mut rig = Rig::with(
            r#"sprites: {"s": (lifetime: 0.05, collide: true)},
               bodies: {"p": (physics: Swept, lifetime: (0.02, 0.1)), "r": (hits_own: true, lifetime: 0.04)},
               effects: {"go": [Spawn(system: "r", count: 300, rate: 12, from: Ball(1)), Spawn(system: "s", count: 9000, rate: 30),
                                Spawn(system: "p", count: 9000, rate: 8, speed: 30, spread: 40), Effect(name: "push", rate: 200)],
                         "push": [Blast(radius: 2, impulse: 1)]},
               rules: [(on: Timeout("p"), then: [Blast(radius: 0.3, impulse: 1)])]"#,
            Settings::default()
                .with_max_work(8_000_000)
                .with_max_memory(10 * MIB)
                .with_threads(threads),
        );
        rig.add(sheet(1.0));
        rig.go();
        rig
    };
    let mut rig = start(1);
    let snapshot = rig.run(7).snapshot();
    let end = |rig: &mut Rig| (rig.run(20).state_hash(), rig.stats());
    let first = end(&mut rig);
    assert!(first.1.dropped_actions > 0 && first.1.systems.iter().all(|system| system.born > 0));
    rig.restore(&snapshot);
    assert_eq!(end(&mut rig), first);
    assert_eq!(end(start(3).run(7)), first);
}

#[test]
fn an_update_ends_early_when_its_events_outgrow_the_memory() {
    let file = r#"effects: {"go": [Effect(name: "x", rate: 600000)], "x": [Signal("x")]}"#;
    for (settings, steps) in [(Settings::default(), 6), (little_memory(), 1)] {
        let mut rig = Rig::with(file, settings);
        rig.go();
        assert_eq!(rig.update(0.1).unwrap(), steps);
        assert_eq!(rig.events().len(), 10_000 * steps as usize);
    }
}

#[test]
fn the_defaults_hold_back_nothing_that_a_large_game_does() {
    for (system, count) in [
        (
            r#"sprites: {"p": (capacity: 2000000, blend: Additive)}"#,
            1_400_000,
        ),
        (r#"sprites: {"p": (trail: ())}"#, 100_000),
        (
            r#"bodies: {"p": (physics: Swept, capacity: 250000)}"#,
            250_000,
        ),
        (
            r#"bodies: {"p": (physics: Swept, guidance: (goal: Arrive, flock: (radius: 2)))}"#,
            100_000,
        ),
        (r#"bodies: {"p": (physics: Rigid)}"#, 20_000),
    ] {
        let mut rig = Rig::new(&format!(
            r#"{system}, effects: {{"go": [Spawn(system: "p", count: {count}, from: Ball(50))]}}"#
        ));
        rig.go();
        assert_eq!(
            (rig.run(1).counts("p").alive, rig.warnings()),
            (count, &[][..])
        );
    }
}

#[test]
fn the_bundled_scenes_run_in_half_of_the_default_budgets() {
    let usual = Settings::default();
    let settings = usual
        .with_max_work(usual.max_work / 2)
        .with_max_memory(usual.max_memory / 2);
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/data")).unwrap() {
        let path = entry.unwrap().path();
        if path.is_file() {
            let mut stage = Stage::new(Library::load(&path).unwrap(), settings).unwrap();
            (0..120).for_each(|_| stage.step());
            assert_eq!(stage.engine().warnings(), [], "{path:?}");
        }
    }
}
