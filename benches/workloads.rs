//! Every workload of `tempora bench`, with its plain loop and the floor.
//!
//! ```sh
//! cargo bench -p tempora-benches --bench workloads -- mixed
//! ```

use std::time::Duration;

use criterion::{Bencher, Criterion, Throughput};
use tempora_bench::{Result, Scenario, Workload, floor, timed_step, warm_up};

const ENTITIES: usize = 100_000;

/// Builds the scenario only if the filter selects it, and leaves its preparation out of the timing.
fn measure(build: impl Fn() -> Result<Box<dyn Scenario>>) -> impl FnMut(&mut Bencher<'_>) {
    let mut scenario = None;
    move |bencher| {
        let scenario = scenario.get_or_insert_with(|| {
            let mut scenario = build().expect("the workload builds");
            warm_up(&mut *scenario).expect("the workload warms up");
            scenario
        });
        bencher.iter_custom(|steps| {
            (0..steps)
                .map(|_| timed_step(&mut **scenario))
                .sum::<Result<Duration>>()
                .expect("the workload steps")
        });
    }
}

fn main() {
    let mut criterion = Criterion::default().sample_size(30).configure_from_args();
    let mut thread_counts = vec![1, std::thread::available_parallelism().map_or(1, usize::from)];
    thread_counts.dedup();

    criterion
        .benchmark_group("floor")
        .throughput(Throughput::Elements(ENTITIES as u64))
        .bench_function("1 thread", measure(|| Ok(floor(ENTITIES))));
    for workload in Workload::portable() {
        let mut group = criterion.benchmark_group(workload.name());
        group.throughput(Throughput::Elements(workload.units(ENTITIES) as u64));
        for &threads in &thread_counts {
            group.bench_function(
                format!("threads={threads}"),
                measure(|| workload.build(ENTITIES, threads)),
            );
        }
        if let Some(plain) = workload.plain_loop() {
            group.bench_function("plain loop", measure(|| Ok(plain(ENTITIES))));
        }
    }
    criterion.final_summary();
}
