//! Fields: the places in components that tweens write.
//!
//! [`field!`] compiles a `lens`, the only code that knows a field's types. Everything else handles
//! its `value` as raw bits. Within a step, lenses reach components through `columns`, which divides
//! the world among threads.

mod columns;
mod declared;
mod lens;
mod offset;
mod registry;
mod table;
mod value;

use std::any::TypeId;
use std::fmt;
use std::marker::PhantomData;

pub(crate) use columns::{CHUNK, ChunkSet, Columns, Liveness, entity, generation};
pub use declared::DeclaredField;
use hecs::{Component, Entity};
pub(crate) use lens::{Access, Accessor, Delivery, PAGE_SIZE, PageValues, Reader};
pub use lens::{Getters, Lens};
pub(crate) use offset::{Offset, OffsetState, OffsetValue, Selection};
pub use registry::{Registry, add_component};
pub(crate) use table::{FieldId, FieldTable};
use tempora_core::FrameId;
pub(crate) use value::{Mask, Raw};
pub use value::{Tweenable, ValueKind};

/// The [`Field`] at a path within a component: `field!(Light, radius)`, `field!(Body, velocity.x)`.
///
/// Its name is the component and the path, as in `Light.radius`. A third argument gives another,
/// which keeps files working when the code is renamed. The result is a constant.
///
/// A saved game finds the fields of a registered component by itself, if the component is written
/// here as a plain path: not as `Self`, nor with generic arguments, for which a type alias serves.
///
/// ```
/// use tempora_tween::{Field, field};
///
/// struct Health(u32);
///
/// const HEALTH: Field<u32> = field!(Health, 0, "health");
/// assert_eq!(HEALTH.name(), "health");
/// assert_eq!(field!(Health, 0).name(), "Health.0");
/// ```
#[macro_export]
macro_rules! field {
    (@plain $component:ty, $($path:tt).+, $name:expr) => {
        $crate::Field::__from_lens(const {
            &$crate::internal::Lens::new(
                $name,
                ::core::mem::offset_of!($component, $($path).+),
                |component: &$component| component.$($path).+,
                |component: &mut $component| &mut component.$($path).+,
            )
        })
    };
    (@declared $component:ty, $($path:tt).+, $name:expr, $key:expr) => {{
        const __FIELD: $crate::AnyField =
            $crate::field!(@plain $component, $($path).+, $name).__erase();
        $crate::internal::submit!($crate::internal::DeclaredField::new(__FIELD, $key));
        $crate::Field::__typed_by(__FIELD, |component: &$component| component.$($path).+)
    }};
    (@name $component:ty, $($path:tt).+) => {
        concat!(stringify!($component) $(, ".", stringify!($path))+)
    };
    (@join $first:tt $(. $rest:tt)*) => {
        concat!(stringify!($first) $(, ".", stringify!($rest))*)
    };
    // A declaration is an item, and so can mention neither `Self` nor a generic parameter. Only a
    // plain path is sure to be free of them.
    (Self $(:: $item:ident)*, $($path:tt).+ $(,)?) => {
        $crate::field!(Self $(:: $item)*, $($path).+, $crate::field!(@name Self $(:: $item)*, $($path).+))
    };
    (Self $(:: $item:ident)*, $($path:tt).+, $name:expr $(,)?) => {
        $crate::field!(@plain Self $(:: $item)*, $($path).+, $name)
    };
    ($($component:ident)::+, $($path:tt).+ $(,)?) => {
        $crate::field!(
            @declared $($component)::+,
            $($path).+,
            $crate::field!(@name $($component)::+, $($path).+),
            $crate::field!(@join $($path).+)
        )
    };
    ($($component:ident)::+, $($path:tt).+, $name:literal $(,)?) => {
        $crate::field!(@declared $($component)::+, $($path).+, $name, $name)
    };
    ($($component:ident)::+, $($path:tt).+, $name:expr $(,)?) => {{
        let _ = $crate::field!($($component)::+, $($path).+);
        $crate::field!(@plain $($component)::+, $($path).+, $name)
    }};
    ($component:ty, $($path:tt).+ $(,)?) => {
        $crate::field!(@plain $component, $($path).+, $crate::field!(@name $component, $($path).+))
    };
    ($component:ty, $($path:tt).+, $name:expr $(,)?) => {
        $crate::field!(@plain $component, $($path).+, $name)
    };
}

/// A place of type `V` in a component, with a stable name. Made by [`field!`].
///
/// Two fields are equal when they are the same place, whatever their names.
pub struct Field<V> {
    any: AnyField,
    value: PhantomData<fn(V) -> V>,
}

