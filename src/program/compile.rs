//! Turns a library into a [`Program`].
//!
//! Each action gets a key from what it is and what holds it, never from its place in the file. The
//! key seeds its randomness, so adding sparks does not change where bullets go, and it finds the
//! action again after a reload.

use std::{collections::BTreeMap, sync::Arc};

use typed_index_collections::TiVec;

use super::{
    ActionId, BodySystem, CompiledAction, CompiledBlast, CompiledRule, CompiledSound, DecorationOp,
    Filter, GameplayOp, Name, Names, Op, Program, SpriteSystem, SystemId,
};
use crate::defs::{self, Timing};
use crate::library::Library;
use crate::math::Key;

/// Systems that are also in `previous` keep their ids.
pub(crate) fn compile(library: &Library, names: &mut Names, previous: &Program) -> Program {
    let mut program = Program {
        sprites: previous.sprites.clone(),
        bodies: previous.bodies.clone(),
        ..Program::default()
    };
    program
        .sprites
        .iter_mut()
        .for_each(|sprite| sprite.system.retire());
    program
        .bodies
        .iter_mut()
        .for_each(|body| body.system.retire());

    let sprites = library
        .defs()
        .sprites
        .iter()
        .map(|(name, def)| SpriteSystem::new(name, def, library, names));
    let sprites = merge(&mut program.sprites, sprites, |sprite| sprite.system.name);
    program.systems.extend(
        sprites
            .into_iter()
            .map(|(name, id)| (name, SystemId::Sprite(id))),
    );
    let bodies = library
        .defs()
        .bodies
        .iter()
        .map(|(name, def)| BodySystem::new(name, def, library, names));
    let bodies = merge(&mut program.bodies, bodies, |body| body.system.name);
    program.systems.extend(
        bodies
            .into_iter()
            .map(|(name, id)| (name, SystemId::Body(id))),
    );

    let mut compiler = Compiler {
        program: &mut program,
        library,
        names,
        seen: BTreeMap::new(),
        sounds: BTreeMap::new(),
    };
    for name in library.defs().effects.keys() {
        compiler.effect(name);
    }
    for rule in &library.defs().rules {
        compiler.rule(rule);
    }
    program
}

/// Puts each new system in the place of the old one of its name, or at the end. Returns where they
/// went.
fn merge<I: Copy + From<usize> + Into<usize>, T>(
    systems: &mut TiVec<I, T>,
    new: impl Iterator<Item = T>,
    name_of: impl Fn(&T) -> Name,
) -> Vec<(Name, I)> {
    let old: BTreeMap<Name, I> = systems.iter().map(&name_of).zip(systems.keys()).collect();
    let place = |system: T| {
        let name = name_of(&system);
        let Some(&id) = old.get(&name) else {
            return (name, systems.push_and_get_key(system));
        };
        systems[id] = system;
        (name, id)
    };
    new.map(place).collect()
}

struct Compiler<'a> {
    program: &'a mut Program,
    library: &'a Library,
    names: &'a mut Names,
    /// How many times each key has been handed out, which tells identical actions in one list
    /// apart.
    seen: BTreeMap<Key, u64>,
    sounds: BTreeMap<&'a str, Arc<CompiledSound>>,
}

