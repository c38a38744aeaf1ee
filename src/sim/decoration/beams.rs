//! The far ends of beams. A beam's near end is its sprite, which moves as any other does.

use glam::{Quat, Vec3};

use super::DecorationRules;
use crate::collections::{Column, LazyTree};
use crate::collision::{FilterData, Hittable, Response, Segment};
use crate::defs::{self, BeamEnd};
use crate::math::Key;
use crate::program::{PerBodySystem, SpriteRef, SpriteSystemId};
use crate::sim::SegmentSearch;
use crate::sim::emit::Newborn;
use crate::sim::plays::{ActionContext, AnchorId, Anchors, Renumbering};
use crate::sim::steering::TargetFinder;

/// An end that moves further than this many times the nearer of its two lengths in one step has
/// slipped off an edge, and is not drawn on the way between.
const MOST_SLIDE: f32 = 0.25;

/// Where a beam ends, as of the last two steps.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum FarEnd {
    /// It has no target, or no source.
    Nowhere,
    /// So many metres along `aim`, before and after the step.
    Ahead([f32; 2]),
    /// At a point of the world, before and after the step.
    At([Vec3; 2]),
    /// At a point in the frame of an anchor.
    On(AnchorId, Vec3),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Beam {
    pub sprite: SpriteRef,
    /// What its jitter follows from.
    pub key: Key,
    pub scale: f32,
    /// The unit direction that it was sent in, in the frame of what carries its sprite.
    pub aim: Vec3,
    pub end: FarEnd,
    /// Where it ends after the last step.
    pub tip: Vec3,
    /// The site whose end or target it follows, which it holds.
    pub(super) anchor: Option<AnchorId>,
    /// The fingerprint of the particle that spawned it, which it passes through.
    pub(super) parent: u32,
    /// The target of a guided body that it cannot follow.
    pub(super) target: Option<Vec3>,
}

/// The beams of one system, by the slots of their sprites.
#[derive(Clone, Debug, Default)]
pub(crate) struct Beams(pub(super) Column<Option<Beam>>);

impl Beams {
    pub fn iter(&self) -> impl Iterator<Item = &Beam> {
        self.0.stored().iter().flatten()
    }

    pub fn of(&self, sprite: SpriteRef) -> Option<&Beam> {
        let beam = self.0.get(sprite.slot as usize).as_ref();
        beam.filter(|beam| beam.sprite == sprite)
    }

    fn remove(&mut self, slot: usize, anchors: &mut Anchors) {
        anchors.release(self.0.take(slot).and_then(|beam| beam.anchor));
    }

    pub fn renumber(&mut self, ids: &Renumbering<'_>) {
        for beam in self.0.stored_mut().iter_mut().flatten() {
            beam.anchor.iter_mut().for_each(|id| ids.anchor(id));
            if let FarEnd::On(id, _) = &mut beam.end {
                ids.anchor(id);
            }
        }
    }

    pub fn shift(&mut self, by: Vec3) {
        for beam in self.0.stored_mut().iter_mut().flatten() {
            beam.tip += by;
            beam.target.iter_mut().for_each(|target| *target += by);
            if let FarEnd::At(points) = &mut beam.end {
                points.iter_mut().for_each(|point| *point += by);
            }
        }
    }

    pub fn mix_into(&self, key: Key) -> Key {
        self.iter().fold(key, |key, beam| {
            key.with(beam.key.0).with_vectors([beam.aim, beam.tip])
        })
    }
}

/// The bodies that beams may end on. Gameplay's own trees are left alone, since when those are built
/// decides what its searches cost.
#[derive(Debug, Default)]
pub(super) struct BeamScratch {
    bodies: PerBodySystem<LazyTree<u32>>,
    slots: Vec<u32>,
}

