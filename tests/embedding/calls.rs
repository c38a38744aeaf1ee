//! The host's calls on effects and particles, with good, bad and stale arguments.

use flak::glam::{Quat, Vec4};
use flak::{EffectId, Error, ParticleId, PlayOptions, Target};

use super::*;

const SMOKE: &str =
    r#"sprites: {"puff": (lifetime: 1)}, effects: {"smoke": [Spawn(system: "puff", rate: 60)]}"#;

/// An engine with one bullet in flight at 60 m/s.
fn in_flight(physics: &str) -> (Engine, EffectId, ParticleId) {
    let mut fx = engine(&gun(physics, 60.0));
    let effect = fx.play("shot", Site::default()).unwrap();
    fx.step();
    let bullet = only(&fx, "bullet").id.unwrap();
    (fx, effect, bullet)
}

#[test]
fn a_moved_site_travels_through_the_step_and_a_teleported_one_jumps() {
    let mut fx = engine(&SMOKE.replace("rate: 60", "rate: 240"));
    let smoke = fx.play("smoke", Site::default()).unwrap();
    fx.set_site(smoke, Site::at(Vec3::X * 4.0)).unwrap();
    fx.step();
    fx.teleport(smoke, Site::at(Vec3::X * 100.0)).unwrap();
    fx.step();
    let mut places: Vec<_> = fx
        .particles("puff")
        .map(|puff| puff.position.x.round() as i32)
        .collect();
    places.sort_unstable();
    assert_eq!(places, [0, 1, 2, 3, 100, 100, 100, 100]);
}

#[test]
fn tint_colours_what_is_born_afterwards_and_intensity_scales_the_rate() {
    let mut fx = engine(SMOKE);
    let smoke = fx.play("smoke", Site::default()).unwrap();
    let red = Vec4::new(1.0, 0.0, 0.0, 1.0);
    run(&mut fx, 10);
    fx.set_tint(smoke, red).unwrap();
    fx.set_intensity(smoke, 0.5).unwrap();
    run(&mut fx, 20);
    fx.set_intensity(smoke, 0.0).unwrap();
    run(&mut fx, 10);
    assert_eq!(
        [Vec4::ONE, red].map(|color| fx
            .particles("puff")
            .filter(|puff| puff.color == color)
            .count()),
        [10, 10]
    );
}

#[test]
fn retargeting_turns_bodies_that_are_already_flying() {
    for physics in KINDS {
        let mut fx = engine(&format!(
            r#"bodies: {{"drone": (physics: {physics}, guidance: (goal: Arrive, max_accel: 60))}}, effects: {{"go": [Spawn(system: "drone")]}}"#
        ));
        let point = |position| Target::Point {
            position,
            velocity: Vec3::ZERO,
        };
        let go = fx
            .play_with(
                "go",
                Site::default(),
                PlayOptions::default().target(point(Vec3::X * 5.0)),
            )
            .unwrap();
        run(&mut fx, 10);
        fx.retarget(go, Some(point(Vec3::Y * 3.0))).unwrap();
        run(&mut fx, 120);
        assert_at(only(&fx, "drone").position, [0.0, 3.0, 0.0]);
    }
}

#[test]
fn stopping_drains_and_killing_clears() {
    for (end, left) in [
        (Simulation::stop as fn(&mut Simulation, EffectId), 10),
        (Simulation::kill, 0),
    ] {
        let mut fx = engine(SMOKE);
        let smoke = fx.play("smoke", Site::default()).unwrap();
        run(&mut fx, 10);
        end(&mut fx, smoke);
        let mut events = run(&mut fx, 1);
        assert_eq!(
            (fx.particles("puff").count(), fx.is_playing(smoke)),
            (left, left > 0)
        );
        events.extend(run(&mut fx, 70));
        assert_eq!((finishes(&events), fx.stats().effects_alive), (1, 0));
    }
}

#[test]
fn one_particle_can_be_read_pushed_and_destroyed() {
    for physics in KINDS {
        let (mut fx, _, bullet) = in_flight(physics);
        fx.push(bullet, Vec3::X * 6.0).unwrap();
        run(&mut fx, 10);
        assert_at(fx.particle(bullet).unwrap().position, [1.0, 0.0, -11.0]);
        fx.destroy(bullet);
        fx.destroy(bullet);
        assert_eq!(causes(&run(&mut fx, 2)), [Cause::Host]);
        assert!(fx.particle(bullet).is_none() && fx.physics().bodies.is_empty());
    }
}

#[test]
fn effects_can_be_played_while_events_are_handled() {
    let (mut fx, ..) = in_flight("Swept");
    wall(fx.physics_mut(), -2.5);
    run(&mut fx, 2);
    for event in fx.events() {
        if let EventKind::Collide { normal, .. } = event.kind {
            fx.play("shot", Site::at(event.position + normal).facing(normal))
                .unwrap();
        }
    }
    fx.step();
    assert_at(only(&fx, "bullet").position, [0.0, 0.0, -0.5]);
}

