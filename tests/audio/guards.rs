//! Nothing from a file or a host can clip the mix, fill it with NaN, or panic or stall the mixer.

use flak::audio::{AudioError, Listener};

use super::*;

#[test]
fn fifty_equal_sounds_do_not_clip_and_keep_their_side() {
    let mix = mix(&vec![moved(&request("voices: 50"), 0.0, Vec3::X * 3.0); 50]);
    assert!((0.9..0.96).contains(&peak(&mix)));
    assert!(at(&mix, 0.1)[1] > 4.0 * at(&mix, 0.1)[0]);
}

#[test]
fn the_limiter_lets_go_after_the_loudest_sound() {
    let mut audio = Audio::offline();
    let mut loud = request("");
    loud.volume_db = 1e30;
    audio.play(&[loud, moved(&request(""), 2.0, AHEAD)]);
    let mix: Mix = audio.mix_until(2.2).collect();
    assert!(peak(&mix) < 0.96);
    assert_near(at(&mix, 2.1)[0], 0.5);
}

#[test]
fn a_mixer_that_falls_behind_is_never_filled() {
    let tone = request("voices: 1000, pitch: 0.01");
    let mut audio = Audio::offline();
    audio.play(&vec![tone.clone(); 1000]);
    assert_eq!(audio.counts(tone.name).played, 96);
    // Each round takes every voice of the last, and nothing is mixed, so the fading ones pile up.
    for round in 1..20 {
        let mut nearer = moved(&tone, 0.0, AHEAD * 0.8_f32.powi(round));
        nearer.id = flak::SoundId::from_bits(round as u64);
        audio.play(&vec![nearer; 1000]);
    }
    assert_eq!(audio.counts(tone.name).played, 256);
    assert!(peak(&audio.mix_until(0.1).collect::<Mix>()) < 0.96);
    audio.play(&[moved(&tone, 0.1, Vec3::ZERO)]);
    assert_eq!(audio.counts(tone.name).played, 257);
}

#[test]
fn a_request_that_is_not_finite_is_skipped_and_spares_the_rest_of_the_mix() {
    let tone = request("");
    let spoilers: [fn(&mut SoundRequest, f32); 6] = [
        |request, bad| request.position.x = bad,
        |request, bad| request.pitch = bad,
        |request, bad| request.volume_db = bad,
        |request, bad| request.near = bad,
        |request, bad| request.far = bad,
        |request, bad| request.time = bad.into(),
    ];
    let clean = mix(std::slice::from_ref(&tone));
    for spoil in spoilers {
        for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
            let mut spoilt = tone.clone();
            spoil(&mut spoilt, bad);
            assert_eq!(mix(&[spoilt, tone.clone()]), clean);
        }
    }
}

#[test]
fn equal_near_and_far_make_a_hard_edge() {
    let tone = request("range: (2, 2)");
    assert_near(at(&mix(std::slice::from_ref(&tone)), 0.1)[0], 0.5);
    assert_eq!(peak(&mix(&[moved(&tone, 0.0, AHEAD * 1.01)])), 0.0);
}

#[test]
fn pitch_is_held_between_a_hundredth_and_a_hundred() {
    for (pitch, seconds) in [(0.0, 25.0), (-3.0, 25.0), (1e6, 0.0025)] {
        let mut tone = request("");
        let mut audio = Audio::offline();
        tone.pitch = pitch;
        audio.play(&[tone]);
        let heard = seconds_heard(&audio.mix_until(26.0).collect::<Mix>());
        assert!(
            (heard / seconds - 1.0).abs() < 0.02,
            "{heard} s at pitch {pitch}"
        );
    }
}

#[test]
fn arguments_that_are_not_finite_are_named_and_change_nothing() {
    let mut audio = Audio::offline();
    let refused = |argument| Err(AudioError::NotFinite(argument));
    assert_eq!(
        audio.set_listener(Listener::at(Vec3::NAN)),
        refused("listener.position")
    );
    assert_eq!(
        audio.set_listener(Listener::at(Vec3::X).facing(Vec3::INFINITY)),
        refused("listener.rotation")
    );
    assert_eq!(audio.set_volume(f32::NAN), refused("amplitude"));
    assert_eq!(audio.shift_origin(Vec3::NAN), refused("new_origin"));
    assert_eq!(audio.mix_until(f64::INFINITY).count(), 0);
    audio.play(&[request("")]);
    assert_eq!(audio.mix_until(1.0).collect::<Mix>(), mix(&[request("")]));
}

#[test]
fn the_volume_goes_down_to_silence_and_back() {
    let mut audio = Audio::offline();
    audio.play(&[request("looping: true")]);
    for (volume, until, want) in [(0.5, 0.1, 0.25), (0.0, 0.2, 0.0), (7.0, 0.3, 0.5)] {
        audio.set_volume(volume).unwrap();
        assert_near(audio.mix_until(until).last().unwrap()[0], want);
    }
}
