//! The simulation and the engine, at the root of the crate.

use std::fmt::{Debug, Display};
use std::ops::{Deref, DerefMut};

use flak::draw::{Batch, Camera};
use flak::glam::{Quat, Vec3, Vec4};
use flak::rapier3d::prelude::{ColliderHandle, PhysicsHooks, PhysicsWorld};
use flak::{
    EffectId, Engine, Error, Event, Events, EventsIter, Library, Name, Particle, ParticleId,
    PlayOptions, Settings, Simulation, Site, Snapshot, SoundRequest, Stats, Surface, SystemStats,
    Target, Warning,
};

use super::{any, iterates};

fn target() {
    implements! { Target: Clone, Debug, PartialEq, Send, Sync }
    let _ = Target::Point {
        position: any::<Vec3>(),
        velocity: any::<Vec3>(),
    };
    let _ = Target::Named(any::<String>());
    let _ = Target::Collider(any::<ColliderHandle>());
    let _ = Target::Particle(any::<ParticleId>());
}

fn play_options() {
    implements! { PlayOptions: Clone, Debug, PartialEq, Default, Send, Sync }
    let _: PlayOptions = any::<PlayOptions>().owner(any::<u64>());
    let _: PlayOptions = any::<PlayOptions>().team(any::<&str>());
    let _: PlayOptions = any::<PlayOptions>().target(any::<Target>());
    let _: PlayOptions = any::<PlayOptions>().scale(any::<f32>());
    let _: PlayOptions = any::<PlayOptions>().tint(any::<Vec4>());
    let _: PlayOptions = any::<PlayOptions>().intensity(any::<f32>());
    let _: PlayOptions = any::<PlayOptions>().delay(any::<f64>());
    let _: PlayOptions = any::<PlayOptions>().prewarm(any::<f32>());
}

fn events() {
    implements! { Events:
        Clone, Debug, Default, PartialEq, Deref<Target = [Event]>,
        IntoIterator<Item = Event, IntoIter = EventsIter>, Send, Sync
    }
    iterates::<&Event>(any::<&Events>().into_iter());
}

fn events_iter() {
    implements! { EventsIter: Clone, Debug, Iterator<Item = Event>, ExactSizeIterator, Send, Sync }
}

fn engine() {
    implements! { Engine: Deref<Target = Simulation>, DerefMut, Debug, Send, Sync }
    let _: Result<Engine, Error> = Engine::new(any::<Library>(), any::<Settings>());
    let _: &PhysicsWorld = any::<&Engine>().physics();
    let _: &mut PhysicsWorld = any::<&mut Engine>().physics_mut();
    any::<&mut Engine>().step();
    let _: Result<u32, Error> = any::<&mut Engine>().update(any::<f32>());
    let _: Snapshot = any::<&Engine>().snapshot();
    any::<&mut Engine>().restore(any::<&Snapshot>());
    let _: Result<(), Error> = any::<&mut Engine>().shift_origin(any::<Vec3>());
    let _: u64 = any::<&Engine>().state_hash();
}

fn snapshot() {
    implements! { Snapshot: Clone, Debug, Send, Sync }
}

fn particle() {
    implements! { Particle: Clone, Copy, Debug, PartialEq, Send, Sync }
    fields! { Particle =>
        id: Option<ParticleId>, effect: EffectId, position: Vec3, velocity: Vec3, rotation: Quat,
        spin: Vec3, size: f32, color: Vec4, age: f32, target: Option<Vec3>,
    }
}

fn settings() {
    implements! { Settings: Clone, Copy, Debug, PartialEq, Default, Send, Sync }
    fields! { Settings =>
        hz: f64, seed: u64, threads: usize, max_catch_up: u32, max_actions: u32, max_emitters: u32,
    }
    let _: Settings = any::<Settings>().with_hz(any::<f64>());
    let _: Settings = any::<Settings>().with_seed(any::<u64>());
    let _: Settings = any::<Settings>().with_threads(any::<usize>());
}

