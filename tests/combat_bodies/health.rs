//! Health, damage and who is told of them.

use flak::glam::Vec3;
use flak::rapier3d::prelude::ColliderBuilder;
use flak::{Cause, EventKind, Library, ParticleId, PlayOptions, Site, Surface, Thing};

use crate::rig::{BOTH, Rig, near};

/// A ship 20 m ahead with 25 health. `more` has the effect "go", and `rules` its rules.
fn range(physics: &str, effects: &str, rules: &str) -> (Rig, ParticleId) {
    let hittable = if physics == "Swept" {
        "hittable: true"
    } else {
        ""
    };
    let mut rig = Rig::new(&format!(
        r#"bodies: {{
            "bullet": (physics: Swept, mass: 0.01, lifetime: 1),
            "ship": (physics: {physics}, shape: Ball(1), mass: 1000, health: 25, {hittable}),
        }},
        effects: {{"ship": [Spawn("ship")], {effects}}},
        rules: [(on: Destroy("ship"), then: [Signal("wreck")]), {rules}]"#
    ));
    rig.play("ship", Site::at(Vec3::NEG_Z * 20.0)).unwrap();
    let ship = rig.run(1).only("ship").id.unwrap();
    (rig, ship)
}

/// Who had the credit for each kill.
fn killers(rig: &Rig) -> Vec<Option<u64>> {
    let killer = |event: &flak::Event| match event.kind {
        EventKind::Destroy {
            cause: Cause::Killed,
            by,
            ..
        } => Some(by),
        _ => None,
    };
    rig.log.iter().filter_map(killer).collect()
}

#[test]
fn the_third_bullet_kills_and_its_owner_has_the_credit() {
    for physics in BOTH {
        let (mut rig, ship) = range(
            physics,
            r#""go": [Spawn(system: "bullet", speed: 300, rate: 2, times: 5)]"#,
            r#"(on: Collide("bullet"), then: [Damage(10), Destroy])"#,
        );
        rig.go_with(PlayOptions::default().owner(7));
        assert_eq!(rig.run(15).particle(ship).unwrap().health, Some(15.0));
        rig.run(150);
        assert_eq!(rig.signals(), ["damage", "damage", "damage", "wreck"]);
        assert_eq!(killers(&rig), [Some(7)]);
    }
}

#[test]
fn a_burn_keeps_the_credit_after_its_bullet_has_gone() {
    let (mut rig, ship) = range(
        "Rigid",
        r#""go": [Spawn(system: "bullet", speed: 400)], "burn": [Damage(5)]"#,
        r#"(on: Collide("bullet"), then: [Effect(name: "burn", rate: 10, times: 9), Destroy])"#,
    );
    rig.go_with(PlayOptions::default().owner(3));
    rig.run(60);
    assert_eq!(killers(&rig), [Some(3)]);
    let hit = rig.hits()[0].event;
    near(rig.of("Destroy")[1].time - hit.time, 0.4, 1e-6);
    let EventKind::Signal {
        particle, other, ..
    } = rig.of("Signal")[3].kind
    else {
        unreachable!()
    };
    assert_eq!(rig.name(particle.unwrap().system()), "bullet");
    assert_eq!(other, Some(Thing::Particle(ship)));
}

#[test]
fn a_signal_inside_within_is_from_the_particle_of_the_rule() {
    let (mut rig, ship) = range(
        "Rigid",
        r#""go": [Spawn("bullet")]"#,
        r#"(on: Birth("bullet"), then: [Within(radius: 30, then: [Damage(4)])])"#,
    );
    rig.go();
    let bullet = rig.run(1).only("bullet").id;
    let EventKind::Signal {
        particle, other, ..
    } = rig.of("Signal")[0].kind
    else {
        unreachable!()
    };
    assert_eq!((particle, other), (bullet, Some(Thing::Particle(ship))));
    assert_eq!(rig.only("ship").health, Some(21.0));
}

#[test]
fn healing_stops_where_the_health_began() {
    let (mut rig, ship) = range(
        "Rigid",
        r#""go": [Within(radius: 30, then: [Damage(-10)])]"#,
        "",
    );
    for (before, after) in [(5.0, 15.0), (20.0, 25.0), (40.0, 40.0)] {
        rig.set_health(ship, before).unwrap();
        rig.go();
        assert_eq!(rig.run(1).only("ship").health, Some(after));
    }
}

