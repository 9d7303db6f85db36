use std::fs;
use std::process::Stdio;

use serde_json::Value;
use tempfile::tempdir;

use crate::{failure, stdout, tempora};

const QUICK: [&str; 5] = ["bench", "--entities", "50", "--milliseconds", "0"];

#[test]
fn json_has_one_object_a_run_with_every_key() {
    let folder = tempdir().unwrap();
    let json = stdout(tempora(folder.path()).args(QUICK).args([
        "--threads",
        "1",
        "--threads",
        "2",
        "--json",
    ]));
    let runs: Vec<Value> = serde_json::from_str(&json).unwrap();
    assert_eq!(runs.len(), 2 * tempora_bench::Workload::portable().count());
    for [one, two] in runs.as_chunks().0 {
        let name = one["workload"].as_str().unwrap();
        assert_eq!(
            (&one["entities"], &one["threads"], &two["threads"]),
            (&50.into(), &1.into(), &2.into())
        );
        assert!(one["simd"].is_string() && one["checksum"].is_string());
        assert_eq!(one["checksum"], two["checksum"], "{name}");
        for key in ["ns", "p99_ns", "floor_ns", "bytes", "allocations"] {
            assert!(one[key].is_number(), "{name}: {key}");
        }
        assert_eq!(
            one["plain_ns"].is_number(),
            [
                "uniform",
                "mixed",
                "grouped",
                "shuffled",
                "aged",
                "keyframes",
                "springs",
                "clips",
                "numbers",
                "horde"
            ]
            .contains(&name)
        );
        assert_eq!(
            one["parts"].as_array().unwrap().len(),
            if name.starts_with("horde") { 4 } else { 0 }
        );
        let workload: tempora_bench::Workload = name.parse().unwrap();
        assert_eq!(one["mixed_ns"].is_number(), workload.is_compared_with_mixed());
    }
}

#[test]
fn the_table_and_the_plot_show_the_workloads_asked_for() {
    let folder = tempdir().unwrap();
    let args =
        ["--workload", "mixed,clips", "--threads", "1", "--entities", "200", "--plot", "cost.svg"];
    let table = stdout(tempora(folder.path()).args(QUICK).args(args));
    let names: Vec<_> = table.lines().filter_map(|line| line.split(' ').next()).collect();
    assert_eq!(names, ["workload", "mixed", "mixed", "clips", "clips"]);
    let plot = fs::read_to_string(folder.path().join("cost.svg")).unwrap();
    assert!(["<svg", "mixed", "clips", "plain loop"].iter().all(|text| plot.contains(text)));
}

#[test]
fn each_instruction_set_can_be_forced_and_gives_the_same_checksum() {
    let folder = tempdir().unwrap();
    let run = |simd: tempora::Simd| {
        let args = ["--workload", "springs", "--threads", "1", "--json", "--simd", simd.name()];
        let json = stdout(tempora(folder.path()).args(QUICK).args(args));
        let runs: Value = serde_json::from_str(&json).unwrap();
        assert_eq!(runs[0]["simd"], simd.name());
        runs[0]["checksum"].clone()
    };
    let expected = run(tempora::Simd::detect());
    assert!(tempora::Simd::available().into_iter().all(|simd| run(simd) == expected));
    let unknown = failure(tempora(folder.path()).args(["bench", "--simd", "mmx"]), 2);
    assert!(unknown.contains(tempora::Simd::detect().name()));
}

#[test]
#[ignore = "needs a GPU adapter"]
fn the_gpu_workload_names_its_parts_and_its_adapter() {
    let folder = tempdir().unwrap();
    let args = ["--workload", "gpu", "--threads", "1"];
    let table = stdout(tempora(folder.path()).args(QUICK).args(args));
    let adapter = tempora::gpu::Gpu::open().unwrap().adapter.get_info().name;
    for text in ["upload ", "submission ", "drawing ", "draw calls: 1", &adapter] {
        assert!(table.contains(text), "{table}");
    }
}

#[test]
fn bad_arguments_are_refused() {
    let folder = tempdir().unwrap();
    assert!(
        failure(tempora(folder.path()).args(["bench", "--workload", "mixd"]), 2)
            .contains("'mixed'")
    );
    assert!(
        failure(tempora(folder.path()).args(["bench", "--threads", "0"]), 2).contains("--threads")
    );
}

#[test]
fn a_closed_pipe_is_no_fault() {
    let folder = tempdir().unwrap();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = tempora(folder.path());
    let status = command
        .args(QUICK)
        .args(["--workload", "idle"])
        .stdout(writer)
        .stderr(Stdio::null())
        .status();
    assert!(status.unwrap().success());
}
