//! The editor, without a window and with one.

mod folder;
mod model;
mod program;
mod ui;
