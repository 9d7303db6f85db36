//! The fields of Tempora's own components that tweens can write.

use glam::{Vec2, Vec3};
use tempora_core::{Color, FrameId};
use tempora_tween::{Field, Mapping, Registry, field};

use crate::{Camera, Dissolve, Flash, Label, Outline, Sprite, Transform, VisualOffset};

macro_rules! fields {
    ($($component:ident { $($(#[$doc:meta])* $constant:ident: $value:ty = $($path:ident).+ as $name:literal;)* })*) => {
        $(
            /// Fields for tweens.
            impl $component {$(
                $(#[$doc])*
                #[doc = concat!("\n\nFiles call it `", $name, "`.")]
                pub const $constant: Field<$value> = field!($component, $($path).+, $name);
            )*}
        )*

        /// A registry that holds every field of this crate's components.
        pub fn built_in_fields() -> Registry {
            let mut registry = Registry::new();
            $($(registry.add_field($component::$constant);)*)*
            registry.add_field(Sprite::RGB);
            registry
        }
    };
}

fields! {
    Transform {
        /// The position, in pixels.
        POSITION: Vec2 = position as "position";
        /// The position's x alone.
        X: f32 = position.x as "x";
        /// The position's y alone.
        Y: f32 = position.y as "y";
        /// The rotation, in radians clockwise.
        ROTATION: f32 = rotation as "rotation";
        /// The scale on both axes.
        SCALE: Vec2 = scale as "scale";
        /// The scale's x alone.
        SCALE_X: f32 = scale.x as "scale_x";
        /// The scale's y alone.
        SCALE_Y: f32 = scale.y as "scale_y";
    }
    Sprite {
        /// The tint, its alpha included.
        TINT: Color = tint as "tint";
        /// The tint's alpha alone.
        ALPHA: f32 = tint.a as "alpha";
        /// The size in pixels. [`Sprite::AUTO`] is no size to start from: set one, or give the
        /// tween one.
        SIZE: Vec2 = size as "size";
        /// The depth.
        DEPTH: f32 = depth as "depth";
        /// The frame. A tween shows its last value only on completion, so aim one past a loop's
        /// end.
        FRAME: FrameId = frame as "frame";
    }
    VisualOffset {
        /// The shift, in pixels.
        POSITION: Vec2 = position as "visual_position";
        /// The turn, in radians clockwise.
        ROTATION: f32 = rotation as "visual_rotation";
        /// The factor on both axes.
        SCALE: Vec2 = scale as "visual_scale";
    }
    Flash {
        /// How far the sprite has gone towards the colour, from 0 to 1.
        AMOUNT: f32 = amount as "flash_amount";
        /// The colour.
        COLOR: Color = color as "flash_color";
    }
    Outline {
        /// The width, in texels.
        WIDTH: f32 = width as "outline_width";
        /// The colour.
        COLOR: Color = color as "outline_color";
    }
    Dissolve {
        /// The share of the texels that are gone, from 0 to 1.
        AMOUNT: f32 = amount as "dissolve_amount";
    }
    Label {
        /// How many characters are drawn. [`Label::ALL_CHARACTERS`] is no count to start from: set one, or give
        /// the tween one.
        SHOWN: u32 = shown as "shown";
    }
    Camera {
        /// The point of the world at the centre of the view.
        POSITION: Vec2 = position as "camera_position";
        /// The zoom.
        ZOOM: f32 = zoom as "camera_zoom";
        /// The camera's rotation, in radians clockwise.
        ROTATION: f32 = rotation as "camera_rotation";
    }
}

impl Sprite {
    /// The tint's red, green and blue alone, so that a flash leaves a fade of
    /// [`ALPHA`](Self::ALPHA) running. They mix in sRGB.
    ///
    /// Files call it `rgb`.
    pub const RGB: Field<Vec3> = field!(Self, tint via Rgb, "rgb");
}

/// Three of a colour's four channels, which no path reaches.
struct Rgb;

impl Mapping<Color> for Rgb {
    type Value = Vec3;
    const HAS_SAME_LAYOUT: bool = true;

    #[inline]
    fn get(color: &Color) -> Vec3 {
        Vec3::new(color.r, color.g, color.b)
    }

    #[inline]
    fn set(color: &mut Color, rgb: Vec3) {
        [color.r, color.g, color.b] = rgb.to_array();
    }
}
