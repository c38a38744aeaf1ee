//! Plays the bundled scenes, and those in `scenes/`, and prints their gameplay hashes. Every
//! platform must print the same text. An argument keeps only the scenes whose paths contain it.

use std::error::Error;

use flak::glam::Vec3;
use flak::rapier3d::parry::utils::Array2;
use flak::rapier3d::prelude::ColliderBuilder;
use flak::{Library, Settings, assets::Memory, scene::Stage};
use include_dir::{Dir, include_dir};

static BUNDLED: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../data");
static OWN: Dir = include_dir!("$CARGO_MANIFEST_DIR/scenes");
const BUNDLED_PATH: &str = "data";
const OWN_PATH: &str = "tests/platforms/scenes";

const STEPS: u32 = 600;
/// Hashes along the way show when two platforms part, and a difference that has died out by the end.
const STEPS_BETWEEN_HASHES: u32 = 20;

fn main() -> Result<(), Box<dyn Error>> {
    #[cfg(target_arch = "wasm32")]
    std::panic::set_hook(Box::new(|panic| say(&panic.to_string())));

    let wanted = std::env::args().nth(1).unwrap_or_default();
    let source = with_files(Memory::new(), BUNDLED_PATH, &BUNDLED);
    let source = with_files(source, OWN_PATH, &OWN);
    let stage = |path: &str, settings| -> Result<_, Box<dyn Error>> {
        Ok(Stage::new(Library::from_source(&source, path)?, settings)?)
    };
    let settings = Settings::default();
    let library = BUNDLED.get_dir("library").ok_or("data/library is gone")?;
    let bundled = scenes(BUNDLED_PATH, &BUNDLED).chain(scenes(BUNDLED_PATH, library));
    for path in bundled.filter(|path| path.contains(&wanted)) {
        play(&path, stage(&path, settings)?);
    }
    // What a budget holds back must not depend on the platform either.
    let tight = settings.with_max_memory(1 << 20).with_max_work(2_000_000);
    for path in scenes(OWN_PATH, &OWN).filter(|path| path.contains(&wanted)) {
        play(&path, on_hills(stage(&path, settings)?));
        play(&format!("{path},tight"), on_hills(stage(&path, tight)?));
    }
    Ok(())
}

fn play(name: &str, mut stage: Stage) {
    for step in 1..=STEPS {
        stage.step();
        if step % STEPS_BETWEEN_HASHES == 0 {
            let hash = stage.engine().gameplay_hash();
            say(&format!("{name} {step} {hash:016x}"));
        }
    }
}

/// Adds a heightfield, which no file can describe.
fn on_hills(mut stage: Stage) -> Stage {
    let heights = Array2::from_fn(33, 33, |x, z| ((x * x + 3 * z * z + x * z) % 7) as f32);
    let hills = ColliderBuilder::heightfield(heights, Vec3::new(80.0, 0.1, 80.0));
    stage
        .engine_mut()
        .physics_mut()
        .insert_collider(hills, None);
    stage
}

fn scenes(root: &str, dir: &Dir) -> impl Iterator<Item = String> {
    let paths = dir
        .files()
        .map(move |file| format!("{root}/{}", file.path().display()));
    paths.filter(|path| path.ends_with(".ron"))
}

fn with_files(source: Memory, root: &str, dir: &Dir) -> Memory {
    let source = dir.files().fold(source, |source, file| {
        source.with(format!("{root}/{}", file.path().display()), file.contents())
    });
    dir.dirs()
        .fold(source, |source, dir| with_files(source, root, dir))
}

#[cfg(not(target_arch = "wasm32"))]
fn say(line: &str) {
    println!("{line}");
}

#[cfg(target_arch = "wasm32")]
fn say(line: &str) {
    #[link(wasm_import_module = "host")]
    unsafe extern "C" {
        /// `run.mjs` gives this, and only reads the text.
        safe fn print(text: *const u8, len: usize);
    }
    print(line.as_ptr(), line.len());
}
