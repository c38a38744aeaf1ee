//! A tree of boxes that is rebuilt without allocating.

use std::ops::Range;

use glam::{Vec3, Vec3A};

use crate::math::{Aabb, Canonical, Untied};

const LEAF: usize = 6;

/// A balanced tree over items that have boxes. Node `n` has the children `2n + 1` and `2n + 2`, and
/// each holds half of its items, so only the boxes need storing.
#[derive(Clone, Debug)]
pub(crate) struct BoxTree<T> {
    items: Vec<Entry<T>>,
    nodes: Vec<Aabb>,
}

/// An item with its box, and its place among those that were given, which settles ties.
type Entry<T> = (Aabb, T, u32);

impl<T> Default for BoxTree<T> {
    fn default() -> Self {
        Self {
            items: Vec::new(),
            nodes: Vec::new(),
        }
    }
}

impl<T: Copy> BoxTree<T> {
    pub fn rebuild(&mut self, items: impl IntoIterator<Item = (Aabb, T)>) {
        self.items.clear();
        let placed = items.into_iter().zip(0..);
        self.items
            .extend(placed.map(|((bounds, item), place)| (bounds, item, place)));
        self.nodes.clear();
        self.nodes.resize(
            2 * self.items.len().div_ceil(LEAF).next_power_of_two(),
            Aabb::EMPTY,
        );
        split(&mut self.nodes, 0, &mut self.items);
    }

    /// The levels that a search goes down.
    pub fn depth(&self) -> u32 {
        self.nodes.len().max(1).ilog2()
    }

    /// Visits each item whose box passes `test`, which must pass any box that holds one that it
    /// passes.
    #[inline]
    pub fn matching(&self, test: &impl Fn(&Aabb) -> bool, visit: &mut impl FnMut(T)) {
        if !self.items.is_empty() {
            self.descend(0, &self.items, test, visit);
        }
    }

    fn descend(
        &self,
        node: usize,
        items: &[Entry<T>],
        test: &impl Fn(&Aabb) -> bool,
        visit: &mut impl FnMut(T),
    ) {
        if !test(&self.nodes[node]) {
            return;
        }
        if items.len() <= LEAF {
            return items
                .iter()
                .filter(|item| test(&item.0))
                .for_each(|item| visit(item.1));
        }
        let (low, high) = items.split_at(items.len() / 2);
        self.descend(2 * node + 1, low, test, visit);
        self.descend(2 * node + 2, high, test, visit);
    }

    /// The accepted item whose box is nearest to `point`, and nearer than `range`.
    pub fn nearest(&self, point: Vec3, range: f32, accept: impl Fn(T) -> bool) -> Option<T> {
        let mut best = (range * range, None);
        if !self.items.is_empty() {
            self.approach(0, &self.items, point.into(), &accept, &mut best);
        }
        best.1
    }

    fn approach(
        &self,
        node: usize,
        items: &[Entry<T>],
        point: Vec3A,
        accept: &impl Fn(T) -> bool,
        best: &mut (f32, Option<T>),
    ) {
        if items.len() <= LEAF {
            for (bounds, item, _) in items {
                let distance = bounds.distance_squared(point);
                if distance < best.0 && accept(*item) {
                    *best = (distance, Some(*item));
                }
            }
            return;
        }
        let (low, high) = items.split_at(items.len() / 2);
        let mut halves = [(2 * node + 1, low), (2 * node + 2, high)]
            .map(|(child, items)| (self.nodes[child].distance_squared(point), child, items));
        if halves[1].0 < halves[0].0 {
            halves.swap(0, 1);
        }
        for (distance, child, items) in halves {
            if distance < best.0 {
                self.approach(child, items, point, accept, best);
            }
        }
    }
}

/// How many times each item of a [`BoxTree`] has been taken.
#[derive(Clone, Debug, Default)]
pub(crate) struct Loads {
    items: Vec<u32>,
    /// The least of those under each node.
    nodes: Vec<u32>,
}

impl Loads {
    /// Works out the least under a node again, wherever `changed` items are under it.
    fn refresh(&mut self, node: usize, items: Range<usize>, changed: &Range<usize>) -> u32 {
        if items.start < changed.end && changed.start < items.end {
            let middle = items.start + items.len() / 2;
            self.nodes[node] = if items.len() <= LEAF {
                self.items[items].iter().copied().min().unwrap_or(u32::MAX)
            } else {
                let low = self.refresh(2 * node + 1, items.start..middle, changed);
                low.min(self.refresh(2 * node + 2, middle..items.end, changed))
            };
        }
        self.nodes[node]
    }
}

