//! Where a volley's particles start, and which way they go.

use flak::glam::Vec3;
use flak::{Particle, PlayOptions, Site, Target};

use crate::rig::{Rig, close, degrees, near};

/// From a site at the origin that faces +X, so its right is +Z. Its target is straight up.
fn volley(spawn: &str) -> Vec<Particle> {
    let mut rig = Rig::new(&format!(
        r#"sprites: {{"s": (lifetime: 9)}}, effects: {{"go": [Spawn(system: "s", {spawn})]}}"#
    ));
    let options = PlayOptions::default().target(Target::Point {
        position: Vec3::Y * 9.0,
        velocity: Vec3::ZERO,
    });
    rig.play_with(
        "go",
        Site::default().facing(Vec3::X).moving(Vec3::Z * 8.0),
        options,
    )
    .unwrap();
    rig.run(60).all("s")
}

fn share(all: &[Particle], holds: impl Fn(&Particle) -> bool) -> f64 {
    all.iter().filter(|particle| holds(particle)).count() as f64 / all.len() as f64
}

#[test]
fn regions_are_filled_evenly() {
    for (region, inner, is_flat) in [
        ("Ball", 0.125, false),
        ("Shell", 0.0, false),
        ("Disc", 0.25, true),
        ("Ring", 0.0, true),
    ] {
        let all = volley(&format!("count: 10000, from: {region}(radius: 4)"));
        near(share(&all, |s| s.position.length() < 2.0), inner, 0.015);
        near(
            share(&all, |s| s.position.y > 0.0 && s.position.z > 0.0),
            0.25,
            0.015,
        );
        assert!(all.iter().all(|s| s.position.length() < 4.001));
        assert_eq!(all.iter().all(|s| s.position.x.abs() < 1e-4), is_flat);
    }
    let all = volley("count: 10000, from: Box(size: (2, 4, 6)), offset: (10, 0, 0)");
    close(
        all.iter().fold(Vec3::MIN, |most, s| most.max(s.position)),
        (3.0, 2.0, 11.0),
        0.01,
    );
    close(
        all.iter().fold(Vec3::MAX, |least, s| least.min(s.position)),
        (-3.0, -2.0, 9.0),
        0.01,
    );
}

#[test]
fn each_aim_points_where_it_says() {
    let aims = [
        ("Forward", Vec3::X),
        ("Back", Vec3::NEG_X),
        ("Target", Vec3::Y),
        ("Reflect", Vec3::Z),
        ("Local(direction: (-3, 0, 0))", Vec3::NEG_Z),
        ("World(direction: (0, -2, 0))", Vec3::NEG_Y),
    ];
    aims.into_iter().for_each(|(aim, want)| {
        close(
            volley(&format!("speed: 2, aim: {aim}"))[0].velocity,
            want * 2.0,
            1e-5,
        )
    });
    volley("count: 9, speed: 2, aim: Outward, from: Ring(radius: 1)")
        .iter()
        .for_each(|s| close(s.position, s.velocity * 1.5, 1e-4));
    close(
        volley("speed: 2, inherit: 0.5")[0].velocity,
        (2.0, 0.0, 4.0),
        1e-5,
    );
}

#[test]
fn spread_covers_its_cone_evenly() {
    let all = volley("count: 10000, speed: (1, 3), spread: 90");
    // A cap's area goes as 1 - cos.
    near(
        share(&all, |s| degrees(s.velocity, Vec3::X) < 60.0),
        0.5,
        0.015,
    );
    near(share(&all, |s| s.velocity.length() < 1.5), 0.25, 0.015);
    assert!(all.iter().all(|s| s.velocity.x > -1e-5));
}

#[test]
fn patterns_are_even() {
    let heading = |s: &Particle| s.velocity.z.atan2(s.velocity.x).to_degrees();
    volley("count: 3, speed: 1, pattern: Fan(angle: 60)")
        .iter()
        .zip([-30.0, 0.0, 30.0])
        .for_each(|(s, want)| near(heading(s), want, 1e-3));
    let circle = volley("count: 5, speed: 1, pattern: Fan(angle: 360)");
    (0..5).for_each(|i| {
        near(
            degrees(circle[i].velocity, circle[(i + 1) % 5].velocity),
            72.0,
            1e-3,
        )
    });
    let cone = volley("count: 6, speed: 1, pattern: Cone(half_angle: 60)");
    cone.iter()
        .for_each(|s| near(degrees(s.velocity, Vec3::X), 60.0, 1e-3));
    close(cone.iter().map(|s| s.velocity).sum(), Vec3::X * 3.0, 1e-4);
    // 200 points have 0.063 steradians each, so an even spacing is about 14°.
    let sphere = volley("count: 200, speed: 1, pattern: Sphere");
    assert!(
        (0..200).all(|i| (0..i).all(|j| degrees(sphere[i].velocity, sphere[j].velocity) > 11.0))
    );
}

#[test]
fn twist_turns_the_pattern_with_time() {
    let spiral = volley("rate: 4, speed: 1, twist: 120");
    spiral
        .iter()
        .zip([0.0, 30.0, 60.0, 90.0])
        .for_each(|(s, want)| near(degrees(s.velocity, Vec3::X), want, 1e-3));
    let cone = volley("rate: 2, speed: 1, twist: 360, pattern: Cone(half_angle: 20)");
    near(degrees(cone[0].velocity, cone[1].velocity), 40.0, 1e-3);
}

#[test]
fn a_count_range_takes_each_whole_number_alike() {
    near(
        volley("count: (0, 3), rate: 4000").len() as f64,
        6000.0,
        220.0,
    );
}
