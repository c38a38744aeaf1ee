//! How each collider moved in rapier's step. rapier keeps only where things ended, which is not
//! enough to hit something that is fast.

use std::f32::consts::TAU;

use glam::{Quat, Vec3, Vec3A, Vec3Swizzles};
use rapier3d::prelude::{
    ActiveHooks, Collider, ColliderHandle, PhysicsWorld, Pose, RigidBody, RigidBodyHandle,
};

use super::meshes::Meshes;
use super::surfaces::{Surfaces, index_of};
use crate::collections::{BoxTree, Column};
use crate::math::{Aabb, turned};

/// A collider's movement through one step: a pivot goes evenly along a line, and the collider turns
/// evenly about it. It is taken to have moved in the same way in the step before, which is where
/// the path of a body born late begins.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct ColliderMotion {
    pub shift: Vec3,
    /// Its axis, as long as its radians.
    pub turn: Vec3,
    /// Where the pivot is at the end of the step.
    pub pivot: Vec3,
}

impl ColliderMotion {
    #[inline(always)]
    pub fn turns(&self) -> bool {
        self.turn != Vec3::ZERO
    }

    #[inline(always)]
    pub fn is_still(&self) -> bool {
        self.shift == Vec3::ZERO && !self.turns()
    }

    /// How far it carries a point from one share of the step to another, either way.
    #[inline(always)]
    pub fn carry(&self, point: Vec3, from: f32, to: f32) -> Vec3 {
        let shift = self.shift * (to - from);
        if self.turns() {
            shift + self.swing(self.arm(point, from), to - from)
        } else {
            shift
        }
    }

    /// The metres that a point on it would go in a step, at its velocity at this share of the step.
    #[inline(always)]
    pub fn pace(&self, point: Vec3, share: f32) -> Vec3 {
        self.shift + self.turn.cross(self.arm(point, share))
    }

    /// From the pivot to a point, at a share of the step.
    #[inline(always)]
    pub fn arm(&self, point: Vec3, share: f32) -> Vec3 {
        point - self.pivot + self.shift * (1.0 - share)
    }

    /// How far the end of `arm` goes in `steps`. Unlike a rotation less the arm, this keeps a small
    /// swing exact on a long arm.
    fn swing(&self, arm: Vec3, steps: f32) -> Vec3 {
        let rotation = turned(Quat::IDENTITY, self.turn * steps);
        let across = 2.0 * rotation.xyz().cross(arm);
        across * rotation.w + rotation.xyz().cross(across)
    }

    /// Where a collider that ends at `end` was at a share of the step.
    #[inline(always)]
    pub fn pose_at(&self, end: &Pose, share: f32) -> Pose {
        let rotation = if self.turns() {
            turned(end.rotation, self.turn * (share - 1.0))
        } else {
            end.rotation
        };
        Pose::from_parts(
            end.translation + self.carry(end.translation, 1.0, share),
            rotation,
        )
    }

