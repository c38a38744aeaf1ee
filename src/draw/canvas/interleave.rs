//! Cuts blended batches into pieces, and puts the pieces in order of depth.
//!
//! Depth is divided into slices, and within a slice the batches keep their usual order. The slices
//! are as thin as the bound on batches allows. They are fixed to the camera and grow with distance,
//! so two particles change places only when one of them passes into another slice.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use glam::Vec3;

use super::{BatchEntry, BatchRanges, Canvas, DrawOrder};
use crate::defs::Blend;
use crate::draw::Camera;
use crate::draw::ribbons::{RibbonBuffers, RibbonRanges};
use crate::draw::sort::ordered_bits;

/// A slice is a [`nearness`] without this many of its low bits. The first is about a
/// ten-thousandth of its distance thick, and the last holds all depths.
const SLICE_SHIFTS: Range<u32> = 10..u32::BITS + 1;

/// It holds only scratch memory.
#[derive(Debug, Default)]
pub(super) struct Interleaver {
    strands: Vec<Strand>,
    /// The first element that is left of each strand: of those that cover, and of those that add.
    heads: [BinaryHeap<Reverse<Place>>; 2],
    /// The index of a strand, and some of its elements.
    pieces: Vec<(usize, Range<usize>)>,
    spare_triangles: Vec<[u32; 3]>,
}

/// A blended batch, as a run of instances or triangles.
#[derive(Debug)]
struct Strand {
    entry: BatchEntry,
    order: i32,
    blend: Blend,
    len: usize,
    /// The nearness of its farthest and of its nearest element.
    span: [u32; 2],
    is_sorted: bool,
    /// How many of its elements have gone into pieces.
    taken: usize,
}

/// Elements are drawn in the order of these, field by field.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    order: i32,
    slice: u64,
    strand: usize,
}

/// A number that rises from far to near, and is roughly the logarithm of the depth.
fn nearness(position: Vec3, camera: &Camera) -> u32 {
    // Adding 0 turns -0 into 0, which has other bits.
    ordered_bits((camera.position - position).dot(camera.forward) + 0.0)
}

impl Canvas {
    /// The entries must be in their usual order. It leaves at most `max_batches`, or as many as
    /// there are if that is more.
    pub(super) fn interleave(&mut self, camera: &Camera, max_batches: usize) {
        let first = self
            .entries
            .partition_point(|entry| entry.order < DrawOrder::BlendedMeshes);
        let blended = &self.entries[first..];
        if blended.len() < 2
            || blended
                .iter()
                .all(|entry| entry.order.blending().1 == Blend::Additive)
        {
            return;
        }
        let max_pieces = max_batches.saturating_sub(first).max(blended.len());
        // It is taken out, since reading an element borrows the whole canvas.
        let mut scratch = std::mem::take(&mut self.interleaver);
        let strands = blended
            .iter()
            .map(|entry| self.strand(entry.clone(), camera));
        scratch.strands.extend(strands);
        for shift in SLICE_SHIFTS {
            if self.cut(&mut scratch, camera, shift, max_pieces) {
                break;
            }
        }
        self.entries.truncate(first);
        for (strand, elements) in scratch.pieces.drain(..) {
            let Strand { entry, len, .. } = &scratch.strands[strand];
            let ranges = match elements.len() == *len {
                true => entry.ranges.clone(),
                false => self.piece(&entry.ranges, elements),
            };
            self.entries.push(BatchEntry { ranges, ..*entry });
        }
        scratch.strands.clear();
        self.interleaver = scratch;
    }

