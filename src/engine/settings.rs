//! What is fixed for the life of a simulation.

use crate::engine::{Error, check_range};

/// What is fixed for the life of a simulation.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// Steps a second, from 1 to 10,000. More follow curves and crowds better, and cost more.
    /// Default 60.
    pub hz: f64,
    /// Where all randomness starts from. Default 0.
    pub seed: u64,
    /// The threads that large systems are split over, up to 256: 0 uses rayon's shared pool, 1 only
    /// the caller, and more start a pool of that size. It never changes a result. Without the
    /// `parallel` feature the caller does all the work. Default 0.
    pub threads: usize,
    /// The most steps that one [`Engine::update`](crate::Engine::update) takes. Time beyond that is
    /// dropped, so a slow frame slows the effects and does not make the next frame slower still.
    /// Default 8.
    pub max_catch_up: u32,
    /// The actions that one step starts, and as many again for sprites and sounds. Past it, repeats
    /// are dropped and `Destroy` rules wait for the next step; at twice as many, all is dropped.
    /// Default 1,000,000.
    pub max_actions: u32,
    /// The delayed and lasting actions under way at once, counted apart for the host's sites, for
    /// bodies, for decoration and for looping sounds. More are dropped. Default 200,000.
    pub max_emitters: u32,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            hz: 60.0,
            seed: 0,
            threads: 0,
            max_catch_up: 8,
            max_actions: 1_000_000,
            max_emitters: 200_000,
        }
    }
}

impl Settings {
    /// Sets [`hz`](Self::hz).
    #[must_use]
    pub fn with_hz(self, hz: f64) -> Self {
        Self { hz, ..self }
    }

    /// Sets [`seed`](Self::seed).
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets [`threads`](Self::threads).
    #[must_use]
    pub fn with_threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        let at_least_one = 1.0..=f64::from(u32::MAX);
        check_range("hz", self.hz, 1.0..=10_000.0)?;
        check_range("threads", self.threads as f64, 0.0..=256.0)?;
        check_range("max_catch_up", self.max_catch_up, at_least_one.clone())?;
        check_range("max_actions", self.max_actions, at_least_one.clone())?;
        check_range("max_emitters", self.max_emitters, at_least_one)
    }
}
