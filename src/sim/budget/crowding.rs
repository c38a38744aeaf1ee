//! The work of what bodies overlap, which can grow as the square of their number.
//!
//! For the living it is read from rapier. For a newborn it has to be foreseen, since a single step
//! with all of a dense volley in it would already be too long.

use glam::Vec3;
use rapier3d::prelude::PhysicsWorld;

use super::footprint::shape_work;
use super::neighbour_counts::{CountTable, NeighbourCounts, level_of};
use super::price;
use crate::collision::CrowdGrid;
use crate::math::Aabb;
use crate::program::{BodySystem, BodySystemId, Program};
use crate::sim::bodies::{Bodies, BodyStore, flag};

/// A `Swept` body with a smaller radius, in metres, overlaps too little to be worth a search.
const LARGE_BODY: f32 = 0.5;
/// One body in this many is looked at, and fewer in a system that would have over `MOST_SAMPLES`.
const SAMPLE_STRIDE: usize = 16;
const MOST_SAMPLES: usize = 128;

/// So many bodies may have their centres in one cell of their own volume and still be apart.
const MOST_APART: u32 = 2;

/// The work in one step of all that a system's living bodies overlap, judged from a sample.
pub(super) fn overlap_work(store: &BodyStore, body: &BodySystem, world: &PhysicsWorld) -> u64 {
    let stride = SAMPLE_STRIDE.max(store.end / MOST_SAMPLES);
    let mut samples = 0;
    let mut work = 0;
    for slot in (0..store.end)
        .step_by(stride)
        .filter(|&slot| store.has(slot, flag::ALIVE))
    {
        samples += 1;
        let motion = &store.motion[slot];
        let size = store.size_of(slot);
        let is_large = body.radius * size >= LARGE_BODY;
        work += match store.handles.get(slot) {
            // One that is held back from a crowd has no pairs, but is swept against all round it.
            Some(_) if body.hits_own && store.has(slot, flag::CROWDED) => {
                collider_work(body, motion.position, size, world)
            }
            Some(own)
                if world
                    .bodies
                    .get(own.body)
                    .is_some_and(|own| !own.is_sleeping()) =>
            {
                let mut pairs = 0;
                let mut contacts = 0;
                for pair in world.narrow_phase.contact_pairs_with(own.collider) {
                    pairs += 1;
                    contacts += u64::from(pair.has_any_active_contact());
                }
                // A pair of two bodies is seen from both sides.
                (pairs * (pair_work(body) + pairs * price::PAIR_IN_LIST)
                    + contacts * price::CONTACT)
                    / 2
            }
            None if is_large => collider_work(body, motion.position, size, world),
            _ => 0,
        };
    }
    work * u64::from(store.counts.alive) / samples.max(1)
}

fn pair_work(body: &BodySystem) -> u64 {
    price::PAIR + shape_work(body)
}

/// The work of the colliders in rapier's tree whose boxes a body overlaps.
fn collider_work(body: &BodySystem, position: Vec3, scale: f32, world: &PhysicsWorld) -> u64 {
    let bounds = Aabb::around(position, body.radius * scale).into();
    let count = world
        .query_pipeline()
        .intersect_aabb_conservative(bounds)
        .count() as u64;
    let in_list = if body.rigid {
        count * price::PAIR_IN_LIST
    } else {
        0
    };
    count * (pair_work(body) + in_list)
}

/// How many `Rigid` bodies are where, of all systems and sizes. It is filled at the first birth
/// that needs it.
#[derive(Debug, Default)]
pub(crate) struct BirthGrid {
    is_filled: bool,
    /// Neighbours in this make a pair in rapier.
    boxes: NeighbourCounts,
    /// Neighbours in this are inside each other.
    solids: NeighbourCounts,
    /// The bodies of each system that keep their colliders, in the cubes by which it is thinned.
    kept: CountTable,
    /// The system that is being born is large enough to be thinned.
    may_be_thinned: bool,
}

impl BirthGrid {
    /// Call it when everything may have moved.
    pub fn forget(&mut self) {
        self.is_filled = false;
    }

    /// Readies it for `count` births. Returns false if what they overlap cannot matter.
    #[inline]
    pub fn prepare(
        &mut self,
        (system, body): (BodySystemId, &BodySystem),
        scale: f32,
        count: u32,
        bodies: &Bodies,
        program: &Program,
    ) -> bool {
        if body.rigid
            && (self.is_filled || CrowdGrid::could_crowd(bodies.rigid_count() as u32 + count))
        {
            let [of_box, of_solid] = levels_of(body, scale).map(|level| 1 << level);
            let known = if self.is_filled {
                [self.boxes.levels(), self.solids.levels()]
            } else {
                [0; 2]
            };
            let needed = [known[0] | of_box, known[1] | of_solid];
            if needed != known {
                self.fill(needed, bodies, program);
            }
            self.may_be_thinned =
                CrowdGrid::could_crowd(bodies.stores[system].counts.alive + count);
            return true;
        }
        body.radius * scale >= LARGE_BODY
    }

