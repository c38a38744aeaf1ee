//! The whole state, and the host's calls that wait for a step.

use rapier3d::prelude::{ColliderHandle, PhysicsWorld};

use super::reader::Holds;
use super::{Loaded, Persist, Reader, Writer};
use crate::math::Key;
use crate::program::{BodySystemId, ParticleRef, PerBodySystem, Program, SpriteSystemId};
use crate::save;
use crate::sim::bodies::{Bodies, LoadedBodies, TimedOrder};
use crate::sim::budget::{Demand, Limits};
use crate::sim::decoration::{Beams, Decoration, Sounds};
use crate::sim::gameplay::Gameplay;
use crate::sim::particles::Trails;
use crate::sim::plays::Plays;
use crate::sim::sprites::SpriteStore;
use crate::sim::{Commands, SimState};

/// A save that has passed every check. Its bodies and its trails are still packed, since they may
/// take far more memory than the save does.
pub(crate) struct CheckedState {
    state: SimState,
    bodies: PerBodySystem<LoadedBodies>,
    commands: Commands,
    colliders: Vec<(Option<ColliderHandle>, u32)>,
}

impl SimState {
    /// Call it only between steps, and not in a replay.
    pub fn save(&self, program: &Program, writer: &mut Writer<'_>) -> save::State {
        let Self {
            clock,
            gameplay,
            decoration,
            scratch: _,
            // The host has been given these.
            events: _,
            impulses: _,
            replay: _,
        } = self;
        let Gameplay {
            plays,
            bodies,
            scheduler: gameplay_scheduler,
            targets,
            // The host describes its colliders again.
            surfaces: _,
            // These last only through a step.
            motions: _,
            proposals: _,
            missing: _,
        } = gameplay;
        let Bodies {
            stores,
            orders,
            // These follow from the stores, or last only through a step.
            active: _,
            have_moved: _,
            next_orders: _,
            redirected: _,
        } = bodies;
        let Decoration {
            sprites,
            beams,
            body_trails,
            body_trail_memory,
            sounds,
            audience,
            kept,
            scheduler: decoration_scheduler,
            // These follow from the stores, or only make drawing quicker.
            active_sprites: _,
            active_body_trails: _,
            play_ranges: _,
            // No rollback reaches back past a load.
            cues: _,
        } = decoration;

        let mut timers = Vec::new();
        let mut waiting_rules = Vec::new();
        let [gameplay_budget, decoration_budget] = [gameplay_scheduler, decoration_scheduler]
            .map(|scheduler| scheduler.save(writer, &mut timers, &mut waiting_rules));
        save::State {
            step: clock.step.into(),
            plays: plays.save(writer),
            targets: writer.map(targets),
            bodies: (stores.iter_enumerated())
                .map(|(id, store)| {
                    let trails = (&body_trails[id], body_trail_memory[id]);
                    store.save(program.bodies[id].system.name, trails, writer)
                })
                .collect(),
            orders: orders.save(writer),
            sprites: (sprites.iter_enumerated())
                .map(|(id, store)| {
                    let beams = beams[id].save(writer);
                    store.save(program.sprites[id].system.name, beams, writer)
                })
                .collect(),
            kept: writer.column(kept, sprites.len()),
            sounds: sounds.save(writer),
            audience: audience.save(writer),
            timers,
            waiting_rules,
            gameplay_budget,
            decoration_budget,
        }
    }

