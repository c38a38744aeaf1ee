//! Capacity, budgets and bounds.

use flak::glam::Vec3;
use flak::rapier3d::prelude::ColliderBuilder;
use flak::{Cause, Settings, Warning};

use crate::rig::{BOTH, Rig, near, sheet};

#[test]
fn a_full_system_drops_the_new_or_replaces_the_oldest() {
    let kinds = [
        r#"sprites: {"p": (lifetime: 9, "#,
        r#"bodies: {"p": (physics: Swept, "#,
        r#"bodies: {"p": (physics: Rigid, "#,
    ];
    for (kind, (policy, oldest)) in kinds
        .into_iter()
        .flat_map(|kind| [(kind, ("DropNew", 1.0)), (kind, ("ReplaceOldest", 0.4))])
    {
        let mut rig = Rig::new(&format!(
            r#"{kind} capacity: 8, overflow: {policy})}}, effects: {{"go": [Spawn(system: "p", count: 2, rate: 10)]}}"#
        ));
        rig.go();
        let counts = rig.run(60).counts("p");
        assert_eq!((counts.alive, counts.dropped), (8, 12), "{kind} {policy}");
        near(
            rig.all("p")
                .iter()
                .map(|particle| particle.age)
                .fold(0.0, f32::max),
            oldest,
            1e-4,
        );
        let told = rig
            .warnings()
            .iter()
            .any(|warning| warning.to_string().contains(r#""p" was full"#));
        assert_eq!(told, policy == "DropNew");
    }
}

#[test]
fn a_runaway_chain_makes_no_more_than_its_capacity_in_a_step() {
    for kind in [r#"sprites: {"p": ("#, r#"bodies: {"p": (physics: Swept, "#] {
        for policy in ["DropNew", "ReplaceOldest"] {
            let mut rig = Rig::new(&format!(
                r#"{kind} lifetime: 0.0001, capacity: 300, overflow: {policy})}}, effects: {{"go": [Spawn("p")]}},
                   rules: [(on: Timeout("p"), then: [Spawn(system: "p", count: 10000000)])]"#
            ));
            rig.go();
            let counts = rig.run(20).counts("p");
            assert!(
                counts.born <= 20 * 300 && counts.alive <= 300 && counts.dropped > 10_000_000,
                "{counts:?}"
            );
        }
    }
}

fn limited(file: &str) -> Rig {
    let mut settings = Settings::default();
    (settings.max_actions, settings.max_emitters) = (500, 50);
    Rig::with(file, settings)
}

#[test]
fn floods_of_actions_and_emitters_are_cut_short_and_name_their_limit() {
    let mut rig = limited(
        r#"effects: {"go": [Effect(name: "a", rate: 1000000)], "a": [Effect(name: "b", rate: 1000000)], "b": [Signal("x")]}"#,
    );
    let effect = rig.go();
    assert!(rig.run(10).signals().len() <= 10 * 1000 && rig.stats().emitters <= 50);
    assert_eq!(rig.warnings(), [Warning::MaxActions, Warning::MaxEmitters]);
    rig.stop(effect);
    assert!(!rig.run(2).is_playing(effect));
}

#[test]
fn destroy_rules_past_the_budget_wait_and_none_is_lost() {
    let mut rig = limited(
        r#"bodies: {"p": (physics: Swept, lifetime: 0.01)}, effects: {"go": [Spawn(system: "p", count: 400)]},
        rules: [(on: Destroy("p"), then: [Signal("a"), Signal("b"), Signal("c")])]"#,
    );
    rig.go();
    assert!(rig.run(1).signals().len() < 600 && rig.of("Finished").is_empty());
    assert_eq!(
        (
            rig.run(2).signals().len(),
            rig.of("Finished").len(),
            rig.stats().dropped_actions
        ),
        (1200, 1, 0)
    );
}

#[test]
fn a_body_ends_a_hundred_kilometres_out_and_plain_destroy_rules_ignore_that() {
    for physics in BOTH {
        let mut rig = Rig::new(&format!(
            r#"bodies: {{"p": (physics: {physics})}}, effects: {{"go": [Spawn(system: "p", speed: 90000)]}},
               rules: [(on: Destroy("p"), then: [Signal("bang")]), (on: Destroy("p"), cause: [Bounds], then: [Signal("far")])]"#
        ));
        rig.go();
        assert_eq!(rig.run(66).counts("p").alive, 1);
        assert_eq!(
            (rig.run(1).causes(), rig.signals()),
            (vec![Cause::Bounds], vec!["far"])
        );
    }
}

#[test]
fn a_body_that_rapier_quarantines_ends_once() {
    let mut rig = Rig::new(r#"bodies: {"p": ()}, effects: {"go": [Spawn("p")]}"#);
    rig.go();
    rig.run(1)
        .physics_mut()
        .bodies
        .iter_mut()
        .for_each(|(_, body)| body.set_linvel(Vec3::NAN, true));
    assert_eq!(
        (rig.run(3).causes(), rig.physics().bodies.len()),
        (vec![Cause::Bounds], 0)
    );
    assert!(
        rig.log
            .iter()
            .all(|event| event.position.is_finite() && event.velocity.is_finite())
    );
}

#[test]
fn a_bullet_trapped_in_a_narrow_gap_bounces_a_bounded_number_of_times_and_stays_in() {
    let mut rig = Rig::new(
        r#"bodies: {"p": (physics: Swept, restitution: 1)}, effects: {"go": [Spawn(system: "p", speed: 1500)]}"#,
    );
    rig.add(sheet(0.13));
    rig.add(ColliderBuilder::cuboid(9.0, 9.0, 0.001).translation(Vec3::Z * 0.131));
    rig.go();
    assert_eq!(rig.run(10).hits().len(), 10 * 17);
    assert!(rig.only("p").position.z.abs() < 0.031);
}
