//! What the library's effects are shown on and among. Each stands on its origin, and faces -Z.

use flak::glam::{Affine3A, Quat, Vec3};

use crate::modeller::{Paint, Sculpture, Triangle, at, ball, block, lamp, lathe, matte};
use crate::models::upright;
use crate::noise::{smooth, unit};
use crate::{Asset, glb};

pub fn all() -> Vec<Asset> {
    let models = [
        ("brazier.glb", brazier()),
        ("cliff.glb", cliff()),
        ("crown.glb", crown()),
        ("robot.glb", robot()),
        ("tree.glb", tree()),
    ];
    let encode = |(name, model)| (name, glb::encode(&model));
    models.into_iter().map(encode).collect()
}

/// A lump that is about this large along each axis from its middle.
fn lump(seed: u32, radii: Vec3) -> Vec<Triangle> {
    let turn = Quat::from_scaled_axis(Vec3::new(unit(seed), unit(seed + 99), unit(seed + 7)) * 4.0);
    let mut triangles = ball(8, 1.0);
    for corner in triangles.as_flattened_mut() {
        let direction = turn * *corner;
        *corner = direction * radii * (1.0 + 0.3 * smooth(direction * 1.6 + seed as f32));
    }
    triangles
}

/// A bowl of coals on a foot, 0.5 m tall.
fn brazier() -> Sculpture {
    const IRON: Paint = matte([0.16, 0.16, 0.18]);
    const COAL: Paint = matte([0.05, 0.045, 0.045]);
    let profile = [
        (0.0, 0.34),
        (0.06, 0.32),
        (0.12, 0.13),
        (0.22, 0.13),
        (0.42, 0.52),
        (0.52, 0.58),
        (0.52, 0.51),
        (0.42, 0.0),
    ];
    let mut model = Sculpture::default();
    model.add(IRON, upright(), &lathe(10, &profile));
    for coal in 0..7 {
        let place = Affine3A::from_rotation_y(2.4 * coal as f32)
            * at(0.14 * (coal as f32).sqrt(), 0.48, 0.0);
        model.add(COAL, place, &lump(coal, Vec3::new(0.13, 0.08, 0.13)));
    }
    model
}

/// A wall of boulders with a notch at a height of 4 m, for water to fall from.
fn cliff() -> Sculpture {
    const STONES: [Paint; 2] = [matte([0.2, 0.2, 0.21]), matte([0.13, 0.14, 0.15])];
    const MOSS: Paint = matte([0.1, 0.22, 0.06]);
    let mut model = Sculpture::default();
    let boulders = [
        ([0.0, 1.0, 0.8], [1.7, 1.6, 1.0]),
        ([0.0, 2.9, 1.1], [1.7, 1.1, 1.2]),
        ([-1.9, 3.5, 0.7], [1.0, 1.3, 1.2]),
        ([1.9, 3.3, 0.7], [1.0, 1.4, 1.2]),
        ([-2.2, 1.2, 0.3], [1.2, 1.7, 1.2]),
        ([2.2, 1.1, 0.3], [1.2, 1.6, 1.2]),
        ([-3.5, 1.8, 1.0], [1.3, 2.2, 1.3]),
        ([3.5, 1.5, 1.0], [1.3, 2.0, 1.3]),
        ([-3.4, 0.2, -1.0], [0.9, 0.7, 0.9]),
        ([3.2, 0.2, -1.1], [0.8, 0.8, 0.9]),
        ([-3.0, 0.0, -2.7], [0.6, 0.4, 0.6]),
        ([2.7, 0.0, -3.0], [0.5, 0.35, 0.5]),
    ];
    for (seed, ([x, y, z], radii)) in (0..).zip(boulders) {
        for face @ [a, b, c] in lump(seed, radii.into()) {
            let is_top = (b - a).cross(c - a).normalize().y > 0.72;
            let paint = if is_top {
                MOSS
            } else {
                STONES[seed as usize % 2]
            };
            model.add(paint, at(x, y, z), &[face]);
        }
    }
    model
}

