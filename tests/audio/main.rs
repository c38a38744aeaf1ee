//! What comes out of the mixer, for requests made by a real engine.

#![cfg(feature = "kira")]
#![allow(clippy::unwrap_used, reason = "helpers of tests may panic as tests do")]

mod guards;
mod outputs;
mod placing;
mod replays;
mod speakers;
mod voices;

use flak::audio::{Audio, SAMPLE_RATE};
use flak::{Engine, Library, Settings, Site, SoundRequest, assets::Memory, glam::Vec3};

type Mix = Vec<[f32; 2]>;

const AHEAD: Vec3 = Vec3::new(0.0, 0.0, -2.0);

/// A mono WAV that holds one level, so that any frame of the mix shows its gain.
fn steady_wav(level: f32, seconds: f32, sample_rate: u32) -> Vec<u8> {
    let spec = hound::WavSpec {
        channels: 1,
        sample_rate,
        bits_per_sample: 32,
        sample_format: hound::SampleFormat::Float,
    };
    let mut bytes = std::io::Cursor::new(Vec::new());
    let mut writer = hound::WavWriter::new(&mut bytes, spec).unwrap();
    (0..(seconds * sample_rate as f32) as u32).for_each(|_| writer.write_sample(level).unwrap());
    writer.finalize().unwrap();
    bytes.into_inner()
}

/// An engine whose effect `go` plays the sound `tone`: 0.25 s at half of full scale, with these
/// settings.
fn engine(settings: &str) -> Engine {
    engine_with(&format!(
        r#"sounds: {{"tone": (file: "tone.wav", {settings})}}, effects: {{"go": [Sound("tone")]}}"#
    ))
}

fn engine_with(sections: &str) -> Engine {
    let source = Memory::new()
        .with("tone.wav", steady_wav(0.5, 0.25, SAMPLE_RATE))
        .with("slow.wav", steady_wav(0.25, 0.25, 8000))
        .with("test.ron", format!("({sections})").into_bytes());
    Engine::new(
        Library::from_source(&source, "test.ron").unwrap(),
        Settings::default(),
    )
    .unwrap()
}

/// The request for `tone` at time 0, two metres ahead.
fn request(settings: &str) -> SoundRequest {
    let mut fx = engine(settings);
    fx.play("go", Site::at(AHEAD)).unwrap();
    fx.step();
    fx.sounds()[0].clone()
}

/// The same request, at another time and place.
fn moved(request: &SoundRequest, time: f64, position: Vec3) -> SoundRequest {
    let mut request = request.clone();
    (request.time, request.position) = (time, position);
    request
}

/// The first second of the mix of these requests.
fn mix(requests: &[SoundRequest]) -> Mix {
    let mut audio = Audio::offline();
    audio.play(requests);
    audio.mix_until(1.0).collect()
}

/// Steps the engine, as a host would, and returns what was heard meanwhile.
fn listen(fx: &mut Engine, audio: &mut Audio, steps: u32) -> Mix {
    let mut mix = Mix::new();
    for _ in 0..steps {
        fx.step();
        audio.play(fx.sounds());
        mix.extend(audio.mix_until(fx.time()));
    }
    mix
}

fn at(mix: &[[f32; 2]], seconds: f32) -> [f32; 2] {
    mix[(seconds * SAMPLE_RATE as f32) as usize]
}

fn peak(mix: &[[f32; 2]]) -> f32 {
    assert!(mix.as_flattened().iter().all(|sample| sample.is_finite()));
    mix.as_flattened()
        .iter()
        .fold(0.0, |peak, sample| sample.abs().max(peak))
}

fn seconds_heard(mix: &[[f32; 2]]) -> f32 {
    mix.iter()
        .filter(|frame| frame[0].abs() + frame[1].abs() > 0.001)
        .count() as f32
        / SAMPLE_RATE as f32
}

#[track_caller]
fn assert_near(got: f32, want: f32) {
    assert!((got - want).abs() < 0.002, "got {got}, want {want}");
}
