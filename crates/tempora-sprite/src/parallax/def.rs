//! What a parallax layer is, as plain data.

use std::fmt::Debug;

use glam::Vec2;
use hecs::Entity;
use serde::{Deserialize, Serialize};
use tempora_core::{Color, FrameId, Group, SpeedError, TimeError};

use crate::Blend;

/// Describes a parallax layer. Start from [`LayerDef::texture`] or [`LayerDef::tree`].
///
/// ```
/// use glam::vec2;
/// use tempora_core::FrameId;
/// use tempora_sprite::LayerDef;
///
/// let mut clouds = LayerDef::texture(FrameId(0), 0.2);
/// clouds.repeat_x = true;
/// clouds.drift = vec2(-6., 0.);
/// assert_eq!(clouds.factors(), vec2(0.2, 0.2));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LayerDef {
    /// What the layer shows.
    pub content: LayerContent,
    /// 0 is fixed to the screen, 1 moves with the world, and above 1 passes in front.
    pub factor: f32,
    /// The same for y. With `None`, the default, it is `factor`.
    pub factor_y: Option<f32>,
    /// Whether a texture is tiled without end along x. Off by default.
    pub repeat_x: bool,
    /// Whether a texture is tiled without end along y. Off by default.
    pub repeat_y: bool,
    /// Where a texture's top left corner, or a tree's origin, is in the world while the camera is
    /// at the origin. The position of the layer's entity is added to it.
    pub offset: Vec2,
    /// How fast the layer moves by itself, in pixels a second.
    pub drift: Vec2,
    /// Whether the layer is placed on whole screen pixels. With `None`, the default, it is for
    /// pixel-perfect cameras.
    pub snap: Option<bool>,
    /// Whether the layer is left out while it is outside the view. On by default.
    pub cull: bool,
    /// Which side of the scene the layer is on. Behind it by default.
    pub set: LayerSet,
    /// Within its set, lower depths are drawn first, and equal ones in the order added. 0 by
    /// default.
    pub depth: f32,
    /// How much a texture is enlarged along each axis. 1 by default.
    pub scale: Vec2,
    /// Multiplies a texture's colour. White by default.
    pub tint: Color,
    /// How a texture is blended.
    pub blend: Blend,
    /// Whether the layer is drawn. It drifts either way. On by default.
    pub visible: bool,
    /// The clock that the drift follows.
    pub group: Group,
}

/// What a parallax layer shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum LayerContent {
    /// A whole image or any frame of an atlas, tiled where it repeats.
    Texture(FrameId),
    /// The sprites of the layer's entity and its descendants, each with its own looks.
    Tree,
}

/// The two sets of layers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum LayerSet {
    /// Behind every sprite and particle of the scene, whatever their depths.
    #[default]
    Behind,
    /// In front of them all.
    InFront,
}

/// Why a layer could not be added, found or changed. Nothing has changed when one is returned.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum LayerError {
    /// The entity is not in the world.
    #[error("entity {0:?} does not exist")]
    NoEntity(Entity),
    /// The entity has no [`ParallaxLayer`](crate::ParallaxLayer).
    #[error("entity {0:?} is not a parallax layer")]
    NoLayer(Entity),
    /// A field of a [`LayerDef`] cannot be used.
    #[error("a layer's `{field}` must be {expected}, not {found}")]
    #[non_exhaustive]
    Field {
        /// The field's name.
        field: &'static str,
        /// What it may hold.
        expected: &'static str,
        /// What it held.
        found: String,
    },
    /// A time to seek to cannot be used.
    #[error(transparent)]
    Time(#[from] TimeError),
    /// A speed cannot be used.
    #[error(transparent)]
    Speed(#[from] SpeedError),
}

impl LayerDef {
    /// A layer that shows `frame` once, with every other field at its default.
    pub fn texture(frame: FrameId, factor: f32) -> Self {
        Self { content: LayerContent::Texture(frame), ..Self::tree(factor) }
    }

    /// A layer that shows the sprites below its entity, with every other field at its default.
    pub fn tree(factor: f32) -> Self {
        Self {
            content: LayerContent::Tree,
            factor,
            factor_y: None,
            repeat_x: false,
            repeat_y: false,
            offset: Vec2::ZERO,
            drift: Vec2::ZERO,
            snap: None,
            cull: true,
            set: LayerSet::Behind,
            depth: 0.0,
            scale: Vec2::ONE,
            tint: Color::WHITE,
            blend: Blend::default(),
            visible: true,
            group: Group::DEFAULT,
        }
    }

    /// The factors of both axes.
    pub fn factors(&self) -> Vec2 {
        Vec2::new(self.factor, self.factor_y.unwrap_or(self.factor))
    }

    /// Checks that a layer can be drawn with these values.
    ///
    /// # Errors
    /// [`LayerError::Field`], for the first field that is out of range.
    pub fn check(&self) -> Result<(), LayerError> {
        let check_field = |field, value: &dyn Debug, valid: bool, expected| match valid {
            true => Ok(()),
            false => Err(LayerError::Field { field, expected, found: format!("{value:?}") }),
        };
        let numbers =
            [("factor", self.factor), ("factor_y", self.factors().y), ("depth", self.depth)];
        for (field, value) in numbers {
            check_field(field, &value, value.is_finite(), "finite")?;
        }
        for (field, value) in [("offset", self.offset), ("drift", self.drift)] {
            check_field(field, &value, value.is_finite(), "finite")?;
        }
        for (field, repeats) in [("repeat_x", self.repeat_x), ("repeat_y", self.repeat_y)] {
            let valid = !repeats || self.content != LayerContent::Tree;
            check_field(field, &repeats, valid, "false for a tree of sprites")?;
        }
        let enlarges = self.scale.is_finite() && self.scale.min_element() > 0.0;
        check_field("scale", &self.scale, enlarges, "finite and over zero")?;
        check_field(
            "tint",
            &self.tint,
            self.tint.to_array().into_iter().all(f32::is_finite),
            "finite",
        )
    }
}
