//! The host's solver groups, pair filter, contact skin and combine rules hold for particles.

use flak::glam::{Vec3, vec3};
use flak::rapier3d::prelude::{
    ActiveHooks, CoefficientCombineRule, ColliderBuilder, InteractionGroups, PairFilterContext,
    PhysicsHooks, RigidBodyBuilder, SolverFlags,
};

use crate::floors::Floor;
use crate::particles::{BALL, KINDS, Kind, TILE};
use crate::report::{each, pairs};
use crate::rig::{END_ON_HIT, Rig, close, near};

const FLOORS: [Floor; 2] = [Floor::Cuboid, Floor::Mesh];
/// The `user_data` of a collider that [`Filter`] wants no contacts with.
const IGNORED: u128 = 1;
/// The `user_data` of a collider whose contacts [`Filter`] wants found but not solved.
const UNSOLVED: u128 = 2;

struct Filter;

impl PhysicsHooks for Filter {
    fn filter_contact_pair(&self, pair: &PairFilterContext) -> Option<SolverFlags> {
        let colliders = [pair.collider1, pair.collider2].map(|handle| pair.colliders.get(handle));
        match colliders
            .into_iter()
            .flatten()
            .map(|it| it.user_data)
            .find(|it| [IGNORED, UNSOLVED].contains(it))
        {
            Some(IGNORED) => None,
            Some(_) => Some(SolverFlags::empty()),
            None => Some(SolverFlags::default()),
        }
    }
}

fn filtered(floor: ColliderBuilder, user_data: u128) -> ColliderBuilder {
    floor
        .active_hooks(ActiveHooks::FILTER_CONTACT_PAIRS)
        .user_data(user_data)
}

/// Requires slow and fast particles to pass a floor at 0 freely, and to rest on another at -8.
fn passes(kinds: &[Kind], passable: impl Fn(ColliderBuilder) -> ColliderBuilder) {
    each(
        pairs(pairs(FLOORS, kinds), [0.0_f32, 20.0]),
        |((floor, kind), speed)| {
            let mut rig = Rig::new(kind.of(BALL), "", "").falling();
            rig.hooks = Box::new(Filter);
            rig.add(passable(floor.collider()));
            rig.add(filtered(floor.with_top(-8), 0));
            let launch = rig.launch(vec3(0.3, 0.1, 0.4), Vec3::NEG_Y * speed);
            let falling = rig.run(18).particle(launch);
            near("speed after 0.3 s", -falling.velocity.y, speed + 3.0, 0.01);
            near(
                "height after 0.3 s",
                falling.position.y,
                0.1 - 0.3 * speed - 0.45,
                0.03,
            );
            near(
                "height at rest",
                rig.run(120).particle(launch).position.y,
                kind.of(BALL).half_height() - 8.0,
                0.005,
            );
        },
    );
}

#[test]
fn solver_groups_that_match_nothing_let_particles_through() {
    passes(&KINDS, |floor| {
        floor.solver_groups(InteractionGroups::none())
    });
}

#[test]
fn a_pair_filter_that_refuses_lets_rigid_bodies_through() {
    passes(&[Kind::Rigid], |floor| filtered(floor, IGNORED));
}

#[test]
fn a_pair_filter_that_asks_for_no_impulses_lets_rigid_bodies_through() {
    passes(&[Kind::Rigid], |floor| filtered(floor, UNSOLVED));
}

#[test]
fn a_pair_filter_decides_whether_a_fast_rigid_body_hits_something_that_moves() {
    each(
        pairs([(IGNORED, 1), (UNSOLVED, 1), (0, 0)], [20.0_f32, 900.0]),
        |((user_data, survivors), speed)| {
            let mut rig = Rig::new(Kind::Rigid.of(BALL), "", END_ON_HIT);
            rig.hooks = Box::new(Filter);
            let walker = RigidBodyBuilder::kinematic_velocity_based()
                .translation(Vec3::NEG_Z * 5.0)
                .linvel(Vec3::X * 0.5);
            rig.world.insert(
                walker,
                filtered(ColliderBuilder::capsule_y(0.6, 0.35), user_data),
            );
            rig.run(2).launch(Vec3::ZERO, Vec3::NEG_Z * speed);
            assert_eq!(rig.run(30).fx.particles("p").count(), survivors);
        },
    );
}

