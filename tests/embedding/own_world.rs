//! A host that owns and steps its rapier world.

use std::sync::mpsc::channel;

use flak::rapier3d::prelude::*;

use super::*;

pub struct Host {
    pub world: PhysicsWorld,
    pub fx: Simulation,
}

impl Host {
    pub fn new(sections: &str) -> Self {
        Self {
            world: PhysicsWorld::new(),
            fx: Simulation::new(library(sections), Settings::default()).unwrap(),
        }
    }

    pub fn run_with(
        &mut self,
        steps: u32,
        hooks: &dyn PhysicsHooks,
        handler: &dyn EventHandler,
    ) -> Vec<Event> {
        let mut events = Vec::new();
        for _ in 0..steps {
            self.fx.before_physics(&mut self.world);
            self.world.step_with_events(&self.fx.hooks(hooks), handler);
            self.fx.after_physics(&mut self.world);
            events.extend(self.fx.events());
        }
        events
    }

    fn run(&mut self, steps: u32) -> Vec<Event> {
        self.run_with(steps, &(), &())
    }

    /// A floor whose top is at -1.
    pub fn floor(
        &mut self,
        floor: impl FnOnce(ColliderBuilder) -> ColliderBuilder,
    ) -> ColliderHandle {
        self.world.insert_collider(
            floor(ColliderBuilder::cuboid(20.0, 0.5, 20.0).translation(Vec3::NEG_Y * 1.5)),
            None,
        )
    }

    fn ball(
        &mut self,
        x: f32,
        ball: impl FnOnce(ColliderBuilder) -> ColliderBuilder,
    ) -> RigidBodyHandle {
        self.world
            .insert(
                RigidBodyBuilder::dynamic().translation(Vec3::X * x),
                ball(ColliderBuilder::ball(0.5)),
            )
            .0
    }

    fn height(&self, body: RigidBodyHandle) -> f32 {
        self.world.bodies[body].translation().y
    }

    /// The one warning, which must not repeat.
    fn warning(&self) -> String {
        assert_eq!(self.fx.warnings().len(), 1, "{:?}", self.fx.warnings());
        self.fx.warnings()[0].to_string()
    }
}

const BARREL: &str = r#"bodies: {"barrel": (shape: Box(size: (1, 1, 1)))}, effects: {"drop": [Spawn(system: "barrel")]}"#;

/// Lets colliders whose `user_data` is 1 through everything, and makes every contact that it is
/// shown bouncy.
struct Hooks;

impl PhysicsHooks for Hooks {
    fn filter_contact_pair(&self, pair: &PairFilterContext) -> Option<SolverFlags> {
        self.filter_intersection_pair(pair)
            .then(SolverFlags::default)
    }

    fn filter_intersection_pair(&self, pair: &PairFilterContext) -> bool {
        [pair.collider1, pair.collider2]
            .iter()
            .all(|&it| pair.colliders[it].user_data != 1)
    }

    fn modify_solver_contacts(&self, context: &mut ContactModificationContext) {
        if let ModifiableContacts::Rigid(manifold) = &mut context.contacts {
            *manifold.restitution = 1.0;
        }
    }
}

#[test]
fn it_gets_the_same_events_as_an_engine() {
    let mut host = Host::new(BATTLE);
    arena(&mut host.world);
    // An engine lifts rapier's speed cap.
    let mut fx = battle();
    host.world.integration_parameters = fx.physics().integration_parameters;
    host.fx.play("go", Site::default()).unwrap();
    let events = host.run(120);
    assert!(hits(&events).len() > 100);
    assert!(events == run(&mut fx, 120));
    assert_eq!(host.fx.warnings(), []);
}

#[test]
fn its_three_hooks_keep_working() {
    let mut host = Host::new(BARREL);
    host.floor(|floor| floor);
    host.fx.play("drop", Site::default()).unwrap();
    let plain = host.ball(2.0, |ball| ball);
    let ghost = host.ball(4.0, |ball| {
        ball.user_data(1)
            .active_hooks(ActiveHooks::FILTER_CONTACT_PAIRS)
    });
    let bouncy = host.ball(6.0, |ball| {
        ball.active_hooks(ActiveHooks::MODIFY_SOLVER_CONTACTS)
    });
    let sensors = [0, 1].map(|data| {
        let sensor = ColliderBuilder::ball(1.0)
            .translation(Vec3::X * 2.0)
            .sensor(true)
            .user_data(data);
        host.world.insert_collider(
            sensor.active_hooks(ActiveHooks::FILTER_INTERSECTION_PAIR),
            None,
        )
    });
    // A fall of half a metre takes 0.32 s, and the way back up as long.
    host.run_with(38, &Hooks, &());
    assert!(
        (host.height(plain) + 0.5).abs() < 0.02
            && host.height(ghost) < -1.5
            && host.height(bouncy) > -0.2
    );
    let ball = host.world.bodies[plain].colliders()[0];
    assert_eq!(
        sensors.map(|sensor| host.world.intersection_pair(sensor, ball) == Some(true)),
        [true, false]
    );
    assert_at(only(&host.fx, "barrel").position, [0.0, -0.5, 0.0]);
}

