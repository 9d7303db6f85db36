//! `tempora swarm`: a crowd of sprites, each with a clip and two tweens of some kind.

mod galaxy;

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Error, Result};
use clap::value_parser;
use tempora::assets::{Disk, InstalledSheet, Loader, MemoryFiles};
use tempora::prelude::*;
use tempora::window::{Key, Options, Stage};
use tempora::{ClipId, Rect, Region, math};

use self::galaxy::{BACKGROUND, VIEW};
use crate::complain;
use crate::output::{FilesRead, spare_atlas_pages};

/// Animate a swarm of sprites, in a window or, with no display, into a PNG.
///
/// In the window, the arrow keys pan, the wheel zooms, Space pauses and Escape quits.
#[derive(clap::Parser)]
pub(crate) struct Args {
    /// A sprite sheet to use in place of the built-in art.
    #[arg(long, value_name = "FILE")]
    sheet: Option<PathBuf>,
    /// How many sprites.
    #[arg(long, value_name = "N", default_value_t = 50_000, value_parser = value_parser!(u32).range(1..=16_000_000))]
    entities: u32,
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
}

pub(crate) fn run(args: &Args, out: &mut impl Write) -> Result<()> {
    let mut stage = Stage::new();
    stage.background = BACKGROUND;
    let mut loader = Loader::new(Disk);
    let clips = load_clips(&mut stage, &mut loader, args.sheet.as_ref())?;

    let mut options = Options::new("Tempora swarm");
    (options.frames, options.out, options.cpu) = (args.frames, args.out.clone(), args.cpu);
    options.headless = args.out.is_some() || args.cpu;
    // Whether a window will open is not known yet, so the picture that has no `--out` counts too.
    FilesRead::of(&loader).spare(&options.picture_path())?;
    if !args.force {
        spare_atlas_pages([options.picture_path()], args.sheet.as_deref())?;
    }

    galaxy::spawn(&mut stage, &clips, args.entities).map_err(Error::from_boxed)?;
    let mut viewer = Viewer { zoom: 1.0, paused: false };
    let report = stage.run(options, |stage| {
        viewer.follow_input(stage);
        draw_readout(stage, args.entities);
        Ok(())
    })?;
    Ok(writeln!(out, "{report}")?)
}

fn load_clips(
    stage: &mut Stage,
    loader: &mut Loader,
    file: Option<&PathBuf>,
) -> Result<Vec<ClipId>> {
    let sheet = match file {
        Some(file) => loader.sheet(file)?,
        None => {
            let art = MemoryFiles::new()
                .with("sprites.json", &include_bytes!("../../art/sprites.json")[..])
                .with("sprites.png", &include_bytes!("../../art/sprites.png")[..]);
            Loader::new(art).sheet("sprites.json")?
        }
    };
    let art = sheet.install(&mut stage.sheets, stage.animations.clips_mut(), "")?;
    sheet.warnings.iter().for_each(|warning| complain("warning", warning));
    match file {
        Some(_) => clips_of(&art, &mut stage.animations),
        None => galaxy::built_in_clips(&art).map_err(Error::from_boxed),
    }
}

/// A sheet's clips or, if it has none, one clip of all its frames.
fn clips_of(art: &InstalledSheet, anim: &mut Animations) -> Result<Vec<ClipId>> {
    if art.clips().len() > 0 {
        return Ok(art.clips().map(|(_, clip)| clip).collect());
    }
    Ok(vec![anim.add_clip(ClipDef::new("all frames", art.frames().map(|(_, frame)| frame)))?])
}

struct Viewer {
    zoom: f32,
    paused: bool,
}

impl Viewer {
    fn follow_input(&mut self, stage: &mut Stage) {
        const PIXELS_A_SECOND: f32 = 500.0;
        let input = &stage.input;
        self.paused ^= input.pressed(Key::Space);
        self.zoom = (self.zoom * math::exp2(input.wheel().y / 4.0)).clamp(0.5, 32.0);
        let pan = vec2(input.axis(Key::Left, Key::Right), input.axis(Key::Up, Key::Down));
        let pan = pan * PIXELS_A_SECOND / self.zoom * stage.dt.as_secs_f32();
        if input.pressed(Key::Escape) {
            stage.quit();
        }
        stage.camera().position += pan;
        stage.zoom_to_fit(VIEW / self.zoom);
        if self.paused {
            stage.dt = Time::ZERO;
        }
    }
}

fn draw_readout(stage: &mut Stage, entities: u32) {
    let stats = stage.recent_stats();
    let [frame, step, extract] = [stats.frame_time, stats.step_time, stats.extract_time()]
        .map(|time| time.as_secs_f64() * 1e3);
    let line = format!(
        "{entities} sprites   frame {frame:.1} ms   animate {step:.2} ms   extract {extract:.2} ms"
    );
    let scale = (2.0 * stage.scale_factor()).round();
    let text = Text::new(&line, Vec2::splat(6.0 * scale)).with_scale(scale).on_screen();
    let panel = text.size() + 12.0 * scale;
    stage.draw_region(
        &Region::solid(Rect::new(0.0, 0.0, panel.x, panel.y), Color::BLACK.with_alpha(0.6))
            .on_screen(),
    );
    stage.draw_text(&text);
}
