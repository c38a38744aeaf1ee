//! Triggers, filters and actions.

use flak::glam::{Vec3, Vec4};
use flak::rapier3d::prelude::{ColliderBuilder, RigidBodyBuilder};
use flak::{EventKind, PlayOptions, Site, Surface};

use crate::rig::{BOTH, Rig, close, near, sheet};

fn shot(physics: &str, body: &str, speed: f32, rules: &str) -> Rig {
    Rig::new(&format!(
        r#"host: ["wood", "metal", "cloth", "flesh"], sprites: {{"spark": (lifetime: 9)}},
           bodies: {{"bullet": (physics: {physics}, {body})}},
           effects: {{"go": [Spawn(system: "bullet", speed: {speed})]}}, rules: [{rules}]"#
    ))
}

#[test]
fn every_matching_rule_runs_in_order_even_after_a_destroy() {
    for physics in BOTH {
        let mut rig = shot(
            physics,
            r#"ignore: "cloth""#,
            200.0,
            r#"
            (on: Collide("bullet"), then: [Signal("any"), Destroy, Signal("after")]),
            (on: Collide("bullet"), with: "wood", then: [Signal("wood")]),
            (on: Collide("bullet"), with: ["wood", "metal"], then: [Signal("either")]),
            (on: Collide("bullet"), without: "metal", then: [Signal("not metal")]),
            (on: Collide("bullet"), min_speed: 201, then: [Signal("hard")]),
            (on: Collide("bullet"), min_speed: 199, then: [Signal("firm"), Destroy]),
            (on: Destroy("bullet"), cause: [Timeout], then: [Signal("timed out")]),
            (on: Destroy("bullet"), then: [Signal("gone")])"#,
        );
        rig.add_as(sheet(1.0), Surface::default().layer("cloth"));
        rig.add_as(
            sheet(2.0),
            (0..40)
                .fold(Surface::default(), |surface, n| {
                    surface.layer(&n.to_string())
                })
                .layer("metal"),
        );
        rig.go();
        assert_eq!(
            rig.run(1).signals(),
            ["any", "after", "either", "firm", "gone"]
        );
    }
}

#[test]
fn sensors_and_pierced_things_are_each_met_once_and_only_by_rules_that_ask() {
    for (physics, speed) in BOTH
        .into_iter()
        .flat_map(|physics| [0.9, 60.0, 1000.0].map(|speed| (physics, speed)))
    {
        let mut rig = shot(
            physics,
            r#"pierce: "flesh""#,
            speed,
            r#"
            (on: Collide("bullet"), then: [Signal("solid"), Destroy]),
            (on: Collide("bullet"), with: ["flesh", "cloth"], then: [Signal("through")])"#,
        );
        let ball = |z: f32| ColliderBuilder::ball(0.6).translation(Vec3::NEG_Z * z);
        (1..=4).for_each(|tag| {
            _ = rig.add_as(
                ball(0.9 + 0.2 * tag as f32),
                Surface::tag(tag).layer("flesh"),
            )
        });
        rig.add_as(ball(3.0).sensor(true), Surface::tag(5).layer("cloth"));
        rig.add_as(ball(3.5).sensor(true), Surface::tag(6));
        rig.add_as(sheet(4.0), Surface::tag(7));
        rig.add_as(ball(5.0).sensor(true), Surface::tag(8).layer("cloth"));
        rig.go();
        assert_eq!(
            rig.run(300).tags_hit(),
            [1, 2, 3, 4, 5, 6, 7],
            "{physics} at {speed}"
        );
        assert_eq!(
            rig.signals(),
            [["through"; 5].as_slice(), &["solid"]].concat()
        );
        close(rig.hits()[6].event.velocity, Vec3::NEG_Z * speed, 1e-3);
    }
}

