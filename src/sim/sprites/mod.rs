//! Sprite particles: their columns, and how they move.

mod carry;
mod integrate;
mod store;
mod update;

pub(crate) use carry::CarriedSprites;
pub(crate) use integrate::SpriteHit;
pub(crate) use store::{Ballistic, SpriteStore, VelocityAndPlay};
pub(crate) use update::{SpriteBlockOutput, SpriteMover, WhichSprites};
