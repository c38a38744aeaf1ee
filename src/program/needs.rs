//! Passes what each action needs up to all that leads to it, so that only those pay for it.

use super::{GameplayOp, Needs, Op, Program, SystemId};
use crate::defs::BuiltIn;

/// Ancestors are counted this far for the formulas that read `generation`.
const MOST_GENERATIONS: u32 = 10_000;

/// An action's index, or a system.
#[derive(Clone, Copy)]
enum Holder {
    Action(usize),
    System(SystemId),
}

pub(super) fn spread_needs(program: &mut Program) {
    let mut holders = vec![Vec::new(); program.actions.len()];
    let mut spawners = vec![Vec::new(); program.bodies.len()];
    for (index, action) in program.actions.iter().enumerate() {
        for part in action.op.parts() {
            holders[part.0 as usize].push(Holder::Action(index));
        }
        if let Op::Gameplay(GameplayOp::Spawn(system, _)) = action.op {
            spawners[usize::from(system)].push(index);
        }
    }
    for system in program.system_ids() {
        let rules = program.system(system).rules.iter().flatten();
        for part in rules.flat_map(|rule| &*rule.then) {
            holders[part.0 as usize].push(Holder::System(system));
        }
    }

    // Each can gain only so many needs, so this ends in linear time even where effects loop.
    let mut changed: Vec<_> = (0..holders.len()).map(Holder::Action).collect();
    while let Some(node) = changed.pop() {
        match node {
            Holder::Action(index) => {
                let action = &program.actions[index];
                // Each repeat of a lasting action starts chains of its own.
                let needs = match action.timing.is_lasting() {
                    true => action.needs.without(Needs::CHAIN),
                    false => action.needs,
                };
                let gainers = holders[index].iter().copied();
                changed.extend(gainers.filter(|&holder| gains(program, holder, needs)));
            }
            // A chain is all that goes on from a body's parents to its own rules.
            Holder::System(SystemId::Body(system)) => {
                let needs = program.bodies[system].system.needs.only(Needs::CHAIN);
                let gainers = spawners[usize::from(system)].iter();
                let gainers = gainers.map(|&index| Holder::Action(index));
                changed.extend(gainers.filter(|&holder| gains(program, holder, needs)));
            }
            Holder::System(SystemId::Sprite(_)) => {}
        }
    }

    for id in program.system_ids().collect::<Vec<_>>() {
        let system = program.system_mut(id);
        if system.needs.reads(BuiltIn::Generation) {
            system.generations = system.generations.max(MOST_GENERATIONS);
        }
    }
}

/// Adds to the needs of `holder`, and says whether any was new.
fn gains(program: &mut Program, holder: Holder, needs: Needs) -> bool {
    let own = match holder {
        Holder::Action(index) => &mut program.actions[index].needs,
        Holder::System(system) => &mut program.system_mut(system).needs,
    };
    std::mem::replace(own, *own | needs) != *own
}
