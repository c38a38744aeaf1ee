//! Loads any bytes as a save whose checksum is right and, if they load, steps and draws it.
#![no_main]

#[allow(dead_code)]
#[path = "../../saves/game.rs"]
mod game;
#[path = "../../saves/tamper.rs"]
mod tamper;

use std::sync::LazyLock;

use flak::scene::Stage;
use flak::{Library, Settings};

static LIBRARY: LazyLock<Library> = LazyLock::new(|| {
    Library::load(concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../files/fixtures/saved.ron"
    ))
    .unwrap()
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut bytes = bytes.to_vec();
    tamper::seal(&mut bytes);
    let mut settings = Settings::default().with_max_memory(64 << 20);
    settings.max_actions = 2000;
    let mut game = game::Game::level(&LIBRARY, settings, 90, 0);
    match game.load(&bytes) {
        Ok(()) => game.exercise(4),
        Err(_) => return assert_eq!((game.fx.steps(), game.world.bodies.len()), (0, 1)),
    }
    let mut stage = Stage::new(LIBRARY.clone(), settings).unwrap();
    if stage.load(&bytes).is_ok() {
        stage.step();
    }
});

// Most changes of bytes only break the layout, so three in four change one value instead.
libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    let mutant = tamper::open(&data[..size]).map(|mut content| {
        tamper::mutate(&mut content, &mut tamper::Dice(seed.into()));
        tamper::close(data, &content)
    });
    match mutant.filter(|mutant| seed % 4 != 0 && mutant.len() <= max_size) {
        Some(mutant) => {
            data[..mutant.len()].copy_from_slice(&mutant);
            mutant.len()
        }
        None => libfuzzer_sys::fuzzer_mutate(data, size, max_size),
    }
});
