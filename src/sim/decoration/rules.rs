//! Runs the actions of decoration: the birth and the end of a sprite, and sounds.

use glam::Vec3;
use rapier3d::prelude::PhysicsWorld;

use super::Decoration;
use crate::collision::Surfaces;
use crate::defs::{Aim, Cause, Timing, Trigger};
use crate::math::{Key, Site};
use crate::program::{
    ActionId, CompiledAction, CompiledSpawn, DecorationOp, Op, ParticleRef, SpriteRef,
    SpriteSystemId,
};
use crate::sim::bodies::Bodies;
use crate::sim::budget::Footprint;
use crate::sim::emit::{Birthing, Timer, Volley};
use crate::sim::events::EventKind;
use crate::sim::particles::CommonColumns;
use crate::sim::plays::{ActionContext, AnchorId, Follows, HostTargets, Scope, Struck};
use crate::sim::rules::{Attention, Interpreter, Layer, RuleEnv, Scheduler, run_one};
use crate::sim::steering::TargetFinder;
use crate::sim::world_view::WorldView;

/// The metres between a surface and a sprite born on it, which also keep a scorch mark from
/// flickering.
const SPRITE_CLEARANCE: f32 = 0.01;

/// Keeps the stack shallow, however long a chain of `Local` sprites is. Anchors are mostly taken
/// oldest first anyway.
const MOST_CARRIERS: u32 = 16;

/// What decoration may read of the game. It can change none of it.
#[derive(Clone, Copy)]
pub(crate) struct GameplayView<'a> {
    pub world: &'a PhysicsWorld,
    pub surfaces: &'a Surfaces,
    pub bodies: &'a Bodies,
    pub targets: &'a HostTargets,
}

impl<'a> GameplayView<'a> {
    pub fn world_view(&self, env: &'a RuleEnv<'_>) -> WorldView<'a> {
        WorldView {
            world: self.world,
            program: env.program,
            surfaces: self.surfaces,
            plays: env.plays,
            clock: env.clock,
        }
    }
}

pub(crate) struct DecorationRules<'a> {
    pub env: RuleEnv<'a>,
    pub gameplay: GameplayView<'a>,
    pub state: &'a mut Decoration,
}

