//! Finds which bodies may meet `hittable` ones in a step.
//!
//! Every body is first swept through the colliders. The legs that this gives are then compared, and
//! so is each new leg that a hit or a rule leads to. The bodies of a `hittable` system are in a grid,
//! each with a box that has room for a bounce, and with a list of the others that came near that
//! box. So a new leg of either is checked against its neighbours alone.

use super::pairs::MeetingSearch;
use super::{Bodies, BodyStore, Proposal, ProposalQueue, flag};
use crate::collections::{BoxGrid, LazyTree};
use crate::collision::{FilterData, MovingShape, Response, TOUCH_GAP};
use crate::math::{Aabb, Canonical, Clock};
use crate::program::{BodyRef, BodySystem, BodySystemId, PerBodySystem, Program};
use crate::sim::budget::{Budget, price};
use crate::sim::plays::Plays;
use crate::workers::Workers;

/// The bodies that one thread takes at a time.
const BLOCK: usize = 1024;
/// A cell is this many times as wide as the usual box.
const CELL_WIDTHS: f32 = 3.0;
/// One leg is tried against no more of a system than this, which only a heap of bodies comes to.
const MOST_CANDIDATES: usize = 256;
/// A leg that comes near more than this many is not put on their lists.
const MOST_LISTED: usize = 16;

/// The bodies of one `hittable` system.
#[derive(Debug, Default)]
struct HittableIndex {
    grid: BoxGrid,
    /// By slot, the first link of the list of the bodies that came near and are not `hittable`.
    near: Vec<u32>,
    /// One of those, and the next link. Link 0 ends every list.
    links: Vec<(BodyRef, u32)>,
    /// The lists leave some out.
    is_incomplete: bool,
}

/// What `near` has for a body that has left its first box.
const UNLISTED: u32 = u32::MAX;

/// What one search, or a block of them, has found.
#[derive(Debug, Default)]
struct Findings {
    proposals: Vec<Proposal>,
    /// The slot of a `hittable` body, and a body that came near it.
    near: Vec<(u32, BodyRef)>,
    is_incomplete: bool,
    candidates: u64,
}

#[derive(Debug, Default)]
pub(crate) struct Meetings {
    indexes: PerBodySystem<HittableIndex>,
    /// The `hittable` systems that have bodies in this step.
    systems: Vec<BodySystemId>,
    blocks: Vec<Findings>,
    single: Findings,
    /// Only a list to work in.
    slots: Vec<u32>,
}

/// What a search reads.
#[derive(Clone, Copy)]
pub(crate) struct MeetingView<'a> {
    pub bodies: &'a Bodies,
    pub program: &'a Program,
    pub plays: &'a Plays,
    pub clock: &'a Clock,
}

impl<'a> MeetingView<'a> {
    #[inline(always)]
    fn search(&self, body: BodyRef, from: f32) -> MeetingSearch<'a> {
        MeetingSearch::new(
            body,
            from,
            self.bodies,
            (self.program, self.plays, self.clock),
        )
    }

    /// False if their names alone keep the bodies of two systems apart.
    fn may_meet(&self, one: BodySystemId, other: BodySystemId) -> bool {
        let [own, others] =
            [one, other].map(|system| FilterData::body(system, &self.program.bodies[system]));
        one != other && own.response(&others) != Response::Ignore
    }
}

#[inline(always)]
fn has_leg(store: &BodyStore, slot: usize) -> bool {
    store.flags[slot] & (flag::ALIVE | flag::LATE) == flag::ALIVE
}

#[inline(always)]
fn bounds_of(moving: &MovingShape<'_>) -> Aabb {
    moving
        .leg
        .corridor(moving.shape.radius + TOUCH_GAP)
        .bounds()
}

/// A box that the body is likely to stay in, whatever it hits.
#[inline(always)]
fn roomy_bounds_of(moving: &MovingShape<'_>) -> Aabb {
    let radius = moving.shape.radius;
    bounds_of(moving).padded((0.25 * moving.leg.travel.length()).clamp(0.1 * radius, 2.0 * radius))
}

