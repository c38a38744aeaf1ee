//! A loaded game against the one that was never interrupted.

use flak::draw::Camera;
use flak::rapier3d::prelude::ColliderBuilder;
use flak::{Cause, PlayOptions, Surface, Target};

use super::*;

/// Takes both through so many steps, and compares all that a host can see of them.
#[track_caller]
fn assert_in_step(loaded: &mut Game, whole: &mut Game, steps: u64, has_same_handles: bool) {
    let saved_at = whole.fx.steps();
    for step in saved_at..=saved_at + steps {
        let what = format!("saved at {saved_at}, now at {step}");
        if step > saved_at {
            assert_same(&told(&loaded.step()), &told(&whole.step()), &what);
            let sounds = |game: &Game| -> Vec<_> {
                let all = game.fx.sounds().iter();
                all.map(|it| (it.name, it.time, it.position, it.pitch, it.looping))
                    .collect()
            };
            assert_same(&sounds(loaded), &sounds(whole), &what);
        }
        assert_same(&all_particles(&loaded.fx), &all_particles(&whole.fx), &what);
        assert_eq!(loaded.fx.stats(), whole.fx.stats(), "{what}");
        if has_same_handles {
            assert_eq!(
                loaded.fx.gameplay_hash(),
                whole.fx.gameplay_hash(),
                "{what}"
            );
            assert_eq!(loaded.fx.state_hash(), whole.fx.state_hash(), "{what}");
        }
    }
}

fn game_at(library: &Library, settings: Settings, steps: u64) -> Game {
    let mut game = Game::start(library, settings);
    game.run(steps);
    game
}

#[test]
fn a_game_that_is_reopened_after_every_step_never_differs() {
    let library = everything();
    let mut whole = game_at(&library, Settings::default(), 0);
    let mut loaded = whole.reopened(&library, 0);
    // This is past the 4 s at which sprites start to count from a new moment.
    for _ in 0..260 {
        assert_in_step(&mut loaded, &mut whole, 1, true);
        loaded = loaded.reopened(&library, 0);
    }
    for system in whole.fx.stats().systems {
        assert!(system.born > 0 || system.name == "rock", "{system:?}");
    }
}

#[test]
fn colliders_are_found_by_tag_or_position_whatever_their_handles() {
    let library = everything();
    for saved_at in [30, 100] {
        let mut whole = game_at(&library, Settings::default(), saved_at);
        assert_in_step(&mut whole.reopened(&library, 9), &mut whole, 70, false);
    }
}

#[test]
fn thinning_and_spent_budgets_carry_on() {
    let library = everything();
    let mut few_actions = Settings::default();
    few_actions.max_actions = 3;
    let all = [
        Settings::default().with_decoration(0.4),
        Settings::default().with_decoration(0.0),
        Settings::default()
            .with_decoration(0.9)
            .with_max_rollback(8),
        Settings::default().with_max_memory(100_000),
        Settings::default().with_max_work(30_000),
        few_actions,
    ];
    for settings in all {
        let mut whole = game_at(&library, settings, 40);
        let mut loaded = whole.reopened(&library, 0);
        for _ in 0..20 {
            assert_in_step(&mut loaded, &mut whole, 3, true);
            loaded = loaded.reopened(&library, 0);
        }
        let is_limited = settings.decoration == 1.0;
        assert_eq!(!whole.fx.warnings().is_empty(), is_limited, "{settings:?}");
    }
}

#[test]
fn a_loaded_game_is_drawn_as_it_was() {
    let library = everything();
    let mut whole = game_at(&library, Settings::default(), 75);
    whole.fx.set_interpolation(0.25);
    let mut loaded = whole.reopened(&library, 0);
    let camera = Camera::new(vec3(0.0, 3.0, 20.0), Vec3::NEG_Z);
    let picture = |game: &mut Game| -> Vec<_> {
        game.fx
            .draw(&camera)
            .map(|batch| format!("{batch:?}"))
            .collect()
    };
    assert!(picture(&mut whole).len() > 10);
    assert_same(&picture(&mut loaded), &picture(&mut whole), "batches");
}

#[test]
fn a_save_of_what_was_just_loaded_is_the_same_bytes() {
    let library = everything();
    let whole = game_at(&library, Settings::default(), 90);
    assert!(whole.reopened(&library, 0).save() == whole.save());
}

