//! Plays runs that were recorded from other engines through Tempora's public API.
//!
//! The recordings are read from the folder in `TEMPORA_REFERENCE` if that is set, else from `data`.
//! Each file names the engines and versions that its values came from.

mod clips;
mod easing;
mod timelines;

use std::path::PathBuf;

use serde::de::DeserializeOwned;

/// Why one scenario failed.
type Failure = Box<dyn std::error::Error>;

/// Reads a recording. Give `T` `deny_unknown_fields`, so that nothing in it goes unchecked.
fn load<T: DeserializeOwned>(file: &str) -> T {
    let own_copy = || [env!("CARGO_MANIFEST_DIR"), "tests", "reference", "data"].iter().collect();
    let path =
        std::env::var_os("TEMPORA_REFERENCE").map_or_else(own_copy, PathBuf::from).join(file);
    let text = std::fs::read_to_string(&path).unwrap_or_else(|e| panic!("{}: {e}", path.display()));
    serde_json::from_str(&text).unwrap_or_else(|e| panic!("{}: {e}", path.display()))
}

/// Fails with the name and cause of every scenario that failed, or if there were none to run.
fn report(outcomes: impl IntoIterator<Item = (String, Result<(), Failure>)>) {
    let outcomes: Vec<_> = outcomes.into_iter().collect();
    assert!(!outcomes.is_empty(), "the recording has no scenarios");
    let failures: Vec<_> = outcomes
        .iter()
        .filter_map(|(name, outcome)| Some(format!("{name}: {}", outcome.as_ref().err()?)))
        .collect();
    assert!(
        failures.is_empty(),
        "{} of {} failed:\n{}",
        failures.len(),
        outcomes.len(),
        failures.join("\n")
    );
}

/// Fails unless `found` is within `tolerance` of `expected`.
fn expect_near(what: &str, found: f64, expected: f64, tolerance: f64) -> Result<(), Failure> {
    if (found - expected).abs() <= tolerance {
        Ok(())
    } else {
        Err(format!("{what} is {found}, expected {expected}").into())
    }
}
