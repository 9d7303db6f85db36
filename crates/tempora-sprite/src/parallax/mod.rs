//! Parallax: layers that pass a camera slower or faster than the world does.
//!
//! A [`LayerDef`] describes a layer, the [`Parallax`] engine makes it a [`ParallaxLayer`]
//! component, and a [`LayerControl`] changes that. A step only moves each layer's own time on.
//! Where a layer is drawn depends on the camera, so [`source`] works that out at extraction, for
//! each camera anew, with the arithmetic of [`axis`].

mod axis;
mod control;
mod def;
mod engine;
mod interpolation;
mod layer;
mod source;

pub use axis::{AxisPlacement, AxisView, ParallaxAxis};
pub use control::LayerControl;
pub use def::{LayerContent, LayerDef, LayerError, LayerSet};
pub use engine::Parallax;
pub(crate) use interpolation::LayerTrack;
pub use layer::ParallaxLayer;
pub(crate) use source::LayerSource;
