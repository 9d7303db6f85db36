//! The changes that can be made to a document.
//!
//! An [`Edit`] is applied to a copy of the document, by the module of what it changes. One that
//! uses something from another file has `sources` add the sheet or include that names it.

mod clip;
mod definitions;
mod keys;
mod machine;
mod placement;
mod scene;
mod sheet;
mod sources;
mod timeline;

use std::path::{Path, PathBuf};

use glam::{Affine2, Vec2};
use tempora::Name;
use tempora::assets::LoadError;
use tempora::assets::document::{
    ClipDoc, Document, EmitterDoc, EntityDoc, Named, PlaybackDoc, TimelineDoc, ViewDoc,
};

pub use self::clip::FrameEdit;
pub use self::definitions::Definition;
pub use self::keys::Key;
pub use self::machine::MachineEdit;
pub use self::placement::Placement;
pub(crate) use self::scene::{is_drawn, new_label, roots, set_clip, set_machine, subtree};
pub use self::sheet::SheetEdit;
pub(super) use self::sheet::links;
pub(crate) use self::sheet::{key_on, point_key};
use self::sources::Linker;
pub use self::sources::{Picture, Source};
pub use self::timeline::StepEdit;
use super::NameScope;
use super::history::Undo;

type Result<T = ()> = std::result::Result<T, EditError>;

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
    /// Moves an entity, in its parent's space. A position that varies moves as a whole, and so do
    /// the places that its tweens take it to.
    MoveEntity { entity: usize, by: Vec2 },
    /// The same for any change of its transform.
    PlaceEntity { entity: usize, change: Placement },
    /// Gives an entity another parent, or none. `change` takes the old one's space to the new one's.
    SetParent { entity: usize, parent: Option<usize>, change: Affine2 },
    /// Replaces an entity.
    SetEntity { entity: usize, to: Box<EntityDoc> },
    /// Gives a part of an entity something from a file, adding that part if need be.
    Assign { entity: usize, part: EntityPart, source: Source },
    /// Gives an entity a new emitter, whose particles show `source`.
    AddEmitter { entity: usize, source: Source },
    /// Has the particles of one of the document's emitters show a picture or a clip.
    SetParticles { emitter: Name, source: Source },
    /// Replaces one of the document's emitters.
    SetEmitter { emitter: Name, to: Box<EmitterDoc> },
    /// Changes how the scene is shown.
    SetView(ViewDoc),
    /// Removes a timeline or a machine, or an include, a sheet or an emitter that nothing uses.
    RemoveDefinition(Definition),
    /// Has each path that is `written` so lead to `file`.
    Relink { written: String, file: PathBuf },
    /// Changes one of the document's sheets.
    Sheet { sheet: Name, edit: SheetEdit },
    /// Adds an empty timeline, which the scene plays.
    AddTimeline,
    /// Renames a timeline, also wherever the document names it.
    RenameTimeline { timeline: Name, to: Name },
    /// Replaces a timeline.
    SetTimeline { timeline: Name, to: TimelineDoc },
    /// Changes which timelines start with the scene.
    SetPlaying(Vec<PlaybackDoc>),
    /// Changes the steps of a timeline, or of the group in it that the indices of `path` lead to.
    Steps { timeline: Name, path: Vec<usize>, edit: StepEdit },
    /// Adds or changes keyframes.
    Key(Key),
    /// Has an entity that plays a clip run a new machine, whose one state plays that clip.
    AddMachine(usize),
    /// Renames a machine, also wherever the document names it.
    RenameMachine { machine: Name, to: Name },
    /// Changes one of the document's machines.
    Machine { machine: Name, edit: MachineEdit },
    /// Makes these edits in order, all or none.
    Several(Vec<Self>),
    /// The whole of a drag so far. It takes the place of the last such edit in the same gesture, so
    /// nothing that the pointer passed on its way leaves a trace.
    Drag(Box<Self>),
}

