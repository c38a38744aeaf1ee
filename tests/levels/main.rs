//! Particles among the colliders that real levels are made of.
//!
//! `matrix` tries every collider against every particle, and `oracle` says what should happen.
//! `behaviour` has the cases that are calculated by hand.
//!
//! A test runs all of its cells, and then lists those that failed. `CELL` keeps only the cells
//! whose names have all of its words, and `SEED` picks other random cases:
//!
//! ```sh
//! CELL="turned box-2mm Rigid 250m/s" SEED=3 cargo test --test levels shots::voxels
//! ```

#![allow(
    clippy::expect_used,
    clippy::panic,
    clippy::unwrap_used,
    reason = "helpers of tests may panic as tests do"
)]

mod behaviour;
mod floors;
mod matrix;
mod oracle;
mod particles;
mod random;
mod report;
mod rig;
