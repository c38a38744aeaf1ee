//! Steers and sweeps the bodies, and then takes what they ran into in order of time.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::state::scenery;
use super::{Step, TimerPhase};
use crate::defs::{Cause, Trigger};
use crate::math::prefetch_whole;
use crate::program::ParticleRef;
use crate::sim::EventKind;
use crate::sim::bodies::{Outcome, Proposal};
use crate::sim::steering::Targets;

/// Proposals, by time, then system, then birth.
#[derive(Clone, Debug, Default)]
pub(crate) struct ProposalQueue {
    proposals: Vec<Proposal>,
    /// Each is the order, above the index of the proposal. Those of the sweeps are sorted once, with the first at the
    /// end, which is quicker than a heap. Those that follow from them wait in `later`.
    swept: Vec<Reverse<u128>>,
    later: BinaryHeap<Reverse<u128>>,
    missing: Vec<(ParticleRef, Cause)>,
    fuses: Vec<(f64, usize)>,
}

impl ProposalQueue {
    #[inline]
    fn add(&mut self, proposal: Proposal) {
        let order = self.keep(proposal);
        self.swept.push(order);
    }

    /// Adds one while the agenda is being run.
    #[inline]
    fn add_later(&mut self, proposal: Proposal) {
        let order = self.keep(proposal);
        self.later.push(order);
    }

    #[inline]
    fn keep(&mut self, proposal: Proposal) -> Reverse<u128> {
        // Floats that are not negative are in the same order as their bits.
        let time = u128::from((proposal.offset.max(0.0) + 0.0).to_bits());
        let (system, serial) = (u128::from(proposal.system & 0xff_ffff), u128::from(proposal.serial & 0xff_ffff_ffff));
        self.proposals.push(proposal);
        Reverse(time << 96 | system << 72 | serial << 32 | (self.proposals.len() - 1) as u128)
    }

    #[inline]
    fn next(&mut self) -> Option<Proposal> {
        let next = if self.later.peek() > self.swept.last() { self.later.pop() } else { self.swept.pop() };
        if next.is_none() {
            self.proposals.clear();
        }
        next.map(|Reverse(order)| self.proposals[order as u32 as usize])
    }

    /// The proposal of the sweeps that is this many after the next.
    #[inline]
    fn ahead(&self, count: usize) -> Option<&Proposal> {
        let Reverse(order) = self.swept.get(self.swept.len().wrapping_sub(count + 1))?;
        self.proposals.get(*order as u32 as usize)
    }
}

