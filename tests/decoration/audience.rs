//! Viewers, `cull` and `Settings::decoration`.

use flak::assets::{Memory, WithoutMedia};
use flak::glam::Vec3;
use flak::{EffectId, Engine, Library, PlayOptions, Settings, Site};

use crate::ribbon::ribbons;
use crate::rig::{Rig, close, floor, library, near};

const FAR: Vec3 = Vec3::new(1000.0, 0.0, 0.0);

const FIRE: &str = r#"sprites: {
        "flame": (lifetime: (0.5, 1), cull: 50), "smoke": (lifetime: 3, gravity: -0.1, drag: 1, cull: 50),
        "glow": (space: Local, fade_on_stop: 0.1, cull: 50), "ash": (lifetime: 5, cull: 50), "pop": (lifetime: 0.5, cull: 50),
    },
    effects: {
        "go": [Spawn(system: "flame", rate: 40, speed: 1, spread: 20, from: Disc(radius: 0.3)), Spawn("glow"),
            Effect(name: "puff", rate: 7), Spawn(system: "ash", count: 9, speed: 1, spread: 90, delay: 8)],
        "puff": [Spawn(system: "smoke", count: 2, speed: 2, spread: 30)],
    },
    rules: [(on: Timeout("flame"), then: [Spawn("pop")])]"#;
const SYSTEMS: [&str; 5] = ["flame", "smoke", "glow", "ash", "pop"];

fn watched(sections: &str, from: Vec3) -> (Rig, EffectId) {
    let mut rig = Rig::new(sections).falling();
    rig.set_viewers(&[from]).unwrap();
    let effect = rig.go();
    (rig, effect)
}

#[track_caller]
fn look_alike(rig: &Rig, running: &Rig, systems: &[&str]) {
    for system in systems {
        let [got, want] = [rig, running].map(|rig| rig.all(system));
        assert_eq!(got.len(), want.len(), "{system}");
        for sprite in want {
            let is_twin = |twin: &flak::Particle| {
                twin.position.distance(sprite.position) < 2e-3
                    && (twin.age - sprite.age).abs() < 1e-3
            };
            assert!(got.iter().any(is_twin), "{system}: {sprite:?}");
        }
    }
}

fn thinned(sections: &str, share: f32) -> Rig {
    let mut rig = Rig::with(sections, Settings::default().with_decoration(share));
    rig.go();
    rig
}

/// A hum that loops and a tick ten times a second, which are heard within 40 m.
fn noisy() -> Engine {
    let file = r#"(sounds: {"hum": (file: "tone.ogg", looping: true, range: (4, 40)), "tick": (file: "tone.ogg", range: (4, 40))},
        sprites: {"s": (lifetime: 2, cull: 40)}, effects: {"go": [Sound("hum"), Effect(name: "tick", rate: 10)], "tick": [Sound("tick"), Spawn("s")]})"#;
    let tone = &include_bytes!("../files/fixtures/tone.ogg")[..];
    let source = Memory::new().with("main.ron", file).with("tone.ogg", tone);
    let library = Library::from_source(&source, "main.ron").unwrap();
    Engine::new(library, Settings::default()).unwrap()
}

/// The requests for loops and for one-shots in so many steps.
fn heard(fx: &mut Engine, steps: u32) -> [usize; 2] {
    (0..steps).fold([0, 0], |[loops, shots], _| {
        fx.step();
        let new = fx
            .sounds()
            .iter()
            .filter(|sound| sound.looping.is_some())
            .count();
        [loops + new, shots + fx.sounds().len() - new]
    })
}

#[test]
fn nothing_is_born_far_from_every_viewer_and_all_is_with_none_named() {
    for (viewers, is_seen) in [
        (&[][..], true),
        (&[FAR], false),
        (&[Vec3::X * 50.1, -FAR], false),
        (&[FAR, Vec3::Y * 49.9], true),
    ] {
        let mut rig = Rig::new(FIRE);
        rig.set_viewers(viewers).unwrap();
        rig.go();
        rig.run(500);
        for system in SYSTEMS {
            assert_eq!(
                rig.counts(system).born > 0,
                is_seen,
                "{system}, {viewers:?}"
            );
            assert_eq!(rig.counts(system).dropped, 0);
        }
    }
}

#[test]
fn after_a_cut_of_the_camera_an_effect_is_as_if_it_had_been_running() {
    let (mut running, _) = watched(FIRE, Vec3::ZERO);
    let (mut rig, _) = watched(FIRE, FAR);
    // The second time, some sprites of the first are still there.
    for steps in [601, 50] {
        rig.set_viewers(&[FAR]).unwrap();
        rig.run(steps).set_viewers(&[Vec3::ZERO]).unwrap();
        look_alike(rig.run(1), running.run(steps + 1), &SYSTEMS[..2]);
        look_alike(&rig, &running, &["glow", "pop"]);
        assert_eq!(rig.all("ash").len(), 9);
    }
    assert!(rig.counts("flame").born < running.counts("flame").born * 2 / 3);
}

