//! Three thousand drones from `data/swarm.ron`, with a host that moves their target. Drag to move
//! it yourself.

mod headless;

use std::error::Error;

use flak::viewer::Viewer;
use flak::{EventKind, Library, Settings, glam::Vec3, scene::Stage};

const HOME: Vec3 = Vec3::new(0.0, 9.0, 0.0);

/// The beacon wanders until the user puts it somewhere.
#[derive(Default)]
struct Game {
    chosen: Option<Vec3>,
    beacon: Vec3,
    shot_down: u32,
}

impl Game {
    fn frame(&mut self, stage: &mut Stage) {
        let time = stage.engine().time() as f32;
        self.beacon = self
            .chosen
            .unwrap_or(HOME + Vec3::new(8.0 * (0.4 * time).sin(), 2.0 * (0.7 * time).sin(), 0.0));
        if let Err(error) = stage.move_prop("beacon", self.beacon, Vec3::ZERO) {
            eprintln!("{error}");
        }
        for event in stage.events() {
            if matches!(event.kind, EventKind::Signal { name, .. } if stage.engine().name(name) == "score")
            {
                self.shot_down += 1;
            }
        }
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/data/swarm.ron");
    let mut game = Game::default();

    let viewer =
        Viewer::watch(path, Settings::default())?.with_hint("Click or drag to move the beacon");
    let window = viewer.run_with(|stage, input| {
        if let Some(aim) = input.aim {
            let pointed_at = input.eye + aim * input.eye.distance(HOME);
            game.chosen = Some(pointed_at.with_y(pointed_at.y.max(3.0)));
        }
        game.frame(stage);
    });
    if let Err(reason) = window {
        println!("Running headless: {reason}.");
        let mut stage = Stage::new(Library::load(path)?, Settings::default())?;
        headless::run(&mut stage, "swarm.wav", |stage| game.frame(stage))?;

        let distances: Vec<f32> = stage
            .engine()
            .particles("drone")
            .map(|drone| drone.position.distance(game.beacon))
            .collect();
        let mean = distances.iter().sum::<f32>() / distances.len() as f32;
        println!(
            "{} drones are flying, {mean:.1} m from the beacon on average",
            distances.len()
        );
    }

    println!("{} drones were shot down", game.shot_down);
    Ok(())
}
