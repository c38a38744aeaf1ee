//! What the oracle expects of a shot, and how the hits that flak reports are held to it.

use flak::Thing;
use flak::glam::{DVec3, Vec3};

use super::colliders::Model;
use crate::oracle::{Convex, Impact, Union};
use crate::particles::{BALL, Kind};
use crate::report::Fault;
use crate::rig::{Hit, Rig};

/// How far a hit may be out, in metres. A path that is within this of both hitting and missing is a
/// graze, and is not judged.
pub const TOLERANCE: f64 = 0.002;
/// How far a normal may be out, in degrees, beyond how much it varies within the tolerance.
const NORMAL_TOLERANCE: f64 = 2.0;
/// The point of a hit may be the middle of a face that lands almost flat. So it may be this share
/// of the particle's reach away from the particle, beyond the tolerance.
const POINT_SHARE: f64 = 0.1;
/// After a bounce with this many metres of room, another hit within them is the first one again.
const ROOM: f64 = 0.1;

pub struct Shot {
    /// The particle as it is born.
    pub shape: Convex,
    pub start: DVec3,
    pub direction: DVec3,
    pub speed: f64,
    /// How far it flies in the test, if it hits nothing.
    pub range: f64,
    pub tolerance: f64,
    /// Whether a hit can set it turning, after which the oracle cannot follow it.
    pub tumbles: bool,
}

pub enum Expected {
    Miss,
    Hit {
        impact: Impact,
        /// The most degrees by which the normal differs on paths that are within the tolerance.
        normal_spread: f64,
    },
    /// A graze, a hit at the very end of the flight, or one on the underside of the ground.
    Unjudged,
}

fn degrees_between(a: DVec3, b: DVec3) -> f64 {
    a.cross(b).length().atan2(a.dot(b)).to_degrees()
}

impl Shot {
    /// A hit is also a graze if a shift of the tolerance moves it by more than this along the path,
    /// which on a plane means an angle of under 6°.
    fn graze_length(&self) -> f64 {
        10.0 * self.tolerance
    }

    pub fn expect(&self, model: &Model) -> Expected {
        let cast = |shape: &Convex| {
            model
                .parts
                .cast(shape, self.direction, self.range + self.graze_length())
        };
        let Some(earliest) = cast(&self.shape.rounded(self.tolerance)) else {
            return Expected::Miss;
        };
        let Some(impact) = cast(&self.shape) else {
            return Expected::Unjudged;
        };
        if impact.distance > self.range - self.graze_length()
            || (model.is_ground && impact.normal.dot(model.up()) < 0.0)
        {
            return Expected::Unjudged;
        }
        let (right, up) = self.direction.any_orthonormal_pair();
        let beside =
            [right, up, -right, -up].map(|side| cast(&self.shape.shifted(side * self.tolerance)));
        let mut normal_spread: f64 = 0.0;
        for other in beside.into_iter().chain([Some(earliest)]) {
            match other {
                Some(other) if (other.distance - impact.distance).abs() <= self.graze_length() => {
                    normal_spread = normal_spread.max(degrees_between(other.normal, impact.normal));
                }
                _ => return Expected::Unjudged,
            }
        }
        Expected::Hit {
            impact,
            normal_spread,
        }
    }

    /// The first thing that is wrong with the hits that it raised, if anything is.
    pub fn judge(&self, model: &Model, expected: &Expected, hits: &[Hit]) -> Option<Fault> {
        let kind = match (expected, hits) {
            (Expected::Unjudged, _) | (Expected::Miss, []) => return None,
            (Expected::Miss, _) => "made up",
            (Expected::Hit { .. }, []) => "missed",
            (
                Expected::Hit {
                    impact,
                    normal_spread,
                },
                [first, later @ ..],
            ) => {
                if !self.is_on_time(impact, first) {
                    "wrong time"
                } else if !self.touches_both(model, impact, first) {
                    "wrong point"
                } else if degrees_between(first.normal.as_dvec3(), impact.normal)
                    > NORMAL_TOLERANCE + normal_spread
                    || !first.normal.is_normalized()
                {
                    "wrong normal"
                } else if later
                    .first()
                    .is_some_and(|second| self.repeats(model, impact, first, second))
                {
                    "doubled"
                } else {
                    return None;
                }
            }
        };
        Some(Fault {
            kind,
            detail: self.describe(expected, hits),
        })
    }

    /// Whether the particle was within the tolerance of the surface, measured along the normal.
    fn is_on_time(&self, impact: &Impact, hit: &Hit) -> bool {
        let late_by = (hit.time * self.speed - impact.distance).abs();
        late_by <= self.graze_length()
            && late_by * impact.normal.dot(self.direction).abs() <= self.tolerance
    }

