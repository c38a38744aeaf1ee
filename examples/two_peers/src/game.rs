//! A duel: two players strafe and fire rockets at each other, with crates between them.

use flak::glam::Vec3;
use flak::rapier3d::prelude::{ColliderBuilder, RigidBodyBuilder, RigidBodyHandle};
use flak::{Engine, EventKind, Library, PlayOptions, Settings, Site, Surface};

use crate::Outcome;

pub const LEFT: u8 = 1;
pub const RIGHT: u8 = 2;
pub const FIRE: u8 = 4;

const RELOAD_STEPS: u64 = 10;
const STRIDE: f32 = 0.1;

const EFFECTS: &str = r#"(
    sprites: {
        "flash": (lifetime: 0.1),
        "smoke": (lifetime: 2, drag: 1),
        "spark": (lifetime: 0.5, gravity: 1),
    },
    bodies: {
        "rocket": (physics: Swept, gravity: 0, mass: 0.5, lifetime: 2, trail: (seconds: 0.3)),
        "case": (shape: Box(size: (0.1, 0.1, 0.2)), mass: 0.1, lifetime: 2),
    },
    effects: {"shot": [
        Spawn(system: "rocket", speed: 40, spread: 3),
        Spawn(system: "case", speed: 3, aim: Back, spread: 30),
        Spawn("flash"),
    ]},
    rules: [
        (on: Birth("rocket"), then: [Spawn(system: "smoke", rate: 200, speed: 1, spread: 180)]),
        (on: Collide("rocket"), then: [
            Signal("hit"),
            Blast(radius: 2, impulse: 20),
            Spawn(system: "spark", count: 30, speed: 6, spread: 70),
            Destroy,
        ]),
    ],
)"#;

/// The game's own state, which is saved and loaded with flak's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Player {
    body: RigidBodyHandle,
    position: Vec3,
    ready_at: u64,
    pub shots: u64,
    pub wounds: u32,
}

pub struct Game {
    pub fx: Engine,
    pub players: [Player; 2],
}

impl Game {
    pub fn new(settings: Settings) -> Outcome<Self> {
        let mut fx = Engine::new(Library::from_ron(EFFECTS)?, settings)?;
        let world = fx.physics_mut();
        let floor = ColliderBuilder::cuboid(50.0, 0.5, 50.0).translation(Vec3::NEG_Y * 0.5);
        world.insert_collider(floor, None);
        for x in [-3.0, 3.0] {
            let body = RigidBodyBuilder::dynamic().translation(Vec3::new(x, 0.6, 0.0));
            world.insert(body, ColliderBuilder::cuboid(0.6, 0.6, 0.6).mass(30.0));
        }
        let players = [(0, 8.0), (1, -8.0)].map(|(tag, z)| {
            let position = Vec3::new(0.0, 1.0, z);
            let body = RigidBodyBuilder::kinematic_position_based().translation(position);
            let (body, collider) = fx.physics_mut().insert(body, ColliderBuilder::ball(1.0));
            fx.describe(collider, Surface::tag(tag));
            Player {
                body,
                position,
                ready_at: 0,
                shots: 0,
                wounds: 0,
            }
        });
        Ok(Self { fx, players })
    }

    /// Takes one step, with the buttons that each player holds.
    pub fn advance(&mut self, inputs: [u8; 2]) -> Outcome {
        let fx = &mut self.fx;
        for ((player, input), tag) in self.players.iter_mut().zip(inputs).zip(0..) {
            let holds = |button: u8| f32::from(input & button != 0);
            let x = player.position.x + STRIDE * (holds(RIGHT) - holds(LEFT));
            player.position.x = x.clamp(-4.0, 4.0);
            fx.physics_mut().bodies[player.body].set_next_kinematic_translation(player.position);
            if input & FIRE != 0 && fx.steps() >= player.ready_at {
                player.ready_at = fx.steps() + RELOAD_STEPS;
                player.shots += 1;
                // With a seed of its own, a shot is the same one whatever else comes to light.
                let options = PlayOptions::default()
                    .owner(tag)
                    .seed(player.shots * 2 + tag);
                let site = Site::at(player.position).facing(Vec3::NEG_Z * player.position.z);
                fx.play_with("shot", site, options)?;
            }
        }
        fx.step();
        for event in fx.events() {
            if let EventKind::Signal {
                other: Some(other), ..
            } = event.kind
                && let Some(tag) = other.tag()
            {
                self.players[tag as usize].wounds += 1;
            }
        }
        Ok(())
    }

    /// How many sprites of a system have been shown.
    pub fn born(&self, system: &str) -> u64 {
        let systems = self.fx.stats().systems;
        systems
            .iter()
            .find(|it| it.name == system)
            .map_or(0, |it| it.born)
    }
}
