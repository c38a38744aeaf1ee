//! Finds what a particle might meet in a step.

use glam::Vec3;
use rapier3d::prelude::{Collider, ColliderHandle, InteractionGroups, PhysicsWorld, Pose};

use super::{CastHit, CastShape, ColliderMotions, FilterData, Grid, Response, Surfaces};
use crate::math::{Aabb, Clock};
use crate::program::{BodySystemId, Program};

/// The world, read-only, as sweeps see it.
#[derive(Clone, Copy)]
pub(crate) struct Obstacles<'a> {
    pub world: &'a PhysicsWorld,
    pub program: &'a Program,
    pub surfaces: &'a Surfaces,
    pub motions: &'a ColliderMotions,
    pub clock: &'a Clock,
    /// Used in place of the trees when it is ready. It finds the same things.
    pub grid: &'a Grid,
}

/// A collider that matters to some particle.
#[derive(Clone, Copy)]
pub(crate) struct Obstacle<'a> {
    pub handle: ColliderHandle,
    pub collider: &'a Collider,
    pub is_solid: bool,
    /// How far it moved in the step.
    pub shift: Vec3,
    dt: f32,
}

impl Obstacle<'_> {
    pub fn velocity(&self) -> Vec3 {
        self.shift / self.dt
    }

    /// Where it was `offset` seconds into the step. It is taken to have moved in a straight line,
    /// already turned, and in the same way in the step before, which is where the path of a body
    /// born late begins.
    #[inline]
    pub fn pose_at(&self, offset: f32) -> Pose {
        let left = (1.0 - offset / self.dt).clamp(0.0, 2.0);
        let end = self.collider.position();
        Pose::from_parts(end.translation - self.shift * left, end.rotation)
    }

    /// How far it moved between two offsets into the step.
    #[inline]
    pub fn travel(&self, from: f32, to: f32) -> Vec3 {
        self.shift * ((to.max(-self.dt) - from.max(-self.dt)) / self.dt)
    }

    /// The first touch of a particle that goes from `start` by `travel` between two offsets into
    /// the step. The point is where the contact is in the world at that moment.
    #[inline]
    pub fn cast(
        &self,
        probe: &CastShape<'_>,
        start: Vec3,
        travel: Vec3,
        [from, to]: [f32; 2],
    ) -> Option<CastHit> {
        let own_travel = self.travel(from, to);
        let hit = probe.cast(
            start,
            travel - own_travel,
            (self.collider.shape(), self.pose_at(from)),
            self.is_solid,
        )?;
        Some(CastHit {
            point: hit.point + own_travel * hit.share,
            ..hit
        })
    }

    /// Whether a particle that has been passing through it may still be. A mesh has no inside to be
    /// found in, and its far side is no second hit, so there that lasts until the particle has left
    /// its bounds.
    pub fn may_surround(&self, position: Vec3) -> bool {
        let bounds = || Aabb::from(self.collider.compute_aabb()).swept(-self.shift);
        !self.is_solid
            && !self.collider.shape().is_convex()
            && bounds().overlaps(&Aabb::around(position, 0.0))
    }

    /// Keeps the earliest hit. Handles break ties, so the order in which things were found never
    /// matters.
    #[inline]
    pub fn keep_if_first(&self, first: &mut Option<(CastHit, Self)>, hit: Option<CastHit>) {
        let rank = |hit: &CastHit, obstacle: &Self| {
            (
                hit.share,
                obstacle.is_solid,
                obstacle.handle.into_raw_parts(),
            )
        };
        if let Some(hit) = hit
            && first
                .as_ref()
                .is_none_or(|(best, obstacle)| rank(&hit, self) < rank(best, obstacle))
        {
            *first = Some((hit, *self));
        }
    }
}

