//! The recent paths of particles, which ribbons are drawn along.

mod follow;
mod path;
mod rejoin;
mod saving;

use glam::{Vec3, Vec4};

pub(crate) use follow::{TrailSource, Turn};
use path::{Blade, PathWriter};
pub(crate) use path::{MOST_BEND, TrailPath};

use crate::collections::{Column, Slab, grow_gently};
use crate::math::{Canonical, Key, Site, look_along, prefetch, prefetch_whole};
use crate::program::{CompiledSystem, TrailStyle};
use crate::sim::emit::Newborn;
use crate::sim::plays::{ActionContext, Plays};

/// This tells the draw of a trail's seed from the others that follow from its particle's key.
const SEED_DRAW: u64 = 5;

/// How many trails ahead of a pass over them their memory is asked for.
const AHEAD: usize = 8;

fn seed_of(particle: Key) -> f32 {
    particle.with(SEED_DRAW).random().unit()
}

/// The trails of one system. Each holds its play and its carrier, and outlives its particle until
/// it has faded.
#[derive(Clone, Debug, Default)]
pub(crate) struct Trails {
    paths: Slab<TrailPath>,
    /// Each slot of `paths` has `stride` of these.
    points: Vec<Vec4>,
    /// One for each point if the trails are `Fixed`, and otherwise none.
    sides: Vec<Vec3>,
    stride: usize,
    blades: Column<Blade>,
    /// For each row of the system's store, the slot of its path.
    of_row: Column<Option<u32>>,
}

/// A trail as it is drawn.
#[derive(Clone, Copy)]
pub(crate) struct TrailView<'a> {
    pub path: &'a TrailPath,
    /// From the oldest to the newest, and never empty. See [`path`] for what they mean.
    pub points: &'a [Vec4],
    /// The particle's X at each point, or nothing unless the trail is `Fixed`.
    pub sides: &'a [Vec3],
}

impl Trails {
    pub fn len(&self) -> usize {
        self.paths.len()
    }

    pub fn is_empty(&self) -> bool {
        self.paths.len() == 0
    }

    /// Whether any particle may have one.
    pub fn are_attached(&self) -> bool {
        !self.of_row.is_unused()
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = TrailView<'_>> {
        let slots = (0..self.paths.end()).filter(|&slot| self.paths.holds(slot));
        slots.map(|slot| {
            self.prefetch_points(slot as usize + AHEAD);
            let path = &self.paths[slot];
            let first = slot as usize * self.stride;
            let used = first..first + usize::from(path.len);
            TrailView {
                path,
                points: &self.points[used.clone()],
                sides: self.sides.get(used).unwrap_or_default(),
            }
        })
    }

    /// Most trails use only the first few of their points, so those lie too far apart for the processor
    /// to foresee.
    #[inline(always)]
    fn prefetch_points(&self, slot: usize) {
        for point in [0, 4, 8] {
            prefetch(self.points.get(slot * self.stride + point));
        }
    }

    /// The same for the trail of a row, which may be in any slot.
    #[inline(always)]
    fn prefetch_row(&self, row: usize) {
        if let Some(slot) = *self.of_row.get(row) {
            prefetch_whole(Some(&self.paths[slot]));
            self.prefetch_points(slot as usize);
        }
    }

    #[inline(always)]
    fn writer<'a>(&'a mut self, slot: u32, style: &'a TrailStyle) -> PathWriter<'a> {
        let room = slot as usize * self.stride..(slot as usize + 1) * self.stride;
        PathWriter {
            path: &mut self.paths[slot],
            points: &mut self.points[room.clone()],
            sides: self.sides.get_mut(room).unwrap_or_default(),
            style,
        }
    }

    /// Gives every slot the room that `style` needs, which a reload may have changed.
    fn fit(&mut self, style: &TrailStyle) {
        let stride = style.shape.points;
        let len = self.paths.end() as usize * stride;
        if stride != self.stride {
            let points = std::mem::replace(&mut self.points, vec![Vec4::ZERO; len]);
            let sides = std::mem::take(&mut self.sides);
            self.sides
                .resize(if sides.is_empty() { 0 } else { len }, Vec3::X);
            for slot in 0..points.len() / self.stride.max(1) {
                let path = &mut self.paths[slot as u32];
                let end = slot * self.stride + usize::from(path.len);
                path.len = path.len.min(stride as u16);
                let old = end - usize::from(path.len)..end;
                let new = slot * stride..slot * stride + old.len();
                self.points[new.clone()].copy_from_slice(&points[old.clone()]);
                if !sides.is_empty() {
                    self.sides[new].copy_from_slice(&sides[old]);
                }
            }
            self.stride = stride;
        }
        grow_gently(&mut self.points, len);
        self.points.resize(len, Vec4::ZERO);
        let sides = if style.shape.is_fixed { len } else { 0 };
        grow_gently(&mut self.sides, sides);
        self.sides.resize(sides, Vec3::X);
    }

