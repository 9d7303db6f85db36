//! The scheduler's sets, plug-ins, states, nesting, overlap, hooks and newer parameters.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tempora::hecs::{Entity, World};
use tempora::schedule::{
    BuildError, EventReadWriter, EventReader, EventWriter, Events, Executor, FixedSteps,
    IntoSystem, Local, PartialWorld, Query, Rayon, Resources, RunError, Schedule, SendSchedule,
    Serial, Set, Spawner, Stage, State, System, if_present, in_state, pinned,
};

use super::Outcome;

type Log = Vec<&'static str>;

struct Paused(bool);
struct Hit;

#[derive(Default)]
struct Count(usize);

/// A system of this name, which adds it to the log.
fn logs(name: &'static str) -> System {
    (move |log: &mut Log| log.push(name)).named(name)
}

/// Runs the schedule once.
fn log_of(schedule: &mut Schedule, resources: &mut Resources) -> Result<Log, RunError> {
    let mut log = Log::new();
    schedule.run(&mut World::new(), resources.lend_mut(&mut log), &Serial)?;
    Ok(log)
}

fn strike(mut hits: EventWriter<Hit>) {
    hits.send(Hit);
}

fn count_hits(hits: EventReader<Hit>, count: &mut Count) {
    count.0 += hits.len();
}

#[test]
fn a_plug_in_brings_its_sets_and_stages() -> Outcome {
    let mut plug_in = Schedule::new();
    plug_in.add_set(Set::new("physics").after(if_present("input")).before(if_present("absent")));
    plug_in.add_chain((logs("integrate").in_set("physics"), logs("collide").in_set("physics")));
    plug_in.add_stage("debug").add(logs("shapes"));

    let (mut schedule, mut resources) = (Schedule::new(), Resources::new());
    schedule.append(plug_in).add(logs("input")).add(logs("score").after("physics"));
    schedule.add_set(Set::new("physics").run_if(|paused: &Paused, asked: &AtomicU32| {
        asked.fetch_add(1, Relaxed);
        !paused.0
    }));

    resources.insert(AtomicU32::new(0));
    resources.insert(Paused(false));
    let all = ["input", "integrate", "collide", "score", "shapes"];
    assert_eq!(log_of(&mut schedule, &mut resources)?, all);
    resources.insert(Paused(true));
    assert_eq!(log_of(&mut schedule, &mut resources)?, ["input", "score", "shapes"]);
    assert_eq!(resources.get::<AtomicU32>().map(|asked| asked.load(Relaxed)), Some(2));

    resources.insert(Paused(false));
    schedule.set_enabled("physics", false)?;
    assert_eq!(log_of(&mut schedule, &mut resources)?, ["input", "score", "shapes"]);
    Ok(())
}

#[test]
fn chains_and_empty_sets_order_systems() -> Outcome {
    let mut schedule = Schedule::new();
    schedule.add_set("middle");
    schedule.add_chain(vec![logs("second").after("middle"), logs("third")]);
    schedule.add(logs("first").before("middle"));
    assert_eq!(log_of(&mut schedule, &mut Resources::new())?, ["first", "second", "third"]);
    Ok(())
}

#[test]
fn unknown_sets_and_shared_types_are_refused() {
    let mut schedule = Schedule::new();
    let error = schedule.add(logs("steer").in_set("play")).plan().err();
    assert!(matches!(error, Some(BuildError::UnknownSet { name, .. }) if name == "play"));

    let first: fn() = || {};
    let second: fn() = || {};
    let mut schedule = Schedule::new();
    let error = schedule.add(first).add(second).add(logs("last").after(first)).plan().err();
    assert!(matches!(error, Some(BuildError::AmbiguousLabel { .. })));
}

#[test]
fn a_state_changes_at_the_start_of_the_next_run() -> Outcome {
    #[derive(Debug, PartialEq)]
    enum Screen {
        Menu,
        Level,
    }

    fn choose(screen: &mut State<Screen>) {
        screen.set(Screen::Level);
    }

    let (mut schedule, mut resources) = (Schedule::new(), Resources::new());
    resources.insert(State::new(Screen::Menu));
    schedule.add_state::<Screen>().add(choose.run_if(in_state(Screen::Menu)));
    schedule.add(logs("play").run_if(in_state(Screen::Level)));
    schedule.add(logs("load").on_enter(Screen::Level)).add(logs("hide").on_exit(Screen::Menu));
    schedule.add(logs("show").on_enter(Screen::Menu));

    assert_eq!(log_of(&mut schedule, &mut resources)?, ["show"]);
    assert_eq!(log_of(&mut schedule, &mut resources)?, ["hide", "load", "play"]);
    assert_eq!(log_of(&mut schedule, &mut resources)?, ["play"]);
    let screen = resources.get::<State<Screen>>().ok_or("no state")?;
    assert_eq!((screen.previous(), screen.get()), (Some(&Screen::Menu), &Screen::Level));
    Ok(())
}

