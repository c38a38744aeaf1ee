//! A stage that can be paused, slowed and wound back.
//!
//! Runs are deterministic, so any moment is reached by restoring an earlier snapshot and stepping
//! on from it.

use std::time::{Duration, Instant};

pub(crate) use super::script::UserAction;
use super::script::{Progress, Script};
use crate::library::Library;
use crate::tools::scene::{Stage, StageSnapshot};

/// A frame counts as at most this many seconds, so that the scene does not jump after a stall, such
/// as a dragged window.
pub(crate) const LONGEST_FRAME: f32 = 0.25;
const MAX_CHECKPOINTS: usize = 48;
/// Fewer snapshots are kept when together they would hold more particles than this.
const MAX_PARTICLES: u64 = 3_000_000;
/// How long one frame may spend on seeking, so that the window stays alive.
const SEEK_BUDGET: Duration = Duration::from_millis(40);

struct Checkpoint {
    step: u64,
    particles: u64,
    snapshot: StageSnapshot,
    progress: Progress,
}

pub(crate) struct Timeline {
    pub stage: Stage,
    progress: Progress,
    /// An edited stage that is being run from the start, to take over once it has caught up.
    replay: Option<(Stage, Progress)>,
    /// Whether that has had its share of this frame already.
    has_replayed: bool,
    pub paused: bool,
    pub speed: f32,
    steps_once: bool,
    /// The time that a step takes, in milliseconds, smoothed.
    pub step_time: f32,
    /// The latest step that has been reached.
    pub farthest: u64,
    /// The step that it is seeking.
    goal: Option<u64>,
    /// These are in order of step. Each was taken before the user's actions in that step.
    checkpoints: Vec<Checkpoint>,
    script: Script,
}

/// Moves a running average of milliseconds toward `seconds`.
pub(crate) fn smooth(milliseconds: &mut f32, seconds: f32) {
    *milliseconds +=
        (seconds * 1000.0 - *milliseconds) * if *milliseconds == 0.0 { 1.0 } else { 0.1 };
}

impl Timeline {
    pub fn new(stage: Stage) -> Self {
        Self {
            stage,
            progress: Progress::default(),
            replay: None,
            has_replayed: false,
            paused: false,
            speed: 1.0,
            steps_once: false,
            step_time: 0.0,
            farthest: 0,
            goal: None,
            checkpoints: Vec::new(),
            script: Script::default(),
        }
    }

    fn step(&self) -> u64 {
        self.stage.engine().steps()
    }

    /// The step that it is at, or is seeking.
    pub fn position(&self) -> u64 {
        self.goal.unwrap_or(self.step())
    }

    /// Whether the stage is yet to be what the file gives at [`position`](Self::position).
    pub fn is_behind(&self) -> bool {
        self.goal.is_some() || self.replay.is_some()
    }

    /// How many seconds a window can sleep for. While paused it wakes only to look for edits.
    pub fn rest(&self) -> f32 {
        if self.paused && !self.is_behind() && !self.steps_once {
            0.15
        } else {
            0.0
        }
    }

    /// The user's actions in order, each with the number of steps before it.
    pub fn script(&self) -> &[(u64, UserAction)] {
        &self.script.actions
    }

    pub fn has_fired(&self) -> bool {
        (self.progress.fired.iter()).any(|&effect| self.stage.engine().is_playing(effect))
    }

    /// Goes back to the start, and forgets what the user did.
    pub fn restart(&mut self) {
        self.script.actions.clear();
        self.checkpoints.clear();
        self.replay = None;
        self.rebuild();
        self.goal = None;
        self.farthest = 0;
    }

    /// Changes to a new library. In a whole scene, live particles carry on, though seeking back now
    /// replays the new file. One effect is [replayed](Self::replace) at once.
    pub fn reload(&mut self, library: Library) {
        self.stage.reload(library);
        self.checkpoints.clear();
        if self.stage.solo().is_some()
            && let Ok(stage) = self.stage.restarted()
        {
            self.replace(stage);
        }
    }

    /// Changes to a stage that has not been stepped, and runs it up to the present. If that takes
    /// more than a frame, the live particles take up the change until it is done.
    pub fn replace(&mut self, stage: Stage) {
        self.checkpoints.clear();
        self.replay = Some((stage, Progress::default()));
        self.catch_up();
        self.has_replayed = true;
        if let Some((stage, _)) = &self.replay {
            self.stage.reload_as(stage);
        }
    }

    /// Does something now, and again whenever this moment is passed.
    pub fn act(&mut self, action: UserAction) {
        self.goal = None;
        let now = self.step();
        self.checkpoints.retain(|checkpoint| checkpoint.step <= now);
        let index = self
            .script
            .actions
            .partition_point(|(step, _)| *step <= now);
        self.script.actions.insert(index, (now, action));
    }

    /// Keeps only some of the user's actions, sets whether the emitter swings, and replays.
    #[cfg(feature = "cli")]
    pub fn rewrite(&mut self, swings: bool, keeps: impl Fn(&UserAction) -> bool) {
        let count = self.script.actions.len();
        self.script.actions.retain(|(_, action)| keeps(action));
        let is_changed = std::mem::replace(&mut self.script.swings, swings) != swings
            || count != self.script.actions.len();
        if is_changed && let Ok(stage) = self.stage.restarted() {
            self.replace(stage);
        }
    }

