//! Effects and particles from their start to their end, and the timing of actions.

use flak::assets::Memory;
use flak::glam::Vec3;
use flak::{Cause, Engine, EventKind, Library, PlayOptions, Settings, Site};

use crate::rig::{BOTH, Rig, close, near, sheet};

const ROCKETS: &str = r#"sprites: {"smoke": (lifetime: 1)}, bodies: {"rocket": (physics: Swept, lifetime: 0.5)},
    effects: {"go": [Spawn(system: "rocket", rate: 4, speed: 10)]},
    rules: [(on: Birth("rocket"), then: [Spawn(system: "smoke", rate: 20)]), (on: Destroy("rocket"), then: [Signal("bang")])]"#;

#[test]
fn a_timeout_comes_at_its_moment_and_is_followed_by_one_destroy() {
    for physics in BOTH {
        let mut rig = Rig::new(&format!(
            r#"bodies: {{"b": (physics: {physics}, lifetime: 0.31)}}, effects: {{"go": [Spawn(system: "b", speed: 100)]}}"#
        ));
        let effect = rig.go();
        let kinds: Vec<_> = rig
            .run(30)
            .log
            .iter()
            .map(|event| format!("{:.4}", format!("{:?}", event.kind)))
            .collect();
        assert_eq!(kinds, ["Birt", "Time", "Dest", "Fini"]);
        assert!(
            rig.log[1..]
                .iter()
                .all(|event| event.step == 19 && event.effect == effect)
        );
        near(rig.log[1].time, 0.31, 1e-6);
        close(rig.log[1].position, Vec3::NEG_Z * 31.0, 0.01);
        assert_eq!(rig.causes(), [Cause::Timeout]);
    }
}

#[test]
fn a_stopped_effect_drains_and_then_finishes_once() {
    let mut rig = Rig::new(ROCKETS);
    let effect = rig.go();
    rig.run(60).stop(effect);
    // The last rocket leaves at 0.75 s, and its last puff, at 1.2 s, lives until 2.2 s.
    assert!(rig.run(71).is_playing(effect));
    assert!(!rig.run(1).is_playing(effect));
    assert_eq!(
        (
            rig.counts("rocket").born,
            rig.counts("smoke").born,
            rig.signals().len()
        ),
        (4, 40, 4)
    );
    assert_eq!(
        (
            rig.run(60).of("Finished").len(),
            rig.stats().effects_alive,
            rig.stats().emitters
        ),
        (1, 0, 0)
    );
}

#[test]
fn a_killed_effect_is_cleared_at_once_and_leaves_the_others() {
    let mut rig = Rig::new(ROCKETS);
    let killed = rig.go();
    let kept = rig.go();
    let smoke = rig.run(20).counts("smoke").alive;
    rig.kill(killed);
    assert_eq!(
        (rig.run(1).causes(), rig.signals().len()),
        (vec![Cause::Host; 2], 0)
    );
    assert!(
        !rig.is_playing(killed)
            && rig.is_playing(kept)
            && rig.counts("smoke").alive <= smoke / 2 + 2
    );
    assert!(
        rig.all("smoke")
            .iter()
            .chain(&rig.all("rocket"))
            .all(|particle| particle.effect == kept)
    );
}

#[test]
fn plays_in_one_step_are_each_their_own_and_a_tap_fires_one_shot() {
    let mut rig = Rig::new(
        r#"bodies: {"b": (physics: Swept)}, effects: {"go": [Spawn(system: "b", rate: 10, speed: 1, spread: 90)]}"#,
    );
    for _ in 0..3 {
        let effect = rig.go();
        rig.stop(effect);
    }
    let shots = rig.run(60).all("b");
    assert!(
        shots.len() == 3
            && shots[0].velocity != shots[1].velocity
            && shots[1].effect != shots[2].effect
    );
}

#[test]
fn smoke_is_laid_evenly_along_a_missiles_path_and_outlives_it() {
    for physics in BOTH {
        let mut rig = Rig::new(&format!(
            r#"sprites: {{"smoke": (lifetime: 9)}}, bodies: {{"missile": (physics: {physics})}}, effects: {{"go": [Spawn(system: "missile", speed: 170)]}},
               rules: [(on: Birth("missile"), then: [Spawn(system: "smoke", per_meter: 2)]), (on: Collide("missile"), then: [Destroy])]"#
        ));
        rig.add(sheet(10.3));
        rig.go();
        let puffs = rig.run(30).all("smoke");
        assert_eq!(
            (
                puffs.len(),
                rig.counts("missile").alive,
                rig.stats().emitters
            ),
            (20, 0, 0)
        );
        puffs.iter().zip(1..).for_each(|(puff, place)| {
            close(puff.position, Vec3::NEG_Z * 0.5 * place as f32, 0.005)
        });
    }
}

#[test]
fn a_lasting_action_follows_a_sprite_until_that_ends() {
    let mut rig = Rig::new(
        r#"sprites: {"star": (lifetime: 0.495), "dust": (lifetime: 9)}, effects: {"go": [Spawn(system: "star", speed: 10)]},
        rules: [(on: Birth("star"), then: [Spawn(system: "dust", rate: 100)])]"#,
    );
    rig.go();
    let mut dust: Vec<f32> = rig
        .run(60)
        .all("dust")
        .iter()
        .map(|dust| -dust.position.z)
        .collect();
    dust.sort_by(f32::total_cmp);
    assert_eq!(dust.len(), 50);
    dust.iter()
        .zip(0..)
        .for_each(|(&got, place)| near(got, 0.1 * f64::from(place), 1e-3));
}

