//! The changes that can be made to a document.
//!
//! An [`Edit`] is applied to a copy of the document, by `clip`, `scene` or `definitions`. One that
//! uses something from another file has `sources` add the sheet or include that names it.

mod clip;
mod definitions;
mod scene;
mod sources;

use std::path::Path;

use glam::Vec2;
use tempora::Name;
use tempora::assets::LoadError;
use tempora::assets::document::{ClipDoc, Document, EmitterDoc, EntityDoc, ViewDoc};

pub use self::clip::FrameEdit;
pub use self::definitions::Definition;
pub(crate) use self::scene::{set_clip, set_machine, subtree};
use self::sources::Linker;
pub use self::sources::{Picture, Source};
use super::NameScope;
use super::history::Undo;

/// One step that can be undone. Entities are given by their index in the document.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "each variant explains its fields")]
pub enum Edit {
    /// Changes which frames a clip has, or their order.
    Frames { clip: Name, edit: FrameEdit },
    /// Replaces a clip's settings and those of its frames.
    SetClip { clip: Name, to: ClipDoc },
    /// Adds an entity at the end, which shows or plays `source` if there is one.
    AddEntity { source: Option<Source>, position: Vec2 },
    /// Removes an entity, its descendants, and the timeline steps that are aimed at them.
    RemoveEntity(usize),
    /// Adds a copy of an entity and its descendants at the end.
    DuplicateEntity(usize),
    /// Renames an entity, also wherever the document names it.
    RenameEntity { entity: usize, to: Name },
    /// Moves an entity, in its parent's space. A position that varies moves as a whole.
    MoveEntity { entity: usize, by: Vec2 },
    /// Replaces an entity.
    SetEntity { entity: usize, to: Box<EntityDoc> },
    /// Gives a part of an entity something from a file, adding that part if need be.
    Assign { entity: usize, part: EntityPart, source: Source },
    /// Gives an entity a new emitter, whose particles show `source`.
    AddEmitter { entity: usize, source: Source },
    /// Replaces one of the document's emitters.
    SetEmitter { emitter: Name, to: Box<EmitterDoc> },
    /// Changes how the scene is shown.
    SetView(ViewDoc),
    /// Removes an include, a sheet or an emitter that nothing uses.
    RemoveDefinition(Definition),
}

/// What an [`Edit::Assign`] fills.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum EntityPart {
    /// The sprite, for a picture, or the animator, for a clip or a machine.
    Sprite,
    /// The parallax layer, which takes a picture.
    Layer,
    /// The emitter with this name, which takes a picture or a clip.
    Emitter(Name),
}

/// Why an [`Edit`] was refused. Nothing has changed.
#[derive(Debug, thiserror::Error)]
pub enum EditError {
    /// The document has no such part.
    #[error("there is no {0}")]
    Missing(String),
    /// The name is empty.
    #[error("a name cannot be empty")]
    EmptyName,
    /// Another entity has the name.
    #[error("another entity is called {0:?}")]
    NameTaken(Name),
    /// The document would not play without it.
    #[error("{0:?} is still in use")]
    InUse(String),
    /// The part cannot take that kind of source.
    #[error("this takes {0}")]
    WrongSource(&'static str),
    /// A file cannot be read, or cannot be used in this document.
    #[error(transparent)]
    Load(#[from] LoadError),
}

impl Edit {
    /// What undo calls it, and whether a run of them is one gesture, such as a drag.
    pub(super) fn describe(&self) -> (&'static str, Undo) {
        match self {
            Self::Frames { edit, .. } => (edit.name(), Undo::Alone),
            Self::SetClip { .. } => ("change clip", Undo::WithGesture),
            Self::AddEntity { .. } => ("add entity", Undo::Alone),
            Self::RemoveEntity(_) => ("remove entity", Undo::Alone),
            Self::DuplicateEntity(_) => ("duplicate entity", Undo::Alone),
            Self::RenameEntity { .. } => ("rename entity", Undo::WithGesture),
            Self::MoveEntity { .. } => ("move entity", Undo::WithGesture),
            Self::SetEntity { .. } => ("change entity", Undo::WithGesture),
            Self::Assign { .. } => ("choose art", Undo::Alone),
            Self::AddEmitter { .. } => ("add emitter", Undo::Alone),
            Self::SetEmitter { .. } => ("change emitter", Undo::WithGesture),
            Self::SetView(_) => ("change view", Undo::WithGesture),
            Self::RemoveDefinition(_) => ("remove from scene", Undo::Alone),
        }
    }

    /// Changes the document that is saved at `path`. After an error, it is not to be kept.
    pub(super) fn apply(
        self,
        document: &mut Document,
        path: &Path,
        scope: &NameScope,
    ) -> Result<(), EditError> {
        let linker = Linker::new(path, scope);
        match self {
            Self::Frames { clip, edit } => edit.apply(document, &clip, linker)?,
            Self::SetClip { clip, to } => *clip::named(document, &clip)? = to,
            Self::AddEntity { source, position } => {
                scene::add(document, source.as_ref(), position, linker)?;
            }
            Self::RemoveEntity(entity) => scene::remove(document, entity)?,
            Self::DuplicateEntity(entity) => scene::duplicate(document, entity)?,
            Self::RenameEntity { entity, to } => scene::rename(document, entity, to)?,
            Self::MoveEntity { entity, by } => scene::shift(document, entity, by)?,
            Self::SetEntity { entity, to } => *scene::entity(document, entity)? = *to,
            Self::Assign { entity, part, source } => {
                scene::assign(document, entity, &part, &source, linker)?;
            }
            Self::AddEmitter { entity, source } => {
                scene::add_emitter(document, entity, &source, linker)?;
            }
            Self::SetEmitter { emitter, to } => *scene::emitter(document, &emitter)? = *to,
            Self::SetView(view) => document.view = view,
            Self::RemoveDefinition(definition) => definition.remove(document, path)?,
        }
        Ok(())
    }
}
