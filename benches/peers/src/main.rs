//! Sparks and smoke that live 1 to 3 s, with drag and two curves, in flak and in two bevy crates:
//! `cargo run --release --manifest-path benches/peers/Cargo.toml`.
//!
//! flak is timed with its instance output. The peers pack theirs only for a GPU, so they are timed
//! without. Neither has turbulence or sorts its particles, so their smoke only spins, while flak's
//! does all three.

mod enoki;
mod firework;
#[allow(dead_code, reason = "it is shared with the speed benchmark")]
#[path = "../../speed/race.rs"]
mod race;

use std::hint::black_box;
use std::time::Duration;

use flak::draw::Camera;
use flak::glam::Vec3;
use flak::{Engine, Library, Settings, Site};
use race::{Workload, race, report};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Look {
    /// A million, which fall and are additive.
    Sparks,
    /// 200,000, which spin and are blended by alpha.
    Smoke,
}

impl Look {
    /// In each step.
    fn births(self) -> u32 {
        match self {
            Self::Sparks => 8333,
            Self::Smoke => 1666,
        }
    }

    /// In m/s².
    fn gravity(self) -> f32 {
        match self {
            Self::Sparks => 9.81,
            Self::Smoke => 0.0,
        }
    }

    /// The most radians a second, either way.
    fn spin(self) -> f32 {
        match self {
            Self::Sparks => 0.0,
            Self::Smoke => 30_f32.to_radians(),
        }
    }
}

const STEP: Duration = Duration::from_nanos(16_666_667);

struct Flak(Engine);

impl Flak {
    fn new(look: Look, spray: &str) -> Result<Self, Box<dyn std::error::Error>> {
        let births = look.births();
        let fields = match look {
            Look::Sparks => "gravity: 1, blend: Additive",
            Look::Smoke => {
                "rotation: (0, 360), spin: (-30, 30), forces: [Turbulence(strength: 3, scale: 4)]"
            }
        };
        let library = Library::from_ron(&format!(
            r##"(
                sprites: {{"spark": (lifetime: (1, 3), drag: 0.5, size: (0.05, 0.1), grow: [1, 2, 0],
                                     color: ["#fff2b0", "#ff7a1a", "#40000000"], capacity: 2000000, {fields})}},
                effects: {{"fountain": [Spawn(system: "spark", count: {births}, rate: 60, speed: (5, 15), {spray})]}},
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
    [Look::Smoke, Look::Sparks]
        .into_iter()
        .try_for_each(compare)
}

fn compare(look: Look) -> Result<(), Box<dyn std::error::Error>> {
    println!("\n== {look:?}");
    let [peer, flak] = race(
        [
            ("bevy_firework", &mut firework::Firework::new(look)),
            ("flak", &mut Flak::new(look, "spread: 40")?),
        ],
        190,
        100,
    );
    report("times faster", peer / flak);
    let mut in_a_plane = Flak::new(look, "pattern: Fan(angle: 80)")?;
    let [peer, flak] = race(
        [
            ("bevy_enoki", &mut enoki::Enoki::new(look)),
            ("flak, in a plane", &mut in_a_plane),
        ],
        190,
        200,
    );
    report("times faster", peer / flak);
    Ok(())
}
