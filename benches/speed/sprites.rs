//! Sprites that live 1 to 3 s, with gravity, drag and two curves.

use std::hint::black_box;

use flak::draw::Camera;
use flak::glam::Vec3;
use flak::{EffectId, Engine, Library, Settings, Simulation, Site};

use crate::Outcome;
use crate::race::{Workload, race, report};

struct Sprites {
    engine: Engine,
}

impl Sprites {
    /// `emitters` that keep `each` sprites alive, each born at its own moment.
    fn new(emitters: u32, each: u32) -> Outcome<Self> {
        let library = Library::from_ron(&format!(
            r##"(
                sprites: {{"spark": (lifetime: (1, 3), gravity: 1, drag: 0.5, size: (0.05, 0.1), grow: [1, 2, 0],
                                     color: ["#fff2b0", "#ff7a1a", "#40000000"], blend: Additive, capacity: 2000000)}},
                effects: {{"fountain": [Spawn(system: "spark", rate: {}, speed: (5, 15), spread: 40)]}},
            )"##,
            f64::from(each) / 2.0
        ))?;
        let mut engine = Engine::new(library, Settings::default().with_threads(1))?;
        for index in 0..emitters {
            let site = Site::at(Vec3::new((index % 100) as f32, 0.0, (index / 100) as f32))
                .facing(Vec3::Y);
            engine.play_with(
                "fountain",
                site,
                flak::PlayOptions::default().delay(f64::from(index) * 0.2 / f64::from(emitters)),
            )?;
        }
        Ok(Self { engine })
    }
}

impl Workload for Sprites {
    fn step(&mut self) {
        self.engine.step();
        self.engine
            .draw(&Camera::new(Vec3::Z * 30.0, Vec3::NEG_Z))
            .for_each(|batch| _ = black_box(batch));
    }

    fn counts(&self) -> String {
        format!("{} alive", self.engine.stats().systems[0].alive)
    }
}

pub fn many_emitters() -> Outcome {
    let mut one = Sprites::new(1, 100_000)?;
    let mut many = Sprites::new(10_000, 10)?;
    let [one, many] = race(
        [
            ("one emitter of 100,000", &mut one),
            ("10,000 emitters of 10", &mut many),
        ],
        220,
        500,
    );
    report("many over one", many / one);
    Ok(())
}

/// 2,000 effects of 50 `Local` sprites, all sent somewhere else in each step.
struct Carried {
    engine: Engine,
    effects: Vec<EffectId>,
    send: Mover,
}

type Mover = fn(&mut Simulation, EffectId, Site) -> Result<(), flak::Error>;

impl Carried {
    fn new(send: Mover) -> Outcome<Self> {
        let library = Library::from_ron(
            r#"(sprites: {"s": (space: Local, capacity: 200000)}, effects: {"e": [Spawn(system: "s", rate: 50)]})"#,
        )?;
        let mut engine = Engine::new(library, Settings::default().with_threads(1))?;
        let effects = (0..2000).map(|_| engine.play("e", Site::default()));
        Ok(Self {
            effects: effects.collect::<Result<_, _>>()?,
            engine,
            send,
        })
    }
}

impl Workload for Carried {
    fn step(&mut self) {
        let site = Site::at(Vec3::X * (self.engine.steps() % 7) as f32);
        for &effect in &self.effects {
            assert!((self.send)(&mut self.engine, effect, site).is_ok());
        }
        self.engine.step();
    }

    fn counts(&self) -> String {
        format!("{} alive", self.engine.stats().systems[0].alive)
    }
}

pub fn teleports() -> Outcome {
    let mut moving = Carried::new(Simulation::set_site)?;
    let mut jumping = Carried::new(Simulation::teleport)?;
    let [moved, jumped] = race(
        [("set_site", &mut moving), ("teleport", &mut jumping)],
        70,
        100,
    );
    report("teleport over set_site", jumped / moved);
    Ok(())
}
