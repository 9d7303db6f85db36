//! Eases: curves that turn progress in time into progress in value.

mod css;
mod curves;
mod text;

pub use css::{CubicBezier, Jump, Steps};
use curves::{
    Back, Bounce, Circ, Cubic, Curve, Elastic, Expo, InOut, Linear, Out, Quad, Quart, Quint, Sine,
    WideBack, WideElastic,
};

use crate::UnknownName;

/// Ties each built-in ease's variant, name and curve together in one table.
macro_rules! eases {
    ($($(#[$attribute:meta])* $variant:ident $name:literal $curve:ty,)*) => {
        /// A curve that turns progress in time into progress in value.
        ///
        /// Every ease is exactly 0 at 0 and 1 at 1. Names parse in any common spelling, and CSS
        /// forms do too.
        ///
        /// ```
        /// use tempora_core::Ease;
        ///
        /// assert_eq!(Ease::QuadIn.apply(0.5), 0.25);
        /// assert_eq!("easeInOutSine".parse(), Ok(Ease::SineInOut));
        /// assert_eq!("steps(4, end)".parse::<Ease>()?.apply(0.6), 0.5);
        /// # Ok::<(), tempora_core::EaseError>(())
        /// ```
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        #[non_exhaustive]
        pub enum Ease {
            $($(#[$attribute])* $variant,)*
            /// A CSS `cubic-bezier`.
            CubicBezier(CubicBezier),
            /// A CSS `steps`.
            Steps(Steps),
            /// A user's function.
            Custom(CustomEase),
        }

        impl Ease {
            /// The 31 built-in eases: linear, then in, out and in-out of each family.
            pub const ALL: [Self; 31] = [$(Self::$variant),*];
            const NAMES: [&str; 31] = [$($name),*];

            /// This ease's place in [`ALL`](Self::ALL), if it is built in.
            #[inline]
            pub const fn index(&self) -> Option<usize> {
                enum Index {
                    $($variant),*
                }
                match self {
                    $(Self::$variant => Some(Index::$variant as usize),)*
                    _ => None,
                }
            }

            /// Replaces each lane with [`apply`](Self::apply) of it, bit for bit.
            ///
            /// Inside [`Simd::run`](crate::Simd::run), the built-in eases become vector code.
            #[inline(always)]
            pub fn apply_lanes<const N: usize>(&self, lanes: &mut [f32; N]) {
                self.apply_each(lanes);
            }

            #[inline(always)]
            fn apply_each(&self, lanes: &mut [f32]) {
                match self {
                    $(Self::$variant => {
                        for lane in lanes {
                            *lane = pin_ends(*lane, <$curve>::at(*lane));
                        }
                    })*
                    _ => self.apply_parametric(lanes),
                }
            }
        }
    };
}

eases! {
    /// Constant speed.
    #[default]
    Linear "linear" Linear,
    /// A square at the start.
    QuadIn "quad_in" Quad,
    /// A square at the end.
    QuadOut "quad_out" Out<Quad>,
    /// A square at both ends.
    QuadInOut "quad_in_out" InOut<Quad>,
    /// A cube at the start.
    CubicIn "cubic_in" Cubic,
    /// A cube at the end.
    CubicOut "cubic_out" Out<Cubic>,
    /// A cube at both ends.
    CubicInOut "cubic_in_out" InOut<Cubic>,
    /// A fourth power at the start.
    QuartIn "quart_in" Quart,
    /// A fourth power at the end.
    QuartOut "quart_out" Out<Quart>,
    /// A fourth power at both ends.
    QuartInOut "quart_in_out" InOut<Quart>,
    /// A fifth power at the start.
    QuintIn "quint_in" Quint,
    /// A fifth power at the end.
    QuintOut "quint_out" Out<Quint>,
    /// A fifth power at both ends.
    QuintInOut "quint_in_out" InOut<Quint>,
    /// A sine wave at the start.
    SineIn "sine_in" Sine,
    /// A sine wave at the end.
    SineOut "sine_out" Out<Sine>,
    /// A sine wave at both ends.
    SineInOut "sine_in_out" InOut<Sine>,
    /// An exponential at the start.
    ExpoIn "expo_in" Expo,
    /// An exponential at the end.
    ExpoOut "expo_out" Out<Expo>,
    /// An exponential at both ends.
    ExpoInOut "expo_in_out" InOut<Expo>,
    /// A circular arc at the start.
    CircIn "circ_in" Circ,
    /// A circular arc at the end.
    CircOut "circ_out" Out<Circ>,
    /// A circular arc at both ends.
    CircInOut "circ_in_out" InOut<Circ>,
    /// An overshoot at the start.
    BackIn "back_in" Back,
    /// An overshoot at the end.
    BackOut "back_out" Out<Back>,
    /// An overshoot at both ends.
    BackInOut "back_in_out" InOut<WideBack>,
    /// A springy swing at the start.
    ElasticIn "elastic_in" Elastic,
    /// A springy swing at the end.
    ElasticOut "elastic_out" Out<Elastic>,
    /// A springy swing at both ends.
    ElasticInOut "elastic_in_out" InOut<WideElastic>,
    /// Bounces at the start.
    BounceIn "bounce_in" Bounce,
    /// Bounces at the end.
    BounceOut "bounce_out" Out<Bounce>,
    /// Bounces at both ends.
    BounceInOut "bounce_in_out" InOut<Bounce>,
}

impl Ease {
    /// A CSS `cubic-bezier` with these control points.
    ///
    /// # Errors
    /// If an x is outside 0 to 1, or a y is not finite.
    pub fn cubic_bezier(x1: f32, y1: f32, x2: f32, y2: f32) -> Result<Self, EaseError> {
        CubicBezier::new([x1, y1, x2, y2]).map(Self::CubicBezier)
    }

    /// A CSS `steps` with `count` equal intervals.
    ///
    /// # Errors
    /// If `count` is 0, or 1 with [`Jump::None`].
    pub fn steps(count: u32, jump: Jump) -> Result<Self, EaseError> {
        Steps::new(count, jump).map(Self::Steps)
    }

    /// A user's function, which is called only for progress strictly between 0 and 1.
    ///
    /// `name` identifies it: two custom eases with one name must be the same function.
    pub const fn custom(name: &'static str, function: fn(f32) -> f32) -> Self {
        Self::Custom(CustomEase { name, function })
    }

    /// The eased progress at `t`. Below 0, or for a NaN, that is 0; above 1 it is 1.
    pub fn apply(&self, t: f32) -> f32 {
        let mut lane = [t];
        self.apply_lanes(&mut lane);
        lane[0]
    }

    /// Out of line: these do not vectorise, and would bloat every kernel.
    #[inline(never)]
    fn apply_parametric(&self, lanes: &mut [f32]) {
        for lane in lanes {
            let inside = 0.0 < *lane && *lane < 1.0;
            let eased = match self {
                Self::CubicBezier(bezier) if inside => bezier.at(*lane),
                Self::Steps(steps) if inside => steps.at(*lane),
                Self::Custom(custom) if inside => (custom.function)(*lane),
                _ => *lane,
            };
            *lane = pin_ends(*lane, eased);
        }
    }
}

/// [`Ease::apply_lanes`], for a number of lanes that is known only at run time.
#[inline(always)]
pub fn ease_each(ease: &Ease, lanes: &mut [f32]) {
    ease.apply_each(lanes);
}

#[inline(always)]
fn pin_ends(t: f32, eased: f32) -> f32 {
    let eased = if t > 0.0 { eased } else { 0.0 };
    if t >= 1.0 { 1.0 } else { eased }
}

/// A user's ease. Made by [`Ease::custom`], and compared by name.
#[derive(Clone, Copy, Debug)]
pub struct CustomEase {
    name: &'static str,
    function: fn(f32) -> f32,
}

impl CustomEase {
    /// The name that it was given.
    pub const fn name(self) -> &'static str {
        self.name
    }
}

impl PartialEq for CustomEase {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

/// Why an ease could not be made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum EaseError {
    /// No ease has that name.
    #[error(transparent)]
    UnknownName(#[from] UnknownName),
    /// A `cubic-bezier` is malformed, or does not move forwards in time.
    #[error("cubic-bezier takes four finite numbers, x1, y1, x2 and y2, with each x from 0 to 1")]
    ControlPoints,
    /// A `steps` has nothing to step through.
    #[error("steps needs at least one step, or two with jump-none")]
    TooFewSteps,
    /// A `steps` is malformed.
    #[error("steps takes a whole number and optionally start, end, both or none")]
    StepsSyntax,
}
