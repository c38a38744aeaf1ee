//! The triangles of one brick of a [mesh index](super::mesh_index), in small patches that are
//! nearly flat.
//!
//! Most particles that are near a surface do not touch it. A patch is a thin slice, so it turns
//! them away before any triangle is read.

#![allow(
    clippy::disallowed_methods,
    reason = "how a mesh is indexed changes no result"
)]

use glam::{DVec3, Vec3, Vec3A};

use crate::math::{Aabb, Corridor, ROUNDER, each_bit, prefetch};

/// Lengths here are in these units to the side of the brick's reach, which is as many as seven bits
/// hold.
pub(super) const UNITS: f32 = 127.0;
const MOST_IN_A_PATCH: usize = 16;
/// A patch that would be thicker than this many units is split.
const THICKEST: f32 = 5.0;
/// This covers the rounding of a slice's test, in units.
const SLICE_MARGIN: f32 = 0.02;

/// A box in whole units, as six bytes: its low corner, and how far its high corner is from the top.
#[derive(Clone, Copy, Debug)]
#[repr(C, packed(4))]
struct PackedBox(u64);

impl PackedBox {
    const HIGH_BITS: u64 = 0x8080_8080_8080;

    /// Both corners are rounded to the nearest unit, which keeps the order of any two numbers.
    #[inline(always)]
    fn new(first: Vec3A, second: Vec3A) -> Self {
        let bytes = |corner: Vec3A| {
            let rounded = corner.max(Vec3A::ZERO).min(Vec3A::splat(UNITS)) + ROUNDER;
            let byte = |part: f32| u64::from(part.to_bits() & 0x7f);
            byte(rounded.x) | byte(rounded.y) << 8 | byte(rounded.z) << 16
        };
        Self(bytes(first) | (bytes(second) ^ 0x7f_7f7f) << 24)
    }

    /// A box in the form that [`overlaps`](Self::overlaps) takes: its corners are swapped.
    #[inline(always)]
    fn query(bounds: &Aabb) -> Self {
        Self(Self::new(bounds.max, bounds.min).0 | Self::HIGH_BITS)
    }

    /// They overlap if no byte of this is greater than the query's, so that none borrows its high
    /// bit.
    #[inline(always)]
    fn overlaps(self, query: Self) -> bool {
        (query.0 - self.0) & Self::HIGH_BITS == Self::HIGH_BITS
    }
}

/// The space between two parallel planes.
#[derive(Clone, Copy, Debug)]
struct Slice {
    normal: Vec3,
    /// How far along its normal its middle is.
    height: f32,
    half_thickness: f32,
}

impl Slice {
    fn around(facets: &[Facet]) -> Self {
        // Triangles have two sides, so their normals are first turned to agree.
        let area = facets.iter().fold(DVec3::ZERO, |sum, facet| {
            sum + facet.area * sum.dot(facet.area).signum()
        });
        let normal = area.normalize_or(DVec3::Y).as_vec3();
        let mut low = f64::MAX;
        let mut high = f64::MIN;
        for corner in facets.iter().flat_map(|facet| &facet.corners) {
            let height = corner.dot(normal.as_dvec3());
            low = if height < low { height } else { low };
            high = if height > high { height } else { high };
        }
        Self {
            normal,
            height: low.midpoint(high) as f32,
            half_thickness: ((high - low) / 2.0) as f32 * 1.001 + SLICE_MARGIN,
        }
    }

    #[inline(always)]
    fn meets(&self, corridor: &Corridor) -> bool {
        let normal = Vec3A::from(self.normal);
        let width = corridor.radius.min(normal.abs().dot(corridor.half_extents));
        let half_rise = normal.dot(corridor.travel) * 0.5;
        (normal.dot(corridor.start) + half_rise - self.height).abs()
            <= self.half_thickness + width + half_rise.abs()
    }
}

#[derive(Clone, Copy, Debug)]
struct Patch {
    bounds: PackedBox,
    slice: Slice,
    /// Its triangles' places in [`Patches::triangles`].
    first: u16,
    end: u16,
}

#[derive(Debug)]
pub(super) struct Patches {
    /// Round them all. On open ground this alone turns most particles away.
    slice: Slice,
    patches: Box<[Patch]>,
    triangles: Box<[(PackedBox, u32)]>,
}

