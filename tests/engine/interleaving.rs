//! Blended batches, cut and put in order of depth.

use flak::draw::{Camera, Geometry};
use flak::glam::Vec3;

use crate::rig::Rig;

const MODEL: &str = "shape: Box(size: (0.1, 0.1, 0.1)), physics: Swept, color: (1, 1, 1, 0.5)";

fn camera() -> Camera {
    Camera::new(Vec3::Z * 50.0, Vec3::NEG_Z)
}

/// One instance or triangle.
#[derive(Clone, Debug, PartialEq, PartialOrd)]
struct Element {
    system: String,
    z: f32,
    /// All of its records.
    bytes: Vec<u8>,
}

/// The elements of each batch.
fn batches(rig: &mut Rig, camera: &Camera) -> Vec<Vec<Element>> {
    fn record<T: bytemuck::Pod>(records: &[T], index: usize) -> &[u8] {
        records.get(index).map_or(&[], bytemuck::bytes_of)
    }
    let elements = |batch: flak::draw::Batch<'_>| {
        let element = |z, records: &[&[u8]]| Element {
            system: batch.name.to_owned(),
            z,
            bytes: records.concat(),
        };
        match batch.geometry {
            Geometry::Sprites(all) => (0..all.instances.len())
                .map(|i| {
                    element(
                        all.instances[i].position[2],
                        &[
                            record(all.instances, i),
                            record(all.shapes, i),
                            record(all.states, i),
                        ],
                    )
                })
                .collect(),
            Geometry::Meshes(all) => (0..all.instances.len())
                .map(|i| element(all.instances[i].position[2], &[record(all.instances, i)]))
                .collect(),
            Geometry::Ribbons(all) => {
                assert!(all.vertices.len() <= all.indices.len());
                let triangle = |corners: &[u32; 3]| {
                    let corners = corners.map(|corner| corner as usize);
                    let z = corners
                        .map(|i| all.vertices[i].position[2])
                        .iter()
                        .sum::<f32>()
                        / 3.0;
                    element(
                        z,
                        corners
                            .map(|i| [record(all.vertices, i), record(all.states, i)])
                            .as_flattened(),
                    )
                };
                all.indices.as_chunks().0.iter().map(triangle).collect()
            }
            other => panic!("{other:?}"),
        }
    };
    rig.draw(camera).map(elements).collect()
}

/// Systems with these fields, whose particles mingle between 20 and 80 m from the camera.
fn cloud(count: u32, sprites: &[&str], bodies: &[&str]) -> Rig {
    let entries = |kind: char, all: &[&str]| -> String {
        (0..)
            .zip(all)
            .map(|(index, fields)| format!(r#""{kind}{index}": ({fields}),"#))
            .collect()
    };
    let spawns = |kind: char, all: &[&str]| -> String {
        (0..all.len()).map(|index| format!(r#"Spawn(system: "{kind}{index}", count: {count}, from: Ball(30), speed: 5, spread: 180),"#)).collect()
    };
    let mut rig = Rig::new(&format!(
        r#"sprites: {{{}}}, bodies: {{{}}}, effects: {{"go": [{}{}]}}"#,
        entries('s', sprites),
        entries('b', bodies),
        spawns('s', sprites),
        spawns('b', bodies)
    ));
    rig.go();
    rig.run(6);
    rig
}

fn mixture(count: u32) -> Rig {
    let eroded = "rotation: (0, 360), erode: (), lifetime: (1, 2)";
    let sprites = [
        "",
        &format!("{eroded}, blend: Additive"),
        &format!("{eroded}, blend: Multiply"),
        "trail: (erode: ())",
    ];
    cloud(count, &sprites, &[MODEL])
}

/// The most metres by which anything is drawn after something nearer.
fn worst_error(batches: &[Vec<Element>], counts: impl Fn(&Element, &Element) -> bool) -> f32 {
    let all = batches.concat();
    let errors = all.iter().enumerate().flat_map(|(index, first)| {
        let later = all[index..].iter().filter(|later| counts(first, later));
        later.map(|later| first.z - later.z).collect::<Vec<_>>()
    });
    errors.fold(0.0, f32::max)
}

fn differ(a: &Element, b: &Element) -> bool {
    a.system != b.system
}

#[test]
fn with_enough_batches_all_systems_are_in_order_of_depth() {
    let mut rig = mixture(20);
    let whole = batches(&mut rig, &camera());
    assert_eq!(whole.len(), 6);
    assert!(worst_error(&whole, differ) > 30.0);
    assert!(
        worst_error(
            &batches(&mut rig, &camera().interleaved(usize::MAX)),
            differ
        ) < 0.02
    );
}

#[test]
fn it_keeps_within_its_bound_and_loses_nothing() {
    let mut rig = mixture(100);
    let sorted = |batches: &[Vec<Element>]| {
        let mut all = batches.concat();
        all.sort_by(|a, b| a.partial_cmp(b).unwrap());
        all
    };
    let whole = sorted(&batches(&mut rig, &camera()));
    // Six batches over 60 m need slices of about 360 m / bound, and a slice may be thrice the mean.
    for bound in [0, 6, 40, 200] {
        let cut = batches(&mut rig, &camera().interleaved(bound));
        assert!(cut.len() <= bound.max(6) && cut.iter().all(|batch| !batch.is_empty()));
        assert!(sorted(&cut) == whole);
        assert!(
            worst_error(&cut, differ) < 3.0 * 360.0 / bound as f32,
            "{bound}"
        );
    }
}

#[test]
fn a_higher_order_stays_on_top() {
    let mut rig = cloud(30, &["order: 1", "", ""], &[]);
    let cut = batches(&mut rig, &camera().interleaved(500));
    let last = cut.last().unwrap();
    assert_eq!((last.len(), last[0].system.as_str()), (30, "s0"));
    assert!(worst_error(&cut[..cut.len() - 1], differ) < 0.02);
}

#[test]
fn additive_systems_are_cut_only_where_something_covers_them() {
    let mut rig = cloud(
        200,
        &["blend: Additive", "blend: Additive", "capacity: 1"],
        &[],
    );
    assert_eq!(batches(&mut rig, &camera().interleaved(500)).len(), 5);
}

#[test]
fn at_equal_depth_systems_keep_their_usual_order() {
    let mut rig = Rig::new(
        r#"sprites: {"a": (blend: Distort), "b": (blend: Additive), "c": (), "d": (blend: Multiply, color: (0, 0, 0))},
        effects: {"go": [Spawn("a"), Spawn("b"), Spawn("c"), Spawn("d")]}"#,
    );
    rig.go();
    rig.run(1);
    for camera in [camera(), camera().interleaved(99)] {
        assert!(
            rig.draw(&camera)
                .map(|batch| batch.name)
                .eq(["d", "c", "b", "a"])
        );
    }
}

#[test]
fn a_warm_frame_allocates_nothing() {
    let mut rig = mixture(100);
    let camera = camera().interleaved(100);
    let count = rig.draw(&camera).len();
    let allocations = allocation_counter::measure(|| assert_eq!(rig.draw(&camera).len(), count));
    assert_eq!(allocations.count_total, 0);
}