    fn strand(&self, entry: BatchEntry, camera: &Camera) -> Strand {
        let (order, blend) = entry.order.blending();
        let len = match &entry.ranges {
            BatchRanges::Meshes(instances, _)
            | BatchRanges::MeshSprites { instances, .. }
            | BatchRanges::Quads { instances, .. }
            | BatchRanges::Lights(instances) => instances.len(),
            BatchRanges::Ribbons(ranges, _) => ranges.indices.len() / 3,
        };
        let is_sorted = blend == Blend::Alpha && !matches!(entry.ranges, BatchRanges::Ribbons(..));
        let at = |index| nearness(self.centre(&entry.ranges, index), camera);
        let [far, near] = match is_sorted {
            true => [at(0), at(len - 1)],
            false => (0..len).map(at).fold([u32::MAX, 0], |[far, near], own| {
                [far.min(own), near.max(own)]
            }),
        };
        // Each piece of a distortion would need a copy of the picture, so it stays whole.
        let span = if blend == Blend::Distort {
            [near; 2]
        } else {
            [far, near]
        };
        Strand {
            entry,
            order,
            blend,
            len,
            span,
            is_sorted,
            taken: 0,
        }
    }

    /// Merges the strands into pieces, and says whether `max_pieces` were enough.
    fn cut(
        &mut self,
        scratch: &mut Interleaver,
        camera: &Camera,
        shift: u32,
        max_pieces: usize,
    ) -> bool {
        const COVERS: usize = 0;
        const ADDS: usize = 1;
        let Interleaver {
            strands,
            heads,
            pieces,
            spare_triangles,
        } = scratch;
        let slice = |nearness: u32| u64::from(nearness) >> shift;
        pieces.clear();
        heads.iter_mut().for_each(BinaryHeap::clear);
        for (index, strand) in strands.iter_mut().enumerate() {
            strand.taken = 0;
            let heap = if strand.blend == Blend::Additive {
                ADDS
            } else {
                COVERS
            };
            heads[heap].push(Reverse(Place {
                order: strand.order,
                slice: slice(strand.span[0]),
                strand: index,
            }));
        }
        loop {
            // The earlier of two places is the greater head, and any head is greater than none.
            let heap = if heads[ADDS].peek() > heads[COVERS].peek() {
                ADDS
            } else {
                COVERS
            };
            let Some(Reverse(head)) = heads[heap].pop() else {
                return true;
            };
            if pieces.len() == max_pieces {
                return false;
            }
            // Sums come out the same in any order, so what adds gives way only to what covers.
            let rival = heads[..if heap == ADDS { ADDS } else { heads.len() }]
                .iter()
                .filter_map(BinaryHeap::peek)
                .max();
            let place = |nearness| Place {
                slice: slice(nearness),
                ..head
            };
            let is_due = |nearness| rival.is_none_or(|rival| place(nearness) < rival.0);
            let strand = &mut strands[head.strand];
            let start = strand.taken;
            if is_due(strand.span[1]) {
                pieces.push((head.strand, start..strand.len));
                continue;
            }
            if !std::mem::replace(&mut strand.is_sorted, true) {
                self.sort(&strand.entry.ranges, camera, spare_triangles);
            }
            let at = |index| nearness(self.centre(&strand.entry.ranges, index), camera);
            let end = first_failure(start + 1..strand.len, |index| is_due(at(index)));
            pieces.push((head.strand, start..end));
            if end < strand.len {
                heads[heap].push(Reverse(place(at(end))));
            }
            strand.taken = end;
        }
    }

    /// Where an instance or a triangle is.
    #[inline]
    fn centre(&self, ranges: &BatchRanges, index: usize) -> Vec3 {
        match ranges {
            BatchRanges::Meshes(instances, _) | BatchRanges::MeshSprites { instances, .. } => {
                self.meshes[instances.start + index].position.into()
            }
            BatchRanges::Quads { instances, .. } => {
                self.quads.all[instances.start + index].position.into()
            }
            BatchRanges::Lights(instances) => self.lights[instances.start + index].position.into(),
            BatchRanges::Ribbons(
                RibbonRanges {
                    vertices, indices, ..
                },
                _,
            ) => {
                let corners = &self.ribbons.indices[indices.start + 3 * index..][..3];
                let position = |&corner: &u32| {
                    Vec3::from(self.ribbons.vertices[vertices.start + corner as usize].position)
                };
                corners.iter().map(position).sum::<Vec3>() / 3.0
            }
        }
    }

