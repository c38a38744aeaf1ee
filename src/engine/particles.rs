//! Reading, pushing and destroying single particles.

use glam::{Quat, Vec3, Vec4};
use rapier3d::geometry::ColliderHandle;

use super::Simulation;
use crate::draw::DrawMoment;
use crate::engine::{Error, check_vector};
use crate::program::{Appearance, EffectId, ParticleId, ParticleRef, SystemRef};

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
    /// A body's nose is its -Z. A sprite's is its turn in its own plane, about Z.
    pub rotation: Quat,
    /// Its axis of spin, as long as its degrees a second.
    pub spin: Vec3,
    /// As drawn: a quad's height in metres before any stretch, or what a model's size is multiplied by.
    pub size: f32,
    /// As drawn: linear, with straight alpha.
    pub color: Vec4,
    /// Seconds since its birth.
    pub age: f32,
    /// Where a guided body's target is, if it has one.
    pub target: Option<Vec3>,
}

impl Simulation {
    /// A particle, unless it has ended.
    pub fn particle(&self, id: ParticleId) -> Option<Particle> {
        let particle = self.program.ref_of(id)?;
        Some(self.read(SystemRef { is_body: particle.is_body, index: particle.system }, self.state.row_of(particle)?))
    }

    /// The living particles of a system, in no set order. To show them, [`draw`](Self::draw) is far quicker.
    pub fn particles(&self, system: &str) -> impl Iterator<Item = Particle> + use<'_> {
        let system = self.names.find(system).and_then(|name| self.program.find_system(name));
        system.into_iter().flat_map(move |system| {
            let body = system.is_body.then(|| &self.state.bodies[system.index as usize]);
            let sprite = (!system.is_body).then(|| &self.state.sprites[system.index as usize]);
            let sprites = sprite.into_iter().flat_map(|store| (0..store.len()).filter(|&row| store.is_alive(row)));
            body.into_iter().flat_map(|store| store.living()).chain(sprites).map(move |row| self.read(system, row))
        })
    }

    /// The `Rigid` particle that a collider belongs to, such as one that a ray cast has found.
    pub fn particle_of(&self, collider: ColliderHandle) -> Option<ParticleId> {
        self.state.surfaces.particle(collider).map(|rigid| self.program.id_of(rigid.particle))
    }

    /// Gives a body an impulse through its centre, in newton-seconds, at the start of the next step. Sprites have no
    /// mass, and are not pushed.
    ///
    /// # Errors
    /// If a number is not finite.
    pub fn push(&mut self, id: ParticleId, impulse: Vec3) -> Result<(), Error> {
        check_vector("impulse", impulse)?;
        self.commands
            .pushes
            .extend(self.program.ref_of(id).filter(|particle| particle.is_body).map(|body| (body, impulse)));
        Ok(())
    }

    /// Ends a particle at the start of the next step, with [`Cause::Host`](crate::Cause::Host). Its `Destroy` rules run.
    pub fn destroy(&mut self, id: ParticleId) {
        self.commands.destroys.extend(self.program.ref_of(id));
    }

    fn read(&self, system: SystemRef, row: usize) -> Particle {
        let (state, index) = (&self.state, system.index as usize);
        let view = DrawMoment { lag: 0.0, clock: &state.clock, anchors: &state.anchors };
        if system.is_body {
            let (store, body) = (&state.bodies[index], &self.program.bodies[index]);
            let mesh = store.mesh_instance(row, body, view);
            let sprite = if let Appearance::Sprite(sprite) = &body.appearance { Some(sprite) } else { None };
            let (color, size) =
                sprite.map_or((mesh.color.into(), mesh.scale), |sprite| store.sprite_look(row, &mesh, sprite, view));
            return Particle {
                id: Some(self.program.id_of(store.particle(system.index, row))),
                effect: state.plays.id(store.records[row].play),
                position: store.motion[row].position,
                velocity: store.motion[row].velocity,
                rotation: store.rotation(row),
                spin: store.spin.get(row).map(f32::to_degrees),
                size,
                color,
                age: store.age(row, view).0,
                target: store.target_at(row, state.clock.end, &state.clock),
            };
        }
        let (store, sprite) = (&state.sprites[index], &self.program.sprites[index]);
        let ((position, velocity), (color, size)) = (store.motion(row, 0.0), store.look(row, sprite, store.age(row)));
        let (rotation, spin) = store.turn(row, sprite, store.age(row));
        let particle = store.identity.get(row).map(|own| ParticleRef {
            is_body: false,
            system: system.index,
            slot: own.slot,
            serial: own.serial,
        });
        Particle {
            id: particle.map(|particle| self.program.id_of(particle)),
            effect: state.plays.id(store.play(row)),
            position,
            velocity,
            rotation: Quat::from_rotation_z(rotation),
            spin: Vec3::Z * spin.to_degrees(),
            size,
            color,
            age: store.age(row),
            target: None,
        }
    }
}
