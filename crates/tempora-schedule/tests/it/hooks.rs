use std::cell::RefCell;
use std::sync::{Arc, Mutex};

use hecs::World;
use tempora_schedule::{IntoSystem, Resources, Schedule, Serial, pinned};

use crate::support::{HEAVY, Log, Meeting, executors, log_of, logs};

#[test]
fn the_hook_surrounds_each_system_on_its_own_thread() {
    thread_local!(static SCOPE: RefCell<String> = const { RefCell::new(String::new()) });
    let expect_scope = |name| SCOPE.with_borrow(|scope| assert_eq!(scope, name));
    for executor in executors(2) {
        let mut schedule = Schedule::new();
        for name in ["a", "b"] {
            let system = move |meeting: &Meeting| {
                meeting.attend();
                expect_scope(name);
            };
            schedule.add(system.named(name).cost(HEAVY));
        }
        schedule.add(pinned(move || expect_scope("c")).named("c"));
        schedule.set_hook(|name, call| {
            SCOPE.set(name.to_owned());
            call();
            SCOPE.take();
        });
        schedule.run(&mut World::new(), Resources::new().lend(&Meeting::of(2)), &executor).unwrap();
    }
}

#[test]
fn the_hook_nests_with_schedules_and_passes_over_what_is_skipped() {
    let (mut inner, mut schedule) = (Schedule::new(), Schedule::new());
    inner.add(logs("a")).add(logs("skipped").run_if(|| false));
    let trace = Arc::new(Mutex::new(String::new()));
    let written = Arc::clone(&trace);
    schedule.add(inner.repeated("inner", || 2)).set_hook(move |name, call| {
        written.lock().unwrap().extend([name, "("]);
        call();
        written.lock().unwrap().push(')');
    });
    log_of(&mut schedule);
    schedule.remove_hook();
    log_of(&mut schedule);
    assert_eq!(*trace.lock().unwrap(), "inner(a()a())");
}

#[test]
fn a_faulty_hook_neither_repeats_nor_silently_skips_a_system() {
    let mut schedule = Schedule::new();
    schedule.add(logs("a")).set_hook(|_, call| (0..2).for_each(|_| call()));
    assert_eq!(log_of(&mut schedule), ["a"]);

    let mut resources = Resources::new();
    resources.insert(Log::new());
    let mut error_with = |hook: fn(&str, &mut dyn FnMut())| {
        schedule.set_hook(hook);
        schedule.run(&mut World::new(), &mut resources, &Serial).unwrap_err().to_string()
    };
    assert_eq!(error_with(|_, _| {}), "`a` failed: the hook did not call it");
    assert_eq!(error_with(|_, _| panic!("no profiler")), "`a` panicked: no profiler");
}