#[test]
fn schedules_nest_and_repeat() -> Outcome {
    let (mut physics, mut drawing, mut frame) = (Schedule::new(), Schedule::new(), Schedule::new());
    physics.add(logs("step")).add(count_hits);
    drawing.add(logs("draw"));
    let due = |clock: &mut FixedSteps<Duration>, dt: &Duration| clock.advance(*dt);
    frame.add_chain((strike, physics.repeated("physics", due), drawing.nested("drawing")));

    let mut resources = Resources::new();
    resources.insert(FixedSteps::<Duration>::per_second(100)?);
    resources.insert(Count(0));
    resources.insert(Duration::from_millis(5));
    assert_eq!(log_of(&mut frame, &mut resources)?, ["draw"]);
    resources.insert(Duration::from_millis(15));
    assert_eq!(log_of(&mut frame, &mut resources)?, ["step", "step", "draw"]);
    assert_eq!(resources.get_or_default::<Count>().0, 2);
    assert!(frame.set_enabled("step", false).is_err());
    Ok(())
}

#[test]
fn a_skipped_reader_can_keep_its_events() -> Outcome {
    for (reader, expected) in [(count_hits.into_system(), 1), (count_hits.keep_events(), 3)] {
        let (mut schedule, mut resources) = (Schedule::new(), Resources::new());
        schedule.add(strike).add(reader.run_if(|paused: &Paused| !paused.0));
        resources.insert(Count(0));
        for paused in [true, true, false] {
            schedule.run(&mut World::new(), resources.lend(&Paused(paused)), &Serial)?;
        }
        assert_eq!(resources.get_or_default::<Count>().0, expected);
    }
    Ok(())
}

#[test]
fn a_system_reads_its_own_events_at_its_next_turn() -> Outcome {
    struct Blast(u32);

    fn spread(mut blasts: EventReadWriter<Blast>, count: &mut Count) {
        count.0 = blasts.read().len();
        for blast in blasts.read().iter().filter(|blast| blast.0 > 1) {
            blasts.send(Blast(blast.0 / 2));
            blasts.extend([Blast(blast.0 / 2)]);
        }
    }

    let (mut schedule, mut resources) = (Schedule::new(), Resources::new());
    schedule.add(spread).prepare(&mut resources)?;
    resources.get_mut::<Events<Blast>>().ok_or("no queue")?.send(Blast(4));
    for expected in [1, 2, 4, 0] {
        let mut count = Count(0);
        schedule.run(&mut World::new(), resources.lend_mut(&mut count), &Serial)?;
        assert_eq!(count.0, expected);
    }
    Ok(())
}

/// A host's own threads, with no clock.
struct Backwards;

impl Executor for Backwards {
    fn threads(&self) -> usize {
        2
    }

    fn run(&self, tasks: usize, task: &(dyn Fn(usize) + Sync)) {
        (0..tasks).rev().for_each(task);
    }

    fn now(&self) -> Option<Duration> {
        None
    }
}

#[test]
fn a_spawner_gives_the_same_ids_on_any_executor() -> Outcome {
    struct Tank(u8);
    struct Turret(Entity);

    fn deploy<const SIDE: u8>(mut spawner: Spawner) {
        let tank = spawner.spawn((Tank(SIDE),));
        let turret = spawner.spawn(());
        spawner.insert_one(turret, Turret(tank));
    }

    let executors: [&dyn Executor; 3] = [&Serial, &Rayon::with_threads(2)?, &Backwards];
    let mut armies = Vec::new();
    for executor in executors {
        let (mut world, mut schedule) = (World::new(), Schedule::new());
        let heavy = Duration::from_millis(1);
        schedule.add(deploy::<1>.cost(heavy)).add(deploy::<2>.cost(heavy));
        schedule.run(&mut world, &mut Resources::new(), executor)?;

        let mut army = Vec::new();
        for (entity, turret) in world.query::<(Entity, &Turret)>().iter() {
            army.push((world.get::<&Tank>(turret.0)?.0, turret.0, entity));
        }
        army.sort();
        assert!(army.iter().map(|unit| unit.0).eq([1, 2]));
        armies.push(army);
    }
    assert!(armies.iter().all(|army| *army == armies[0]));
    Ok(())
}

