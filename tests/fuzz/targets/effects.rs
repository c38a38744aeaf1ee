//! Loads any bytes as an effect file and, if they load, plays every effect for a few steps.
#![no_main]

use std::io::{self, Read};

use flak::assets::{AssetSource, Directory};
use flak::glam::Vec3;
use flak::rapier3d::prelude::{ColliderBuilder, RigidBodyBuilder};
use flak::{Engine, Library, PlayOptions, Settings, Site, Surface, Target, draw::Camera};

/// Enough to fill a system, and few enough to run thousands of files a minute.
const CAPACITY: u32 = 24;
const STEPS: usize = 8;

/// The input as `fx.ron`, the project's own includes, and one tiny asset of each kind under any
/// name.
struct Files<'a>(&'a [u8]);

impl AssetSource for Files<'_> {
    fn open(&self, path: &str) -> io::Result<Box<dyn Read + '_>> {
        let bytes: &[u8] = match path.rsplit('.').next() {
            _ if path == "fx.ron" => self.0,
            _ if path == "frozen_part.ron" => {
                include_bytes!("../../files/fixtures/frozen_part.ron")
            }
            Some("png") => include_bytes!("../../files/fixtures/dot.png"),
            Some("glb" | "gltf") => include_bytes!("../../files/fixtures/wedge.gltf"),
            Some("wav" | "ogg" | "flac" | "mp3") => {
                include_bytes!("../../files/fixtures/tone.flac")
            }
            _ => {
                let mut text = Vec::new();
                Directory::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../../data"))
                    .open(path)?
                    .read_to_end(&mut text)?;
                return Ok(Box::new(io::Cursor::new(text)));
            }
        };
        Ok(Box::new(bytes))
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut defs = match Library::from_source(&Files(bytes), "fx.ron") {
        Ok(library) => library.defs().clone(),
        Err(error) => return assert!(error.to_string().len() < 20_000),
    };
    let sprites = defs.sprites.values_mut().map(|sprite| &mut sprite.system);
    for system in sprites.chain(defs.bodies.values_mut().map(|body| &mut body.system)) {
        system.capacity = system.capacity.min(CAPACITY);
    }
    let library =
        Library::from_defs(defs, &Files(bytes)).expect("what loads from a file loads from Rust");
    let mut engine = stage(&library);
    for _ in 0..STEPS {
        engine.step();
        check(&mut engine);
    }
});

/// A floor, a crate and a target, with every effect aimed at them.
fn stage(library: &Library) -> Engine {
    let mut settings = Settings::default().with_hz(10.0);
    (settings.max_actions, settings.max_emitters) = (200, 50);
    let mut engine = Engine::new(library.clone(), settings).unwrap();
    let world = engine.physics_mut();
    let floor = world.insert_collider(
        ColliderBuilder::cuboid(20.0, 0.5, 20.0).translation(Vec3::NEG_Y * 0.5),
        None,
    );
    let body = RigidBodyBuilder::dynamic().translation(Vec3::new(0.0, 0.5, -1.5));
    let (_, block) = world.insert(body, ColliderBuilder::cuboid(0.5, 0.5, 0.5));
    engine.describe(floor, Surface::default().layer("metal"));
    engine.describe(block, Surface::tag(1).layer("wood").team("blue"));
    engine
        .set_target("player", Vec3::new(2.0, 1.0, -3.0), Vec3::X)
        .unwrap();

    let site = Site::at(Vec3::Y).facing(Vec3::new(0.0, -0.4, -1.0));
    let defs = library.defs();
    let options = PlayOptions::default()
        .team("red")
        .target(Target::Collider(block));
    for name in defs.effects.keys() {
        engine.play_with(name, site, options.clone()).unwrap();
    }
    for play in defs.scene.iter().flat_map(|scene| &scene.play).take(4) {
        let site = Site::at(play.at)
            .facing(play.direction)
            .moving(play.velocity);
        let options = options
            .clone()
            .scale(play.scale)
            .tint(play.tint)
            .intensity(play.intensity);
        engine
            .play_with(&play.effect, site, options.prewarm(play.prewarm.min(2.0)))
            .expect("a checked play is accepted");
    }
    engine
}

fn check(engine: &mut Engine) {
    for event in engine.events() {
        assert!(
            event.position.is_finite() && event.velocity.is_finite(),
            "{event:?}"
        );
    }
    for system in engine.stats().systems {
        assert!(system.alive as u64 <= system.capacity as u64, "{system:?}");
        for particle in engine.particles(&system.name) {
            let motion = [particle.position, particle.velocity, particle.spin]
                .iter()
                .all(|part| part.is_finite());
            let look = particle.rotation.is_finite()
                && particle.color.is_finite()
                && particle.size.is_finite();
            assert!(motion && look, "{}: {particle:?}", system.name);
        }
    }
    engine
        .draw(&Camera::new(Vec3::Z, Vec3::NEG_Z))
        .for_each(drop);
}

// Most changes of bytes only break the syntax, so two in three put an extreme value in place of a
// number.
libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    const EXTREMES: [&str; 12] = [
        "0", "1", "-1", "1e-6", "1e-4", "0.001", "0.1", "180", "1e3", "1e5", "1e6", "-1e6",
    ];
    let is_number = |byte: &u8| byte.is_ascii_digit() || b"-.e".contains(byte);
    let starts: Vec<usize> = (1..size)
        .filter(|&at| b" ([".contains(&data[at - 1]) && data[at] != b'e' && is_number(&data[at]))
        .collect();
    let choice = seed as usize / 36;
    let extreme = EXTREMES[seed as usize / 3 % 12];
    if seed % 3 == 0 || starts.is_empty() || size + extreme.len() > max_size {
        return libfuzzer_sys::fuzzer_mutate(data, size, max_size);
    }
    let start = starts[choice % starts.len()];
    let end = start
        + data[start..size]
            .iter()
            .take_while(|byte| is_number(byte))
            .count();
    data.copy_within(end..size, start + extreme.len());
    data[start..][..extreme.len()].copy_from_slice(extreme.as_bytes());
    size - (end - start) + extreme.len()
});
