//! `tempora render`: draws a scene or a sheet into pictures.
//!
//! The options make a `destination` and a plan. The subject draws the plan's frames one at a
//! time, for the GIF, APNG or PNG encoder, and no file appears until the last is done.

mod destination;

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use clap::value_parser;
use indicatif::{ProgressBar, ProgressFinish, ProgressIterator, ProgressStyle};
use tempora::assets::{Disk, Loader, encode_png};
use tempora::glam::UVec2;
use tempora::{Color, Image, Time, secs};
use tempora_export::{MOST_GIF_FPS, RenderPlan, Subject, write_apng, write_gif};

use self::destination::{Destination, OutputFormat};
use crate::input::InputArgs;
use crate::messages::{UsageError, complain, warn_of};
use crate::output::{FilesRead, Spool, spare_atlas_pages};
use crate::phrases::{counted, dimensions, seconds};
use crate::values;

/// For a scene that does not say how long it is.
const DEFAULT_DURATION: Time = secs(3.0);

const AFTER_HELP: &str = "\
Times are written 1.5s, 250ms or 3f@24. A bare number is seconds.

Examples:
  tempora render level.ron --out level.gif --to 4s --fps 25
  tempora render level.ron --out still.png --at 1.5s --scale 2
  tempora render level.ron --out 'frames/####.png'
  tempora render hero.aseprite --clip walk --out walk.apng --scale 4";

/// Draw a scene, or a sheet's clips, as a PNG, a PNG sequence, a GIF or an APNG.
///
/// It needs no display or GPU, and gives the same bytes on every run.
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub(crate) struct Args {
    /// Where to save it: NAME.png, NAME.gif, NAME.apng, or NAME-####.png for a sequence.
    #[arg(short, long, value_name = "FILE")]
    out: PathBuf,
    /// Replace a picture even if an atlas beside it takes its frames from it.
    #[arg(short, long)]
    force: bool,
    /// What to write [default: by the name of --out].
    #[arg(long)]
    format: Option<OutputFormat>,
    /// Draw only this clip, cropped to fit, on a transparent background.
    #[arg(long, value_name = "NAME")]
    clip: Option<String>,

    /// The moment that a single PNG shows [default: 0].
    #[arg(long, value_name = "TIME", value_parser = values::time, conflicts_with_all = ["from", "to"], help_heading = "Time")]
    at: Option<Time>,
    /// The moment of the first frame [default: 0].
    #[arg(long, value_name = "TIME", value_parser = values::time, help_heading = "Time")]
    from: Option<Time>,
    /// The end, which no frame shows [default: the scene's duration after --from, or else 3s after].
    #[arg(long, value_name = "TIME", value_parser = values::time, help_heading = "Time")]
    to: Option<Time>,
    /// Frames a second; at most 50 in a GIF.
    #[arg(long, value_name = "N", default_value_t = 30, value_parser = value_parser!(u16).range(1..=1000), help_heading = "Time")]
    fps: u16,
    /// How many times a GIF or APNG plays [default: forever].
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..), help_heading = "Time")]
    plays: Option<u16>,

    /// The size in pixels, which the scene is scaled to fit [default: the scene's].
    #[arg(long, value_name = "WxH", value_parser = values::size, help_heading = "Picture")]
    size: Option<UVec2>,
    /// The size as a multiple of the scene's.
    #[arg(long, value_name = "FACTOR", value_parser = values::factor(0.001, 1000.0), conflicts_with = "size", help_heading = "Picture")]
    scale: Option<f64>,
    /// '#rrggbb', '#rrggbbaa' or transparent [default: the scene's].
    #[arg(long, value_name = "COLOUR", value_parser = background, help_heading = "Picture")]
    background: Option<Color>,
    #[command(flatten)]
    input: InputArgs,
}

