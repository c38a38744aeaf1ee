//! Containers that keep their memory from step to step.

mod box_tree;
mod column;
mod slab;
mod vacancies;

pub(crate) use box_tree::BoxTree;
pub(crate) use column::{Column, grow_gently};
pub(crate) use slab::Slab;
pub(crate) use vacancies::Vacancies;
