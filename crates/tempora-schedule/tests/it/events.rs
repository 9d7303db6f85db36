use std::sync::Arc;

use hecs::World;
use tempora_schedule::{
    EventCursor, EventReadWriter, EventReader, EventWriter, Events, IntoSystem, Local, Resources,
    Schedule, Serial, Stage,
};

use crate::support::{HEAVY, executors};

struct Heard<const READER: usize>(Vec<u32>);

fn count(mut next: Local<u32>, mut numbers: EventWriter<u32>) {
    *next += 1;
    numbers.send(*next);
}

fn hear<const READER: usize>(numbers: EventReader<u32>, heard: &mut Heard<READER>) {
    heard.0.extend(numbers);
}

fn two_listeners() -> Resources {
    let mut resources = Resources::new();
    resources.insert(Heard::<0>(Vec::new()));
    resources.insert(Heard::<1>(Vec::new()));
    resources
}

fn heard(resources: &Resources) -> (&[u32], &[u32]) {
    (&resources.get::<Heard<0>>().unwrap().0, &resources.get::<Heard<1>>().unwrap().0)
}

fn run(schedule: &mut Schedule, times: usize, resources: &mut Resources) {
    (0..times).for_each(|_| schedule.run(&mut World::new(), &mut *resources, &Serial).unwrap());
}

#[test]
fn readers_before_and_after_the_writer_see_each_event_once() {
    let mut resources = two_listeners();
    resources.get_or_default::<Events<u32>>().send(0);
    run(Schedule::new().add(hear::<0>).add(count).add(hear::<1>), 3, &mut resources);
    assert_eq!(heard(&resources), (&[0, 1, 2][..], &[0, 1, 2, 3][..]));
}

#[test]
fn schedules_at_different_rates_lose_no_events() {
    let (mut fast, mut slow, mut resources) = (Schedule::new(), Schedule::new(), two_listeners());
    fast.add(count).add(hear::<0>);
    slow.add(hear::<1>).prepare(&mut resources).unwrap();
    for steps in [30, 0, 0, 70] {
        run(&mut fast, steps, &mut resources);
        run(&mut slow, 1, &mut resources);
    }
    let all = Vec::from_iter(1..=100);
    assert_eq!(heard(&resources), (&all[..], &all[..]));
}

#[test]
fn a_skipped_reader_misses_the_events_of_that_turn() {
    let is_on = |on: &bool| *on;
    let (mut schedule, mut resources) = (Schedule::new(), two_listeners());
    schedule.add(count).add(hear::<0>.run_if(is_on));
    schedule.add_stage(Stage::new("sometimes").run_if(is_on)).add(hear::<1>);
    for on in [true, false, true] {
        resources.insert(on);
        run(&mut schedule, 1, &mut resources);
    }
    assert_eq!(heard(&resources), (&[1, 3][..], &[1, 3][..]));
}

#[test]
fn a_reader_that_keeps_its_events_misses_none_while_it_is_skipped() {
    let is_on = |on: &bool| *on;
    let (mut inner, mut schedule) = (Schedule::new(), Schedule::new());
    inner.add(hear::<1>);
    schedule.add(count).add(hear::<0>.run_if(is_on).keep_events());
    schedule.add_stage(Stage::new("sometimes").run_if(is_on));
    schedule.add(inner.nested("inner").keep_events());
    let mut resources = two_listeners();
    for (on, runs) in [(false, 99), (true, 1)] {
        resources.insert(on);
        run(&mut schedule, runs, &mut resources);
    }
    let all = Vec::from_iter(1..=100);
    assert_eq!(heard(&resources), (&all[..], &all[..]));
}

#[test]
fn a_reader_that_is_off_misses_the_same_events_when_waves_overlap() {
    for executor in [1, 2].into_iter().flat_map(executors) {
        let (mut schedule, mut resources) = (Schedule::new(), two_listeners());
        schedule.add(count.cost(HEAVY)).add((|| {}).cost(HEAVY)).set_overlap(true);
        schedule.add(hear::<0>.named("reader")).add(hear::<1>.named("reader").keep_events());
        for on in [true, false, true] {
            schedule.set_enabled("reader", on).unwrap();
            schedule.run(&mut World::new(), &mut resources, &executor).unwrap();
        }
        assert_eq!(heard(&resources), (&[1, 3][..], &[1, 2, 3][..]));
    }
}

