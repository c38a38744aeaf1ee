//! Finds what lies along a line: colliders, `Rigid` bodies and `hittable` ones.

use std::ops::Range;

use rapier3d::prelude::ColliderHandle;

use super::area::Area;
use crate::collision::{
    Crossing, FilterData, Hittable, Response, SKIN, Segment, colliders_in_tree,
};
use crate::math::{Aabb, Canonical, Key, Untied};
use crate::program::{BodyRef, BodySystemId};
use crate::sim::bodies::Bodies;
use crate::sim::budget::{Footprint, price};
use crate::sim::world_view::WorldView;

/// The world as it is at one time. Colliders are taken as they stand.
pub(crate) struct SegmentSearch<'a, F> {
    pub view: WorldView<'a>,
    pub bodies: &'a Bodies,
    pub time: f64,
    pub segment: Segment,
    /// What a thing is to the segment. For a mesh with layers it is asked about single triangles.
    pub respond: F,
}

impl<F: Fn(Hittable, &FilterData<'_>) -> Response> SegmentSearch<'_, F> {
    /// The nearest solid thing, for a caller that has no scratch. It looks at every body that can be
    /// hit, and at the colliders that rapier has seen.
    pub fn first_solid(&self) -> Option<Crossing> {
        self.first_solid_among(|system, test, visit| {
            let store = &self.bodies.stores[system];
            let body = &self.view.program.bodies[system];
            let is_near =
                |&slot: &usize| store.path_bounds(slot, body).is_some_and(|own| test(&own));
            (0..store.end).filter(is_near).for_each(visit);
        })
    }

    /// The same, for a caller that has an index of its own. `each_body` visits the slots of a system's
    /// living bodies whose paths' boxes pass a test.
    pub fn first_solid_among(
        &self,
        mut each_body: impl FnMut(BodySystemId, &dyn Fn(&Aabb) -> bool, &mut dyn FnMut(usize)),
    ) -> Option<Crossing> {
        let mut first = None::<Crossing>;
        let mut keep = |crossing: Crossing| {
            if crossing.is_solid && first.is_none_or(|first| crossing.distance < first.distance) {
                first = Some(crossing);
            }
        };
        let test = box_test(&self.segment);
        for (handle, _) in colliders_in_tree(self.view.world, &test) {
            if self.view.surfaces.particle(handle).is_none() {
                self.cross_collider(handle, &mut keep);
            }
        }
        for system in self.solid_systems() {
            let store = &self.bodies.stores[system];
            each_body(system, &test, &mut |slot| {
                self.cross_body(store.body_ref(system, slot), &mut keep)
            });
        }
        first
    }

    fn solid_systems(&self) -> impl Iterator<Item = BodySystemId> {
        let systems = &self.view.program.bodies;
        self.bodies
            .active
            .iter()
            .filter(|&system| systems[system].rigid || systems[system].hittable)
    }

    fn cross_collider(&self, handle: ColliderHandle, found: &mut impl FnMut(Crossing)) {
        let WorldView {
            world,
            surfaces,
            program,
            ..
        } = self.view;
        self.segment
            .cross_collider(handle, (world, surfaces, program), &self.respond, found);
    }

    fn cross_body(&self, particle: BodyRef, found: &mut impl FnMut(Crossing)) {
        let WorldView {
            program,
            plays,
            clock,
            ..
        } = self.view;
        let store = &self.bodies.stores[particle.system];
        let body = &program.bodies[particle.system];
        let slot = particle.slot as usize;
        let filter_data = store.records[slot].filter_data(particle.system, body, plays);
        let response = (self.respond)(Hittable::Body(particle), &filter_data);
        if response != Response::Ignore {
            let shape = store.cast_shape(slot, body, store.motion[slot].scale);
            let position = self.bodies.position_at(particle, self.time, clock);
            self.segment
                .cross_body(particle, (&shape, position), response, found);
        }
    }
}

fn box_test(segment: &Segment) -> impl Fn(&Aabb) -> bool + use<> {
    let corridor = segment.corridor();
    let bounds = corridor.bounds();
    move |other| other.overlaps(&bounds) && corridor.crossing(other).is_some()
}

impl Area<'_> {
    /// Adds to the stack of ray hits all that a segment passes through at `time`, nearest first, and
    /// then the first solid thing if there is one. Returns the range that it fills.
    ///
    /// `respond` says what each thing is to the segment. [`FilterData::response`] does so as for a
    /// body, with `ignore`, `pierce`, sensors, the owner and the parent.
    pub fn along_segment(
        &mut self,
        segment: Segment,
        time: f64,
        respond: impl Fn(Hittable, &FilterData<'_>) -> Response,
    ) -> Range<usize> {
        let test = box_test(&segment);
        let mut work = self.find_colliders(&test);
        let found = &mut self.scratch.ray_hits;
        let first = found.len();
        let view = WorldView {
            world: self.world,
            program: self.program,
            surfaces: self.surfaces,
            plays: self.plays,
            clock: self.clock,
        };
        let mut search = SegmentSearch {
            view,
            bodies: self.bodies,
            time,
            segment,
            respond,
        };
        // Nothing behind a solid thing matters, so the segment is cut short as they are found.
        let shorten = |segment: &mut Segment, found: &[Crossing]| {
            for solid in found.iter().filter(|crossing| crossing.is_solid) {
                segment.length = segment.length.min(solid.distance + SKIN);
            }
        };
        work += self.scratch.handles.len() as u64 * price::RAY_CAST;
        for &(index, generation) in &self.scratch.handles {
            let before = found.len();
            search.cross_collider(
                ColliderHandle::from_raw_parts(index, generation),
                &mut |it| found.push(it),
            );
            shorten(&mut search.segment, &found[before..]);
        }
        let test = box_test(&search.segment);
        for system in search.solid_systems() {
            let store = &self.bodies.stores[system];
            let body = &self.program.bodies[system];
            let slots = &mut self.scratch.slots;
            let box_of = |slot| store.path_bounds(slot as usize, body);
            let looks =
                self.scratch.bodies[system].find_by(&test, 0..store.end as u32, box_of, slots);
            work += price::SEARCH
                + looks as u64 * price::LOOK
                + slots.len() as u64 * Footprint::found(body);
            for &slot in slots.iter() {
                search.cross_body(store.body_ref(system, slot as usize), &mut |it| {
                    found.push(it)
                });
            }
        }
        self.budget
            .count_search(work + (found.len() - first) as u64 * price::RAY_CAST);

        let rank = |it: &Crossing| (it.is_solid, it.thing.mix_into(Key(0)), it.triangle);
        found[first..].sort_untied_by(|a, b| {
            a.distance
                .compare(&b.distance)
                .then_with(|| rank(a).cmp(&rank(b)))
        });
        if let Some(solid) = found[first..].iter().position(|crossing| crossing.is_solid) {
            found.truncate(first + solid + 1);
        }
        first..found.len()
    }

    /// What a filter sees of a thing where a segment has just crossed it.
    pub fn filter_data_at(&self, crossing: &Crossing) -> FilterData<'_> {
        match crossing.thing {
            Hittable::Collider(handle) => {
                let collider = self.world.colliders.get(handle);
                let whole = collider.and_then(|collider| {
                    self.surfaces.filter_data_for(
                        &FilterData::NOBODY,
                        handle,
                        collider,
                        self.program,
                    )
                });
                self.surfaces.at_triangle(
                    whole.unwrap_or(FilterData::NOBODY),
                    handle,
                    crossing.triangle,
                )
            }
            Hittable::Body(body) => {
                let record = &self.bodies.stores[body.system].records[body.slot as usize];
                record.filter_data(body.system, &self.program.bodies[body.system], self.plays)
            }
        }
    }
}
