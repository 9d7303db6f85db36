//! What an emitter is, as plain data.

use std::ops::RangeInclusive;

use glam::Vec2;
use serde::{Deserialize, Serialize};
use tempora_core::{Color, Ease, FrameId, Group, Name, Time, secs};

use crate::Blend;

/// Describes an emitter. Start from [`EmitterDef::new`] and set the fields that matter.
///
/// Distances are pixels, angles are radians clockwise from the x axis, and rates are per second.
/// It is checked when given to [`Particles::add`](crate::Particles::add) or
/// [`EmitterControl::set_def`](crate::EmitterControl::set_def). Many emitters can share one
/// through an `Arc`.
///
/// ```
/// use tempora_core::{Color, FrameId, ms};
/// use tempora_sprite::{Burst, EmitterDef, MarkerBurst};
///
/// let mut dust = EmitterDef::new([FrameId(0)]);
/// dust.lifetime = (ms(200)..=ms(400)).into();
/// dust.speed = (20.0..=60.0).into();
/// dust.end_color = Some(Color::WHITE.with_alpha(0.0));
/// dust.on_marker.push(MarkerBurst::new("footstep", Burst::new(6)));
/// assert!(dust.check().is_ok());
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct EmitterDef {
    /// The pictures of the particles: at least one. Frames of one page share a draw call.
    pub frames: Vec<FrameId>,
    /// Frames a second, cycling from the first. At 0, the default, each particle keeps one frame
    /// picked at random.
    pub fps: f64,
    /// The most particles alive at once, from 1 to [`MAX_CAPACITY`](Self::MAX_CAPACITY). 256 by
    /// default.
    pub capacity: u32,
    /// Births a second while playing, to the nearest millionth. At 0, the default, only bursts
    /// bear particles.
    pub rate: f64,
    /// Where particles start, around `offset`. A point by default.
    pub shape: EmitterShape,
    /// The centre of the shape, relative to the entity.
    pub offset: Vec2,
    /// The way that particles head, relative to the entity. 0, to the right, by default.
    pub direction: f32,
    /// The width of the fan around `direction`: 0, the default, is a line, and τ is all round.
    pub spread: f32,
    /// How long a particle lives: over zero, and at most a day. A second by default.
    pub lifetime: Between<Time>,
    /// The speed at birth. 0 by default.
    pub speed: Between<f32>,
    /// The width of the untrimmed frame at birth; the height keeps its proportion. 8 by default.
    pub start_size: Between<f32>,
    /// The width at death. With `None`, the default, a particle keeps its size.
    pub end_size: Option<Between<f32>>,
    /// How the size goes from start to end.
    pub size_ease: Ease,
    /// Multiplies the size. Each stop is a share of life, after `size_ease`, and the factor there.
    /// Shares run from 0 to 1 and never fall. Empty by default.
    pub size_curve: Vec<(f32, f32)>,
    /// The angle at birth. 0 by default.
    pub rotation: Between<f32>,
    /// Radians a second. 0 by default.
    pub spin: Between<f32>,
    /// The tint at birth. White by default.
    pub start_color: Color,
    /// The tint at death, mixed in sRGB. With `None`, the default, a particle keeps its tint.
    pub end_color: Option<Color>,
    /// How the tint goes from start to end.
    pub color_ease: Ease,
    /// Multiplies the tint. Each stop is a share of life, after `color_ease`, and the colour there.
    /// Shares run from 0 to 1 and never fall. Empty by default.
    pub color_gradient: Vec<(f32, Color)>,
    /// Pixels a second squared, along the axes of `space`.
    pub acceleration: Vec2,
    /// How fast velocity decays: after *t* seconds, *e*<sup>−drag × *t*</sup> of it is left.
    pub drag: f32,
    /// Whether particles stay behind, the default, or follow the entity.
    pub space: ParticleSpace,
    /// Whether the emitter is mirrored along with its entity's flipped sprite. Off by default.
    pub flip_with_sprite: bool,
    /// Where the particles are drawn among sprites. 0 by default.
    pub depth: f32,
    /// How the particles are blended.
    pub blend: Blend,
    /// Whether the particles are joined into a band, as wide as their sizes. Off by default.
    pub ribbon: bool,
    /// Whether its particles [finish](crate::detach_emitters) after their entity dies. Off by
    /// default.
    pub linger: bool,
    /// A hidden emitter runs as usual, and is not drawn. Visible by default.
    pub visible: bool,
    /// A disabled emitter stands still, ignores bursts and is not drawn. Enabled by default.
    pub enabled: bool,
    /// Whether the emitter plays as soon as it is added. On by default.
    pub autoplay: bool,
    /// How long the emitter has already run when it is added or restarted.
    pub prewarm: Time,
    /// With `None`, the default, the seed comes from the entity and the emitter's name.
    pub seed: Option<u64>,
    /// The clock that the emitter follows.
    pub group: Group,
    /// Bursts set off by the markers of the entity's animator.
    pub on_marker: Vec<MarkerBurst>,
}

