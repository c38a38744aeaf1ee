//! Runs delayed and lasting actions, along the paths of the sites that they follow.

use super::actions::is_in_scope;
use super::{SimState, Step};
use crate::program::{ActionId, Op, ParticleRef, Program};
use crate::sim::bodies::flag;
use crate::sim::emit::{Repeats, Timer};
use crate::sim::plays::{ActionContext, AnchorId, Follows, Scope};

/// Keeps the stack shallow, however long a chain of `Local` sprites is. Anchors are mostly taken oldest first anyway.
const MOST_CARRIERS: u32 = 16;

/// When in a step a timer runs. Each has its own list, so decoration never changes the order of the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TimerPhase {
    /// At the host's sites, and at those that stay put: before physics, so that a shot can hit in its first step.
    Early,
    /// On bodies, once they have moved.
    OnBodies,
    /// Sprites and sounds, once everything has moved.
    Decoration,
}

impl SimState {
    fn stage_of(&self, program: &Program, action: ActionId, context: &ActionContext) -> TimerPhase {
        if program.action(action).is_decoration || context.is_decoration {
            TimerPhase::Decoration
        } else if context.anchor.is_some_and(|anchor| !matches!(self.anchors[anchor].follows, Follows::Host(_))) {
            TimerPhase::OnBodies
        } else {
            TimerPhase::Early
        }
    }

    pub fn add_timer(&mut self, program: &Program, action: ActionId, context: &ActionContext, repeats: Repeats) {
        self.plays.hold(context.play);
        self.anchors.hold(context.anchor);
        let stage = self.stage_of(program, action, context);
        self.timers[stage as usize].push(Timer { action, key: program.action(action).key, context: *context, repeats });
    }

    /// Points each timer at its action in a reloaded program, or drops it if that is gone.
    pub fn relink_timers(&mut self, program: &Program) {
        for timer in std::mem::take(&mut self.timers).into_iter().flat_map(|list| list.timers) {
            if let Some(action) =
                program.find_action(timer.key).filter(|&id| is_in_scope(program.action(id), timer.context.scope))
            {
                self.add_timer(program, action, &timer.context, timer.repeats);
            }
            self.plays.release(timer.context.play);
            self.anchors.release(timer.context.anchor);
        }
    }

    pub fn finish_timers(&mut self) {
        for list in &mut self.timers {
            list.finish_step(|timer| {
                self.plays.release(timer.context.play);
                self.anchors.release(timer.context.anchor);
            });
        }
    }
}

