//! Grids, lists and caches that never change a result. They are kept only so that a warm step
//! allocates nothing.

use super::bodies::SweepScratch;
use super::decoration::SpriteScratch;
use super::gameplay::RuleScratch;
use super::sprites::{CarriedSprites, CarrierMoves};
use super::steering::SteeringScratch;
use crate::collision::CrowdGrid;
use crate::program::Program;

#[derive(Debug, Default)]
pub(crate) struct Scratch {
    pub rules: RuleScratch,
    pub carried: CarriedSprites,
    pub carrier_moves: CarrierMoves,
    pub crowd: CrowdGrid,
    pub fuses: Vec<(f64, usize)>,

    pub sprites: SpriteScratch,
    pub steering: SteeringScratch,
    pub sweeps: SweepScratch,
}

impl Scratch {
    /// Makes room for each system.
    pub fn fit(&mut self, program: &Program) {
        self.rules
            .area
            .bodies
            .resize_with(program.bodies.len(), Default::default);
        self.sweeps
            .grids
            .resize_with(program.bodies.len(), Default::default);
        self.sprites
            .grids
            .resize_with(program.sprites.len(), Default::default);
    }
}

/// A clone starts empty, which is both right and cheap.
impl Clone for Scratch {
    fn clone(&self) -> Self {
        Self::default()
    }
}
