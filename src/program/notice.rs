//! From how far off, and for how long, what an action makes can be seen or heard.

use super::{CompiledAction, CompiledSpawn, DecorationOp, Number, Op, Program, SpriteSystem};
use crate::defs::Region;

/// A volley that spreads over no more than this share of its `cull` is born whole or not at all, so
/// that a fire is not lit from one edge as a viewer comes near.
const POINT_SHARE: f32 = 0.1;

/// How far an action's sprites and sounds reach in space and in time.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Notice {
    /// It makes nothing for a viewer who is further than these metres from its site, at scale 1.
    pub range: f32,
    /// Nothing is left of one run after these seconds.
    pub seconds: f32,
    /// Its site carries some of its sprites.
    pub is_carried: bool,
    /// It is a `Spawn` whose sprites lie so far apart that each is culled by its own place.
    pub is_wide: bool,
}

impl Notice {
    pub const ALWAYS: Self = Self {
        range: f32::INFINITY,
        seconds: f32::INFINITY,
        is_carried: false,
        is_wide: false,
    };

    /// For an action whose parts are in `program` already.
    pub(super) fn of(action: &CompiledAction, program: &Program) -> Self {
        let parts = action.op.parts().iter();
        let parts = parts.map(|&part| Self::as_a_part(program.action(part)));
        let all = parts.fold(Self::default(), |all, part| Self {
            range: all.range.max(part.range),
            seconds: all.seconds.max(part.seconds),
            is_carried: all.is_carried || part.is_carried,
            is_wide: false,
        });
        match &action.op {
            _ if !action.is_decoration => Self::ALWAYS,
            Op::Decoration(DecorationOp::Spawn(system, spawn)) => {
                Self::of_spawn(spawn, &program.sprites[*system], program)
            }
            Op::Decoration(DecorationOp::Sound(sound)) if !sound.def.looping => Self {
                range: sound.def.range.max,
                ..Self::default()
            },
            Op::All(_) | Op::OneOf(_) => all,
            Op::Effect(effect) => Self {
                range: match effect.scale {
                    Number::Fixed(scale) => effect.offset.length() + all.range * scale,
                    _ => f32::INFINITY,
                },
                ..all
            },
            _ => Self::ALWAYS,
        }
    }

    /// With the time that its delay and its repeats take.
    fn as_a_part(action: &CompiledAction) -> Self {
        let timing = &action.timing;
        let repeating = match timing.duration {
            _ if action.timing_formulas.is_some() => f64::INFINITY,
            _ if !timing.is_lasting() => 0.0,
            Some(duration) => duration,
            None => (timing.times.zip(timing.rate))
                .map_or(f64::INFINITY, |(times, rate)| f64::from(times) / rate),
        };
        Self {
            seconds: action.notice.seconds + (timing.delay + repeating) as f32,
            ..action.notice
        }
    }

    fn of_spawn(spawn: &CompiledSpawn, sprite: &SpriteSystem, program: &Program) -> Self {
        let system = &sprite.system;
        let life = spawn.longest_life(system).unwrap_or(f32::INFINITY);
        let trail = system.trail.as_ref().map_or(0.0, |trail| trail.seconds);
        // Its rules may leave other sprites behind it.
        let offspring = program.longest_sprite_life * f32::from(sprite.is_a_parent);
        let scale = spawn.numbers.scale;
        let cull = sprite.cull.unwrap_or(f32::INFINITY) * scale;
        let mut formulas = spawn.per_volley.iter().chain(&spawn.per_particle);
        let is_unknown =
            formulas.any(|entry| ["radius", "length", "scale"].contains(&&*entry.1.field));
        let extent = if is_unknown {
            f32::INFINITY
        } else {
            spawn.offset.length() + radius_of(spawn) * scale
        };
        let is_wide = extent > cull * POINT_SHARE;
        Self {
            range: if is_wide { cull + extent } else { cull },
            seconds: life + trail.max(offspring),
            is_carried: sprite.local,
            is_wide,
        }
    }
}

/// The radius of a ball that holds the region of a `Spawn`.
fn radius_of(spawn: &CompiledSpawn) -> f32 {
    match spawn.numbers.from {
        Region::Point => 0.0,
        Region::Surface => spawn.mesh.as_ref().map_or(0.0, |mesh| mesh.radius()),
        Region::Ball { radius }
        | Region::Shell { radius }
        | Region::Disc { radius }
        | Region::Ring { radius } => radius,
        Region::Box { size } => size.length() / 2.0,
        Region::Line { length } => length / 2.0,
    }
}
