//! A shift that is seen, and that the game never reads.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::{Camera, Transform};

/// Moves, turns and scales an entity as it is drawn, and leaves its [`Transform`] or [`Camera`] be.
///
/// Shake and punch this, and nothing leaks into code that reads those and writes them back. The
/// sprites of its descendants move with it. World transforms, slices and particles do not.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct VisualOffset {
    /// Added to the position.
    pub position: Vec2,
    /// Added to the rotation, in radians.
    pub rotation: f32,
    /// Multiplies the scale. Its x multiplies a camera's zoom.
    pub scale: Vec2,
}

impl VisualOffset {
    /// No offset.
    pub const NONE: Self = Self { position: Vec2::ZERO, rotation: 0.0, scale: Vec2::ONE };

    /// The camera to draw with. A stage and a scene apply this to their own cameras.
    pub fn apply_to_camera(&self, camera: Camera) -> Camera {
        camera
            .with_position(camera.position + self.position)
            .with_rotation(camera.rotation + self.rotation)
            .with_zoom(camera.zoom * self.scale.x)
    }

    #[inline]
    pub(crate) fn apply_to(&self, transform: &Transform) -> Transform {
        Transform {
            position: transform.position + self.position,
            rotation: transform.rotation + self.rotation,
            scale: transform.scale * self.scale,
        }
    }
}

impl Default for VisualOffset {
    fn default() -> Self {
        Self::NONE
    }
}
