use hecs::World;
use tempora_schedule::{
    Commands, IntoSystem, Query, Resources, Schedule, Serial, Stage, State, in_state,
};

use crate::support::{Log, Position, complaint, logs};

#[derive(Debug, PartialEq)]
enum Screen {
    Menu,
    Level,
}

fn log_of(schedule: &mut Schedule, screen: &mut State<Screen>) -> Log {
    let (mut log, mut resources) = (Log::new(), Resources::new());
    schedule
        .run(&mut World::new(), resources.lend_mut(screen).lend_mut(&mut log), &Serial)
        .unwrap();
    log
}

#[test]
fn a_change_exits_then_enters_at_the_start_of_the_next_run() {
    let mut plug_in = Schedule::new();
    plug_in.add(logs("load").on_enter(Screen::Level)).add(logs("hide").on_exit(Screen::Menu));
    let mut schedule = Schedule::new();
    schedule.add(logs("play").run_if_send(in_state(Screen::Level))).append(plug_in);
    schedule.add_stage(Stage::new("input").before("main")).add_state::<Screen>();
    schedule.add(logs("keys")).add(logs("show").on_enter(Screen::Menu));
    let mut schedule = schedule.into_send().unwrap().into_schedule();

    let mut screen = State::new(Screen::Menu);
    screen.set(Screen::Level);
    assert_eq!(log_of(&mut schedule, &mut screen), ["show", "keys"]);
    assert_eq!(log_of(&mut schedule, &mut screen), ["hide", "load", "keys", "play"]);
    assert_eq!(log_of(&mut schedule, &mut screen), ["keys", "play"]);
    screen.set(Screen::Menu);
    screen.set(Screen::Level);
    assert_eq!(log_of(&mut schedule, &mut screen), ["keys", "play"]);
    assert_eq!((screen.previous(), screen.get()), (Some(&Screen::Menu), &Screen::Level));
}

#[test]
fn the_run_that_enters_a_state_sees_what_was_spawned_for_it() {
    let mut plug_in = Schedule::new();
    plug_in.add_state::<Screen>();
    plug_in.add((|mut commands: Commands| commands.spawn((Position(0),))).on_enter(Screen::Menu));
    let mut schedule = Schedule::new();
    schedule.add(|rows: Query<&Position>, log: &mut Log| log.extend(vec!["seen"; rows.len()]));
    assert_eq!(log_of(schedule.append(plug_in), &mut State::new(Screen::Menu)), ["seen"]);
}

#[test]
fn a_state_that_is_missing_or_added_twice_is_named() {
    assert_eq!(
        complaint(Schedule::new().add(logs("hide").on_exit(Screen::Menu))),
        "`hide` runs when `Screen` changes, so call `add_state::<Screen>()`"
    );
    let [mut schedule, mut plug_in] = [Schedule::new(), Schedule::new()];
    plug_in.add_state::<Screen>();
    schedule.add_state::<Screen>();
    let error = schedule.run(&mut World::new(), &mut Resources::new(), &Serial).unwrap_err();
    assert!(error.to_string().contains("needs the resource `State<Screen>`"), "{error}");
    assert_eq!(
        complaint(schedule.append(plug_in)),
        "the stage `enter it::states::Screen` was added twice"
    );
}

#[test]
fn a_system_with_a_second_stage_is_refused() {
    for system in [
        logs("hide").on_enter(Screen::Menu).on_enter(Screen::Level),
        logs("hide").on_exit(Screen::Menu).in_stage("main"),
        logs("hide").in_stage("main").on_exit(Screen::Menu),
    ] {
        let complaint = complaint(Schedule::new().add_state::<Screen>().add(system));
        assert!(complaint.starts_with("`hide` can have only one of `on_enter`"), "{complaint}");
    }
}
