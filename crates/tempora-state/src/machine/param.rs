//! Typed handles to a machine's parameters, and how each type fits 32 bits.

use std::fmt;
use std::marker::PhantomData;

use glam::{Vec2, vec2};
use serde::{Deserialize, Serialize};

use super::MachineId;

/// What a parameter holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ParamKind {
    /// A `bool`.
    Bool,
    /// An `f32`.
    Number,
    /// A [`Trigger`].
    Trigger,
    /// A `Vec2`, of which only the direction is kept, to about 0.002°.
    Direction,
}

impl fmt::Display for ParamKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Bool => "bool",
            Self::Number => "number",
            Self::Trigger => "trigger",
            Self::Direction => "direction",
        })
    }
}

/// A parameter of one machine, holding a `bool`, `f32`, `Vec2` or [`Trigger`].
///
/// Look it up once, with [`Machines::param`](crate::Machines::param). It stays valid when the
/// machine is replaced.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Param<T> {
    pub(super) machine: MachineId,
    pub(super) index: u16,
    holds: PhantomData<T>,
}

impl<T> Param<T> {
    pub(super) const fn new(machine: MachineId, index: u16) -> Self {
        Self { machine, index, holds: PhantomData }
    }
}

/// The type of a [`Param`] that stays set until a transition takes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Trigger;

/// A type that a [`Param`] can have: `bool`, `f32`, `Vec2` or [`Trigger`].
pub trait ParamType: sealed::Kind {}

/// A type that a [`Param`] can be set to: `bool`, `f32` or `Vec2`.
pub trait ParamValue: ParamType + sealed::Bits {}

pub(super) mod sealed {
    use super::ParamKind;

    pub trait Kind: Copy {
        const KIND: ParamKind;
    }

    /// Zero bits are the unset value, and all ones never occur.
    pub trait Bits: Copy {
        /// The bits that replace `old`, or `None` for a value that is not finite.
        fn encode(self, old: u32) -> Option<u32>;
        fn decode(bits: u32) -> Self;
    }
}

macro_rules! param_types {
    ($($type:ty => $kind:ident),*) => {$(
        impl ParamType for $type {}

        impl sealed::Kind for $type {
            const KIND: ParamKind = ParamKind::$kind;
        }
    )*};
}

param_types!(bool => Bool, f32 => Number, Vec2 => Direction, Trigger => Trigger);

impl ParamValue for bool {}

impl sealed::Bits for bool {
    #[inline]
    fn encode(self, _: u32) -> Option<u32> {
        Some(self.into())
    }

    #[inline]
    fn decode(bits: u32) -> Self {
        bits != 0
    }
}

impl ParamValue for f32 {}

impl sealed::Bits for f32 {
    #[inline]
    fn encode(self, _: u32) -> Option<u32> {
        self.is_finite().then_some(self.to_bits())
    }

    #[inline]
    fn decode(bits: u32) -> Self {
        Self::from_bits(bits)
    }
}

impl ParamValue for Vec2 {}

/// Two `i16`s, scaled so that the longer is full: axes and diagonals are exact.
impl sealed::Bits for Vec2 {
    #[inline]
    fn encode(self, old: u32) -> Option<u32> {
        let longer = self.abs().max_element();
        let half = |part: f32| u32::from((part / longer * f32::from(i16::MAX)) as i16 as u16);
        // A character that stands still goes on facing the way that it went.
        self.is_finite().then(|| if longer > 0.0 { half(self.x) << 16 | half(self.y) } else { old })
    }

    #[inline]
    fn decode(bits: u32) -> Self {
        vec2(f32::from((bits >> 16) as i16), f32::from(bits as i16)).normalize_or_zero()
    }
}
