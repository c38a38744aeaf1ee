//! What the stores of sprites and of bodies have in common.

mod common;
mod counts;
mod saving;
mod trail;

pub(crate) use common::{CommonColumns, Lineage};
pub(crate) use counts::ParticleCounts;
pub(crate) use trail::{MOST_BEND, TrailSource, TrailView, Trails, Turn};
