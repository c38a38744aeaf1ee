//! The weapons of `data/arena.ron`, with a host that only pulls the trigger and counts the damage.
//! Pick one with the number keys, and click to fire it.

mod headless;

use std::error::Error;

use flak::viewer::{Input, Viewer};
use flak::{EventKind, Library, PlayOptions, Settings, Site, glam::Vec3, scene::Stage};

/// The owner of all that the player fires. No prop has this tag.
const PLAYER: u64 = 1_000_000;
const MUZZLE: Vec3 = Vec3::new(0.0, 1.25, 7.6);
const SHIELD: Vec3 = Vec3::new(5.5, 1.0, 4.0);
const SECONDS_TO_CHARGE: f32 = 1.0;

/// What the trigger does with the effect that has the weapon's name.
#[derive(Clone, Copy)]
enum Trigger {
    /// Plays it every so many seconds while it is held.
    Repeat(f32),
    /// Plays it on being let go, with `charge` set by how long it was held.
    Charge,
    /// As `Repeat`, and plays another effect on being let go.
    RepeatThen(f32, &'static str),
}

const WEAPONS: [(&str, Trigger); 10] = [
    ("rifle", Trigger::Repeat(0.12)),
    ("scatter", Trigger::Repeat(0.5)),
    ("bow", Trigger::Charge),
    ("lightning", Trigger::Repeat(0.4)),
    ("sticky", Trigger::Repeat(0.5)),
    ("remote", Trigger::RepeatThen(0.4, "detonate")),
    ("rocket", Trigger::Repeat(0.7)),
    ("salvo", Trigger::Repeat(1.0)),
    ("disc", Trigger::Repeat(0.4)),
    ("parry", Trigger::Repeat(0.4)),
];

#[derive(Default)]
struct Game {
    cooldown: f32,
    /// Where the trigger was last held toward, and for how many seconds it has been.
    held: Option<(Vec3, f32)>,
    has_fired: bool,
    damage: f32,
}

impl Game {
    /// `target` is the point that is aimed at, while the trigger is held.
    fn pull_trigger(
        &mut self,
        stage: &mut Stage,
        (weapon, trigger): (&str, Trigger),
        target: Option<Vec3>,
        seconds: f32,
    ) -> Result<(), flak::Error> {
        self.cooldown -= seconds;
        let before = self.held;
        let held_for = before.map_or(0.0, |(_, seconds)| seconds);
        self.held = target.map(|target| (target, held_for + seconds));
        let (effect, target) = match (trigger, target, before) {
            (Trigger::Repeat(pause) | Trigger::RepeatThen(pause, _), Some(target), _)
                if self.cooldown <= 0.0 =>
            {
                self.cooldown = pause;
                (weapon, target)
            }
            (Trigger::Charge, None, Some((target, _))) => (weapon, target),
            (Trigger::RepeatThen(_, effect), None, Some((target, _))) => (effect, target),
            _ => return Ok(()),
        };
        self.has_fired = true;

        let fx = stage.engine_mut();
        let options = PlayOptions::default().owner(PLAYER).team("range");
        let charge = (held_for / SECONDS_TO_CHARGE).min(1.0);
        let options = options.var(fx.variable("charge")?, charge);
        let from = if weapon == "parry" { SHIELD } else { MUZZLE };
        fx.play_with(effect, Site::at(from).facing(target - from), options)?;
        Ok(())
    }

    /// The file's rules make the sparks and the sound. All that the game sees is a signal.
    fn read_events(&mut self, stage: &mut Stage) {
        for event in stage.events() {
            if let EventKind::Signal { name, value, .. } = event.kind
                && event.owner == Some(PLAYER)
                && stage.engine().name(name) == "damage"
            {
                self.damage += value;
            }
            // The scene's gun shows off the weapons only until the player takes over.
            if self.has_fired && event.owner.and_then(|tag| stage.prop_name(tag)) == Some("gun") {
                stage.engine_mut().stop(event.effect);
            }
        }
    }
}

/// What is under the pointer, or else a point far off that way.
fn pointed_at(stage: &Stage, input: &Input) -> Option<Vec3> {
    const RANGE: f32 = 60.0;
    let aim = input.aim?;
    let hit = stage.engine().cast_ray(input.eye, aim, RANGE, |_| true);
    Some(hit.ok()?.map_or(input.eye + aim * RANGE, |hit| hit.point))
}

/// With no window: holds each weapon's trigger at the nearest dummy, and fails unless it does damage.
fn try_each_weapon(library: &Library) -> Result<(), Box<dyn Error>> {
    const DUMMY: Vec3 = Vec3::new(0.3, 1.1, -1.0);
    for weapon in WEAPONS {
        let mut stage = Stage::new(library.clone(), Settings::default())?;
        let mut game = Game::default();
        while stage.engine().time() < 4.0 {
            let target = (stage.engine().time() < 1.5).then_some(DUMMY);
            game.pull_trigger(&mut stage, weapon, target, 1.0 / 60.0)?;
            stage.step();
            game.read_events(&mut stage);
        }
        println!("{:<14}{:>8.0} damage", weapon.0, game.damage);
        if game.damage <= 0.0 {
            return Err(format!("{} did no damage", weapon.0).into());
        }
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/data/arena.ron");
    let mut game = Game::default();

    let window = Viewer::watch(path, Settings::default())?
        .with_hint("Click or hold to fire")
        .with_choices(WEAPONS.map(|(name, _)| name))
        .run_with(|stage, input| {
            game.read_events(stage);
            let target = pointed_at(stage, input);
            // An edit to the file may have taken the effect away.
            if let Err(error) =
                game.pull_trigger(stage, WEAPONS[input.choice], target, input.seconds)
            {
                eprintln!("{error}");
            }
        });
    let Err(reason) = window else {
        println!("You did {:.0} damage.", game.damage);
        return Ok(());
    };
    println!("Running headless: {reason}.\n");
    let library = Library::load(path)?;
    try_each_weapon(&library)?;
    let mut stage = Stage::new(library, Settings::default())?;
    headless::run(&mut stage, "bullets.wav", |_| ())
}
