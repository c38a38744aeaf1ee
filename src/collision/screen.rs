//! Picks out the few particles of a batch that may meet something, mostly in SIMD lanes.
//!
//! It works in short passes over the whole batch, which lets the processor overlap their cache
//! misses.

use fearless_simd::prelude::*;

use super::Obstacles;
use super::geometry::MeshIndex;
use crate::math::{Corridor, LANES, Lanes, Vectors, each_bit};

/// How many particles are screened together.
pub(crate) const BATCH: usize = 256;
const GROUPS: usize = BATCH / LANES;

/// A bit for each particle of a batch.
#[derive(Clone, Copy, Default)]
pub(crate) struct BatchBits(pub [u8; GROUPS]);

impl BatchBits {
    #[inline(always)]
    fn set_if(&mut self, index: usize, on: bool) {
        self.0[index / LANES] |= u8::from(on) << (index % LANES);
    }

    /// Visits the index of each that is set.
    #[inline(always)]
    pub fn each(self, mut visit: impl FnMut(usize)) {
        for (first, word) in (0..).step_by(64).zip(self.0.as_chunks().0) {
            each_bit(u64::from_le_bytes(*word), |bit| visit(first + bit));
        }
    }
}

pub(crate) struct Screen<'a> {
    obstacles: Obstacles<'a>,
    cells: [[u32; LANES]; GROUPS],
    /// For each group, the last large mesh that it is near, and where in that each lane is.
    bricks: [Option<(&'a MeshIndex, [u32; LANES])>; GROUPS],
    /// Those whose cells of the grid have yet to be looked at.
    unread: BatchBits,
    /// Those that the first pass could not clear.
    suspects: BatchBits,
}

impl<'a> Screen<'a> {
    pub fn new(obstacles: Obstacles<'a>) -> Self {
        Self {
            obstacles,
            cells: [[0; LANES]; GROUPS],
            bricks: [None; GROUPS],
            unread: BatchBits::default(),
            suspects: BatchBits::default(),
        }
    }

    /// Adds one group's paths, for the lanes that have a bit in `wanted`.
    #[inline(always)]
    pub fn add<S: Simd>(
        &mut self,
        group: usize,
        wanted: u64,
        [start, end]: [Vectors<S>; 2],
        radius: Lanes<S>,
    ) {
        let grid = self.obstacles.grid;
        let mut suspects = u64::MAX;
        if grid.is_ready {
            let padding = Vectors {
                x: radius,
                y: radius,
                z: radius,
            };
            let bounds = [start.min(end) - padding, start.max(end) + padding];
            (suspects, self.cells[group]) = grid.locate(bounds);
            for (large, handle) in grid.large() {
                let mut near = large.overlaps_lanes(bounds) & wanted;
                if near != 0
                    && let Some(mesh) = self.obstacles.still_mesh(*handle)
                {
                    let bricks;
                    (near, bricks) = mesh.screen(near, [start, end], radius);
                    if near != 0 {
                        self.bricks[group] = Some((&*mesh.index, bricks));
                    }
                }
                suspects |= near;
            }
        }
        self.suspects.0[group] = (wanted & suspects) as u8;
        self.unread.0[group] = (wanted & !suspects) as u8;
    }

    /// Those that may meet something, of all that have been added since it was last called.
    #[inline(always)]
    pub fn finish(&mut self, path_of: impl Fn(usize) -> Corridor) -> BatchBits {
        let grid = self.obstacles.grid;
        let mut suspects = std::mem::take(&mut self.suspects);
        let mut unread = std::mem::take(&mut self.unread);
        if grid.is_ready {
            for (unread, cells) in unread
                .0
                .iter_mut()
                .zip(&self.cells)
                .filter(|group| *group.0 != 0)
            {
                *unread &= grid.are_occupied(cells);
            }
            unread.each(|index| {
                suspects.set_if(
                    index,
                    grid.may_hold(
                        self.cells[index / LANES][index % LANES],
                        &path_of(index).bounds(),
                    ),
                );
            });
            if self.obstacles.motions.meshes.are_none() {
                return suspects;
            }
        }
        for (bricks, &lanes) in self.bricks.iter_mut().zip(&suspects.0) {
            if let Some((index, bricks)) = bricks.take() {
                each_bit(lanes.into(), |lane| index.prefetch(bricks[lane]));
            }
        }
        let mut near = BatchBits::default();
        suspects.each(|index| near.set_if(index, self.obstacles.any_near(&path_of(index))));
        near
    }
}
