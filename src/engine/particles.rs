//! Reading, pushing and destroying single particles.

use glam::{Quat, Vec3, Vec4};
use rapier3d::geometry::ColliderHandle;

use super::{Error, Simulation, check_vector};
use crate::draw::{BodyInstances, DrawMoment, SpriteView};
use crate::program::{Appearance, BodySystemId, ParticleId, ParticleRef, SpriteSystemId, SystemId};
use crate::sim::plays::EffectId;

/// One living particle, as it was at the end of the last step.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Particle {
    /// Every body has one; a sprite has one only if there are rules about its system.
    pub id: Option<ParticleId>,
    /// The played effect that led to it.
    pub effect: EffectId,
    /// In metres.
    pub position: Vec3,
    /// In m/s.
    pub velocity: Vec3,
    /// A body's nose is its -Z. A sprite's is its turn in its own plane, about Z, after any
    /// `tumble`.
    pub rotation: Quat,
    /// Its axis of spin, as long as its degrees a second.
    pub spin: Vec3,
    /// As drawn: a quad's height in metres before any stretch, or what a model's size is multiplied
    /// by.
    pub size: f32,
    /// As drawn: linear, with straight alpha.
    pub color: Vec4,
    /// Seconds since its birth.
    pub age: f32,
    /// Where a guided body's target is, if it has one.
    pub target: Option<Vec3>,
    /// What a body with `health` has left.
    pub health: Option<f32>,
    /// Where a beam ends, in metres. One that has nowhere to reach ends at its `position`.
    pub end: Option<Vec3>,
}

impl Simulation {
    /// A particle, unless it has ended.
    pub fn particle(&self, id: ParticleId) -> Option<Particle> {
        Some(match self.program.ref_of(id)? {
            ParticleRef::Body(body) => {
                self.read_body(body.system, self.state.gameplay.bodies.slot_of(body)?)
            }
            ParticleRef::Sprite(sprite) => {
                self.read_sprite(sprite.system, self.state.decoration.row_of(sprite)?)
            }
        })
    }

    /// The living particles of a system, in no set order. To show them, [`draw`](Self::draw) is far
    /// quicker.
    pub fn particles(&self, system: &str) -> impl Iterator<Item = Particle> + use<'_> {
        let system = self
            .names
            .find(system)
            .and_then(|name| self.program.find_system(name));
        let (bodies, sprites) = match system {
            Some(SystemId::Body(system)) => (Some(system), None),
            Some(SystemId::Sprite(system)) => (None, Some(system)),
            None => (None, None),
        };
        let bodies = bodies.into_iter().flat_map(move |system| {
            self.state.gameplay.bodies.stores[system]
                .living()
                .map(move |slot| self.read_body(system, slot))
        });
        bodies.chain(sprites.into_iter().flat_map(move |system| {
            let store = &self.state.decoration.sprites[system];
            (0..store.len())
                .filter(|&row| store.is_alive(row))
                .map(move |row| self.read_sprite(system, row))
        }))
    }

    /// The `Rigid` particle that a collider belongs to, such as one that a ray cast has found.
    pub fn particle_of(&self, collider: ColliderHandle) -> Option<ParticleId> {
        self.state
            .gameplay
            .surfaces
            .particle(collider)
            .map(|rigid| self.program.id_of(rigid.particle))
    }

    /// Gives a body an impulse through its centre, in newton-seconds, at the start of the next
    /// step. Sprites have no mass, and are not pushed.
    ///
    /// # Errors
    /// If a number is not finite.
    pub fn push(&mut self, id: ParticleId, impulse: Vec3) -> Result<(), Error> {
        check_vector("impulse", impulse)?;
        self.commands
            .pushes
            .extend(self.program.body_of(id).map(|body| (body, impulse)));
        Ok(())
    }

    /// Ends a particle at the start of the next step, with [`Cause::Host`](crate::Cause::Host). Its
    /// `Destroy` rules run.
    pub fn destroy(&mut self, id: ParticleId) {
        self.commands.destroys.extend(self.program.ref_of(id));
    }

    fn read_body(&self, system: BodySystemId, slot: usize) -> Particle {
        let clock = &self.state.clock;
        let plays = &self.state.gameplay.plays;
        let store = &self.state.gameplay.bodies.stores[system];
        let body = &self.program.bodies[system];
        let instances = BodyInstances {
            store,
            body,
            moment: DrawMoment {
                lag: 0.0,
                clock,
                anchors: &plays.anchors,
            },
        };
        let mesh = instances.mesh(slot);
        let (color, size) = match &body.appearance {
            Appearance::Sprite(sprite) => instances.color_and_size(slot, &mesh, sprite),
            Appearance::Model(_) | Appearance::Nothing => (mesh.color.into(), mesh.scale),
        };
        Particle {
            id: Some(self.program.id_of(store.body_ref(system, slot))),
            effect: plays.id(store.records[slot].play),
            position: store.motion[slot].position,
            velocity: store.motion[slot].velocity,
            rotation: store.rotation(slot),
            spin: store.spin.get(slot).map(f32::to_degrees),
            size,
            color,
            age: instances.age(slot).0,
            target: store.steering.get(slot).target_at(clock.end, clock),
            health: store.health(slot, body),
            end: None,
        }
    }

    fn read_sprite(&self, system: SpriteSystemId, row: usize) -> Particle {
        let store = &self.state.decoration.sprites[system];
        let sprite = &self.program.sprites[system];
        let moment = DrawMoment {
            lag: 0.0,
            clock: &self.state.clock,
            anchors: &self.state.gameplay.plays.anchors,
        };
        let drawn = SpriteView {
            store,
            sprite,
            moment,
        }
        .get(row);
        let spin = store.rotation_and_spin(row, sprite, 0.0).1;
        let (frame, tumble) = match sprite.tumble {
            Some(_) => store.orientation_and_tumble(row, sprite, 0.0),
            None => (Quat::IDENTITY, Vec3::ZERO),
        };
        Particle {
            id: store
                .sprite_ref(system, row)
                .map(|sprite| self.program.id_of(sprite)),
            effect: self.state.gameplay.plays.id(store.play(row)),
            position: drawn.position,
            velocity: drawn.velocity,
            rotation: frame * Quat::from_rotation_z(drawn.rotation),
            spin: (frame * Vec3::Z * spin + tumble).map(f32::to_degrees),
            size: drawn.size,
            color: drawn.color,
            age: drawn.age,
            target: None,
            health: None,
            end: store
                .sprite_ref(system, row)
                .and_then(|id| self.state.decoration.beams[system].of(id))
                .map(|beam| beam.tip),
        }
    }
}
