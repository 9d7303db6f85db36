//! Entities as files describe them.

use glam::Vec2;
use serde::{Deserialize, Serialize};
use tempora_core::{Color, Name};
use tempora_sprite::{Align, Blend};
use tempora_state::Looping;

use super::record::record;
use super::{ColorDoc, LayerDoc, Named, PlaybackDoc, RawRon, Scale, TweenDoc, Value, Vary};

record! {
    /// An entity, or with `copies` any number of them.
    pub struct EntityDoc {
        /// What parents, timelines and the host know it by. No two entries share one.
        name: Option<Name> = None,
        /// The entry that it is placed relative to. Each copy of that gets its own children.
        parent: Option<Name> = None,
        /// The slice of its parent's frames that it follows, in place of having a `position`.
        socket: Option<Name> = None,
        /// What it takes from its parent's sprite.
        inherit: Vec<InheritDoc> = Vec::new(),
        /// How many there are, and how they are laid out.
        copies: CopiesDoc = CopiesDoc::ONE,
        /// In pixels, with y pointing down.
        position: Vary<Vec2> = Vary::One(Vec2::ZERO),
        /// In degrees, clockwise.
        rotation: Vary<f32> = Vary::One(0.0),
        /// Along its own axes.
        scale: Vary<Scale> = Vary::One(Scale::Uniform(1.0)),
        /// The clock that all of it follows. Its parent's by default.
        group: Option<Name> = None,
        /// The channels, from 0 to 31, of the cameras that draw it. Its parent's by default.
        mask: Option<Vec<u32>> = None,
        /// Whether it and its descendants are placed in the view, and not in the world.
        screen_space: bool = false,
        /// Its picture.
        sprite: Option<SpriteDoc> = None,
        /// Text that its sprite shows in place of a frame. It gets a plain sprite if it has none.
        label: Option<LabelDoc> = None,
        /// What plays clips on its sprite. It gets a plain sprite if it has none.
        animator: Option<AnimatorDoc> = None,
        /// Makes it a camera, centred on its place.
        camera: Option<CameraDoc> = None,
        /// Makes it a parallax layer.
        layer: Option<LayerDoc> = None,
        /// The names of its emitters.
        emitters: Vec<Name> = Vec::new(),
        /// The tweens that start on it.
        tweens: Vec<TweenDoc> = Vec::new(),
        /// The timelines that start on it. It is the target of their steps that name none.
        play: Vec<PlaybackDoc> = Vec::new(),
        /// The host's own components, by the names that it registered.
        components: Named<RawRon> = Named::new(),
    }
}

record! {
    /// How many entities one entry stands for.
    pub struct CopiesDoc or just count {
        /// How many, for each copy of the parent.
        count: u32,
        /// From one column to the next, and from one row to the next.
        spacing: Vec2 = Vec2::ZERO,
        /// How many are in a row. All of them by default.
        columns: Option<u32> = None,
        /// Decides what varies. By default it comes from the entry's name, or else its index.
        seed: Option<u64> = None,
    }
}

/// Something that an entity takes from its parent. See [`Inherit`](tempora_sprite::Inherit).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum InheritDoc {
    /// All of the others.
    All,
    /// The alpha.
    Alpha,
    /// The red, green and blue.
    Tint,
    /// Being hidden.
    Visibility,
    /// The flips.
    Flip,
    /// The place in the order of drawing.
    Order,
}

impl CopiesDoc {
    /// A single entity.
    pub const ONE: Self = Self { count: 1, spacing: Vec2::ZERO, columns: None, seed: None };
}