    pub fn save_commands(&self, commands: &Commands, writer: &mut Writer<'_>) -> save::Commands {
        let Commands {
            pushes,
            destroys,
            kills,
            must_clear,
            must_wake_timers,
            reloaded,
            added_actions,
        } = commands;
        // The next step would find that the host has taken these out of rapier, and end them.
        let mut destroys = destroys.clone();
        for (system, store) in self.gameplay.bodies.stores.iter_enumerated() {
            let removed = store.removed_from(writer.world);
            destroys.extend(removed.map(|slot| ParticleRef::from(store.body_ref(system, slot))));
        }
        save::Commands {
            pushes: pushes.save(writer),
            destroys: destroys.save(writer),
            kills: kills.save(writer),
            must_clear: *must_clear,
            must_wake_timers: *must_wake_timers,
            was_reloaded: reloaded.is_some(),
            added_actions: (added_actions.iter())
                .map(|(key, context)| (key.0, context.play.save(writer)))
                .collect(),
        }
    }

    /// The first stage of a load.
    pub fn check(
        saved: save::State,
        commands: save::Commands,
        (limits, seed): (Limits, Key),
        reader: &mut Reader<'_>,
    ) -> Loaded<CheckedState> {
        let program = reader.program;
        reader.plays = Holds::of(&saved.plays.plays);
        reader.anchors = Holds::of(&saved.plays.anchors.anchors);
        reader.ancestries = saved.plays.ancestries.len();

        let mut state = Self::new(reader.clock.hz(), limits);
        state.clock = reader.clock;
        state.fit(program);
        state.gameplay.plays = Plays::load(saved.plays, reader)?;
        state.gameplay.targets = Vec::load(saved.targets, reader)?.into_iter().collect();
        state.gameplay.bodies.orders = reader.load(saved.orders)?;
        for TimedOrder { time, .. } in &mut state.gameplay.bodies.orders {
            *time = reader.recent(*time);
        }
        let mut bodies = state.check_bodies(saved.bodies, reader)?;
        state.check_sprites(saved.sprites, reader)?;

        let decoration = &mut state.decoration;
        reader.column(&mut decoration.kept, saved.kept, program.sprites.len())?;
        decoration.sounds = Sounds::load(saved.sounds, &state.gameplay.plays, reader)?;
        decoration.audience = reader.load(saved.audience)?;
        decoration.audience.check()?;
        for timer in saved.timers {
            state.load_timer(timer, reader)?;
        }
        for rule in saved.waiting_rules {
            state.load_waiting_rule(rule, reader)?;
        }
        let commands = state.check_commands(commands, seed, reader)?;
        state.gameplay.plays.take_holds(reader);

        let budgets = [saved.gameplay_budget, saved.decoration_budget];
        state.open_budgets(budgets, &mut bodies, reader)?;
        Ok(CheckedState {
            state,
            bodies,
            commands,
            colliders: std::mem::take(&mut reader.colliders),
        })
    }

    fn check_bodies(
        &mut self,
        saved: Vec<save::BodySystem>,
        reader: &mut Reader<'_>,
    ) -> Loaded<PerBodySystem<LoadedBodies>> {
        let mut all = PerBodySystem::new();
        for (index, mut system) in saved.into_iter().enumerate() {
            let id = BodySystemId::from(index);
            let compiled = &reader.program.bodies[id].system;
            self.decoration.body_trail_memory[id] = reader.load(system.trail_memory)?;
            let trails = std::mem::take(&mut system.trails);
            let bodies = LoadedBodies::check(system, compiled, reader)?;
            let is_alive = |slot| bodies.has_slot(slot);
            self.decoration.body_trails[id] = Trails::check(trails, compiled, is_alive, reader)?;
            all.push(bodies);
        }
        all.resize_with(reader.program.bodies.len(), Default::default);
        Ok(all)
    }

    fn check_sprites(
        &mut self,
        saved: Vec<save::SpriteSystem>,
        reader: &mut Reader<'_>,
    ) -> Loaded<()> {
        for (index, mut system) in saved.into_iter().enumerate() {
            let id = SpriteSystemId::from(index);
            let beams = std::mem::take(&mut system.beams);
            let store = SpriteStore::check(system, &reader.program.sprites[id].system, reader)?;
            self.decoration.beams[id] = Beams::load(beams, (id, &store), reader)?;
            self.decoration.sprites[id] = store;
        }
        Ok(())
    }

