use std::cell::Cell;
use std::rc::Rc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::thread::{self, ThreadId};

use hecs::{With, Without, World};
use tempora_schedule::{
    Executor, IntoSystem, PinnedMut, Query, Resources, RunError, Schedule, pinned,
};

use crate::support::{HEAVY, Meeting, NeverForks, Player, Position, Velocity, executors};

#[test]
fn independent_heavy_systems_overlap() {
    for executor in [2, 3, 8].into_iter().flat_map(executors) {
        let mut schedule = Schedule::new();
        for _ in 0..executor.threads() {
            schedule.add((|meeting: &Meeting| meeting.attend()).cost(HEAVY));
        }
        let meeting = Meeting::of(executor.threads());
        schedule.run(&mut World::new(), Resources::new().lend(&meeting), &executor).unwrap();
    }
}

#[test]
fn systems_overlap_with_no_hint_once_their_queries_grow() {
    fn meet<Q: hecs::Query>(mut rows: Query<Q>, meeting: &Meeting) {
        // The columns stay borrowed while the other system has its own.
        let _rows = rows.iter();
        meeting.attend();
    }
    let mut schedule = Schedule::new();
    schedule.add(meet::<With<&mut Position, &Player>>).add(meet::<Without<&mut Position, &Player>>);

    let mut world = World::new();
    world.spawn((Position(0),));
    schedule.run(&mut world, Resources::new().lend(&Meeting::of(0)), &NeverForks).unwrap();

    world.extend((0..20_000).map(|_| (Position(0),)));
    world.extend((0..20_000).map(|_| (Position(0), Player)));
    for executor in executors(2) {
        schedule.run(&mut world, Resources::new().lend(&Meeting::of(2)), &executor).unwrap();
    }
}

#[test]
fn small_systems_run_inline_even_in_a_large_world() {
    let mut world = World::new();
    world.extend((0..100_000).map(|_| (Velocity(0),)));
    world.spawn((Position(0),));
    let mut schedule = Schedule::new();
    for _ in 0..100 {
        schedule.add(|mut rows: Query<&Position>| assert_eq!(rows.iter().count(), 1));
    }
    schedule.run(&mut world, &mut Resources::new(), &NeverForks).unwrap();
}

#[test]
fn one_heavy_system_among_light_or_skipped_ones_runs_inline() {
    let mut schedule = Schedule::new();
    schedule
        .add((|calls: &mut u32| *calls += 1).cost(HEAVY))
        .add(|| {})
        .add((|| {}).cost(HEAVY).run_if(|| false))
        .add((|| {}).cost(HEAVY).named("off"));
    schedule.set_enabled("off", false).unwrap();
    let mut calls = 0_u32;
    schedule.run(&mut World::new(), Resources::new().lend_mut(&mut calls), &NeverForks).unwrap();
    assert_eq!(calls, 1);
}

#[test]
fn pinned_and_exclusive_systems_stay_on_the_calling_thread() {
    type Seen = Rc<Cell<Option<ThreadId>>>;
    let here = thread::current().id();
    for executor in executors(3) {
        let (captured, mut lent) = (Seen::default(), Seen::default());
        let seen = Rc::clone(&captured);
        let note = |seen: PinnedMut<Seen>| seen.set(Some(thread::current().id()));
        let mut schedule = Schedule::new();
        schedule
            .add((|| {}).cost(HEAVY))
            .add((|| {}).cost(HEAVY))
            .add(pinned(move || seen.set(Some(thread::current().id()))).cost(HEAVY))
            .add(note.cost(HEAVY))
            .add((move |_: &mut World| assert_eq!(thread::current().id(), here)).cost(HEAVY));
        let mut resources = Resources::new();
        schedule.run(&mut World::new(), resources.lend_pinned_mut(&mut lent), &executor).unwrap();
        assert_eq!([captured.get(), lent.get()], [Some(here); 2]);
    }
}

#[cfg(feature = "rayon")]
#[test]
fn a_pinned_system_overlaps_with_others() {
    let attend = |meeting: &Meeting| meeting.attend();
    let executor = tempora_schedule::Rayon::with_threads(2).unwrap();
    let mut schedule = Schedule::new();
    schedule.add(pinned(attend).cost(HEAVY)).add(attend.cost(HEAVY));
    schedule.run(&mut World::new(), Resources::new().lend(&Meeting::of(2)), &executor).unwrap();
}

/// Runs a schedule of two forking systems from inside each of three systems.
fn nested_runs_finish(executor: &dyn Executor) {
    fn count<T: hecs::Component>(mut rows: Query<&mut T>, total: &AtomicUsize) {
        rows.par_for_each(|_| _ = total.fetch_add(1, SeqCst));
    }
    fn simulate(total: &AtomicUsize, executor: &dyn Executor) -> Result<(), RunError> {
        let mut world = World::new();
        world.extend((0..8).map(|_| (Position(0), Velocity(0))));
        Schedule::new()
            .add(count::<Position>.cost_per_row(HEAVY))
            .add(count::<Velocity>.cost_per_row(HEAVY))
            .run(&mut world, Resources::new().lend(total), executor)
    }
    let mut schedule = Schedule::new();
    for _ in 0..3 {
        schedule.add(simulate.cost(HEAVY));
    }
    let total = AtomicUsize::new(0);
    schedule.run(&mut World::new(), Resources::new().lend(&total), executor).unwrap();
    assert_eq!(total.into_inner(), 3 * 2 * 8);
}

#[test]
fn nested_runs_do_not_hang() {
    for executor in [1, 2, 3, 8].into_iter().flat_map(executors) {
        nested_runs_finish(&executor);
    }
}

#[cfg(feature = "rayon")]
#[test]
fn a_run_from_the_only_worker_of_a_pool_does_not_hang() {
    use tempora_schedule::Rayon;

    let pool = crate::support::pool(1);
    pool.install(|| {
        nested_runs_finish(&Rayon::default());
        nested_runs_finish(&Rayon::with_pool(pool.clone()));
        nested_runs_finish(&Rayon::with_threads(2).unwrap());
    });
}
