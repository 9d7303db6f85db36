//! Seeded variation. Files depend on its exact results, so they must never change.

use glam::{DVec4, Vec2};
use tempora_assets::document::Vary;
use tempora_core::{Color, ColorSpace, Ease, FrameId, Rng, Time};
use tempora_state::ClipId;

use super::error::{ErrorContext, Result, SceneError, each, require};

/// A seed, from which others branch. Each value has a branch of its own, so making one vary, or
/// adding copies, leaves the rest as they were.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct VariationSeed(pub(super) u64);

impl VariationSeed {
    /// The branch for one item of a list.
    pub(super) fn nth(self, index: usize) -> Self {
        Self(Rng::keyed(self.0, index as u64).next_u64())
    }

    /// The branch for one named value, by the FNV-1a hash of the name.
    pub(super) fn named(self, name: &str) -> Self {
        let fnv = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
        Self(Rng::keyed(self.0, name.bytes().fold(0xcbf2_9ce4_8422_2325, fnv)).next_u64())
    }
}

/// A [`Vary`] whose every value has been checked and converted.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Varied<T> {
    One(T),
    Between(T, T),
    /// Never empty.
    Pick(Vec<T>),
}

impl<T: Variable> Varied<T> {
    pub(super) fn new<V>(vary: &Vary<V>, mut convert: impl FnMut(&V) -> Result<T>) -> Result<Self> {
        match vary {
            Vary::One(value) => convert(value).map(Self::One),
            Vary::Between(min, max) if T::HAS_RANGE => {
                Ok(Self::Between(convert(min).in_field("min")?, convert(max).in_field("max")?))
            }
            Vary::Pick(values) => {
                require(!values.is_empty(), "there is nothing to pick from")?;
                each("pick", values, convert).map(Self::Pick)
            }
            _ => Err(SceneError::new("this has no range: give one value, or (pick: […])")),
        }
    }

    /// Chooses a value, from the branch of `seed` that is called `name`.
    pub(super) fn sample(&self, seed: VariationSeed, name: &str) -> T {
        let rng = || Rng::new(seed.named(name).0);
        match self {
            Self::One(value) => *value,
            Self::Between(min, max) => min.random_between(*max, &mut rng()),
            Self::Pick(values) => values[rng().below(values.len() as u64) as usize],
        }
    }

    pub(super) fn first(&self) -> T {
        match self {
            Self::One(value) | Self::Between(value, _) => *value,
            Self::Pick(values) => values[0],
        }
    }
}

impl Varied<Time> {
    /// The shortest and the longest that it can be.
    pub(super) fn bounds(&self) -> [Time; 2] {
        let widen = |[least, most]: [Time; 2], time: &Time| [least.min(*time), most.max(*time)];
        match self {
            Self::One(time) => [*time; 2],
            Self::Between(a, b) => widen([*a; 2], b),
            Self::Pick(times) => times.iter().fold([times[0]; 2], widen),
        }
    }
}

pub(super) trait Variable: Copy {
    const HAS_RANGE: bool = false;

    /// A value between this and `other`. Only called if `HAS_RANGE`.
    fn random_between(self, _other: Self, _rng: &mut Rng) -> Self {
        self
    }
}

impl Variable for bool {}
impl Variable for ClipId {}
impl Variable for Ease {}
impl Variable for FrameId {}

/// Up to four numbers: the value of any field, or a scale.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Numbers {
    pub(super) values: DVec4,
    /// Whether one random number places them all in a range, as for a colour or a uniform scale.
    pub(super) varies_as_one: bool,
}

impl Numbers {
    pub(super) fn all(value: f64) -> Self {
        Self { values: DVec4::splat(value), varies_as_one: true }
    }

    pub(super) fn vec2(self) -> Vec2 {
        self.values.as_vec4().truncate().truncate()
    }
}

macro_rules! ranges {
    ($($type:ty: |$min:ident, $max:ident, $rng:ident| $between:expr;)*) => {$(
        impl Variable for $type {
            const HAS_RANGE: bool = true;

            fn random_between(self, $max: Self, $rng: &mut Rng) -> Self {
                let $min = self;
                $between
            }
        }
    )*};
}

ranges! {
    f64: |min, max, rng| min + (max - min) * f64::from(rng.unit());
    f32: |min, max, rng| f64::from(min).random_between(max.into(), rng) as f32;
    Vec2: |min, max, rng| Vec2::new(min.x.random_between(max.x, rng), min.y.random_between(max.y, rng));
    Color: |min, max, rng| min.mix(max, rng.unit(), ColorSpace::Srgb);
    Time: |min, max, rng| {
        min.min(max) + Time::from_ticks(rng.below(min.ticks().abs_diff(max.ticks()) + 1) as i64)
    };
    Numbers: |min, max, rng| {
        let shares = DVec4::from_array([(); 4].map(|()| rng.unit().into()));
        let shares = if min.varies_as_one && max.varies_as_one { DVec4::splat(shares.x) } else { shares };
        Numbers { values: min.values + (max.values - min.values) * shares, ..min }
    };
}
