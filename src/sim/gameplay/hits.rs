//! Takes what the bodies ran into, in order of time, and raises its events.

use super::GameplayRules;
use super::impact::ImpactSolver;
use crate::collision::ColliderMotions;
use crate::defs::{Cause, Trigger};
use crate::math::prefetch_whole;
use crate::program::BodyRef;
use crate::sim::bodies::{
    Contact, Impact, Outcome, Progress, Proposal, ProposalQueue, SweepScratch, resume_sweep,
};
use crate::sim::emit::Timer;
use crate::sim::events::EventKind;
use crate::sim::plays::{ActionContext, Follows};
use crate::sim::rules::{RuleEnv, TimerPhase, perform, run_pending, run_rules};
use crate::sim::world_view::WorldView;

/// What taking the hits needs beyond the rules.
pub(crate) struct Hits<'a> {
    pub queue: &'a mut ProposalQueue,
    pub motions: &'a mut ColliderMotions,
    pub sweeps: &'a mut SweepScratch,
    /// Only a list to work in.
    pub fuses: &'a mut Vec<(f64, usize)>,
}

pub(crate) fn run_proposals(
    rules: &mut GameplayRules<'_>,
    Hits {
        queue,
        motions,
        sweeps,
        fuses,
    }: Hits<'_>,
) {
    let RuleEnv { program, clock, .. } = rules.env;
    run_pending(rules);
    list_fuses(rules, fuses);
    queue.sort();
    while let Some(mut proposal) = queue.pop() {
        rules.scheduler.budget.count_hit();
        // In order of time they are all over memory, so it is asked for early.
        prefetch_whole(queue.ahead(8));
        if let Some(Proposal { body, .. }) = queue.ahead(3) {
            rules.bodies.stores[body.system].prefetch(body.slot as usize);
        }
        let time = clock.time_at(proposal.offset);
        while let Some(fuse) = fuses.pop_if(|fuse| fuse.0 < time) {
            run_fuse(rules, fuse);
        }
        let body = proposal.body;
        let Some(slot) = rules.bodies.slot_of(body) else {
            continue;
        };
        let is_void =
            *rules.bodies.stores[body.system].redirects.get(slot) != proposal.progress.redirects;
        if is_void && !matches!(proposal.outcome, Outcome::Aligned) {
            continue;
        }
        let struck = deal_with(rules, &mut proposal, motions);
        run_pending(rules);
        let met = match proposal.outcome {
            Outcome::Aligned
            | Outcome::Hit(Impact {
                is_on_the_way: true,
                ..
            }) => continue,
            Outcome::Hit(impact) => Some(impact.collider),
            Outcome::Reach | Outcome::Timeout | Outcome::OutOfBounds => None,
        };
        for (body, progress) in [(body, proposal.progress)].into_iter().chain(struck) {
            let Some(slot) = rules.bodies.slot_of(body) else {
                continue;
            };
            let view = WorldView {
                world: rules.world,
                program,
                surfaces: rules.surfaces,
                plays: rules.env.plays,
                clock,
            };
            let store = &mut rules.bodies.stores[body.system];
            let start = (store.motion[slot].position, proposal.offset);
            resume_sweep(
                store,
                body,
                (proposal.offset, progress),
                met,
                &view,
                motions,
                sweeps,
                queue,
            );
            if store.is_rigid && progress.coasts {
                store.publish_path(slot, start, clock, rules.world, motions);
            }
            rules.scratch.area.note_moved(body);
        }
    }
    // Those that come after the last hit run with the other timers.
    fuses.clear();
}

/// Returns another body that has been given a new path, with its progress.
fn deal_with(
    rules: &mut GameplayRules<'_>,
    proposal: &mut Proposal,
    motions: &mut ColliderMotions,
) -> Option<(BodyRef, Progress)> {
    let body = proposal.body;
    let particle = rules.env.program.id_of(body);
    let time = rules.env.clock.time_at(proposal.offset);
    match proposal.outcome {
        Outcome::Hit(impact) => return hit(rules, proposal, &impact, motions),
        Outcome::Reach => {
            rules.bodies.stores[body.system].mark_reached(body.slot as usize);
            raise(
                rules,
                Trigger::Reach,
                EventKind::Reach { particle },
                body,
                time,
            );
        }
        Outcome::Aligned => raise(
            rules,
            Trigger::Aligned,
            EventKind::Aligned { particle },
            body,
            time,
        ),
        Outcome::Timeout => {
            // The exact time is used, so that a chain of lifetimes does not drift with the rounding
            // of offsets.
            let time = rules.bodies.stores[body.system].motion[body.slot as usize].ends_at;
            raise(
                rules,
                Trigger::Timeout,
                EventKind::Timeout { particle },
                body,
                time.max(rules.env.clock.start),
            );
            rules.end(body, time, Cause::Timeout, None);
        }
        Outcome::OutOfBounds => rules.end(body, time, Cause::Bounds, None),
    }
    None
}

