//! Two bodies, of which at least one is `hittable`: whether they touch, and when they next meet.

use glam::Vec3;

use super::{Bodies, BodyStore, Meeting, Outcome, Progress, Proposal, flag};
use crate::collision::{FilterData, Hittable, MovingShape, Overlap, Response};
use crate::math::Clock;
use crate::program::{BodyRef, BodySystem, Program};
use crate::sim::plays::Plays;

/// A meeting redirects a body only so many times in a step, which leaves it the allowance to fly on.
const MOST_REDIRECTS: u32 = 14;

impl BodyStore {
    /// A body along its last leg. A `hittable` one is taken to have moved in the same way in the
    /// step before, which is where the path of a body born late begins.
    #[inline]
    pub(super) fn moving_shape<'a>(
        &'a self,
        slot: usize,
        body: &'a BodySystem,
        clock: &Clock,
    ) -> MovingShape<'a> {
        let mut leg = self.last_leg(slot, clock);
        let is_first_leg =
            leg.span[0] == 0.0 && leg.span[1] > 0.1 * clock.dt && self.bends.get(slot).is_none();
        if body.hittable && is_first_leg && !self.has(slot, flag::FRESH) {
            let back = leg.travel * (clock.dt / leg.span[1]);
            leg.start -= back;
            leg.travel += back;
            leg.span[0] = -clock.dt;
        }
        MovingShape {
            shape: self.cast_shape(slot, body, self.motion[slot].scale),
            turned_at: clock.dt,
            spin: self.solid_spin(slot, body),
            leg,
        }
    }

    /// The spin with which its surface is hit. Any other body is swept as it is turned at the end of
    /// the step.
    #[inline]
    pub fn solid_spin(&self, slot: usize, body: &BodySystem) -> Vec3 {
        if body.hittable && !body.is_ball {
            *self.spin.get(slot)
        } else {
            Vec3::ZERO
        }
    }

    /// Whether a meeting may give it a new path.
    pub fn can_give_way(&self, slot: usize) -> bool {
        *self.redirects.get(slot) < MOST_REDIRECTS && !self.is_stuck(slot)
    }
}

impl Bodies {
    /// Of two that touch, the one that keeps the record and then the other. A ship has no list of
    /// all the bullets in it.
    fn keeper_first(pair: [BodyRef; 2], program: &Program) -> [BodyRef; 2] {
        let rank = |body: BodyRef| (program.bodies[body.system].hittable, body.system);
        if rank(pair[0]) < rank(pair[1]) {
            pair
        } else {
            [pair[1], pair[0]]
        }
    }

    pub fn are_touching(&self, pair: [BodyRef; 2], program: &Program) -> bool {
        let [keeper, other] = Self::keeper_first(pair, program);
        self.stores[keeper.system]
            .touching_bodies
            .get(keeper.slot as usize)
            .contains(&other)
    }

    pub fn mark_met(&mut self, pair: [BodyRef; 2], program: &Program) {
        let [keeper, other] = Self::keeper_first(pair, program);
        self.stores[keeper.system]
            .touching_bodies
            .get_mut(keeper.slot as usize)
            .push(other);
    }

    /// Forgets the contacts of those that were apart as this step began. They must have been swept.
    pub(super) fn forget_parted(&mut self, program: &Program, clock: &Clock) {
        for system in self.active.iter() {
            let mut column = std::mem::take(&mut self.stores[system].touching_bodies);
            let moving = |body: BodyRef| {
                let slot = self.slot_of(body)?;
                Some(self.stores[body.system].moving_shape(
                    slot,
                    &program.bodies[body.system],
                    clock,
                ))
            };
            for (slot, others) in column
                .stored_mut()
                .iter_mut()
                .enumerate()
                .filter(|it| !it.1.is_empty())
            {
                let own = moving(self.stores[system].body_ref(system, slot));
                others.retain(|&mut other| {
                    own.zip(moving(other))
                        .is_some_and(|(own, other)| own.touches(&other, 0.0))
                });
            }
            self.stores[system].touching_bodies = column;
        }
    }
}