impl DecorationRules<'_> {
    fn spawn(
        &mut self,
        action: &CompiledAction,
        system: SpriteSystemId,
        spawn: &CompiledSpawn,
        context: &ActionContext,
        key: Key,
    ) {
        if self.gap_to(action, context) > 0.0 {
            return;
        }
        if !self.env.program.sprites[system].rides {
            self.spawn_at(action, system, spawn, context, key);
        } else if let Some(riding) = self.riding_context(context) {
            self.spawn_at(action, system, spawn, &riding, key);
            self.env.plays.anchors.release(riding.anchor);
        }
    }

    fn spawn_at(
        &mut self,
        action: &CompiledAction,
        system: SpriteSystemId,
        spawn: &CompiledSpawn,
        context: &ActionContext,
        key: Key,
    ) {
        let sprite = &self.env.program.sprites[system];
        let is_long_gone = |life: f32| context.time + f64::from(life) < self.env.clock.start;
        if context.scope == Scope::OnlySprites
            && !sprite.system.has_rules
            && spawn.longest_life(&sprite.system).is_some_and(is_long_gone)
        {
            // A prewarm's long-gone sprites must not use up the births of those that are still
            // there.
            return;
        }
        let site_tint = context.tint;
        let untinted;
        let context = if sprite.tinted {
            context
        } else {
            untinted = ActionContext {
                tint: glam::Vec4::ONE,
                ..*context
            };
            &untinted
        };
        let birthing = Birthing {
            system: &sprite.system,
            radius: 0.0,
            margin: SPRITE_CLEARANCE,
            target: (spawn.aim == Aim::Target)
                .then(|| self.target_of(context))
                .flatten(),
        };
        let ledgers = self.state.scheduler.ledgers(self.env.plays);
        let Some(mut volley) = Volley::new(spawn, context, key, birthing, ledgers) else {
            return;
        };

        let selection = self.select((system, volley.count), action, context, key);
        let store = &mut self.state.sprites[system];
        let footprint = Footprint::of_sprite_born_at(sprite, context.time, self.env.clock)
            .placed_by(spawn, &sprite.system, self.env.program);
        // Trails outlive their sprites, so there may be more of them.
        let in_use = store.len().max(store.trails.len());
        let budget = &mut self.state.scheduler.budget;
        let room = store.counts.room_for(selection.count, &sprite.system);
        let count = budget.admit_births(room, footprint, in_use, &mut store.counts.reservation);
        store.counts.count_drops(selection.count, room, count);
        if store.counts.born_this_step == 0 {
            self.state.active_sprites.insert(system);
        }
        store.prepare(count, sprite, self.gameplay.world.gravity, self.env.clock);
        let has_rules = !sprite.system.rules(Trigger::Birth).is_empty();

        let cull = sprite.cull.filter(|_| action.notice.is_wide);
        for index in (0..count).map(|kept| selection.place(kept)) {
            let Some(newborn) = volley.newborn(index, self.state.scheduler.ledgers(self.env.plays))
            else {
                continue;
            };
            if cull.is_some_and(|cull| {
                self.state
                    .audience
                    .gap(newborn.position, cull * newborn.scale)
                    > 0.0
            }) {
                continue;
            }
            let context = volley.context();
            let store = &mut self.state.sprites[system];
            let row = store.add(&newborn, context, sprite, self.env.plays);
            if !sprite.tinted && sprite.system.has_rules {
                store.ignored_tint.set(row, Some(site_tint));
            }
            if has_rules && let Some(particle) = store.sprite_ref(system, row) {
                let site = Site::at(newborn.position)
                    .moving(newborn.velocity)
                    .facing_with_up(
                        newborn.velocity.normalize_or(newborn.aim),
                        sprite.system.host.up,
                    );
                let event = self.env.trigger_event(
                    Trigger::Birth,
                    particle.into(),
                    &store.lineage(row),
                    site,
                    context.time,
                );
                self.env.report_at(
                    EventKind::Birth {
                        particle: self.env.program.id_of(particle),
                    },
                    &event.context,
                );
                self.state.scheduler.defer(event, self.env.plays);
            }
            if let Some(def) = &sprite.beam
                && let Some(beam) = store.sprite_ref(system, row)
            {
                self.begin_beam(beam, def, &newborn, context);
            }
        }
    }

    /// Ends a sprite, unless it has ended already. `surface` is one that it has just hit.
    pub fn end(&mut self, sprite: SpriteRef, time: f64, cause: Cause, surface: Option<Struck>) {
        if let Some(row) = self.state.row_of(sprite) {
            self.end_row(sprite.system, row, time, cause, surface);
        }
    }

    pub fn end_row(
        &mut self,
        system: SpriteSystemId,
        row: usize,
        time: f64,
        cause: Cause,
        surface: Option<Struck>,
    ) {
        let compiled = &self.env.program.sprites[system].system;
        let store = &mut self.state.sprites[system];
        if compiled
            .trail
            .as_ref()
            .is_some_and(|trail| trail.shape.fades)
        {
            let sprite = &self.env.program.sprites[system];
            let age = store.age(row) - (self.env.clock.end - time) as f32;
            let (color, _) = store.color_and_size(row, sprite, age);
            store.trails.fade(row, color.w);
        }
        store.end(row, time, compiled);
        if !compiled.rules(Trigger::Destroy).is_empty()
            && let Some(particle) = store.sprite_ref(system, row)
        {
            let mut event = self.env.trigger_event(
                Trigger::Destroy,
                particle.into(),
                &store.lineage(row),
                store.site(row, compiled.host.up),
                time,
            );
            event.cause = Some(cause);
            event.context.surface = surface;
            let kind = EventKind::Destroy {
                particle: self.env.program.id_of(particle),
                cause,
                by: None,
            };
            self.env.report_at(kind, &event.context);
            self.state.scheduler.defer(event, self.env.plays);
        }
    }

    /// A `Local` sprite moves with an anchor of its own, so up to `carriers` of those are brought
    /// up to date first.
    fn update_anchor_chain(&mut self, id: AnchorId, carriers: u32) {
        let clock = self.env.clock;
        if let Follows::Thing(thing) = self.env.plays.anchors[id].follows {
            let anchor = &mut self.env.plays.anchors[id];
            if anchor.moved_in != clock.step && !anchor.has_ended() {
                let site = self.gameplay.site_of(thing);
                anchor.catch_up(site.map(|site| (site, f64::INFINITY)), clock);
            }
            return;
        }
        let Follows::Sprite(sprite) = self.env.plays.anchors[id].follows else {
            return self.gameplay.bodies.update_anchor(
                &mut self.env.plays.anchors[id],
                self.env.program,
                clock,
            );
        };
        let carrier = self
            .state
            .row_of(sprite)
            .and_then(|row| self.state.sprites[sprite.system].carrier(row));
        if let Some(carrier) = carrier
            && carriers > 0
            && self.env.plays.anchors[carrier].moved_in != clock.step
        {
            self.update_anchor_chain(carrier, carriers - 1);
        }
        let anchors = &mut self.env.plays.anchors;
        if anchors[id].has_ended() {
            return;
        }
        let store = &self.state.sprites[sprite.system];
        let up = self.env.program.host.up;
        let found = store.row_of(sprite).and_then(|row| {
            let site = if carrier.is_some() {
                store.carried_site(row, up, anchors, clock)
            } else {
                store.site(row, up)
            };
            Some((site, store.identity.get(row).as_ref()?.ended_at))
        });
        if let Some(carrier) = carrier {
            anchors[id].jumped_at = anchors[carrier].jumped_at;
        }
        anchors[id].catch_up(found, clock);
    }
}

