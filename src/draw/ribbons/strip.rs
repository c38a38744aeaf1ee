//! The triangles along a line of points.

use std::ops::Range;

use glam::{Vec3A, Vec4};

use crate::collections::grow_gently;
use crate::draw::{Camera, Material, MaterialState, RibbonVertex};
use crate::math::Aabb;

/// The ribbons of a frame.
#[derive(Debug, Default)]
pub(crate) struct RibbonBuffers {
    pub vertices: Vec<RibbonVertex>,
    /// These count from the first vertex of their batch.
    pub indices: Vec<u32>,
    /// One for each vertex of the batches whose materials have them.
    pub states: Vec<MaterialState>,
    /// The lengths of those three as the batch that is being made began.
    batch_start: [usize; 3],
    /// A box that holds that batch.
    bounds: Aabb,
    /// The middle of the ribbon that is being made, from its head: positions, each with its share
    /// of the way to the tail.
    pub(super) spine: Vec<Vec4>,
    /// The unit direction across it at each of those. With none, it is turned to the camera.
    pub(super) across: Vec<Vec3A>,
}

/// Where in the [`RibbonBuffers`] a batch is.
#[derive(Clone, Debug)]
pub(crate) struct RibbonRanges {
    pub vertices: Range<usize>,
    pub indices: Range<usize>,
    pub states: Range<usize>,
}

impl RibbonBuffers {
    pub fn clear(&mut self) {
        self.vertices.clear();
        self.indices.clear();
        self.states.clear();
    }

    pub(super) fn begin_batch(&mut self) {
        self.batch_start = [self.vertices.len(), self.indices.len(), self.states.len()];
        self.bounds = Aabb::EMPTY;
    }

    /// Where the batch is and a box that holds it, unless it is empty.
    pub(super) fn finish_batch(&self) -> Option<(RibbonRanges, Aabb)> {
        let [vertices, indices, states] = self.batch_start;
        let ranges = RibbonRanges {
            vertices: vertices..self.vertices.len(),
            indices: indices..self.indices.len(),
            states: states..self.states.len(),
        };
        (!ranges.indices.is_empty()).then_some((ranges, self.bounds))
    }

    /// Gives states to the vertices from `first` on, if `material` needs them. Those of a trail have no
    /// `life`, and take their share of the way to its tail.
    #[inline]
    pub(super) fn add_states(
        &mut self,
        first: usize,
        material: &Material,
        (age, life): (f64, Option<f32>),
        seed: f32,
    ) {
        if material.has_states() {
            let state =
                |vertex: &RibbonVertex| material.state(age, life.unwrap_or(vertex.uv[0]), seed);
            self.states.extend(self.vertices[first..].iter().map(state));
        }
    }

    /// Makes a ribbon of the spine, and empties that. `shade` gives the colour and half the width
    /// at a share of the way, and `cuts` are the shares that need vertices of their own.
    #[inline(always)]
    pub(super) fn finish_strip(
        &mut self,
        camera: &Camera,
        cuts: &[f32],
        shade: impl Fn(f32) -> (Vec4, f32),
    ) {
        let Self {
            vertices,
            indices,
            batch_start,
            bounds,
            spine,
            across,
            ..
        } = self;
        if spine.len() > 1 {
            if across.is_empty() {
                face_camera(spine, camera, across);
            }
            let most = spine.len() + cuts.len();
            grow_gently(vertices, vertices.len() + 2 * most);
            grow_gently(indices, indices.len() + 6 * most);
            let first = (vertices.len() - batch_start[0]) as u32;
            let mut add_pair = |point: Vec4, side: Vec3A| {
                let (color, half_width) = shade(point.w);
                let corners =
                    [-half_width, half_width].map(|by| Vec3A::from_vec4(point) + side * by);
                bounds.min = bounds.min.min(corners[0].min(corners[1]));
                bounds.max = bounds.max.max(corners[0].max(corners[1]));
                vertices.extend([(corners[0], 0.0), (corners[1], 1.0)].map(|(corner, v)| {
                    RibbonVertex {
                        position: corner.into(),
                        uv: [point.w, v],
                        color: color.into(),
                    }
                }));
            };
            let mut cuts = &cuts[cuts.partition_point(|&cut| cut <= spine[0].w)..];
            let mut last = (spine[0], Vec3A::ZERO);
            for (&point, &side) in spine.iter().zip(&*across) {
                while let Some((&cut, rest)) = cuts.split_first().filter(|cut| *cut.0 <= point.w) {
                    if cut < point.w {
                        let share = (cut - last.0.w) / (point.w - last.0.w);
                        add_pair(
                            last.0.lerp(point, share).with_w(cut),
                            last.1.lerp(side, share),
                        );
                    }
                    cuts = rest;
                }
                add_pair(point, side);
                last = (point, side);
            }
            let end = (vertices.len() - batch_start[0]) as u32;
            for at in (first..end - 2).step_by(2) {
                indices.extend([at, at + 1, at + 2, at + 1, at + 3, at + 2]);
            }
        }
        spine.clear();
        across.clear();
    }
}

/// Fills `across` with the unit directions that are across both the spine and the line of sight.
#[inline(always)]
fn face_camera(spine: &[Vec4], camera: &Camera, across: &mut Vec<Vec3A>) {
    let (eye, parallax) = if camera.is_orthographic {
        (-Vec3A::from(camera.forward), 0.0)
    } else {
        (camera.position.into(), 1.0)
    };
    let at = |index: usize| Vec3A::from_vec4(spine[index.min(spine.len() - 1)]);
    // These do not depend on each other, so the processor overlaps their square roots.
    across.extend((0..spine.len()).map(|index| {
        let tangent = at(index.saturating_sub(1)) - at(index + 1);
        let side = tangent.cross(eye - at(index) * parallax);
        side * side.length_squared().max(f32::MIN_POSITIVE).sqrt().recip()
    }));
    let mut last = Vec3A::ZERO;
    for side in across {
        // Where the path doubles back the side flips, which would twist the ribbon. Where it stands
        // still or is seen end on, it has none.
        let agreement = side.dot(last);
        if agreement < 0.0 {
            *side = -*side;
        } else if agreement == 0.0 && *side == Vec3A::ZERO {
            *side = last;
        }
        last = *side;
    }
}
