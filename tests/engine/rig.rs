//! An engine with no gravity that keeps a log of its events.

use std::ops::{Deref, DerefMut};

use flak::glam::Vec3;
use flak::rapier3d::prelude::{ColliderBuilder, ColliderHandle, RigidBodyBuilder, RigidBodyHandle};
use flak::{
    Cause, EffectId, Engine, Event, EventKind, Library, Particle, PlayOptions, Settings, Site,
    Surface, SystemStats, Thing,
};

pub const BOTH: [&str; 2] = ["Swept", "Rigid"];

pub struct Rig {
    engine: Engine,
    pub log: Vec<Event>,
}

#[derive(Clone, Copy, Debug)]
pub struct Hit {
    pub event: Event,
    pub normal: Vec3,
    pub other: Thing,
}

pub fn library(sections: &str) -> Library {
    Library::from_ron(&format!("({sections})")).unwrap_or_else(|error| panic!("{error}"))
}

/// A sheet 2 mm thick whose near face is `distance` ahead of the origin.
pub fn sheet(distance: f32) -> ColliderBuilder {
    ColliderBuilder::cuboid(30.0, 30.0, 0.001).translation(Vec3::NEG_Z * (distance + 0.001))
}

/// A floor whose top is at 0.
pub fn floor() -> ColliderBuilder {
    ColliderBuilder::cuboid(100.0, 1.0, 100.0).translation(Vec3::NEG_Y)
}

#[track_caller]
pub fn near(got: impl Into<f64>, want: f64, within: f64) {
    let got = got.into();
    assert!(
        (got - want).abs() <= within,
        "got {got}, want {want} within {within}"
    );
}

#[track_caller]
pub fn close(got: Vec3, want: impl Into<Vec3>, within: f32) {
    let want = want.into();
    assert!(
        got.distance(want) <= within,
        "got {got}, want {want} within {within}"
    );
}

#[track_caller]
pub fn all_near(got: &[f32], want: &[f64], within: f64) {
    assert_eq!(got.len(), want.len(), "got {got:?}, want {want:?}");
    got.iter()
        .zip(want)
        .for_each(|(&got, &want)| near(got, want, within));
}

/// Degrees between two vectors, exact near 0.
pub fn degrees(a: Vec3, b: Vec3) -> f32 {
    a.cross(b).length().atan2(a.dot(b)).to_degrees()
}

impl Rig {
    pub fn new(sections: &str) -> Self {
        Self::with(sections, Settings::default())
    }

    pub fn with(sections: &str, settings: Settings) -> Self {
        let mut engine = Engine::new(library(sections), settings).unwrap();
        engine.physics_mut().gravity = Vec3::ZERO;
        Self {
            engine,
            log: Vec::new(),
        }
    }

    /// With gravity of 10 m/s².
    pub fn falling(mut self) -> Self {
        self.physics_mut().gravity = Vec3::NEG_Y * 10.0;
        self
    }

    pub fn add(&mut self, collider: ColliderBuilder) -> ColliderHandle {
        self.physics_mut().insert_collider(collider, None)
    }

    pub fn add_as(&mut self, collider: ColliderBuilder, surface: Surface) -> ColliderHandle {
        let handle = self.add(collider);
        self.describe(handle, surface);
        handle
    }

    pub fn add_body(
        &mut self,
        body: RigidBodyBuilder,
        collider: ColliderBuilder,
    ) -> RigidBodyHandle {
        self.physics_mut().insert(body, collider).0
    }

    pub fn velocity_of(&self, body: RigidBodyHandle) -> Vec3 {
        self.physics().bodies[body].linvel()
    }

    /// Plays the effect "go" at the origin, facing -Z.
    pub fn go(&mut self) -> EffectId {
        self.go_at(Site::default())
    }

    pub fn go_at(&mut self, site: Site) -> EffectId {
        self.play("go", site).unwrap()
    }

    pub fn go_with(&mut self, options: PlayOptions) -> EffectId {
        self.play_with("go", Site::default(), options).unwrap()
    }

    pub fn run(&mut self, steps: u32) -> &mut Self {
        for _ in 0..steps {
            self.engine.step();
            self.log.extend(self.engine.events());
        }
        self
    }

    pub fn all(&self, system: &str) -> Vec<Particle> {
        self.particles(system).collect()
    }

    #[track_caller]
    pub fn only(&self, system: &str) -> Particle {
        let all = self.all(system);
        assert_eq!(all.len(), 1, "living particles of {system}");
        all[0]
    }

    /// The one particle of a system after each of so many steps.
    pub fn follow(&mut self, system: &str, steps: u32) -> Vec<Particle> {
        (0..steps).map(|_| self.run(1).only(system)).collect()
    }

    pub fn counts(&self, system: &str) -> SystemStats {
        self.stats()
            .systems
            .into_iter()
            .find(|stats| stats.name == system)
            .unwrap()
    }

    pub fn hits(&self) -> Vec<Hit> {
        let hit = |&event: &Event| match event.kind {
            EventKind::Collide { normal, other, .. } => Some(Hit {
                event,
                normal,
                other,
            }),
            _ => None,
        };
        self.log.iter().filter_map(hit).collect()
    }

    pub fn tags_hit(&self) -> Vec<u64> {
        self.hits()
            .iter()
            .filter_map(|hit| hit.other.tag())
            .collect()
    }

    pub fn signals(&self) -> Vec<&str> {
        let name = |event: &Event| {
            if let EventKind::Signal { name, .. } = event.kind {
                Some(self.name(name))
            } else {
                None
            }
        };
        self.log.iter().filter_map(name).collect()
    }

    /// The value of each signal.
    pub fn values(&self) -> Vec<f32> {
        self.signalled()
            .into_iter()
            .map(|signal| signal.1)
            .collect()
    }

    /// The tag of what each signal is about, or 0, and its value.
    pub fn signalled(&self) -> Vec<(u64, f32)> {
        let about = |event: &Event| match event.kind {
            EventKind::Signal { value, other, .. } => {
                Some((other.and_then(Thing::tag).unwrap_or(0), value))
            }
            _ => None,
        };
        self.log.iter().filter_map(about).collect()
    }

    pub fn victims(&self) -> Vec<u64> {
        self.signalled()
            .into_iter()
            .map(|signal| signal.0)
            .collect()
    }

    /// Adds a fixed ball of radius 0.5 m in the layer "foe".
    pub fn add_foe(&mut self, tag: u64, at: impl Into<Vec3>) -> ColliderHandle {
        self.add_as(
            ColliderBuilder::ball(0.5).translation(at.into()),
            Surface::tag(tag).layer("foe"),
        )
    }

    pub fn causes(&self) -> Vec<Cause> {
        let cause = |event: &Event| {
            if let EventKind::Destroy { cause, .. } = event.kind {
                Some(cause)
            } else {
                None
            }
        };
        self.log.iter().filter_map(cause).collect()
    }

    /// The events whose kind has this name.
    pub fn of(&self, kind: &str) -> Vec<Event> {
        self.log
            .iter()
            .filter(|event| format!("{:?}", event.kind).starts_with(kind))
            .copied()
            .collect()
    }
}

impl Deref for Rig {
    type Target = Engine;

    fn deref(&self) -> &Engine {
        &self.engine
    }
}

impl DerefMut for Rig {
    fn deref_mut(&mut self) -> &mut Engine {
        &mut self.engine
    }
}
