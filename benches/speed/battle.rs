//! `data/battle.ron`, from when its fleets have met.

use flak::assets::Directory;
use flak::glam::Vec3;
use flak::{Engine, EventKind, Library, PlayOptions, Settings, Site};

use crate::Outcome;
use crate::race::{Workload, race, report};

/// The fleets have flown into each other by then.
const WARM_UP: usize = 180;
const STEPS: usize = 100;
/// The width and height of a fleet, in metres.
const FRONT: [f32; 2] = [320.0, 110.0];

struct Battle {
    engine: Engine,
    hits: usize,
}

impl Battle {
    /// Each side has `columns` by `rows` fleets, which together make one front.
    fn new(is_rigid: bool, [columns, rows]: [u32; 2]) -> Outcome<Self> {
        let data = concat!(env!("CARGO_MANIFEST_DIR"), "/data");
        let mut defs = Library::load(format!("{data}/battle.ron"))?.defs().clone();
        for fighter in defs
            .bodies
            .values_mut()
            .filter(|body| is_rigid && body.hittable)
        {
            fighter.physics = flak::defs::Physics::Rigid;
            fighter.hittable = false;
        }
        let library = Library::from_defs(defs, &Directory::new(data))?;
        let plays = library.defs().scene.clone().unwrap_or_default().play;
        let mut engine = Engine::new(library, Settings::default().with_threads(1))?;
        engine.physics_mut().gravity = Vec3::ZERO;
        for index in 0..columns * rows {
            let shift = Vec3::new(
                0.0,
                (index / columns) as f32 * FRONT[1],
                (index % columns) as f32 * FRONT[0],
            );
            for play in &plays {
                let team = PlayOptions::default().team(play.team.as_deref().unwrap_or_default());
                engine.play_with(
                    &play.effect,
                    Site::at(play.at + shift).facing(play.direction),
                    team,
                )?;
            }
        }
        Ok(Self { engine, hits: 0 })
    }
}

impl Workload for Battle {
    fn step(&mut self) {
        self.engine.step();
        let events = self.engine.events();
        self.hits += events
            .iter()
            .filter(|event| matches!(event.kind, EventKind::Signal { .. }))
            .count();
    }

    fn counts(&self) -> String {
        let alive = |system| self.engine.particles(system).count();
        let dropped: u64 = self
            .engine
            .stats()
            .systems
            .iter()
            .map(|system| system.dropped)
            .sum();
        format!(
            "{} fighters, {} bolts, {} blows, {dropped} dropped",
            alive("red") + alive("blue"),
            alive("bolt"),
            self.hits
        )
    }
}

pub fn swept_against_rigid() -> Outcome {
    let [swept, rigid] = race(
        [
            ("Swept fighters", &mut Battle::new(false, [1, 1])?),
            ("Rigid fighters", &mut Battle::new(true, [1, 1])?),
        ],
        WARM_UP,
        STEPS,
    );
    report("times faster", rigid / swept);
    Ok(())
}

pub fn ten_times_as_many() -> Outcome {
    let [few, many] = race(
        [
            ("6,000 fighters", &mut Battle::new(false, [1, 1])?),
            ("60,000 fighters", &mut Battle::new(false, [2, 5])?),
        ],
        WARM_UP,
        STEPS,
    );
    report("times as long", many / few);
    Ok(())
}
