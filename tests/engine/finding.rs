//! `Ray`, and the fields of `Within` and `Blast` that choose among what is near.

use flak::glam::Vec3;
use flak::rapier3d::parry::utils::Array2;
use flak::rapier3d::prelude::{ColliderBuilder, RigidBodyBuilder};
use flak::{Cause, PlayOptions, Site, Surface};

use crate::rig::{BOTH, Rig, all_near, close, near, sheet};

fn with_go(actions: &str) -> Rig {
    Rig::new(&format!(
        r#"sprites: {{"dot": ()}}, effects: {{"go": [{actions}]}}"#
    ))
}

/// A level square of two triangles, 40 m wide, at a height of 0.
fn ground() -> ColliderBuilder {
    let corners = [[-20.0, -20.0], [-20.0, 20.0], [20.0, 20.0], [20.0, -20.0]]
        .map(|[x, z]| Vec3::new(x, 0.0, z));
    ColliderBuilder::trimesh(corners.to_vec(), vec![[0, 1, 2], [0, 2, 3]]).unwrap()
}

#[test]
fn a_ray_passes_its_owner_and_what_it_ignores_and_stops_at_the_first_solid() {
    for (fields, want) in [
        ("", &[2][..]),
        (r#"ignore: "smoke""#, &[3]),
        (r#"ignore: "smoke", pierce: "foe""#, &[3, 3, 4, 5]),
        (
            r#"ignore: "smoke", pierce: "foe", with: "foe", once_per: Tag"#,
            &[3, 4],
        ),
        (r#"ignore: "smoke", with: ["zone", "wall"]"#, &[9]),
        (r#"with: "foe""#, &[]),
    ] {
        let mut rig = with_go(&format!(
            r#"Ray(range: 100, then: [Damage("distance")], {fields})"#
        ));
        for (tag, z) in [(6, -30.0), (4, -10.0), (1, 0.0), (3, -6.0), (3, -5.0)] {
            rig.add_foe(tag, [0.0, 0.0, z]);
        }
        rig.add_as(sheet(1.0).sensor(true), Surface::tag(9).layer("zone"));
        rig.add_as(sheet(2.0), Surface::tag(2).layer("smoke"));
        rig.add_as(sheet(20.0), Surface::tag(5).layer("wall"));
        rig.go_with(PlayOptions::default().owner(1));
        assert_eq!(rig.run(1).victims(), want, "{fields}");
        if want.len() == 4 {
            all_near(&rig.values(), &[4.5, 5.5, 9.5, 20.0], 1e-3);
        }
    }
}

#[test]
fn a_rays_site_is_on_the_surface_of_any_level_and_it_can_bounce() {
    let field = ColliderBuilder::heightfield(Array2::zeros(9, 9), Vec3::new(40.0, 1.0, 40.0));
    let voxels: Vec<_> = (0..8).map(|x| [x, -1, 0].into()).collect();
    for level in [ground(), field, ColliderBuilder::voxels(Vec3::ONE, &voxels)] {
        let mut rig = Rig::new(
            r#"sprites: {"dot": ()}, effects: {
                "go": [Ray(range: 5.1, then: [Spawn(system: "dot", speed: 1), Effect(name: "bounce", aim: Reflect)])],
                "bounce": [Ray(range: 9, then: [Damage("distance")])]}"#,
        );
        rig.add(level);
        rig.add_foe(1, [8.3, 3.0, 0.5]);
        let direction = Vec3::new(4.0, -3.0, 0.0);
        rig.go_at(Site::at(Vec3::new(0.3, 3.0, 0.5)).facing(direction));
        rig.go_at(Site::at(Vec3::new(0.3, 3.1, 0.5)).facing(direction));
        let dot = rig.run(1).only("dot");
        close(dot.position, [4.3, 0.01 + 1.0 / 60.0, 0.5], 1e-3);
        close(dot.velocity, Vec3::Y, 1e-4);
        assert_eq!(rig.victims(), [1]);
        near(rig.values()[0], 4.5, 0.01);
    }
}

#[test]
fn a_ray_hurts_a_body_that_can_be_hit_but_not_the_one_that_casts_it() {
    for physics in ["physics: Rigid", "physics: Swept, hittable: true"] {
        let mut rig = Rig::new(&format!(
            r#"bodies: {{"drone": ({physics}, shape: Ball(0.5), health: 10), "ghost": (physics: Swept, shape: Ball(0.5))}},
            effects: {{
                "go": [Spawn(system: "drone", count: 2, offset: (0, 0, -3), from: Shell("0 * i")), Spawn(system: "ghost", offset: (0, 0, -2))],
                "hunter": [Spawn("drone")], "beam": [Ray(range: 9, then: [Damage("10 * distance")])]}},
            rules: [(on: Birth("drone"), then: [Effect(name: "beam", delay: 0.1, when: "travelled == 0")])]"#
        ));
        rig.play("hunter", Site::default()).unwrap();
        rig.run(2).go();
        all_near(&rig.run(5).values(), &[25.0], 0.01);
        assert_eq!(rig.causes(), [Cause::Killed]);
    }
}

#[test]
fn within_takes_the_nearest_things_once_for_each_tag() {
    for (fields, want) in [
        ("nearest: 3", &[1, 1, 2][..]),
        ("nearest: 3, once_per: Tag", &[1, 2, 3]),
        ("once_per: Tag", &[1, 2, 3, 4]),
        (r#"nearest: "0.5""#, &[]),
    ] {
        let mut rig = with_go(&format!(
            r#"Within(radius: 9, with: "foe", then: [Damage("distance")], {fields})"#
        ));
        for (tag, x) in [
            (4, 7.0),
            (1, -3.0),
            (3, 6.0),
            (1, 2.0),
            (2, -4.0),
            (1, 5.0),
            (5, 9.6),
        ] {
            rig.add_foe(tag, [x, 0.0, 0.0]);
        }
        rig.go();
        assert_eq!(rig.run(1).victims(), want, "{fields}");
        assert!(rig.values().first().is_none_or(|&distance| distance == 1.5));
    }
}

#[test]
fn a_shell_that_bursts_on_a_mesh_reaches_its_own_side_only() {
    for physics in BOTH {
        for trigger in ["Collide", "Destroy"] {
            let mut rig = Rig::new(&format!(
                r#"bodies: {{"shell": (physics: {physics}, shape: Ball(0.002))}}, effects: {{"go": [Spawn(system: "shell", speed: 90)]}},
                rules: [(on: Collide("shell"), then: [Destroy]), (on: {trigger}("shell"), then: [
                    Within(radius: 9, with: "foe", blocked_by: "level", then: [Damage(1)]), Blast(radius: 9, impulse: 9, blocked_by: "level")])]"#
            ));
            rig.add_as(ground(), Surface::default().layer("level"));
            rig.add_foe(1, [5.0, 0.5, 0.0]);
            rig.add_foe(2, [2.0, -0.6, 0.0]);
            let crates = [1.0, -1.0].map(|y| {
                let body = RigidBodyBuilder::dynamic().translation(Vec3::new(0.0, y, 3.0));
                rig.add_body(body, ColliderBuilder::ball(0.3).mass(1.0))
            });
            rig.go_at(Site::at(Vec3::Y * 3.0).facing(Vec3::NEG_Y));
            assert_eq!(rig.run(5).victims(), [1], "{physics}, {trigger}");
            all_near(
                &crates.map(|body| rig.velocity_of(body).length()),
                &[9.0 - 10_f64.sqrt(), 0.0],
                0.02,
            );
        }
    }
}

#[test]
fn a_character_behind_low_cover_is_found_by_the_hitbox_that_shows() {
    let mut rig = with_go(
        r#"Within(radius: 9, with: "foe", blocked_by: ["cover", "foe"], once_per: Tag, then: [Damage("distance")])"#,
    );
    rig.add_as(
        ColliderBuilder::cuboid(3.0, 1.0, 0.1).translation(Vec3::NEG_Z * 3.0),
        Surface::default().layer("cover"),
    );
    rig.add_foe(1, [0.0, 0.0, -4.0]);
    rig.add_foe(1, [0.0, 3.0, -4.0]);
    rig.add_foe(2, [0.0, 4.5, -6.0]);
    rig.go();
    assert_eq!(rig.run(1).signalled(), [(1, 4.5)]);
}

#[test]
fn forked_lightning_strikes_nothing_twice_and_each_repeat_starts_afresh() {
    let mut rig = Rig::new(
        r#"effects: {"go": [Effect(name: "zap", rate: 2, times: 2)],
            "zap": [Within(radius: 30, with: "foe", nearest: 2, fresh: true, then: [Damage(1), Effect(name: "zap", delay: 0.02)])]}"#,
    );
    for tag in 1..=20 {
        rig.add_foe(tag, [tag as f32, (tag % 3) as f32, 0.0]);
    }
    rig.go();
    for _ in 0..2 {
        rig.log.clear();
        let mut victims = rig.run(30).victims();
        victims.sort_unstable();
        assert_eq!(victims, Vec::from_iter(1..=20));
    }
    assert_eq!(rig.stats().effects_alive, 0);
}

#[test]
fn an_effect_leads_back_to_itself_64_times_at_most() {
    for delay in [0.0, 0.001] {
        let mut rig = with_go(&format!(
            r#"Within(radius: 2, with: "foe", nearest: 1, fresh: true, then: [Damage(1), Effect(name: "go", delay: {delay})])"#
        ));
        for tag in 1..=100 {
            rig.add_foe(tag, [2.0 * tag as f32, 0.0, 0.0]);
        }
        rig.go();
        assert_eq!(rig.run(10).victims(), Vec::from_iter(1..=64));
    }
}

#[test]
fn a_chain_remembers_what_its_bodies_have_hit() {
    let mut rig = Rig::new(
        r#"bodies: {"disc": (physics: Swept, shape: Ball(0.05), lifetime: 1)},
        effects: {"go": [Spawn(system: "disc", speed: 60)], "throw": [Spawn(system: "disc", speed: 60, offset: (0, 0, 2))]},
        rules: [(on: Collide("disc"), then: [Damage(1), Destroy, Within(radius: 9, with: "foe", nearest: 1, fresh: true, then: [Effect("throw")])])]"#,
    );
    for (tag, x) in [(1, 0.0), (2, 4.0), (3, -6.0), (4, 11.0)] {
        rig.add_foe(tag, [x, 0.0, -5.0]);
    }
    rig.go();
    // From the second, the first is nearer than the fourth, and the third is out of reach.
    assert_eq!(rig.run(60).victims(), [1, 2, 4]);
}
