//! Textures, and the frames that are cut from them.
//!
//! An [`Image`] becomes a [`Texture`], which an atlas calls a *page*. A [`SheetDef`] describes
//! [`Frame`]s on pages. [`Sheets`] checks it, gives its frames consecutive ids, and works out each
//! one's [`FrameGeometry`], which is all that drawing reads.

mod def;
mod error;
mod frame;
mod geometry;
mod image;
mod mipmaps;
mod registry;
mod saved;
mod sheet;
mod slice;
mod texture;

pub use def::{Grid, SheetDef};
pub use error::SheetError;
pub use frame::{Frame, Rotation};
pub(crate) use geometry::FrameGeometry;
pub use image::{Image, ImageError};
pub(crate) use image::{pixel_count, premultiply};
pub use registry::{Sheets, take_sheets};
pub use saved::{FrameMap, SavedSheets, SavedTextures};
pub use sheet::{Sheet, SheetId};
pub use slice::SliceDef;
pub use texture::{Filter, Texture, TextureId};
