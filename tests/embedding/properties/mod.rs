//! Any valid library, under any sequence of host calls, reloads and stale ids, keeps its books
//! straight.
//!
//! The cases are seeded. `PROPTEST_CASES=5000 PROPTEST_RNG_SEED=1 cargo test --test embedding
//! properties` tries more.

mod calls;
mod files;
mod replay;
mod rollback;

use std::collections::{BTreeSet, HashSet};
use std::mem::{Discriminant, discriminant};

use flak::draw::{Camera, Geometry};
use flak::{EffectId, ParticleId, PlayOptions, Snapshot, Target, assets::Memory};
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::{RngSeed, TestRunner};
use proptest::{collection::vec, sample::Index};

use super::*;
use calls::{Call, call};
use files::{BODIES, WATCHED_SPRITE};

/// What the events say is alive.
#[derive(Clone, Default)]
struct Ledger {
    living: BTreeSet<ParticleId>,
    playing: BTreeSet<EffectId>,
}

struct Session {
    fx: Engine,
    libraries: Vec<Library>,
    ledger: Ledger,
    saved: Option<(Snapshot, Ledger)>,
    effects: Vec<EffectId>,
    particles: Vec<ParticleId>,
    /// The kinds of event and the causes of ends that have come up.
    seen: Seen,
}

type Seen = HashSet<(Discriminant<EventKind>, Option<Cause>)>;

fn pick<T: Copy>(from: &[T], index: Index) -> Option<T> {
    (!from.is_empty()).then(|| *index.get(from))
}

impl Session {
    fn new(files: &[String], threads: usize) -> Self {
        Self::with(files, Settings::default().with_threads(threads))
    }

    fn with(files: &[String], settings: Settings) -> Self {
        let beep = include_bytes!("../../../data/sounds/beep.wav");
        let source = Memory::new()
            .with("beep.wav", beep)
            .with("crowd.ron", replay::CROWD);
        let load = |text| Library::from_source(&source.clone().with("a.ron", text), "a.ron");
        let libraries: Vec<_> = files
            .iter()
            .map(|text| load(text).unwrap_or_else(|error| panic!("{error}")))
            .collect();
        let mut fx = Engine::new(libraries[0].clone(), settings).unwrap();
        arena(fx.physics_mut());
        let colliders: Vec<_> = fx
            .physics()
            .colliders
            .iter()
            .map(|(handle, _)| handle)
            .collect();
        colliders
            .into_iter()
            .step_by(2)
            .for_each(|it| fx.describe(it, Surface::tag(WALL).layer("stone").team("red")));
        Self {
            fx,
            libraries,
            ledger: Ledger::default(),
            saved: None,
            effects: Vec::new(),
            particles: Vec::new(),
            seen: Seen::new(),
        }
    }

    /// `None` if the call was refused or had nothing to act on.
    fn make(&mut self, call: &Call) -> Option<()> {
        let fx = &mut self.fx;
        let effect = |id| pick(&self.effects, id);
        let particle = |id| pick(&self.particles, id);
        match *call {
            Call::Steps(steps) => (0..steps).for_each(|_| self.step()),
            Call::Update(seconds) => {
                if fx.update(seconds).unwrap() > 0 {
                    self.audit();
                }
            }
            Call::Play {
                effect,
                at,
                velocity,
                scale,
                team,
                prewarm,
            } => {
                let options = PlayOptions::default()
                    .scale(scale)
                    .team(team)
                    .prewarm(prewarm);
                let id = fx
                    .play_with(
                        effect,
                        Site::at(at).facing(velocity).moving(velocity),
                        options,
                    )
                    .ok()?;
                assert!(self.ledger.playing.insert(id), "an id was given out twice");
                self.effects.push(id);
            }
            Call::Move(id, to) => fx.set_site(effect(id)?, Site::at(to).facing(to)).ok()?,
            Call::Teleport(id, to) => fx.teleport(effect(id)?, Site::at(to)).ok()?,
            Call::AimAtPoint(id, position) => fx
                .retarget(
                    effect(id)?,
                    Some(Target::Point {
                        position,
                        velocity: Vec3::X,
                    }),
                )
                .ok()?,
            Call::AimAtParticle(id, at) => fx
                .retarget(effect(id)?, particle(at).map(Target::Particle))
                .ok()?,
            Call::Dim(id, intensity) => fx.set_intensity(effect(id)?, intensity).ok()?,
            Call::Stop(id) => fx.stop(effect(id)?),
            Call::Kill(id) => fx.kill(effect(id)?),
            Call::Push(id, impulse) => fx.push(particle(id)?, impulse).ok()?,
            Call::Destroy(id) => fx.destroy(particle(id)?),
            Call::SetTarget(position, velocity) => {
                fx.set_target("home", position, velocity).ok()?
            }
            Call::RemoveTarget => fx.remove_target("home"),
            Call::RemoveBody(id) => {
                let body = pick(
                    &fx.physics()
                        .bodies
                        .iter()
                        .map(|it| it.0)
                        .collect::<Vec<_>>(),
                    id,
                )?;
                fx.physics_mut().remove_body(body)?;
            }
            Call::RemoveCollider(id) => {
                let collider = pick(
                    &fx.physics()
                        .colliders
                        .iter()
                        .map(|it| it.0)
                        .collect::<Vec<_>>(),
                    id,
                )?;
                fx.physics_mut().remove_collider(collider)?;
            }
            Call::Shift(origin) => fx.shift_origin(origin).ok()?,
            Call::Reload(id) => fx.reload(id.get(&self.libraries).clone()),
            Call::Snapshot => self.saved = Some((fx.snapshot(), self.ledger.clone())),
            Call::Restore => {
                let (snapshot, ledger) = self.saved.as_ref()?;
                fx.restore(snapshot);
                self.ledger = ledger.clone();
            }
        }
        Some(())
    }

