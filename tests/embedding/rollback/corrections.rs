//! Replays in which something else happens.

use super::*;

fn nothing(_: u64, _: &mut Engine, _: &mut Game) {}

/// Plays an effect for player 0 before one step.
fn only_at(when: u64, effect: &'static str) -> impl Fn(u64, &mut Engine, &mut Game) {
    move |step, fx, game| {
        if step == when {
            game.effect = Some(play(fx, effect, 0, 1));
        }
    }
}

/// A rocket that is fired at once, at a wall at this Z.
fn rocket_at_wall(z: f32) -> impl Fn(u64, &mut Engine, &mut Game) {
    move |step, fx, game| {
        only_at(0, "rocket")(step, fx, game);
        if step == 10 {
            build_wall(fx, game, z);
        }
    }
}

#[test]
fn a_late_shot_looks_as_if_it_had_been_known_and_leaves_mine_alone() {
    let mine = |step, fx: &mut Engine, game: &mut Game| match step {
        0 => build_wall(fx, game, -20.5),
        5 => _ = play(fx, "rocket", 1, 5),
        _ => {}
    };
    let both = |step, fx: &mut Engine, game: &mut Game| {
        only_at(3, "rocket")(step, fx, game);
        mine(step, fx, game);
    };
    let mut late = Peer::new();
    let mut knowing = Peer::new();
    late.run_to(10, &mine).replay(8, &both);
    for step in [11, 20, 40] {
        late.run_to(step, &both)
            .assert_looks_like(knowing.run_to(step, &both));
    }
    assert_eq!(
        (late.count("flash"), late.heard("bang"), late.heard("boom")),
        (2, 2, 2)
    );
    late.assert_drains();
}

#[test]
fn a_shot_that_began_and_ended_in_the_replay_leaves_its_trail_smoke_and_sparks() {
    let truth = |step, fx: &mut Engine, game: &mut Game| {
        if step == 3 {
            build_wall(fx, game, -3.5);
            play(fx, "rocket", 0, 0);
        }
    };
    let mut late = Peer::new();
    late.run_to(10, &nothing)
        .replay(8, &truth)
        .run_to(12, &truth);
    late.assert_looks_like(Peer::new().run_to(12, &truth));
    assert_eq!((late.count("spark"), late.count("scorch")), (10, 1));
    assert!(!late.trails().is_empty());
}

#[test]
fn a_shot_that_was_never_fired_leaves_what_was_seen_to_die_away() {
    let mut peer = Peer::new();
    peer.run_to(10, &only_at(4, "rocket"));
    let smoke = peer.visible("smoke");
    let trail = peer.trails();
    peer.replay(8, &nothing);
    assert_eq!((peer.count("rocket"), peer.count("flash")), (0, 1));
    assert_same_places("trails", &peer.trails(), &trail);

    peer.run_to(15, &nothing);
    assert_same_places("smoke", &peer.visible("smoke"), &smoke);
    assert_eq!((peer.visible("glow"), peer.loops()), (vec![], vec![]));
    peer.assert_drains();
}

#[test]
fn a_rocket_that_missed_after_all_gets_back_its_smoke_glow_trail_and_hum() {
    let truth = rocket_at_wall(-500.0);
    let mut peer = Peer::new();
    peer.run_to(17, &rocket_at_wall(-12.5));
    assert_eq!((peer.visible("glow"), peer.loops()), (vec![], vec![]));

    let mut knowing = Peer::new();
    peer.replay(8, &truth).run_to(18, &truth);
    knowing.run_to(18, &truth);
    assert_same_places("smoke", &peer.visible("smoke"), &knowing.visible("smoke"));
    assert_same_places("glow", &peer.visible("glow"), &[Vec3::NEG_Z * 18.0]);
    assert_same_places("loops", &peer.loops(), &[Vec3::NEG_Z * 18.0]);
    let head = peer.trails().iter().fold(0.0, |z, at| at.z.min(z));
    assert!((head + 18.0).abs() < 0.01, "{head}");

    // The fire that the false hit lit would have made 30.
    assert_eq!(peer.count("spark"), 10);
    assert!(peer.run_to(90, &truth).count("fire") < 8);
    peer.assert_drains();
}

#[test]
fn a_hit_that_moves_a_little_is_shown_and_heard_once() {
    // It comes sooner, later, and later than the present.
    for z in [-11.7, -12.9, -13.6] {
        let truth = rocket_at_wall(z);
        let mut peer = Peer::new();
        peer.run_to(13, &rocket_at_wall(-12.5))
            .replay(8, &truth)
            .run_to(90, &truth);
        let counts = (peer.count("spark"), peer.count("fire"), peer.heard("boom"));
        assert_eq!(counts, (10, 30, 1), "{z}");
        peer.assert_drains();
    }
}

