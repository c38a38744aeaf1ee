//! Containers that keep their memory from step to step.

mod box_grid;
mod box_tree;
mod column;
mod free_slots;
mod id_set;
mod lazy_tree;
mod slab;

pub(crate) use box_grid::BoxGrid;
pub(crate) use box_tree::{BoxTree, Loads};
pub(crate) use column::{Column, grow_gently};
pub(crate) use free_slots::FreeSlots;
pub(crate) use id_set::IdSet;
pub(crate) use lazy_tree::LazyTree;
pub(crate) use slab::Slab;
