//! `tempora bench`: times the workloads, and prints a table or JSON.

mod plot;
mod table;

use std::alloc::System;
use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, anyhow};
use clap::builder::{PossibleValue, PossibleValuesParser, RangedU64ValueParser, TypedValueParser};
use indicatif::{ProgressBar, ProgressStyle};
use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};
use tempora::Simd;
use tempora::assets::internal::save_or_stream;
use tempora_bench::{HeapUse, Measurement, Setup, Workload, measure};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

/// Measure the cost of animating, beside a plain hecs loop.
///
/// Every combination of workload, entities and threads is run. Times are medians in nanoseconds
/// per entity and step.
#[derive(clap::Args)]
pub(crate) struct Args {
    /// A workload to run; may be repeated [default: all but gpu].
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = workload_parser())]
    workload: Vec<Workload>,
    /// A number of entities; may be repeated [default: 100000; 20000 for the hordes, 5000 for numbers].
    #[arg(long, value_name = "N", value_delimiter = ',', value_parser = count_parser(16_000_000))]
    entities: Vec<usize>,
    /// A number of threads; may be repeated [default: 1, and one for each core].
    #[arg(long, value_name = "N", value_delimiter = ',', value_parser = count_parser(1024))]
    threads: Vec<usize>,
    /// The instruction set to use [default: the widest that this processor has].
    #[arg(long, value_name = "NAME", value_parser = simd_parser())]
    simd: Option<Simd>,
    /// How long to time each run for, after its warm-up.
    #[arg(long, value_name = "MS", default_value_t = 1000, value_parser = clap::value_parser!(u64).range(..=3_600_000))]
    milliseconds: u64,
    /// Print a JSON array with one object for each run.
    #[arg(long)]
    json: bool,
    /// Also save a plot of cost against entities and threads.
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
}

fn workload_parser() -> impl TypedValueParser<Value = Workload> {
    let values = Workload::ALL
        .iter()
        .map(|workload| PossibleValue::new(workload.name()).help(workload.description()));
    PossibleValuesParser::new(values).try_map(|name| name.parse::<Workload>())
}

fn simd_parser() -> impl TypedValueParser<Value = Simd> {
    let named = |name: String| Simd::available().into_iter().find(|simd| simd.name() == name);
    PossibleValuesParser::new(Simd::available().into_iter().map(Simd::name))
        .try_map(move |name| named(name).ok_or("this processor lacks it"))
}

fn count_parser(most: u64) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=most)
}

pub(crate) fn run(args: &Args, out: &mut impl Write) -> Result<()> {
    if cfg!(debug_assertions) {
        crate::complain("warning", &"this is a debug build, so its times mean nothing");
    }
    let results = measure_all(args)?;
    if args.json {
        writeln!(out, "{}", serde_json::to_string_pretty(&results)?)?;
    } else {
        table::write(out, &results)?;
    }
    if let Some(path) = &args.plot {
        save_or_stream(path, plot::svg(&results)?.as_bytes())?;
    }
    Ok(())
}

fn measure_all(args: &Args) -> Result<Vec<Measurement>> {
    let mut workloads = args.workload.clone();
    if workloads.is_empty() {
        workloads.extend(Workload::portable());
    }
    let mut thread_counts = args.threads.clone();
    if thread_counts.is_empty() {
        thread_counts = vec![1, std::thread::available_parallelism().map_or(1, usize::from)];
        thread_counts.dedup();
    }
    let progress = ProgressBar::new(
        (workloads.len() * args.entities.len().max(1) * thread_counts.len()) as u64,
    )
    .with_style(ProgressStyle::with_template("{bar:30} {pos}/{len} {msg}")?);
    let mut results = Vec::new();
    for workload in workloads {
        let usual = args.entities.is_empty().then(|| workload.usual_entities());
        for entities in args.entities.iter().copied().chain(usual) {
            for &threads in &thread_counts {
                progress
                    .set_message(format!("{workload}, entities: {entities}, threads: {threads}"));
                let result = measure(
                    workload,
                    Setup { entities, threads, simd: args.simd.unwrap_or_default() },
                    Duration::from_millis(args.milliseconds),
                    &heap_use,
                );
                results.push(result.map_err(|error| anyhow!("{workload}: {error}"))?);
                progress.inc(1);
            }
        }
    }
    progress.finish_and_clear();
    Ok(results)
}

fn heap_use() -> HeapUse {
    let stats = ALLOCATOR.stats();
    HeapUse {
        bytes: stats.bytes_allocated.wrapping_sub(stats.bytes_deallocated),
        allocations: stats.allocations + stats.reallocations,
    }
}
