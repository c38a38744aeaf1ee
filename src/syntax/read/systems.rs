//! `sprites` and `bodies`.

use super::fields::{Fields, read_choice, read_record, set_fields};
use super::values::OneOrMany;
use super::{Read, Reader};
use crate::defs::{
    Blend, Body, Facing, Flipbook, Flock, Force, Goal, Guidance, OnLost, Overflow, Physics, Shape, Space, Sprite,
    System, Thrust, Trail,
};
use crate::syntax::Node;

read_choice!(Blend, "a way to blend": Alpha, Additive);
read_choice!(Facing, "a way to face": Camera, Velocity { stretch = 0.0 }, Fixed);
read_choice!(Force, "a force": Accelerate { by }, Attract { strength }, Vortex { strength }, Turbulence { strength, scale = 1.0 });
read_choice!(Goal, "a goal": Face, Arrive, Intercept, Orbit { radius, speed });
read_choice!(OnLost, "a way to lose a target": Retarget, Coast, Destroy);
read_choice!(Overflow, "a way to overflow": DropNew, ReplaceOldest);
read_choice!(Physics, "a kind of physics": Rigid, Swept);
read_choice!(Shape, "a shape": Ball { radius }, Box { size }, Capsule { radius, length }, Hull, Mesh);
read_choice!(Space, "a space": World, Local);
read_choice!(Thrust, "a kind of thrust": Any, Forward);
read_record!(Flipbook, "a flipbook": columns, rows, fps);
read_record!(Trail, "a trail": seconds, width, color, texture, blend);

impl OneOrMany for Force {}

fn shared(fields: &mut Fields<'_, '_, '_>, system: &mut System) {
    set_fields!(fields, system => lifetime, gravity, drag, spin_drag, forces, spin, color, grow, trail);
    set_fields!(fields, system => restitution, friction, ignore, capacity, overflow);
}

impl Read for Sprite {
    fn read(reader: &mut Reader<'_>, node: &Node) -> Option<Self> {
        reader.record(node, "a sprite", |fields| {
            let mut sprite = Self::default();
            set_fields!(fields, sprite => size, aspect, rotation, texture, flipbook, blend, order, facing, soft);
            set_fields!(fields, sprite => space, collide);
            shared(fields, &mut sprite.system);
            sprite
        })
    }
}

impl Read for Body {
    fn read(reader: &mut Reader<'_>, node: &Node) -> Option<Self> {
        reader.record(node, "a body", |fields| {
            let mut body = Self::default();
            set_fields!(fields, body => physics, shape, model, sprite, visible, mass, layer, pierce, hits_own, guidance);
            shared(fields, &mut body.system);
            body
        })
    }
}

impl Read for Guidance {
    fn read(reader: &mut Reader<'_>, node: &Node) -> Option<Self> {
        reader.record(node, "guidance", |fields| {
            let mut guidance = Self::new(fields.need("goal").unwrap_or(Goal::Face));
            set_fields!(fields, guidance => target, range, lead, max_accel, max_speed, max_turn_accel, max_turn_rate);
            set_fields!(fields, guidance => thrust, reach, aligned, on_lost, flock, avoid);
            guidance
        })
    }
}

impl Read for Flock {
    fn read(reader: &mut Reader<'_>, node: &Node) -> Option<Self> {
        reader.record(node, "a flock", |fields| {
            let mut flock = Self::new(fields.need("radius").unwrap_or(1.0));
            set_fields!(fields, flock => separation, alignment, cohesion);
            flock
        })
    }
}
