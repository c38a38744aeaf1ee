//! Damaged, hostile and newer saves.

use std::panic::{AssertUnwindSafe, catch_unwind};

use flak::scene::Stage;
use rmpv::Value;

use super::tamper::{self, Dice, HEADER};
use super::*;

/// Loads what must be refused, and checks that nothing has changed.
#[track_caller]
fn refusal(game: &mut Game, bytes: &[u8]) -> SaveError {
    let state = |game: &Game| (game.save(), game.world.bodies.len(), game.fx.events());
    let before = state(game);
    let error = game.load(bytes).unwrap_err();
    assert!(state(game) == before, "{error}");
    error
}

fn part<'a>(value: &'a mut Value, path: &[usize]) -> &'a mut Value {
    path.iter().fold(value, |value, &index| match value {
        Value::Array(items) => &mut items[index],
        other => panic!("{other} is no list"),
    })
}

#[test]
fn any_cut_and_any_flipped_bit_is_noticed() {
    let good = frozen::bytes();
    let mut game = game_with_rocks(&everything(), 10);
    assert_eq!(refusal(&mut game, b""), SaveError::NotASave);
    assert_eq!(refusal(&mut game, b"(effects: {})"), SaveError::NotASave);
    for at in (8..24).chain((24..good.len()).step_by(997)) {
        let mut flipped = good.clone();
        flipped[at] ^= 1 << (at % 8);
        for bad in [&good[..at], &flipped] {
            assert!(matches!(refusal(&mut game, bad), SaveError::Damaged { .. }));
        }
    }
    let mut longer = [&good[..], &[0]].concat();
    tamper::seal(&mut longer);
    assert!(matches!(
        refusal(&mut game, &longer),
        SaveError::Damaged { .. }
    ));
}

#[test]
fn a_newer_save_is_refused_by_name() {
    let mut newer = frozen::bytes();
    newer[12..HEADER].copy_from_slice(&900_u32.to_le_bytes());
    tamper::seal(&mut newer);
    let error = refusal(&mut game_with_rocks(&everything(), 10), &newer);
    assert!(matches!(error, SaveError::Newer { version: 900, .. }));
    assert!(error.to_string().contains("version 900"));
}

#[test]
fn a_save_needs_its_own_rate_and_room_in_the_budgets() {
    let library = everything();
    let level = |settings| Game::level(&library, settings, 0, 0);
    let error = refusal(
        &mut level(Settings::default().with_hz(30.0)),
        &frozen::bytes(),
    );
    assert!(matches!(error, SaveError::OtherRate { hz: 60.0, .. }));
    let error = refusal(
        &mut level(Settings::default().with_max_memory(9999)),
        &frozen::bytes(),
    );
    assert!(matches!(
        error,
        SaveError::TooLarge {
            setting: "max_memory",
            ..
        }
    ));
    let mut stage = Stage::new(library.clone(), Settings::default()).unwrap();
    assert_eq!(stage.load(&frozen::bytes()), Err(SaveError::NoScene));
}

#[test]
fn nothing_is_saved_or_loaded_in_the_middle_of_a_step() {
    let mut game = game_with_rocks(&everything(), 1);
    game.fx.before_physics(&mut game.world);
    assert_eq!(game.fx.save(&game.world), Err(SaveError::InStep));
    assert_eq!(game.load(&frozen::bytes()), Err(SaveError::InStep));
}

#[test]
fn nor_in_a_replay_and_no_rollback_reaches_back_past_a_load() {
    let settings = Settings::default().with_max_rollback(8);
    let mut fx = Engine::new(Library::default(), settings).unwrap();
    let snapshot = fx.gameplay_snapshot();
    run(&mut fx, 2);
    let bytes = fx.save().unwrap();
    fx.roll_back(&snapshot).unwrap();
    assert_eq!(fx.save(), Err(SaveError::InStep));
    assert_eq!(fx.load(&bytes), Err(SaveError::InStep));
    run(&mut fx, 2);
    fx.load(&bytes).unwrap();
    assert!(fx.roll_back(&snapshot).is_err());
}

