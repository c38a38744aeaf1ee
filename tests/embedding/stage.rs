//! A file's `scene` on an engine.

use flak::scene::{Stage, StagedProp};

use super::*;

const EFFECTS: &str = r#"
    sprites: {"puff": (lifetime: 100)},
    bodies: {
        "bullet": (physics: Swept, gravity: 0),
        "drone": (physics: Swept, gravity: 0, guidance: (goal: Arrive, max_accel: 100)),
    },
    effects: {
        "smoke": [Spawn(system: "puff", rate: 10)], "shot": [Spawn(system: "bullet", speed: 60)],
        "drone": [Spawn(system: "drone")],
    },
    rules: [(on: Collide("bullet"), then: [Destroy])]"#;

fn file(props: &str, play: &str) -> Library {
    library(&format!(
        "{EFFECTS}, scene: (gravity: (0, -2, 0), props: [{props}], play: [{play}])"
    ))
}

fn stage(props: &str, play: &str) -> Stage {
    Stage::new(file(props, play), Settings::default()).unwrap()
}

fn run(stage: &mut Stage, steps: u32) -> Vec<Event> {
    let mut events = Vec::new();
    for _ in 0..steps {
        stage.step();
        events.extend(stage.events());
    }
    events
}

fn prop<'a>(stage: &'a Stage, name: &str) -> StagedProp<'a> {
    stage.props().find(|prop| prop.name == Some(name)).unwrap()
}

const EVERY_KIND: &str = r#"
    (name: "fixed", shape: Ball(radius: 1), direction: (1, 0, 0)),
    (name: "dynamic", shape: Ball(radius: 1), at: (10, 0, 0), mass: 3, velocity: (1, 0, 0)),
    (name: "kinematic", shape: Ball(radius: 1), at: (20, 0, 0), velocity: (0, 0, 4)),
    (name: "point", at: (30, 0, 0), velocity: (0, 5, 0))"#;

#[test]
fn each_kind_of_prop_moves_in_its_own_way() {
    let mut stage = stage(EVERY_KIND, "");
    run(&mut stage, 60);
    let want = [
        [0.0; 3],
        [11.0, -1.0, 0.0],
        [20.0, 0.0, 4.0],
        [30.0, 5.0, 0.0],
    ];
    stage
        .props()
        .zip(want)
        .for_each(|(prop, want)| assert_at(prop.position, want));
    assert!(stage.props().map(|prop| (prop.tag, prop.moves)).eq([
        (0, false),
        (1, true),
        (2, true),
        (3, true)
    ]));
    assert_at(
        prop(&stage, "fixed").rotation * Vec3::NEG_Z,
        [1.0, 0.0, 0.0],
    );
    assert!(prop(&stage, "point").collider.is_none() && prop(&stage, "point").model.is_none());
    assert!(
        (stage.engine().physics().colliders[prop(&stage, "dynamic").collider.unwrap()].mass()
            - 3.0)
            .abs()
            < 1e-4
    );
}

#[test]
fn a_play_starts_at_its_time_inside_a_step_and_its_site_moves() {
    let mut stage = stage(
        "",
        r#"(effect: "smoke", time: 0.105, at: (1, 0, 0), velocity: (30, 0, 0))"#,
    );
    run(&mut stage, 6);
    assert_eq!(stage.engine().stats().effects_alive, 0);
    run(&mut stage, 12);
    let mut puffs: Vec<_> = stage
        .engine()
        .particles("puff")
        .map(|puff| [puff.position.x, puff.age * 10.0])
        .collect();
    puffs.sort_by(|a, b| a[0].total_cmp(&b[0]));
    assert_eq!(puffs.len(), 2);
    assert_at(
        Vec3::new(puffs[0][0], puffs[1][0], puffs[0][1]),
        [1.0, 4.0, 1.95],
    );
}

