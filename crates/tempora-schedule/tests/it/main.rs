//! Tests of the public API.

mod batches;
mod compose;
mod costs;
mod events;
mod exclusive;
mod executors;
mod failures;
mod fixed;
mod hooks;
mod order;
mod overlap;
mod parameters;
mod plans;
mod profiles;
mod random;
mod sending;
mod spawning;
mod states;
mod support;
mod threads;
