//! Smooth white surfaces for mesh sprites. Each has coordinates for a texture to slide over, and an
//! alpha that fades it out at its edges. What rises does so along -Z, the direction of its site.

use std::f32::consts::{PI, TAU};

use flak::glam::{Vec2, Vec3};

use crate::noise::{ramp, smooth};
use crate::{Asset, glb};

#[derive(Clone, Copy)]
pub struct Corner {
    pub position: Vec3,
    pub uv: Vec2,
    pub alpha: f32,
}

#[derive(Default)]
pub struct Sheet {
    pub corners: Vec<Corner>,
    pub normals: Vec<Vec3>,
    pub triangles: Vec<[u16; 3]>,
}

pub fn all() -> Vec<Asset> {
    let sheets = [
        ("arc.glb", grid(40, 4, arc)),
        ("band.glb", grid(48, 6, band)),
        ("falls.glb", grid(10, 20, falls)),
        ("funnel.glb", grid(20, 24, funnel)),
        ("honeycomb.glb", honeycomb()),
        ("sleeve.glb", grid(24, 8, sleeve)),
        ("sphere.glb", grid(36, 18, sphere)),
        ("whirl.glb", grid(40, 10, whirl)),
    ];
    let encode = |(name, sheet)| (name, glb::encode_sheet(&sheet));
    sheets.into_iter().map(encode).collect()
}

/// The surface that `corner` gives for each point of the unit square.
fn grid(across: u16, down: u16, corner: fn(Vec2) -> Corner) -> Sheet {
    let mut sheet = Sheet::default();
    for (row, column) in (0..=down).flat_map(|row| (0..=across).map(move |column| (row, column))) {
        let place = Vec2::new(
            f32::from(column) / f32::from(across),
            f32::from(row) / f32::from(down),
        );
        // Just inside its ends, a sphere's poles have a slope too.
        let inner = place.clamp(Vec2::splat(2e-3), Vec2::splat(1.0 - 2e-3));
        let slope = |step: Vec2| {
            (corner(inner + step).position - corner(inner - step).position).normalize()
        };
        let normal = slope(Vec2::X * 1e-3).cross(slope(Vec2::Y * 1e-3));
        sheet.corners.push(corner(place));
        sheet.normals.push(normal.normalize());
        if row < down && column < across {
            let here = row * (across + 1) + column;
            let below = here + across + 1;
            sheet
                .triangles
                .extend([[here, here + 1, below + 1], [here, below + 1, below]]);
        }
    }
    sheet
}

fn spoke(turns: f32) -> Vec2 {
    Vec2::from_angle(TAU * turns)
}

/// A crescent about Z, whose head is at +Y and leads a clockwise turn. U runs from the head to the
/// tail, and V from the outer edge inward.
fn arc(place: Vec2) -> Corner {
    let width = 0.62 * (PI * place.x.powf(0.6)).sin().max(0.0) + 0.01;
    Corner {
        position: (spoke(0.25 + 0.6 * place.x) * (1.0 - width * place.y)).extend(0.0),
        uv: place,
        alpha: ramp(0.0, 0.04, place.x) * ramp(1.0, 0.25, place.x),
    }
}

/// A flat ring that is brightest at a radius of 1. V runs outward.
fn band(place: Vec2) -> Corner {
    Corner {
        position: (spoke(place.x) * (0.85 + 0.45 * place.y)).extend(0.0),
        uv: Vec2::new(place.x + 0.06 * place.y, place.y),
        alpha: ramp(0.0, 1.0 / 3.0, place.y) * ramp(1.0, 1.0 / 3.0, place.y).powi(3),
    }
}

/// Water that leaves a lip along -Z and falls 1 m. V is the time that it has flown, so a texture
/// that slides evenly speeds up as it falls.
fn falls(place: Vec2) -> Corner {
    let side = 2.0 * place.x - 1.0;
    let time = 1.3 * place.y - 0.3;
    let fall = time.max(0.0).powi(2);
    let reach = 0.3 * time - 0.05 * side * side * time.max(0.0);
    Corner {
        position: Vec3::new(side * (0.24 + 0.06 * fall), -fall, -reach),
        uv: place,
        alpha: ramp(1.0, 0.65, side.abs()) * ramp(0.0, 0.1, place.y),
    }
}

