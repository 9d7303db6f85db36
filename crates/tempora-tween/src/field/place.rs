//! Where a field lies in its component, which decides what it overlaps and what it equals.

use std::any::TypeId;

use super::Tweenable;

/// Turns a `T` into a type that can be tweened, and back: `field!(Body, position via Ours)`.
///
/// Implement it on a type of your own, so that `T` can be any crate's. One such type can map many.
///
/// ```
/// use glam::Vec2;
/// use tempora_tween::{Field, Mapping, field};
///
/// # mod physics { pub struct Point { pub x: f32, pub y: f32 } }
/// struct Body {
///     position: physics::Point,
/// }
///
/// struct Physics;
///
/// impl Mapping<physics::Point> for Physics {
///     type Value = Vec2;
///
///     fn get(point: &physics::Point) -> Vec2 {
///         Vec2::new(point.x, point.y)
///     }
///
///     fn set(point: &mut physics::Point, Vec2 { x, y }: Vec2) {
///         *point = physics::Point { x, y };
///     }
/// }
///
/// const POSITION: Field<Vec2> = field!(Body, position via Physics);
/// assert_eq!(POSITION.name(), "Body.position");
/// ```
pub trait Mapping<T>: 'static {
    /// What tweens are given in place of a `T`, and what decides how it mixes.
    type Value: Tweenable;

    /// Whether each number of a `T` lies where that of a `Value` does, as is assumed of two types of
    /// one size. A tween of `position.x` then takes just x from a tween of `position`. Otherwise the
    /// two know nothing of each other.
    const HAS_SAME_LAYOUT: bool = size_of::<T>() == size_of::<Self::Value>();

    /// The value that `field` stands for.
    fn get(field: &T) -> Self::Value;

    /// Makes `field` stand for `value`.
    fn set(field: &mut T, value: Self::Value);
}

/// A field's position in its component, and the way that its value is reached there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    /// In bytes. A field whose scalars have no known offsets gets one beyond any component's end.
    pub(super) offset: u64,
    /// Tells apart fields that reach one position through different code.
    pub(super) route: TypeId,
}

impl Place {
    /// Made-up offsets are this far apart, which is more than any value takes.
    const SPACING: u64 = 32;
    /// Enough for any component that fits on a stack.
    const OFFSET_BITS: u32 = 28;
    const FIRST_MAPPED: u64 = 1 << 62;
    const FIRST_NAMED: u64 = 1 << 63;

    /// The place of a field that is tweened as it is.
    pub const fn plain(offset: usize) -> Self {
        Self { offset: offset as u64, route: TypeId::of::<()>() }
    }

    /// The place of a `T` that `M` maps. The function only tells the compiler what `T` is.
    pub const fn mapped<M: Mapping<T>, C, T: 'static>(offset: usize, _: fn(&C) -> &T) -> Self {
        let size = size_of::<T>() as u64;
        let offset = match M::HAS_SAME_LAYOUT {
            true => offset as u64,
            // The size tells a field from the first of its own fields, which has the same offset.
            false => {
                Self::FIRST_MAPPED + (size << Self::OFFSET_BITS | offset as u64) * Self::SPACING
            }
        };
        Self { offset, route: TypeId::of::<(M, T)>() }
    }

    /// The place of a field that only its name locates, and that a getter of type `G` reaches.
    pub(super) const fn named<G: 'static>(name: &str) -> Self {
        // FNV-1a, since no library's hasher runs in a constant.
        let (mut hash, mut rest) = (0xcbf2_9ce4_8422_2325_u64, name.as_bytes());
        while let [byte, others @ ..] = rest {
            hash = (hash ^ *byte as u64).wrapping_mul(0x0100_0000_01b3);
            rest = others;
        }
        let offset = Self::FIRST_NAMED | hash.wrapping_mul(Self::SPACING);
        Self { offset, route: TypeId::of::<G>() }
    }

    /// The place of one `f64` of the vector that lies here.
    pub(super) const fn axis(self, axis: usize) -> Self {
        Self { offset: self.offset + (axis * size_of::<f64>()) as u64, ..self }
    }
}
