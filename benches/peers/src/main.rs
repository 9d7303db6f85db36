//! Runs Tempora and other animation libraries side by side. The README says how each is driven.

mod contender;
mod expected;
mod heat;
mod hop;
mod libraries;
mod report;
mod yoyos;

use std::io::{self, Write};
use std::num::NonZero;
use std::process::ExitCode;
use std::time::Duration;

use clap::Parser;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use tempora_bench::{Result, Workload};

use crate::heat::Heat;
use crate::libraries::WORKLOADS;

/// Times Tempora and other libraries on the same workloads, and checks that their values agree.
#[derive(Parser)]
struct Options {
    /// A workload to run; may be repeated [default: all but forks]
    #[arg(long = "workload", value_name = "NAME", value_parser = workload_parser())]
    workloads: Vec<Workload>,
    /// The number of entities; may be repeated
    #[arg(long, value_name = "N", default_value = "100000")]
    entities: Vec<NonZero<u32>>,
    /// How long to time each library on each workload and executor
    #[arg(long, default_value = "1", value_parser = parse_seconds)]
    seconds: Duration,
    /// Print a JSON array instead of a table
    #[arg(long)]
    json: bool,
}

fn workload_parser() -> impl TypedValueParser<Value = Workload> {
    let names =
        WORKLOADS.iter().map(|each| PossibleValue::new(each.name()).help(each.description()));
    PossibleValuesParser::new(names).try_map(|name| name.parse::<Workload>())
}

fn parse_seconds(text: &str) -> Result<Duration> {
    Ok(Duration::try_from_secs_f64(text.parse()?)?)
}

fn main() -> ExitCode {
    match run(&Options::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(options: &Options) -> Result {
    // `forks` sizes Bevy's one pool of threads for the whole process.
    let usual = Vec::from_iter(WORKLOADS.iter().copied().filter(|&each| each != Workload::Forks));
    let workloads = if options.workloads.is_empty() { &usual } else { &options.workloads };
    let mut out = io::stdout().lock();
    let mut all_rows = Vec::new();
    if !options.json {
        report::write_machine(&mut out)?;
    }
    for entities in &options.entities {
        for &workload in workloads {
            let heat = Heat { workload, entities: entities.get() as usize };
            let rows = heat.run(options.seconds)?;
            if !options.json {
                report::write_table(&mut out, &heat, &rows)?;
            }
            all_rows.extend(rows);
        }
    }
    if options.json {
        writeln!(out, "{}", serde_json::to_string_pretty(&all_rows)?)?;
    }
    Ok(())
}
