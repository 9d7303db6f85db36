//! Things of one kind, by name.

use std::collections::HashMap;

use tempora_core::{Name, UnknownName};

use crate::scene::fault::{Result, require};

pub(in crate::scene) struct Table<T> {
    kind: &'static str,
    items: HashMap<Name, T>,
}

impl<T> Table<T> {
    pub(super) fn new(kind: &'static str) -> Self {
        Self { kind, items: HashMap::new() }
    }

    pub(super) fn insert(&mut self, name: &Name, item: T) -> Result<()> {
        require(!name.is_empty(), "a name cannot be empty")?;
        let is_new = self.items.insert(name.clone(), item).is_none();
        require(is_new, format_args!("another {} is already called {name:?}", self.kind))
    }

    pub(in crate::scene) fn get(&self, name: &str) -> std::result::Result<&T, UnknownName> {
        self.find(name).ok_or_else(|| UnknownName::new(self.kind, name, self.names()))
    }

    /// Cheaper than [`get`](Self::get) where a miss is no error.
    pub(super) fn find(&self, name: &str) -> Option<&T> {
        self.items.get(name)
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &Name> {
        self.items.keys()
    }

    pub(super) fn len(&self) -> usize {
        self.items.len()
    }
}
