//! Saving to bytes, and loading from them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rapier3d::prelude::PhysicsWorld;

use super::Simulation;
use crate::math::{Clock, Key};
use crate::program::{Name, Names, Program, compile};
use crate::save::{self, Save, SaveError, require};
use crate::sim::SimState;
use crate::sim::saving::{Reader, Writer};

/// A save may have this many more systems than the library does. Each needs a stand-in, which is
/// far larger than its part of the save.
const MOST_REMOVED_SYSTEMS: usize = 1024;

impl Simulation {
    /// Everything that is playing, as bytes that this release of flak and all later ones can
    /// [`load`](Self::load). `world` is only read, for the poses of `Rigid` particles and to tell
    /// your colliders apart; nothing of yours is saved.
    ///
    /// # Errors
    /// If a step or a replay is under way.
    pub fn save(&self, world: &PhysicsWorld) -> Result<Vec<u8>, SaveError> {
        self.to_save(world).map(|save| save::encode(&save))
    }

    /// Puts a [`save`](Self::save) in the place of everything that is playing.
    ///
    /// Load your own level into `world` and [`describe`](Self::describe) its colliders first: the
    /// save finds them by their tags. Sprites, `Swept` bodies, timers and ids then carry on exactly,
    /// and `Rigid` bodies from the same poses and velocities. If the effect files have been edited
    /// since, it is as if they had been [reloaded](Self::reload). The seed becomes that of the
    /// save, and the other settings stay.
    ///
    /// # Errors
    /// If the bytes are damaged, from a later release, for another `hz` or past the budgets, or if a
    /// step or a replay is under way. Neither the simulation nor the world is changed then.
    pub fn load(&mut self, world: &mut PhysicsWorld, bytes: &[u8]) -> Result<(), SaveError> {
        self.load_save(world, save::decode(bytes)?)
    }

    pub(super) fn to_save(&self, world: &PhysicsWorld) -> Result<Save, SaveError> {
        let Self {
            library,
            settings,
            program,
            names,
            state,
            commands,
            plays_of,
            is_in_step,
            // These last only through a step.
            reload_after_step: _,
            hooks_were_taken: _,
            // The host has been given these.
            published: _,
            warnings: _,
            // These change no result.
            workers: _,
            origin_shifts: _,
            canvas: _,
        } = self;
        if *is_in_step || self.is_replaying() {
            return Err(SaveError::InStep);
        }
        let writer = &mut Writer::new(names, world, &state.gameplay.surfaces);
        let lasting = state.lasting_actions(program).into_iter();
        let lasting = lasting.map(|(effect, keys)| (effect, Vec::from_iter(keys)));
        Ok(Save {
            hz: settings.hz.into(),
            seed: settings.seed,
            library: save::fingerprint(library.defs()),
            plays_of: writer.map(plays_of),
            lasting_actions: writer.map(&lasting.collect()),
            state: state.save(program, writer),
            commands: state.save_commands(commands, writer),
            names: std::mem::take(&mut writer.names),
            colliders: std::mem::take(&mut writer.colliders),
            interpolation: self.interpolation().into(),
            owed: 0.0.into(),
            stage: None,
        })
    }

    pub(super) fn load_save(
        &mut self,
        world: &mut PhysicsWorld,
        save: Save,
    ) -> Result<(), SaveError> {
        if self.is_in_step || self.is_replaying() {
            return Err(SaveError::InStep);
        }
        let hz = f64::from(save.hz);
        if hz != self.settings.hz {
            return Err(SaveError::OtherRate { hz });
        }
        let mut names = self.names.clone();
        let program = self.compile_for(&save, &mut names)?;
        let numbers = save.names.iter().map(|name| match name.is_temporary {
            true => names.intern_temporary(&name.text),
            false => names.intern(&name.text),
        });
        let mut reader = Reader::new(
            &program,
            Clock::after(hz, save.state.step.into()),
            numbers.collect(),
            &save.colliders,
            (world, &self.state.gameplay.surfaces),
        );
        let plays_of: Vec<(Name, u64)> = reader.load(save.plays_of)?;
        let lasting: Vec<(Name, Vec<Key>)> = reader.load(save.lasting_actions)?;
        let seed = Key(save.seed);
        let limits = self.settings.limits_of_a_layer();
        let checked = SimState::check(save.state, save.commands, (limits, seed), &mut reader)?;
        let is_edited = reader.is_edited || save.library != save::fingerprint(self.library.defs());

        self.commands = checked.install(&mut self.state, &program, world);
        if is_edited {
            let lasting = lasting.into_iter();
            let lasting: BTreeMap<_, _> = lasting
                .map(|(effect, keys)| (effect, BTreeSet::from_iter(keys)))
                .collect();
            let added = &mut self.commands.added_actions;
            self.state.relink(&lasting, &program, added);
            self.commands.reloaded = Some(seed);
        }
        let audience = &mut self.state.decoration.audience;
        audience.set_share(self.settings.decoration);
        self.program = Arc::new(program);
        self.names = names;
        self.plays_of = plays_of.into_iter().collect();
        self.settings.seed = save.seed;
        self.published = Arc::default();
        self.warnings.clear();
        self.set_interpolation(save.interpolation.into());
        Ok(())
    }

    /// The library, compiled as a reload over the save's own systems would be.
    fn compile_for(&self, save: &Save, names: &mut Names) -> Result<Program, SaveError> {
        let texts = |systems: &mut dyn Iterator<Item = save::Name>| {
            let text = |name: save::Name| Some(&*save.names.get(name.0 as usize)?.text);
            let texts: Option<Vec<&str>> = systems.map(text).collect();
            let texts = texts.filter(|all| BTreeSet::from_iter(all).len() == all.len());
            texts.ok_or(SaveError::Damaged {
                reason: "a system has no name of its own",
            })
        };
        let sprites = texts(&mut save.state.sprites.iter().map(|system| system.name))?;
        let bodies = texts(&mut save.state.bodies.iter().map(|system| system.name))?;
        let defs = self.library.defs();
        let most = defs.sprites.len() + defs.bodies.len() + MOST_REMOVED_SYSTEMS;
        require(
            sprites.len() + bodies.len() <= most,
            "it has far more systems than the library",
        )?;
        let host = self.settings.conventions();
        let previous = Program::of_stand_ins(&sprites, &bodies, host, names);
        Ok(compile(&self.library, host, names, &previous))
    }
}