#[test]
fn a_shot_spares_its_owner_and_passes_where_a_prop_was() {
    let props = r#"(name: "ship", shape: Ball(radius: 1)), (name: "gone", shape: Ball(radius: 1), at: (0, 0, -10), until: 0.1),
        (name: "wall", shape: Ball(radius: 1), at: (0, 0, -20))"#;
    let mut stage = stage(props, r#"(effect: "shot", owner: "ship")"#);
    let hits = hits(&run(&mut stage, 30));
    let [
        Event {
            kind: EventKind::Collide { other, .. },
            owner,
            ..
        },
    ] = hits[..]
    else {
        panic!("{hits:?}")
    };
    assert_eq!(
        [owner, other.tag(), Some(1)].map(|tag| stage.prop_name(tag?)),
        ["ship", "wall", "gone"].map(Some)
    );
    assert_eq!(stage.props().count(), 2);
}

#[test]
fn a_moved_prop_takes_its_followers_with_it() {
    for shape in ["", "shape: Ball(radius: 0.5), sensor: true"] {
        let mut stage = stage(
            &format!(r#"(name: "goal", at: (0, 3, 0), {shape})"#),
            r#"(effect: "drone", target: "goal")"#,
        );
        run(&mut stage, 60);
        assert_at(only(stage.engine(), "drone").position, [0.0, 3.0, 0.0]);
        assert!(stage.move_prop("goal", Vec3::NAN, Vec3::ZERO).is_err());
        stage.move_prop("goal", Vec3::X * 5.0, Vec3::Z).unwrap();
        run(&mut stage, 120);
        assert_at(only(stage.engine(), "drone").position, [5.0, 0.0, 2.0]);
    }
}

#[test]
fn a_file_with_no_scene_previews_the_first_effect_written() {
    let mut stage = Stage::new(library(EFFECTS), Settings::default()).unwrap();
    stage.step();
    assert_eq!(
        ["puff", "drone"].map(|system| stage.engine().particles(system).count()),
        [1, 0]
    );
}

#[test]
fn an_update_gathers_its_steps_and_draws_props_between_them() {
    let plays = r#"(effect: "shot", at: (5, 0, 0)), (effect: "shot", at: (5, 0, 0), time: 0.04)"#;
    let mut updated = stage(EVERY_KIND, plays);
    let mut stepped = stage(EVERY_KIND, plays);
    assert_eq!(updated.update(3.5 / 60.0), Ok(3));
    assert_eq!(
        (updated.events().len(), updated.events().to_vec()),
        (2, run(&mut stepped, 3))
    );
    assert_at(
        prop(&updated, "point").position,
        [30.0, 5.0 * 2.5 / 60.0, 0.0],
    );
    assert_eq!((updated.update(0.0), updated.events().len()), (Ok(0), 0));
    assert!(updated.update(f32::NAN).is_err());
}

#[test]
fn reloading_the_same_file_changes_nothing() {
    let plays = r#"(effect: "smoke", velocity: (1, 0, 0)), (effect: "drone", at: (0, 5, 0), target: "kinematic"), (effect: "shot", time: 0.9)"#;
    let [reloaded, untouched] = [true, false].map(|reload| {
        let mut stage = stage(EVERY_KIND, plays);
        run(&mut stage, 30);
        if reload {
            stage.reload(file(EVERY_KIND, plays));
        }
        (run(&mut stage, 60), stage.engine().state_hash())
    });
    assert_eq!(reloaded, untouched);
}

#[test]
fn a_reload_makes_again_only_the_props_that_were_edited() {
    let mut stage = stage(EVERY_KIND, "");
    run(&mut stage, 60);
    let edited = EVERY_KIND
        .replace("(20, 0, 0)", "(25, 0, 0)")
        .replace("mass: 3", "mass: 3, color: (1, 0, 0, 1)")
        .replace("fixed", "new");
    stage.reload(file(&edited, ""));
    assert_at(prop(&stage, "dynamic").position, [11.0, -1.0, 0.0]);
    assert_eq!(
        prop(&stage, "dynamic").color.to_array(),
        [1.0, 0.0, 0.0, 1.0]
    );
    assert_at(prop(&stage, "kinematic").position, [25.0, 0.0, 0.0]);
    assert!(stage.props().map(|prop| prop.tag).eq([4, 1, 2, 3]));
    assert_eq!(stage.engine().physics().colliders.len(), 3);
}

#[test]
fn a_reload_moves_an_edited_play_starts_a_new_one_and_clears_a_deleted_one() {
    let mut stage = stage("", r#"(effect: "drone"), (effect: "smoke")"#);
    run(&mut stage, 12);
    stage.reload(file(
        "",
        r#"(effect: "smoke", at: (7, 0, 0)), (effect: "shot")"#,
    ));
    run(&mut stage, 6);
    let mut puffs: Vec<_> = stage
        .engine()
        .particles("puff")
        .map(|puff| puff.position.x as i32)
        .collect();
    puffs.sort_unstable();
    assert_eq!(
        (puffs, stage.engine().particles("drone").count()),
        (vec![0, 0, 7], 0)
    );
    assert_at(only(stage.engine(), "bullet").position, [0.0, 0.0, -6.0]);
}

#[test]
fn a_restored_stage_brings_back_its_props_and_plays() {
    let mut stage = stage(
        &EVERY_KIND.replace("mass: 3", "mass: 3, until: 0.8"),
        r#"(effect: "shot", at: (10.5, 0, 5), time: 0.5)"#,
    );
    run(&mut stage, 10);
    let snapshot = stage.snapshot();
    let first = (run(&mut stage, 60), stage.engine().state_hash());
    stage.restore(&snapshot);
    assert_eq!((stage.props().count(), hits(&first.0).len()), (4, 1));
    assert_eq!((run(&mut stage, 60), stage.engine().state_hash()), first);
}
