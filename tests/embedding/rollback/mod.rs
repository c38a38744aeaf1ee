//! Rollback without decoration. A peer that hears of things late is held against one that knew.

mod corrections;
mod refusals;

use flak::assets::Memory;
use flak::draw::{Camera, Geometry};
use flak::glam::Vec3;
use flak::rapier3d::prelude::ColliderHandle;
use flak::{
    EffectId, Engine, GameplaySnapshot, Library, PlayOptions, Settings, Site, SoundRequest, Surface,
};

use crate::wall;

const WINDOW: u64 = 8;

/// `rocket` flies along -Z at 1 m a step, with all that can follow a body.
const WEAPONS: &str = r#"(
    sounds: {"bang": (file: "tone.wav"), "boom": (file: "tone.wav"), "hum": (file: "tone.wav", looping: true)},
    sprites: {
        "flash": (lifetime: 5),
        "smoke": (lifetime: 5),
        "spark": (lifetime: 5, gravity: 1),
        "fire": (lifetime: 5),
        "glow": (space: Local, lifetime: None, fade_on_stop: 0.01),
        "scorch": (space: Hit, lifetime: 5),
        "ray": (space: Local, lifetime: None, beam: (to: Hit, range: 50)),
        "ember": (lifetime: 0.2, trail: (seconds: 0.1)),
    },
    bodies: {"rocket": (physics: Swept, gravity: 0, lifetime: 2, visible: false, trail: (seconds: 1))},
    effects: {
        "rocket": [Spawn(system: "rocket", speed: 60), Spawn("flash"), Sound("bang")],
        "torch": [Spawn(system: "fire", rate: 60), Spawn("glow"), Sound("hum")],
        "laser": [Spawn("ray")],
        "turret": [Effect(name: "torch", offset: (1, 0, 0)), Effect(name: "rocket", rate: 7, scale: 1.5)],
        "puff": [Spawn(system: "ember", count: 3, speed: 2, spread: 90), Sound("bang")],
    },
    rules: [
        (on: Birth("rocket"), then: [Spawn(system: "smoke", rate: 120), Spawn("glow"), Sound("hum")]),
        (on: Collide("rocket"), then: [
            Spawn(system: "spark", count: 10, speed: 3, spread: 60),
            Spawn("scorch"),
            Spawn(system: "fire", rate: 30, duration: 1),
            Sound("boom"),
            Destroy,
        ]),
        (on: Birth("ember"), then: [Spawn(system: "smoke", rate: 20)]),
    ],
)"#;

const SPRITES: [&str; 8] = [
    "flash", "smoke", "spark", "fire", "glow", "scorch", "ray", "ember",
];

fn weapons() -> Library {
    let source = Memory::new()
        .with("main.ron", WEAPONS)
        .with("tone.wav", include_bytes!("../../files/fixtures/tone.flac"));
    Library::from_source(&source, "main.ron").unwrap()
}

/// What a game keeps beside flak, and rolls back with it.
#[derive(Clone, Default)]
struct Game {
    effect: Option<EffectId>,
    wall: Option<ColliderHandle>,
}

/// The calls that come before the step after so many.
type Inputs<'a> = &'a dyn Fn(u64, &mut Engine, &mut Game);

struct Peer {
    fx: Engine,
    game: Game,
    /// One for each number of steps taken.
    past: Vec<(GameplaySnapshot, Game)>,
    one_shots: Vec<SoundRequest>,
}

impl Peer {
    fn new() -> Self {
        let settings = Settings::default().with_max_rollback(WINDOW as u32);
        Self {
            fx: Engine::new(weapons(), settings).unwrap(),
            game: Game::default(),
            past: Vec::new(),
            one_shots: Vec::new(),
        }
    }

    fn run_to(&mut self, steps: u64, inputs: Inputs<'_>) -> &mut Self {
        while self.fx.steps() < steps {
            self.past.truncate(self.fx.steps() as usize);
            self.past
                .push((self.fx.gameplay_snapshot(), self.game.clone()));
            inputs(self.fx.steps(), &mut self.fx, &mut self.game);
            self.fx.step();
            let sounds = self.fx.sounds().iter().filter(|it| it.looping.is_none());
            self.one_shots.extend(sounds.cloned());
        }
        self
    }

