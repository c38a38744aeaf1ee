//! Taking health away.

use super::formula::Formulas;
use super::schema::compound::visit::RecordType;
use super::schema::limits::between;
use super::schema::macros::record;

record! {
    /// Sends the signal `"damage"`, and takes from the `health` of the body that was hit, reached
    /// or found.
    #[derive(Clone, Debug, PartialEq)]
    pub struct Damage {
        /// The signal's value, and the health taken. A negative amount heals, up to where the
        /// health began.
        amount: f32, limits(between(-1e12, 1e12)), formula;
        /// The formulas that stand in for its numbers, by field. A file writes each in its field.
        formulas: Formulas = Formulas::default();
    }
}

impl Damage {
    /// Damage of this `amount`.
    pub fn new(amount: f32) -> Self {
        Self {
            amount,
            ..Self::blank()
        }
    }
}
