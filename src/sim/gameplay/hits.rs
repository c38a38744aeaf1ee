//! Takes what the bodies ran into, in order of time, and raises its events.

use rapier3d::prelude::ColliderHandle;

use super::impact::ImpactSolver;
use super::orders::steers;
use super::{GameplayRules, run_due};
use crate::collision::{ColliderMotions, Hittable, Thing};
use crate::defs::{Cause, Trigger};
use crate::math::{Canonical, Untied, prefetch_whole};
use crate::program::BodyRef;
use crate::sim::bodies::{
    Carriers, Contact, Impact, MeetingView, Outcome, Progress, Proposal, ProposalQueue,
    SweepScratch, resume_sweep,
};
use crate::sim::emit::Timer;
use crate::sim::events::EventKind;
use crate::sim::plays::{ActionContext, Follows, TargetRef};
use crate::sim::rules::{Collision, RuleEnv, TimerPhase, perform, run_pending, run_rules};
use crate::sim::world_view::WorldView;

/// What taking the hits needs beyond the rules.
pub(crate) struct Hits<'a> {
    pub queue: &'a mut ProposalQueue,
    pub motions: &'a mut ColliderMotions,
    pub sweeps: &'a mut SweepScratch,
    /// Only a list to work in.
    pub fuses: &'a mut Vec<(f64, usize)>,
}

/// Takes the hits, and runs the timers that follow bodies. Either may give a body a new path for the
/// rest of the step, with more hits along it.
pub(crate) fn run_hits(rules: &mut GameplayRules<'_>, mut hits: Hits<'_>) {
    run_pending(rules);
    list_fuses(rules, hits.fuses);
    hits.queue.sort();
    loop {
        run_proposals(rules, &mut hits);
        let carriers = Carriers {
            world: rules.world,
            motions: hits.motions,
            clock: rules.env.clock,
        };
        rules.bodies.carry_all(carriers);
        rules.bodies.keep_to_planes(rules.env.program, rules.world);
        run_due(rules);
        if !rules.bodies.have_orders() {
            break;
        }
    }
}

fn run_proposals(rules: &mut GameplayRules<'_>, hits: &mut Hits<'_>) {
    let clock = rules.env.clock;
    // The fuses that come after the last hit run with the other timers, unless one steers. The
    // timers that follow its body must then see the new path.
    let program = rules.env.program;
    let timers = &rules.scheduler.timers(TimerPhase::AfterMoving).timers;
    let must_run = |fuse: &(f64, usize)| steers(program.action(timers[fuse.1].action), program);
    let last_fuse = if hits.fuses.iter().any(must_run) {
        f64::INFINITY
    } else {
        f64::NEG_INFINITY
    };
    loop {
        rules.take_orders(hits.queue, hits.motions);
        if !hits.fuses.is_empty() {
            let next = hits
                .queue
                .next_offset()
                .map_or(last_fuse, |offset| clock.time_at(offset));
            if let Some(fuse) = hits.fuses.pop_if(|fuse| fuse.0 < next) {
                run_fuse(rules, fuse);
                continue;
            }
        }
        let Some(proposal) = hits.queue.pop() else {
            break;
        };
        rules.scheduler.budget.count_hit();
        // In order of time they are all over memory, so it is asked for early.
        prefetch_whole(hits.queue.ahead(8));
        if let Some(Proposal { body, .. }) = hits.queue.ahead(3) {
            rules.bodies.stores[body.system].prefetch(body.slot as usize);
        }
        run_proposal(rules, hits, proposal);
    }
    hits.fuses.clear();
}

