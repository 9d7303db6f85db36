//! Referring to systems.

use std::any::TypeId;
use std::collections::BTreeMap;

use super::{Node, Sets, System, SystemFn};
use crate::error::BuildError;
use crate::names::{self, TypeInfo};

/// Picks out systems: by name, as a string, or by the function itself.
///
/// A label stands for every system that it matches, so systems given one name form a group. The
/// name of a [`Set`](crate::Set) matches its members.
/// `Marker` is always inferred. This trait is sealed.
///
/// A function is known by its type. All function pointers of one signature have the same type, as
/// do boxed closures, so [name](super::IntoSystem::named) such systems. As a label, one is refused
/// if several systems have its type.
pub trait Label<Marker> {
    #[doc(hidden)]
    fn target(self) -> ErasedLabel;
}

impl Label<()> for &str {
    fn target(self) -> ErasedLabel {
        self.to_owned().target()
    }
}

impl Label<()> for String {
    fn target(self) -> ErasedLabel {
        ErasedLabel { name: self, function: None, is_optional: false }
    }
}

impl<F: SystemFn<M>, M> Label<(M,)> for F {
    fn target(self) -> ErasedLabel {
        let function = TypeInfo::of::<F>();
        ErasedLabel { name: function.name(), function: Some(function), is_optional: false }
    }
}

impl Label<()> for ErasedLabel {
    fn target(self) -> ErasedLabel {
        self
    }
}

/// Like `label`, but it is no error if nothing matches: for a system of a plug-in that may be absent.
///
/// ```
/// use tempora_schedule::{IntoSystem, Schedule, if_present};
///
/// # fn draw() {}
/// Schedule::new().add(draw.after(if_present("physics"))).plan()?;
/// # Ok::<(), tempora_schedule::BuildError>(())
/// ```
pub fn if_present<M>(label: impl Label<M>) -> impl Label<()> {
    ErasedLabel { is_optional: true, ..label.target() }
}

/// A label with its type erased.
#[derive(Debug)]
pub struct ErasedLabel {
    name: String,
    function: Option<TypeInfo>,
    is_optional: bool,
}

/// What a label matches.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Key<'a> {
    Name(&'a str),
    Function(TypeId),
}

impl Key<'_> {
    fn all_of(system: &System) -> [Key<'_>; 2] {
        [Key::Name(system.name()), Key::Function(system.function)]
    }
}

impl ErasedLabel {
    /// The indices of the matching systems, the members of a set included.
    pub(crate) fn find(&self, nodes: &[Node], sets: &Sets) -> Result<Vec<usize>, BuildError> {
        let matches = |&index: &usize| {
            let system = &nodes[index].system;
            Key::all_of(system).contains(&self.key())
                || system.sets.iter().any(|set| Key::Name(set) == self.key())
        };
        let found = Vec::from_iter((0..nodes.len()).filter(matches));
        self.check(found.len(), nodes, sets, None).map(|()| found)
    }

    /// The index of the set that this names.
    fn set(&self, sets: &Sets) -> Option<usize> {
        sets.index_of(&self.name).filter(|_| self.function.is_none())
    }

    fn key(&self) -> Key<'_> {
        self.function.map_or(Key::Name(&self.name), |function| Key::Function(function.id))
    }

    fn check(
        &self,
        matches: usize,
        nodes: &[Node],
        sets: &Sets,
        wanted_by: Option<&str>,
    ) -> Result<(), BuildError> {
        let (name, wanted_by) = (|| self.name.clone(), || wanted_by.map(str::to_owned));
        match matches {
            0 if !self.is_optional && self.set(sets).is_none() => Err(BuildError::UnknownSystem {
                name: name(),
                wanted_by: wanted_by(),
                nearest: names::nearest(
                    &self.name,
                    nodes.iter().map(Node::name).chain(sets.names()),
                ),
            }),
            2.. if self.function.is_some_and(TypeInfo::is_indirect_function) => {
                Err(BuildError::AmbiguousLabel { name: name(), wanted_by: wanted_by() })
            }
            _ => Ok(()),
        }
    }
}

/// The systems of a schedule by every label that they have, for finding many.
pub(crate) struct LabelIndex<'a> {
    nodes: &'a [Node],
    sets: &'a Sets,
    systems: BTreeMap<Key<'a>, Vec<usize>>,
}

impl<'a> LabelIndex<'a> {
    pub(crate) fn new(nodes: &'a [Node], sets: &'a Sets) -> Self {
        let mut systems = BTreeMap::<_, Vec<_>>::new();
        for (index, node) in nodes.iter().enumerate() {
            for key in Key::all_of(&node.system) {
                systems.entry(key).or_default().push(index);
            }
        }
        Self { nodes, sets, systems }
    }

    /// The systems and the set that match a label of the system or set `wanted_by`.
    pub(crate) fn find(
        &self,
        label: &'a ErasedLabel,
        wanted_by: &str,
    ) -> Result<(&[usize], Option<usize>), BuildError> {
        let found = self.systems.get(&label.key()).map_or(&[][..], Vec::as_slice);
        label.check(found.len(), self.nodes, self.sets, Some(wanted_by))?;
        Ok((found, label.set(self.sets)))
    }
}