pub(crate) fn run(args: &Args, out: &mut impl Write) -> Result<()> {
    let destination = Destination::new(&args.out, args.format)?;
    args.check_suits(&destination)?;
    let mut loader = Loader::new(Disk);
    let loaded = args.input.load(&mut loader)?;
    warn_of(loaded.warnings());
    let mut subject = match &args.clip {
        Some(name) => Subject::clip(&loaded, name, |_, _| {})?,
        None => Subject::scene(&loaded, |_, _| {})?,
    };
    let plan = args.plan(&subject, &destination)?;

    let files_read = FilesRead::of(&loader);
    destination.files(plan.frames).try_for_each(|file| files_read.allow_writing(&file))?;
    if !args.force {
        spare_atlas_pages(destination.files(plan.frames), Some(&args.input.file))?;
    }
    let mut spool = Spool::near(&args.out)?;
    let mut frames = subject.frames(&plan)?.progress_with(progress_bar(plan.frames)?);
    for file in destination.files(plan.frames) {
        spool.add(file, |out| match destination.format {
            OutputFormat::Gif => write_gif(out, &plan, &mut frames),
            OutputFormat::Apng => write_apng(out, &plan, &mut frames),
            OutputFormat::Png => {
                let picture = frames.next().context("the frames ran out")??;
                Ok(out.write_all(&encode_png(&picture))?)
            }
        })?;
    }
    drop(frames);
    spool.publish()?;

    if let Some(stale) = destination.numbered(plan.frames).filter(|next| next.exists()) {
        let message = format_args!("{} is left from a longer sequence", stale.display());
        complain("warning", &message);
    }
    let when = match destination.is_still() {
        true => format!("at {}", seconds(plan.start)),
        false => format!("{} at {} fps", counted(plan.frames as usize, "frame"), plan.fps),
    };
    Ok(writeln!(out, "Saved {}: {}, {when}.", args.out.display(), dimensions(plan.size))?)
}

impl Args {
    /// Refuses options that would otherwise be ignored, or give something else than was asked for.
    fn check_suits(&self, destination: &Destination) -> Result<(), UsageError> {
        let mistake = match destination.format {
            _ if destination.is_still() && self.from.or(self.to).is_some() => {
                "a range needs more than one picture: save it as NAME.gif, NAME.apng or \
                 NAME-####.png, or choose one moment with --at"
            }
            _ if !destination.is_still() && self.at.is_some() => {
                "--at is for a single PNG: give a range with --from and --to"
            }
            OutputFormat::Png if self.plays.is_some() => "--plays is for a GIF or an APNG",
            OutputFormat::Gif if self.fps > MOST_GIF_FPS => {
                "viewers slow down a GIF of over 50 frames a second: lower --fps, or save an APNG"
            }
            _ => return Ok(()),
        };
        Err(UsageError(mistake.to_owned()))
    }

    fn frames_in(&self, duration: Time) -> Result<u32, UsageError> {
        RenderPlan::frames_in(duration, self.fps).ok_or_else(|| {
            let (duration, fps) = (seconds(duration), self.fps);
            UsageError(format!(
                "{duration} at {fps} fps is over the limit of a million frames: \
                 choose a shorter range with --from and --to"
            ))
        })
    }

    fn plan(&self, subject: &Subject, destination: &Destination) -> Result<RenderPlan> {
        let start = self.at.or(self.from).unwrap_or_default();
        let frames = match self.to {
            _ if destination.is_still() => 1,
            Some(end) if end <= start => bail!(UsageError("--to must be later than --from".into())),
            Some(end) => self.frames_in(end - start)?,
            None => self.frames_in(subject.duration.unwrap_or(DEFAULT_DURATION))?,
        };
        let scaled = subject.size.as_dvec2() * self.scale.unwrap_or(1.0);
        let size = self.size.unwrap_or(scaled.round().as_uvec2().max(UVec2::ONE));
        if size.max_element() > Image::MAX_SIDE {
            let (size, most) = (dimensions(size), Image::MAX_SIDE);
            bail!(UsageError(format!(
                "{size} is over the limit of {most} px a side: lower --scale"
            )));
        }
        let background = self.background.unwrap_or(subject.background);
        Ok(RenderPlan { size, background, start, frames, fps: self.fps, plays: self.plays })
    }
}

/// The `#` is optional, since a shell takes it for the start of a comment.
fn background(text: &str) -> Result<Color, &'static str> {
    if text.eq_ignore_ascii_case("transparent") {
        return Ok(Color::BLACK.with_alpha(0.0));
    }
    let color = text.parse().or_else(|_| format!("#{text}").parse());
    color.map_err(|_| "expected hex digits such as '#1b1e2b', or transparent")
}

/// It shows only when standard error is a terminal.
fn progress_bar(frames: u32) -> Result<ProgressBar> {
    let style = ProgressStyle::with_template("{bar:30} frame {pos} of {len}, {eta} left")?;
    Ok(ProgressBar::new(frames.into()).with_style(style).with_finish(ProgressFinish::AndClear))
}
