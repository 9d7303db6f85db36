use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::time::Duration;

use hecs::World;
use serde_json::{Value, json};
use tempora_schedule::{IntoSystem, Local, Profile, Resources, Schedule, Serial};

use crate::support::{HEAVY, Meeting, ScopedThreads};

const AWKWARD_NAME: &str = "say \"hi\"\\\n";

fn trace(profile: &Profile) -> Vec<Value> {
    let mut bytes = Vec::new();
    profile.write_trace(&mut bytes).unwrap();
    serde_json::from_slice::<Value>(&bytes).unwrap()["traceEvents"].as_array().unwrap().clone()
}

/// Three runs on a clock that only the systems move: one takes 1, 2 and 3 µs, the other 50 ns.
fn profile(trace_calls: usize) -> Profile {
    fn slowing(now: &Arc<AtomicU64>, mut nanos: Local<u64>) {
        *nanos += 1000;
        now.fetch_add(*nanos, SeqCst);
    }
    let steady = |now: &Arc<AtomicU64>| _ = now.fetch_add(50, SeqCst);
    let now = Arc::new(AtomicU64::new(0));
    let mut resources = Resources::new();
    resources.insert(Arc::clone(&now));
    let mut schedule = Schedule::new();
    schedule.add(slowing).add(steady.named(AWKWARD_NAME)).add(steady.run_if(|| false));
    assert!(schedule.profile().is_none());
    let profile = Profile::with_clock(move || Duration::from_nanos(now.load(SeqCst)));
    schedule.start_profile(profile.trace_calls(trace_calls));
    (0..3).for_each(|_| schedule.run(&mut World::new(), &mut resources, &Serial).unwrap());
    schedule.take_profile().unwrap()
}

#[test]
fn timings_cover_every_call_of_the_systems_that_ran() {
    let profile = profile(0);
    let figures = profile.timings().map(|timing| {
        let times = [timing.total(), timing.mean(), timing.longest(), timing.latest()];
        (timing.name(), timing.calls(), times.map(|time| time.as_nanos()))
    });
    assert!(
        figures
            .eq([("slowing", 3, [6000, 2000, 3000, 3000]), (AWKWARD_NAME, 3, [150, 50, 50, 50])])
    );
    let table = profile.to_string();
    assert!(
        table.lines().nth(1).unwrap().split_whitespace().eq(["slowing", "3", "2.0µs", "3.0µs"])
    );
    assert!(trace(&profile).is_empty());
}

#[test]
fn the_trace_is_json_with_the_latest_calls_in_microseconds() {
    assert_eq!(
        trace(&profile(2)),
        [
            json!({"name": "slowing", "ph": "X", "pid": 1, "tid": 1, "ts": 3.1, "dur": 3.0}),
            json!({"name": AWKWARD_NAME, "ph": "X", "pid": 1, "tid": 1, "ts": 6.1, "dur": 0.05}),
        ]
    );
}

#[test]
fn overlapping_systems_get_a_track_each() {
    let attend = |meeting: &Meeting| meeting.attend();
    let mut schedule = Schedule::new();
    schedule.add(attend.cost(HEAVY)).add(attend.cost(HEAVY)).start_profile(Profile::new());
    let (mut resources, meeting) = (Resources::new(), Meeting::of(2));
    schedule.run(&mut World::new(), resources.lend(&meeting), &ScopedThreads(2)).unwrap();
    assert!(trace(schedule.profile().unwrap()).iter().map(|call| &call["tid"]).eq(&[1, 2]));
}
