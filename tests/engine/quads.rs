//! How the quads of sprites are turned, timed, faded and left out.

use flak::draw::{Camera, Geometry, MaterialState, SpriteInstance, SpriteShape};
use flak::glam::camera::rh::{proj::directx, view};
use flak::glam::{Quat, Vec3, Vec4};
use flak::{PlayOptions, Settings, Site};

use crate::rig::{Rig, close, floor, library, near};
use crate::sprites::puffs;

type Quad = (SpriteInstance, SpriteShape, MaterialState);

fn seen_by(rig: &mut Rig, camera: &Camera) -> Vec<Quad> {
    let mut all = Vec::new();
    for batch in rig.draw(camera) {
        let Geometry::Sprites(sprites) = batch.geometry else {
            continue;
        };
        let state = |index: usize| sprites.states.get(index).copied().unwrap_or_default();
        let quads = sprites.quads().enumerate();
        all.extend(quads.map(|(index, (&instance, &shape))| (instance, shape, state(index))));
    }
    all
}

fn quads(rig: &mut Rig) -> Vec<Quad> {
    seen_by(rig, &Camera::new(Vec3::Z * 20.0, Vec3::NEG_Z))
}

fn axis(shape: &SpriteShape) -> Vec3 {
    Vec3::from(shape.axis.map(f32::from)) / 32_767.0
}

/// The top of a `Fixed` quad, worked out as `SpriteShape` says.
fn top(shape: &SpriteShape) -> Vec3 {
    let normal = axis(shape);
    let right = Vec3::Y.cross(normal);
    let right = if right.length() > 1e-3 {
        right.normalize()
    } else {
        Vec3::X
    };
    Quat::from_axis_angle(normal.normalize(), shape.rotation) * normal.cross(right)
}

#[test]
fn an_attached_sprite_lags_steadily_at_any_frame_rate() {
    for fps in [144.0, 75.0, 50.0, 23.0] {
        let mut rig = puffs("space: Local, lifetime: 99", "", "", 60.0);
        let effect = rig.go();
        for frame in 1..100 {
            let x = 30.0 * frame as f32 / fps;
            rig.set_site(effect, Site::at(Vec3::X * x)).unwrap();
            rig.update(1.0 / fps).unwrap();
            if frame > 10 {
                near(x - quads(&mut rig)[0].0.position[0], 0.5, 2e-3);
            }
        }
        // It still arrives, whether or not the same site is sent again.
        rig.update(1.0 / 30.0).unwrap();
        near(rig.only("s").position.x, f64::from(30.0 * 99.0 / fps), 1e-3);
    }
}

#[test]
fn a_local_fixed_quad_turns_with_its_site_in_every_way() {
    let fields = "space: Local, facing: Fixed, lifetime: 9";
    let mut rig = puffs(fields, "rate: 10, offset: (1, 2, 0)", "", 60.0);
    let effect = rig.go();
    let turn = |steps: f32| Quat::from_scaled_axis(Vec3::new(0.02, 0.01, 0.05) * steps);
    for step in 1..=100 {
        let site = Site::default().rotated(turn(step as f32));
        rig.set_site(effect, site).unwrap();
        rig.run(1).set_interpolation(0.5);
        let want = turn(step as f32 - 0.5);
        for (quad, shape, _) in quads(&mut rig) {
            close(quad.position.into(), want * Vec3::new(1.0, 2.0, 0.0), 1e-3);
            close(axis(&shape), want * Vec3::NEG_Z, 1e-3);
            close(top(&shape), want * Vec3::Y, 2e-3);
        }
    }
}

#[test]
fn a_streak_that_comes_to_rest_keeps_its_direction() {
    for hz in [30.0, 240.0] {
        for how in [
            "gravity: 1, collide: true",
            "drag: 90",
            "drag: 90, space: Local",
        ] {
            let fields = format!("lifetime: 9, facing: Velocity(stretch: 0.05), {how}");
            let mut rig = puffs(&fields, "speed: 3", "", hz);
            rig.add(floor());
            rig.go_at(Site::at(Vec3::Y * 0.3).facing(Vec3::X));
            rig.run(2 * hz as u32);
            for _ in 0..10 {
                close(axis(&quads(rig.run(1))[0].1), Vec3::X, 0.01);
            }
        }
    }
}

