//! RON as other programs write it.

use flak::Library;
use flak::defs::{Action, Defs, Range, Signal};
use flak::glam::Vec3;
use ron::extensions::Extensions;
use ron::ser::PrettyConfig;

use crate::fixtures::{fixtures, frozen};
use crate::{actions, clean, refused, sprite};

fn spark(fields: &str) -> flak::defs::Sprite {
    clean(&sprite(fields)).defs().sprites["spark"].clone()
}

/// The text that a string literal stands for.
fn text_of(literal: &str) -> String {
    match &clean(&actions(&format!("Signal({literal})")))
        .defs()
        .effects["go"][0]
    {
        Action::Signal(Signal { name, .. }) => name.clone(),
        other => panic!("{other:?} is not a signal"),
    }
}

#[test]
fn vectors_and_colours_may_have_glams_names() {
    let library = clean("(scene: (gravity: Vec3(0, 1, 0)))");
    assert_eq!(library.defs().scene.as_ref().unwrap().gravity, Vec3::Y);
    let color = spark("color: Vec4(2, 1, 0, 0.5)").system.color;
    assert_eq!(color.keys, [(0.0, [2.0, 1.0, 0.0, 0.5].into())]);
    refused("(scene: (gravity: §Vec2(0, 1)))", "three numbers");
}

#[test]
fn whole_numbers_take_a_base_and_a_suffix() {
    for sixteen in ["0x10", "0o20", "0b1_0000", "16u32", "0x10u8", "+16i64"] {
        assert_eq!(
            spark(&format!("capacity: {sixteen}")).system.capacity,
            16,
            "{sixteen}"
        );
    }
    assert_eq!(spark("order: -0xfF").order, -255);
    assert_eq!(spark("order: 0x1e3").order, 483);
    refused(&sprite("capacity: §0x1g"), "not a number");
    refused(&sprite("capacity: §256u8"), "not a number");
}

#[test]
fn fractions_take_a_suffix() {
    for half in ["0.5f32", "0.5f64", "5e-1f32", ".5f32"] {
        assert_eq!(spark(&format!("soft: {half}")).soft, 0.5, "{half}");
    }
    assert_eq!(spark("soft: 2f32").soft, 2.0);
    refused(&sprite("soft: §0.5f"), "leave the unit off");
}

#[test]
fn fields_and_choices_may_be_raw_identifiers() {
    assert_eq!(spark("r#size: 3").size, Range { min: 3.0, max: 3.0 });
    assert_eq!(
        spark("blend: r#Additive").blend,
        flak::defs::Blend::Additive
    );
    refused(&sprite("§r#sise: 3"), "did you mean `size`?");
}

#[test]
fn every_string_escape() {
    for (literal, text) in [
        (r#""\"\'\\""#, "\"'\\"),
        (r#""\n\r\t\0""#, "\n\r\t\0"),
        (r#""\x41\x7f""#, "A\u{7f}"),
        (r#""\xc3\xa9""#, "é"),
        (r#""\u{e9}\u{1F4A5}""#, "é💥"),
        (r###"r##"a"#\n"##"###, "a\"#\\n"),
        ("\"two\nlines\"", "two\nlines"),
    ] {
        assert_eq!(text_of(literal), text);
    }
}

#[test]
fn a_bad_escape_is_marked_after_a_good_one() {
    refused(&actions(r#"Signal("a\tb§\qc")"#), "lone backslash");
    refused(&actions(r#"Signal("\u{e9}§\u{110000}")"#), "lone backslash");
}

#[test]
fn only_a_raw_string_has_its_line_ends_changed() {
    assert_eq!(text_of("\"a\r\nb\rc\""), "a\r\nb\rc");
    assert_eq!(text_of("r\"a\r\nb\rc\""), "a\nb\nc");
}

#[test]
fn the_root_may_be_named_and_still_include() {
    let source = fixtures().with(
        "fx.ron",
        r#"Defs(include: "frozen_part.ron", host: "wall")"#,
    );
    let library = Library::from_source(&source, "fx.ron").unwrap();
    assert!(library.defs().sprites.contains_key("glow"));
    assert_eq!(library.defs().host, ["wall"]);
    refused(r#"Defs(sprites: {"a": Sprite(size: §-1)})"#, "negative");
}

#[test]
fn some_may_share_its_brackets() {
    let text = sprite("lifetime: Some(2, 3), trail: Some(seconds: 4)");
    let library = clean(&format!("#![enable(unwrap_variant_newtypes)]\n{text}"));
    let system = &library.defs().sprites["spark"].system;
    assert_eq!(system.lifetime, Some(Range { min: 2.0, max: 3.0 }));
    assert_eq!(system.trail.as_ref().map(|trail| trail.seconds), Some(4.0));
    refused(&sprite("trail: Some(seconds: §0)"), "more than 0");
}

#[test]
fn a_library_that_ron_writes_out_loads_again_with_no_warning() {
    let library = frozen();
    for bits in 0..=Extensions::all().bits() {
        let config = PrettyConfig::new().extensions(Extensions::from_bits_truncate(bits));
        let text = ron::ser::to_string_pretty(library.defs(), config).unwrap();
        let again = Library::from_source(&fixtures().with("fx.ron", &text), "fx.ron").unwrap();
        assert_eq!(again.defs(), library.defs());
        assert_eq!(again.warnings(), []);
    }
}

#[test]
fn deserialize_fills_in_defaults_and_refuses_unknown_and_missing_fields() {
    let read = |text: &str| ron::from_str::<Defs>(text).map_err(|error| error.to_string());
    let shell = read(r#"(bodies: {"shell": (mass: 2)})"#).unwrap().bodies["shell"].clone();
    assert_eq!((shell.mass, shell.system.gravity), (2.0, 1.0));
    assert!(
        read(r#"(bodies: {"shell": (mas: 2)})"#)
            .unwrap_err()
            .contains("`mas`")
    );
    assert!(
        read(r#"(sounds: {"boom": (voices: 2)})"#)
            .unwrap_err()
            .contains("`file`")
    );
}
