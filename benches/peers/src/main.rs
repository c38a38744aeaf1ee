//! A million sprites that live 1 to 3 s, with gravity, drag and two curves, in flak and in two bevy
//! crates: `cargo run --release --manifest-path benches/peers/Cargo.toml`.
//!
//! flak is timed with its instance output. The peers pack theirs only for a GPU, so they are timed
//! without.

mod enoki;
mod firework;
#[path = "../../speed/race.rs"]
mod race;

use std::hint::black_box;
use std::time::Duration;

use flak::draw::Camera;
use flak::glam::Vec3;
use flak::{Engine, Library, Settings, Site};
use race::{Workload, race, report};

/// Born in each step, which keeps a million alive.
const BIRTHS: u32 = 8333;
const STEP: Duration = Duration::from_nanos(16_666_667);

struct Flak(Engine);

impl Flak {
    fn new(spray: &str) -> Result<Self, Box<dyn std::error::Error>> {
        let library = Library::from_ron(&format!(
            r##"(
                sprites: {{"spark": (lifetime: (1, 3), gravity: 1, drag: 0.5, size: (0.05, 0.1), grow: [1, 2, 0],
                                     color: ["#fff2b0", "#ff7a1a", "#40000000"], blend: Additive, capacity: 2000000)}},
                effects: {{"fountain": [Spawn(system: "spark", count: {BIRTHS}, rate: 60, speed: (5, 15), {spray})]}},
            )"##
        ))?;
        let mut engine = Engine::new(library, Settings::default().with_threads(1))?;
        engine.play("fountain", Site::default().facing(Vec3::Y))?;
        Ok(Self(engine))
    }
}

impl Workload for Flak {
    fn step(&mut self) {
        self.0.step();
        self.0
            .draw(&Camera::new(Vec3::Z * 30.0, Vec3::NEG_Z))
            .for_each(|batch| _ = black_box(batch));
    }

    fn counts(&self) -> String {
        format!("{} alive", self.0.stats().systems[0].alive)
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [peer, flak] = race(
        [
            ("bevy_firework", &mut firework::Firework::new()),
            ("flak", &mut Flak::new("spread: 40")?),
        ],
        190,
        100,
    );
    report("times faster", peer / flak);
    let mut in_a_plane = Flak::new("pattern: Fan(angle: 80)")?;
    let [peer, flak] = race(
        [
            ("bevy_enoki", &mut enoki::Enoki::new()),
            ("flak, in a plane", &mut in_a_plane),
        ],
        190,
        200,
    );
    report("times faster", peer / flak);
    Ok(())
}
