//! Every field that the program's source declares, whether or not that line has run.
//!
//! A saved game may name a field that the loading program has yet to tween, and only [`field!`]
//! can compile the code that reaches one. So each use of the macro leaves a constant for the linker
//! to gather.
//!
//! [`field!`]: crate::field

use std::any::TypeId;

use super::AnyField;

/// One use of [`field!`](crate::field).
#[derive(Debug)]
pub struct DeclaredField {
    pub(super) field: AnyField,
    /// What tells it from its component's other fields: the name that it was given, or its path.
    pub(super) key: &'static str,
}

inventory::collect!(DeclaredField);

impl DeclaredField {
    /// Called by [`field!`](crate::field).
    pub const fn new(field: AnyField, key: &'static str) -> Self {
        Self { field, key }
    }

    /// Those of one component, in an order that the linker chose.
    pub(super) fn of(component: TypeId) -> impl Iterator<Item = &'static Self> {
        inventory::iter::<Self>().filter(move |declared| declared.field.0.component == component)
    }
}
