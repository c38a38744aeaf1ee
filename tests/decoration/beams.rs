//! Sprites that are drawn as ribbons to somewhere else.

use flak::draw::Geometry;
use flak::glam::{Quat, Vec3};
use flak::rapier3d::prelude::{ColliderBuilder, RigidBodyBuilder};
use flak::{PlayOptions, Site, Surface, Target};

use crate::ribbon::{above, ends, only_ribbon, ribbons};
use crate::rig::{Rig, close, near, sheet};

fn beam(fields: &str) -> Rig {
    Rig::new(&format!(
        r#"sprites: {{"beam": (lifetime: 9, {fields})}}, effects: {{"go": [Spawn("beam")]}}"#
    ))
}

#[track_caller]
fn end(rig: &Rig) -> Vec3 {
    rig.only("beam").end.unwrap()
}

#[test]
fn a_beam_is_a_ribbon_as_wide_as_its_size_and_has_no_quad() {
    let mut rig = beam("size: 0.5, grow: 2, color: (3, 2, 1, 0.5), beam: (range: 7)");
    rig.add(sheet(20.0));
    rig.go_with(PlayOptions::default().scale(2.0));
    let ribbon = only_ribbon(rig.run(1));
    close(ends(&ribbon)[0], Vec3::ZERO, 1e-5);
    close(ends(&ribbon)[1], (0.0, 0.0, -14.0), 1e-5);
    assert_eq!([ribbon[0].along, ribbon[1].along], [0.0, 1.0]);
    close(ribbon[1].across.abs(), (2.0, 0.0, 0.0), 1e-4);
    assert_eq!(ribbon[1].color.to_array(), [3.0, 2.0, 1.0, 0.5]);
    let is_quads = |batch: flak::draw::Batch<'_>| matches!(batch.geometry, Geometry::Sprites(_));
    assert!(!rig.draw(&above()).any(is_quads));
}