#[test]
fn its_event_handler_hears_of_its_own_bodies() {
    let mut host = Host::new(BARREL);
    let floor = host.floor(|floor| floor);
    host.fx.play("drop", Site::default()).unwrap();
    let ball = host.ball(3.0, |ball| {
        ball.active_events(ActiveEvents::COLLISION_EVENTS)
    });
    let (sender, collisions) = channel();
    host.run_with(
        60,
        &(),
        &ChannelEventCollector::new(sender, channel().0, channel().0),
    );
    let heard: Vec<_> = collisions.try_iter().collect();
    assert!(heard.len() == 1 && heard[0].started(), "{heard:?}");
    let pair = [heard[0].collider1(), heard[0].collider2()];
    assert!(pair.contains(&floor) && pair.contains(&host.world.bodies[ball].colliders()[0]));
}

#[test]
fn its_groups_and_user_data_are_left_alone_and_keep_working() {
    let mut host = Host::new(BARREL);
    let groups = InteractionGroups::all().with_memberships(Group::GROUP_3);
    let floor = host.floor(|floor| floor.collision_groups(groups).user_data(u128::MAX));
    host.fx
        .describe(floor, Surface::tag(WALL).layer("stone").team("red"));
    host.fx.play("drop", Site::default()).unwrap();
    let misfit = host.ball(3.0, |ball| {
        ball.collision_groups(InteractionGroups::all().with_filter(Group::GROUP_4))
    });
    assert_eq!(hits(&host.run(60)).len(), 1);
    assert!(host.height(misfit) < -4.0);
    let floor = &host.world.colliders[floor];
    assert_eq!(
        (
            floor.collision_groups(),
            floor.user_data,
            floor.active_hooks()
        ),
        (groups, u128::MAX, ActiveHooks::empty())
    );
}

#[test]
fn particles_pass_through_a_collider_whose_groups_match_nothing() {
    for physics in KINDS {
        let mut host = Host::new(&gun(physics, 60.0));
        let wall = wall(&mut host.world, -3.0);
        host.world.colliders[wall].set_collision_groups(InteractionGroups::none());
        host.fx.play("shot", Site::default()).unwrap();
        assert_eq!(hits(&host.run(6)), []);
        assert_at(only(&host.fx, "bullet").position, [0.0, 0.0, -6.0]);
    }
}

#[test]
fn its_ray_finds_a_rigid_particle_and_leads_to_its_id() {
    let mut host = Host::new(BARREL);
    let floor = host.floor(|floor| floor);
    host.fx.play("drop", Site::default()).unwrap();
    host.run(60);
    let (collider, distance) = host
        .world
        .cast_ray(
            &Ray::new(Vec3::Y * 5.0, Vec3::NEG_Y),
            10.0,
            true,
            QueryFilter::default(),
        )
        .unwrap();
    assert!((distance - 5.0).abs() < 0.01);
    assert_eq!(
        host.fx.particle_of(collider),
        Some(only(&host.fx, "barrel").id.unwrap())
    );
    assert_eq!(host.fx.particle_of(floor), None);
}

#[test]
fn it_may_remove_a_particles_body_or_collider_at_any_point_of_the_step() {
    for (moment, whole_body) in (0..3).flat_map(|moment| [(moment, true), (moment, false)]) {
        let mut host = Host::new(BARREL);
        host.fx.play("drop", Site::default()).unwrap();
        host.run(5);
        let (body, collider) = host
            .world
            .bodies
            .iter()
            .map(|(handle, body)| (handle, body.colliders()[0]))
            .next()
            .unwrap();
        let remove_at = |now, world: &mut PhysicsWorld| match (now == moment, whole_body) {
            (true, true) => assert!(world.remove_body(body).is_some()),
            (true, false) => assert!(world.remove_collider(collider).is_some()),
            _ => {}
        };
        remove_at(0, &mut host.world);
        host.fx.before_physics(&mut host.world);
        remove_at(1, &mut host.world);
        host.world.step_with_events(&host.fx.hooks(&()), &());
        remove_at(2, &mut host.world);
        host.fx.after_physics(&mut host.world);
        let mut events = host.fx.events().to_vec();
        // The host's next collider takes the particle's place in rapier's arena.
        let successor = host.floor(|floor| floor);
        events.extend(host.run(2));
        assert_eq!(
            (causes(&events), finishes(&events)),
            (vec![Cause::Host], 1),
            "at {moment}, {whole_body}"
        );
        assert_eq!(
            (host.world.bodies.len(), host.world.colliders.len()),
            (0, 1)
        );
        assert_eq!(
            [collider, successor].map(|it| host.fx.particle_of(it)),
            [None; 2]
        );
    }
}

