//! `tempora swarm`: a crowd of sprites, each with a clip and two tweens of some kind.

use std::f32::consts::TAU;
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::value_parser;
use tempora::assets::{Disk, InstalledSheet, Loader, MemoryFiles};
use tempora::prelude::*;
use tempora::window::{Key, Options, Stage};
use tempora::{ClipId, ColorSpace, Looping, Path, Rect, Region, math};

use crate::complain;
use crate::output::{FilesRead, spare_atlas_pages};

/// The part of the world that the window shows at first.
const VIEW: Vec2 = vec2(1280.0, 720.0);
const ARMS: u64 = 3;
/// The colours of the swarm, from its core to its rim.
const GRADIENT: [u32; 5] = [0xfff3d0, 0xffb35c, 0xff6fa5, 0x9a7bff, 0x4fc3ff];
/// The clips of the built-in art that the swarm uses, with how common each is.
const CAST: [(&str, usize); 8] = [
    ("idle", 2),
    ("walk", 4),
    ("jump", 2),
    ("attack", 2),
    ("star", 2),
    ("coin", 1),
    ("heart", 1),
    ("spark", 2),
];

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
    #[arg(long, value_name = "FILE.png")]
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
    stage.background = Color::hex(0x12101f);
    let mut loader = Loader::new(Disk);
    let cast = load_cast(&mut stage, &mut loader, args.sheet.as_ref())?;

    let mut options = Options::new("Tempora swarm");
    (options.frames, options.out, options.cpu) = (args.frames, args.out.clone(), args.cpu);
    options.headless = args.out.is_some() || args.cpu;
    // Whether a window will open is not known yet, so the picture that has no `--out` counts too.
    FilesRead::of(&loader).spare(&options.picture_path())?;
    if !args.force {
        spare_atlas_pages([options.picture_path()], args.sheet.as_deref())?;
    }

    let size = sprite_size(args.entities);
    let arms = (0..ARMS).map(arm).collect::<Result<Vec<_>>>()?;
    for index in 0..args.entities {
        spawn_member(&mut stage, &cast, &arms, size, &mut Rng::keyed(7, index.into()))?;
    }
    let mut viewer = Viewer { zoom: 1.0, paused: false };
    let report = stage.run(options, |stage| {
        viewer.follow_input(stage);
        draw_readout(stage, args.entities);
        Ok(())
    })?;
    Ok(writeln!(out, "{report}")?)
}

/// A clip, and the scale that makes its first frame one pixel across.
type Role = (ClipId, f32);

fn load_cast(stage: &mut Stage, loader: &mut Loader, file: Option<&PathBuf>) -> Result<Vec<Role>> {
    let sheet = match file {
        Some(file) => loader.sheet(file)?,
        None => {
            let art = MemoryFiles::new()
                .with("sprites.json", &include_bytes!("../art/sprites.json")[..])
                .with("sprites.png", &include_bytes!("../art/sprites.png")[..]);
            Loader::new(art).sheet("sprites.json")?
        }
    };
    let art = sheet.install(&mut stage.sheets, stage.animations.clips_mut(), "")?;
    sheet.warnings.iter().for_each(|warning| complain("warning", warning));
    let clips =
        if file.is_some() { clips_of(&art, &mut stage.animations)? } else { built_in_cast(&art)? };
    let role = |id| {
        let clip = stage.animations.clips().get(id)?;
        let frame = stage.sheets.frame(clip.pose_at(Time::ZERO).frame)?;
        Some((id, frame.size().max_element().max(1.0).recip()))
    };
    clips.into_iter().map(|id| role(id).context("a clip has no frame")).collect()
}

fn built_in_cast(art: &InstalledSheet) -> Result<Vec<ClipId>> {
    let names = CAST.into_iter().flat_map(|(name, count)| std::iter::repeat_n(name, count));
    names.map(|name| Ok(art.clip(name)?)).collect()
}

/// A sheet's clips or, if it has none, one clip of all its frames.
fn clips_of(art: &InstalledSheet, anim: &mut Animations) -> Result<Vec<ClipId>> {
    if art.clips().len() > 0 {
        return Ok(art.clips().map(|(_, clip)| clip).collect());
    }
    Ok(vec![anim.add_clip(ClipDef::new("all frames", art.frames().map(|(_, frame)| frame)))?])
}

/// The usual width of a sprite, in pixels: a small swarm has large ones.
fn sprite_size(entities: u32) -> f32 {
    (1500.0 / (entities as f32).sqrt()).clamp(3.0, 64.0)
}

