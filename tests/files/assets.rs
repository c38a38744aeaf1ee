//! An asset that is missing, damaged or too large is an error at the line that names it.

use flak::assets::Memory;
use flak::{Library, LoadError};

use crate::{body, fails, fixture, sprite};

fn load(text: String, bytes: impl AsRef<[u8]>) -> Result<Library, LoadError> {
    Library::from_source(
        &Memory::new().with("fx.ron", text).with("asset", bytes),
        "fx.ron",
    )
}

fn texture(bytes: impl AsRef<[u8]>) -> Result<Library, LoadError> {
    load(sprite("texture: \"asset\""), bytes)
}

fn sound(bytes: impl AsRef<[u8]>) -> Result<Library, LoadError> {
    load("(sounds: {\n\"a\": (file: \"asset\")})".into(), bytes)
}

fn hull(bytes: impl AsRef<[u8]>) -> Result<Library, LoadError> {
    load(body("shape: Hull, model: \"asset\""), bytes)
}

fn wedge(old: &str, new: &str) -> String {
    let text = String::from_utf8(fixture("wedge.gltf")).unwrap();
    assert!(text.contains(old));
    text.replace(old, new)
}

#[test]
fn a_file_of_another_kind() {
    for (outcome, words) in [
        (texture("GIF89a"), "not a PNG"),
        (sound("hello"), "not a WAV"),
        (hull("v 0"), "not a glTF"),
    ] {
        assert_eq!(fails(outcome, words).location().unwrap().line, 2);
    }
}

#[test]
fn a_missing_file_gets_a_suggestion() {
    fails(
        load(sprite("trail: (texture: \"Asset\")"), ""),
        r#"did you mean "asset"?"#,
    );
}

#[test]
fn a_file_over_64_mib() {
    fails(texture(vec![0; (64 << 20) + 1]), "limit is 64 MiB");
}

#[test]
fn a_texture_that_is_cut_short_or_too_wide() {
    fails(texture(&fixture("dot.png")[..45]), "damaged");
    let png = |width| {
        let mut bytes = std::io::Cursor::new(Vec::new());
        image::GrayImage::new(width, 1)
            .write_to(&mut bytes, image::ImageFormat::Png)
            .unwrap();
        bytes.into_inner()
    };
    texture(png(8192)).unwrap();
    fails(texture(png(8193)), "limit is 8192");
}

#[test]
fn the_other_formats_of_texture_have_the_same_limits() {
    use image::ImageFormat::{Jpeg, Tga, WebP};
    for format in [Jpeg, Tga, WebP] {
        let encoded = |width| {
            let mut bytes = std::io::Cursor::new(Vec::new());
            let image = image::RgbImage::from_fn(width, 2, |x, _| image::Rgb([(x * x) as u8; 3]));
            image.write_to(&mut bytes, format).unwrap();
            bytes.into_inner()
        };
        let whole = encoded(8192);
        texture(&whole).unwrap();
        fails(texture(encoded(8193)), "limit is 8192");
        fails(texture(&whole[..whole.len() / 2]), "cut short (");
    }
}

