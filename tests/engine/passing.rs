//! Squads of one flock that are bound for different places.

use flak::glam::{Quat, Vec3};
use flak::{Particle, PlayOptions, Site, Target};

use crate::rig::{BOTH, Rig};

/// Two squads whose paths, 80 m long, cross at the origin.
#[derive(Clone, Copy, Debug)]
struct Crossing {
    body: &'static str,
    physics: &'static str,
    counts: [usize; 2],
    /// The box that each squad is born in.
    size: (f32, f32, f32),
    radius: f32,
    speed: f32,
    /// The first squad's way, and the second's. One that has none starts on its target.
    ways: [Vec3; 2],
}

const HEAD_ON: Crossing = Crossing {
    body: "shape: Ball(0.5)",
    physics: "Swept",
    counts: [100, 100],
    size: (20.0, 0.0, 20.0),
    radius: 5.0,
    speed: 15.0,
    ways: [Vec3::X, Vec3::NEG_X],
};

impl Crossing {
    fn start(self) -> Rig {
        let Self {
            body,
            physics,
            counts: [a, b],
            size,
            radius,
            speed,
            ..
        } = self;
        let mut rig = Rig::new(&format!(
            r#"bodies: {{"drone": (physics: {physics}, {body},
                   guidance: (goal: Arrive, max_accel: 30, max_speed: {speed}, reach: 25, flock: (radius: {radius})))}},
               effects: {{"a": [Spawn(system: "drone", count: {a}, from: Box(size: {size:?}))],
                          "b": [Spawn(system: "drone", count: {b}, from: Box(size: {size:?}))]}}"#
        ));
        for (effect, way) in ["a", "b"].into_iter().zip(self.ways) {
            let options = PlayOptions::default().target(Target::Point {
                position: way * 40.0,
                velocity: Vec3::ZERO,
            });
            rig.play_with(effect, Site::at(way * -40.0), options)
                .unwrap();
        }
        rig
    }

    /// They must all arrive in 2.5 times as long as a straight flight at top speed. A squad that is
    /// born crowded takes over twice as long even with nothing in its way.
    #[track_caller]
    fn assert_all_arrive(self) {
        let steps = (2.5 * 80.0 / self.speed * 60.0) as u32;
        let arrived = self.start().run(steps).of("Reach").len();
        assert_eq!(arrived, self.counts.iter().sum::<usize>(), "{self:?}");
    }
}

/// The distance from each to its nearest neighbour, least first.
fn gaps(flock: &[Particle]) -> Vec<f32> {
    let gap = |own: &Particle| {
        let others = flock.iter().filter(|other| other.id != own.id);
        others
            .map(|other| other.position.distance(own.position))
            .fold(f32::MAX, f32::min)
    };
    let mut gaps: Vec<f32> = flock.iter().map(gap).collect();
    gaps.sort_by(f32::total_cmp);
    gaps
}

#[test]
fn squads_swap_ends_whatever_their_physics_size_and_speed() {
    for physics in BOTH {
        for (radius, body) in [
            (1.0, "shape: Ball(0.05)"),
            (4.0, "shape: Ball(2)"),
            (7.0, "shape: Ball(0.5)"),
        ] {
            let size = (3.0 * radius, 0.0, 3.0 * radius);
            Crossing {
                physics,
                radius,
                body,
                size,
                ..HEAD_ON
            }
            .assert_all_arrive();
        }
    }
    Crossing {
        size: (12.0, 12.0, 12.0),
        ..HEAD_ON
    }
    .assert_all_arrive();
    Crossing {
        speed: 4.0,
        ..HEAD_ON
    }
    .assert_all_arrive();
    Crossing {
        physics: "Rigid",
        body: "shape: Ball(0.5), hits_own: true",
        ..HEAD_ON
    }
    .assert_all_arrive();
}

#[test]
fn squads_cross_at_any_angle() {
    for degrees in [20_f32, 45.0, 90.0, 135.0, 175.0] {
        let ways = [
            Vec3::X,
            Quat::from_rotation_y(degrees.to_radians()) * Vec3::X,
        ];
        Crossing { ways, ..HEAD_ON }.assert_all_arrive();
    }
}

#[test]
fn a_few_get_through_many_that_are_coming_on_or_at_rest() {
    for way in [Vec3::NEG_X, Vec3::ZERO] {
        Crossing {
            counts: [3, 200],
            ways: [Vec3::X, way],
            ..HEAD_ON
        }
        .assert_all_arrive();
    }
}

#[test]
fn two_that_meet_exactly_head_on_along_any_axis_miss_each_other() {
    for way in Vec3::AXES {
        let crossing = Crossing {
            counts: [1, 1],
            size: (0.0, 0.0, 0.0),
            speed: 8.0,
            ways: [way, -way],
            ..HEAD_ON
        };
        let mut rig = crossing.start();
        let nearest = (0..600)
            .map(|_| gaps(&rig.run(1).all("drone"))[0])
            .fold(f32::MAX, f32::min);
        // The dodge and the goal each have half of the acceleration at 0.62 of the passing space,
        // which is 1.04 m here.
        assert!(nearest > 0.85, "{way}: {nearest}");
        assert_eq!(rig.of("Reach").len(), 2);
    }
}

#[test]
fn passing_squads_keep_apart_and_in_their_plane() {
    for (size, normal) in [((20.0, 0.0, 20.0), Vec3::Y), ((20.0, 20.0, 0.0), Vec3::Z)] {
        let mut rig = Crossing { size, ..HEAD_ON }.start();
        // They are born at random, and need a moment to spread out.
        rig.run(90);
        for _ in 0..30 {
            let flock = rig.run(10).all("drone");
            let median = gaps(&flock)[flock.len() / 2];
            assert!(median > 0.2 * HEAD_ON.radius, "{median}");
            assert!(flock.iter().all(|drone| drone.position.dot(normal) == 0.0));
        }
    }
}
