//! Ways of typing and saving a file that must all mean the same.

use flak::Library;
use flak::assets::Memory;
use flak::defs::{Action, Curve, Defs, Range, Shape};
use flak::glam::{Vec3, Vec4};

use crate::{actions, body, clean, fixture, sprite};

const PLAIN: &str = r##"// Café lights
(
    sprites: {
        "fée": (size: (0.25, 2.0), color: "#ff8800", spin_drag: 1000.0, texture: "art/dot.png", blend: Additive),
    },
    effects: {"go": [Spawn(system: "fée", per_meter: 4.0, offset: (0.0, 1.0, 0.0))]},
)
"##;

fn defs(bytes: impl AsRef<[u8]>) -> Defs {
    let source = Memory::new()
        .with("fx.ron", bytes)
        .with("art/dot.png", fixture("dot.png"));
    Library::from_source(&source, "fx.ron")
        .unwrap()
        .defs()
        .clone()
}

#[track_caller]
fn same_with(old: &str, new: &str) {
    assert!(PLAIN.contains(old));
    assert_eq!(defs(PLAIN.replace(old, new)), defs(PLAIN), "with {new:?}");
}

#[test]
fn any_common_encoding() {
    let utf16 = |mark: &str, bytes: fn(u16) -> [u8; 2]| {
        format!("{mark}{PLAIN}")
            .encode_utf16()
            .flat_map(bytes)
            .collect()
    };
    let saved: [Vec<u8>; 6] = [
        format!("\u{feff}{PLAIN}").into(),
        utf16("\u{feff}", u16::to_le_bytes),
        utf16("\u{feff}", u16::to_be_bytes),
        utf16("", u16::to_le_bytes),
        utf16("", u16::to_be_bytes),
        PLAIN.chars().map(|letter| letter as u8).collect(),
    ];
    for bytes in saved {
        assert_eq!(defs(bytes), defs(PLAIN));
    }
}

#[test]
fn any_line_ends_and_spaces() {
    for end in ["\r\n", "\r", " \t\n\n"] {
        same_with("\n", end);
    }
    for space in ["\t", "\u{a0}", "\u{202f}", "\u{3000}", "\u{200b}"] {
        same_with(" ", space);
    }
}

#[test]
fn comments_and_headers() {
    same_with("size:", "/* a /* nested */ \"one */ size /**/ :");
    same_with("\n)\n", "\n) // no newline follows");
    same_with(
        "// Café lights",
        "#![enable(implicit_some, unwrap_newtypes)]",
    );
}

#[test]
fn any_letter_case_in_fields_and_choices() {
    for (old, new) in [
        ("size", "SIZE"),
        ("Additive", "additive"),
        ("Spawn", "sPAWN"),
        ("spin_drag", "spinDrag"),
    ] {
        same_with(old, new);
    }
    assert!(clean(&sprite("collide: True")).defs().sprites["spark"].collide);
}

#[test]
fn british_spellings() {
    same_with("color", "Colour");
    same_with("per_meter", "per_metre");
}

#[test]
fn any_spelling_of_a_number() {
    for new in ["1000", "1e3", "1E+3", "+1000.", "1_000"] {
        same_with("1000.0", new);
    }
    same_with("0.25", ".25");
    assert_eq!(
        clean(&sprite("capacity: 2e2")).defs().sprites["spark"]
            .system
            .capacity,
        200
    );
}

#[test]
fn any_spelling_of_a_path() {
    for new in [
        r#""art\\dot.png""#,
        r#""./art//x/../dot.png""#,
        r#"r"art\dot.png""#,
        r#"Some("art/dot.png")"#,
    ] {
        same_with("\"art/dot.png\"", new);
    }
}

#[test]
fn optional_brackets_and_names() {
    same_with("(0.0, 1.0, 0.0)", "[0, 1, 0,]");
    same_with("(size", "Sprite(trail: None, size");
    assert_eq!(
        clean(&body("shape: Ball(2)")).defs().bodies["shell"].shape,
        Shape::Ball { radius: 2.0 }
    );
    assert_eq!(
        clean(&actions(r#"Spawn("spark")"#)).defs(),
        clean(&actions(r#"Spawn(system: "spark")"#)).defs()
    );
    assert_eq!(
        clean(&actions("Destroy()")).defs().effects["go"],
        [Action::Destroy]
    );
}

#[test]
fn names_keep_their_case_and_their_odd_spaces() {
    let library = clean("(sprites: {\"a\": (), \"A\": (), \"a\u{a0}//b\": ()})");
    assert_eq!(
        library.defs().sprites.keys().collect::<Vec<_>>(),
        ["A", "a", "a\u{a0}//b"]
    );
}

#[test]
fn hex_colours_are_srgb_and_numbers_are_linear() {
    let color = |text: &str| {
        clean(&sprite(&format!("color: {text}"))).defs().sprites["spark"]
            .system
            .color
            .keys[0]
            .1
    };
    // 0xbc is the sRGB code nearest to half the light. Alpha is not encoded.
    assert!(color("\"#bcFF0033\"").abs_diff_eq(Vec4::new(0.5, 1.0, 0.0, 0.2), 0.004));
    assert_eq!(color("\"#F80\""), color("\"#ff8800ff\""));
    assert_eq!(color("(4, 0.5, 0)"), Vec3::new(4.0, 0.5, 0.0).extend(1.0));
}

#[test]
fn curves_are_constant_even_or_keyed() {
    let grow = |text: &str| {
        clean(&sprite(&format!("grow: {text}"))).defs().sprites["spark"]
            .system
            .grow
            .clone()
    };
    assert_eq!(grow("3"), Curve::new([(0.0, 3.0)]));
    assert_eq!(
        grow("[1, 4, 0]"),
        Curve::new([(0.0, 1.0), (0.5, 4.0), (1.0, 0.0)])
    );
    assert_eq!(
        grow("[(0.25, 1), (1, 2)]"),
        Curve::new([(0.25, 1.0), (1.0, 2.0)])
    );
}

#[test]
fn one_number_is_a_range_with_equal_ends() {
    assert_eq!(
        clean(&sprite("size: 3")).defs().sprites["spark"].size,
        Range { min: 3.0, max: 3.0 }
    );
}
