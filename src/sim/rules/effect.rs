//! Runs an `Effect` that changes its site, or what it hands down.

use glam::{Quat, Vec3};

use super::{Interpreter, run_all};
use crate::defs::Aim;
use crate::math::{Key, look_along};
use crate::program::CompiledEffect;
use crate::sim::emit::{Shooter, direction_of, turn_and_pitch};
use crate::sim::plays::{ActionContext, Mount, tinted};

/// `aimed` is `context` with what `aim: Nearest` has found. Gives `None` if a formula gives no
/// number.
pub(super) fn run_effect<'a>(
    interpreter: &mut impl Interpreter<'a>,
    effect: &CompiledEffect,
    (context, aimed): (&ActionContext, &ActionContext),
    key: Key,
) -> Option<()> {
    let target = (effect.aim == Some(Aim::Target))
        .then(|| interpreter.target_of(context))
        .flatten();
    let mut evaluator = interpreter.evaluator(context, key);
    let turn = evaluator.number(&effect.turn)?;
    let pitch = evaluator.number(&effect.pitch)?;
    let scale = evaluator.number(&effect.scale)?;
    let tint = key.random().pick(&effect.tint);
    let mut inner = context.inner(key);
    if scale != 1.0 || tint.is_some() || !effect.inheritance.is_empty() {
        inner.play = evaluator.branch(&effect.inheritance, scale)?;
    }
    let plays = evaluator.plays;
    if let Some(&tint) = tint {
        inner.tint = tinted(inner.tint, tint);
        plays.tint_branch(inner.play, tint);
    }

    let offset = effect.offset * plays[context.play].scale;
    let rotation = match effect.aim {
        Some(aim) => {
            let site = context.site.rotation;
            let shooter = Shooter {
                position: context.site.position + site * offset,
                speed: 0.0,
                inherited: Vec3::ZERO,
            };
            let direction = (site * offset)
                .try_normalize()
                .filter(|_| aim == Aim::Outward)
                .unwrap_or_else(|| direction_of(aim, shooter, aimed, target));
            turn_and_pitch(direction, site, turn, pitch) * look_along(direction, site * Vec3::Y)
        }
        None => turn_and_pitch(Vec3::NEG_Z, Quat::IDENTITY, turn, pitch),
    };
    let mount = Mount::new(offset, rotation, effect.aim.is_some());
    let mut mounted = None;
    if !mount.changes_nothing() {
        inner.site = mount.apply(context.site);
        mounted = context
            .anchor
            .filter(|_| effect.follows)
            .map(|anchor| plays.anchors.mount(anchor, &mount));
        inner.anchor = mounted.or(inner.anchor);
    }
    run_all(interpreter, &effect.actions, &inner);
    interpreter.env().plays.anchors.release(mounted);
    Some(())
}
