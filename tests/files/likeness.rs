//! `like`: a definition that starts as a copy of another.

use flak::Library;
use flak::assets::Memory;
use flak::defs::{Blend, Defs, Range, Sound, Sprite};

use crate::fixtures::{fixtures, frozen};
use crate::{clean, fails, fixture, refused};

#[test]
fn a_chain_is_followed_whatever_its_order_and_the_nearest_field_wins() {
    let library = clean(
        r#"(sprites: {
            "a": (like: "b", size: 3, gravity: 0),
            "b": (like: "c", size: 2, drag: 2, trail: (width: 2)),
            "c": (size: 1, drag: 1, gravity: 1, blend: Distort(0.7), trail: (seconds: 9)),
        })"#,
    );
    let written_out =
        clean(r#"(sprites: {"a": (size: 3, drag: 2, blend: Distort(0.7), trail: (width: 2))})"#);
    assert_eq!(library.defs().sprites["a"], written_out.defs().sprites["a"]);
}

#[test]
fn a_copy_that_fades_has_a_lifetime_only_if_one_is_written() {
    let lifetime = |original: &str| {
        let text =
            format!(r#"(sprites: {{"a": ({original}), "b": (like: "a", fade_on_stop: 1)}})"#);
        clean(&text).defs().sprites["b"].system.lifetime
    };
    assert_eq!(lifetime(""), None);
    assert_eq!(lifetime("lifetime: 1"), Some(Range::from(1.0)));
}

#[test]
fn a_bare_copy_has_every_field_of_its_original() {
    let original = frozen().defs().clone();
    let mut defs = original.clone();
    let like = |name: &String| format!("(like: Some({name:?}))");
    for name in original.sprites.keys() {
        defs.sprites
            .insert(format!("{name}2"), ron::from_str(&like(name)).unwrap());
    }
    for name in original.bodies.keys() {
        defs.bodies
            .insert(format!("{name}2"), ron::from_str(&like(name)).unwrap());
    }
    for name in original.sounds.keys() {
        defs.sounds
            .insert(format!("{name}2"), ron::from_str(&like(name)).unwrap());
    }
    let library = Library::from_defs(defs, &fixtures()).unwrap();
    let defs = library.defs();
    for (name, sprite) in &original.sprites {
        assert_eq!(&defs.sprites[&format!("{name}2")], sprite);
    }
    for (name, body) in &original.bodies {
        assert_eq!(&defs.bodies[&format!("{name}2")], body);
    }
    for (name, sound) in &original.sounds {
        assert_eq!(&defs.sounds[&format!("{name}2")], sound);
    }
}

#[test]
fn a_copied_path_starts_from_the_file_that_wrote_it() {
    let part =
        r#"(sounds: {"low": (file: "tone.ogg", voices: 3)}, sprites: {"up": (like: "root")})"#;
    let root = r#"(include: "parts/a.ron", sprites: {"root": (size: 7)},
        sounds: {"high": (like: "low", pitch: 2)})"#;
    let source = Memory::new()
        .with("root.ron", root)
        .with("parts/a.ron", part)
        .with("parts/tone.ogg", fixture("tone.ogg"));
    let library = Library::from_source(&source, "root.ron").unwrap();
    let mut expected = Sound::new("parts/tone.ogg");
    expected.voices = 3;
    expected.pitch = Range::from(2.0);
    assert_eq!(library.defs().sounds["high"], expected);
    assert_eq!(library.defs().sprites["up"].size, Range::from(7.0));
}

#[test]
fn in_rust_and_through_serde_a_default_gives_way_to_the_original() {
    let mut defs = Defs::default();
    let original = defs.sprites.entry("original".into()).or_default();
    original.blend = Blend::Additive;
    original.size = Range::from(2.0);
    let mut expected = original.clone();
    expected.size = Range::from(3.0);
    let mut copy = Sprite::default();
    copy.like = Some("original".into());
    copy.size = expected.size;
    defs.sprites.insert("copy".into(), copy);

    let text = ron::to_string(&defs).unwrap();
    assert_eq!(ron::from_str::<Defs>(&text).unwrap(), defs);
    for library in [
        clean(&text),
        Library::from_defs(defs, &Memory::new()).unwrap(),
    ] {
        assert_eq!(library.defs().sprites["copy"], expected);
    }
}

#[test]
fn loops_and_unknown_names_are_refused_once() {
    refused(r#"(bodies: {"a": (like: §"a")})"#, "itself");
    refused(
        r#"(sounds: {"a": (like: "b"), "b": (like: §"c"), "c": (like: "b")})"#,
        r#""b" is like "c", which is like "b""#,
    );
    refused(
        r#"(sounds: {"a": (like: §"gone"), "b": (like: "a")})"#,
        "no sound named",
    );
    refused(
        r#"(sprites: {"a": ()}, bodies: {"b": (like: §"a")})"#,
        "is a sprite",
    );
    refused(r#"(sounds: {"a": §(pitch: 2)})"#, "needs `file`");
}

#[test]
fn a_mistake_is_told_once_where_it_is_written() {
    let copies = r#""a": (like: "m"), "z": (like: "a")"#;
    refused(
        &format!(r#"(sprites: {{{copies}, "m": (drag: §-1)}})"#),
        "`drag`",
    );
    refused(
        &format!(r#"(sprites: {{{copies}, "m": (texture: §"gone.png")}})"#),
        "not found",
    );
    let warned = Library::from_ron(&format!(r#"(sprites: {{{copies}, "m": (grow: 0)}})"#));
    assert_eq!(warned.unwrap().warnings().len(), 1);
    // What a copy no longer uses is nobody's mistake.
    clean(r#"(sprites: {"a": (collide: true, friction: 2), "b": (like: "a", collide: false)})"#);
}

#[test]
fn a_clash_that_only_the_copy_has_is_told_at_its_like() {
    let text = "(bodies: {\"a\": (shape: Hull, model: \"wedge.gltf\"),\n\"b\": (like: \"a\", model: None)})";
    let outcome = Library::from_source(&fixtures().with("fx.ron", text), "fx.ron");
    let problem = fails(outcome, r#"its `shape` comes from "a""#);
    assert_eq!(
        problem.location().map(|at| (at.line, at.column)),
        Some((2, 13))
    );
}

#[test]
fn long_chains_load_and_copying_has_a_limit() {
    let chain = |first: &str, length: usize| {
        let links: String = (0..length)
            .map(|i| format!(r#""{i}": (like: "{}"),"#, i + 1))
            .collect();
        Library::from_ron(&format!(r#"(bodies: {{{links} "{length}": ({first})}})"#))
    };
    assert_eq!(
        chain("mass: 7", 3_000).unwrap().defs().bodies["0"].mass,
        7.0
    );
    let layers = format!("layer: {:?}", vec!["x".repeat(250); 1_000]);
    fails(chain(&layers, 100), "limit is 16 MiB");
}
