//! ESEngine's `.esanim`: one clip, whose frames are whole textures, parts of them or grid cells.
//!
//! `model` is what the format says. `read` imports it as a sheet, with the images that `textures`
//! finds. For the editor, `original` keeps each part of the model beside its JSON `object`, so that
//! `write` can put back the fields that Tempora does not know.

mod model;
mod object;
mod original;
mod read;
mod textures;
mod write;

pub use self::original::Esanim;
pub(super) use self::read::read;
pub use self::write::EsanimWriter;
