//! The ready-made effects in `data/library/`.

use std::collections::BTreeSet;

use flak::assets::Directory;
use flak::draw::Camera;
use flak::glam::Vec3;
use flak::scene::Stage;
use flak::{Engine, Library, Settings, Site};

const FILES: [(&str, &[&str]); 4] = [
    ("fire", &["three_fires", "smoke_column"]),
    (
        "magic",
        &["portal", "aura", "charge_up", "shield_hit", "dissolve"],
    ),
    (
        "nature",
        &[
            "lightning",
            "tornado",
            "leaves",
            "waterfall",
            "meadow",
            "dress_tree",
        ],
    ),
    (
        "weapons",
        &[
            "laser",
            "sword_slash",
            "flamethrower",
            "rifle_flash",
            "shockwave",
        ],
    ),
];

fn load(file: &str) -> Library {
    let data = Directory::new(concat!(env!("CARGO_MANIFEST_DIR"), "/data"));
    let library = Library::from_source(&data, &format!("library/{file}.ron"));
    let library = library.unwrap_or_else(|error| panic!("{error}"));
    assert_eq!(library.warnings(), []);
    library
}

#[test]
fn each_plays_with_no_warning_and_every_sprite_is_drawn() {
    let camera = Camera::new(Vec3::new(0.0, 5.0, 20.0), Vec3::NEG_Z);
    for (file, effects) in FILES {
        let library = load(file);
        let mut drawn = BTreeSet::new();
        for effect in effects {
            let mut stage =
                Stage::with_effect(library.clone(), Settings::default(), effect).unwrap();
            // The charge-up lets go after two seconds.
            for step in 0..135 {
                stage.step();
                if step % 10 == 1 {
                    let batches = stage.engine_mut().draw(&camera);
                    drawn.extend(batches.map(|batch| batch.name.to_owned()));
                }
            }
            assert_eq!(stage.engine().warnings(), [], "in {effect}");
            let stats = stage.engine().stats();
            assert!(stats.systems.iter().all(|system| system.dropped == 0));
        }
        for (name, sprite) in &library.defs().sprites {
            // The rest are there to be copied, or only to give light, or wait for a moving site.
            let is_seen = !name.starts_with("base_") && sprite.size.max > 0.0;
            assert!(!is_seen || drawn.contains(name), "{name} was never drawn");
        }
    }
}

#[test]
fn each_finishes_once_it_is_stopped() {
    for (file, effects) in FILES {
        let mut engine = Engine::new(load(file), Settings::default()).unwrap();
        let plays = effects
            .iter()
            .map(|effect| engine.play(effect, Site::default()).unwrap());
        let plays: Vec<_> = plays.collect();
        (0..10).for_each(|_| engine.step());
        plays.iter().for_each(|&play| engine.stop(play));
        (0..600).for_each(|_| engine.step());
        for (effect, play) in effects.iter().zip(plays) {
            assert!(!engine.is_playing(play), "{effect} goes on");
        }
    }
}

#[test]
fn the_aura_follows_its_site_and_fades_when_it_is_stopped() {
    let mut engine = Engine::new(load("magic"), Settings::default()).unwrap();
    let aura = engine.play("aura", Site::default()).unwrap();
    engine.step();
    engine.set_site(aura, Site::at(Vec3::X)).unwrap();
    engine.stop(aura);
    // It fades over half a second, and this is half of that.
    (0..15).for_each(|_| engine.step());
    let veil = engine.particles("aura_veil").next().unwrap();
    assert!(veil.position.abs_diff_eq(Vec3::X, 1e-4), "{veil:?}");
    assert!((veil.color.w - 0.5).abs() < 0.05, "{veil:?}");
}

#[test]
fn all_the_files_can_be_included_together_and_the_manual_lists_each_effect() {
    let data = concat!(env!("CARGO_MANIFEST_DIR"), "/data");
    let libraries = FILES.map(|(file, _)| format!("{data}/library/{file}.ron"));
    let parts =
        ["gunfire", "impacts", "raiders", "space"].map(|file| format!("{data}/parts/{file}.ron"));
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path().join("all.ron");
    let includes = [&libraries[..], &parts].concat();
    std::fs::write(&root, format!("(include: {includes:?})")).unwrap();
    assert_eq!(Library::load(root).unwrap().warnings(), []);

    let manual = include_str!("../../docs/library.md");
    for effect in FILES.iter().flat_map(|(_, effects)| *effects) {
        assert!(manual.contains(&format!("`{effect}`")), "{effect}");
    }
}
