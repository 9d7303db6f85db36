use hecs::World;
use tempora_schedule::{
    BuildError, Commands, IntoSystem, Local, Query, Resources, Schedule, Serial, Stage,
};

use crate::support::{Log, Position, complaint, log_of, logs};

#[test]
fn before_and_after_move_only_what_they_must() {
    let mut schedule = Schedule::new();
    schedule.add(logs("a")).add(logs("b")).add(logs("c"));
    assert_eq!(log_of(&mut schedule), ["a", "b", "c"]);
    schedule.add(logs("d").before("b")).add(logs("e").before("a"));
    assert_eq!(log_of(&mut schedule), ["e", "a", "d", "b", "c"]);
}

#[test]
fn a_stated_order_does_not_upset_other_conflicts() {
    let mut schedule = Schedule::new();
    schedule.add((|| {}).after("b")).add(logs("a")).add(logs("b"));
    assert_eq!(log_of(&mut schedule), ["a", "b"]);
}

#[test]
fn a_label_is_a_function_or_every_system_of_a_name() {
    fn last(log: &mut Log) {
        log.push("last");
    }
    let mut schedule = Schedule::new();
    schedule.add(last.named("renamed").after("pair"));
    schedule.add(logs("pair")).add(logs("pair")).add(logs("after").after(last));
    assert_eq!(log_of(&mut schedule), ["pair", "pair", "last", "after"]);
}

#[test]
fn stages_run_in_order_or_alone() {
    let mut schedule = Schedule::new();
    schedule.add(logs("main")).add(logs("early bird").in_stage("draw"));
    schedule.add_stage("draw").add(logs("draw"));
    schedule.add_stage(Stage::new("physics").before("draw")).add(logs("physics"));
    schedule.add_stage(Stage::new("debug").run_if(|| false)).add(logs("debug"));
    assert_eq!(log_of(&mut schedule), ["main", "physics", "early bird", "draw"]);

    let mut log = Log::new();
    let mut run = |stage| {
        schedule.run_stage(stage, &mut World::new(), Resources::new().lend_mut(&mut log), &Serial)
    };
    run("physics").unwrap();
    let error = run("phisics").unwrap_err().to_string();
    assert_eq!(error, "no stage is called `phisics`; did you mean `physics`?");
    assert_eq!(log, ["physics"]);
}

#[test]
fn a_condition_sees_earlier_systems_and_keeps_its_state() {
    let alternate = |mut on: Local<bool>| {
        *on = !*on;
        *on
    };
    let mut schedule = Schedule::new();
    schedule.add(logs("a").run_if(alternate));
    schedule.add(logs("b").run_if(|log: &Log| log.is_empty()).run_if(|| true));
    assert_eq!([(); 3].map(|()| log_of(&mut schedule)), [["a"], ["b"], ["a"]]);
}

#[test]
fn systems_are_switched_and_removed_between_runs() {
    let mut schedule = Schedule::new();
    schedule.add(logs("a")).add(logs("b")).add(logs("c"));
    schedule.set_enabled("b", false).unwrap();
    assert_eq!(log_of(&mut schedule), ["a", "c"]);
    schedule.remove("a").unwrap();
    schedule.set_enabled("b", true).unwrap();
    assert_eq!(log_of(&mut schedule), ["b", "c"]);
    assert!(matches!(schedule.set_enabled("a", true), Err(BuildError::UnknownSystem { .. })));
}

#[test]
fn commands_apply_at_stage_ends_exclusive_systems_and_stated_orders() {
    fn spawn(mut commands: Commands) {
        commands.spawn((Position(0),));
    }
    fn count(rows: Query<&Position>, counts: &mut Vec<usize>) {
        counts.push(rows.len());
    }
    let mut schedule = Schedule::new();
    schedule.add(spawn.named("first")).add(count).add(count.after("first"));
    schedule.add(spawn).add(count).add(|_: &World| {}).add(count);
    schedule.add(spawn).add_stage("next").add(count);
    let mut counts = Vec::<usize>::new();
    schedule.run(&mut World::new(), Resources::new().lend_mut(&mut counts), &Serial).unwrap();
    assert_eq!(counts, [0, 1, 1, 2, 3]);
}