    fn check_commands(
        &self,
        saved: save::Commands,
        seed: Key,
        reader: &mut Reader<'_>,
    ) -> Loaded<Commands> {
        let added = Vec::load(saved.added_actions, reader)?.into_iter();
        Ok(Commands {
            pushes: reader.load(saved.pushes)?,
            destroys: reader.load(saved.destroys)?,
            kills: reader.load(saved.kills)?,
            must_clear: saved.must_clear,
            must_wake_timers: saved.must_wake_timers,
            reloaded: saved.was_reloaded.then_some(seed),
            added_actions: added
                .map(|(key, play)| (key, self.context_of(play, self.clock.end)))
                .collect(),
        })
    }

    /// Refuses particles that the budgets would never have let be born.
    fn open_budgets(
        &mut self,
        [gameplay, decoration]: [save::Budget; 2],
        bodies: &mut PerBodySystem<LoadedBodies>,
        reader: &mut Reader<'_>,
    ) -> Loaded<()> {
        let program = reader.program;
        let crowding = LoadedBodies::crowding(bodies, program);
        let of_bodies = (bodies.iter_mut().zip(&program.bodies))
            .map(|(bodies, system)| bodies.demand(system))
            .collect();
        let budget = &mut self.gameplay.scheduler.budget;
        budget.load(gameplay, of_bodies, crowding, reader)?;

        let own = &mut self.decoration;
        let of_sprites = (own.sprites.iter_mut().zip(&program.sprites))
            .map(|(store, sprite)| Demand::of_sprites(store, sprite));
        let of_trails = (own.body_trails.iter().zip(&mut own.body_trail_memory))
            .zip(&program.bodies)
            .map(|((trails, memory), body)| Demand::of_trails(trails, memory, &body.system));
        let demands = of_sprites.chain(of_trails).collect();
        own.scheduler.budget.load(decoration, demands, 0, reader)
    }
}

impl CheckedState {
    /// The second stage of a load: it takes the place of `old`, in `world` too.
    pub fn install(
        self,
        old: &mut SimState,
        program: &Program,
        world: &mut PhysicsWorld,
    ) -> Commands {
        let Self {
            mut state,
            mut bodies,
            commands,
            colliders,
        } = self;
        let Gameplay {
            plays,
            bodies: all,
            surfaces,
            motions,
            ..
        } = &mut state.gameplay;
        *surfaces = std::mem::take(&mut old.gameplay.surfaces);
        surfaces.remove_all_particles(world);
        surfaces.set_numbers(
            colliders
                .into_iter()
                .filter_map(|(found, number)| Some((found?, number))),
        );
        motions.meshes = std::mem::take(&mut old.gameplay.motions.meshes);

        for (system, loaded) in bodies.iter_mut_enumerated() {
            all.stores[system] = loaded.unpack(&program.bodies[system]);
            all.stores[system].enter_all(system, &program.bodies[system], plays, surfaces, world);
            if all.stores[system].end > 0 {
                all.active.insert(system);
            }
        }
        for (system, loaded) in bodies.into_iter_enumerated() {
            loaded.restore_contacts(system, all, program, world);
        }
        // Before its first step, a simulation has not seen the world either.
        all.have_moved = state.clock.step > 0;
        if all.have_moved {
            motions.resume(world);
        }

        let decoration = &mut state.decoration;
        for (system, store) in decoration.sprites.iter_mut_enumerated() {
            store.trails.unpack(&program.sprites[system].system);
            if store.len() > 0 || !store.trails.is_empty() {
                decoration.active_sprites.insert(system);
            }
        }
        for (system, trails) in decoration.body_trails.iter_mut_enumerated() {
            trails.unpack(&program.bodies[system].system);
            if !trails.is_empty() {
                decoration.active_body_trails.insert(system);
            }
        }
        *old = state;
        commands
    }
}
