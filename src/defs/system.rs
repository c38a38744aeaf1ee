//! What sprite and body systems have in common.

use glam::{Vec3, Vec4};

use super::material::{Blend, BlendField, Light, Material};
use super::ribbon::TrailFacing;
use super::schema::field::{AssetKind, Role};
use super::schema::limits::{
    FACTOR, FRACTION, INTERVAL, MAX_PARTICLES, NON_NEGATIVE, POSITIVE, SIGNED, WEIGHT, between,
};
use super::schema::macros::{choice, default_from_schema, record};
use super::schema::value::read_list::ListItem;
use super::values::{Curve, Range, ShortCurve};

record! {
    /// The fields that sprite and body systems share. The defaults here are a sprite's. A body
    /// differs only in having no `lifetime`, and a `gravity` of 1.
    #[derive(Clone, Debug, PartialEq)]
    pub struct System {
        /// How long each particle lives. With `None`, it lives until something ends it.
        lifetime: Option<Range> ["s"] = Some(Range::from(1.0)), limits(INTERVAL),
            none_with("fade_on_stop");
        /// How much of the world's gravity it feels.
        gravity: f32 = 0.0, limits(FACTOR);
        /// Its speed decays as `exp(-drag * t)`.
        drag: f32 ["1/s"] = 0.0, limits(NON_NEGATIVE);
        /// Its spin decays as `exp(-spin_drag * t)`.
        spin_drag: f32 ["1/s"] = 0.0, limits(NON_NEGATIVE);
        /// Accelerations besides gravity.
        forces: Vec<Force> = Vec::new(), max_items(64);
        /// How fast it turns: a sprite in its plane, a body about a random axis.
        spin: Range ["°/s"] = Range::from(0.0), limits(SIGNED);
        /// Its colour over its life.
        color: Curve<Vec4> = Curve::from(Vec4::ONE) => "white", limits(NON_NEGATIVE);
        /// Scales what is drawn over its life, but not what collides.
        grow: Curve<f32> = Curve::from(1.0), limits(NON_NEGATIVE);
        /// A ribbon behind each particle.
        trail: Option<Trail> = None;
        /// Makes each particle a point light.
        light: Option<Light> = None;
        /// Its bounciness. The bouncier side of a hit decides.
        restitution: f32 = 0.0, limits(FRACTION);
        /// Its friction, which a hit averages with the other side's.
        friction: f32 = 0.5, limits(WEIGHT);
        /// What it flies through with no event. Either side's `ignore` is enough.
        ignore: Vec<String> = Vec::new(), role(Role::Filter);
        /// The most that are alive at a time. Unused capacity costs nothing.
        capacity: u32 = 100_000, limits(between(1.0, MAX_PARTICLES));
        /// What a birth does when the system is full. Statistics count either as dropped.
        overflow: Overflow = Overflow::DropNew;
    }
}

choice! {
    /// An acceleration that acts on every particle of a system.
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub enum Force as "a force" {
        /// A steady push.
        Accelerate {
            /// The acceleration, in world axes.
            by: Vec3 ["m/s²"], limits(SIGNED);
        },
        /// A pull toward the site where the particle was born.
        Attract {
            /// A negative strength repels.
            strength: f32 ["m/s²"], limits(SIGNED);
        },
        /// A push round the line that runs through the site where the particle was born, in that
        /// site's direction.
        Vortex {
            /// A positive strength is clockwise when looking along the direction.
            strength: f32 ["m/s²"], limits(SIGNED);
        },
        /// A push along swirling curl noise.
        Turbulence {
            /// The typical acceleration.
            strength: f32 ["m/s²"], limits(SIGNED);
            /// How far across the eddies are.
            scale: f32 ["m"] = 1.0, limits(POSITIVE);
        },
        /// Moving air. It acts through `drag`, which brings a particle to the air's velocity.
        Wind {
            /// The air's mean velocity, in world axes.
            velocity: Vec3 ["m/s"], limits(SIGNED);
            /// The share by which its speed rises and falls.
            gust: f32 = 0.0, limits(between(0.0, 10.0));
            /// The time from one gust to the next.
            period: f32 ["s"] = 3.0, limits(POSITIVE);
        },
        /// Carries a particle round the same line as `Vortex`, on an exact circle. Its other motion
        /// counts only along the line.
        Swirl {
            /// A positive speed is clockwise when looking along the direction.
            speed: f32 ["°/s"], limits(SIGNED);
            /// Its distance from the line over its life, as a multiple of its first distance. It
            /// takes at most 8 keys.
            radius: ShortCurve = ShortCurve::from(1.0), limits(WEIGHT);
        },
        /// Pulls as `Attract` does. A particle that comes near enough, at any speed, ends as if its
        /// lifetime had run out.
        Sink {
            /// The pull.
            strength: f32 ["m/s²"], limits(SIGNED);
            /// How near it must come.
            radius: f32 ["m"] = 0.1, limits(POSITIVE);
        },
    }
}

impl ListItem for Force {}

record! {
    /// A ribbon along a particle's recent path, which outlives the particle.
    #[derive(Clone, Debug, PartialEq)]
    pub struct Trail as "a trail" {
        @joined {
            /// How it is combined with what is behind it.
            blend: BlendField = BlendField::ALPHA;
            /// How it is combined with what is behind it. Default: `Blend::Alpha`.
            blend: Blend,
            /// The strength of [`Blend::Distort`]. Unit: m. Default: `0.1`.
            distortion: f32,
        }
        /// How much of the path it covers.
        seconds: f32 ["s"] = 0.5, limits(POSITIVE);
        /// Its width, from the head (0) to the tail (1).
        width: Curve<f32> ["m"] = Curve::from(0.1), limits(NON_NEGATIVE);
        /// Its colour, from the head to the tail.
        color: Curve<Vec4> = Curve::even([Vec4::ONE, Vec4::ONE.with_w(0.0)]) => "white to clear",
            limits(NON_NEGATIVE);
        /// Which way it is turned.
        facing: TrailFacing = TrailFacing::Camera;
        /// Whether its alpha is multiplied by the particle's.
        fade: bool = false;
        /// Whether the site of a `Local` or `Hit` sprite takes the trail along too.
        carried: Option<bool> = None => "if the sprite moves by itself";
        /// An image whose left edge is the head.
        texture: Option<String> = None => "soft edges", asset(AssetKind::Texture);
        /// What it does with its texture.
        material: Material;
    }
}

default_from_schema!(Trail);

choice! {
    /// What a full system does with a birth. Both count as dropped.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub enum Overflow as "a way to overflow" {
        /// The new particle is not made.
        DropNew,
        /// The oldest particle ends, to make room.
        ReplaceOldest,
    }
}
