//! Sprites, animators, particles, parallax and draw lists for hecs, with no GPU.
//!
//! [`Sheets`] hold the pictures. An entity with a [`Sprite`] shows one at its [`Transform`], and a
//! [`DrawList`] gathers what a [`Camera`] sees as plain [`Instance`]s that any renderer can draw.

mod animator;
mod camera;
mod draw;
mod extract;
mod fields;
mod font;
mod hierarchy;
mod image;
mod order;
mod parallax;
mod particles;
mod raster;
mod rect;
mod saved;
mod sheets;
mod sprite;
mod transform;

pub use animator::{AnimatorControl, AnimatorEvent, Animators, IdOrName};
pub use camera::{Camera, CameraView};
pub use draw::{Batch, DrawList, DrawStats, Instance, Region, Text};
pub use extract::tree_bounds;
pub use fields::built_in_fields;
pub use hierarchy::{
    HierarchyError, Parent, despawn_tree, despawn_trees, set_parent, world_transform,
};
pub use image::{Image, ImageError};
pub use order::{DrawOrder, bring_to_front};
pub use parallax::{
    AxisPlacement, AxisView, LayerContent, LayerControl, LayerDef, LayerError, LayerSet, Parallax,
    ParallaxAxis, ParallaxLayer,
};
pub use particles::{
    Between, Burst, Emitter, EmitterControl, EmitterDef, EmitterError, EmitterShape, Emitters,
    MarkerBurst, Particle, ParticleSpace, Particles,
};
pub use raster::{CpuRenderError, CpuRenderer};
pub use rect::{PixelRect, Rect};
#[doc(hidden)]
pub use saved::{LoadedSprites, SavedSheets, SavedSprites, SpriteEngines, SpriteSnapshot};
pub use sheets::{
    Filter, Frame, Grid, Rotation, Sheet, SheetDef, SheetError, SheetId, Sheets, Texture, TextureId,
};
pub use sprite::{Blend, CrossFade, Sprite};
pub use transform::Transform;