#[test]
fn a_partial_world_shares_its_wave() -> Outcome {
    struct Position;
    struct Health;

    fn census(world: PartialWorld<&Position>, count: &mut Count) {
        count.0 = world.query::<&Position>().iter().count();
    }

    fn heal(_: Query<&mut Health>) {}
    fn shove(_: Query<&mut Position>) {}

    let (mut world, mut schedule, mut count) = (World::new(), Schedule::new(), Count(0));
    world.spawn((Position, Health));
    schedule.add(census).add(heal).add(shove);
    assert!(schedule.plan()?.waves().eq([vec!["census", "heal"], vec!["shove"]]));
    schedule.run(&mut world, Resources::new().lend_mut(&mut count), &Serial)?;
    assert_eq!(count.0, 1);
    Ok(())
}

#[test]
fn a_schedule_moves_to_another_thread_with_its_state() -> Outcome {
    fn take_turns(mut turns: Local<usize>, count: &mut Count) {
        *turns += 1;
        count.0 = *turns;
    }

    fn turns_of(schedule: &mut Schedule) -> Result<usize, RunError> {
        let mut count = Count(0);
        schedule.run(&mut World::new(), Resources::new().lend_mut(&mut count), &Serial)?;
        Ok(count.0)
    }

    let mut schedule = Schedule::new();
    schedule.add_stage(Stage::new("play").run_if_send(|| true));
    schedule.add(take_turns.run_if_send(|| true));
    assert_eq!(turns_of(&mut schedule)?, 1);
    let sent: SendSchedule = schedule.into_send()?;
    let thread = std::thread::spawn(move || turns_of(&mut sent.into_schedule()));
    assert_eq!(thread.join().unwrap()?, 2);

    let refusal = |system: System| {
        let mut schedule = Schedule::new();
        schedule.add(system.named("stay"));
        schedule.into_send().err()
    };
    let error = refusal(pinned(take_turns));
    assert!(matches!(error, Some(BuildError::SystemNotSend { system, .. }) if system == "stay"));
    let error = refusal(take_turns.run_if(|| true));
    assert!(matches!(error, Some(BuildError::ConditionNotSend { system, .. }) if system == "stay"));
    Ok(())
}

#[test]
fn with_overlap_a_failure_stops_only_what_waits_for_it() -> Outcome {
    fn fail() -> Result<(), &'static str> {
        Err("no")
    }

    fn idle() {}

    for overlap in [false, true] {
        let (mut schedule, mut resources) = (Schedule::new(), Resources::new());
        schedule.set_overlap(overlap);
        schedule.add_chain((fail, |count: &mut Count| count.0 += 1));
        schedule.add_chain((idle, logs("free")));
        assert_eq!(schedule.plan()?.to_string().contains("[starts early]"), overlap);

        let (mut count, mut log) = (Count(0), Log::new());
        let loans = resources.lend_mut(&mut count).lend_mut(&mut log);
        let error = schedule.run(&mut World::new(), loans, &Serial).unwrap_err();
        assert_eq!((error.system(), count.0, log.len()), (Some("fail"), 0, usize::from(overlap)));
    }
    Ok(())
}

#[test]
fn a_hook_runs_around_each_system() -> Outcome {
    let trace = Arc::new(Mutex::new(String::new()));
    let written = Arc::clone(&trace);
    let (mut inner, mut schedule) = (Schedule::new(), Schedule::new());
    inner.add(logs("think"));
    schedule.add(inner.nested("inner")).set_hook(move |name, call| {
        written.lock().unwrap().extend([name, "("]);
        call();
        written.lock().unwrap().push(')');
    });

    assert_eq!(log_of(&mut schedule, &mut Resources::new())?, ["think"]);
    schedule.remove_hook();
    assert_eq!(log_of(&mut schedule, &mut Resources::new())?, ["think"]);
    assert_eq!(*trace.lock().unwrap(), "inner(think())");
    Ok(())
}
