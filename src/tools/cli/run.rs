//! `flak run`.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::Instant;

use flak::audio::{Audio, WavFile};
use flak::{Library, Warning, scene::Stage};

use super::console::{say, tell};
use super::summary::{StepTimes, Summary};
use super::{Failure, check, playback::Playback, records, save_file};

#[derive(clap::Args)]
pub struct RunArgs {
    /// An effect file. One with no scene plays its first effect
    file: PathBuf,
    #[command(flatten)]
    playback: Playback,
    /// Carry on from a save, with its seed, step numbers and times
    #[arg(long, value_name = "FILE")]
    load: Option<PathBuf>,
    #[command(flatten)]
    outputs: Outputs,
}

#[derive(clap::Args, Default)]
#[command(next_help_heading = "Outputs")]
pub struct Outputs {
    /// Print the summary as one JSON object
    #[arg(long)]
    json: bool,
    /// Write every event, as JSON Lines
    #[arg(long, value_name = "FILE")]
    events: Option<PathBuf>,
    /// Write every particle and moving prop after every step, as JSON Lines
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// Write the mix, as 48 kHz 16-bit stereo
    #[arg(long, value_name = "FILE")]
    wav: Option<PathBuf>,
    /// Write a save after the last step
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
}

pub fn run(args: &RunArgs) -> Result<(), Failure> {
    let Outputs {
        events,
        trace,
        wav,
        save,
        ..
    } = &args.outputs;
    refuse_clashes(&args.file, [events, trace, wav, save].into_iter().flatten())?;
    // A save may be replaced by a later one, but by nothing else.
    refuse_clashes(
        &args.file,
        [&args.load, events, trace, wav].into_iter().flatten(),
    )?;
    let library = if args.playback.settings().decoration == 0.0 {
        check::reported(Library::load_without_media(&args.file))
    } else {
        check::load(&args.file)
    };
    let mut stage = args.playback.stage(library?)?;
    if let Some(path) = &args.load {
        save_file::load(&mut stage, path)?;
        args.playback.subject.set_vars(&mut stage)?;
    }
    run_stage(stage, &args.playback, &args.outputs)
}

/// Runs the library's scene, writes the outputs and prints the summary.
pub fn headless(library: Library, playback: &Playback, outputs: &Outputs) -> Result<(), Failure> {
    run_stage(playback.stage(library)?, playback, outputs)
}

fn run_stage(mut stage: Stage, playback: &Playback, outputs: &Outputs) -> Result<(), Failure> {
    // The mix is made even when it is not kept, so that `played` does not depend on `--wav`.
    let mut audio = Audio::offline_from(stage.engine().time());
    audio
        .set_listener(stage.camera().into())
        .map_err(|error| Failure::Cannot(format!("the scene's camera: {error}")))?;

    let lines = |path: &Path| File::create(path).map(BufWriter::new);
    let mut events = Sink::open(&outputs.events, lines)?;
    let mut trace = Sink::open(&outputs.trace, lines)?;
    let mut wav = Sink::open(&outputs.wav, |path| WavFile::create(path))?;

    let mut times = StepTimes::default();
    for _ in playback.progress() {
        let began = Instant::now();
        stage.step();
        times.add(began.elapsed());
        events.write(|out| records::write_events(out, &stage))?;
        trace.write(|out| records::write_trace(out, &stage))?;
        audio.play(stage.sounds());
        let mut mix = audio.mix_until(stage.engine().time());
        wav.write(|out| out.write(&mut mix))?;
        mix.for_each(drop);
    }
    events.close(|mut out| out.flush())?;
    trace.close(|mut out| out.flush())?;
    wav.close(WavFile::finish)?;
    if let Some(path) = &outputs.save {
        save_file::write(&stage, path)?;
    }

    let summary = Summary::new(stage.engine(), &audio, &times);
    let printed = say(if outputs.json {
        summary.json()
    } else {
        summary.table()
    });
    let is_in_table = |warning| !outputs.json && matches!(warning, &Warning::Capacity { .. });
    for warning in stage
        .engine()
        .warnings()
        .iter()
        .filter(|&warning| !is_in_table(warning))
    {
        tell(format_args!("warning: {warning}"));
    }
    printed
}

/// A slip such as `--events fire.ron` would destroy someone's work, and two outputs in one file
/// would garble each other.
pub fn refuse_clashes<'a>(
    input: &Path,
    outputs: impl IntoIterator<Item = &'a PathBuf>,
) -> Result<(), Failure> {
    let identity = |path: &Path| {
        path.canonicalize()
            .or_else(|_| std::path::absolute(path))
            .ok()
    };
    let mut taken = Vec::new();
    for output in outputs
        .into_iter()
        .filter(|path| path.is_file() || !path.exists())
    {
        let is_ron = output
            .extension()
            .is_some_and(|extension| extension.eq_ignore_ascii_case("ron"));
        let clash = if (is_ron && output.exists()) || identity(output) == identity(input) {
            "is an effect file, and would be overwritten"
        } else if taken.contains(&identity(output)) {
            "is named for two outputs"
        } else {
            taken.push(identity(output));
            continue;
        };
        return Err(Failure::BadArguments(format!(
            "{} {clash}",
            output.display()
        )));
    }
    Ok(())
}

/// An output that may not have been asked for, and whose errors name its path.
struct Sink<'a, W>(Option<(&'a Path, W)>);

impl<'a, W> Sink<'a, W> {
    fn open(
        path: &'a Option<PathBuf>,
        create: impl FnOnce(&Path) -> io::Result<W>,
    ) -> Result<Self, Failure> {
        let Some(path) = path else {
            return Ok(Self(None));
        };
        Ok(Self(Some((
            path,
            create(path).map_err(|error| Failure::writing(path.display(), error))?,
        ))))
    }

    fn write(&mut self, write: impl FnOnce(&mut W) -> io::Result<()>) -> Result<(), Failure> {
        Sink(self.0.as_mut().map(|(path, out)| (*path, out))).close(write)
    }

    fn close(self, last: impl FnOnce(W) -> io::Result<()>) -> Result<(), Failure> {
        self.0.map_or(Ok(()), |(path, out)| {
            last(out).map_err(|error| Failure::writing(path.display(), error))
        })
    }
}
