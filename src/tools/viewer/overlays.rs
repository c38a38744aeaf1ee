//! Wire drawings of colliders and targets, over the picture.

use std::collections::BTreeSet;
use std::f32::consts::TAU;

use eframe::egui::{Align2, Color32, FontId, Painter};
use glam::{Quat, Vec3};
use rapier3d::geometry::{Shape, TypedShape};

use super::orbit::Projector;
use crate::assets::solid;
use crate::defs::{Body, Physics};
use crate::tools::scene::Stage;

/// More outlines of one kind than this would hide the scene, and slow the window.
const MAX_OUTLINES: usize = 400;
const FIXED: Color32 = Color32::from_rgb(90, 220, 130);
const MOVING: Color32 = Color32::from_rgb(255, 190, 70);
const SENSOR: Color32 = Color32::from_rgb(90, 180, 255);
const SWEPT: Color32 = Color32::from_rgb(230, 120, 255);
const TARGET: Color32 = Color32::from_rgb(255, 100, 100);

pub(crate) struct Overlay<'a> {
    pub painter: &'a Painter,
    pub projector: &'a Projector,
    pub stage: &'a Stage,
}

impl Overlay<'_> {
    pub fn colliders(&self) {
        let engine = self.stage.engine();
        let world = engine.physics();
        for (_, collider) in world.colliders.iter().take(MAX_OUTLINES) {
            let moves = collider
                .parent()
                .and_then(|body| world.bodies.get(body))
                .is_some_and(|body| !body.is_fixed());
            let color = match (collider.is_sensor(), moves) {
                (true, _) => SENSOR,
                (_, true) => MOVING,
                _ => FIXED,
            };
            self.outline(
                &edges(collider.shape()),
                collider.position().translation,
                collider.position().rotation,
                color,
            );
        }
        for (name, body) in self
            .bodies()
            .filter(|(_, body)| body.physics == Physics::Swept)
        {
            let model = body
                .model
                .as_deref()
                .and_then(|path| engine.library().model(path));
            let edges = solid(body.shape, model)
                .map(|shape| edges(&*shape))
                .unwrap_or_default();
            for particle in engine.particles(name).take(MAX_OUTLINES) {
                self.outline(&edges, particle.position, particle.rotation, SWEPT);
            }
        }
    }

    /// A line from each guided body to its target, and a mark on each prop that is only a point.
    pub fn targets(&self) {
        let mut marked = BTreeSet::new();
        for (name, _) in self.bodies().filter(|(_, body)| body.guidance.is_some()) {
            for particle in self.stage.engine().particles(name).take(MAX_OUTLINES) {
                let Some(target) = particle.target else {
                    continue;
                };
                self.line(particle.position, target, TARGET.gamma_multiply(0.35));
                if marked.insert(target.to_array().map(f32::to_bits)) {
                    self.mark(target, "");
                }
            }
        }
        for prop in self
            .stage
            .props()
            .filter(|prop| prop.collider.is_none())
            .take(MAX_OUTLINES)
        {
            self.mark(prop.position, prop.name.unwrap_or_default());
        }
    }

    fn bodies(&self) -> impl Iterator<Item = (&String, &Body)> {
        self.stage.engine().library().defs().bodies.iter()
    }

    fn outline(&self, edges: &[[Vec3; 2]], position: Vec3, rotation: Quat, color: Color32) {
        edges.iter().for_each(|&[from, to]| {
            self.line(position + rotation * from, position + rotation * to, color)
        });
    }

    fn line(&self, from: Vec3, to: Vec3, color: Color32) {
        if let Some(ends) = self.projector.line(from, to) {
            self.painter.line_segment(ends, (1.0, color));
        }
    }

    fn mark(&self, point: Vec3, label: &str) {
        if let Some(place) = self.projector.point(point) {
            self.painter.circle_stroke(place, 7.0, (1.5, TARGET));
            self.painter.text(
                place + [11.0, 0.0].into(),
                Align2::LEFT_CENTER,
                label,
                FontId::proportional(12.0),
                TARGET,
            );
        }
    }
}

fn edges(shape: &dyn Shape) -> Vec<[Vec3; 2]> {
    let joined = |points: &[Vec3], ends: [u32; 2]| ends.map(|end| points[end as usize]);
    match shape.as_typed_shape() {
        TypedShape::Ball(ball) => circles(Vec3::ZERO, ball.radius).collect(),
        TypedShape::Capsule(capsule) => {
            let ends = [capsule.segment.a, capsule.segment.b];
            let sides = [Vec3::X, Vec3::Y, -Vec3::X, -Vec3::Y]
                .map(|side| ends.map(|end| end + side * capsule.radius));
            ends.into_iter()
                .flat_map(|end| circles(end, capsule.radius))
                .chain(sides)
                .collect()
        }
        TypedShape::ConvexPolyhedron(hull) => hull
            .edges_adj_to_face()
            .iter()
            .map(|&edge| joined(hull.points(), hull.edges()[edge as usize].vertices))
            .collect(),
        TypedShape::TriMesh(mesh) if mesh.indices().len() < 10 * MAX_OUTLINES => {
            let sides = mesh
                .indices()
                .iter()
                .flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
            sides.map(|ends| joined(mesh.vertices(), ends)).collect()
        }
        _ => {
            let (corners, sides) = shape.compute_local_aabb().to_outline();
            sides
                .into_iter()
                .map(|ends| joined(&corners, ends))
                .collect()
        }
    }
}

/// The line segments of three circles, one round each axis.
fn circles(centre: Vec3, radius: f32) -> impl Iterator<Item = [Vec3; 2]> {
    let pieces = if radius < 0.3 { 8 } else { 24 };
    (0..3).flat_map(move |axis| {
        let point = move |piece: u32| {
            let (sine, cosine) = (TAU * piece as f32 / pieces as f32).sin_cos();
            centre + (Vec3::AXES[axis] * cosine + Vec3::AXES[(axis + 1) % 3] * sine) * radius
        };
        (0..pieces).map(move |piece| [point(piece), point(piece + 1)])
    })
}