    /// A box round all that the collider and its contact skin have covered in the step.
    #[inline]
    pub fn bounds(&self, collider: &Collider) -> Aabb {
        let mut bounds = Aabb::from(collider.compute_aabb()).padded(collider.contact_skin());
        if self.turns() {
            let pivot = Vec3A::from(self.pivot);
            let arms = (bounds.max - pivot)
                .abs()
                .max((bounds.min - pivot).abs())
                .min(Vec3A::splat(1e12));
            // A turn about one axis moves nothing along it, which keeps a walker's box tight.
            let turn = Vec3A::from(self.turn).abs();
            let first_order = turn.yzx() * arms.zxy() + turn.zxy() * arms.yzx();
            let margin = first_order + arms.length() * turn.length_squared() / 2.0;
            let ball = Aabb::around(pivot, arms.length());
            bounds = Aabb {
                min: (bounds.min - margin).max(ball.min),
                max: (bounds.max + margin).min(ball.max),
            };
        }
        bounds.swept(-self.shift)
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct Start {
    /// The body, and the step that this was noted in.
    of: Option<(RigidBodyHandle, u64)>,
    pose: Pose,
    velocity: Vec3,
    spin: Vec3,
}

#[derive(Clone, Copy, Debug, Default)]
struct Tracked {
    motion: ColliderMotion,
    /// It is in `moved`.
    is_listed: bool,
    /// It is in `tree`, so its place in rapier's tree is passed over.
    is_in_tree: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct ColliderMotions {
    step: u64,
    starts: Column<Start>,
    tracked: Column<Tracked>,
    moved: Vec<ColliderHandle>,
    /// Their swept boxes, built only in a step that needs them.
    tree: BoxTree<ColliderHandle>,
    indexed: bool,
    /// A save has been loaded, into a world whose bodies rapier may not have listed yet.
    is_resuming: bool,
    /// Some collider that can move has asked for the host's pair filter.
    pub has_filtered_movers: bool,
    pub meshes: Meshes,
}

impl ColliderMotions {
    /// Forgets the last step's movement.
    pub fn clear(&mut self) {
        for handle in self.moved.drain(..) {
            self.tracked.take(index_of(handle));
        }
        self.indexed = false;
    }

    /// Makes the first step after a load see the world as it would after a step of rapier's.
    pub fn resume(&mut self, world: &mut PhysicsWorld) {
        self.is_resuming = true;
        let parameters = &world.integration_parameters;
        world
            .bodies
            .propagate_modified_body_positions_to_colliders(&mut world.colliders);
        for (handle, collider) in world.colliders.iter_enabled() {
            let bounds = collider.compute_broad_phase_aabb(parameters, &world.bodies);
            if bounds.mins.is_finite() && bounds.maxs.is_finite() {
                world.broad_phase.set_aabb(parameters, handle, bounds);
            }
        }
    }

    /// Notes the host's bodies. Particles know their own paths.
    pub fn note_starts(&mut self, world: &PhysicsWorld, surfaces: &Surfaces, step: u64) {
        self.step = step;
        let all = std::mem::take(&mut self.is_resuming).then(|| world.bodies.iter());
        let unlisted = all.into_iter().flatten().filter_map(|(handle, body)| {
            let is_awake = !body.is_fixed() && !body.is_sleeping();
            (is_awake && !surfaces.is_particle_body(handle)).then_some(handle)
        });
        for handle in hosts_awake(world, surfaces).chain(unlisted) {
            if let Some(body) = world.bodies.get(handle) {
                let start = Start {
                    of: Some((handle, step)),
                    pose: *body.position(),
                    velocity: body.linvel(),
                    spin: body.angvel(),
                };
                *self.starts.get_mut(handle.into_raw_parts().0 as usize) = start;
                let mut colliders = body
                    .colliders()
                    .iter()
                    .filter_map(|&collider| world.colliders.get(collider));
                self.has_filtered_movers |= colliders.any(|it| {
                    it.active_hooks()
                        .contains(ActiveHooks::FILTER_CONTACT_PAIRS)
                });
            }
        }
    }

    fn start(&self, handle: RigidBodyHandle) -> Option<&Start> {
        Some(self.starts.get(handle.into_raw_parts().0 as usize))
            .filter(|start| start.of == Some((handle, self.step)))
    }

    /// The velocity of a point on a collider, before rapier's step could change it.
    pub fn velocity_before(
        &self,
        handle: ColliderHandle,
        point: Vec3,
        world: &PhysicsWorld,
        dt: f32,
    ) -> Vec3 {
        let parent = world.colliders.get(handle).and_then(Collider::parent);
        match parent.and_then(|parent| Some((world.bodies.get(parent)?, self.start(parent)))) {
            Some((body, start)) if body.is_dynamic() => start.map_or(Vec3::ZERO, |start| {
                start.velocity + start.spin.cross(self.get(handle).arm(point, 0.0))
            }),
            _ => self.get(handle).pace(point, 0.0) / dt,
        }
    }

    pub fn note_ends(&mut self, world: &PhysicsWorld, surfaces: &Surfaces, dt: f32) {
        self.clear();
        for handle in hosts_awake(world, surfaces) {
            if let Some(body) = world.bodies.get(handle) {
                let motion = motion_of(body, self.start(handle), dt);
                body.colliders()
                    .iter()
                    .for_each(|&collider| self.set(collider, motion));
            }
        }
    }

    /// A particle is taken not to turn.
    #[inline]
    pub fn note_particle(
        &mut self,
        body: RigidBodyHandle,
        collider: ColliderHandle,
        shift: Vec3,
        velocity_before: Vec3,
    ) {
        let start = self.starts.get_mut(body.into_raw_parts().0 as usize);
        start.of = Some((body, self.step));
        start.velocity = velocity_before;
        start.spin = Vec3::ZERO;
        self.set_shift(collider, shift);
    }

    /// Gives a particle's collider its path, or a new one for the rest of the step.
    #[inline]
    pub fn set_shift(&mut self, collider: ColliderHandle, shift: Vec3) {
        self.set(
            collider,
            ColliderMotion {
                shift,
                ..ColliderMotion::default()
            },
        );
    }

    #[inline]
    fn set(&mut self, collider: ColliderHandle, motion: ColliderMotion) {
        let has_changed = !motion.is_still() || self.tracked.get(index_of(collider)).is_listed;
        if has_changed && (motion.shift + motion.turn + motion.pivot).is_finite() {
            let tracked = self.tracked.get_mut(index_of(collider));
            tracked.motion = motion;
            if !std::mem::replace(&mut tracked.is_listed, true) {
                tracked.is_in_tree = !self.indexed;
                self.moved.push(collider);
            }
        }
    }

    #[inline(always)]
    pub fn get(&self, handle: ColliderHandle) -> &ColliderMotion {
        &self.tracked.get(index_of(handle)).motion
    }

    #[inline(always)]
    pub(super) fn is_in_tree(&self, handle: ColliderHandle) -> bool {
        self.tracked.get(index_of(handle)).is_in_tree
    }

    pub fn index(&mut self, world: &PhysicsWorld) {
        if !std::mem::replace(&mut self.indexed, true) {
            let swept = |&handle: &ColliderHandle| {
                Some((
                    self.tracked
                        .get(index_of(handle))
                        .motion
                        .bounds(world.colliders.get(handle)?),
                    handle,
                ))
            };
            self.tree.rebuild(self.moved.iter().filter_map(swept));
        }
    }

    /// Visits the colliders that moved and whose boxes pass `test`.
    #[inline]
    pub(super) fn matching(
        &self,
        test: &impl Fn(&Aabb) -> bool,
        visit: &mut impl FnMut(ColliderHandle),
    ) {
        if self.indexed {
            self.tree.matching(test, visit);
        }
    }
}

fn motion_of(body: &RigidBody, start: Option<&Start>, dt: f32) -> ColliderMotion {
    let pivot = body.center_of_mass();
    let spun = body.angvel() * dt;
    // With no start, it was added or woken in this step.
    let Some(start) = start else {
        return ColliderMotion {
            shift: body.linvel() * dt,
            turn: spun,
            pivot,
        };
    };
    let mut turn = Vec3::ZERO;
    if *body.rotation() != start.pose.rotation {
        let change = *body.rotation() * start.pose.rotation.inverse();
        let (axis, sine) = change.xyz().normalize_and_length();
        let angle = 2.0 * libm::atan2f(sine, change.w);
        // Two poses give the angle only up to whole turns. The spin says which.
        let whole_turns = ((spun.dot(axis) - angle) / TAU).round();
        turn = axis * (angle + whole_turns * TAU);
    }
    let centre = body.local_center_of_mass();
    ColliderMotion {
        shift: *body.position() * centre - start.pose * centre,
        turn,
        pivot,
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
