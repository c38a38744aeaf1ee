//! A host built on hecs, with its own transform: a launcher's missiles chase a raider until it is
//! shot down.
//!
//! `cargo run --example hecs_host`

use flak::glam::Vec3;
use flak::hecs::{Bridge, Collider, Effect, Listener, Transform};
use flak::rapier3d::prelude::ColliderBuilder;
use flak::{Engine, EventKind, Library, Settings, Site};

const EFFECTS: &str = r#"(
    sprites: {"smoke": (lifetime: 1)},
    bodies: {"missile": (physics: Swept, gravity: 0, lifetime: 2, guidance: (goal: Intercept, max_accel: 200, max_speed: 60))},
    effects: {
        "launcher": [Spawn(system: "missile", rate: 1, speed: 10)],
        "exhaust": [Spawn(system: "smoke", per_meter: 4)],
    },
    rules: [(on: Collide("missile"), then: [Signal(name: "damage", value: 40), Destroy])],
)"#;

const FRAME: f32 = 1.0 / 30.0;

struct Motion {
    position: Vec3,
    velocity: Vec3,
}

impl Transform for Motion {
    fn site(&self) -> Site {
        Site::at(self.position)
            .facing(self.velocity)
            .moving(self.velocity)
    }
}

struct Health(f32);

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut fx = Engine::new(Library::from_ron(EFFECTS)?, Settings::default())?;
    let mut world = hecs::World::new();
    let mut bridge = Bridge::<Motion>::new();

    let flight = Motion {
        position: Vec3::new(-20.0, 8.0, -15.0),
        velocity: Vec3::X * 10.0,
    };
    let raider = world.spawn((
        flight,
        Health(100.0),
        Collider::new(ColliderBuilder::ball(1.0)),
        Effect::new("exhaust"),
    ));
    let stand = Motion {
        position: Vec3::ZERO,
        velocity: Vec3::ZERO,
    };
    let launcher = world.spawn((stand, Listener, Effect::new("launcher").target(raider)));

    let mut hits = 0;
    let mut finished = Vec::new();
    for _frame in 0..150 {
        for motion in world.query_mut::<&mut Motion>() {
            motion.position += motion.velocity * FRAME;
        }
        bridge.update(&mut world, &mut fx, FRAME)?;
        // With sound: `audio.set_listener(site.into())`, then `audio.play(fx.sounds())`.
        assert_eq!(
            bridge.listener().map(|site| site.position),
            Some(Vec3::ZERO)
        );

        for it in bridge.events(&fx) {
            match (it.event.kind, it.other) {
                (EventKind::Signal { value, .. }, Some(victim)) => {
                    println!("{:.2} s: {:?} hit {victim:?}", it.event.time, it.owner);
                    hits += 1;
                    let health = world.query_one_mut::<&mut Health>(victim)?;
                    health.0 -= value;
                    if health.0 <= 0.0 {
                        world.despawn(victim)?;
                        world.remove_one::<Effect>(launcher)?;
                    }
                }
                (EventKind::Finished { name, .. }, _) => {
                    println!(
                        "{:.2} s: the {} of {:?} has drained",
                        it.event.time,
                        fx.name(name),
                        it.source
                    );
                    finished.extend(it.source);
                }
                _ => {}
            }
        }
    }

    // Three hits end the raider. Its smoke outlives it, and its collider does not.
    assert_eq!((hits, finished), (3, vec![launcher, raider]));
    assert!(fx.physics().colliders.is_empty());
    Ok(())
}
