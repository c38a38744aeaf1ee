//! Which requests get to be heard.

use super::*;

/// How many of the requests were played, and the first second of their mix.
fn played(requests: &[SoundRequest]) -> (u64, Mix) {
    let mut audio = Audio::offline();
    audio.play(requests);
    let counts = audio.counts(requests[0].name);
    assert_eq!(counts.requested, requests.len() as u64);
    (counts.played, audio.mix_until(1.0).collect())
}

#[test]
fn the_nearest_win_in_whatever_order_they_come() {
    let tone = request("voices: 2, volume_db: -20, range: (5, 50)");
    let on_the_right = (0..500).map(|i| {
        moved(
            &tone,
            f64::from(i) * 1e-5,
            Vec3::X * (40.0 - i as f32 * 0.05),
        )
    });
    let mut requests: Vec<_> = on_the_right.collect();
    requests.insert(100, moved(&tone, 0.001, AHEAD));
    requests.push(moved(&tone, 0.006, AHEAD));
    let (played, mix) = played(&requests);
    assert_eq!(played, 2);
    at(&mix, 0.1)
        .into_iter()
        .for_each(|level| assert_near(level, 0.1));
}

#[test]
fn a_nearer_sound_takes_the_voice_of_one_that_is_playing_and_a_farther_one_does_not() {
    let tone = request("voices: 1");
    for (distance, takes_it) in [(1.0, true), (4.0, false)] {
        let mut audio = Audio::offline();
        audio.play(&[moved(&tone, 0.0, Vec3::NEG_X * 2.0)]);
        audio.mix_until(0.15).for_each(drop);
        audio.play(&[moved(&tone, 0.15, Vec3::X * distance)]);
        let [left, right] = audio.mix_until(0.2).last().unwrap();
        assert!(if takes_it {
            right > 4.0 * left
        } else {
            left > 4.0 * right
        });
    }
}

#[test]
fn a_guns_tails_do_not_mute_its_next_shot() {
    let mut fx = engine("voices: 2, pitch: 0.1");
    let mut audio = Audio::offline();
    for _ in 0..10 {
        fx.play("go", Site::at(AHEAD)).unwrap();
        listen(&mut fx, &mut audio, 6);
    }
    assert_eq!(audio.counts(fx.find_name("tone").unwrap()).played, 10);
}

#[test]
fn a_voice_is_free_from_the_moment_that_its_sound_ends() {
    let tone = request("voices: 1");
    let after = |seconds| played(&[tone.clone(), moved(&tone, seconds, AHEAD * 2.0)]).0;
    assert_eq!((after(0.24), after(0.26)), (1, 2));
}

#[test]
fn cooldown_spaces_the_starts() {
    let tone = request("cooldown: 0.2");
    let requests: Vec<_> = (0..100)
        .map(|i| moved(&tone, f64::from(i) / 100.0, AHEAD))
        .collect();
    assert_eq!(played(&requests).0, 5);
}

#[test]
fn a_sound_out_of_range_takes_no_voice_and_starts_no_cooldown() {
    let tone = request("voices: 1, cooldown: 5, range: (1, 10)");
    let (played, mix) = played(&[
        moved(&tone, 0.0, Vec3::X * 11.0),
        moved(&tone, 0.01, Vec3::ZERO),
    ]);
    assert_eq!(played, 1);
    assert_near(at(&mix, 0.1)[0], 0.5);
}

#[test]
fn a_waiting_loop_gets_the_voice_that_another_gives_up() {
    let mut fx = engine("looping: true, voices: 1");
    let mut audio = Audio::offline();
    fx.play("go", Site::at(Vec3::X * 3.0)).unwrap();
    let nearer = fx.play("go", Site::at(Vec3::NEG_X)).unwrap();
    let [left, right] = at(&listen(&mut fx, &mut audio, 30), 0.4);
    assert!(left > 4.0 * right);
    fx.stop(nearer);
    let [left, right] = at(&listen(&mut fx, &mut audio, 30), 0.4);
    assert!(right > 4.0 * left);
}

#[test]
fn a_loop_fades_in_a_pause_and_comes_back_despite_its_cooldown() {
    let hum = [request("looping: true, cooldown: 10")];
    let mut audio = Audio::offline();
    for (requests, until, want) in [(&hum[..], 0.6, 0.5), (&[], 0.7, 0.0), (&hum, 0.8, 0.5)] {
        audio.play(requests);
        assert_near(audio.mix_until(until).last().unwrap()[0], want);
    }
}

#[test]
fn stopping_fades_everything_and_forgets_cooldowns() {
    let tone = request("cooldown: 10");
    let mut audio = Audio::offline();
    audio.play(std::slice::from_ref(&tone));
    audio.stop();
    assert_eq!(audio.mix_until(0.1).last(), Some([0.0; 2]));
    audio.play(&[moved(&tone, 0.1, AHEAD)]);
    assert_near(audio.mix_until(0.2).last().unwrap()[0], 0.5);
}