impl<'a> Obstacles<'a> {
    /// Readies `grid`, or else the tree of `motions`, for `count` particles that reach about
    /// `reach` metres from the middle of their step. If they skip their own, `own_system` is their
    /// system and the fewest colliders it has.
    pub fn prepare(
        (world, surfaces): (&PhysicsWorld, &Surfaces),
        motions: &mut ColliderMotions,
        grid: &mut Grid,
        own_system: Option<(BodySystemId, usize)>,
        count: usize,
        reach: impl FnOnce() -> f32,
    ) {
        grid.is_ready = false;
        let others = world
            .colliders
            .len()
            .saturating_sub(own_system.map_or(0, |own| own.1));
        if count >= 64 && count >= 2 * others {
            let is_own = |handle| {
                surfaces
                    .particle(handle)
                    .zip(own_system)
                    .is_some_and(|(rigid, own)| rigid.particle.system == own.0)
            };
            let items = world
                .colliders
                .iter()
                .filter(|(handle, collider)| !is_own(*handle) && collider.is_enabled());
            let swept = items.map(|(handle, collider)| {
                (
                    Aabb::from(collider.compute_aabb()).swept(-motions.shift(handle)),
                    handle,
                )
            });
            grid.refresh(swept.take(others), reach());
        }
        if !grid.is_ready {
            motions.index(world);
        }
    }

    #[inline(always)]
    fn overlapping(&self, bounds: &Aabb, visit: &mut impl FnMut(ColliderHandle)) {
        if self.grid.is_ready {
            self.grid.overlapping(bounds, visit);
        } else {
            self.overlapping_in_trees(bounds, visit);
        }
    }

    #[inline(never)]
    fn overlapping_in_trees(&self, bounds: &Aabb, visit: &mut impl FnMut(ColliderHandle)) {
        let queries = self.world.query_pipeline();
        for index in queries.bvh.intersect_aabb(&(*bounds).into()) {
            if let Some((_, handle)) = self.world.colliders.get_unknown_gen(index)
                && self.motions.shift(handle) == Vec3::ZERO
            {
                visit(handle);
            }
        }
        self.motions.overlapping(bounds, visit);
    }

    /// False if nothing can be within `bounds`; true if something may be.
    #[inline(always)]
    pub fn any_near(&self, bounds: &Aabb) -> bool {
        let mut found = false;
        self.overlapping(bounds, &mut |_| found = true);
        found
    }

    /// Visits what a particle could meet within `bounds`, in no set order and some things perhaps
    /// twice. Its filter data is asked for only if something is there.
    #[inline]
    pub fn near<'b>(
        &self,
        bounds: &Aabb,
        filter_data: impl Fn() -> FilterData<'b>,
        mut visit: impl FnMut(Obstacle<'a>),
    ) {
        let mut known = None;
        self.overlapping(bounds, &mut |handle| {
            self.get(handle, known.get_or_insert_with(&filter_data))
                .into_iter()
                .for_each(&mut visit)
        });
    }

    /// The collider, unless it is gone or `filter_data` passes it unnoticed.
    #[inline]
    pub fn get(
        &self,
        handle: ColliderHandle,
        filter_data: &FilterData<'_>,
    ) -> Option<Obstacle<'a>> {
        let collider = self.world.colliders.get(handle)?;
        let absent = !collider.is_enabled()
            || self
                .surfaces
                .particle(handle)
                .is_some_and(|rigid| rigid.absent_in == self.clock.step);
        // Particles are in every group, so only a collider that collides with none at all is left
        // out by its groups.
        if absent || !collider.collision_groups().test(InteractionGroups::all()) {
            return None;
        }
        let response = filter_data.response(&self.surfaces.filter_data(
            handle,
            collider.is_sensor(),
            self.program,
        ));
        let is_solid = response == Response::Block;
        let shift = self.motions.shift(handle);
        (response != Response::Ignore).then_some(Obstacle {
            handle,
            collider,
            is_solid,
            shift,
            dt: self.clock.dt,
        })
    }
}
