//! Bullets of radius 5 cm at 60 m/s, which fall, live 2 s, end at their first hit and ignore each
//! other.

use std::collections::VecDeque;
use std::sync::mpsc;

use flak::glam::Vec3;
use flak::rapier3d::prelude::{
    ActiveEvents, ChannelEventCollector, ColliderBuilder, Group, InteractionGroups, PhysicsWorld,
    RigidBodyBuilder, RigidBodyHandle,
};
use flak::{Engine, EventKind, Library, Settings, Site};

use crate::race::{SideBySide, TURN, Workload, race, report};
use crate::{Outcome, arena};

/// A bullet's mean life in this arena, in steps, which sets the rate that keeps a given number
/// alive.
const MEAN_LIFE: f64 = 51.2;
const WARM_UP: usize = 150;

pub struct Bullets {
    engine: Engine,
    hits: usize,
}

impl Bullets {
    /// Fires level, give or take 8°, in all directions, from all over the arena and 1 to 6 m up.
    fn new(alive: u32, physics: &str, threads: usize, idle_rules: u32) -> Outcome<Self> {
        let others: String = (0..idle_rules)
            .map(|n| format!(r#""other{n}": (physics: Swept),"#))
            .collect();
        let rules: String = (0..idle_rules)
            .map(|n| format!(r#"(on: Collide("other{n}"), then: [Signal("hit"), Destroy]),"#))
            .collect();
        let count = (f64::from(alive) / MEAN_LIFE).round();
        Self::firing(
            &format!(
                r#"(
                    bodies: {{{others} "bullet": (physics: {physics}, shape: Ball(radius: 0.05), mass: 0.01, lifetime: 2, capacity: 1000000)}},
                    effects: {{"fire": [Spawn(system: "bullet", count: {count}, rate: 60, speed: 60, spread: 8,
                                              pattern: Fan(angle: 360), from: Box(size: (180, 5, 180)))]}},
                    rules: [{rules} (on: Collide("bullet"), then: [Destroy])],
                )"#
            ),
            threads,
        )
    }

    /// Plays the effect "fire" of a file, 3.5 m up.
    pub fn firing(file: &str, threads: usize) -> Outcome<Self> {
        let mut bullets = Self::in_arena(file, threads)?;
        bullets.engine.play("fire", Site::at(Vec3::Y * 3.5))?;
        Ok(bullets)
    }

    fn in_arena(file: &str, threads: usize) -> Outcome<Self> {
        let mut engine = Engine::new(
            Library::from_ron(file)?,
            Settings::default().with_threads(threads),
        )?;
        arena::build(engine.physics_mut());
        Ok(Self { engine, hits: 0 })
    }
}

impl Workload for Bullets {
    fn step(&mut self) {
        self.engine.step();
        self.hits += self
            .engine
            .events()
            .iter()
            .filter(|event| matches!(event.kind, EventKind::Collide { .. }))
            .count();
    }

    fn counts(&self) -> String {
        format!(
            "{} alive, {} hits",
            self.engine.stats().systems[0].alive,
            self.hits
        )
    }
}

/// The same shots as plain rapier bodies, with default CCD.
struct PlainRapier {
    world: PhysicsWorld,
    /// For each step to come, the position and velocity of each shot.
    shots: VecDeque<Vec<(Vec3, Vec3)>>,
    /// The bodies of each of the last 120 steps.
    flying: VecDeque<Vec<RigidBodyHandle>>,
    hits: usize,
}

impl PlainRapier {
    fn new(alive: u32, steps: usize) -> Outcome<Self> {
        let mut source = Bullets::new(alive, "Swept", 1, 0)?;
        let mut shots_of_a_step = || {
            source.step();
            let births = source
                .engine
                .events()
                .into_iter()
                .filter(|event| matches!(event.kind, EventKind::Birth { .. }));
            births
                .map(|birth| (birth.position, birth.velocity))
                .collect()
        };
        let mut world = PhysicsWorld::new();
        arena::build(&mut world);
        Ok(Self {
            world,
            shots: (0..steps).map(|_| shots_of_a_step()).collect(),
            flying: VecDeque::new(),
            hits: 0,
        })
    }
}

impl Workload for PlainRapier {
    fn step(&mut self) {
        let groups = InteractionGroups::all()
            .with_memberships(Group::GROUP_2)
            .with_filter(Group::GROUP_1);
        let fire = |(position, velocity)| {
            let ball = ColliderBuilder::ball(0.05)
                .mass(0.01)
                .collision_groups(groups)
                .active_events(ActiveEvents::COLLISION_EVENTS)
                .user_data(1);
            self.world
                .insert(
                    RigidBodyBuilder::dynamic()
                        .translation(position)
                        .linvel(velocity),
                    ball,
                )
                .0
        };
        self.flying.push_back(
            self.shots
                .pop_front()
                .unwrap_or_default()
                .into_iter()
                .map(fire)
                .collect(),
        );
        let (sender, events) = mpsc::channel();
        self.world.step_with_events(
            &(),
            &ChannelEventCollector::new(sender, mpsc::channel().0, mpsc::channel().0),
        );
        for collider in events
            .try_iter()
            .filter(|event| event.started())
            .flat_map(|event| [event.collider1(), event.collider2()])
        {
            if let Some(bullet) = self
                .world
                .colliders
                .get(collider)
                .filter(|collider| collider.user_data == 1)
                .and_then(|collider| collider.parent())
            {
                self.world.remove_body(bullet);
                self.hits += 1;
            }
        }
        if self.flying.len() == 120 {
            self.flying
                .pop_front()
                .into_iter()
                .flatten()
                .for_each(|bullet| _ = self.world.remove_body(bullet));
        }
    }

    fn counts(&self) -> String {
        format!("{} alive, {} hits", self.world.bodies.len() - 50, self.hits)
    }
}

fn against_rapier(physics: &str) -> Outcome<[f64; 2]> {
    let mut rapier = PlainRapier::new(10_000, WARM_UP + 300 + 300 / TURN)?;
    let mut flak = Bullets::new(10_000, physics, 1, 0)?;
    Ok(race(
        [("plain rapier bodies", &mut rapier), (physics, &mut flak)],
        WARM_UP,
        300,
    ))
}

pub fn swept_against_rapier() -> Outcome {
    against_rapier("Swept").map(|[rapier, flak]| report("times faster", rapier / flak))
}

pub fn rigid_against_rapier() -> Outcome {
    against_rapier("Rigid").map(|[rapier, flak]| report("Rigid over plain rapier", flak / rapier))
}

pub fn ten_times_as_many() -> Outcome {
    let mut few = Bullets::new(10_000, "Swept", 1, 0)?;
    let mut many = Bullets::new(100_000, "Swept", 1, 0)?;
    let [few, many] = race([("10,000", &mut few), ("100,000", &mut many)], WARM_UP, 300);
    report("100,000 over 10,000", many / few);
    Ok(())
}

pub fn two_threads() -> Outcome {
    let bullets = |threads| Bullets::new(200_000, "Swept", threads, 0);
    let [one, two, both] = race(
        [
            ("200,000 on one thread", &mut bullets(1)?),
            ("on two threads", &mut bullets(2)?),
            (
                "two runs side by side",
                &mut SideBySide([bullets(1)?, bullets(1)?]),
            ),
        ],
        WARM_UP,
        200,
    );
    report("two threads over one", two / one);
    report("this machine's limit", both / 2.0 / one);
    Ok(())
}

pub fn idle_rules() -> Outcome {
    let mut plain = Bullets::new(10_000, "Swept", 1, 0)?;
    let mut crowded = Bullets::new(10_000, "Swept", 1, 1000)?;
    let [plain, crowded] = race(
        [
            ("one rule", &mut plain),
            ("1,000 more, about 1,000 systems", &mut crowded),
        ],
        WARM_UP,
        2000,
    );
    report("with over without", crowded / plain);
    Ok(())
}

/// Each "step" is a whole shot: 30 steps, from the muzzle until every pellet has hit the floor.
struct Shotgun(Bullets);

impl Workload for Shotgun {
    fn step(&mut self) {
        _ = self.0.engine.play(
            "fire",
            Site::at(Vec3::Y * 12.0).facing(Vec3::new(1.0, -1.0, 0.0)),
        );
        (0..30).for_each(|_| self.0.step());
    }

    fn counts(&self) -> String {
        self.0.counts()
    }
}

pub fn pellets() -> Outcome {
    let shotgun = |physics: &str, count: u32| {
        let file = format!(
            r#"(
                bodies: {{"pellet": (physics: {physics}, shape: Ball(radius: 0.05), mass: 0.01)}},
                effects: {{"fire": [Spawn(system: "pellet", count: {count}, speed: 60, spread: 5)]}},
                rules: [(on: Collide("pellet"), then: [Destroy])],
            )"#
        );
        Bullets::in_arena(&file, 1).map(Shotgun)
    };
    for physics in ["Swept", "Rigid"] {
        let mut few = shotgun(physics, 400)?;
        let mut many = shotgun(physics, 4000)?;
        let [few, many] = race(
            [
                ("400 pellets, a whole shot", &mut few),
                ("4,000 pellets", &mut many),
            ],
            5,
            50,
        );
        report(&format!("{physics}, 4,000 over 400"), many / few);
    }
    Ok(())
}
