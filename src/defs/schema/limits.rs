//! The bounds on numbers. They are wide enough for any game, and keep the engine's products finite
//! in `f32`.

use serde::Serialize;

use crate::syntax::grouped;

/// The least and the most that a number may be.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct FieldLimits {
    pub min: f64,
    pub max: f64,
}

pub(crate) const fn between(min: f64, max: f64) -> FieldLimits {
    FieldLimits { min, max }
}

pub(crate) const SIGNED: FieldLimits = between(-1e6, 1e6);
pub(crate) const NON_NEGATIVE: FieldLimits = between(0.0, 1e6);
/// For what the engine divides by.
pub(crate) const POSITIVE: FieldLimits = between(1e-3, 1e6);
/// For lengths of time that cannot be zero, and for rates.
pub(crate) const INTERVAL: FieldLimits = between(1e-6, 1e6);
pub(crate) const FRACTION: FieldLimits = between(0.0, 1.0);
pub(crate) const FACTOR: FieldLimits = between(-1e3, 1e3);
pub(crate) const WEIGHT: FieldLimits = between(0.0, 1e3);
pub(crate) const RATIO: FieldLimits = between(1e-3, 1e3);
pub(crate) const HALF_TURN: FieldLimits = between(0.0, 180.0);
pub(crate) const SHAPE_SIZE: FieldLimits = between(1e-4, 1e5);
pub(crate) const MASS: FieldLimits = between(1e-6, 1e9);
pub(crate) const VARIABLE: FieldLimits = between(-1e12, 1e12);

pub(crate) const MAX_PARTICLES: f64 = 1e7;
pub(crate) const MAX_FLIPBOOK_FRAMES: f64 = 65_536.0;
pub(crate) const MAX_CURVE_KEYS: usize = 256;
/// How deep actions may nest, through `Effect`, `Within`, `Ray` and `OneOf`.
pub(crate) const MAX_ACTION_DEPTH: usize = 64;

impl FieldLimits {
    /// What is wrong with `number`, as the rest of a sentence that starts with the field's name.
    pub(super) fn violation(self, number: f64) -> Option<String> {
        let Self { min, max } = self;
        if !number.is_finite() {
            Some("must be a finite number".into())
        } else if number > max {
            Some(format!(
                "is past its limit: it can be at most {}",
                grouped(max)
            ))
        } else if min == 0.0 && number < 0.0 {
            Some("cannot be negative".into())
        } else if number as f32 >= min as f32 {
            // Most fields are `f32`, in which a limit such as 0.001 is not exact, so both sides are
            // rounded alike.
            None
        } else if min > 0.0 && min < 1.0 && number <= 0.0 {
            Some("must be more than 0".into())
        } else {
            Some(format!(
                "is past its limit: it must be at least {}",
                grouped(min)
            ))
        }
    }
}
