//! The ground and the targets of the shooting range.

use std::f32::consts::FRAC_PI_2;

use flak::glam::{Affine3A, Vec3};

use crate::modeller::{Sculpture, at, ball, block, lamp, lathe, matte};
use crate::noise::{fractal, ramp};

/// A valley 70 m across, whose floor is nearly level at a height of 0.
pub fn valley() -> Sculpture {
    const CELLS: i32 = 28;
    const CELL: f32 = 2.5;
    let corner = |column: i32, row: i32| {
        let flat = Vec3::new((column - CELLS / 2) as f32, 0.0, (row - CELLS / 2) as f32) * CELL;
        let from_floor = (flat * Vec3::new(1.0, 0.0, 0.8)).length();
        let hills = ramp(12.0, 30.0, from_floor) * (7.0 + 6.0 * fractal(flat * 0.07, 3));
        flat.with_y(hills + 0.12 * fractal(flat * 0.31 + 4.5, 2))
    };
    let mut model = Sculpture::default();
    for column in 0..CELLS {
        for row in 0..CELLS {
            let [a, b, c, d] =
                [[0, 0], [0, 1], [1, 1], [1, 0]].map(|[x, z]| corner(column + x, row + z));
            for triangle in [[a, b, c], [a, c, d]] {
                let [a, b, c] = triangle;
                let colour = match (b - a).cross(c - a).normalize().y {
                    ..0.86 => [0.13, 0.125, 0.13],
                    ..0.985 => [0.07, 0.1, 0.05],
                    _ => [0.15, 0.125, 0.09],
                };
                model.add(matte(colour), Affine3A::IDENTITY, &[triangle]);
            }
        }
    }
    model
}

/// A figure 1.6 m tall, on a wide foot.
pub fn dummy() -> Sculpture {
    let upright = Affine3A::from_rotation_x(-FRAC_PI_2);
    let mut model = Sculpture::default();
    let foot = [
        (-0.8, 0.0),
        (-0.8, 0.36),
        (-0.72, 0.36),
        (-0.66, 0.07),
        (-0.35, 0.07),
    ];
    model.add(matte([0.06, 0.065, 0.075]), upright, &lathe(8, &foot));
    let trunk = [
        (-0.35, 0.0),
        (-0.35, 0.19),
        (0.3, 0.3),
        (0.42, 0.1),
        (0.42, 0.0),
    ];
    model.add(matte([0.7, 0.62, 0.5]), upright, &lathe(8, &trunk));
    model.add(matte([0.7, 0.62, 0.5]), at(0.0, 0.61, 0.0), &ball(8, 0.19));
    model.add(
        lamp([5.0, 0.5, 0.15]),
        at(0.0, 0.63, 0.0),
        &block(0.26, 0.05, 0.39),
    );
    model
}
