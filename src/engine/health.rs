//! The game's changes to the health of bodies.

use super::error::check_range;
use super::{Error, Simulation};
use crate::program::BodySystem;
use crate::program::ParticleId;
use crate::sim::bodies::BodyStore;

/// As for the numbers of a file.
const MOST_HEALTH: f64 = 1e12;

impl Simulation {
    /// Takes from the [`health`](crate::Particle::health) of a body, as a `Damage` action does, but
    /// sends no signal. A negative amount heals, up to where the health began. A body with none left
    /// ends at the start of the next step, [`Killed`](crate::Cause::Killed) by the owner `by`. A
    /// particle that has no `health` is left as it is.
    ///
    /// # Errors
    /// If the amount is not finite, or is larger than 1e12 either way.
    pub fn damage(&mut self, id: ParticleId, amount: f32, by: Option<u64>) -> Result<(), Error> {
        check_range("amount", amount, -MOST_HEALTH..=MOST_HEALTH)?;
        self.change_health(id, by, |store, slot, body| store.hurt(slot, body, amount));
        Ok(())
    }

    /// Sets the health of a body that has it, even to more than it began with. At 0 it ends as it
    /// does after [`damage`](Self::damage), with no credit to anyone.
    ///
    /// # Errors
    /// If the health is not between 0 and 1e12.
    pub fn set_health(&mut self, id: ParticleId, health: f32) -> Result<(), Error> {
        check_range("health", health, 0.0..=MOST_HEALTH)?;
        self.change_health(id, None, |store, slot, _| store.set_health(slot, health));
        Ok(())
    }

    fn change_health(
        &mut self,
        id: ParticleId,
        by: Option<u64>,
        change: impl FnOnce(&mut BodyStore, usize, &BodySystem),
    ) {
        let bodies = &mut self.state.gameplay.bodies;
        let Some(particle) = self.program.body_of(id) else {
            return;
        };
        let body = &self.program.bodies[particle.system];
        let Some(slot) = bodies.slot_of(particle).filter(|_| body.health.is_some()) else {
            return;
        };
        let store = &mut bodies.stores[particle.system];
        let was_alive = !store.is_out_of_health(slot, body);
        change(store, slot, body);
        if was_alive && store.is_out_of_health(slot, body) {
            self.commands.kills.push((particle, by));
        }
    }
}
