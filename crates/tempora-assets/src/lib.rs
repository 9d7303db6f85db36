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

mod decode;
pub mod document;
mod error;
mod files;
mod font_options;
mod import;
pub mod limits;
mod loader;
mod png;
mod ron;
mod scene;
mod sheet;
mod text;

pub use error::{LoadError, LoadErrorKind, Place, Warning};
pub use files::{Disk, FileSource, MemoryFiles};
pub use font_options::FontOptions;
pub use loader::{Loader, load_image, load_sheet};
pub use scene::{DocumentFile, LoadedScene};
pub use sheet::{
    Format, ImportedClip, ImportedFrame, ImportedPage, ImportedSheet, InstalledSheet, Report,
    Slice, SliceKey, SliceRect,
};

pub use self::png::{encode_png, save_png};

/// What only Tempora's other crates use. Any release may change it.
#[doc(hidden)]
pub mod internal {
    pub use crate::document::frames::FrameRange;
    pub use crate::document::value::color_of;
    pub use crate::files::path::{folder, has_extension, link, name_stem, or_current};
    pub use crate::files::save::{PendingFile, save_atomically, save_or_stream};
    pub use crate::files::watch::WatchedLoader;
    pub use crate::import::esanim::{Esanim, EsanimWriter};
    pub use crate::ron::{Damage, FieldPath};
    pub use crate::scene::{damage_of, error_in, salvage_scene, warning_in};
    pub use crate::sheet::install::install_as;
    pub use crate::sheet::pixels::rows;
    pub use crate::sheet::report::direction_name;
}