/// What an [`Edit::Assign`] fills.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum EntityPart {
    /// The sprite, the label, the animator or the emitters: whichever takes that kind of source.
    Sprite,
    /// The parallax layer, which takes a picture.
    Layer,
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
    /// Another of its kind has the name.
    #[error("another {0} is called {1:?}")]
    NameTaken(&'static str, Name),
    /// It would not do what it seems to, for this reason.
    #[error("{0}")]
    Refused(String),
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
    /// The one step that removes several entities.
    pub fn remove_entities(document: &Document, entities: &[usize]) -> Self {
        let mut gone = std::collections::BTreeSet::new();
        let removals = roots(document, entities).into_iter().map(|root| {
            // Each removal moves the entities after it up.
            let index = root - gone.range(..root).count();
            gone.extend(subtree(document, root));
            Self::RemoveEntity(index)
        });
        Self::Several(removals.collect())
    }

    /// Whether it can take away something that is in use.
    pub(super) fn may_remove(&self) -> bool {
        match self {
            Self::Several(edits) => edits.iter().any(Self::may_remove),
            Self::RemoveEntity(_)
            | Self::RemoveDefinition(_)
            | Self::Frames { edit: FrameEdit::Remove(_), .. }
            | Self::Steps { edit: StepEdit::Remove(_), .. }
            | Self::Sheet { edit: SheetEdit::RemoveSlice(_), .. }
            | Self::Machine {
                edit: MachineEdit::RemoveState(_) | MachineEdit::RemoveParam(_),
                ..
            } => true,
            _ => self.replaces(),
        }
    }

    /// Whether it is a form's copy of something, which only now and then has lost a part.
    pub(super) fn replaces(&self) -> bool {
        match self {
            Self::Several(edits) => edits.iter().any(Self::replaces),
            Self::SetEntity { .. } | Self::SetClip { .. } => true,
            other => matches!(other, Self::Sheet { edit: SheetEdit::Set(_), .. }),
        }
    }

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
            Self::Assign { .. } | Self::SetParticles { .. } => ("choose art", Undo::Alone),
            Self::AddEmitter { .. } => ("add emitter", Undo::Alone),
            Self::SetEmitter { .. } => ("change emitter", Undo::WithGesture),
            Self::SetView(_) => ("change view", Undo::WithGesture),
            Self::RemoveDefinition(_) => ("remove from scene", Undo::Alone),
            Self::PlaceEntity { .. } => ("place entity", Undo::WithGesture),
            Self::SetParent { .. } => ("change parent", Undo::Alone),
            Self::Relink { .. } => ("relink", Undo::Alone),
            Self::Sheet { edit, .. } => edit.describe(),
            Self::AddTimeline => ("add timeline", Undo::Alone),
            Self::RenameTimeline { .. } => ("rename timeline", Undo::WithGesture),
            Self::SetTimeline { .. } | Self::SetPlaying(_) => {
                ("change timeline", Undo::WithGesture)
            }
            Self::Steps { edit, .. } => edit.describe(),
            Self::Key(_) => ("set keyframe", Undo::WithGesture),
            Self::AddMachine(_) => ("add machine", Undo::Alone),
            Self::RenameMachine { .. } => ("rename machine", Undo::WithGesture),
            Self::Machine { edit, .. } => edit.describe(),
            Self::Several(edits) => edits.first().map_or(("edit", Undo::Alone), Self::describe),
            Self::Drag(edit) => (edit.describe().0, Undo::WithGesture),
        }
    }

    /// Changes the document that is saved at `path`. After an error, it is not to be kept.
    pub(super) fn apply(self, document: &mut Document, path: &Path, scope: &NameScope) -> Result {
        let mut linker = Linker::new(path, scope);
        match self {
            Self::Frames { clip, edit } => {
                let written = clip::named(document, &clip)?.frames.clone();
                edit.apply(document, &clip, linker)?;
                scope.restore_ranges(&mut clip::named(document, &clip)?.frames, &written);
            }
            Self::SetClip { clip, mut to } => {
                let written = clip::named(document, &clip)?;
                scope.restore_ranges(&mut to.frames, &written.frames);
                *written = to;
            }
            Self::AddEntity { source, position } => {
                scene::add(document, source.as_ref(), position, linker)?;
            }
            Self::RemoveEntity(entity) => scene::remove(document, entity, scope)?,
            Self::DuplicateEntity(entity) => scene::duplicate(document, entity, scope)?,
            Self::RenameEntity { entity, to } => scene::rename(document, entity, to, scope)?,
            Self::MoveEntity { entity, by } => {
                Placement::moving(by).apply(document, entity, scope)?;
            }
            Self::PlaceEntity { entity, change } => change.apply(document, entity, scope)?,
            Self::SetParent { entity, parent, change } => {
                placement::set_parent(document, entity, parent, change, scope)?;
            }
            Self::SetEntity { entity, to } => *scene::entity(document, entity)? = *to,
            Self::Assign { entity, part, source } => {
                scene::assign(document, entity, &part, &source, linker)?;
            }
            Self::AddEmitter { entity, source } => {
                scene::add_emitter(document, entity, &source, linker)?;
            }
            Self::SetParticles { emitter, source } => {
                let name = linker.source(document, &source)?;
                scene::set_particle_art(scene::emitter(document, &emitter)?, &source, name)?;
            }
            Self::SetEmitter { emitter, to } => *scene::emitter(document, &emitter)? = *to,
            Self::SetView(view) => document.view = view,
            Self::RemoveDefinition(definition) => definition.remove(document, path, scope)?,
            Self::Relink { written, file } => sheet::relink(document, path, &written, &file),
            Self::Sheet { sheet, edit } => edit.apply(document, &sheet, scope)?,
            Self::AddTimeline => timeline::add(document, scope),
            Self::RenameTimeline { timeline, to } => {
                timeline::replace(document, &timeline, Some(&to), scope)?;
            }
            Self::SetTimeline { timeline, to } => *timeline::named(document, &timeline)? = to,
            Self::SetPlaying(play) => document.play = play,
            Self::Steps { timeline, path, edit } => {
                edit.apply(document, &timeline, &path, scope)?;
            }
            Self::Key(key) => key.apply(document, scope)?,
            Self::AddMachine(entity) => machine::add(document, entity, scope)?,
            Self::RenameMachine { machine, to } => machine::rename(document, &machine, to, scope)?,
            Self::Machine { machine, edit } => edit.apply(document, &machine, linker)?,
            Self::Several(edits) => {
                edits.into_iter().try_for_each(|it| it.apply(document, path, scope))?;
            }
            Self::Drag(edit) => edit.apply(document, path, scope)?,
        }
        Ok(())
    }
}

/// An item of a list of things of this `kind`.
fn nth<'a, T>(list: &'a mut [T], index: usize, kind: &str) -> Result<&'a mut T> {
    list.get_mut(index).ok_or_else(|| EditError::Missing(format!("{kind} {index}")))
}

/// A new name for a thing of this `kind`, if it can have it.
fn checked_name<'a>(name: &'a Name, is_taken: bool, kind: &'static str) -> Result<&'a Name> {
    match name.trim() {
        "" => Err(EditError::EmptyName),
        _ if is_taken => Err(EditError::NameTaken(kind, name.clone())),
        _ => Ok(name),
    }
}

fn rename_key<T>(section: &mut Named<T>, old: &Name, new: &Name) {
    section.0.iter_mut().for_each(|(name, _)| _ = follow(name, old, Some(new)));
}

/// Renames `name` if it is `old`. Returns whether it is to stay, which it is not if `old` has gone.
fn follow(name: &mut Name, old: &Name, new: Option<&Name>) -> bool {
    if name == old {
        let Some(new) = new else { return false };
        *name = new.clone();
    }
    true
}
