//! The inner loop of drawing: the instances of sprites that use no optional column.

use bytemuck::Zeroable;
use glam::{BVec4A, Vec4};

use super::SpriteInstance;
use crate::math::{Flight, prefetch};
use crate::program::{CURVE_SAMPLES, CurveSample};
use crate::sim::sprites::{Ballistic, VelocityAndPlay};

/// The sprites whose flights are worked out together, on the stack.
const GROUP: usize = 64;
/// How many groups ahead memory is asked for, so that fetching overlaps the sums.
const AHEAD: usize = 2;

/// The columns that every sprite has, for one block.
pub(super) struct PlainColumns<'a> {
    pub positions: &'a [Vec4],
    pub velocities: &'a [VelocityAndPlay],
    pub born: &'a [f32],
    pub inverse_lifetime: &'a [f32],
}

/// What all the sprites of a system are drawn with.
pub(super) struct PlainParameters<'a> {
    pub ballistic: Option<Ballistic>,
    /// On the clock of `born`, and `lag` seconds before the end of the step.
    pub now: f32,
    pub lag: f32,
    pub samples: &'a [CurveSample; CURVE_SAMPLES],
}

#[derive(Clone, Copy)]
struct PlainGroup<'a> {
    positions: &'a [Vec4; GROUP],
    velocities: &'a [VelocityAndPlay; GROUP],
    born: &'a [f32; GROUP],
    inverse_lifetime: &'a [f32; GROUP],
}

/// Returns the least and the greatest of their positions and sizes at birth.
#[inline(always)]
pub(super) fn write(
    columns: &PlainColumns<'_>,
    parameters: &PlainParameters<'_>,
    out: &mut [SpriteInstance],
) -> [Vec4; 2] {
    let mut extent = [Vec4::INFINITY, Vec4::NEG_INFINITY];
    let (whole, rest) = out.as_chunks_mut::<GROUP>();
    let positions = columns.positions.as_chunks();
    let velocities = columns.velocities.as_chunks();
    let born = columns.born.as_chunks();
    let inverse_lifetime = columns.inverse_lifetime.as_chunks();
    let group = |index: usize| PlainGroup {
        positions: &positions.0[index],
        velocities: &velocities.0[index],
        born: &born.0[index],
        inverse_lifetime: &inverse_lifetime.0[index],
    };
    let idle = [SpriteInstance::zeroed(); GROUP];
    for index in 0..whole.len() {
        let ahead = (index + AHEAD).min(whole.len() - 1);
        let (now, later) = whole.split_at_mut(index + 1);
        write_group(
            group(index),
            (group(ahead), later.get(AHEAD - 1).unwrap_or(&idle)),
            parameters,
            &mut now[index],
            &mut extent,
        );
    }
    if !rest.is_empty() {
        let last = PlainGroup {
            positions: &padded(positions.1),
            velocities: &padded(velocities.1),
            born: &padded(born.1),
            inverse_lifetime: &padded(inverse_lifetime.1),
        };
        let mut all = idle;
        write_group(last, (last, &idle), parameters, &mut all, &mut extent);
        rest.copy_from_slice(&all[..rest.len()]);
    }
    extent
}

/// A short group made whole by repeating its last value, which leaves its extent as it is.
fn padded<T: Copy>(values: &[T]) -> [T; GROUP] {
    std::array::from_fn(|index| values[index.min(values.len() - 1)])
}

#[inline(always)]
fn write_group(
    group: PlainGroup<'_>,
    ahead: (PlainGroup<'_>, &[SpriteInstance; GROUP]),
    parameters: &PlainParameters<'_>,
    out: &mut [SpriteInstance; GROUP],
    extent: &mut [Vec4; 2],
) {
    let &PlainParameters {
        ballistic,
        now,
        lag,
        samples,
    } = parameters;
    let (accel, drag) = ballistic.map_or((Vec4::ZERO, 0.0), |flight| {
        (flight.accel.extend(0.0), flight.drag)
    });
    let (mut age, mut glide, mut fall, mut sample) =
        ([0.0; GROUP], [0.0; GROUP], [0.0; GROUP], [0; GROUP]);
    for i in 0..GROUP {
        age[i] = if now - group.born[i] > 0.0 {
            now - group.born[i]
        } else {
            0.0
        };
        let life = if age[i] * group.inverse_lifetime[i] < 1.0 {
            age[i] * group.inverse_lifetime[i]
        } else {
            1.0
        };
        // Adding 2²³ leaves the nearest whole number in the low bits.
        sample[i] = (life * (CURVE_SAMPLES - 1) as f32 + 8_388_608.0).to_bits();
    }
    if ballistic.is_none() {
        // It is stored as it is at the end of the step, and goes back along its velocity, as far as
        // its birth.
        (0..GROUP).for_each(|i| glide[i] = age[i] - (now + lag - group.born[i]));
    } else if drag >= 0.1 {
        for i in 0..GROUP {
            Flight {
                glide: glide[i],
                fall: fall[i],
                ..
            } = Flight::closed(drag, age[i]);
        }
    } else if drag == 0.0 {
        (0..GROUP).for_each(|i| (glide[i], fall[i]) = (age[i], age[i] * age[i] / 2.0));
    } else {
        (0..GROUP).for_each(|i| {
            Flight {
                glide: glide[i],
                fall: fall[i],
                ..
            } = Flight::new(drag, age[i])
        });
    }
    for first in (0..GROUP).step_by(4) {
        prefetch(ahead.0.positions.get(first));
        prefetch(ahead.0.velocities.get(first));
        prefetch(if first % 8 == 0 {
            ahead.0.born.get(first)
        } else {
            ahead.0.inverse_lifetime.get(first)
        });
        prefetch(ahead.1.get(first));
        prefetch(ahead.1.get(first + 2));
        let mut moved = [Vec4::ZERO; 4];
        for (moved, i) in moved.iter_mut().zip(first..) {
            let velocity = Vec4::select(
                BVec4A::new(true, true, true, false),
                bytemuck::cast(group.velocities[i]),
                Vec4::ZERO,
            );
            let sample = &samples[sample[i] as usize % CURVE_SAMPLES];
            *moved = group.positions[i] + velocity * glide[i] + accel * fall[i];
            // One store for the position and the size.
            let sized = *moved
                * Vec4::select(
                    BVec4A::new(true, true, true, false),
                    Vec4::ONE,
                    Vec4::splat(sample.size),
                );
            sized.write_to_slice(bytemuck::cast_mut::<_, [f32; 6]>(&mut out[i]));
            out[i].color = sample.color;
        }
        let [a, b, c, d] = moved;
        *extent = [
            extent[0].min(a.min(b).min(c.min(d))),
            extent[1].max(a.max(b).max(c.max(d))),
        ];
    }
}
