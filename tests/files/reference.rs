//! `docs/format.md` tells the truth and leaves nothing out, and old files keep their meaning.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, Read};

use flak::Library;
use flak::assets::{AssetSource, Directory, Memory};
use flak::defs::{Action, Blend, Facing, Force, Goal, Pattern, Range, Shape, Trigger};
use flak::glam::{Vec3, Vec4};

use crate::{fixture, in_repo};

pub fn fixtures() -> Memory {
    let names = [
        "frozen_part.ron",
        "dot.png",
        "wedge.gltf",
        "tone.ogg",
        "tone.flac",
        "tone.mp3",
    ];
    names.iter().fold(Memory::new(), |source, name| {
        source.with(name, fixture(name))
    })
}

pub fn frozen() -> Library {
    Library::load(in_repo("tests/files/fixtures/frozen.ron")).unwrap()
}

fn manual() -> String {
    fs::read_to_string(in_repo("docs/format.md")).unwrap()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_')
        .filter(|word| !word.is_empty())
}

/// The frozen files, without their comments.
fn frozen_text() -> String {
    let text =
        String::from_utf8([fixture("frozen.ron"), fixture("frozen_part.ron")].concat()).unwrap();
    text.lines()
        .filter(|line| !line.starts_with("//"))
        .collect()
}

/// Every field and choice that the loader takes. It lists them itself, when each word of a file is
/// replaced by nonsense.
fn vocabulary() -> BTreeSet<String> {
    let text = String::from_utf8(fixture("frozen.ron")).unwrap();
    let source = fixtures();
    let mut all = BTreeSet::new();
    for word in words(&text).filter(|word| word.starts_with(char::is_alphabetic)) {
        let (before, after) = text.split_at(word.as_ptr().addr() - text.as_ptr().addr());
        let spoilt = source
            .clone()
            .with("fx.ron", format!("{before}qqqqqqq{}", &after[word.len()..]));
        let Err(error) = Library::from_source(&spoilt, "fx.ron") else {
            continue;
        };
        let lists = error.problems().iter().filter_map(flak::Problem::help);
        for list in lists.filter(|help| {
            help.starts_with("its fields are `") || help.starts_with("choose from `")
        }) {
            all.extend(list.split('`').skip(1).step_by(2).map(str::to_owned));
        }
    }
    all
}

#[test]
fn the_manual_and_the_frozen_file_have_every_field_and_choice() {
    let vocabulary = vocabulary();
    let manual = manual();
    let frozen = frozen_text();
    assert!(
        ["sprites", "half_angle", "cohesion", "Bounds", "OneOf"]
            .iter()
            .all(|&word| vocabulary.contains(word))
    );
    let prose: String = manual.split("```").step_by(2).collect();
    let documented: BTreeSet<&str> = prose
        .split('`')
        .skip(1)
        .step_by(2)
        .flat_map(words)
        .collect();
    let used: BTreeSet<&str> = words(&frozen).collect();
    for word in &vocabulary {
        assert!(
            documented.contains(word.as_str()),
            "docs/format.md lacks `{word}`"
        );
        assert!(used.contains(word.as_str()), "no frozen file uses `{word}`");
    }
}

#[test]
fn the_manuals_examples_load_beside_the_bundled_assets() {
    struct Example<'a>(&'a str, Directory);
    impl AssetSource for Example<'_> {
        fn open(&self, path: &str) -> io::Result<Box<dyn Read + '_>> {
            if path == "example.ron" {
                Ok(Box::new(self.0.as_bytes()))
            } else {
                self.1.open(path)
            }
        }
    }
    let manual = manual();
    let examples: Vec<&str> = manual
        .split("```")
        .filter_map(|block| block.strip_prefix("ron"))
        .collect();
    assert!(!examples.is_empty());
    for example in examples {
        let library = Library::from_source(
            &Example(example, Directory::new(in_repo("data"))),
            "example.ron",
        )
        .unwrap();
        assert_eq!(library.warnings(), []);
    }
}

#[test]
fn the_frozen_file_keeps_its_meaning() {
    let library = frozen();
    assert_eq!(library.warnings(), []);
    let defs = library.defs();

    let smoke = &defs.sprites["smoke"];
    assert_eq!(
        (smoke.size, smoke.facing, smoke.order),
        (
            Range { min: 0.2, max: 0.4 },
            Facing::Velocity { stretch: 0.05 },
            -1
        )
    );
    assert_eq!(
        smoke.system.forces[3],
        Force::Turbulence {
            strength: 6.0,
            scale: 7.0
        }
    );
    assert_eq!(
        smoke.system.color.keys[1],
        (0.25, Vec4::new(1.0, 0.0, 0.0, 128.0 / 255.0))
    );
    assert_eq!(
        smoke
            .system
            .trail
            .as_ref()
            .map(|trail| (trail.seconds, trail.blend)),
        Some((0.3, Blend::Additive))
    );
    assert_eq!(defs.sprites["glow"].system.lifetime, Some(1.0.into()));

    let missile = &defs.bodies["missile"];
    let moon = &defs.bodies["moon"];
    assert_eq!(
        missile.shape,
        Shape::Capsule {
            radius: 0.1,
            length: 0.5
        }
    );
    assert_eq!(
        missile
            .guidance
            .as_ref()
            .unwrap()
            .flock
            .map(|flock| (flock.radius, flock.cohesion)),
        Some((2.0, 0.25))
    );
    assert_eq!(
        moon.guidance.as_ref().unwrap().goal,
        Goal::Orbit {
            radius: 4.0,
            speed: 2.0
        }
    );
    assert_eq!(
        (moon.system.lifetime, moon.system.gravity, moon.mass),
        (None, 1.0, 1.0)
    );

    let Action::Spawn(volley) = &defs.effects["volley"][0] else {
        panic!("not a spawn")
    };
    assert_eq!(
        (volley.pattern, volley.offset, volley.tint.len()),
        (Some(Pattern::Fan { angle: 90.0 }), Vec3::Y, 2)
    );
    assert_eq!(
        (volley.timing.delay, volley.timing.rate, volley.timing.times),
        (0.1, Some(4.0), Some(3))
    );
    let Action::Blast(blast) = &defs.effects["burst"][0] else {
        panic!("not a blast")
    };
    assert_eq!(
        (blast.radius, blast.impulse, blast.max_speed),
        (5.0, 30.0, 20.0)
    );

    let hit = &defs.rules[1];
    assert_eq!(
        (hit.on, hit.systems.len(), hit.chance, hit.skip),
        (Trigger::Collide, 2, 0.75, 1)
    );
    assert_eq!(
        (defs.sounds["ping"].range, defs.sounds["ping"].voices),
        ((2.0, 60.0).into(), 4)
    );
    let scene = defs.scene.as_ref().unwrap();
    assert_eq!(
        (
            scene.props[1].until,
            scene.play[0].scale,
            scene.camera.look_at
        ),
        (Some(9.0), 2.0, Vec3::Y)
    );
}
