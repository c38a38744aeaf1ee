//! How finely a system's trails are recorded and drawn.

use crate::defs::{Curve, Trail, TrailFacing};
use crate::math::Canonical;

/// A trail has room for this many points a second, within the bounds that follow.
const POINTS_A_SECOND: f32 = 60.0;
const FEWEST_POINTS: usize = 10;
const MOST_POINTS: usize = 512;
/// Room for the two ends, which reach past what is shown, and for bounces.
const SPARE_POINTS: usize = 6;
/// Smoothing may always cut a ribbon into this many pieces, however few points it has.
const SMOOTH_PIECES: usize = 40;
/// A piece whose width changes is a trapezium, whose two triangles bend a texture's middle by a
/// quarter of that change. So no piece narrows by more than one part in this many of the widest.
const TAPER_PIECES: f32 = 12.0;
/// A ribbon may stray from its particle's path by about this share of its width, or by these metres if
/// that is more.
const STRAY_SHARE: f32 = 0.25;
const STRAY_METRES: f32 = 0.002;
/// The share of a ribbon over which a step in a curve is drawn.
const STEP_WIDTH: f32 = 1e-4;

#[derive(Clone, Debug)]
pub(crate) struct TrailShape {
    /// The most points that one trail has.
    pub points: usize,
    /// The fewest seconds between two points, at which they still cover the whole trail.
    pub spacing: f32,
    /// The metres by which a ribbon may stray from the path, at scale 1.
    pub tolerance: f32,
    /// The most pieces that smoothing cuts a ribbon into.
    pub most_pieces: usize,
    /// The shares of the way from head to tail at which the curves need vertices, in order.
    pub cuts: Vec<f32>,
    /// The greatest width, at scale 1.
    pub widest: f32,
    pub is_fixed: bool,
    pub fades: bool,
    pub carried: Option<bool>,
    /// Its particles are sprites that their sites carry.
    pub has_carriers: bool,
}

impl TrailShape {
    pub fn new(def: &Trail) -> Self {
        let points = ((def.seconds * POINTS_A_SECOND).ceil() as usize)
            .clamp(FEWEST_POINTS, MOST_POINTS - SPARE_POINTS);
        let widest = def.width.keys.iter().fold(0.0, |most, key| key.1.max(most));
        let mut cuts = Vec::new();
        add_keys(&def.color, &mut cuts);
        add_keys(&def.width, &mut cuts);
        if let Some(erode) = &def.material.erode {
            add_keys(&erode.by, &mut cuts);
        }
        for pair in def.width.keys.windows(2) {
            let pieces = ((pair[1].1 - pair[0].1).abs() / widest * TAPER_PIECES).ceil() as u32;
            let share = |piece| piece as f32 / pieces as f32;
            cuts.extend(
                (1..pieces).map(|piece| pair[0].0 + (pair[1].0 - pair[0].0) * share(piece)),
            );
        }
        cuts.retain(|&cut| cut > 0.0 && cut < 1.0);
        cuts.sort_by(f32::compare);
        cuts.dedup();
        Self {
            points: points + SPARE_POINTS,
            // It is a little less, so that rounding never makes it two steps where one would do.
            spacing: 0.99 * def.seconds / points as f32,
            tolerance: (widest * STRAY_SHARE).max(STRAY_METRES),
            most_pieces: SMOOTH_PIECES.max(points + SPARE_POINTS),
            cuts,
            widest,
            is_fixed: def.facing == TrailFacing::Fixed,
            fades: def.fade,
            carried: def.carried,
            has_carriers: false,
        }
    }
}

fn add_keys<T>(curve: &Curve<T>, cuts: &mut Vec<f32>) {
    cuts.extend(curve.keys.iter().map(|key| key.0));
    let steps = curve.keys.windows(2).filter(|pair| pair[0].0 == pair[1].0);
    cuts.extend(steps.map(|pair| pair[0].0 - STEP_WIDTH));
}

#[cfg(test)]
mod tests {
    use glam::Vec4;

    use super::*;

    #[test]
    fn a_ribbon_is_cut_at_keys_on_both_sides_of_steps_and_along_tapers() {
        assert!(TrailShape::new(&Trail::default()).cuts.is_empty());
        let shape = TrailShape::new(&Trail {
            color: Curve::new([(0.25, Vec4::ONE), (0.25, Vec4::ZERO)]),
            width: Curve::new([(0.5, 6.0), (1.0, 5.0)]),
            ..Trail::default()
        });
        assert_eq!(shape.cuts, [0.25 - STEP_WIDTH, 0.25, 0.5, 0.75]);
    }
}
