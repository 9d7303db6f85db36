//! Where an entity is.

use glam::{Affine2, Mat2, Vec2, Vec2Swizzles, Vec4};
use serde::{Deserialize, Serialize};
use tempora_core::math;

/// The place of an entity, relative to its [`Parent`](crate::Parent) or else to the world.
///
/// It scales, then rotates, then moves. Units are pixels, and y points down.
///
/// ```
/// use glam::vec2;
/// use tempora_sprite::Transform;
///
/// let transform = Transform::at(vec2(100., 50.)).with_scale(vec2(2., 2.));
/// assert_eq!(transform.matrix().transform_point2(vec2(1., 1.)), vec2(102., 52.));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[repr(C)]
pub struct Transform {
    /// The position, in pixels.
    pub position: Vec2,
    /// The angle in radians, clockwise on screen.
    pub rotation: f32,
    /// The scale along the entity's own axes. A negative one mirrors.
    pub scale: Vec2,
}

impl Transform {
    /// At the origin, upright and unscaled.
    pub const IDENTITY: Self = Self::at(Vec2::ZERO);

    /// At `position`, upright and unscaled.
    pub const fn at(position: Vec2) -> Self {
        Self { position, rotation: 0.0, scale: Vec2::ONE }
    }

    /// Sets the angle, in radians.
    #[must_use]
    pub const fn with_rotation(self, rotation: f32) -> Self {
        Self { rotation, ..self }
    }

    /// Sets the scale.
    #[must_use]
    pub const fn with_scale(self, scale: Vec2) -> Self {
        Self { scale, ..self }
    }

    /// The matrix from the entity's own space to its parent's.
    #[inline]
    pub fn matrix(&self) -> Affine2 {
        self.turned_matrix(Self::turn_to(direction(self.rotation)))
    }

    /// The columns of the rotation that takes the x axis to the unit vector `right`.
    #[inline(always)]
    pub(crate) fn turn_to(right: Vec2) -> Vec4 {
        Vec4::new(right.x, right.y, -right.y, right.x)
    }

    /// As [`Self::matrix`], given the [columns](Self::turn_to) of the rotation.
    #[inline(always)]
    pub(crate) fn turned_matrix(&self, turn: Vec4) -> Affine2 {
        let axes = Mat2::from_cols_array(&(turn * self.scale.xxyy()).to_array());
        Affine2::from_mat2_translation(axes, self.position)
    }
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

/// The unit vector at `angle` radians from the x axis, with the same bits on every platform.
#[inline]
pub(crate) fn direction(angle: f32) -> Vec2 {
    if angle == 0.0 {
        return Vec2::X;
    }
    let (sin, cos) = math::sin_cos(angle);
    Vec2::new(cos, sin)
}
