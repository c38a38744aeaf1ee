//! Sprites as effects use them, each kind beside as many plain ones.

use std::hint::black_box;

use flak::draw::{Camera, Geometry};
use flak::glam::camera::rh::{proj::directx, view};
use flak::glam::{Quat, Vec3, vec3};
use flak::{EffectId, Engine, Library, PlayOptions, Settings, Site};

use crate::Outcome;
use crate::race::{SideBySide, Workload, race, report};

const PLAIN: &str = "gravity: 1, blend: Additive";
const SMOKE: &str = "rotation: (0, 360), spin: (-30, 30), blend: Alpha,
    forces: [Turbulence(strength: 3, scale: 4)]";
const EYE: Vec3 = vec3(0.0, 10.0, 160.0);
const STEPS: usize = 60;

/// One system that is stepped and drawn. Its sprites have drag, a size curve and a colour curve.
#[derive(Clone, Copy)]
struct Mix {
    fields: &'static str,
    /// More fields of the `Spawn`.
    spawn: &'static str,
    /// Lifetimes are from this many seconds to three times as many.
    shortest_life: u32,
    scale: f32,
    before_step: fn(&mut Engine, EffectId),
}

const fn mix(fields: &'static str) -> Mix {
    Mix {
        fields,
        spawn: "",
        shortest_life: 1,
        scale: 1.0,
        before_step: |_, _| (),
    }
}

fn circle_round(engine: &mut Engine, effect: EffectId) {
    let turn = Quat::from_rotation_y(engine.time() as f32);
    _ = engine.set_site(effect, Site::at(turn * Vec3::X).rotated(turn));
    engine.set_interpolation(0.5);
}

fn sway_gravity(engine: &mut Engine, _: EffectId) {
    engine.physics_mut().gravity.x = engine.time().sin() as f32;
}

const TINTS: &str = r##"tint: ["#f88", "#8f8", "#88f"]"##;

const MIXES: &[(&str, Mix)] = &[
    (
        "streaks",
        mix("gravity: 1, blend: Additive, facing: Velocity(stretch: 0.03)"),
    ),
    (
        "turbulent",
        mix("blend: Additive, forces: [Turbulence(strength: 3, scale: 4)]"),
    ),
    ("sorted", mix("gravity: 1, blend: Alpha")),
    ("smoke", mix(SMOKE)),
    (
        "flipbook",
        mix("blend: Additive, flipbook: (columns: 6, rows: 6, fps: 24, start: Random)"),
    ),
    (
        "tinted and scaled",
        Mix {
            spawn: TINTS,
            scale: 1.5,
            ..mix(PLAIN)
        },
    ),
    (
        "long-lived",
        Mix {
            shortest_life: 3,
            ..mix(PLAIN)
        },
    ),
    (
        "local, on a turning site",
        Mix {
            before_step: circle_round,
            ..mix("blend: Additive, space: Local")
        },
    ),
    (
        "gravity that keeps changing",
        Mix {
            before_step: sway_gravity,
            ..mix(PLAIN)
        },
    ),
    (
        "vortex",
        mix("blend: Additive, forces: [Attract(strength: 4), Vortex(strength: 6)]"),
    ),
    (
        "swirl",
        mix("blend: Additive, forces: [Swirl(speed: 90, radius: [1, 2, 0.5])]"),
    ),
    (
        "sink",
        mix("blend: Additive, forces: [Sink(strength: 4, radius: 0.1)]"),
    ),
    (
        "leaves",
        mix("blend: Additive, tumble: (90, 200), forces: [Wind(velocity: (3, 0, 0), gust: 0.5)]"),
    ),
    (
        "eroding",
        mix("blend: Additive, scroll: (0.1, 0.3), erode: (by: [0, 1])"),
    ),
    (
        "fading on stop",
        mix("gravity: 1, blend: Additive, fade_on_stop: 1"),
    ),
    (
        "all of the usual at once",
        Mix {
            fields: "blend: Additive, space: Local, flipbook: (columns: 6, rows: 6),
            forces: [Turbulence(strength: 3, scale: 4), Attract(strength: 4)]",
            spawn: TINTS,
            shortest_life: 2,
            scale: 1.5,
            before_step: |_, _| (),
        },
    ),
    (
        "embers round a turning site",
        Mix {
            spawn: TINTS,
            before_step: circle_round,
            ..mix(
                "blend: Additive, space: Local, facing: Velocity(stretch: 0.03),
                forces: [Vortex(strength: 6), Turbulence(strength: 3, scale: 4)]",
            )
        },
    ),
    (
        "tinted flames that erode",
        Mix {
            spawn: TINTS,
            ..mix(
                "blend: Additive, facing: Upright, pivot: (0.5, 0), aspect: (1, 2),
                spin: (-90, 90), spin_drag: 1, erode: (by: [0, 1]), lit: 0.5,
                flipbook: (columns: 6, rows: 6, fps: 24, start: Random)",
            )
        },
    ),
];

