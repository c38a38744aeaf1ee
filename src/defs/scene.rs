//! The stage that the tools and examples put effects on.

use glam::{Vec3, Vec4};

use super::Shape;

/// Props, effects to play among them, and a camera.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Scene {
    /// m/s². Default `(0, -9.81, 0)`.
    pub gravity: Vec3,
    /// The things on the stage.
    pub props: Vec<Prop>,
    /// The effects that are played.
    pub play: Vec<Play>,
    /// Where it is seen and heard from.
    pub camera: Viewpoint,
}

impl Default for Scene {
    fn default() -> Self {
        Self { gravity: Vec3::NEG_Y * 9.81, props: Vec::new(), play: Vec::new(), camera: Viewpoint::default() }
    }
}

/// A thing on the stage: fixed by default, dynamic with `mass`, and kinematic with `velocity` and no `mass`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Prop {
    /// What filters, targets and plays call it. Default: none.
    pub name: Option<String>,
    /// Default: none, so it is only a point to aim at.
    pub shape: Option<Shape>,
    /// Its centre, in metres. Default: the origin.
    pub at: Vec3,
    /// Where its -Z points. Default `(0, 0, -1)`.
    pub direction: Vec3,
    /// Default: a colour that suits its kind.
    pub color: Option<Vec4>,
    /// The path of a glTF or GLB file. Default: the shape is drawn.
    pub model: Option<String>,
    /// More names that filters can match it by. Default: none.
    pub layer: Vec<String>,
    /// Default: none.
    pub team: Option<String>,
    /// Kilograms. Default: none.
    pub mass: Option<f32>,
    /// m/s. Default: none.
    pub velocity: Option<Vec3>,
    /// Whether things pass through it. Default: no.
    pub sensor: bool,
    /// The time in seconds at which it is removed. Default: never.
    pub until: Option<f64>,
}

impl Default for Prop {
    fn default() -> Self {
        Self {
            name: None,
            shape: None,
            at: Vec3::ZERO,
            direction: Vec3::NEG_Z,
            color: None,
            model: None,
            layer: Vec::new(),
            team: None,
            mass: None,
            velocity: None,
            sensor: false,
            until: None,
        }
    }
}

/// An effect that the scene plays.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Play {
    /// The effect.
    pub effect: String,
    /// When it starts, in seconds. Default 0.
    pub time: f64,
    /// Where it starts, in metres. Default: the origin.
    pub at: Vec3,
    /// Default `(0, 0, -1)`.
    pub direction: Vec3,
    /// Moves the site, in m/s. Default: zero.
    pub velocity: Vec3,
    /// The prop that its bodies never hit. Default: none.
    pub owner: Option<String>,
    /// Default: none.
    pub team: Option<String>,
    /// The prop that its guided bodies steer by. Default: none.
    pub target: Option<String>,
    /// Multiplies every length. Default 1.
    pub scale: f32,
    /// Multiplies colours. Default: white.
    pub tint: Vec4,
    /// Multiplies `rate` and `per_meter`. Default 1.
    pub intensity: f32,
    /// Starts its sprites as if it had run this many seconds. Default 0.
    pub prewarm: f32,
}

impl Play {
    /// Plays `effect` at the origin, at time 0.
    pub fn new(effect: impl Into<String>) -> Self {
        Self {
            effect: effect.into(),
            time: 0.0,
            at: Vec3::ZERO,
            direction: Vec3::NEG_Z,
            velocity: Vec3::ZERO,
            owner: None,
            team: None,
            target: None,
            scale: 1.0,
            tint: Vec4::ONE,
            intensity: 1.0,
            prewarm: 0.0,
        }
    }
}

/// A scene's camera, which is also its listener.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Viewpoint {
    /// Where it is, in metres. Default `(0, 2, 10)`.
    pub at: Vec3,
    /// The point that it looks at. Default: the origin.
    pub look_at: Vec3,
}

impl Default for Viewpoint {
    fn default() -> Self {
        Self { at: Vec3::new(0.0, 2.0, 10.0), look_at: Vec3::ZERO }
    }
}
