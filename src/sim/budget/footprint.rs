//! What one particle of a system costs, worked out from its definition.

use super::price;
use crate::defs::{Blend, Region, Trigger};
use crate::math::Clock;
use crate::program::{
    BodySystem, CompiledSpawn, CompiledSystem, Program, SpriteSystem, TrailStyle,
};

/// A sprite that is born in the past catches up in at most this many moves.
const MOST_CATCH_UP_MOVES: f64 = 64.0;

/// The cost of one particle.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Footprint {
    /// The work of making it.
    pub birth: u64,
    /// Its work in each step.
    pub upkeep: u64,
    pub bytes: u64,
}

impl Footprint {
    /// The cost of a trail, which has as many points as its seconds need.
    #[inline]
    pub fn of_trail(style: &TrailStyle) -> Self {
        let shape = &style.shape;
        let pairs = (shape.most_pieces + shape.cuts.len()) as u64;
        Self {
            birth: price::TRAIL_BIRTH,
            upkeep: price::TRAIL,
            bytes: price::TRAIL_BYTES
                + shape.points as u64 * price::trail_point_bytes(shape.is_fixed)
                + pairs * price::ribbon_piece_bytes(style.material.has_states()),
        }
    }

    /// The cost of a sprite with its trail.
    #[inline]
    pub fn of_sprite(sprite: &SpriteSystem) -> Self {
        let system = &sprite.system;
        let mut own = Self {
            birth: price::SPRITE_BIRTH,
            upkeep: price::SPRITE + move_work(sprite, price::COLLIDING_SPRITE),
            bytes: price::SPRITE_BYTES + look_bytes(sprite),
        };
        if sprite.quad.blend == Blend::Alpha {
            own.bytes += price::SORTED_BYTES;
        }
        if system.replaces_oldest {
            own.upkeep += price::REPLACEABLE_SPRITE;
        }
        if system.has_rules {
            own.upkeep += price::SPRITE_EVENTS;
            own.add_rules(system);
        }
        if let Some(trail) = system.trail.as_ref().map(Self::of_trail) {
            own.birth += trail.birth;
            own.upkeep += trail.upkeep;
            own.bytes += trail.bytes;
        }
        if let Some(beam) = &sprite.beam {
            own.upkeep += price::BEAM;
            own.bytes += price::BEAM_BYTES
                + u64::from(beam.segments + 1)
                    * price::ribbon_piece_bytes(sprite.quad.material.has_states());
        }
        if sprite.rides {
            own.upkeep += price::RIDER;
            own.bytes += price::ANCHOR_BYTES;
        }
        own
    }

    /// The same for one that is born at `time`, which in a prewarm is long ago.
    #[inline]
    pub fn of_sprite_born_at(sprite: &SpriteSystem, time: f64, clock: &Clock) -> Self {
        let mut own = Self::of_sprite(sprite);
        if time < clock.start {
            let lifetime = sprite
                .system
                .lifetime
                .map_or(f32::INFINITY, |life| life.max);
            let age = (clock.start - time).min(lifetime.into());
            // Each move is two steps long, or longer if there would be too many.
            let moves = (age / f64::from(2.0 * clock.dt)).min(MOST_CATCH_UP_MOVES);
            // One that has `Collide` rules stops at its first hit, and so only flies until then.
            let colliding = if sprite.system.rules(Trigger::Collide).is_empty() {
                price::COLLIDING_SPRITE / 2
            } else {
                price::FLYING_SPRITE
            };
            own.birth += moves as u64 * move_work(sprite, colliding);
        }
        own
    }

