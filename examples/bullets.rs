//! Guns, sparks and sound from `data/bullets.ron`, with a host that counts the damage. Click to
//! shoot.

mod headless;

use std::{collections::BTreeMap, error::Error};

use flak::viewer::{Input, Viewer};
use flak::{EventKind, Library, Settings, Site, glam::Vec3, scene::Stage};

const SECONDS_BETWEEN_SHOTS: f32 = 0.1;

#[derive(Default)]
struct Game {
    cooldown: f32,
    damage: BTreeMap<String, f32>,
}

impl Game {
    /// Holding the button fires from just below the camera, toward the pointer.
    fn shoot(&mut self, stage: &mut Stage, input: &Input) {
        self.cooldown -= input.seconds;
        if let Some(aim) = input.aim.filter(|_| self.cooldown <= 0.0) {
            self.cooldown = SECONDS_BETWEEN_SHOTS;
            let muzzle = input.eye + aim * 2.5 - Vec3::Y * 0.6;
            if let Err(error) = stage.engine_mut().play(
                "shot",
                Site::at(muzzle).facing(input.eye + aim * 12.0 - muzzle),
            ) {
                eprintln!("{error}");
            }
        }
    }

    /// The file's rules make the sparks and the sound. All that the game sees is a signal.
    fn count_damage(&mut self, stage: &Stage) {
        for event in stage.events() {
            if let EventKind::Signal {
                name,
                value,
                other: Some(victim),
                ..
            } = event.kind
                && stage.engine().name(name) == "damage"
                && let Some(prop) = victim.tag().and_then(|tag| stage.prop_name(tag))
            {
                *self.damage.entry(prop.to_owned()).or_default() += value;
            }
        }
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/data/bullets.ron");
    let mut game = Game::default();

    let window = Viewer::watch(path, Settings::default())?
        .with_hint("Click to shoot")
        .run_with(|stage, input| {
            game.count_damage(stage);
            game.shoot(stage, input);
        });
    if let Err(reason) = window {
        println!("Running headless: {reason}.");
        let mut stage = Stage::new(Library::load(path)?, Settings::default())?;
        headless::run(&mut stage, "bullets.wav", |stage| game.count_damage(stage))?;
    }

    for (prop, damage) in &game.damage {
        println!("{prop} took {damage} damage");
    }
    Ok(())
}
