//! The design of each model. They face -Z, with their origin at their centre.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

use flak::glam::{Affine3A, Vec3};

use crate::modeller::{Paint, Sculpture, around, at, ball, block, fin, lamp, lathe, matte, rod};
use crate::{Asset, glb, noise::smooth, range};

pub const HERE: Affine3A = Affine3A::IDENTITY;
pub const PALE: Paint = matte([0.62, 0.66, 0.72]);
pub const STEEL: Paint = matte([0.2, 0.23, 0.28]);
pub const DARK: Paint = matte([0.04, 0.045, 0.055]);
pub const ORANGE: Paint = matte([0.8, 0.2, 0.03]);
pub const CYAN_LAMP: Paint = lamp([0.3, 3.2, 6.0]);
const RED_LAMP: Paint = lamp([7.0, 0.35, 0.15]);

pub fn all() -> Vec<Asset> {
    let models = [
        ("arrow.glb", range::arrow()),
        ("backstop.glb", range::wall(Vec3::new(16.0, 3.5, 0.5), 8)),
        ("barrier.glb", range::wall(Vec3::new(3.0, 2.4, 0.4), 2)),
        ("flank.glb", range::wall(Vec3::new(7.0, 2.4, 0.4), 4)),
        ("frame.glb", range::frame()),
        ("crate.glb", wooden_crate()),
        ("drone.glb", flier(0.6, CYAN_LAMP)),
        ("dummy.glb", range::dummy()),
        ("gun.glb", gun()),
        ("log.glb", log()),
        ("mine.glb", mine()),
        ("missile.glb", missile()),
        ("pedestal.glb", pedestal()),
        ("pylon.glb", pylon()),
        ("raider.glb", flier(2.2, RED_LAMP)),
        ("rock.glb", rock()),
        ("turret.glb", turret()),
        ("valley.glb", range::valley()),
    ];
    models
        .into_iter()
        .map(|(name, model)| (name, glb::encode(&model)))
        .collect()
}

/// Stands something that was modelled along +Z on end.
pub fn upright() -> Affine3A {
    Affine3A::from_rotation_x(-FRAC_PI_2)
}

/// A dart `span` metres across. Drones come by the thousand, so it has few triangles.
fn flier(span: f32, lights: Paint) -> Sculpture {
    let mut model = Sculpture::default();
    let size = Affine3A::from_scale(Vec3::splat(span / 0.58));
    let flat = size * Affine3A::from_scale(Vec3::new(1.0, 0.6, 1.0));
    model.add(
        PALE,
        flat,
        &lathe(4, &[(-0.3, 0.0), (0.04, 0.1), (0.2, 0.06)]),
    );
    model.add(lights, flat, &lathe(4, &[(0.2, 0.06), (0.3, 0.0)]));
    for side in [-1.0, 1.0] {
        let root = [0.05 * side, 0.0, 0.12];
        let tip = [0.27 * side, -0.03, 0.2];
        model.add(STEEL, size, &fin([[0.04 * side, 0.0, -0.12], root, tip]));
        model.add(
            lights,
            size,
            &fin([[0.2 * side, -0.015, 0.08], tip, [0.29 * side, 0.04, 0.24]]),
        );
    }
    model
}

fn missile() -> Sculpture {
    let mut model = Sculpture::default();
    model.add(
        ORANGE,
        HERE,
        &lathe(8, &[(-0.55, 0.0), (-0.45, 0.05), (-0.3, 0.08)]),
    );
    model.add(
        PALE,
        HERE,
        &lathe(8, &[(-0.3, 0.08), (0.38, 0.08), (0.45, 0.055)]),
    );
    model.add(
        lamp([9.0, 4.0, 1.0]),
        HERE,
        &lathe(8, &[(0.45, 0.055), (0.5, 0.0)]),
    );
    for turn in around(4) {
        model.add(
            ORANGE,
            turn,
            &fin([[0.07, 0.0, 0.12], [0.07, 0.0, 0.4], [0.23, 0.0, 0.47]]),
        );
    }
    model
}

/// Twin barrels whose muzzles are 1.5 m ahead, and 0.22 m to each side.
fn turret() -> Sculpture {
    let mut model = Sculpture::default();
    let squat =
        Affine3A::from_scale(Vec3::new(1.2, 0.8, 1.0)) * Affine3A::from_rotation_z(FRAC_PI_4);
    model.add(
        PALE,
        squat,
        &lathe(
            4,
            &[
                (-0.5, 0.0),
                (-0.5, 0.4),
                (-0.15, 0.56),
                (0.45, 0.56),
                (0.7, 0.4),
                (0.7, 0.0),
            ],
        ),
    );
    model.add(DARK, at(0.0, -0.3, 0.0), &ball(8, 0.28));
    model.add(DARK, at(0.18, 0.38, 0.1), &block(0.24, 0.14, 0.44));
    model.add(RED_LAMP, at(0.18, 0.39, -0.06), &block(0.25, 0.04, 0.14));
    model.add(STEEL, at(-0.3, 0.6, 0.45), &block(0.02, 0.6, 0.02));
    for side in [-1.0, 1.0] {
        let drum = at(0.56 * side, -0.02, 0.2) * Affine3A::from_rotation_y(FRAC_PI_2);
        model.add(ORANGE, drum, &rod(10, 0.27, -0.1, 0.1));
        model.add(DARK, drum, &rod(10, 0.12, -0.13, 0.13));
        model.add(CYAN_LAMP, at(0.2 * side, 0.0, 0.7), &block(0.2, 0.04, 0.02));
        model.add(STEEL, at(0.22 * side, 0.0, 0.0), &rod(8, 0.1, -0.9, -0.4));
        model.add(DARK, at(0.22 * side, 0.0, 0.0), &rod(8, 0.055, -1.4, -0.9));
        model.add(STEEL, at(0.22 * side, 0.0, 0.0), &rod(8, 0.08, -1.5, -1.3));
    }
    model
}

