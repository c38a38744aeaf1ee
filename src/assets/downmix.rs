//! Folds any number of channels into two.

use std::f32::consts::FRAC_1_SQRT_2;

use kira::Frame;
use symphonia::core::audio::{Channels, Position};

/// How much of each channel goes to the left and to the right.
pub(super) fn gains(channels: &Channels) -> Vec<Frame> {
    match (channels.count(), channels) {
        (2, _) => vec![Frame::new(1.0, 0.0), Frame::new(0.0, 1.0)],
        (3.., Channels::Positioned(positions)) => positions.iter().map(speaker_gain).collect(),
        // This is mono, or ambisonics, whose first channel is the sound from all round.
        _ => vec![Frame::from_mono(1.0)],
    }
}

/// The front pair keep their level, and the other speakers come 3 dB lower.
fn speaker_gain(speaker: Position) -> Frame {
    let left = Position::REAR_LEFT
        | Position::SIDE_LEFT
        | Position::FRONT_LEFT_CENTER
        | Position::FRONT_LEFT_WIDE
        | Position::TOP_FRONT_LEFT
        | Position::TOP_SIDE_LEFT
        | Position::TOP_REAR_LEFT
        | Position::BOTTOM_FRONT_LEFT;
    let right = Position::REAR_RIGHT
        | Position::SIDE_RIGHT
        | Position::FRONT_RIGHT_CENTER
        | Position::FRONT_RIGHT_WIDE
        | Position::TOP_FRONT_RIGHT
        | Position::TOP_SIDE_RIGHT
        | Position::TOP_REAR_RIGHT
        | Position::BOTTOM_FRONT_RIGHT;
    match speaker {
        Position::FRONT_LEFT => Frame::new(1.0, 0.0),
        Position::FRONT_RIGHT => Frame::new(0.0, 1.0),
        _ if left.contains(speaker) => Frame::new(FRAC_1_SQRT_2, 0.0),
        _ if right.contains(speaker) => Frame::new(0.0, FRAC_1_SQRT_2),
        _ => Frame::from_mono(FRAC_1_SQRT_2),
    }
}

/// One frame, from one sample of each channel.
pub(super) fn mix(samples: &[f32], gains: &[Frame]) -> Frame {
    let shares = gains.iter().zip(samples);
    shares.fold(Frame::ZERO, |sum, (&gain, &sample)| sum + gain * sample)
}
