//! Emitters and parallax layers as files describe them.

use glam::Vec2;
use serde::{Deserialize, Serialize};
use tempora_core::{Color, Name, Time, ms};
use tempora_sprite::{Blend, LayerSet, ParticleSpace};

use super::record::record;
use super::{ColorDoc, Scale, Vary};

record! {
    /// A particle emitter. See [`EmitterDef`](tempora_sprite::EmitterDef).
    pub struct EmitterDoc {
        /// The pictures of the particles.
        frames: Vec<Name> = Vec::new(),
        /// A clip whose frames come after `frames`. Its timing is not used.
        clip: Option<Name> = None,
        /// Frames a second. At 0, each particle keeps one frame picked at random.
        fps: f64 = 0.0,
        /// The most particles alive at once.
        capacity: u32 = 256,
        /// Births a second.
        rate: f64 = 0.0,
        /// Where particles start, around `offset`.
        shape: ShapeDoc = ShapeDoc::Point,
        /// The centre of the shape, relative to the entity.
        offset: Vec2 = Vec2::ZERO,
        /// The way that particles head, in degrees clockwise from the right.
        direction: f32 = 0.0,
        /// The width of the fan around `direction`, in degrees.
        spread: f32 = 0.0,
        /// How long a particle lives.
        lifetime: Vary<Time> = Vary::One(ms(1000)),
        /// The speed at birth.
        speed: Vary<f32> = Vary::One(0.0),
        /// The width at birth.
        start_size: Vary<f32> = Vary::One(8.0),
        /// The width at death, if it changes.
        end_size: Option<Vary<f32>> = None,
        /// How the size goes from start to end. Linear by default.
        size_ease: Option<Name> = None,
        /// Multiplies the size: shares of life, each with its factor.
        size_curve: Vec<(f32, f32)> = Vec::new(),
        /// The angle at birth, in degrees.
        rotation: Vary<f32> = Vary::One(0.0),
        /// Degrees a second.
        spin: Vary<f32> = Vary::One(0.0),
        /// The tint at birth.
        start_color: ColorDoc = ColorDoc(Color::WHITE),
        /// The tint at death, if it changes.
        end_color: Option<ColorDoc> = None,
        /// How the tint goes from start to end. Linear by default.
        color_ease: Option<Name> = None,
        /// Multiplies the tint: shares of life, each with its colour.
        color_gradient: Vec<(f32, ColorDoc)> = Vec::new(),
        /// Pixels a second squared.
        acceleration: Vec2 = Vec2::ZERO,
        /// How fast velocity decays, per second.
        drag: f32 = 0.0,
        /// Whether particles stay behind or follow the entity.
        space: ParticleSpace = ParticleSpace::World,
        /// Whether it is mirrored along with its entity's flipped sprite.
        flip_with_sprite: bool = false,
        /// Where the particles are drawn among sprites.
        depth: f32 = 0.0,
        /// How the particles are blended.
        blend: Blend = Blend::Alpha,
        /// Whether it is drawn.
        visible: bool = true,
        /// Whether the particles are joined into a band.
        ribbon: bool = false,
        /// Whether the particles finish after their entity dies.
        linger: bool = false,
        /// Whether it runs at all.
        enabled: bool = true,
        /// Whether it bears particles at its rate from the start.
        autoplay: bool = true,
        /// How long it has already run at the start.
        prewarm: Time = Time::ZERO,
        /// Gives every entity that has it the same particles.
        seed: Option<u64> = None,
        /// Bursts set off by the markers of the entity's animator.
        on_marker: Vec<BurstDoc> = Vec::new(),
    }
}

/// The area over which particles start.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub enum ShapeDoc {
    /// The centre itself.
    Point,
    /// A disc.
    Circle {
        /// In pixels.
        radius: f32,
    },
    /// A rectangle.
    Box {
        /// The full width and height.
        size: Vec2,
    },
    /// A slice of a disc, from whose tip particles head away.
    Cone {
        /// Its length.
        radius: f32,
        /// Its full width, in degrees.
        angle: f32,
    },
}

record! {
    /// Ties a marker to a burst.
    pub struct BurstDoc {
        /// The marker, in any clip that the entity plays.
        marker: Name,
        /// How many particles.
        count: u32,
        /// Stands in for the emitter's `offset`.
        position: Option<Vec2> = None,
        /// Stands in for the emitter's `direction`, in degrees.
        direction: Option<f32> = None,
    }
}

record! {
    /// A parallax layer, placed by its entity. See [`LayerDef`](tempora_sprite::LayerDef).
    pub struct LayerDoc {
        /// What it shows. With none, it shows the sprites of its entity and the descendants.
        frame: Option<Name> = None,
        /// 0 is fixed to the screen, 1 moves with the world, and above 1 passes in front.
        factor: f32,
        /// The same for y, if it differs.
        factor_y: Option<f32> = None,
        /// Whether the frame is tiled along x.
        repeat_x: bool = false,
        /// Whether the frame is tiled along y.
        repeat_y: bool = false,
        /// Where its top left corner is while the camera is at the origin.
        offset: Vec2 = Vec2::ZERO,
        /// How fast it moves by itself, in pixels a second.
        drift: Vec2 = Vec2::ZERO,
        /// Whether it is placed on whole screen pixels. By default, for pixel-perfect cameras.
        snap: Option<bool> = None,
        /// Whether it is left out while outside the view.
        cull: bool = true,
        /// Which side of the scene it is on.
        set: LayerSet = LayerSet::Behind,
        /// Its order within its set.
        depth: f32 = 0.0,
        /// How much the frame is enlarged.
        scale: Scale = Scale::Uniform(1.0),
        /// Multiplies the frame's colour.
        tint: ColorDoc = ColorDoc(Color::WHITE),
        /// How the frame is blended.
        blend: Blend = Blend::Alpha,
        /// Whether it is drawn.
        visible: bool = true,
    }
}