fn simulation() {
    implements! { Simulation: Clone, Debug, Send, Sync }
    any::<&mut Simulation>().set_interpolation(any::<f32>());
    let _: f32 = any::<&Simulation>().interpolation();
    let batches = any::<&mut Simulation>().draw(any::<&Camera>());
    let _: usize = batches.len();
    iterates::<Batch<'_>>(batches.clone());
    let _: Result<EffectId, Error> = any::<&mut Simulation>().play(any::<&str>(), any::<Site>());
    let _: Result<EffectId, Error> =
        any::<&mut Simulation>().play_with(any::<&str>(), any::<Site>(), any::<PlayOptions>());
    let _: bool = any::<&Simulation>().is_playing(any::<EffectId>());
    let _: Result<(), Error> = any::<&mut Simulation>().set_site(any::<EffectId>(), any::<Site>());
    let _: Result<(), Error> = any::<&mut Simulation>().teleport(any::<EffectId>(), any::<Site>());
    let _: Result<(), Error> =
        any::<&mut Simulation>().retarget(any::<EffectId>(), any::<Option<Target>>());
    let _: Result<(), Error> = any::<&mut Simulation>().set_tint(any::<EffectId>(), any::<Vec4>());
    let _: Result<(), Error> =
        any::<&mut Simulation>().set_intensity(any::<EffectId>(), any::<f32>());
    any::<&mut Simulation>().stop(any::<EffectId>());
    any::<&mut Simulation>().kill(any::<EffectId>());
    let _: Events = any::<&Simulation>().events();
    let _: &[SoundRequest] = any::<&Simulation>().sounds();
    let _: Option<Particle> = any::<&Simulation>().particle(any::<ParticleId>());
    iterates::<Particle>(any::<&Simulation>().particles(any::<&str>()));
    let _: Option<ParticleId> = any::<&Simulation>().particle_of(any::<ColliderHandle>());
    let _: Result<(), Error> = any::<&mut Simulation>().push(any::<ParticleId>(), any::<Vec3>());
    any::<&mut Simulation>().destroy(any::<ParticleId>());
    any::<&mut Simulation>().reload(any::<Library>());
    let _: Result<Simulation, Error> = Simulation::new(any::<Library>(), any::<Settings>());
    let _: &dyn PhysicsHooks = &any::<&Simulation>().hooks(any::<&dyn PhysicsHooks>());
    any::<&mut Simulation>().describe(any::<ColliderHandle>(), any::<Surface>());
    let _: Result<(), Error> =
        any::<&mut Simulation>().set_target(any::<&str>(), any::<Vec3>(), any::<Vec3>());
    any::<&mut Simulation>().set_target_team(any::<&str>(), any::<Option<&str>>());
    any::<&mut Simulation>().remove_target(any::<&str>());
    let _: Result<(), Error> = any::<&mut Simulation>().shift_origin(any::<Vec3>());
    let _: &str = any::<&Simulation>().name(any::<Name>());
    let _: Option<Name> = any::<&Simulation>().find_name(any::<&str>());
    let _: &Library = any::<&Simulation>().library();
    let _: &Settings = any::<&Simulation>().settings();
    let _: u64 = any::<&Simulation>().steps();
    let _: f64 = any::<&Simulation>().time();
    let _: u64 = any::<&Simulation>().state_hash();
    let _: Stats = any::<&Simulation>().stats();
    let _: &[Warning] = any::<&Simulation>().warnings();
    any::<&mut Simulation>().before_physics(any::<&mut PhysicsWorld>());
    any::<&mut Simulation>().after_physics(any::<&mut PhysicsWorld>());
}

fn stats() {
    implements! { Stats: Clone, Debug, Default, PartialEq, Send, Sync }
    fields! { Stats =>
        effects_alive: usize, rapier_bodies: usize, emitters: usize, dropped_actions: u64,
        systems: Vec<SystemStats>,
    }
}

fn system_stats() {
    implements! { SystemStats: Clone, Debug, PartialEq, Send, Sync }
    fields! { SystemStats =>
        name: String, born: u64, alive: u32, dropped: u64, capacity: u32,
    }
}

fn warning() {
    implements! { Warning: Clone, Debug, PartialEq, Display, Send, Sync }
    let _ = Warning::HooksMissing;
    let _ = Warning::StepOrder;
    let _ = Warning::StepMismatch;
    if let Warning::SpeedCap { system, .. } = any() {
        let _: String = system;
    }
    if let Warning::Capacity { system, .. } = any() {
        let _: String = system;
    }
    let _ = Warning::MaxActions;
    let _ = Warning::MaxEmitters;
}
