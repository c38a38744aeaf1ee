//! `flak::hecs`.

use std::fmt::{Debug, Display};

use flak::glam::Vec4;
use flak::hecs::{Bridge, BridgeError, Collider, Effect, EntityEvent, Listener, Target, Transform};
use flak::rapier3d::prelude::{ColliderBuilder, ColliderHandle, PhysicsWorld};
use flak::{EffectId, Engine, Error, Event, PlayOptions, Simulation, Site};
use hecs::{Entity, World};

use super::{any, iterates};

fn collider() {
    implements! { Collider: Debug, Send, Sync }
    let _: Collider = Collider::new(any::<ColliderBuilder>());
    let _: Collider = Collider::new(any::<flak::rapier3d::prelude::Collider>());
    let _: Collider = Collider::existing(any::<ColliderHandle>());
    let _: Collider = any::<Collider>().layer(any::<&str>());
    let _: Collider = any::<Collider>().layer(any::<String>());
    let _: Collider = any::<Collider>().team(any::<&str>());
    let _: Collider = any::<Collider>().team(any::<String>());
    let _: Option<ColliderHandle> = any::<&Collider>().handle();
}

fn effect() {
    implements! { Effect: Debug, Send, Sync }
    fields! { Effect =>
        tint: Vec4, intensity: f32, target: Option<Entity>,
    }
    let _: Effect = Effect::new(any::<&str>());
    let _: Effect = Effect::new(any::<String>());
    let _: Effect = any::<Effect>().owner(any::<Entity>());
    let _: Effect = any::<Effect>().target(any::<Entity>());
    let _: Effect = any::<Effect>().options(any::<PlayOptions>());
    let _: Option<EffectId> = any::<&Effect>().id();
}

fn listener() {
    implements! { Listener: Clone, Copy, Debug, Default, Send, Sync }
    let _: Listener = Listener;
}

fn bridge() {
    implements! { Bridge<Site>: Debug, Default, Send, Sync }
    let _: Bridge<Site> = Bridge::<Site>::new();
    let _: Result<u32, BridgeError> =
        any::<&mut Bridge<Site>>().update(any::<&mut World>(), any::<&mut Engine>(), any::<f32>());
    let _: Result<(), BridgeError> = any::<&mut Bridge<Site>>().sync(
        any::<&mut World>(),
        any::<&mut Simulation>(),
        any::<&mut PhysicsWorld>(),
    );
    iterates::<EntityEvent>(any::<&Bridge<Site>>().events(any::<&Simulation>()));
    let _: Option<Site> = any::<&Bridge<Site>>().listener();
}

fn entity_event() {
    implements! { EntityEvent: Clone, Copy, Debug, PartialEq, Send, Sync }
    fields! { EntityEvent =>
        event: Event, source: Option<Entity>, owner: Option<Entity>, other: Option<Entity>,
    }
}

fn bridge_error() {
    implements! { BridgeError: Clone, Debug, PartialEq, Display, std::error::Error, Send, Sync }
    fields! { BridgeError =>
        entity: Option<Entity>, error: Error,
    }
}

fn target() {
    implements! { Target: Clone, Debug, Send, Sync }
    let _: Target = Target::new(any::<&str>());
    let _: Target = Target::new(any::<String>());
    let _: Target = any::<Target>().team(any::<&str>());
    let _: Target = any::<Target>().team(any::<String>());
}

fn other_items() {
    let _: Site = Transform::site(any::<&Site>());
}