#[test]
fn a_very_old_sprite_spins_tumbles_and_scrolls_evenly() {
    let fields = "lifetime: None, spin: 180, scroll: (0.3, 0), flipbook: (columns: 61, fps: 60)";
    let mut spinning = puffs(fields, "delay: 0.004", "", 1.0);
    let mut tumbling = puffs("lifetime: None, tumble: 180", "", "", 1.0);
    let [spun, tumbled] = [&mut spinning, &mut tumbling].map(|rig| {
        rig.go();
        rig.run(20_000);
        let at = |frame: u32| {
            rig.set_interpolation(frame as f32 / 60.0);
            quads(rig)[0]
        };
        (0..20).map(at).collect::<Vec<_>>()
    });
    for pair in spun.windows(2) {
        near(
            (pair[1].1.rotation - pair[0].1.rotation).to_degrees(),
            3.0,
            0.01,
        );
        near(
            (pair[1].2.offset[0] - pair[0].2.offset[0]).rem_euclid(1.0),
            0.005,
            1e-5,
        );
        assert_eq!(pair[1].1.frame, (pair[0].1.frame + 1) % 61);
    }
    let moved = |pair: &[Quad]| axis(&pair[0].1).distance(axis(&pair[1].1));
    tumbled
        .windows(2)
        .for_each(|pair| near(moved(pair), moved(&tumbled).into(), 2e-4));
}

#[test]
fn tumbling_sprites_start_any_way_up_and_turn_at_their_rate() {
    let mut rig = puffs(
        "lifetime: 9, tumble: 120, blend: Additive",
        "count: 500",
        "",
        60.0,
    );
    rig.go();
    let before = rig.run(1).all("s");
    let after = rig.run(30).all("s");
    let drawn = quads(&mut rig);
    for ((before, after), (_, shape, _)) in before.iter().zip(&after).zip(&drawn) {
        near(
            before.rotation.angle_between(after.rotation).to_degrees(),
            60.0,
            0.01,
        );
        near(after.spin.length(), 120.0, 0.01);
        close(axis(shape), after.rotation * Vec3::NEG_Z, 1e-3);
        close(top(shape), after.rotation * Vec3::Y, 2e-3);
    }
    let normals = before.iter().map(|leaf| leaf.rotation * Vec3::Z);
    close(normals.sum::<Vec3>() / 500.0, Vec3::ZERO, 0.12);
}

#[test]
fn each_sprite_can_start_on_a_frame_of_its_own_and_stay_there() {
    for (fps, played) in [("fps: 0", 0), ("fps: 10", 5), ("", 3)] {
        let fields =
            format!("blend: Additive, flipbook: (columns: 3, rows: 2, start: Random, {fps})");
        let mut rig = puffs(&fields, "count: 600", "", 60.0);
        rig.go();
        let first = quads(rig.run(1));
        for frame in 0..6 {
            near(
                first.iter().filter(|quad| quad.1.frame == frame).count() as f64,
                100.0,
                35.0,
            );
        }
        for (first, later) in first.iter().zip(quads(rig.run(30))) {
            assert_eq!(later.1.frame, (first.1.frame + played) % 6);
        }
    }
}

#[test]
fn an_untinted_sprite_keeps_its_spawns_tint_and_hands_the_sites_down() {
    let mut rig = Rig::new(
        r#"sprites: {"smoke": (tinted: false), "ember": ()},
        effects: {"go": [Spawn(system: "smoke", tint: [(0.5, 1, 1)])]},
        rules: [(on: Birth("smoke"), then: [Spawn("ember")])]"#,
    );
    rig.go_with(PlayOptions::default().tint(Vec4::new(1.0, 0.0, 1.0, 1.0)));
    assert_eq!(
        rig.run(1).only("smoke").color,
        Vec4::new(0.5, 1.0, 1.0, 1.0)
    );
    assert_eq!(rig.only("ember").color, Vec4::new(0.5, 0.0, 1.0, 1.0));
}

