//! Body systems.

use glam::Vec3;

use super::guidance::Guidance;
use super::schema::field::{AssetKind, Role};
use super::schema::limits::{MASS, SIGNED, between};
use super::schema::macros::{choice, default_from_schema, record};
use super::shape::Shape;
use super::sprite::Sprite;
use super::system::System;

record! {
    /// A system of particles with a physical presence.
    #[derive(Clone, Debug, PartialEq)]
    pub struct Body as "a body" {
        /// The fields that it shares with sprites.
        system: System = System { lifetime: None, gravity: 1.0, ..Sprite::default().system };
        /// The body that it starts as a copy of. Each field that it sets replaces the copy's whole.
        like: Option<String> = None, role(Role::Body);
        /// How it is simulated.
        physics: Physics = Physics::Rigid;
        /// Its solid form.
        shape: Shape = Shape::Ball { radius: 0.1 };
        /// A glTF or GLB file to draw.
        model: Option<String> = None => "the shape", asset(AssetKind::Model);
        /// Draws it with this sprite's look, in place of a model.
        sprite: Option<String> = None, role(Role::Sprite);
        /// Whether it is drawn.
        visible: bool = true;
        /// Its mass.
        mass: f32 ["kg"] = 1.0, limits(MASS);
        /// More names for filters to match it by.
        layer: Vec<String> = Vec::new(), role(Role::Layer);
        /// What it flies through with one `Collide` each, and no push.
        pierce: Vec<String> = Vec::new(), role(Role::Filter);
        /// Whether `Rigid` bodies of this system hit each other.
        hits_own: bool = false;
        /// How it steers.
        guidance: Option<Guidance> = None;
        /// What `Damage` takes from. At 0 the body ends, with the cause `Killed`.
        health: Option<f32> = None => "it cannot be hurt", limits(between(1e-6, 1e12));
        /// What counts as one thing among those that it passes through.
        once_per: OncePer = OncePer::Collider;
        /// Whether bodies of other systems, rays and the game's casts can hit a `Swept` body.
        hittable: bool = false;
        /// Keeps it in the plane through its birthplace that has this normal, whatever pushes it.
        plane: Option<Vec3> = None, limits(SIGNED), direction;
    }
}

default_from_schema!(Body);

choice! {
    /// How a body is simulated.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub enum Physics as "a kind of physics" {
        /// A full rapier body, which tumbles, stacks and can be hit.
        Rigid,
        /// A shape swept through the world, which costs far less. It hits, pushes, bounces and
        /// slides, but is hit only if it is `hittable`, and contact does not turn it.
        Swept,
    }
}

choice! {
    /// What counts as one thing, to be hit or found once.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub enum OncePer as "what counts once" {
        /// Each collider.
        Collider,
        /// All the colliders that have one tag, such as the hitboxes of a character.
        Tag,
    }
}