impl<'a> Interpreter<'a> for DecorationRules<'a> {
    const LAYER: Layer = Layer::Decoration;

    #[inline]
    fn parts(&mut self) -> (&mut RuleEnv<'a>, &mut Scheduler) {
        (&mut self.env, &mut self.state.scheduler)
    }

    fn surfaces(&self) -> &Surfaces {
        self.gameplay.surfaces
    }

    fn bodies(&self) -> &Bodies {
        self.gameplay.bodies
    }

    fn target_of(&self, context: &ActionContext) -> Option<Vec3> {
        let finder = TargetFinder {
            view: self.gameplay.world_view(&self.env),
            host: self.gameplay.targets,
        };
        finder.aimed_at(context, &self.gameplay.bodies.stores)
    }

    #[inline]
    fn dispatch(&mut self, action: ActionId, context: &ActionContext) {
        run_one(self, action, context);
    }

    #[inline]
    fn perform_own(&mut self, action: &'a CompiledAction, context: &ActionContext, key: Key) {
        // A library refuses gameplay in a sprite's rule. Only a timer that a reload has left behind
        // can have any.
        let Op::Decoration(op) = &action.op else {
            return;
        };
        match op {
            DecorationOp::Spawn(system, spawn) => self.spawn(action, *system, spawn, context, key),
            DecorationOp::Sound(sound) => {
                let is_stale = context.time < self.state.cues.earliest_sound(self.env.clock);
                if !sound.def.looping && (is_stale || self.gap_to(action, context) > 0.0) {
                    return;
                }
                let budget = &mut self.state.scheduler.budget;
                self.state
                    .sounds
                    .play(sound, [action.key, key], context, &mut self.env, budget);
            }
        }
    }

    #[inline]
    fn postpones(&self, action: &CompiledAction, context: &ActionContext) -> bool {
        self.state.cues.is_replaying() || self.waits_for_viewer(action, context)
    }

    #[inline]
    fn lingers_until(&self, timer: &Timer) -> Option<f64> {
        let RuleEnv { plays, clock, .. } = &self.env;
        let linger = Some(self.state.cues.linger(clock)).filter(|&seconds| seconds > 0.0)?;
        let play = &plays[timer.context.play];
        let of_play = play.is_killed.then_some(play.anchor);
        let anchor = &plays.anchors[of_play.or(timer.context.anchor)?];
        let until = anchor.ends_at + f64::from(linger);
        let is_gameplay = !matches!(anchor.follows, Follows::Sprite(_));
        (is_gameplay && anchor.has_ended() && until > clock.end).then_some(until)
    }

    #[inline]
    fn attention(
        &mut self,
        timer: &mut Timer,
        action: &CompiledAction,
        timing: &Timing,
    ) -> Attention {
        self.attend_to(timer, action, timing)
    }

    fn destroy_subject(&mut self, context: &ActionContext) {
        if let Some(ParticleRef::Sprite(sprite)) = context.subject {
            self.end(sprite, context.time, Cause::Rule, context.surface);
        }
    }

    #[inline]
    fn update_anchor(&mut self, anchor: AnchorId) {
        self.update_anchor_chain(anchor, MOST_CARRIERS);
    }

    fn columns_of(&mut self, particle: ParticleRef) -> Option<(&mut CommonColumns, usize)> {
        let ParticleRef::Sprite(sprite) = particle else {
            return None;
        };
        let store = &mut self.state.sprites[sprite.system];
        store.row_of(sprite).map(|row| (&mut store.common, row))
    }
}
