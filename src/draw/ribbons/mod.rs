//! Turns trails and beams into triangles.

mod beams;
mod strip;
mod trails;

pub(super) use strip::{RibbonBuffers, RibbonRanges};
