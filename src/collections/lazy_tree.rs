//! Searches among things that all move in each step. The first few searches of a step look at
//! everything, and only a step that has many, such as a chain of a thousand mines, builds a tree.

use super::BoxTree;
use crate::math::Aabb;

/// A tree costs about as much as this many plain searches.
const PLAIN_SEARCHES: u32 = 8;
/// Each search looks at all the things that have changed, so past this many the tree is built
/// again.
const MOST_CHANGED: usize = 256;

#[derive(Clone, Debug, Default)]
pub(crate) struct LazyTree<T> {
    tree: BoxTree<T>,
    searches: u32,
    /// Things that have been added or moved since the tree was built.
    changed: Vec<T>,
}

impl<T: Copy + Ord> LazyTree<T> {
    /// Call it when everything has moved.
    pub fn forget(&mut self) {
        self.searches = 0;
    }

    #[inline]
    pub fn note_change(&mut self, thing: T) {
        if self.searches > PLAIN_SEARCHES {
            self.changed.push(thing);
            if self.changed.len() > MOST_CHANGED {
                self.searches = PLAIN_SEARCHES / 2;
            }
        }
    }

    /// Puts the things whose boxes overlap `bounds` in `found`, in order. A thing that is gone has
    /// no box.
    pub fn find(
        &mut self,
        bounds: &Aabb,
        all: impl Iterator<Item = T>,
        box_of: impl Fn(T) -> Option<Aabb>,
        found: &mut Vec<T>,
    ) {
        let overlaps = |thing: &T| box_of(*thing).is_some_and(|own| own.overlaps(bounds));
        found.clear();
        self.searches = self.searches.saturating_add(1);
        if self.searches <= PLAIN_SEARCHES {
            found.extend(all.filter(overlaps));
        } else {
            if self.searches == PLAIN_SEARCHES + 1 {
                self.tree
                    .rebuild(all.filter_map(|thing| Some((box_of(thing)?, thing))));
                self.changed.clear();
            }
            self.tree.overlapping(bounds, &mut |thing| {
                found.extend(Some(thing).filter(overlaps))
            });
            found.extend(self.changed.iter().copied().filter(overlaps));
        }
        found.sort_unstable();
        found.dedup();
    }
}
