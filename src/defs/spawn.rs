//! Volleys: how many particles are born, where, and which way they go.

use glam::{Vec3, Vec4};

use super::schema::compound::visit::RecordType;
use super::schema::field::Role;
use super::schema::limits::{FACTOR, HALF_TURN, MAX_PARTICLES, NON_NEGATIVE, SIGNED, between};
use super::schema::macros::{choice, record};
use super::timing::Timing;
use super::values::Range;

record! {
    /// A volley of particles.
    #[derive(Clone, Debug, PartialEq)]
    pub struct Spawn {
        /// The sprite or body.
        system: String, role(Role::System);
        /// When it runs.
        timing: Timing;
        /// How many particles each volley has.
        count: Range = Range::from(1.0), limits(between(0.0, MAX_PARTICLES)), whole;
        /// Where they appear.
        from: Region = Region::Point;
        /// Moves them from the site, in its own axes.
        offset: Vec3 ["m"] = Vec3::ZERO, limits(SIGNED);
        /// Which way they go.
        aim: Aim = Aim::Forward;
        /// Spreads the volley evenly about the aim.
        pattern: Option<Pattern> = None;
        /// Turns the pattern as time passes, for spirals.
        twist: f32 ["°/s"] = 0.0, limits(SIGNED);
        /// How far each may stray from its aim, at random.
        spread: f32 ["°"] = 0.0, limits(HALF_TURN);
        /// How fast they leave.
        speed: Range ["m/s"] = Range::from(0.0), limits(SIGNED);
        /// How much of the site's velocity is added.
        inherit: f32 = 0.0, limits(FACTOR);
        /// Each particle picks one of these colours, and passes it to what it sets off.
        tint: Vec<Vec4> = Vec::new(), limits(NON_NEGATIVE);
    }
}

impl Spawn {
    /// One particle of `system`, at rest at the site.
    pub fn new(system: impl Into<String>) -> Self {
        Self {
            system: system.into(),
            ..Self::blank()
        }
    }
}

choice! {
    /// The space that a volley is born in, filled evenly.
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub enum Region as "a region" {
        /// At the site itself.
        Point,
        /// Inside a sphere.
        Ball {
            /// The sphere's radius.
            radius: f32 ["m"], limits(NON_NEGATIVE);
        },
        /// On a sphere.
        Shell {
            /// The sphere's radius.
            radius: f32 ["m"], limits(NON_NEGATIVE);
        },
        /// Inside a box, in the site's axes.
        Box {
            /// Its whole sides.
            size: Vec3 ["m"], limits(NON_NEGATIVE);
        },
        /// Inside a circle across the site's direction.
        Disc {
            /// The circle's radius.
            radius: f32 ["m"], limits(NON_NEGATIVE);
        },
        /// On a circle across the site's direction.
        Ring {
            /// The circle's radius.
            radius: f32 ["m"], limits(NON_NEGATIVE);
        },
    }
}

choice! {
    /// The direction that a volley is sent in.
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub enum Aim as "a way to aim" {
        /// Along the site's direction.
        Forward,
        /// Against the site's direction.
        Back,
        /// Along the site's velocity, mirrored in the surface that was hit: a ricochet.
        Reflect,
        /// Away from the middle of the region.
        Outward,
        /// At the site's target.
        Target,
        /// Along a direction in the site's axes.
        Local {
            /// It may have any length but zero.
            direction: Vec3, limits(SIGNED), direction;
        },
        /// Along a direction in world axes.
        World {
            /// It may have any length but zero.
            direction: Vec3, limits(SIGNED), direction;
        },
    }
}

choice! {
    /// An even spacing of a volley round its aim.
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub enum Pattern as "a pattern" {
        /// Level, about the site's up axis.
        Fan {
            /// From one edge to the other; 360 is a full circle.
            angle: f32 ["°"], limits(between(0.0, 360.0));
        },
        /// Round the rim of a cone.
        Cone {
            /// From the aim to the rim.
            half_angle: f32 ["°"], limits(HALF_TURN);
        },
        /// In every direction.
        Sphere,
    }
}