#[test]
fn a_delayed_destroy_is_a_fuse_for_sprites_and_bodies() {
    for system in [
        r#"sprites: {"bomb": (lifetime: 9)}"#,
        r#"bodies: {"bomb": ()}"#,
    ] {
        let mut rig = Rig::new(&format!(
            r#"{system}, effects: {{"go": [Spawn(system: "bomb", rate: 10, times: 5)], "blow": [Destroy]}},
               rules: [(on: Birth("bomb"), then: [Effect(name: "blow", delay: 0.255)]), (on: Destroy("bomb"), then: [Signal("bang")])]"#
        ));
        rig.go();
        let bangs = rig.run(60).of("Signal");
        assert_eq!(bangs.len(), 5);
        bangs
            .iter()
            .zip(0..)
            .for_each(|(bang, place)| near(bang.time, 0.255 + 0.1 * f64::from(place), 1e-6));
    }
}

#[test]
fn nested_timers_keep_exact_time_at_any_step_rate() {
    for hz in [7.0, 60.0, 144.0] {
        let file = r#"effects: {"go": [Effect(name: "burst", delay: 0.3, rate: 2, duration: 1)], "burst": [Effect(name: "shot", rate: 10, times: 3)], "shot": [Signal("bang")]}"#;
        let mut rig = Rig::with(file, Settings::default().with_hz(hz));
        rig.go_with(PlayOptions::default().delay(0.05));
        let bangs = rig.run(3 * hz as u32).of("Signal");
        assert_eq!((bangs.len(), rig.of("Finished").len()), (6, 1));
        bangs
            .iter()
            .zip([0.35, 0.45, 0.55, 0.85, 0.95, 1.05])
            .for_each(|(bang, want)| near(bang.time, want, 1e-9));
    }
}

#[test]
fn dimming_an_emitter_loses_and_doubles_nothing() {
    let mut rig = Rig::new(
        r#"sprites: {"s": (lifetime: 99)}, effects: {"go": [Spawn(system: "s", rate: 7)]}"#,
    );
    let effect = rig.go();
    for intensity in [1.0, 0.0, 3.0, 0.5] {
        rig.set_intensity(effect, intensity).unwrap();
        rig.run(60);
    }
    // Repeats 0 to 31 fall within 7 × 4.5 = 31.5.
    assert_eq!(rig.counts("s").born, 32);
}

#[test]
fn a_moved_site_emits_along_the_way_and_a_teleported_one_does_not() {
    let mut rig = Rig::new(
        r#"sprites: {"s": (lifetime: 99)}, effects: {"go": [Spawn(system: "s", per_meter: 1)]}"#,
    );
    let effect = rig.go();
    rig.run(5)
        .set_site(effect, Site::at(Vec3::X * 9.5))
        .unwrap();
    assert_eq!(rig.update(0.05).unwrap(), 3);
    rig.all("s")
        .iter()
        .zip(1..)
        .for_each(|(puff, x)| close(puff.position, Vec3::X * x as f32, 1e-4));
    rig.run(5)
        .teleport(effect, Site::at(Vec3::Y * 500.0))
        .unwrap();
    assert_eq!(rig.run(5).counts("s").born, 9);
}

#[test]
fn a_loop_is_listed_where_its_particle_is_until_that_ends() {
    let file = r#"(bodies: {"bee": (physics: Swept, gravity: 0, lifetime: 0.5)}, effects: {"go": [Spawn(system: "bee", speed: 6), Sound("pop")]},
        sounds: {"hum": (file: "a.wav", looping: true), "pop": (file: "a.wav", pitch: (1.5, 2), range: (1, 9))},
        rules: [(on: Birth("bee"), then: [Sound("hum")])])"#;
    let header =
        b"RIFF\x28\0\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0\x40\x1f\0\0\x80\x3e\0\0\x02\0\x10\0data\x04\0\0\0\0\x10\0\x20";
    let library = Library::from_source(
        &Memory::new()
            .with("a.ron", file)
            .with("a.wav", header.as_slice()),
        "a.ron",
    )
    .unwrap();
    let mut fx = Engine::new(library, Settings::default()).unwrap();
    fx.play_with("go", Site::default(), PlayOptions::default().scale(2.0))
        .unwrap();
    fx.step();
    let pop = fx
        .sounds()
        .iter()
        .find(|sound| sound.looping.is_none())
        .unwrap();
    assert!(
        fx.name(pop.name) == "pop"
            && (1.5..=2.0).contains(&pop.pitch)
            && (pop.near, pop.far) == (2.0, 18.0)
    );
    assert_eq!(
        fx.events()
            .iter()
            .filter(|event| matches!(event.kind, EventKind::Sound { .. }))
            .count(),
        2
    );
    (1..20).for_each(|_| fx.step());
    assert!(fx.sounds().len() == 1 && fx.sounds()[0].looping.is_some());
    close(fx.sounds()[0].position, Vec3::NEG_Z * 4.0, 1e-3);
    (20..30).for_each(|_| fx.step());
    assert!(fx.sounds().is_empty() && fx.stats().effects_alive == 0);
}

#[test]
fn an_effect_that_is_dimmed_to_nothing_and_stopped_finishes() {
    let mut rig = Rig::new(
        r#"sprites: {"s": (lifetime: 0.1), "ash": ()}, effects: {"go": [Spawn("s")]},
        rules: [(on: Timeout("s"), then: [Spawn(system: "ash", rate: 10, times: 2)])]"#,
    );
    let effect = rig.go_with(PlayOptions::default().intensity(0.0));
    rig.run(30).stop(effect);
    assert!(!rig.run(1).is_playing(effect));
}
