//! A stage that can be paused, slowed and wound back.
//!
//! Runs are deterministic, so any moment is reached by restoring an earlier snapshot and stepping
//! on from it.

use std::time::{Duration, Instant};

use crate::engine::PlayOptions;
use crate::library::Library;
use crate::math::Site;
use crate::sim::plays::EffectId;
use crate::tools::scene::{Stage, StageSnapshot};

const MAX_CHECKPOINTS: usize = 48;
/// Fewer snapshots are kept when together they would hold more particles than this.
const MAX_PARTICLES: u64 = 3_000_000;
/// How long one frame may spend on seeking, so that the window stays alive.
const SEEK_BUDGET: Duration = Duration::from_millis(40);

/// Something that the user did, which is replayed when seeking.
pub(super) enum UserAction {
    Fire(String, Site, Box<PlayOptions>),
    StopFired,
}

struct Checkpoint {
    step: u64,
    particles: u64,
    snapshot: StageSnapshot,
    fired: Vec<EffectId>,
}

pub(super) struct Timeline {
    pub stage: Stage,
    pub paused: bool,
    pub speed: f32,
    /// The latest step that has been reached.
    pub farthest: u64,
    /// The step that it is seeking.
    goal: Option<u64>,
    /// These are in order of step. Each was taken before the user's actions in that step.
    checkpoints: Vec<Checkpoint>,
    /// The user's actions in order, each with its step. The first `actions_done` have happened.
    actions: Vec<(u64, UserAction)>,
    actions_done: usize,
    fired: Vec<EffectId>,
}

impl Timeline {
    pub fn new(stage: Stage) -> Self {
        Self {
            stage,
            paused: false,
            speed: 1.0,
            farthest: 0,
            goal: None,
            checkpoints: Vec::new(),
            actions: Vec::new(),
            actions_done: 0,
            fired: Vec::new(),
        }
    }

    fn step(&self) -> u64 {
        self.stage.engine().steps()
    }

    /// The step that it is at, or is seeking.
    pub fn position(&self) -> u64 {
        self.goal.unwrap_or(self.step())
    }

    pub fn is_seeking(&self) -> bool {
        self.goal.is_some()
    }

    pub fn has_acts(&self) -> bool {
        !self.actions.is_empty()
    }

    pub fn has_fired(&self) -> bool {
        self.fired
            .iter()
            .any(|&effect| self.stage.engine().is_playing(effect))
    }

    pub fn restart(&mut self) {
        self.actions.clear();
        self.checkpoints.clear();
        self.rebuild();
        self.goal = None;
        self.farthest = 0;
    }

    /// Changes to a new library. Live particles carry on, but seeking back now replays the new
    /// file.
    pub fn reload(&mut self, library: Library) {
        self.stage.reload(library);
        self.checkpoints.clear();
    }

    pub fn act(&mut self, act: UserAction) {
        self.goal = None;
        self.forget_future();
        self.actions.push((self.step(), act));
        self.do_acts();
    }

    /// Runs on by `seconds` of simulated time, or by one step, and gives the number of steps taken.
    pub fn advance(&mut self, seconds: Option<f32>) -> u32 {
        if self.actions_done < self.actions.len() {
            self.forget_future();
        }
        let steps = match seconds {
            Some(seconds) => self.stage.update(seconds).unwrap_or(0),
            None => {
                self.stage.step();
                1
            }
        };
        if steps > 0 {
            self.remember();
        }
        steps
    }

    /// Begins to seek `step`. Calls to [`wind`](Self::wind) get it there.
    pub fn seek(&mut self, step: u64) {
        let now = self.step();
        match self
            .checkpoints
            .iter()
            .rfind(|checkpoint| checkpoint.step <= step)
        {
            Some(checkpoint) if step < now || checkpoint.step > now => {
                self.stage.restore(&checkpoint.snapshot);
                self.fired.clone_from(&checkpoint.fired);
                self.actions_done = self
                    .actions
                    .partition_point(|(step, _)| *step < checkpoint.step);
            }
            None if step < now => self.rebuild(),
            _ => {}
        }
        self.goal = Some(step);
    }

    pub fn wind(&mut self) {
        let began = Instant::now();
        self.do_acts();
        while self.goal.is_some_and(|goal| goal > self.step()) && began.elapsed() < SEEK_BUDGET {
            self.stage.step();
            self.remember();
            self.do_acts();
        }
        self.goal = self.goal.filter(|&goal| goal > self.step());
    }

    fn rebuild(&mut self) {
        // This cannot fail, because the same settings have made a stage before.
        if let Ok(stage) = self.stage.restarted() {
            self.stage = stage;
            self.actions_done = 0;
            self.fired.clear();
        }
    }

    fn forget_future(&mut self) {
        let now = self.step();
        self.actions.truncate(self.actions_done);
        self.checkpoints.retain(|checkpoint| checkpoint.step <= now);
    }

