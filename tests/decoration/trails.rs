//! The ribbons behind particles.

use std::f32::consts::{PI, TAU};

use flak::draw::{Camera, Geometry};
use flak::glam::{Mat4, Quat, Vec3};
use flak::{PlayOptions, Site};

use crate::ribbon::{above, ends, middles, only_ribbon, ribbons, ribbons_for};
use crate::rig::{Rig, close, floor, library, near};

/// The openings of a system "p" of each kind that can bounce.
const KINDS: [&str; 3] = [
    r#"sprites: {"p": (collide: true, "#,
    r#"bodies: {"p": (physics: Swept, shape: Ball(0.01), "#,
    r#"bodies: {"p": (physics: Rigid, shape: Ball(0.01), "#,
];

fn file(kind: &str, fields: &str, spawn: &str) -> String {
    format!(r#"{kind} {fields})}}, effects: {{"go": [Spawn(system: "p", {spawn})]}}"#)
}

fn sprite(fields: &str, spawn: &str) -> Rig {
    Rig::new(&file(r#"sprites: {"p": ("#, fields, spawn))
}

/// Swings a sprite that is 2 m from its site about +Y, by so many radians a step.
fn swung(trail: &str, turn: f32, steps: u32) -> Rig {
    let mut rig = sprite(
        &format!("space: Local, lifetime: None, trail: ({trail})"),
        "offset: (2, 0, 0)",
    );
    let effect = rig.go();
    for step in 1..=steps {
        let site = Site::default().rotated(Quat::from_rotation_y(turn * step as f32));
        rig.set_site(effect, site).unwrap();
        rig.run(1);
    }
    rig
}

#[test]
fn a_ribbon_goes_into_the_corner_of_a_bounce_at_its_full_width() {
    for kind in KINDS {
        let fields = "lifetime: 9, restitution: 1, friction: 0, trail: (width: 0.2)";
        let mut rig = Rig::new(&file(kind, fields, "speed: 200"));
        rig.add(floor().friction(0.0));
        rig.go_at(Site::at(Vec3::Y * 20.0).facing(Vec3::new(1.0, -1.0, 0.0)));
        let camera = Camera::new(Vec3::Z, Vec3::NEG_Z).orthographic();
        let legs = ribbons_for(rig.run(20), &camera);
        assert_eq!(legs.len(), 2, "{kind}");
        close(ends(&legs[0])[1], (20.0, 0.0, 0.0), 0.03);
        close(ends(&legs[1])[0], (20.0, 0.0, 0.0), 0.03);
        for leg in &legs {
            let [head, tail] = ends(leg);
            for rung in leg {
                near(rung.across.length(), 0.2, 1e-3);
                near(rung.across.dot((head - tail).normalize()), 0.0, 1e-3);
            }
        }
    }
}

#[test]
fn a_teleport_breaks_a_trail_that_is_left_behind() {
    let child = r#"sprites: {"hub": (space: Local, lifetime: 9), "p": (space: Local, lifetime: 9, trail: ())},
        effects: {"go": [Spawn("hub")]}, rules: [(on: Birth("hub"), then: [Spawn("p")])]"#;
    for mut rig in [
        sprite("space: Local, lifetime: 9, trail: ()", ""),
        Rig::new(child),
    ] {
        let effect = rig.go();
        for step in 1..=40 {
            let height = if step > 30 { 100.0 } else { 0.0 };
            if step == 31 {
                let site = Site::at(Vec3::new(3.0, height, 0.0));
                rig.teleport(effect, site).unwrap();
            }
            let site = Site::at(Vec3::new(0.1 * step as f32, height, 0.0));
            rig.set_site(effect, site).unwrap();
            rig.run(1);
        }
        let [new, old] = &ribbons(&mut rig)[..] else {
            panic!("there should be two ribbons")
        };
        assert!(new.iter().all(|rung| (rung.middle.y - 100.0).abs() < 1e-3));
        close(ends(new)[0], (4.0, 100.0, 0.0), 1e-3);
        close(ends(old)[0], (3.0, 0.0, 0.0), 1e-3);
        close(ends(old)[1], (1.0, 0.0, 0.0), 1e-3);
    }
}

#[test]
fn a_rigid_body_that_the_host_moves_leaves_no_ribbon_on_the_way() {
    let mut rig = Rig::new(&file(KINDS[2], "trail: ()", "speed: 6"));
    rig.go();
    rig.run(10);
    for (_, body) in rig.physics_mut().bodies.iter_mut() {
        body.set_translation(Vec3::X * 50.0, true);
    }
    let all = ribbons(rig.run(10));
    assert_eq!(all.len(), 2);
    close(ends(&all[0])[1], (50.0, 0.0, 0.0), 1e-3);
    close(ends(&all[1])[0], (0.0, 0.0, -1.0), 1e-3);
}

#[test]
fn a_long_trail_is_round() {
    // Eight turns in 20 seconds.
    let ribbon = only_ribbon(&mut swung("seconds: 20", 8.0 * TAU / 1200.0, 1300));
    middles(&ribbon).for_each(|point| near(point.length(), 2.0, 0.008));
    close(ends(&ribbon)[0], ends(&ribbon)[1], 0.01);
}

#[test]
fn a_swing_that_is_too_quick_for_the_steps_is_round_too() {
    // The chords of 20° would dip 3 cm inside the circle.
    let ribbon = only_ribbon(&mut swung("seconds: 0.15", PI / 9.0, 12));
    middles(&ribbon).for_each(|point| near(point.length(), 2.0, 0.008));
}

#[test]
fn a_straight_flight_needs_one_piece_and_the_keys_of_its_curves() {
    let mut rig = sprite("lifetime: 9, trail: (seconds: 3)", "speed: 10");
    rig.go();
    assert_eq!(only_ribbon(rig.run(120)).len(), 2);

    let trail = "trail: (seconds: 1, color: [(1, 0, 0, 1), (0, 1, 0, 1), (0, 0, 1, 1)])";
    let mut rig = sprite(&format!("lifetime: 9, {trail}"), "speed: 10");
    rig.go();
    let ribbon = only_ribbon(rig.run(90));
    let middle = ribbon.iter().find(|rung| rung.along == 0.5).unwrap();
    close(middle.middle, (0.0, 0.0, -10.0), 1e-3);
    close(middle.color.truncate(), (0.0, 1.0, 0.0), 1e-5);
}

#[test]
fn a_fast_arc_stays_within_its_ribbon_and_so_does_a_prewarmed_one() {
    for (prewarm, steps) in [(0.0, 120), (2.0, 1)] {
        let mut rig =
            sprite("lifetime: 9, gravity: 1, trail: (seconds: 2)", "speed: 300").falling();
        rig.go_with(PlayOptions::default().prewarm(prewarm));
        for point in middles(&only_ribbon(rig.run(steps))) {
            let seconds = f64::from(-point.z / 300.0);
            near(point.y, -5.0 * seconds * seconds, 0.035);
        }
    }
}

#[test]
fn the_head_stays_on_its_sprite_between_steps() {
    let mut rig = sprite("lifetime: 9, gravity: 1, trail: (width: 1)", "speed: 30").falling();
    rig.go();
    rig.run(2);
    for _ in 0..100 {
        rig.update(1.0 / 144.0).unwrap();
        let quad = rig.draw(&above()).find_map(|batch| match batch.geometry {
            Geometry::Sprites(sprites) => Some(sprites.instances[0].position),
            _ => None,
        });
        close(only_ribbon(&mut rig)[0].middle, quad.unwrap(), 1e-3);
    }
}

#[test]
fn a_site_takes_the_trail_of_a_flying_local_sprite_along() {
    for (carried, tail) in [
        ("", (60.0, 0.0, -0.5)),
        ("carried: false", (30.0, 0.0, -0.5)),
    ] {
        let fields = format!("space: Local, lifetime: 9, trail: ({carried})");
        let mut rig = sprite(&fields, "speed: 1");
        let effect = rig.go();
        for step in 1..=60 {
            rig.set_site(effect, Site::at(Vec3::X * step as f32))
                .unwrap();
            rig.run(1);
        }
        let ribbon = only_ribbon(&mut rig);
        close(ends(&ribbon)[0], (60.0, 0.0, -1.0), 1e-3);
        close(ends(&ribbon)[1], tail, 1e-3);
        rig.shift_origin(Vec3::X * 10.0).unwrap();
        close(ends(&only_ribbon(&mut rig))[1] + Vec3::X * 10.0, tail, 1e-3);
    }
}

#[test]
fn a_carried_trail_outlives_its_sprite_and_turns_with_a_teleport() {
    let mut rig = sprite("space: Local, lifetime: 1, trail: (seconds: 1)", "speed: 4");
    let effect = rig.go();
    rig.run(89);
    let site = Site::at(Vec3::Y * 9.0).facing(Vec3::X);
    rig.teleport(effect, site).unwrap();
    let ribbon = only_ribbon(rig.run(1));
    close(ends(&ribbon)[0], (4.0, 9.0, 0.0), 1e-3);
    close(ends(&ribbon)[1], (2.0, 9.0, 0.0), 1e-3);
    assert!(!rig.run(32).is_playing(effect));
}

#[test]
fn a_ribbon_keeps_its_width_anywhere_under_an_orthographic_camera() {
    let mut rig = sprite("trail: (width: 0.5)", "speed: 10");
    rig.go_at(Site::at(Vec3::X * 40.0));
    let camera = Camera::new(Vec3::Y * 5.0, Vec3::NEG_Y).orthographic();
    for rung in &ribbons_for(rig.run(30), &camera)[0] {
        close(rung.across.abs(), (0.5, 0.0, 0.0), 1e-4);
    }
}

#[test]
fn only_ribbons_that_reach_into_the_frustum_are_written() {
    let mut rig = sprite("trail: (seconds: 1, width: 1)", "speed: 60");
    // The view is 20 m square. The first crosses it with both ends outside, and the second has
    // only its edge in it.
    for x in [0.0, 10.4, 11.0, -40.0] {
        rig.go_at(Site::at(Vec3::new(x, 0.0, 15.0)));
    }
    let from_above = Mat4::from_scale(Vec3::new(0.1, 0.1, 0.001)) * Mat4::from_rotation_x(PI / 2.0);
    let seen = ribbons_for(rig.run(30), &above().with_frustum(from_above));
    let across: Vec<_> = seen
        .iter()
        .map(|ribbon| ribbon[0].middle.x.round())
        .collect();
    assert_eq!(across, [0.0, 10.0]);
}

#[test]
fn a_fixed_trail_lies_along_a_swung_blade() {
    let mut rig = swung("seconds: 0.15, width: 1.5, facing: Fixed", PI / 9.0, 12);
    for rung in only_ribbon(&mut rig) {
        close(rung.across, rung.middle.normalize() * 1.5, 0.02);
    }
}

#[test]
fn a_fixed_trail_takes_the_roll_of_its_site_and_the_spin_of_its_sprite() {
    for kind in KINDS {
        let mut rig = Rig::new(&file(kind, "trail: (width: 1, facing: Fixed)", "speed: 5"));
        rig.go_at(Site::default().rotated(Quat::from_rotation_z(PI / 2.0)));
        for rung in only_ribbon(rig.run(20)) {
            close(rung.across, Vec3::Y, 1e-3);
        }
    }
    let mut rig = sprite("spin: 180, trail: (width: 1, facing: Fixed)", "speed: 1");
    rig.go();
    for rung in only_ribbon(rig.run(30)) {
        // It turns anticlockwise for one who looks at its face, from ahead of it.
        let angle = PI * -rung.middle.z;
        close(rung.across, (angle.cos(), -angle.sin(), 0.0), 0.01);
    }
}

#[test]
fn a_fading_trail_takes_its_particles_alpha_to_the_end() {
    for kind in KINDS {
        for (fade, alphas) in [(false, [0.5, 0.5]), (true, [0.3, 0.1])] {
            let fields = format!(
                r##"lifetime: 0.5, color: [(1, 1, 1, 1), (1, 1, 1, 0.2)], trail: (color: "#fff", fade: {fade})"##
            );
            let mut rig = Rig::new(&file(kind, &fields, "speed: 5, tint: (1, 1, 1, 0.5)"));
            rig.go();
            for (steps, alpha) in [15, 20].into_iter().zip(alphas) {
                near(only_ribbon(rig.run(steps))[0].color.w, alpha, 1e-3);
            }
        }
    }
}

#[test]
fn a_trail_scrolls_with_its_age_and_erodes_toward_its_tail() {
    let mut rig = sprite(
        "trail: (scroll: (0.5, 0), erode: (by: [0.2, 0.6]))",
        "speed: 5",
    );
    rig.go();
    let batch = rig.run(45).draw(&above()).next().unwrap();
    let Geometry::Ribbons(ribbons) = batch.geometry else {
        panic!("trails come before their sprites")
    };
    assert_eq!(ribbons.states.len(), ribbons.vertices.len());
    for (vertex, state) in ribbons.vertices.iter().zip(ribbons.states) {
        near(state.offset[0], 0.375, 1e-4);
        near(state.threshold, (0.2 + 0.4 * vertex.uv[0]).into(), 1e-4);
    }
}

#[test]
fn a_reload_may_change_all_about_a_trail_under_way() {
    let with = |trail: &str| {
        file(
            KINDS[0],
            &format!("lifetime: 9, gravity: 1, {trail}"),
            "count: 3",
        )
    };
    let mut rig = Rig::new(&with("trail: (seconds: 2)")).falling();
    rig.go();
    rig.run(60);
    for trail in [
        "trail: (seconds: 0.1, facing: Fixed)",
        "trail: (seconds: 0.5)",
    ] {
        rig.reload(library(&with(trail)));
        assert_eq!(ribbons(&mut rig).len(), 3);
        rig.run(30);
    }
    for ribbon in ribbons(&mut rig) {
        close(ends(&ribbon)[0], (0.0, -20.0, 0.0), 0.03);
        close(ends(&ribbon)[1], (0.0, -11.25, 0.0), 0.03);
    }
    rig.reload(library(&with("")));
    assert!(ribbons(rig.run(1)).is_empty());
}

#[test]
fn an_endless_trail_is_as_exact_after_minutes() {
    let mut rig = sprite("lifetime: None, trail: ()", "speed: 1");
    rig.go();
    let ribbon = only_ribbon(rig.run(9000));
    close(ends(&ribbon)[0], (0.0, 0.0, -150.0), 1e-3);
    close(ends(&ribbon)[1], (0.0, 0.0, -149.5), 1e-3);
}
