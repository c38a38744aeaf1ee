//! Reads the ribbons that `draw` gives.

use flak::draw::{Camera, Geometry};
use flak::glam::{Vec3, Vec4};

use crate::rig::Rig;

/// Two vertices, on either side of a ribbon.
#[derive(Clone, Copy, Debug)]
pub struct Rung {
    pub middle: Vec3,
    /// From the first to the second.
    pub across: Vec3,
    pub along: f32,
    pub color: Vec4,
}

pub fn above() -> Camera {
    Camera::new(Vec3::Y * 500.0, Vec3::NEG_Y)
}

/// Each run of joined triangles, from its head.
pub fn ribbons_for(rig: &mut Rig, camera: &Camera) -> Vec<Vec<Rung>> {
    let mut all: Vec<Vec<Rung>> = Vec::new();
    for batch in rig.draw(camera) {
        let Geometry::Ribbons(ribbons) = batch.geometry else {
            continue;
        };
        let rung = |first: u32| {
            let pair = [first, first + 1].map(|index| ribbons.vertices[index as usize]);
            let [left, right] = pair.map(|vertex| Vec3::from(vertex.position));
            assert!(batch.bounds.min.cmple(left.min(right)).all());
            assert!(batch.bounds.max.cmpge(left.max(right)).all());
            Rung {
                middle: left.midpoint(right),
                across: right - left,
                along: pair[0].uv[0],
                color: pair[0].color.into(),
            }
        };
        let mut last = None;
        for piece in ribbons.indices.chunks(6) {
            if last != Some(piece[0]) {
                all.push(vec![rung(piece[0])]);
            }
            all.last_mut().unwrap().push(rung(piece[2]));
            last = Some(piece[2]);
        }
    }
    all
}

pub fn ribbons(rig: &mut Rig) -> Vec<Vec<Rung>> {
    ribbons_for(rig, &above())
}

#[track_caller]
pub fn only_ribbon(rig: &mut Rig) -> Vec<Rung> {
    let mut all = ribbons(rig);
    assert_eq!(all.len(), 1, "ribbons");
    all.remove(0)
}

pub fn ends(ribbon: &[Rung]) -> [Vec3; 2] {
    [ribbon[0].middle, ribbon[ribbon.len() - 1].middle]
}

/// The rungs' middles, and the points halfway between them.
pub fn middles(ribbon: &[Rung]) -> impl Iterator<Item = Vec3> {
    let between = ribbon.windows(2);
    let between = between.map(|pair| pair[0].middle.midpoint(pair[1].middle));
    ribbon.iter().map(|rung| rung.middle).chain(between)
}
