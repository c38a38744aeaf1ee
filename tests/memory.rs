//! What particles cost in memory, and that a warm step allocates nothing outside rapier.
//!
//! This is a binary of its own because it replaces the global allocator.

#![allow(clippy::unwrap_used)]

use allocation_counter::measure;
use flak::draw::Camera;
use flak::glam::Vec3;
use flak::glam::camera::rh::{proj::directx, view};
use flak::rapier3d::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyBuilder};
use flak::{Engine, Library, Settings, Simulation, Site};

fn bytes_each(systems: &str, count: u32) -> i64 {
    let file = format!(
        r#"({systems}, effects: {{"go": [Spawn(system: "p", count: {}, rate: 60, times: 50, speed: 5, spread: 180)]}})"#,
        count / 50
    );
    let mut fx = Engine::new(
        Library::from_ron(&file).unwrap(),
        Settings::default().with_threads(1),
    )
    .unwrap();
    fx.play("go", Site::default()).unwrap();
    let held = measure(|| (0..55).for_each(|_| fx.step())).bytes_current;
    assert_eq!(fx.stats().systems[0].alive, count);
    held / i64::from(count)
}

#[test]
fn a_plain_sprite_takes_at_most_64_bytes_and_a_swept_body_128() {
    for count in [50_000, 60_000, 70_000, 100_000] {
        let sprite = bytes_each(
            r##"sprites: {"p": (lifetime: (2, 3), gravity: 1, drag: 1, grow: [1, 0], color: ["#fff", "#f000"])}"##,
            count,
        );
        let body = bytes_each(r#"bodies: {"p": (physics: Swept, lifetime: 2)}"#, count);
        assert!(
            (24..=64).contains(&sprite) && (24..=128).contains(&body),
            "{count} take {sprite} and {body} bytes each"
        );
    }
}

#[test]
fn memory_follows_use_and_not_capacity() {
    assert!(bytes_each(r#"sprites: {"p": (lifetime: 9, capacity: 10000000)}"#, 100) * 100 < 20_000);
}

#[test]
fn a_warm_step_and_its_drawing_allocate_nothing_outside_rapier() {
    let library = Library::from_ron(
        r#"(
            host: ["goal"],
            vars: {"power": 1},
            sprites: {
                "spark": (lifetime: (0.1, 0.4), gravity: 1, collide: true, spin: 90, trail: (seconds: 0.1)),
                "smoke": (lifetime: 0.5, forces: [Turbulence(strength: 2, scale: 1)], capacity: 900, overflow: ReplaceOldest),
            },
            bodies: {
                "bullet": (physics: Swept, mass: 0.001, lifetime: 0.5, restitution: 0.5),
                "drone": (physics: Swept, lifetime: 1, guidance: (goal: Arrive, target: "goal", max_accel: 40, flock: (radius: 1), avoid: 2)),
            },
            effects: {
                "go": [Spawn(system: "bullet", rate: 600, speed: "35 + 10 * rand", spread: 20, vars: {"power": "1 + i"}), Spawn(system: "drone", rate: 200, speed: 4, spread: 90)],
                "puff": [Spawn(system: "smoke", count: 5)],
            },
            rules: [
                (on: Birth("bullet"), then: [Spawn(system: "smoke", per_meter: 0.5)]),
                (on: Collide("bullet"), then: [Spawn(system: "spark", count: 4, speed: 3, spread: 80), Blast(radius: 1, impulse: 0.01)]),
                (on: Collide("bullet"), skip: 1, then: [Within(radius: 1, then: [Signal("near")]), Destroy]),
                (on: Collide("bullet"), when: "speed > 1", then: [
                    Within(radius: 2, nearest: 1, fresh: true, then: [Damage("power * lerp(4, 1, distance)")]),
                    Ray(range: 5, then: [Damage("travelled")]),
                ]),
                (on: Destroy("spark"), chance: 0.1, then: [Effect("puff")]),
            ],
        )"#,
    )
    .unwrap();
    let mut sim = Simulation::new(library, Settings::default().with_threads(1)).unwrap();
    let mut world = PhysicsWorld::new();
    world.insert_collider(
        ColliderBuilder::cuboid(50.0, 1.0, 50.0).translation(Vec3::NEG_Y),
        None,
    );
    // Nothing here is dynamic, because rapier allocates to note that a body has been pushed.
    world.insert(
        RigidBodyBuilder::kinematic_velocity_based()
            .translation(Vec3::new(0.0, 1.0, -9.0))
            .linvel(Vec3::Z * 0.1),
        ColliderBuilder::cuboid(3.0, 1.0, 1.0),
    );
    sim.set_target("goal", Vec3::Y * 4.0, Vec3::ZERO).unwrap();
    let site = Site::at(Vec3::Y * 2.0);
    let camera = Camera::new(Vec3::Z * 9.0, Vec3::NEG_Z);
    let gun = sim.play("go", site).unwrap();

    // Warm-up is at twice the load, so that every buffer has been as large as it will need to be.
    let mut allocations = [0; 2];
    for (phase, intensity) in [2.0, 1.0].into_iter().enumerate() {
        sim.set_intensity(gun, intensity).unwrap();
        for _ in 0..300 {
            let before = measure(|| {
                sim.set_site(gun, site).unwrap();
                sim.play("puff", site).unwrap();
                sim.before_physics(&mut world);
            });
            world.step_with_events(&sim.hooks(&()), &());
            let after = measure(|| {
                sim.after_physics(&mut world);
                assert!(sim.draw(&camera).len() >= 3 && !sim.events().is_empty());
            });
            allocations[phase] += before.count_total + after.count_total;
        }
    }
    assert!(allocations[0] > 0 && allocations[1] == 0, "{allocations:?}");
}

#[test]
fn a_warm_frame_of_thousands_of_sprites_allocates_nothing_whatever_their_looks() {
    for fields in [
        "gravity: 1, blend: Additive, facing: Velocity(stretch: 0.03), trail: (seconds: 0.1)",
        "spin: (-30, 30), erode: (by: [0, 1]), forces: [Turbulence(strength: 3, scale: 4)]",
        "space: Local, tumble: 90, fade_on_stop: 1, cull: 90, forces: [Vortex(strength: 6)]",
    ] {
        let file = format!(
            r##"(sprites: {{"p": (lifetime: (0.1, 0.2), capacity: 20000, {fields})}},
                effects: {{"go": [Spawn(system: "p", rate: 30000, speed: 5, spread: 180,
                                       from: Ball(9), tint: ["#f88", "#88f"])]}})"##
        );
        let settings = Settings::default().with_threads(1);
        let mut sim = Simulation::new(Library::from_ron(&file).unwrap(), settings).unwrap();
        let mut world = PhysicsWorld::new();
        let effect = sim.play("go", Site::default()).unwrap();
        let eye = Vec3::Z * 12.0;
        let projection = directx::perspective(1.0, 1.0, 0.1, 99.0);
        let camera = Camera::new(eye, Vec3::NEG_Z)
            .with_frustum(projection * view::look_to_mat4(eye, Vec3::NEG_Z, Vec3::Y));

        let allocations = [2.0, 1.0].map(|intensity| {
            sim.set_intensity(effect, intensity).unwrap();
            let frame = |_| {
                let site = Site::at(Vec3::X * sim.time().sin() as f32);
                let before = measure(|| {
                    sim.set_site(effect, site).unwrap();
                    sim.set_viewers(&[eye]).unwrap();
                    sim.before_physics(&mut world);
                });
                world.step_with_events(&sim.hooks(&()), &());
                let after = measure(|| {
                    sim.after_physics(&mut world);
                    sim.set_interpolation(0.5);
                    assert!(sim.draw(&camera).len() > 0);
                });
                before.count_total + after.count_total
            };
            (0..25).map(frame).sum::<u64>()
        });
        assert!(
            allocations[0] > 0 && allocations[1] == 0,
            "{fields}: {allocations:?}"
        );
    }
}

#[test]
fn floods_and_their_drawing_stay_within_the_memory_budget() {
    const BUDGET: u64 = 16 << 20;
    for (section, fields) in [
        ("sprites", "spin: (1, 9), aspect: (1, 2)"),
        ("sprites", "trail: (seconds: 0.5)"),
        ("bodies", "physics: Swept, trail: (seconds: 0.5)"),
        ("bodies", "physics: Rigid"),
    ] {
        // The second system floods once the first has emptied.
        let system = format!("(lifetime: 0.6, capacity: 10000000, {fields})");
        let volley = "count: 10000000, speed: 9, from: Ball(90)";
        let file = format!(
            r#"({section}: {{"a": {system}, "b": {system}}},
                effects: {{"go": [Spawn(system: "a", {volley}), Spawn(system: "b", {volley}, delay: 1.2)]}})"#
        );
        let settings = Settings::default().with_threads(1).with_max_memory(BUDGET);
        let mut fx = Engine::new(Library::from_ron(&file).unwrap(), settings).unwrap();
        fx.play("go", Site::default()).unwrap();
        let camera = Camera::new(Vec3::Z * 9.0, Vec3::NEG_Z);
        let held = measure(|| {
            for _ in 0..105 {
                fx.step();
                fx.draw(&camera).for_each(drop);
            }
        });
        let held = held.bytes_current as u64;
        assert!((BUDGET / 8..BUDGET).contains(&held), "{fields}: {held}");
        assert!(fx.stats().systems[1].alive > 0);
    }
}
