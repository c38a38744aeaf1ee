//! What the host does with the optional features that need no device.

#[cfg(feature = "kira")]
#[test]
fn it_mixes_a_sound_into_a_file() {
    use flak::audio::{Audio, Listener, SAMPLE_RATE, WavFile};

    let mut fx = crate::engine();
    let mut audio = Audio::offline();
    audio
        .set_listener(Listener::at(flak::glam::Vec3::ZERO))
        .unwrap();
    audio.set_volume(1.0).unwrap();
    fx.play("shot", flak::Site::default()).unwrap();
    let mut frames = Vec::new();
    for _ in 0..30 {
        fx.step();
        audio.play(fx.sounds());
        frames.extend(audio.mix_until(fx.time()));
    }
    assert_eq!(audio.counts(fx.find_name("beep").unwrap()).played, 1);
    assert_eq!(frames.len(), SAMPLE_RATE as usize / 2);
    assert!(frames.iter().any(|frame| frame[0].abs() > 0.001));

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mix.wav");
    let mut file = WavFile::create(&path).unwrap();
    file.write(frames).unwrap();
    file.finish().unwrap();
    assert!(std::fs::read(path).unwrap().starts_with(b"RIFF"));
}

#[cfg(feature = "hecs")]
#[test]
fn it_hears_of_a_hit_between_entities_with_its_own_transform() {
    use flak::glam::Vec3;
    use flak::hecs::{Bridge, Collider, Effect, Listener, Transform};
    use flak::rapier3d::prelude::ColliderBuilder;

    struct Position(Vec3);

    impl Transform for Position {
        fn site(&self) -> flak::Site {
            flak::Site::at(self.0)
        }
    }

    let mut fx = crate::engine();
    let mut world = hecs::World::new();
    let mut bridge = Bridge::<Position>::new();
    let archer = world.spawn((Position(Vec3::ZERO), Listener));
    let bow = world.spawn((Position(Vec3::ZERO), Effect::new("shot").owner(archer)));
    let imp = world.spawn((
        Position(Vec3::NEG_Z * 4.0),
        Collider::new(ColliderBuilder::ball(0.5)).layer("flesh"),
    ));
    assert_eq!(bridge.update(&mut world, &mut fx, 0.1), Ok(6));
    let hit = bridge
        .events(&fx)
        .find(|event| event.other.is_some())
        .unwrap();
    assert_eq!(
        [hit.source, hit.owner, hit.other],
        [bow, archer, imp].map(Some)
    );
    assert_eq!(
        bridge.listener().map(|site| site.position),
        Some(Vec3::ZERO)
    );
}

#[cfg(feature = "watch")]
#[test]
fn it_loads_and_watches_a_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("effects.ron");
    std::fs::write(&path, r#"(sprites: {"spark": ()})"#).unwrap();
    assert!(
        flak::Library::load(&path)
            .unwrap()
            .defs()
            .sprites
            .contains_key("spark")
    );
    assert!(
        flak::Watcher::new(&path).unwrap().poll().is_none(),
        "nothing has been saved since"
    );
}
