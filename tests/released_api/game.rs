//! What the host does with no optional feature.

use flak::assets::Memory;
use flak::defs::{Action, Body, Defs, Physics, Range, Rule, Signal, Spawn, Trigger};
use flak::draw::{Camera, Geometry};
use flak::glam::{Mat3, Vec3, Vec4};
use flak::guidance::{self, Limits};
use flak::rapier3d::prelude::PhysicsWorld;
use flak::scene::Stage;
use flak::{
    Cause, Error, EventKind, Library, PlayOptions, Settings, Simulation, Site, Surface, Target,
};

use crate::{OGRE, Pack, engine, library, ogre};

#[test]
fn it_fires_reads_the_hit_and_draws_the_sparks() {
    let mut fx = engine();
    let options = PlayOptions::default()
        .owner(1)
        .team("heroes")
        .scale(1.0)
        .intensity(1.0)
        .delay(0.0)
        .prewarm(0.0);
    let shot = fx
        .play_with("shot", Site::default(), options.tint(Vec4::ONE))
        .unwrap();
    assert_eq!(fx.update(0.1), Ok(6));
    assert_eq!(fx.update(0.05), Ok(3));
    let mut seen = Vec::new();
    for event in fx.events() {
        assert_eq!((event.effect, event.owner, event.step), (shot, Some(1), 9));
        assert!((event.time - 8.9 / 60.0).abs() < 1e-4);
        seen.push(match event.kind {
            EventKind::Collide { other, normal, .. } => {
                format!("hit {:?} {}", other.tag(), normal.z.round())
            }
            EventKind::Signal { name, value, .. } => format!("{} {value}", fx.name(name)),
            EventKind::Sound { name, .. } => fx.name(name).to_owned(),
            EventKind::Destroy {
                particle,
                cause: Cause::Rule,
                ..
            } => fx.name(particle.system()).to_owned(),
            other => panic!("{other:?}"),
        });
    }
    assert_eq!(seen, ["hit Some(7) 1", "damage 10", "beep", "bolt"]);
    assert_eq!(Some(fx.sounds()[0].name), fx.find_name("beep"));
    assert_eq!(fx.sounds()[0].clip.bytes()[..4], *b"RIFF");

    fx.update(0.1).unwrap();
    let mut sizes = Vec::new();
    for batch in fx.draw(&Camera::new(Vec3::X * 5.0, Vec3::NEG_Z)) {
        if let Geometry::Sprites(sprites) = batch.geometry {
            sizes.extend(sprites.quads().map(|(instance, _)| instance.size));
        }
    }
    assert_eq!(sizes, [0.25; 5]);
    assert_eq!(fx.warnings(), []);
}

#[test]
fn it_steers_an_effect_and_its_particle_and_rolls_back() {
    let mut fx = engine();
    let shot = fx
        .play("shot", Site::at(Vec3::Y).facing(Vec3::X).moving(Vec3::ZERO))
        .unwrap();
    fx.step();
    let bolt = fx.particles("bolt").next().unwrap().id.unwrap();
    let snapshot = fx.snapshot();
    let hash = fx.state_hash();

    fx.set_site(shot, Site::at(Vec3::X)).unwrap();
    fx.teleport(shot, Site::at(Vec3::Z)).unwrap();
    fx.set_tint(shot, Vec4::ONE).unwrap();
    fx.set_intensity(shot, 2.0).unwrap();
    fx.set_target("home", Vec3::ZERO, Vec3::ZERO).unwrap();
    fx.set_target_team("home", Some("heroes"));
    fx.retarget(shot, Some(Target::Named("home".to_owned())))
        .unwrap();
    fx.remove_target("home");
    fx.push(bolt, Vec3::X * 120.0).unwrap();
    fx.shift_origin(Vec3::Y).unwrap();
    fx.reload(library());
    fx.stop(shot);
    fx.step();
    // It flew one step at 60 m/s and one at 120 m/s.
    assert!(fx.particle(bolt).unwrap().position.distance(Vec3::X * 3.0) < 1e-4);
    fx.destroy(bolt);
    fx.step();
    assert!(!fx.is_playing(shot));

    fx.restore(&snapshot);
    assert_eq!((fx.state_hash(), fx.steps()), (hash, 1));
    fx.kill(shot);
    fx.step();
    assert_eq!(fx.stats().effects_alive, 0);
}

