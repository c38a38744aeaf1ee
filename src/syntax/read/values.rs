//! Numbers, ranges, vectors, colours, curves and names.

use glam::{Vec3, Vec4};

use super::{Read, Reader};
use crate::defs::{Curve, Range};
use crate::syntax::tree::Value;
use crate::syntax::{Fault, Node, quoted};

const DECIMAL_COMMA: &str = "if a comma here is a decimal comma, write a point: 0.5";

impl Read for f64 {
    fn read(reader: &mut Reader<'_>, node: &Node) -> Option<Self> {
        match &node.value {
            &Value::Number(number) if (number as f32).is_finite() => Some(number),
            Value::Number(number) if number.is_finite() => reader.refuse(
                node,
                Fault::new(format!("this number is far too large for {}: it is past the limit", reader.subject())),
            ),
            _ if matches!(node.value, Value::Number(_))
                || ["NaN", "inf", "infinity"].iter().any(|w| node.is_word(w)) =>
            {
                reader.refuse(node, Fault::new(format!("{} must be a finite number", reader.subject())))
            }
            Value::Text(text) if text.parse::<f64>().is_ok() => {
                reader.refuse(node, reader.mismatch(node, "a number").help("remove the quotes"))
            }
            _ => reader.expected(node, "one number"),
        }
    }
}

impl Read for f32 {
    fn read(reader: &mut Reader<'_>, node: &Node) -> Option<Self> {
        f64::read(reader, node).map(|number| number as Self)
    }
}

fn whole(reader: &mut Reader<'_>, node: &Node) -> Option<f64> {
    match f64::read(reader, node)? {
        number if number.fract() == 0.0 => Some(number),
        _ => reader.refuse(node, Fault::new(format!("{} must be a whole number", reader.subject()))),
    }
}

// These two saturate, and the library's checks then name the field's own limit.
impl Read for i32 {
    fn read(reader: &mut Reader<'_>, node: &Node) -> Option<Self> {
        whole(reader, node).map(|number| number as Self)
    }
}

impl Read for u32 {
    fn read(reader: &mut Reader<'_>, node: &Node) -> Option<Self> {
        match whole(reader, node)? {
            number if number >= 0.0 => Some(number as Self),
            _ => reader.refuse(node, Fault::new(format!("{} cannot be negative", reader.subject()))),
        }
    }
}

impl Read for bool {
    fn read(reader: &mut Reader<'_>, node: &Node) -> Option<Self> {
        let written = [(true, "true"), (false, "false")].into_iter().find(|(_, word)| node.is_word(word));
        written.map(|(value, _)| value).or_else(|| reader.expected(node, "`true` or `false`"))
    }
}

impl Read for String {
    fn read(reader: &mut Reader<'_>, node: &Node) -> Option<Self> {
        let fault = |reader: &Reader<'_>| reader.mismatch(node, "text in double quotes");
        match &node.value {
            Value::Text(text) => Some(text.clone()),
            Value::Word(word) => reader.refuse(node, fault(reader).help(format!("write {}", quoted(word)))),
            _ => reader.refuse(node, fault(reader)),
        }
    }
}

impl<T: Read> Read for Option<T> {
    fn read(reader: &mut Reader<'_>, node: &Node) -> Option<Self> {
        if node.is_word("None") { Some(None) } else { T::read(reader, node).map(Some) }
    }
}

/// Something of which a field takes one, or a list.
pub(super) trait OneOrMany: Read {}

impl OneOrMany for String {}
impl OneOrMany for Vec4 {}

impl<T: OneOrMany> Read for Vec<T> {
    fn read(reader: &mut Reader<'_>, node: &Node) -> Option<Self> {
        match &node.value {
            Value::Tuple(items) if items.iter().all(|item| item.text().is_some()) => {
                reader.refuse(node, reader.mismatch(node, "a list").help("a list goes in square brackets: `[a, b]`"))
            }
            Value::List(items) if !T::is_one(items) => reader.all(items),
            _ => T::read(reader, node).map(|value| vec![value]),
        }
    }
}

impl Read for Range {
    fn read(reader: &mut Reader<'_>, node: &Node) -> Option<Self> {
        let help = match &node.value {
            Value::Tuple(items) if items.len() == 2 => {
                return reader.all::<f32>(items).map(|ends| (ends[0], ends[1]).into());
            }
            Value::Tuple(items) if items.len() > 2 => DECIMAL_COMMA,
            Value::List(_) => "a range goes in round brackets; square ones are for curves, as in `grow` and `color`",
            Value::Number(_) | Value::Word(_) | Value::Text(_) => return f32::read(reader, node).map(Self::from),
            _ => "write it like `2` or `(1, 3)`",
        };
        reader.refuse(node, reader.mismatch(node, "a number or a range, `(min, max)`").help(help))
    }
}