struct Cloud {
    engine: Engine,
    effect: EffectId,
    mix: Mix,
    camera: Camera,
    drawn: usize,
}

impl Cloud {
    /// About `alive` sprites, spread over a field 120 m square.
    fn new(mix: Mix, alive: u32, threads: usize) -> Outcome<Self> {
        let count = alive / (120 * mix.shortest_life);
        let spawn = format!("count: {count}, rate: 60, from: Box(size: (120, 4, 120))");
        Self::of_emitters(mix, &spawn, threads, [Vec3::Y * 4.0])
    }

    fn of_emitters(
        mix: Mix,
        spawn: &str,
        threads: usize,
        places: impl IntoIterator<Item = Vec3>,
    ) -> Outcome<Self> {
        let Mix {
            fields,
            spawn: more,
            shortest_life,
            ..
        } = mix;
        let library = Library::from_ron(&format!(
            r##"(
                sprites: {{"s": (lifetime: ({shortest_life}, {}), drag: 0.5, grow: [1, 2, 0],
                    color: ["#fff", "#f80", "#0000"], capacity: 4000000, {fields})}},
                effects: {{"go": [Spawn(system: "s", speed: (2, 10), spread: 180, {spawn}, {more})]}},
            )"##,
            3 * shortest_life
        ))?;
        let mut engine = Engine::new(library, Settings::default().with_threads(threads))?;
        let mut effect = EffectId::from_bits(0);
        for place in places {
            effect = engine.play_with(
                "go",
                Site::at(place),
                PlayOptions::default().scale(mix.scale),
            )?;
        }
        // It is drawn only once it is full, which keeps the benchmark short.
        (0..180 * shortest_life).for_each(|_| engine.step());
        Ok(Self {
            engine,
            effect,
            mix,
            camera: Camera::new(EYE, Vec3::NEG_Z),
            drawn: 0,
        })
    }

    fn seen_from(self, eye: Vec3, forward: Vec3) -> Self {
        let projection = directx::perspective(45_f32.to_radians(), 16.0 / 9.0, 0.1, 5000.0);
        let frustum = projection * view::look_to_mat4(eye, forward, Vec3::Y);
        Self {
            camera: Camera::new(eye, forward).with_frustum(frustum),
            ..self
        }
    }

    fn draw(&mut self) {
        let count = |geometry| match geometry {
            Geometry::Sprites(sprites) => sprites.instances.len(),
            _ => 0,
        };
        self.drawn = self
            .engine
            .draw(&self.camera)
            .map(|batch| count(black_box(batch).geometry))
            .sum();
    }
}

impl Workload for Cloud {
    fn step(&mut self) {
        (self.mix.before_step)(&mut self.engine, self.effect);
        self.engine.step();
        self.draw();
    }

    fn counts(&self) -> String {
        format!(
            "{} alive, {} drawn",
            self.engine.stats().systems[0].alive,
            self.drawn
        )
    }
}