/// A search for the least loaded item, and of those the nearest.
struct LoadSearch<'a, F> {
    loads: &'a Loads,
    point: Vec3A,
    range_squared: f32,
    accept: F,
    /// The load and the squared distance of the best so far, and its index.
    best: ((u32, f32), Option<usize>),
}

impl<T: Copy> BoxTree<T> {
    pub fn count_loads(&self, loads: &mut Loads, load_of: impl Fn(T) -> u32) {
        loads.items.clear();
        loads
            .items
            .extend(self.items.iter().map(|item| load_of(item.1)));
        loads.nodes.resize(self.nodes.len(), 0);
        let all = 0..self.items.len();
        loads.refresh(0, all.clone(), &all);
    }

    /// Of the accepted items that are nearer than `range`, takes the one with the least load, and
    /// of those the nearest. Its load grows by one.
    pub fn take_least_loaded(
        &self,
        loads: &mut Loads,
        point: Vec3,
        range: f32,
        accept: impl Fn(T) -> bool,
    ) -> Option<T> {
        let mut search = LoadSearch {
            loads,
            point: point.into(),
            range_squared: range * range,
            accept,
            best: ((u32::MAX, 0.0), None),
        };
        self.approach_least_loaded(0, 0..self.items.len(), &mut search);
        let index = search.best.1?;
        loads.items[index] += 1;
        loads.refresh(0, 0..self.items.len(), &(index..index + 1));
        Some(self.items[index].1)
    }

    fn approach_least_loaded(
        &self,
        node: usize,
        items: Range<usize>,
        search: &mut LoadSearch<'_, impl Fn(T) -> bool>,
    ) {
        if items.len() <= LEAF {
            for index in items {
                let (bounds, item, _) = self.items[index];
                let rank = (
                    search.loads.items[index],
                    bounds.distance_squared(search.point),
                );
                if rank.1 < search.range_squared && rank < search.best.0 && (search.accept)(item) {
                    search.best = (rank, Some(index));
                }
            }
            return;
        }
        let middle = items.start + items.len() / 2;
        let rank_of = |child: usize| {
            (
                search.loads.nodes[child],
                self.nodes[child].distance_squared(search.point),
            )
        };
        let mut halves = [
            (2 * node + 1, items.start..middle),
            (2 * node + 2, middle..items.end),
        ]
        .map(|(child, items)| (rank_of(child), child, items));
        if halves[1].0 < halves[0].0 {
            halves.swap(0, 1);
        }
        for (rank, child, items) in halves {
            if rank.1 < search.range_squared && rank < search.best.0 {
                self.approach_least_loaded(child, items, search);
            }
        }
    }
}

fn split<T>(nodes: &mut [Aabb], node: usize, items: &mut [Entry<T>]) {
    let bounds = items
        .iter()
        .fold(Aabb::EMPTY, |all, item| all.union(item.0));
    nodes[node] = bounds;
    if items.len() > LEAF {
        let axis = bounds.size().max_position();
        let middle = items.len() / 2;
        let centre = |item: &Entry<T>| item.0.min[axis] + item.0.max[axis];
        items.partition_untied_by(middle, |a, b| {
            centre(a).compare(&centre(b)).then(a.2.cmp(&b.2))
        });
        let (low, high) = items.split_at_mut(middle);
        split(nodes, 2 * node + 1, low);
        split(nodes, 2 * node + 2, high);
    } else {
        items.sort_untied_by(|a, b| a.2.cmp(&b.2));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Key;

    #[test]
    fn the_tree_agrees_with_a_search_of_every_item() {
        let mut random = Key(1).random();
        let mut tree = BoxTree::default();
        for count in (0..60).chain([1000]) {
            let points: Vec<Vec3> = (0..count)
                .map(|_| random.on_sphere() * 10.0 * random.unit())
                .collect();
            tree.rebuild(
                points
                    .iter()
                    .enumerate()
                    .map(|(i, &point)| (Aabb::around(point, 0.0), i)),
            );
            let centre = random.on_sphere() * 3.0;
            let mut found = Vec::new();
            tree.matching(&|own| own.overlaps(&Aabb::around(centre, 2.0)), &mut |i| {
                found.push(i)
            });
            found.sort_unstable();
            let inside: Vec<usize> = (0..count)
                .filter(|&i| (points[i] - centre).abs().max_element() <= 2.0)
                .collect();
            assert_eq!(found, inside);
            let nearest = (0..count).step_by(2).min_by(|&a, &b| {
                points[a]
                    .distance(centre)
                    .total_cmp(&points[b].distance(centre))
            });
            assert_eq!(tree.nearest(centre, f32::INFINITY, |i| i % 2 == 0), nearest);
        }
    }
}
