//! Workers see only a global subscriber, so this has a process to itself.

#![cfg(all(feature = "tracing", feature = "rayon"))]

use std::fmt::Debug;
use std::sync::{Barrier, Mutex};
use std::thread::{self, ThreadId};
use std::time::Duration;

use hecs::World;
use tempora_schedule::{IntoSystem, Rayon, Resources, Schedule};
use tracing::field::Field;
use tracing::span::{Attributes, Id, Record};
use tracing::{Event, Metadata, Subscriber};

/// Each span as text, with the thread that is in it.
static SPANS: Mutex<Vec<(String, Option<ThreadId>)>> = Mutex::new(Vec::new());

struct Recorder;

impl Subscriber for Recorder {
    fn enabled(&self, _: &Metadata<'_>) -> bool {
        true
    }

    fn new_span(&self, span: &Attributes<'_>) -> Id {
        let mut text = span.metadata().name().to_owned();
        span.record(&mut |field: &Field, value: &dyn Debug| text += &format!(" {field}={value:?}"));
        let mut spans = SPANS.lock().unwrap();
        spans.push((text, None));
        Id::from_u64(spans.len() as u64)
    }

    fn enter(&self, span: &Id) {
        SPANS.lock().unwrap()[span.into_u64() as usize - 1].1 = Some(thread::current().id());
    }

    fn exit(&self, span: &Id) {
        SPANS.lock().unwrap()[span.into_u64() as usize - 1].1 = None;
    }

    fn record(&self, _: &Id, _: &Record<'_>) {}
    fn record_follows_from(&self, _: &Id, _: &Id) {}
    fn event(&self, _: &Event<'_>) {}
}

#[test]
fn each_system_runs_inside_a_span_with_its_name() {
    tracing::subscriber::set_global_default(Recorder).unwrap();
    let mut schedule = Schedule::new();
    for name in ["a", "b"] {
        let system = move |both: &Barrier| {
            both.wait();
            let span = (format!("system name={name:?}"), Some(thread::current().id()));
            assert!(SPANS.lock().unwrap().contains(&span));
        };
        schedule.add(system.named(name).cost(Duration::from_millis(1)));
    }
    let executor = Rayon::with_threads(2).unwrap();
    schedule.run(&mut World::new(), Resources::new().lend(&Barrier::new(2)), &executor).unwrap();
    assert!(SPANS.lock().unwrap().iter().map(|(_, thread)| thread).eq(&[None; 2]));
}
