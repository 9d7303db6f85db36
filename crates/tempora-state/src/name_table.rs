//! Things that keep their number when they are replaced by name.

use std::collections::BTreeMap;
use std::sync::Arc;

use tempora_core::internal::{Journal, SharedList, Trial};
use tempora_core::{Name, UnknownName};

/// A table in which a name keeps its index for good, so that ids never go stale.
#[derive(Clone, Debug)]
pub(crate) struct NameTable<T> {
    entries: Vec<Entry<T>>,
    indices: BTreeMap<Name, usize>,
    /// The names of the listed entries, for errors to share.
    listed: SharedList<Name>,
    /// Made anew whenever a value is replaced. Only its address matters, which unlike a count
    /// cannot come to agree between clones that have gone different ways.
    edition: Option<Arc<()>>,
    journal: Journal<Entry<T>>,
}

#[derive(Clone, Debug)]
struct Entry<T> {
    value: T,
    /// An unlisted entry cannot be found by name, but still serves those who hold its index.
    listed: bool,
}

impl<T: Clone> NameTable<T> {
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
        if self.indices.contains_key(name) {
            self.edition = Some(Arc::new(()));
        }
        self.set(name, value)
    }

    /// Lists the entry called `name` with the value that it has, if that `is_current`.
    pub(crate) fn reuse(&mut self, name: &Name, is_current: impl Fn(&T) -> bool) -> Option<usize> {
        let value = self.get(self.index_for(name)).filter(|value| is_current(value))?;
        Some(self.set(name, value.clone()))
    }

    fn set(&mut self, name: &Name, value: T) -> usize {
        let (index, entry) = (self.index_for(name), Entry { value, listed: true });
        if self.get_listed(index).is_none() {
            self.listed.push(name.clone());
        }
        if index < self.entries.len() {
            self.journal.replace(&mut self.entries, index, entry);
        } else {
            self.entries.push(entry);
            self.indices.insert(name.clone(), index);
        }
        index
    }

    /// No [`Trial`] takes this back.
    pub(crate) fn unlist_all(&mut self) {
        self.entries.iter_mut().for_each(|entry| entry.listed = false);
        self.listed = SharedList::default();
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
        let found = self.indices.get(name).copied().filter(|&index| self.entries[index].listed);
        found.ok_or_else(|| self.listed.unknown(kind, name))
    }

    /// The index of the entry called `name`, listed or not.
    pub(crate) fn find_any(&self, kind: &'static str, name: &str) -> Result<usize, UnknownName> {
        self.indices.get(name).copied().ok_or_else(|| self.listed.unknown(kind, name))
    }

    /// The listed entries, in the order first added.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (usize, &T)> {
        let listed = self.entries.iter().enumerate().filter(|(_, entry)| entry.listed);
        listed.map(|(index, entry)| (index, &entry.value))
    }
}

impl<T> Trial for NameTable<T> {
    fn begin_trial(&mut self) {
        self.journal = Journal::of(&self.entries);
    }

    fn keep_trial(&mut self) {
        self.journal = Journal::default();
    }

    fn undo_trial(&mut self) {
        self.journal.undo(&mut self.entries);
        self.indices.retain(|_, index| *index < self.entries.len());
        let listed = self.indices.iter().filter(|&(_, &index)| self.entries[index].listed);
        self.listed = listed.map(|(name, _)| name.clone()).collect();
        self.edition = Some(Arc::new(()));
    }
}

impl<T> Default for NameTable<T> {
    fn default() -> Self {
        Self {
            entries: Vec::new(),
            indices: BTreeMap::new(),
            listed: SharedList::default(),
            edition: None,
            journal: Journal::default(),
        }
    }
}

/// A value of a table that is shared, and never changed.
pub(crate) trait Asset: Clone {
    /// Whether one is a clone of the other.
    fn is_same(&self, other: &Self) -> bool;

    /// Whether the two play alike.
    fn is_like(&self, other: &Self) -> bool;
}

/// The values of a [`NameTable`] at one moment. A clone costs nothing, and neither does keeping up
/// with a table that only grows.
#[derive(Clone, Debug)]
pub(crate) struct SeenValues<T> {
    values: SharedList<T>,
    len: usize,
    edition: Option<Arc<()>>,
}

impl<T: Asset> SeenValues<T> {
    /// Whether any of these has been replaced in `table` by one that plays differently.
    pub(crate) fn is_outdated_by(&self, table: &NameTable<T>) -> bool {
        let is_kept = |(value, index)| table.get(index).is_some_and(|now: &T| now.is_like(value));
        !self.is_start_of(table)
            && !self.values.newest_first().zip((0..self.len).rev()).all(is_kept)
    }

    /// Makes these the values of `table`.
    pub(crate) fn catch_up(&mut self, table: &NameTable<T>) {
        if !self.is_start_of(table) {
            *self = Self { edition: table.edition.clone(), ..Self::default() };
        }
        table.entries[self.len..].iter().for_each(|entry| self.values.push(entry.value.clone()));
        self.len = table.len();
    }

    /// In order of index.
    pub(crate) fn to_vec(&self) -> Vec<T> {
        let mut values = Vec::from_iter(self.values.newest_first().cloned());
        values.reverse();
        values
    }

    /// Within an edition, tables that share a value also share all before it.
    fn is_start_of(&self, table: &NameTable<T>) -> bool {
        let is_kept = |last| table.get(self.len - 1).is_some_and(|now| now.is_same(last));
        self.edition.as_ref().map(Arc::as_ptr) == table.edition.as_ref().map(Arc::as_ptr)
            && self.values.newest_first().next().is_none_or(is_kept)
    }
}

impl<T> Default for SeenValues<T> {
    fn default() -> Self {
        Self { values: SharedList::default(), len: 0, edition: None }
    }
}
