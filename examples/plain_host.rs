//! A host with no ECS: plain structs and an `Engine`. Each bullet's signal takes health from the
//! enemy that it hit.
//!
//! `cargo run --example plain_host`

use flak::glam::Vec3;
use flak::rapier3d::prelude::{ColliderBuilder, ColliderHandle};
use flak::{Engine, EventKind, Library, PlayOptions, Settings, Site, Surface};

const EFFECTS: &str = r#"(
    host: ["enemy_armour"],
    sprites: {"spark": (lifetime: 0.3)},
    bodies: {"bullet": (physics: Swept, shape: Ball(radius: 0.02), gravity: 0, lifetime: 1)},
    effects: {
        "gun": [Spawn(system: "bullet", rate: 5, speed: 300)],
        "wreck": [Spawn(system: "spark", count: 50, speed: (1, 6), spread: 180)],
    },
    rules: [
        (on: Collide("bullet"), without: "enemy_armour", then: [Signal(name: "damage", value: 25), Destroy]),
        (on: Collide("bullet"), with: "enemy_armour", then: [Signal(name: "damage", value: 10), Destroy]),
    ],
)"#;

/// Tags are the host's own numbers. An enemy's is its place in the list.
const PLAYER: u64 = 1000;

struct Enemy {
    position: Vec3,
    collider: ColliderHandle,
    health: f32,
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut fx = Engine::new(Library::from_ron(EFFECTS)?, Settings::default())?;
    let player = fx
        .physics_mut()
        .insert_collider(ColliderBuilder::ball(1.0), None);
    fx.describe(player, Surface::tag(PLAYER));

    let mut enemies = Vec::new();
    for (x, armoured) in [(-5.0, false), (0.0, true), (5.0, false)] {
        let position = Vec3::new(x, 0.0, -20.0);
        let collider = fx
            .physics_mut()
            .insert_collider(ColliderBuilder::ball(1.0).translation(position), None);
        let surface = Surface::tag(enemies.len() as u64);
        fx.describe(
            collider,
            if armoured {
                surface.layer("enemy_armour")
            } else {
                surface
            },
        );
        enemies.push(Enemy {
            position,
            collider,
            health: 100.0,
        });
    }

    // The gun is inside the player's collider, which its bullets spare.
    let gun = fx.play_with(
        "gun",
        Site::default().facing(enemies[0].position),
        PlayOptions::default().owner(PLAYER),
    )?;
    let damage = fx.find_name("damage");

    for _frame in 0..288 {
        fx.update(1.0 / 144.0)?;
        for event in fx.events() {
            let EventKind::Signal {
                name,
                value,
                other: Some(victim),
                ..
            } = event.kind
            else {
                continue;
            };
            let Some(tag) = victim.tag().filter(|_| Some(name) == damage) else {
                continue;
            };
            let enemy = &mut enemies[tag as usize];
            enemy.health -= value;
            println!(
                "{:.2} s: enemy {tag} has {} health left",
                event.time, enemy.health
            );
            if enemy.health <= 0.0 {
                fx.physics_mut().remove_collider(enemy.collider);
                fx.play("wreck", Site::at(enemy.position))?;
                fx.set_site(
                    gun,
                    Site::default().facing(enemies[tag as usize + 1].position),
                )?;
            }
        }
    }

    // Ten shots in two seconds: four end the first enemy, and six dent the armoured one.
    assert_eq!(
        enemies.iter().map(|enemy| enemy.health).collect::<Vec<_>>(),
        [0.0, 40.0, 100.0]
    );
    Ok(())
}
