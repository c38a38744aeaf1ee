//! The [`Target`] component.

use std::collections::BTreeMap;

use hecs::{Entity, World};

use super::{BridgeError, Transform, in_order, position_before};
use crate::engine::Simulation;

/// Makes the entity the point that effect files mean by this name, as in
/// `guidance: (target: "player")`.
///
/// A name is one point: of several entities, the one with the lowest id has it. To let bodies take
/// the nearest of many, use a [`Collider`](super::Collider) layer as the target.
#[derive(Clone, Debug)]
pub struct Target {
    name: String,
    team: Option<String>,
}

impl Target {
    /// The target of this name, on no team.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            team: None,
        }
    }

    /// Puts it on a team, whose own bodies do not take it.
    #[must_use]
    pub fn team(self, team: impl Into<String>) -> Self {
        Self {
            team: Some(team.into()),
            ..self
        }
    }
}

/// The names that have been set, and whether each was found in this sync.
#[derive(Debug, Default)]
pub(super) struct Targets(BTreeMap<String, bool>);

impl Targets {
    pub fn sync<T: Transform>(
        &mut self,
        world: &mut World,
        fx: &mut Simulation,
        seconds: f32,
    ) -> Result<(), BridgeError> {
        let outcome = in_order(
            world.query_mut::<(Entity, (&T, &Target))>(),
            |_, (transform, target)| {
                match self.0.get_mut(&target.name) {
                    Some(true) => return Ok(()),
                    Some(seen) => *seen = true,
                    None => drop(self.0.insert(target.name.clone(), true)),
                }
                let site = transform.site();
                fx.set_target(&target.name, position_before(site, seconds), site.velocity)?;
                fx.set_target_team(&target.name, target.team.as_deref());
                Ok(())
            },
        );
        self.0.retain(|name, seen| {
            if !*seen {
                fx.remove_target(name);
            }
            std::mem::take(seen)
        });
        outcome
    }
}
