//! Turns sprites into instances.

use glam::{Vec3, Vec3A, Vec4};
use multiversion::multiversion;

use super::SpriteStore;
use crate::chain::Anchors;
use crate::defs::Facing;
use crate::draw::SpriteInstance;
use crate::program::{SpriteLook, SpriteSystem};
use crate::types::{Box3, Clock, Flight, Look, Workers};

const BLOCK: usize = 8192;
/// The sprites whose lives and curve pieces are worked out together, on the stack.
const GROUP: usize = 128;

/// The moment that is drawn.
#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    /// Seconds before the end of the last step.
    pub lag: f32,
    pub clock: &'a Clock,
    pub anchors: &'a Anchors,
}

pub(crate) fn packed_axis(unit: Vec3) -> [i16; 3] {
    (unit * 32_767.0).to_array().map(|part| part as i16)
}

/// Applies what a quad takes from its particle's age and velocity: its frame, and its stretch.
#[inline]
pub(crate) fn shape_quad(instance: &mut SpriteInstance, quad: &SpriteLook, age: f32, life: f32, velocity: Vec3) {
    let frames = quad.flipbook.columns * quad.flipbook.rows;
    if frames > 1 {
        let once = || ((life * frames as f32) as u32).min(frames - 1);
        instance.frame = quad.flipbook.fps.map_or_else(once, |fps| (age * fps) as u32 % frames) as u16;
    }
    if let Facing::Velocity { stretch } = quad.facing {
        let (along, speed) = velocity.normalize_and_length();
        instance.axis = packed_axis(if speed > 0.0 { along } else { Vec3::Y });
        instance.size[1] += speed * stretch;
    }
}

impl SpriteStore {
    /// Fills `out`, which has a place for each row, and returns a box that holds them all.
    pub fn write_instances(
        &self,
        sprite: &SpriteSystem,
        view: View<'_>,
        out: &mut [SpriteInstance],
        workers: &Workers,
        notes: &mut Vec<Box3>,
    ) -> Box3 {
        let blocks = workers.each_block((out, self.len()), BLOCK, notes, |first, out, bounds| {
            let groups = out.chunks_mut(GROUP).zip((first..).step_by(GROUP));
            *bounds =
                groups.fold(Box3::EMPTY, |all, (out, first)| all.union(self.write_group(first, sprite, view, out)));
        });
        blocks.iter().fold(Box3::EMPTY, |all, bounds| all.union(*bounds))
    }

    /// One sprite, as it is drawn at the end of the step.
    pub fn instance(&self, row: usize, sprite: &SpriteSystem, view: View<'_>) -> SpriteInstance {
        let mut out = [bytemuck::Zeroable::zeroed()];
        self.write_group(row, sprite, view, &mut out);
        out[0]
    }

    /// Degrees a second.
    pub fn spin(&self, row: usize, sprite: &SpriteSystem) -> f32 {
        self.turn.get(row)[1].to_degrees() * Flight::new(sprite.system.spin_drag, self.age[row]).decay
    }

