//! The decoration that lasts from step to step.

use glam::Vec3;

use super::audience::Audience;
use super::sounds::Sounds;
use super::trails::{TrailingBodies, TrailingSprites};
use super::{Beams, Cues};
use crate::collections::{Column, IdSet};
use crate::math::Clock;
use crate::program::{
    BodySystemId, PerBodySystem, PerSpriteSystem, Program, SpriteRef, SpriteSystemId,
};
use crate::sim::bodies::Bodies;
use crate::sim::budget::{Budget, Reservation};
use crate::sim::particles::Trails;
use crate::sim::plays::Plays;
use crate::sim::rules::{Scheduler, TimerPhase};
use crate::sim::sprites::{CarrierMoves, PlayRanges, SpriteStore};
use crate::workers::Workers;

#[derive(Clone, Debug)]
pub(crate) struct Decoration {
    pub sprites: PerSpriteSystem<SpriteStore>,
    /// The sprite systems that have sprites or trails.
    pub active_sprites: IdSet<SpriteSystemId>,
    pub play_ranges: PlayRanges,
    pub beams: PerSpriteSystem<Beams>,
    pub body_trails: PerBodySystem<Trails>,
    pub body_trail_memory: PerBodySystem<Reservation>,
    /// The body systems that have trails.
    pub active_body_trails: IdSet<BodySystemId>,
    pub sounds: Sounds,
    pub audience: Audience,
    /// By sprite system, the share that its latest volley was thinned to, with those before it in its chain.
    pub kept: Column<f32>,
    pub scheduler: Scheduler,
    pub cues: Cues,
}

impl Decoration {
    pub fn new(budget: Budget, cues: Cues) -> Self {
        Self {
            sprites: PerSpriteSystem::new(),
            active_sprites: IdSet::default(),
            play_ranges: PlayRanges::default(),
            beams: PerSpriteSystem::new(),
            body_trails: PerBodySystem::new(),
            body_trail_memory: PerBodySystem::new(),
            active_body_trails: IdSet::default(),
            sounds: Sounds::default(),
            audience: Audience::default(),
            kept: Column::new(1.0),
            scheduler: Scheduler::new(budget),
            cues,
        }
    }

    /// Makes room for each system.
    pub fn fit(&mut self, program: &Program) {
        let bodies = program.bodies.len();
        self.body_trails.resize_with(bodies, Default::default);
        self.body_trail_memory.resize_with(bodies, Default::default);
        let sprites = program.sprites.len();
        self.sprites.resize_with(sprites, Default::default);
        self.beams.resize_with(sprites, Default::default);
    }

    /// Wakes the timers and loops that a viewer may have come near, or whose plays have changed.
    pub fn wake_sleepers(&mut self, clock: &Clock) {
        self.audience.begin_step(clock, |must_wake| {
            self.scheduler
                .timers(TimerPhase::AfterMoving)
                .wake_if(|dormant_in| dormant_in.is_some_and(must_wake));
            self.sounds.wake_loops(must_wake);
        });
    }

    /// Adds the loops to the sounds that the host is asked for.
    pub fn list_loops(&mut self, plays: &Plays, clock: &Clock) {
        self.sounds.list_loops(plays, &mut self.audience, clock);
    }

    /// The row of a sprite that is alive.
    #[inline]
    pub fn row_of(&self, sprite: SpriteRef) -> Option<usize> {
        let store = self.sprites.get(sprite.system)?;
        store.row_of(sprite).filter(|&row| store.is_alive(row))
    }

    /// Removes the sprites that ended in this step, and moves the `Local` ones with their sites.
    pub fn finish_sprites(
        &mut self,
        program: &Program,
        clock: &Clock,
        plays: &mut Plays,
        (moves, workers): (&mut CarrierMoves, &Workers),
    ) {
        moves.forget();
        self.active_sprites.retain(|system| {
            let store = &mut self.sprites[system];
            let sprite = &program.sprites[system];
            store.finish_step(
                sprite,
                plays,
                clock,
                (moves, &mut self.play_ranges),
                workers,
            );
            // The trails are taken out, since finding where a sprite is borrows the whole store.
            let mut trails = std::mem::take(&mut store.trails);
            trails.update(
                &sprite.system,
                (clock, 0.0),
                plays,
                &TrailingSprites { store, sprite },
            );
            store.trails = trails;
            store.counts.born_this_step = 0;
            store.len() > 0 || !store.trails.is_empty()
        });
    }

    pub fn update_body_trails(
        &mut self,
        bodies: &Bodies,
        program: &Program,
        clock: &Clock,
        plays: &mut Plays,
    ) {
        self.active_body_trails.retain(|system| {
            let trails = &mut self.body_trails[system];
            let body = &program.bodies[system];
            let store = &bodies.stores[system];
            trails.update(
                &body.system,
                (clock, self.cues.linger(clock)),
                plays,
                &TrailingBodies { store, body, clock },
            );
            !trails.is_empty()
        });
    }

    pub fn shift(&mut self, by: Vec3) {
        self.sprites.iter_mut().for_each(|store| store.shift(by));
        self.body_trails
            .iter_mut()
            .for_each(|trails| trails.shift(by));
        self.beams.iter_mut().for_each(|beams| beams.shift(by));
        self.audience.shift(by);
        self.scheduler.shift(by);
        self.play_ranges.shift(by);
        self.cues.shift(by);
    }
}
