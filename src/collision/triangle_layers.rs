//! Layers for single triangles, so that one level mesh has both metal and wood.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use rapier3d::prelude::ColliderHandle;

use crate::program::{Filter, Name};

/// The bit of a handle's generation that [`pierced_part`] sets. No real one counts that far.
const PIERCED: u32 = 1 << 31;

/// A mesh of which a body pierces only some triangles is two things to it, which it touches and
/// leaves separately. The solid part has the collider's handle, and the pierced part has this one.
pub(crate) fn pierced_part(handle: ColliderHandle) -> ColliderHandle {
    let (index, generation) = handle.into_raw_parts();
    ColliderHandle::from_raw_parts(index, generation | PIERCED)
}

/// The collider that either part belongs to.
#[inline(always)]
pub(crate) fn whole_collider(part: ColliderHandle) -> ColliderHandle {
    let (index, generation) = part.into_raw_parts();
    ColliderHandle::from_raw_parts(index, generation & !PIERCED)
}

#[derive(Debug)]
pub(crate) struct TriangleLayers {
    /// The first triangle of each run that has the same layers, from 0 on, and its place in `sets`.
    runs: Vec<(u32, u32)>,
    /// Each has the layers of the whole collider too.
    sets: Vec<Vec<Name>>,
}

impl TriangleLayers {
    pub(super) fn new(
        common: &[Name],
        ranges: impl Iterator<Item = (Name, RangeInclusive<u32>)>,
    ) -> Self {
        // Each is a triangle, a layer, and whether a range of that layer opens or has closed there.
        let mut edges = Vec::new();
        for (layer, range) in ranges {
            edges.push((*range.start(), layer, 1));
            edges.extend(range.end().checked_add(1).map(|after| (after, layer, -1)));
        }
        edges.sort_unstable();
        let mut layers = Self {
            runs: vec![(0, 0)],
            sets: vec![common.to_vec()],
        };
        let mut open = BTreeMap::<Name, i64>::new();
        let mut known = BTreeMap::new();
        for edges in edges.chunk_by(|a, b| a.0 == b.0) {
            for &(_, layer, change) in edges {
                *open.entry(layer).or_default() += change;
            }
            open.retain(|_, count| *count > 0);
            let set = common
                .iter()
                .chain(open.keys())
                .copied()
                .collect::<Vec<_>>();
            let place = *known.entry(set).or_insert_with_key(|set| {
                layers.sets.push(set.clone());
                layers.sets.len() as u32 - 1
            });
            layers.runs.push((edges[0].0, place));
        }
        layers
    }

    #[inline]
    pub(super) fn of(&self, triangle: u32) -> &[Name] {
        let run = self.runs.partition_point(|run| run.0 <= triangle) - 1;
        &self.sets[self.runs[run].1 as usize]
    }

    pub(super) fn names(&self) -> impl Iterator<Item = Name> {
        self.sets.iter().flatten().copied()
    }
}

/// Which triangles of a mesh or a heightfield count.
#[derive(Clone, Copy)]
pub(crate) enum TriangleFilter<'a> {
    All,
    /// Those that a particle does not ignore, and either pierces or does not.
    ByLayer {
        layers: &'a TriangleLayers,
        ignore: &'a Filter,
        pierce: &'a Filter,
        is_pierced: bool,
    },
    Where(&'a dyn Fn(u32) -> bool),
}

impl TriangleFilter<'_> {
    #[inline(always)]
    pub(super) fn keeps(&self, triangle: u32) -> bool {
        match *self {
            Self::All => true,
            Self::ByLayer {
                layers,
                ignore,
                pierce,
                is_pierced,
            } => {
                // Teams are of whole colliders, and have had their say.
                let matches = |filter: &Filter| filter.matches(layers.of(triangle), None, None);
                !matches(ignore) && matches(pierce) == is_pierced
            }
            Self::Where(keeps) => keeps(triangle),
        }
    }
}
