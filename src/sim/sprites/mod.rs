//! Sprite particles: their columns, their update and their instances.

mod bounce;
mod store;
mod update;

pub(crate) use bounce::SpriteHit;
pub(crate) use store::{Ballistic, SpriteStore, VelocityAndPlay};
pub(crate) use update::{SpriteBlockOutput, Surroundings};
