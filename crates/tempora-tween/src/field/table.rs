//! Small numbers for the fields that an engine has met.

use std::ops::Index;

use educe::Educe;

use super::AnyField;

/// A field's place in a [`FieldTable`]. Records and tracks hold this, at an eighth of the size.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct FieldId(pub(crate) u16);

/// Every field that an engine has animated or followed. Fields are constants, so there are few.
#[derive(Debug, Default, Educe)]
#[educe(Clone)]
pub(crate) struct FieldTable(Vec<AnyField>);

impl FieldTable {
    /// The id of `field`, which is added if it is new.
    #[inline(always)]
    pub(crate) fn add(&mut self, field: AnyField) -> FieldId {
        self.find(field).unwrap_or_else(|| self.push(field))
    }

    /// The id of a field that has been added.
    #[inline]
    pub(crate) fn id(&self, field: AnyField) -> FieldId {
        self.find(field).expect("a field is added before anything writes it")
    }

    #[inline(always)]
    fn find(&self, field: AnyField) -> Option<FieldId> {
        self.0.iter().position(|&known| known == field).map(|index| FieldId(index as u16))
    }

    #[cold]
    fn push(&mut self, field: AnyField) -> FieldId {
        let id = self.0.len().try_into().expect("no program has 65,536 different fields");
        self.0.push(field);
        FieldId(id)
    }

    /// One field of each component type.
    pub(crate) fn components(&self) -> impl Iterator<Item = AnyField> {
        let is_first = |&(index, field): &(usize, AnyField)| {
            !self.0[..index].iter().any(|earlier| earlier.has_component_of(field))
        };
        self.iter().enumerate().filter(is_first).map(|(_, field)| field)
    }

    /// Every field, in order of id.
    pub(crate) fn iter(&self) -> impl Iterator<Item = AnyField> {
        self.0.iter().copied()
    }
}

impl Index<FieldId> for FieldTable {
    type Output = AnyField;

    #[inline]
    fn index(&self, id: FieldId) -> &AnyField {
        &self.0[usize::from(id.0)]
    }
}