impl EmitterDef {
    /// The largest `capacity`.
    pub const MAX_CAPACITY: u32 = 1 << 24;
    /// The most stops in a `size_curve` or a `color_gradient`.
    pub const MAX_STOPS: usize = 32;

    /// An emitter of `frames`, with every other field at its default.
    pub fn new(frames: impl IntoIterator<Item = FrameId>) -> Self {
        Self {
            frames: frames.into_iter().collect(),
            fps: 0.0,
            capacity: 256,
            rate: 0.0,
            shape: EmitterShape::Point,
            offset: Vec2::ZERO,
            direction: 0.0,
            spread: 0.0,
            lifetime: secs(1.0).into(),
            speed: 0.0.into(),
            start_size: 8.0.into(),
            end_size: None,
            size_ease: Ease::Linear,
            size_curve: Vec::new(),
            rotation: 0.0.into(),
            spin: 0.0.into(),
            start_color: Color::WHITE,
            end_color: None,
            color_ease: Ease::Linear,
            color_gradient: Vec::new(),
            acceleration: Vec2::ZERO,
            drag: 0.0,
            space: ParticleSpace::World,
            flip_with_sprite: false,
            depth: 0.0,
            blend: Blend::default(),
            ribbon: false,
            linger: false,
            visible: true,
            enabled: true,
            autoplay: true,
            prewarm: Time::ZERO,
            seed: None,
            group: Group::DEFAULT,
            on_marker: Vec::new(),
        }
    }
}

/// A range from which each particle draws evenly. Made from `min..=max`, or from one value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Between<T> {
    /// The least value.
    pub min: T,
    /// The greatest value.
    pub max: T,
}

impl<T: Copy> From<T> for Between<T> {
    fn from(value: T) -> Self {
        Self { min: value, max: value }
    }
}

impl<T> From<RangeInclusive<T>> for Between<T> {
    fn from(range: RangeInclusive<T>) -> Self {
        let (min, max) = range.into_inner();
        Self { min, max }
    }
}

/// The area over which particles start, evenly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum EmitterShape {
    /// The centre itself.
    #[default]
    Point,
    /// A disc.
    Circle {
        /// In pixels.
        radius: f32,
    },
    /// A rectangle along the entity's axes.
    Box {
        /// The full width and height.
        size: Vec2,
    },
    /// A slice of a disc that points along the direction. Particles head away from its tip.
    Cone {
        /// The length of the slice. At 0, all particles start at the tip.
        radius: f32,
        /// The full width of the slice, in radians.
        angle: f32,
    },
}

/// What a particle's position is measured from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ParticleSpace {
    /// The world: a particle takes the entity's transform at birth, and is then left behind.
    #[default]
    World,
    /// The entity: particles move, turn and scale with it.
    Local,
}

/// Particles born all at once. A bare count converts into one.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Burst {
    /// How many. Those that do not fit in the pool are dropped.
    pub count: u32,
    /// Stands in for the emitter's `offset`.
    pub position: Option<Vec2>,
    /// Stands in for the emitter's `direction`.
    pub direction: Option<f32>,
}

impl Burst {
    /// A burst of `count` particles, placed and aimed like the emitter's others.
    pub const fn new(count: u32) -> Self {
        Self { count, position: None, direction: None }
    }

    /// Centres the burst on `position`, relative to the entity.
    #[must_use]
    pub const fn at(self, position: Vec2) -> Self {
        Self { position: Some(position), ..self }
    }

    /// Aims the burst along `direction`, in radians relative to the entity.
    #[must_use]
    pub const fn towards(self, direction: f32) -> Self {
        Self { direction: Some(direction), ..self }
    }
}

impl From<u32> for Burst {
    fn from(count: u32) -> Self {
        Self::new(count)
    }
}

/// Ties a clip's marker to a burst, which is born at the marker's exact time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MarkerBurst {
    /// The marker's name, in any clip that the entity plays.
    pub marker: Name,
    /// What the marker sets off.
    pub burst: Burst,
}

impl MarkerBurst {
    /// Sets off `burst` each time that `marker` fires.
    pub fn new(marker: impl Into<Name>, burst: impl Into<Burst>) -> Self {
        Self { marker: marker.into(), burst: burst.into() }
    }
}
