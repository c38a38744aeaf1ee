//! A small ordered set.

/// Ids in ascending order. A step keeps the systems that have particles in one, and never visits
/// the rest.
#[derive(Clone, Debug)]
pub(crate) struct IdSet<I>(Vec<I>);

impl<I> Default for IdSet<I> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<I: Copy + Ord> IdSet<I> {
    #[inline]
    pub fn insert(&mut self, id: I) {
        if let Err(place) = self.0.binary_search(&id) {
            self.0.insert(place, id);
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = I> + Clone {
        self.0.iter().copied()
    }

    /// Moves `cursor`, which starts as `None`, on to the next id. Unlike an iterator, it lets the
    /// set grow on the way.
    pub fn advance(&self, cursor: &mut Option<I>) -> Option<I> {
        let next = self.0.partition_point(|&id| Some(id) <= *cursor);
        *cursor = Some(*self.0.get(next)?);
        *cursor
    }

    pub fn retain(&mut self, mut keep: impl FnMut(I) -> bool) {
        self.0.retain(|&id| keep(id));
    }
}
