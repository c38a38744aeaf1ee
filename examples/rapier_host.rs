//! A host that owns and steps its rapier world, with its own hooks, event handler, collision groups
//! and `user_data`.
//!
//! `cargo run --example rapier_host`

use std::sync::mpsc::channel;

use flak::glam::Vec3;
use flak::rapier3d::prelude::*;
use flak::{EventKind, Library, Settings, Simulation, Site, Surface};

const EFFECTS: &str = r#"(
    bodies: {
        "bullet": (physics: Swept, shape: Ball(radius: 0.02), mass: 0.01, lifetime: 1),
        "barrel": (physics: Rigid, shape: Box(size: (1, 1, 1))),
    },
    effects: {"shot": [Spawn(system: "bullet", speed: 900)], "drop": [Spawn(system: "barrel")]},
    rules: [(on: Collide("bullet"), then: [Destroy])],
)"#;

const WALL: u64 = 7;
/// The host's `user_data` for a thing that its hooks let through everything.
const GHOST: u128 = 0xB00;

struct GhostHooks;

impl PhysicsHooks for GhostHooks {
    fn filter_contact_pair(&self, pair: &PairFilterContext) -> Option<SolverFlags> {
        let has_ghost = [pair.collider1, pair.collider2]
            .iter()
            .any(|&it| pair.colliders[it].user_data == GHOST);
        (!has_ghost).then(SolverFlags::default)
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut world = PhysicsWorld::new();
    let scenery = InteractionGroups::all().with_memberships(Group::GROUP_1);
    world.insert_collider(
        ColliderBuilder::cuboid(50.0, 0.5, 50.0)
            .translation(Vec3::NEG_Y * 0.5)
            .collision_groups(scenery),
        None,
    );
    let wall = world.insert_collider(
        ColliderBuilder::cuboid(5.0, 5.0, 0.005).translation(Vec3::NEG_Z * 20.0),
        None,
    );
    let mut drop_ball = |x: f32, ball: ColliderBuilder| {
        world.insert(
            RigidBodyBuilder::dynamic().translation(Vec3::new(x, 1.0, 0.0)),
            ball,
        )
    };
    let ball = ColliderBuilder::ball(0.5).active_events(ActiveEvents::COLLISION_EVENTS);
    let (_, solid) = drop_ball(4.0, ball.clone());
    let (ghost, _) = drop_ball(
        6.0,
        ball.clone()
            .user_data(GHOST)
            .active_hooks(ActiveHooks::FILTER_CONTACT_PAIRS),
    );
    let (misfit, _) = drop_ball(
        8.0,
        ball.collision_groups(InteractionGroups::all().with_filter(Group::GROUP_2)),
    );
    let (collisions, landings) = channel();
    let handler = ChannelEventCollector::new(collisions, channel().0, channel().0);

    // flak's step must be the world's: both are 60 Hz unless they are changed.
    let mut fx = Simulation::new(Library::from_ron(EFFECTS)?, Settings::default())?;
    fx.describe(wall, Surface::tag(WALL));
    fx.play("shot", Site::at(Vec3::Y))?;
    fx.play("drop", Site::at(Vec3::new(-4.0, 1.0, 0.0)))?;

    let mut shot = Vec::new();
    for _step in 0..90 {
        fx.before_physics(&mut world);
        world.step_with_events(&fx.hooks(&GhostHooks), &handler);
        fx.after_physics(&mut world);
        for event in fx.events() {
            if let EventKind::Collide {
                particle, other, ..
            } = event.kind
            {
                println!(
                    "{:.3} s: a {} hit something at {:.2}",
                    event.time,
                    fx.name(particle.system()),
                    event.position
                );
                shot.extend(other.tag());
            }
        }
    }
    assert_eq!(shot, [WALL]);
    assert!(fx.warnings().is_empty());

    // The host's handler heard of the one ball that landed. Its hooks and its groups let the other
    // two fall.
    assert!(
        landings
            .try_iter()
            .map(|event| [event.collider1(), event.collider2()].contains(&solid))
            .eq([true])
    );
    assert!(
        [ghost, misfit]
            .iter()
            .all(|&body| world.bodies[body].translation().y < -5.0)
    );

    // A `Rigid` particle is a rapier body: a ray finds it, and the host may remove it.
    let ray = Ray::new(Vec3::new(-4.0, 10.0, 0.0), Vec3::NEG_Y);
    let (collider, distance) = world
        .cast_ray(&ray, 20.0, true, QueryFilter::default())
        .ok_or("the ray hit nothing")?;
    let barrel = fx
        .particle_of(collider)
        .ok_or("the ray did not hit a particle")?;
    println!(
        "a ray found {} {} after {distance:.2} m",
        fx.name(barrel.system()),
        barrel.serial()
    );
    world.remove_collider(collider);
    fx.before_physics(&mut world);
    world.step_with_events(&fx.hooks(&GhostHooks), &handler);
    fx.after_physics(&mut world);
    assert!(fx.particle(barrel).is_none());
    Ok(())
}
