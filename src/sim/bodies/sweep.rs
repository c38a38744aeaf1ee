//! Sweeps all the bodies of a system, of either kind, through a step.

use glam::Vec3;
use rapier3d::prelude::{ColliderHandle, PhysicsWorld};

use super::store::Motion;
use super::{BodyStore, Outcome, Proposal, flag};
use crate::collision::{ColliderMotions, Obstacles, Surfaces, impact_speed};
use crate::math::{Clock, WORLD_RADIUS, with_simd};
use crate::program::{BodySystem, Program};
use crate::sim::plays::Plays;
use crate::workers::Workers;

const BLOCK: usize = 2048;

/// A body's allowance of hits in one step; see [`Proposal::spent`]. It stays put once that is used up.
const ALLOWANCE: u32 = 1024;

/// What one block of bodies ran into, what they stopped touching, and which came on their bearings.
#[derive(Clone, Debug, Default)]
pub(crate) struct SweepOutput {
    pub proposals: Vec<Proposal>,
    pub parted: Vec<(u32, ColliderHandle)>,
    pub aligned: Vec<u32>,
}

/// All outside a store that its bodies read as they move.
#[derive(Clone, Copy)]
pub(crate) struct WorldView<'a> {
    pub world: &'a PhysicsWorld,
    pub program: &'a Program,
    pub surfaces: &'a Surfaces,
    pub plays: &'a Plays,
    pub clock: &'a Clock,
}

impl<'a> WorldView<'a> {
    pub fn obstacles(&self, motions: &'a ColliderMotions, store: &'a BodyStore) -> Obstacles<'a> {
        let &Self { world, program, surfaces, clock, .. } = self;
        Obstacles { world, program, surfaces, motions, clock, grid: &store.grid }
    }
}

/// Sweeps single bodies of one system. Their [`Motion`]s are passed in, and are not to be read from `store`.
pub(crate) struct Sweeper<'a> {
    pub store: &'a BodyStore,
    pub system: u32,
    pub body: &'a BodySystem,
    pub obstacles: Obstacles<'a>,
    pub plays: &'a Plays,
    /// At scale 1.
    pub accel: Vec3,
}

impl BodyStore {
    /// Readies the search for colliders, for bodies that look `ahead` seconds of travel and `margin` metres.
    pub fn prepare_search(
        &mut self,
        system: u32,
        scenery: &WorldView<'_>,
        motions: &mut ColliderMotions,
        ahead: f32,
        margin: f32,
    ) {
        let (body, count) = (&scenery.program.bodies[system as usize], self.counts.alive as usize);
        let reach = || {
            let sample = (0..self.end)
                .step_by(self.end / 64 + 1)
                .filter(|&slot| self.flags[slot] != 0)
                .map(|slot| &self.motion[slot]);
            let reach = |motion: &Motion| {
                0.55 * ahead * motion.velocity.abs().max_element() + 1.1 * (body.radius + margin) * motion.scale
            };
            sample.map(reach).fold(0.0, f32::max) + 0.01
        };
        let own_system = (self.is_rigid && !body.hits_own).then_some((system, count.saturating_sub(self.missing)));
        Obstacles::prepare((scenery.world, scenery.surfaces), motions, &mut self.grid, own_system, count, reach);
    }

    /// Moves each body to the end of the step, or to the first thing that happens to it, which is proposed.
    pub fn sweep(
        &mut self,
        system: u32,
        scenery: &WorldView<'_>,
        motions: &mut ColliderMotions,
        workers: &Workers,
        mut propose: impl FnMut(Proposal),
    ) {
        if !self.is_rigid {
            self.turn(&scenery.program.bodies[system as usize], scenery.clock, workers);
        }
        self.prepare_search(system, scenery, motions, scenery.clock.dt, 0.0);
        self.nearby.forget();
        let (mut motion, mut output) = (std::mem::take(&mut self.motion), std::mem::take(&mut self.output));
        let sweeper = Sweeper::new(self, system, scenery, motions);
        let used =
            workers.each_block((&mut motion[..], self.lanes_end()), BLOCK, &mut output, |first, motion, output| {
                output.proposals.reserve(motion.len() / 16);
                if sweeper.store.is_rigid {
                    sweeper.sweep_rigid_block(first, motion, output)
                } else {
                    with_simd!(simd => sweeper.sweep_block(simd, first, motion, output))
                }
            });
        self.motion = motion;
        for block in used {
            self.take_notes(block, &mut propose);
        }
        self.output = output;
    }

