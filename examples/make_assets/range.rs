//! The ground, the walls and the targets of the shooting range.

use flak::glam::{Affine3A, Vec3};

use crate::modeller::{Sculpture, around, at, ball, block, fin, lamp, lathe, matte, rod};
use crate::models::{CYAN_LAMP, DARK, HERE, ORANGE, PALE, STEEL, upright};
use crate::noise::{fractal, ramp, unit};

/// A valley 70 m across, whose floor is level at a height of 0.
pub fn valley() -> Sculpture {
    const CELLS: i32 = 28;
    const CELL: f32 = 2.5;
    let corner = |column: i32, row: i32| {
        let flat = Vec3::new((column - CELLS / 2) as f32, 0.0, (row - CELLS / 2) as f32) * CELL;
        let from_floor = (flat * Vec3::new(1.0, 0.0, 0.8)).length();
        let hills = ramp(12.0, 30.0, from_floor) * (7.0 + 6.0 * fractal(flat * 0.07, 3));
        flat.with_y(hills)
    };
    let mut model = Sculpture::default();
    for column in 0..CELLS {
        for row in 0..CELLS {
            let [a, b, c, d] =
                [[0, 0], [0, 1], [1, 1], [1, 0]].map(|[x, z]| corner(column + x, row + z));
            for triangle in [[a, b, c], [a, c, d]] {
                let [a, b, c] = triangle;
                let colour = match (b - a).cross(c - a).normalize().y {
                    ..0.86 => [0.08, 0.09, 0.11],
                    ..0.9995 => [0.045, 0.085, 0.05],
                    _ => [0.065, 0.076, 0.1],
                };
                model.add(matte(colour), Affine3A::IDENTITY, &[triangle]);
            }
            let root = corner(column, row);
            let chance = unit((column * CELLS + row) as u32);
            if (0.4..6.0).contains(&root.y) && chance < 0.4 {
                let size = Affine3A::from_scale(Vec3::splat(0.7 + 1.6 * chance));
                let pine = lathe(5, &[(-0.3, 1.0), (1.3, 0.35), (1.1, 0.7), (3.0, 0.0)]);
                let place = Affine3A::from_translation(root) * size * upright();
                model.add(matte([0.025, 0.075, 0.05]), place, &pine);
            }
        }
    }
    model
}

/// Concrete panels between posts, with a striped band. It fills a box of this size.
pub fn wall(size: Vec3, panels: u32) -> Sculpture {
    let mut model = Sculpture::default();
    let panel = size.x / panels as f32;
    let top = size.y / 2.0;
    model.add(
        matte([0.17, 0.18, 0.2]),
        HERE,
        &block(size.x, size.y, size.z - 0.02),
    );
    model.add(
        DARK,
        at(0.0, top - 0.3, 0.0),
        &block(size.x + 0.01, 0.24, size.z - 0.01),
    );
    model.add(
        STEEL,
        at(0.0, top, 0.0),
        &block(size.x + 0.1, 0.1, size.z + 0.1),
    );
    for post in 0..=panels {
        let x = post as f32 * panel - size.x / 2.0;
        model.add(DARK, at(x, 0.0, 0.0), &block(0.16, size.y, size.z + 0.06));
        model.add(
            CYAN_LAMP,
            at(x, top - 0.75, 0.0),
            &block(0.03, 0.3, size.z + 0.08),
        );
    }
    for stripe in 0..(size.x / 0.5) as u32 {
        let left = 0.5 * stripe as f32 - size.x / 2.0;
        for z in [-size.z / 2.0, size.z / 2.0] {
            let [a, b, c, d] = [[0.0, 0.42], [0.25, 0.42], [0.45, 0.18], [0.2, 0.18]]
                .map(|[x, down]| [left + x, top - down, z]);
            let faces = [fin([a, b, c]), fin([a, c, d])].concat();
            model.add(matte([0.85, 0.5, 0.03]), HERE, &faces);
        }
    }
    model
}

/// Two posts for a shield 1.3 m wide and 1.7 m tall to hang between, with its middle 1 m up.
pub fn frame() -> Sculpture {
    let mut model = Sculpture::default();
    model.add(STEEL, at(0.0, -0.93, 0.0), &block(1.7, 0.14, 0.4));
    for side in [-1.0, 1.0] {
        model.add(STEEL, at(0.71 * side, 0.0, 0.0), &block(0.1, 1.85, 0.14));
        model.add(
            CYAN_LAMP,
            at(0.66 * side, 0.0, 0.0),
            &block(0.02, 1.7, 0.04),
        );
        model.add(ORANGE, at(0.71 * side, 0.93, 0.0), &block(0.14, 0.1, 0.18));
    }
    model
}

/// 0.75 m long.
pub fn arrow() -> Sculpture {
    let mut model = Sculpture::default();
    model.add(
        PALE,
        HERE,
        &lathe(4, &[(-0.38, 0.0), (-0.28, 0.03), (-0.27, 0.0)]),
    );
    model.add(matte([0.5, 0.33, 0.15]), HERE, &rod(5, 0.012, -0.28, 0.37));
    for turn in around(3) {
        let vane = fin([[0.0, 0.0, 0.16], [0.0, 0.0, 0.33], [0.07, 0.0, 0.37]]);
        model.add(lamp([4.0, 2.0, 0.3]), turn, &vane);
    }
    model
}

/// A figure 1.6 m tall, on a wide foot.
pub fn dummy() -> Sculpture {
    let mut model = Sculpture::default();
    let foot = [
        (-0.8, 0.0),
        (-0.8, 0.36),
        (-0.72, 0.36),
        (-0.66, 0.07),
        (-0.35, 0.07),
    ];
    model.add(matte([0.06, 0.065, 0.075]), upright(), &lathe(8, &foot));
    let trunk = [
        (-0.35, 0.0),
        (-0.35, 0.19),
        (0.3, 0.3),
        (0.42, 0.1),
        (0.42, 0.0),
    ];
    model.add(matte([0.7, 0.62, 0.5]), upright(), &lathe(8, &trunk));
    model.add(matte([0.7, 0.62, 0.5]), at(0.0, 0.61, 0.0), &ball(8, 0.19));
    model.add(
        lamp([5.0, 0.5, 0.15]),
        at(0.0, 0.63, 0.0),
        &block(0.26, 0.05, 0.39),
    );
    model
}