/// Looks among the bodies that it is shown for the first that one body meets on its last leg.
pub(super) struct MeetingSearch<'a> {
    bodies: &'a Bodies,
    program: &'a Program,
    plays: &'a Plays,
    clock: &'a Clock,
    body: BodyRef,
    pub own: MovingShape<'a>,
    /// Seconds into the step before which nothing counts.
    from: f32,
    first: Option<(f32, Meeting)>,
}

impl<'a> MeetingSearch<'a> {
    #[inline(always)]
    pub fn new(
        body: BodyRef,
        from: f32,
        bodies: &'a Bodies,
        (program, plays, clock): (&'a Program, &'a Plays, &'a Clock),
    ) -> Self {
        let own = bodies.stores[body.system].moving_shape(
            body.slot as usize,
            &program.bodies[body.system],
            clock,
        );
        Self {
            bodies,
            program,
            plays,
            clock,
            body,
            own,
            from: from.max(own.leg.span[0]),
            first: None,
        }
    }

    /// `other` must be alive, and have flown in this step.
    #[inline(never)]
    pub fn consider(&mut self, other: BodyRef) {
        let store = &self.bodies.stores[other.system];
        let slot = other.slot as usize;
        let moving = store.moving_shape(slot, &self.program.bodies[other.system], self.clock);
        let span = [
            self.from.max(moving.leg.span[0]),
            self.own.leg.span[1].min(moving.leg.span[1]),
        ];
        // Two that were both there in the step before have been searched for that time.
        let is_old =
            |body: BodyRef| !self.bodies.stores[body.system].has(body.slot as usize, flag::FRESH);
        let span = [
            if is_old(self.body) && is_old(other) {
                span[0].max(0.0)
            } else {
                span[0]
            },
            span[1],
        ];
        let Some(span) = (span[0] < span[1])
            .then(|| self.own.near_span(&moving, span))
            .flatten()
        else {
            return;
        };
        if self.first.is_some_and(|first| first.0 < span[0]) {
            return;
        }
        let pair = [self.body, other];
        let overlap = match self.response(pair) {
            Response::Ignore => return,
            Response::Overlap if self.bodies.are_touching(pair, self.program) => return,
            Response::Overlap => Overlap::Always,
            Response::Block => Overlap::IfClosing,
        };
        // Ties go by identity, so the order in which the others are shown never matters.
        if let Some((offset, hit)) = self.own.cast(&moving, span, overlap)
            && self
                .first
                .is_none_or(|(first, meeting)| (offset, other) < (first, meeting.other))
        {
            let meeting = Meeting {
                other,
                redirects: *store.redirects.get(slot),
                point: hit.point,
                normal: hit.normal,
                depth: hit.depth,
                passes: overlap == Overlap::Always,
            };
            self.first = Some((offset, meeting));
        }
    }

    fn response(&self, pair: [BodyRef; 2]) -> Response {
        let store = |body: BodyRef| &self.bodies.stores[body.system];
        let carrier = |body: BodyRef| store(body).carrier(body.slot as usize);
        // What is stuck hits nothing, but can be hit if it is `hittable`.
        let is_out = |[body, other]: [BodyRef; 2]| {
            carrier(body).is_some_and(|on| {
                !self.program.bodies[body.system].hittable
                    || on == Hittable::Body(other)
                    || carrier(other).is_some()
            })
        };
        if is_out(pair) || is_out([pair[1], pair[0]]) {
            return Response::Ignore;
        }
        let [own, other]: [FilterData<'_>; 2] = pair.map(|body| {
            store(body).records[body.slot as usize].filter_data(
                body.system,
                &self.program.bodies[body.system],
                self.plays,
            )
        });
        match own.response(&other) {
            Response::Block
                if !pair
                    .iter()
                    .any(|&body| store(body).can_give_way(body.slot as usize)) =>
            {
                Response::Ignore
            }
            response => response,
        }
    }

    pub fn proposal(&self) -> Option<Proposal> {
        let (offset, meeting) = self.first?;
        let redirects = *self.bodies.stores[self.body.system]
            .redirects
            .get(self.body.slot as usize);
        Some(Proposal {
            offset,
            body: self.body,
            outcome: Outcome::Meet(meeting),
            progress: Progress {
                redirects,
                ..Progress::default()
            },
        })
    }
}
