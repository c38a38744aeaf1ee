//! Looks up what formulas and `side: Other` ask of the things that an action is about.

use super::Interpreter;
use crate::collision::Thing;
use crate::program::ParticleRef;
use crate::sim::plays::{ActionContext, Allegiance};

/// The owner and team of a thing. A collider's owner is its tag. A body has them until the end of
/// the step in which it ends.
pub(crate) fn side_of<'a>(
    interpreter: &mut impl Interpreter<'a>,
    thing: Thing,
) -> Option<Allegiance> {
    let program = interpreter.env().program;
    match thing {
        Thing::Collider { handle, tag } => Some(Allegiance {
            owner: tag,
            team: interpreter
                .surfaces()
                .filter_data(handle, false, program)
                .team,
        }),
        Thing::Target(_) => None,
        Thing::Particle(id) => {
            let body = program.body_of(id)?;
            let store = &interpreter.bodies().stores[body.system];
            let play = store
                .holds(body.slot, body.serial)
                .then(|| store.records[body.slot as usize].play)?;
            let play = &interpreter.env().plays[play];
            Some(Allegiance {
                owner: play.owner,
                team: play.team,
            })
        }
    }
}

/// Brings `health` up to date. Once the rule's body is gone, it stays as it last was.
#[inline]
pub(crate) fn read_health<'a>(interpreter: &mut impl Interpreter<'a>, context: &mut ActionContext) {
    if let Some(ParticleRef::Body(body)) = context.sender {
        let system = &interpreter.env().program.bodies[body.system];
        let store = &interpreter.bodies().stores[body.system];
        if store.holds(body.slot, body.serial) {
            context.facts.health = store.health(body.slot as usize, system).unwrap_or(f32::NAN);
        }
    }
}