#[test]
fn a_model_that_points_outside_itself() {
    hull(fixture("wedge.gltf")).unwrap();
    let edits = [
        (r#""POSITION": 0"#, r#""POSITION": 9"#),
        (r#""count": 4"#, r#""count": 3"#),
        (r#""count": 4"#, r#""count": 18446744073709551615"#),
        (
            r#""byteOffset": 48"#,
            r#""byteOffset": 18446744073709551615"#,
        ),
        (r#"{"mesh": 0}"#, r#"{"mesh": 0, "children": [0]}"#),
        (r#"{"mesh": 0}"#, r#"{"mesh": 1}"#),
    ];
    for (old, new) in edits {
        fails(hull(wedge(old, new)), "damaged");
    }
    fails(hull(b"glTF\x02\0\0\0\x04\0\0\0"), "damaged");
}

#[test]
fn a_model_that_cannot_be_used() {
    fails(hull(wedge(r#"{"mesh": 0}"#, "{}")), "no triangles");
    fails(
        hull(wedge(
            r#"{"mesh": 0}"#,
            r#"{"mesh": 0, "scale": [1, 1e30, 1]}"#,
        )),
        "limit of 100,000",
    );
    fails(
        hull(wedge(
            r#"{"mesh": 0}"#,
            r#"{"mesh": 0, "scale": [1, 0, 1]}"#,
        )),
        "too flat",
    );
    let tilted_sheet = r#"{"mesh": 0, "scale": [1, 1e-7, 1], "rotation": [0.3, 0.1, 0.5, 0.8]}"#;
    fails(hull(wedge(r#"{"mesh": 0}"#, tilted_sheet)), "too flat");
    fails(
        hull(wedge(
            r#""scenes""#,
            r#""extensionsRequired": ["KHR_draco_mesh_compression"], "scenes""#,
        )),
        "uncompressed",
    );
}

#[test]
fn a_small_model_cannot_multiply_past_the_limit() {
    let copies = |count: usize| {
        let text = wedge(
            r#"[{"mesh": 0}]"#,
            &format!("[{}]", vec![r#"{"mesh": 0}"#; count].join(",")),
        );
        text.replace(
            r#""nodes": [0]"#,
            &format!("\"nodes\": {:?}", (0..count).collect::<Vec<_>>()),
        )
    };
    fails(hull(copies(1_700)), "limit is 20,000 vertices");
    fails(hull(copies(84_000)), "limits are 1,000,000 vertices");
    fails(hull(copies(400_000)), "1,000,000 values of JSON");
}

#[cfg(feature = "kira")]
mod decoding {
    use super::*;

    /// A WAV file of 32-bit floats.
    fn wav(rate: u32, channels: u16, samples: &[f32]) -> Vec<u8> {
        let format = hound::WavSpec {
            channels,
            sample_rate: rate,
            bits_per_sample: 32,
            sample_format: hound::SampleFormat::Float,
        };
        let mut bytes = std::io::Cursor::new(Vec::new());
        let mut writer = hound::WavWriter::new(&mut bytes, format).unwrap();
        samples
            .iter()
            .for_each(|&sample| writer.write_sample(sample).unwrap());
        writer.finalize().unwrap();
        bytes.into_inner()
    }

    #[test]
    fn a_sound_that_would_spoil_the_mix() {
        sound(wav(48_000, 2, &[0.5, -0.5])).unwrap();
        fails(sound(wav(48_000, 1, &[0.5, f32::NAN])), "not finite");
        fails(sound(wav(48_000, 1, &[1e30])), "beyond full scale");
        fails(sound(wav(48_000, 1, &[])), "no sound");
        fails(sound(wav(1, 1, &[0.5])), "sample rate");
        fails(sound(wav(48_000, 25, &[0.5; 25])), "too many channels");
    }

    #[test]
    fn a_sound_that_is_too_long() {
        let mut bytes = wav(48_000, 1, &[]);
        let header = bytes.len();
        let length = 4 * 14_400_001_u32;
        bytes[4..8].copy_from_slice(&(header as u32 - 8 + length).to_le_bytes());
        bytes[header - 4..].copy_from_slice(&length.to_le_bytes());
        bytes.resize(header + length as usize, 0);
        fails(sound(bytes), "too long");
    }

    #[test]
    fn a_wav_that_is_cut_short_is_refused_unless_its_length_was_never_known() {
        let mut bytes = wav(48_000, 1, &[0.5; 5_000]);
        fails(sound(&bytes[..9_000]), "cut short");
        let header = bytes.len() - 20_000;
        bytes[4..8].fill(0xff);
        bytes[header - 4..header].fill(0xff);
        sound(bytes).unwrap();
    }
}
