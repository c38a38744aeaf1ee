//! The contents of an effect file, as plain Rust values.
//!
//! Each type mirrors a part of the file format, with the same names, units and defaults: metres,
//! seconds, kilograms and degrees; +Y is up and forward is -Z. Colours are linear `(r, g, b, a)`.
//! To build effects in Rust, start from `default()` or `new()`, set fields, and check the result
//! with [`Library::from_defs`](crate::Library::from_defs).
//!
//! Every type has serde's `Serialize` and `Deserialize`, so a tool can write an effect file with
//! the `ron` crate:
//!
//! ```
//! use flak::{Library, defs};
//!
//! let mut all = defs::Defs::default();
//! all.sprites.insert("spark".into(), defs::Sprite::default());
//! let text = ron::ser::to_string_pretty(&all, ron::ser::PrettyConfig::new())?;
//! assert_eq!(Library::from_ron(&text)?.defs(), &all);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! `Deserialize` reads what `Serialize` writes, and checks nothing. Files that people write use
//! short forms, such as hex colours, that only a [`Library`](crate::Library) reads.

mod action;
mod aim;
mod body;
mod damage;
mod file;
mod formula;
mod guidance;
mod material;
mod ribbon;
mod rule;
mod scene;
mod schema;
mod search;
mod shape;
mod sound;
mod spawn;
mod sprite;
mod steer;
mod system;
#[cfg(test)]
mod tests;
mod timing;
mod trigger;
mod values;

pub use action::{Action, RunEffect, Signal};
pub use aim::{Aim, Modifiers, Side};
pub use body::{Body, OncePer, Physics};
pub use damage::Damage;
pub use file::Defs;
// This is public only so that the `flak` command can reach it. It is no part of the API.
#[doc(hidden)]
pub use file::describe_schema;
pub(crate) use file::{count_definitions, includes};
pub(crate) use formula::{BuiltIn, Term, truth};
pub use formula::{Formula, Formulas};
pub use guidance::{Flock, Goal, Guidance, OnLost, Pick, Thrust};
pub use material::{Blend, Erode, Light, Material};
pub use ribbon::{Beam, BeamEnd, TrailFacing};
pub use rule::{Cause, Rule};
pub use scene::{Play, Prop, Scene, Viewpoint};
pub(crate) use schema::compound::formula_fields::FormulaField;
pub(crate) use schema::compound::inherit::{LIKE, field_states, take_fields};
pub(crate) use schema::compound::visit::RecordType;
pub(crate) use schema::field::{AssetKind, Role};
pub(crate) use schema::limits::{
    FieldLimits, MAX_ACTION_DEPTH, MAX_FLIPBOOK_FRAMES, RATIO, SHAPE_SIZE, VARIABLE,
};
pub(crate) use schema::value::color::srgb_to_linear;
pub(crate) use schema::value::read_list::defined_twice;
pub(crate) use schema::value::walk::{FieldPath, Finding, PathSegment};
pub use search::{Blast, Ray, Within};
pub use shape::Shape;
pub use sound::Sound;
pub use spawn::{Pattern, Region, Spawn};
pub use sprite::{Facing, Flipbook, FlipbookStart, Space, Sprite};
pub use steer::Steer;
pub use system::{Force, Overflow, System, Trail};
pub use timing::Timing;
pub use trigger::Trigger;
pub use values::{Curve, Range, ShortCurve};
#[cfg(feature = "cli")]
pub(crate) use {
    file::describe_file,
    schema::lookup::read_value,
    schema::value::describe::{FieldInfo, TypeInfo, TypeTable, ValueKind, VariantInfo},
    schema::value::reader::Read,
};
