//! Actions and rules, compiled.
//!
//! Each action gets a key from what it is and what holds it, never from its place in the file. The key seeds its
//! randomness, so adding sparks does not change where bullets go, and it finds the action again after a reload.

use std::{collections::BTreeMap, sync::Arc};

use super::{Filter, Program, SystemRef};
use crate::assets::Clip;
use crate::defs::{self, Cause, Timing};
use crate::library::Library;
use crate::math::Key;
use crate::program::{Name, Names};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ActionId(pub(super) u32);

#[derive(Clone, Debug)]
pub(crate) struct CompiledAction {
    pub key: Key,
    pub op: Op,
    pub timing: Timing,
    /// It is delayed or lasting.
    pub is_timed: bool,
    /// It leads to nothing but sprites and sounds.
    pub is_decoration: bool,
    /// It leads to something that moves with its site.
    pub follows: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum Op {
    Spawn(SystemRef, Box<defs::Spawn>),
    All(Arc<[ActionId]>),
    Sound(Arc<CompiledSound>),
    Signal(Name, f32),
    Blast { radius: f32, impulse: f32, max_speed: f32, with: Filter },
    Within { radius: f32, with: Filter, then: Arc<[ActionId]> },
    OneOf(Arc<[ActionId]>),
    Destroy,
}

#[derive(Clone, Debug)]
pub(crate) struct CompiledSound {
    pub name: Name,
    pub def: defs::Sound,
    pub clips: Vec<Clip>,
}

#[derive(Clone, Debug)]
pub(crate) struct CompiledRule {
    pub key: Key,
    pub then: Arc<[ActionId]>,
    pub follows: bool,
    pub destroys: bool,
    /// It may use the rotation of its site.
    pub is_aimed: bool,
    pub with: Arc<Filter>,
    pub without: Arc<Filter>,
    pub min_speed: f32,
    causes: u8,
    pub chance: f32,
    pub skip: u32,
    pub max_generation: Option<u32>,
}

impl CompiledRule {
    pub fn takes(&self, cause: Cause) -> bool {
        self.causes & (1 << cause as u8) != 0
    }
}

pub(super) fn compile(program: &mut Program, library: &Library, names: &mut Names) {
    let mut compiler = Compiler { program, library, names, seen: BTreeMap::new(), sounds: BTreeMap::new() };
    for name in library.defs().effects.keys() {
        compiler.effect(name);
    }
    for rule in &library.defs().rules {
        compiler.rule(rule);
    }
}

struct Compiler<'a> {
    program: &'a mut Program,
    library: &'a Library,
    names: &'a mut Names,
    /// How many times each key has been handed out, which tells twins apart.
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
        let holder = systems.iter().fold(Key(1).with(def.on as u64), |key, system| key.with_text(system));
        let then = self.list(&def.then, holder);
        let actions = || then.iter().map(|&id| self.program.action(id));
        let leading = actions().find(|action| !action.is_decoration).or(actions().next());
        let rule = CompiledRule {
            key: leading.map_or(holder, |action| action.key).with_text("rule"),
            follows: actions().any(|action| action.follows),
            is_aimed: actions().any(|action| !matches!(action.op, Op::Destroy | Op::Signal(..) | Op::Sound(_))),
            destroys: actions().any(|action| matches!(action.op, Op::Destroy)),
            with: Filter::new(&def.with, self.names).into(),
            without: Filter::new(&def.without, self.names).into(),
            min_speed: def.min_speed,
            causes: def.cause.iter().fold(0, |all, &cause| all | 1 << cause as u8),
            chance: def.chance,
            skip: def.skip,
            max_generation: def.max_generation,
            then,
        };
        for name in systems {
            let Some(SystemRef { is_body, index }) = self.system(name) else { continue };
            let system = match is_body {
                true => &mut self.program.bodies[index as usize].system,
                false => &mut self.program.sprites[index as usize].system,
            };
            system.has_rules = true;
            system.generations = system.generations.max(def.max_generation.map_or(0, |most| most.saturating_add(1)));
            system.rules[def.on as usize].push(rule.clone());
        }
    }

    fn system(&self, name: &str) -> Option<SystemRef> {
        self.program.find_system(self.names.find(name)?)
    }

    fn list(&mut self, defs: &[defs::Action], holder: Key) -> Arc<[ActionId]> {
        defs.iter().filter_map(|def| self.action(def, holder)).collect()
    }

    fn action(&mut self, def: &defs::Action, holder: Key) -> Option<ActionId> {
        let named = |kind: &str, name: &str| holder.with_text(kind).with_text(name);
        let mut timing = Timing::default();
        let (key, op) = match def {
            defs::Action::Spawn(spawn) => {
                timing = spawn.timing;
                (named("spawn", &spawn.system), Op::Spawn(self.system(&spawn.system)?, Box::new(spawn.clone())))
            }
            defs::Action::Effect(run) => {
                timing = run.timing;
                let root = self.effect(&run.name)?;
                (named("effect", &run.name), self.program.action(root).op.clone())
            }
            defs::Action::Sound(name) => (named("sound", name), Op::Sound(self.sound(name)?)),
            defs::Action::Signal(signal) => {
                (named("signal", &signal.name), Op::Signal(self.names.intern(&signal.name), signal.value))
            }
            &defs::Action::Blast(defs::Blast { radius, impulse, max_speed, ref with }) => {
                (named("blast", ""), Op::Blast { radius, impulse, max_speed, with: Filter::new(with, self.names) })
            }
            defs::Action::Within(defs::Within { radius, with, then }) => {
                let key = named("within", "");
                (key, Op::Within { radius: *radius, with: Filter::new(with, self.names), then: self.list(then, key) })
            }
            defs::Action::OneOf(choices) => {
                let key = named("one of", "");
                (key, Op::OneOf(self.list(choices, key)))
            }
            defs::Action::Destroy => (named("destroy", ""), Op::Destroy),
        };
        Some(self.add(key, op, timing))
    }

    fn sound(&mut self, name: &str) -> Option<Arc<CompiledSound>> {
        let (name, def) = self.library.defs().sounds.get_key_value(name)?;
        let sound = self.sounds.entry(name).or_insert_with(|| {
            let clips = def.file.iter().filter_map(|path| self.library.clip(path).cloned()).collect();
            Arc::new(CompiledSound { name: self.names.intern(name), def: def.clone(), clips })
        });
        Some(sound.clone())
    }

    fn add(&mut self, key: Key, op: Op, timing: Timing) -> ActionId {
        let program = &mut *self.program;
        let (is_decoration, follows) = match &op {
            Op::Spawn(system, _) => (!system.is_body, !system.is_body && program.sprites[system.index as usize].local),
            Op::All(parts) | Op::OneOf(parts) => (
                parts.iter().all(|&part| program.action(part).is_decoration),
                parts.iter().any(|&part| program.action(part).follows),
            ),
            Op::Sound(sound) => (true, sound.def.looping),
            Op::Signal(..) | Op::Blast { .. } | Op::Within { .. } | Op::Destroy => (false, false),
        };
        // A choice among sparks must not count as a twin of a choice among bullets.
        let key = key.with(u64::from(is_decoration && matches!(op, Op::OneOf(_)))).with(timing.is_lasting().into());
        let twins = self.seen.entry(key).or_default();
        *twins += 1;
        let (id, key) = (ActionId(program.actions.len() as u32), key.with(*twins));
        let is_timed = timing.delay > 0.0 || timing.is_lasting();
        program.actions.push(CompiledAction { key, op, timing, is_timed, is_decoration, follows: follows || is_timed });
        program.by_key.insert(key, id);
        id
    }
}