#[test]
fn removing_one_bullet_in_the_midst_of_a_step_lets_no_other_through_a_wall() {
    let mut host = Host::new(
        r#"bodies: {"bullet": (gravity: 0, shape: Ball(radius: 0.01))},
           effects: {"shot": [Spawn(system: "bullet", count: 100, speed: 60, spread: 5)]}"#,
    );
    wall(&mut host.world, -3.5);
    host.fx.play("shot", Site::default()).unwrap();
    host.run(3);
    host.fx.before_physics(&mut host.world);
    host.world.step_with_events(&host.fx.hooks(&()), &());
    let bullet = host
        .world
        .bodies
        .iter()
        .find(|(_, body)| body.is_dynamic())
        .unwrap()
        .0;
    host.world.remove_body(bullet);
    host.fx.after_physics(&mut host.world);
    assert_eq!(hits(&host.fx.events()).len(), 99);
}

#[test]
fn it_may_remove_a_wall_in_the_step_that_would_hit_it() {
    for physics in KINDS {
        let mut host = Host::new(&gun(physics, 60.0));
        let wall = wall(&mut host.world, -3.5);
        host.fx.play("shot", Site::default()).unwrap();
        host.run(3);
        host.fx.before_physics(&mut host.world);
        host.world.step_with_events(&host.fx.hooks(&()), &());
        host.world.remove_collider(wall);
        host.fx.after_physics(&mut host.world);
        assert_eq!(
            (hits(&host.fx.events()), hits(&host.run(2))),
            (vec![], vec![])
        );
        assert_at(only(&host.fx, "bullet").position, [0.0, 0.0, -6.0]);
    }
}

#[test]
fn what_rests_on_a_removed_floor_falls() {
    for physics in KINDS {
        let mut host = Host::new(&BARREL.replace("(shape", &format!("(physics: {physics}, shape")));
        let floor = host.floor(|floor| floor);
        host.fx.play("drop", Site::default()).unwrap();
        host.run(300);
        host.world.remove_collider(floor);
        host.run(60);
        assert!(
            (only(&host.fx, "barrel").velocity.y + 9.81).abs() < 0.4,
            "{physics}"
        );
    }
}

#[test]
fn a_new_collider_does_not_inherit_a_removed_ones_surface() {
    let mut host = Host::new(&gun("Swept", 60.0));
    let old = wall(&mut host.world, -3.0);
    host.fx.describe(old, Surface::tag(WALL));
    host.run(1);
    host.world.remove_collider(old);
    wall(&mut host.world, -3.0);
    host.fx.play("shot", Site::default()).unwrap();
    assert!(
        matches!(hits(&host.run(5))[..], [Event { kind: EventKind::Collide { other, .. }, .. }] if other.tag().is_none())
    );
}

#[test]
fn forgetting_the_hooks_is_reported_once() {
    let mut host = Host::new(BARREL);
    host.fx.play("drop", Site::default()).unwrap();
    for _ in 0..10 {
        host.fx.before_physics(&mut host.world);
        host.world.step();
        host.fx.after_physics(&mut host.world);
    }
    assert!(host.warning().contains("hooks"));
}

#[test]
fn a_speed_cap_that_slows_a_bullet_is_reported_once() {
    let mut host = Host::new(&gun("Rigid", 900.0));
    host.fx.play("shot", Site::default()).unwrap();
    host.fx.play("shot", Site::at(Vec3::X)).unwrap();
    host.run(5);
    assert!(host.warning().contains("normalized_max_linear_velocity"));
}

#[test]
fn a_world_with_another_step_is_reported_once() {
    let mut host = Host::new(BARREL);
    host.world.integration_parameters.dt = 1.0 / 50.0;
    host.fx.play("drop", Site::default()).unwrap();
    host.run(5);
    assert!(host.warning().contains("dt"));
}

#[test]
fn a_simulation_can_be_cloned_and_stepped_on_another_thread() {
    let mut host = Host::new(&gun("Swept", 60.0));
    host.fx.play("shot", Site::default()).unwrap();
    let mut copy = Host {
        world: PhysicsWorld::new(),
        fx: host.fx.clone(),
    };
    let there = std::thread::spawn(move || (copy.run(30), copy.fx.state_hash()))
        .join()
        .unwrap();
    assert_eq!(there, (host.run(30), host.fx.state_hash()));
}
