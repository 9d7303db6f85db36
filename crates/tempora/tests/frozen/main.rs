//! What each release promised. The folders must pass unedited: see `README.md`.

// Later lints, deprecations and styles must not force an edit.
#[allow(warnings, clippy::all)]
#[rustfmt::skip]
mod v0_1;
#[allow(warnings, clippy::all)]
#[rustfmt::skip]
mod v0_2;