#[test]
fn rigid_bodies_keep_their_poses_and_a_pile_stays_quiet() {
    let library = everything();
    for saved_at in [20, 240] {
        let mut whole = game_with_rocks(&library, saved_at);
        let mut loaded = whole.reopened(&library, 3);
        let rocks = |game: &Game| -> Vec<_> { game.fx.particles("rock").collect() };
        assert_same(&rocks(&loaded), &rocks(&whole), "rocks");
        assert_eq!(loaded.world.bodies.len(), 1 + rocks(&whole).len());

        let rock = loaded.fx.find_name("rock").unwrap();
        let hits = |events: Vec<Event>| {
            let kinds = events.into_iter().map(|event| event.kind);
            kinds
                .filter(|kind| matches!(kind, EventKind::Collide { particle, .. } if particle.system() == rock))
                .count()
        };
        assert_eq!(hits(loaded.run(5)), hits(whole.run(5)));
        for (got, want) in rocks(&loaded).iter().zip(rocks(&whole)) {
            assert!(
                got.position.distance(want.position) < 0.01,
                "{got:?} {want:?}"
            );
        }
    }
}

#[test]
fn a_load_takes_the_place_of_what_was_playing_in_the_world_too() {
    let library = everything();
    let early = game_with_rocks(&library, 15);
    let mut game = game_with_rocks(&library, 70);
    assert_eq!(game.world.bodies.len(), 1 + 6);
    game.load(&early.save()).unwrap();
    // Rocks come at 0 and at 1/6 s.
    assert_eq!(game.world.bodies.len(), 1 + 2);
    assert_same(
        &all_particles(&game.fx),
        &all_particles(&early.fx),
        "particles",
    );
    assert!(game.fx.events().is_empty() && game.fx.sounds().is_empty());
    game.exercise(5);
}

#[test]
fn a_crowd_of_rigid_bodies_stays_held_back() {
    let effects =
        r#"bodies: {"b": (gravity: 0)}, effects: {"go": [Spawn(system: "b", count: 600)]}"#;
    let mut fx = engine(effects);
    fx.play("go", Site::default()).unwrap();
    run(&mut fx, 2);
    let mut loaded = engine(effects);
    loaded.load(&fx.save().unwrap()).unwrap();
    let enabled = |fx: &Engine| fx.physics().colliders.iter_enabled().count();
    assert!(enabled(&fx) < 20);
    assert_eq!(enabled(&loaded), enabled(&fx));
    run(&mut loaded, 2);
    assert_eq!(loaded.particles("b").count(), 600);
}

#[test]
fn a_rigid_body_that_the_host_has_just_removed_still_ends() {
    let effects = r#"bodies: {"b": ()}, effects: {"go": [Spawn("b")]}"#;
    let mut fx = engine(effects);
    fx.play("go", Site::default()).unwrap();
    fx.step();
    let body = fx.physics().bodies.iter().next().unwrap().0;
    fx.physics_mut().remove_body(body);
    let mut loaded = engine(effects);
    loaded.load(&fx.save().unwrap()).unwrap();
    let kind = run(&mut loaded, 1)[0].kind;
    assert!(matches!(
        kind,
        EventKind::Destroy {
            cause: Cause::Host,
            ..
        }
    ));
}

#[test]
fn a_target_that_the_level_no_longer_has_is_lost() {
    let effects = r#"bodies: {"b": (physics: Swept, gravity: 0, guidance: (goal: Arrive, on_lost: Destroy))}, effects: {"go": [Spawn("b")]}"#;
    let level = |tag| {
        let mut fx = engine(effects);
        let ball = ColliderBuilder::ball(1.0).translation(Vec3::X * 90.0);
        let ball = fx.physics_mut().insert_collider(ball, None);
        fx.describe(ball, Surface::tag(tag));
        (fx, ball)
    };
    let (mut fx, ball) = level(1);
    let options = PlayOptions::default().target(Target::Collider(ball));
    fx.play_with("go", Site::default(), options).unwrap();
    run(&mut fx, 3);
    for (tag, left) in [(1, 1), (2, 0)] {
        let mut loaded = level(tag).0;
        loaded.load(&fx.save().unwrap()).unwrap();
        loaded.step();
        assert_eq!(loaded.particles("b").count(), left);
    }
}

