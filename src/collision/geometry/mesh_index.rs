//! Answers "which triangles are near?" inside a mesh or a heightfield, far sooner than parry's
//! tree.
//!
//! The shape's bounds are cut into bricks of 4 × 4 × 4 cells. A brick reaches one cell further on
//! every side, so a path that is up to two cells across needs only the brick at its middle. It has
//! a bit for each cell that is within one cell of a triangle, and holds its triangles as
//! [patches](super::patches).
//!
//! The number of bricks follows that of the triangles, so a larger world has larger bricks and
//! takes no more memory. A brick that would hold too many is cut into smaller ones.
//!
//! A brick is filled when it is first asked about, and only so many are in one step. Until then
//! parry's tree answers. Either way the same hits are found, so this never changes a result.

use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicIsize, AtomicU64};

use fearless_simd::prelude::*;
use glam::{DVec3, IVec3, Vec3A};
use rapier3d::parry::shape::{Shape, ShapeType};

use super::patches::{Facet, Patches, UNITS};
use super::rounding_at;
use super::triangles::Triangles;
use crate::collision::cells::{bits_between, each_cell, whole_lanes, whole_part};
use crate::math::{Aabb, Corridor, LANES, Lanes, PortableLanes, Vectors, each_bit, prefetch_whole};

/// The side of a brick's reach, in cells.
const REACH: f32 = 6.0;
/// The share of a cell that is kept in hand, for the rounding of which cell a point is in.
const SPARE: f32 = 0.02;
const TRIANGLES_PER_BRICK: usize = 4;
/// A small mesh may have this many bricks all the same, so that its cells are finer than its
/// triangles.
const BRICKS_OF_A_SMALL_MESH: usize = 4096;
/// A brick with more triangles is cut up, at most this many times over.
const LONGEST_LIST: usize = 256;
const MOST_CUTS: u32 = 3;
/// How many triangles may be sorted into bricks in one step. It takes a few milliseconds.
const TRIANGLES_PER_STEP: isize = 10_000;
/// The most that the lists may take for each triangle or brick, in bytes.
const BYTES_PER_ITEM: usize = 256;
/// A box that covers more bricks is left to parry's tree.
const WIDEST_QUERY: i32 = 64;

#[derive(Debug)]
pub(crate) struct MeshIndex {
    bounds: Aabb,
    top: Bricks,
    triangles_left: AtomicIsize,
    bytes_left: AtomicIsize,
}

#[derive(Debug)]
struct Bricks {
    origin: Vec3A,
    cells_per_metre: f32,
    metres_per_cell: f32,
    /// The middle of the last cell, in cells.
    last_cell: Vec3A,
    /// How many there are along each axis.
    counts: IVec3,
    cuts: u32,
    /// For each, the cells that may be near a triangle. Until it is filled that is all of them.
    occupied: Box<[AtomicU64]>,
    contents: Box<[OnceLock<Contents>]>,
}

#[derive(Debug)]
enum Contents {
    Patches(Patches),
    Cut(Box<Bricks>),
    /// Too many triangles meet here for cutting to part them.
    TooDense,
}

impl MeshIndex {
    #[inline(always)]
    pub fn suits(shape: &dyn Shape) -> bool {
        matches!(
            shape.shape_type(),
            ShapeType::TriMesh | ShapeType::HeightField
        )
    }

