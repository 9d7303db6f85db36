//! Printing the results.

use std::io::{self, Write};
use std::sync::LazyLock;

use serde::Serialize;
use tempora::Simd;
use tempora_bench::{Result, Workload};

use crate::contender::Executor;
use crate::heat::Heat;

/// The processor's name, or only its architecture where the system has no `/proc`.
pub static PROCESSOR: LazyLock<String> = LazyLock::new(|| {
    let info = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let name = info.lines().find_map(|line| line.strip_prefix("model name")?.split_once(':'));
    name.map_or(std::env::consts::ARCH, |(_, name)| name.trim()).to_owned()
});

/// One library's result on one workload.
#[derive(Serialize)]
pub struct Row {
    pub workload: Workload,
    pub entities: usize,
    pub library: &'static str,
    pub version: &'static str,
    /// The faster of those tried.
    pub executor: Executor,
    pub processor: &'static str,
    /// The instruction set that Tempora picked.
    pub simd: &'static str,
    /// The median time of a step, per entity or system.
    pub ns: f64,
    /// That time over Tempora's.
    pub ratio: f64,
}

/// The version of `package` that this program was built with.
pub fn version(package: &str) -> Result<&'static str> {
    let name = format!("name = \"{package}\"");
    let mut lines = include_str!("../Cargo.lock").lines().skip_while(|&line| line != name);
    let version = lines.nth(1).and_then(|line| line.split('"').nth(1));
    version.ok_or_else(|| format!("{package} is not in Cargo.lock").into())
}

pub fn write_machine(out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "{}, {}\n", *PROCESSOR, Simd::detect().name())
}

pub fn write_table(out: &mut impl Write, heat: &Heat, rows: &[Row]) -> io::Result<()> {
    let is_per_system = matches!(heat.workload, Workload::Schedule | Workload::Forks);
    let unit = if is_per_system { "ns/system" } else { "ns/entity" };
    let title = format!("{}, {} entities", heat.workload, heat.entities);
    writeln!(out, "{title:<38}{:<16}{unit:>10}{:>11}", "executor", "× Tempora")?;
    for Row { library, version, executor, ns, ratio, .. } in rows {
        let (library, executor) = (format!("{library} {version}"), executor.name());
        writeln!(out, "  {library:<36}{executor:<16}{ns:>10.2}{ratio:>11.2}")?;
    }
    writeln!(out)
}