pub fn against_plain() -> Outcome {
    let mut plain = Cloud::new(mix(PLAIN), 200_000, 1)?;
    for &(name, mix) in MIXES {
        let mut cloud = Cloud::new(mix, 200_000, 1)?;
        let [own, plain] = race([(name, &mut cloud), ("plain", &mut plain)], 2, STEPS);
        report(&format!("{name} over plain"), own / plain);
    }
    Ok(())
}

pub fn trails() -> Outcome {
    const TRAILS: &str = "gravity: 1, blend: Additive, trail: (seconds: 0.4, blend: Additive)";
    const TAPERED: &str =
        "gravity: 1, blend: Additive, trail: (seconds: 0.4, width: [0.1, 0], blend: Additive)";
    let [trails, tapered, plain] = race(
        [
            (
                "12,000 with trails",
                &mut Cloud::new(mix(TRAILS), 12_000, 1)?,
            ),
            (
                "12,000 with tapered trails",
                &mut Cloud::new(mix(TAPERED), 12_000, 1)?,
            ),
            ("200,000 plain", &mut Cloud::new(mix(PLAIN), 200_000, 1)?),
        ],
        2,
        STEPS,
    );
    report("trails over plain", trails / plain);
    report("tapered trails over plain", tapered / plain);
    Ok(())
}

struct Copying(Vec<u8>, Vec<u8>);

impl Workload for Copying {
    fn step(&mut self) {
        black_box(&mut self.1).copy_from_slice(black_box(&self.0));
    }

    fn counts(&self) -> String {
        format!("{} bytes", self.0.len())
    }
}

pub fn plain_against_copying() -> Outcome {
    let mut copying = Copying(vec![1; 24_000_000], vec![2; 24_000_000]);
    let mut plain = Cloud::new(mix(PLAIN), 1_000_000, 1)?;
    let [copy, own] = race(
        [
            ("copying 24 bytes a sprite", &mut copying),
            ("plain", &mut plain),
        ],
        2,
        2 * STEPS,
    );
    report("plain over copying", own / copy);
    Ok(())
}

pub fn smoke_on_two_threads() -> Outcome {
    let smoke = |threads| Cloud::new(mix(SMOKE), 400_000, threads);
    let [one, two, both] = race(
        [
            ("one thread", &mut smoke(1)?),
            ("two threads", &mut smoke(2)?),
            (
                "two runs side by side",
                &mut SideBySide([smoke(1)?, smoke(1)?]),
            ),
        ],
        2,
        STEPS,
    );
    report("two threads over one", two / one);
    report("this machine's limit", both / 2.0 / one);
    Ok(())
}

/// Only the drawing of a cloud, which stands still.
struct Drawing(Cloud);

impl Workload for Drawing {
    fn step(&mut self) {
        self.0.draw();
    }

    fn counts(&self) -> String {
        self.0.counts()
    }
}

/// 400 plumes of smoke, in a ring round the origin.
pub fn out_of_view() -> Outcome {
    let plumes = |eye: Vec3, forward: Vec3| -> Outcome<Drawing> {
        let place =
            |index| Quat::from_rotation_y(index as f32 * 0.9_f32.to_radians()) * Vec3::X * 500.0;
        let cloud = Cloud::of_emitters(mix(SMOKE), "rate: 250", 1, (0..400).map(place))?;
        Ok(Drawing(cloud.seen_from(eye, forward)))
    };
    let [all, fifth, few, none] = race(
        [
            ("all in view", &mut plumes(Vec3::Z * 1500.0, Vec3::NEG_Z)?),
            ("a fifth in view", &mut plumes(Vec3::ZERO, Vec3::NEG_Z)?),
            ("a few in view", &mut plumes(Vec3::Z * 480.0, Vec3::Z)?),
            ("none in view", &mut plumes(Vec3::Z * 700.0, Vec3::Z)?),
        ],
        2,
        STEPS,
    );
    report("drawing a fifth over all", fifth / all);
    report("drawing a few over all", few / all);
    report("drawing none over all", none / all);
    Ok(())
}
