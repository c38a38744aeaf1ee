//! The bounds on numbers. They are wide enough for any game, and keep the engine's products finite in `f32`.

use glam::{Vec3, Vec4};

use super::{Checker, Place};
use crate::defs::{Curve, Range};
use crate::syntax::{Fault, grouped};

/// The least and the most that a number may be.
#[derive(Clone, Copy)]
pub(super) struct Limit(pub f64, pub f64);

pub(super) const SIGNED: Limit = Limit(-1e6, 1e6);
pub(super) const AMOUNT: Limit = Limit(0.0, 1e6);
/// For what the engine divides by.
pub(super) const POSITIVE: Limit = Limit(1e-3, 1e6);
pub(super) const SECONDS: Limit = Limit(1e-6, 1e6);
pub(super) const SHARE: Limit = Limit(0.0, 1.0);
pub(super) const FACTOR: Limit = Limit(-1e3, 1e3);
pub(super) const WEIGHT: Limit = Limit(0.0, 1e3);
pub(super) const HALF_TURN: Limit = Limit(0.0, 180.0);
pub(super) const SHAPE: Limit = Limit(1e-4, 1e5);
pub(super) const MASS: Limit = Limit(1e-6, 1e9);
pub(super) const MAX_PARTICLES: f64 = 1e7;
const MAX_KEYS: usize = 256;

/// One or more numbers that a [`Limit`] applies to.
pub(super) trait Numbers {
    /// What is wrong with them, as the rest of a sentence that starts with the field's name.
    fn flaw(&self, limit: Limit) -> Option<String>;
}

impl Numbers for f64 {
    fn flaw(&self, Limit(least, most): Limit) -> Option<String> {
        // Most fields are `f32`, in which a limit such as 0.001 is not exact.
        let (is_low, is_high) = ((*self as f32) < least as f32, *self > most);
        match self {
            _ if !self.is_finite() => Some("must be a finite number".into()),
            _ if is_high => Some(format!("is past its limit: it can be at most {}", grouped(most))),
            _ if least == 0.0 && *self < 0.0 => Some("cannot be negative".into()),
            _ if is_low && least > 0.0 && least < 1.0 && *self <= 0.0 => Some("must be more than 0".into()),
            _ if is_low => Some(format!("is past its limit: it must be at least {}", grouped(least))),
            _ => None,
        }
    }
}

macro_rules! numbers_as_f64 {
    ($($kind:ty),+) => {$(
        impl Numbers for $kind {
            fn flaw(&self, limit: Limit) -> Option<String> {
                f64::from(*self).flaw(limit)
            }
        }
    )+};
}

numbers_as_f64!(f32, u32, i32);

impl<T: Numbers> Numbers for Option<T> {
    fn flaw(&self, limit: Limit) -> Option<String> {
        self.as_ref()?.flaw(limit)
    }
}

impl Numbers for Vec3 {
    fn flaw(&self, limit: Limit) -> Option<String> {
        self.to_array().iter().find_map(|part| part.flaw(limit))
    }
}

/// A colour.
impl Numbers for Vec4 {
    fn flaw(&self, limit: Limit) -> Option<String> {
        let alpha = || self.w.flaw(SHARE).map(|flaw| format!("has an alpha that {flaw}"));
        self.truncate().flaw(limit).or_else(alpha)
    }
}

impl Numbers for Range {
    fn flaw(&self, limit: Limit) -> Option<String> {
        let Self { min, max } = self;
        let reversed =
            || (min > max).then(|| format!("is a reversed range: put the smaller end first, `({max:?}, {min:?})`"));
        min.flaw(limit).or_else(|| max.flaw(limit)).or_else(reversed)
    }
}

impl Checker<'_, '_, '_> {
    pub fn limit(&mut self, at: &Place<'_>, field: &'static str, value: impl Numbers, limit: Limit) {
        if let Some(flaw) = value.flaw(limit) {
            self.report(&at.field(field), Fault::new(format!("`{field}` {flaw}")));
        }
    }

    pub fn direction(&mut self, at: &Place<'_>, direction: Vec3) {
        self.limit(at, "direction", direction, SIGNED);
        if direction.length() < 1e-6 {
            let fault = Fault::new("`direction` cannot be zero").help("forward is `(0, 0, -1)`, and up is `(0, 1, 0)`");
            self.report(&at.field("direction"), fault);
        }
    }

    /// A curve of sizes or colours.
    pub fn curve<T: Numbers>(&mut self, at: &Place<'_>, field: &'static str, Curve { keys }: &Curve<T>) {
        if keys.is_empty() || keys.len() > MAX_KEYS {
            let message = format!("`{field}` has {} keys: a curve takes at least 1 and at most {MAX_KEYS}", keys.len());
            return self.report(&at.field(field), Fault::new(message));
        }
        let mut earlier = 0.0;
        for (index, (life, value)) in keys.iter().enumerate() {
            let fault = if !(0.0..=1.0).contains(life) {
                Fault::new(format!("this key of `{field}` lies outside the life"))
                    .help("a key is `(life, value)`, with the life from 0 at birth to 1 at the end, not in seconds")
            } else if *life < std::mem::replace(&mut earlier, *life) {
                Fault::new(format!("this key of `{field}` is out of order")).help("put the keys in order of life")
            } else if let Some(flaw) = value.flaw(AMOUNT) {
                Fault::new(format!("`{field}` {flaw}"))
            } else {
                continue;
            };
            self.report(&at.field(field).item(index), fault);
        }
    }
}

/// Checks each named field of `$value` against a limit.
macro_rules! limits {
    ($checker:ident, $at:expr, $value:expr => $($field:ident: $limit:expr),+ $(,)?) => {{
        $($checker.limit($at, stringify!($field), $value.$field, $limit);)+
    }};
}

pub(super) use limits;