    /// Runs the last steps again.
    fn replay(&mut self, steps: u64, inputs: Inputs<'_>) -> &mut Self {
        let present = self.fx.steps();
        let (snapshot, game) = &self.past[(present - steps) as usize];
        self.fx.roll_back(snapshot).unwrap();
        self.game = game.clone();
        assert!(self.fx.is_replaying());
        self.run_to(present, inputs);
        assert!(!self.fx.is_replaying());
        self
    }

    fn count(&self, system: &str) -> usize {
        self.fx.particles(system).count()
    }

    fn heard(&self, name: &str) -> usize {
        let named = |sound: &&SoundRequest| self.fx.name(sound.name) == name;
        self.one_shots.iter().filter(named).count()
    }

    /// The positions of the loops that are playing.
    fn loops(&self) -> Vec<Vec3> {
        let loops = self.fx.sounds().iter().filter(|it| it.looping.is_some());
        loops.map(|it| it.position).collect()
    }

    /// The sprites of a system that can be seen.
    fn visible(&self, system: &str) -> Vec<Vec3> {
        let seen = self.fx.particles(system).filter(|it| it.color.w > 0.0);
        seen.map(|it| it.position).collect()
    }

    /// The vertices of the rockets' trails.
    fn trails(&mut self) -> Vec<Vec3> {
        let batches = self.fx.draw(&Camera::new(Vec3::Y * 50.0, Vec3::NEG_Y));
        let ribbons = batches.filter_map(|batch| match batch.geometry {
            Geometry::Ribbons(ribbons) if batch.name == "rocket" => Some(ribbons.vertices),
            _ => None,
        });
        ribbons.flatten().map(|it| it.position.into()).collect()
    }

    #[track_caller]
    fn assert_looks_like(&mut self, other: &mut Self) {
        assert_eq!(self.fx.gameplay_hash(), other.fx.gameplay_hash());
        for system in SPRITES {
            assert_same_places(system, &self.visible(system), &other.visible(system));
        }
        assert_same_places("trails", &self.trails(), &other.trails());
        assert_same_places("loops", &self.loops(), &other.loops());
        for sound in ["bang", "boom"] {
            assert_eq!(self.heard(sound), other.heard(sound), "{sound}");
        }
    }

    /// Nothing is held for good by what a rollback has moved or left behind.
    #[track_caller]
    fn assert_drains(&mut self) {
        self.game.effect.into_iter().for_each(|id| self.fx.kill(id));
        (0..500).for_each(|_| self.fx.step());
        let stats = self.fx.stats();
        assert_eq!((stats.effects_alive, stats.emitters), (0, 0));
    }
}

#[track_caller]
fn assert_same_places(what: &str, got: &[Vec3], want: &[Vec3]) {
    assert_eq!(got.len(), want.len(), "how many of {what}");
    for (these, those) in [(got, want), (want, got)] {
        for place in these {
            let is_matched = those.iter().any(|other| other.distance(*place) < 2e-3);
            assert!(is_matched, "{what} at {place} has no match in {those:?}");
        }
    }
}

/// Each player stands at an X of ten times their number.
fn play(fx: &mut Engine, effect: &str, player: u64, seed: u64) -> EffectId {
    let site = Site::at(Vec3::X * 10.0 * player as f32);
    let options = PlayOptions::default().owner(player).seed(seed);
    fx.play_with(effect, site, options).unwrap()
}

fn build_wall(fx: &mut Engine, game: &mut Game, z: f32) {
    let handle = wall(fx.physics_mut(), z);
    fx.describe(handle, Surface::tag(99));
    game.wall = Some(handle);
}