impl Read for Vec3 {
    fn read(reader: &mut Reader<'_>, node: &Node) -> Option<Self> {
        let help = match &node.value {
            Value::Tuple(items) | Value::List(items) if items.len() == 3 => {
                return reader.all(items).map(|parts| Self::from_slice(&parts));
            }
            Value::Tuple(items) | Value::List(items) if items.len() > 3 => DECIMAL_COMMA,
            _ => "write three numbers, like `(0, 1, 0)`",
        };
        reader.refuse(node, reader.mismatch(node, "a vector, `(x, y, z)`").help(help))
    }
}

/// A colour.
impl Read for Vec4 {
    fn read(reader: &mut Reader<'_>, node: &Node) -> Option<Self> {
        const FORMS: &str = "write \"#rgb\", \"#rrggbb\" or \"#rrggbbaa\", or linear `(r, g, b, a)` in round brackets";
        match &node.value {
            Value::Text(text) => hex_color(text.trim())
                .or_else(|| reader.refuse(node, Fault::new(format!("{} is not a colour", quoted(text))).help(FORMS))),
            Value::Tuple(items) if matches!(items.len(), 3 | 4) => {
                let parts = reader.all::<f32>(items)?;
                if parts[..3].contains(&255.0) {
                    let fault = Fault::warning("this colour is 255 times as bright as white");
                    reader.report.add(
                        reader.file,
                        node.span,
                        fault.help("1 is full brightness; or write it as \"#rrggbb\""),
                    );
                }
                Some(Vec3::from_slice(&parts).extend(parts.get(3).copied().unwrap_or(1.0)))
            }
            _ => reader.refuse(node, reader.mismatch(node, "a colour").help(FORMS)),
        }
    }

    fn is_one(items: &[Node]) -> bool {
        matches!(items, [Node { value: Value::Number(_), .. }, ..])
    }
}

fn hex_color(text: &str) -> Option<Vec4> {
    let digits: Vec<u32> = text.strip_prefix('#')?.chars().map(|digit| digit.to_digit(16)).collect::<Option<_>>()?;
    let bytes: Vec<u32> = match digits.len() {
        3 | 4 => digits.iter().map(|digit| digit * 17).collect(),
        6 | 8 => digits.chunks(2).map(|pair| pair[0] * 16 + pair[1]).collect(),
        _ => return None,
    };
    let [r, g, b] = [0, 1, 2].map(|channel| crate::assets::srgb_to_linear(bytes[channel] as u8));
    Some(Vec4::new(r, g, b, bytes.get(3).map_or(1.0, |&alpha| alpha as f32 / 255.0)))
}

impl<T: Read> Read for Curve<T> {
    fn read(reader: &mut Reader<'_>, node: &Node) -> Option<Self> {
        let items = match &node.value {
            Value::List(items) if !T::is_one(items) => items,
            Value::Tuple(items) if items.len() == 2 => {
                let help = "a curve goes in square brackets: `[from, to]`; round ones are for ranges";
                return reader.refuse(node, reader.mismatch(node, "one value or a curve").help(help));
            }
            _ => return T::read(reader, node).map(Self::from),
        };
        if !items.iter().any(|item| as_key(item).is_some()) {
            return reader.all(items).map(Self::even);
        }
        reader.all::<Key<T>>(items).map(|keys| Self::new(keys.into_iter().map(|Key(life, value)| (life, value))))
    }
}

struct Key<T>(f32, T);

fn as_key(node: &Node) -> Option<&[Node; 2]> {
    match &node.value {
        Value::Tuple(items) | Value::List(items) => items.as_slice().try_into().ok(),
        _ => None,
    }
}

impl<T: Read> Read for Key<T> {
    fn read(reader: &mut Reader<'_>, node: &Node) -> Option<Self> {
        let Some([life, value]) = as_key(node) else {
            let fault = Fault::new("this curve mixes plain values with keys");
            return reader.refuse(node, fault.help("write every one as a key, `(life, value)`, or none"));
        };
        let (life, value) = (f32::read(reader, life), T::read(reader, value));
        Some(Self(life?, value?))
    }
}