#[test]
fn stale_ids_do_not_reach_those_that_took_their_place() {
    for physics in KINDS {
        let (mut fx, effect, bullet) = in_flight(physics);
        fx.kill(effect);
        run(&mut fx, 2);
        fx.play("shot", Site::default()).unwrap();
        fx.step();
        let before = fx.snapshot();
        let untouched = (run(&mut fx, 5), fx.state_hash());
        fx.restore(&before);

        assert!(!fx.is_playing(effect) && fx.particle(bullet).is_none());
        fx.set_site(effect, Site::at(Vec3::X)).unwrap();
        fx.teleport(effect, Site::at(Vec3::X)).unwrap();
        fx.retarget(effect, Some(Target::Particle(bullet))).unwrap();
        fx.set_tint(effect, Vec4::ZERO).unwrap();
        fx.set_intensity(effect, 9.0).unwrap();
        fx.push(bullet, Vec3::X).unwrap();
        fx.destroy(bullet);
        fx.stop(effect);
        fx.kill(effect);
        assert_eq!((run(&mut fx, 5), fx.state_hash()), untouched);
    }
}

#[test]
fn a_value_that_is_not_finite_is_refused_by_name_and_changes_nothing() {
    let (mut fx, effect, bullet) = in_flight("Rigid");
    let (mut twin, ..) = in_flight("Rigid");
    for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        let vector = Vec3::new(0.0, bad, 0.0);
        let site = Site::default();
        let options = PlayOptions::default;
        let target = Target::Point {
            position: vector,
            velocity: Vec3::ZERO,
        };
        let refusals: [(&str, Option<Error>); 19] = [
            ("position", fx.play("shot", Site::at(vector)).err()),
            ("rotation", fx.play("shot", site.facing(vector)).err()),
            ("velocity", fx.play("shot", site.moving(vector)).err()),
            (
                "scale",
                fx.play_with("shot", site, options().scale(bad)).err(),
            ),
            (
                "tint",
                fx.play_with("shot", site, options().tint(vector.extend(1.0)))
                    .err(),
            ),
            (
                "intensity",
                fx.play_with("shot", site, options().intensity(bad)).err(),
            ),
            (
                "delay",
                fx.play_with("shot", site, options().delay(bad.into()))
                    .err(),
            ),
            (
                "prewarm",
                fx.play_with("shot", site, options().prewarm(bad)).err(),
            ),
            (
                "target",
                fx.play_with("shot", site, options().target(target.clone()))
                    .err(),
            ),
            (
                "rotation",
                fx.set_site(effect, site.rotated(Quat::from_xyzw(bad, 0.0, 0.0, 1.0)))
                    .err(),
            ),
            ("position", fx.teleport(effect, Site::at(vector)).err()),
            ("target", fx.retarget(effect, Some(target)).err()),
            ("tint", fx.set_tint(effect, Vec4::splat(bad)).err()),
            ("intensity", fx.set_intensity(effect, bad).err()),
            ("position", fx.set_target("home", vector, Vec3::ZERO).err()),
            ("velocity", fx.set_target("home", Vec3::ZERO, vector).err()),
            ("impulse", fx.push(bullet, vector).err()),
            ("origin", fx.shift_origin(vector).err()),
            ("seconds", fx.update(bad).err()),
        ];
        for (name, refusal) in refusals {
            assert!(
                matches!(refusal, Some(Error::NotFinite { argument, .. }) if argument.contains(name)),
                "{name}: {refusal:?}"
            );
        }
        assert!(Engine::new(Library::default(), Settings::default().with_hz(bad.into())).is_err());
    }
    let next = |fx: &mut Engine| {
        (
            fx.play("shot", Site::default()),
            run(fx, 5),
            fx.state_hash(),
        )
    };
    assert_eq!(next(&mut fx), next(&mut twin));
}

#[test]
fn an_unknown_effect_is_refused_with_a_suggestion() {
    assert!(
        engine(SMOKE)
            .play("smok", Site::default())
            .unwrap_err()
            .to_string()
            .contains("\"smoke\"")
    );
}

#[test]
fn definitions_built_in_rust_run_as_the_same_file_does() {
    use flak::defs::{Action, Defs, Spawn, Sprite};
    let mut defs = Defs::default();
    let mut spawn = Spawn::new("puff");
    spawn.timing.rate = Some(60.0);
    defs.effects
        .insert("smoke".into(), vec![Action::Spawn(spawn)]);
    let nothing = flak::assets::Memory::new();
    assert!(
        Library::from_defs(defs.clone(), &nothing)
            .unwrap_err()
            .to_string()
            .contains("puff")
    );
    defs.sprites.insert("puff".into(), Sprite::default());
    let built = Engine::new(
        Library::from_defs(defs, &nothing).unwrap(),
        Settings::default(),
    )
    .unwrap();
    let [built, read] = [built, engine(SMOKE)].map(|mut fx| {
        fx.play("smoke", Site::default()).unwrap();
        run(&mut fx, 20);
        (fx.particles("puff").count(), fx.state_hash())
    });
    assert_eq!((built.0, built), (20, read));
}
