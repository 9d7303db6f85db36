//! Text as an entity.
//!
//! A font is a sheet whose frames are glyphs. Its [`FontDef`] says how they are set, and becomes a
//! checked [`Font`]. A [`Label`] keeps the [`Layout`] of its text in one, and extraction turns that
//! into a quad for each glyph.

mod def;
mod font;
mod label;
mod layout;

pub use def::{FontDef, FontId, Glyph};
pub(crate) use font::{Font, FontView};
pub(crate) use label::lay_out_labels;
pub use label::{Align, Label};
pub(crate) use layout::Layout;
