//! The oracle itself, against cases that are calculated by hand.

use std::f64::consts::{FRAC_PI_4, SQRT_2};

use flak::glam::{DQuat, DVec3, dvec3};

use super::{Convex, Impact, Union};
use crate::random::Random;

fn ball(at: DVec3, radius: f64) -> Convex {
    Convex::point(at).rounded(radius)
}

fn dropped(shape: &Convex, on: &Convex) -> Option<Impact> {
    Union(vec![on.clone()]).cast(shape, DVec3::NEG_Y, 100.0)
}

#[track_caller]
fn assert_impact(got: Option<Impact>, distance: f64, point: DVec3, normal: DVec3) {
    let got = got.unwrap();
    assert!((got.distance - distance).abs() < 1e-5, "{got:?}");
    assert!(
        got.point.distance(point) < 1e-4 && got.normal.distance(normal.normalize()) < 1e-3,
        "{got:?}"
    );
}

#[test]
fn a_ball_meets_the_face_the_edge_and_the_corner_of_a_box_or_passes_it() {
    let cube = Convex::cuboid(DVec3::ONE);
    let drop_at = |x, z, radius| dropped(&ball(dvec3(x, 5.0, z), radius), &cube);
    assert_impact(drop_at(0.2, 0.3, 0.5), 3.5, dvec3(0.2, 1.0, 0.3), DVec3::Y);
    // 0.3² + 0.4² = 0.5², and 0.1² + 0.2² + 0.2² = 0.3².
    assert_impact(
        drop_at(1.3, 0.0, 0.5),
        3.6,
        dvec3(1.0, 1.0, 0.0),
        dvec3(3.0, 4.0, 0.0),
    );
    assert_impact(
        drop_at(1.1, 1.2, 0.3),
        3.8,
        DVec3::ONE,
        dvec3(1.0, 2.0, 2.0),
    );
    assert!(drop_at(1.5001, 0.0, 0.5).is_none());
}

#[test]
fn a_point_meets_a_cone_a_cylinder_and_a_rounded_rim() {
    let point = Convex::point(dvec3(0.3, 5.0, 0.4));
    // Half-way out, the side of this cone is at half its height, and it falls 2 m in each metre.
    assert_impact(
        dropped(&point, &Convex::cone(1.0, 1.0)),
        5.0,
        dvec3(0.3, 0.0, 0.4),
        dvec3(1.2, 1.0, 1.6),
    );
    let log = Convex::cylinder(2.0, 0.5).turned(DQuat::from_rotation_x(2.0 * FRAC_PI_4));
    assert_impact(
        dropped(&point, &log),
        4.6,
        dvec3(0.3, 0.4, 0.4),
        dvec3(3.0, 4.0, 0.0),
    );
    let drum = Convex::cylinder(1.0, 0.2).rounded(0.5);
    assert_impact(
        dropped(&point, &drum),
        3.6,
        dvec3(0.3, 1.4, 0.4),
        dvec3(0.18, 0.4, 0.24),
    );
}

#[test]
fn two_boxes_meet_edge_to_edge() {
    let lower = Convex::cuboid(DVec3::ONE).turned(DQuat::from_rotation_z(FRAC_PI_4));
    let upper = Convex::cuboid(DVec3::ONE)
        .turned(DQuat::from_rotation_x(FRAC_PI_4))
        .shifted(dvec3(0.2, 5.0, 0.3));
    assert_impact(
        dropped(&upper, &lower),
        5.0 - 2.0 * SQRT_2,
        dvec3(0.0, SQRT_2, 0.3),
        DVec3::Y,
    );
}

#[test]
fn a_union_gives_its_first_part_within_range_and_knows_its_inside() {
    let balls = Union([9.0, 3.0, 6.0].map(|x| ball(DVec3::X * x, 1.0)).to_vec());
    let point = Convex::point(DVec3::ZERO);
    assert_impact(
        balls.cast(&point, DVec3::X, 20.0),
        2.0,
        DVec3::X * 2.0,
        DVec3::NEG_X,
    );
    assert!(
        balls.cast(&point, DVec3::X, 1.99).is_none()
            && balls.cast(&point, DVec3::NEG_X, 20.0).is_none()
    );
    assert!(balls.is_within(2.001, &point) && !balls.is_within(1.999, &point));
    assert_eq!(
        balls.nearest(dvec3(6.0, 4.0, 0.0)).unwrap().1,
        dvec3(6.0, 1.0, 0.0)
    );
    assert!(balls.nearest(DVec3::X * 6.5).is_none());
}

#[test]
fn tiny_and_large_boxes_at_any_angle_meet_a_wide_floor_with_their_lowest_corner() {
    let mut random = Random::new("oracle");
    let floor = Convex::cuboid(dvec3(1000.0, 500.0, 1000.0)).shifted(DVec3::NEG_Y * 500.0);
    for half in [0.001, 0.5].repeat(500) {
        let turn = DQuat::from_scaled_axis(random.in_box(DVec3::splat(3.0)));
        let centre = random.in_box(DVec3::splat(20.0)).with_y(3.0);
        let impact = dropped(
            &Convex::cuboid(DVec3::splat(half))
                .turned(turn)
                .shifted(centre),
            &floor,
        )
        .unwrap();
        let depth = half * (turn.inverse() * DVec3::Y).abs().element_sum();
        assert!((impact.distance - (3.0 - depth)).abs() < 1e-5, "{impact:?}");
        assert!(impact.normal.distance(DVec3::Y) < 1e-4, "{impact:?}");
    }
}
