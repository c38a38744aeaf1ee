//! Runs the bullet, swarm and shotgun scenes for a long time, with drawing and sound, and fails if
//! memory grows or if rapier is left holding anything of flak's.
//!
//! `cargo run --release --example soak` gives each an hour of simulated time. `-- 5` makes that
//! five minutes.

use std::{collections::BTreeSet, error::Error, time::Instant};

use flak::{EventKind, Library, Settings, audio::Audio, draw::Camera, scene::Stage};

const REPORTS: u64 = 10;
/// Buffers have found their size by this report.
const WARM: u64 = 3;
/// A rare peak can still double a buffer. At 60 Hz, a leak of 20 bytes a step passes this within
/// the hour.
const ALLOWED_GROWTH_MIB: f64 = 2.8;

fn main() -> Result<(), Box<dyn Error>> {
    let minutes: u32 = match std::env::args().nth(1) {
        Some(text) => text
            .parse()
            .ok()
            .filter(|&minutes| minutes > 0)
            .ok_or("give a whole number of minutes")?,
        None => 60,
    };
    // The first two have only `Swept` bodies. The shotgun's shell cases are rapier's.
    ["bullets", "swarm", "shotgun"]
        .into_iter()
        .try_for_each(|scene| soak(scene, minutes))
}

fn soak(scene: &str, minutes: u32) -> Result<(), Box<dyn Error>> {
    let library = Library::load(format!("{}/data/{scene}.ron", env!("CARGO_MANIFEST_DIR")))?;
    let mut stage = Stage::new(library, Settings::default())?;
    let mut audio = Audio::offline();
    audio.set_listener(stage.camera().into())?;
    let camera = Camera::new(
        stage.camera().at,
        stage.camera().look_at - stage.camera().at,
    );
    let began = Instant::now();
    let mut playing = BTreeSet::new();
    let mut memory = Vec::new();

    println!("{scene}\n  minute        born     alive  in rapier  resident MiB  seconds taken");
    for _ in 0..REPORTS {
        for _ in 0..u64::from(minutes) * 3600 / REPORTS {
            stage.step();
            for event in stage.events() {
                match event.kind {
                    EventKind::Finished { .. } => playing.remove(&event.effect),
                    _ => playing.insert(event.effect),
                };
            }
            audio.play(stage.sounds());
            audio.mix_until(stage.engine().time()).for_each(drop);
            stage.engine_mut().draw(&camera).for_each(drop);
        }
        let stats = stage.engine().stats();
        let (born, alive) = stats.systems.iter().fold((0, 0), |sum, it| {
            (sum.0 + it.born, sum.1 + u64::from(it.alive))
        });
        memory.push(resident_mib());
        let resident = resident_mib().map_or("unknown".to_owned(), |mib| format!("{mib:.1}"));
        let minute = stage.engine().time() / 60.0;
        let taken = began.elapsed().as_secs();
        println!(
            "{minute:8.1}{born:12}{alive:10}{:11}{resident:>14}{taken:15}",
            stats.rapier_bodies
        );
        assert_eq!(
            not_the_props(&stage),
            [stats.rapier_bodies; 2],
            "rapier holds more than the live particles"
        );
    }

    playing
        .into_iter()
        .for_each(|effect| stage.engine_mut().kill(effect));
    stage.step();
    assert_eq!(
        not_the_props(&stage),
        [0; 2],
        "rapier still holds bodies or colliders of flak's"
    );
    if let [Some(warm), .., Some(last)] = memory[WARM as usize - 1..] {
        println!(
            "  memory grew by {:.1} MiB once warm, and rapier holds only the props\n",
            last - warm
        );
        assert!(last - warm < ALLOWED_GROWTH_MIB, "memory is not flat");
    }
    Ok(())
}

/// How many of rapier's bodies and colliders are not those of props.
fn not_the_props(stage: &Stage) -> [usize; 2] {
    let world = stage.engine().physics();
    let props = stage.props().filter(|prop| prop.collider.is_some()).count();
    [world.bodies.len() - props, world.colliders.len() - props]
}

/// Known only on Linux.
fn resident_mib() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kib = status
        .lines()
        .find_map(|line| line.strip_prefix("VmRSS:"))?
        .trim()
        .strip_suffix("kB")?;
    Some(kib.trim().parse::<f64>().ok()? / 1024.0)
}