#[test]
fn a_beam_passes_its_owner_sensors_and_what_it_ignores() {
    let mut rig = beam(r#"ignore: "glass", beam: ()"#);
    rig.add_as(ColliderBuilder::ball(1.0), Surface::tag(7));
    rig.add(sheet(2.0).sensor(true));
    rig.add_as(sheet(3.0), Surface::tag(1).layer("glass"));
    let wall = rig.add(sheet(4.0));
    rig.add(sheet(5.0));
    rig.go_with(PlayOptions::default().owner(7));
    close(end(rig.run(1)), (0.0, 0.0, -4.0), 2e-3);
    rig.physics_mut().remove_collider(wall);
    close(end(rig.run(1)), (0.0, 0.0, -5.0), 2e-3);
}

#[test]
fn both_ends_are_followed_between_steps() {
    let mut rig = Rig::new(
        r#"sprites: {"beam": (lifetime: 9, space: Local, beam: (jitter: 0.4))}, bodies: {"gun": (physics: Rigid)},
        effects: {"go": [Spawn(system: "gun", speed: 3)]}, rules: [(on: Birth("gun"), then: [Spawn("beam")])]"#,
    );
    let away = RigidBodyBuilder::kinematic_velocity_based().linvel(Vec3::NEG_Z * 12.0);
    rig.add_body(away, sheet(10.0));
    rig.go();
    rig.run(2);
    for frame in 1..60 {
        rig.update(1.0 / 144.0).unwrap();
        let seconds = 1.0 / 60.0 + frame as f32 / 144.0;
        let [start, end] = ends(&only_ribbon(&mut rig));
        close(start, Vec3::NEG_Z * 3.0 * seconds, 2e-3);
        close(end, Vec3::NEG_Z * (10.0 + 12.0 * seconds), 2e-3);
    }
}

#[test]
fn a_local_beam_turns_with_its_site_and_a_world_one_does_not() {
    for (space, want) in [("Local", (-5.0, 1.0, 0.0)), ("World", (0.0, 0.0, -5.0))] {
        let mut rig = beam(&format!("space: {space}, beam: (range: 5)"));
        let effect = rig.go();
        rig.run(1);
        let site = Site::at(Vec3::Y).rotated(Quat::from_rotation_y(90_f32.to_radians()));
        rig.set_site(effect, site).unwrap();
        close(end(rig.run(1)), want, 1e-4);
    }
}

#[test]
fn a_beam_follows_its_effects_target_and_is_hidden_without_one() {
    let mut rig = beam("beam: (to: Target)");
    rig.set_target("foe", Vec3::X * 8.0, Vec3::Z * 6.0).unwrap();
    rig.go_with(PlayOptions::default().target(Target::Named("foe".into())));
    close(end(rig.run(30)), (8.0, 0.0, 3.0), 1e-4);
    rig.set_interpolation(0.5);
    close(ends(&only_ribbon(&mut rig))[1], (8.0, 0.0, 2.95), 1e-4);
    rig.shift_origin(Vec3::X).unwrap();
    close(ends(&only_ribbon(&mut rig))[1], (7.0, 0.0, 2.95), 1e-4);
    rig.remove_target("foe");
    assert!(ribbons(rig.run(1)).is_empty());
}

#[test]
fn a_beam_follows_the_target_of_the_body_that_spawned_it() {
    let mut rig = Rig::new(
        r#"host: "foe", sprites: {"beam": (lifetime: 9, beam: (to: Target))}, effects: {"go": [Spawn("turret")]},
        bodies: {"turret": (physics: Swept, guidance: (goal: Face, target: "foe"))}, rules: [(on: Birth("turret"), then: [Spawn("beam")])]"#,
    );
    rig.set_target("foe", Vec3::X * 8.0, Vec3::Z * 6.0).unwrap();
    rig.go();
    close(end(rig.run(30)), (8.0, 0.0, 3.0), 1e-3);
}

#[test]
fn jitter_moves_only_the_joints_within_its_reach_and_at_its_rate() {
    for (refresh, shapes) in [(0, 1), (10, 10)] {
        let fields = format!("beam: (range: 20, segments: 16, jitter: 0.5, refresh: {refresh})");
        let mut rig = beam(&fields);
        rig.go();
        let mut seen: Vec<Vec<Vec3>> = Vec::new();
        for _ in 0..59 {
            let ribbon = only_ribbon(rig.run(1));
            assert_eq!(ribbon.len(), 17);
            close(ends(&ribbon)[0], Vec3::ZERO, 1e-5);
            close(ends(&ribbon)[1], Vec3::NEG_Z * 20.0, 1e-5);
            let strays = ribbon.iter().map(|rung| rung.middle.truncate().length());
            near(strays.fold(0.0, f32::max), 0.36, 0.1401);
            seen.push(ribbon.iter().map(|rung| rung.middle).collect());
        }
        seen.dedup();
        assert_eq!(seen.len(), shapes);
    }
}

#[test]
fn each_beam_of_a_fan_has_its_own_direction_as_others_come_and_go() {
    let mut rig = Rig::new(
        r#"sprites: {"beam": (lifetime: (0.1, 0.3), beam: (range: 2))},
        effects: {"go": [Spawn(system: "beam", count: 4, pattern: Fan(angle: 360), speed: 1, rate: 30, duration: 1)]}"#,
    );
    let effect = rig.go();
    for _ in 0..60 {
        let all = rig.run(1).all("beam");
        assert_eq!(ribbons(&mut rig).len(), all.len());
        for beam in all {
            close(beam.end.unwrap(), beam.position + beam.velocity * 2.0, 1e-4);
        }
    }
    assert!(!rig.run(20).is_playing(effect));
}

#[test]
fn a_tracer_reaches_back_to_the_muzzle_as_that_moves() {
    let mut rig = Rig::new(
        r#"sprites: {"beam": (beam: (to: Source))}, effects: {"go": [Effect(name: "shot", offset: (1, 0, 0))], "shot": [Ray(range: 50, then: [Spawn("beam")])]}"#,
    );
    rig.add(sheet(10.0));
    let effect = rig.go();
    rig.run(1).set_site(effect, Site::at(Vec3::Y)).unwrap();
    rig.run(1).set_interpolation(0.25);
    close(end(&rig), (1.0, 1.0, 0.0), 1e-5);
    let [start, end] = ends(&only_ribbon(&mut rig));
    close(start, (1.0, 0.0, -9.99), 1e-3);
    close(end, (1.0, 0.25, 0.0), 1e-5);
}

#[test]
fn each_link_of_chain_lightning_follows_both_of_its_victims() {
    let mut rig = Rig::new(
        r#"sprites: {"beam": (space: Hit, beam: (to: Source))},
        effects: {"go": [Within(radius: 6, nearest: 1, fresh: true, then: [Spawn("beam"), Effect("go")])]}"#,
    );
    for (x, rise) in [(5.0, 2.0), (10.0, -4.0)] {
        let body = RigidBodyBuilder::kinematic_velocity_based().translation(Vec3::X * x);
        rig.add_body(body.linvel(Vec3::Y * rise), ColliderBuilder::ball(0.5));
    }
    rig.go();
    let links = ribbons(rig.run(30));
    let victims = [Vec3::new(5.0, 1.0, 0.0), Vec3::new(10.0, -2.0, 0.0)];
    assert_eq!(links.len(), 2);
    for (link, want) in links
        .iter()
        .zip([[victims[0], Vec3::ZERO], [victims[1], victims[0]]])
    {
        close(ends(link)[0], want[0], 1e-3);
        close(ends(link)[1], want[1], 1e-3);
    }
}

#[test]
fn beams_end_on_the_nearest_of_many_hittable_bodies_and_pass_the_rest() {
    let mut rig = Rig::new(
        r#"sprites: {"beam": (beam: ())}, bodies: {"ship": (physics: Swept, hittable: true, shape: Ball(0.2)), "dust": (physics: Swept, shape: Ball(0.2))},
        effects: {"go": [Spawn(system: "beam", count: 60, pattern: Fan(angle: 360)), Spawn(system: "ship", count: 60, pattern: Fan(angle: 360), speed: 300),
            Spawn(system: "ship", count: 60, pattern: Fan(angle: 360), speed: 400), Spawn(system: "dust", count: 60, pattern: Fan(angle: 360), speed: 100)]}"#,
    );
    rig.go();
    let beams = rig.run(6).all("beam");
    assert_eq!(beams.len(), 60);
    beams
        .iter()
        .for_each(|beam| near(beam.end.unwrap().length(), 29.8, 2e-3));
}
