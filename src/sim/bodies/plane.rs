//! Keeps bodies in their `plane`.
//!
//! Steady forces, impulses and supports act within the plane. What is left, from rounding, from
//! rapier or from a push, is taken out here before and after each move.

use glam::Vec3;
use rapier3d::prelude::PhysicsWorld;

use super::{Bodies, BodyStore, flag};
use crate::program::{BodySystem, Program};

/// A push that is nearly across the plane grows by no more than this as it is laid into it.
const MOST_LEVERAGE: f32 = 8.0;

/// The push within a body's plane that goes as far out of a surface as `push` does.
#[inline]
pub(crate) fn push_within_plane(body: &BodySystem, push: Vec3) -> Vec3 {
    if body.plane.is_none() {
        return push;
    }
    let (direction, length) = body.flatten(push).normalize_and_length();
    if length == 0.0 {
        return Vec3::ZERO;
    }
    direction * push.length() * (push.length() / length).min(MOST_LEVERAGE)
}

impl BodyStore {
    pub fn keep_to_plane(&mut self, body: &BodySystem, world: &mut PhysicsWorld) {
        if body.plane.is_none() {
            return;
        }
        for slot in 0..self.end {
            if !self.has(slot, flag::ALIVE) || self.is_stuck(slot) {
                continue;
            }
            let motion = &mut self.motion[slot];
            // One that was born before a reload gave it a plane stays at the level that it has.
            let origin = *self
                .plane_origins
                .get_mut(slot)
                .get_or_insert(motion.position);
            let stray = motion.position - origin;
            let position = motion.position - (stray - body.flatten(stray));
            let velocity = body.flatten(motion.velocity);
            let has_strayed = position != motion.position || velocity != motion.velocity;
            motion.position = position;
            motion.velocity = velocity;
            if has_strayed
                && let Some(rigid) = self.rigid_body_mut(slot, world)
                && !rigid.is_sleeping()
            {
                rigid.set_translation(position, false);
                rigid.set_linvel(velocity, false);
            }
        }
    }
}

impl Bodies {
    /// Call it after rapier's step, which holds only the planes that are square to an axis.
    pub fn keep_rigid_to_planes(&mut self, program: &Program, world: &mut PhysicsWorld) {
        for system in self
            .active
            .iter()
            .filter(|&system| program.bodies[system].rigid)
        {
            self.stores[system].keep_to_plane(&program.bodies[system], world);
        }
    }

    pub fn keep_to_planes(&mut self, program: &Program, world: &mut PhysicsWorld) {
        for system in self.active.iter() {
            self.stores[system].keep_to_plane(&program.bodies[system], world);
        }
    }
}