#[inline]
fn run_proposal(rules: &mut GameplayRules<'_>, hits: &mut Hits<'_>, mut proposal: Proposal) {
    let body = proposal.body;
    let holds_on_any_path = matches!(proposal.outcome, Outcome::Aligned | Outcome::Order(_));
    if rules.bodies.slot_of(body).is_none()
        || !(holds_on_any_path || rules.bodies.is_on_path(body, proposal.progress.redirects))
    {
        return;
    }
    let struck = deal_with(rules, &mut proposal, hits.motions);
    run_pending(rules);
    rules.take_orders(hits.queue, hits.motions);
    let met = match proposal.outcome {
        Outcome::Aligned
        | Outcome::Order(_)
        | Outcome::Hit(Impact {
            is_on_the_way: true,
            ..
        }) => return,
        Outcome::Resume => return resume_redirected(rules, hits, &proposal),
        Outcome::Meet(_) => {
            // Only its first meeting was proposed, and it has not been given a new leg to search.
            if rules.bodies.slot_of(body).is_some()
                && rules.bodies.is_on_path(body, proposal.progress.redirects)
            {
                look_for_meeting(rules, hits, body, proposal.offset);
            }
            return;
        }
        Outcome::Hit(impact) => Some(impact.collider),
        Outcome::Reach | Outcome::Timeout | Outcome::OutOfBounds => None,
    };
    for (body, progress) in [(body, proposal.progress)].into_iter().chain(struck) {
        // One that a rule has redirected goes on in its own turn.
        if rules.bodies.slot_of(body).is_some() && rules.bodies.is_on_path(body, progress.redirects)
        {
            resume(rules, hits, body, (proposal.offset, progress), met);
            if progress.coasts || !rules.bodies.stores[body.system].is_rigid {
                look_for_meeting(rules, hits, body, proposal.offset);
            }
        }
    }
}

/// Sweeps a living body on from `offset` seconds into the step. `met` is what it has just hit.
#[inline]
fn resume(
    rules: &mut GameplayRules<'_>,
    hits: &mut Hits<'_>,
    body: BodyRef,
    (offset, progress): (f32, Progress),
    met: Option<ColliderHandle>,
) {
    let RuleEnv { program, clock, .. } = rules.env;
    let view = WorldView {
        world: rules.world,
        program,
        surfaces: rules.surfaces,
        plays: rules.env.plays,
        clock,
    };
    let slot = body.slot as usize;
    let store = &mut rules.bodies.stores[body.system];
    let start = (store.motion[slot].position, offset);
    resume_sweep(
        store,
        body,
        (offset, progress),
        met,
        &view,
        hits.motions,
        hits.sweeps,
        hits.queue,
    );
    if store.is_rigid && progress.coasts {
        store.publish_path(slot, start, clock, rules.world, hits.motions);
    }
    rules.scratch.area.note_moved(body);
}

fn resume_redirected(rules: &mut GameplayRules<'_>, hits: &mut Hits<'_>, proposal: &Proposal) {
    let RuleEnv { program, clock, .. } = rules.env;
    let Proposal {
        body,
        offset,
        progress,
        ..
    } = *proposal;
    let slot = body.slot as usize;
    let system = &program.bodies[body.system];
    let position = rules.bodies.stores[body.system].motion[slot].position;
    rules.decoration.bounce_trail(
        body,
        position,
        clock.start + f64::from(offset),
        &system.system,
    );
    rules.bodies.stores[body.system].plan_manoeuvre(slot, offset, system, clock, rules.world);
    resume(rules, hits, body, (offset, progress), None);
    rules.bodies.stores[body.system].finish_manoeuvre(slot, rules.world);
    rules.bodies.carry(
        body,
        Carriers {
            world: rules.world,
            motions: hits.motions,
            clock,
        },
    );
    look_for_meeting(rules, hits, body, offset);
}