    /// `None` unless the shape is made of triangles.
    pub fn new(shape: &dyn Shape) -> Option<Self> {
        let triangles = Triangles::of(shape.as_typed_shape())?;
        let bounds = triangles.bounds();
        let size = bounds.size();
        if !(size.is_finite() && size.max_element() > 1e-3) {
            return None;
        }
        let count = triangles.count();
        let most = (count / TRIANGLES_PER_BRICK).max((8 * count).min(BRICKS_OF_A_SMALL_MESH));
        let counts_for = |side: f32| (size / side).floor() + 1.0;
        let mut side = 1.01 * size.max_element();
        let furthest = bounds.min.abs().max(bounds.max.abs());
        if !is_resolved(furthest, side / 4.0) {
            return None;
        }
        while counts_for(side / 1.1).element_product() <= most as f32
            && is_resolved(furthest, side / 4.4)
        {
            side /= 1.1;
        }
        Some(Self {
            bounds,
            top: Bricks::new(bounds.min, side, counts_for(side).as_ivec3(), 0),
            triangles_left: TRIANGLES_PER_STEP.into(),
            bytes_left: ((BYTES_PER_ITEM * (count + most)) as isize).into(),
        })
    }

    /// Lets more bricks be filled.
    pub fn begin_step(&self) {
        self.triangles_left.store(TRIANGLES_PER_STEP, Relaxed);
    }

    /// False only if no triangle is in the corridor.
    #[inline(always)]
    pub fn may_hold(&self, corridor: &Corridor) -> bool {
        let mut found = false;
        !self
            .top
            .search(corridor, &|_, _| None, &mut |_| found = true)
            || found
    }

    /// The first test of [`may_hold`](Self::may_hold), for a cube in each lane. Returns the lanes
    /// of `wanted` that it does not clear, and the brick of each.
    #[inline(always)]
    pub fn screen<S: Simd>(
        &self,
        wanted: u64,
        middle: Vectors<S>,
        half_side: Lanes<S>,
    ) -> (u64, [u32; LANES]) {
        let top = &self.top;
        let middle =
            (middle - Vectors::splat(half_side.simd, top.origin.into())) * top.cells_per_metre;
        let x = whole_lanes(middle.x.at_most(top.last_cell.x));
        let y = whole_lanes(middle.y.at_most(top.last_cell.y));
        let z = whole_lanes(middle.z.at_most(top.last_cell.z));
        let counts = top.counts.as_uvec3();
        let numbers = ((x >> 2) + ((z >> 2) + (y >> 2) * counts.z) * counts.x).to_array();
        let bits = ((x & 3) | (y & 3) << 2 | (z & 3) << 4).to_array();
        let mut near = (!(half_side * top.cells_per_metre).simd_le(1.0 - SPARE)).to_bitmask();
        for lane in 0..LANES {
            let cells = top
                .occupied
                .get(numbers[lane] as usize)
                .map_or(u64::MAX, |cells| cells.load(Relaxed));
            near |= (cells >> bits[lane] & 1) << lane;
        }
        each_bit(near & wanted, |lane| {
            prefetch_whole(top.contents.get(numbers[lane] as usize))
        });
        (near & wanted, numbers)
    }

    /// Asks early for the memory of a brick that [`screen`](Self::screen) gave.
    #[inline(always)]
    pub fn prefetch(&self, brick: u32) {
        if let Some(Contents::Patches(patches)) = self
            .top
            .contents
            .get(brick as usize)
            .and_then(OnceLock::get)
        {
            patches.prefetch();
        }
    }

    /// As [`Triangles::along`].
    #[inline(always)]
    pub(super) fn along(
        &self,
        triangles: Triangles<'_>,
        corridor: &Corridor,
        visit: &mut impl FnMut(u32) -> f32,
    ) {
        let mut limit = 1.0;
        let mut is_complete = true;
        // Bricks overlap, so a wide or long path meets most triangles more than once.
        let mut seen = [u32::MAX; 32];
        corridor.march(&self.bounds, 4.0 / self.top.cells_per_metre, |stretch| {
            is_complete = self.top.search(
                stretch,
                &|bricks, brick| self.fill(bricks, brick, triangles),
                &mut |id| {
                    if std::mem::replace(
                        &mut seen[(id.wrapping_mul(0x9e37_79b1) >> 27) as usize],
                        id,
                    ) != id
                    {
                        limit = visit(id);
                    }
                },
            );
            if is_complete { limit } else { -1.0 }
        });
        if !is_complete {
            triangles.along(corridor, visit);
        }
    }

