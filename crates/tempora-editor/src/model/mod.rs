//! What the editor does, without a window: files, edits, undo, saving and playing.
//!
//! A [`Library`] lists a folder's assets. A [`Draft`] is one open file, which takes [`Edit`]s and
//! saves only once its [`Hazard`]s are accepted. A [`Stage`] or a [`ClipPlayer`] plays a draft.
//!
//! ```no_run
//! use tempora_editor::model::{Draft, Edit, FrameEdit, Picture};
//!
//! let mut draft = Draft::new_clip("art/walk.ron");
//! let pictures = ["art/left.png", "art/right.png"].map(Picture::whole).into();
//! draft.apply(Edit::Frames { clip: "walk".into(), edit: FrameEdit::Add { at: 0, pictures } })?;
//! draft.save(&[])?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod art;
mod asset;
mod draft;
mod edit;

mod file;
mod history;
mod library;
mod paths;
mod play;
mod references;
mod save;

pub use art::Art;
pub(crate) use asset::thumbnail;
pub use asset::{Asset, AssetKind, Contents, Offer};
pub use draft::{DiskState, Draft};
pub(crate) use edit::family;
pub use edit::{Definition, Edit, EditError, FrameEdit, Picture, Slot, Source};
pub use file::OpenError;
pub use library::{Library, NameError};
pub use play::{ClipPlayer, MachineView, Param, Showing, Stage, TimelineView, Track, TrackKind};
pub use save::{Hazard, SaveError};

/// A default value with some changes. The document's types cannot be written as literals here.
pub(crate) fn made<T: Default>(change: impl FnOnce(&mut T)) -> T {
    let mut value = T::default();
    change(&mut value);
    value
}
