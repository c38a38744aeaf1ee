//! A shape of the host's own, which only the host's query dispatcher can collide with.

use flak::glam::{DVec3, Vec3, vec3};
use flak::rapier3d::parry::bounding_volume::BoundingSphere;
use flak::rapier3d::parry::query::details::NormalConstraints;
use flak::rapier3d::parry::query::{
    ClosestPoints, Contact, ContactManifoldsWorkspace, DefaultQueryDispatcher,
    NonlinearRigidMotion, PersistentQueryDispatcher, QueryDispatcher, ShapeCastHit,
    ShapeCastOptions, ShapeDistance, ShapeIntersection, Unsupported,
};
use flak::rapier3d::prelude::{
    Aabb, ColliderBuilder, ContactData, ContactManifold, ContactManifoldData, Cuboid, FeatureId,
    MassProperties, PointProjection, PointQuery, Pose, Ray, RayCast, RayIntersection,
    RigidBodyBuilder, Shape, ShapeType, SharedShape, TypedShape,
};

use crate::particles::{BALL, KINDS, System, TILE};
use crate::report::{each, pairs};
use crate::rig::{END_ON_HIT, Rig, close, near};

/// A cuboid that does not say that it is one, nor that it is convex.
#[derive(Clone)]
struct Custom(Cuboid);

/// Implements methods by passing them on to the cuboid.
macro_rules! as_cuboid {
    ($(fn $name:ident($($argument:ident: $type:ty),*) -> $result:ty;)+) => {
        $(fn $name(&self, $($argument: $type),*) -> $result {
            self.0.$name($($argument),*)
        })+
    };
}

impl RayCast for Custom {
    as_cuboid! {
        fn cast_local_ray_and_get_normal(ray: &Ray, most: f32, solid: bool)
            -> Option<RayIntersection>;
    }
}

impl PointQuery for Custom {
    as_cuboid! {
        fn project_local_point(point: Vec3, solid: bool) -> PointProjection;
        fn project_local_point_and_get_feature(point: Vec3) -> (PointProjection, FeatureId);
    }
}

impl Shape for Custom {
    as_cuboid! {
        fn compute_local_aabb() -> Aabb;
        fn compute_local_bounding_sphere() -> BoundingSphere;
        fn mass_properties(density: f32) -> MassProperties;
        fn ccd_thickness() -> f32;
        fn ccd_angular_thickness() -> f32;
    }

    fn clone_dyn(&self) -> Box<dyn Shape> {
        Box::new(self.clone())
    }

    fn scale_dyn(&self, _: Vec3, _: u32) -> Option<Box<dyn Shape>> {
        None
    }

    fn shape_type(&self) -> ShapeType {
        ShapeType::Custom
    }

    fn as_typed_shape(&self) -> TypedShape<'_> {
        TypedShape::Custom(self)
    }
}

fn revealed(shape: &dyn Shape) -> &dyn Shape {
    shape.as_shape::<Custom>().map_or(shape, |custom| &custom.0)
}

struct Dispatcher;

/// Implements queries by passing them on to parry. Their arguments are those before the two shapes,
/// and then those after.
macro_rules! with_revealed_shapes {
    ($(fn $name:ident($($a:ident: $A:ty),*; $($b:ident: $B:ty),*) -> $result:ty;)+) => {
        $(fn $name(
            &self, $($a: $A,)* first: &dyn Shape, second: &dyn Shape, $($b: $B),*
        ) -> Result<$result, Unsupported> {
            DefaultQueryDispatcher.$name($($a,)* revealed(first), revealed(second), $($b),*)
        })+
    };
}

impl QueryDispatcher for Dispatcher {
    with_revealed_shapes! {
        fn intersection_test(pose: &Pose;) -> ShapeIntersection;
        fn distance(pose: &Pose;) -> ShapeDistance;
        fn contact(pose: &Pose; prediction: f32) -> Option<Contact>;
        fn closest_points(pose: &Pose; most: f32) -> ClosestPoints;
        fn cast_shapes(pose: &Pose, velocity: Vec3; options: ShapeCastOptions)
            -> Option<ShapeCastHit>;
    }

    fn cast_shapes_nonlinear(
        &self,
        first_motion: &NonlinearRigidMotion,
        first: &dyn Shape,
        second_motion: &NonlinearRigidMotion,
        second: &dyn Shape,
        start: f32,
        end: f32,
        stop_at_penetration: bool,
    ) -> Result<Option<ShapeCastHit>, Unsupported> {
        let [first, second] = [first, second].map(revealed);
        DefaultQueryDispatcher.cast_shapes_nonlinear(
            first_motion,
            first,
            second_motion,
            second,
            start,
            end,
            stop_at_penetration,
        )
    }
}

impl PersistentQueryDispatcher<ContactManifoldData, ContactData> for Dispatcher {
    with_revealed_shapes! {
        fn contact_manifolds(
            pose: &Pose;
            prediction: f32,
            manifolds: &mut Vec<ContactManifold>,
            workspace: &mut Option<ContactManifoldsWorkspace>
        ) -> ();
        fn contact_manifold_convex_convex(
            pose: &Pose;
            first_constraints: Option<&dyn NormalConstraints>,
            second_constraints: Option<&dyn NormalConstraints>,
            prediction: f32,
            manifold: &mut ContactManifold
        ) -> ();
    }
}

/// A rig with a custom floor whose top is at 0.
fn on_custom_floor(system: System, rules: &str) -> Rig {
    let mut rig = Rig::new(system, "", rules);
    rig.world.narrow_phase.set_query_dispatcher(Dispatcher);
    let floor = SharedShape::new(Custom(Cuboid::new(vec3(5.0, 0.5, 5.0))));
    rig.add(ColliderBuilder::new(floor).translation(Vec3::NEG_Y * 0.5));
    rig
}

/// This shows that the shape and the dispatcher work, with no particle involved.
#[test]
fn the_hosts_own_body_rests_on_the_custom_shape() {
    let mut rig = on_custom_floor(KINDS[0].of(BALL), "").falling();
    let (body, _) = rig.world.insert(
        RigidBodyBuilder::dynamic().translation(Vec3::Y),
        ColliderBuilder::ball(0.5),
    );
    close(
        "position",
        rig.run(120).world.bodies[body].translation(),
        Vec3::Y * 0.5,
        0.005,
    );
}

#[test]
fn a_bullet_hits_a_custom_shape() {
    each(pairs(KINDS, [BALL, TILE]), |(kind, shape)| {
        let system = kind.of(shape);
        let mut rig = on_custom_floor(system, END_ON_HIT);
        rig.launch(Vec3::Y * 7.0, Vec3::NEG_Y * 300.0);
        let hit = rig.run(3).only_hit();
        let nose = -system.convex().furthest(DVec3::NEG_Z).z;
        near("metres flown", hit.time * 300.0, 7.0 - nose, 0.002);
        close("normal", hit.normal, Vec3::Y, 0.01);
    });
}

#[test]
fn particles_rest_quietly_on_a_custom_shape() {
    each(pairs(KINDS, [BALL, TILE]), |(kind, shape)| {
        let system = kind.of(shape);
        let mut rig = on_custom_floor(system, "").falling();
        let launch = rig.launch(Vec3::Y, Vec3::ZERO);
        close(
            "position",
            rig.run(120).particle(launch).position,
            Vec3::Y * system.half_height(),
            0.005,
        );
        rig.only_hit();
    });
}
