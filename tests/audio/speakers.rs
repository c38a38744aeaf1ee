//! The real device path. None of these makes a noise: they give ALSA a configuration of their own.

#![cfg(target_os = "linux")]

use flak::audio::AudioError;

use super::*;

fn reports_once_and_carries_on(is_expected: fn(&AudioError) -> bool) {
    let mut audio = Audio::speakers();
    let tone = request("");
    assert!(is_expected(&audio.take_warning().unwrap()));
    audio.set_volume(0.5).unwrap();
    audio.play(std::slice::from_ref(&tone));
    assert_eq!(audio.take_warning(), None);
    assert_eq!(
        (
            audio.counts(tone.name).requested,
            audio.counts(tone.name).played
        ),
        (1, 0)
    );
}

#[cfg(not(feature = "alsa"))]
#[test]
fn without_alsa_it_names_the_feature() {
    reports_once_and_carries_on(|error| error.to_string().contains("--features alsa"));
}

/// Whether this is the process that has the configuration. If not, it runs the test again in one
/// that has.
#[cfg(feature = "alsa")]
fn has_alsa_configured_as(configuration: &str) -> bool {
    const MARK: &str = "FLAK_TEST_ALSA";
    if std::env::var_os(MARK).is_some() {
        return true;
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, configuration).unwrap();
    let mut again = std::process::Command::new(std::env::current_exe().unwrap());
    again
        .args(["--exact", std::thread::current().name().unwrap()])
        .env(MARK, "1")
        .env("ALSA_CONFIG_PATH", file.path());
    let output = again.output().unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(
        output.status.success() && report.contains("1 passed"),
        "{report}"
    );
    false
}

#[cfg(feature = "alsa")]
#[test]
fn with_no_device_it_says_so() {
    if has_alsa_configured_as("") {
        reports_once_and_carries_on(|error| matches!(error, AudioError::NoDevice(_)));
    }
}

#[cfg(feature = "alsa")]
#[test]
fn the_null_device_plays_sounds_to_their_end() {
    if has_alsa_configured_as("pcm.!default { type null }") {
        let mut audio = Audio::speakers();
        let tone = request("voices: 1");
        assert_eq!(audio.take_warning(), None);
        // The request's time never moves, so only the audio thread finishing a sound can free the
        // voice.
        for _ in 0..6000 {
            audio.play(std::slice::from_ref(&tone));
            if audio.counts(tone.name).played == 3 {
                return;
            }
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
        panic!("the device did not consume the sounds");
    }
}
