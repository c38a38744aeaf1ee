//! Volleys: how many particles are born, where, and which way they go.

use glam::{Vec3, Vec4};

use super::aim::{Aim, AimClause, Modifiers};
use super::formula::Formulas;
use super::schema::compound::visit::RecordType;
use super::schema::field::{AssetKind, Role};
use super::schema::limits::{
    FACTOR, HALF_TURN, INTERVAL, MAX_PARTICLES, NON_NEGATIVE, RATIO, SIGNED, between,
};
use super::schema::macros::{choice, record, with_side_field};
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
        count: Range = Range::from(1.0), limits(between(0.0, MAX_PARTICLES)), whole, formula;
        @joined {
            /// Where they appear.
            from: RegionClause = RegionClause(Region::Point, String::new());
            /// Where they appear. Default: [`Region::Point`].
            from: Region,
            /// The path of the model of [`Region::Surface`]. A file writes it inside the region.
            from_model: String,
        }
        /// Moves them from the site, in its own axes.
        offset: Vec3 ["m"] = Vec3::ZERO, limits(SIGNED);
        @joined {
            /// Which way they go.
            aim: AimClause = AimClause(Aim::Forward, Vec::new());
            /// Which way they go. Default: [`Aim::Forward`].
            aim: Aim,
            /// The filter of [`Aim::Nearest`]. A file writes it inside the aim.
            aim_with: Vec<String>,
        }
        /// Spreads the volley evenly about the aim.
        pattern: Option<Pattern> = None;
        /// Turns the pattern as time passes, for spirals.
        twist: f32 ["°/s"] = 0.0, limits(SIGNED), formula;
        /// How far each may stray from its aim, at random.
        spread: f32 ["°"] = 0.0, limits(HALF_TURN), formula;
        /// How fast they leave.
        speed: Range ["m/s"] = Range::from(0.0), limits(SIGNED), formula;
        /// How much of the site's velocity is added.
        inherit: f32 = 0.0, limits(FACTOR), formula;
        /// Each particle picks one of these colours, and passes it to what it sets off.
        tint: Vec<Vec4> = Vec::new(), limits(NON_NEGATIVE);
        /// Multiplies the size that is drawn and that collides. It is not handed down.
        size: Range = Range::from(1.0), limits(RATIO), formula;
        /// How long they live.
        lifetime: Option<Range> ["s"] = None => "the system's", limits(INTERVAL), formula;
        /// The fields that it shares with `Effect`.
        modifiers: Modifiers;
        /// The formulas that stand in for its numbers, by field. A file writes each in its field.
        formulas: Formulas = Formulas::default();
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
            radius: f32 ["m"], limits(NON_NEGATIVE), formula;
        },
        /// On a sphere.
        Shell {
            /// The sphere's radius.
            radius: f32 ["m"], limits(NON_NEGATIVE), formula;
        },
        /// Inside a box, in the site's axes.
        Box {
            /// Its whole sides.
            size: Vec3 ["m"], limits(NON_NEGATIVE);
        },
        /// Inside a circle across the site's direction.
        Disc {
            /// The circle's radius.
            radius: f32 ["m"], limits(NON_NEGATIVE), formula;
        },
        /// On a circle across the site's direction.
        Ring {
            /// The circle's radius.
            radius: f32 ["m"], limits(NON_NEGATIVE), formula;
        },
        /// On a line along the site's X, with its middle at the site.
        Line {
            /// From one end to the other.
            length: f32 ["m"], limits(NON_NEGATIVE), formula;
        },
        /// On a mesh, evenly by area. `Outward` is then its normal.
        Surface,
    }
}

with_side_field! {
    RegionClause: Region as "a region", Region::Surface =>
    String = FieldSpec::new("model", "A glTF or GLB file, in the site's axes.").asset(AssetKind::Model)
}

choice! {
    /// An even spacing of a volley round its aim.
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub enum Pattern as "a pattern" {
        /// Level, about the site's up axis.
        Fan {
            /// From one edge to the other; 360 is a full circle.
            angle: f32 ["°"], limits(between(0.0, 360.0)), formula;
        },
        /// Round the rim of a cone.
        Cone {
            /// From the aim to the rim.
            half_angle: f32 ["°"], limits(HALF_TURN), formula;
        },
        /// In every direction.
        Sphere,
    }
}
