//! Keeps `Rigid` bodies that are on top of each other from swamping rapier's broad phase.
//!
//! rapier makes a pair of every two colliders that overlap, before any hook can say that they
//! ignore each other, so 4,000 pellets from one point, or drones on one target, would be eight
//! million pairs. Only a few in any one place keep their colliders. The rest are held back until
//! there is room: nothing hits them, and flak's own sweeps find their hits and keep them out of
//! what they rest on.

use glam::{Vec3, Vec3A};

use crate::math::ROUNDER;
use crate::program::BodySystem;

/// No body is held back until some cell has more than this.
const MOST_IN_A_QUIET_CELL: u32 = 16;
/// All are let in if they would make no more pairs than this.
const HARMLESS_PAIRS: u64 = 2000;
/// None is held back until there are this many pairs. The gap between the two keeps a crowd from
/// flickering.
const HARMFUL_PAIRS: u64 = 4 * HARMLESS_PAIRS;
/// The metres by which rapier pads the boxes of two colliders, together.
const BOX_PADDING: f32 = 0.1;

/// A hashed grid of how many bodies of one system are where.
#[derive(Debug, Default)]
pub(crate) struct CrowdGrid {
    counts: Vec<u32>,
    /// The cell of each slot.
    cells: Vec<u32>,
    /// How many pairs share a cell.
    pairs: u64,
}

impl CrowdGrid {
    /// Whether so many bodies could make too many pairs.
    pub fn could_crowd(bodies: u32) -> bool {
        u64::from(bodies).pow(2) / 2 > HARMFUL_PAIRS
    }

    /// The width of the cubes in which a system's bodies are counted.
    pub fn cell_side(system: &BodySystem, scale: f32) -> f32 {
        cell_side(system, scale)
    }

    /// The most bodies that keep their colliders in one such cube of a large system.
    pub fn most_in_a_cell(system: &BodySystem, scale: f32) -> u32 {
        MOST_IN_A_QUIET_CELL.max(2 * room(system, scale))
    }

    /// Sorts bodies, given as slot, position and scale, into cells. Returns whether they are a
    /// crowd. The cells are then empty again, for [`admit`](Self::admit).
    pub fn count(
        &mut self,
        slots: usize,
        bodies: impl Iterator<Item = (usize, Vec3, f32)>,
        system: &BodySystem,
    ) -> bool {
        let len = (2 * slots).max(2).next_power_of_two();
        self.counts.clear();
        self.counts.resize(len, 0);
        self.cells.resize(slots, 0);
        self.pairs = 0;
        let mut fullest = 0;
        for (slot, position, scale) in bodies {
            let cell = Vec3A::from(position) / cell_side(system, scale) + ROUNDER;
            let mix = |hash: u32, part: f32| {
                (hash.rotate_left(11) ^ part.to_bits()).wrapping_mul(0x9e37_79b1)
            };
            self.cells[slot] =
                cell.to_array().into_iter().fold(0, mix) >> (32 - len.trailing_zeros());
            let count = &mut self.counts[self.cells[slot] as usize];
            self.pairs += u64::from(*count);
            *count += 1;
            fullest = fullest.max(*count);
        }
        self.counts.fill(0);
        self.pairs > HARMFUL_PAIRS && fullest > MOST_IN_A_QUIET_CELL
    }

    /// Whether a body's cell has room for its collider, which it then takes. One that has a
    /// collider already keeps it until the cell is twice as full as would let another in.
    pub fn admit(&mut self, slot: usize, was_held: bool, system: &BodySystem, scale: f32) -> bool {
        let count = &mut self.counts[self.cells[slot] as usize];
        let room = room(system, scale) * if was_held { 1 } else { 2 };
        let is_admitted = self.pairs <= HARMLESS_PAIRS || *count < room;
        *count += u32::from(is_admitted);
        is_admitted
    }
}

fn room(system: &BodySystem, scale: f32) -> u32 {
    if !system.hits_own {
        // Two are enough for whatever flies into the crowd to hit something.
        return 2;
    }
    // Bodies that pile up on each other have room for as many as fill a cell, within reason.
    let side = cell_side(system, scale) / scale;
    ((side * side * side / system.volume) as u32).clamp(8, 128)
}

fn cell_side(system: &BodySystem, scale: f32) -> f32 {
    2.0 * system.radius * scale + BOX_PADDING
}