#[test]
fn it_wakes_in_the_very_step_that_a_viewer_of_any_speed_arrives() {
    for speed in [3.0, 14.0, 40.0, 900.0] {
        let start = 50.0 + speed * 2.005;
        let (mut rig, _) = watched(FIRE, Vec3::X * start);
        for step in 1..=121 {
            let at = Vec3::X * (start - speed * step as f32 / 60.0);
            rig.set_viewers(&[at]).unwrap();
            let alive = rig.run(1).counts("flame").alive;
            assert_eq!(
                alive > 20,
                step == 121,
                "{alive} at {speed} m/s, step {step}"
            );
        }
    }
}

#[test]
fn a_sleeper_wakes_when_its_site_is_brought_near_and_not_when_the_origin_shifts() {
    for is_teleport in [false, true] {
        let (mut rig, effect) = watched(FIRE, FAR);
        rig.run(100).shift_origin(FAR).unwrap();
        assert_eq!(rig.run(10).counts("glow").born, 0);
        if is_teleport {
            rig.teleport(effect, Site::default()).unwrap();
        } else {
            rig.set_site(effect, Site::default()).unwrap();
        }
        close(rig.run(1).only("glow").position, Vec3::ZERO, 1e-3);
    }
}

#[test]
fn a_rocket_that_is_cut_to_has_its_smoke_behind_it() {
    for timing in ["rate: 20", "per_meter: 2"] {
        let file = format!(
            r#"sprites: {{"smoke": (lifetime: 0.975, cull: 50)}}, bodies: {{"rocket": (physics: Swept, gravity: 0)}},
            effects: {{"go": [Spawn(system: "rocket", speed: 10)]}}, rules: [(on: Birth("rocket"), then: [Spawn(system: "smoke", {timing})])]"#
        );
        let (mut running, _) = watched(&file, Vec3::ZERO);
        let (mut rig, _) = watched(&file, FAR);
        rig.run(120).set_viewers(&[Vec3::ZERO]).unwrap();
        look_alike(rig.run(1), running.run(121), &["smoke"]);
    }
}

#[test]
fn a_sleeping_effect_finishes_when_it_runs_out_or_is_stopped_or_killed() {
    let brief = r#"sprites: {"s": (lifetime: 1, cull: 9)}, effects: {"go": [Spawn("s"), Spawn(system: "s", rate: 9, duration: 1), Spawn(system: "s", rate: 9, times: 9)]}"#;
    let (mut rig, effect) = watched(brief, FAR);
    assert!(rig.run(90).is_playing(effect) && !rig.run(50).is_playing(effect));

    let (mut rig, effect) = watched(FIRE, FAR);
    rig.run(60).stop(effect);
    assert!(!rig.run(400).is_playing(effect));

    let (mut rig, effect) = watched(FIRE, FAR);
    rig.run(60).kill(effect);
    assert!(!rig.run(1).is_playing(effect));
}

#[test]
fn a_sleeper_takes_up_a_reload_and_a_change_of_intensity() {
    let file = |cull| {
        format!(
            r#"sprites: {{"s": (cull: {cull})}}, effects: {{"go": [Spawn(system: "s", rate: 100)]}}"#
        )
    };
    let (mut rig, effect) = watched(&file(10), FAR);
    rig.run(300).set_intensity(effect, 0.5).unwrap();
    rig.run(300).reload(library(&file(2000)));
    near(rig.run(1).counts("s").alive, 50.0, 1.0);
}

#[test]
fn wide_rain_falls_only_round_the_viewer_and_scale_multiplies_cull() {
    let mut rig = Rig::new(
        r#"sprites: {"s": (cull: 10)}, effects: {"go": [Spawn(system: "s", count: 20000, from: Box(size: (100, 0, 100)))]}"#,
    );
    let viewer = Vec3::X * 70.0;
    rig.set_viewers(&[viewer]).unwrap();
    rig.go_with(PlayOptions::default().scale(2.0));
    let drops = rig.run(1).all("s");
    assert!(
        drops
            .iter()
            .all(|drop| drop.position.distance(viewer) <= 20.0)
    );
    // A circle of 20 m in a square of 200 m.
    near(drops.len() as f64, 628.0, 80.0);
}

#[test]
fn sounds_out_of_range_are_not_asked_for_and_are_not_made_up_for() {
    let mut fx = noisy();
    let effect = fx.play("go", Site::default()).unwrap();
    assert_eq!(heard(&mut fx, 60), [60, 10]);
    fx.set_viewers(&[Vec3::X * 41.0]).unwrap();
    assert_eq!(heard(&mut fx, 183), [0, 0]);
    fx.set_viewers(&[Vec3::X * 39.0]).unwrap();
    assert_eq!(heard(&mut fx, 1), [1, 0]);
    assert_eq!(fx.particles("s").count(), 20);
    fx.set_decoration(0.0).unwrap();
    assert_eq!(heard(&mut fx, 56), [0, 0]);
    fx.kill(effect);
    fx.step();
    assert!(!fx.is_playing(effect));
}

