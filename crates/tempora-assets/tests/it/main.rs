//! Tests of the importers, on files that were made for them.

mod art;
mod aseprite_document;
mod aseprite_export;
mod aseprite_exporter;
mod aseprite_writer;
mod atlases;
mod documents;
mod errors;
mod esanim;
mod files;
mod fonts;
#[cfg(feature = "image-formats")]
mod image_formats;
mod images;
mod install;
mod limits;
mod mutation;
mod real_exports;
mod saved_by_people;
mod support;
#[cfg(feature = "truetype")]
mod truetype;
