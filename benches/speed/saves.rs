//! Saving and loading `data/battle.ron`, against a step of it.

use std::time::Instant;

use flak::scene::Stage;
use flak::{Library, Settings};

use crate::Outcome;

/// The fleets have flown into each other by then.
const WARM_UP: usize = 180;
const ROUNDS: usize = 21;

pub fn against_a_step() -> Outcome {
    let library = Library::load(concat!(env!("CARGO_MANIFEST_DIR"), "/data/battle.ron"))?;
    let settings = Settings::default().with_threads(1);
    let mut stage = Stage::new(library.clone(), settings)?;
    let mut other = Stage::new(library, settings)?;
    (0..WARM_UP).for_each(|_| stage.step());

    let mut bytes = Vec::new();
    let mut times = [const { Vec::new() }; 3];
    for _ in 0..ROUNDS {
        let began = Instant::now();
        stage.step();
        let stepped = Instant::now();
        bytes = stage.save()?;
        let saved = Instant::now();
        other.load(&bytes)?;
        let spans = [stepped - began, saved - stepped, saved.elapsed()];
        (times.iter_mut().zip(spans)).for_each(|(times, span)| times.push(span));
    }
    let [step, save, load] = times.map(|mut times| {
        times.sort();
        times[ROUNDS / 2].as_secs_f64() * 1e3
    });
    for system in stage
        .engine()
        .stats()
        .systems
        .iter()
        .filter(|it| it.alive > 0)
    {
        print!("{} {}, ", system.alive, system.name);
    }
    println!("{} bytes", bytes.len());
    println!("step {step:.2} ms");
    println!("save {save:.2} ms, {:.1} steps", save / step);
    println!("load {load:.2} ms, {:.1} steps", load / step);
    Ok(())
}
