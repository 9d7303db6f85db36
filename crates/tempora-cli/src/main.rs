//! The `tempora` program.

#![forbid(unsafe_code)]

mod bench;
mod check;
mod convert;
mod inspect;
mod output;
mod play;
mod render;
mod source;
mod swarm;
mod values;
mod words;

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use clap::{Parser, Subcommand};

const AFTER_HELP: &str = "\
Examples:
  tempora play hero.aseprite
  tempora render level.ron --out level.gif
  tempora inspect coin.png --grid 16x16

The exit code is 0 for success, 1 for failure, and 2 for a mistake in the command line.";

/// Fast, exact 2D animation. With no command, it runs the swarm.
#[derive(Parser)]
#[command(name = "tempora", version, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    Play(play::Args),
    Render(render::Args),
    Inspect(inspect::Args),
    Check(check::Args),
    Convert(convert::Args),
    Swarm(swarm::Args),
    Bench(bench::Args),
}

/// Arguments that are each well formed, but make no sense together.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct Misuse(String);

impl Misuse {
    /// The same as clap gives for the mistakes that it finds.
    const EXIT_CODE: u8 = 2;
}

fn main() -> ExitCode {
    let out = &mut io::stdout().lock();
    let outcome = match Cli::parse()
        .command
        .unwrap_or_else(|| Command::Swarm(swarm::Args::parse_from(["swarm"])))
    {
        Command::Play(args) => play::run(&args, out),
        Command::Render(args) => render::run(&args, out),
        Command::Inspect(args) => inspect::run(&args, out),
        Command::Check(args) => check::run(&args, out),
        Command::Convert(args) => convert::run(&args, out),
        Command::Swarm(args) => swarm::run(&args, out),
        Command::Bench(args) => bench::run(&args, out),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if error.downcast_ref().is_some_and(is_closed_pipe) => ExitCode::SUCCESS,
        Err(error) => {
            complain("error", &format_args!("{error:#}"));
            if error.is::<Misuse>() { Misuse::EXIT_CODE.into() } else { ExitCode::FAILURE }
        }
    }
}

/// A reader that has seen enough, as `head` has, is no fault.
fn is_closed_pipe(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::BrokenPipe
}

/// Writes to standard error. If that is closed there is nobody to tell, and `eprintln!` would panic.
fn complain(level: &str, message: &dyn Display) {
    let _ = writeln!(io::stderr(), "{level}: {message}");
}

fn warn_of(warnings: &[impl Display]) {
    warnings.iter().for_each(|warning| complain("warning", warning));
}
