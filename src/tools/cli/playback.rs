//! How long and how a scene is run with no window: shared by `run`, `render` and `demo`.

use std::time::{Duration, Instant};

use flak::{Library, Settings, scene::Stage};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::Failure;

/// A run that is over sooner than this shows no progress bar.
const PROGRESS_DELAY: Duration = Duration::from_millis(500);

/// What is played, with or without a window.
#[derive(clap::Args)]
pub struct Subject {
    /// Play just this effect, in place of the scene's plays
    #[arg(long, value_name = "NAME")]
    pub effect: Option<String>,
    /// Change the default of a variable. Give it once for each
    #[arg(long = "var", value_name = "NAME=VALUE", value_parser = assignment)]
    pub vars: Vec<(String, f64)>,
}

impl Subject {
    /// Refuses an effect or a variable that the library lacks.
    pub fn stage(&self, library: Library, settings: Settings) -> Result<Stage, Failure> {
        let stage = match &self.effect {
            Some(effect) => Stage::with_effect(library, settings, effect),
            None => Stage::new(library, settings),
        };
        let mut stage = stage.map_err(|error| Failure::BadArguments(error.to_string()))?;
        self.set_vars(&mut stage)?;
        Ok(stage)
    }

    pub fn set_vars(&self, stage: &mut Stage) -> Result<(), Failure> {
        self.vars
            .iter()
            .try_for_each(|(name, value)| stage.set_default_var(name, *value))
            .map_err(|error| Failure::BadArguments(error.to_string()))
    }
}

#[derive(clap::Args)]
pub struct Playback {
    #[command(flatten)]
    pub subject: Subject,
    /// How many steps to take
    #[arg(long, value_name = "N", conflicts_with = "seconds")]
    steps: Option<u64>,
    /// How many simulated seconds to run for
    #[arg(long, value_name = "S", default_value_t = 5.0, value_parser = seconds, allow_negative_numbers = true)]
    seconds: f64,
    /// Steps a second
    #[arg(long, default_value_t = 60.0, allow_negative_numbers = true)]
    hz: f64,
    /// The same seed gives the same run
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// The share of sprites to keep, from 0 to 1. At 0 there are no sounds either, and no texture or sound file is opened
    #[arg(
        long,
        value_name = "SHARE",
        default_value_t = 1.0,
        allow_negative_numbers = true
    )]
    decoration: f32,
    /// Threads to use, which does not change the result [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..))]
    threads: Option<u8>,
}

impl Playback {
    pub fn settings(&self) -> Settings {
        Settings::default()
            .with_hz(self.hz)
            .with_seed(self.seed)
            .with_decoration(self.decoration)
            .with_threads(self.threads.map_or(0, usize::from))
    }

    pub fn stage(&self, library: Library) -> Result<Stage, Failure> {
        self.subject.stage(library, self.settings())
    }

    pub fn effect(&self) -> Option<&str> {
        self.subject.effect.as_deref()
    }

    pub fn steps(&self) -> u64 {
        // 0.1 s at 30 Hz is 3.0000000000000004 steps.
        self.steps
            .unwrap_or((self.seconds * self.hz - 1e-6).ceil() as u64)
    }

    /// The numbers of the steps, from 1. Going through them slowly shows a progress bar on a
    /// terminal.
    pub fn progress(&self) -> impl Iterator<Item = u64> + use<> {
        let steps = self.steps();
        let began = Instant::now();
        let mut bar = None;
        (1..=steps).inspect(move |&step| {
            if bar.is_some() || began.elapsed() > PROGRESS_DELAY {
                bar.get_or_insert_with(|| progress_bar(step, steps))
                    .set_position(step);
            }
        })
    }
}

fn progress_bar(step: u64, steps: u64) -> ProgressBar {
    let style =
        ProgressStyle::with_template("{wide_bar} step {human_pos} of {human_len}, {eta} left");
    let bar = ProgressBar::new(steps)
        .with_position(step)
        .with_finish(ProgressFinish::AndClear);
    bar.reset_eta();
    bar.with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}

fn seconds(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|seconds| (0.0..=1e9).contains(seconds))
        .ok_or("give a number from 0 to 1e9, such as 2.5")
}

pub fn assignment(text: &str) -> Result<(String, f64), &'static str> {
    text.split_once('=')
        .and_then(|(name, value)| Some((name.trim().to_owned(), value.trim().parse().ok()?)))
        .ok_or("give a name and a number, such as charge=0.5")
}