#[test]
fn teams_and_skip_make_a_slug_that_wounds_two_enemies() {
    for physics in BOTH {
        let mut rig = shot(
            physics,
            r#"ignore: "ally", pierce: "flesh""#,
            500.0,
            r#"
            (on: Collide("bullet"), with: "enemy", then: [Signal(name: "wound", value: 2.5)]),
            (on: Collide("bullet"), with: "enemy", skip: 1, then: [Destroy])"#,
        );
        for (tag, team) in [
            (1, Some("us")),
            (2, None),
            (3, Some("them")),
            (4, Some("others")),
            (5, Some("them")),
        ] {
            let surface = Surface::tag(tag).layer("flesh");
            rig.add_as(
                sheet(tag as f32),
                team.map_or(surface.clone(), |team| surface.team(team)),
            );
        }
        rig.go_with(PlayOptions::default().team("us").owner(9));
        let wounds: Vec<_> = rig
            .run(9)
            .of("Signal")
            .iter()
            .map(|event| match event.kind {
                EventKind::Signal { value, other, .. } => {
                    (event.owner, other.unwrap().tag(), value)
                }
                _ => unreachable!(),
            })
            .collect();
        assert_eq!(wounds, [(Some(9), Some(3), 2.5), (Some(9), Some(4), 2.5)]);
    }
}

#[test]
fn what_a_hit_spawns_is_there_in_that_step_and_outside_the_surface() {
    for physics in BOTH {
        let mut rig = shot(
            physics,
            "",
            90.0,
            r#"
            (on: Collide("bullet"), max_generation: 0, then: [
                Spawn(system: "spark", count: 200, from: Ball(radius: 1)), Spawn(system: "bullet", aim: Reflect, speed: 5), Destroy])"#,
        );
        rig.add(sheet(1.0));
        rig.go_at(Site::default().facing(Vec3::new(3.0, 0.0, -4.0)));
        assert_eq!(
            rig.run(1)
                .all("spark")
                .iter()
                .filter(|spark| spark.position.z > -1.0)
                .count(),
            200
        );
        close(rig.run(30).only("bullet").velocity, (3.0, 0.0, 4.0), 1e-3);
        assert_eq!(rig.hits().len(), 1);
    }
}

#[test]
fn a_body_never_hits_the_particle_that_spawned_it() {
    for (parent, child) in [("Rigid", "Swept"), ("Swept", "Rigid"), ("Rigid", "Rigid")] {
        let mut rig = Rig::new(&format!(
            r#"bodies: {{"ship": (physics: {parent}, shape: Ball(radius: 2)), "shot": (physics: {child})}},
               effects: {{"go": [Spawn(system: "ship", speed: 1)]}},
               rules: [(on: Birth("ship"), then: [Spawn(system: "shot", offset: (0, 0, -3), aim: Back, speed: 9, rate: 5)])]"#
        ));
        rig.go();
        assert_eq!((rig.run(60).hits().len(), rig.counts("shot").born), (0, 5));
    }
}

#[test]
fn chance_and_one_of_are_fair() {
    let mut rig = Rig::new(
        r#"sprites: {"coin": ()}, effects: {"go": [Spawn(system: "coin", count: 9000)]}, rules: [
        (on: Birth("coin"), chance: 0.25, then: [Signal("lucky")]), (on: Birth("coin"), then: [OneOf([Signal("a"), Signal("b"), Signal("c")])])]"#,
    );
    rig.go();
    let signals = rig.run(1).signals();
    for (name, expected) in [
        ("lucky", 2250.0),
        ("a", 3000.0),
        ("b", 3000.0),
        ("c", 3000.0),
    ] {
        near(
            signals.iter().filter(|signal| **signal == name).count() as f64,
            expected,
            180.0,
        );
    }
}

#[test]
fn generations_are_counted_through_other_systems() {
    let mut rig = Rig::new(
        r#"bodies: {"hen": (physics: Swept, lifetime: 0.05), "egg": (physics: Swept, lifetime: 0.05)},
        effects: {"go": [Spawn("hen")]},
        rules: [(on: Timeout("hen"), max_generation: 2, then: [Spawn(system: "egg", count: 3)]), (on: Timeout("egg"), then: [Spawn("hen")])]"#,
    );
    rig.go();
    assert_eq!(
        (rig.run(60).counts("hen").born, rig.counts("egg").born),
        (1 + 3 + 9 + 27, 3 + 9 + 27)
    );
    near(rig.of("Timeout").last().unwrap().time, 7.0 * 0.05, 1e-5);
}