    #[cfg(feature = "cli")]
    pub fn swings(&self) -> bool {
        self.script.swings
    }

    pub fn step_forward(&mut self) {
        self.paused = true;
        self.steps_once = true;
    }

    /// Spends part of a frame on seeking. Then it gives the simulated seconds to
    /// [`advance`](Self::advance) by, unless it is to stay where it is.
    pub fn due(&mut self, real_seconds: f32) -> Option<f32> {
        if !std::mem::take(&mut self.has_replayed) {
            self.catch_up();
        }
        if self.goal.is_some() {
            self.wind();
            return None;
        }
        if self.steps_once {
            return Some(1.0 / self.stage.engine().settings().hz as f32);
        }
        Some(real_seconds * self.speed).filter(|&seconds| !self.paused && seconds > 0.0)
    }

    pub fn advance(&mut self, seconds: f32) {
        let began = Instant::now();
        let before = self.step();
        if std::mem::take(&mut self.steps_once) {
            self.take_step();
        } else {
            let perform =
                |engine: &mut _, emitter| self.script.perform(&mut self.progress, engine, emitter);
            // Only seconds that are not finite are refused.
            self.stage.update_with(seconds, perform).ok();
        }
        if let steps @ 1.. = self.step() - before {
            smooth(
                &mut self.step_time,
                began.elapsed().as_secs_f32() / steps as f32,
            );
            self.remember();
        }
    }

    fn take_step(&mut self) {
        (self.stage)
            .step_with(|engine, emitter| self.script.perform(&mut self.progress, engine, emitter));
    }

    pub fn pause_at(&mut self, step: u64) {
        self.paused = true;
        self.seek(step);
    }

    /// Begins to seek `step`. Calls to [`due`](Self::due) get it there.
    pub fn seek(&mut self, step: u64) {
        if let Some(replay) = self.replay.take() {
            (self.stage, self.progress) = replay;
        }
        let now = self.step();
        match self
            .checkpoints
            .iter()
            .rfind(|checkpoint| checkpoint.step <= step)
        {
            Some(checkpoint) if step < now || checkpoint.step > now => {
                self.stage.restore(&checkpoint.snapshot);
                self.progress.clone_from(&checkpoint.progress);
            }
            None if step < now => self.rebuild(),
            _ => {}
        }
        self.goal = Some(step);
    }

    fn wind(&mut self) {
        let began = Instant::now();
        while self.goal.is_some_and(|goal| goal > self.step()) && began.elapsed() < SEEK_BUDGET {
            self.take_step();
            self.remember();
        }
        self.goal = self.goal.filter(|&goal| goal > self.step());
    }

    fn catch_up(&mut self) {
        let began = Instant::now();
        let now = self.step();
        let Some((stage, progress)) = &mut self.replay else {
            return;
        };
        while stage.engine().steps() < now && began.elapsed() < SEEK_BUDGET {
            stage.step_with(|engine, emitter| self.script.perform(progress, engine, emitter));
        }
        if let Some(replay) = self
            .replay
            .take_if(|(stage, _)| stage.engine().steps() >= now)
        {
            (self.stage, self.progress) = replay;
        }
    }

    fn rebuild(&mut self) {
        // This cannot fail, because the same settings have made a stage before.
        if let Ok(stage) = self.stage.restarted() {
            self.stage = stage;
            self.progress = Progress::default();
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
        // A stage that only stands in for a replay is not one to come back to.
        if self.replay.is_some()
            || (step.saturating_sub(latest) as f64) < engine.settings().hz / 2.0
        {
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

        self.checkpoints.push(Checkpoint {
            step,
            particles,
            snapshot: self.stage.snapshot(),
            progress: self.progress.clone(),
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
    use crate::math::Site;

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
        (0..steps).for_each(|_| timeline.advance(1.0 / 60.0));
        timeline.stage.engine().state_hash()
    }

    fn go_to(timeline: &mut Timeline, step: u64) -> u64 {
        timeline.seek(step);
        settle(timeline)
    }

    fn settle(timeline: &mut Timeline) -> u64 {
        while timeline.is_behind() {
            timeline.due(0.0);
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
    fn playing_on_from_the_past_fires_again_what_was_fired() {
        let mut timeline = running(50);
        timeline.act(UserAction::Fire(
            "jet".into(),
            Site::at(Vec3::X),
            Box::default(),
        ));
        let first_time = run(&mut timeline, 50);
        go_to(&mut timeline, 10);
        assert_eq!(run(&mut timeline, 90), first_time);
        assert_ne!(first_time, run(&mut running(0), 100));
    }

    #[test]
    fn a_replaced_stage_is_what_the_new_file_gives_at_that_moment() {
        let stage = |rate| Stage::new(fountain(rate), Settings::default()).unwrap();
        let mut timeline = running(117);
        timeline.replace(stage(20));
        assert_eq!(
            settle(&mut timeline),
            run(&mut Timeline::new(stage(20)), 117)
        );
        // At 20 a second from time 0, the 39th is born at 1.9 s.
        assert_eq!(drops(&timeline), 39);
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
