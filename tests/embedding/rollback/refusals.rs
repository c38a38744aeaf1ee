//! Snapshots that cannot be rolled back to, and a `Simulation` in the host's own world.

use flak::rapier3d::prelude::PhysicsWorld;
use flak::{Error, Simulation};

use super::*;

#[track_caller]
fn assert_refused(fx: &mut Engine, snapshot: &GameplaySnapshot, words: &str) {
    let before = fx.state_hash();
    let error = fx.roll_back(snapshot).unwrap_err();
    assert!(matches!(error, Error::CannotRollBack { .. }));
    assert!(error.to_string().contains(words), "{error}");
    assert_eq!(fx.state_hash(), before);
}

#[test]
fn a_snapshot_that_does_not_fit_is_refused_and_changes_nothing() {
    let mut peer = Peer::new();
    peer.run_to(20, &busy);
    let Peer { fx, past, .. } = &mut peer;
    assert_refused(fx, &past[11].0, "max_rollback");
    assert_refused(
        fx,
        &Peer::new().fx.gameplay_snapshot(),
        "another simulation",
    );
    assert_refused(fx, &Simulation::gameplay_snapshot(fx), "no rapier world");

    let mut ahead = fx.clone();
    ahead.step();
    assert_refused(fx, &ahead.gameplay_snapshot(), "later than the present");

    fx.roll_back(&past[18].0).unwrap();
    assert_refused(fx, &past[17].0, "a replay is under way");
    (0..2).for_each(|_| fx.step());
    fx.reload(weapons());
    assert_refused(fx, &past[18].0, "reload");

    let mut unready = Engine::new(weapons(), Settings::default()).unwrap();
    let snapshot = unready.gameplay_snapshot();
    assert_refused(&mut unready, &snapshot, "max_rollback");
    assert!(Engine::new(weapons(), Settings::default().with_max_rollback(601)).is_err());
}

#[test]
fn a_snapshot_of_the_present_undoes_the_calls_since() {
    let mut peer = Peer::new();
    peer.run_to(20, &busy);
    let snapshot = peer.fx.gameplay_snapshot();
    play(&mut peer.fx, "turret", 2, 0);
    peer.fx.roll_back(&snapshot).unwrap();
    assert!(!peer.fx.is_replaying());
    peer.run_to(30, &busy)
        .assert_looks_like(Peer::new().run_to(30, &busy));
}

#[test]
fn a_snapshot_of_an_abandoned_future_does_no_harm() {
    let mut peer = Peer::new();
    let abandoned = peer.run_to(30, &busy).past[27].0.clone();
    peer.replay(8, &|step, fx, _| _ = play(fx, "rocket", 2, step));
    peer.fx.roll_back(&abandoned).unwrap();
    peer.run_to(40, &busy);
    assert_eq!(
        peer.fx.gameplay_hash(),
        Peer::new().run_to(40, &busy).fx.gameplay_hash()
    );
    peer.assert_drains();
}

#[test]
fn a_simulation_rolls_back_in_the_hosts_world_but_not_within_a_step() {
    let mut fx = Simulation::new(weapons(), Settings::default().with_max_rollback(4)).unwrap();
    let mut world = PhysicsWorld::new();
    let mut run = |fx: &mut Simulation| {
        fx.play("rocket", Site::default()).unwrap();
        for _ in 0..4 {
            fx.before_physics(&mut world);
            let within = fx.gameplay_snapshot();
            assert!(fx.roll_back(&within).is_err());
            world.step_with_events(&fx.hooks(&()), &());
            fx.after_physics(&mut world);
        }
        (fx.gameplay_hash(), fx.particles("smoke").count())
    };
    let snapshot = fx.gameplay_snapshot();
    let first_time = run(&mut fx);
    fx.roll_back(&snapshot).unwrap();
    assert_eq!(run(&mut fx), first_time);
    assert_eq!(first_time.1, 8);
}