#[test]
fn a_system_answers_events_and_reads_its_answers_at_its_next_turn() {
    fn halve(mut numbers: EventReadWriter<u32>) {
        numbers.extend(numbers.read().iter().filter(|&&it| it > 1).map(|it| it / 2));
    }
    let (mut schedule, mut resources) = (Schedule::new(), two_listeners());
    resources.get_or_default::<Events<u32>>().extend([8, 3]);
    run(schedule.add(hear::<0>).add(halve).add(hear::<1>), 2, &mut resources);
    assert_eq!(heard(&resources), (&[8, 3, 4, 1][..], &[8, 3, 4, 1, 2][..]));
}

#[test]
fn answers_are_sent_despite_a_panic_and_do_not_pile_up() {
    fn echo(mut tokens: EventReadWriter<Arc<()>>, mut has_run: Local<bool>) {
        tokens.extend(tokens.read().iter().cloned());
        assert!(std::mem::replace(&mut *has_run, true));
    }
    let (token, mut schedule, mut resources) = (Arc::new(()), Schedule::new(), Resources::new());
    resources.get_or_default::<Events<_>>().send(Arc::clone(&token));
    schedule.add(echo).run(&mut World::new(), &mut resources, &Serial).unwrap_err();
    run(&mut schedule, 1000, &mut resources);
    assert!(Arc::strong_count(&token) < 8);
    assert_eq!(resources.get_or_default::<Events<Arc<()>>>().drain().len(), 1);
}

#[test]
fn a_condition_reads_events_without_taking_them_from_its_system() {
    let has_even = |numbers: EventReader<u32>| numbers.iter().any(|number| number % 2 == 0);
    let mut resources = two_listeners();
    run(Schedule::new().add(count).add(hear::<0>.run_if(has_even)), 5, &mut resources);
    assert_eq!(heard(&resources).0, [2, 4]);
}

#[test]
fn events_do_not_pile_up_for_idle_or_removed_readers() {
    let token = Arc::new(());
    let sent = Arc::clone(&token);
    let ignore = |_: EventReader<Arc<()>>| {};
    let (mut schedule, mut resources) = (Schedule::new(), Resources::new());
    schedule.add(move |mut events: EventWriter<Arc<()>>| events.send(Arc::clone(&sent)));
    schedule.add(ignore).add(ignore.named("off")).add(ignore.named("removed"));
    schedule.set_enabled("off", false).unwrap();
    run(&mut schedule, 1, &mut resources);
    schedule.remove("removed").unwrap();
    run(&mut schedule, 1000, &mut resources);
    assert!(Arc::strong_count(&token) < 16);
}

#[test]
fn the_host_can_lend_its_own_queue_and_drain_it() {
    let (mut queue, mut resources) = (Events::<u32>::new(), Resources::new());
    let mut schedule = Schedule::new();
    schedule.add(count);
    for _ in 0..20 {
        schedule.run(&mut World::new(), resources.lend_mut(&mut queue), &Serial).unwrap();
    }
    assert!(queue.drain().eq(1..=20));
    assert_eq!(queue.drain().len(), 0);
    assert!(resources.get::<Events<u32>>().is_none());
}

#[test]
fn a_cursor_survives_draining_and_a_change_of_queue() {
    let (mut first, mut second, mut cursor) = (Events::new(), Events::new(), EventCursor::new());
    first.extend([1, 2]);
    assert_eq!(first.read(&mut cursor), [1, 2]);
    first.send(3);
    assert!(first.drain().eq([3]));
    first.send(4);
    assert_eq!(first.read(&mut cursor), [4]);
    second.send(9);
    assert_eq!(second.read(&mut cursor), [9]);
    assert!(first.read(&mut EventCursor::new()).is_empty());
}
