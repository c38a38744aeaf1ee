//! Each field and choice of the first release keeps its meaning and its default.

use flak::Library;
use flak::defs::{Action, Blend, Facing, Force, Goal, Pattern, Range, Shape, Trigger};
use flak::glam::{Vec3, Vec4};

use crate::fixtures::{fixtures, frozen};

/// Every record of the first release. Each `<...>` holds fields at the defaults that they had then.
const DEFAULTS: &str = r#"(
    sprites: {
        "plain": (<
            lifetime: 1, gravity: 0, drag: 0, spin: 0, spin_drag: 0, forces: [], color: (1, 1, 1, 1),
            grow: 1, trail: None, restitution: 0, friction: 0.5, ignore: [], capacity: 100000,
            overflow: DropNew, size: 0.1, aspect: 1, rotation: 0, texture: None, flipbook: None,
            blend: Alpha, order: 0, facing: Camera, soft: 0, space: World, collide: false,
        >),
        "fancy": (
            forces: [Turbulence(strength: 1, <scale: 1>)], facing: Velocity(<stretch: 0>),
            flipbook: (<columns: 1, rows: 1, fps: None>),
            trail: (<
                seconds: 0.5, width: 0.1, color: [(1, 1, 1, 1), (1, 1, 1, 0)], texture: None,
                blend: Alpha,
            >),
        ),
    },
    bodies: {
        "rock": (<
            lifetime: None, gravity: 1, drag: 0, spin: 0, spin_drag: 0, forces: [],
            color: (1, 1, 1, 1), grow: 1, trail: None, restitution: 0, friction: 0.5, ignore: [],
            capacity: 100000, overflow: DropNew, physics: Rigid, shape: Ball(radius: 0.1), mass: 1,
            model: None, sprite: None, visible: true, layer: [], pierce: [], hits_own: false,
            guidance: None,
        >),
        "missile": (guidance: (goal: Arrive, <
            target: [], range: None, on_lost: Retarget, lead: None, max_accel: 10, max_speed: None,
            max_turn_accel: 720, max_turn_rate: 0, thrust: Any, reach: 0.5, aligned: 2, flock: None,
            avoid: 0,
        >)),
        "bird": (guidance: (
            goal: Arrive, flock: (radius: 1, <separation: 1, alignment: 1, cohesion: 1>),
        )),
    },
    sounds: {"ping": (file: "tone.flac", <
        volume_db: 0, pitch: 1, voices: 8, cooldown: 0, range: (5, 200), looping: false,
    >)},
    effects: {
        "go": [
            Spawn(system: "plain", <
                count: 1, from: Point, offset: (0, 0, 0), aim: Forward, pattern: None, twist: 0,
                spread: 0, speed: 0, inherit: 0, tint: [], delay: 0, rate: None, per_meter: None,
                times: None, duration: None,
            >),
            Effect(name: "idle", <delay: 0, rate: None, per_meter: None, times: None, duration: None>),
            Signal(name: "hit", <value: 0>),
            Blast(radius: 1, impulse: 1, <with: [], max_speed: 50>),
            Within(radius: 1, then: [], <with: []>),
        ],
        "idle": [],
    },
    rules: [(on: Destroy("rock"), then: [], <
        with: [], without: [], min_speed: 0, cause: [Rule, Timeout, Host, Lost, Killed], chance: 1,
        skip: 0, max_generation: None,
    >)],
    scene: (
        <gravity: (0, -9.81, 0),>
        camera: (<at: (0, 2, 10), look_at: (0, 0, 0)>),
        props: [(<
            name: None, shape: None, at: (0, 0, 0), direction: (0, 0, -1), color: None, model: None,
            layer: [], team: None, mass: None, velocity: None, sensor: false, until: None,
        >)],
        play: [(effect: "go", <
            time: 0, at: (0, 0, 0), direction: (0, 0, -1), velocity: (0, 0, 0), owner: None,
            team: None, target: None, scale: 1, tint: (1, 1, 1, 1), intensity: 1, prewarm: 0,
        >)],
    ),
)"#;

#[test]
fn a_field_that_is_left_out_keeps_its_released_default() {
    let load = |text: String| Library::from_source(&fixtures().with("fx.ron", text), "fx.ron");
    let written_out = load(DEFAULTS.replace(['<', '>'], "")).unwrap();
    let left_out = load(DEFAULTS.split(['<', '>']).step_by(2).collect()).unwrap();
    assert_eq!(left_out.defs(), written_out.defs());
}

#[test]
fn the_frozen_file_keeps_its_meaning() {
    let library = frozen();
    assert_eq!(library.warnings(), []);
    let defs = library.defs();

    let smoke = &defs.sprites["smoke"];
    assert_eq!(
        (smoke.size, smoke.facing, smoke.order),
        (
            Range { min: 0.2, max: 0.4 },
            Facing::Velocity { stretch: 0.05 },
            -1
        )
    );
    assert_eq!(
        smoke.system.forces[3],
        Force::Turbulence {
            strength: 6.0,
            scale: 7.0
        }
    );
    assert_eq!(
        smoke.system.color.keys[1],
        (0.25, Vec4::new(1.0, 0.0, 0.0, 128.0 / 255.0))
    );
    assert_eq!(
        smoke
            .system
            .trail
            .as_ref()
            .map(|trail| (trail.seconds, trail.blend)),
        Some((0.3, Blend::Additive))
    );
    assert_eq!(defs.sprites["glow"].system.lifetime, Some(1.0.into()));

    let missile = &defs.bodies["missile"];
    let moon = &defs.bodies["moon"];
    assert_eq!(
        missile.shape,
        Shape::Capsule {
            radius: 0.1,
            length: 0.5
        }
    );
    assert_eq!(
        missile
            .guidance
            .as_ref()
            .unwrap()
            .flock
            .map(|flock| (flock.radius, flock.cohesion)),
        Some((2.0, 0.25))
    );
    assert_eq!(
        moon.guidance.as_ref().unwrap().goal,
        Goal::Orbit {
            radius: 4.0,
            speed: 2.0
        }
    );
    assert_eq!(
        (moon.system.lifetime, moon.system.gravity, moon.mass),
        (None, 1.0, 1.0)
    );

    let Action::Spawn(volley) = &defs.effects["volley"][0] else {
        panic!("not a spawn")
    };
    assert_eq!(
        (volley.pattern, volley.offset, volley.tint.len()),
        (Some(Pattern::Fan { angle: 90.0 }), Vec3::Y, 2)
    );
    assert_eq!(
        (volley.timing.delay, volley.timing.rate, volley.timing.times),
        (0.1, Some(4.0), Some(3))
    );
    let Action::Blast(blast) = &defs.effects["burst"][0] else {
        panic!("not a blast")
    };
    assert_eq!(
        (blast.radius, blast.impulse, blast.max_speed),
        (5.0, 30.0, 20.0)
    );

    let hit = &defs.rules[1];
    assert_eq!(
        (hit.on, hit.systems.len(), hit.chance, hit.skip),
        (Trigger::Collide, 2, 0.75, 1)
    );
    assert_eq!(
        (defs.sounds["ping"].range, defs.sounds["ping"].voices),
        ((2.0, 60.0).into(), 4)
    );
    let scene = defs.scene.as_ref().unwrap();
    assert_eq!(
        (
            scene.props[1].until,
            scene.play[0].scale,
            scene.camera.look_at
        ),
        (Some(9.0), 2.0, Vec3::Y)
    );
}
