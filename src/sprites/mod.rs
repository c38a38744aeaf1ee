//! Sprite particles: their columns, their update and their instances.

mod bounce;
mod instances;
mod plain;
mod store;
mod update;

pub(crate) use bounce::SpriteHit;
pub(crate) use instances::{View, shape_quad};
pub(crate) use store::SpriteStore;
pub(crate) use update::{Notes, Surroundings};