    fn do_acts(&mut self) {
        let engine = self.stage.engine_mut();
        while let Some((_, act)) = self
            .actions
            .get(self.actions_done)
            .filter(|(step, _)| *step <= engine.steps())
        {
            match act {
                // An edit may have removed the effect since.
                UserAction::Fire(effect, site, options) => self
                    .fired
                    .extend(engine.play_with(effect, *site, (**options).clone()).ok()),
                UserAction::StopFired => {
                    self.fired.drain(..).for_each(|effect| engine.stop(effect))
                }
            }
            self.actions_done += 1;
        }
    }

    /// Takes a snapshot every half second.
    fn remember(&mut self) {
        let step = self.step();
        let engine = self.stage.engine();
        self.farthest = self.farthest.max(step);
        let latest = self
            .checkpoints
            .last()
            .map_or(0, |checkpoint| checkpoint.step);
        if (step.saturating_sub(latest) as f64) < engine.settings().hz / 2.0 {
            return;
        }
        let particles = engine
            .stats()
            .systems
            .iter()
            .map(|system| u64::from(system.alive))
            .sum();
        if particles > MAX_PARTICLES {
            return;
        }
        self.fired.retain(|&effect| engine.is_playing(effect));
        self.checkpoints.push(Checkpoint {
            step,
            particles,
            snapshot: self.stage.snapshot(),
            fired: self.fired.clone(),
        });
        let held = |checkpoints: &[Checkpoint]| {
            checkpoints
                .iter()
                .map(|checkpoint| checkpoint.particles)
                .sum::<u64>()
        };
        while self.checkpoints.len() > MAX_CHECKPOINTS || held(&self.checkpoints) > MAX_PARTICLES {
            self.checkpoints.remove(self.least_missed());
        }
    }

    /// The checkpoint, other than the last, that would leave the smallest gap.
    fn least_missed(&self) -> usize {
        let before = |index: usize| {
            index
                .checked_sub(1)
                .map_or(0, |index| self.checkpoints[index].step)
        };
        (0..self.checkpoints.len() - 1)
            .min_by_key(|&index| self.checkpoints[index + 1].step - before(index))
            .unwrap_or(0)
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;
    use crate::engine::Settings;

    fn fountain(rate: u32) -> Library {
        let spawn = format!(r#"Spawn(system: "drop", rate: {rate}, speed: 2, spread: 30)"#);
        Library::from_ron(&format!(
            r#"(sprites: {{"drop": (lifetime: 99)}}, effects: {{"jet": [{spawn}]}})"#
        ))
        .unwrap()
    }

    fn running(steps: u32) -> Timeline {
        let mut timeline = Timeline::new(Stage::new(fountain(10), Settings::default()).unwrap());
        run(&mut timeline, steps);
        timeline
    }

    fn run(timeline: &mut Timeline, steps: u32) -> u64 {
        (0..steps).for_each(|_| _ = timeline.advance(None));
        timeline.stage.engine().state_hash()
    }

    fn go_to(timeline: &mut Timeline, step: u64) -> u64 {
        timeline.seek(step);
        while timeline.is_seeking() {
            timeline.wind();
        }
        timeline.stage.engine().state_hash()
    }

    fn drops(timeline: &Timeline) -> usize {
        timeline.stage.engine().particles("drop").count()
    }

    #[test]
    fn winding_reaches_the_same_states_with_what_was_fired() {
        let mut timeline = running(0);
        let early = run(&mut timeline, 20);
        run(&mut timeline, 40);
        timeline.act(UserAction::Fire(
            "jet".into(),
            Site::at(Vec3::X),
            Box::default(),
        ));
        let middle = run(&mut timeline, 15);
        timeline.act(UserAction::StopFired);
        let stopped = run(&mut timeline, 5);
        let late = run(&mut timeline, 100);
        assert_ne!(middle, run(&mut running(0), 75));
        for (step, hash) in [
            (20, early),
            (180, late),
            (80, stopped),
            (20, early),
            (80, stopped),
        ] {
            assert_eq!(go_to(&mut timeline, step), hash, "at step {step}");
        }
    }

    #[test]
    fn playing_on_from_the_past_forgets_later_acts() {
        let mut timeline = running(50);
        timeline.act(UserAction::Fire(
            "jet".into(),
            Site::at(Vec3::X),
            Box::default(),
        ));
        run(&mut timeline, 50);
        go_to(&mut timeline, 10);
        run(&mut timeline, 1);
        assert_eq!(go_to(&mut timeline, 100), run(&mut running(0), 100));
    }

    #[test]
    fn after_an_edit_particles_live_on_and_the_past_is_the_new_files() {
        let mut timeline = running(117);
        timeline.reload(fountain(20));
        assert_eq!(drops(&timeline), 20);
        go_to(&mut timeline, 59);
        assert_eq!(drops(&timeline), 20);
    }

    #[test]
    fn snapshots_stay_few_and_spread_out() {
        let timeline = running(6000);
        assert_eq!(timeline.checkpoints.len(), MAX_CHECKPOINTS);
        assert!(
            timeline
                .checkpoints
                .windows(2)
                .all(|pair| pair[1].step - pair[0].step <= 3 * 6000 / MAX_CHECKPOINTS as u64)
        );
    }
}
