//! Sprite and body systems.

use glam::{Vec3, Vec4};

use super::{Curve, Guidance, Range, Shape};

/// The fields that sprite and body systems share.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct System {
    /// Seconds, or `None` for endless. Default: 1 for sprites, endless for bodies.
    pub lifetime: Option<Range>,
    /// Multiplies the world's gravity. Default: 0 for sprites, 1 for bodies.
    pub gravity: f32,
    /// Multiplies velocity by `exp(-drag * t)`. Default 0.
    pub drag: f32,
    /// Multiplies spin by `exp(-spin_drag * t)`. Default 0.
    pub spin_drag: f32,
    /// Accelerations besides gravity. Default: none.
    pub forces: Vec<Force>,
    /// Degrees a second; bodies turn about a random axis. Default 0.
    pub spin: Range,
    /// Colour over the life. Default: white.
    pub color: Curve<Vec4>,
    /// Multiplies the drawn size over the life. Default 1.
    pub grow: Curve<f32>,
    /// A ribbon behind each particle. Default: none.
    pub trail: Option<Trail>,
    /// Bounciness from 0 to 1; a hit uses the larger of the two sides'. Default 0.
    pub restitution: f32,
    /// A hit uses the mean of the two sides'. Default 0.5.
    pub friction: f32,
    /// A filter for what it passes through unnoticed. Default: nothing.
    pub ignore: Vec<String>,
    /// The most particles alive at once. Default 100,000.
    pub capacity: u32,
    /// What happens to a birth at capacity. Default: `DropNew`.
    pub overflow: Overflow,
}

impl System {
    fn new(lifetime: Option<Range>, gravity: f32) -> Self {
        Self {
            lifetime,
            gravity,
            drag: 0.0,
            spin_drag: 0.0,
            forces: Vec::new(),
            spin: Range::default(),
            color: Vec4::ONE.into(),
            grow: 1.0.into(),
            trail: None,
            restitution: 0.0,
            friction: 0.5,
            ignore: Vec::new(),
            capacity: 100_000,
            overflow: Overflow::DropNew,
        }
    }
}

/// An acceleration that acts on every particle of a system. Strengths are in m/s².
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Force {
    /// A steady push.
    Accelerate {
        /// In world axes.
        by: Vec3,
    },
    /// A pull toward the site where the particle was born.
    Attract {
        /// Negative repels.
        strength: f32,
    },
    /// A push round the line through the site where the particle was born, along that site's direction.
    Vortex {
        /// Positive is clockwise when looking along the direction.
        strength: f32,
    },
    /// Curl noise.
    Turbulence {
        /// The typical acceleration.
        strength: f32,
        /// The size of the eddies, in metres.
        scale: f32,
    },
}

/// A ribbon along a particle's recent path, which outlives the particle.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Trail {
    /// How long each point of it lasts. Default 0.5.
    pub seconds: f32,
    /// Metres, from the head (0) to the tail (1). Default 0.1.
    pub width: Curve<f32>,
    /// From the head to the tail. Default: white, fading to clear.
    pub color: Curve<Vec4>,
    /// The path of a PNG, whose x runs from head to tail. Default: soft edges.
    pub texture: Option<String>,
    /// How it is blended. Default: `Alpha`.
    pub blend: Blend,
}

impl Default for Trail {
    fn default() -> Self {
        let color = Curve::even([Vec4::ONE, Vec4::ONE.with_w(0.0)]);
        Self { seconds: 0.5, width: 0.1.into(), color, texture: None, blend: Blend::Alpha }
    }
}

/// What a full system does with a birth. Both count as dropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Overflow {
    /// The new particle is not made.
    DropNew,
    /// The oldest particle makes room.
    ReplaceOldest,
}

