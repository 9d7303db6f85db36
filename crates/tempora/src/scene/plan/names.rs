//! Reads the sections of a scene's documents, and finds what they define by name.

use std::collections::HashMap;

use tempora_assets::LoadedScene;
use tempora_assets::document::{Document, Named};
use tempora_core::{Name, UnknownName};

use crate::scene::error::{Origin, Result, require};

/// Things of one `kind`, which errors mention. Names are distinct and not empty.
pub(in crate::scene) struct NameTable<T> {
    kind: &'static str,
    items: HashMap<Name, T>,
}

impl<T> NameTable<T> {
    pub(super) fn new(kind: &'static str) -> Self {
        Self { kind, items: HashMap::new() }
    }

    /// Of two with one name, the first stays.
    pub(super) fn insert(&mut self, name: &Name, item: T) -> Result<()> {
        self.check_new(name)?;
        self.items.insert(name.clone(), item);
        Ok(())
    }

    pub(super) fn check_new(&self, name: &Name) -> Result<()> {
        require(!name.is_empty(), "a name cannot be empty")?;
        let is_new = !self.items.contains_key(name);
        require(is_new, format_args!("another {} is already called {name:?}", self.kind))
    }

    pub(in crate::scene) fn get(&self, name: &str) -> std::result::Result<&T, UnknownName> {
        self.find(name).ok_or_else(|| UnknownName::new(self.kind, name, self.items.keys()))
    }

    /// Cheaper than [`get`](Self::get) where a miss is no error.
    pub(super) fn find(&self, name: &str) -> Option<&T> {
        self.items.get(name)
    }

    pub(super) fn len(&self) -> usize {
        self.items.len()
    }
}

/// The items of one list of every document.
pub(super) fn section<'a, T: 'a>(
    loaded: &'a LoadedScene,
    section: &'static str,
    of: fn(&Document) -> &[T],
) -> impl Iterator<Item = (Origin, &'a T)> {
    loaded.files().iter().enumerate().flat_map(move |(file, source)| {
        let items = of(source.document()).iter().enumerate();
        items.map(move |(index, item)| (Origin { file, section, index }, item))
    })
}

/// The items of one map of every document, with their names.
pub(super) fn named_section<'a, T: 'a>(
    loaded: &'a LoadedScene,
    name: &'static str,
    of: fn(&Document) -> &Named<T>,
) -> impl Iterator<Item = (Origin, &'a Name, &'a T)> {
    loaded.files().iter().enumerate().flat_map(move |(file, source)| {
        let items = of(source.document()).iter().enumerate();
        items.map(move |(index, (key, item))| (Origin { file, section: name, index }, key, item))
    })
}
