//! The names and the smaller macros that `record!` and `choice!` expand to.

pub(crate) use std::sync::LazyLock;

pub(crate) use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub(crate) use super::compound::decode::{decode_choice, decode_record};
pub(crate) use super::compound::describe::{compound_to_ron, describe_choice, describe_record};
pub(crate) use super::compound::encode::{encode_choice, encode_record};
pub(crate) use super::compound::formula_fields::{FormulaField, formula_fields};
pub(crate) use super::compound::read::{read_choice, read_record};
pub(crate) use super::compound::visit::{
    ChoiceType, Compound, FieldVisitor, FieldVisitorMut, Joined, Member, RecordType, field_names,
    variant_field_names,
};
pub(crate) use super::compound::walk::{edit_field_paths, walk_fields};
pub(crate) use super::field::{Content, FieldSpec};
pub(crate) use super::value::describe::{Describe, TypeTable, ValueKind};
pub(crate) use super::value::encode::encode_with_serde;
pub(crate) use super::value::reader::{Read, Reader};
pub(crate) use super::value::walk::{FieldPath, OnFinding, Walk};
pub(crate) use crate::syntax::Node;

/// A `&'static Field`, which is checked against its type while the crate compiles.
macro_rules! field {
    (
        $name:ident: $type:ty, [$($doc:literal)*] $(unit $unit:literal)?
        $(default($default:expr) $($default_meaning:literal)?)?
        $(, $option:ident($($argument:expr)?))*
    ) => {{
        const BARE: FieldSpec = FieldSpec::new(stringify!($name), concat!($($doc),*));
        const FIELD: FieldSpec = FieldSpec {
            $(unit: Some($unit),)?
            $($(default_meaning: Some($default_meaning),)?)?
            is_required: is_required!($($default)?),
            ..BARE
        }
        $(.$option($($argument)?))*
        .validated(<$type as Member>::CONTENT);
        &FIELD
    }};
}

/// Whether a field is declared with no default.
macro_rules! is_required {
    () => {
        true
    };
    ($default:expr) => {
        false
    };
}

/// What a field holds in a blank value.
macro_rules! initial_value {
    () => {
        Member::unset()
    };
    ($default:expr) => {
        $default
    };
}

/// Implements the jobs of the schema for a [`RecordType`], as a group or as a value.
macro_rules! record_impls {
    (@serde $name:ident) => {
        impl Serialize for $name {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                encode_record(self, serializer)
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                static NAMES: LazyLock<Vec<&str>> = LazyLock::new(|| field_names(&$name::blank()));
                decode_record(deserializer, &NAMES)
            }
        }
    };
    ($name:ident) => {
        record_impls!(@serde $name);

        impl Member for $name {
            const CONTENT: Content = Content::Other;

            fn unset() -> Self {
                Self::blank()
            }

            fn accept(&self, _: &'static FieldSpec, visitor: &mut impl FieldVisitor) {
                visitor.group(self);
            }

            fn accept_mut(&mut self, _: &'static FieldSpec, visitor: &mut impl FieldVisitorMut) {
                self.visit_mut(visitor);
            }
        }
    };
    ($name:ident as $noun:literal) => {
        record_impls!(@serde $name);
        encode_with_serde!($name);
        walk_compound!($name);

        impl Read for $name {
            fn placeholder() -> Self {
                Self::blank()
            }

            fn read(reader: &mut Reader<'_>, node: &Node) -> Option<Self> {
                read_record(reader, node, $noun, Self::NAME)
            }
        }

        impl Describe for $name {
            fn kind(types: &mut TypeTable) -> ValueKind {
                describe_record::<Self>(types)
            }

            fn to_ron(&self) -> String {
                compound_to_ron("", self)
            }
        }
    };
}

/// Implements the jobs of the schema for a [`ChoiceType`].
macro_rules! choice_impls {
    ($name:ident as $noun:literal $(, valid_placeholder: $is_valid:literal)?) => {
        encode_with_serde!($name);
        walk_compound!($name);

        impl Serialize for $name {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                encode_choice(self, serializer)
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                static NAMES: LazyLock<Vec<Vec<&str>>> = LazyLock::new(variant_field_names::<$name>);
                decode_choice(deserializer, &NAMES)
            }
        }

        impl Read for $name {
            $(const HAS_VALID_PLACEHOLDER: bool = $is_valid;)?

            fn placeholder() -> Self {
                Self::blank(0)
            }

            fn read(reader: &mut Reader<'_>, node: &Node) -> Option<Self> {
                read_choice(reader, node, $noun)
            }
        }

        impl Describe for $name {
            fn kind(types: &mut TypeTable) -> ValueKind {
                describe_choice::<Self>(types)
            }

            fn to_ron(&self) -> String {
                compound_to_ron(Self::VARIANTS[self.index()], self)
            }
        }
    };
}

/// Implements [`Walk`] for a [`Compound`].
macro_rules! walk_compound {
    ($name:ident) => {
        impl Walk for $name {
            const CONTENT: Content = Content::Other;

            fn walk(&self, _: &FieldSpec, at: &FieldPath<'_>, found: &mut OnFinding<'_>) {
                walk_fields(self, Some(at), found);
            }

            fn edit_paths(
                &mut self,
                _: &FieldSpec,
                depth: usize,
                edit: &mut dyn FnMut(&mut String),
            ) {
                edit_field_paths(self, depth, edit);
            }

            fn formula_fields(&self) -> Vec<FormulaField> {
                formula_fields(self)
            }
        }
    };
}

pub(crate) use {choice_impls, field, initial_value, is_required, record_impls, walk_compound};
