//! When a sound is heard, how loud, and in which ear.

use flak::audio::Listener;

use super::*;

#[test]
fn a_sound_starts_on_the_frame_of_its_time() {
    let mut fx = engine("");
    fx.play_with(
        "go",
        Site::at(AHEAD),
        flak::PlayOptions::default().delay(0.1234375),
    )
    .unwrap();
    let mix = listen(&mut fx, &mut Audio::offline(), 30);
    assert_eq!(mix.len(), 24_000);
    assert_eq!(mix.iter().position(|frame| frame[0] != 0.0), Some(5925));
    assert_near(seconds_heard(&mix), 0.25);
}

#[test]
fn volume_and_pitch_apply() {
    let mix = mix(&[request("volume_db: -20, pitch: 2")]);
    assert_near(at(&mix, 0.05)[0], 0.05);
    assert_near(seconds_heard(&mix), 0.125);
}

#[test]
fn each_play_picks_a_file_and_keeps_that_files_own_speed() {
    let mut fx = engine_with(
        r#"sounds: {"any": (file: ["tone.wav", "slow.wav"])}, effects: {"go": [Sound("any")]}"#,
    );
    let mut audio = Audio::offline();
    let mut levels = std::collections::BTreeSet::new();
    for _ in 0..24 {
        fx.play("go", Site::at(AHEAD)).unwrap();
        let mix = listen(&mut fx, &mut audio, 20);
        assert_near(seconds_heard(&mix), 0.25);
        levels.insert((at(&mix, 0.1)[0] * 100.0).round() as u32);
    }
    assert_eq!(Vec::from_iter(levels), [25, 50]);
}

#[test]
fn it_is_full_within_near_and_falls_to_silence_at_far() {
    let tone = request("range: (10, 30)");
    let level = |distance: f32| at(&mix(&[moved(&tone, 0.0, Vec3::NEG_Z * distance)]), 0.1);
    for (distance, want) in [
        (0.0, 0.5),
        (10.0, 0.5),
        (20.0, 0.125),
        (30.0, 0.0),
        (1e30, 0.0),
    ] {
        level(distance)
            .into_iter()
            .for_each(|got| assert_near(got, want));
    }
}

#[test]
fn a_sound_at_one_side_is_in_that_ear_at_the_same_power() {
    let [left, right] = at(&mix(&[moved(&request(""), 0.0, Vec3::X * 3.0)]), 0.1);
    assert!(right > 4.0 * left && left > 0.0);
    assert_near(left * left + right * right, 0.5);
}

#[test]
fn turning_the_listener_moves_a_sound_that_is_already_playing() {
    let mut audio = Audio::offline();
    audio.play(&[request("")]);
    let [left, right] = audio.mix_until(0.05).last().unwrap();
    assert_eq!(left, right);
    // Facing +X puts -Z on the left.
    audio
        .set_listener(Listener::at(Vec3::ZERO).facing(Vec3::X))
        .unwrap();
    audio.play(&[]);
    let mix: Mix = audio.mix_until(0.2).collect();
    assert!(at(&mix, 0.1)[0] > 4.0 * at(&mix, 0.1)[1]);
    assert!(
        mix.windows(2)
            .all(|pair| (pair[0][1] - pair[1][1]).abs() < 0.002),
        "the change clicks"
    );
}

#[test]
fn a_listener_can_look_straight_down() {
    let mut audio = Audio::offline();
    audio
        .set_listener(Listener::at(Vec3::Y).facing(Vec3::NEG_Y))
        .unwrap();
    audio.play(&[moved(&request(""), 0.0, Vec3::X * 3.0)]);
    let [left, right] = audio.mix_until(0.1).last().unwrap();
    assert!(right > 2.0 * left);
}

#[test]
fn shifting_the_origin_is_not_heard() {
    let mut audio = Audio::offline();
    audio.play(&[request("")]);
    audio.shift_origin(Vec3::X * 5000.0).unwrap();
    audio.play(&[]);
    assert_eq!(audio.mix_until(1.0).collect::<Mix>(), mix(&[request("")]));
}

#[test]
fn a_loop_follows_its_particle_and_fades_when_that_ends() {
    let mut fx = engine_with(
        r#"bodies: {"bee": (physics: Swept, gravity: 0, lifetime: 1)},
        sounds: {"hum": (file: "tone.wav", looping: true)},
        effects: {"go": [Spawn(system: "bee", speed: 8)]},
        rules: [(on: Birth("bee"), then: [Sound("hum")])]"#,
    );
    fx.play("go", Site::at(Vec3::new(-4.0, 0.0, -1.0)).facing(Vec3::X))
        .unwrap();
    let mut audio = Audio::offline();
    let mix = listen(&mut fx, &mut audio, 90);
    let [early_left, early_right] = at(&mix, 0.1);
    let [late_left, late_right] = at(&mix, 0.9);
    assert!(early_left > 2.0 * early_right && late_right > 2.0 * late_left);
    assert!(
        (1.0..1.1).contains(&seconds_heard(&mix)),
        "{} s",
        seconds_heard(&mix)
    );
    let counts = audio.counts(fx.find_name("hum").unwrap());
    assert_eq!((counts.requested, counts.played), (1, 1));
}
