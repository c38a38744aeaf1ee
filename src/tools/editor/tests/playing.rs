//! What the preview plays.

use super::*;
use crate::tools::scene::Stage;

fn hash(driver: &mut Driver) -> u64 {
    driver.editor().preview.timeline.stage.engine().state_hash()
}

/// The state of `--effect fountain` after so many steps.
fn fresh_hash(text: &str, steps: u32) -> u64 {
    let library = Library::from_ron(text).unwrap();
    let mut stage = Stage::with_effect(library, Settings::default(), "fountain").unwrap();
    (0..steps).for_each(|_| stage.step());
    stage.engine().state_hash()
}

#[test]
fn after_a_change_from_either_side_the_picture_is_the_files_at_that_moment() {
    let mut driver = Driver::new(FILE);
    driver.pause_at(1.25);
    driver.click(["Spawn drop  10/s"]);
    driver.type_in("effects.fountain.0.rate", "30");
    driver.settle();
    let edited = FILE.replace("rate: 10", "rate: 30");
    assert_eq!(hash(&mut driver), fresh_hash(&edited, 75));

    fs::write(driver.path(), FILE.replace("count: 3", "count: 7")).unwrap();
    driver.harness.event(Event::WindowFocused(true));
    driver.settle();
    assert_eq!(
        hash(&mut driver),
        fresh_hash(&edited.replace("count: 3", "count: 7"), 75)
    );
}

#[test]
fn mute_and_solo_change_the_picture_and_not_the_file() {
    let text = FILE.replace(
        r#"Spawn(system: "mist", count: 3, delay: 0.5),"#,
        r#"Spawn("mist"), Spawn(system: "drop", count: 100),"#,
    );
    let mut driver = Driver::new(&text);
    driver.pause_at(0.45);
    assert_eq!(driver.alive("drop"), 105);
    driver.click(["Spawn drop  ×100", "Mute effects.fountain.2"]);
    driver.settle();
    assert_eq!(driver.alive("drop"), 5);
    driver.click(["Mute effects.fountain.2", "Solo effects.fountain.2"]);
    driver.settle();
    assert_eq!(driver.alive("drop"), 100);
    assert_eq!(driver.editor().preview.hidden, ["mist"]);
    assert!(driver.has("Saved"));
}

#[test]
fn the_loop_keeps_to_its_range_and_keeps_what_was_fired_and_stopped() {
    let mut driver = Driver::new(FILE);
    driver.pause_at(0.25);
    let place = driver.find("Picture").lerp_inside([0.8, 0.8]);
    driver.harness.hover_at(place);
    for pressed in [true, false, true, false] {
        driver.press(place, PointerButton::Primary, pressed);
    }
    driver.pause_at(0.45);
    driver.click(["Stop"]);
    driver.settle();
    let second = driver.find("Time").width() / driver.editor().preview.length as f32;
    driver.drag("Loop end", [-3.0 * second, 0.0]);
    assert_eq!(driver.editor().preview.range, Some([0.0, 1.0]));

    driver.click(["Play"]);
    let preview = &mut driver.editor().preview;
    let mut laps = 0;
    while laps < 2 || preview.timeline.position() != 54 {
        let before = preview.time();
        preview.advance(1.0 / 60.0, false);
        laps += u32::from(preview.time() < before);
        assert!(preview.time() <= 1.0);
    }
    // By 0.9 s: 5 from the emitter before it was stopped, and 7 from the one fired at 0.25 s.
    assert_eq!(driver.alive("drop"), 12);
}

#[test]
fn an_emitter_that_is_swung_or_dragged_leaves_a_path_and_a_still_one_says_why_not() {
    let mut driver = Driver::new(&FILE.replace("rate: 10", "per_meter: 10"));
    driver.click(["drop"]);
    assert!(driver.says("the emitter stands still"));
    driver.shoot("unseen");
    driver.click(["Swing"]);
    // In half a second it has gone 1.5 m.
    driver.pause_at(0.5);
    assert!(
        (14..=16).contains(&driver.alive("drop")),
        "{}",
        driver.alive("drop")
    );
    driver.click(["Swing"]);
    driver.settle();
    let still = driver.alive("drop");
    driver.drag("Handle Emitter", [150.0, 0.0]);
    assert!(driver.alive("drop") > still + 3 && driver.has("Saved"));
}