    /// The cost of a body, without its trail, which is decoration, or what it touches.
    #[inline]
    pub fn of_body(body: &BodySystem) -> Self {
        let mut own = Self {
            birth: price::SWEPT_BIRTH,
            upkeep: price::SWEPT,
            bytes: price::BODY_BYTES,
        };
        if body.rigid {
            own.birth = price::RIGID_BIRTH + price::PILING * u64::from(body.hits_own);
            own.upkeep = price::RIGID;
            own.bytes += price::RIGID_BYTES;
        }

        own.upkeep += shape_work(body) + price::FORCE * body.system.forces.varying_count() as u64;
        if body.hittable {
            own.upkeep += price::HITTABLE;
            own.bytes += price::HITTABLE_BYTES;
        }
        if let Some(guidance) = &body.guidance {
            own.upkeep += price::GUIDANCE
                + price::FLOCK * u64::from(guidance.def.flock.is_some())
                + price::AVOID * u64::from(guidance.def.avoid > 0.0);
            own.bytes += price::GUIDANCE_BYTES;
        }
        own.add_rules(&body.system);
        own
    }

    /// Adds the cost of giving a newborn its place, its direction and what is handed down to it.
    #[inline]
    pub fn placed_by(
        mut self,
        spawn: &CompiledSpawn,
        system: &CompiledSystem,
        program: &Program,
    ) -> Self {
        let numbers = &spawn.numbers;
        let draws = [
            !matches!(numbers.from, Region::Point),
            numbers.spread > 0.0,
            numbers.pattern.is_some() || numbers.twist != 0.0,
        ];
        self.birth += price::PLACING * draws.into_iter().map(u64::from).sum::<u64>()
            + price::TERM * spawn.terms_per_particle;
        // Each may be all that holds a branch, which may have every variable.
        if system.has_rules && program.has_branches {
            self.bytes += price::BRANCH_BYTES + price::VARIABLE_BYTES * program.vars.len() as u64;
        }
        self
    }

    /// The work of pushing or measuring a body that an area action has found.
    #[inline]
    pub fn found(body: &BodySystem) -> u64 {
        shape_work(body)
            + if body.rigid {
                price::FOUND_COLLIDER
            } else {
                price::FOUND_BODY
            }
    }

    /// Adds what it takes for all of a system's particles to raise their triggers in one step.
    #[inline]
    fn add_rules(&mut self, system: &CompiledSystem) {
        let rules = system.rule_count() as u64;
        self.upkeep += price::RULE * rules;
        self.bytes += price::RULE_BYTES * rules + 2 * price::EVENT_BYTES;
        // These two wait in a queue, and what a birth starts may follow the particle.
        if !system.rules(Trigger::Birth).is_empty() {
            self.birth += price::QUEUED_TRIGGER;
            self.bytes += price::TRIGGER_BYTES + price::ANCHOR_BYTES;
        }
        if !system.rules(Trigger::Destroy).is_empty() {
            self.upkeep += price::QUEUED_TRIGGER;
            self.bytes += price::TRIGGER_BYTES;
        }
    }
}

/// What drawing a sprite takes for its material, its model and its light.
#[inline]
fn look_bytes(sprite: &SpriteSystem) -> u64 {
    let is_mesh = sprite.quad.model.is_some();
    price::MATERIAL_STATE_BYTES * u64::from(is_mesh || sprite.quad.material.has_states())
        + price::MESH_SPRITE_BYTES * u64::from(is_mesh)
        + price::LIGHT_BYTES * u64::from(sprite.system.light.is_some())
}

/// The work of moving a sprite once, which is none if its flight is a formula.
#[inline]
fn move_work(sprite: &SpriteSystem, colliding: u64) -> u64 {
    let forces = sprite.system.forces.varying_count() as u64;
    price::MOVED_SPRITE * u64::from(sprite.local || forces > 0)
        + colliding * u64::from(sprite.collide)
        + price::FORCE * forces
}

/// What a test against a body's shape takes beyond one against a ball.
#[inline]
pub(super) fn shape_work(body: &BodySystem) -> u64 {
    if body.is_ball {
        return 0;
    }
    let corners = body
        .shape
        .as_convex_polyhedron()
        .map_or(0, |hull| hull.points().len());
    price::SHAPE + price::CORNER * corners as u64
}