    fn step(&mut self) {
        self.fx.step();
        self.audit();
    }

    fn audit(&mut self) {
        self.audit_events();
        self.audit_particles();
        self.audit_drawing();
    }

    fn audit_events(&mut self) {
        let Ledger { living, playing } = &mut self.ledger;
        for event in self.fx.events() {
            assert!(
                event.position.is_finite() && event.velocity.is_finite() && event.time.is_finite(),
                "{event:?}"
            );
            self.seen
                .insert((discriminant(&event.kind), causes(&[event]).pop()));
            let is_tracked = |particle: ParticleId| {
                let system = self.fx.name(particle.system());
                system == WATCHED_SPRITE || BODIES.contains(&system)
            };
            match event.kind {
                EventKind::Birth { particle, .. } if is_tracked(particle) => {
                    assert!(living.insert(particle), "born twice: {event:?}");
                    self.particles.push(particle);
                }
                EventKind::Destroy { particle, .. } if is_tracked(particle) => {
                    assert!(living.remove(&particle), "not alive: {event:?}")
                }
                EventKind::Collide { particle, .. } | EventKind::Timeout { particle, .. }
                    if is_tracked(particle) =>
                {
                    assert!(living.contains(&particle), "not alive: {event:?}");
                }
                EventKind::Finished { .. } => {
                    assert!(playing.remove(&event.effect), "not playing: {event:?}")
                }
                _ => {}
            }
        }
        assert_eq!(self.fx.stats().effects_alive, playing.len());
    }

    fn audit_particles(&self) {
        let tracked = BODIES
            .into_iter()
            .chain([WATCHED_SPRITE])
            .flat_map(|system| self.fx.particles(system));
        assert_eq!(
            tracked.map(|it| it.id.unwrap()).collect::<BTreeSet<_>>(),
            self.ledger.living,
            "births are not ends plus the living"
        );
        for system in self.fx.stats().systems {
            assert!(system.alive <= system.capacity, "{system:?}");
            assert_eq!(
                self.fx.particles(&system.name).count(),
                system.alive as usize,
                "{system:?}"
            );
            for it in self.fx.particles(&system.name) {
                assert!(
                    it.position.is_finite() && it.velocity.is_finite() && it.spin.is_finite(),
                    "{it:?}"
                );
                assert!(
                    it.rotation.is_finite() && it.color.is_finite() && it.size.is_finite(),
                    "{it:?}"
                );
                assert!(
                    self.fx.is_playing(it.effect),
                    "{it:?} has outlived its effect"
                );
            }
        }
    }

    fn audit_drawing(&mut self) {
        for batch in self.fx.draw(&Camera::new(Vec3::ZERO, Vec3::NEG_Z)) {
            let numbers: Vec<f32> = match batch.geometry {
                Geometry::Meshes(meshes) => bytemuck::cast_slice(meshes.instances).to_vec(),
                Geometry::Ribbons(ribbons) => bytemuck::cast_slice(ribbons.vertices).to_vec(),
                Geometry::Sprites(sprites) => sprites
                    .quads()
                    .flat_map(|(it, shape)| {
                        it.position.into_iter().chain(it.rgba()).chain([
                            it.size,
                            shape.aspect,
                            shape.rotation,
                        ])
                    })
                    .collect(),
                _ => continue,
            };
            assert!(
                !numbers.is_empty() && numbers.iter().all(|number| number.is_finite()),
                "{batch:?}"
            );
        }
    }
}

/// The environment's count and seed win.
fn config(cases: u32) -> ProptestConfig {
    let fixed = ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(0),
        failure_persistence: None,
        ..ProptestConfig::default()
    };
    proptest::test_runner::contextualize_config(fixed)
}

/// The properties would hold just as well for cases in which nothing happened.
#[test]
fn the_cases_reach_every_kind_of_event_and_every_cause() {
    let cases = vec(files::file(), 2);
    let mut runner = TestRunner::deterministic();
    let mut seen = Seen::new();
    for _ in 0..150 {
        let mut session = Session::new(&cases.new_tree(&mut runner).unwrap().current(), 1);
        for call in vec(call(), 1..50).new_tree(&mut runner).unwrap().current() {
            session.make(&call);
        }
        seen.extend(session.seen);
    }
    // Eight kinds beside `Destroy`, which has six causes.
    assert_eq!(seen.len(), 8 + 6, "{seen:?}");
}

proptest! {
    #![proptest_config(config(150))]

    #[test]
    fn the_books_balance_and_killing_leaves_nothing(files in vec(files::file(), 2), calls in vec(call(), 1..50)) {
        let mut session = Session::new(&files, 1);
        let own_bodies: Vec<_> = session.fx.physics().bodies.iter().map(|it| it.0).collect();
        for call in &calls {
            session.make(call);
        }
        session.ledger.playing.clone().into_iter().for_each(|effect| session.fx.kill(effect));
        // A step's budget may put off the end of a long chain.
        (0..3).for_each(|_| session.step());
        prop_assert!(session.ledger.living.is_empty() && session.ledger.playing.is_empty());
        prop_assert!(session.fx.physics().bodies.iter().all(|it| own_bodies.contains(&it.0)));
    }
}
