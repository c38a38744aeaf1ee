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

const MOST_MOMENTS: usize = 48;
/// Fewer snapshots are kept when together they would hold more particles than this.
const MOST_PARTICLES: u64 = 3_000_000;
/// How long one frame may spend on winding, so that the window stays alive.
const WINDING_BUDGET: Duration = Duration::from_millis(40);

/// Something that the user did, which winding does again.
pub(super) enum Act {
    Fire(String, Site, Box<PlayOptions>),
    StopFired,
}

struct Moment {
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
    /// The step that it is winding to.
    goal: Option<u64>,
    /// In order. Each was taken before the acts of its step.
    moments: Vec<Moment>,
    /// In order, with their steps. The first `acts_done` have happened.
    acts: Vec<(u64, Act)>,
    acts_done: usize,
    fired: Vec<EffectId>,
}

impl Timeline {
    pub fn new(stage: Stage) -> Self {
        let (moments, acts, fired) = Default::default();
        Self {
            stage,
            paused: false,
            speed: 1.0,
            farthest: 0,
            goal: None,
            moments,
            acts,
            acts_done: 0,
            fired,
        }
    }

    fn step(&self) -> u64 {
        self.stage.engine().steps()
    }

    /// The step that it is at, or is winding to.
    pub fn position(&self) -> u64 {
        self.goal.unwrap_or(self.step())
    }

    pub fn is_winding(&self) -> bool {
        self.goal.is_some()
    }

    pub fn has_acts(&self) -> bool {
        !self.acts.is_empty()
    }

    pub fn has_fired(&self) -> bool {
        self.fired
            .iter()
            .any(|&effect| self.stage.engine().is_playing(effect))
    }

    pub fn restart(&mut self) {
        self.acts.clear();
        self.moments.clear();
        self.rebuild();
        (self.goal, self.farthest) = (None, 0);
    }

    /// Live particles carry on, but the past is now that of the new file.
    pub fn reload(&mut self, library: Library) {
        self.stage.reload(library);
        self.moments.clear();
    }

    pub fn act(&mut self, act: Act) {
        self.goal = None;
        self.forget_future();
        self.acts.push((self.step(), act));
        self.do_acts();
    }

    /// Runs on by `seconds` of simulated time, or by one step, and gives the number of steps taken.
    pub fn advance(&mut self, seconds: Option<f32>) -> u32 {
        if self.acts_done < self.acts.len() {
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

    /// Starts for `step`. Calls to [`wind`](Self::wind) get it there.
    pub fn seek(&mut self, step: u64) {
        let now = self.step();
        match self.moments.iter().rfind(|moment| moment.step <= step) {
            Some(moment) if step < now || moment.step > now => {
                self.stage.restore(&moment.snapshot);
                self.fired.clone_from(&moment.fired);
                self.acts_done = self.acts.partition_point(|(step, _)| *step < moment.step);
            }
            None if step < now => self.rebuild(),
            _ => {}
        }
        self.goal = Some(step);
    }

    pub fn wind(&mut self) {
        let began = Instant::now();
        self.do_acts();
        while self.goal.is_some_and(|goal| goal > self.step()) && began.elapsed() < WINDING_BUDGET {
            self.stage.step();
            self.remember();
            self.do_acts();
        }
        self.goal = self.goal.filter(|&goal| goal > self.step());
    }

    fn rebuild(&mut self) {
        let engine = self.stage.engine();
        // These settings made a stage before.
        if let Ok(stage) = Stage::new(engine.library().clone(), *engine.settings()) {
            (self.stage, self.acts_done) = (stage, 0);
            self.fired.clear();
        }
    }

    fn forget_future(&mut self) {
        let now = self.step();
        self.acts.truncate(self.acts_done);
        self.moments.retain(|moment| moment.step <= now);
    }

    fn do_acts(&mut self) {
        let engine = self.stage.engine_mut();
        while let Some((_, act)) = self
            .acts
            .get(self.acts_done)
            .filter(|(step, _)| *step <= engine.steps())
        {
            match act {
                // An edit may have removed the effect since.
                Act::Fire(effect, site, options) => self
                    .fired
                    .extend(engine.play_with(effect, *site, (**options).clone()).ok()),
                Act::StopFired => self.fired.drain(..).for_each(|effect| engine.stop(effect)),
            }
            self.acts_done += 1;
        }
    }

    /// Takes a snapshot every half second.
    fn remember(&mut self) {
        let step = self.step();
        let engine = self.stage.engine();
        self.farthest = self.farthest.max(step);
        let latest = self.moments.last().map_or(0, |moment| moment.step);
        if (step.saturating_sub(latest) as f64) < engine.settings().hz / 2.0 {
            return;
        }
        let particles = engine
            .stats()
            .systems
            .iter()
            .map(|system| u64::from(system.alive))
            .sum();
        if particles > MOST_PARTICLES {
            return;
        }
        self.fired.retain(|&effect| engine.is_playing(effect));
        self.moments.push(Moment {
            step,
            particles,
            snapshot: self.stage.snapshot(),
            fired: self.fired.clone(),
        });
        let held = |moments: &[Moment]| moments.iter().map(|moment| moment.particles).sum::<u64>();
        while self.moments.len() > MOST_MOMENTS || held(&self.moments) > MOST_PARTICLES {
            self.moments.remove(self.least_missed());
        }
    }

    /// The moment, other than the last, that would leave the smallest gap.
    fn least_missed(&self) -> usize {
        let before = |index: usize| {
            index
                .checked_sub(1)
                .map_or(0, |index| self.moments[index].step)
        };
        (0..self.moments.len() - 1)
            .min_by_key(|&index| self.moments[index + 1].step - before(index))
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
        while timeline.is_winding() {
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
        timeline.act(Act::Fire("jet".into(), Site::at(Vec3::X), Box::default()));
        let middle = run(&mut timeline, 15);
        timeline.act(Act::StopFired);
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
        timeline.act(Act::Fire("jet".into(), Site::at(Vec3::X), Box::default()));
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
        assert_eq!(timeline.moments.len(), MOST_MOMENTS);
        assert!(
            timeline
                .moments
                .windows(2)
                .all(|pair| pair[1].step - pair[0].step <= 3 * 6000 / MOST_MOMENTS as u64)
        );
    }
}
