//! The order in which whole batches are drawn.

use crate::defs::Blend;

/// Stains come first, then what covers, then what adds, and last what bends all of those.
const BLENDS: [Blend; 4] = [
    Blend::Multiply,
    Blend::Alpha,
    Blend::Additive,
    Blend::Distort,
];

/// Batches are drawn in the order of these, field by field.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum DrawOrder {
    Lights,
    OpaqueMeshes,
    BlendedMeshes,
    Flat {
        order: i32,
        /// The place of its blend in [`BLENDS`].
        rank: usize,
        /// Trails come before their particles.
        is_particles: bool,
    },
}

impl DrawOrder {
    pub fn flat(order: i32, blend: Blend, is_particles: bool) -> Self {
        let rank = BLENDS.iter().take_while(|&&other| other != blend).count();
        Self::Flat {
            order,
            rank,
            is_particles,
        }
    }

    /// Its system's `order` and `blend`. A body's model has neither, and counts as having a
    /// sprite's defaults.
    pub fn blending(self) -> (i32, Blend) {
        match self {
            Self::Flat { order, rank, .. } => (order, BLENDS[rank]),
            Self::Lights | Self::OpaqueMeshes | Self::BlendedMeshes => (0, Blend::Alpha),
        }
    }
}
