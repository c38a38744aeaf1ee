//! A trial run of a stage, which finds how long its effects last and where they are seen.

use std::collections::BTreeMap;

use glam::Vec3;

use super::Stage;
use crate::defs::{Facing, Trigger, Viewpoint};
use crate::draw::{Camera, Geometry};
use crate::library::Library;
use crate::math::Site;
use crate::sim::EventKind;

/// A run that has not ended after this many seconds counts as endless.
const LONGEST: f64 = 12.0;
/// A run ends early once it has stepped this many particles in all.
const MOST_WORK: u64 = 20_000_000;
const SAMPLE_SECONDS: f64 = 0.1;
/// How many of a system's particles stand for all of them at one moment.
const SAMPLES: usize = 24;
/// How many of those are kept as [`Sightings::glimpses`].
const GLIMPSES: usize = 3;
/// The share of what is seen that may fall outside the bounds, on each side. Without it, one stray
/// spark would shrink the whole effect to a dot.
const STRAY_SHARE: f32 = 0.04;
/// What is this many metres from the first thing seen counts half as much, so that a gun is framed
/// and not the whole flight of its bullets.
const FAR: f32 = 15.0;
/// The size in metres that a model or a ribbon counts as.
const NOMINAL_SIZE: f32 = 0.3;
/// The tangent of half the studio's field of view across, less a margin.
const HALF_VIEW: f32 = 0.68;
/// In metres. A smaller effect is shown with some of its surroundings.
const LEAST_HALF_SIDE: f32 = 0.4;
/// The shape of the picture that has that view. A narrower one shows more height, up to twice.
pub(super) const WIDE: f32 = 16.0 / 9.0;

/// Something that was seen: a ball, and how much it catches the eye.
struct Sample {
    centre: Vec3,
    radius: f32,
    weight: f32,
    brightness: f32,
}

/// The centres and radii of balls that stand for a particle of size 1, in its own axes.
fn outline(library: &Library, system: &str) -> Vec<(Vec3, f32)> {
    let sprite = library.defs().sprites.get(system);
    if let Some(model) = sprite.and_then(|sprite| library.model(sprite.model.as_ref()?)) {
        let corners = model
            .vertices()
            .iter()
            .step_by((model.vertices().len() / SAMPLES) | 1);
        corners
            .map(|corner| (corner.position.into(), 0.0))
            .collect()
    } else if sprite.is_some_and(|sprite| sprite.facing == Facing::Fixed) {
        [Vec3::X, Vec3::Y, Vec3::NEG_X, Vec3::NEG_Y]
            .map(|side| (side / 2.0, 0.0))
            .into()
    } else {
        vec![(Vec3::ZERO, 0.5)]
    }
}

/// What became of each system.
#[derive(Clone, Default)]
#[cfg_attr(not(all(feature = "cli", feature = "viewer")), allow(dead_code))]
pub(crate) struct Sightings {
    /// The most that were alive at once, for each system that had any births.
    pub peaks: BTreeMap<String, u32>,
    /// The positions and sizes of some particles that were neither clear nor of no size.
    pub glimpses: BTreeMap<String, Vec<(Vec3, f32)>>,
    /// When and where each trigger first happened to each system.
    pub triggers: BTreeMap<(String, &'static str), (f64, Site)>,
    /// How long the run was watched for.
    pub seconds: f64,
    /// Whether every effect had finished by then.
    pub has_ended: bool,
}

pub(crate) struct Survey {
    stage: Stage,
    samples: Vec<Sample>,
    next_sample: f64,
    work: u64,
    /// How bright all that was seen at the brightest moment was, and when that was.
    brightest: (f32, f64),
    pub sightings: Sightings,
}

impl Survey {
    /// `stage` should not have been stepped.
    pub fn new(mut stage: Stage) -> Self {
        // The camera is yet to be pointed at one effect, so `cull` must not count from it.
        let solo = stage.scene.solo.as_ref();
        if let Some(play) = solo.and_then(|solo| solo.play(stage.engine.library())) {
            stage.set_viewer(play.at);
        }
        Self {
            stage,
            samples: Vec::new(),
            next_sample: 0.0,
            work: 0,
            brightest: (0.0, 0.0),
            sightings: Sightings::default(),
        }
    }