#[test]
fn a_cycle_is_an_error_that_lists_it_and_can_be_mended() {
    let mut schedule = Schedule::new();
    schedule.add(logs("a").after("c")).add(logs("bystander").after("a"));
    schedule.add(logs("b").after("a")).add(logs("c").after("b"));
    assert_eq!(
        complaint(&mut schedule),
        "systems are ordered in a cycle: `c` -> `a` -> `b` -> `c`"
    );
    schedule.remove("c").unwrap();
    assert_eq!(log_of(schedule.add(logs("c"))), ["c", "a", "bystander", "b"]);

    assert_eq!(
        complaint(Schedule::new().add(logs("a").before("a"))),
        "systems are ordered in a cycle: `a` -> `a`"
    );
}

#[test]
fn mistakes_in_names_and_stages_say_where_they_are() {
    assert_eq!(
        complaint(Schedule::new().add(logs("steer")).add(logs("draw").after("stear"))),
        "no system is called `stear`, which `draw` refers to; did you mean `steer`?"
    );
    assert_eq!(
        complaint(Schedule::new().add(logs("draw").in_stage("render"))),
        "no stage is called `render`, which `draw` refers to"
    );
    assert_eq!(
        complaint(Schedule::new().add_stage(Stage::new("input").before("play"))),
        "no stage is called `play`, which `input` refers to"
    );
    assert_eq!(
        complaint(Schedule::new().add_stage("play").add_stage("play")),
        "the stage `play` was added twice"
    );
    assert_eq!(
        complaint(Schedule::new().add(logs("a").after("b")).add_stage("late").add(logs("b"))),
        "`b` must run before `a`, but its stage `late` comes later"
    );
}

#[test]
fn commands_apply_as_added_even_when_the_earlier_system_runs_later() {
    let spawns = |n| move |mut commands: Commands| commands.spawn((Position(n),));
    let mut schedule = Schedule::new();
    schedule.add(spawns(1).after("last")).add(spawns(2)).add((|| {}).named("last"));
    let mut world = World::new();
    schedule.run(&mut world, &mut Resources::new(), &Serial).unwrap();
    assert!(world.query_mut::<&Position>().into_iter().eq(&[Position(1), Position(2)]));
}

#[test]
fn a_function_pointer_that_several_systems_could_be_is_refused_as_a_label() {
    let pointers: [fn(&mut Log); 2] = [|log| log.push("first"), |log| log.push("second")];
    let mut schedule = Schedule::new();
    schedule.add(pointers[0]).set_enabled(pointers[0], true).unwrap();
    schedule.add(pointers[1].named("second"));
    let refusal = schedule.set_enabled(pointers[0], false).unwrap_err().to_string();
    assert!(refusal.contains("give each a name with `named`"), "{refusal}");
    assert!(schedule.remove(pointers[1]).is_err());
    assert!(schedule.plan().unwrap().order().next().unwrap().starts_with("function at order.rs:"));

    schedule.set_enabled("second", false).unwrap();
    assert_eq!(log_of(&mut schedule), ["first"]);
    schedule.add(logs("third").before(pointers[0]));
    assert!(matches!(schedule.plan(), Err(BuildError::AmbiguousLabel { .. })));

    let boxed = || -> Box<dyn FnMut() + Send> { Box::new(|| {}) };
    assert!(Schedule::new().add(boxed()).add(boxed()).set_enabled(boxed(), false).is_err());
}

#[test]
fn five_thousand_systems_are_planned_whichever_way_they_are_chained() {
    const COUNT: usize = 5000;
    let names = Vec::from_iter((0..COUNT).map(|index| index.to_string()));
    let (mut as_added, mut reversed) = (Schedule::new(), Schedule::new());
    for (index, name) in names.iter().enumerate() {
        as_added.add(logs("").named(name));
        let system = logs("").named(name);
        reversed.add(if index > 0 { system.before(&*names[index - 1]) } else { system });
    }
    assert!(as_added.plan().unwrap().order().eq(&names));
    assert!(reversed.plan().unwrap().order().eq(names.iter().rev()));
}