    /// Where a face meets a face, any point that is on both of them is right.
    fn touches_both(&self, model: &Model, impact: &Impact, hit: &Hit) -> bool {
        let point = Convex::point(hit.point.as_dvec3());
        let places = [impact.distance, hit.time * self.speed]
            .map(|flown| self.shape.shifted(self.direction * flown));
        model.parts.is_within(self.tolerance, &point)
            && Union(places.to_vec())
                .is_within(self.tolerance + POINT_SHARE * self.shape.reach(), &point)
    }

    /// Whether a second hit can only be the first one again. The bounce is elastic and
    /// frictionless.
    fn repeats(&self, model: &Model, impact: &Impact, first: &Hit, second: &Hit) -> bool {
        let flown = (second.time - first.time) * self.speed;
        if self.tumbles {
            return flown < self.tolerance
                && second.point.distance(first.point) < self.tolerance as f32;
        }
        let normal = first.normal.as_dvec3().normalize();
        let lifted = self
            .shape
            .shifted(self.direction * impact.distance + normal * 3.0 * self.tolerance);
        flown < ROOM
            && model
                .parts
                .cast(
                    &lifted.rounded(2.0 * self.tolerance),
                    self.direction.reflect(normal),
                    2.0 * ROOM,
                )
                .is_none()
            && !model.parts.is_within(
                0.0,
                &self
                    .shape
                    .shifted(self.direction * impact.distance + normal * 1e-4),
            )
            && second.normal.dot(first.normal) > 0.99
    }

    fn describe(&self, expected: &Expected, hits: &[Hit]) -> String {
        let contact = |flown: f64, point: DVec3, normal: DVec3| {
            format!("after {flown:.4} m at {point:.4} facing {normal:.3}")
        };
        let expected = match expected {
            Expected::Hit { impact, .. } => contact(impact.distance, impact.point, impact.normal),
            _ => "nothing".to_owned(),
        };
        let got: Vec<_> = hits
            .iter()
            .map(|hit| {
                contact(
                    hit.time * self.speed,
                    hit.point.as_dvec3(),
                    hit.normal.as_dvec3(),
                )
            })
            .collect();
        format!(
            "from {} along {}\n        expected {expected}\n        got      {}",
            self.start.as_vec3(),
            self.direction.as_vec3(),
            if got.is_empty() {
                "nothing".to_owned()
            } else {
                got.join(", and ")
            },
        )
    }
}

/// The matrix would pass for ever if the judge could not tell a wrong hit from a right one.
#[test]
fn each_kind_of_wrong_hit_is_told_from_the_right_one() {
    let model = super::colliders::cuboid();
    let drop_at = |x: f64| {
        let start = DVec3::new(x, 2.6, 0.0);
        let shape = Convex::point(start).rounded(0.1);
        Shot {
            shape,
            start,
            direction: DVec3::NEG_Y,
            speed: 10.0,
            range: 5.0,
            tolerance: TOLERANCE,
            tumbles: false,
        }
    };
    let verdict = |x: f64, hits: &[Hit]| {
        let shot = drop_at(x);
        shot.judge(&model, &shot.expect(&model), hits)
            .map(|fault| fault.kind)
    };
    // The top of the cuboid is at 0.5, and reaches out to x = 1.5.
    let mut rig = Rig::new(Kind::Swept.of(BALL), "", "");
    let other = Thing::Collider {
        handle: rig.add(model.collider.clone()),
        tag: None,
    };
    let launch = rig.launch(Vec3::ZERO, Vec3::ZERO);
    let right = Hit {
        launch,
        time: 0.2,
        point: Vec3::Y * 0.5,
        normal: Vec3::Y,
        other,
    };
    assert_eq!(verdict(0.0, &[right]), None);
    assert_eq!(verdict(0.0, &[]), Some("missed"));
    assert_eq!(
        verdict(
            0.0,
            &[
                right,
                Hit {
                    time: 0.201,
                    ..right
                }
            ]
        ),
        Some("doubled")
    );
    assert_eq!(
        verdict(
            0.0,
            &[Hit {
                time: 0.2003,
                ..right
            }]
        ),
        Some("wrong time")
    );
    assert_eq!(
        verdict(
            0.0,
            &[Hit {
                point: Vec3::Y * 0.503,
                ..right
            }]
        ),
        Some("wrong point")
    );
    assert_eq!(
        verdict(
            0.0,
            &[Hit {
                point: Vec3::new(0.06, 0.5, 0.0),
                ..right
            }]
        ),
        Some("wrong point")
    );
    assert_eq!(
        verdict(
            0.0,
            &[Hit {
                normal: Vec3::new(0.05, 1.0, 0.0).normalize(),
                ..right
            }]
        ),
        Some("wrong normal")
    );
    assert_eq!(verdict(1.603, &[right]), Some("made up"));
    assert_eq!(verdict(1.59, &[]), Some("missed"));
    assert_eq!([verdict(1.601, &[right]), verdict(1.599, &[])], [None; 2]);
}
