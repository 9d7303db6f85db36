//! Loads what artists' tools export into Tempora's sheets and clips.
//!
//! A [`Loader`] reads a file from a [`FileSource`], recognises its [`Format`] by content and
//! returns an [`ImportedSheet`]: plain data that can be inspected and changed.
//! [`ImportedSheet::install`] then registers its frames and clips.
//!
//! It also reads and writes Tempora's own RON [`document`]s. [`Loader::scene`] loads one with all
//! that it refers to, ready for `tempora::scene` to spawn.
//!
//! ```no_run
//! use tempora_assets::load_sheet;
//! use tempora_sprite::Sheets;
//! use tempora_state::Clips;
//!
//! let (mut sheets, mut clips) = (Sheets::new(), Clips::new());
//! let hero = load_sheet("art/hero.json")?.install(&mut sheets, &mut clips, "hero/")?;
//! let walk = hero.clip("walk")?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![forbid(unsafe_code)]

pub mod document;
mod error;
mod files;
mod import;
pub mod limits;
mod loader;
mod png;
mod ron;
mod scene;
mod sheet;
mod text;

pub use self::png::{encode_png, save_png};
#[doc(hidden)]
pub use self::ron::FieldPath;
pub use error::{LoadError, LoadErrorKind, Place, Warning};
#[doc(hidden)]
pub use files::save_atomically;
pub use files::{Disk, FileSource, MemoryFiles};
pub use loader::{Loader, load_image, load_sheet};
pub use scene::{DocumentFile, LoadedScene};
pub use sheet::{
    Format, ImportedClip, ImportedFrame, ImportedPage, ImportedSheet, InstalledSheet, Report,
    Slice, SliceKey, SliceRect,
};
