//! The effect files of the first release keep opening, whole, with the same meaning.
//!
//! Never edit the files in `released/`. The `ron` crate reads each too, as the judge of what it
//! holds. `frozen` has the meaning of each choice, and of each field that is left out.

use std::fs;
use std::io::{self, Cursor, Read};

use flak::Library;
use flak::assets::AssetSource;
use ron::Value as Ron;
use serde_json::{Value as Json, json};

use crate::{fixture, in_repo};

/// The released files, with a fixture in place of each asset that they name.
struct ReleasedFiles;

impl AssetSource for ReleasedFiles {
    fn open(&self, path: &str) -> io::Result<Box<dyn Read + '_>> {
        let bytes = match path.rsplit('.').next() {
            Some("png") => fixture("dot.png"),
            Some("glb") => fixture("wedge.gltf"),
            Some("wav") => fixture("tone.flac"),
            _ => fs::read(in_repo("tests/files/released").join(path))?,
        };
        Ok(Box::new(Cursor::new(bytes)))
    }
}

/// The path of every file, from `released/`.
fn paths() -> Vec<String> {
    let mut paths = Vec::new();
    for folder in ["", "parts/"] {
        for entry in fs::read_dir(in_repo("tests/files/released").join(folder)).unwrap() {
            let name = entry.unwrap().file_name().into_string().unwrap();
            paths.extend(name.ends_with(".ron").then(|| format!("{folder}{name}")));
        }
    }
    paths
}

/// The numbers, flags and text in a value, in order. A hex colour becomes its linear numbers.
fn leaves(value: &Json) -> Vec<Json> {
    match value {
        Json::Null => Vec::new(),
        Json::Array(items) => items.iter().flat_map(leaves).collect(),
        Json::Object(fields) => fields.values().flat_map(leaves).collect(),
        Json::String(text) if text.starts_with('#') => linear_color(&text[1..]),
        // The files in `parts/` reach their assets through `..`, which the library resolves.
        Json::String(text) => vec![json!(text.trim_start_matches("../"))],
        other => vec![other.clone()],
    }
}

/// The channels of `rrggbb` or `rrggbbaa`, by the formula of the sRGB standard.
fn linear_color(hex: &str) -> Vec<Json> {
    let channel = |index: usize| {
        let level = f64::from(u8::from_str_radix(&hex[2 * index..][..2], 16).unwrap()) / 255.0;
        match index {
            3 => level,
            _ if level <= 0.04045 => level / 12.92,
            _ => ((level + 0.055) / 1.055).powf(2.4),
        }
    };
    (0..hex.len() / 2)
        .map(|index| json!(channel(index)))
        .collect()
}

/// Asserts that every value in `written` is at the same place in what flak has `read`.
fn assert_holds(read: &Json, written: &Json, at: &str) {
    match (written, read) {
        (Json::Object(fields), Json::Object(known)) => {
            // `ron::Value` drops the name of a variant, and serde wraps the fields in it.
            let is_variant =
                known.len() == 1 && known.keys().all(|key| key.starts_with(char::is_uppercase));
            let read = known.values().next().filter(|_| is_variant).unwrap_or(read);
            for (name, value) in fields {
                let at = format!("{at}.{name}");
                assert_holds(
                    read.get(name).unwrap_or_else(|| panic!("{at} is lost")),
                    value,
                    &at,
                );
            }
        }
        // This is a list of records or variants. A variant with no fields comes out as null.
        (Json::Array(items), Json::Array(known))
            if known.iter().any(Json::is_object) || items.contains(&Json::Null) =>
        {
            assert_eq!(known.len(), items.len(), "the length of {at}");
            for (index, (read, item)) in known.iter().zip(items).enumerate() {
                assert_holds(read, item, &format!("{at}.{index}"));
            }
        }
        // A short form leaves some values out, such as the second end of a range.
        _ => {
            let mut known = leaves(read).into_iter();
            for leaf in leaves(written) {
                let is_same = |other: Json| match (leaf.as_f64(), other.as_f64()) {
                    (Some(a), Some(b)) => (a - b).abs() <= 1e-6 * a.abs(),
                    _ => leaf == other,
                };
                assert!(
                    known.any(is_same),
                    "{at} is {written}, and is read as {read}"
                );
            }
        }
    }
}

#[test]
fn every_released_file_loads_with_each_value_in_its_place() {
    let paths = paths();
    assert_eq!(paths.len(), 16);
    for path in paths {
        let library = Library::from_source(&ReleasedFiles, &path).unwrap();
        // A part may name a layer that only the files that include it have.
        if !path.starts_with("parts/") {
            assert_eq!(library.warnings(), [], "in {path}");
        }
        let text = fs::read_to_string(in_repo("tests/files/released").join(&path)).unwrap();
        let mut written = serde_json::to_value(ron::from_str::<Ron>(&text).unwrap()).unwrap();
        let includes = written.as_object_mut().unwrap().remove("include");

        // What a file includes comes first, and must be there whole.
        let mut defs = library.defs().clone();
        for include in includes.iter().flat_map(leaves) {
            let folder = path.trim_end_matches(|letter| letter != '/');
            let part = format!("{folder}{}", include.as_str().unwrap());
            let part = Library::from_source(&ReleasedFiles, &part).unwrap();
            let part = part.defs();
            assert!(
                part.sprites
                    .iter()
                    .all(|(name, it)| defs.sprites.get(name) == Some(it))
            );
            assert!(
                part.bodies
                    .iter()
                    .all(|(name, it)| defs.bodies.get(name) == Some(it))
            );
            assert!(
                part.sounds
                    .iter()
                    .all(|(name, it)| defs.sounds.get(name) == Some(it))
            );
            assert!(
                part.effects
                    .iter()
                    .all(|(name, it)| defs.effects.get(name) == Some(it))
            );
            assert!(
                part.rules
                    .iter()
                    .all(|rule| library.defs().rules.contains(rule))
            );
            defs.rules.retain(|rule| !part.rules.contains(rule));
        }
        assert_holds(&serde_json::to_value(defs).unwrap(), &written, &path);
    }
}
