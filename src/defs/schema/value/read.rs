//! Reads numbers, text, ranges, vectors and curves.

use glam::Vec3;

use super::reader::{Read, Reader};
use crate::defs::values::{Curve, Range};
use crate::syntax::{Fault, Node, NodeKind, quoted};

const DECIMAL_COMMA: &str = "if a comma here is a decimal comma, write a point: 0.5";

impl Read for f64 {
    fn placeholder() -> Self {
        1.0
    }

    fn read(reader: &mut Reader<'_>, node: &Node) -> Option<Self> {
        match &node.kind {
            &NodeKind::Number(number) if (number as f32).is_finite() => Some(number),
            NodeKind::Number(number) if number.is_finite() => reader.refuse(
                node,
                Fault::new(format!(
                    "this number is far too large for {}: it is past the limit",
                    reader.subject()
                )),
            ),
            _ if node.is_number()
                || ["NaN", "inf", "infinity"]
                    .iter()
                    .any(|word| node.is_word(word)) =>
            {
                reader.refuse(
                    node,
                    Fault::new(format!("{} must be a finite number", reader.subject())),
                )
            }
            NodeKind::Text(text) if text.parse::<f64>().is_ok() => reader.refuse(
                node,
                reader.mismatch(node, "a number").help("remove the quotes"),
            ),
            _ => reader.refuse(node, reader.mismatch(node, "one number")),
        }
    }
}

impl Read for f32 {
    fn placeholder() -> Self {
        1.0
    }

    fn read(reader: &mut Reader<'_>, node: &Node) -> Option<Self> {
        f64::read(reader, node).map(|number| number as Self)
    }
}

fn whole_number(reader: &mut Reader<'_>, node: &Node) -> Option<f64> {
    match f64::read(reader, node)? {
        number if number.fract() == 0.0 => Some(number),
        _ => reader.refuse(
            node,
            Fault::new(format!("{} must be a whole number", reader.subject())),
        ),
    }
}

// A number too large for an integer saturates, and the check of limits then names the field's own
// limit.
impl Read for i32 {
    fn placeholder() -> Self {
        1
    }

    fn read(reader: &mut Reader<'_>, node: &Node) -> Option<Self> {
        whole_number(reader, node).map(|number| number as Self)
    }
}

impl Read for u32 {
    fn placeholder() -> Self {
        1
    }

    fn read(reader: &mut Reader<'_>, node: &Node) -> Option<Self> {
        match whole_number(reader, node)? {
            number if number >= 0.0 => Some(number as Self),
            _ => reader.refuse(
                node,
                Fault::new(format!("{} cannot be negative", reader.subject())),
            ),
        }
    }
}

impl Read for bool {
    fn placeholder() -> Self {
        false
    }

    fn read(reader: &mut Reader<'_>, node: &Node) -> Option<Self> {
        let written = [(true, "true"), (false, "false")]
            .into_iter()
            .find(|(_, word)| node.is_word(word));
        written
            .map(|(value, _)| value)
            .or_else(|| reader.refuse(node, reader.mismatch(node, "`true` or `false`")))
    }
}

impl Read for String {
    const HAS_VALID_PLACEHOLDER: bool = false;

    fn placeholder() -> Self {
        Self::new()
    }

    fn read(reader: &mut Reader<'_>, node: &Node) -> Option<Self> {
        let fault = |reader: &Reader<'_>| reader.mismatch(node, "text in double quotes");
        match &node.kind {
            NodeKind::Text(text) => Some(text.clone()),
            NodeKind::Word(word) => {
                reader.refuse(node, fault(reader).help(format!("write {}", quoted(word))))
            }
            _ => reader.refuse(node, fault(reader)),
        }
    }
}

impl<T: Read> Read for Option<T> {
    fn placeholder() -> Self {
        None
    }

    fn read(reader: &mut Reader<'_>, node: &Node) -> Option<Self> {
        if node.is_word("None") {
            Some(None)
        } else {
            T::read(reader, node).map(Some)
        }
    }
}

impl Read for Range {
    fn placeholder() -> Self {
        Self::from(1.0)
    }

    fn read(reader: &mut Reader<'_>, node: &Node) -> Option<Self> {
        let help = match &node.kind {
            NodeKind::Tuple(items) if items.len() == 2 => {
                return reader
                    .read_all::<f32>(items)
                    .map(|ends| (ends[0], ends[1]).into());
            }
            NodeKind::Tuple(items) if items.len() > 2 => DECIMAL_COMMA,
            NodeKind::List(_) => {
                "a range goes in round brackets; square ones are for curves, as in `grow` and `color`"
            }
            NodeKind::Number(_) | NodeKind::Word(_) | NodeKind::Text(_) => {
                return f32::read(reader, node).map(Self::from);
            }
            _ => "write it like `2` or `(1, 3)`",
        };
        reader.refuse(
            node,
            reader
                .mismatch(node, "a number or a range, `(min, max)`")
                .help(help),
        )
    }
}

impl Read for Vec3 {
    fn placeholder() -> Self {
        Self::ONE
    }

    fn read(reader: &mut Reader<'_>, node: &Node) -> Option<Self> {
        let help = match &node.without_name("Vec3").kind {
            NodeKind::Tuple(items) | NodeKind::List(items) if items.len() == 3 => {
                return reader.read_all(items).map(|parts| Self::from_slice(&parts));
            }
            NodeKind::Tuple(items) | NodeKind::List(items) if items.len() > 3 => DECIMAL_COMMA,
            _ => "write three numbers, like `(0, 1, 0)`",
        };
        reader.refuse(
            node,
            reader.mismatch(node, "a vector, `(x, y, z)`").help(help),
        )
    }
}

impl<T: Read> Read for Curve<T> {
    fn placeholder() -> Self {
        Self::from(T::placeholder())
    }

    fn read(reader: &mut Reader<'_>, node: &Node) -> Option<Self> {
        let items = match &node.kind {
            NodeKind::List(items) if !T::is_one_value(items) => items,
            NodeKind::Tuple(items) if items.len() == 2 => {
                let help =
                    "a curve goes in square brackets: `[from, to]`; round ones are for ranges";
                return reader.refuse(
                    node,
                    reader.mismatch(node, "one value or a curve").help(help),
                );
            }
            _ => return T::read(reader, node).map(Self::from),
        };
        if !items.iter().any(|item| as_key(item).is_some()) {
            return reader.read_all(items).map(Self::even);
        }
        reader
            .read_all::<CurveKey<T>>(items)
            .map(|keys| Self::new(keys.into_iter().map(|key| (key.0, key.1))))
    }
}

/// A curve's `(life, value)`.
struct CurveKey<T>(f32, T);

fn as_key(node: &Node) -> Option<&[Node; 2]> {
    match &node.kind {
        NodeKind::Tuple(items) | NodeKind::List(items) => items.as_ref().try_into().ok(),
        _ => None,
    }
}

impl<T: Read> Read for CurveKey<T> {
    fn placeholder() -> Self {
        Self(0.0, T::placeholder())
    }

    fn read(reader: &mut Reader<'_>, node: &Node) -> Option<Self> {
        let Some([life, value]) = as_key(node) else {
            let fault = Fault::new("this curve mixes plain values with keys");
            return reader.refuse(
                node,
                fault.help("write every one as a key, `(life, value)`, or none"),
            );
        };
        let life = f32::read(reader, life);
        let value = T::read(reader, value);
        Some(Self(life?, value?))
    }
}
