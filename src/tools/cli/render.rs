//! `flak render`.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use flak::scene::Stage;
use image::ImageEncoder;

use super::console::{counted, say, tell};
use super::{Failure, check, playback::Playback, run::refuse_clashes};

const LONGEST_SIDE: u16 = 8192;

#[derive(clap::Args)]
pub struct RenderArgs {
    /// An effect file. One with no scene plays its first effect
    file: PathBuf,
    /// A .png of the last step, or a .gif of the run
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Width and height, in pixels
    #[arg(long, value_name = "WxH", default_value = "640x360", value_parser = size)]
    size: [u16; 2],
    /// Frames a second in a GIF
    #[arg(long, default_value_t = 25, value_parser = clap::value_parser!(u8).range(1..=50))]
    fps: u8,
    /// Leave this many seconds out at the start of a GIF
    #[arg(
        long,
        value_name = "S",
        default_value_t = 0.0,
        allow_negative_numbers = true
    )]
    skip: f64,
    #[command(flatten)]
    playback: Playback,
}

/// Gives a picture of the stage, as sRGB with four bytes a pixel.
type FrameCapture = Box<dyn FnMut(&mut Stage) -> Result<Vec<u8>, Failure>>;

pub fn render(args: &RenderArgs) -> Result<(), Failure> {
    let has_extension = |kind| {
        args.output
            .extension()
            .is_some_and(|extension| extension.eq_ignore_ascii_case(kind))
    };
    if !has_extension("png") && !has_extension("gif") {
        return Err(Failure::BadArguments(format!(
            "{} must end in .png or .gif",
            args.output.display()
        )));
    }
    refuse_clashes(&args.file, [&args.output])?;
    let mut stage = args.playback.stage(check::load(&args.file)?)?;
    if args.playback.effect().is_some() {
        stage.frame();
    }
    let seconds = args.playback.steps() as f64 / stage.engine().settings().hz;
    if !(0.0..=seconds).contains(&args.skip) {
        return Err(Failure::BadArguments(format!(
            "--skip must be from 0 to the length of the run, {seconds} s"
        )));
    }
    let camera = camera(args.size)?;
    let mut draft = TempOutput::create(&args.output).map_err(|error| args.failure(error))?;
    let frames = if has_extension("gif") {
        animate
    } else {
        photograph
    }(args, &mut stage, camera, &mut draft.file)?;
    draft
        .finish(&args.output)
        .map_err(|error| args.failure(error))?;
    stage
        .engine()
        .warnings()
        .iter()
        .for_each(|warning| tell(format_args!("warning: {warning}")));
    let [width, height] = args.size;
    say(format_args!(
        "Wrote {}: {} of {width}x{height}.",
        args.output.display(),
        counted(frames, "frame")
    ))
}

impl RenderArgs {
    fn failure(&self, error: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Failure {
        Failure::writing(self.output.display(), io::Error::other(error))
    }
}

fn photograph(
    args: &RenderArgs,
    stage: &mut Stage,
    mut camera: FrameCapture,
    out: &mut BufWriter<File>,
) -> Result<u64, Failure> {
    args.playback.progress().for_each(|_| stage.step());
    let rgb: Vec<u8> = camera(stage)?
        .chunks(4)
        .flat_map(|pixel| &pixel[..3])
        .copied()
        .collect();
    let [width, height] = args.size.map(u32::from);
    let encoder = image::codecs::png::PngEncoder::new(out);
    encoder
        .write_image(&rgb, width, height, image::ExtendedColorType::Rgb8)
        .map_err(|error| args.failure(error))?;
    Ok(1)
}

fn animate(
    args: &RenderArgs,
    stage: &mut Stage,
    mut camera: FrameCapture,
    out: &mut BufWriter<File>,
) -> Result<u64, Failure> {
    let mut gif = super::animation::Animation::new(out, args.size, args.fps)
        .map_err(|error| args.failure(error))?;
    let hz = stage.engine().settings().hz;
    for step in args.playback.progress() {
        stage.step();
        // Frames fall between steps. Each is drawn at its own moment, or the motion would judder.
        loop {
            let due = (args.skip + (gif.frames() + 1) as f64 / f64::from(args.fps)) * hz;
            if due > step as f64 + 1e-6 {
                break;
            }
            stage
                .engine_mut()
                .set_interpolation((due - (step - 1) as f64) as f32);
            gif.add(camera(stage)?)
                .map_err(|error| args.failure(error))?;
        }
    }
    if gif.frames() == 0 {
        gif.add(camera(stage)?)
            .map_err(|error| args.failure(error))?;
    }
    gif.finish().map_err(|error| args.failure(error))
}

#[cfg(feature = "wgpu")]
fn camera(size: [u16; 2]) -> Result<FrameCapture, Failure> {
    let mut studio = flak::Offscreen::new(size.map(u32::from)).map_err(Failure::Cannot)?;
    Ok(Box::new(move |stage| {
        studio.picture(stage).map_err(Failure::Cannot)
    }))
}

#[cfg(not(feature = "wgpu"))]
fn camera(_: [u16; 2]) -> Result<FrameCapture, Failure> {
    Err(Failure::Cannot(
        "this flak was built without a renderer; build it with `--features wgpu`".to_owned(),
    ))
}

/// A file beside the output, so that a failure leaves any earlier picture as it was.
struct TempOutput {
    path: PathBuf,
    file: BufWriter<File>,
}

impl TempOutput {
    fn create(output: &Path) -> io::Result<Self> {
        if output.is_dir() {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        let path = output.with_added_extension(format!("{}.part", std::process::id()));
        Ok(Self {
            file: BufWriter::new(File::create_new(&path)?),
            path,
        })
    }

    fn finish(mut self, output: &Path) -> io::Result<()> {
        self.file.flush()?;
        fs::rename(&self.path, output)
    }
}

impl Drop for TempOutput {
    fn drop(&mut self) {
        fs::remove_file(&self.path).ok();
    }
}

fn size(text: &str) -> Result<[u16; 2], String> {
    let side = |text: &str| {
        text.trim()
            .parse()
            .ok()
            .filter(|side| (1..=LONGEST_SIDE).contains(side))
    };
    let sides = text
        .split_once(['x', 'X', '×'])
        .and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.ok_or_else(|| {
        format!("give a width and a height from 1 to {LONGEST_SIDE}, such as 1280x720")
    })
}