    /// `None` if that would take more time or memory than is left.
    #[cold]
    fn fill<'a>(
        &self,
        bricks: &'a Bricks,
        brick: IVec3,
        triangles: Triangles<'_>,
    ) -> Option<&'a Contents> {
        if self.triangles_left.load(Relaxed) <= 0 || self.bytes_left.load(Relaxed) <= 0 {
            return None;
        }
        let number = bricks.number(brick);
        Some(bricks.contents[number].get_or_init(|| {
            let corner = bricks.corner(brick);
            let side = REACH / bricks.cells_per_metre;
            let mut facets = facets_in(triangles, corner, side);
            self.triangles_left
                .fetch_sub(facets.len() as isize + 4, Relaxed);
            let (contents, bytes) = if facets.len() <= LONGEST_LIST {
                bricks.occupied[number].store(facets.iter().fold(0, cells_near), Relaxed);
                let patches = Patches::new(&mut facets);
                let bytes = patches.bytes();
                (Contents::Patches(patches), bytes)
            } else if bricks.cuts < MOST_CUTS && is_resolved(corner, side / 16.0) {
                let smaller = Bricks::new(corner, side / 4.0, IVec3::splat(4), bricks.cuts + 1);
                let bytes = size_of_val(&*smaller.occupied) + size_of_val(&*smaller.contents);
                (Contents::Cut(Box::new(smaller)), bytes)
            } else {
                (Contents::TooDense, 0)
            };
            self.bytes_left.fetch_sub(bytes as isize, Relaxed);
            contents
        }))
    }
}

impl Bricks {
    fn new(origin: Vec3A, side: f32, counts: IVec3, cuts: u32) -> Self {
        let all = 0..counts.element_product();
        Self {
            origin,
            cells_per_metre: 4.0 / side,
            metres_per_cell: side / 4.0,
            last_cell: (counts * 4).as_vec3a() - 0.5,
            counts,
            cuts,
            occupied: all.clone().map(|_| AtomicU64::new(u64::MAX)).collect(),
            contents: all.map(|_| OnceLock::new()).collect(),
        }
    }

    /// Visits the triangles that may be in the corridor. False if it could not list them all.
    /// `fill` is asked for a brick that has not been filled.
    #[inline(always)]
    fn search<F, V>(&self, corridor: &Corridor, fill: &F, visit: &mut V) -> bool
    where
        F: Fn(&Self, IVec3) -> Option<&Contents>,
        V: FnMut(u32),
    {
        let middle = (corridor.start + corridor.travel * 0.5 - self.origin) * self.cells_per_metre;
        let half = (corridor.half_extents + corridor.travel.abs() * 0.5) * self.cells_per_metre;
        let beyond_reach = half - (1.0 - SPARE);
        if beyond_reach.max_element() > 0.0 {
            let beyond_reach = beyond_reach.max(Vec3A::ZERO);
            return self.search_wide(
                [
                    self.cell(middle - beyond_reach),
                    self.cell(middle + beyond_reach),
                ],
                corridor,
                fill,
                visit,
            );
        }
        let cell = self.cell(middle);
        let bit = (cell.x & 3) + 4 * (cell.y & 3) + 16 * (cell.z & 3);
        let brick = cell >> 2_i32;
        self.occupied[self.number(brick)].load(Relaxed) >> bit & 1 == 0
            || self.search_brick(brick, corridor, fill, visit)
    }

