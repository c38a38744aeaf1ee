//! The small files in `fixtures/`.

use flak::Library;
use flak::assets::Memory;

use crate::in_repo;

pub fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(in_repo("tests/files/fixtures").join(name)).unwrap()
}

/// All that `frozen.ron` includes or names.
pub fn fixtures() -> Memory {
    let names = [
        "frozen_part.ron",
        "dot.png",
        "wedge.gltf",
        "tone.ogg",
        "tone.flac",
        "tone.mp3",
    ];
    names.iter().fold(Memory::new(), |source, name| {
        source.with(name, fixture(name))
    })
}

/// A file with every field and choice of the first release.
pub fn frozen() -> Library {
    Library::load(in_repo("tests/files/fixtures/frozen.ron")).unwrap()
}