/// Gives the impulse, and then raises the events and runs the rules of both sides.
fn hit(
    rules: &mut GameplayRules<'_>,
    proposal: &mut Proposal,
    impact: &Impact,
    motions: &mut ColliderMotions,
) -> Option<(BodyRef, Progress)> {
    let RuleEnv { program, clock, .. } = rules.env;
    let mut solver = ImpactSolver {
        program,
        clock,
        plays: rules.env.plays,
        surfaces: rules.surfaces,
        world: rules.world,
        bodies: rules.bodies,
        motions,
    };
    let solved = solver.solve(proposal, impact)?;
    // Both sides are told before either's rules run, since those may end the other.
    let mut events = [None, None];
    for (event, side) in events.iter_mut().zip(&solved.reports) {
        if let Some((body, collision)) = side {
            let lineage =
                rules.bodies.stores[body.system].lineage(body.slot as usize, collision.time, clock);
            *event =
                rules
                    .env
                    .report_collision((*body).into(), &lineage, collision, rules.surfaces);
        }
    }
    events
        .iter_mut()
        .flatten()
        .for_each(|event| run_rules(rules, event));
    let body = proposal.body;
    if impact.contact == Contact::Parting {
        rules.bodies.stores[body.system].let_go(body.slot as usize, impact.collider);
    } else {
        rules
            .bodies
            .mark_touching(body, impact.collider, solved.other_body);
    }
    solved.other_body.zip(solved.other_progress)
}

fn raise(
    rules: &mut GameplayRules<'_>,
    trigger: Trigger,
    kind: EventKind,
    particle: BodyRef,
    time: f64,
) {
    let RuleEnv { program, clock, .. } = rules.env;
    let store = &rules.bodies.stores[particle.system];
    let body = &program.bodies[particle.system];
    let slot = particle.slot as usize;
    let position = store.position_at(slot, time, clock);
    rules.env.report(
        kind,
        time,
        position,
        store.motion[slot].velocity,
        store.records[slot].play,
    );
    if !body.system.rules(trigger).is_empty() {
        let site = store.site(slot, body, position, (clock.end - time) as f32);
        let mut event = rules.env.trigger_event(
            trigger,
            particle.into(),
            &store.lineage(slot, time, clock),
            site,
            time,
        );
        run_rules(rules, &mut event);
    }
}

/// Lists the time and index of each fuse that is due in this step, latest first. A fuse is a
/// delayed action on a body.
fn list_fuses(rules: &mut GameplayRules<'_>, fuses: &mut Vec<(f64, usize)>) {
    for (index, timer) in rules
        .scheduler
        .timers(TimerPhase::AfterMoving)
        .timers
        .iter()
        .enumerate()
    {
        let timing = &rules.env.program.action(timer.action).timing;
        if !timing.is_lasting()
            && let Some(time) = timer.repeats.due(timing, None, rules.env.clock)
        {
            fuses.push((time, index));
        }
    }
    fuses.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(b.1.cmp(&a.1)));
}

/// Runs a fuse in its turn among the hits, so that a body whose fuse has run out hits nothing more.
fn run_fuse(rules: &mut GameplayRules<'_>, (time, index): (f64, usize)) {
    let RuleEnv { program, clock, .. } = rules.env;
    let Timer {
        action, context, ..
    } = rules.scheduler.timers(TimerPhase::AfterMoving).timers[index];
    let Some(Follows::Body(body)) = context.anchor.map(|id| rules.env.plays.anchors[id].follows)
    else {
        return;
    };
    let Some(slot) = rules
        .bodies
        .slot_of(body)
        .filter(|_| !rules.scheduler.budget.is_spent())
    else {
        return;
    };
    let store = &rules.bodies.stores[body.system];
    let time = time.max(clock.previous_start());
    let position = store.position_at(slot, time, clock);
    let site = store.site(
        slot,
        &program.bodies[body.system],
        position,
        (clock.end - time) as f32,
    );
    let context = ActionContext {
        site,
        time,
        target: store.steering.get(slot).target_at(time, clock),
        ..context
    };
    rules.scheduler.timers(TimerPhase::AfterMoving).timers[index]
        .repeats
        .made = 1;
    let action = program.action(action);
    perform(
        rules,
        action,
        &context,
        context.key.with(action.key.0).with(0),
    );
    run_pending(rules);
}
