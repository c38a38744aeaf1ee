//! Ids and names: as numbers, across reloads, and when they go out of use.

use flak::glam::Vec3;
use flak::{EffectId, LoopId, Name, ParticleId, PlayOptions, Site, Surface, Target};

use crate::{engine, gun, hits, library, only, run, wall};

#[test]
fn ids_come_back_from_their_bits() {
    let mut fx = engine(&gun("Swept", 1.0));
    let effects = [(); 3].map(|()| fx.play("shot", Site::default()).unwrap());
    fx.step();
    for effect in effects {
        assert_eq!(EffectId::from_bits(effect.to_bits()), effect);
    }
    assert_eq!(fx.particles("bullet").count(), 3);
    for id in fx.particles("bullet").map(|bullet| bullet.id.unwrap()) {
        assert_eq!(ParticleId::from_bits(id.to_bits()), id);
        assert_eq!(fx.name(Name::from_bits(id.system().to_bits())), "bullet");
    }
    assert_eq!(LoopId::from_bits(7).to_bits(), 7);
}

#[test]
fn made_up_bits_are_stale_ids() {
    let mut fx = engine(
        r#"bodies: {"b": ()}, sprites: {"s": ()}, effects: {"go": [Spawn("b"), Spawn("s")]},
        rules: [(on: Birth("s"), then: [Signal("born")])]"#,
    );
    fx.play("go", Site::default()).unwrap();
    fx.step();
    for bits in [0, 2, 1 << 32, u64::MAX] {
        assert!(!fx.is_playing(EffectId::from_bits(bits)));
        fx.kill(EffectId::from_bits(bits));
    }
    for system in ["b", "s"] {
        let real = only(&fx, system).id.unwrap().to_bits();
        // Each byte in turn, and then the lower ones all together.
        let masks = (0..16)
            .map(|byte| 0xf0 << (8 * byte))
            .chain((1..12).map(|bytes| (1 << (8 * bytes)) - 1));
        for id in masks
            .chain([u128::from(u64::MAX) << 32 | 1])
            .map(|mask| ParticleId::from_bits(real ^ mask))
        {
            assert_eq!(fx.particle(id), None);
            fx.push(id, Vec3::X).unwrap();
            fx.destroy(id);
            let aimed = PlayOptions::default()
                .target(Target::Particle(id))
                .delay(9.0);
            fx.play_with("go", Site::default(), aimed).unwrap();
        }
    }
    fx.step();
    assert_eq!(only(&fx, "b").velocity.x, 0.0);
    assert_eq!(fx.particles("s").count(), 1);
    assert_eq!(fx.name(Name::from_bits(u32::MAX)), "");
}

#[test]
fn an_id_stays_stale_when_its_system_changes_kind() {
    let file = |section| {
        format!(
            r#"{section}: {{"x": (lifetime: 9)}}, effects: {{"go": [Spawn("x")]}},
        rules: [(on: Birth("x"), then: [Signal("born")])]"#
        )
    };
    let mut fx = engine("");
    let mut earlier = Vec::new();
    for (round, section) in ["sprites", "bodies", "sprites", "bodies"]
        .into_iter()
        .enumerate()
    {
        if round == 2 {
            fx.reload(library(""));
            fx.step();
        }
        fx.reload(library(&file(section)));
        fx.play("go", Site::default()).unwrap();
        run(&mut fx, 2);
        earlier.iter().for_each(|&id| fx.destroy(id));
        fx.step();
        earlier.push(only(&fx, "x").id.unwrap());
        assert_eq!(earlier[round].serial(), round as u64);
    }
}

#[test]
fn the_hosts_names_are_freed_once_nothing_uses_them() {
    let mut fx = engine(
        r#"bodies: {"bullet": (physics: Swept, gravity: 0, ignore: "ally")},
        effects: {"shot": [Spawn(system: "bullet", speed: 60)], "nothing": [Signal("s")]}"#,
    );
    let friend = wall(fx.physics_mut(), -2.0);
    fx.describe(friend, Surface::tag(1).team("red").layer("glass"));
    fx.set_target("beacon", Vec3::X, Vec3::ZERO).unwrap();
    let patient = PlayOptions::default()
        .team("blue")
        .target(Target::Named("later".into()))
        .delay(1e3);
    fx.play_with("shot", Site::default(), patient).unwrap();
    let kept = ["red", "glass", "beacon", "blue", "later", "bullet"];
    let numbers = kept.map(|text| fx.find_name(text).unwrap());

    let other = wall(fx.physics_mut(), 50.0);
    for index in 0..1000 {
        let [target, team, layer] =
            ["target", "team", "layer"].map(|kind| format!("{kind} {index}"));
        fx.set_target(&target, Vec3::ZERO, Vec3::ZERO).unwrap();
        fx.remove_target(&target);
        fx.play_with(
            "nothing",
            Site::default(),
            PlayOptions::default().team(&team),
        )
        .unwrap();
        fx.describe(other, Surface::default().layer(&layer));
        fx.step();
    }
    for kind in ["target", "team", "layer"] {
        assert!((0..900).all(|index| fx.find_name(&format!("{kind} {index}")).is_none()));
    }
    assert_eq!(numbers.map(|name| fx.name(name)), kept);
    fx.play_with("shot", Site::default(), PlayOptions::default().team("red"))
        .unwrap();
    assert_eq!(hits(&run(&mut fx, 10)), []);
}