    #[inline(never)]
    fn search_wide<F, V>(
        &self,
        [low, high]: [IVec3; 2],
        corridor: &Corridor,
        fill: &F,
        visit: &mut V,
    ) -> bool
    where
        F: Fn(&Self, IVec3) -> Option<&Contents>,
        V: FnMut(u32),
    {
        let first = low >> 2_i32;
        let last = high >> 2_i32;
        if (last - first + 1).element_product() > WIDEST_QUERY {
            return false;
        }
        let mut is_complete = true;
        each_cell(first, last, |brick| {
            let corner = brick << 2_i32;
            if self.occupied[self.number(brick)].load(Relaxed)
                & bits_between(low - corner, high - corner)
                != 0
            {
                is_complete &= self.search_brick(brick, corridor, fill, visit);
            }
        });
        is_complete
    }

    #[inline(never)]
    fn search_brick<F, V>(&self, brick: IVec3, corridor: &Corridor, fill: &F, visit: &mut V) -> bool
    where
        F: Fn(&Self, IVec3) -> Option<&Contents>,
        V: FnMut(u32),
    {
        match self.contents[self.number(brick)]
            .get()
            .or_else(|| fill(self, brick))
        {
            Some(Contents::Patches(patches)) => {
                let scale = self.cells_per_metre * (UNITS / REACH);
                let in_units = Corridor {
                    start: (corridor.start - self.corner(brick)) * scale,
                    travel: corridor.travel * scale,
                    half_extents: corridor.half_extents * scale,
                    radius: corridor.radius * scale,
                };
                patches.search(&in_units, visit);
                true
            }
            Some(Contents::Cut(smaller)) => smaller.search(corridor, fill, visit),
            Some(Contents::TooDense) | None => false,
        }
    }

    /// The cell of a point that is measured in cells, held within the bricks.
    #[inline(always)]
    fn cell(&self, point: Vec3A) -> IVec3 {
        whole_part(point.min(self.last_cell))
    }

    #[inline(always)]
    fn number(&self, brick: IVec3) -> usize {
        (brick.x + self.counts.x * (brick.z + self.counts.z * brick.y)) as usize
    }

    /// The low corner of a brick's reach.
    #[inline(always)]
    fn corner(&self, brick: IVec3) -> Vec3A {
        self.origin + (brick * 4 - 1).as_vec3a() * self.metres_per_cell
    }
}

/// The triangles that pass through a cube, in its units. It stops at one more than
/// [`LONGEST_LIST`].
fn facets_in(triangles: Triangles<'_>, corner: Vec3A, side: f32) -> Vec<Facet> {
    let scale = f64::from(UNITS / side);
    let half = f64::from(UNITS) / 2.0;
    let mut facets = Vec::new();
    triangles.along(
        &Corridor::of_box(&Aabb {
            min: corner,
            max: corner + side,
        }),
        &mut |id| {
            if let Some(corners) = triangles.corners(id) {
                let facet = Facet::new(
                    id,
                    corners.map(|point| (point.as_dvec3() - corner.as_dvec3()) * scale),
                );
                facets.extend(facet.cuts(DVec3::splat(half), half).then_some(facet));
            }
            if facets.len() > LONGEST_LIST {
                -1.0
            } else {
                1.0
            }
        },
    );
    facets
}

/// Adds to `cells` those of a brick that are within one cell of a triangle's bounds and of its
/// plane.
fn cells_near(mut cells: u64, facet: &Facet) -> u64 {
    let units_per_cell = UNITS / REACH;
    // The brick's first cell is the second of its reach.
    let low = whole_part(facet.bounds.min / units_per_cell) - 2;
    let high = whole_part(facet.bounds.max / units_per_cell);
    each_bit(bits_between(low, high) & !cells, |bit| {
        let cell = DVec3::new((bit % 4) as f64, (bit / 4 % 4) as f64, (bit / 16) as f64);
        let side = f64::from(units_per_cell);
        cells |= u64::from(facet.cuts((cell + 1.5) * side, 1.5 * side)) << bit;
    });
    cells
}

/// Whether an `f32` at this point is fine enough for cells with this side.
fn is_resolved(point: Vec3A, side: f32) -> bool {
    2.0 * rounding_at(point.into()) < SPARE * side
}
