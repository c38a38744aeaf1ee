//! When actions run.

use super::formula::Formulas;
use super::schema::limits::{INTERVAL, NON_NEGATIVE, between};
use super::schema::macros::{default_from_schema, record};

record! {
    /// When an action runs, and how it repeats. The default is once, at once.
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub struct Timing {
        /// How long it waits before it starts.
        delay: f64 ["s"] = 0.0, limits(NON_NEGATIVE), formula;
        /// Runs it at the start, and then this often.
        rate: Option<f64> ["1/s"] = None, limits(INTERVAL), formula;
        /// Runs it this often along the site's path. It cannot be given together with `rate`.
        per_meter: Option<f64> ["1/m"] = None, limits(INTERVAL), formula;
        /// Stops it after this many repeats.
        times: Option<u32> = None, limits(between(1.0, 1e9)), formula;
        /// Stops it after this long. A repeat that falls exactly on the end is left out.
        duration: Option<f64> ["s"] = None, limits(INTERVAL), formula;
    }
}

default_from_schema!(Timing);

impl Timing {
    /// The timing with 1 in each field that has a formula, which tells what kind of timing it is.
    pub(crate) fn with_stand_ins(self, formulas: &Formulas) -> Self {
        let one = |field| formulas.has(field).then_some(1.0);
        Self {
            delay: one("delay").unwrap_or(self.delay),
            rate: one("rate").or(self.rate),
            per_meter: one("per_meter").or(self.per_meter),
            times: one("times").map(|_| 1).or(self.times),
            duration: one("duration").or(self.duration),
        }
    }

    /// Whether the action repeats.
    pub(crate) fn is_lasting(&self) -> bool {
        self.rate.is_some() || self.per_meter.is_some()
    }
}
