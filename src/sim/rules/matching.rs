//! Matches what has happened to a particle against its system's rules.

use super::{CollideFilterInput, Interpreter, Layer, TriggerEvent, read_health, run_all, side_of};
use crate::collision::{FilterData, Hittable};
use crate::defs::{BuiltIn, Trigger};
use crate::program::{CompiledRule, Needs, Number, ParticleRef};
use crate::sim::budget::price;
use crate::sim::plays::{Follows, PlayId};

/// Runs every rule that matches, in the order written.
pub(crate) fn run_rules<'a, I: Interpreter<'a>>(interpreter: &mut I, event: &mut TriggerEvent) {
    let env = interpreter.env();
    if env.plays[event.context.play].is_killed {
        return;
    }
    let system = env.program.system(event.particle.system());
    if let Some(other) = event.context.other {
        if system.needs.has_any(Needs::CHAIN) {
            env.plays.visit(event.context.play, other);
        }
        if system.needs.has_any(Needs::OTHER_SIDE) {
            event.context.other_side = side_of(interpreter, other);
        }
    }
    for rule in system.rules(event.trigger) {
        if system.needs.reads(BuiltIn::Health) {
            read_health(interpreter, &mut event.context);
        }
        // Once decoration is out of budget, only a rule that may end its sprite is still looked at.
        let budget = &mut interpreter.scheduler().budget;
        budget.count_work(price::RULE);
        if I::LAYER == Layer::Decoration && !rule.destroys && budget.is_overdrawn() {
            budget.drop_actions(1);
            continue;
        }
        if !passes_filters(interpreter, rule, event) {
            continue;
        }
        if rule.follows
            && event.context.anchor.is_none()
            && let Some(follows) = what_actions_follow(event)
        {
            let anchors = &mut interpreter.env().plays.anchors;
            event.context.anchor =
                Some(anchors.add(follows, event.context.site, event.context.time));
        }
        run_all(interpreter, &rule.then, &event.context);
    }
    interpreter
        .env()
        .plays
        .anchors
        .release(event.context.anchor.take());
}

/// Runs the `Birth` and `Destroy` rules that are waiting, and all that they lead to. Returns
/// whether any ran.
#[inline]
pub(crate) fn run_pending<'a, I: Interpreter<'a>>(interpreter: &mut I) -> bool {
    let mut any = false;
    while let Some(mut event) = interpreter.scheduler().next_pending() {
        event.context.time = I::LAYER.catch_up_from(event.context.time, interpreter.env().clock);
        run_rules(interpreter, &mut event);
        interpreter.env().plays.release(event.context.play);
        any = true;
    }
    any
}

/// `None` if a rule's lasting actions stay where it happened.
fn what_actions_follow(event: &TriggerEvent) -> Option<Follows> {
    match (event.trigger, event.particle) {
        (Trigger::Birth, ParticleRef::Sprite(sprite)) => Some(Follows::Sprite(sprite)),
        (Trigger::Birth, ParticleRef::Body(body)) => Some(Follows::Body(body)),
        (Trigger::Aligned, ParticleRef::Body(body)) => Some(Follows::AlignedBody(body)),
        (
            Trigger::Aligned
            | Trigger::Collide
            | Trigger::Timeout
            | Trigger::Destroy
            | Trigger::Reach,
            _,
        ) => None,
    }
}

/// The filters are in the order that the manual gives.
fn passes_filters<'a>(
    interpreter: &mut impl Interpreter<'a>,
    rule: &CompiledRule,
    event: &TriggerEvent,
) -> bool {
    let key = || event.context.key.with(rule.key.0);
    event
        .collide
        .is_none_or(|collide| wants_collision(interpreter, rule, &collide, event.context.play))
        && event.cause.is_none_or(|cause| rule.takes(cause))
        && rule
            .max_generation
            .is_none_or(|most| event.generation <= most)
        && (rule.when.is_none()
            || interpreter
                .evaluator(&event.context, key())
                .allows(rule.when.as_ref()))
        && (rule.skip == 0 || !skips(interpreter, rule, event))
        && (matches!(rule.chance, Number::Fixed(1.0))
            || interpreter
                .evaluator(&event.context, key())
                .number(&rule.chance)
                .is_some_and(|chance| key().random().unit() < chance))
}

fn wants_collision<'a>(
    interpreter: &mut impl Interpreter<'a>,
    rule: &CompiledRule,
    collide: &CollideFilterInput,
    play: PlayId,
) -> bool {
    let env = interpreter.env();
    let program = env.program;
    let own = FilterData {
        team: env.plays[play].team,
        ..FilterData::NOBODY
    };
    let is_too_slow =
        rule.min_speed > 0.0 && collide.closing < rule.min_speed * env.plays[play].scale;
    let other = || match collide.other {
        Hittable::Collider(handle) => {
            let surfaces = interpreter.surfaces();
            surfaces.at_triangle(
                surfaces.filter_data(handle, false, program),
                handle,
                collide.triangle,
            )
        }
        Hittable::Body(body) => FilterData {
            team: collide.other_team,
            ..FilterData::body(body.system, &program.bodies[body.system])
        },
    };
    let is_wanted = if rule.with.is_empty() {
        !collide.passes
    } else {
        own.matches(&rule.with, &other())
    };
    is_wanted && !is_too_slow && (rule.without.is_empty() || !own.matches(&rule.without, &other()))
}

/// Counts a match, and says whether it is one of the first `skip`. What happens only once always
/// is.
fn skips<'a>(
    interpreter: &mut impl Interpreter<'a>,
    rule: &CompiledRule,
    event: &TriggerEvent,
) -> bool {
    !event.trigger.repeats()
        || interpreter
            .columns_of(event.particle)
            .is_none_or(|(columns, row)| columns.skips(row, rule.key, rule.skip))
}
