//! When actions run.

use super::schema::limits::{INTERVAL, NON_NEGATIVE, between};
use super::schema::macros::{default_from_schema, record};

record! {
    /// When an action runs, and how it repeats. The default is once, at once.
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub struct Timing {
        /// How long it waits before it starts.
        delay: f64 ["s"] = 0.0, limits(NON_NEGATIVE);
        /// Runs it at the start, and then this often.
        rate: Option<f64> ["1/s"] = None, limits(INTERVAL);
        /// Runs it this often along the site's path. It cannot be given together with `rate`.
        per_meter: Option<f64> ["1/m"] = None, limits(INTERVAL);
        /// Stops it after this many repeats.
        times: Option<u32> = None, limits(between(1.0, 1e9));
        /// Stops it after this long. A repeat that falls exactly on the end is left out.
        duration: Option<f64> ["s"] = None, limits(INTERVAL);
    }
}

default_from_schema!(Timing);

impl Timing {
    /// Whether the action repeats.
    pub(crate) fn is_lasting(&self) -> bool {
        self.rate.is_some() || self.per_meter.is_some()
    }
}