    /// Sorts a batch back to front.
    fn sort(&mut self, ranges: &BatchRanges, camera: &Camera, spare_triangles: &mut Vec<[u32; 3]>) {
        let mut sorter = std::mem::take(&mut self.sorter);
        let mut sort = |len| {
            sorter.sort(
                (0..len).map(|index| self.centre(ranges, index).into()),
                camera,
                |_| 0.0,
            )
        };
        match ranges.clone() {
            BatchRanges::Quads {
                instances,
                shapes,
                states,
            } => {
                sort(instances.len());
                sorter.arrange(&mut self.quads.all[instances], &mut self.quads.spare);
                sorter.arrange(&mut self.shapes.all[shapes], &mut self.shapes.spare);
                sorter.arrange(&mut self.states.all[states], &mut self.states.spare);
            }
            BatchRanges::MeshSprites {
                instances, states, ..
            } => {
                sort(instances.len());
                sorter.arrange(&mut self.meshes[instances], &mut self.spare_meshes);
                sorter.arrange(&mut self.states.all[states], &mut self.states.spare);
            }
            BatchRanges::Ribbons(RibbonRanges { indices, .. }, _) => {
                sort(indices.len() / 3);
                sorter.arrange(
                    self.ribbons.indices[indices].as_chunks_mut().0,
                    spare_triangles,
                );
            }
            // Blended meshes come sorted, and lights are never cut.
            BatchRanges::Meshes(..) | BatchRanges::Lights(_) => {}
        }
        self.sorter = sorter;
    }

    /// The ranges of some of a batch's elements.
    fn piece(&mut self, ranges: &BatchRanges, elements: Range<usize>) -> BatchRanges {
        let part = |all: &Range<usize>| match all.is_empty() {
            true => 0..0,
            false => all.start + elements.start..all.start + elements.end,
        };
        match ranges {
            BatchRanges::Meshes(instances, model) => {
                BatchRanges::Meshes(part(instances), model.clone())
            }
            BatchRanges::Lights(instances) => BatchRanges::Lights(part(instances)),
            BatchRanges::MeshSprites {
                instances,
                states,
                model,
            } => BatchRanges::MeshSprites {
                instances: part(instances),
                states: part(states),
                model: model.clone(),
            },
            BatchRanges::Quads {
                instances,
                shapes,
                states,
            } => BatchRanges::Quads {
                instances: part(instances),
                shapes: part(shapes),
                states: part(states),
            },
            BatchRanges::Ribbons(ranges, kind) => {
                BatchRanges::Ribbons(copy_triangles(&mut self.ribbons, ranges, elements), *kind)
            }
        }
    }
}

/// Gives some triangles vertices of their own, or a renderer would upload the whole batch's for
/// each piece.
fn copy_triangles(
    buffers: &mut RibbonBuffers,
    from: &RibbonRanges,
    triangles: Range<usize>,
) -> RibbonRanges {
    let RibbonBuffers {
        vertices,
        indices,
        states,
        ..
    } = buffers;
    let [first_vertex, first_index, first_state] = [vertices.len(), indices.len(), states.len()];
    for &corner in &indices[from.indices.clone()][3 * triangles.start..3 * triangles.end] {
        vertices.push(vertices[from.vertices.start + corner as usize]);
        states.extend(states[from.states.clone()].get(corner as usize).copied());
    }
    indices.extend(0..3 * triangles.len() as u32);
    RibbonRanges {
        vertices: first_vertex..vertices.len(),
        indices: first_index..indices.len(),
        states: first_state..states.len(),
    }
}

/// The first index for which `holds` is false, where it is true up to some index and false after.
fn first_failure(mut indices: Range<usize>, holds: impl Fn(usize) -> bool) -> usize {
    while !indices.is_empty() {
        let middle = indices.start.midpoint(indices.end);
        if holds(middle) {
            indices.start = middle + 1;
        } else {
            indices.end = middle;
        }
    }
    indices.end
}
