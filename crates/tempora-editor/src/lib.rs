//! The inside of the `tempora-editor` program, which edits Tempora's clips and scenes.
//!
//! This library exists for that program and its tests. It is not for other crates: any release may
//! change any of it.

#![forbid(unsafe_code)]

#[doc(hidden)]
pub mod model;
#[doc(hidden)]
pub mod ui;
