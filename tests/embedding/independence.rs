//! Gameplay is the same whatever sprites and sounds a file has.

use flak::glam::{Vec3, Vec4};
use flak::{Engine, Event, EventKind, PlayOptions, Site, Target};

use crate::{arena, engine, run};

/// All between `«` and `»` is decoration.
pub const SKIRMISH: &str = r#"
    host: ["beacon"],
    vars: {«"glow": 1,» "power": 1},
    sprites: {«"ash": (lifetime: 2), "halo": (space: Local, lifetime: 0.7), "zinc": (lifetime: 0.2)»},
    bodies: {
        "bullet": (physics: Swept, lifetime: (0.5, 1.5), restitution: 0.5, «trail: (seconds: 0.5)»),
        "case": (mass: 0.1, lifetime: 1.5),
        "drone": (physics: Swept, lifetime: 2, guidance: (goal: Arrive, target: "beacon")),
    },
    effects: {
        "tell": [«Spawn("zinc"),» Signal("hit")],
        "flash": [«Spawn(system: "ash", count: 3, vars: {"glow": 2}), Spawn("halo")»],
        "go": [
            «Spawn(system: "zinc", rate: 9, duration: 0.3, aim: Nearest(with: "case", range: 9)),»
            «Spawn(system: "ash", rate: 50, duration: 1), Effect(name: "flash", scale: 2, rate: 5, times: 2),»
            Spawn(system: "bullet", rate: 20, times: 12, speed: "40 * power", spread: 20),
            Spawn(system: "case", rate: 20, times: 12, speed: 3, spread: 40, vars: {"power": "rand"}),
            Spawn("drone"),
        ],
    },
    rules: [
        «(on: Birth("bullet"), then: [Spawn(system: "ash", rate: 20, size: "1 + age"), Effect("flash")]),»
        «(on: Birth("ash"), chance: 0.2, then: [Spawn(system: "zinc", rate: 5)]),»
        «(on: Collide("bullet"), skip: 1, max_generation: 2, then: [Spawn("ash")]),»
        (on: Collide("bullet"), chance: 0.7, then: [«Spawn("zinc"),» Effect(name: "tell", delay: 0.1)]),
        (on: Collide("bullet"), skip: 2, then: [«OneOf([Spawn("zinc"), Spawn("ash")]),» Destroy]),
    ]"#;

pub fn with_decoration(file: &str) -> String {
    file.replace(['«', '»'], "")
}

fn without_decoration(file: &str) -> String {
    file.split(['«', '»']).step_by(2).collect()
}

/// The events of bodies and their signals, with the text of each name in place of its number.
pub fn gameplay_events(fx: &Engine, events: &[Event]) -> Vec<String> {
    let line = |event: &Event| {
        let (name, serial) = match event.kind {
            EventKind::Birth { particle, .. }
            | EventKind::Collide { particle, .. }
            | EventKind::Destroy { particle, .. } => (particle.system(), particle.serial()),
            EventKind::Signal { name, .. } => (name, 0),
            _ => return None,
        };
        let name = fx.name(name);
        let is_sprite = fx.library().defs().sprites.contains_key(name);
        let Event { time, position, .. } = event;
        (!is_sprite).then(|| format!("{name} {serial} {time} {position}"))
    };
    events.iter().filter_map(line).collect()
}

/// The hash and the events of each step.
fn history(file: &str, tint: f32) -> Vec<(u64, Vec<String>)> {
    let mut fx = engine(file);
    arena(fx.physics_mut());
    fx.set_target("beacon", Vec3::X * 5.0, Vec3::ZERO).unwrap();
    let power = fx.variable("power").unwrap();
    let step = |step| {
        if step % 50 == 0 {
            let options = PlayOptions::default()
                .team("red")
                .target(Target::Named("beacon".into()))
                .tint(Vec4::splat(tint))
                .var(power, 2);
            fx.play("flash", Site::default()).unwrap();
            fx.play_with("go", Site::default(), options).unwrap();
        }
        fx.step();
        (fx.gameplay_hash(), gameplay_events(&fx, &fx.events()))
    };
    (0..200).map(step).collect()
}

#[test]
fn sprites_trails_and_tints_change_neither_the_hash_of_gameplay_nor_its_events() {
    let bare = history(&without_decoration(SKIRMISH), 1.0);
    let decorated = history(&with_decoration(SKIRMISH), 0.5);
    assert!(bare.iter().flat_map(|step| &step.1).count() > 200);
    for (step, (bare, decorated)) in bare.iter().zip(&decorated).enumerate() {
        assert_eq!(bare, decorated, "in step {step}");
    }
}

#[test]
fn the_hash_of_gameplay_covers_what_has_yet_to_show() {
    let file =
        r#"vars: {"power": 1}, bodies: {"p": ()}, effects: {"go": [Spawn(system: "p", delay: 1)]}"#;
    let power = engine(file).variable("power").unwrap();
    let plain = PlayOptions::default;
    let all = [
        plain(),
        plain().owner(1),
        plain().team("red"),
        plain().team("blue"),
        plain().scale(2.0),
        plain().seed(1),
        plain().delay(0.5),
        plain().var(power, 2),
        plain().target(Target::Named("beacon".into())),
    ];
    let mut hashes = all.map(|options| {
        let mut fx = engine(file);
        fx.play_with("go", Site::default(), options).unwrap();
        run(&mut fx, 3);
        fx.gameplay_hash()
    });
    hashes.sort_unstable();
    assert!(hashes.windows(2).all(|pair| pair[0] != pair[1]));
}

#[test]
fn a_play_with_its_own_seed_is_not_rolled_again_by_an_earlier_one() {
    let file = r#"bodies: {"p": (physics: Swept)}, effects: {"shot": [Spawn(system: "p", speed: 9, spread: 40)]}"#;
    let velocity = |mine: PlayOptions, is_second: bool| {
        let mut fx = engine(file);
        if is_second {
            fx.play("shot", Site::at(Vec3::X * 9.0)).unwrap();
        }
        let mine = fx.play_with("shot", Site::default(), mine).unwrap();
        fx.step();
        let shot = fx.particles("p").find(|shot| shot.effect == mine);
        shot.unwrap().velocity
    };
    let plain = PlayOptions::default;
    assert_ne!(velocity(plain(), false), velocity(plain(), true));
    assert_eq!(
        velocity(plain().seed(7), false),
        velocity(plain().seed(7), true)
    );
    assert_ne!(
        velocity(plain().seed(7), false),
        velocity(plain().seed(8), false)
    );
}
