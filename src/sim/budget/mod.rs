//! Bounds the work and the memory of a step, whatever a file asks for.
//!
//! Nothing here reads a clock or asks the allocator. Everything has a fixed [`price`], so what is
//! held back is the same on any machine and any number of threads, and after a restore.

mod account;
mod crowding;
mod footprint;
mod neighbour_counts;
pub(crate) mod price;
mod renewal;
mod saving;

pub(crate) use account::{Budget, Limits, Reservation};
pub(crate) use crowding::BirthGrid;
pub(crate) use footprint::Footprint;
pub(crate) use renewal::{renew_decoration, renew_gameplay};
pub(crate) use saving::Demand;
