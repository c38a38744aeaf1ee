//! What particles read as they move.

use rapier3d::prelude::PhysicsWorld;

use super::plays::Plays;
use crate::collision::{ColliderMotions, Grid, Obstacles, Surfaces};
use crate::math::Clock;
use crate::program::Program;

/// All outside a store that its particles read as they move. Threads share it.
#[derive(Clone, Copy)]
pub(crate) struct WorldView<'a> {
    pub world: &'a PhysicsWorld,
    pub program: &'a Program,
    pub surfaces: &'a Surfaces,
    pub plays: &'a Plays,
    pub clock: &'a Clock,
}

impl<'a> WorldView<'a> {
    pub fn obstacles(&self, motions: &'a ColliderMotions, grid: &'a Grid) -> Obstacles<'a> {
        let &Self {
            world,
            program,
            surfaces,
            clock,
            ..
        } = self;
        Obstacles {
            world,
            program,
            surfaces,
            motions,
            clock,
            grid,
        }
    }
}
