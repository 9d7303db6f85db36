use std::thread;

use hecs::World;
use tempora_schedule::{
    EventReader, EventWriter, IntoSystem, Local, Profile, Query, Resources, Schedule, Serial, Set,
    Stage, pinned,
};

use crate::support::Position;

#[test]
fn a_schedule_goes_on_where_it_left_off_on_another_thread() {
    fn count(mut next: Local<i64>, mut numbers: EventWriter<i64>) {
        *next += 1;
        numbers.send(*next);
    }
    fn add_digits(numbers: EventReader<i64>, mut rows: Query<&mut Position>) {
        for position in &mut rows {
            numbers.iter().for_each(|number| position.0 = position.0 * 10 + number);
        }
    }
    let mut inner = Schedule::new();
    inner.add(add_digits.run_if_send(|| true));
    let mut schedule = Schedule::new();
    schedule.add_stage(Stage::new("play").run_if_send(|| true));
    schedule.add_set(Set::new("all").run_if(|| true)).start_profile(Profile::new());
    schedule.add(inner.nested("inner")).add(count.in_set("all"));

    let (mut world, mut resources) = (World::new(), Resources::new());
    let entity = world.spawn((Position(0),));
    for _ in 0..2 {
        schedule.run(&mut world, &mut resources, &Serial).unwrap();
        let sent = schedule.into_send().unwrap();
        let run_there = || {
            let mut schedule = sent.into_schedule();
            schedule.run(&mut world, &mut resources, &Serial).unwrap();
            schedule.into_send().unwrap()
        };
        schedule = thread::scope(|scope| scope.spawn(run_there).join().unwrap()).into_schedule();
    }
    assert_eq!(*world.get::<&Position>(entity).unwrap(), Position(123));
    assert!(schedule.profile().unwrap().timings().map(|timing| timing.calls()).eq([4; 3]));
}

#[test]
fn a_function_that_may_not_be_send_is_refused_by_name() {
    let [mut system, mut condition, mut stage, mut inner, mut outer] =
        [(); 5].map(|()| Schedule::new());
    system.add(pinned(|| {}).named("draw"));
    condition.add((|| {}).named("steer").run_if(|| true));
    stage.add_stage(Stage::new("play").run_if(|| true));
    inner.add(pinned(|| {}).named("deep"));
    outer.add(inner.nested("inner"));
    let errors =
        [system, condition, stage, outer].map(|it| it.into_send().unwrap_err().to_string());
    let advice = "that may not be `Send`; add it with `run_if_send`";
    assert_eq!(
        errors,
        [
            "`draw` is pinned, so its schedule cannot move to another thread".to_owned(),
            format!("`steer` has a condition {advice}"),
            format!("`play` has a condition {advice}"),
            "`deep` is pinned, so its schedule cannot move to another thread".to_owned(),
        ]
    );
}
