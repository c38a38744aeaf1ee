//! The schema: one declaration for each field, and all that follows from it.
//!
//! The macros `record!` and `choice!` declare the types in [`defs`](crate::defs). Besides the Rust
//! type, each gives a way to visit its fields, and every job is written once as a visitor: reading
//! a file, checking limits, finding names and paths, serde, and the description that `flak schema`
//! prints. The tables of `docs/format.md` are written from that description, by
//! `UPDATE_DOCS=1 cargo test --test files tables`.
//!
//! [`value`] has those jobs for numbers, names, lists and the like. [`compound`] has them for
//! records and choices.

pub(super) mod compound;
pub(super) mod expansion;
pub(super) mod field;
pub(super) mod limits;
#[cfg(feature = "cli")]
pub(super) mod lookup;
pub(super) mod macros;
pub(super) mod value;