#[test]
fn a_body_that_is_passing_through_some_triangles_of_a_mesh_does_not_hit_them_again() {
    let level = || {
        let mut fx = engine(
            r#"host: ["leaves"], bodies: {"b": (physics: Swept, gravity: 0, shape: Ball(0.5), pierce: "leaves")},
            effects: {"go": [Spawn(system: "b", speed: 1)]}"#,
        );
        let corners = vec![
            vec3(-9.0, -9.0, -0.6),
            vec3(9.0, -9.0, -0.6),
            vec3(0.0, 9.0, -0.6),
        ];
        let mesh = ColliderBuilder::trimesh(corners, vec![[0, 1, 2]]).unwrap();
        let mesh = fx.physics_mut().insert_collider(mesh, None);
        fx.describe(mesh, Surface::tag(1).triangle_layer("leaves", [0]));
        fx
    };
    let mut fx = level();
    fx.play("go", Site::default()).unwrap();
    // Its birth, and its hit at 0.1 s.
    assert_eq!(run(&mut fx, 20).len(), 2);
    let mut loaded = level();
    loaded.load(&fx.save().unwrap()).unwrap();
    assert_eq!(run(&mut loaded, 20), []);
}

#[test]
fn a_save_after_a_rollback_that_changed_things_carries_on() {
    let library = everything();
    let level = || {
        let settings = Settings::default().with_max_rollback(8);
        let mut fx = Engine::new(library.clone(), settings).unwrap();
        let floor = ColliderBuilder::cuboid(99.0, 0.5, 99.0).translation(Vec3::NEG_Y * 1.5);
        fx.physics_mut().insert_collider(floor, None);
        fx
    };
    let mut fx = level();
    fx.play("show", Site::default()).unwrap();
    for round in 0..10 {
        let snapshot = fx.gameplay_snapshot();
        fx.play("gun", Site::at(Vec3::X)).unwrap();
        run(&mut fx, 6);
        fx.roll_back(&snapshot).unwrap();
        fx.play(["gun", "bow"][round % 2], Site::default()).unwrap();
        run(&mut fx, 6);
        let mut loaded = level();
        loaded.load(&fx.save().unwrap()).unwrap();
        assert_same(&all_particles(&loaded), &all_particles(&fx), "particles");
        run(&mut loaded, 3);
        run(&mut fx, 3);
        assert_eq!(loaded.gameplay_hash(), fx.gameplay_hash());
    }
}

#[test]
fn the_part_of_a_step_that_an_update_left_over_is_kept() {
    let mut fx = engine("");
    assert_eq!(fx.update(0.75 / 60.0), Ok(0));
    let mut loaded = engine("");
    loaded.load(&fx.save().unwrap()).unwrap();
    assert_eq!(loaded.update(0.5 / 60.0), Ok(1));
}

#[test]
fn a_rule_that_outlives_its_body_reads_the_health_that_it_had() {
    let effects = r#"bodies: {"b": (physics: Swept, health: 10)}, 
        effects: {"go": [Spawn("b")], "tell": [Signal(name: "left", value: "health")]},
        rules: [(on: Collide("b"), then: [Effect(name: "tell", delay: 0.1), Destroy])]"#;
    let mut fx = engine(effects);
    fx.play("go", Site::default()).unwrap();
    fx.step();
    let id = fx.particles("b").next().unwrap().id.unwrap();
    fx.damage(id, 4.0, None).unwrap();
    // It falls 1 cm to this in the third step.
    let floor = ColliderBuilder::ball(1.0).translation(Vec3::NEG_Y * 1.11);
    fx.physics_mut().insert_collider(floor, None);
    run(&mut fx, 3);
    assert_eq!(fx.particle(id), None);
    let mut loaded = engine(effects);
    loaded.load(&fx.save().unwrap()).unwrap();
    for mut fx in [fx, loaded] {
        let kind = run(&mut fx, 10)[0].kind;
        assert!(
            matches!(kind, EventKind::Signal { value: 6.0, .. }),
            "{kind:?}"
        );
    }
}
