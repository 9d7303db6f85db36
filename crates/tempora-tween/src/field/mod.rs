//! Fields: the places in components that tweens write.
//!
//! [`field!`](crate::field) compiles a `lens`, the only code that knows a field's types. Everything else handles
//! its `value` as raw bits. Within a step, lenses reach components through `columns`, which divides
//! the world among threads. A field's `place` decides which others it overlaps.

mod columns;
mod declared;
mod lens;
mod macros;
mod offset;
mod place;
mod registry;
mod table;
mod tweenable;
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
pub use place::{Mapping, Place};
pub use registry::{Registry, add_component};
pub(crate) use table::{FieldId, FieldTable};
pub use tweenable::Tweenable;
pub(crate) use tweenable::parts_of;
pub use value::ValueKind;
pub(crate) use value::{MOST_PARTS, Mask, Parts, Raw};

/// A place of type `V` in a component, with a stable name. Made by [`field!`](crate::field).
///
/// Two fields are equal when they are the same place reached in the same way, whatever their names.
pub struct Field<V> {
    any: AnyField,
    value: PhantomData<fn(V) -> V>,
}

impl<V: Tweenable> Field<V> {
    #[doc(hidden)]
    pub const fn __from_lens<C, G, S>(lens: &'static Lens<Getters<C, V, G, S>>) -> Self
    where
        C: Component,
        G: Fn(&C) -> Option<V> + Send + Sync,
        S: Fn(&mut C, V) + Send + Sync,
    {
        Self { any: AnyField(lens), value: PhantomData }
    }

    #[doc(hidden)]
    pub const fn __erase(self) -> AnyField {
        self.any
    }

    #[doc(hidden)]
    pub const fn __typed_by<C>(any: AnyField, _: fn(&C) -> Option<V>) -> Self {
        Self { any, value: PhantomData }
    }

    /// The name by which files refer to this field.
    pub const fn name(self) -> &'static str {
        self.any.name()
    }

    /// This field, taking values of another type of its [kind](ValueKind). Any other does not compile.
    ///
    /// ```
    /// # use tempora_tween::{Field, field};
    /// struct Position([f32; 2]);
    ///
    /// const ON_A_PATH: Field<glam::Vec2> = field!(Position, 0).cast();
    /// ```
    pub const fn cast<W: Tweenable>(self) -> Field<W> {
        const { assert!(V::KIND as u8 == W::KIND as u8, "the two types are of different kinds") };
        Field { any: self.any, value: PhantomData }
    }

    /// The field that holds one of its [parts](ValueKind::parts).
    #[inline(always)]
    pub(crate) fn part(self, part: usize) -> AnyField {
        if const { V::KIND.parts() == 1 } { self.any } else { self.any.axes()[part] }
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

    /// If it is a vector of `f64`s, the fields that tweens write in its place.
    pub(crate) fn axes(self) -> &'static [Self] {
        self.0.axes.as_ref().map_or(&[], |axes| &axes[..self.kind().parts()])
    }

    /// Whether it came from another's [`axes`](Self::axes).
    pub(crate) fn is_axis(self) -> bool {
        self.0.is_axis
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

    /// Writes the scalars in `mask`, and returns whether the field was there.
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

    /// All of this field's scalars.
    #[inline]
    pub(crate) fn full(self) -> Mask {
        self.kind().full()
    }

    /// Those of this field's scalars that are also the `scalars` of `other`.
    #[inline]
    pub(crate) fn overlap(self, other: Self, scalars: Mask) -> Mask {
        // Every type with more than one scalar is made of consecutive `f32`s.
        const STRIDE: u64 = size_of::<f32>() as u64;
        let (ours, theirs) = (self.0.place.offset, other.0.place.offset);
        let distance = ours.abs_diff(theirs);
        if distance >= 4 * STRIDE
            || !distance.is_multiple_of(STRIDE)
            || !self.has_component_of(other)
        {
            return 0;
        }
        let shift = distance / STRIDE;
        self.full() & if theirs > ours { scalars << shift } else { scalars >> shift }
    }

    /// Whether the two have a scalar in common.
    #[inline]
    pub(crate) fn meets(self, other: Self) -> bool {
        self.overlap(other, other.full()) != 0
    }

    /// Sorts a component's fields by place, each directly before those that lie within it.
    pub(crate) fn nesting_order(self) -> impl Ord {
        (self.0.component, self.0.place.offset, std::cmp::Reverse(self.kind().width()))
    }
}

/// The type of the component that `field` is in.
pub fn component_of(field: AnyField) -> TypeId {
    field.0.component
}

/// Whether the values in `field` are of the type `V`, and not just of its kind.
pub fn holds<V: Tweenable>(field: AnyField) -> bool {
    field.0.value == TypeId::of::<V>()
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
            || self.0.place == other.0.place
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
