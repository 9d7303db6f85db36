//! Errors and warnings, on standard error.

use std::fmt::Display;
use std::io::{self, Write};

/// Arguments that are each well formed, but make no sense together.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct UsageError(pub(crate) String);

impl UsageError {
    /// The same as clap gives for the mistakes that it finds.
    pub(crate) const EXIT_CODE: u8 = 2;
}

/// Whether the reader has gone, as `head` goes once it has seen enough. That is not a failure.
pub(crate) fn is_closed_pipe(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::BrokenPipe
}

/// Writes to standard error. If that is closed there is nobody to tell, and `eprintln!` would panic.
pub(crate) fn complain(level: &str, message: &dyn Display) {
    let _ = writeln!(io::stderr(), "{level}: {message}");
}

pub(crate) fn warn_of(warnings: &[impl Display]) {
    warnings.iter().for_each(|warning| complain("warning", warning));
}
