//! The `tempora` program.

#![forbid(unsafe_code)]

mod bench;
mod swarm;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Fast, exact 2D animation. With no command, it runs the swarm.
#[derive(Parser)]
#[command(name = "tempora", version)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    Swarm(swarm::Args),
    Bench(bench::Args),
}

fn main() -> ExitCode {
    let out = &mut io::stdout().lock();
    let outcome = match Cli::parse()
        .command
        .unwrap_or_else(|| Command::Swarm(swarm::Args::parse_from(["swarm"])))
    {
        Command::Swarm(args) => swarm::run(&args, out),
        Command::Bench(args) => bench::run(&args, out),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            complain("error", &format_args!("{error:#}"));
            ExitCode::FAILURE
        }
    }
}

/// A reader that has seen enough, as `head` has, is no fault.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

/// Writes to standard error. If that is closed there is nobody to tell, and `eprintln!` would panic.
fn complain(level: &str, message: &dyn std::fmt::Display) {
    let _ = writeln!(io::stderr(), "{level}: {message}");
}
