//! Finding things by name, with a miss that costs no more than a hit.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use super::SharedList;
use crate::{Name, UnknownName};

/// The place of each name in some list. Of two things with one name, the first counts.
#[derive(Clone, Debug, Default)]
pub struct NameIndex {
    indices: BTreeMap<Name, usize>,
    /// The same names, for errors to share.
    names: SharedList<Name>,
}

impl NameIndex {
    /// Gives `name` an index, unless it has one.
    pub fn add(&mut self, name: &Name, index: usize) {
        if let Entry::Vacant(entry) = self.indices.entry(name.clone()) {
            entry.insert(index);
            self.names.push(name.clone());
        }
    }

    /// The index of `name`, if it has one.
    pub fn get(&self, name: &str) -> Option<usize> {
        self.indices.get(name).copied()
    }

    /// The index of `name`, which is a `kind` of thing.
    ///
    /// # Errors
    /// If it has none.
    pub fn find(&self, kind: &'static str, name: &str) -> Result<usize, UnknownName> {
        self.get(name).ok_or_else(|| self.names.unknown(kind, name))
    }
}

impl<'a> FromIterator<(usize, &'a Name)> for NameIndex {
    fn from_iter<I: IntoIterator<Item = (usize, &'a Name)>>(names: I) -> Self {
        let mut all = Self::default();
        names.into_iter().for_each(|(index, name)| all.add(name, index));
        all
    }
}

impl PartialEq for NameIndex {
    fn eq(&self, other: &Self) -> bool {
        self.indices == other.indices
    }
}

impl Eq for NameIndex {}