impl Step<'_> {
    /// Takes up what rapier or the host has done to `Rigid` bodies.
    pub fn read_rigid_bodies(&mut self) {
        let state = &mut *self.state;
        for &system in &state.busy_bodies.0 {
            if state.bodies[system as usize].is_rigid {
                state.bodies[system as usize].read_world(system, self.world, &mut state.agenda.missing);
            }
        }
    }

    /// Ends the `Rigid` bodies that were found to be gone from rapier.
    pub fn end_missing_bodies(&mut self) {
        while let Some((body, cause)) = self.state.agenda.missing.pop() {
            self.end(body, self.state.clock.start, cause, None);
        }
    }

    pub fn note_what_moved(&mut self) {
        let state = &mut *self.state;
        state.motions.note_ends(self.world, &state.surfaces, state.clock.dt);
        for store in
            state.busy_bodies.0.iter().map(|&system| &state.bodies[system as usize]).filter(|store| store.is_rigid)
        {
            store.note_movement(&mut state.motions, &state.clock);
        }
    }

    /// Runs the timers that are not decoration, and all that they set off.
    pub fn run_gameplay(&mut self) {
        loop {
            let ran = self.run_waiting(false)
                | self.run_timers(TimerPhase::Early)
                | (self.state.has_swept && self.run_timers(TimerPhase::OnBodies));
            if !ran {
                break;
            }
        }
    }

    pub fn choose_targets(&mut self) {
        self.each_body_system(|step, system| {
            let mut lost = std::mem::take(&mut step.state.scratch);
            lost.clear();
            let targets = Targets { scenery: scenery!(step), host: &step.state.targets };
            targets.choose(system, &mut step.state.bodies, &mut step.state.candidates, &mut lost);
            lost.iter()
                .for_each(|&slot| step.end_body(system, slot as usize, step.state.clock.start, Cause::Lost, None));
            step.state.scratch = lost;
        });
        self.run_gameplay();
    }

    pub fn steer_bodies(&mut self) {
        self.each_body_system(|step, system| {
            let (store, body) = (&mut step.state.bodies[system as usize], &step.program.bodies[system as usize]);
            store.apply_forces(body, &step.state.clock);
            store.steer(system, &scenery!(step), &mut step.state.motions, step.workers, |aligned| {
                step.state.agenda.add(aligned)
            });
            if store.is_rigid {
                store.write_world(body, &step.state.clock, step.world);
            }
        });
    }

    pub fn sweep_bodies(&mut self) {
        self.each_body_system(|step, system| {
            let store = &mut step.state.bodies[system as usize];
            store.sweep(system, &scenery!(step), &mut step.state.motions, step.workers, |proposal| {
                step.state.agenda.add(proposal)
            });
        });
        self.state.has_swept = true;
    }

    pub fn run_agenda(&mut self) {
        self.run_waiting(false);
        let mut fuses = std::mem::take(&mut self.state.agenda.fuses);
        self.list_fuses(&mut fuses);
        self.state.agenda.swept.sort_unstable();
        while let Some(mut proposal) = self.state.agenda.next() {
            // In order of time, they are all over memory.
            prefetch_whole(self.state.agenda.ahead(8));
            if let Some(soon) = self.state.agenda.ahead(3) {
                self.state.bodies[soon.system as usize].prefetch(soon.slot as usize);
            }
            let time = self.state.clock.time_at(proposal.offset);
            while let Some(fuse) = fuses.pop_if(|fuse| fuse.0 < time) {
                self.run_fuse(fuse);
            }
            let Proposal { system, slot, serial, .. } = proposal;
            let particle = ParticleRef { is_body: true, system, slot, serial };
            if self.state.row_of(particle).is_none() {
                continue;
            }
            let stays = self.deal_with(&mut proposal, particle);
            self.run_waiting(false);
            if self.state.row_of(particle).is_some() && !matches!(proposal.outcome, Outcome::Aligned) {
                let store = &mut self.state.bodies[system as usize];
                store.resume(&proposal, stays, &scenery!(self), &self.state.motions, |next| {
                    self.state.agenda.add_later(next)
                });
            }
        }
        // The rest run with the other timers.
        fuses.clear();
        self.state.agenda.fuses = fuses;
    }

    /// Returns true if the body is to go no farther in this step.
    fn deal_with(&mut self, proposal: &mut Proposal, particle: ParticleRef) -> bool {
        let (id, time) = (self.program.id_of(particle), self.state.clock.time_at(proposal.offset));
        match proposal.outcome {
            Outcome::Hit(impact) => return self.impact(proposal, particle, &impact),
            Outcome::Reach => {
                self.state.bodies[particle.system as usize].mark_reached(particle.slot as usize);
                self.raise(Trigger::Reach, EventKind::Reach { particle: id }, particle, time);
            }
            Outcome::Aligned => self.raise(Trigger::Aligned, EventKind::Aligned { particle: id }, particle, time),
            Outcome::Timeout => {
                // Exact, so that a chain of lifetimes does not drift with the rounding of offsets.
                let time = self.state.bodies[particle.system as usize].motion[particle.slot as usize].ends_at;
                self.raise(
                    Trigger::Timeout,
                    EventKind::Timeout { particle: id },
                    particle,
                    time.max(self.state.clock.start),
                );
                self.end(particle, time, Cause::Timeout, None);
            }
            Outcome::OutOfBounds => self.end(particle, time, Cause::Bounds, None),
        }
        false
    }

    fn raise(&mut self, trigger: Trigger, kind: EventKind, particle: ParticleRef, time: f64) {
        let (store, slot, clock) =
            (&self.state.bodies[particle.system as usize], particle.slot as usize, &self.state.clock);
        let (position, velocity) = (store.position_at(slot, time, clock), store.motion[slot].velocity);
        let body = &self.program.bodies[particle.system as usize];
        let site =
            self.has_rules(particle, trigger).then(|| store.site(slot, body, position, (clock.end - time) as f32));
        self.state.report(kind, time, position, velocity, store.records[slot].play);
        if let Some(site) = site {
            let mut event = self.event(trigger, particle, slot, site, time);
            self.run_rules(&mut event);
        }
    }
}
