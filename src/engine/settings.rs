//! How a simulation runs. All but `decoration` is fixed for its life.

use glam::Vec3;

use crate::engine::{Error, check_range};
use crate::program::Conventions;
use crate::sim::budget::Limits;

/// How a simulation runs. All but `decoration` is fixed for its life.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// Steps a second, from 1 to 10,000. More follow curves and crowds better, and cost more.
    /// Default 60.
    pub hz: f64,
    /// Where all randomness starts from. A load takes up that of the save. Default 0.
    pub seed: u64,
    /// The threads that large systems are split over, up to 256: 0 uses rayon's shared pool, 1 only
    /// the caller, and more start a pool for the rest. It never changes a result. Without the
    /// `parallel` feature the caller does all the work. Default 0.
    pub threads: usize,
    /// The most steps that one [`Engine::update`](crate::Engine::update) takes. Time beyond that is
    /// dropped, so a slow frame slows the effects and does not make the next frame slower still.
    /// An update also ends once its events take an eighth of `max_memory`. Default 8.
    pub max_catch_up: u32,
    /// The actions that one step starts, and as many again for sprites and sounds. Past it, repeats
    /// are dropped and `Destroy` rules wait for the next step; at twice as many, all is dropped.
    /// Default 1,000,000.
    pub max_actions: u32,
    /// The delayed and lasting actions under way at once, counted apart for the host's sites, for
    /// bodies, for decoration and for looping sounds. More are dropped. Default 200,000.
    pub max_emitters: u32,
    /// The bytes that particles may take, counting what rapier holds for them and what drawing them
    /// needs. Half is for bodies, and half for sprites and trails. Past it, births are held back.
    /// Default 1 GiB.
    pub max_memory: u64,
    /// The work of one step for bodies, and as much again for sprites and trails. It is counted and
    /// not timed, so results repeat; a unit is about a nanosecond of one core in a bad step. Past
    /// it, births are held back, and so are `Within` and `Blast` once they have taken half of it.
    /// Living bodies always move and hit. Default 200,000,000.
    pub max_work: u64,
    /// The share of sprites that are born, from 0 to 1. They are thinned evenly, and never to less than
    /// one at a time, so a single flash stays. At 0 there are no sprites, trails or sounds at all. It never changes
    /// what bodies do, and [`set_decoration`](crate::Simulation::set_decoration) changes it at any time. Default 1.
    pub decoration: f32,
    /// Which way is up in your world, at any length. Fans, turns and orbits are level about it, and
    /// bodies and `Upright` sprites stand along it. An [`Engine`](crate::Engine)'s gravity starts
    /// opposite to it. Default +Y.
    pub up: Vec3,
    /// The `user_data` of the rapier body and collider of each `Rigid` particle. flak never reads it,
    /// so you may also change it for each one. Default 0.
    pub user_data: u128,
    /// The most steps that [`roll_back`](crate::Simulation::roll_back) may undo, up to 600. What
    /// gameplay sets off is remembered for so long, and `Finished` may come as much later. Default 0.
    pub max_rollback: u32,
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
            max_memory: 1 << 30,
            max_work: 200_000_000,
            decoration: 1.0,
            up: Vec3::Y,
            user_data: 0,
            max_rollback: 0,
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

    /// Sets [`max_memory`](Self::max_memory).
    #[must_use]
    pub fn with_max_memory(self, max_memory: u64) -> Self {
        Self { max_memory, ..self }
    }

    /// Sets [`max_work`](Self::max_work).
    #[must_use]
    pub fn with_max_work(self, max_work: u64) -> Self {
        Self { max_work, ..self }
    }

    /// Sets [`decoration`](Self::decoration).
    #[must_use]
    pub fn with_decoration(self, decoration: f32) -> Self {
        Self { decoration, ..self }
    }

    /// Sets [`up`](Self::up).
    #[must_use]
    pub fn with_up(self, up: Vec3) -> Self {
        Self { up, ..self }
    }

    /// Sets [`user_data`](Self::user_data).
    #[must_use]
    pub fn with_user_data(self, user_data: u128) -> Self {
        Self { user_data, ..self }
    }

    /// Sets [`max_rollback`](Self::max_rollback).
    #[must_use]
    pub fn with_max_rollback(self, max_rollback: u32) -> Self {
        Self {
            max_rollback,
            ..self
        }
    }

    pub(super) fn conventions(&self) -> Conventions {
        Conventions {
            up: self.up.normalize(),
            user_data: self.user_data,
        }
    }

    /// The limits of gameplay, which are also those of decoration. Neither lends the other memory,
    /// since sprites could then change what bodies do.
    pub(super) fn limits_of_a_layer(&self) -> Limits {
        Limits {
            actions: self.max_actions.into(),
            emitters: self.max_emitters as usize,
            bytes: self.max_memory / 2,
            work: self.max_work,
            rollback: self.max_rollback,
        }
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        let at_least_one = 1.0..=f64::from(u32::MAX);
        check_range("hz", self.hz, 1.0..=10_000.0)?;
        check_range("up.length()", self.up.length(), 1e-6..=1e6)?;
        check_range("max_rollback", self.max_rollback, 0.0..=600.0)?;
        check_range("threads", self.threads as f64, 0.0..=256.0)?;
        check_range("max_catch_up", self.max_catch_up, at_least_one.clone())?;
        check_range("max_actions", self.max_actions, at_least_one.clone())?;
        check_range("max_emitters", self.max_emitters, at_least_one)?;
        check_range("max_memory", self.max_memory as f64, 1.0..=u64::MAX as f64)?;
        check_range("max_work", self.max_work as f64, 1.0..=u64::MAX as f64)
    }
}
