//! What is shared by all the parts of a save as it is made.

use std::collections::BTreeMap;

use rapier3d::prelude::{ColliderHandle, PhysicsWorld};

use super::Persist;
use super::colliders::HostColliders;
use crate::collections::{Column, Slab};
use crate::collision::{Surfaces, whole_collider};
use crate::program::{Name, Names};
use crate::save::{self, ColliderLabel};

/// Lists each name and each collider once.
pub(crate) struct Writer<'a> {
    pub world: &'a PhysicsWorld,
    pub surfaces: &'a Surfaces,
    texts: &'a Names,
    name_places: BTreeMap<Name, u32>,
    collider_places: BTreeMap<(u32, u32), u32>,
    pub names: Vec<save::NameText>,
    pub colliders: Vec<(ColliderLabel, u32)>,
}

impl<'a> Writer<'a> {
    pub fn new(texts: &'a Names, world: &'a PhysicsWorld, surfaces: &'a Surfaces) -> Self {
        let labels: Vec<_> = HostColliders::of(world, surfaces).labels().collect();
        Self {
            world,
            surfaces,
            texts,
            name_places: BTreeMap::new(),
            collider_places: labels
                .iter()
                .map(|it| it.0.into_raw_parts())
                .zip(0..)
                .collect(),
            names: Vec::new(),
            colliders: labels
                .iter()
                .map(|&(handle, label)| (label, surfaces.number(handle)))
                .collect(),
        }
    }

    pub(super) fn name(&mut self, name: Name) -> save::Name {
        save::Name(*self.name_places.entry(name).or_insert_with(|| {
            self.names.push(save::NameText {
                text: self.texts.text(name).to_owned(),
                is_temporary: self.texts.is_temporary(name),
            });
            self.names.len() as u32 - 1
        }))
    }

    pub(super) fn collider(&mut self, handle: ColliderHandle) -> save::Collider {
        let whole = whole_collider(handle);
        let parts = whole.into_raw_parts();
        let place = *self.collider_places.entry(parts).or_insert_with(|| {
            self.colliders.push((ColliderLabel::Gone, parts.0));
            self.colliders.len() as u32 - 1
        });
        save::Collider(place, handle != whole)
    }

    pub fn all<'v, S, T: Persist<S> + 'v>(
        &mut self,
        values: impl IntoIterator<Item = &'v T>,
    ) -> Vec<S> {
        values.into_iter().map(|value| value.save(self)).collect()
    }

    pub fn map<R, S, K: Persist<R>, V: Persist<S>>(&mut self, map: &BTreeMap<K, V>) -> Vec<(R, S)> {
        let pairs = map.iter();
        pairs
            .map(|(key, value)| (key.save(self), value.save(self)))
            .collect()
    }

    /// What is stored of the first `rows` of a column.
    pub fn column<S, T: Clone + Persist<S>>(&mut self, column: &Column<T>, rows: usize) -> Vec<S> {
        self.all(column.stored().iter().take(rows))
    }

    /// `record` is given the slot of each that is in use.
    pub fn slots<S, T>(
        &mut self,
        slab: &Slab<T>,
        mut record: impl FnMut(&mut Self, u32) -> S,
    ) -> save::Slots<S> {
        let slots = 0..slab.end();
        save::Slots {
            generations: slots.clone().map(|slot| slab.generation(slot)).collect(),
            free: slab.free_slots().to_vec(),
            records: (slots.filter(|&slot| slab.holds(slot)))
                .map(|slot| record(self, slot))
                .collect(),
        }
    }
}
