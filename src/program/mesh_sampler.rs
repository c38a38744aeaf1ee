//! Picks points evenly over a model's surface.

use glam::Vec3;

use crate::assets::Model;
use crate::math::Random;

#[derive(Debug)]
pub(crate) struct MeshSampler {
    model: Model,
    /// For each triangle, its area and that of all before it, doubled.
    areas: Vec<f64>,
}

impl MeshSampler {
    pub fn new(model: &Model) -> Self {
        let mut sum = 0.0;
        let areas = (0..model.indices().len() / 3).map(|triangle| {
            let [a, b, c] = corners(model, triangle).map(|corner| corner.as_dvec3());
            sum += (b - a).cross(c - a).length();
            sum
        });
        Self {
            areas: areas.collect(),
            model: model.clone(),
        }
    }

    pub fn radius(&self) -> f32 {
        self.model.radius()
    }

    /// A point of the surface, and the unit normal of its triangle.
    #[inline]
    pub fn sample(&self, random: &mut Random) -> (Vec3, Vec3) {
        let Some(&total) = self.areas.last() else {
            return Default::default();
        };
        let area = f64::from(random.unit()) * total;
        let triangle = self.areas.partition_point(|&end| end <= area);
        let [a, b, c] = corners(&self.model, triangle.min(self.areas.len() - 1));
        // A point of the parallelogram that falls outside the triangle is mirrored into it.
        let (u, v) = match (random.unit(), random.unit()) {
            (u, v) if u + v > 1.0 => (1.0 - u, 1.0 - v),
            inside => inside,
        };
        let normal = (b - a).cross(c - a).normalize_or_zero();
        (a + (b - a) * u + (c - a) * v, normal)
    }
}

#[inline]
fn corners(model: &Model, triangle: usize) -> [Vec3; 3] {
    [0, 1, 2].map(|corner| {
        let vertex = model.indices()[3 * triangle + corner];
        model.vertices()[vertex as usize].position.into()
    })
}
