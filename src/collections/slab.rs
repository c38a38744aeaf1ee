//! Records that keep their index for as long as they live.

use std::ops::{Index, IndexMut};

/// A `Vec` whose freed slots are used again. A freed record stays readable until then.
#[derive(Clone, Debug)]
pub(crate) struct Slab<T> {
    records: Vec<T>,
    /// Odd while the slot is in use.
    generations: Vec<u32>,
    free: Vec<u32>,
}

impl<T> Default for Slab<T> {
    fn default() -> Self {
        Self {
            records: Vec::new(),
            generations: Vec::new(),
            free: Vec::new(),
        }
    }
}

impl<T> Slab<T> {
    /// A slab with these generations, and `record` in every slot. `None` unless `free` lists just
    /// the slots that are not in use, once each.
    pub fn with_slots(generations: Vec<u32>, mut free: Vec<u32>, record: T) -> Option<Self>
    where
        T: Clone,
    {
        let mut sorted = free.clone();
        sorted.sort_unstable();
        let unused = (0..).zip(&generations).filter(|slot| slot.1 % 2 == 0);
        unused.map(|slot| slot.0).eq(sorted).then_some(())?;
        free.reserve(generations.len() - free.len());
        Some(Self {
            records: vec![record; generations.len()],
            generations,
            free,
        })
    }

    /// The last is the next to be used.
    pub fn free_slots(&self) -> &[u32] {
        &self.free
    }

    pub fn insert(&mut self, record: T) -> u32 {
        if let Some(slot) = self.free.pop() {
            self[slot] = record;
            self.generations[slot as usize] = self.generation(slot).wrapping_add(1);
            return slot;
        }
        self.records.push(record);
        self.generations.push(1);
        // Room is reserved now, so that freeing a slot never allocates.
        self.free.reserve(self.records.capacity());
        self.records.len() as u32 - 1
    }

    pub fn remove(&mut self, slot: u32) {
        debug_assert!(self.holds(slot), "a slot is freed only once");
        self.generations[slot as usize] = self.generation(slot).wrapping_add(1);
        self.free.push(slot);
    }

    /// Changes whenever the slot is filled or freed.
    pub fn generation(&self, slot: u32) -> u32 {
        self.generations.get(slot as usize).copied().unwrap_or(0)
    }

    pub fn holds(&self, slot: u32) -> bool {
        self.generation(slot) % 2 == 1
    }

    pub fn len(&self) -> usize {
        self.records.len() - self.free.len()
    }

    /// One past the highest slot that was ever used.
    pub fn end(&self) -> u32 {
        self.records.len() as u32
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.records
            .iter()
            .zip(&self.generations)
            .filter(|(_, generation)| *generation % 2 == 1)
            .map(|pair| pair.0)
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.records
            .iter_mut()
            .zip(&self.generations)
            .filter(|(_, generation)| *generation % 2 == 1)
            .map(|pair| pair.0)
    }
}

impl<T> Index<u32> for Slab<T> {
    type Output = T;

    #[inline]
    fn index(&self, slot: u32) -> &T {
        &self.records[slot as usize]
    }
}

impl<T> IndexMut<u32> for Slab<T> {
    #[inline]
    fn index_mut(&mut self, slot: u32) -> &mut T {
        &mut self.records[slot as usize]
    }
}
