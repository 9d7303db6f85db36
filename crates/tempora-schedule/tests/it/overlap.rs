use std::sync::{Arc, Mutex};

use fastrand::Rng;
use hecs::World;
use tempora_schedule::{
    Commands, Executor, IntoSystem, Resources, Schedule, Serial, Set, System, if_present, pinned,
};

use crate::support::{HEAVY, Meeting, NeverForks, executors};

fn overlapping() -> Schedule {
    let mut schedule = Schedule::new();
    schedule.set_overlap(true);
    schedule
}

fn idle(name: &str) -> System {
    (|| {}).named(name)
}

fn attends(meeting: &Arc<Meeting>) -> System {
    let meeting = Arc::clone(meeting);
    (move || meeting.attend()).cost(HEAVY)
}

fn run(schedule: &mut Schedule, executor: &dyn Executor) {
    schedule.run(&mut World::new(), &mut Resources::new(), executor).unwrap();
}

#[test]
fn a_system_starts_while_one_of_an_earlier_wave_is_still_running() {
    for executor in [2, 8].into_iter().flat_map(executors) {
        let (mut schedule, meeting) = (overlapping(), Arc::new(Meeting::of(2)));
        schedule.add_chain((attends(&meeting), idle("a2")));
        schedule.add_set("b").add(idle("b1").in_set("b"));
        schedule.add_chain((idle("b2").after("b"), attends(&meeting)));
        run(&mut schedule, &executor);
    }
}

#[test]
fn threads_that_ran_out_of_work_come_back_for_more() {
    for executor in executors(2) {
        let (mut schedule, meeting) = (overlapping(), Arc::new(Meeting::of(2)));
        schedule.add(idle("first").cost(HEAVY)).add(idle("first").cost(HEAVY));
        schedule.add(attends(&meeting).after("first")).add(attends(&meeting).after("first"));
        run(&mut schedule, &executor);
    }
    // Here they are needed while another system is still running.
    for executor in executors(3) {
        let (mut schedule, meeting) = (overlapping(), Arc::new(Meeting::of(3)));
        schedule.add(attends(&meeting)).add(idle("first").cost(HEAVY));
        schedule.add(attends(&meeting).after("first")).add(attends(&meeting).after("first"));
        run(&mut schedule, &executor);
    }
}

#[test]
fn small_systems_and_one_heavy_chain_run_inline() {
    let mut schedule = overlapping();
    for _ in 0..50 {
        schedule.add_chain((idle("a"), |calls: &mut u32| *calls += 1));
    }
    schedule.add_stage("heavy").add(idle("light"));
    schedule
        .add_chain((idle("b").cost(HEAVY), idle("c").cost(HEAVY), |calls: &mut u32| *calls += 1));
    let mut calls = 0_u32;
    schedule.run(&mut World::new(), Resources::new().lend_mut(&mut calls), &NeverForks).unwrap();
    assert_eq!(calls, 51);
}

#[test]
fn the_plan_marks_the_waves_that_start_early() {
    let mut schedule = overlapping();
    schedule.add_set(Set::new("guarded").run_if(|| true));
    let systems = [
        idle("").run_if(|| true),
        (|_: Commands| {}).into_system(),
        idle(""),
        idle(""),
        idle("").in_set("guarded"),
        pinned(|| {}),
        idle(""),
    ];
    for (wave, system) in (1..).zip(systems) {
        for (chain, system) in [("a", system), ("b", idle(""))] {
            let earlier = if_present(format!("{chain}{}", wave - 1));
            schedule.add(system.named(format!("{chain}{wave}")).after(earlier));
        }
    }
    let text = schedule.plan().unwrap().to_string();
    let early = text.lines().filter(|line| line.contains("early"));
    assert!(early.eq(["  wave 2 [starts early]", "  wave 4 [starts early]"]), "{text}");
    schedule.set_overlap(false);
    assert!(!schedule.plan().unwrap().to_string().contains("early"));
}

#[test]
fn a_failure_stops_exactly_the_systems_that_wait_for_it() {
    const COUNT: usize = 24;
    let executors: Vec<_> = [1, 2, 3, 8].into_iter().flat_map(executors).collect();
    let mut ran_past_a_failure = 0;
    for seed in 0..32 {
        let mut rng = Rng::with_seed(seed);
        let fails = Vec::from_iter((0..COUNT).map(|it| it == 5 || rng.u8(..8) == 0));
        let earlier = |it: usize| Vec::from_iter((0..it).filter(|_| rng.usize(..it) < 1));
        let ahead = Vec::from_iter((0..COUNT).map(earlier));
        let mut expected = Vec::new();
        for (index, ahead) in ahead.iter().enumerate() {
            if ahead.iter().all(|&it| expected.contains(&it) && !fails[it]) {
                expected.push(index);
            }
        }
        let mut schedule = Schedule::new();
        for (index, &fails) in fails.iter().enumerate() {
            let system = move |ran: &Mutex<Vec<usize>>| {
                ran.lock().unwrap().push(index);
                if fails { Err("no") } else { Ok(()) }
            };
            // Every other one is waited for as a set, and so through that set's bounds.
            let (name, cost) = (index.to_string(), HEAVY * rng.u32(..3));
            let mut system = system.cost(cost).named(format!("system {index}"));
            if index % 2 == 0 {
                schedule.add_set(&*name);
                system = system.in_set(name);
            } else {
                system = system.named(name);
            }
            schedule.add(ahead[index].iter().fold(system, |it, on| it.after(on.to_string())));
        }
        let outcome = |schedule: &mut Schedule, executor: &dyn Executor| {
            let ran = Mutex::new(Vec::<usize>::new());
            let error = schedule.run(&mut World::new(), Resources::new().lend(&ran), executor);
            let mut ran = ran.into_inner().unwrap();
            ran.sort_unstable();
            (ran, error.unwrap_err().to_string())
        };
        let (in_waves, error) = outcome(&mut schedule, &Serial);
        ran_past_a_failure += expected.len() - in_waves.len();
        schedule.set_overlap(true);
        for executor in &executors {
            assert_eq!(outcome(&mut schedule, executor), (expected.clone(), error.clone()));
        }
    }
    assert!(ran_past_a_failure > 32, "only {ran_past_a_failure} systems tell the two rules apart");
}

#[test]
fn a_condition_that_fails_stops_what_waits_for_its_system() {
    for executor in [1, 2].into_iter().flat_map(executors) {
        let mut schedule = overlapping();
        let guarded = idle("guarded").run_if(|_: &bool| true);
        schedule.add_chain((guarded, (|n: &mut u8| *n += 1).cost(HEAVY)));
        schedule.add_chain((idle("free").cost(HEAVY), (|n: &mut u16| *n += 1).cost(HEAVY)));
        let (mut stopped, mut free, mut resources) = (0_u8, 0_u16, Resources::new());
        let loans = resources.lend_mut(&mut stopped).lend_mut(&mut free);
        let error = schedule.run(&mut World::new(), loans, &executor).unwrap_err();
        assert_eq!((error.system(), stopped, free), (Some("guarded"), 0, 1));
    }
}
