//! How far each collider moved in rapier's step. rapier keeps only where things ended, which is not
//! enough to hit something that is fast.

use glam::Vec3;
use rapier3d::prelude::{ColliderHandle, PhysicsWorld, Pose, RigidBodyHandle};

use super::surfaces::{Surfaces, index_of};
use crate::collections::{BoxTree, Column};
use crate::math::Aabb;

#[derive(Clone, Copy, Debug, Default)]
struct Start {
    /// The body, and the step that this was noted in.
    of: Option<(RigidBodyHandle, u64)>,
    pose: Pose,
    velocity: Vec3,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct ColliderMotions {
    step: u64,
    starts: Column<Start>,
    shifts: Column<Vec3>,
    moved: Vec<ColliderHandle>,
    /// Their swept boxes, built only in a step that needs them.
    tree: BoxTree<ColliderHandle>,
    indexed: bool,
}

impl ColliderMotions {
    /// Forgets the last step's movement.
    pub fn clear(&mut self) {
        for handle in self.moved.drain(..) {
            self.shifts.take(index_of(handle));
        }
        self.indexed = false;
    }

    /// Notes the host's bodies. Particles know their own paths.
    pub fn note_starts(&mut self, world: &PhysicsWorld, surfaces: &Surfaces, step: u64) {
        self.step = step;
        for handle in hosts_awake(world, surfaces) {
            if let Some(body) = world.bodies.get(handle) {
                let start = Start {
                    of: Some((handle, step)),
                    pose: *body.position(),
                    velocity: body.linvel(),
                };
                *self.starts.get_mut(handle.into_raw_parts().0 as usize) = start;
            }
        }
    }

    fn start(&self, handle: RigidBodyHandle) -> Option<&Start> {
        Some(self.starts.get(handle.into_raw_parts().0 as usize))
            .filter(|start| start.of == Some((handle, self.step)))
    }

    /// A body's velocity before rapier's step, if it was awake then.
    pub fn velocity_before(&self, handle: RigidBodyHandle) -> Option<Vec3> {
        self.start(handle).map(|start| start.velocity)
    }

    pub fn note_ends(&mut self, world: &PhysicsWorld, surfaces: &Surfaces, dt: f32) {
        self.clear();
        for handle in hosts_awake(world, surfaces) {
            let Some(body) = world.bodies.get(handle) else {
                continue;
            };
            let start = self.start(handle).map(|start| start.pose);
            for &part in body.colliders() {
                let Some(collider) = world.colliders.get(part) else {
                    continue;
                };
                let shift = match start.zip(collider.position_wrt_parent()) {
                    Some((start, offset)) => collider.translation() - start * offset.translation,
                    // It was added or woken in this step.
                    None => body.linvel() * dt,
                };
                self.note_shift(part, shift);
            }
        }
    }

    #[inline]
    pub fn note_particle(
        &mut self,
        body: RigidBodyHandle,
        collider: ColliderHandle,
        shift: Vec3,
        velocity_before: Vec3,
    ) {
        let start = self.starts.get_mut(body.into_raw_parts().0 as usize);
        (start.of, start.velocity) = (Some((body, self.step)), velocity_before);
        self.note_shift(collider, shift);
    }

    #[inline]
    fn note_shift(&mut self, collider: ColliderHandle, shift: Vec3) {
        if shift != Vec3::ZERO && shift.is_finite() {
            *self.shifts.get_mut(index_of(collider)) = shift;
            self.moved.push(collider);
        }
    }

    #[inline]
    pub fn shift(&self, handle: ColliderHandle) -> Vec3 {
        *self.shifts.get(index_of(handle))
    }

    /// From now on in this step, the collider counts as having stood still.
    pub fn halt(&mut self, handle: ColliderHandle) {
        self.shifts.take(index_of(handle));
    }

    pub fn index(&mut self, world: &PhysicsWorld) {
        if !std::mem::replace(&mut self.indexed, true) {
            let swept = |&handle: &ColliderHandle| {
                let bounds = Aabb::from(world.colliders.get(handle)?.compute_aabb());
                Some((bounds.swept(-*self.shifts.get(index_of(handle))), handle))
            };
            self.tree.rebuild(self.moved.iter().filter_map(swept));
        }
    }

    #[inline]
    pub fn overlapping(&self, bounds: &Aabb, visit: &mut impl FnMut(ColliderHandle)) {
        if self.indexed {
            self.tree.overlapping(bounds, visit);
        }
    }
}

fn hosts_awake<'a>(
    world: &'a PhysicsWorld,
    surfaces: &'a Surfaces,
) -> impl Iterator<Item = RigidBodyHandle> + 'a {
    world
        .islands
        .active_bodies()
        .filter(|&handle| !surfaces.is_particle_body(handle))
}
