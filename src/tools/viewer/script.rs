//! What the user does to a stage, kept so that it can happen again.

use std::f64::consts::TAU;

use glam::{Quat, Vec3};

use crate::engine::{Engine, PlayOptions};
use crate::math::Site;
use crate::sim::plays::EffectId;
use crate::tools::scene::Emitter;

/// A swing goes this many metres to each side, turns this many radians, and takes so many seconds.
const SWING_REACH: f32 = 1.5;
const SWING_TURN: f32 = 0.5;
const SWING_PERIOD: f64 = 2.0;

#[cfg_attr(not(feature = "cli"), allow(dead_code))]
pub(crate) enum UserAction {
    Fire(String, Site, Box<PlayOptions>),
    StopFired,
    /// Holds the scene's first play this far from its site.
    MoveEmitter(Vec3),
    StopEmitter,
}

#[derive(Default)]
pub(super) struct Script {
    /// In order, each with the number of steps that come before it.
    pub actions: Vec<(u64, UserAction)>,
    /// Whether the scene's first play sweeps from side to side.
    pub swings: bool,
}

/// What a script has done so far. It is kept with each snapshot of the stage.
#[derive(Clone, Default)]
pub(super) struct Progress {
    pub fired: Vec<EffectId>,
    offset: Vec3,
    /// Where the emitter was last put, once it has been moved.
    position: Option<Vec3>,
}

impl Script {
    /// Does what is due before the engine's next step.
    pub fn perform(&self, progress: &mut Progress, engine: &mut Engine, emitter: Option<Emitter>) {
        let now = engine.steps();
        let first = self.actions.partition_point(|(step, _)| *step < now);
        for (_, action) in self.actions[first..]
            .iter()
            .take_while(|(step, _)| *step == now)
        {
            match action {
                // An edit may have removed the effect since.
                UserAction::Fire(effect, site, options) => {
                    progress.fired.retain(|&effect| engine.is_playing(effect));
                    progress
                        .fired
                        .extend(engine.play_with(effect, *site, (**options).clone()).ok());
                }
                UserAction::StopFired => progress
                    .fired
                    .drain(..)
                    .for_each(|effect| engine.stop(effect)),
                UserAction::MoveEmitter(offset) => progress.offset = *offset,
                UserAction::StopEmitter => {
                    emitter.iter().for_each(|&(effect, _)| engine.stop(effect))
                }
            }
        }
        let is_moved = self.swings || progress.offset != Vec3::ZERO || progress.position.is_some();
        let Some((effect, mut site)) = emitter.filter(|_| is_moved) else {
            return;
        };
        let hz = engine.settings().hz;
        let before = progress.position.unwrap_or(site.position);
        site.position += progress.offset;
        if self.swings {
            let side = (TAU * (now + 1) as f64 / hz / SWING_PERIOD).sin() as f32;
            site.position += site.rotation * Vec3::X * side * SWING_REACH;
            site.rotation *= Quat::from_rotation_y(-side * SWING_TURN);
        }
        progress.position = Some(site.position);
        // A site that is out of range is refused, and the emitter stays where it was.
        engine
            .set_site(effect, site.moving((site.position - before) * hz as f32))
            .ok();
    }
}
