//! Things that keep their number when they are replaced by name.

use std::collections::BTreeMap;

use tempora_core::{Name, UnknownName};

/// A table in which a name keeps its index for good, so that ids never go stale.
#[derive(Clone, Debug)]
pub(crate) struct NameTable<T> {
    entries: Vec<Entry<T>>,
    indices: BTreeMap<Name, usize>,
}

#[derive(Clone, Debug)]
struct Entry<T> {
    value: T,
    /// An unlisted entry cannot be found by name, but still serves those who hold its index.
    listed: bool,
}

impl<T> NameTable<T> {
    /// The index that `name` has, or would get next.
    pub(crate) fn index_for(&self, name: &str) -> usize {
        self.indices.get(name).copied().unwrap_or(self.entries.len())
    }

    /// How many indices have been given out.
    pub(crate) fn len(&self) -> usize {
        self.entries.len()
    }

    /// Adds or replaces the entry called `name`, and lists it.
    pub(crate) fn insert(&mut self, name: &Name, value: T) -> usize {
        let index = self.index_for(name);
        let entry = Entry { value, listed: true };
        match self.entries.get_mut(index) {
            Some(old) => *old = entry,
            None => {
                self.entries.push(entry);
                self.indices.insert(name.clone(), index);
            }
        }
        index
    }

    pub(crate) fn unlist_all(&mut self) {
        self.entries.iter_mut().for_each(|entry| entry.listed = false);
    }

    /// The entry at `index`, listed or not.
    #[inline]
    pub(crate) fn get(&self, index: usize) -> Option<&T> {
        self.entries.get(index).map(|entry| &entry.value)
    }

    /// The entry at `index`, if it is listed.
    #[inline]
    pub(crate) fn get_listed(&self, index: usize) -> Option<&T> {
        self.entries.get(index).filter(|entry| entry.listed).map(|entry| &entry.value)
    }

    /// The index of the listed entry called `name`. `kind` words the error.
    pub(crate) fn find(&self, kind: &'static str, name: &str) -> Result<usize, UnknownName> {
        let is_listed = |index: &usize| self.entries[*index].listed;
        self.indices.get(name).copied().filter(is_listed).ok_or_else(|| {
            let known = self.indices.iter().filter(|(_, index)| is_listed(index));
            UnknownName::new(kind, name, known.map(|(name, _)| name))
        })
    }

    /// The index of the entry called `name`, listed or not.
    pub(crate) fn find_any(&self, kind: &'static str, name: &str) -> Result<usize, UnknownName> {
        self.indices.get(name).map_or_else(|| self.find(kind, name), |&index| Ok(index))
    }

    /// The listed entries, in the order first added.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (usize, &T)> {
        let listed = self.entries.iter().enumerate().filter(|(_, entry)| entry.listed);
        listed.map(|(index, entry)| (index, &entry.value))
    }

    /// Whether every entry of `earlier` is still here, as `same` judges.
    pub(crate) fn keeps(&self, earlier: &Self, same: impl Fn(&T, &T) -> bool) -> bool {
        let mut pairs = self.entries.iter().zip(&earlier.entries);
        self.entries.len() >= earlier.entries.len() && pairs.all(|(a, b)| same(&a.value, &b.value))
    }
}

impl<T> Default for NameTable<T> {
    fn default() -> Self {
        Self { entries: Vec::new(), indices: BTreeMap::new() }
    }
}