#[test]
fn a_system_that_shows_nothing_says_why_and_costs_are_counted() {
    let mut driver = Driver::new(
        r#"(
            sprites: {"ghost": (color: (1, 1, 1, 0)), "spark": (), "blink": (lifetime: 0.001)},
            bodies: {"shot": (lifetime: 1)},
            effects: {"gun": [Spawn(system: "shot", speed: 5), Spawn(system: "ghost", count: 7), Spawn("blink")]},
            rules: [(on: Collide("shot"), then: [Spawn("spark")])],
        )"#,
    );
    for (system, reason) in [
        ("spark", "waits for Collide of \"shot\""),
        ("ghost", "clear or has no size"),
        ("blink", "longer lifetime"),
    ] {
        driver.click([system]);
        assert!(driver.says(reason), "{system}");
    }
    driver.click(["shot"]);
    assert!(!driver.says("shows nothing"));
    driver.pause_at(0.5);
    driver.click(["Cost", "Daylight", "Figure", "Bloom"]);
    driver.shoot("costs");
    let studio = driver.editor().shown.studio;
    assert!(studio.daylight && studio.figure && !studio.bloom);
    driver.click(["Cost of ghost"]);
    assert_eq!(driver.editor().selection, Address::parse("sprites.ghost"));
}

#[test]
fn a_variable_from_the_command_line_is_the_default_through_edits() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("fx.ron"), FILE).unwrap();
    let mut driver = Driver::open_with(folder, &[("power".to_owned(), 3.0)]);
    driver.click(["splash"]);
    driver.pause_at(0.5);
    assert_eq!(driver.alive("drop"), 12);
    driver.click(["Open effects.splash.0"]);
    driver.type_in(
        "effects.splash.0.count",
        "power + power + power + power + power",
    );
    driver.settle();
    assert_eq!(driver.alive("drop"), 15);
}

#[test]
fn cull_counts_from_the_editors_camera_and_not_the_scenes() {
    let mut driver = Driver::new(
        r#"(
            sprites: {"dust": (cull: 6, size: 0.5)},
            effects: {"puff": [Spawn(system: "dust", rate: 10)]},
            scene: (camera: (at: (0, 2, 50)), play: [(effect: "puff", at: (0, 1, 0))]),
        )"#,
    );
    driver.click(["dust"]);
    driver.pause_at(2.45);
    assert_eq!(driver.alive("dust"), 10);
    driver.editor().preview.camera.at.z = 7.0;
    driver.pause_at(3.9);
    assert!(driver.alive("dust") == 0 && driver.says("further away than its cull"));
}

#[test]
fn an_effect_that_only_another_plays_is_fired_as_that_is_and_stays_so_when_moved() {
    let mut driver = Driver::new(
        r#"(
            sprites: {"dot": ()},
            effects: {"shot": [Spawn(system: "dot", speed: 4)], "gun": [Effect(name: "shot", rate: 2)]},
            scene: (play: [(effect: "gun", at: (0, 1, 0), direction: (1, 0, 0))]),
        )"#,
    );
    driver.drag("Handle Site Y", [0.0, -40.0]);
    driver.pause_at(0.5);
    let engine = driver.editor().preview.timeline.stage.engine();
    let at = engine.particles("dot").next().unwrap().position;
    assert!((at.x - 2.0).abs() < 0.01 && at.y > 1.1, "{at}");
}

#[test]
fn an_effect_that_needs_the_scenes_targets_says_so_and_can_have_them() {
    let mut driver = Driver::new(
        r#"(
            vars: {"reach": 5, "other": 1},
            sprites: {"arc": ()},
            bodies: {"foe": (gravity: 0)},
            effects: {"zap": [Effect(name: "seek", delay: 0.1)], "put": [Spawn("foe")],
                      "seek": [Within(radius: "reach", with: "foe", then: [Spawn("arc")])]},
            scene: (play: [(effect: "zap"), (effect: "put", at: (2, 0, 0)), (effect: "put", at: (9, 0, 0))]),
        )"#,
    );
    assert!(driver.has("Play reach") && !driver.has("Play other"));
    driver.click(["arc"]);
    assert!(driver.says("Within may find nothing"));
    driver.click(["With scene"]);
    driver.pause_at(0.5);
    assert!(driver.alive("arc") == 1 && !driver.says("shows nothing"));
}
