//! Records and choices, and the jobs that work on any of them by visiting its fields.

pub(crate) mod decode;
pub(crate) mod describe;
pub(crate) mod encode;
pub(crate) mod formula_fields;
pub(crate) mod inherit;
pub(crate) mod read;
pub(crate) mod visit;
pub(crate) mod walk;
