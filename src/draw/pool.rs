//! Buffers that last from frame to frame.

use std::ops::Range;

use bytemuck::Zeroable;

use super::{MaterialState, SpriteInstance, SpriteShape};
use crate::collections::grow_gently;

use crate::workers::Rows;

/// Records that are written over in each frame. It never shrinks, so that it need not be cleared.
#[derive(Debug)]
pub(super) struct Pool<T> {
    pub all: Vec<T>,
    pub used: usize,
    /// For sorting.
    pub spare: Vec<T>,
}

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Self {
            all: Vec::new(),
            used: 0,
            spare: Vec::new(),
        }
    }
}

impl<T: Zeroable + Clone> Pool<T> {
    pub fn take(&mut self, count: usize) -> Range<usize> {
        at_least(&mut self.all, self.used + count);
        self.used += count;
        self.used - count..self.used
    }

    /// Passes over a few records, so that the next `count` start on a cache line.
    pub fn start_on_cache_line(&mut self, count: usize) {
        const MOST_SKIPPED: usize = 16;
        let next = &at_least(&mut self.all, self.used + MOST_SKIPPED + count)[self.used..];
        let is_on_line = |&skipped: &usize| next[skipped..].as_ptr().addr().is_multiple_of(64);
        self.used += (0..MOST_SKIPPED).find(is_on_line).unwrap_or(0);
    }

    /// The records that [`take`](Self::take) would give, and the spare ones.
    fn room_and_spare(&mut self, count: usize) -> (&mut [T], &[T]) {
        let room = &mut at_least(&mut self.all, self.used + count)[self.used..];
        (room, &self.spare)
    }
}

/// The first `len` records, which are added if they are missing.
pub(super) fn at_least<T: Zeroable + Clone>(records: &mut Vec<T>, len: usize) -> &mut [T] {
    if records.len() < len {
        grow_gently(records, len);
        records.resize(len, T::zeroed());
    }
    &mut records[..len]
}

/// Where quads are written.
pub(super) struct QuadPools<'a> {
    pub instances: &'a mut Pool<SpriteInstance>,
    pub shapes: &'a mut Pool<SpriteShape>,
    pub states: &'a mut Pool<MaterialState>,
}

/// Whether quads have shapes, and whether they have states.
type Kinds = [bool; 2];

impl QuadPools<'_> {
    pub fn take(&mut self, count: usize, [shapes, states]: Kinds) -> [Range<usize>; 3] {
        [
            self.instances.take(count),
            self.shapes.take(count * usize::from(shapes)),
            self.states.take(count * usize::from(states)),
        ]
    }

    /// The records that [`take`](Self::take) would give.
    pub fn room_for(&mut self, count: usize, kinds: Kinds) -> Quads<'_> {
        self.room_and_spare(count, kinds).0
    }

    pub fn spare(&mut self, count: usize, [shapes, states]: Kinds) -> Quads<'_> {
        Quads {
            instances: at_least(&mut self.instances.spare, count),
            shapes: at_least(&mut self.shapes.spare, count * usize::from(shapes)),
            states: at_least(&mut self.states.spare, count * usize::from(states)),
        }
    }

    pub fn room_and_spare(
        &mut self,
        count: usize,
        [has_shapes, has_states]: Kinds,
    ) -> (Quads<'_>, QuadsRef<'_>) {
        let instances = self.instances.room_and_spare(count);
        let shapes = self.shapes.room_and_spare(count * usize::from(has_shapes));
        let states = self.states.room_and_spare(count * usize::from(has_states));
        (
            Quads {
                instances: instances.0,
                shapes: shapes.0,
                states: states.0,
            },
            QuadsRef {
                instances: instances.1,
                shapes: if has_shapes { shapes.1 } else { &[] },
                states: if has_states { states.1 } else { &[] },
            },
        )
    }
}

/// Room for some quads. A kind of record that they do not have is empty.
pub(super) struct Quads<'a> {
    pub instances: &'a mut [SpriteInstance],
    pub shapes: &'a mut [SpriteShape],
    pub states: &'a mut [MaterialState],
}

#[derive(Clone, Copy)]
pub(super) struct QuadsRef<'a> {
    pub instances: &'a [SpriteInstance],
    pub shapes: &'a [SpriteShape],
    pub states: &'a [MaterialState],
}

impl Quads<'_> {
    pub fn reborrow(&mut self) -> Quads<'_> {
        Quads {
            instances: self.instances,
            shapes: self.shapes,
            states: self.states,
        }
    }

    /// Moves some of the quads so that they start at `to`.
    pub fn move_down(&mut self, part: Range<usize>, to: usize) {
        fn move_down<T: Copy>(records: &mut [T], part: Range<usize>, to: usize) {
            if !records.is_empty() && part.start != to {
                records.copy_within(part, to);
            }
        }
        move_down(self.instances, part.clone(), to);
        move_down(self.shapes, part.clone(), to);
        move_down(self.states, part, to);
    }
}

impl Rows for Quads<'_> {
    fn cut(self, row: usize) -> (Self, Self) {
        let join = |(instances, (shapes, states))| Self {
            instances,
            shapes,
            states,
        };
        let (head, tail) = (self.instances, (self.shapes, self.states)).cut(row);
        (join(head), join(tail))
    }
}
