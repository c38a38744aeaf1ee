//! Sprite particles: their columns, and how they move.

mod birth;
mod bounce;
mod carry;
mod ending;
mod expiry;
mod fade;
mod integrate;
mod range;
mod rebase;
mod rejoin;
mod saving;
mod store;
mod update;

pub(crate) use bounce::{RESTING, SpriteHit};
pub(crate) use carry::{CarriedSprites, CarrierMoves};
pub(crate) use range::PlayRanges;
pub(crate) use store::{ENDED, SpriteStore, VelocityAndLife};
pub(crate) use update::{SpriteBlockOutput, SpriteMover, WhichSprites};