#[test]
fn a_share_thins_a_stream_and_a_ring_evenly() {
    let mut rig = thinned(
        r#"sprites: {"stream": (lifetime: 9), "ring": (lifetime: 9)}, effects: {"go": [Spawn(system: "stream", rate: 100),
            Spawn(system: "ring", count: 40, speed: 1, turn: "i * 9")]}"#,
        0.25,
    );
    let mut ages: Vec<_> = rig.run(60).all("stream").iter().map(|it| it.age).collect();
    ages.sort_by(f32::total_cmp);
    assert_eq!(ages.len(), 25);
    ages.windows(2)
        .for_each(|pair| near(pair[1] - pair[0], 0.04, 1e-4));
    let ring = rig.all("ring");
    assert_eq!(ring.len(), 10);
    close(ring.iter().map(|it| it.position).sum(), Vec3::ZERO, 1e-3);
}

#[test]
fn single_sprites_are_kept_and_a_chain_is_thinned_only_once() {
    let mut rig = thinned(
        r#"sprites: {"flash": (lifetime: 0.05), "few": (), "rocket": (lifetime: 0.1), "star": (), "drop": (lifetime: 0.5), "splash": ()},
        effects: {"go": [Spawn("flash"), Spawn(system: "flash", rate: 10), Spawn(system: "few", count: 3), Spawn("rocket"), Spawn(system: "drop", count: 200)]},
        rules: [(on: Timeout("rocket"), then: [Spawn(system: "star", count: 100)]), (on: Timeout("drop"), then: [Spawn(system: "splash", count: 5)])]"#,
        0.1,
    );
    rig.run(60);
    let born = ["flash", "few", "rocket", "star", "drop", "splash"].map(|it| rig.counts(it).born);
    assert_eq!(born, [11, 1, 1, 10, 20, 100]);
}

#[test]
fn the_share_can_change_and_what_began_at_none_comes_back() {
    let mut rig = thinned(FIRE, 0.0);
    rig.run(300);
    assert!(SYSTEMS.iter().all(|system| rig.counts(system).born == 0));
    rig.set_decoration(1.0).unwrap();
    look_alike(rig.run(1), thinned(FIRE, 1.0).run(301), &SYSTEMS);
    rig.set_decoration(0.5).unwrap();
    let before = rig.counts("flame").born;
    assert_eq!(rig.run(60).counts("flame").born - before, 20);
    assert_eq!(rig.settings().decoration, 0.5);
}

#[test]
fn bodies_do_the_same_whoever_is_looking() {
    let run = |share: f32, viewers: &[Vec3]| {
        let mut rig = thinned(
            r#"sprites: {"s": (cull: 5, space: Hit), "t": (cull: 5)}, bodies: {"b": (restitution: 0.5, lifetime: 2, trail: ())},
            effects: {"go": [Effect(name: "shot", rate: 20)], "shot": [Spawn("t"), Spawn(system: "b", offset: (0, 1, 0), speed: (3, 9), spread: 90)]},
            rules: [(on: Collide("b"), then: [Spawn(system: "s", count: 9), Signal("hit")]), (on: Birth("b"), then: [Spawn(system: "t", rate: 30)])]"#,
            share,
        )
        .falling();
        rig.add(floor());
        rig.set_viewers(viewers).unwrap();
        assert_eq!(ribbons(rig.run(90)).is_empty(), share == 0.0);
        let bodies: Vec<_> = rig
            .all("b")
            .iter()
            .map(|it| (it.position, it.velocity))
            .collect();
        (
            bodies,
            rig.of("Signal")
                .iter()
                .map(|it| it.time)
                .collect::<Vec<_>>(),
        )
    };
    let full = run(1.0, &[]);
    assert!(full.1.len() > 10);
    assert!(
        run(0.0, &[]) == full && run(0.3, &[Vec3::X * 4.0]) == full && run(1.0, &[FAR]) == full
    );
}

#[test]
fn a_server_needs_no_textures_or_sounds() {
    let file = r#"(sprites: {"s": (texture: "absent.png")}, sounds: {"x": (file: "absent.wav")}, effects: {"go": [Spawn("s"), Sound("x")]})"#;
    let source = Memory::new().with("main.ron", file);
    assert!(Library::from_source(&source, "main.ron").is_err());
    let library = Library::from_source(&WithoutMedia(source), "main.ron").unwrap();
    let mut fx = Engine::new(library, Settings::default()).unwrap();
    fx.play("go", Site::default()).unwrap();
    assert_eq!(heard(&mut fx, 1), [0, 0]);
}

#[test]
fn bad_shares_and_viewers_are_refused() {
    let mut rig = Rig::new(FIRE);
    for share in [-0.1, 1.1, f32::NAN] {
        assert!(rig.set_decoration(share).is_err());
        assert!(Engine::new(library(FIRE), Settings::default().with_decoration(share)).is_err());
    }
    assert!(rig.set_viewers(&[FAR, Vec3::NAN]).is_err() && rig.set_viewers(&[FAR; 257]).is_err());
    rig.go();
    assert_eq!(rig.run(1).counts("glow").born, 1);
}
