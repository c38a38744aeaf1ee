//! Moves `Local` sprites with the sites that carry them.

use std::mem::MaybeUninit;

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use glam::{Quat, Vec3, Vec4};

use super::{SpriteStore, VelocityAndLife};
use crate::math::{
    Clock, Group, LANES, Rotations, Site, Vectors, fours_of, store_fours, with_simd,
};
use crate::program::{ForceCentre, ForceCentres, SpriteSystemId};
use crate::sim::plays::{Anchor, AnchorId, Anchors};
use crate::workers::Workers;

const BLOCK: usize = 8192;

/// How each anchor has moved between two moments, worked out once for all that it carries.
#[derive(Debug, Default)]
pub(crate) struct CarrierMoves {
    is_built: bool,
    /// By the index of the anchor. Those past its end have not moved.
    moves: Vec<CarrierMove>,
    any_turns: bool,
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct CarrierMove {
    from: Vec4,
    to: Vec4,
    turn: Quat,
}

static STILL: CarrierMove = CarrierMove {
    from: Vec4::ZERO,
    to: Vec4::ZERO,
    turn: Quat::IDENTITY,
};

/// The move of a carrier in each lane.
pub(crate) struct Carriers<S: Simd> {
    from: Vectors<S>,
    to: Vectors<S>,
    /// `None` if none has turned.
    pub turn: Option<Rotations<S>>,
}

impl<S: Simd> Carriers<S> {
    #[inline(always)]
    pub fn point(&self, point: Vectors<S>) -> Vectors<S> {
        self.to + self.vector(point - self.from)
    }

    #[inline(always)]
    pub fn vector(&self, vector: Vectors<S>) -> Vectors<S> {
        match self.turn {
            Some(turn) => turn.rotate(vector),
            None => vector,
        }
    }
}

impl CarrierMoves {
    pub fn forget(&mut self) {
        self.is_built = false;
    }

    /// Notes the two sites that `ends` gives for each anchor that has moved in this step, unless it
    /// has done so since it last forgot.
    pub fn build(&mut self, anchors: &Anchors, clock: &Clock, ends: impl Fn(&Anchor) -> [Site; 2]) {
        if std::mem::replace(&mut self.is_built, true) {
            return;
        }
        self.moves.clear();
        self.any_turns = false;
        for (id, anchor) in anchors
            .iter()
            .filter(|entry| entry.1.moved_in == clock.step)
        {
            let [from, to] = ends(anchor);
            let turn = turn_of(&from, &to);
            if from.position != to.position || turn != Quat::IDENTITY {
                self.moves.resize(id.index(), STILL);
                self.moves.push(CarrierMove {
                    from: from.position.extend(0.0),
                    to: to.position.extend(0.0),
                    turn,
                });
                self.any_turns |= turn != Quat::IDENTITY;
            }
        }
    }

    pub fn any_turns(&self) -> bool {
        self.any_turns
    }

    pub fn are_none(&self) -> bool {
        self.moves.is_empty()
    }

    #[inline(always)]
    pub fn of<S: Simd>(&self, simd: S, ids: &[Option<AnchorId>; LANES]) -> Carriers<S> {
        let moves: [&CarrierMove; LANES] = std::array::from_fn(|lane| {
            self.moves
                .get(ids[lane].map_or(usize::MAX, AnchorId::index))
                .unwrap_or(&STILL)
        });
        Carriers {
            from: fours_of(simd, moves, 0).0,
            to: fours_of(simd, moves, 4).0,
            turn: if self.any_turns {
                Some(Rotations::new(fours_of(simd, moves, 8)))
            } else {
                None
            },
        }
    }
}

/// The positions, velocities, force centres and orientations of a block. The last two may be empty.
type CarriedColumns<'a> = (
    (&'a mut [Vec4], &'a mut [VelocityAndLife]),
    (&'a mut [ForceCentre], &'a mut [Quat]),
);

#[inline(always)]
fn carry_block<S: Simd>(
    simd: S,
    moves: &CarrierMoves,
    carriers: &[Option<AnchorId>],
    ((positions, velocities), (centres, orientations)): CarriedColumns<'_>,
) {
    for first in (0..positions.len()).step_by(LANES) {
        let group = Group(first);
        let carriers = moves.of(
            simd,
            group.values((carriers, &None), &mut MaybeUninit::uninit()),
        );
        let (position, size) = group.fours(simd, (positions, &Vec4::ZERO));
        store_fours(&mut positions[first..], 0, (carriers.point(position), size));
        if first < centres.len() {
            let old = ForceCentres::load(simd, group, (centres, &ForceCentre::default()));
            let position = carriers.point(old.position);
            let direction = carriers.vector(old.direction);
            // One step of Newton's method keeps rounding from changing its length.
            let Vectors { x, y, z } = direction * (1.5 - direction.length_squared() * 0.5);
            store_fours(&mut centres[first..], 0, (position, x));
            store_fours(
                &mut centres[first..],
                2,
                (
                    Vectors {
                        x: position.z,
                        y: x,
                        z: y,
                    },
                    z,
                ),
            );
        }
        let Some(turn) = carriers.turn else { continue };
        let (velocity, life) = group.fours(simd, (velocities, &VelocityAndLife::default()));
        store_fours(&mut velocities[first..], 0, (turn.rotate(velocity), life));
        if first < orientations.len() {
            let old = Rotations::new(group.fours(simd, (orientations, &Quat::IDENTITY)));
            let Rotations { xyz, w } = (turn * old).renormalized();
            store_fours(&mut orientations[first..], 0, (xyz, w));
        }
    }
}