#[test]
fn particles_rest_quietly_on_top_of_a_contact_skin() {
    each(
        pairs(pairs(KINDS, FLOORS), [0.01_f32, 0.05]),
        |((kind, floor), skin)| {
            let system = kind.of(TILE);
            let mut rig = Rig::new(system, "", "").falling();
            rig.add(floor.collider().contact_skin(skin));
            let launch = rig.launch(vec3(0.3, 1.0, 0.4), Vec3::ZERO);
            near(
                "height",
                rig.run(180).particle(launch).position.y,
                system.half_height() + skin,
                0.003,
            );
            rig.only_hit();
        },
    );
}

#[test]
fn a_bullet_hits_the_outside_of_a_contact_skin() {
    each(pairs(KINDS, FLOORS), |(kind, floor)| {
        let system = kind.of(BALL);
        let mut rig = Rig::new(system, "", END_ON_HIT);
        rig.add(floor.collider().contact_skin(0.2));
        // Its first step ends inside the skin, 10 cm short of the shape.
        rig.launch(
            vec3(0.3, 1.1 + system.half_height(), 0.4),
            Vec3::NEG_Y * 60.0,
        );
        near(
            "metres flown",
            rig.run(3).only_hit().time * 60.0,
            0.9,
            0.002,
        );
    });
}

#[test]
fn friction_follows_the_floors_combine_rule() {
    // The particle has 0.4, and the floor 0.1.
    let rules = [
        (CoefficientCombineRule::Average, 0.25),
        (CoefficientCombineRule::Min, 0.1),
        (CoefficientCombineRule::Multiply, 0.04),
        (CoefficientCombineRule::Max, 0.4),
        (CoefficientCombineRule::ClampedSum, 0.5),
        (CoefficientCombineRule::GeometricMean, 0.2),
    ];
    each(pairs(KINDS, rules), |(kind, (rule, friction))| {
        let system = kind.of(TILE);
        let mut rig = Rig::new(system, "friction: 0.4", "").falling();
        rig.add(
            Floor::Cuboid
                .collider()
                .friction(0.1)
                .friction_combine_rule(rule),
        );
        let launch = rig.launch(Vec3::Y * (system.half_height() + 0.002), Vec3::X * 8.0);
        close(
            "velocity after 1 s",
            rig.run(60).particle(launch).velocity,
            Vec3::X * (8.0 - 10.0 * friction),
            0.15,
        );
    });
}

/// The bouncier side decides, which is rapier's `Max`. Of two rules rapier takes the later one, so
/// only those after `Max` overrule it.
#[test]
fn restitution_follows_a_combine_rule_that_outranks_the_particles_own() {
    // The particle has 0.4, and the floor 0.1.
    let rules = [
        (CoefficientCombineRule::Average, 0.4),
        (CoefficientCombineRule::Max, 0.4),
        (CoefficientCombineRule::ClampedSum, 0.5),
        (CoefficientCombineRule::GeometricMean, 0.2),
    ];
    each(pairs(KINDS, rules), |(kind, (rule, restitution))| {
        let mut rig = Rig::new(kind.of(BALL), "restitution: 0.4", "");
        rig.add(
            Floor::Cuboid
                .collider()
                .restitution(0.1)
                .restitution_combine_rule(rule),
        );
        let launch = rig.launch(Vec3::Y, Vec3::NEG_Y * 20.0);
        close(
            "velocity",
            rig.run(10).particle(launch).velocity,
            Vec3::Y * 20.0 * restitution,
            0.05,
        );
    });
}
