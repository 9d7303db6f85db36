//! The kinds of value that can be tweened, and one untyped form for all of them.

use glam::{DQuat, DVec4, Quat, Vec4};

use crate::error::TweenError;

/// The type of a field, as far as tweening can tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ValueKind {
    /// An `f32`, which may be an angle.
    F32,
    /// A [`Vec2`](glam::Vec2), or two `f32`s in another type.
    Vec2,
    /// A [`Vec3`](glam::Vec3), or three `f32`s in another type.
    Vec3,
    /// A [`Vec4`], or four `f32`s in another type.
    Vec4,
    /// A [`Color`](tempora_core::Color).
    Color,
    /// A [`Quat`].
    Quat,
    /// An `f64`, which may be an angle, or a `Duration` in seconds.
    F64,
    /// Any integer, a `bool` or a [`FrameId`](tempora_core::FrameId). Exact up to 2⁵³, and saturating
    /// at the type's limits.
    Integer,
    /// A [`DVec2`](glam::DVec2), or two `f64`s in another type.
    DVec2,
    /// A [`DVec3`](glam::DVec3), or three `f64`s in another type.
    DVec3,
}

/// The most [parts](ValueKind::parts) that a value has.
pub(crate) const MOST_PARTS: usize = 3;

/// Room for the parts of any value.
pub(crate) type Parts = [Raw; MOST_PARTS];

impl ValueKind {
    /// The number of [`Raw`]s that a value takes.
    ///
    /// A wider `Raw` would cost every tween. So a vector of `f64`s is tweened as one field for each
    /// axis, and no record, lane or kernel ever meets its kind.
    #[inline]
    pub(crate) const fn parts(self) -> usize {
        if matches!(self, Self::DVec2 | Self::DVec3) { self.width() } else { 1 }
    }

    /// The kind of each of its [parts](Self::parts).
    #[inline]
    pub(crate) const fn of_part(self) -> Self {
        if self.parts() > 1 { Self::F64 } else { self }
    }

    /// The number of scalars that tweens can own separately.
    #[inline]
    pub(crate) const fn width(self) -> usize {
        match self {
            Self::F32 | Self::F64 | Self::Integer => 1,
            Self::Vec2 | Self::DVec2 => 2,
            Self::Vec3 | Self::DVec3 => 3,
            Self::Vec4 | Self::Color | Self::Quat => 4,
        }
    }

    /// Whether a [`Raw`] of this kind holds one `f64` rather than `f32`s.
    #[inline]
    pub(crate) const fn is_wide(self) -> bool {
        matches!(self, Self::F64 | Self::Integer)
    }

    /// The number of 32-bit words that a value takes.
    #[inline]
    pub(crate) const fn words(self) -> usize {
        if self.is_wide() { 2 } else { self.width() }
    }

    /// The length of the vectors that [`widen`](Self::widen) gives.
    #[inline]
    pub(crate) const fn axes(self) -> usize {
        if matches!(self, Self::Quat) { 3 } else { self.width() }
    }

    /// All of its scalars.
    #[inline]
    pub(crate) const fn full(self) -> Mask {
        (1 << self.width()) - 1
    }

    /// The value that changes nothing when added.
    #[inline]
    pub(crate) fn zero(self) -> Raw {
        if self == Self::Quat {
            Raw::from_floats(&Quat::IDENTITY.to_array())
        } else {
            Raw::default()
        }
    }

    /// `value` as a vector that can be scaled and summed: a rotation becomes its axis times its angle.
    pub(crate) fn widen(self, value: Raw) -> DVec4 {
        match self {
            Self::Quat => value.rotation().to_scaled_axis().extend(0.0),
            Self::F64 | Self::Integer => DVec4::X * value.wide(),
            _ => Vec4::from(value.floats()).as_dvec4(),
        }
    }

    /// The inverse of [`widen`](Self::widen).
    pub(crate) fn narrow(self, vector: DVec4) -> Raw {
        match self {
            Self::Quat => Raw::from_rotation(DQuat::from_scaled_axis(vector.truncate())),
            Self::F64 => Raw::from_wide(vector.x),
            Self::Integer => Raw::from_wide(vector.x.round()),
            _ => Raw::from_floats(&vector.as_vec4().to_array()),
        }
    }

