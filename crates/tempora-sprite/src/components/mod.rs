//! The plain components that a host spawns and edits: where an entity is, and what it looks like.
//!
//! They are data with no engine of their own. Tweens write them through [`fields`], animators write
//! a sprite's frame, and [extraction](crate::render::extract) reads them. The components of
//! animators, emitters and parallax layers live with their engines.

pub(crate) mod audience;
pub(crate) mod camera;
pub(crate) mod draw_number;
pub(crate) mod effects;
pub(crate) mod fields;
pub(crate) mod hierarchy;
pub(crate) mod nine_slice;
pub(crate) mod pixel_grid;
pub(crate) mod socket;
pub(crate) mod sprite;
pub(crate) mod transform;
pub(crate) mod visual_offset;
pub(crate) mod world_slice;
