//! A short curve is read, checked and written as a curve is.

use serde::de::Error;
use serde::{Deserializer, Serializer};

use super::describe::{Describe, TypeTable, ValueKind};
use super::encode::Encode;
use super::reader::{Read, Reader};
use super::walk::{FieldPath, OnFinding, Walk};
use crate::defs::schema::field::{Content, FieldSpec};
use crate::defs::values::{Curve, ShortCurve};
use crate::syntax::{Fault, Node};

fn too_many_keys(subject: &str, curve: &Curve<f32>) -> String {
    format!(
        "{subject} has {} keys: it takes at most {}",
        curve.keys.len(),
        ShortCurve::MAX_KEYS
    )
}

impl Read for ShortCurve {
    fn placeholder() -> Self {
        Self::from(f32::placeholder())
    }

    fn read(reader: &mut Reader<'_>, node: &Node) -> Option<Self> {
        let curve = Curve::read(reader, node)?;
        Self::new(&curve.keys).or_else(|| {
            let fault = Fault::new(too_many_keys(&reader.subject(), &curve));
            reader.refuse(node, fault)
        })
    }
}

impl Walk for ShortCurve {
    const CONTENT: Content = Content::Numbers;

    fn walk(&self, field: &FieldSpec, at: &FieldPath<'_>, found: &mut OnFinding<'_>) {
        Curve::<f32>::from(*self).walk(field, at, found);
    }
}

impl Encode for ShortCurve {
    fn encode<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Curve::<f32>::from(*self).encode(serializer)
    }

    fn decode<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let curve = Curve::decode(deserializer)?;
        Self::new(&curve.keys).ok_or_else(|| Error::custom(too_many_keys("the curve", &curve)))
    }
}

impl Describe for ShortCurve {
    fn kind(types: &mut TypeTable) -> ValueKind {
        Curve::<f32>::kind(types)
    }

    fn to_ron(&self) -> String {
        Curve::<f32>::from(*self).to_ron()
    }
}
