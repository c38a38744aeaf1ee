//! Lights, mesh sprites and the states of materials, as `draw` gives them.

use flak::defs::Blend;
use flak::draw::{Camera, Geometry, MaterialState, MeshInstance, PointLight};
use flak::glam::camera::rh::proj::directx;
use flak::glam::{Mat4, Quat, Vec3};
use flak::{Engine, Library, PlayOptions, Settings, Site, assets::Memory};

use crate::rig::{Rig, close, library, near};

fn camera() -> Camera {
    Camera::new(Vec3::Z * 10.0, Vec3::NEG_Z)
}

/// It sees x and y from -4 to 4.
fn narrow_camera() -> Camera {
    let projection = directx::orthographic(-4.0, 4.0, -4.0, 4.0, 0.0, 20.0);
    camera().with_frustum(projection * Mat4::from_translation(Vec3::Z * -10.0))
}

fn lights(engine: &mut Engine, camera: &Camera) -> Vec<PointLight> {
    let batches = engine
        .draw(camera)
        .filter_map(|batch| match batch.geometry {
            Geometry::Lights(lights) => Some(lights.instances),
            _ => None,
        });
    batches.flatten().copied().collect()
}

#[test]
fn a_light_has_its_particles_colour_and_its_sites_scale() {
    let fields = "lifetime: 2, color: (2, 1, 0, 0.5), light: (radius: 3, intensity: [0, 8])";
    for systems in [
        format!(r#"sprites: {{"it": ({fields})}}"#),
        format!(r#"bodies: {{"it": (visible: false, {fields})}}"#),
        format!(
            r#"sprites: {{"look": ({fields})}}, bodies: {{"it": (physics: Swept, lifetime: 2, sprite: "look")}}"#
        ),
    ] {
        let mut rig = Rig::new(&format!(
            r#"{systems}, effects: {{"go": [Spawn(system: "it", speed: 1, tint: (1, 0.5, 1))]}}"#
        ));
        rig.play_with("go", Site::at(Vec3::X), PlayOptions::default().scale(2.0))
            .unwrap();
        rig.run(30);
        let [light] = lights(&mut rig, &camera())[..] else {
            panic!("{systems}")
        };
        close(light.position.into(), [1.0, 0.0, -1.0], 0.01);
        close(light.color.into(), [2.0, 0.5, 0.0], 0.01);
        near(light.radius, 6.0, 1e-5);
        assert!(matches!(
            rig.draw(&camera()).next().unwrap().geometry,
            Geometry::Lights(_)
        ));
    }
}

#[test]
fn a_light_is_given_while_it_reaches_into_view() {
    for (x, count) in [(6.0, 1), (8.0, 0)] {
        let mut rig =
            Rig::new(r#"sprites: {"it": (light: (radius: 3))}, effects: {"go": [Spawn("it")]}"#);
        rig.play("go", Site::at(Vec3::X * x)).unwrap();
        assert_eq!(lights(rig.run(1), &narrow_camera()).len(), count);
        assert_eq!(rig.draw(&narrow_camera()).len(), count);
    }
}

#[test]
fn a_quad_whose_pivot_brings_it_into_view_is_given() {
    let look = "size: 2, pivot: (3, 0.5)";
    for systems in [
        format!(r#"sprites: {{"it": ({look})}}"#),
        format!(r#"sprites: {{"look": ({look})}}, bodies: {{"it": (sprite: "look")}}"#),
    ] {
        let mut rig = Rig::new(&format!(r#"{systems}, effects: {{"go": [Spawn("it")]}}"#));
        rig.play("go", Site::at(Vec3::X * 9.0)).unwrap();
        assert!(
            rig.run(30)
                .draw(&narrow_camera())
                .next()
                .unwrap()
                .bounds
                .min
                .x
                <= 3.0
        );
    }
}

#[test]
fn each_state_stays_with_its_sprite_through_the_sort() {
    let look = "color: [(0, 0, 0), (1, 1, 1)], scroll: (0.5, -0.25), erode: ()";
    for systems in [
        format!(r#"sprites: {{"it": (lifetime: 1, {look})}}"#),
        format!(
            r#"sprites: {{"look": ({look})}}, bodies: {{"it": (physics: Swept, lifetime: 1, sprite: "look")}}"#
        ),
    ] {
        let mut rig = Rig::new(&format!(
            r#"{systems}, effects: {{"go": [Spawn(system: "it", rate: 50, from: Ball(5))]}}"#
        ));
        rig.go();
        let Geometry::Sprites(sprites) = rig.run(50).draw(&camera()).next().unwrap().geometry
        else {
            panic!("{systems}")
        };
        assert_eq!(sprites.states.len(), sprites.instances.len());
        for (sprite, state) in sprites.instances.iter().zip(sprites.states) {
            let age = f64::from(sprite.rgba()[0]);
            near(state.threshold, age, 0.005);
            near(state.offset[0], 0.5 * age, 0.005);
            near(
                (state.offset[1] + 0.5).rem_euclid(1.0),
                0.5 - 0.25 * age,
                0.005,
            );
        }
        assert!(
            sprites
                .states
                .windows(2)
                .all(|pair| pair[0].seed != pair[1].seed)
        );
    }
}

#[test]
fn a_mesh_sprite_turns_with_the_site_that_carries_it_and_rolls_by_its_rotation() {
    let text = r#"(sprites: {"it": (model: "rock.glb", size: 3, rotation: 90, space: Local)}, effects: {"go": [Spawn("it")]})"#;
    let files = Memory::new().with("a.ron", text).with(
        "rock.glb",
        &include_bytes!("../../data/models/rock.glb")[..],
    );
    let mut engine = Engine::new(
        Library::from_source(&files, "a.ron").unwrap(),
        Settings::default(),
    )
    .unwrap();
    let effect = engine.play("go", Site::default()).unwrap();
    for turn in [
        Quat::IDENTITY,
        Quat::from_rotation_y(1.0) * Quat::from_rotation_z(0.5),
    ] {
        engine
            .set_site(effect, Site::at(Vec3::Y).rotated(turn))
            .unwrap();
        (0..2).for_each(|_| engine.step());
        let Geometry::MeshSprites(sprites) = engine.draw(&camera()).next().unwrap().geometry else {
            panic!("not mesh sprites")
        };
        let [
            MeshInstance {
                position,
                scale,
                rotation,
                ..
            },
        ] = *sprites.instances
        else {
            panic!("not one")
        };
        close(position.into(), Vec3::Y, 1e-4);
        close(
            Quat::from_array(rotation) * Vec3::X * scale,
            turn * Vec3::Y * 3.0,
            1e-3,
        );
        assert_eq!(sprites.states.len(), 1);
    }
}

#[test]
fn the_new_records_have_the_documented_sizes() {
    assert_eq!(
        [size_of::<MaterialState>(), size_of::<PointLight>()],
        [16, 28]
    );
}

#[test]
fn the_strength_of_a_distortion_is_kept_beside_its_blend_and_is_inherited() {
    let library = library(r#"sprites: {"a": (blend: Distort(0.7)), "b": (like: "a")}"#);
    for sprite in library.defs().sprites.values() {
        assert_eq!((sprite.blend, sprite.distortion), (Blend::Distort, 0.7));
    }
}

#[test]
fn the_parts_of_a_look_that_can_do_nothing_are_pointed_out() {
    for (fields, words) in [
        ("tile: (2, 2)", "`tile` does nothing"),
        ("trail: (scroll: (1, 0))", "`scroll` does nothing"),
        ("rim: 2", "`rim` does nothing"),
        ("lifetime: None, erode: ()", "`by` does nothing"),
        (
            "lifetime: None, light: (intensity: [1, 0])",
            "`intensity` does nothing",
        ),
        ("blend: Multiply", "white darkens nothing"),
        ("erode: (by: 1)", "always wholly eroded"),
        ("beam: (), spin: 90", "`spin` does nothing"),
    ] {
        let library = library(&format!(r#"sprites: {{"it": ({fields})}}"#));
        let [warning] = library.warnings() else {
            panic!("{fields}: {:?}", library.warnings())
        };
        assert!(warning.to_string().contains(words), "{warning}");
    }
}

#[test]
fn what_a_body_does_not_take_from_its_sprite_is_pointed_out_unless_that_is_spawned_too() {
    for (fields, words) in [
        ("beam: ()", "`beam` does nothing"),
        ("cull: 9", "`cull` does nothing"),
        ("fade_on_stop: 1", "`fade_on_stop` does nothing"),
        ("tinted: false", "`tinted` does nothing"),
        ("trail: ()", "`trail` does nothing"),
        ("tumble: 90", "`tumble` does nothing"),
    ] {
        let systems = format!(r#"sprites: {{"it": ({fields})}}, bodies: {{"b": (sprite: "it")}}"#);
        let lent = library(&systems);
        let [warning] = lent.warnings() else {
            panic!("{fields}: {:?}", lent.warnings())
        };
        assert!(warning.to_string().contains(words), "{warning}");
        let spawned = library(&format!(r#"{systems}, effects: {{"go": [Spawn("it")]}}"#));
        assert_eq!(spawned.warnings(), []);
    }
    let ageless = library(r#"sprites: {"it": (erode: ())}, bodies: {"b": (sprite: "it")}"#);
    assert!(ageless.warnings()[0].to_string().contains("never erodes"));
}

#[test]
fn curves_run_over_the_lifetime_that_a_spawn_gives() {
    let library = library(
        r#"sprites: {"it": (lifetime: None, grow: [1, 2], erode: (), light: (intensity: [1, 0]))},
           effects: {"go": [Spawn(system: "it", lifetime: 2)]}"#,
    );
    assert_eq!(library.warnings(), []);
}

#[test]
fn a_texture_on_a_model_that_is_not_unwrapped_is_pointed_out() {
    let triangle = r#"{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"uri": "a.bin", "byteLength": 36}]}"#;
    let files = Memory::new()
        .with(
            "a.ron",
            r#"(sprites: {"it": (model: "a.gltf", mask: "a.png", erode: ())})"#,
        )
        .with("a.gltf", triangle)
        .with("a.bin", bytemuck::cast_slice(&Vec3::AXES))
        .with("a.png", &include_bytes!("../../data/textures/orb.png")[..]);
    let library = Library::from_source(&files, "a.ron").unwrap();
    let [warning] = library.warnings() else {
        panic!("{:?}", library.warnings())
    };
    assert!(warning.to_string().contains("no texture coordinates"));
}
