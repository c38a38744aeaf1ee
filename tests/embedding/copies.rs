//! Clones of an engine, and the hash that tells two apart.

use flak::glam::{Vec3, Vec4};
use flak::rapier3d::prelude::ColliderBuilder;
use flak::{EffectId, Engine, PlayOptions, Simulation, Site, Warning};

use crate::{battle, engine, only, run};

#[test]
fn a_clone_of_an_engine_has_its_world_and_runs_the_same() {
    let mut fx = battle();
    run(&mut fx, 30);
    let mut copy: Engine = fx.clone();
    assert_eq!(run(&mut copy, 60), run(&mut fx, 60));
    assert_eq!(copy.state_hash(), fx.state_hash());
}

#[test]
fn shifting_only_the_simulation_of_an_engine_is_reported() {
    let mut fx = battle();
    fx.shift_origin(Vec3::X).unwrap();
    fx.step();
    assert_eq!(fx.warnings(), []);
    Simulation::shift_origin(&mut fx, Vec3::X).unwrap();
    fx.step();
    assert_eq!(fx.warnings(), [Warning::WorldNotShifted]);
}

/// Runs a file twice, telling `set_up` which run it is. The one particle moves alike in both, so
/// the hashes can differ only by what `set_up` has changed.
#[track_caller]
fn hash_tells_apart(sections: &str, set_up: impl Fn(&mut Engine, bool)) {
    let [first, again, second] = [false, false, true].map(|is_second| {
        let mut fx = engine(&format!(r#"{sections}, effects: {{"go": [Spawn("p")]}}"#));
        fx.physics_mut().gravity = Vec3::ZERO;
        set_up(&mut fx, is_second);
        let particle = only(&fx, "p");
        (
            particle.position,
            particle.velocity,
            Simulation::state_hash(&fx),
        )
    });
    assert_eq!(first, again);
    assert_eq!((first.0, first.1), (second.0, second.1));
    assert_ne!(first.2, second.2);
}

fn go(fx: &mut Engine, options: PlayOptions) -> EffectId {
    let effect = fx.play_with("go", Site::default(), options).unwrap();
    run(fx, 3);
    effect
}

#[test]
fn the_hash_covers_tints() {
    for sections in [r#"sprites: {"p": ()}"#, r#"bodies: {"p": ()}"#] {
        hash_tells_apart(sections, |fx, is_second| {
            let effect = go(
                fx,
                PlayOptions::default().tint(Vec4::splat(1.0 + f32::from(is_second))),
            );
            fx.set_tint(effect, Vec4::ONE).unwrap();
        });
    }
}

#[test]
fn the_hash_covers_anchors() {
    hash_tells_apart(r#"sprites: {"p": ()}"#, |fx, is_second| {
        let effect = go(fx, PlayOptions::default());
        fx.set_site(effect, Site::at(Vec3::X * f32::from(is_second)))
            .unwrap();
        fx.step();
    });
}

#[test]
fn the_hash_covers_contacts() {
    hash_tells_apart(r#"bodies: {"p": (physics: Swept)}"#, |fx, is_second| {
        let sensor = ColliderBuilder::ball(1.0).sensor(true);
        fx.physics_mut().insert_collider(
            sensor.translation(Vec3::X * 9.0 * f32::from(is_second)),
            None,
        );
        go(fx, PlayOptions::default());
    });
}

#[test]
fn the_hash_covers_steering() {
    let sections =
        r#"host: ["t"], bodies: {"p": (physics: Swept, guidance: (goal: Arrive, target: "t"))}"#;
    hash_tells_apart(sections, |fx, is_second| {
        // On its target it stays still, but remembers having reached it.
        if is_second {
            fx.set_target("t", Vec3::ZERO, Vec3::ZERO).unwrap();
        }
        go(fx, PlayOptions::default());
        fx.remove_target("t");
        run(fx, 2);
    });
}

#[test]
fn the_hash_covers_trails() {
    for kind in ["sprites", "bodies"] {
        let file = |fade| format!(r##"{kind}: {{"p": (color: "#fff8", trail: (fade: {fade}))}}"##);
        hash_tells_apart(&file(false), |fx, is_second| {
            fx.reload(crate::library(&format!(
                r#"{}, effects: {{"go": [Spawn("p")]}}"#,
                file(is_second)
            )));
            go(fx, PlayOptions::default());
        });
    }
}