impl HittableIndex {
    fn fill(&mut self, system: BodySystemId, store: &BodyStore, body: &BodySystem, clock: &Clock) {
        let bounds = |slot| roomy_bounds_of(&store.moving_shape(slot, body, clock));
        let mut sides = [0.0; 15];
        let sample = (0..store.end)
            .step_by(store.end / sides.len() + 1)
            .filter(|&slot| has_leg(store, slot));
        let count = sides
            .iter_mut()
            .zip(sample)
            .map(|(side, slot)| *side = bounds(slot).size().max_element())
            .count();
        sides[..count].sort_by(Canonical::compare);
        self.grid.reset(
            store.end,
            CELL_WIDTHS * sides[count / 2].max(2.0 * TOUCH_GAP),
        );
        for slot in (0..store.end).filter(|&slot| has_leg(store, slot)) {
            self.grid.insert(slot, bounds(slot));
        }
        self.near.clear();
        self.near.resize(store.end, 0);
        self.links.clear();
        self.links.push((
            BodyRef {
                system,
                slot: 0,
                serial: u64::MAX,
            },
            0,
        ));
        self.is_incomplete = false;
    }

    /// Shows a search the bodies of this index, which are those of `system`, that are near its leg.
    #[inline(always)]
    fn show(
        &self,
        system: BodySystemId,
        body: BodyRef,
        search: &mut MeetingSearch<'_>,
        view: &MeetingView<'_>,
        findings: &mut Findings,
    ) {
        let store = &view.bodies.stores[system];
        let mut count = 0;
        let mut last = usize::MAX;
        self.grid.along(
            &search.own.leg.corridor(search.own.shape.radius),
            &mut |slot| {
                if count == MOST_CANDIDATES || slot == last || !has_leg(store, slot) {
                    return;
                }
                count += 1;
                last = slot;
                search.consider(store.body_ref(system, slot));
                if view.program.bodies[body.system].hittable {
                    // Its own grid is how it is found.
                } else if count <= MOST_LISTED {
                    findings.near.push((slot as u32, body));
                } else {
                    findings.is_incomplete = true;
                }
            },
        );
        findings.candidates += count as u64;
    }

    /// Takes up what has come near, and returns the work of finding it.
    fn note(&mut self, findings: &mut Findings) -> u64 {
        for (slot, body) in findings.near.drain(..) {
            let head = &mut self.near[slot as usize];
            if *head != UNLISTED {
                let next = std::mem::replace(head, self.links.len() as u32);
                self.links.push((body, next));
            }
        }
        self.is_incomplete |= std::mem::take(&mut findings.is_incomplete);
        std::mem::take(&mut findings.candidates) * price::FOUND_BODY
    }
}

impl Meetings {
    /// Whether there is nothing `hittable` in this step.
    #[inline]
    pub fn are_none(&self) -> bool {
        self.systems.is_empty()
    }