/// The `Local` sprites of each anchor, so that a teleport need not look at those of other effects.
/// It is built by the first teleport after a step.
#[derive(Debug, Default)]
pub(crate) struct CarriedSprites {
    is_built: bool,
    /// For each anchor, the first link of its list.
    heads: Vec<Option<u32>>,
    links: Vec<CarriedLink>,
}

#[derive(Clone, Copy, Debug)]
struct CarriedLink {
    system: SpriteSystemId,
    row: u32,
    next: Option<u32>,
}

impl CarriedSprites {
    /// Call it when sprites may have been born or removed.
    pub fn forget(&mut self) {
        self.is_built = false;
    }

    pub fn build<'a>(&mut self, stores: impl Iterator<Item = (SpriteSystemId, &'a SpriteStore)>) {
        if std::mem::replace(&mut self.is_built, true) {
            return;
        }
        self.heads.clear();
        self.links.clear();
        for (system, store) in stores {
            for (carrier, row) in store.carrier.stored().iter().zip(0..) {
                let Some(anchor) = carrier.map(AnchorId::index) else {
                    continue;
                };
                self.heads.resize(self.heads.len().max(anchor + 1), None);
                let next = self.heads[anchor].replace(self.links.len() as u32);
                self.links.push(CarriedLink { system, row, next });
            }
        }
    }

    /// The system and row of each sprite that `anchor` carries.
    pub fn of(&self, anchor: AnchorId) -> impl Iterator<Item = (SpriteSystemId, usize)> {
        debug_assert!(self.is_built);
        let link = |index: Option<u32>| index.map(|index| self.links[index as usize]);
        let first = link(self.heads.get(anchor.index()).copied().flatten());
        std::iter::successors(first, move |last| link(last.next))
            .map(|link| (link.system, link.row as usize))
    }
}

impl SpriteStore {
    /// Moves and turns `Local` sprites as their sites did in this step.
    pub(super) fn carry_local(
        &mut self,
        anchors: &Anchors,
        clock: &Clock,
        moves: &mut CarrierMoves,
        workers: &Workers,
    ) {
        if self.carrier.is_unused() {
            return;
        }
        moves.build(anchors, clock, |anchor| [anchor.from.0, anchor.to.0]);
        if moves.are_none() {
            return;
        }
        let carriers = self.carrier.stored();
        let columns = (
            (&mut self.positions[..], &mut self.velocities[..]),
            (
                self.common.force_centre.stored_mut(),
                self.orientation.stored_mut(),
            ),
        );
        // A list of `()` takes no memory.
        let mut outputs: Vec<()> = Vec::new();
        workers.each_block(
            (columns, self.old.min(carriers.len())),
            BLOCK,
            &mut outputs,
            |first, columns, ()| {
                with_simd!(simd => carry_block(simd, moves, &carriers[first..], columns));
            },
        );
        // Each newborn has been carried only since its own birth.
        for row in self.old..self.carrier.stored().len() {
            if let Some([from, to]) = self.carrier_path(row, anchors, clock) {
                self.carry(row, &from, &to);
            }
        }
    }

    /// The site that carries a `Local` sprite.
    pub fn carrier(&self, row: usize) -> Option<AnchorId> {
        *self.carrier.get(row)
    }

    /// Where that site was as the sprite's part of this step began and ended, if it has moved.
    fn carrier_path(&self, row: usize, anchors: &Anchors, clock: &Clock) -> Option<[Site; 2]> {
        let anchor = self
            .carrier(row)
            .map(|id| &anchors[id])
            .filter(|anchor| anchor.moved_in == clock.step)?;
        Some([
            anchor.site_at(clock.end - f64::from(self.age(row))),
            anchor.to.0,
        ])
    }

    /// A sprite's site as it will be once it has been [carried](Self::carry_local).
    pub fn carried_site(&self, row: usize, up: Vec3, anchors: &Anchors, clock: &Clock) -> Site {
        let own = self.site(row, up);
        self.carrier_path(row, anchors, clock)
            .map_or(own, |[from, to]| {
                let turn = turn_of(&from, &to);
                let position = to.position + turn * (own.position - from.position);
                Site::at(position)
                    .rotated(turn * own.rotation)
                    .moving(turn * own.velocity)
            })
    }

    /// Moves and turns a sprite as a site that goes from one place to another.
    pub fn carry(&mut self, row: usize, from: &Site, to: &Site) {
        let turn = turn_of(from, to);
        let carried = |point: Vec3| to.position + turn * (point - from.position);
        let (position, velocity) = self.motion(row, 0.0);
        self.set_motion(row, (carried(position), turn * velocity));
        if let Some(centre) = self.common.force_centre.stored_mut().get_mut(row) {
            (centre.position, centre.direction) =
                (carried(centre.position), turn * centre.direction);
        }
        if turn != Quat::IDENTITY && row < self.orientation.stored().len() {
            let orientation = self.orientation.get_mut(row);
            *orientation = (turn * *orientation).normalize();
        }
    }
}

fn turn_of(from: &Site, to: &Site) -> Quat {
    if from.rotation == to.rotation {
        Quat::IDENTITY
    } else {
        (to.rotation * from.rotation.inverse()).normalize()
    }
}
