//! What the editor does, without a window: files, edits, undo, saving and playing.
//!
//! A [`Library`] lists a folder's assets. An [`OpenFile`] is read from `disk`, takes [`Edit`]s into
//! its `history`, and is saved only once its [`Hazard`]s are accepted. After each edit it loads what
//! its document refers to, which a [`PlayingScene`] or a [`ClipPlayer`] plays. A [`Backup`] keeps
//! what is not yet saved.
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
mod backup;
pub(crate) mod curves;
mod disk;
mod edit;
mod export;
mod history;
mod library;
pub(crate) mod machines;
mod open_file;
mod paths;
mod play;
mod references;
mod save;
mod scope;
pub(crate) mod steps;
pub(crate) mod tweens;
mod uses;

pub use asset::{Asset, AssetKind, AssetPart, Contents};
pub(crate) use asset::{count, is_only_a_sheet, shrunk, thumbnail};
pub use backup::Backup;
pub use disk::OpenError;
pub use edit::{
    Definition, Edit, EditError, EntityPart, FrameEdit, Key, MachineEdit, Picture, Placement,
    SheetEdit, Source, StepEdit,
};
pub(crate) use edit::{
    is_drawn, key_on, new_label, point_key, roots, set_clip, set_machine, subtree,
};
pub use export::{Export, Gif};
pub use library::{LeftOut, Library, NameError};
pub use machines::Node;
pub use open_file::{DiskState, OpenFile};
pub(crate) use paths::unused;
pub use play::{ClipPlayer, MachineView, ParamState, PlayingScene, RenderInput};
pub(crate) use references::first;
pub use save::{Hazard, SaveError};
pub use scope::NameScope;
pub use steps::{Level, Span};

/// A default value with some changes. The document's types cannot be written as literals here.
pub(crate) fn default_with<T: Default>(change: impl FnOnce(&mut T)) -> T {
    let mut value = T::default();
    change(&mut value);
    value
}
