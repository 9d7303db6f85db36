//! What the editor does, without a window: files, edits, undo, saving and playing.
//!
//! A [`Library`] lists a folder's assets. An [`OpenFile`] is read from `disk`, takes [`Edit`]s into
//! its `history`, and is saved only once its [`Hazard`]s are accepted. After each edit it loads what
//! its document refers to, which a [`PlayingScene`] or a [`ClipPlayer`] plays.
//!
//! ```no_run
//! use tempora_editor::model::{Edit, FrameEdit, OpenFile, Picture};
//!
//! let mut file = OpenFile::new_clip("art/walk.ron");
//! let pictures = ["art/left.png", "art/right.png"].map(Picture::whole).into();
//! file.apply(Edit::Frames { clip: "walk".into(), edit: FrameEdit::Add { at: 0, pictures } })?;
//! file.save(&[])?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod asset;
mod edit;
mod open_file;
mod scope;

mod disk;
mod history;
mod library;
mod paths;
mod play;
mod references;
mod save;

pub(crate) use asset::thumbnail;
pub use asset::{Asset, AssetKind, AssetPart, Contents};
pub use disk::OpenError;
pub use edit::{Definition, Edit, EditError, EntityPart, FrameEdit, Picture, Source};
pub(crate) use edit::{set_clip, set_machine, subtree};
pub use library::{Library, NameError};
pub use open_file::{DiskState, OpenFile};
pub use play::{
    ClipPlayer, MachineView, ParamState, PlayingScene, RenderInput, StepKind, TimelineStep,
    TimelineView,
};
pub use save::{Hazard, SaveError};
pub use scope::NameScope;

/// A default value with some changes. The document's types cannot be written as literals here.
pub(crate) fn default_with<T: Default>(change: impl FnOnce(&mut T)) -> T {
    let mut value = T::default();
    change(&mut value);
    value
}