    /// Counts a newborn, and returns the work of what it will overlap in its first step.
    pub fn add_newborn(
        &mut self,
        (system, body): (BodySystemId, &BodySystem),
        position: Vec3,
        scale: f32,
        world: &PhysicsWorld,
    ) -> u64 {
        let mut work = 0;
        if body.rigid && self.is_filled {
            work += self.add((system, body), position, scale);
        }
        if body.radius * scale >= LARGE_BODY {
            work += collider_work(body, position, scale, world);
        }
        work
    }

    /// The work in one step of the pairs among `Rigid` bodies that are all let in at once. Each is
    /// given as its system, how many that has, its position and its size.
    pub fn work_of(
        bodies: impl Iterator<Item = (BodySystemId, u32, Vec3, f32)> + Clone,
        program: &Program,
    ) -> u64 {
        if !CrowdGrid::could_crowd(bodies.clone().count() as u32) {
            return 0;
        }
        let levels = bodies.clone().fold([0; 2], |levels, (system, _, _, size)| {
            let [of_box, of_solid] = levels_of(&program.bodies[system], size);
            [levels[0] | 1 << of_box, levels[1] | 1 << of_solid]
        });
        let mut grid = Self::default();
        grid.boxes.clear(levels[0]);
        grid.solids.clear(levels[1]);
        grid.kept.clear();
        bodies.fold(0, |work, (system, alive, position, size)| {
            grid.may_be_thinned = CrowdGrid::could_crowd(alive);
            work.saturating_add(grid.add((system, &program.bodies[system]), position, size))
        })
    }

    fn fill(&mut self, mut levels: [u32; 2], bodies: &Bodies, program: &Program) {
        let systems = bodies
            .active
            .iter()
            .filter(|&system| bodies.stores[system].is_rigid);
        let with_colliders = |system: BodySystemId| {
            let store = &bodies.stores[system];
            store
                .living()
                .filter(|&slot| !store.has(slot, flag::CROWDED))
                .map(|slot| (store.motion[slot].position, store.size_of(slot)))
        };
        for system in systems.clone() {
            for (_, size) in with_colliders(system) {
                let [of_box, of_solid] = levels_of(&program.bodies[system], size);
                levels = [levels[0] | 1 << of_box, levels[1] | 1 << of_solid];
            }
        }
        self.boxes.clear(levels[0]);
        self.solids.clear(levels[1]);
        self.kept.clear();
        self.is_filled = true;
        for system in systems {
            self.may_be_thinned = CrowdGrid::could_crowd(bodies.stores[system].counts.alive);
            for (position, size) in with_colliders(system) {
                self.add((system, &program.bodies[system]), position, size);
            }
        }
    }

    /// Counts a body, and returns the work of its pairs with those that were counted before it.
    fn add(
        &mut self,
        (system, body): (BodySystemId, &BodySystem),
        position: Vec3,
        scale: f32,
    ) -> u64 {
        let kept = self.kept.at(
            usize::from(system) as u32,
            position,
            CrowdGrid::cell_side(body, scale),
        );
        let ignored = if body.hits_own { 0 } else { *kept };
        let has_collider = !self.may_be_thinned || *kept < CrowdGrid::most_in_a_cell(body, scale);
        *kept += u32::from(has_collider);
        let [of_box, of_solid] = levels_of(body, scale);
        let pairs = self.boxes.meet(position, of_box, has_collider);
        if !has_collider {
            return u64::from(pairs.saturating_sub(ignored)) * pair_work(body);
        }
        let inside = self
            .solids
            .meet(position, of_solid, true)
            .saturating_sub(ignored + MOST_APART);
        u64::from(pairs) * pair_work(body) + u64::from(inside) * price::PENETRATION
    }
}

/// The levels of a body's box and of its solid. Two boxes of width w overlap if the centre of one
/// is in a cube of width 2 w round the other's.
#[inline]
fn levels_of(body: &BodySystem, scale: f32) -> [u32; 2] {
    let width = 2.0 * CrowdGrid::cell_side(body, scale);
    [
        level_of(width * width * width),
        level_of(body.volume * scale * scale * scale),
    ]
}