    /// `base` moved by `offset`.
    #[inline(always)]
    pub(crate) fn add(self, base: Raw, offset: Raw) -> Raw {
        match self {
            Self::Quat => Raw::from_rotation(base.rotation() * offset.rotation()),
            Self::F64 => Raw::from_wide(base.wide() + offset.wide()),
            Self::Integer => Raw::from_wide((base.wide() + offset.wide()).round()),
            _ => {
                let (base, offset) = (base.floats(), offset.floats());
                let mut sum = [0; 4];
                for axis in 0..self.width() {
                    sum[axis] = (base[axis] + offset[axis]).to_bits();
                }
                Raw::from_words(sum)
            }
        }
    }

    #[inline]
    fn is_finite(self, value: Raw) -> bool {
        if self.is_wide() {
            value.wide().is_finite()
        } else {
            Vec4::from(value.floats()).is_finite()
        }
    }

    /// Whether a motion can run through `value`: it is finite, and no quaternion of length zero.
    #[inline(always)]
    pub(crate) fn is_usable(self, value: Raw) -> bool {
        self.is_finite(value) && (self != Self::Quat || value.rotation().length_squared() > 0.0)
    }

    /// Refuses a `value` for `what` that is not [usable](Self::is_usable).
    #[inline]
    pub(crate) fn check(self, value: Raw, what: &'static str) -> Result<(), TweenError> {
        match self.is_usable(value) {
            true => Ok(()),
            false if self.is_finite(value) => Err(TweenError::ZeroQuaternion(what)),
            false => Err(TweenError::NotFinite(what)),
        }
    }

    /// `base` with the scalars in `mask` taken from `value`.
    #[inline(always)]
    pub(crate) fn merge(self, base: Raw, value: Raw, mask: Mask) -> Raw {
        if mask == self.full() {
            return value;
        }
        let scalar_of = |word: usize| if self.is_wide() { 0 } else { word };
        Raw::from_words(std::array::from_fn(|word| {
            if mask >> scalar_of(word) & 1 == 1 { value.words()[word] } else { base.words()[word] }
        }))
    }

    /// The scalars in which two values have the same bits.
    #[inline]
    pub(crate) fn same_scalars(self, a: Raw, b: Raw) -> Mask {
        if self.is_wide() {
            return Mask::from(a == b);
        }
        (0..self.width())
            .map(|scalar| Mask::from(a.words()[scalar] == b.words()[scalar]) << scalar)
            .sum()
    }
}

/// A set of a field's scalars, one bit each.
pub(crate) type Mask = u8;

/// The bits of a value, or of one part: up to four `f32`s, or one `f64`. A [`ValueKind`] says which.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
// Two words stay in registers. An array goes through memory, where a load of it waits on its stores.
pub struct Raw(pub(crate) u64, pub(crate) u64);

impl Raw {
    #[inline]
    pub(crate) fn from_words([a, b, c, d]: [u32; 4]) -> Self {
        let join = |low: u32, high: u32| u64::from(high) << 32 | u64::from(low);
        Self(join(a, b), join(c, d))
    }

    #[inline]
    pub(crate) fn words(self) -> [u32; 4] {
        [self.0 as u32, (self.0 >> 32) as u32, self.1 as u32, (self.1 >> 32) as u32]
    }

    #[inline]
    pub(crate) fn from_floats(floats: &[f32]) -> Self {
        Self::from_words(std::array::from_fn(|index| {
            floats.get(index).map_or(0, |float| float.to_bits())
        }))
    }

    #[inline(always)]
    pub(crate) fn floats(self) -> [f32; 4] {
        bytemuck::cast(self.words())
    }

    #[inline]
    pub(crate) fn from_wide(wide: f64) -> Self {
        Self(wide.to_bits(), 0)
    }

    #[inline]
    pub(crate) fn wide(self) -> f64 {
        f64::from_bits(self.0)
    }

    /// In double precision, where glam has no per-platform vector code.
    pub(crate) fn rotation(self) -> DQuat {
        Quat::from_array(self.floats()).as_dquat()
    }

    pub(crate) fn from_rotation(rotation: DQuat) -> Self {
        Self::from_floats(&rotation.as_quat().to_array())
    }
}