    /// Proposes the first meetings of each body, once all have been swept.
    pub fn search_all(
        &mut self,
        bodies: &mut Bodies,
        (program, plays, clock): (&Program, &Plays, &Clock),
        budget: &mut Budget,
        workers: &Workers,
        queue: &mut ProposalQueue,
    ) {
        self.systems.clear();
        self.systems.extend(
            bodies
                .active
                .iter()
                .filter(|&system| program.bodies[system].hittable),
        );
        if self.are_none() {
            return;
        }
        bodies.forget_parted(program, clock);
        let view = MeetingView {
            bodies,
            program,
            plays,
            clock,
        };
        self.indexes
            .resize_with(program.bodies.len(), Default::default);
        for &hittable in &self.systems {
            let index = &mut self.indexes[hittable];
            index.fill(
                hittable,
                &bodies.stores[hittable],
                &program.bodies[hittable],
                clock,
            );
            // Two `hittable` systems are compared only once.
            let is_left =
                |system: BodySystemId| system > hittable && program.bodies[system].hittable;
            for system in bodies
                .active
                .iter()
                .filter(|&system| !is_left(system) && view.may_meet(system, hittable))
            {
                let store = &bodies.stores[system];
                let shared = &*index;
                let blocks = workers.each_block(
                    (&mut [(); 0][..], store.end),
                    BLOCK,
                    &mut self.blocks,
                    |first, _, findings: &mut Findings| {
                        for slot in (first..store.end.min(first + BLOCK))
                            .filter(|&slot| has_leg(store, slot))
                        {
                            let body = store.body_ref(system, slot);
                            let mut search = view.search(body, f32::NEG_INFINITY);
                            shared.show(hittable, body, &mut search, &view, findings);
                            findings.proposals.extend(search.proposal());
                        }
                    },
                );
                budget.count_work(store.end as u64 * price::SEARCH);
                for findings in blocks {
                    budget.count_work(index.note(findings));
                    findings
                        .proposals
                        .drain(..)
                        .for_each(|proposal| queue.push(proposal));
                }
            }
        }
    }

    /// The first meeting of a living body on its last leg, from `from` seconds into the step.
    /// `trees` find any body by its path.
    pub fn search_again(
        &mut self,
        body: BodyRef,
        from: f32,
        view: MeetingView<'_>,
        trees: &mut PerBodySystem<LazyTree<u32>>,
        budget: &mut Budget,
    ) -> Option<Proposal> {
        let mut search = view.search(body, from);
        let mut work = 0;
        for &system in self
            .systems
            .iter()
            .filter(|&&system| view.may_meet(body.system, system))
        {
            let index = &mut self.indexes[system];
            index.show(system, body, &mut search, &view, &mut self.single);
            work += price::SEARCH + index.note(&mut self.single);
        }
        if view.program.bodies[body.system].hittable {
            work += self.show_those_near(body, &mut search, &view, trees);
        }
        budget.count_work(work);
        search.proposal()
    }

    /// Shows the search of a `hittable` body those that are not. Returns the work.
    fn show_those_near(
        &mut self,
        body: BodyRef,
        search: &mut MeetingSearch<'_>,
        view: &MeetingView<'_>,
        trees: &mut PerBodySystem<LazyTree<u32>>,
    ) -> u64 {
        let index = &mut self.indexes[body.system];
        let slot = body.slot as usize;
        let bounds = bounds_of(&search.own);
        if bounds.union(*index.grid.box_of(slot)) != *index.grid.box_of(slot) {
            index.grid.insert(slot, roomy_bounds_of(&search.own));
            index.near[slot] = UNLISTED;
        }
        let mut work = 0;
        if index.near[slot] != UNLISTED && !index.is_incomplete {
            let next = |&link: &u32| Some(index.links[link as usize].1);
            let links =
                std::iter::successors(Some(index.near[slot]), next).take_while(|&link| link != 0);
            for other in links.map(|link| index.links[link as usize].0) {
                work += price::FOUND_BODY;
                if view.bodies.slot_of(other).is_some() {
                    search.consider(other);
                }
            }
            return work;
        }
        for system in view.bodies.active.iter() {
            let store = &view.bodies.stores[system];
            let others = &view.program.bodies[system];
            if others.hittable || !view.may_meet(body.system, system) {
                continue;
            }
            let box_of = |slot| store.path_bounds(slot as usize, others);
            let looks = trees[system].find(&bounds, 0..store.end as u32, box_of, &mut self.slots);
            work += looks as u64 * price::LOOK + self.slots.len() as u64 * price::FOUND_BODY;
            for slot in self
                .slots
                .iter()
                .map(|&slot| slot as usize)
                .filter(|&slot| has_leg(store, slot))
            {
                search.consider(store.body_ref(system, slot));
            }
        }
        work
    }
}
