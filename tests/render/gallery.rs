//! The scenes in `data/`.

use std::path::{Path, PathBuf};

use flak::{Library, Settings, draw::Camera, scene::Stage};

pub fn scenes() -> Vec<PathBuf> {
    let files = std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("data")).unwrap();
    let scenes: Vec<_> = files
        .map(|file| file.unwrap().path())
        .filter(|path| path.extension() == Some("ron".as_ref()))
        .collect();
    assert!(scenes.len() >= 11);
    scenes
}

#[test]
fn every_scene_runs_with_no_warning_or_drop_and_is_never_empty() {
    for path in scenes() {
        let library = Library::load(&path).unwrap_or_else(|error| panic!("{error}"));
        assert!(library.warnings().is_empty(), "{}", library.warnings()[0]);
        let mut stage = Stage::new(library, Settings::default()).unwrap();
        for second in 1..=10 {
            (0..60).for_each(|_| stage.step());
            let camera = Camera::new(
                stage.camera().at,
                stage.camera().look_at - stage.camera().at,
            );
            assert!(
                stage.engine_mut().draw(&camera).next().is_some(),
                "{path:?} is empty at {second} s"
            );
        }
        assert!(
            stage.engine().warnings().is_empty(),
            "{path:?}: {}",
            stage.engine().warnings()[0]
        );
        assert!(
            stage
                .engine()
                .stats()
                .systems
                .iter()
                .all(|system| system.dropped == 0),
            "{path:?}"
        );
    }
}
