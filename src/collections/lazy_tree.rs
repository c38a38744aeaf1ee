//! Searches among things that all move in each step. The first few searches of a step look at
//! everything, and only a step that has many, such as a chain of a thousand mines, builds a tree.

use super::BoxTree;
use crate::math::Aabb;

/// Building the tree takes about as long as this many searches that look at everything.
const SEARCHES_PER_BUILD: usize = 24;
/// Finding a thing in the tree takes about as long as looking at this many.
const LOOKS_PER_FIND: usize = 2;

#[derive(Clone, Debug, Default)]
pub(crate) struct LazyTree<T> {
    tree: BoxTree<T>,
    is_built: bool,
    /// Things that have been added or moved since the tree was built. Each search looks at all.
    changed: Vec<T>,
    /// The looks that a new tree would have saved. It is built once they have cost as much as it
    /// does, which is never more than twice as slow as the best choice.
    wasted: usize,
}

impl<T: Copy + Ord> LazyTree<T> {
    /// Call it when everything has moved.
    pub fn forget(&mut self) {
        self.is_built = false;
        self.changed.clear();
        self.wasted = 0;
    }

    #[inline]
    pub fn note_change(&mut self, thing: T) {
        if self.is_built {
            self.changed.push(thing);
        }
    }

    /// [Finds](Self::find_by) the things whose boxes overlap `bounds`.
    #[inline]
    pub fn find(
        &mut self,
        bounds: &Aabb,
        all: impl ExactSizeIterator<Item = T>,
        box_of: impl Fn(T) -> Option<Aabb>,
        found: &mut Vec<T>,
    ) -> usize {
        self.find_by(&|own| own.overlaps(bounds), all, box_of, found)
    }

    /// Puts the things whose boxes pass `test` in `found`, in order, as `all` must be. A thing that
    /// is gone has no box. Returns what the search cost, in things looked at.
    pub fn find_by(
        &mut self,
        test: &impl Fn(&Aabb) -> bool,
        all: impl ExactSizeIterator<Item = T>,
        box_of: impl Fn(T) -> Option<Aabb>,
        found: &mut Vec<T>,
    ) -> usize {
        let overlaps = |thing: &T| box_of(*thing).is_some_and(|own| test(&own));
        let build = SEARCHES_PER_BUILD * all.len();
        let mut looks = 0;
        found.clear();
        if self.wasted > build {
            self.tree
                .rebuild(all.filter_map(|thing| Some((box_of(thing)?, thing))));
            self.forget();
            self.is_built = true;
            looks = build;
        } else if !self.is_built {
            let looks = all.len();
            self.wasted += looks;
            found.extend(all.filter(overlaps));
            return looks;
        }
        self.tree.matching(test, &mut |thing| {
            looks += LOOKS_PER_FIND;
            found.extend(Some(thing).filter(overlaps))
        });
        found.extend(self.changed.iter().copied().filter(overlaps));
        self.wasted += self.changed.len();
        found.sort_unstable();
        found.dedup();
        looks + self.changed.len()
    }
}
