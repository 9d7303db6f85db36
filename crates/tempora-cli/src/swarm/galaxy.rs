//! A spiral galaxy of sprites. The example `swarm` is built from this file too.

use std::f32::consts::TAU;

use tempora::assets::InstalledSheet;
use tempora::prelude::*;
use tempora::window::{BoxError, Stage};
use tempora::{ClipId, ColorSpace, Looping, Path, math};

type Result<T> = std::result::Result<T, BoxError>;

/// The part of the world that the window shows at first.
pub(super) const VIEW: Vec2 = vec2(1280.0, 720.0);
pub(super) const BACKGROUND: Color = Color::hex(0x12101f);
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

/// A clip, and the scale that makes its first frame one pixel across.
type Role = (ClipId, f32);

/// Adds `entities` sprites, each playing one of `clips`.
pub(super) fn spawn(stage: &mut Stage, clips: &[ClipId], entities: u32) -> Result<()> {
    let role = |&id| {
        let clip = stage.animations.clips().get(id)?;
        let frame = stage.sheets.frame(clip.pose_at(Time::ZERO).frame)?;
        Some((id, frame.size().max_element().max(1.0).recip()))
    };
    let cast = clips.iter().map(role).collect::<Option<Vec<_>>>().ok_or("a clip has no frame")?;
    let arms = (0..ARMS).map(arm).collect::<Result<Vec<_>>>()?;
    let size = sprite_size(entities);
    (0..entities).try_for_each(|index| {
        spawn_member(stage, &cast, &arms, size, &mut Rng::keyed(7, index.into()))
    })
}

pub(super) fn built_in_clips(art: &InstalledSheet) -> Result<Vec<ClipId>> {
    let names = CAST.into_iter().flat_map(|(name, count)| std::iter::repeat_n(name, count));
    names.map(|name| Ok(art.clip(name)?)).collect()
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
    let &(clip, unit_scale) = rng.pick(cast).ok_or("the sheet has no clips")?;
    let radius = rng.unit().sqrt() * rng.between(0.55, 1.0);
    // Most keep close to an arm, and a few stray far between them.
    let stray = rng.between(-1.0, 1.0) * rng.unit() * rng.unit();
    let angle = TAU * (rng.below(ARMS) as f32 + 0.6 * stray) / ARMS as f32;
    let (from, to) = (on_spiral(angle, radius), on_spiral(angle, radius + rng.between(0.02, 0.07)));

    // A few are near enough to make out, and the far ones are dim.
    let nearness = 1.0 / (1.0 + 40.0 * rng.unit().sqrt());
    let size = (usual_size * (0.7 + 12.0 * nearness)).min(96.0);
    let light = (0.35 + 7.0 * nearness).min(1.0);
    let tint = BACKGROUND.mix(gradient(radius), light, ColorSpace::Srgb);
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
            let (arm, duration) = (rng.pick(arms).ok_or("the galaxy has no arms")?, duration * 10);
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
