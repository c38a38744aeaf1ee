//! Convex shapes, as a core with a radius round it.

use glam::{DVec3, Quat, Vec3};
use rapier3d::parry::shape::{Cone, ConvexPolyhedron, Cylinder, Shape, Triangle, TypedShape};
use rapier3d::prelude::Pose;

use crate::math::{Canonical, Corridor, Signed, perpendiculars};

#[derive(Clone, Copy)]
pub(super) enum Core<'a> {
    Point,
    Segment([Vec3; 2]),
    Triangle([Vec3; 3]),
    /// Its half extents.
    Box(Vec3),
    Cylinder(Cylinder),
    Cone(Cone),
    Hull(&'a ConvexPolyhedron),
}

#[derive(Clone, Copy)]
pub(super) struct Convex<'a> {
    pub core: Core<'a>,
    pub radius: f32,
}

impl<'a> Convex<'a> {
    /// `None` for a shape that has parts, a half-space, or one of the host's own.
    #[inline(always)]
    pub fn of(shape: TypedShape<'a>) -> Option<Self> {
        let corners = |triangle: &Triangle| Core::Triangle(*triangle.vertices());
        let (core, radius) = match shape {
            TypedShape::Ball(ball) => (Core::Point, ball.radius),
            TypedShape::Cuboid(cuboid) => (Core::Box(cuboid.half_extents), 0.0),
            TypedShape::Capsule(it) => (Core::Segment([it.segment.a, it.segment.b]), it.radius),
            TypedShape::Segment(segment) => (Core::Segment([segment.a, segment.b]), 0.0),
            TypedShape::Triangle(triangle) => (corners(triangle), 0.0),
            TypedShape::ConvexPolyhedron(hull) => (Core::Hull(hull), 0.0),
            TypedShape::Cylinder(cylinder) => (Core::Cylinder(*cylinder), 0.0),
            TypedShape::Cone(cone) => (Core::Cone(*cone), 0.0),
            TypedShape::RoundCuboid(it) => {
                (Core::Box(it.inner_shape.half_extents), it.border_radius)
            }
            TypedShape::RoundTriangle(it) => (corners(&it.inner_shape), it.border_radius),
            TypedShape::RoundCylinder(it) => (Core::Cylinder(it.inner_shape), it.border_radius),
            TypedShape::RoundCone(it) => (Core::Cone(it.inner_shape), it.border_radius),
            TypedShape::RoundConvexPolyhedron(it) => {
                (Core::Hull(&it.inner_shape), it.border_radius)
            }
            TypedShape::Voxels(_)
            | TypedShape::TriMesh(_)
            | TypedShape::Polyline(_)
            | TypedShape::HalfSpace(_)
            | TypedShape::HeightField(_)
            | TypedShape::Compound(_)
            | TypedShape::Custom(_) => return None,
        };
        Some(Self { core, radius })
    }
}

impl Core<'_> {
    /// Its furthest point along `direction`.
    #[inline]
    pub fn support(&self, direction: DVec3) -> DVec3 {
        let furthest = |points: &[Vec3]| {
            let mut best = (f64::NEG_INFINITY, DVec3::ZERO);
            for point in points.iter().map(|point| point.as_dvec3()) {
                if point.dot(direction) > best.0 {
                    best = (point.dot(direction), point);
                }
            }
            best.1
        };
        let rim = |radius: f32, y: f64| {
            (direction.with_y(0.0).normalize_or_zero() * f64::from(radius)).with_y(y)
        };
        match self {
            Self::Point => DVec3::ZERO,
            Self::Segment(ends) => furthest(ends),
            Self::Triangle(corners) => furthest(corners),
            Self::Box(half_extents) => half_extents.as_dvec3().with_sign_of(direction),
            Self::Cylinder(it) => rim(
                it.radius,
                f64::from(it.half_height).with_sign_of(direction.y),
            ),
            Self::Cone(cone) => {
                let tip = DVec3::Y * f64::from(cone.half_height);
                let base = rim(cone.radius, -tip.y);
                if tip.dot(direction) > base.dot(direction) {
                    tip
                } else {
                    base
                }
            }
            Self::Hull(hull) => furthest(hull.points()),
        }
    }

    /// For a point that is in the core or on it, the direction of the nearest way out.
    pub fn way_out(&self, point: Vec3) -> Vec3 {
        let nearest = |normals: &mut dyn Iterator<Item = Vec3>| {
            let depth =
                |normal: &Vec3| (self.support(normal.as_dvec3()).as_vec3() - point).dot(*normal);
            normals
                .min_by(|a, b| depth(a).compare(&depth(b)))
                .unwrap_or(Vec3::Y)
        };
        let outward = point.with_y(0.0).normalize_or(Vec3::X);
        match *self {
            Self::Point => Vec3::Y,
            Self::Segment([a, b]) => perpendiculars((b - a).normalize_or(Vec3::X)).1,
            Self::Triangle([a, b, c]) => (b - a).cross(c - a).normalize_or(Vec3::Y),
            Self::Box(half) => Vec3::AXES[(point.abs() - half).max_position()] * point.sign(),
            Self::Cylinder(_) => nearest(&mut [Vec3::Y, Vec3::NEG_Y, outward].into_iter()),
            Self::Cone(cone) => {
                let slant = outward * (2.0 * cone.half_height) + Vec3::Y * cone.radius;
                nearest(&mut [Vec3::NEG_Y, slant.normalize_or(Vec3::Y)].into_iter())
            }
            Self::Hull(hull) => faces_of(hull)
                .map(|(normal, height)| (point.dot(normal) - height, normal))
                .max_by(|a, b| a.0.compare(&b.0))
                .map_or(Vec3::Y, |face| face.1),
        }
    }

    /// Visits the normal of each flat face, and how far along it the face is from the origin.
    pub fn each_face(&self, mut visit: impl FnMut(Vec3, f32)) {
        let mut both_sides = |normal: Vec3, middle: f32, half: f32| {
            visit(normal, half + middle);
            visit(-normal, half - middle);
        };
        match *self {
            Self::Point | Self::Segment(_) => {}
            Self::Triangle([a, ..]) => {
                let front = self.way_out(a);
                both_sides(front, a.dot(front), 0.0);
            }
            Self::Box(half) => {
                (0..3).for_each(|axis| both_sides(Vec3::AXES[axis], 0.0, half[axis]))
            }
            Self::Cylinder(it) => both_sides(Vec3::Y, 0.0, it.half_height),
            Self::Cone(cone) => visit(Vec3::NEG_Y, cone.half_height),
            Self::Hull(hull) => faces_of(hull).for_each(|(normal, height)| visit(normal, height)),
        }
    }
}