    fn write_group(&self, first: usize, sprite: &SpriteSystem, view: View<'_>, out: &mut [SpriteInstance]) -> Box3 {
        let (rows, quad) = (first..first + out.len(), &sprite.quad);
        let plain = Plain {
            position: self.position.each_ref().map(|column| &column[rows.clone()]),
            velocity: self.velocity.each_ref().map(|column| &column[rows.clone()]),
            age: &self.age[rows.clone()],
            pace: &self.pace[rows.clone()],
            size: &self.size[rows.clone()],
        };
        let bounds = write_plain(&plain, &sprite.system.look, view.lag, out);

        // Each pass is over instances that are still in the cache, and runs only for a system that needs it.
        let age = |row: usize| (self.age[row] - view.lag).max(0.0);
        let mut each = |change: &dyn Fn(usize, &mut SpriteInstance)| {
            rows.clone().zip(&mut *out).for_each(|(row, out)| change(row, out))
        };
        if !self.turn.is_unused() {
            each(&|row, out| {
                let [start, spin] = *self.turn.get(row);
                out.rotation = start + spin * Flight::new(sprite.system.spin_drag, age(row)).glide;
            });
        }
        if !self.heritage.tint.is_unused() {
            each(&|row, out| out.color = (Vec4::from(out.color) * *self.heritage.tint.get(row)).into());
        }
        if quad.facing == Facing::Fixed {
            // Sprites from before a reload that made them `Fixed` have no normal, and lie flat.
            each(&|row, out| {
                out.axis =
                    Some(*self.normal.get(row)).filter(|normal| *normal != [0; 3]).unwrap_or(packed_axis(Vec3::Y))
            });
        }
        let stretched = matches!(quad.facing, Facing::Velocity { .. });
        if !self.aspect.is_unused() {
            each(&|row, out| out.size[0] *= self.aspect.get(row));
        }
        if stretched || quad.flipbook.columns * quad.flipbook.rows > 1 {
            each(&|row, out| shape_quad(out, quad, age(row), age(row) * self.pace[row], self.velocity(row)));
        }
        let carried = view.lag > 0.0 && !self.frame.is_unused();
        if carried {
            each(&|row, out| {
                if let Some(anchor) =
                    self.frame.get(row).map(|id| &view.anchors[id]).filter(|anchor| anchor.moved_in == view.clock.step)
                {
                    let (now, then) = (anchor.to.0, anchor.site_at(view.clock.end - f64::from(view.lag)));
                    let local = now.rotation.inverse() * (Vec3::from(out.position) - now.position);
                    out.position = (then.position + then.rotation * local).into();
                }
            });
        }
        if stretched || carried || !self.aspect.is_unused() {
            out.iter().fold(Box3::EMPTY, |all, quad| all.union(quad.bounds()))
        } else {
            bounds
        }
    }
}

/// The columns that every sprite has, for one group.
struct Plain<'a> {
    position: [&'a [f32]; 3],
    velocity: [&'a [f32]; 3],
    age: &'a [f32],
    pace: &'a [f32],
    size: &'a [f32],
}

#[multiversion(targets("x86_64+avx2"))]
fn write_plain(columns: &Plain<'_>, look: &Look, lag: f32, out: &mut [SpriteInstance]) -> Box3 {
    let count = out.len().min(GROUP);
    let (age, pace, size) = (&columns.age[..count], &columns.pace[..count], &columns.size[..count]);
    let (mut life, mut piece) = ([0.0_f32; GROUP], [0_u32; GROUP]);
    for i in 0..count {
        let share = (age[i] - lag) * pace[i];
        life[i] = if share > 1.0 {
            1.0
        } else if share > 0.0 {
            share
        } else {
            0.0
        };
    }
    let pieces = look.pieces();
    for later in &pieces[1..] {
        piece.iter_mut().zip(&life).for_each(|(piece, life)| *piece += u32::from(*life >= later.start));
    }
    let mut lagged = [[0.0_f32; GROUP]; 3];
    let [x, y, z] = if lag > 0.0 {
        for ((lagged, position), velocity) in lagged.iter_mut().zip(columns.position).zip(columns.velocity) {
            let (position, velocity) = (&position[..count], &velocity[..count]);
            (0..count)
                .for_each(|i| lagged[i] = position[i] - velocity[i] * if age[i] < lag { age[i].max(0.0) } else { lag });
        }
        [&lagged[0][..count], &lagged[1][..count], &lagged[2][..count]]
    } else {
        [&columns.position[0][..count], &columns.position[1][..count], &columns.position[2][..count]]
    };
    let (mut low, mut high) = (Vec4::INFINITY, Vec4::NEG_INFINITY);
    for i in 0..count {
        let (color, grow) = pieces[piece[i] as usize].at(life[i]);
        let side = size[i] * grow;
        out[i] = SpriteInstance {
            position: [x[i], y[i], z[i]],
            rotation: 0.0,
            size: [side; 2],
            axis: [0; 3],
            frame: 0,
            color: color.into(),
        };
        let extent = Vec4::new(x[i], y[i], z[i], size[i]);
        (low, high) = (low.min(extent), high.max(extent));
    }
    Box3 { min: Vec3A::from_vec4(low), max: Vec3A::from_vec4(high) }
        .padded(high.w * look.largest * std::f32::consts::FRAC_1_SQRT_2)
}

impl SpriteInstance {
    /// A box that holds it however it is turned.
    #[inline]
    pub(crate) fn bounds(&self) -> Box3 {
        Box3::around(self.position, glam::Vec2::from(self.size).length() / 2.0)
    }
}
