//! The stage that the tools and examples put effects on.

use std::collections::BTreeMap;

use glam::{Vec3, Vec4};

use super::schema::compound::visit::RecordType;
use super::schema::field::{AssetKind, Role};
use super::schema::limits::{MASS, NON_NEGATIVE, RATIO, SIGNED, VARIABLE, WEIGHT, between};
use super::schema::macros::{default_from_schema, record};
use super::schema::value::read_list::ListItem;
use super::shape::Shape;

record! {
    /// Props, effects to play among them, and a camera.
    #[derive(Clone, Debug, PartialEq)]
    pub struct Scene as "the scene" {
        /// The world's gravity.
        gravity: Vec3 ["m/s²"] = Vec3::new(0.0, -9.81, 0.0), limits(SIGNED);
        /// The things on the stage.
        props: Vec<Prop> = Vec::new();
        /// The effects that are played.
        play: Vec<Play> = Vec::new();
        /// Where it is seen and heard from.
        camera: Viewpoint = Viewpoint::default();
    }
}

record! {
    /// A thing on the stage: fixed by default, dynamic with `mass`, and kinematic with `velocity`
    /// and no `mass`.
    #[derive(Clone, Debug, PartialEq)]
    pub struct Prop as "a prop" {
        /// What filters, targets and plays call it. Props may share a name, unless a play refers
        /// to it.
        name: Option<String> = None, role(Role::Name);
        /// Its solid form. With none, it is just a point to steer by.
        shape: Option<Shape> = None;
        /// Its centre.
        at: Vec3 ["m"] = Vec3::ZERO, limits(SIGNED);
        /// Where its -Z points.
        direction: Vec3 = Vec3::NEG_Z, limits(SIGNED), direction;
        /// The colour that it is drawn in.
        color: Option<Vec4> = None => "by its kind", limits(NON_NEGATIVE);
        /// A glTF or GLB file to draw.
        model: Option<String> = None => "the shape", asset(AssetKind::Model);
        /// More names for filters to match it by.
        layer: Vec<String> = Vec::new(), role(Role::Layer);
        /// Its team, for `"ally"` and `"enemy"`.
        team: Option<String> = None, role(Role::Name);
        /// With a mass, it falls and can be pushed.
        mass: Option<f32> ["kg"] = None, limits(MASS);
        /// With no `mass`, it keeps this velocity whatever it meets. With neither, it is fixed.
        velocity: Option<Vec3> ["m/s"] = None, limits(SIGNED);
        /// Whether things pass through it, raising `Collide`.
        sensor: bool = false;
        /// When it is taken away.
        until: Option<f64> ["s"] = None => "never", limits(NON_NEGATIVE);
    }
}

impl ListItem for Prop {
    const BRACKETED: Option<&'static str> = Some("a list of props, `[(name: ..., shape: ...)]`");
}

record! {
    /// An effect that the scene plays.
    #[derive(Clone, Debug, PartialEq)]
    pub struct Play as "a play" {
        /// The effect.
        effect: String, role(Role::Effect);
        /// When it starts.
        time: f64 ["s"] = 0.0, limits(NON_NEGATIVE);
        /// Where it starts.
        at: Vec3 ["m"] = Vec3::ZERO, limits(SIGNED);
        /// Which way its site faces.
        direction: Vec3 = Vec3::NEG_Z, limits(SIGNED), direction;
        /// Carries the site along.
        velocity: Vec3 ["m/s"] = Vec3::ZERO, limits(SIGNED);
        /// The prop that its bodies never hit.
        owner: Option<String> = None, role(Role::Prop);
        /// Its team, for `"ally"` and `"enemy"`.
        team: Option<String> = None, role(Role::Name);
        /// The prop that guidance and `aim: Target` go for.
        target: Option<String> = None, role(Role::Prop);
        /// Multiplies lengths, speeds and accelerations.
        scale: f32 = 1.0, limits(RATIO);
        /// Multiplies colours.
        tint: Vec4 = Vec4::ONE => "white", limits(NON_NEGATIVE);
        /// Multiplies `rate` and `per_meter`.
        intensity: f32 = 1.0, limits(WEIGHT);
        /// Its sprites start as they would be after this long.
        prewarm: f32 ["s"] = 0.0, limits(between(0.0, 600.0));
        /// Sets variables for it.
        vars: BTreeMap<String, f64> = BTreeMap::new(), limits(VARIABLE);
    }
}

impl Play {
    /// Plays `effect` at the origin, at time 0.
    pub fn new(effect: impl Into<String>) -> Self {
        Self {
            effect: effect.into(),
            ..Self::blank()
        }
    }
}

impl ListItem for Play {
    const BRACKETED: Option<&'static str> = Some("a list of plays, `[(effect: ...)]`");
}

record! {
    /// A scene's camera, which is also its listener.
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub struct Viewpoint as "the camera" {
        /// Where it is.
        at: Vec3 ["m"] = Vec3::new(0.0, 2.0, 10.0), limits(SIGNED);
        /// The point that it looks at, which must differ from `at`.
        look_at: Vec3 ["m"] = Vec3::ZERO, limits(SIGNED);
    }
}

default_from_schema!(Scene, Prop, Viewpoint);