#[test]
fn a_small_save_cannot_ask_for_much_memory() {
    let effects = r#"bodies: {"b": (physics: Swept)}, effects: {"go": [Spawn("b")]}"#;
    let mut fx = engine(effects);
    fx.play("go", Site::default()).unwrap();
    fx.step();
    let good = fx.save().unwrap();
    let mut far_slot = tamper::open(&good).unwrap();
    let system = part(&mut far_slot, &[7, 3, 0]);
    *part(system, &[1, 0]) = (1_u64 << 40).into();
    *part(system, &[2, 0, 0]) = 2_000_000_000.into();

    // A list of 2³² - 1 names, a name as long, and lists within lists.
    let start = [&good[..HEADER], b"\x9c\xcb\x40\x4e\0\0\0\0\0\0\0\0"].concat();
    let endings = [
        &b"\xdd\xff\xff\xff\xff"[..],
        b"\x91\x92\xdb\xff\xff\xff\xff",
    ];
    let deep = [&good[..HEADER], b"\x81\xa1x", &[0x91; 100_000]].concat();
    let mut all = vec![tamper::close(&good, &far_slot), deep];
    all.extend(endings.map(|ending| [&start, ending].concat()));
    for mut bad in all {
        tamper::seal(&mut bad);
        let used = allocation_counter::measure(|| assert!(fx.load(&bad).is_err()));
        assert!(used.bytes_max < 2 << 20, "{used:?}");
    }
}

#[test]
fn rigid_bodies_that_would_swamp_rapier_are_refused() {
    // Bodies of different systems are never held back from each other.
    let systems: String = (0..50)
        .map(|n| format!(r#""b{n}": (gravity: 0), "#))
        .collect();
    let spawns: String = (0..50)
        .map(|n| format!(r#"Spawn(system: "b{n}", count: 100, from: Ball(500)), "#))
        .collect();
    let mut fx = engine(&format!(
        r#"bodies: {{{systems}}}, effects: {{"go": [{spawns}]}}"#
    ));
    fx.play("go", Site::default()).unwrap();
    fx.step();
    fx.load(&fx.save().unwrap()).unwrap();
    for (_, body) in fx.physics_mut().bodies.iter_mut() {
        body.set_translation(Vec3::ZERO, true);
    }
    let error = fx.load(&fx.save().unwrap()).unwrap_err();
    assert!(matches!(
        error,
        SaveError::TooLarge {
            setting: "max_work",
            ..
        }
    ));
}

/// Tries mutants of `good` with `attempt`, which says whether one loaded. `MUTANTS=FROM..TO` in
/// the environment picks other seeds.
fn try_mutants(good: &[u8], seeds: u64, focus: &[usize], mut attempt: impl FnMut(&[u8]) -> bool) {
    let seeds = std::env::var("MUTANTS").map_or(0..seeds, |range| {
        let (from, to) = range.split_once("..").unwrap();
        from.parse().unwrap()..to.parse().unwrap()
    });
    let content = tamper::open(good).unwrap();
    let mut loaded = 0;
    let mut panicked = Vec::new();
    for seed in seeds.clone() {
        let mut dice = Dice(seed);
        let mut mutant = content.clone();
        // A change is kept only if it still decodes and loads, so that changes pile up.
        for _ in 0..3 {
            let mut next = mutant.clone();
            tamper::mutate(part(&mut next, focus), &mut dice);
            match catch_unwind(AssertUnwindSafe(|| attempt(&tamper::close(good, &next)))) {
                Ok(true) => (mutant, loaded) = (next, loaded + 1),
                Ok(false) => {}
                Err(_) => panicked.push(seed),
            }
        }
    }
    assert!(panicked.is_empty(), "seeds {panicked:?}");
    let tried = 3 * seeds.count();
    assert!(loaded > tried / 4 && loaded < tried, "{loaded} of {tried}");
}

#[test]
fn no_mutant_of_a_game_makes_a_step_or_a_draw_panic() {
    let library = everything();
    let mut settings = Settings::default().with_threads(1);
    settings.max_actions = 2000;
    try_mutants(&frozen::bytes(), 120, &[], |bytes| {
        let mut game = Game::level(&library, settings, frozen::STEP, 0);
        game.load(bytes).map(|()| game.exercise(3)).is_ok()
    });
}

#[test]
fn no_mutant_of_a_scene_makes_a_step_panic() {
    let library = Library::load(in_repo("tests/files/fixtures/frozen.ron")).unwrap();
    let mut stage = Stage::new(library, Settings::default()).unwrap();
    (0..20).for_each(|_| stage.step());
    try_mutants(&stage.save().unwrap(), 40, &[11], |bytes| {
        stage
            .load(bytes)
            .map(|()| (0..3).for_each(|_| stage.step()))
            .is_ok()
    });
}
