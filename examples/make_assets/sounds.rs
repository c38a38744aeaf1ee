//! The recipe for each sound.

use crate::synth::{Envelope, Mix, steady, strike};
use crate::{Asset, Outcome};

pub fn all() -> Outcome<Vec<Asset>> {
    Ok(vec![
        ("beep.wav", beep().once()?),
        ("boom.wav", report(1.8, 0.4, 1).once()?),
        ("clink1.wav", metal(0.2, 3100.0).once()?),
        ("clink2.wav", metal(0.2, 3700.0).once()?),
        ("crackle.wav", crackle().once()?),
        ("fire.wav", hiss(2.6, 130.0, 45, 7.0).looped()?),
        ("hit1.wav", knock(310.0, 1).once()?),
        ("hit2.wav", knock(420.0, 2).once()?),
        ("hum.wav", hum().looped()?),
        ("launch.wav", launch().once()?),
        ("metal1.wav", metal(0.45, 820.0).once()?),
        ("metal2.wav", metal(0.45, 1130.0).once()?),
        ("rain.wav", hiss(1.8, 3200.0, 500, 1.6).looped()?),
        ("rocket.wav", hiss(1.0, 420.0, 160, 1.5).looped()?),
        ("shot.wav", report(0.3, 0.045, 2).once()?),
        ("shotgun.wav", report(0.7, 0.12, 3).once()?),
        ("wood.wav", wood().once()?),
        ("zap.wav", zap().once()?),
    ])
}

/// A gun or a bomb: a crack, a thump and a rumble. A longer `decay` makes it bigger and deeper.
fn report(seconds: f32, decay: f32, seed: u32) -> Mix {
    let mut mix = Mix::new(seconds, seed);
    let depth = 30.0 / decay.sqrt();
    mix.noise(strike(0.0, 1.0, 0.008), [5000.0, 2500.0], 0.6);
    mix.noise(
        strike(0.0, 1.2, decay * 0.5),
        [depth * 14.0, depth * 2.0],
        0.7,
    );
    mix.tone(strike(0.0, 1.0, decay * 0.6), [depth * 1.7, depth * 0.6]);
    mix.noise(
        Envelope {
            attack: decay * 0.3,
            ..strike(0.0, 0.8, decay * 1.3)
        },
        [depth * 3.0, depth],
        0.8,
    );
    mix.crackle((decay * 60.0) as u32, [decay * 0.5, seconds * 0.6], 0.2);
    mix
}

/// A bullet on stone, and the grit that it throws.
fn knock(hertz: f32, seed: u32) -> Mix {
    let mut mix = Mix::new(0.22, seed);
    mix.noise(strike(0.0, 1.0, 0.014), [hertz * 9.0, hertz * 3.0], 0.9);
    mix.tone(strike(0.0, 0.6, 0.02), [hertz, hertz * 0.4]);
    mix.crackle(10, [0.02, 0.15], 0.25);
    mix
}

fn metal(seconds: f32, hertz: f32) -> Mix {
    let mut mix = Mix::new(seconds, hertz as u32);
    mix.noise(strike(0.0, 0.8, 0.004), [6000.0, 4000.0], 0.8);
    mix.modes(
        strike(0.0, 0.7, seconds / 4.5),
        hertz,
        &[1.0, 1.04, 1.59, 2.14, 2.76],
    );
    mix
}

fn wood() -> Mix {
    let mut mix = Mix::new(0.2, 4);
    mix.modes(strike(0.0, 1.0, 0.03), 210.0, &[1.0, 2.3, 3.9, 5.6]);
    mix.noise(strike(0.0, 0.7, 0.012), [1600.0, 700.0], 1.5);
    mix.crackle(7, [0.005, 0.07], 0.5);
    mix
}

fn beep() -> Mix {
    let mut mix = Mix::new(0.12, 5);
    mix.modes(
        Envelope {
            attack: 0.004,
            ..strike(0.0, 1.0, 0.2)
        },
        1760.0,
        &[1.0, 3.0],
    );
    mix
}

fn zap() -> Mix {
    let mut mix = Mix::new(0.2, 6);
    mix.tone(strike(0.0, 1.0, 0.045), [1900.0, 260.0]);
    mix.tone(strike(0.0, 0.4, 0.04), [2870.0, 400.0]);
    mix
}

fn crackle() -> Mix {
    let mut mix = Mix::new(0.7, 7);
    mix.crackle(70, [0.0, 0.6], 1.0);
    mix
}

/// A thump, then a rising rush of air.
fn launch() -> Mix {
    let mut mix = Mix::new(0.9, 8);
    mix.tone(strike(0.0, 1.0, 0.05), [170.0, 60.0]);
    mix.noise(
        Envelope {
            attack: 0.06,
            ..strike(0.0, 0.7, 0.3)
        },
        [500.0, 2800.0],
        2.0,
    );
    mix
}

/// A steady bed of noise with snaps in it: fire, rain or a rocket motor.
fn hiss(seconds: f32, hertz: f32, snaps: u32, snap_gain: f32) -> Mix {
    let mut mix = Mix::new(seconds, snaps);
    mix.noise(steady(0.5), [hertz; 2], 0.5);
    mix.crackle(snaps, [0.0, seconds], snap_gain);
    mix
}

/// Rotors that beat against each other. Whole numbers of hertz fit the one-second loop.
fn hum() -> Mix {
    let mut mix = Mix::new(1.2, 9);
    for hertz in [110.0, 113.0, 147.0, 166.0] {
        mix.modes(steady(0.3), hertz, &[1.0, 2.0, 3.0, 4.0, 6.0]);
    }
    mix.noise(steady(0.15), [900.0; 2], 1.0);
    mix
}