/// A bent funnel, 1 m tall. V runs down it.
fn funnel(place: Vec2) -> Corner {
    let height = place.y;
    let radius = 0.035 + 0.07 * height + 0.27 * height.powi(4) + 0.04 * ramp(0.15, 0.0, height);
    let bend = Vec2::new((5.5 * height).sin(), smooth(Vec3::splat(1.3 * height))) * 0.045;
    Corner {
        position: (spoke(place.x) * radius + bend * ramp(0.0, 0.3, height)).extend(-height),
        uv: Vec2::new(place.x, 1.0 - height),
        alpha: ramp(0.0, 0.05, height) * ramp(1.0, 0.8, height),
    }
}

/// An open tube, 1 m tall, that fades as it rises. V runs down it.
fn sleeve(place: Vec2) -> Corner {
    let height = 1.0 - place.y;
    Corner {
        position: (spoke(place.x) * (0.42 + 0.08 * height * height)).extend(-height),
        uv: place,
        alpha: place.y.powf(2.5),
    }
}

/// A ball of radius 1. V runs from -Z to +Z.
fn sphere(place: Vec2) -> Corner {
    let latitude = spoke(place.y / 2.0);
    Corner {
        position: (spoke(place.x) * latitude.y).extend(-latitude.x),
        uv: place,
        alpha: 1.0,
    }
}

/// A disc of radius 1 that fades toward its middle. V runs outward, and U is wound into a spiral.
fn whirl(place: Vec2) -> Corner {
    let radius = 0.03 + 0.97 * place.y;
    Corner {
        position: (spoke(place.x + 0.55 * radius.sqrt()) * radius).extend(0.0),
        uv: place,
        alpha: ramp(0.05, 1.0, radius).powf(1.5),
    }
}

/// A ball of radius 1 made of six-sided cells, which are brightest at their edges. V is a cell's
/// distance from -Z, so a band that slides down the texture spreads from there, cell by cell.
fn honeycomb() -> Sheet {
    let triangles = geodesic(4);
    let mut centres: Vec<Vec3> = Vec::new();
    for &point in triangles.as_flattened() {
        if centres.iter().all(|known| known.distance(point) > 1e-3) {
            centres.push(point);
        }
    }
    let mut sheet = Sheet::default();
    for centre in centres {
        let touching = triangles
            .iter()
            .filter(|triangle| triangle.iter().any(|point| point.distance(centre) < 1e-3));
        let mut rim: Vec<Vec3> = touching.map(|[a, b, c]| (a + b + c).normalize()).collect();
        let (x, y) = centre.any_orthonormal_pair();
        let bearing = |point: &Vec3| point.dot(y).atan2(point.dot(x));
        rim.sort_by(|a, b| bearing(a).total_cmp(&bearing(b)));
        let distance = centre.angle_between(Vec3::NEG_Z) / PI;
        let first = sheet.corners.len() as u16;
        for (share, alpha) in [(0.96, 1.0), (0.8, 0.14)] {
            for &point in &rim {
                let position = centre.lerp(point, share).normalize();
                sheet.normals.push(position);
                sheet.corners.push(Corner {
                    position,
                    uv: Vec2::new(0.5, distance),
                    alpha,
                });
            }
        }
        let sides = rim.len() as u16;
        let inner = first + sides;
        for here in 0..sides {
            let next = (here + 1) % sides;
            sheet.triangles.extend([
                [first + here, first + next, inner + next],
                [first + here, inner + next, inner + here],
            ]);
        }
        let fan = (1..sides - 1).map(|here| [inner, inner + here, inner + here + 1]);
        sheet.triangles.extend(fan);
    }
    sheet
}

/// An icosahedron with each edge cut into `cuts`, on the unit sphere.
fn geodesic(cuts: u32) -> Vec<[Vec3; 3]> {
    let ring = |index: u32, z: f32, shift: f32| {
        (spoke((index as f32 + shift) / 5.0) * 2.0)
            .extend(z)
            .normalize()
    };
    let faces = (0..5).flat_map(|index| {
        let [a, b] = [index, index + 1].map(|index| ring(index, 1.0, 0.0));
        let [c, d] = [index, index + 1].map(|index| ring(index, -1.0, 0.5));
        [[Vec3::Z, a, b], [a, c, b], [b, c, d], [c, Vec3::NEG_Z, d]]
    });
    let mut triangles = Vec::new();
    for [a, b, c] in faces {
        let at = |(i, j): (u32, u32)| {
            (a * (cuts - i - j) as f32 + b * i as f32 + c * j as f32).normalize()
        };
        for (i, j) in (0..cuts).flat_map(|i| (0..cuts - i).map(move |j| (i, j))) {
            triangles.push([(i, j), (i + 1, j), (i, j + 1)].map(at));
            if i + j + 1 < cuts {
                triangles.push([(i + 1, j), (i + 1, j + 1), (i, j + 1)].map(at));
            }
        }
    }
    triangles
}