#[test]
fn a_blast_falls_off_is_capped_filtered_and_pushes_a_body_once() {
    for physics in BOTH {
        let mut rig = Rig::new(&format!(
            r#"host: ["wood"], bodies: {{"rock": (physics: {physics}, mass: 4), "ghost": (physics: {physics})}},
               effects: {{"go": [Spawn(system: "rock", offset: (0, 2, 0)), Spawn(system: "ghost", offset: (0, -2, 0)),
                                 Blast(radius: 8, impulse: 32, with: ["rock", "wood"], max_speed: 20)]}}"#
        ));
        let bodies = [(4.0, 1.0), (-6.0, 0.01), (9.0, 1.0)].map(|(x, mass)| {
            let body = rig
                .physics_mut()
                .insert_body(RigidBodyBuilder::dynamic().translation(Vec3::X * x));
            for _ in 0..2 {
                let collider = rig
                    .physics_mut()
                    .insert_collider(ColliderBuilder::ball(1.5).mass(mass), Some(body));
                rig.describe(collider, Surface::default().layer("wood"));
            }
            body
        });
        rig.go();
        rig.run(1);
        bodies
            .into_iter()
            .zip([8.0, -20.0, 0.0])
            .for_each(|(body, speed)| close(rig.velocity_of(body), Vec3::X * speed, 1e-4));
        close(rig.only("rock").velocity, Vec3::Y * 6.0, 1e-4);
        close(rig.only("ghost").velocity, Vec3::ZERO, 0.0);
    }
}

