//! The ribbons of beams.

use glam::{Quat, Vec2, Vec3};

use super::{RibbonBuffers, RibbonRanges};
use crate::defs;
use crate::draw::{Camera, SpriteView};
use crate::math::{Aabb, Key};

use crate::sim::decoration::{Beams, FarEnd};

/// A joint strays by at most this share of the beam's length, so that a short one is no tangle.
const MOST_STRAY: f32 = 0.25;
/// How much of a joint's stray is handed on to the next, which gives a bolt long bends under its
/// short ones.
const WANDER: f32 = 0.5;
/// This tells the draw of a beam's seed from those of its jitter, which count up from 0.
const SEED_DRAW: u64 = u64::MAX;

impl RibbonBuffers {
    /// Adds the beams of a system as one batch.
    pub fn add_beams(
        &mut self,
        beams: &Beams,
        def: &defs::Beam,
        sprites: SpriteView<'_>,
        camera: &Camera,
    ) -> Option<(RibbonRanges, Aabb)> {
        self.begin_batch();
        let SpriteView {
            store,
            sprite,
            moment,
        } = sprites;
        let time = moment.clock.end - f64::from(moment.lag);
        let back = moment.lag / moment.clock.dt;
        for beam in beams.iter() {
            let Some(row) = store.row_of(beam.sprite).filter(|&row| store.is_alive(row)) else {
                continue;
            };
            let drawn = sprites.get(row);
            let start = drawn.position;
            let frame = store.carrier(row).map_or(Quat::IDENTITY, |id| {
                moment.anchors[id].site_at(time).rotation
            });
            let end = match beam.end {
                FarEnd::Nowhere => continue,
                FarEnd::Ahead([before, after]) => {
                    start + frame * beam.aim * (after + (before - after) * back)
                }
                FarEnd::At([before, after]) => after + (before - after) * back,
                FarEnd::On(anchor, point) => moment.anchors[anchor].site_at(time).to_world(point),
            };
            let jitter = def.jitter * beam.scale;
            if !camera.may_see(&Aabb::around(start, jitter + drawn.size / 2.0).swept(end - start)) {
                continue;
            }
            let first = self.vertices.len();
            let key = beam.key.with((drawn.age * def.refresh) as u64);
            self.add_spine([start, end], def.segments, jitter, key);
            self.finish_strip(camera, &[], |_| (drawn.color, drawn.size / 2.0));
            let seed = beam.key.with(SEED_DRAW).random().unit();
            self.add_states(
                first,
                &sprite.quad.material,
                (drawn.age.into(), Some(drawn.life)),
                seed,
            );
        }
        self.finish_batch()
    }

    fn add_spine(&mut self, [start, end]: [Vec3; 2], segments: u32, jitter: f32, key: Key) {
        let (direction, length) = (end - start).normalize_and_length();
        if length == 0.0 {
            return;
        }
        self.spine.push(start.extend(0.0));
        if jitter > 0.0 {
            let (u, v) = direction.any_orthonormal_pair();
            let reach = jitter.min(length * MOST_STRAY);
            let mut random = key.random();
            let mut stray = Vec2::ZERO;
            for joint in 1..segments {
                let along = joint as f32 / segments as f32;
                stray = (stray * WANDER + random.on_circle() * random.unit()).clamp_length_max(1.0);
                // It leaves each end gently, over the first and the last fifth.
                let by = stray * reach * (5.0 * along.min(1.0 - along)).min(1.0).sqrt();
                let point = start.lerp(end, along) + u * by.x + v * by.y;
                self.spine.push(point.extend(along));
            }
        }
        self.spine.push(end.extend(1.0));
    }
}
