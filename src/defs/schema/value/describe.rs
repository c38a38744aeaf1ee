//! The schema as plain data, which `flak schema` prints. `docs/command.md` explains each key.

use std::collections::BTreeMap;

use glam::{Vec3, Vec4};
use serde::Serialize;

use crate::defs::schema::field::Role;
use crate::defs::schema::limits::FieldLimits;
use crate::defs::values::{Curve, Range};

/// Every record and choice that a file can hold, by name.
pub(crate) type TypeTable = BTreeMap<&'static str, TypeInfo>;

#[derive(Serialize)]
#[serde(tag = "is", rename_all = "snake_case")]
pub(crate) enum TypeInfo {
    Record {
        meaning: &'static str,
        fields: Vec<FieldInfo>,
    },
    Choice {
        meaning: &'static str,
        variants: Vec<VariantInfo>,
    },
}

#[derive(Serialize)]
pub(crate) struct VariantInfo {
    pub name: &'static str,
    pub meaning: &'static str,
    pub fields: Vec<FieldInfo>,
}

#[derive(Serialize)]
pub(crate) struct FieldInfo {
    pub name: &'static str,
    /// The Rust struct or enum that declares it.
    pub declared_in: &'static str,
    pub kind: ValueKind,
    pub unit: Option<&'static str>,
    /// As a file would spell it. A required field has none.
    pub default: Option<String>,
    pub default_meaning: Option<&'static str>,
    /// The field that makes the default `None` by having a value.
    #[serde(skip)]
    #[cfg_attr(not(feature = "cli"), allow(dead_code))]
    pub none_with: Option<&'static str>,
    pub limits: Option<FieldLimits>,
    pub max_items: Option<usize>,
    pub whole: bool,
    pub direction: bool,
    /// A file may write a formula in its place.
    pub formula: bool,
    pub role: Option<Role>,
    pub meaning: &'static str,
}

#[derive(Serialize)]
#[serde(tag = "is", rename_all = "snake_case")]
pub(crate) enum ValueKind {
    Bool,
    Number,
    Integer,
    Range,
    Pair,
    Vector,
    Color,
    Text,
    Formula,
    /// The formulas of the fields beside it. A person writes each in its field instead.
    Formulas,
    Curve {
        of: Box<Self>,
    },
    Optional {
        of: Box<Self>,
    },
    List {
        of: Box<Self>,
    },
    Map {
        of: Box<Self>,
    },
    Record {
        name: &'static str,
    },
    Choice {
        name: &'static str,
    },
}

/// A type that can say what it is.
pub(crate) trait Describe {
    /// The kind of this type. Any records and choices that it leads to are added to `types`.
    fn kind(types: &mut TypeTable) -> ValueKind;

    /// This value as a person would write it in a file.
    fn to_ron(&self) -> String;
}

macro_rules! describe_scalars {
    ($($type:ty: $kind:ident),+) => {$(
        impl Describe for $type {
            fn kind(_: &mut TypeTable) -> ValueKind {
                ValueKind::$kind
            }

            fn to_ron(&self) -> String {
                self.to_string()
            }
        }
    )+};
}

describe_scalars!(bool: Bool, f32: Number, f64: Number, i32: Integer, u32: Integer);

fn joined(parts: impl Iterator<Item = String>) -> String {
    parts.collect::<Vec<_>>().join(", ")
}

fn tuple(numbers: &[f32]) -> String {
    format!("({})", joined(numbers.iter().map(f32::to_ron)))
}

impl Describe for String {
    fn kind(_: &mut TypeTable) -> ValueKind {
        ValueKind::Text
    }

    fn to_ron(&self) -> String {
        format!("{self:?}")
    }
}

impl Describe for Vec3 {
    fn kind(_: &mut TypeTable) -> ValueKind {
        ValueKind::Vector
    }

    fn to_ron(&self) -> String {
        tuple(&self.to_array())
    }
}

impl Describe for Vec4 {
    fn kind(_: &mut TypeTable) -> ValueKind {
        ValueKind::Color
    }

    fn to_ron(&self) -> String {
        tuple(&self.to_array())
    }
}

impl Describe for Range {
    fn kind(_: &mut TypeTable) -> ValueKind {
        ValueKind::Range
    }

    fn to_ron(&self) -> String {
        if self.min == self.max {
            self.min.to_ron()
        } else {
            tuple(&[self.min, self.max])
        }
    }
}

impl<T: Describe> Describe for Curve<T> {
    fn kind(types: &mut TypeTable) -> ValueKind {
        ValueKind::Curve {
            of: T::kind(types).into(),
        }
    }

    fn to_ron(&self) -> String {
        match self.keys.as_slice() {
            [(0.0, constant)] => constant.to_ron(),
            keys => format!(
                "[{}]",
                joined(
                    keys.iter()
                        .map(|(life, value)| format!("({life}, {})", value.to_ron()))
                )
            ),
        }
    }
}

impl<T: Describe> Describe for Option<T> {
    fn kind(types: &mut TypeTable) -> ValueKind {
        ValueKind::Optional {
            of: T::kind(types).into(),
        }
    }

    fn to_ron(&self) -> String {
        self.as_ref().map_or_else(|| "None".into(), T::to_ron)
    }
}

impl<T: Describe> Describe for Vec<T> {
    fn kind(types: &mut TypeTable) -> ValueKind {
        ValueKind::List {
            of: T::kind(types).into(),
        }
    }

    fn to_ron(&self) -> String {
        format!("[{}]", joined(self.iter().map(T::to_ron)))
    }
}

impl<T: Describe> Describe for BTreeMap<String, T> {
    fn kind(types: &mut TypeTable) -> ValueKind {
        ValueKind::Map {
            of: T::kind(types).into(),
        }
    }

    fn to_ron(&self) -> String {
        format!(
            "{{{}}}",
            joined(self.iter().map(|(name, value)| format!(
                "{}: {}",
                name.to_ron(),
                value.to_ron()
            )))
        )
    }
}