record! {
    /// A picture. It needs a `frame`, a `text`, a label or an animator.
    pub struct SpriteDoc or just frame {
        /// The frame to show.
        frame: Option<Vary<Name>> = None,
        /// Text that is made into a frame, in the built-in font. A [label](EntityDoc::label) does more.
        text: Option<Name> = None,
        /// Multiplies its colour.
        tint: Vary<ColorDoc> = Vary::One(ColorDoc(Color::WHITE)),
        /// The size that it is stretched to. The frame's by default.
        size: Option<Vec2> = None,
        /// From 0 to 1 of its size. The frame's by default.
        pivot: Option<Vec2> = None,
        /// Lower depths are drawn first.
        depth: Vary<f32> = Vary::One(0.0),
        /// How it combines with what is behind it.
        blend: Blend = Blend::Alpha,
        /// Mirrors left and right.
        flip_x: Vary<bool> = Vary::One(false),
        /// Mirrors top and bottom.
        flip_y: Vary<bool> = Vary::One(false),
        /// Whether it is drawn.
        visible: bool = true,
        /// The slice of its frame to draw, with only the centre stretched.
        nine_slice: Option<Name> = None,
        /// Mixes it towards one colour.
        flash: Option<FlashDoc> = None,
        /// A line round its shape.
        outline: Option<OutlineDoc> = None,
        /// The share of its texels that are gone, from 0 to 1.
        dissolve: Option<f32> = None,
    }
}

record! {
    /// See [`Label`](tempora_sprite::Label).
    pub struct LabelDoc or just text {
        /// What it says.
        text: Name,
        /// The sheet that is its font. The built-in font by default.
        font: Option<Name> = None,
        /// Where each line lies in its box.
        align: Align = Align::Left,
        /// The width in pixels that its lines are broken to fit.
        wrap: Option<f32> = None,
        /// How many characters are drawn. All of them by default.
        shown: Option<u32> = None,
    }
}

record! {
    /// See [`Flash`](tempora_sprite::Flash).
    pub struct FlashDoc {
        /// The colour to mix towards.
        color: ColorDoc = ColorDoc(Color::WHITE),
        /// From 0, the sprite as it is, to 1, its silhouette.
        amount: f32 = 0.0,
    }
}

record! {
    /// See [`Outline`](tempora_sprite::Outline).
    pub struct OutlineDoc {
        /// The line's colour.
        color: ColorDoc = ColorDoc(Color::WHITE),
        /// In texels of the frame.
        width: f32 = 1.0,
    }
}

record! {
    /// Plays a `clip` or runs a `machine`. With neither, it waits to be given a clip.
    pub struct AnimatorDoc or just clip {
        /// The clip to begin with.
        clip: Option<Vary<Name>> = None,
        /// The state machine that chooses its clips.
        machine: Option<Name> = None,
        /// The sheet in which the names of its clips are looked up first.
        clip_set: Option<Name> = None,
        /// The machine's parameters at the start. `true` sets a trigger.
        params: Named<Vary<Value>> = Named::new(),
        /// How fast it plays.
        speed: Vary<f64> = Vary::One(1.0),
        /// How far through the clip's cycle it begins, from 0 to 1.
        phase: Vary<f64> = Vary::One(0.0),
        /// Its say in how often clips play.
        looping: Looping = Looping::Clip,
        /// With `false`, it begins paused.
        playing: bool = true,
        /// With `false`, it stands and leaves its sprite alone.
        enabled: bool = true,
        /// Whether it reports each frame that it enters.
        frame_events: bool = false,
        /// Whether its cross-fades stay opaque.
        solid_fade: bool = false,
    }
}

record! {
    /// A window on the scene.
    pub struct CameraDoc {
        /// Pixels of the view per world pixel.
        zoom: f32 = 1.0,
        /// In degrees, clockwise. It does not turn with its entity.
        rotation: f32 = 0.0,
        /// The x, y, width and height of the part of the view that it draws on. All by default.
        viewport: Option<[u32; 4]> = None,
        /// Whether it keeps texels square and still.
        pixel_perfect: bool = false,
        /// The channels that it draws, from 0 to 31.
        mask: Vec<u32> = vec![0],
    }
}