/// A triangle that is being sorted into patches, in the brick's units. A large one needs `f64` for
/// its plane to be right within a small brick.
pub(super) struct Facet {
    id: u32,
    corners: [DVec3; 3],
    /// Its normal, as long as twice its area.
    area: DVec3,
    pub bounds: Aabb,
}

impl Facet {
    pub fn new(id: u32, corners: [DVec3; 3]) -> Self {
        let [a, b, c] = corners;
        let within = |corner: DVec3| corner.as_vec3a().clamp(Vec3A::ZERO, Vec3A::splat(UNITS));
        let bounds = Aabb {
            min: within(a.min(b).min(c)),
            max: within(a.max(b).max(c)),
        };
        Self {
            id,
            corners,
            area: (b - a).cross(c - a),
            bounds,
        }
    }

    /// Whether its plane passes through a cube.
    pub fn cuts(&self, centre: DVec3, half_side: f64) -> bool {
        self.area.dot(centre - self.corners[0]).abs() <= self.area.abs().element_sum() * half_side
    }
}

impl Patches {
    pub fn new(facets: &mut [Facet]) -> Self {
        let mut patches = Vec::new();
        if !facets.is_empty() {
            split(facets, 0, &mut patches);
        }
        let triangles = facets
            .iter()
            .map(|facet| (PackedBox::new(facet.bounds.min, facet.bounds.max), facet.id));
        Self {
            slice: Slice::around(facets),
            patches: patches.into(),
            triangles: triangles.collect(),
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.patches) + size_of_val(&*self.triangles)
    }

    #[inline(always)]
    pub fn prefetch(&self) {
        self.patches
            .iter()
            .step_by(2)
            .take(6)
            .for_each(|patch| prefetch(Some(patch)));
        prefetch(self.patches.last());
    }

    /// Visits the triangles that may be in a corridor, which is in the brick's units.
    #[inline(always)]
    pub fn search(&self, corridor: &Corridor, mut visit: impl FnMut(u32)) {
        if !self.slice.meets(corridor) {
            return;
        }
        let query = PackedBox::query(&corridor.bounds());
        // Gathering bits first leaves one unforeseeable branch for each thing that is found.
        for patches in self.patches.chunks(64) {
            let overlapping = patches.iter().rev().fold(0, |bits, patch| {
                2 * bits + u64::from(patch.bounds.overlaps(query))
            });
            each_bit(overlapping, |index| {
                let patch = &patches[index];
                if patch.slice.meets(corridor) {
                    let triangles =
                        &self.triangles[usize::from(patch.first)..usize::from(patch.end)];
                    let found = triangles.iter().rev().fold(0, |bits, entry| {
                        2 * bits + u64::from(entry.0.overlaps(query))
                    });
                    each_bit(found, |index| visit(triangles[index].1));
                }
            });
        }
    }
}

/// Makes patches of facets that begin at `first` in the brick's list, and reorders them to match.
fn split(facets: &mut [Facet], first: usize, patches: &mut Vec<Patch>) {
    let bounds = facets
        .iter()
        .fold(Aabb::EMPTY, |all, facet| all.union(facet.bounds));
    if facets.len() <= MOST_IN_A_PATCH {
        let slice = Slice::around(facets);
        if 2.0 * slice.half_thickness <= THICKEST || facets.len() == 1 {
            return patches.push(Patch {
                bounds: PackedBox::new(bounds.min, bounds.max),
                slice,
                first: first as u16,
                end: (first + facets.len()) as u16,
            });
        }
    }
    // Walls are parted from floors first, and then each surface is halved.
    let facing = |facet: &Facet| facet.area.abs().max_position();
    let leading = facing(&facets[0]);
    let mut middle = facets
        .iter()
        .filter(|facet| facing(facet) == leading)
        .count();
    if middle < facets.len() {
        facets.sort_unstable_by_key(|facet| facing(facet) != leading);
    } else {
        middle /= 2;
        let centre = |facet: &Facet| facet.bounds.min + facet.bounds.max;
        let centres = facets.iter().fold(Aabb::EMPTY, |all, facet| {
            all.union(Aabb::around(centre(facet), 0.0))
        });
        let axis = centres.size().max_position();
        facets.select_nth_unstable_by(middle, |a, b| centre(a)[axis].total_cmp(&centre(b)[axis]));
    }
    let (before, after) = facets.split_at_mut(middle);
    split(before, first, patches);
    split(after, first + middle, patches);
}
