//! `tests/levels` holds hits to an oracle. These hold the index to parry's tree.

use glam::{Quat, Vec3};
use rapier3d::prelude::{Array2, Capsule, HeightField, Shape, TriMesh};

use super::{Geometry, MeshIndex, Overlap, Placed};
use crate::math::{Key, Random};

/// Rough ground, large loose sheets, a knot of tiny triangles, and a fan of slivers that no cut can
/// part.
fn awkward_mesh(centre: Vec3, random: &mut Random) -> TriMesh {
    let (mut points, mut faces) = ground(random).to_trimesh();
    for index in 0..3000 {
        let corners = match index % 100 {
            0 => [(); 3].map(|()| random.on_sphere() * 25.0),
            1..60 => {
                let middle = Vec3::Y * 3.0 + random.on_sphere() * 0.5;
                [(); 3].map(|()| middle + random.on_sphere() * 0.03)
            }
            _ => {
                let tip = Vec3::X * 4.0 + random.on_sphere() * 2.0;
                [Vec3::X * 4.0, tip, tip + random.on_sphere() * 0.01]
            }
        };
        faces.push([0, 1, 2].map(|corner| corner + points.len() as u32));
        points.extend(corners);
    }
    TriMesh::new(points.iter().map(|&point| point + centre).collect(), faces).unwrap()
}

fn ground(random: &mut Random) -> HeightField {
    HeightField::new(
        Array2::new(40, 50, (0..2000).map(|_| random.unit()).collect()),
        Vec3::new(40.0, 0.6, 30.0),
    )
}

#[test]
fn the_index_finds_the_same_hits_as_parrys_tree_while_it_fills_and_after() {
    let mut random = Key(3).random();
    let far = Vec3::new(3000.0, -200.0, 900.0);
    let shapes: [(&dyn Shape, Vec3); 3] = [
        (&awkward_mesh(Vec3::ZERO, &mut random), Vec3::ZERO),
        (&awkward_mesh(far, &mut random), far),
        (&ground(&mut random), Vec3::ZERO),
    ];
    let capsule = Capsule::new_z(0.25, 0.02);
    for (shape, centre) in shapes {
        let index = MeshIndex::new(shape).unwrap();
        let plain = Geometry::plain(shape);
        let indexed = Geometry {
            index: Some(&index),
            ..plain
        };
        let mut hits = 0;
        let mut turned_away = 0;
        for shot in 0..6000 {
            if shot % 50 == 0 {
                index.begin_step();
            }
            let spread = [Vec3::new(25.0, 2.0, 20.0), Vec3::splat(6.0)][shot % 2];
            let start = centre + random.on_sphere() * spread * random.unit();
            let travel = random.on_sphere() * [0.05, 0.5, 4.0, 80.0, 0.3][shot % 5];
            let particle = match shot % 3 {
                0 => Placed::ball(start, 0.001),
                1 => Placed::ball(start, random.unit()),
                _ => Placed::new(
                    &capsule,
                    start,
                    Quat::from_scaled_axis(random.on_sphere()),
                    0.27,
                ),
            };
            let may_hold = index.may_hold(&particle.corridor(travel, 0.003));
            let [expected, got] = [plain, indexed].map(|geometry| {
                geometry
                    .cast(&particle, travel, Overlap::IfClosing)
                    .map(|hit| (hit.share, hit.normal, hit.point))
            });
            assert_eq!(got, expected, "shot {shot}");
            assert!(may_hold || expected.is_none(), "shot {shot}");
            hits += usize::from(expected.is_some());
            turned_away += usize::from(!may_hold);
        }
        assert!(hits > 600 && turned_away > 600, "{hits} and {turned_away}");
    }
}