#[test]
fn the_game_hurts_and_kills_with_credit() {
    let (mut rig, ship) = range("Rigid", "", "");
    let hash = rig.state_hash();
    assert!(rig.damage(ship, f32::NAN, None).is_err() && rig.set_health(ship, -1.0).is_err());
    rig.damage(ship, 0.1, Some(1)).unwrap();
    assert_ne!(rig.state_hash(), hash);

    // One that is given health again before the next step lives.
    rig.set_health(ship, 0.0).unwrap();
    rig.set_health(ship, 1.0).unwrap();
    assert_eq!(rig.run(1).only("ship").health, Some(1.0));

    (0..10).for_each(|blow| rig.damage(ship, 0.1, Some(blow)).unwrap());
    rig.damage(ship, 5.0, Some(99)).unwrap();
    rig.run(1);
    assert_eq!(
        (killers(&rig), rig.signals()),
        (vec![Some(9)], vec!["wreck"])
    );

    // The next in its slot is whole, and the stale id does not reach it.
    rig.play("ship", Site::default()).unwrap();
    rig.run(1).set_health(ship, 2.0).unwrap();
    assert_eq!(rig.only("ship").health, Some(25.0));
}

#[test]
fn reach_says_what_was_reached() {
    let mut rig = Rig::new(
        r#"bodies: {
            "missile": (physics: Swept, guidance: (goal: Intercept, target: "foe", max_accel: 99, reach: 2)),
            "drone": (physics: Swept, layer: "foe", health: 9),
        },
        effects: {"go": [Spawn("missile")], "drone": [Spawn("drone")]},
        rules: [(on: Reach("missile"), then: [Damage(9), Destroy])]"#,
    );
    rig.play("drone", Site::at(Vec3::X * 5.0)).unwrap();
    let drone = rig.run(1).only("drone").id.unwrap();
    let ball = ColliderBuilder::ball(0.1).translation(Vec3::Y * 50.0);
    let handle = rig.add_as(ball, Surface::tag(4).layer("foe"));
    rig.set_target("foe", Vec3::Z * 90.0, Vec3::ZERO).unwrap();
    for from in [Vec3::ZERO, Vec3::Y * 45.0, Vec3::Z * 85.0] {
        rig.go_at(Site::at(from));
        rig.run(30);
    }
    let reached = |event: &flak::Event| match event.kind {
        EventKind::Reach { other, .. } => other,
        _ => None,
    };
    let named = Thing::Target(rig.find_name("foe").unwrap());
    assert_eq!(
        rig.log.iter().filter_map(reached).collect::<Vec<_>>(),
        [
            Thing::Particle(drone),
            Thing::Collider {
                handle,
                tag: Some(4)
            },
            named
        ]
    );
    assert_eq!(killers(&rig), [None]);
}

#[test]
fn actions_on_bodies_are_refused_where_they_mean_nothing() {
    let load = |rule: &str| {
        Library::from_ron(&format!(
            r#"(sprites: {{"s": (collide: true)}}, bodies: {{"b": ()}},
                effects: {{"glue": [Stick], "outer": [Effect("glue")]}}, rules: [{rule}])"#
        ))
    };
    for (rule, words) in [
        (
            r#"(on: Collide("s"), then: [Damage(1)])"#,
            "cannot run `Damage`",
        ),
        (
            r#"(on: Birth("s"), then: [Steer(speed: 1)])"#,
            "cannot run `Steer`",
        ),
        (r#"(on: Collide("s"), then: [Stick])"#, "cannot run `Stick`"),
        (
            r#"(on: Birth("b"), then: [Effect("outer")])"#,
            "nothing to stick to",
        ),
        (
            r#"(on: Collide("b"), then: [Within(radius: 1, then: [Stick])])"#,
            "nothing to stick to",
        ),
    ] {
        let error = load(rule).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
    load(r#"(on: Collide("b"), then: [OneOf([Effect("outer"), Destroy])])"#).unwrap();
    load(r#"(on: Birth("b"), cause: [Rule, Timeout, Host, Lost], then: [Destroy])"#).unwrap();
}
