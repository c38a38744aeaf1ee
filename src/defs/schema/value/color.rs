//! Reads colours.

use glam::{Vec3, Vec4};

use super::reader::{Read, Reader};
use crate::syntax::{Fault, Node, NodeKind, quoted};

/// Every `Vec4` in the definitions is a linear colour.
impl Read for Vec4 {
    fn placeholder() -> Self {
        Self::ONE
    }

    fn read(reader: &mut Reader<'_>, node: &Node) -> Option<Self> {
        const FORMS: &str = "write \"#rgb\", \"#rrggbb\" or \"#rrggbbaa\", or linear `(r, g, b, a)` in round brackets";
        match &node.without_name("Vec4").kind {
            NodeKind::Text(text) => hex_color(text.trim()).or_else(|| {
                reader.refuse(
                    node,
                    Fault::new(format!("{} is not a colour", quoted(text))).help(FORMS),
                )
            }),
            NodeKind::Tuple(items) if matches!(items.len(), 3 | 4) => {
                let parts = reader.read_all::<f32>(items)?;
                if parts[..3].contains(&255.0) {
                    let fault = Fault::warning("this colour is 255 times as bright as white");
                    reader.report(
                        node.label,
                        fault.help("1 is full brightness; or write it as \"#rrggbb\""),
                    );
                }
                Some(Vec3::from_slice(&parts).extend(parts.get(3).copied().unwrap_or(1.0)))
            }
            _ => reader.refuse(node, reader.mismatch(node, "a colour").help(FORMS)),
        }
    }

    fn is_one_value(items: &[Node]) -> bool {
        items.first().is_some_and(Node::is_number)
    }
}

fn hex_color(text: &str) -> Option<Vec4> {
    let digits: Vec<u32> = text
        .strip_prefix('#')?
        .chars()
        .map(|digit| digit.to_digit(16))
        .collect::<Option<_>>()?;
    let bytes: Vec<u32> = match digits.len() {
        3 | 4 => digits.iter().map(|digit| digit * 17).collect(),
        6 | 8 => digits
            .chunks(2)
            .map(|pair| pair[0] * 16 + pair[1])
            .collect(),
        _ => return None,
    };
    let [r, g, b] = [0, 1, 2].map(|channel| srgb_to_linear(bytes[channel] as u8));
    Some(Vec4::new(
        r,
        g,
        b,
        bytes.get(3).map_or(1.0, |&alpha| alpha as f32 / 255.0),
    ))
}

/// One channel of an 8-bit sRGB colour, as linear light from 0 to 1.
pub(crate) fn srgb_to_linear(channel: u8) -> f32 {
    let level = f64::from(channel) / 255.0;
    (if level <= 0.04045 {
        level / 12.92
    } else {
        libm::pow((level + 0.055) / 1.055, 2.4)
    }) as f32
}
