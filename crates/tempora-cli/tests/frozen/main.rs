//! What each release promised of the command line.
//!
//! The modules must pass unedited: see `crates/tempora/tests/frozen/README.md`.

// Later lints, deprecations and styles must not force an edit.
#[allow(warnings, clippy::all)]
#[rustfmt::skip]
mod v0_1;
mod v0_2;
