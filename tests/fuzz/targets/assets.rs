//! Loads any bytes as a texture, a sound and a model.
#![no_main]

use flak::Library;
use flak::assets::Memory;

const FILE: &str = r#"(
    sprites: {"a": (texture: "asset")},
    bodies: {"b": (shape: Hull, model: "asset")},
    sounds: {"c": (file: "asset")},
    scene: (props: [(shape: Mesh, model: "asset")]),
)"#;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let source = Memory::new()
        .with("fx.ron", FILE)
        .with("asset", with_ogg_checksums(bytes));
    assert!(
        Library::from_source(&source, "fx.ron").is_err(),
        "one file cannot be of all three kinds"
    );
});

/// Mends the checksum of each Ogg page, without which no change would reach the Vorbis decoder.
fn with_ogg_checksums(bytes: &[u8]) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    let mut rest = &mut bytes[..];
    while let Some((page, after)) =
        ogg_page_length(rest).and_then(|length| rest.split_at_mut_checked(length))
    {
        page[22..26].fill(0);
        let shift = |sum: u32, _| (sum << 1) ^ if sum >> 31 == 1 { 0x04c1_1db7 } else { 0 };
        let sum = page.iter().fold(0, |sum, &byte| {
            (0..8).fold(sum ^ u32::from(byte) << 24, shift)
        });
        page[22..26].copy_from_slice(&sum.to_le_bytes());
        rest = after;
    }
    bytes
}

fn ogg_page_length(bytes: &[u8]) -> Option<usize> {
    let header = 27 + usize::from(*bytes.strip_prefix(b"OggS")?.get(22)?);
    Some(
        header
            + bytes
                .get(27..header)?
                .iter()
                .map(|&length| usize::from(length))
                .sum::<usize>(),
    )
}
