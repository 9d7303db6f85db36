//! `tempora play`: shows a scene or a sheet in a window, and follows its files.
//!
//! At each frame, `window` asks `controls` where the playhead belongs, steps the scene there, and
//! draws the `hud` over it.

mod controls;
mod hud;
mod window;

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use clap::value_parser;
use tempora::Time;
use tempora::glam::{UVec2, Vec2, vec2};
use tempora::window::Options;

use self::controls::Controls;
use self::window::PlayWindow;
use crate::input::InputArgs;
use crate::output::spare_atlas_pages;
use crate::values;

/// The most that a window takes up at first, unless its size is given.
const LARGEST_WINDOW: Vec2 = vec2(1280.0, 800.0);
/// Room to read an error in.
const SMALLEST_WINDOW: Vec2 = vec2(480.0, 270.0);

/// Play a scene, or a sheet's clips side by side, and reload it whenever a file changes.
///
/// While a file is broken, the last good version plays on and the window shows the error. With no
/// display, the last frame is saved as a PNG.
#[derive(clap::Args)]
#[command(after_help = format!("Keys:\n{}", hud::key_list("  ")))]
pub(crate) struct Args {
    /// The moment to start from, such as 1.5s or 250ms.
    #[arg(long, value_name = "TIME", default_value = "0", value_parser = values::time)]
    at: Time,
    /// How fast to play.
    #[arg(long, value_name = "FACTOR", default_value_t = 1.0, value_parser = values::factor(controls::SLOWEST, controls::FASTEST))]
    speed: f64,
    /// Start paused.
    #[arg(long)]
    paused: bool,
    /// The size of the window [default: a whole multiple of the scene's].
    #[arg(long, value_name = "WxH", value_parser = values::size)]
    size: Option<UVec2>,
    /// Stop after this many frames [default: when the window closes, or 180 with no window].
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    frames: Option<u64>,
    /// Open no window, and save the last frame here.
    #[arg(short, long, value_name = "FILE.png")]
    out: Option<PathBuf>,
    /// Replace a picture even if an atlas beside it takes its frames from it.
    #[arg(short, long)]
    force: bool,
    /// Open no window, and draw with the CPU even where there is a GPU.
    #[arg(long)]
    cpu: bool,
    #[command(flatten)]
    input: InputArgs,
}

pub(crate) fn run(args: &Args, out: &mut impl Write) -> Result<()> {
    let controls = Controls::new(args.speed, args.paused);
    let mut window = PlayWindow::new(&args.input, controls, args.at)?;

    let name = args.input.file.file_name().unwrap_or(args.input.file.as_os_str());
    let mut options = Options::new(format!("Tempora: {}", name.display()));
    options.size = args.size.unwrap_or_else(|| window_size(window.view_size()));
    options.frames = args.frames;
    options.out = args.out.clone();
    options.cpu = args.cpu;
    options.headless = args.out.is_some() || args.cpu;
    if let Some(picture) = &args.out {
        window.files_read().allow_writing(picture)?;
    }
    // Whether a window will open is not known yet, so the picture that has no `--out` counts too.
    window.files_read().spare(&options.picture_path())?;
    if !args.force {
        spare_atlas_pages([options.picture_path()], Some(&args.input.file))?;
    }
    let report = window.stage().run(options, |stage| Ok(window.frame(stage)?))?;
    if report.picture.is_some() {
        writeln!(out, "{report}")?;
    }
    Ok(())
}

fn window_size(view: UVec2) -> UVec2 {
    let fit = (LARGEST_WINDOW / view.as_vec2()).min_element();
    let scale = if fit >= 1.0 { fit.floor() } else { fit };
    (view.as_vec2() * scale).round().max(SMALLEST_WINDOW).as_uvec2()
}