    /// Runs a stage that has not been stepped to the brightest moment of its first `seconds`, and gives
    /// a camera on what it shows then.
    #[cfg(all(feature = "cli", feature = "viewer"))]
    pub fn portrait(stage: Stage, seconds: f64) -> Option<(Stage, Viewpoint)> {
        let mut trial = Self::new(stage.restarted().ok()?);
        while !trial.is_done() && trial.sightings.seconds < seconds {
            trial.step();
        }
        let mut moment = Self::new(stage);
        let steps = trial.brightest.1 * moment.stage.engine.settings().hz;
        (1..steps.round() as u64).for_each(|_| moment.stage.step());
        moment.step();
        let mut camera = moment.frame(moment.camera(), WIDE, &[]);
        // A small picture can spare no margin.
        camera.at = camera.look_at.lerp(camera.at, 0.75);
        Some((moment.stage, camera))
    }

    /// The scene's own camera.
    pub fn camera(&self) -> Viewpoint {
        self.stage.camera()
    }

    pub fn is_done(&self) -> bool {
        self.sightings.has_ended || self.stage.engine.time() >= LONGEST || self.work > MOST_WORK
    }

    pub fn step(&mut self) {
        self.stage.step();
        let time = self.stage.engine.time();
        let stats = self.stage.engine.stats();
        let alive = stats.systems.iter().map(|system| u64::from(system.alive));
        self.work += alive.sum::<u64>();
        self.sightings.seconds = time;
        self.sightings.has_ended = stats.effects_alive == 0 && self.stage.scene.cues.have_begun();
        self.note_triggers();
        for system in stats.systems.iter().filter(|system| system.born > 0) {
            let peak = self.sightings.peaks.entry(system.name.clone()).or_default();
            // What lives for only a moment may fall between two samples.
            let is_new = *peak == 0 && system.alive > 0;
            *peak = system.alive.max(*peak);
            if is_new {
                self.next_sample = time;
            }
        }
        if time < self.next_sample {
            return;
        }
        // Young effects change fastest, and a muzzle flash is over before the usual interval.
        self.next_sample = time + SAMPLE_SECONDS.min(time / 2.0);
        let first = self.samples.len();
        for system in stats.systems.iter().filter(|system| system.alive > 0) {
            self.sample_particles(&system.name, system.alive as usize);
        }
        self.sample_ribbons();
        let light = |sample: &Sample| sample.weight * sample.brightness;
        let light = self.samples[first..].iter().map(light).sum();
        if light > self.brightest.0 {
            self.brightest = (light, time);
        }
    }

    fn note_triggers(&mut self) {
        let engine = &self.stage.engine;
        let mut previous = None;
        for event in self.stage.events() {
            let (trigger, particle, direction) = match event.kind {
                EventKind::Birth { particle } => (Trigger::Birth, particle, event.velocity),
                EventKind::Collide {
                    particle, normal, ..
                } => (Trigger::Collide, particle, normal),
                EventKind::Timeout { particle } => (Trigger::Timeout, particle, event.velocity),
                EventKind::Destroy { particle, .. } => (Trigger::Destroy, particle, event.velocity),
                EventKind::Reach { particle, .. } => (Trigger::Reach, particle, event.velocity),
                EventKind::Aligned { particle } => (Trigger::Aligned, particle, event.velocity),
                _ => continue,
            };
            if previous.replace((trigger, particle.system())) != Some((trigger, particle.system()))
            {
                let key = (engine.name(particle.system()).to_owned(), trigger.name());
                let site = || (event.time, Site::at(event.position).facing(direction));
                self.sightings.triggers.entry(key).or_insert_with(site);
            }
        }
    }

    fn sample_particles(&mut self, system: &str, alive: usize) {
        let engine = &self.stage.engine;
        let body = engine.library().defs().bodies.get(system);
        let is_model = body.is_some_and(|body| body.sprite.is_none());
        let stride = alive.div_ceil(SAMPLES);
        // A thousand sparks catch the eye more than ten do, but not a hundred times more.
        let share = (alive as f32).sqrt() / alive.div_ceil(stride) as f32;
        let outline = outline(engine.library(), system);
        let mut glimpses = Vec::new();
        for particle in engine.particles(system).step_by(stride) {
            let size = particle.size * if is_model { NOMINAL_SIZE } else { 1.0 };
            let weight = share * size * particle.color.w / outline.len() as f32;
            self.samples
                .extend(outline.iter().map(|&(place, radius)| Sample {
                    centre: particle.position + particle.rotation * place * size,
                    radius: radius * size,
                    weight,
                    brightness: particle.color.truncate().max_element().clamp(0.2, 3.0),
                }));
            if weight > 0.0 && glimpses.len() < GLIMPSES {
                glimpses.push((particle.position, size));
            }
        }
        self.sightings
            .glimpses
            .entry(system.to_owned())
            .or_default()
            .extend(glimpses);
    }

