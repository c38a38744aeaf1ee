//! The format of a save, which every later release must read. `docs/saves.md` describes it.
//!
//! These types are only for that, so that what is in memory can change freely. A struct is written
//! as a list of its fields, and a variant by its name. To keep old saves readable:
//!
//! - add a field only at the end of its struct, with `#[serde(default)]`;
//! - never remove, reorder or retype a field, and never rename a variant;
//! - raise [`envelope::VERSION`] with each addition, so that older releases refuse it by name.

mod bodies;
mod envelope;
mod error;
mod numbers;
mod plays;
mod root;
mod sprites;
mod stage;

pub(crate) use bodies::*;
pub(crate) use envelope::{decode, encode, fingerprint};
pub use error::SaveError;
pub(crate) use error::require;
pub(crate) use numbers::*;
pub(crate) use plays::*;
pub(crate) use root::*;
pub(crate) use sprites::*;
pub(crate) use stage::*;

/// Declares types of the format.
macro_rules! saved {
    ($($item:item)*) => {
        $(#[derive(serde::Serialize, serde::Deserialize)] $item)*
    };
}
use saved;
