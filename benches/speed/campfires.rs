//! The bundled campfire with a `cull`, 2,000 times over, beside the 20 of them that are near.

use std::hint::black_box;

use flak::assets::Directory;
use flak::draw::Camera;
use flak::glam::camera::rh::{proj::directx, view};
use flak::glam::{Vec3, vec3};
use flak::{Engine, Library, PlayOptions, Settings, Site};

use crate::Outcome;
use crate::race::{Workload, race, report};

const CULL: f32 = 60.0;
const NEAR: u32 = 20;

struct Camp {
    engine: Engine,
}

impl Camp {
    /// The near fires are in front of the viewer, and the `far` ones 20 m apart beyond its range.
    fn new(far: usize) -> Outcome<Self> {
        let data = Directory::new(concat!(env!("CARGO_MANIFEST_DIR"), "/data"));
        let mut defs = Library::from_source(&data, "campfire.ron")?.defs().clone();
        for sprite in defs.sprites.values_mut() {
            sprite.cull = Some(CULL);
        }
        let library = Library::from_defs(defs, &data)?;
        let mut engine = Engine::new(library, Settings::default().with_threads(1))?;
        let near =
            (0..NEAR).map(|at| vec3((at % 5) as f32 - 2.0, 0.0, -5.0 - (at / 5) as f32) * 4.0);
        let grid = (0..).map(|at| vec3((at % 45 - 22) as f32, 0.0, (at / 45 - 22) as f32) * 20.0);
        let beyond = grid.filter(|place| place.length() > CULL + 10.0).take(far);
        for (place, index) in near.chain(beyond).zip(0..) {
            let options = PlayOptions::default().delay(f64::from(index % 97) * 0.01);
            engine.play_with("campfire", Site::at(place).facing(Vec3::Y), options)?;
        }
        Ok(Self { engine })
    }
}

impl Workload for Camp {
    /// The viewer walks to and fro, at up to 5 m/s.
    fn step(&mut self) {
        let eye = vec3(5.0 * self.engine.time().sin() as f32, 1.7, 0.0);
        _ = self.engine.set_viewers(&[eye]);
        self.engine.step();
        black_box(self.engine.sounds());
        let projection = directx::perspective(60_f32.to_radians(), 16.0 / 9.0, 0.1, 5000.0);
        let frustum = projection * view::look_to_mat4(eye, Vec3::NEG_Z, Vec3::Y);
        let camera = Camera::new(eye, Vec3::NEG_Z).with_frustum(frustum);
        self.engine
            .draw(&camera)
            .for_each(|batch| _ = black_box(batch));
    }

    fn counts(&self) -> String {
        let alive: u32 = self.engine.stats().systems.iter().map(|it| it.alive).sum();
        format!("{alive} alive, {} sounds", self.engine.sounds().len())
    }
}

pub fn far_away() -> Outcome {
    let [all, near] = race(
        [
            ("2,000 campfires", &mut Camp::new(1980)?),
            ("the 20 near ones alone", &mut Camp::new(0)?),
        ],
        400,
        2000,
    );
    report("2,000 over 20", all / near);
    Ok(())
}