impl<V: Tweenable> Field<V> {
    #[doc(hidden)]
    pub const fn __from_lens<C, G, M>(lens: &'static Lens<Getters<C, V, G, M>>) -> Self
    where
        C: Component,
        G: Fn(&C) -> V + Send + Sync,
        M: Fn(&mut C) -> &mut V + Send + Sync,
    {
        Self { any: AnyField(lens), value: PhantomData }
    }

    #[doc(hidden)]
    pub const fn __erase(self) -> AnyField {
        self.any
    }

    #[doc(hidden)]
    pub const fn __typed_by<C>(any: AnyField, _: fn(&C) -> V) -> Self {
        Self { any, value: PhantomData }
    }

    /// The name by which files refer to this field.
    pub const fn name(self) -> &'static str {
        self.any.name()
    }
}

impl<V> Clone for Field<V> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<V> Copy for Field<V> {}

impl<V> PartialEq for Field<V> {
    fn eq(&self, other: &Self) -> bool {
        self.any == other.any
    }
}

impl<V> Eq for Field<V> {}

impl<V> fmt::Debug for Field<V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.any.fmt(f)
    }
}

/// A [`Field`] whose type is known only at run time.
#[derive(Clone, Copy)]
pub struct AnyField(&'static Lens<dyn Accessor>);

impl AnyField {
    /// The name by which files refer to this field.
    pub const fn name(self) -> &'static str {
        self.0.name
    }

    /// The kind of value that it holds.
    #[inline]
    pub const fn kind(self) -> ValueKind {
        self.0.kind
    }

    /// This field with its type, if `V` is of its kind. Any integer type serves for any other.
    pub fn typed<V: Tweenable>(self) -> Option<Field<V>> {
        (V::KIND == self.kind()).then_some(Field { any: self, value: PhantomData })
    }

    #[inline]
    pub(crate) fn accessor(self) -> &'static dyn Accessor {
        &self.0.accessor
    }

    #[inline]
    pub(crate) fn read(self, access: &mut Access<'_>, entity: Entity) -> Option<Raw> {
        self.accessor().read(access, entity)
    }

    #[inline]
    pub(crate) fn exists(self, access: &mut Access<'_>, entity: Entity) -> bool {
        self.accessor().exists(access, entity)
    }

    /// Writes the scalars in `mask`, and returns whether the component was there.
    #[inline]
    pub(crate) fn write(
        self,
        access: &mut Access<'_>,
        entity: Entity,
        value: Raw,
        mask: Mask,
    ) -> bool {
        self.accessor().write(access, entity, value, mask)
    }

    #[inline]
    pub(crate) fn has_component_of(self, other: Self) -> bool {
        self.0.component == other.0.component
    }

    /// Whether its values are the ids of frames.
    pub(crate) fn holds_frames(self) -> bool {
        self.0.value == TypeId::of::<FrameId>()
    }

    /// All of this field's scalars.
    #[inline]
    pub(crate) fn full(self) -> Mask {
        self.kind().full()
    }

    /// Those of this field's scalars that are also the `scalars` of `other`.
    #[inline]
    pub(crate) fn overlap(self, other: Self, scalars: Mask) -> Mask {
        // Every type with more than one scalar is made of consecutive `f32`s.
        const STRIDE: usize = size_of::<f32>();
        let distance = self.0.offset.abs_diff(other.0.offset);
        if distance >= 4 * STRIDE
            || !distance.is_multiple_of(STRIDE)
            || !self.has_component_of(other)
        {
            return 0;
        }
        let shift = distance / STRIDE;
        self.full()
            & if other.0.offset > self.0.offset { scalars << shift } else { scalars >> shift }
    }

    /// Whether the two have a scalar in common.
    #[inline]
    pub(crate) fn meets(self, other: Self) -> bool {
        self.overlap(other, other.full()) != 0
    }

    /// Sorts a component's fields by place, each directly before those that lie within it.
    pub(crate) fn nesting_order(self) -> impl Ord {
        (self.0.component, self.0.offset, std::cmp::Reverse(self.kind().width()))
    }
}

/// The type of the component that `field` is in.
pub fn component_of(field: AnyField) -> TypeId {
    field.0.component
}

impl<V> From<Field<V>> for AnyField {
    #[inline]
    fn from(field: Field<V>) -> Self {
        field.any
    }
}

impl PartialEq for AnyField {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        std::ptr::addr_eq(self.0, other.0)
            || self.0.offset == other.0.offset
                && self.kind() == other.kind()
                && self.has_component_of(*other)
    }
}

impl Eq for AnyField {}

impl fmt::Debug for AnyField {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