impl DecorationRules<'_> {
    /// Gives a newborn of a system of beams its far end.
    pub(super) fn begin_beam(
        &mut self,
        sprite: SpriteRef,
        def: &defs::Beam,
        newborn: &Newborn,
        context: &ActionContext,
    ) {
        let (anchor, end) = match def.to {
            BeamEnd::Hit => (None, FarEnd::Nowhere),
            BeamEnd::Target => {
                self.env.plays.anchors.hold(context.anchor);
                (context.anchor, FarEnd::Nowhere)
            }
            BeamEnd::Source => self.source_of(context),
        };
        let anchors = &mut self.env.plays.anchors;
        let carrier = context
            .anchor
            .filter(|_| self.env.program.sprites[sprite.system].local);
        let frame = carrier.map_or(Quat::IDENTITY, |id| {
            anchors[id].site_at(context.time).rotation
        });
        let beams = &mut self.state.beams[sprite.system];
        beams.remove(sprite.slot as usize, anchors);
        *beams.0.get_mut(sprite.slot as usize) = Some(Beam {
            sprite,
            key: newborn.key,
            scale: newborn.scale,
            aim: frame.inverse() * newborn.aim,
            end,
            tip: newborn.position,
            anchor,
            parent: context.parent,
            target: context.target.filter(|_| anchor.is_none()),
        });
    }

    /// The end at where the search began, and an anchor for it to hold.
    fn source_of(&mut self, context: &ActionContext) -> (Option<AnchorId>, FarEnd) {
        let Some(source) = context.source else {
            return (None, FarEnd::Nowhere);
        };
        if let Some(anchor) = source.anchor {
            self.env.plays.anchors.hold(Some(anchor));
            return (Some(anchor), FarEnd::On(anchor, Vec3::ZERO));
        }
        match source
            .thing
            .and_then(|thing| self.anchor_on(thing, None, context))
        {
            Some((anchor, found)) => (
                Some(anchor),
                FarEnd::On(anchor, found.to_local(source.position)),
            ),
            None => (None, FarEnd::At([source.position; 2])),
        }
    }

    /// Finds the far end of each beam, once all else has moved.
    pub(super) fn aim_beams(&mut self, scratch: &mut BeamScratch) {
        let systems = self.env.program.bodies.len();
        scratch.bodies.resize_with(systems, Default::default);
        for system in self.gameplay.bodies.active.iter() {
            scratch.bodies[system].forget();
        }
        let mut cursor = None;
        while let Some(system) = self.state.active_sprites.advance(&mut cursor) {
            let def = self.env.program.sprites[system].beam;

            for slot in 0..self.state.beams[system].0.stored().len() {
                let Some(beam) = *self.state.beams[system].0.get(slot) else {
                    continue;
                };
                match self.state.row_of(beam.sprite).zip(def) {
                    Some((row, def)) => {
                        let aimed = self.aimed((system, row), beam, &def, scratch);
                        self.state.beams[system].0.set(slot, Some(aimed));
                    }
                    None => self.state.beams[system].remove(slot, &mut self.env.plays.anchors),
                }
            }
        }
    }

    fn aimed(
        &self,
        (system, row): (SpriteSystemId, usize),
        beam: Beam,
        def: &defs::Beam,
        scratch: &mut BeamScratch,
    ) -> Beam {
        let view = self.gameplay.world_view(&self.env);
        let anchors = &view.plays.anchors;
        let store = &self.state.sprites[system];
        let play = &view.plays[store.play(row)];
        let start = store
            .carried_site(row, view.program.host.up, anchors, view.clock)
            .position;
        let frame = store
            .carrier(row)
            .map_or(Quat::IDENTITY, |id| anchors[id].to.0.rotation);
        let direction = frame * beam.aim;
        let end = match def.to {
            BeamEnd::Hit => {
                let own = FilterData {
                    owner: play.owner,
                    team: play.team,
                    parent: beam.parent,
                    ignore: &view.program.sprites[system].system.ignore,
                    ..FilterData::NOBODY
                };
                let length = self.reach(
                    Segment {
                        start,
                        direction,
                        length: def.range * beam.scale,
                    },
                    &own,
                    scratch,
                );
                let before = match beam.end {
                    FarEnd::Ahead([_, last])
                        if (last - length).abs() <= MOST_SLIDE * last.min(length) =>
                    {
                        last
                    }
                    _ => length,
                };
                FarEnd::Ahead([before, length])
            }
            BeamEnd::Target => {
                let finder = TargetFinder {
                    view,
                    host: self.gameplay.targets,
                };
                let of_play =
                    || finder.locate(play.target?, view.clock.end, &self.gameplay.bodies.stores);
                let of_body = beam.anchor.map_or(beam.target, |id| anchors[id].target);
                match (of_body, beam.end) {
                    (Some(now), FarEnd::At([_, last])) => FarEnd::At([last, now]),
                    (Some(now), _) => FarEnd::At([now; 2]),
                    // Going back along its velocity leaves no sweep when the target is changed.
                    (None, _) => of_play().map_or(FarEnd::Nowhere, |(now, velocity)| {
                        FarEnd::At([now - velocity * view.clock.dt, now])
                    }),
                }
            }
            BeamEnd::Source => beam.end,
        };
        let tip = match end {
            FarEnd::Nowhere => start,
            FarEnd::Ahead([_, length]) => start + direction * length,
            FarEnd::At([_, point]) => point,
            FarEnd::On(anchor, point) => anchors[anchor].to.0.to_world(point),
        };
        Beam { end, tip, ..beam }
    }

    /// How much of a segment is clear, as a `Ray` would find it.
    fn reach(&self, segment: Segment, own: &FilterData<'_>, scratch: &mut BeamScratch) -> f32 {
        let view = self.gameplay.world_view(&self.env);
        let search = SegmentSearch {
            view,
            bodies: self.gameplay.bodies,
            time: view.clock.end,
            segment,
            respond: |_: Hittable, other: &FilterData<'_>| match own.response(other) {
                Response::Block => Response::Block,
                Response::Overlap | Response::Ignore => Response::Ignore,
            },
        };
        let first = search.first_solid_among(|system, test, visit| {
            let store = &self.gameplay.bodies.stores[system];
            let box_of = |slot| store.path_bounds(slot as usize, &view.program.bodies[system]);
            scratch.bodies[system].find_by(&test, 0..store.end as u32, box_of, &mut scratch.slots);
            scratch.slots.iter().for_each(|&slot| visit(slot as usize));
        });
        first.map_or(segment.length, |crossing| crossing.distance)
    }
}
