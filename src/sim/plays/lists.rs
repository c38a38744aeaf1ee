//! Short lists that share one pool, so that a warm step makes and frees them without allocating.

use crate::collections::Slab;

/// The first link of a list. The default is empty.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct List(Option<u32>);

#[derive(Clone, Debug)]
pub(super) struct Lists<T>(Slab<(T, List)>);

impl<T> Default for Lists<T> {
    fn default() -> Self {
        Self(Slab::default())
    }
}

impl<T: Copy> Lists<T> {
    pub fn push(&mut self, list: &mut List, item: T) {
        *list = List(Some(self.0.insert((item, *list))));
    }

    pub fn pop(&mut self, list: &mut List) -> Option<T> {
        let link = list.0?;
        let (item, rest) = self.0[link];
        self.0.remove(link);
        *list = rest;
        Some(item)
    }

    #[inline]
    fn links(&self, list: List) -> impl Iterator<Item = u32> {
        std::iter::successors(list.0, |&link| self.0[link].1.0)
    }

    #[inline]
    pub fn iter(&self, list: List) -> impl Iterator<Item = T> {
        self.links(list).map(|link| self.0[link].0)
    }

    pub fn find_mut(&mut self, list: List, is_wanted: impl Fn(&T) -> bool) -> Option<&mut T> {
        let link = self.links(list).find(|&link| is_wanted(&self.0[link].0))?;
        Some(&mut self.0[link].0)
    }

    /// Another list of the same items, in the opposite order.
    pub fn copy(&mut self, mut list: List) -> List {
        let mut copy = List::default();
        while let Some(link) = list.0 {
            let (item, rest) = self.0[link];
            self.push(&mut copy, item);
            list = rest;
        }
        copy
    }
}
