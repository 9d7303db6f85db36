//! The `tempora` program.
//!
//! Each command is a module with its `Args` and a `run`. They share `input` (the file to load),
//! `values` (parsers for options), `output` (writing files), `phrases` and `messages`.

#![forbid(unsafe_code)]

mod bench;
mod check;
mod convert;
mod input;
mod inspect;
mod messages;
mod output;
mod phrases;
mod play;
mod render;
mod swarm;
mod values;

use std::io;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use self::messages::{UsageError, complain, is_closed_pipe};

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

fn main() -> ExitCode {
    let out = &mut io::stdout().lock();
    let swarm = || Command::Swarm(swarm::Args::parse_from(["swarm"]));
    let outcome = match Cli::parse().command.unwrap_or_else(swarm) {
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
            if error.is::<UsageError>() { UsageError::EXIT_CODE.into() } else { ExitCode::FAILURE }
        }
    }
}
