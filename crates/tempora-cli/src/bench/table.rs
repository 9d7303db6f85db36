//! Measurements as a table for the terminal.

use std::io::{self, Write};

use tempora_bench::Measurement;

const HEADINGS: [&str; 13] = [
    "workload",
    "entities",
    "threads",
    "simd",
    "ns",
    "p99",
    "floor",
    "plain",
    "vs plain",
    "x mixed",
    "bytes",
    "allocations",
    "checksum",
];

fn cells(run: &Measurement) -> [String; HEADINGS.len()] {
    let or_dash = |cell: Option<String>| cell.unwrap_or_else(|| "-".to_owned());
    [
        run.workload.to_string(),
        run.entities.to_string(),
        run.threads.to_string(),
        run.simd.to_owned(),
        format!("{:.2}", run.ns),
        format!("{:.2}", run.p99_ns),
        format!("{:.2}", run.floor_ns),
        or_dash(run.plain_ns.map(|plain| format!("{plain:.2}"))),
        or_dash(run.plain_ns.map(|plain| format!("{:.1}x", plain / run.ns))),
        or_dash(run.mixed_ns.map(|mixed| format!("{:.2}", run.ns / mixed))),
        format!("{:.0}", run.bytes),
        format!("{:.1}", run.allocations),
        run.checksum.clone(),
    ]
}

pub(super) fn write(out: &mut impl Write, runs: &[Measurement]) -> io::Result<()> {
    let rows: Vec<_> =
        std::iter::once(HEADINGS.map(String::from)).chain(runs.iter().map(cells)).collect();
    let widths: [usize; HEADINGS.len()] = std::array::from_fn(|column| {
        rows.iter().map(|row| row[column].len()).max().unwrap_or_default()
    });
    for [name, figures @ ..] in &rows {
        write!(out, "{name:<0$}", widths[0])?;
        figures
            .iter()
            .zip(&widths[1..])
            .try_for_each(|(figure, &width)| write!(out, "  {figure:>width$}"))?;
        writeln!(out)?;
    }
    runs.iter().filter(|run| !run.parts.is_empty()).try_for_each(|run| write_parts(out, run))
}

/// Writes a line that shares out a run's time among its parts.
fn write_parts(out: &mut impl Write, run: &Measurement) -> io::Result<()> {
    let parts = run.parts.iter().map(|part| format!("{} {:.2}", part.name, part.ns));
    let calls = run.draw_calls.map(|calls| format!("draw calls: {calls}"));
    let adapter = run.adapter.as_ref().map(|adapter| format!("adapter: {adapter}"));
    let figures: Vec<_> = parts.chain(calls).chain(adapter).collect();
    let Measurement { workload, entities, threads, .. } = run;
    writeln!(out, "{workload} (entities: {entities}, threads: {threads}): {}", figures.join(", "))
}
