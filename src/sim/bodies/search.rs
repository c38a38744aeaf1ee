//! Finds the first thing that happens to a body along one leg of its path.

use glam::Vec3;
use rapier3d::prelude::ColliderHandle;

use super::sweeper::{SweepOutput, Sweeper};
use super::{Contact, Impact, Outcome, flag, push_within_plane};
use crate::collision::{
    CastHit, CastShape, HIGHEST_SEAM, Leg, Obstacle, Overlap, SKIN, Separation, TOUCH_GAP,
};
use crate::math::{Canonical, Untied};

/// A body that passes through more things than this along one leg proposes them all together. To
/// search again after each would take time as the square of their number.
const MOST_SINGLE_PASSES: usize = 8;
/// Two surfaces are one floor if the cosine between their normals is over this.
const FLUSH_COSINE: f32 = 0.9999;
/// The normal of a body's contact with the edge of a floor leans with the body, by up to this.
const ROCKING_COSINE: f32 = 0.98;

/// A body on one leg of its path.
pub(super) struct Search<'a> {
    pub slot: usize,
    pub shape: CastShape<'a>,
    pub leg: Leg,
    /// At the start and the end of the leg.
    pub velocities: [Vec3; 2],
    /// Its entries in [`SweepOutput::parted`] begin here.
    pub first_parted: usize,
}

/// Something that is passed through.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pass {
    hit: CastHit,
    collider: ColliderHandle,
    contact: Contact,
    shift: Vec3,
    has_walls: bool,
    triangle: Option<u32>,
}

pub(super) enum Found<'a> {
    Nothing,
    /// The body is to stop at this share of the leg, and propose this.
    Event(f32, Outcome),
    /// With whether the body already touches it.
    Solid(CastHit, Obstacle<'a>, bool),
}

impl Search<'_> {
    #[inline]
    pub fn velocity(&self, share: f32) -> Vec3 {
        if share == 1.0 {
            self.velocities[1]
        } else {
            self.velocities[0].lerp(self.velocities[1], share)
        }
    }

    fn impact(
        &self,
        hit: &CastHit,
        (collider, triangle): (ColliderHandle, Option<u32>),
        contact: Contact,
        shift: Vec3,
    ) -> Impact {
        let position = self.leg.position(hit.share);
        Impact {
            collider,
            triangle,
            contact,
            is_new: contact != Contact::Parting,
            is_on_the_way: false,
            point: hit.point,
            normal: hit.normal,
            position,
            velocity: self.velocity(hit.share),
            clear: position,
            shift,
        }
    }
}

impl<'a> Sweeper<'a> {
    /// `cast_solid` finds the hit on a solid thing, given whether the body touches it already.
    #[inline(always)]
    pub fn search(
        &self,
        search: &Search<'_>,
        scale: f32,
        output: &mut SweepOutput,
        mut cast_solid: impl FnMut(&Obstacle<'a>, bool) -> Option<CastHit>,
    ) -> Found<'a> {
        let &Search {
            slot, shape, leg, ..
        } = search;
        let parted = &output.parted[search.first_parted..];
        let is_held = |collider: ColliderHandle| {
            self.store.is_touching(slot, collider)
                && parted
                    .binary_search_by_key(&collider.into_raw_parts(), |entry| {
                        entry.1.into_raw_parts()
                    })
                    .is_err()
        };
        let mut first = None;
        let margin = if self.store.is_rigid {
            TOUCH_GAP
        } else {
            2.0 * SKIN
        };
        self.obstacles.near(
            &leg.corridor(shape.radius + margin),
            || self.filter_data(slot),
            |obstacle| {
                let is_held = is_held(obstacle.handle);
                if obstacle.is_solid {
                    obstacle.keep_if_first(&mut first, cast_solid(&obstacle, is_held));
                } else {
                    output.passes.extend(self.pass(search, &obstacle, is_held));
                }
            },
        );
        let first = first.map(|(hit, obstacle)| (hit, obstacle, is_held(obstacle.handle)));
        let share = first.as_ref().map_or(1.0, |first| first.0.share);
        let reached = self
            .reaches(slot, scale, &leg)
            .filter(|&reached| reached <= share);
        if !output.passes.is_empty()
            && let Some(event) = self.first_passes(search, reached.unwrap_or(share), output)
        {
            return event;
        }
        match (reached, first) {
            (Some(share), _) => Found::Event(share, Outcome::Reach),
            (None, Some((hit, obstacle, is_held))) => {
                let may_snag = shape.shape.is_some() && self.store.has(slot, flag::TOUCHING);
                let smoothed = may_snag.then(|| self.over_seam(search, &hit, &obstacle));
                Found::Solid(smoothed.flatten().unwrap_or(hit), obstacle, is_held)
            }
            (None, None) => Found::Nothing,
        }
    }

