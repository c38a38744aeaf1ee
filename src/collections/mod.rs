//! Containers that keep their memory from step to step.

mod box_tree;
mod column;
mod free_slots;
mod slab;

pub(crate) use box_tree::BoxTree;
pub(crate) use column::{Column, grow_gently};
pub(crate) use free_slots::FreeSlots;
pub(crate) use slab::Slab;