/// A tree in autumn, 4.5 m tall.
fn tree() -> Sculpture {
    const BARK: Paint = matte([0.14, 0.08, 0.045]);
    const CROWNS: [Paint; 3] = [
        matte([0.5, 0.13, 0.015]),
        matte([0.55, 0.2, 0.02]),
        matte([0.4, 0.07, 0.015]),
    ];
    let mut model = Sculpture::default();
    model.add(
        BARK,
        upright(),
        &lathe(7, &[(0.0, 0.34), (0.3, 0.2), (1.6, 0.15), (3.2, 0.08)]),
    );
    for limb in 0..7 {
        let bearing = Affine3A::from_rotation_y(2.4 * limb as f32);
        let lean = Affine3A::from_rotation_z(1.1 - 0.16 * limb as f32);
        let place = at(0.0, 1.5 + 0.13 * limb as f32, 0.0) * bearing * lean;
        model.add(
            BARK,
            place * upright(),
            &lathe(5, &[(0.0, 0.09), (1.4, 0.03)]),
        );
        let [x, y, z] = place.transform_point3(Vec3::Y * 1.55).into();
        model.add(
            CROWNS[limb as usize % 3],
            at(x, y, z),
            &lump(limb, Vec3::new(0.9, 0.65, 0.9)),
        );
    }
    model
}

/// The tree without its wood, for leaves to be spawned on.
fn crown() -> Sculpture {
    let mut model = tree();
    model.parts.remove(0);
    model
}

/// A guard, 1.8 m tall.
fn robot() -> Sculpture {
    const ARMOUR: Paint = matte([0.62, 0.66, 0.72]);
    const JOINT: Paint = matte([0.08, 0.09, 0.11]);
    const TRIM: Paint = matte([0.8, 0.2, 0.03]);
    const LIGHT: Paint = lamp([0.3, 3.2, 6.0]);
    // Each piece is turned about Y from a profile of heights and radii, and then flattened.
    let piece = |profile: &[(f32, f32)], depth: f32| {
        let place = Affine3A::from_scale(Vec3::new(1.0, 1.0, depth)) * upright();
        let solid = lathe(6, profile).into_iter();
        Vec::from_iter(solid.map(|face| face.map(|corner| place.transform_point3(corner))))
    };
    let limb = |length: f32, top: f32, bottom: f32| {
        piece(
            &[
                (-length, 0.0),
                (-length, bottom),
                (-0.25 * length, top),
                (0.0, 0.8 * top),
                (0.0, 0.0),
            ],
            1.1,
        )
    };
    let mut model = Sculpture::default();
    let chest = [
        (0.0, 0.0),
        (0.0, 0.15),
        (0.25, 0.28),
        (0.38, 0.24),
        (0.42, 0.0),
    ];
    model.add(ARMOUR, at(0.0, 1.12, 0.0), &piece(&chest, 0.75));
    model.add(JOINT, at(0.0, 1.6, 0.0), &limb(0.65, 0.09, 0.13));
    model.add(TRIM, at(0.0, 1.03, 0.0), &limb(0.17, 0.18, 0.1));
    let head = [
        (0.0, 0.0),
        (0.0, 0.08),
        (0.08, 0.125),
        (0.19, 0.12),
        (0.24, 0.0),
    ];
    model.add(ARMOUR, at(0.0, 1.57, 0.0), &piece(&head, 1.1));
    model.add(LIGHT, at(0.0, 1.7, -0.095), &block(0.16, 0.035, 0.07));
    model.add(LIGHT, at(0.0, 1.36, -0.165), &ball(6, 0.05));
    for side in [-1.0, 1.0] {
        let shoulder = at(0.32 * side, 1.45, 0.0) * Affine3A::from_rotation_z(0.2 * side);
        let elbow = shoulder * at(0.0, -0.33, 0.0) * Affine3A::from_rotation_x(0.35);
        model.add(TRIM, shoulder, &ball(6, 0.125));
        model.add(JOINT, shoulder, &limb(0.35, 0.06, 0.05));
        model.add(ARMOUR, elbow, &limb(0.28, 0.085, 0.06));
        model.add(JOINT, elbow * at(0.0, -0.33, 0.0), &ball(6, 0.062));
        let hip = at(0.125 * side, 0.93, 0.0) * Affine3A::from_rotation_z(0.09 * side);
        model.add(ARMOUR, hip, &limb(0.38, 0.105, 0.07));
        model.add(JOINT, hip * at(0.0, -0.41, -0.01), &ball(6, 0.07));
        model.add(ARMOUR, hip * at(0.0, -0.45, 0.0), &limb(0.4, 0.095, 0.075));
        model.add(
            JOINT,
            at(0.205 * side, 0.045, -0.05),
            &block(0.15, 0.09, 0.3),
        );
    }
    model
}
