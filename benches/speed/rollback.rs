//! Rolling back 8 frames of about 500 bullets, with and without 100,000 sprites alive.

use std::time::Instant;

use flak::glam::Vec3;
use flak::{Engine, GameplaySnapshot, Library, Settings, Site, Snapshot};

use crate::race::{TURN, report};
use crate::{Outcome, arena};

const FRAMES: usize = 8;
const GUNS: usize = 20;
const WARM_UP: usize = 300;
const TURNS: usize = 20;

/// `more` is added to the gun, and `rules` to its rules.
fn engine(more: &str, rules: &str) -> Outcome<Engine> {
    let library = Library::from_ron(&format!(
        r#"(
        sprites: {{
            "smoke": (lifetime: (1.5, 2.5), capacity: 200000, drag: 1, forces: [Turbulence(strength: 2)]),
            "spark": (lifetime: 0.5, gravity: 1),
        }},
        bodies: {{"bullet": (physics: Swept, shape: Ball(radius: 0.05), lifetime: 2)}},
        effects: {{"gun": [Spawn(system: "bullet", rate: 37.5, speed: 60, spread: 8), {more}]}},
        rules: [{rules} (on: Collide("bullet"), then: [Destroy])],
    )"#
    ))?;
    let settings = Settings::default().with_threads(1);
    let mut fx = Engine::new(library, settings.with_max_rollback(FRAMES as u32))?;
    arena::build(fx.physics_mut());
    for gun in 0..GUNS {
        let (sine, cosine) = (gun as f32 * std::f32::consts::TAU / GUNS as f32).sin_cos();
        let out = Vec3::new(cosine, 0.0, sine);
        let site = Site::at(out * 20.0 + Vec3::Y * 2.0).facing(out + Vec3::Y * 0.05);
        fx.play("gun", site)?;
    }
    Ok(fx)
}

enum Past {
    Gameplay(Vec<GameplaySnapshot>),
    Everything(Vec<Snapshot>),
}

struct Peer {
    name: &'static str,
    fx: Engine,
    /// The snapshots before each of the last steps.
    past: Past,
}

impl Peer {
    fn step(&mut self) {
        match &mut self.past {
            Past::Gameplay(all) => all.push(self.fx.gameplay_snapshot()),
            Past::Everything(all) => all.push(self.fx.snapshot()),
        }
        self.fx.step();
    }

    /// Takes a step, and then goes back and saves and runs each frame again, as ggrs asks. Gives the
    /// milliseconds of all but that first step.
    fn frame(&mut self) -> Outcome<f64> {
        self.step();
        let start = Instant::now();
        match &mut self.past {
            Past::Gameplay(all) => self.fx.roll_back(&std::mem::take(all)[1])?,
            Past::Everything(all) => self.fx.restore(&std::mem::take(all)[1]),
        }
        (0..FRAMES).for_each(|_| self.step());
        Ok(start.elapsed().as_secs_f64() * 1e3)
    }
}

pub fn with_and_without_sprites() -> Outcome {
    let smoke = r#"Spawn(system: "smoke", rate: 2500, speed: 3, spread: 30)"#;
    let sparks = r#"(on: Collide("bullet"), then: [Spawn(system: "spark", count: 10, speed: 5, spread: 60)]),"#;
    let trailing =
        format!(r#"{sparks} (on: Birth("bullet"), then: [Spawn(system: "smoke", rate: 100)]),"#);
    let mut peers = Vec::new();
    for (name, more, rules, is_whole) in [
        ("no sprites", "", "", false),
        ("smoke from the guns, and sparks", smoke, sparks, false),
        ("smoke from each bullet, and sparks", "", &trailing, false),
        ("the first of those, with `restore`", smoke, sparks, true),
    ] {
        let mut fx = engine(more, rules)?;
        (0..WARM_UP).for_each(|_| fx.step());
        let past = match is_whole {
            true => Past::Everything(Vec::new()),
            false => Past::Gameplay(Vec::new()),
        };
        let mut peer = Peer { name, fx, past };
        (0..FRAMES).for_each(|_| peer.step());
        peers.push((peer, Vec::new()));
    }
    for _ in 0..TURNS {
        for (peer, times) in &mut peers {
            // Untimed, because the last peer has just emptied the caches.
            peer.frame()?;
            for _ in 0..TURN {
                times.push(peer.frame()?);
            }
        }
    }
    let mut medians = Vec::new();
    for (Peer { name, fx, .. }, times) in &mut peers {
        times.sort_by(f64::total_cmp);
        let median = times[times.len() / 2];
        let count = |system| fx.particles(system).count();
        let (bullets, sprites) = (count("bullet"), count("smoke") + count("spark"));
        let hash = fx.gameplay_hash();
        println!(
            "{name:<36} {median:>9.3} ms   {bullets} bullets, {sprites} sprites, hash {hash:x}"
        );
        medians.push((*name, median));
    }
    for (name, median) in &medians[1..] {
        report(&format!("{name}, times as long"), median / medians[0].1);
    }
    Ok(())
}
