//! Removes what a document defines or includes, once nothing needs it.

use std::path::Path;

use tempora::Name;
use tempora::assets::document::Document;

use super::{EditError, machine, timeline};
use crate::model::{NameScope, play};

/// Something that entities can use. It outlasts them, since a game may use it by name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Definition {
    /// Another document, by its path as written.
    Include(String),
    /// An image or a sheet.
    Sheet(Name),
    /// An emitter.
    Emitter(Name),
    /// A timeline. Whatever plays it stops doing so.
    Timeline(Name),
    /// A state machine. Whatever runs it plays the clip of its first state.
    Machine(Name),
}

impl Definition {
    /// The includes, sheets and emitters of a document.
    pub fn all(document: &Document) -> impl Iterator<Item = Self> {
        let includes = document.include.iter().cloned().map(Self::Include);
        let sheets = document.sheets.iter().map(|(name, _)| Self::Sheet(name.clone()));
        let emitters = document.emitters.iter().map(|(name, _)| Self::Emitter(name.clone()));
        includes.chain(sheets).chain(emitters)
    }

    /// Its path or its name.
    pub fn name(&self) -> &str {
        match self {
            Self::Include(path) => path,
            Self::Sheet(name)
            | Self::Emitter(name)
            | Self::Timeline(name)
            | Self::Machine(name) => name,
        }
    }

    /// A document that is already broken may lose anything, since that can be how it is mended.
    pub(super) fn remove(
        self,
        document: &mut Document,
        path: &Path,
        scope: &NameScope,
    ) -> Result<(), EditError> {
        let played = play::plays(document, path);
        match &self {
            Self::Include(path) => document.include.retain(|known| known != path),
            Self::Sheet(name) => _ = document.sheets.remove(name),
            Self::Emitter(name) => _ = document.emitters.remove(name),
            Self::Timeline(name) => timeline::replace(document, name, None, scope)?,
            Self::Machine(name) => machine::remove(document, name, scope),
        }
        if played && !play::plays(document, path) {
            return Err(EditError::InUse(self.name().into()));
        }
        Ok(())
    }
}
