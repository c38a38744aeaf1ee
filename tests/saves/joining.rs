//! A save that is sent to a player who joins a game with rollback.

use flak::glam::Vec3;
use flak::{Engine, Error, Library, PlayOptions, SaveError, Settings, Site};

use crate::run;

fn peer() -> Engine {
    let file = r#"(
        sprites: {"smoke": (lifetime: 9)},
        bodies: {"bolt": (physics: Swept, lifetime: 9)},
        effects: {"shot": [Spawn(system: "bolt", speed: 30, spread: 5)]},
        rules: [(on: Birth("bolt"), then: [Spawn(system: "smoke", rate: 60)])],
    )"#;
    let library = Library::from_ron(file).unwrap();
    Engine::new(library, Settings::default().with_max_rollback(8)).unwrap()
}

/// Takes five steps, learns of a shot at their start, and takes them again and one more.
fn learn_of_a_late_shot(fx: &mut Engine) {
    let before = fx.gameplay_snapshot();
    run(fx, 5);
    fx.roll_back(&before).unwrap();
    let options = PlayOptions::default().owner(1).seed(fx.steps());
    fx.play_with("shot", Site::at(Vec3::Y), options).unwrap();
    assert!(matches!(fx.save(), Err(SaveError::InStep)));
    run(fx, 6);
}

#[test]
fn a_player_who_joins_from_a_save_rolls_back_as_the_host_does() {
    let mut peers = [peer(), peer()];
    let [host, guest] = &mut peers;
    learn_of_a_late_shot(host);
    let stale = guest.gameplay_snapshot();
    guest.load(&host.save().unwrap()).unwrap();
    assert!(matches!(
        guest.roll_back(&stale),
        Err(Error::CannotRollBack { .. })
    ));

    for fx in &mut peers {
        learn_of_a_late_shot(fx);
        // A sprite a step, from bolts that are 12 and 6 steps old.
        let counts = ["bolt", "smoke"].map(|system| fx.particles(system).count());
        assert_eq!(counts, [2, 18]);
    }
    assert_eq!(peers[0].gameplay_hash(), peers[1].gameplay_hash());
}
