//! The kinds of number in a save, each with the values that it may have.
//!
//! A value is held to its range as it is written, so flak's own saves always load. One that is
//! outside it is refused as it is read, so a step never sees it.

use glam::{Quat, Vec3, Vec4};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

/// The largest position that a host may give. Its cube still fits in an `f32`.
const LARGEST: f32 = 1e12;
/// Ten times the most that a body is given.
const FASTEST: f32 = 1e7;
const LATEST: f64 = 1e15;
/// How far from 1 the squared length of a direction or a rotation may have drifted.
const DRIFT: f32 = 0.01;

/// NaN becomes the number in the range that is nearest to 0.
fn within(value: f32, least: f32, most: f32) -> f32 {
    if value.is_nan() { 0.0 } else { value }.clamp(least, most)
}

fn finite(value: f32) -> f32 {
    within(value, -LARGEST, LARGEST)
}

fn time(value: f64) -> f64 {
    if value.is_nan() { 0.0 } else { value }.clamp(-LATEST, LATEST)
}

fn unit_or<const N: usize>(parts: [f32; N], otherwise: [f32; N]) -> [f32; N] {
    let square: f32 = parts.iter().map(|part| part * part).sum();
    if (square - 1.0).abs() <= DRIFT {
        parts
    } else if square.is_normal() {
        parts.map(|part| part / square.sqrt())
    } else {
        otherwise
    }
}

macro_rules! numbers {
    ($($(#[$doc:meta])* $name:ident($raw:ty) for $own:ty = $held:expr;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Serialize)]
        pub(crate) struct $name($raw);

        impl From<$own> for $name {
            fn from(value: $own) -> Self {
                let held: fn($raw) -> $raw = $held;
                Self(held(value.into()))
            }
        }

        impl From<$name> for $own {
            fn from(saved: $name) -> Self {
                FromRaw::from_raw(saved.0)
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(reader: D) -> Result<Self, D::Error> {
                let held: fn($raw) -> $raw = $held;
                let raw = <$raw>::deserialize(reader)?;
                let checked = (held(raw) == raw).then_some(Self(raw));
                checked.ok_or_else(|| D::Error::custom("a number is out of its range"))
            }
        }
    )*};
}

numbers! {
    Number(f32) for f32 = finite;
    /// Not negative.
    Amount(f32) for f32 = |value| within(value, 0.0, LARGEST);
    Share(f32) for f32 = |value| within(value, 0.0, 1.0);
    /// Multiplies lengths.
    Scale(f32) for f32 = |value| within(value, 1e-3, 1e3);
    /// Seconds on a store's own clock, which are infinite for "never" and "ever since".
    Moment(f32) for f32 = |value| if value.is_infinite() { value } else { finite(value) };
    /// Seconds since the simulation began, or any other finite `f64`.
    Time(f64) for f64 = time;
    /// A time that is infinite for "never" and "at once".
    Deadline(f64) for f64 = |value| if value.is_infinite() { value } else { time(value) };
    /// It has room to be added to for ever.
    Count(u64) for u64 = |count| count.min(1 << 62);
    /// Past this a time would be too coarse for a step. It is 580 years at 60 Hz.
    Step(u64) for u64 = |step| step.min(1 << 40);
    Vector([f32; 3]) for Vec3 = |parts| parts.map(finite);
    /// A body's.
    Velocity([f32; 3]) for Vec3 = |parts| parts.map(|part| within(part, -FASTEST, FASTEST));
    Direction([f32; 3]) for Vec3 = |parts| unit_or(parts, [0.0, 0.0, -1.0]);
    DirectionOrZero([f32; 3]) for Vec3 = |parts| unit_or(parts, [0.0; 3]);
    /// A vector with one more number.
    Vector4([f32; 4]) for Vec4 = |parts| parts.map(finite);
    Tint([f32; 4]) for Vec4 = |parts| parts.map(|part| within(part, 0.0, LARGEST));
    Rotation([f32; 4]) for Quat = |parts| unit_or(parts, [0.0, 0.0, 0.0, 1.0]);
}

/// `From`, which `Quat` lacks for an array.
trait FromRaw<R> {
    fn from_raw(raw: R) -> Self;
}

macro_rules! from_raw {
    ($($own:ty: $raw:ty = $make:expr;)*) => {$(
        impl FromRaw<$raw> for $own {
            fn from_raw(raw: $raw) -> Self {
                $make(raw)
            }
        }
    )*};
}

from_raw! {
    f32: f32 = f32::from;
    f64: f64 = f64::from;
    u64: u64 = u64::from;
    Vec3: [f32; 3] = Vec3::from_array;
    Vec4: [f32; 4] = Vec4::from_array;
    Quat: [f32; 4] = Quat::from_array;
}
