//! Keeps `Rigid` bodies that are on top of each other from swamping rapier's broad phase.
//!
//! rapier makes a pair of every two colliders that overlap, before any hook can say that they ignore each other, so
//! 4,000 pellets from one point, or drones on one target, would be eight million pairs. Only a few in any one place
//! keep their colliders. The rest are held back until there is room: nothing hits them, and flak's own sweeps find
//! their hits and keep them out of what they rest on.

use glam::Vec3A;
use rapier3d::prelude::PhysicsWorld;

use super::{BodyStore, flag};
use crate::math::ROUNDER;
use crate::program::BodySystem;

/// None is held back until some cell has more than this.
const MOST_IN_A_QUIET_CELL: u32 = 16;
/// All are let in if they would make no more pairs than this, and none is held back under four times as many.
const HARMLESS_PAIRS: u64 = 2000;

#[derive(Clone, Debug, Default)]
pub(crate) struct Crowd {
    /// A hashed grid of how many bodies are where.
    counts: Vec<u32>,
    /// For each slot.
    cells: Vec<u32>,
    any_held: bool,
}

impl BodyStore {
    /// Holds back the bodies that are too many for where they are, and lets in those that now have room.
    pub(super) fn thin_crowd(&mut self, body: &BodySystem, world: &mut PhysicsWorld) {
        if !self.crowd.any_held && u64::from(self.counts.alive).pow(2) / 2 <= 4 * HARMLESS_PAIRS {
            return;
        }
        let mut crowd = std::mem::take(&mut self.crowd);
        let (pairs, fullest) = self.count_cells(body, &mut crowd);
        if crowd.any_held || (pairs > 4 * HARMLESS_PAIRS && fullest > MOST_IN_A_QUIET_CELL) {
            crowd.counts.fill(0);
            crowd.any_held = false;
            // Those that are in come first, so that none goes in and out by turns.
            for was_held in [false, true] {
                for slot in 0..self.end {
                    if self.has(slot, flag::ALIVE) && self.has(slot, flag::CROWDED) == was_held {
                        let (count, room) = (&mut crowd.counts[crowd.cells[slot] as usize], self.room(slot, body));
                        let is_held = pairs > HARMLESS_PAIRS && *count >= if was_held { room } else { 2 * room };
                        (*count, crowd.any_held) = (*count + u32::from(!is_held), crowd.any_held | is_held);
                        if is_held != was_held {
                            self.hold_back(slot, is_held, body, world);
                        }
                    }
                }
            }
        }
        self.crowd = crowd;
    }

    /// Returns how many pairs share a cell, and the most bodies in one.
    fn count_cells(&self, body: &BodySystem, Crowd { counts, cells, .. }: &mut Crowd) -> (u64, u32) {
        let (len, mut pairs, mut fullest) = ((2 * self.end).max(2).next_power_of_two(), 0, 0);
        counts.clear();
        counts.resize(len, 0);
        cells.resize(self.end, 0);
        for slot in self.living() {
            let motion = &self.motion[slot];
            let along = Vec3A::from(motion.position) / cell_side(body, motion.scale) + ROUNDER;
            let mix = |hash: u32, part: f32| (hash.rotate_left(11) ^ part.to_bits()).wrapping_mul(0x9e37_79b1);
            cells[slot] = along.to_array().into_iter().fold(0, mix) >> (32 - len.trailing_zeros());
            let count = &mut counts[cells[slot] as usize];
            (pairs, *count) = (pairs + u64::from(*count), *count + 1);
            fullest = fullest.max(*count);
        }
        (pairs, fullest)
    }

    /// A held body is let into a cell that has fewer than this. Those over twice as many are held back.
    fn room(&self, slot: usize, body: &BodySystem) -> u32 {
        if !body.hits_own {
            // Enough for whatever flies into the crowd to hit something.
            return 2;
        }
        // Bodies that pile up on each other have room for as many as fill a cell, within reason.
        let scale = self.motion[slot].scale;
        (((cell_side(body, scale) / scale).powi(3) / body.volume) as u32).clamp(8, 128)
    }

    fn hold_back(&mut self, slot: usize, is_held: bool, body: &BodySystem, world: &mut PhysicsWorld) {
        self.set(slot, flag::CROWDED, is_held);
        if let Some(collider) = self.handles.get(slot).and_then(|handles| world.colliders.get_mut(handles.1)) {
            collider.set_enabled(!is_held);
        }
        if self.has(slot, flag::TOUCHING) {
            self.allow_sleep(slot, body, world);
            self.rigid_body_mut(slot, world).into_iter().for_each(|rigid| rigid.wake_up(true));
        }
    }
}

/// rapier pads its boxes by a few centimetres.
fn cell_side(body: &BodySystem, scale: f32) -> f32 {
    2.0 * body.radius * scale + 0.1
}