/// A long gun whose muzzle is 0.7 m ahead.
fn gun() -> Sculpture {
    let mut model = Sculpture::default();
    model.add(STEEL, HERE, &block(0.13, 0.17, 0.5));
    model.add(DARK, HERE, &rod(8, 0.028, -0.7, -0.25));
    model.add(STEEL, HERE, &rod(8, 0.042, -0.7, -0.62));
    model.add(ORANGE, at(0.0, -0.015, 0.0), &rod(6, 0.062, -0.48, -0.27));
    model.add(
        ORANGE,
        at(0.0, -0.04, 0.38) * Affine3A::from_rotation_x(0.25),
        &block(0.08, 0.14, 0.3),
    );
    model.add(DARK, at(0.0, 0.11, 0.0), &rod(8, 0.03, -0.14, 0.1));
    model.add(CYAN_LAMP, at(0.0, 0.03, 0.05), &block(0.135, 0.012, 0.2));
    model.add(DARK, upright(), &rod(8, 0.04, -0.3, -0.08));
    model
}

/// A stand 1 m high.
fn pedestal() -> Sculpture {
    let mut model = Sculpture::default();
    model.add(
        STEEL,
        upright(),
        &lathe(
            8,
            &[
                (-0.5, 0.0),
                (-0.5, 0.6),
                (-0.38, 0.6),
                (-0.25, 0.26),
                (0.3, 0.17),
            ],
        ),
    );
    model.add(CYAN_LAMP, upright(), &rod(8, 0.175, 0.3, 0.32));
    model.add(DARK, upright(), &rod(8, 0.2, 0.32, 0.5));
    model
}

/// A tower 12 m high and 3 m across.
fn pylon() -> Sculpture {
    let mut model = Sculpture::default();
    let profile = [
        (-6.0, 0.0),
        (-6.0, 1.5),
        (-5.0, 1.5),
        (-4.6, 1.25),
        (5.4, 1.05),
        (6.0, 0.7),
        (6.0, 0.0),
    ];
    model.add(matte([0.13, 0.15, 0.19]), upright(), &lathe(6, &profile));
    for height in [4.2, 4.7] {
        model.add(
            lamp([4.0, 1.1, 0.2]),
            upright(),
            &rod(6, 1.1, height, height + 0.1),
        );
    }
    model
}

/// Half a metre across.
fn mine() -> Sculpture {
    let mut model = Sculpture::default();
    model.add(
        STEEL,
        upright(),
        &lathe(
            10,
            &[
                (-0.1, 0.0),
                (-0.1, 0.3),
                (0.0, 0.3),
                (0.08, 0.2),
                (0.08, 0.0),
            ],
        ),
    );
    model.add(
        RED_LAMP,
        upright(),
        &lathe(10, &[(0.08, 0.09), (0.14, 0.06), (0.15, 0.0)]),
    );
    for turn in around(5) {
        model.add(
            ORANGE,
            upright() * turn * at(0.27, 0.0, -0.03),
            &block(0.14, 0.08, 0.13),
        );
    }
    model
}

/// A cube of 1 m: planks in a frame.
fn wooden_crate() -> Sculpture {
    let mut model = Sculpture::default();
    let frame = matte([0.2, 0.1, 0.04]);
    model.add(DARK, HERE, &block(0.88, 0.88, 0.88));
    for (plank, shade) in [0.42, 0.35, 0.46, 0.38].into_iter().enumerate() {
        let paint = matte([shade, shade * 0.56, shade * 0.24]);
        model.add(
            paint,
            at(0.0, 0.23 * plank as f32 - 0.345, 0.0),
            &block(0.92, 0.215, 0.92),
        );
    }
    for turn in around(4) {
        model.add(
            frame,
            upright() * turn * at(0.44, 0.44, 0.0),
            &block(0.12, 0.12, 1.0),
        );
        let brace = at(0.47, 0.0, 0.0) * Affine3A::from_rotation_x(FRAC_PI_4);
        model.add(frame, upright() * turn * brace, &block(0.04, 0.11, 1.12));
        for end in [-0.44, 0.44] {
            model.add(
                frame,
                upright() * turn * at(0.44, 0.0, end),
                &block(0.12, 0.76, 0.12),
            );
        }
    }
    model
}

/// A metre long, and burnt at its front end.
fn log() -> Sculpture {
    let mut model = Sculpture::default();
    model.add(
        lamp([1.6, 0.22, 0.02]),
        HERE,
        &lathe(7, &[(-0.5, 0.0), (-0.42, 0.05)]),
    );
    model.add(
        matte([0.015; 3]),
        HERE,
        &lathe(7, &[(-0.42, 0.05), (-0.25, 0.07), (0.0, 0.08)]),
    );
    model.add(
        matte([0.1, 0.05, 0.025]),
        HERE,
        &lathe(7, &[(0.0, 0.08), (0.25, 0.09), (0.5, 0.085)]),
    );
    model.add(
        matte([0.45, 0.3, 0.14]),
        HERE,
        &lathe(7, &[(0.5, 0.085), (0.5, 0.0)]),
    );
    model
}

/// About 0.35 m across.
fn rock() -> Sculpture {
    let mut stone = ball(8, 0.17);
    for corner in stone.as_flattened_mut() {
        *corner *= Vec3::new(1.15, 0.75, 1.0) * (1.0 + 0.35 * smooth(*corner * 7.0 + 2.5));
    }
    let mut model = Sculpture::default();
    model.add(matte([0.2, 0.19, 0.18]), HERE, &stone);
    model
}