impl Step<'_> {
    pub(super) fn schedule(&mut self, id: ActionId, context: &ActionContext) {
        let (state, delay) = (&mut *self.state, self.program.action(id).timing.delay);
        let stage = state.stage_of(self.program, id, context);
        state.budget.spend(stage == TimerPhase::Decoration, 1);
        if state.timers[stage as usize].timers.len() >= state.budget.max_emitters {
            state.budget.dropped_emitters += 1;
        } else {
            state.add_timer(self.program, id, context, Repeats::new(context.time + delay, delay == 0.0));
        }
    }

    /// Runs the timers of a stage that have not yet run in this step. Returns whether there were any.
    pub fn run_timers(&mut self, stage: TimerPhase) -> bool {
        let mut any = false;
        while let Some(index) = self.state.timers[stage as usize].next_awake(&self.state.clock) {
            let mut timer = self.state.timers[stage as usize].timers[index];
            let wake = self.run_timer(&mut timer, stage);
            let list = &mut self.state.timers[stage as usize];
            list.timers[index].repeats = timer.repeats;
            match wake {
                Some(wake) => list.wake[index] = wake,
                None => list.over.push(index),
            }
            any = true;
        }
        any
    }

    /// Lists the delayed actions on bodies that are due in this step, latest first, with their times.
    pub(super) fn list_fuses(&self, fuses: &mut Vec<(f64, usize)>) {
        let timers = self.state.timers[TimerPhase::OnBodies as usize].timers.iter().zip(0..);
        let once = timers.filter(|(timer, _)| !self.program.action(timer.action).timing.is_lasting());
        fuses.extend(once.filter_map(|(timer, index)| {
            Some((timer.repeats.due(&self.program.action(timer.action).timing, None, &self.state.clock)?, index))
        }));
        fuses.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(b.1.cmp(&a.1)));
    }

    /// Runs one of those in its turn among the hits, so that a body whose fuse has run out hits nothing more.
    pub(super) fn run_fuse(&mut self, (time, index): (f64, usize)) {
        let Timer { action, context, .. } = self.state.timers[TimerPhase::OnBodies as usize].timers[index];
        let Some(Follows::Particle(body)) = context.anchor.map(|id| self.state.anchors[id].follows) else { return };
        let Some(slot) = self.state.row_of(body).filter(|_| !self.state.budget.is_spent(false)) else { return };
        let (store, clock, action) =
            (&self.state.bodies[body.system as usize], &self.state.clock, self.program.action(action));
        let time = time.max(clock.start - f64::from(clock.dt));
        let site = store.site(
            slot,
            &self.program.bodies[body.system as usize],
            store.position_at(slot, time, clock),
            (clock.end - time) as f32,
        );
        let context = ActionContext { site, time, target: store.target_at(slot, time, clock), ..context };
        self.state.timers[TimerPhase::OnBodies as usize].timers[index].repeats.made = 1;
        self.perform(action, &context, context.key.with(action.key.0).with(0));
        self.run_waiting(false);
    }

    /// Makes the repeats that fall in this step, and returns when the timer is next needed.
    fn run_timer(&mut self, Timer { action, context, repeats, .. }: &mut Timer, stage: TimerPhase) -> Option<f64> {
        let (action, clock, is_decoration) =
            (self.program.action(*action), self.state.clock, stage == TimerPhase::Decoration);
        let (timing, play, anchor_id) = (&action.timing, &self.state.plays[context.play], context.anchor);
        // One that stays put outlasts a stop, but not one that was dimmed to nothing and so would never end.
        let is_abandoned = anchor_id.is_none()
            && timing.is_lasting()
            && play.intensity == 0.0
            && self.state.anchors[play.anchor].ends_at < f64::INFINITY;
        if play.is_killed || is_abandoned {
            return None;
        }
        let (intensity, density, tint) = (f64::from(play.intensity), 1.0 / f64::from(play.scale), play.tint);
        anchor_id.into_iter().for_each(|id| self.follow(id));
        let anchor = anchor_id.map(|id| &self.state.anchors[id]);
        repeats.prepare(timing, anchor, intensity, density, &clock);
        if let Some(anchor) = anchor {
            context.target = anchor.target;
            context.tint = if matches!(anchor.follows, Follows::Host(_)) { tint } else { context.tint };
        }
        if let (Scope::OnlySprites, Op::Spawn(system, _), true) = (context.scope, &action.op, timing.is_lasting()) {
            // A prewarm need not make sprites that would be gone by now and leave nothing behind.
            let system = self.program.system(false, system.index);
            if let Some(lifetime) = system.lifetime.filter(|_| !system.has_rules) {
                repeats.skip_until(timing, clock.start - f64::from(lifetime.max));
            }
        }

        let key = context.key.with(action.key.0);
        while let Some(time) = repeats.due(timing, anchor_id.map(|id| &self.state.anchors[id]), &clock) {
            if self.state.budget.is_spent(is_decoration) {
                // What runs only once can wait for the next step. Repeats cannot, or they would pile up.
                if timing.is_lasting() {
                    let last = repeats.last_moment(timing, anchor_id.map(|id| &self.state.anchors[id]));
                    self.state.budget.drop_actions(repeats.skip_until(timing, clock.end.min(last + 2e-9)));
                }
                break;
            }
            // Bodies catch up by one step at most.
            context.time = if is_decoration { time } else { time.max(clock.start - f64::from(clock.dt)) };
            context.site = anchor_id.map_or(context.site, |id| self.state.anchors[id].site_at(time));
            self.perform(action, context, key.with(repeats.made));
            repeats.made += 1;
            if !action.is_decoration {
                // It may have destroyed what it follows.
                anchor_id.into_iter().for_each(|id| self.follow(id));
            }
        }
        repeats.wake_time(timing, anchor_id.map(|id| &self.state.anchors[id]), &clock)
    }

    /// Brings an anchor up to date with the particle that it follows, which must have moved in this step.
    #[inline]
    pub fn follow(&mut self, id: AnchorId) {
        self.follow_chain(id, MOST_CARRIERS);
    }

    /// A `Local` sprite moves with its own anchor, so up to `carriers` of those are brought up to date first.
    fn follow_chain(&mut self, id: AnchorId, carriers: u32) {
        let (clock, mut carried) = (self.state.clock, None);
        if let Follows::Particle(sprite @ ParticleRef { is_body: false, .. }) = self.state.anchors[id].follows
            && let Some(row) = self.state.row_of(sprite)
            && let Some(carrier) = self.state.sprites[sprite.system as usize].carrier(row)
        {
            if carriers > 0 && self.state.anchors[carrier].moved_in != clock.step {
                self.follow_chain(carrier, carriers - 1);
            }
            carried = Some(self.state.sprites[sprite.system as usize].carried_site(row, &self.state.anchors, &clock));
        }
        let state = &mut *self.state;
        let anchor = &mut state.anchors[id];
        let (Follows::Particle(particle) | Follows::Aligned(particle)) = anchor.follows else { return };
        if anchor.ends_at < f64::INFINITY {
            return;
        }
        let (slot, system) = (particle.slot as usize, particle.system as usize);
        // Its site, and when it ended.
        let found = if particle.is_body {
            let store = &state.bodies[system];
            if store.is_alive(particle.slot, particle.serial) && store.has(slot, flag::LATE) {
                return;
            }
            store.holds(particle.slot, particle.serial).then(|| {
                let ended = if store.has(slot, flag::ALIVE) { f64::INFINITY } else { store.motion[slot].ends_at };
                if matches!(anchor.follows, Follows::Aligned(_)) {
                    anchor.ends_at = store.unaligned_at(slot, &clock).unwrap_or(f64::INFINITY);
                }
                anchor.target = store.target_at(slot, clock.end, &clock);
                (store.site(slot, &self.program.bodies[system], store.motion[slot].position, 0.0), ended)
            })
        } else {
            let store = &state.sprites[system];
            store.row_of(particle.slot, particle.serial).and_then(|row| {
                Some((carried.unwrap_or_else(|| store.site(row)), store.identity.get(row).as_ref()?.ended_at))
            })
        };
        let (site, ended) = found.unwrap_or(anchor.to);
        if anchor.moved_in != clock.step {
            anchor.extend(site, ended.min(clock.end).max(anchor.to.1), clock.step);
        }
        anchor.ends_at = anchor.ends_at.min(ended);
    }
}
