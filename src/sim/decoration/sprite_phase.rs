//! Moves the sprites and runs their rules, with the rest of the decoration.

use super::DecorationRules;
use super::beams::BeamScratch;
use crate::collision::{ColliderMotions, Grid};
use crate::defs::{Cause, Trigger};
use crate::program::{PerSpriteSystem, SpriteSystemId};
use crate::sim::budget::price;
use crate::sim::events::EventKind;
use crate::sim::plays::Plane;
use crate::sim::rules::{
    CollideFilterInput, Collision, Interpreter, TimerPhase, run_pending, run_rules, run_timers,
};
use crate::sim::sprites::{SpriteBlockOutput, SpriteHit, SpriteMover, WhichSprites};
use crate::workers::Workers;

#[derive(Debug, Default)]
pub(crate) struct SpriteScratch {
    pub grids: PerSpriteSystem<Grid>,
    blocks: Vec<SpriteBlockOutput>,
    oldest: Vec<u32>,
    beams: BeamScratch,
}

pub(crate) fn run_decoration(
    rules: &mut DecorationRules<'_>,
    motions: &mut ColliderMotions,
    scratch: &mut SpriteScratch,
    workers: &Workers,
) {
    if rules.state.cues.is_replaying() {
        return update_remaining_anchors(rules);
    }
    let mut move_sprites =
        |rules: &mut DecorationRules<'_>, system: SpriteSystemId, which: WhichSprites| {
            let mover = SpriteMover {
                sprite: &rules.env.program.sprites[system],
                view: rules.gameplay.world_view(&rules.env),
                motions,
                grid: &mut scratch.grids[system],
                workers,
                linger: rules.state.cues.linger(rules.env.clock),
            };
            for block in mover.run(&mut rules.state.sprites[system], which, &mut scratch.blocks) {
                raise_events(rules, system, block, motions);
            }
        };
    let mut cursor = None;
    while let Some(system) = rules.state.active_sprites.advance(&mut cursor) {
        move_sprites(rules, system, WhichSprites::Old);
    }
    loop {
        let mut any = run_pending(rules);
        let mut cursor = None;
        while let Some(system) = rules.state.active_sprites.advance(&mut cursor) {
            rules.state.scheduler.budget.count_work(price::SPRITE_PASS);
            if rules.state.sprites[system].has_unsettled() {
                // `Birth` rules run first, so that they run where the sprite was born.
                run_pending(rules);
                move_sprites(rules, system, WhichSprites::Newborn);
                any = true;
            }
        }
        // Timers come after that, since one may follow a sprite and must know where and when that
        // ends.
        if !(any
            || run_timers(rules, TimerPhase::AfterMoving)
            || replace_oldest(rules, &mut scratch.oldest)
            || rules.end_stranded_riders())
        {
            break;
        }
    }
    update_remaining_anchors(rules);
    rules.aim_beams(&mut scratch.beams);
}

fn raise_events(
    rules: &mut DecorationRules<'_>,
    system: SpriteSystemId,
    block: &SpriteBlockOutput,
    motions: &ColliderMotions,
) {
    block
        .hits
        .iter()
        .for_each(|hit| raise_collide(rules, system, hit, motions));
    if rules.state.sprites[system].is_watched() {
        block
            .expired
            .iter()
            .for_each(|&row| raise_timeout(rules, system, row as usize));
    } else {
        rules.state.sprites[system].end_unwatched(&block.expired);
    }
}

fn raise_collide(
    rules: &mut DecorationRules<'_>,
    system: SpriteSystemId,
    hit: &SpriteHit,
    motions: &ColliderMotions,
) {
    let compiled = &rules.env.program.sprites[system].system;
    let store = &mut rules.state.sprites[system];
    let row = hit.row as usize;
    store.trails.bounce(row, hit.leaving.0, hit.time, compiled);
    let Some(sprite) = store
        .sprite_ref(system, row)
        .filter(|_| store.is_alive(row) && !compiled.rules(Trigger::Collide).is_empty())
    else {
        return;
    };
    let surfaces = rules.gameplay.surfaces;
    rules.state.scheduler.budget.count_hit();
    let collision = Collision {
        time: hit.time,
        surface: Plane {
            point: hit.point,
            normal: hit.normal,
        },
        velocity: hit.velocity,
        filter: CollideFilterInput {
            other: surfaces.hittable(hit.collider),
            triangle: hit.triangle,
            other_team: surfaces.particle(hit.collider).and_then(|rigid| rigid.team),
            passes: false,
            closing: hit.closing,
        },
    };
    if let Some(mut event) =
        rules
            .env
            .report_collision(sprite.into(), &store.lineage(row), &collision, surfaces)
    {
        if rules.env.program.has_riders {
            let clock = rules.env.clock;
            event.context.other_placement = rules.gameplay.placement_at_hit(
                collision.filter.other,
                clock.offset(hit.time),
                motions,
                clock,
            );
        }
        // It has been moved on to the end of the step, but its rules see it at the hit, and may end
        // it there.
        let moved_on = store.motion(row, 0.0);
        rules.state.sprites[system].set_motion(row, hit.leaving);
        run_rules(rules, &mut event);
        if rules.state.sprites[system].is_alive(row) {
            rules.state.sprites[system].set_motion(row, moved_on);
        }
    }
}

fn raise_timeout(rules: &mut DecorationRules<'_>, system: SpriteSystemId, row: usize) {
    let store = &rules.state.sprites[system];
    if !store.is_alive(row) {
        return;
    }
    let program = rules.env.program;
    let time = store.expiry(row).min(rules.env.clock.end);
    if !program.sprites[system]
        .system
        .rules(Trigger::Timeout)
        .is_empty()
        && let Some(sprite) = store.sprite_ref(system, row)
    {
        let mut event = rules.env.trigger_event(
            Trigger::Timeout,
            sprite.into(),
            &store.lineage(row),
            store.site(row, program.host.up),
            time,
        );
        rules.env.report_at(
            EventKind::Timeout {
                particle: program.id_of(sprite),
            },
            &event.context,
        );
        run_rules(rules, &mut event);
    }
    if rules.state.sprites[system].is_alive(row) {
        rules.end_row(system, row, time, Cause::Timeout, None);
    }
}

/// Sprites are in no order, so the oldest are found once for all of a step's births. Returns
/// whether any ended.
fn replace_oldest(rules: &mut DecorationRules<'_>, rows: &mut Vec<u32>) -> bool {
    let mut any = false;
    let mut cursor = None;
    while let Some(system) = rules.state.active_sprites.advance(&mut cursor) {
        let store = &mut rules.state.sprites[system];
        let excess = store
            .counts
            .alive
            .saturating_sub(rules.env.program.sprites[system].system.capacity);
        if excess > 0 {
            rules
                .state
                .scheduler
                .budget
                .count_work(store.len() as u64 * price::LOOK);
            store.oldest(excess as usize, rows);
            store.counts.dropped += u64::from(excess);
            for &row in rows.iter() {
                rules.end_row(
                    system,
                    row as usize,
                    rules.env.clock.end,
                    Cause::Replaced,
                    None,
                );
            }
            any = true;
        }
    }
    any
}

/// Loops and `Local` sprites follow anchors that no timer has brought up to date.
fn update_remaining_anchors(rules: &mut DecorationRules<'_>) {
    for index in 0..rules.env.plays.anchors.on_bodies.len() {
        rules.update_anchor(rules.env.plays.anchors.on_bodies[index]);
    }
    for index in 0..rules.env.plays.anchors.on_sprites.len() {
        rules.update_anchor(rules.env.plays.anchors.on_sprites[index]);
    }
}
