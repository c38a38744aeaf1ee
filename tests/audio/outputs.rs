//! Offline mixes, WAV files and the host's own mixer.

use flak::audio::{AudioError, WavFile};
use flak::kira::backend::{Backend, Renderer};
use flak::kira::{AudioManager, AudioManagerSettings, track::TrackBuilder};

use super::*;

/// A host's own backend, at a rate of its own.
struct HostBackend(Option<Renderer>);

impl Backend for HostBackend {
    type Settings = ();
    type Error = ();

    fn setup((): (), _: usize) -> Result<(Self, u32), ()> {
        Ok((Self(None), 10_000))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), ()> {
        self.0 = Some(renderer);
        Ok(())
    }
}

fn host_manager() -> AudioManager<HostBackend> {
    AudioManager::new(AudioManagerSettings::default()).unwrap()
}

/// The next half second, at the host's rate.
fn render(manager: &mut AudioManager<HostBackend>) -> Mix {
    let renderer = manager.backend_mut().0.as_mut().unwrap();
    let mut mix = vec![[0.0; 2]; 5000];
    renderer.on_start_processing();
    renderer.process(mix.as_flattened_mut(), 2);
    mix
}

#[test]
fn in_the_hosts_manager_sounds_start_now_and_keep_their_spacing() {
    let mut manager = host_manager();
    let mut audio = Audio::in_manager(&mut manager).unwrap();
    let tone = request("volume_db: -20");
    audio.play(&[moved(&tone, 100.0, AHEAD), moved(&tone, 100.1, AHEAD)]);
    assert_eq!(audio.mix_until(200.0).count(), 0);
    let mix = render(&mut manager);
    for (frame, want) in [
        (10, 0.05),
        (990, 0.05),
        (1010, 0.1),
        (2510, 0.05),
        (3510, 0.0),
    ] {
        assert_near(mix[frame][0], want);
    }
}

#[test]
fn the_hosts_track_sets_the_volume() {
    let mut manager = host_manager();
    let mut track = manager
        .add_sub_track(TrackBuilder::new().volume(-20.0))
        .unwrap();
    Audio::in_track(&mut track).unwrap().play(&[request("")]);
    assert_near(render(&mut manager)[1000][0], 0.05);
}

#[test]
fn dropping_it_fades_its_loops_and_lets_the_rest_ring_out() {
    let mut manager = host_manager();
    let mut audio = Audio::in_manager(&mut manager).unwrap();
    audio.play(&[
        request("looping: true, volume_db: -20"),
        request("pitch: 0.25"),
    ]);
    assert_near(render(&mut manager)[4000][0], 0.55);
    drop(audio);
    assert_near(render(&mut manager)[4000][0], 0.5);
    assert_eq!(render(&mut manager)[1000], [0.0; 2]);
}

#[test]
fn a_track_with_no_room_is_an_error() {
    let mut manager = host_manager();
    let mut track = manager
        .add_sub_track(TrackBuilder::new().sub_track_capacity(1))
        .unwrap();
    let _first = Audio::in_track(&mut track).unwrap();
    assert_eq!(Audio::in_track(&mut track).unwrap_err(), AudioError::NoRoom);
}

#[test]
fn an_offline_mix_is_the_same_however_it_is_read() {
    let requests = [moved(&request("pitch: 0.77"), 0.1, Vec3::X), request("")];
    let mut audio = Audio::offline();
    audio.play(&requests);
    let mut pieces: Mix = audio.mix_until(0.5).take(7).collect();
    (1..=144).for_each(|frame| pieces.extend(audio.mix_until(f64::from(frame) / 144.0)));
    assert_eq!(pieces, mix(&requests));
}

#[test]
fn a_wav_holds_the_mix() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mix.wav");
    let mut wav = WavFile::create(&path).unwrap();
    wav.write([[0.25, -1.0]]).unwrap();
    wav.write([[9.0, f32::NAN]]).unwrap();
    wav.finish().unwrap();
    let mut reader = hound::WavReader::open(&path).unwrap();
    assert_eq!(
        (
            reader.spec().channels,
            reader.spec().sample_rate,
            reader.spec().bits_per_sample
        ),
        (2, 48_000, 16)
    );
    assert_eq!(
        reader.samples().collect::<Result<Vec<i16>, _>>().unwrap(),
        [8192, -32_767, 32_767, 0]
    );
    assert!(WavFile::create(folder.path()).is_err());
}

#[test]
fn audio_can_move_to_another_thread() {
    let mut audio = Audio::offline();
    assert_eq!(
        std::thread::spawn(move || audio.mix_until(0.01).count())
            .join()
            .unwrap(),
        480
    );
}