#[test]
fn a_sprite_fades_when_its_effect_is_stopped_and_then_times_out() {
    for fields in ["", "space: Local", "lifetime: 99"] {
        let rule = r#"(on: Timeout("s"), then: [])"#;
        let mut rig = puffs(&format!("fade_on_stop: 0.5, {fields}"), "", rule, 60.0);
        let effect = rig.go();
        near(rig.run(300).only("s").color.w, 1.0, 0.0);
        rig.stop(effect);
        near(rig.run(6).only("s").color.w, 0.8, 1e-4);
        rig.set_interpolation(0.0);
        near(quads(&mut rig)[0].0.rgba()[3], 25.0 / 30.0, 1e-3);
        assert!(rig.run(23).is_playing(effect) && !rig.run(1).is_playing(effect));
        near(rig.of("Timeout")[0].time, 5.5, 1e-5);
    }
}

#[test]
fn a_carried_sprite_fades_with_its_carrier_and_keeps_a_lifetime_that_it_is_given() {
    let mut rig = Rig::new(
        r#"sprites: {"aura": (space: Local, fade_on_stop: 1), "brief": (fade_on_stop: 1, lifetime: 0.5)},
        bodies: {"orb": (physics: Swept, lifetime: 2)}, effects: {"go": [Spawn("orb"), Spawn("brief")]},
        rules: [(on: Birth("orb"), then: [Spawn("aura")])]"#,
    );
    let effect = rig.go();
    assert_eq!(rig.run(31).counts("brief").alive, 0);
    rig.stop(effect);
    near(rig.run(89).only("aura").color.w, 1.0, 1e-4);
    near(rig.run(45).only("aura").color.w, 0.25, 1e-4);
    assert_eq!(rig.run(15).counts("aura").alive, 0);
}

#[test]
fn a_prewarm_after_a_change_of_gravity_flies_under_the_new_gravity() {
    let mut rig = puffs("lifetime: 9, gravity: 1", "", "", 60.0);
    rig.go();
    rig.run(60).physics_mut().gravity = Vec3::X * 2.0;
    rig.run(30).go_with(PlayOptions::default().prewarm(2.5));
    let all = rig.run(30).all("s");
    close(all[0].position, (1.0, -15.0, 0.0), 1e-3);
    close(all[1].position, (9.0, 0.0, 0.0), 1e-3);
    close(quads(&mut rig)[0].0.position.into(), all[1].position, 1e-3);
}

#[test]
fn sprites_end_in_the_step_that_their_lifetime_does_however_long_it_is() {
    let mut rig = puffs(
        "lifetime: (0.01, 12)",
        "count: 400",
        r#"(on: Timeout("s"), then: [])"#,
        60.0,
    );
    rig.go();
    let ends = rig.run(721).of("Timeout");
    assert_eq!(ends.len(), 400);
    for end in ends {
        near(end.time * 60.0, end.step as f64 - 0.5, 0.501);
    }
}

#[test]
fn a_reload_between_steady_and_stirred_flight_keeps_the_path() {
    let file = |forces: &str| {
        format!(
            r#"sprites: {{"s": (lifetime: 9, gravity: 1, forces: [{forces}])}}, effects: {{"go": [Spawn("s")]}}"#
        )
    };
    let mut rig = Rig::new(&file("")).falling();
    rig.go();
    rig.run(30).reload(library(&file("Attract(strength: 0)")));
    rig.run(30).reload(library(&file("")));
    close(rig.run(60).only("s").position, (0.0, -20.0, 0.0), 1e-3);
}

/// A crowd of sprites round the origin, large enough to be split over threads.
fn crowd(fields: &str, threads: usize) -> Rig {
    let file = format!(
        r#"sprites: {{"s": (lifetime: (5, 9), size: (0.1, 1), capacity: 70000, {fields})}},
        effects: {{"go": [Spawn(system: "s", count: 23001, rate: 60, times: 3, speed: 3, spread: 180, from: Ball(30))]}}"#
    );
    let mut rig = Rig::with(&file, Settings::default().with_threads(threads));
    rig.go();
    rig.run(3);
    rig
}