/// Proposes the first meeting of a living body, from `offset` seconds into the step.
#[inline]
fn look_for_meeting(
    rules: &mut GameplayRules<'_>,
    hits: &mut Hits<'_>,
    body: BodyRef,
    offset: f32,
) {
    let meetings = &mut hits.sweeps.meetings;
    if meetings.are_none() {
        return;
    }
    let RuleEnv { program, clock, .. } = rules.env;
    let view = MeetingView {
        bodies: rules.bodies,
        program,
        plays: rules.env.plays,
        clock,
    };
    let trees = &mut rules.scratch.area.bodies;
    if let Some(next) =
        meetings.search_again(body, offset, view, trees, &mut rules.scheduler.budget)
    {
        hits.queue.push_later(next);
    }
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
            let other = target_of(rules, body);
            raise(
                rules,
                Trigger::Reach,
                EventKind::Reach { particle, other },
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
        Outcome::Order(order) => rules.obey(body, order, proposal.offset, motions),
        Outcome::Meet(meeting) => {
            if rules.bodies.slot_of(meeting.other).is_some()
                && rules.bodies.is_on_path(meeting.other, meeting.redirects)
            {
                let reports = rules.meet(body, &meeting, proposal.offset);
                report_hit(rules, &reports, proposal.offset, motions);
            }
        }
        Outcome::Resume => {}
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
        impulses: rules.impulses,
    };
    let solved = solver.solve(proposal, impact)?;
    if impact.contact == Contact::Solid {
        let time = clock.start + f64::from(proposal.offset);
        let struck = solved.other_progress.and(solved.other_body).map(|body| {
            (
                body,
                rules.bodies.stores[body.system].motion[body.slot as usize].position,
            )
        });
        for (body, position) in [(proposal.body, impact.clear)].into_iter().chain(struck) {
            rules.decoration.bounce_trail(
                body,
                position,
                time,
                &program.bodies[body.system].system,
            );
        }
    }
    report_hit(rules, &solved.reports, proposal.offset, motions);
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

/// Raises the events of a hit `offset` seconds into the step, and runs their rules.
#[inline]
fn report_hit(
    rules: &mut GameplayRules<'_>,
    reports: &[Option<(BodyRef, Collision)>; 2],
    offset: f32,
    motions: &ColliderMotions,
) {
    let RuleEnv { program, clock, .. } = rules.env;
    // Both sides are told before either's rules run, since those may end the other.
    let mut events = [None, None];
    for (event, side) in events.iter_mut().zip(reports) {
        if let Some((body, collision)) = side {
            let lineage =
                rules.bodies.stores[body.system].lineage(body.slot as usize, collision.time, clock);
            *event =
                rules
                    .env
                    .report_collision((*body).into(), &lineage, collision, rules.surfaces);
            if let Some(event) = event.as_mut().filter(|_| program.has_riders) {
                event.context.other_placement =
                    rules
                        .view()
                        .placement_at_hit(collision.filter.other, offset, motions, clock);
            }
        }
    }
    events
        .iter_mut()
        .flatten()
        .for_each(|event| run_rules(rules, event));
}

/// What a guided body is bound for, unless that is a bare point.
fn target_of(rules: &GameplayRules<'_>, body: BodyRef) -> Option<Thing> {
    let store = &rules.bodies.stores[body.system];
    let slot = body.slot as usize;
    let of_play = || rules.env.plays[store.records[slot].play].target;
    let hittable = match store.steering.get(slot).lock.target(of_play)? {
        TargetRef::Point(_) => return None,
        TargetRef::Named(name) => return Some(Thing::Target(name)),
        TargetRef::Collider(handle) => rules.surfaces.hittable(handle),
        TargetRef::Body(body) => Hittable::Body(body),
    };
    Some(rules.surfaces.thing(hittable, rules.env.program))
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
        if let EventKind::Reach { other, .. } = kind {
            event.context.other = other;
        }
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
    fuses.sort_untied_by(|a, b| b.0.compare(&a.0).then(b.1.cmp(&a.1)));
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
    let mut context = ActionContext {
        site,
        time,
        target: store.steering.get(slot).target_at(time, clock),
        ..context
    };
    context.follow_particle();
    if let Some(anchor) = context.anchor {
        context.site = rules.env.plays.anchors[anchor].mounted(site);
    }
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