    /// Gives a newborn a trail, if its system has one.
    #[inline(always)]
    pub fn begin(
        &mut self,
        row: usize,
        newborn: &Newborn,
        context: &ActionContext,
        system: &CompiledSystem,
        plays: &mut Plays,
    ) {
        // Trails outlive their particles, so they need a bound of their own.
        if let Some(style) = &system.trail
            && self.paths.len() < 2 * system.capacity as usize + 64
        {
            let flies = newborn.velocity != Vec3::ZERO
                || system.forces.vary()
                || system.steady_accel(Vec3::NEG_Y) != Vec3::ZERO;
            let slot = self.add(newborn, flies, context, style, plays);
            self.of_row.set(row, Some(slot));
        }
    }

    /// `flies` says that the particle has a motion of its own.
    fn add(
        &mut self,
        newborn: &Newborn,
        flies: bool,
        context: &ActionContext,
        style: &TrailStyle,
        plays: &mut Plays,
    ) -> u32 {
        let carrier = context.anchor.filter(|_| style.shape.has_carriers);
        // One that only sits on its site would have no trail at all if the site took that along.
        let is_carried = carrier.is_some() && style.shape.carried.unwrap_or(flies);
        let frame = carrier.map_or(Site::default(), |id| {
            plays.anchors[id].site_at(context.time)
        });
        plays.hold(context.play);
        plays.anchors.hold(carrier);
        let slot = self.paths.insert(TrailPath {
            tint: newborn.tint,
            epoch: context.time,
            born: context.time,
            seed: seed_of(newborn.key),
            velocity: Vec3::ZERO,
            leaving: Vec3::ZERO,
            scale: newborn.scale,
            play: context.play,
            carrier,
            is_carried,
            len: 1,
            ended_at: f64::INFINITY,
        });
        self.fit(style);
        let first = slot as usize * self.stride;
        let own = frame.to_local(newborn.position);
        self.points[first] = if is_carried { own } else { newborn.position }.extend(0.0);
        if style.shape.is_fixed {
            let in_world = look_along(newborn.aim, context.site.rotation * Vec3::Y);
            let rotation = frame.rotation.inverse() * in_world;
            self.sides[first] = if is_carried { rotation } else { in_world } * Vec3::X;
            *self.blades.get_mut(slot as usize) = Blade {
                rotation,
                position: own,
                heading: Vec3::ZERO,
                flies,
            };
        }
        slot
    }

    /// Takes a particle's trail to where it bounced within a step, and makes a sharp corner there.
    #[inline]
    pub fn bounce(&mut self, row: usize, position: Vec3, time: f64, system: &CompiledSystem) {
        if let Some((slot, style)) = self.of_row.get(row).zip(system.trail.as_ref())
            && self.paths[slot].carrier.is_none()
        {
            let mut writer = self.writer(slot, style);
            writer.extend(position, writer.side(), time);
            writer.restart_at(position);
        }
    }

    /// Sets the alpha of a particle's trail, for the last time before it ends.
    pub fn fade(&mut self, row: usize, alpha: f32) {
        if let Some(slot) = *self.of_row.get(row) {
            self.paths[slot].tint.w = alpha;
        }
    }

    /// Detaches a particle's trail, which then fades from where the particle ended.
    #[inline]
    pub fn end(&mut self, row: usize, position: Vec3, time: f64, system: &CompiledSystem) {
        let Some(slot) = self.of_row.take(row) else {
            return;
        };
        self.paths[slot].ended_at = time;
        let Some(style) = &system.trail else { return };
        let mut writer = self.writer(slot, style);
        let position = if writer.path.carrier.is_some() {
            // Its site has yet to be followed through this step, so it goes on as in the last.
            let head = writer.head();
            head.truncate() + writer.path.velocity * (writer.own_time(time) - head.w)
        } else {
            position
        };
        writer.extend(position, writer.side(), time);
    }

    pub fn remove_rows(&mut self, rows: &[u32], len: usize) {
        self.of_row.remove_rows(rows, len);
    }

    pub fn mix_into(&self, key: Key) -> Key {
        let key = self.blades.stored().iter().fold(key, |key, blade| {
            key.with_floats(blade.rotation.to_array())
                .with_vectors([blade.position, blade.heading])
        });
        self.iter().fold(key, |key, trail| {
            key.with(trail.path.epoch.canonical_bits())
                .with_floats(trail.path.tint.to_array())
                .with_vectors([trail.path.velocity, trail.path.leaving])
                .with_floats(trail.points.iter().flat_map(Vec4::to_array))
                .with_vectors(trail.sides.iter().copied())
        })
    }

    pub fn shift(&mut self, by: Vec3) {
        for (slot, points) in self.points.chunks_mut(self.stride.max(1)).enumerate() {
            let path = &self.paths[slot as u32];
            if !path.is_carried {
                points.iter_mut().for_each(|point| *point += by.extend(0.0));
            }
            if let Some(blade) = self.blades.stored_mut().get_mut(slot)
                && path.carrier.is_none()
            {
                blade.position += by;
            }
        }
    }
}
