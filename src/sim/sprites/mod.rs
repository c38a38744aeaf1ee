//! Sprite particles: their columns, their update and their instances.

mod bounce;
mod store;
mod update;

pub(crate) use bounce::SpriteHit;
pub(crate) use store::{Ballistic, Heading, SpriteStore};
pub(crate) use update::{Notes, Surroundings};
