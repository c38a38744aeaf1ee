//! A convex shape, known by its furthest point in each direction.

use std::rc::Rc;

use flak::glam::{DQuat, DVec3};

/// The corners of a box about the origin. Bits 0, 1 and 2 of an index pick the high x, y and z.
pub fn box_corners(half: DVec3) -> Vec<DVec3> {
    let sign = |index: u32, bit: u32| if index & bit == 0 { -1.0 } else { 1.0 };
    (0..8)
        .map(|index| half * DVec3::new(sign(index, 1), sign(index, 2), sign(index, 4)))
        .collect()
}

/// The convex hull of level discs, each a centre and a radius. Discs of radius 0 make a polytope,
/// two equal discs a cylinder, and a disc and a point a cone.
type Core = Rc<[(DVec3, f64)]>;

/// All points within `rounding` of a core, which is turned and then moved.
#[derive(Clone)]
pub struct Convex {
    core: Core,
    /// The radius of a ball about `centre` that holds the core.
    core_reach: f64,
    rotation: DQuat,
    centre: DVec3,
    pub rounding: f64,
}

impl Convex {
    fn of_discs(discs: &[(DVec3, f64)]) -> Self {
        let centre = discs.iter().map(|disc| disc.0).sum::<DVec3>() / discs.len() as f64;
        let core: Core = discs
            .iter()
            .map(|&(at, radius)| (at - centre, radius))
            .collect();
        let core_reach = core
            .iter()
            .map(|(at, radius)| at.length() + radius)
            .fold(0.0, f64::max);
        Self {
            core,
            core_reach,
            rotation: DQuat::IDENTITY,
            centre,
            rounding: 0.0,
        }
    }

    pub fn hull(points: impl IntoIterator<Item = DVec3>) -> Self {
        Self::of_discs(
            &points
                .into_iter()
                .map(|point| (point, 0.0))
                .collect::<Vec<_>>(),
        )
    }

    pub fn point(at: DVec3) -> Self {
        Self::hull([at])
    }

    pub fn cuboid(half: DVec3) -> Self {
        Self::hull(box_corners(half))
    }

    /// Its axis is Y.
    pub fn cylinder(half_height: f64, radius: f64) -> Self {
        Self::of_discs(&[
            (DVec3::NEG_Y * half_height, radius),
            (DVec3::Y * half_height, radius),
        ])
    }

    /// Its tip is toward +Y.
    pub fn cone(half_height: f64, radius: f64) -> Self {
        Self::of_discs(&[
            (DVec3::NEG_Y * half_height, radius),
            (DVec3::Y * half_height, 0.0),
        ])
    }

    /// Grows it by this much all round.
    pub fn rounded(&self, by: f64) -> Self {
        Self {
            rounding: self.rounding + by,
            ..self.clone()
        }
    }

    pub fn shifted(&self, by: DVec3) -> Self {
        Self {
            centre: self.centre + by,
            ..self.clone()
        }
    }

    /// Turns it about the origin.
    pub fn turned(&self, by: DQuat) -> Self {
        let by = by.normalize();
        Self {
            rotation: by * self.rotation,
            centre: by * self.centre,
            ..self.clone()
        }
    }

    /// A point inside it.
    pub fn centre(&self) -> DVec3 {
        self.centre
    }

    /// The radius of a ball about its centre that holds it.
    pub fn reach(&self) -> f64 {
        self.core_reach + self.rounding
    }

    pub fn furthest_of_core(&self, direction: DVec3) -> DVec3 {
        let local = self.rotation.inverse() * direction;
        let outward = local.with_y(0.0).normalize_or_zero();
        let rims = self.core.iter().map(|&(at, radius)| at + outward * radius);
        self.centre
            + self.rotation
                * rims
                    .max_by(|a, b| a.dot(local).total_cmp(&b.dot(local)))
                    .unwrap()
    }

    /// Its furthest point along a unit direction.
    pub fn furthest(&self, direction: DVec3) -> DVec3 {
        self.furthest_of_core(direction) + direction * self.rounding
    }
}
