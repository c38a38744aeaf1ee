//! Frame rates, rollback and shifting the origin.

use super::*;

#[test]
fn any_frame_rate_gives_the_same_events() {
    let mut stepped = battle();
    let events = run(&mut stepped, 120);
    for fps in [30, 60, 144] {
        let mut fx = battle();
        let mut seen = Vec::new();
        for _ in 0..2 * fps {
            fx.update(1.0 / fps as f32).unwrap();
            seen.extend(fx.events());
        }
        assert_eq!(
            (fx.steps(), fx.state_hash()),
            (120, stepped.state_hash()),
            "at {fps} frames a second"
        );
        assert!(seen == events, "at {fps} frames a second");
    }
}

#[test]
fn a_long_frame_is_cut_short_and_not_made_up_later() {
    let mut fx = battle();
    assert_eq!(fx.update(3600.0), Ok(fx.settings().max_catch_up));
    assert_eq!(fx.update(1.0 / 60.0), Ok(1));
    assert_eq!((fx.update(0.0), fx.events().len()), (Ok(0), 0));
}

#[test]
fn a_restored_engine_continues_with_the_same_hashes_and_events() {
    let mut fx = battle();
    run(&mut fx, 70);
    fx.update(0.01).unwrap();
    let snapshot = fx.snapshot();
    let replay = |fx: &mut Engine| -> Vec<_> {
        fx.play("go", Site::at(Vec3::X)).unwrap();
        (0..80)
            .map(|_| {
                (
                    fx.update(0.021).unwrap(),
                    fx.state_hash(),
                    fx.events().to_vec(),
                )
            })
            .collect()
    };
    let first = replay(&mut fx);
    // Another future, with another library and world, leaves no trace.
    fx.reload(library(&gun("Rigid", 5.0)));
    wall(fx.physics_mut(), -1.0);
    fx.physics_mut().gravity = Vec3::X;
    run(&mut fx, 10);
    for fx in [&mut fx, &mut engine("sprites: {}")] {
        fx.restore(&snapshot);
        assert!(replay(fx) == first);
    }
}

#[test]
fn drawing_and_reading_change_nothing() {
    let mut watched = battle();
    let mut unwatched = battle();
    for _ in 0..60 {
        watched.step();
        watched.set_interpolation(0.3);
        assert!(
            watched
                .draw(&flak::draw::Camera::new(Vec3::Z, Vec3::NEG_Z))
                .count()
                > 0
        );
        assert!(watched.particles("drone").count() > 0);
    }
    run(&mut unwatched, 60);
    assert_eq!(watched.state_hash(), unwatched.state_hash());
}

#[test]
fn a_server_that_drops_its_sprites_gets_the_same_events() {
    let mut server = battle();
    server.reload(library(
        &BATTLE.replace(r#""spark": ("#, r#""spark": (capacity: 1, "#),
    ));
    assert!(run(&mut server, 120) == run(&mut battle(), 120));
    assert!(
        server
            .stats()
            .systems
            .iter()
            .any(|system| system.dropped > 100)
    );
}

#[test]
fn shifting_the_origin_moves_everything_and_changes_no_hit() {
    for physics in KINDS {
        let mut fx = engine(&gun(physics, 60.0).replace("speed:", "rate: 5, times: 2, speed:"));
        wall(fx.physics_mut(), -9.6);
        fx.play("shot", Site::default()).unwrap();
        run(&mut fx, 5);
        fx.shift_origin(Vec3::new(100.0, 0.0, -1000.0)).unwrap();
        assert_at(only(&fx, "bullet").position, [-100.0, 0.0, 995.0]);
        let hits = hits(&run(&mut fx, 30));
        assert_eq!(
            hits.iter().map(|hit| hit.step).collect::<Vec<_>>(),
            [10, 22],
            "{physics}"
        );
        hits.iter()
            .for_each(|hit| assert_at(hit.position, [-100.0, 0.0, 990.4]));
    }
}

#[test]
fn sprites_and_targets_shift_too_and_emitters_do_not_take_it_for_travel() {
    let mut fx = engine(
        r#"host: ["home"], sprites: {"dot": (lifetime: 100), "smoke": (lifetime: 100)},
        bodies: {"drone": (physics: Swept, guidance: (goal: Arrive, target: "home", max_accel: 40))},
        effects: {"go": [Spawn(system: "dot"), Spawn(system: "drone"), Spawn(system: "smoke", per_meter: 1)]}"#,
    );
    fx.set_target("home", Vec3::X * 3.0, Vec3::ZERO).unwrap();
    fx.play("go", Site::default()).unwrap();
    run(&mut fx, 5);
    let smoke = fx.particles("smoke").count();
    fx.shift_origin(Vec3::X * 500.0).unwrap();
    run(&mut fx, 120);
    assert_at(only(&fx, "dot").position, [-500.0, 0.0, 0.0]);
    assert_at(only(&fx, "drone").position, [-497.0, 0.0, 0.0]);
    assert_eq!(fx.particles("smoke").count(), smoke);
}