    fn sample_ribbons(&mut self) {
        let camera = self.camera();
        let camera = Camera::new(camera.at, camera.look_at - camera.at);
        for batch in self.stage.engine.draw(&camera) {
            let Geometry::Ribbons(ribbons) = batch.geometry else {
                continue;
            };
            // An odd stride takes both ends of ribbons that have only two.
            let stride = (ribbons.vertices.len() / SAMPLES) | 1;
            let share = NOMINAL_SIZE / ribbons.vertices.len().div_ceil(stride) as f32;
            let samples = ribbons
                .vertices
                .iter()
                .step_by(stride)
                .map(|vertex| Sample {
                    centre: vertex.position.into(),
                    radius: 0.0,
                    weight: share,
                    brightness: 1.0,
                });
            let glimpses = samples
                .clone()
                .take(GLIMPSES)
                .map(|sample| (sample.centre, NOMINAL_SIZE));
            self.sightings
                .glimpses
                .entry(batch.name.to_owned())
                .or_default()
                .extend(glimpses);
            self.samples.extend(samples);
        }
    }

    /// The lowest and the highest corner of the box that holds most of what has been seen.
    fn bounds(&self) -> Option<[Vec3; 2]> {
        let first = self.samples.first()?.centre;
        let weight =
            |sample: &Sample| sample.weight / (1.0 + (sample.centre.distance(first) / FAR).powi(4));
        let total: f32 = self.samples.iter().map(weight).sum();
        let extent = |direction: Vec3| {
            let reach = |sample: &Sample| sample.centre.dot(direction) + sample.radius;
            let mut reaches: Vec<_> = (self.samples.iter())
                .map(|sample| (reach(sample), weight(sample)))
                .collect();
            reaches.sort_by(|a, b| b.0.total_cmp(&a.0));
            let mut outside = 0.0;
            let edge = reaches.into_iter().find(|&(_, weight)| {
                outside += weight;
                outside >= STRAY_SHARE * total
            });
            let origin = first.dot(direction);
            edge.map_or(origin, |(reach, _)| reach.max(origin))
        };
        let low = -Vec3::from(Vec3::AXES.map(|axis| extent(-axis)));
        let high = Vec3::from(Vec3::AXES.map(extent));
        (low.is_finite() && high.is_finite()).then_some([low, high])
    }

    /// A camera on the same side as `camera`, which shows what has been seen, and the points `also`,
    /// as large as it can in a picture whose width is `aspect` times its height.
    pub fn frame(&self, camera: Viewpoint, aspect: f32, also: &[Vec3]) -> Viewpoint {
        let Some([low, high]) = self.bounds() else {
            return camera;
        };
        let low = also.iter().copied().fold(low, Vec3::min);
        let high = also.iter().copied().fold(high, Vec3::max);
        let half = ((high - low) / 2.0).max(Vec3::splat(LEAST_HALF_SIDE));
        let back = (camera.at - camera.look_at).normalize_or(Vec3::Z);
        // From below, the ground would hide the effect.
        let back = back.with_y(back.y.max(0.12)).normalize();
        let right = Vec3::Y.cross(back).normalize_or(Vec3::X);
        let up = back.cross(right) * aspect.clamp(WIDE / 2.0, WIDE);
        let distance = |corner: u8| {
            let signs = [1, 2, 4].map(|bit| if corner & bit == 0 { -1.0 } else { 1.0 });
            let corner = half * Vec3::from(signs);
            corner.dot(right).abs().max(corner.dot(up).abs()) / HALF_VIEW + corner.dot(back)
        };
        let look_at = (low + high) / 2.0;
        Viewpoint {
            at: look_at + back * (0..8).map(distance).fold(0.0, f32::max),
            look_at,
        }
    }
}
