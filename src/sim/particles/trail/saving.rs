//! Saves trails.

use glam::{Vec3, Vec4};

use super::path::Blade;
use super::{TrailPath, Trails};
use crate::program::CompiledSystem;
use crate::save::{self, require};
use crate::sim::plays::PlayId;
use crate::sim::saving::{Loaded, Persist, Reader, Writer, persist_fields};

persist_fields! {
    TrailPath as save::TrailPath {
        tint, epoch, born, seed, velocity, leaving, scale, play, carrier, is_carried, ended_at,
    }
    // It is how many points are saved with it.
    unsaved { len: 0 }
}
persist_fields! { Blade as save::Blade { rotation, position, heading, flies } }

impl Trails {
    /// How many trails it has room for.
    pub fn slots(&self) -> usize {
        self.paths.end() as usize
    }

    /// Their particles have so many `rows`.
    pub fn save(&self, rows: usize, writer: &mut Writer<'_>) -> save::Trails {
        let Self {
            paths,
            points,
            sides,
            stride,
            blades,
            of_row,
        } = self;
        save::Trails {
            trails: writer.slots(paths, |writer, slot| {
                let first = slot as usize * stride;
                let used = first..first + usize::from(paths[slot].len);
                save::Trail {
                    path: paths[slot].save(writer),
                    points: writer.all(&points[used.clone()]),
                    sides: writer.all(sides.get(used).unwrap_or_default()),
                }
            }),
            blades: writer.column(blades, self.slots()),
            of_row: writer.column(of_row, rows),
        }
    }

    /// Gives trails whose points are end to end, until they are [unpacked](Self::unpack).
    pub fn check(
        saved: save::Trails,
        system: &CompiledSystem,
        is_alive: impl Fn(usize) -> bool,
        reader: &mut Reader<'_>,
    ) -> Loaded<Self> {
        let mut own = Self::default();
        let Some(style) = system.trail.as_ref().filter(|_| !system.retired) else {
            return Ok(own);
        };
        let unused = TrailPath {
            tint: Vec4::ZERO,
            epoch: 0.0,
            born: 0.0,
            seed: 0.0,
            velocity: Vec3::ZERO,
            leaving: Vec3::ZERO,
            scale: 1.0,
            play: PlayId::default(),
            carrier: None,
            is_carried: false,
            len: 0,
            ended_at: 0.0,
        };
        own.paths = reader.slots(saved.trails, unused, |reader, _, saved| {
            let mut points: Vec<Vec4> = reader.load(saved.points)?;
            require(!points.is_empty(), "a trail has no points")?;
            for index in 1..points.len() {
                points[index].w = points[index].w.max(points[index - 1].w);
            }
            // An edit may have left it less room, which its newest points get.
            let kept = points.len().saturating_sub(style.shape.points)..points.len();
            if style.shape.is_fixed {
                let side = |index| {
                    saved
                        .sides
                        .get(index)
                        .map_or(Vec3::X, |&side| Vec3::from(side))
                };
                own.sides.extend(kept.clone().map(side));
            }
            own.points.extend_from_slice(&points[kept.clone()]);
            Ok(TrailPath {
                len: kept.len() as u16,
                ..reader.load(saved.path)?
            })
        })?;
        let slots = own.slots();
        reader.column(&mut own.blades, saved.blades, slots)?;

        // A trail is freed once it has ended, so it has ended just if no particle has it.
        let mut is_attached = vec![false; slots];
        let mut of_row = saved.of_row;
        for (row, entry) in of_row.iter_mut().enumerate() {
            *entry = entry.filter(|&slot| {
                is_alive(row)
                    && own.paths.holds(slot)
                    && own.paths[slot].ended_at == f64::INFINITY
                    && !std::mem::replace(&mut is_attached[slot as usize], true)
            });
        }
        for slot in (0..slots).filter(|&slot| !is_attached[slot]) {
            let ended_at = &mut own.paths[slot as u32].ended_at;
            *ended_at = ended_at.min(reader.clock.end);
        }
        let rows = of_row.iter().rposition(Option::is_some);
        of_row.truncate(rows.map_or(0, |last| last + 1));
        own.of_row.replace_stored(of_row);
        Ok(own)
    }

    /// Gives each trail its room.
    pub fn unpack(&mut self, system: &CompiledSystem) {
        let Some(style) = &system.trail else { return };
        let points = std::mem::take(&mut self.points);
        let sides = std::mem::take(&mut self.sides);
        self.stride = style.shape.points;
        self.fit(style);
        let mut start = 0;
        for slot in 0..self.slots() {
            let len = usize::from(self.paths[slot as u32].len);
            let room = slot * self.stride..slot * self.stride + len;
            self.points[room.clone()].copy_from_slice(&points[start..start + len]);
            if style.shape.is_fixed {
                self.sides[room].copy_from_slice(&sides[start..start + len]);
            }
            start += len;
        }
    }
}