/// The point of the galaxy at `radius`, on the spiral that leaves its core at `angle`.
fn on_spiral(angle: f32, radius: f32) -> Vec2 {
    let (sin, cos) = math::sin_cos(angle + 6.0 * radius);
    vec2(cos, sin) * radius * VIEW * 0.62
}

/// The path along the outer edge of one arm, from the core to the rim.
fn arm(index: u64) -> Result<Path> {
    let angle = TAU * (index as f32 + 0.45) / ARMS as f32;
    let points = Vec::from_iter((1..=12).map(|step| on_spiral(angle, step as f32 / 12.0)));
    Ok(Path::catmull_rom(&points)?)
}

/// Adds one sprite to a spiral galaxy.
fn spawn_member(
    stage: &mut Stage,
    cast: &[Role],
    arms: &[Path],
    usual_size: f32,
    rng: &mut Rng,
) -> Result<()> {
    let &(clip, unit_scale) = rng.pick(cast).context("the sheet has no clips")?;
    let radius = rng.unit().sqrt() * rng.between(0.55, 1.0);
    // Most keep close to an arm, and a few stray far between them.
    let stray = rng.between(-1.0, 1.0) * rng.unit() * rng.unit();
    let angle = TAU * (rng.below(ARMS) as f32 + 0.6 * stray) / ARMS as f32;
    let (from, to) = (on_spiral(angle, radius), on_spiral(angle, radius + rng.between(0.02, 0.07)));

    // A few are near enough to make out, and the far ones are dim.
    let nearness = 1.0 / (1.0 + 40.0 * rng.unit().sqrt());
    let size = (usual_size * (0.7 + 12.0 * nearness)).min(96.0);
    let light = (0.35 + 7.0 * nearness).min(1.0);
    let tint = stage.background.mix(gradient(radius), light, ColorSpace::Srgb);
    let sprite = Sprite::new(FrameId(0))
        .with_tint(tint)
        .with_depth(nearness)
        .with_flips(to.x < from.x, false);
    let animator = Animator::new(clip).with_looping(Looping::Always).with_random_phase(rng);
    let entity = stage.world.spawn((
        Transform::at(from).with_scale(Vec2::splat(size * unit_scale)),
        sprite,
        animator,
    ));

    for tween in motions(entity, [from, to], arms, rng)? {
        let endless = tween.forever().offset(secs(rng.between(0.0, 60.0).into()));
        stage.animations.start(&mut stage.world, endless)?;
    }
    Ok(())
}

/// Two tweens for a sprite whose place is between `from` and `to`. Most rock as they sway, spring,
/// go round keyframes or tremble. A few run along an arm.
fn motions(
    entity: Entity,
    [from, to]: [Vec2; 2],
    arms: &[Path],
    rng: &mut Rng,
) -> Result<[Tween; 2]> {
    let (position, lean) = (Transform::POSITION, rng.between(0.05, 0.3));
    let timing = |rng: &mut Rng| {
        (secs(rng.between(0.8, 2.8).into()), rng.pick(&Ease::ALL).copied().unwrap_or_default())
    };
    let (duration, ease) = timing(rng);
    let rock = Tween::from_to(entity, Transform::ROTATION, -lean, lean, duration).ease(ease).yoyo();
    let (duration, ease) = timing(rng);
    let travel = match rng.below(20) {
        0 => {
            let (arm, duration) =
                (rng.pick(arms).context("the galaxy has no arms")?, duration * 10);
            let run = Tween::along(entity, position, arm, duration).facing(Transform::ROTATION);
            return Ok([
                run,
                Tween::shake(entity, position, vec2(14.0, 14.0), duration).frequency(0.5),
            ]);
        }
        1..=4 => Tween::spring(entity, position, to, Spring::with_bounce(ms(700), 0.5)?).yoyo(),
        5..=8 => {
            let corners = [to, from.midpoint(to) + (to - from).perp() / 3.0, from];
            let keys = corners.map(|corner| Keyframe::new(corner, duration).ease(ease));
            Tween::keyframes(entity, position, keys)
        }
        9..=10 => Tween::shake(entity, position, vec2(4.0, 4.0), duration),
        _ => Tween::to(entity, position, to, duration).ease(ease).yoyo(),
    };
    Ok([travel, rock])
}

fn gradient(share: f32) -> Color {
    let place = share.clamp(0.0, 0.999) * (GRADIENT.len() - 1) as f32;
    let [from, to] = [0, 1].map(|next| Color::hex(GRADIENT[place as usize + next]));
    from.mix(to, place.fract(), ColorSpace::Oklab)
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