impl Compiler<'_> {
    /// A library's effects never contain themselves and nest only so deep, so this recursion ends.
    fn effect(&mut self, name: &str) -> Option<ActionId> {
        let id = self.names.intern(name);
        if !self.program.effects.contains_key(&id) {
            let holder = Key(0).with_text("effect").with_text(name);
            let actions = self.list(self.library.defs().effects.get(name)?, holder);
            let root = self.add(holder, Op::All(actions), Timing::default());
            self.program.effects.insert(id, root);
        }
        self.program.effects.get(&id).copied()
    }

    fn rule(&mut self, def: &defs::Rule) {
        let mut systems: Vec<&String> = def.systems.iter().collect();
        systems.sort_unstable();
        systems.dedup();
        let holder = systems
            .iter()
            .fold(Key(1).with_text(def.on.name()), |key, system| {
                key.with_text(system)
            });
        let then = self.list(&def.then, holder);
        let actions = || then.iter().map(|&id| self.program.action(id));
        let leading = actions()
            .find(|action| !action.is_decoration)
            .or(actions().next());
        let rule = CompiledRule {
            key: leading
                .map_or(holder, |action| action.key)
                .with_text("rule"),
            follows: actions().any(|action| action.follows),
            is_aimed: actions().any(|action| {
                !matches!(
                    action.op,
                    Op::Destroy
                        | Op::Signal(..)
                        | Op::Decoration(DecorationOp::Sound(_))
                        | Op::Gameplay(GameplayOp::Damage(..) | GameplayOp::Stick)
                )
            }),
            destroys: actions().any(|action| matches!(action.op, Op::Destroy)),
            with: Filter::new(&def.with, self.names).into(),
            without: Filter::new(&def.without, self.names).into(),
            min_speed: def.min_speed,
            causes: def
                .cause
                .iter()
                .fold(0, |all, &cause| all | 1 << cause as u32),
            chance: def.chance,
            skip: def.skip,
            max_generation: def.max_generation,
            then,
        };
        for name in systems {
            let Some(id) = self.system(name) else {
                continue;
            };
            let system = self.program.system_mut(id);
            system.has_rules = true;
            system.generations = system
                .generations
                .max(def.max_generation.map_or(0, |most| most.saturating_add(1)));
            system.rules[def.on as usize].push(rule.clone());
        }
    }

    fn system(&self, name: &str) -> Option<SystemId> {
        self.program.find_system(self.names.find(name)?)
    }

    fn list(&mut self, defs: &[defs::Action], holder: Key) -> Arc<[ActionId]> {
        defs.iter()
            .filter_map(|def| self.action(def, holder))
            .collect()
    }

    fn action(&mut self, def: &defs::Action, holder: Key) -> Option<ActionId> {
        let named = |kind: &str, name: &str| holder.with_text(kind).with_text(name);
        let mut timing = Timing::default();
        let (key, op) = match def {
            defs::Action::Spawn(spawn) => {
                timing = spawn.timing;
                let op = match self.system(&spawn.system)? {
                    SystemId::Sprite(id) => {
                        Op::Decoration(DecorationOp::Spawn(id, Box::new(spawn.clone())))
                    }
                    SystemId::Body(id) => {
                        Op::Gameplay(GameplayOp::Spawn(id, Box::new(spawn.clone())))
                    }
                };
                (named("spawn", &spawn.system), op)
            }
            defs::Action::Effect(run) => {
                timing = run.timing;
                let root = self.effect(&run.name)?;
                (
                    named("effect", &run.name),
                    self.program.action(root).op.clone(),
                )
            }
            defs::Action::Sound(name) => (
                named("sound", name),
                Op::Decoration(DecorationOp::Sound(self.sound(name)?)),
            ),
            defs::Action::Signal(signal) => (
                named("signal", &signal.name),
                Op::Signal(self.names.intern(&signal.name), signal.value),
            ),
            &defs::Action::Blast(defs::Blast {
                radius,
                impulse,
                max_speed,
                ref with,
            }) => {
                let with = Filter::new(with, self.names);
                let blast = CompiledBlast {
                    radius,
                    impulse,
                    max_speed,
                    with,
                };
                (named("blast", ""), Op::Gameplay(GameplayOp::Blast(blast)))
            }
            defs::Action::Within(defs::Within { radius, with, then }) => {
                let key = named("within", "");
                let with = Filter::new(with, self.names);
                let then = self.list(then, key);
                (
                    key,
                    Op::Gameplay(GameplayOp::Within {
                        radius: *radius,
                        with,
                        then,
                    }),
                )
            }
            defs::Action::OneOf(choices) => {
                let key = named("one of", "");
                (key, Op::OneOf(self.list(choices, key)))
            }
            defs::Action::Damage(damage) => {
                let op = GameplayOp::Damage(self.names.intern("damage"), damage.amount);
                (named("damage", ""), Op::Gameplay(op))
            }
            defs::Action::Steer(steer) => {
                timing.delay = steer.delay;
                let op = GameplayOp::Steer(Box::new(steer.clone()));
                (named("steer", ""), Op::Gameplay(op))
            }
            defs::Action::Stick => (named("stick", ""), Op::Gameplay(GameplayOp::Stick)),
            defs::Action::Destroy => (named("destroy", ""), Op::Destroy),
        };
        Some(self.add(key, op, timing))
    }

    fn sound(&mut self, name: &str) -> Option<Arc<CompiledSound>> {
        let (name, def) = self.library.defs().sounds.get_key_value(name)?;
        let sound = self.sounds.entry(name).or_insert_with(|| {
            let clips = def
                .file
                .iter()
                .filter_map(|path| self.library.clip(path).cloned())
                .collect();
            Arc::new(CompiledSound {
                name: self.names.intern(name),
                def: def.clone(),
                clips,
            })
        });
        Some(sound.clone())
    }

    fn add(&mut self, key: Key, op: Op, timing: Timing) -> ActionId {
        let program = &mut *self.program;
        let (is_decoration, follows) = match &op {
            Op::Decoration(DecorationOp::Spawn(system, _)) => {
                (true, program.sprites[*system].local)
            }
            Op::All(parts) | Op::OneOf(parts) => (
                parts.iter().all(|&part| program.action(part).is_decoration),
                parts.iter().any(|&part| program.action(part).follows),
            ),
            Op::Decoration(DecorationOp::Sound(sound)) => (true, sound.def.looping),
            Op::Signal(..) | Op::Destroy | Op::Gameplay(_) => (false, false),
        };
        // A choice among sparks must not be numbered with a choice among bullets, or adding it
        // would change their draws.
        let key = key
            .with(u64::from(is_decoration && matches!(op, Op::OneOf(_))))
            .with(timing.is_lasting().into());
        let occurrence = self.seen.entry(key).or_default();
        *occurrence += 1;
        let id = ActionId(program.actions.len() as u32);
        let key = key.with(*occurrence);
        let is_timed = timing.delay > 0.0 || timing.is_lasting();
        program.actions.push(CompiledAction {
            key,
            op,
            timing,
            is_timed,
            is_decoration,
            follows: follows || is_timed,
        });
        program.actions_by_key.insert(key, id);
        id
    }
}
