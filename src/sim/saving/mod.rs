//! Turns the state into the types of [`crate::save`], and back.
//!
//! Each folder has a `saving.rs` for its own types. Those take every struct apart with no `..`, so
//! a field that is added does not compile until it is saved, or is listed as not needing to be.
//!
//! Loading has two stages. The first checks all that a step relies on, in memory that follows the
//! size of the save, and changes nothing. The second cannot fail.

mod colliders;
mod persist;
mod reader;
mod state;
mod values;
mod writer;

pub(crate) use persist::{Loaded, Persist, persist_choice, persist_fields};
pub(crate) use reader::Reader;
pub(crate) use writer::Writer;