#[test]
fn a_hit_somewhere_else_is_shown_there() {
    let truth = rocket_at_wall(-11.5);
    let mut peer = Peer::new();
    peer.run_to(17, &rocket_at_wall(-16.5))
        .replay(8, &truth)
        .run_to(18, &truth);
    let near = |z: f32| {
        peer.visible("spark")
            .iter()
            .filter(|at| (at.z - z).abs() < 1.0)
            .count()
    };
    assert_eq!([near(-11.5), near(-16.5)], [10, 10]);
}

#[test]
fn an_effect_that_was_not_stopped_after_all_goes_on_with_no_gap() {
    let truth = only_at(0, "torch");
    let stopping = |step, fx: &mut Engine, game: &mut Game| {
        truth(step, fx, game);
        if step == 12 {
            fx.stop(game.effect.unwrap());
        }
    };
    let mut peer = Peer::new();
    peer.run_to(18, &stopping)
        .replay(8, &truth)
        .run_to(20, &truth);
    peer.assert_looks_like(Peer::new().run_to(20, &truth));
    assert_eq!(peer.count("fire"), 20);

    peer.replay(8, &stopping).run_to(40, &stopping);
    assert_eq!(
        (peer.count("fire"), peer.count("glow"), peer.loops().len()),
        (20, 0, 0)
    );
}

#[test]
fn a_kill_in_the_corrected_past_clears_the_sprites() {
    let killing = |step, fx: &mut Engine, game: &mut Game| {
        if step == 12 {
            fx.kill(game.effect.unwrap());
        }
    };
    let mut peer = Peer::new();
    peer.run_to(18, &only_at(0, "torch"))
        .replay(8, &killing)
        .run_to(19, &killing);
    assert_eq!((peer.count("fire"), peer.count("glow")), (0, 0));
}

#[test]
fn local_sprites_and_beams_go_to_where_their_site_really_is() {
    for (effect, system, offset) in [("laser", "ray", 0.0), ("turret", "glow", 1.0)] {
        let moving = |step, fx: &mut Engine, game: &mut Game| {
            let site = Site::at(Vec3::Y * step as f32);
            fx.set_site(game.effect.unwrap(), site).unwrap();
        };
        let mut peer = Peer::new();
        peer.run_to(8, &only_at(0, effect)).replay(4, &moving);
        let place = Vec3::new(offset, 7.0, 0.0);
        assert!(
            peer.visible(system)
                .iter()
                .any(|at| at.distance(place) < 1e-4)
        );
        peer.assert_drains();
    }
}

#[test]
fn an_effect_that_is_played_again_is_the_hosts_under_its_new_id() {
    let truth = |step, fx: &mut Engine, game: &mut Game| {
        if step == 3 {
            play(fx, "puff", 1, 0);
        }
        only_at(5, "laser")(step, fx, game);
    };
    let mut peer = Peer::new();
    peer.run_to(10, &only_at(5, "laser"))
        .replay(8, &truth)
        .run_to(30, &truth);
    assert_eq!(peer.visible("ray").len(), 1);
    peer.fx.kill(peer.game.effect.unwrap());
    assert_eq!(peer.run_to(31, &truth).count("ray"), 0);
}

#[test]
fn an_endless_beam_that_was_never_played_goes() {
    let mut peer = Peer::new();
    peer.run_to(10, &only_at(5, "laser"))
        .replay(8, &nothing)
        .run_to(11, &nothing);
    assert_eq!(peer.visible("ray"), []);
    peer.assert_drains();
}

#[test]
fn a_rider_follows_what_it_is_on_to_its_corrected_place() {
    let guess = rocket_at_wall(-11.5);
    let truth = |step, fx: &mut Engine, game: &mut Game| {
        guess(step, fx, game);
        if step == 15 {
            let wall = &mut fx.physics_mut().colliders[game.wall.unwrap()];
            wall.set_translation(wall.translation() + Vec3::X * 3.0);
        }
    };
    let mut peer = Peer::new();
    peer.run_to(18, &guess).replay(8, &truth).run_to(19, &truth);
    assert_same_places(
        "scorch",
        &peer.visible("scorch"),
        &[Vec3::new(3.0, 0.0, -11.49)],
    );
}

#[test]
fn a_late_effect_on_a_site_that_has_moved_is_carried_by_it() {
    let truth = |step, fx: &mut Engine, game: &mut Game| {
        only_at(3, "torch")(step, fx, game);
        if let Some(effect) = game.effect.filter(|_| step < 10) {
            fx.set_site(effect, Site::at(Vec3::Y * step as f32))
                .unwrap();
        }
    };
    let mut peer = Peer::new();
    peer.run_to(10, &nothing)
        .replay(8, &truth)
        .run_to(12, &truth);
    assert_same_places("glow", &peer.visible("glow"), &[Vec3::Y * 9.0]);
    assert_eq!(peer.count("fire"), 9);
    peer.assert_drains();
}
