//! Runs the program as a user would, on a machine with no display.

mod art;
mod bench;
mod check;
mod convert;
mod inspect;
mod play;
mod program;
mod real_exports;
mod render;
mod swarm;
#[cfg(target_os = "linux")]
mod window;

use std::path::Path;
use std::process::{Command, Output};

/// The program, to be run in `folder`.
fn tempora(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tempora"));
    command.current_dir(folder).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    command
}

/// The program with these arguments, which are separated by spaces.
fn run(folder: impl AsRef<Path>, arguments: &str) -> Command {
    let mut command = tempora(folder.as_ref());
    command.args(arguments.split_whitespace());
    command
}

/// What a run that must succeed printed.
#[track_caller]
fn stdout(command: &mut Command) -> String {
    let Output { status, stdout, stderr } = command.output().unwrap();
    assert!(status.success(), "{status}: {}", String::from_utf8_lossy(&stderr));
    String::from_utf8(stdout).unwrap()
}

/// What a run that must fail with `code` complained of.
#[track_caller]
fn failure(command: &mut Command, code: i32) -> String {
    let Output { status, stderr, .. } = command.output().unwrap();
    let stderr = String::from_utf8(stderr).unwrap();
    assert_eq!(status.code(), Some(code), "{stderr}");
    stderr
}
