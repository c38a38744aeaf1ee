//! Finds what a particle might meet in a step.

use glam::Vec3;
use rapier3d::prelude::{ColliderHandle, InteractionGroups, PhysicsWorld};

use super::geometry::{Geometry, has_triangles};
use super::meshes::IndexedMesh;
use super::triangle_layers::{TriangleFilter, pierced_part, whole_collider};
use super::{
    CastHit, CastShape, ColliderMotions, FilterData, Grid, Leg, Obstacle, Overlap, Response,
    Surfaces,
};
use crate::math::{Aabb, Clock, Corridor};
use crate::program::{BodySystemId, Filter, Program};

/// A path of fewer metres is searched by its bounds alone, which is quicker for each box.
const LONG_PATH: f32 = 3.0;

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
            let swept =
                items.map(|(handle, collider)| (motions.get(handle).bounds(collider), handle));
            grid.refresh(swept.take(others), reach());
        }
        if !grid.is_ready {
            motions.index(world);
        }
    }

    /// Visits the colliders that may be in the corridor, some perhaps twice.
    #[inline(always)]
    fn candidates(&self, corridor: &Corridor, visit: &mut impl FnMut(ColliderHandle)) {
        if self.grid.is_ready {
            self.grid.along(corridor, visit);
        } else {
            self.candidates_in_trees(corridor, visit);
        }
    }

    #[inline(never)]
    fn candidates_in_trees(&self, corridor: &Corridor, visit: &mut impl FnMut(ColliderHandle)) {
        let bounds = corridor.bounds();
        let is_long = corridor.travel.abs().max_element() > LONG_PATH;
        let test = |other: &Aabb| {
            other.overlaps(&bounds) && (!is_long || corridor.crossing(other).is_some())
        };
        for index in self
            .world
            .query_pipeline()
            .bvh
            .leaves(|node| test(&node.aabb().into()))
        {
            if let Some((_, handle)) = self.world.colliders.get_unknown_gen(index)
                && !self.motions.is_in_tree(handle)
            {
                visit(handle);
            }
        }
        self.motions.matching(&test, visit);
    }

    /// The collider's index, if it has one and has not moved in this step.
    #[inline(always)]
    pub fn still_mesh(&self, handle: ColliderHandle) -> Option<&'a IndexedMesh> {
        self.motions
            .meshes
            .get(handle)
            .filter(|_| self.motions.get(handle).is_still())
    }

    /// For a collider whose box is in the corridor: false only if it is a mesh that has nothing
    /// there.
    #[inline(always)]
    fn may_be_within(&self, handle: ColliderHandle, corridor: &Corridor) -> bool {
        self.still_mesh(handle)
            .is_none_or(|mesh| mesh.may_hold(corridor))
    }

    /// False if nothing can be in the corridor; true if something may be.
    #[inline(always)]
    pub fn any_near(&self, corridor: &Corridor) -> bool {
        let mut found = false;
        self.candidates(corridor, &mut |handle| {
            found = found || self.may_be_within(handle, corridor)
        });
        found
    }

    /// Visits what a particle could meet in the corridor, in no set order and some things perhaps
    /// twice. Its filter data is asked for only if something is there.
    #[inline(always)]
    pub fn near(
        &self,
        corridor: &Corridor,
        filter_data: impl Fn() -> FilterData<'a>,
        mut visit: impl FnMut(Obstacle<'a>),
    ) {
        let mut known = None;
        self.candidates(corridor, &mut |handle| {
            let own = known.get_or_insert_with(&filter_data);
            let has_two_parts =
                !own.pierce.is_empty() && self.surfaces.triangle_layers(handle).is_some();
            for &part in &[handle, pierced_part(handle)][..1 + usize::from(has_two_parts)] {
                self.get(part, own).into_iter().for_each(&mut visit);
            }
        });
    }

    /// The first solid thing that a shape runs into along a leg, of those that `counts` accepts.
    #[inline(always)]
    pub fn first_solid(
        &self,
        shape: &CastShape<'_>,
        leg: &Leg,
        filter_data: impl Fn() -> FilterData<'a>,
        counts: impl Fn(&Obstacle<'a>) -> bool,
    ) -> Option<(CastHit, Obstacle<'a>)> {
        let mut first = None;
        self.near(&leg.corridor(shape.radius), filter_data, |obstacle| {
            if obstacle.is_solid {
                let hit = obstacle.cast(shape, leg, Overlap::IfClosing);
                obstacle.keep_if_first(&mut first, hit.filter(|_| counts(&obstacle)));
            }
        });
        first
    }

    /// Where a particle ends up if it is pushed out of `from` by `push`. It stops short of anything
    /// that its centre would pass through, since a sheet could never give it back.
    #[inline]
    pub fn push_out(
        &self,
        shape: &CastShape<'_>,
        (position, offset): (Vec3, f32),
        push: Vec3,
        from: &Obstacle<'_>,
        filter_data: impl Fn() -> FilterData<'a>,
    ) -> Vec3 {
        let skin = shape.skin(position);
        if push.length_squared() <= 2.0 * skin * skin {
            return position + push;
        }
        let leg = Leg {
            start: position + shape.centre(),
            travel: push,
            span: [offset; 2],
        };
        // The way out of a solid that it is buried in may lead through more of that solid.
        let counts =
            |other: &Obstacle<'_>| other.handle != from.handle || !other.buries(leg.start, offset);
        let first = self.first_solid(
            &CastShape::ball(shape.thickness() / 4.0),
            &leg,
            filter_data,
            counts,
        );
        position + push * first.map_or(1.0, |(hit, _)| hit.share / 2.0)
    }

    /// The collider or its [part](pierced_part), unless it is gone or `filter_data` passes it
    /// unnoticed.
    #[inline]
    pub fn get(&self, part: ColliderHandle, filter_data: &FilterData<'a>) -> Option<Obstacle<'a>> {
        let handle = whole_collider(part);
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
        let response = self
            .surfaces
            .response(filter_data, handle, collider, self.program);
        let is_pierced = part != handle;
        let triangles = match response {
            Response::Ignore => return None,
            // All of it is passed through, so it has only the one part.
            Response::Overlap => {
                let own = FilterData {
                    pierce: Filter::NOTHING,
                    ..*filter_data
                };
                self.surfaces.triangle_filter(&own, handle, is_pierced)
            }
            Response::Block => self
                .surfaces
                .triangle_filter(filter_data, handle, is_pierced),
        };
        let is_solid = response == Response::Block && !is_pierced;
        let is_there = !is_pierced
            || (response == Response::Block
                && triangles.is_some()
                && has_triangles(collider.shape()));
        is_there.then(|| Obstacle {
            handle: part,
            collider,
            is_solid,
            motion: self.motions.get(handle),
            geometry: Geometry {
                shape: collider.shape(),
                triangles: triangles.unwrap_or(TriangleFilter::All),
                index: self.motions.meshes.index(handle, collider),
                dispatcher: self.world.narrow_phase.query_dispatcher(),
            },
            steps_per_second: 1.0 / self.clock.dt,
        })
    }
}
