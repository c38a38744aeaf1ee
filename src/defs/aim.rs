//! Which way things are sent, and what else `Spawn` and `Effect` change for all that follows.

use std::collections::BTreeMap;

use glam::Vec3;

use super::formula::Formula;
use super::schema::expansion::*;
use super::schema::field::Role;
use super::schema::limits::{POSITIVE, RATIO, SIGNED};
use super::schema::macros::{choice, default_from_schema, record, with_side_field};

choice! {
    /// The direction that something is sent in.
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
        /// At the nearest match, leading it at the volley's speed. With none in range, nothing
        /// runs.
        Nearest {
            /// How far it looks.
            range: f32 ["m"] = 100.0, limits(POSITIVE), formula;
        },
    }
}

with_side_field! {
    AimClause: Aim as "a way to aim", Aim::Nearest { .. } =>
    Vec<String> = FieldSpec::new("with", "What it may aim at.").role(Role::Filter)
}

impl Joined<(Option<Aim>, Vec<String>)> for Option<AimClause> {
    fn join((aim, with): (Option<Aim>, Vec<String>)) -> Self {
        aim.map(|aim| AimClause::join((aim, with)))
    }

    fn split(self) -> (Option<Aim>, Vec<String>) {
        let (aim, with) = self.map(AimClause::split).unzip();
        (aim, with.unwrap_or_default())
    }
}

record! {
    /// What a `Spawn` and an `Effect` can both change.
    #[derive(Clone, Debug, PartialEq)]
    pub struct Modifiers {
        /// It runs only if this is not 0.
        when: Option<Formula> = None => "always";
        /// Turns it to the right about the site's up, after `aim`.
        turn: f32 ["°"] = 0.0, limits(SIGNED), formula;
        /// Then turns it upward.
        pitch: f32 ["°"] = 0.0, limits(SIGNED), formula;
        /// Multiplies the site's scale, once `offset` has been applied.
        scale: f32 = 1.0, limits(RATIO), formula;
        /// Whose owner and team it has.
        side: Side = Side::Own;
        /// Fixes variables for all that follows from it. Its own fields do not see them.
        vars: BTreeMap<String, Formula> = BTreeMap::new();
    }
}

default_from_schema!(Modifiers);

choice! {
    /// Whose owner and team something takes.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub enum Side as "a side" {
        /// Those of what set it off.
        Own,
        /// Those of what was hit or found: a parry.
        Other,
    }
}
