//! A server has only the files that gameplay needs.

use flak::assets::{Memory, WithoutMedia};
use flak::{Engine, Library, Settings, Site};

use crate::{arena, hits, run};

const WEDGE: &str = include_str!("../files/fixtures/wedge.gltf");

const GAME: &str = r#"(
    sounds: {"bang": (file: "bang.flac")},
    sprites: {"chip": (model: "chip.gltf", texture: "dot.png")},
    bodies: {
        "rock": (shape: Hull, model: "rock.gltf"),
        "bullet": (physics: Swept, model: "bullet.gltf"),
    },
    effects: {"go": [
        Spawn(system: "rock", rate: 5, speed: 9, spread: 20),
        OneOf([Spawn(system: "bullet", count: 9, speed: 50, from: Surface(model: "muzzle.gltf"))]),
        Spawn(system: "chip", rate: 50, from: Surface(model: "statue.gltf")),
        Sound("bang"),
    ]},
    scene: (play: [(effect: "go")], props: [
        (shape: Mesh, model: "level.gltf"),
        (shape: Ball(radius: 1), model: "tree.gltf"),
    ]),
)"#;

const NEEDED: [&str; 3] = ["rock.gltf", "muzzle.gltf", "level.gltf"];

/// The game with these models, each of which names `dot.png`.
fn files<'a>(models: impl IntoIterator<Item = &'a str>) -> Memory {
    let textured = WEDGE
        .replace(r#""indices": 1"#, r#""indices": 1, "material": 0"#)
        .replace(
            r#""scenes""#,
            r#""materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
        "textures": [{"source": 0}], "images": [{"uri": "dot.png"}], "scenes""#,
        );
    let textured = textured.replace(r#""POSITION": 0"#, r#""POSITION": 0, "TEXCOORD_0": 2"#).replace(
        r#""type": "SCALAR"}"#,
        r#""type": "SCALAR"}, {"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC2"}"#,
    );
    let game = Memory::new().with("main.ron", GAME);
    models
        .into_iter()
        .fold(game, |all, path| all.with(path, textured.clone()))
}

#[test]
fn a_server_with_only_the_models_that_matter_plays_the_same_game() {
    let looks = ["chip.gltf", "bullet.gltf", "statue.gltf", "tree.gltf"];
    let everything = files(NEEDED.into_iter().chain(looks))
        .with("dot.png", include_bytes!("../files/fixtures/dot.png"))
        .with("bang.flac", include_bytes!("../files/fixtures/tone.flac"));
    let client = Library::from_source(&everything, "main.ron").unwrap();
    let server = Library::from_source(&WithoutMedia(files(NEEDED)), "main.ron").unwrap();
    let hashes = [(client, 1.0), (server.clone(), 0.0), (server, 1.0)].map(|(library, share)| {
        let mut fx = Engine::new(library, Settings::default().with_decoration(share)).unwrap();
        arena(fx.physics_mut());
        fx.play("go", Site::default()).unwrap();
        assert!(hits(&run(&mut fx, 90)).len() > 9);
        fx.gameplay_hash()
    });
    assert_eq!(hashes, [hashes[0]; 3]);
}

#[test]
fn a_server_that_lacks_a_model_that_matters_is_told_which() {
    for absent in NEEDED {
        let source = WithoutMedia(files(NEEDED.into_iter().filter(|&path| path != absent)));
        let error = Library::from_source(&source, "main.ron").unwrap_err();
        assert_eq!(error.problems().len(), 1, "{error}");
        assert!(error.to_string().contains(absent));
    }
}
