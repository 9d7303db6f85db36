//! Tells the user why a program failed.

use std::process::ExitCode;

use super::BoxError;
use super::platform::show_error;

/// Calls `program`, and shows its error or its panic: in the terminal, or in a browser on the page.
///
/// A browser has nowhere to print what `main` returns, so a missing file would otherwise leave
/// only an empty canvas.
///
/// ```no_run
/// use tempora::window::{Options, Stage, show_errors};
///
/// fn main() -> std::process::ExitCode {
///     show_errors(|| {
///         let mut stage = Stage::new();
///         stage.load_sheet("assets/sprites.json")?;
///         stage.run(Options::new("Game"), |_| Ok(()))?;
///         Ok(())
///     })
/// }
/// ```
pub fn show_errors(program: impl FnOnce() -> Result<(), BoxError>) -> ExitCode {
    if cfg!(target_family = "wasm") {
        let earlier = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            show_error(panic);
            earlier(panic);
        }));
    }
    match program() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            show_error(&error);
            ExitCode::FAILURE
        }
    }
}