#[test]
fn within_finds_what_reaches_in_and_says_how_far_it_is() {
    let mut rig = Rig::new(r#"effects: {"go": [Within(radius: 3, then: [Signal("found")])]}"#);
    rig.add_as(
        ColliderBuilder::cuboid(4.0, 1.0, 1.0).translation(Vec3::X * 6.5),
        Surface::tag(1),
    );
    rig.add_as(
        ColliderBuilder::ball(1.0).translation(Vec3::new(3.0, 3.0, 0.0)),
        Surface::tag(2),
    );
    rig.add_as(ColliderBuilder::ball(1.0).sensor(true), Surface::tag(3));
    rig.go();
    let found = rig.run(1).of("Signal");
    assert_eq!((found.len(), found[0].position), (1, Vec3::X * 6.5));
    assert!(
        matches!(found[0].kind, EventKind::Signal { other: Some(thing), distance: Some(2.5), .. } if thing.tag() == Some(1))
    );
}

#[test]
fn a_long_chain_of_mines_goes_off_in_one_step_and_stops_at_a_gap() {
    for physics in BOTH {
        let mut rig = Rig::new(&format!(
            r#"bodies: {{"mine": (physics: {physics})}}, effects: {{"go": [Spawn("mine")]}},
               rules: [(on: Destroy("mine"), then: [Within(radius: 1, with: "mine", then: [Destroy])])]"#
        ));
        (0..3000)
            .filter(|&x| x != 2500)
            .for_each(|x| _ = rig.go_at(Site::at(Vec3::X * x as f32)));
        let first = rig.run(1).all("mine")[0].id.unwrap();
        rig.destroy(first);
        assert_eq!(rig.run(1).counts("mine").alive, 499);
    }
}

#[test]
fn tint_scale_and_intensity_are_handed_down() {
    let mut rig = Rig::new(
        r#"sprites: {"star": (lifetime: 9, size: 0.5, color: (0.5, 1, 1, 1))}, bodies: {"shell": (physics: Swept, lifetime: 0.1)},
        effects: {"go": [Spawn(system: "shell", count: 40, from: Ball(radius: 9), tint: [(1, 0, 0, 1), (0, 1, 0, 1)])]},
        rules: [(on: Timeout("shell"), then: [Spawn(system: "star", rate: 10, duration: 1)])]"#,
    );
    rig.go_with(
        PlayOptions::default()
            .tint(Vec4::new(4.0, 3.0, 1.0, 1.0))
            .scale(2.0)
            .intensity(0.5),
    );
    let stars = rig.run(90).all("star");
    assert_eq!(stars.len(), 40 * 5);
    for star in &stars {
        assert!(
            star.size == 1.0
                && [Vec4::new(2.0, 0.0, 0.0, 1.0), Vec4::new(0.0, 3.0, 0.0, 1.0)]
                    .contains(&star.color)
        );
        assert!(
            stars
                .iter()
                .all(|other| other.position != star.position || other.color == star.color)
        );
    }
    assert!(stars.iter().any(|star| star.color != stars[0].color));
}

#[test]
fn sparks_and_their_overflow_never_change_what_bodies_do() {
    let run = |sparks: &str, rule: &str| {
        let mut settings = flak::Settings::default();
        (settings.max_actions, settings.max_emitters) = (200, 20);
        let mut rig = Rig::with(
            &format!(
                r#"sprites: {{"spark": (capacity: 5)}}, bodies: {{"bullet": (physics: Swept, restitution: 1)}},
               effects: {{"go": [{sparks} Spawn(system: "bullet", rate: 50, speed: (20, 40), spread: 30)]}},
               rules: [{rule} (on: Collide("bullet"), chance: 0.5, then: [{sparks} OneOf([Destroy, Signal("spared")])])]"#
            ),
            settings,
        );
        rig.add(sheet(3.0));
        rig.go();
        (
            rig.run(60).all("bullet"),
            rig.causes().len(),
            rig.stats().dropped_actions > 0,
        )
    };
    let plain = run("", "");
    let flooded = run(
        r#"Spawn(system: "spark", rate: 9000, duration: 1), OneOf([Spawn("spark")]),"#,
        r#"(on: Collide("bullet"), chance: 0.5, then: [Spawn("spark")]),"#,
    );
    assert!(plain.1 > 3 && !plain.2 && flooded.2);
    assert_eq!((plain.0, plain.1), (flooded.0, flooded.1));
}

#[test]
fn fragments_from_an_oncoming_wall_fly_clear_of_it() {
    for physics in BOTH {
        let mut rig = shot(
            physics,
            "",
            100.0,
            r#"(on: Collide("bullet"), max_generation: 0, then: [Spawn(system: "bullet", speed: 60), Destroy])"#,
        );
        rig.add_body(
            RigidBodyBuilder::kinematic_velocity_based().linvel(Vec3::Z * 30.0),
            sheet(4.5),
        );
        rig.go();
        close(rig.run(20).only("bullet").velocity, Vec3::Z * 60.0, 1e-3);
    }
}

#[test]
fn a_fuse_or_a_splash_earlier_in_the_step_forestalls_a_hit() {
    let fuse = r#"(on: Birth("bullet"), then: [Effect(name: "end", delay: 0.02)])"#;
    let splash = r#"(on: Timeout("mine"), then: [Within(radius: 0.5, then: [Destroy])])"#;
    for (physics, rule) in BOTH
        .into_iter()
        .flat_map(|physics| [(physics, fuse), (physics, splash)])
    {
        let mut rig = Rig::new(&format!(
            r#"bodies: {{"bullet": (physics: {physics}), "mine": (physics: Swept, lifetime: 0.02)}}, rules: [{rule}],
               effects: {{"go": [Spawn(system: "bullet", speed: 300), Spawn(system: "mine", offset: (0.4, 0, -6))], "end": [Destroy]}}"#
        ));
        rig.add(sheet(9.0));
        rig.go();
        assert_eq!(
            (rig.run(2).hits().len(), rig.counts("bullet").alive),
            (0, 0),
            "{physics} {rule}"
        );
        rig.of("Destroy")
            .iter()
            .for_each(|end| near(end.position.z, -6.0, 0.01));
    }
}

#[test]
fn a_closed_mesh_is_pierced_once_and_not_again_on_the_way_out() {
    let (corners, faces) = flak::rapier3d::parry::shape::Cuboid::new(Vec3::splat(2.0)).to_trimesh();
    for (physics, speed) in BOTH
        .into_iter()
        .flat_map(|physics| [5.0, 1000.0].map(|speed| (physics, speed)))
    {
        let mut rig = shot(physics, r#"pierce: "flesh""#, speed, "");
        let mesh = ColliderBuilder::trimesh(corners.clone(), faces.clone()).unwrap();
        rig.add_as(
            mesh.translation(Vec3::new(0.3, 0.0, -4.0)),
            Surface::tag(1).layer("flesh"),
        );
        rig.add_as(sheet(9.0), Surface::tag(2));
        rig.go();
        assert_eq!(rig.run(120).tags_hit(), [1, 2], "{physics} at {speed}");
    }
}