#[test]
fn a_frustum_leaves_out_what_is_out_of_view_and_changes_nothing_else() {
    let eye = Vec3::Z * 20.0;
    let view = view::look_to_mat4(eye, Vec3::NEG_Z, Vec3::Y);
    let plain = Camera::new(eye, Vec3::NEG_Z);
    // With a right angle of view, a point is inside the four sides by this much.
    let camera =
        plain.with_frustum(directx::perspective(90_f32.to_radians(), 1.0, 0.1, 99.0) * view);
    let inside = |quad: &Quad| {
        let from_eye = Vec3::from(quad.0.position) - eye;
        (-from_eye.z - from_eye.x.abs().max(from_eye.y.abs())) / 2_f32.sqrt()
    };
    assert!(!camera.is_orthographic);
    for fields in ["blend: Additive", "spin: (1, 90), erode: (by: [0, 1])"] {
        let mut rig = crowd(fields, 1);
        let all = seen_by(&mut rig, &plain);
        let seen = seen_by(&mut rig, &camera);
        let is_clearly_in =
            |quad: &&Quad| inside(quad) > -0.7 * quad.0.size && quad.0.position[2] < 19.0;
        assert!(
            all.iter()
                .filter(is_clearly_in)
                .eq(seen.iter().filter(is_clearly_in))
        );
        assert!(seen.len() > 5000 && seen.iter().all(|quad| inside(quad) > -0.71 * quad.0.size));
        assert!(seen_by(&mut crowd(fields, 3), &camera) == seen);

        let wide =
            plain.with_frustum(directx::orthographic(-99.0, 99.0, -99.0, 99.0, -99.0, 99.0) * view);
        assert!(wide.is_orthographic && seen_by(&mut rig, &wide) == all);
        let away = directx::orthographic(200.0, 300.0, -9.0, 9.0, 0.0, 99.0) * view;
        assert_eq!(rig.draw(&plain.with_frustum(away)).len(), 0);
    }
}

#[test]
fn a_large_alpha_batch_is_in_exact_order_with_each_quad_whole() {
    let fields = "rotation: (0, 360), aspect: (1, 2), erode: (by: 0.5)";
    let mut want = quads(&mut crowd(&format!("{fields}, blend: Additive"), 1));
    want.sort_by(|a, b| (a.0.position[2] - 20.0).total_cmp(&(b.0.position[2] - 20.0)));
    for threads in [1, 3] {
        assert!(quads(&mut crowd(fields, threads)) == want);
    }
}

#[test]
fn a_frustum_loses_nothing_that_flies_into_view_from_an_effect_out_of_view() {
    let eye = Vec3::Z * 20.0;
    let view = view::look_to_mat4(eye, Vec3::NEG_Z, Vec3::Y);
    let plain = Camera::new(eye, Vec3::NEG_Z);
    let camera =
        plain.with_frustum(directx::orthographic(-9.0, 9.0, -9.0, 9.0, -999.0, 999.0) * view);
    let is_in_view = |quad: &Quad| quad.0.position[0].abs().max(quad.0.position[1].abs()) < 9.0;
    let file = |fields: &str| {
        format!(
            r#"sprites: {{"s": (lifetime: 1, {fields})}}, effects: {{"go": [Spawn(system: "s", rate: 30, speed: 1)]}}"#
        )
    };
    let wind = "drag: 4, forces: [Wind(velocity: (0, -8, 0), gust: 3, period: 1)]";
    let stirred = "forces: [Turbulence(strength: 60, scale: 30)]";
    for (fields, change) in [
        ("gravity: 3", 0),
        (wind, 0),
        (stirred, 0),
        ("gravity: 0.1", 1),
        ("", 2),
        ("", 3),
    ] {
        let mut rig = Rig::new(&file(fields)).falling();
        let effect = rig.go_at(Site::at(Vec3::Y * 14.0));
        for far in 1..4 {
            rig.go_at(Site::at(Vec3::X * 900.0 * far as f32));
        }
        let mut seen = 0;
        for step in 0..240 {
            match (step, change) {
                (70, 1) => rig.physics_mut().gravity *= 40.0,
                (70, 2) => rig.reload(library(&file("gravity: 3"))),
                (70, 3) => rig.shift_origin(Vec3::Y * 14.0).unwrap(),
                (150, _) => rig.teleport(effect, Site::default()).unwrap(),
                _ => {}
            }
            let [all, culled] = [plain, camera].map(|camera| {
                let quads = seen_by(&mut rig, &camera).into_iter();
                quads.filter(is_in_view).collect::<Vec<_>>()
            });
            assert!(all == culled, "{fields} in step {step}");
            seen += all.len() * usize::from(step < 150);
            rig.run(1);
        }
        assert!(seen > 50, "{fields}: {seen}");
    }
}