    /// Carries on the sweep of a body from a proposal that has been dealt with. With `stays`, it goes no farther.
    pub fn resume(
        &mut self,
        after: &Proposal,
        stays: bool,
        scenery: &WorldView<'_>,
        motions: &ColliderMotions,
        mut propose: impl FnMut(Proposal),
    ) {
        let slot = after.slot as usize;
        let (mut motion, mut output) = (self.motion[slot], self.output.pop().unwrap_or_default());
        let sweeper = Sweeper::new(self, after.system, scenery, motions);
        let next = if stays || after.spent >= ALLOWANCE {
            sweeper.finish(&motion)
        } else if self.is_rigid {
            sweeper.sweep_rigid(slot, &motion, Some(after.offset), &mut output)
        } else {
            sweeper.sweep(slot, &mut motion, after.offset, &mut output)
        };
        let next = next.map(|(offset, outcome)| (offset.max(after.offset), outcome));
        output.proposals.extend(sweeper.proposal(slot, next).map(|next| Proposal { spent: after.spent + 1, ..next }));
        self.motion[slot] = motion;
        if !self.is_rigid {
            self.set(slot, flag::HALTED, false);
        }
        self.nearby.note_change(after.slot);
        self.take_notes(&mut output, &mut propose);
        self.output.push(output);
    }

    fn take_notes(&mut self, output: &mut SweepOutput, propose: &mut impl FnMut(Proposal)) {
        output.parted.drain(..).for_each(|(slot, collider)| self.let_go(slot as usize, collider));
        for proposal in output.proposals.drain(..) {
            // Either way it is resumed or ended in this step, which clears the flag.
            if !self.is_rigid {
                self.set(proposal.slot as usize, flag::HALTED, true);
                self.halted_at.set(proposal.slot as usize, proposal.offset);
            }
            propose(proposal);
        }
    }
}

impl<'a> Sweeper<'a> {
    fn new(store: &'a BodyStore, system: u32, scenery: &WorldView<'a>, motions: &'a ColliderMotions) -> Self {
        let body = &scenery.program.bodies[system as usize];
        let accel = body.system.steady_accel(scenery.world.gravity);
        Self { store, system, body, obstacles: scenery.obstacles(motions, store), plays: scenery.plays, accel }
    }

    #[inline]
    pub fn proposal(&self, slot: usize, found: Option<(f32, Outcome)>) -> Option<Proposal> {
        let (system, slot) = (self.system, slot as u32);
        found.map(|(offset, outcome)| Proposal {
            offset,
            system,
            slot,
            serial: self.store.records[slot as usize].serial,
            outcome,
            spent: 0,
        })
    }

    /// The closing speed over which meeting what it already touches is a new impact, and not being pressed on it.
    pub fn impact_speed(&self, scale: f32) -> f32 {
        let thrust = self.body.guidance.as_ref().map_or(0.0, |guidance| guidance.def.max_accel);
        impact_speed(
            (self.accel.length() + self.body.system.forces.strongest + thrust) * scale,
            self.obstacles.clock.dt,
        )
    }

    /// Seconds into the step at which its path ends.
    #[inline]
    pub fn path_end(&self, motion: &Motion) -> f32 {
        let clock = self.obstacles.clock;
        if motion.ends_at <= clock.end { clock.offset(motion.ends_at) } else { clock.dt }
    }

    /// What ends a body that has come to the end of its path, if anything.
    #[inline]
    pub fn finish(&self, motion: &Motion) -> Option<(f32, Outcome)> {
        let in_bounds = motion.position.length_squared() <= WORLD_RADIUS * WORLD_RADIUS;
        if motion.ends_at <= self.obstacles.clock.end {
            Some((self.path_end(motion), Outcome::Timeout))
        } else {
            (!in_bounds).then_some((self.obstacles.clock.dt, Outcome::OutOfBounds))
        }
    }

    /// The share of a leg at which a guided body first comes within `reach` of its target.
    #[inline]
    pub fn reaches(&self, slot: usize, scale: f32, start: Vec3, travel: Vec3, [from, to]: [f32; 2]) -> Option<f32> {
        let guidance = self.body.guidance.as_ref().filter(|_| self.store.has(slot, flag::SEEKING))?;
        let (target, velocity) = self.store.steering.get(slot).target()?;
        let (offset, along) = (start - (target + velocity * from), travel - velocity * (to - from));
        let reach = guidance.def.reach * scale;
        if offset.length_squared() <= reach * reach {
            return Some(0.0);
        }
        let nearest = -offset.dot(along) / along.length_squared();
        let room = reach * reach - (offset + along * nearest).length_squared();
        let share = nearest - (room / along.length_squared()).sqrt();
        (nearest > 0.0 && share <= 1.0).then_some(share.max(0.0))
    }
}
