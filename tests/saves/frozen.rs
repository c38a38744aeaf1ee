//! The save of version 1 that every release must open. Never make it again: a new version of the
//! format gets a new save beside it.

use super::*;

const PATH: &str = "tests/files/fixtures/saved.sav";
pub const STEP: u64 = 90;

pub fn bytes() -> Vec<u8> {
    std::fs::read(in_repo(PATH)).unwrap()
}

fn opened() -> Game {
    let mut game = Game::level(&everything(), Settings::default(), STEP, 2);
    game.load(&bytes()).unwrap();
    game
}

/// How the save was made. It does nothing while that is there.
#[test]
#[ignore = "it writes a fixture"]
fn make() {
    let save = game_with_rocks(&everything(), STEP).save();
    let file = std::fs::File::create_new(in_repo(PATH));
    std::io::Write::write_all(&mut file.unwrap(), &save).unwrap();
}

#[test]
fn it_has_every_system_where_it_was() {
    let game = opened();
    assert_eq!((game.fx.time(), game.fx.settings().seed), (1.5, 7));
    for system in game.fx.stats().systems {
        assert!(system.alive > 0, "{system:?}");
    }
    // It has flown at 1 m/s for 1.5 s.
    let clock = game.fx.particles("clock").next().unwrap();
    assert!(clock.position.distance(vec3(-50.0, 0.5, 48.5)) < 1e-3);
    assert_eq!(game.fx.particles("rock").count(), 6);
    assert_eq!(game.world.bodies.len(), 1 + 6);
    let gun = game.fx.particles("laser").next().unwrap().effect;
    assert_eq!(
        game.fx.var(gun, game.fx.variable("power").unwrap()),
        Some(2.0)
    );
}

#[test]
fn the_ids_that_a_game_kept_beside_it_still_hold() {
    let game = opened();
    let clock = game.fx.particles("clock").next().unwrap();
    // The sixth play, and the first body of a system whose name hashes to this.
    assert_eq!(clock.effect.to_bits(), 5 << 32 | 1);
    assert_eq!(clock.id.unwrap().to_bits(), 0xc387_3785 << 96);
}

#[test]
fn each_action_that_it_waits_for_is_found_by_its_key() {
    let mut game = opened();
    let saved = tamper::open(&bytes()).unwrap();
    let state = &saved[7];
    let [timers, loops] = [&state[9], &state[7][0]].map(|list| list.as_array().unwrap().len());
    assert_eq!(game.fx.stats().emitters, timers + loops);

    let events = game.run(45);
    let signals = signals(&game.fx, &events);
    for name in [
        "nested", "effect", "one of", "within", "ray", "lasting", "rule",
    ] {
        let times = signals.iter().filter(|signal| signal.0 == name);
        assert_eq!(
            times.map(|signal| signal.1).collect::<Vec<_>>(),
            [2.0],
            "{name}"
        );
    }
    let clock = game.fx.particles("clock").next().unwrap();
    assert!(clock.position.distance(vec3(-50.0, 0.5, 48.0)) < 1e-3);
    game.exercise(60);
}

#[test]
fn the_rules_whose_matches_it_has_counted_keep_their_keys() {
    let keys = |save: &[u8]| -> Vec<u64> {
        let state = &tamper::open(save).unwrap()[7];
        let of_bodies = state[3]
            .as_array()
            .unwrap()
            .iter()
            .map(|system| &system[3][5]);
        let counts = of_bodies.flat_map(|skipped| skipped.as_array().unwrap());
        counts.map(|count| count[0].as_u64().unwrap()).collect()
    };
    assert_eq!(keys(&bytes()).len(), 1);
    assert_eq!(
        keys(&game_with_rocks(&everything(), STEP).save()),
        keys(&bytes())
    );
}
