//! The same calls give the same run after a restore, and on any number of threads.

use std::hash::{DefaultHasher, Hasher};

use super::*;

/// Systems that are large enough for threads. They use the random file's `decor` effect, and its
/// blasts, targets and bodies act on them.
pub const CROWD: &str = r#"(
    sprites: {
        "dust": (lifetime: (0.02, 2), gravity: 1, blend: Additive, capacity: 200000),
        "mist": (lifetime: (0.02, 2), gravity: 1, collide: true, forces: [Turbulence(strength: 9)]),
    },
    bodies: {
        "swarm": (physics: Swept, spin: (0, 90), restitution: 0.5, guidance: (
            goal: Arrive, target: ["home", "b0"], max_accel: 40, flock: (radius: 1), avoid: 1)),
        "gravel": (shape: Ball(radius: 0.05), lifetime: (0.02, 2)),
    },
    effects: {"crowd": [
        Spawn(system: "dust", count: 140000, speed: 9, spread: 180),
        Spawn(system: "mist", count: 17000, from: Box(size: (60, 3, 60)), speed: 20, spread: 180),
        Spawn(system: "swarm", count: 17000, from: Box(size: (60, 3, 60)), speed: 20, spread: 180),
        Spawn(system: "gravel", count: 4400, from: Box(size: (60, 3, 60)), speed: 20, spread: 180),
    ]},
    rules: [
        (on: Collide(["swarm", "gravel"]), chance: 0.1, then: [Effect("decor"), Destroy]),
        (on: Collide("mist"), chance: 0.1, then: [Destroy]),
    ],
)"#;

/// Work goes to other threads only when it has more than two blocks. These are the largest blocks
/// of the passes that each system takes.
const BLOCKS: [(&str, usize); 4] = [
    ("dust", 65_536),
    ("mist", 8192),
    ("swarm", 8192),
    ("gravel", 2048),
];

fn drawing_hash(fx: &mut Engine) -> u64 {
    let mut hasher = DefaultHasher::new();
    for batch in fx.draw(&Camera::new(Vec3::ZERO, Vec3::NEG_Z)) {
        match batch.geometry {
            Geometry::Meshes(meshes) => hasher.write(bytemuck::cast_slice(meshes.instances)),
            Geometry::Sprites(sprites) => hasher.write(bytemuck::cast_slice(sprites.instances)),
            _ => {}
        }
    }
    hasher.finish()
}

impl Session {
    /// Makes the calls and takes three more steps, and then restores the snapshot. Returns whether
    /// each call was accepted, and the hashes of the state and of the drawing after it.
    fn replay(&mut self, calls: &[Call]) -> Vec<(bool, u64, u64)> {
        let effects = self.effects.clone();
        let particles = self.particles.clone();
        let observe = |call| {
            (
                self.make(call).is_some(),
                self.fx.state_hash(),
                drawing_hash(&mut self.fx),
            )
        };
        let run = calls.iter().chain([&Call::Steps(3)]).map(observe).collect();
        self.make(&Call::Restore);
        self.effects = effects;
        self.particles = particles;
        run
    }

    /// A session whose crowd is large enough, in every system, to be split over threads.
    fn crowded(files: &[String], threads: usize) -> Self {
        let with_crowd = |text: &String| text.replacen('(', r#"(include: ["crowd.ron"], "#, 1);
        let mut session = Self::new(&files.iter().map(with_crowd).collect::<Vec<_>>(), threads);
        let crowd = session.fx.play("crowd", Site::default()).unwrap();
        session.ledger.playing.insert(crowd);
        // Newborn particles are moved apart from the rest, so it takes a second step.
        session.make(&Call::Steps(2));
        for (system, block) in BLOCKS {
            let alive = session.fx.particles(system).count();
            assert!(
                alive > 2 * block,
                "{alive} of {system} are too few for a second thread"
            );
        }
        session
    }
}

fn call_but_snapshot() -> impl Strategy<Value = Call> {
    call().prop_filter("one snapshot", |call| !matches!(call, Call::Snapshot))
}

proptest! {
    #![proptest_config(config(150))]

    #[test]
    fn the_same_calls_give_the_same_run_after_a_restore(
        files in vec(files::file(), 2),
        before in vec(call(), 0..15),
        after in vec(call_but_snapshot(), 1..15),
    ) {
        let [mut one, mut other] = [(); 2].map(|()| Session::new(&files, 1));
        for call in before.iter().chain([&Call::Snapshot]) {
            prop_assert_eq!(one.make(call), other.make(call));
        }
        let first = one.replay(&after);
        prop_assert_eq!(&one.replay(&after), &first);
        prop_assert_eq!(&other.replay(&after), &first);
    }
}

proptest! {
    #![proptest_config(config(8))]

    #[test]
    fn the_same_calls_give_the_same_run_on_other_threads(
        files in vec(files::file(), 2),
        calls in vec(call_but_snapshot(), 4..12),
        // 0 is rayon's shared pool, and 3 is a pool of flak's own, however few cores there are.
        threads in prop_oneof![1 => Just(0_usize), 3 => Just(3)],
    ) {
        let mut one = Session::crowded(&files, 1);
        let mut many = Session::crowded(&files, threads);
        prop_assert_eq!(many.replay(&calls), one.replay(&calls));
    }
}
