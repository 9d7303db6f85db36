//! Runs a stage in a window if it can, and otherwise headless.

pub(crate) mod display;
mod headless;
mod windowed;

use std::ffi::OsString;

use self::windowed::NoWindow;
use super::stage::FrameFn;
use super::{Options, Report, RunError, Stage};

pub(super) fn run(
    stage: &mut Stage,
    options: &Options,
    update: FrameFn<'_>,
) -> Result<Report, RunError> {
    match (!options.headless).then(|| windowed::run(stage, options, update)) {
        Some(Ok(result)) => result,
        Some(Err(NoWindow(reason))) => headless::run(stage, options, update)
            .map(|report| Report { no_window: Some(reason), ..report }),
        None => headless::run(stage, options, update),
    }
}

/// The program's command line, after its name.
pub(super) fn args() -> impl Iterator<Item = OsString> {
    std::env::args_os().skip(1)
}

pub(super) fn show_error(error: &dyn std::fmt::Display) {
    eprintln!("error: {error}");
}
