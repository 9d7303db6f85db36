//! Sprites, animators, particles, parallax and draw lists for hecs, with no GPU.
//!
//! [`Sheets`] hold the pictures. An entity with a [`Sprite`] shows one at its [`Transform`], and a
//! [`DrawList`] gathers what a [`Camera`] sees as plain [`Instance`]s that any renderer can draw.

mod animator;
mod components;
#[doc(hidden)]
pub mod internal;
mod interpolation;
mod labels;
mod masks;
mod parallax;
mod particles;
mod rect;
mod render;
mod row_entities;
mod sheets;

pub use animator::{AnimatorControl, AnimatorEvent, Animators, IdOrName};
pub use components::audience::{CameraMask, ScreenSpace};
pub use components::camera::{Camera, CameraView};
pub use components::effects::{Dissolve, Flash, Outline};
pub use components::fields::built_in_fields;
pub use components::hierarchy::{
    HierarchyError, Inherit, Parent, despawn_tree, despawn_trees, set_parent, world_transform,
};
pub use components::nine_slice::NineSlice;
pub use components::socket::{Socket, follow_sockets};
pub use components::sprite::{Blend, CrossFade, SolidFade, Sprite};
pub use components::transform::Transform;
pub use components::visual_offset::VisualOffset;
pub use components::world_slice::{WorldSlice, world_slice};
pub use interpolation::{Interpolated, Interpolator};
pub use labels::{Align, FontDef, FontId, Glyph, Label};
pub use parallax::{
    AxisPlacement, AxisView, LayerContent, LayerControl, LayerDef, LayerError, LayerSet, Parallax,
    ParallaxAxis, ParallaxLayer,
};
pub use particles::{
    Between, Burst, Emitter, EmitterControl, EmitterDef, EmitterError, EmitterShape, Emitters,
    MarkerBurst, Particle, ParticleSpace, Particles, detach_emitters,
};
pub use rect::{PixelRect, Rect};
pub use render::cpu::{CpuRenderError, CpuRenderer};
pub use render::extract::tree_bounds;
pub use render::list::{
    Batch, DrawCall, DrawList, DrawStats, Instance, Region, TriangleBatch, Triangles, Vertex,
};
pub use render::order::{DrawOrder, bring_to_front};
pub use render::text::Text;
pub use sheets::{
    Filter, Frame, Grid, Image, ImageError, Rotation, Sheet, SheetDef, SheetError, SheetId, Sheets,
    SliceDef, Texture, TextureId,
};
