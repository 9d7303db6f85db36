//! Referring to systems.

use std::any::TypeId;

use super::{System, SystemFn};
use crate::error::BuildError;
use crate::names::{self, TypeInfo};

/// Picks out systems: by name, as a string, or by the function itself.
///
/// A label stands for every system that it matches, so systems given one name form a group.
/// `Marker` is always inferred. This trait is sealed.
pub trait Label<Marker> {
    #[doc(hidden)]
    fn target(self) -> ErasedLabel;
}

impl Label<()> for &str {
    fn target(self) -> ErasedLabel {
        ErasedLabel { name: self.to_owned(), function: None }
    }
}

impl Label<()> for String {
    fn target(self) -> ErasedLabel {
        ErasedLabel { name: self, function: None }
    }
}

impl<F: SystemFn<M>, M> Label<(M,)> for F {
    fn target(self) -> ErasedLabel {
        let function = TypeInfo::of::<F>();
        ErasedLabel { name: function.name(), function: Some(function.id) }
    }
}

/// A label with its type erased.
#[derive(Debug)]
pub struct ErasedLabel {
    name: String,
    function: Option<TypeId>,
}

impl ErasedLabel {
    /// The indices of the matching systems, of which there must be at least one.
    pub(crate) fn find<'a>(
        &self,
        systems: impl Iterator<Item = &'a System> + Clone,
        wanted_by: Option<&str>,
    ) -> Result<Vec<usize>, BuildError> {
        let matches = |system: &System| match self.function {
            Some(function) => system.function == function,
            None => *system.name == self.name,
        };
        let found = systems.clone().enumerate().filter(|(_, system)| matches(system));
        let found: Vec<_> = found.map(|(index, _)| index).collect();
        if found.is_empty() {
            return Err(BuildError::UnknownSystem {
                name: self.name.clone(),
                wanted_by: wanted_by.map(str::to_owned),
                nearest: names::nearest(&self.name, systems.map(System::name)),
            });
        }
        Ok(found)
    }
}
