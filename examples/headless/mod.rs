//! What the examples do where they cannot open a window.

use std::{error::Error, fs, path::Path};

use flak::audio::{Audio, WavFile};
use flak::scene::Stage;

const SECONDS: f64 = 5.0;

/// Runs the stage for a few seconds, calling `frame` after each step. Prints the counts, and writes
/// the mix to `target/NAME`.
pub fn run(
    stage: &mut Stage,
    name: &str,
    mut frame: impl FnMut(&mut Stage),
) -> Result<(), Box<dyn Error>> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("target");
    fs::create_dir_all(&folder)?;
    let mut wav = WavFile::create(folder.join(name))?;
    let mut audio = Audio::offline();
    audio.set_listener(stage.camera().into())?;

    while stage.engine().time() < SECONDS {
        stage.step();
        audio.play(stage.sounds());
        wav.write(audio.mix_until(stage.engine().time()))?;
        frame(stage);
    }
    wav.finish()?;

    println!(
        "\nAfter {SECONDS} seconds:\n{:<14}{:>8}{:>8}",
        "", "born", "alive"
    );
    for system in stage
        .engine()
        .stats()
        .systems
        .iter()
        .filter(|system| system.born > 0)
    {
        println!("{:<14}{:>8}{:>8}", system.name, system.born, system.alive);
    }
    println!("\nThe sound is in {}\n", folder.join(name).display());
    Ok(())
}
