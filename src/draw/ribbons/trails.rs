//! The ribbons of trails: cut to the moment that is drawn, and smoothed where steps were too coarse.

use glam::{Affine3A, Vec3A, Vec4};

use super::{RibbonBuffers, RibbonRanges};
use crate::draw::{Camera, DrawMoment};
use crate::math::Aabb;
use crate::program::TrailStyle;
use crate::sim::particles::{MOST_BEND, TrailView, Trails};

/// The most pieces that smoothing cuts the stretch between two points into.
const MOST_PIECES: usize = 8;
/// A stretch is smoothed once it turns by these radians, which round to two pieces.
const ROUGH: f32 = 1.5 * MOST_BEND;

impl RibbonBuffers {
    /// Adds the ribbons of `trails` as one batch.
    pub fn add_trails(
        &mut self,
        trails: &Trails,
        style: &TrailStyle,
        moment: DrawMoment<'_>,
        camera: &Camera,
    ) -> Option<(RibbonRanges, Aabb)> {
        self.begin_batch();
        for trail in trails.iter() {
            self.add_trail(trail, style, moment, camera);
        }
        self.finish_batch()
    }

    #[inline(always)]
    fn add_trail(
        &mut self,
        trail: TrailView<'_>,
        style: &TrailStyle,
        moment: DrawMoment<'_>,
        camera: &Camera,
    ) {
        let TrailView { path, points, .. } = trail;
        let time = moment.clock.end - f64::from(moment.lag);
        let now = (time - path.epoch) as f32;
        let oldest = now - style.seconds;
        let frame = path.frame().map(|anchor| {
            let site = moment.anchors[anchor].site_at(time);
            Affine3A::from_rotation_translation(site.rotation, site.position)
        });

        let per_second = 1.0 / style.seconds;
        // Any longer stretch was left whole because it was found to be straight.
        let coarse = style.shape.spacing + 1.02 * moment.clock.dt;
        if camera.frustum.is_some() && !camera.may_see(&reach_of(trail, style, frame, coarse)) {
            return;
        }
        let is_fixed = !trail.sides.is_empty();
        let finish = |buffers: &mut Self| {
            if let Some(frame) = &frame {
                buffers.place(frame);
            }
            let shade = |along: f32| {
                let (color, width) = style.curves.at(along);
                (color * path.tint, width * path.scale / 2.0)
            };
            buffers.finish_strip(camera, &style.shape.cuts, shade);
        };
        let add = |buffers: &mut Self, stretch: &Stretch, point: Vec4| {
            let along = ((now - point.w) * per_second).clamp(0.0, 1.0);
            buffers.spine.push(point.with_w(along));
            if is_fixed {
                buffers.across.push(stretch.side_at(trail, point.w));
            }
        };
        let first = self.vertices.len();
        for newer in (1..points.len()).rev() {
            let mut stretch = Stretch::straight(points, newer);
            if stretch.to.w <= oldest {
                break;
            }
            if stretch.span() == 0.0 {
                finish(self);
            }
            if stretch.span() == 0.0 || stretch.from.w >= now {
                continue;
            }
            let mut pieces = 1;
            if stretch.span() <= coarse {
                let allowed = (style.shape.most_pieces / points.len()).min(MOST_PIECES);
                pieces = stretch.smooth(trail, allowed);
            }
            if self.spine.is_empty() {
                let ago = (stretch.to.w - now).max(0.0);
                let head = if newer + 1 == points.len() && pieces == 1 {
                    // This stays on the particle, which the stretch as a whole only comes near.
                    stretch.to - path.velocity.extend(1.0) * ago
                } else {
                    stretch.at(stretch.to.w - ago)
                };
                add(self, &stretch, head);
            }
            for piece in 1..pieces {
                let time = stretch.to.w - stretch.span() * (piece as f32 / pieces as f32);
                if time < now && time > oldest {
                    add(self, &stretch, stretch.at(time));
                }
            }
            let is_cut = stretch.from.w < oldest;
            add(
                self,
                &stretch,
                if is_cut {
                    stretch.at(oldest)
                } else {
                    stretch.from
                },
            );
        }
        finish(self);
        self.add_states(first, &style.material, (time - path.born, None), path.seed);
    }

    /// Takes the spine from the frame of a site to the world.
    fn place(&mut self, frame: &Affine3A) {
        for point in &mut self.spine {
            *point = frame
                .transform_point3a(Vec3A::from_vec4(*point))
                .extend(point.w);
        }
        for side in &mut self.across {
            *side = frame.transform_vector3a(*side);
        }
    }
}

