//! Turns a library into a [`Program`].
//!
//! Each action gets a key from what it is and what holds it, never from its place in the file. The
//! key seeds its randomness, so adding sparks does not change where bullets go, and it finds the
//! action again after a reload. Saves hold keys, so no release may change how one is made.

use std::{collections::BTreeMap, sync::Arc};

use typed_index_collections::TiVec;

use super::formulas::FormulaCompiler;
use super::needs::spread_needs;
use super::{
    ActionId, BodySystem, CompiledAction, CompiledBlast, CompiledEffect, CompiledRay, CompiledRule,
    CompiledSound, CompiledSpawn, CompiledSteer, CompiledWithin, Conventions, DecorationOp, Filter,
    GameplayOp, MeshSampler, Name, Names, NearestAim, Needs, Notice, Op, Program, SpriteSystem,
    SystemId, TimingFormulas,
};
use crate::defs::{self, BuiltIn, Region, Timing};
use crate::library::Library;
use crate::math::Key;

/// Systems that are also in `previous` keep their ids.
pub(crate) fn compile(
    library: &Library,
    host: Conventions,
    names: &mut Names,
    previous: &Program,
) -> Program {
    let mut program = Program {
        sprites: previous.sprites.clone(),
        bodies: previous.bodies.clone(),
        host,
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
        .map(|(name, def)| SpriteSystem::new(name, def, library, host, names));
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
        .map(|(name, def)| BodySystem::new(name, def, library, host, names));
    let bodies = merge(&mut program.bodies, bodies, |body| body.system.name);
    program.systems.extend(
        bodies
            .into_iter()
            .map(|(name, id)| (name, SystemId::Body(id))),
    );

    for (name, &default) in &library.defs().vars {
        program.vars.insert(names.intern(name), default);
    }
    for name in library.defs().rules.iter().flat_map(|rule| &rule.systems) {
        if let Some(SystemId::Sprite(id)) =
            names.find(name).and_then(|name| program.find_system(name))
        {
            program.sprites[id].is_a_parent = true;
        }
    }
    let lives = library
        .defs()
        .sprites
        .values()
        .filter_map(|sprite| sprite.system.lifetime);
    program.longest_sprite_life = lives.fold(0.0, |most, life| life.max.max(most));
    program.has_riders = program
        .sprites
        .iter()
        .any(|sprite| sprite.rides || sprite.beam.is_some());

    let mut compiler = Compiler {
        program: &mut program,
        library,
        names,
        seen: BTreeMap::new(),
        sounds: BTreeMap::new(),
        meshes: BTreeMap::new(),
        loops: Vec::new(),
    };
    for name in library.defs().effects.keys() {
        compiler.effect(name);
    }
    for rule in &library.defs().rules {
        compiler.rule(rule);
    }
    compiler.close_loops();
    spread_needs(&mut program);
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
    meshes: BTreeMap<&'a str, Arc<MeshSampler>>,
    /// Each `Within` with `fresh`, whose actions wait until the rest are compiled, since they may
    /// lead back to the effect that holds it. With it are those actions and its own key.
    loops: Vec<(ActionId, &'a [defs::Action], Key)>,
}

impl<'a> Compiler<'a> {
    /// Apart from `loops`, a library's effects never contain themselves and nest only so deep, so
    /// this recursion ends.
    fn effect(&mut self, name: &str) -> Option<ActionId> {
        let id = self.names.intern(name);
        if !self.program.effects.contains_key(&id) {
            let holder = Key(0).with_text("effect").with_text(name);
            let actions = self.list(self.library.defs().effects.get(name)?, holder);
            let root = self.add(plain(holder, Op::All(actions), Timing::default()));
            self.program.effects.insert(id, root);
        }
        self.program.effects.get(&id).copied()
    }

    fn rule(&mut self, def: &'a defs::Rule) {
        let mut systems: Vec<&String> = def.systems.iter().collect();
        systems.sort_unstable();
        systems.dedup();
        let holder = systems
            .iter()
            .fold(Key(1).with_text(def.on.name()), |key, system| {
                key.with_text(system)
            });
        let then = self.list(&def.then, holder);
        let defs = self.library.defs();
        let mut formulas =
            FormulaCompiler::new(Some(&def.formulas), || def.formula_fields(), defs, false);
        let actions = || then.iter().map(|&id| self.program.action(id));
        let leading = actions()
            .find(|action| !action.is_cosmetic)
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
            is_cosmetic: actions().all(|action| action.is_cosmetic),
            destroys: actions().any(|action| matches!(action.op, Op::Destroy)),
            with: Filter::new(&def.with, self.names).into(),
            without: Filter::new(&def.without, self.names).into(),
            min_speed: def.min_speed,
            causes: def
                .cause
                .iter()
                .fold(0, |all, &cause| all | 1 << cause as u32),
            when: formulas.condition(def.when.as_ref(), self.names),
            chance: formulas.number("chance", def.chance, self.names),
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
            system.needs |= formulas.needs;
            system.generations = system
                .generations
                .max(def.max_generation.map_or(0, |most| most.saturating_add(1)));
            system.rules[def.on as usize].push(rule.clone());
        }
    }

    fn system(&self, name: &str) -> Option<SystemId> {
        self.program.find_system(self.names.find(name)?)
    }

    fn list(&mut self, defs: &'a [defs::Action], holder: Key) -> Arc<[ActionId]> {
        defs.iter()
            .filter_map(|def| self.action(def, holder))
            .collect()
    }

    fn action(&mut self, def: &'a defs::Action, holder: Key) -> Option<ActionId> {
        let timing = def.timing();
        let mut formulas = FormulaCompiler::new(
            def.formulas(),
            || def.formula_fields(),
            self.library.defs(),
            timing.is_lasting(),
        );
        let (key, op) = self.op(def, holder, &mut formulas)?;
        let mut action = plain(key, op, timing);
        let names = &mut *self.names;
        let when = def
            .modifiers()
            .and_then(|modifiers| modifiers.when.as_ref());
        action.when = formulas.condition(when, names);
        let [delay, rate, per_meter, times, duration] =
            ["delay", "rate", "per_meter", "times", "duration"]
                .map(|path| formulas.field(path, names));
        let frequency = rate.or(per_meter);
        if [&delay, &frequency, &times, &duration]
            .iter()
            .any(|formula| formula.is_some())
        {
            action.timing_formulas = Some(Box::new(TimingFormulas {
                delay,
                twist_skips_delay: matches!(def, defs::Action::Spawn(_)),
                frequency,
                times,
                duration,
            }));
        }
        action.nearest = def.nearest().map(|(with, range)| {
            Box::new(NearestAim {
                with: Filter::new(with, names),
                range: formulas.number("aim.range", range, names),
                offset: match def {
                    defs::Action::Spawn(spawn) => spawn.offset,
                    defs::Action::Effect(run) => run.offset,
                    _ => glam::Vec3::ZERO,
                },
            })
        });
        action.needs = formulas.needs;
        if action.nearest.is_some() && matches!(action.op, Op::Decoration(_)) {
            // Only gameplay searches. It then hands the sprites to decoration.
            let sprites = self.add(plain(key.with_text("aimed"), action.op, Timing::default()));
            action.op = Op::All([sprites].into());
        }
        let id = self.add(action);
        if let defs::Action::Within(within) = def
            && within.fresh
        {
            self.loops.push((id, &within.then, key));
        }
        Some(id)
    }

    fn op(
        &mut self,
        def: &'a defs::Action,
        holder: Key,
        formulas: &mut FormulaCompiler<'_>,
    ) -> Option<(Key, Op)> {
        let named = |kind: &str, name: &str| holder.with_text(kind).with_text(name);
        Some(match def {
            defs::Action::Spawn(spawn) => {
                let mesh = (spawn.from == Region::Surface).then(|| self.mesh(&spawn.from_model));
                let compiled =
                    CompiledSpawn::new(spawn, mesh.flatten(), formulas, self.names).into();
                let op = match self.system(&spawn.system)? {
                    SystemId::Sprite(id) => Op::Decoration(DecorationOp::Spawn(id, compiled)),
                    SystemId::Body(id) => Op::Gameplay(GameplayOp::Spawn(id, compiled)),
                };
                (named("spawn", &spawn.system), op)
            }
            defs::Action::Effect(run) => {
                let root = self.effect(&run.name)?;
                let root = self.program.action(root);
                let Op::All(parts) = &root.op else {
                    return None;
                };
                let changed =
                    CompiledEffect::new(run, (parts.clone(), root.follows), formulas, self.names);
                let op = changed.map_or(root.op.clone(), |effect| Op::Effect(effect.into()));
                (named("effect", &run.name), op)
            }
            defs::Action::Sound(name) => (
                named("sound", name),
                Op::Decoration(DecorationOp::Sound(self.sound(name)?)),
            ),
            defs::Action::Signal(signal) => {
                let value = formulas.number("value", signal.value, self.names);
                let op = Op::Signal(self.names.intern(&signal.name), value);
                (named("signal", &signal.name), op)
            }
            defs::Action::Blast(blast) => {
                let blast = CompiledBlast {
                    radius: formulas.number("radius", blast.radius, self.names),
                    impulse: formulas.number("impulse", blast.impulse, self.names),
                    max_speed: formulas.number("max_speed", blast.max_speed, self.names),
                    with: Filter::new(&blast.with, self.names),
                    blocked_by: Filter::new(&blast.blocked_by, self.names),
                };
                (
                    named("blast", ""),
                    Op::Gameplay(GameplayOp::Blast(blast.into())),
                )
            }
            defs::Action::Within(within) => {
                let key = named("within", "");
                if within.fresh {
                    formulas.needs |= Needs::CHAIN;
                }
                let nearest = within.nearest.map(|count| count as f32);
                let within = CompiledWithin {
                    radius: formulas.number("radius", within.radius, self.names),
                    with: Filter::new(&within.with, self.names),
                    then: self.list(if within.fresh { &[] } else { &within.then }, key),
                    nearest: formulas.optional("nearest", nearest, self.names),
                    blocked_by: Filter::new(&within.blocked_by, self.names),
                    fresh: within.fresh,
                    owned: within.owned,
                    once_per: within.once_per,
                };
                (key, Op::Gameplay(GameplayOp::Within(within.into())))
            }
            defs::Action::Ray(ray) => {
                let key = named("ray", "");
                let ray = CompiledRay {
                    range: formulas.number("range", ray.range, self.names),
                    then: self.list(&ray.then, key),
                    with: Filter::new(&ray.with, self.names),
                    ignore: Filter::new(&ray.ignore, self.names),
                    pierce: Filter::new(&ray.pierce, self.names),
                    once_per: ray.once_per,
                };
                (key, Op::Gameplay(GameplayOp::Ray(ray.into())))
            }
            defs::Action::OneOf(choices) => {
                let key = named("one of", "");
                (key, Op::OneOf(self.list(choices, key)))
            }
            defs::Action::Damage(damage) => {
                let amount = formulas.number("amount", damage.amount, self.names);
                let op = GameplayOp::Damage(self.names.intern("damage"), amount);
                (named("damage", ""), Op::Gameplay(op))
            }
            defs::Action::Steer(steer) => {
                let op = GameplayOp::Steer(Box::new(CompiledSteer {
                    speed: formulas.optional("speed", steer.speed, self.names),
                    aim: steer.aim,
                    turn: formulas.optional("turn", steer.turn, self.names),
                    pitch: formulas.optional("pitch", steer.pitch, self.names),
                    over: formulas.number("over", steer.over, self.names),
                }));
                (named("steer", ""), Op::Gameplay(op))
            }
            defs::Action::Stick => (named("stick", ""), Op::Gameplay(GameplayOp::Stick)),
            defs::Action::Destroy => (named("destroy", ""), Op::Destroy),
        })
    }

    fn close_loops(&mut self) {
        while let Some((id, actions, key)) = self.loops.pop() {
            let then = self.list(actions, key);
            if let Op::Gameplay(GameplayOp::Within(within)) =
                &mut self.program.actions[id.0 as usize].op
            {
                within.then = then;
            }
        }
    }

    fn mesh(&mut self, path: &'a str) -> Option<Arc<MeshSampler>> {
        let model = self.library.model(path)?;
        let mesh = self.meshes.entry(path);
        Some(
            mesh.or_insert_with(|| MeshSampler::new(model).into())
                .clone(),
        )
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

    /// Works out what follows from the rest of an action, and gives it a key that no other has.
    fn add(&mut self, mut action: CompiledAction) -> ActionId {
        let program = &mut *self.program;
        let parts = || action.op.parts().iter().map(|&part| program.action(part));
        let (is_decoration, follows) = match &action.op {
            Op::Decoration(DecorationOp::Spawn(system, _)) => {
                let sprite = &program.sprites[*system];
                (true, sprite.local || sprite.beam.is_some())
            }
            Op::All(_) | Op::OneOf(_) | Op::Effect(_) => (
                parts().all(|part| part.is_decoration),
                parts().any(|part| part.follows),
            ),
            Op::Decoration(DecorationOp::Sound(sound)) => (true, sound.def.looping),
            // What a search leads to may follow the site where it began.
            Op::Gameplay(GameplayOp::Within(within)) if within.fresh => (false, true),
            Op::Gameplay(_) => (false, parts().any(|part| part.follows)),
            Op::Signal(..) | Op::Destroy => (false, false),
        };
        action.is_cosmetic = match &action.op {
            Op::Decoration(_) => true,
            Op::All(_) | Op::OneOf(_) | Op::Effect(_) => parts().all(|part| part.is_cosmetic),
            Op::Gameplay(_) | Op::Signal(..) | Op::Destroy => false,
        };
        action.is_decoration = is_decoration && action.nearest.is_none();
        action.follows = follows || action.is_timed;
        action.notice = Notice::of(&action, program);
        program.has_branches |= match &action.op {
            Op::Gameplay(GameplayOp::Spawn(_, spawn))
            | Op::Decoration(DecorationOp::Spawn(_, spawn)) => {
                spawn.inheritance_varies || !spawn.inheritance.is_empty()
            }
            op => matches!(op, Op::Effect(_)) || action.needs.has_any(Needs::CHAIN),
        };
        action.has_preamble = action.when.is_some()
            || action.nearest.is_some()
            || action.needs.reads(BuiltIn::Health);
        // A choice among sparks must not be numbered with a choice among bullets, or adding it
        // would change their draws.
        let key = action
            .key
            .with(u64::from(
                action.is_cosmetic && matches!(action.op, Op::OneOf(_)),
            ))
            .with(action.timing.is_lasting().into());
        let occurrence = self.seen.entry(key).or_default();
        *occurrence += 1;
        action.key = key.with(*occurrence);
        let id = ActionId(program.actions.len() as u32);
        program.actions_by_key.insert(action.key, id);
        program.actions.push(action);
        id
    }
}

/// An action with no formula and no search, which has yet to be [added](Compiler::add).
fn plain(key: Key, op: Op, timing: Timing) -> CompiledAction {
    CompiledAction {
        key,
        op,
        timing,
        timing_formulas: None,
        when: None,
        nearest: None,
        has_preamble: false,
        needs: Needs::default(),
        is_timed: timing.delay > 0.0 || timing.is_lasting(),
        notice: Notice::ALWAYS,
        is_decoration: false,
        is_cosmetic: false,
        follows: false,
    }
}
