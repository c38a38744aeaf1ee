//! Buffers that last from frame to frame.

use std::ops::Range;

use bytemuck::Zeroable;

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
        self.used += count;
        self.all.resize(self.all.len().max(self.used), T::zeroed());
        self.used - count..self.used
    }
}
