//! Ids, events and other plain values at the root of the crate.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::ops::RangeInclusive;

use flak::assets::Clip;
use flak::glam::{Quat, Vec3};
use flak::rapier3d::prelude::ColliderHandle;
use flak::{
    Cause, EffectId, Error, Event, EventKind, LoopId, Name, ParticleId, Site, SoundRequest,
    Surface, Thing,
};

use super::any;

fn surface() {
    implements! { Surface: Clone, Debug, Default, PartialEq, Send, Sync }
    let _: Surface = Surface::tag(any::<u64>());
    let _: Surface = any::<Surface>().layer(any::<&str>());
    let _: Surface = any::<Surface>().team(any::<&str>());
}

fn error() {
    implements! { Error: Clone, Debug, PartialEq, Display, std::error::Error, Send, Sync }
    if let Error::UnknownEffect {
        name, suggestion, ..
    } = any()
    {
        let _: String = name;
        let _: Option<String> = suggestion;
    }
    if let Error::NotFinite { argument, .. } = any() {
        let _: &'static str = argument;
    }
    if let Error::OutOfRange {
        argument, allowed, ..
    } = any()
    {
        let _: &'static str = argument;
        let _: RangeInclusive<f64> = allowed;
    }
}

fn event() {
    implements! { Event: Clone, Copy, Debug, PartialEq, Send, Sync }
    fields! { Event =>
        kind: EventKind, step: u64, time: f64, position: Vec3, velocity: Vec3, effect: EffectId,
        owner: Option<u64>,
    }
}

fn event_kind() {
    implements! { EventKind: Clone, Copy, Debug, PartialEq, Send, Sync }
    if let EventKind::Birth { particle, .. } = any() {
        let _: ParticleId = particle;
    }
    if let EventKind::Collide {
        particle,
        normal,
        other,
        ..
    } = any()
    {
        let _: ParticleId = particle;
        let _: Vec3 = normal;
        let _: Thing = other;
    }
    if let EventKind::Timeout { particle, .. } = any() {
        let _: ParticleId = particle;
    }
    if let EventKind::Destroy {
        particle, cause, ..
    } = any()
    {
        let _: ParticleId = particle;
        let _: Cause = cause;
    }
    if let EventKind::Reach { particle, .. } = any() {
        let _: ParticleId = particle;
    }
    if let EventKind::Aligned { particle, .. } = any() {
        let _: ParticleId = particle;
    }
    if let EventKind::Signal {
        name,
        value,
        other,
        distance,
        ..
    } = any()
    {
        let _: Name = name;
        let _: f32 = value;
        let _: Option<Thing> = other;
        let _: Option<f32> = distance;
    }
    if let EventKind::Sound { name, .. } = any() {
        let _: Name = name;
    }
    if let EventKind::Finished { name, .. } = any() {
        let _: Name = name;
    }
}

fn cause() {
    implements! { Cause: Clone, Copy, Debug, PartialEq, Eq, Hash, Send, Sync }
    let _ = Cause::Rule;
    let _ = Cause::Timeout;
    let _ = Cause::Host;
    let _ = Cause::Lost;
    let _ = Cause::Replaced;
    let _ = Cause::Bounds;
}

fn thing() {
    implements! { Thing: Clone, Copy, Debug, PartialEq, Eq, Hash, Send, Sync }
    let _ = Thing::Collider {
        handle: any::<ColliderHandle>(),
        tag: any::<Option<u64>>(),
    };
    let _ = Thing::Particle(any::<ParticleId>());
    let _: Option<u64> = any::<Thing>().tag();
}

fn name() {
    implements! { Name: Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Send, Sync }
}

fn effect_id() {
    implements! { EffectId: Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Send, Sync }
}

fn particle_id() {
    implements! { ParticleId: Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Send, Sync }
    let _: Name = any::<ParticleId>().system();
    let _: u64 = any::<ParticleId>().serial();
}

fn loop_id() {
    implements! { LoopId: Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Send, Sync }
}

fn site() {
    implements! { Site: Clone, Copy, Debug, Default, PartialEq, Send, Sync }
    fields! { Site =>
        position: Vec3, rotation: Quat, velocity: Vec3,
    }
    let _: Site = Site::at(any::<Vec3>());
    let _: Site = any::<Site>().facing(any::<Vec3>());
    let _: Site = any::<Site>().rotated(any::<Quat>());
    let _: Site = any::<Site>().moving(any::<Vec3>());
    let _: Vec3 = any::<&Site>().direction();
}

fn sound_request() {
    implements! { SoundRequest: Clone, Debug, Send, Sync }
    fields! { SoundRequest =>
        name: Name, clip: Clip, time: f64, position: Vec3, volume_db: f32, pitch: f32, near: f32,
        far: f32, voices: u32, cooldown: f32, looping: Option<LoopId>,
    }
}