fn faces_of(hull: &ConvexPolyhedron) -> impl Iterator<Item = (Vec3, f32)> {
    let faces = hull.faces().iter();
    faces
        .filter(|face| face.normal.is_normalized())
        .map(|face| {
            let corner = hull.vertices_adj_to_face()[face.first_vertex_or_edge as usize];
            (face.normal, hull.points()[corner as usize].dot(face.normal))
        })
}

/// A particle's shape, at its place in some frame.
#[derive(Clone, Copy)]
pub(crate) struct Placed<'a> {
    pub(super) convex: Convex<'a>,
    pub position: Vec3,
    pub(super) rotation: Quat,
    /// All of it is within this many metres of its position.
    pub(super) bound: f32,
    /// For the host's dispatcher: parry's form of it, and how much it has been grown since.
    pub(super) source: Option<(&'a dyn Shape, f32)>,
}

impl<'a> Placed<'a> {
    #[inline(always)]
    pub fn ball(position: Vec3, radius: f32) -> Self {
        Self {
            convex: Convex {
                core: Core::Point,
                radius,
            },
            position,
            rotation: Quat::IDENTITY,
            bound: radius,
            source: None,
        }
    }

    #[inline]
    pub fn new(shape: &'a dyn Shape, position: Vec3, rotation: Quat, bound: f32) -> Self {
        let ball = Self::ball(position, bound);
        Convex::of(shape.as_typed_shape()).map_or(ball, |convex| Self {
            convex,
            rotation,
            source: Some((shape, 0.0)),
            ..ball
        })
    }

    #[inline(always)]
    pub fn grown(mut self, margin: f32) -> Self {
        self.convex.radius += margin;
        self.bound += margin;
        self.source.iter_mut().for_each(|source| source.1 += margin);
        self
    }

    #[inline(always)]
    pub fn moved(self, by: Vec3) -> Self {
        Self {
            position: self.position + by,
            ..self
        }
    }

    /// The same in the frame of something at `pose`.
    #[inline(always)]
    pub fn within(self, pose: &Pose) -> Self {
        let inverse = pose.rotation.inverse();
        Self {
            position: inverse * (self.position - pose.translation),
            rotation: inverse * self.rotation,
            ..self
        }
    }

    /// The radius round its core.
    pub fn radius(&self) -> f32 {
        self.convex.radius
    }

    /// Whether it is a ball, or a capsule of no length.
    pub fn is_round(&self) -> bool {
        self.is_ball() || matches!(self.convex.core, Core::Segment([a, b]) if a == b)
    }

    #[inline(always)]
    pub fn is_ball(&self) -> bool {
        matches!(self.convex.core, Core::Point)
    }

    /// From its position to its furthest point along a unit `direction`.
    #[inline(always)]
    pub fn support(&self, direction: Vec3) -> Vec3 {
        let rounding = direction * self.convex.radius;
        if self.is_ball() {
            rounding
        } else {
            rounding + self.core_support(direction)
        }
    }

    fn core_support(&self, direction: Vec3) -> Vec3 {
        self.rotation
            * self
                .convex
                .core
                .support((self.rotation.inverse() * direction).as_dvec3())
                .as_vec3()
    }

    /// How far it reaches from its position along a unit `direction`.
    #[inline(always)]
    pub fn extent(&self, direction: Vec3) -> f32 {
        if self.is_ball() {
            self.convex.radius
        } else {
            self.convex.radius + self.core_support(direction).dot(direction)
        }
    }

    /// A point well inside it. A hull need not hold its position.
    pub fn centre(&self) -> Vec3 {
        let Core::Hull(hull) = self.convex.core else {
            return self.position;
        };
        self.position
            + self.rotation * (hull.points().iter().sum::<Vec3>() / hull.points().len() as f32)
    }

    /// What it covers as it moves, and `margin` metres more.
    #[inline(always)]
    pub fn corridor(&self, travel: Vec3, margin: f32) -> Corridor {
        let mut corridor = Corridor::of_ball(self.position, travel, self.bound + margin);
        if let Core::Segment([a, b]) = self.convex.core {
            let ends = (self.rotation * a).abs().max((self.rotation * b).abs());
            corridor.half_extents = (ends + self.convex.radius + margin).into();
        }
        corridor
    }
}