/// A box that holds the ribbon of a trail whose points are in `frame`.
#[inline]
fn reach_of(
    trail: TrailView<'_>,
    style: &TrailStyle,
    frame: Option<Affine3A>,
    coarse: f32,
) -> Aabb {
    let around = |point: &Vec4| Aabb::around(Vec3A::from_vec4(*point), 0.0);
    let own = trail
        .points
        .iter()
        .map(around)
        .fold(Aabb::EMPTY, Aabb::union);
    let bounds = frame.map_or(own, |frame| {
        Aabb::around(
            frame.transform_point3a(own.min.midpoint(own.max)),
            own.size().length() / 2.0,
        )
    });
    // Smoothing bulges by at most a quarter of a chord.
    let chords = trail.points.windows(2).map(|pair| pair[1] - pair[0]);
    let smoothed = chords.filter(|chord| chord.w <= coarse && trail.points.len() > 2);
    let longest = smoothed
        .map(|chord| chord.truncate().length_squared())
        .fold(0.0, f32::max);
    bounds.padded(style.shape.widest * trail.path.scale / 2.0 + longest.sqrt() / 4.0)
}

/// The path between two points of a trail, each a position with its time.
struct Stretch {
    /// The index of `to`.
    newer: usize,
    from: Vec4,
    to: Vec4,
    /// How much further than the chord it would go in its span, at the velocity of each end. Zero
    /// makes it straight.
    bends: [Vec4; 2],
}

impl Stretch {
    #[inline(always)]
    fn straight(points: &[Vec4], newer: usize) -> Self {
        Self {
            newer,
            from: points[newer - 1],
            to: points[newer],
            bends: [Vec4::ZERO; 2],
        }
    }

    #[inline(always)]
    fn span(&self) -> f32 {
        self.to.w - self.from.w
    }

    /// Curves it to meet its neighbours, if it is at too sharp an angle to them. Returns how many
    /// pieces it then needs, up to `allowed`.
    #[inline]
    fn smooth(&mut self, trail: TrailView<'_>, allowed: usize) -> usize {
        let chord = self.to - self.from;
        // Where two stretches meet, the velocity is taken to be the mean of theirs.
        let bend_to = |newer: usize| {
            let other = *trail.points.get(newer)? - *trail.points.get(newer.checked_sub(1)?)?;
            (other.w > 0.0).then(|| ((other * (chord.w / other.w) - chord) / 2.0).with_w(0.0))
        };
        // An end with no neighbour bends as the other does, which makes a parabola.
        let bends = match [bend_to(self.newer - 1), bend_to(self.newer + 1)] {
            [Some(older), Some(newer)] => [older, newer],
            [Some(older), None] => [older, -older],
            [None, Some(newer)] => [-newer, newer],
            [None, None] => [Vec4::ZERO; 2],
        };
        let sharpest = bends[0].length_squared().max(bends[1].length_squared());
        let squared_length = chord.with_w(0.0).length_squared().max(1e-12);
        // The square of the angle that it turns by, times that of its length.
        let mut turn = 4.0 * sharpest;
        if let Some(&[from, to]) = trail.sides.get(self.newer - 1..=self.newer) {
            turn = turn.max(from.distance_squared(to) * squared_length);
        }
        if turn < ROUGH * ROUGH * squared_length || allowed < 2 {
            return 1;
        }
        // A neighbour that is far faster would throw a loop, so no end bends past the chord's own length.
        self.bends = bends.map(|bend| bend.clamp_length_max(squared_length.sqrt()));
        (((turn / squared_length).sqrt() / MOST_BEND + 0.5) as usize).min(allowed)
    }

    /// A cubic Hermite curve, written as the chord and what is added to it.
    #[inline(always)]
    fn at(&self, time: f32) -> Vec4 {
        let share = (time - self.from.w) / self.span();
        let rest = 1.0 - share;
        let bulge = (self.bends[0] * rest - self.bends[1] * share) * (share * rest);
        self.from + (self.to - self.from) * share + bulge
    }

    fn side_at(&self, trail: TrailView<'_>, time: f32) -> Vec3A {
        let [from, to] = [self.newer - 1, self.newer].map(|index| Vec3A::from(trail.sides[index]));
        from.lerp(to, (time - self.from.w) / self.span())
            .normalize_or(to)
    }
}