    #[inline(never)]
    fn pass(
        &self,
        Search {
            slot, shape, leg, ..
        }: &Search<'_>,
        obstacle: &Obstacle<'_>,
        is_held: bool,
    ) -> Option<Pass> {
        let has_walls = obstacle.has_walls();
        let (hit, contact) = if is_held {
            let share = has_walls.then(|| obstacle.first_clear(shape, leg))??;
            (
                CastHit {
                    share,
                    point: leg.position(share),
                    normal: Vec3::Y,
                    depth: 0.0,
                    piece: 0,
                },
                Contact::Parting,
            )
        } else {
            let hit = obstacle.cast(shape, leg, Overlap::Always)?;
            let age =
                leg.offset(hit.share) - self.obstacles.clock.offset(self.store.records[*slot].born);
            let emerges = has_walls && obstacle.is_way_out(shape, leg, &hit, age);
            (
                hit,
                if emerges {
                    Contact::Emerging
                } else {
                    Contact::Passing
                },
            )
        };
        Some(Pass {
            hit,
            collider: obstacle.handle,
            contact,
            shift: obstacle.motion.shift,
            has_walls,
            triangle: obstacle.triangle_of(&hit),
        })
    }

    /// Takes the first of the passes that are no later than the share `limit`. If there are many,
    /// it proposes them here, and gives the last.
    #[inline(never)]
    fn first_passes(
        &self,
        search: &Search<'_>,
        limit: f32,
        output: &mut SweepOutput,
    ) -> Option<Found<'a>> {
        let passes = &mut output.passes;
        passes.retain(|pass| pass.hit.share <= limit);
        passes.sort_untied_by(|a, b| {
            a.hit.share.compare(&b.hit.share).then(
                a.collider
                    .into_raw_parts()
                    .cmp(&b.collider.into_raw_parts()),
            )
        });
        passes.dedup_by_key(|pass| pass.collider);
        // What comes after one wall of a level is not known until the body has searched again.
        let together = passes
            .iter()
            .position(|pass| pass.has_walls)
            .map_or(passes.len(), |wall| wall + 1);
        passes.truncate(if together > MOST_SINGLE_PASSES {
            together
        } else {
            1
        });
        let impact = |pass: &Pass| {
            search.impact(
                &pass.hit,
                (pass.collider, pass.triangle),
                pass.contact,
                pass.shift,
            )
        };
        let last = passes.pop()?;
        for pass in passes.drain(..) {
            let outcome = Outcome::Hit(Impact {
                is_on_the_way: true,
                ..impact(&pass)
            });
            output.proposals.extend(self.proposal(
                search.slot,
                Some((search.leg.offset(pass.hit.share), outcome)),
            ));
        }
        Some(Found::Event(last.hit.share, Outcome::Hit(impact(&last))))
    }

    /// When a solid thing that the body does not touch yet, and overlaps, is hit. Other particles
    /// do not bury it, since a volley is born on one spot.
    #[inline(always)]
    pub fn overlap_with_new(&self, obstacle: &Obstacle<'_>) -> Overlap {
        match self.obstacles.surfaces.particle(obstacle.handle) {
            Some(_) => Overlap::IfClosing,
            None => Overlap::IfClosingOrBuried,
        }
    }

    /// The touch of a body that has slid from one collider onto another that is flush with it. `up`
    /// is the normal of the first. No cast finds this until the body has dropped off the edge.
    pub fn slides_onto(
        &self,
        obstacle: &Obstacle<'_>,
        shape: &CastShape<'_>,
        leg: &Leg,
        up: Vec3,
    ) -> Option<CastHit> {
        if leg.travel == Vec3::ZERO || self.obstacles.surfaces.particle(obstacle.handle).is_some() {
            return None;
        }
        let end = leg.position(1.0);
        let skin = shape.skin(end);
        let Separation {
            distance,
            point,
            normal,
        } = obstacle.separation(shape, end, leg.span[1])?;
        // This depth leaves it where it is, unless it has sunk.
        (distance < 2.0 * skin && normal.dot(up) > FLUSH_COSINE).then(|| CastHit {
            share: 1.0,
            point,
            normal,
            depth: (-distance).max(0.0) - skin,
            piece: obstacle.piece_near(point, leg.span[1], TOUCH_GAP),
        })
    }

    /// Turns a hit on the side of a collider into one on its top, if that is flush with a floor that
    /// the body is on. A body that rocks as it slides dips a corner under the floor's plane.
    #[inline(never)]
    fn over_seam(
        &self,
        search: &Search<'_>,
        hit: &CastHit,
        obstacle: &Obstacle<'_>,
    ) -> Option<CastHit> {
        let Search {
            slot, shape, leg, ..
        } = search;
        let is_hosts =
            |other: &Obstacle<'_>| self.obstacles.surfaces.particle(other.handle).is_none();
        if !is_hosts(obstacle) {
            return None;
        }
        let filter_data = self.filter_data(*slot);
        let (position, offset) = (leg.position(hit.share), leg.offset(hit.share));
        self.store.touching.get(*slot).iter().find_map(|&floor| {
            let floor = self.obstacles.get(floor, &filter_data);
            let floor =
                floor.filter(|it| it.is_solid && it.handle != obstacle.handle && is_hosts(it))?;
            let floor = floor.separation(shape, leg.start, leg.span[0])?;
            let above = hit.point - hit.normal * HIGHEST_SEAM + floor.normal * (TOUCH_GAP / 2.0);
            let top = obstacle.separation(&CastShape::ball(0.0), above, offset)?;
            let is_seam = top.distance > 0.0
                && top.normal.dot(floor.normal) > ROCKING_COSINE
                && top.normal.dot(hit.normal) < FLUSH_COSINE
                && (top.point - floor.point).dot(top.normal).abs() <= HIGHEST_SEAM;
            is_seam.then(|| CastHit {
                point: top.point,
                normal: top.normal,
                depth: ((top.point - position).dot(top.normal) + shape.extent(-top.normal))
                    .max(0.0),
                ..*hit
            })
        })
    }

    /// Where the body is once it is clear of what it has hit.
    #[inline]
    pub fn clear_of(&self, search: &Search<'_>, hit: &CastHit, obstacle: &Obstacle<'_>) -> Vec3 {
        let position = search.leg.position(hit.share);
        let push = push_within_plane(
            self.body,
            hit.normal * (hit.depth + search.shape.skin(position)),
        );
        let moment = (position, search.leg.offset(hit.share));
        self.obstacles
            .push_out(&search.shape, moment, push, obstacle, || {
                self.filter_data(search.slot)
            })
    }

    #[inline]
    pub fn solid_impact(
        &self,
        search: &Search<'_>,
        hit: &CastHit,
        obstacle: &Obstacle<'_>,
        is_held: bool,
    ) -> Impact {
        let impact = search.impact(
            hit,
            (obstacle.handle, obstacle.triangle_of(hit)),
            Contact::Solid,
            obstacle.motion.shift,
        );
        if !is_held
            && hit.depth > 0.0
            && self.overlap_with_new(obstacle) == Overlap::IfClosingOrBuried
        {
            let relative = impact.velocity
                - obstacle.velocity_at(impact.position, search.leg.offset(hit.share));
            if relative.dot(hit.normal) > 0.0
                && obstacle.buries(
                    impact.position + search.shape.centre(),
                    search.leg.offset(hit.share),
                )
            {
                // It is hit where it is, head on, as a muzzle in a wall would be.
                let normal = -relative.normalize_or(hit.normal);
                return Impact {
                    contact: Contact::Buried,
                    point: impact.position,
                    normal,
                    ..impact
                };
            }
        }
        Impact {
            contact: if is_held && obstacle.is_soft() {
                Contact::Unreported
            } else {
                Contact::Solid
            },
            is_new: !is_held,
            clear: self.clear_of(search, hit, obstacle),
            ..impact
        }
    }
}