/// A system of decorative quads.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sprite {
    /// The fields that it shares with bodies.
    pub system: System,
    /// The quad's height in metres. Default 0.1.
    pub size: Range,
    /// Its width over its height. Default 1.
    pub aspect: Range,
    /// Degrees at birth. Default 0.
    pub rotation: Range,
    /// The path of a PNG. Default: a soft disc.
    pub texture: Option<String>,
    /// Plays the texture as a grid of frames. Default: none.
    pub flipbook: Option<Flipbook>,
    /// Default: `Alpha`.
    pub blend: Blend,
    /// Batches of higher order are drawn later. Default 0.
    pub order: i32,
    /// Default: `Camera`.
    pub facing: Facing,
    /// Metres over which it fades into what is behind it. Default 0.
    pub soft: f32,
    /// Default: `World`.
    pub space: Space,
    /// Whether it bounces off the world, as a point that pushes nothing. Default: no.
    pub collide: bool,
}

impl Default for Sprite {
    fn default() -> Self {
        Self {
            system: System::new(Some(1.0.into()), 0.0),
            size: 0.1.into(),
            aspect: 1.0.into(),
            rotation: Range::default(),
            texture: None,
            flipbook: None,
            blend: Blend::Alpha,
            order: 0,
            facing: Facing::Camera,
            soft: 0.0,
            space: Space::World,
            collide: false,
        }
    }
}

/// A texture cut into frames, which run left to right and then top to bottom.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Flipbook {
    /// Frames across. Default 1.
    pub columns: u32,
    /// Frames down. Default 1.
    pub rows: u32,
    /// Frames a second, looping. Default: once over the life.
    pub fps: Option<f32>,
}

impl Default for Flipbook {
    fn default() -> Self {
        Self { columns: 1, rows: 1, fps: None }
    }
}

/// How a colour is combined with what is behind it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Blend {
    /// Covers it by its alpha: smoke, dust.
    Alpha,
    /// Adds its colour times its alpha: fire, sparks.
    Additive,
}

/// Which way a sprite's quad is turned.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Facing {
    /// Flat to the screen.
    Camera,
    /// Its height lies along its velocity.
    Velocity {
        /// Seconds of travel added to its height.
        stretch: f32,
    },
    /// Flat across the direction of the site where it was born.
    Fixed,
}

/// What a sprite moves with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Space {
    /// Nothing.
    World,
    /// The host's effect, or the particle that its spawn came from.
    Local,
}

/// A system of particles with a physical presence.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Body {
    /// The fields that it shares with sprites.
    pub system: System,
    /// Default: `Rigid`.
    pub physics: Physics,
    /// Default: a ball of radius 0.1 m.
    pub shape: Shape,
    /// The path of a glTF or GLB file. Default: the shape is drawn.
    pub model: Option<String>,
    /// A sprite system whose look it is drawn with, in place of a model. Default: none.
    pub sprite: Option<String>,
    /// Whether it is drawn. Default: yes.
    pub visible: bool,
    /// Kilograms. Default 1.
    pub mass: f32,
    /// Names that filters can match it by. Default: none.
    pub layer: Vec<String>,
    /// A filter for what it passes through, raising `Collide` once each. Default: nothing.
    pub pierce: Vec<String>,
    /// Whether `Rigid` bodies of this system collide with each other. Default: no.
    pub hits_own: bool,
    /// How it steers. Default: it does not.
    pub guidance: Option<Guidance>,
}

impl Default for Body {
    fn default() -> Self {
        Self {
            system: System::new(None, 1.0),
            physics: Physics::Rigid,
            shape: Shape::Ball { radius: 0.1 },
            model: None,
            sprite: None,
            visible: true,
            mass: 1.0,
            layer: Vec::new(),
            pierce: Vec::new(),
            hits_own: false,
            guidance: None,
        }
    }
}

/// How a body is simulated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Physics {
    /// A rapier rigid body, which stacks, rolls and can be hit.
    Rigid,
    /// Its shape is swept through the rapier world: it hits and pushes things, but nothing hits it. Far cheaper.
    Swept,
}