fn busy(step: u64, fx: &mut Engine, game: &mut Game) {
    match step {
        0 => build_wall(fx, game, -12.5),
        3 => game.effect = Some(play(fx, "turret", 1, 0)),
        70 => fx.stop(game.effect.unwrap()),
        _ if step.is_multiple_of(5) => _ = play(fx, "rocket", 0, step),
        _ if step.is_multiple_of(7) => _ = play(fx, "puff", 0, step),
        _ => {}
    }
    if let Some(effect) = game.effect {
        let site = Site::at(Vec3::new(10.0, 0.05 * step as f32, 0.0));
        fx.set_site(effect, site).unwrap();
    }
}

#[test]
fn a_replay_of_the_same_calls_changes_nothing_that_is_seen_or_heard() {
    let mut steady = Peer::new();
    let mut rolling = Peer::new();
    for step in 1..100 {
        steady.run_to(step, &busy);
        rolling
            .run_to(step, &busy)
            .replay((1 + step * 5 % WINDOW).min(step), &busy);
        rolling.assert_looks_like(&mut steady);
    }
    assert!(steady.count("smoke") > 500 && steady.heard("boom") > 15);
    rolling.assert_drains();
}

#[test]
fn endless_rolling_back_lets_effects_finish() {
    let mut peer = Peer::new();
    let puffs = |step, fx: &mut Engine, _: &mut Game| _ = play(fx, "puff", 0, step);
    let brief = WEAPONS
        .replace("lifetime: 5", "lifetime: 0.1")
        .replace("Sound(\"bang\")", "");
    let source = flak::assets::WithoutMedia(Memory::new().with("main.ron", brief));
    peer.fx
        .reload(Library::from_source(&source, "main.ron").unwrap());
    for step in WINDOW..200 {
        peer.run_to(step, &puffs).replay(WINDOW, &puffs);
    }
    // A puff is over in its 18th step, and a rollback may bring back 8 more.
    let alive = peer.fx.stats().effects_alive;
    assert!((17..=25).contains(&alive), "{alive}");
}

#[test]
fn loops_play_on_through_a_replay_with_their_ids() {
    let torch = |step, fx: &mut Engine, _: &mut Game| {
        if step == 4 {
            play(fx, "torch", 0, 0);
        }
    };
    let mut peer = Peer::new();
    let id = peer.run_to(8, &torch).fx.sounds()[0].looping;
    peer.fx.roll_back(&peer.past[0].0.clone()).unwrap();
    for step in 1..12 {
        let ids = peer
            .run_to(step, &torch)
            .fx
            .sounds()
            .iter()
            .map(|it| it.looping);
        assert_eq!(ids.collect::<Vec<_>>(), [id]);
    }
}

#[test]
fn a_shift_of_origin_may_be_undone_or_run_again() {
    let shifting = |step, fx: &mut Engine, game: &mut Game| {
        match step {
            0 => _ = play(fx, "rocket", 0, 0),
            1 => game.effect = Some(play(fx, "torch", 1, 0)),
            10 => fx.shift_origin(Vec3::new(64.0, 0.0, 32.0)).unwrap(),
            _ => {}
        };
    };
    let unshifted = |step, fx: &mut Engine, game: &mut Game| {
        if step != 10 {
            shifting(step, fx, game);
        }
    };
    for truth in [&shifting as Inputs<'_>, &unshifted] {
        let mut peer = Peer::new();
        peer.run_to(14, &shifting)
            .replay(6, truth)
            .run_to(16, truth);
        peer.assert_looks_like(Peer::new().run_to(16, truth));
    }
}

#[test]
fn a_reload_waits_for_the_end_of_a_replay() {
    let mut peer = Peer::new();
    peer.run_to(20, &busy);
    peer.fx.roll_back(&peer.past[18].0.clone()).unwrap();
    peer.fx.reload(Library::default());
    assert!(
        !peer
            .run_to(19, &busy)
            .fx
            .library()
            .defs()
            .effects
            .is_empty()
    );
    assert!(
        peer.run_to(20, &busy)
            .fx
            .library()
            .defs()
            .effects
            .is_empty()
    );
    peer.assert_drains();
}