#[test]
fn it_builds_effects_in_rust_and_steps_its_own_world() {
    let mut bolt = Body::default();
    bolt.physics = Physics::Rigid;
    bolt.system.gravity = 0.0;
    let mut spawn = Spawn::new("bolt");
    spawn.speed = Range {
        min: 60.0,
        max: 60.0,
    };
    let mut defs = Defs::default();
    defs.bodies.insert("bolt".to_owned(), bolt);
    defs.effects
        .insert("shot".to_owned(), vec![Action::Spawn(spawn)]);
    defs.rules.push(Rule::new(
        Trigger::Collide,
        "bolt",
        vec![Action::Signal(Signal::new("hit")), Action::Destroy],
    ));
    let library = Library::from_defs(defs, &Memory::new()).unwrap();

    let mut fx = Simulation::new(library, Settings::default()).unwrap();
    let mut world = PhysicsWorld::new();
    let ogre = world.insert_collider(ogre(), None);
    fx.describe(ogre, Surface::tag(OGRE));
    fx.play("shot", Site::default()).unwrap();
    for _ in 0..9 {
        fx.before_physics(&mut world);
        world.step_with_events(&fx.hooks(&()), &());
        fx.after_physics(&mut world);
    }
    let hurts_ogre =
        |kind| matches!(kind, EventKind::Signal { other: Some(it), .. } if it.tag() == Some(OGRE));
    assert!(fx.events().iter().any(|event| hurts_ogre(event.kind)));
    assert_eq!(fx.particle_of(ogre), None);
}

#[test]
fn it_plays_a_scene() {
    let mut stage = Stage::new(library(), Settings::default()).unwrap();
    let snapshot = stage.snapshot();
    assert_eq!(stage.update(0.1), Ok(6));
    (0..3).for_each(|_| stage.step());
    assert_eq!(stage.sounds().len(), 1);
    let ogre = stage.props().next().unwrap();
    assert_eq!(stage.prop_name(ogre.tag), Some("ogre"));

    stage.restore(&snapshot);
    stage.move_prop("ogre", Vec3::X * 50.0, Vec3::ZERO).unwrap();
    (0..20).for_each(|_| stage.step());
    assert_eq!(stage.engine().particles("bolt").count(), 1);
}

#[test]
fn it_reads_its_mistakes() {
    let error = Library::from_ron("(\n  sprits: {})").unwrap_err();
    let problem = &error.problems()[0];
    assert!(!problem.is_warning() && problem.help().unwrap().contains("sprites"));
    assert_eq!(
        problem.location().map(|at| (at.line, at.column)),
        Some((2, 3))
    );
    assert!(Library::from_source(&Pack, "missing.ron").is_err());
    let error = engine().play("shoot", Site::default()).unwrap_err();
    assert!(matches!(error, Error::UnknownEffect { suggestion: Some(name), .. } if name == "shot"));
    assert!(matches!(
        engine().update(f32::NAN),
        Err(Error::NotFinite {
            argument: "seconds",
            ..
        })
    ));
}

#[test]
fn it_steers_things_of_its_own() {
    let limits = Limits::new(10.0).with_max_speed(50.0);
    let zero = Vec3::ZERO;
    // Far from the goal and at rest, all of the acceleration is used.
    let force = guidance::arrive_force(2.0, Vec3::X * 100.0, zero, zero, zero, limits, 0.01);
    assert!(force.distance(Vec3::X * 20.0) < 1e-3);
    let torque = guidance::turn_torque(Mat3::IDENTITY, Vec3::X, zero, Vec3::Y, zero, limits, 0.01);
    assert!(torque.distance(Vec3::Z * 10.0) < 1e-3);
    // The speed is √(2 a d), less half a step's braking.
    assert!((guidance::stopping_speed(5.0, 10.0, 0.001) - 10.0).abs() < 0.02);
    let meeting = guidance::meeting_point(zero, 5.0, Vec3::X * 4.0, Vec3::Y * 3.0).unwrap();
    assert!((meeting.seconds - 1.0).abs() < 1e-5);
}
