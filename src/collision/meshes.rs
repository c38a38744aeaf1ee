//! Keeps an index for each mesh and heightfield that particles come near.

use std::sync::{Arc, Mutex, PoisonError, Weak};

use fearless_simd::prelude::*;
use glam::{Affine3A, Vec3A};
use rapier3d::prelude::{Collider, ColliderHandle, PhysicsWorld, Shape};

use super::geometry::{MeshIndex, rounding_at};
use super::surfaces::index_of;
use crate::collections::Column;
use crate::math::{Corridor, LANES, Lanes, PortableLanes, Vectors};

/// A shape that keeps changing goes without an index for at most this many refreshes at a time.
const LONGEST_WAIT: u32 = 512;

/// Like all scratch, it never changes a result.
#[derive(Debug, Default)]
pub(crate) struct Meshes {
    entries: Column<Option<Box<Entry>>>,
    known: Vec<ColliderHandle>,
    /// Those that sweeps have met and found no entry for.
    wanted: Mutex<Vec<ColliderHandle>>,
}

#[derive(Clone, Debug)]
struct Entry {
    handle: ColliderHandle,
    indexed: Option<IndexedMesh>,
    /// How many times it has been refreshed since its shape changed, and how many it is to wait.
    unchanged: u32,
    wait: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct IndexedMesh {
    pub(super) index: Arc<MeshIndex>,
    /// While this is held, rapier copies the shape before it lets the host edit it, so any change
    /// gives it another address.
    shape: Weak<dyn Shape>,
    to_local: Affine3A,
    /// The contact skin, and room for rounding.
    margin: f32,
}

impl IndexedMesh {
    /// False only if none of it is in the corridor, as it stands now.
    #[inline(always)]
    pub fn may_hold(&self, corridor: &Corridor) -> bool {
        let radius = corridor.radius + self.margin;
        self.index.may_hold(&Corridor {
            start: self.to_local.transform_point3a(corridor.start),
            travel: self.to_local.transform_vector3a(corridor.travel),
            half_extents: Vec3A::splat(radius),
            radius,
        })
    }

    /// Of the lanes in `wanted`, those in which a ball that goes between two points may meet it,
    /// and the brick of each.
    #[inline(always)]
    pub(super) fn screen<S: Simd>(
        &self,
        wanted: u64,
        [start, end]: [Vectors<S>; 2],
        radius: Lanes<S>,
    ) -> (u64, [u32; LANES]) {
        let rotation = &self.to_local.matrix3;
        let middle = ((start + end) * 0.5).transformed(rotation)
            + Vectors::splat(radius.simd, self.to_local.translation.into());
        let travel = (end - start).transformed(rotation).abs();
        self.index.screen(
            wanted,
            middle,
            travel.x.at_least(travel.y).at_least(travel.z) * 0.5 + radius + self.margin,
        )
    }

    fn follow(&mut self, collider: &Collider) {
        let inverse = collider.position().inverse();
        self.to_local = Affine3A::from_rotation_translation(inverse.rotation, inverse.translation);

        let bounds = collider.compute_aabb();
        let furthest = bounds
            .mins
            .abs()
            .max(bounds.maxs.abs())
            .max(collider.translation().abs());
        self.margin = collider.contact_skin() + 1e-3 + 4.0 * rounding_at(furthest);
        self.index.begin_step();
    }
}

impl Meshes {
    pub(super) fn are_none(&self) -> bool {
        self.known.is_empty()
    }

    #[inline(always)]
    pub(super) fn get(&self, handle: ColliderHandle) -> Option<&IndexedMesh> {
        self.entries
            .get(index_of(handle))
            .as_ref()
            .filter(|entry| entry.handle == handle)?
            .indexed
            .as_ref()
    }

    /// The collider's index. If it could have one and has none, it gets one in the next refresh.
    #[inline(always)]
    pub(super) fn index(&self, handle: ColliderHandle, collider: &Collider) -> Option<&MeshIndex> {
        match self.entries.get(index_of(handle)) {
            Some(entry) if entry.handle == handle => {
                entry.indexed.as_ref().map(|mesh| &*mesh.index)
            }
            _ => {
                if MeshIndex::suits(collider.shape()) {
                    self.want(handle);
                }
                None
            }
        }
    }

    #[cold]
    fn want(&self, handle: ColliderHandle) {
        // If another thread has the list, the next sweep will ask again.
        if let Ok(mut wanted) = self.wanted.try_lock()
            && wanted.last() != Some(&handle)
        {
            wanted.push(handle);
        }
    }

    /// Call it before any search, whenever the host or rapier may have changed the world.
    pub fn refresh(&mut self, world: &PhysicsWorld) {
        self.known.retain(|&handle| {
            let place = self.entries.get_mut(index_of(handle));
            match (place.as_mut(), world.colliders.get(handle)) {
                (Some(entry), Some(collider)) => entry.refresh(collider),
                _ => *place = None,
            }
            place.is_some()
        });
        for handle in self
            .wanted
            .get_mut()
            .unwrap_or_else(PoisonError::into_inner)
            .drain(..)
        {
            if let (place @ None, Some(collider)) = (
                self.entries.get_mut(index_of(handle)),
                world.colliders.get(handle),
            ) {
                place
                    .insert(Box::new(Entry {
                        handle,
                        indexed: None,
                        unchanged: 0,
                        wait: 0,
                    }))
                    .refresh(collider);
                self.known.push(handle);
            }
        }
    }
}

impl Entry {
    fn refresh(&mut self, collider: &Collider) {
        let shape = &collider.shared_shape().0;
        self.unchanged = self.unchanged.saturating_add(1);
        if self
            .indexed
            .take_if(|mesh| !std::ptr::addr_eq(mesh.shape.as_ptr(), Arc::as_ptr(shape)))
            .is_some()
        {
            // Each index costs the host a copy of the shape, so one that changes often gets few.
            let has_lasted = self.unchanged > self.wait + LONGEST_WAIT;
            self.wait = if has_lasted {
                0
            } else {
                (4 * self.wait + 4).min(LONGEST_WAIT)
            };
            self.unchanged = 0;
        }
        if self.indexed.is_none()
            && self.unchanged >= self.wait
            && collider.deformable_mesh_ref().is_none()
        {
            self.indexed = MeshIndex::new(&**shape).map(|index| IndexedMesh {
                index: Arc::new(index),
                shape: Arc::downgrade(shape),
                to_local: Affine3A::IDENTITY,

                margin: 0.0,
            });
        }
        self.indexed
            .iter_mut()
            .for_each(|mesh| mesh.follow(collider));
    }
}

/// A clone shares the indexes, so a rollback does not fill them again.
impl Clone for Meshes {
    fn clone(&self) -> Self {
        Self {
            entries: self.entries.clone(),
            known: self.known.clone(),
            wanted: Mutex::default(),
        }
    }
}
