//! Formulas as the values of fields.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Formula, Formulas};
use crate::defs::schema::field::{Content, FieldSpec};
use crate::defs::schema::value::describe::{Describe, TypeTable, ValueKind};
use crate::defs::schema::value::encode::encode_with_serde;
use crate::defs::schema::value::reader::{Read, Reader};
use crate::defs::schema::value::walk::{FieldPath, OnFinding, Walk};
use crate::defs::values::Range;
use crate::syntax::{Node, NodeKind};

impl Read for Formula {
    fn placeholder() -> Self {
        "1".into()
    }

    /// A number, a range, `true` and `false` need no quotes.
    fn read(reader: &mut Reader<'_>, node: &Node) -> Option<Self> {
        match &node.kind {
            NodeKind::Number(_) => f64::read(reader, node).map(|number| Self(number.to_string())),
            NodeKind::Tuple(items) if items.len() == 2 => Range::read(reader, node)
                .map(|Range { min, max }| Self(format!("lerp({min}, {max}, rand)"))),
            _ if node.is_word("true") => Some("1".into()),
            _ if node.is_word("false") => Some("0".into()),
            NodeKind::Text(_) | NodeKind::Word(_) => String::read(reader, node).map(Self),
            _ => reader.refuse(node, reader.mismatch(node, "a formula in double quotes")),
        }
    }
}

impl Read for Formulas {
    fn placeholder() -> Self {
        Self::default()
    }

    fn read(reader: &mut Reader<'_>, node: &Node) -> Option<Self> {
        BTreeMap::read(reader, node).map(Self)
    }

    fn as_formulas(&mut self) -> Option<&mut Formulas> {
        Some(self)
    }
}

impl Describe for Formula {
    fn kind(_: &mut TypeTable) -> ValueKind {
        ValueKind::Formula
    }

    fn to_ron(&self) -> String {
        self.0.to_ron()
    }
}

impl Describe for Formulas {
    fn kind(_: &mut TypeTable) -> ValueKind {
        ValueKind::Formulas
    }

    fn to_ron(&self) -> String {
        self.0.to_ron()
    }
}

macro_rules! transparent_values {
    ($($type:ty),+) => {$(
        encode_with_serde!($type);

        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                self.0.serialize(serializer)
            }
        }

        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                Deserialize::deserialize(deserializer).map(Self)
            }
        }

        // What a formula may say depends on where it runs, so the library checks it with its action.
        impl Walk for $type {
            const CONTENT: Content = Content::Other;

            fn walk(&self, _: &FieldSpec, _: &FieldPath<'_>, _: &mut OnFinding<'_>) {}
        }
    )+};
}

transparent_values!(Formula, Formulas);
