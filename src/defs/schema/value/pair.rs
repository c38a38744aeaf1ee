//! Pairs of numbers, such as `tile: (2, 1)`.

use glam::Vec2;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::describe::{Describe, TypeTable, ValueKind};
use super::encode::Encode;
use super::reader::{Read, Reader};
use super::walk::{FieldPath, OnFinding, Walk, report, violation};
use crate::defs::schema::field::{Content, FieldSpec};
use crate::syntax::{Node, NodeKind};

impl Read for Vec2 {
    fn placeholder() -> Self {
        Self::ONE
    }

    fn read(reader: &mut Reader<'_>, node: &Node) -> Option<Self> {
        match &node.without_name("Vec2").kind {
            NodeKind::Tuple(items) | NodeKind::List(items) if items.len() == 2 => {
                reader.read_all(items).map(|parts| Self::from_slice(&parts))
            }
            _ => {
                let fault = reader.mismatch(node, "a pair, `(x, y)`");
                reader.refuse(node, fault.help("write two numbers, like `(1, 0.5)`"))
            }
        }
    }
}

impl Walk for Vec2 {
    const CONTENT: Content = Content::Numbers;

    fn walk(&self, field: &FieldSpec, at: &FieldPath<'_>, found: &mut OnFinding<'_>) {
        report(violation(&self.to_array(), field), field, at, found);
    }
}

impl Encode for Vec2 {
    fn encode<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.to_array().serialize(serializer)
    }

    fn decode<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Deserialize::deserialize(deserializer).map(Self::from_array)
    }
}

impl Describe for Vec2 {
    fn kind(_: &mut TypeTable) -> ValueKind {
        ValueKind::Pair
    }

    fn to_ron(&self) -> String {
        format!("({}, {})", self.x, self.y)
    }
}
