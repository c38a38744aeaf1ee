//! A sound that has been heard is not played again when its steps are.

use flak::audio::Audio;
use flak::{Engine, PlayOptions, Site};

use crate::{AHEAD, engine, listen};

fn shoot(fx: &mut Engine, audio: &mut Audio, seeds: &[u64], steps: u32) -> u64 {
    for &seed in seeds {
        let options = PlayOptions::default().seed(seed);
        fx.play_with("go", Site::at(AHEAD), options).unwrap();
    }
    listen(fx, audio, steps);
    audio.counts(fx.find_name("tone").unwrap()).played
}

#[test]
fn after_a_restore_only_the_new_sounds_are_played() {
    let mut fx = engine("cooldown: 0");
    let mut audio = Audio::offline();
    let snapshot = fx.snapshot();
    assert_eq!(shoot(&mut fx, &mut audio, &[1], 8), 1);
    fx.restore(&snapshot);
    assert_eq!(shoot(&mut fx, &mut audio, &[2, 1], 8), 2);

    audio.stop();
    fx.restore(&snapshot);
    assert_eq!(shoot(&mut fx, &mut audio, &[1], 8), 3);
}

#[test]
fn a_checkpoint_from_long_ago_is_heard_again() {
    let mut fx = engine("cooldown: 0");
    let mut audio = Audio::offline();
    let snapshot = fx.snapshot();
    shoot(&mut fx, &mut audio, &[1], 360);
    fx.restore(&snapshot);
    assert_eq!(shoot(&mut fx, &mut audio, &[1], 1), 2);
}

#[test]
fn plays_with_one_seed_are_each_heard() {
    let mut fx = engine("cooldown: 0");
    let mut audio = Audio::offline();
    shoot(&mut fx, &mut audio, &[1, 1], 1);
    let options = PlayOptions::default().seed(1);
    let ids = [(); 2].map(|()| {
        fx.play_with("go", Site::at(AHEAD), options.clone())
            .unwrap();
        fx.step();
        fx.sounds()[0].id
    });
    assert_ne!(ids[0], ids[1]);
    assert_eq!(shoot(&mut fx, &mut audio, &[1], 1), 3);
}
