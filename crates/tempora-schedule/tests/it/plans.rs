use hecs::{Entity, Or, Satisfies, With, Without, World};
use tempora_schedule::{
    BuildError, Commands, EventReader, EventWriter, IntoSystem, Query, QueryAccess, Schedule, View,
    pinned,
};

use crate::support::{Player, Position, Velocity};

fn conflict<A: QueryAccess + 'static, B: QueryAccess + 'static>() -> bool {
    Schedule::new().add(|_: Query<A>| {}).add(|_: View<B>| {}).plan().unwrap().waves().count() == 2
}

#[test]
fn queries_conflict_when_one_entity_could_be_borrowed_twice() {
    type Players = With<&'static mut Position, &'static Player>;
    assert!(conflict::<&mut Position, &Position>());
    assert!(conflict::<Option<&mut Position>, Or<&Velocity, &Position>>());
    assert!(conflict::<Without<&mut Position, &Player>, Without<&Position, &Player>>());
    assert!(conflict::<Players, With<&Position, &Velocity>>());
    assert!(conflict::<Players, Without<&Position, (&Player, &Velocity)>>());
    assert!(conflict::<Players, (&Position, Option<Without<&Velocity, &Player>>)>());
    assert!(conflict::<(&mut Position, Option<&Player>), Without<&Position, &Player>>());
    assert!(conflict::<(&mut Position, Or<&Player, &Velocity>), Without<&Position, &Player>>());

    assert!(!conflict::<&Position, (Entity, &Position)>());
    assert!(!conflict::<&mut Position, With<Satisfies<&Position>, &mut Position>>());
    assert!(!conflict::<Players, Without<&mut Position, &Player>>());
    assert!(!conflict::<Players, Without<&Position, Or<&Velocity, &Player>>>());
}

#[test]
fn a_type_as_a_resource_is_apart_from_the_same_type_as_a_component() {
    let mut schedule = Schedule::new();
    schedule.add(|_: Query<&mut Position>| {}).add(|_: &mut Position| {});
    assert_eq!(schedule.plan().unwrap().waves().count(), 1);
}

#[test]
fn a_system_that_conflicts_with_itself_is_refused() {
    fn borrowed<M>(system: impl IntoSystem<M>) -> String {
        match Schedule::new().add(system.named("greedy")).plan() {
            Err(BuildError::SelfConflict { system, borrowed, .. }) if system == "greedy" => {
                borrowed
            }
            other => panic!("{other:?}"),
        }
    }
    assert_eq!(borrowed(|_: Query<(&mut Position, &Position)>| {}), "Position");
    assert_eq!(borrowed(|_: Query<&mut Position>, _: View<&Position>| {}), "Position");
    assert_eq!(borrowed(|_: &mut Vec<Velocity>, _: Option<&Vec<Velocity>>| {}), "Vec<Velocity>");
    assert_eq!(borrowed(|_: EventWriter<u8>, _: EventReader<u8>| {}), "Events<u8>");
    assert_eq!(borrowed(|_: &mut World, _: Query<Entity>| {}), "World");
    assert_eq!(borrowed(|_: &World, _: &mut World| {}), "World");
}

#[test]
fn a_condition_that_writes_is_refused() {
    let idle = || (|| {}).named("idle");
    let systems = [
        (idle().run_if(|_: &mut Position| true), "Position"),
        (idle().run_if(|_: Query<&mut Velocity>| true), "Velocity"),
        (idle().run_if(|_: Commands| true), "World"),
    ];
    for (system, ty) in systems {
        assert_eq!(
            Schedule::new().add(system).plan().unwrap_err().to_string(),
            format!("a condition of `idle` can change `{ty}`, but conditions may only read")
        );
    }
}

#[test]
fn default_names_keep_types_and_drop_modules() {
    fn generic<T>() {}
    assert_eq!(
        generic::<(Option<Position>, u8)>.into_system().name(),
        "generic<(Option<Position>, u8)>"
    );
    assert_eq!(Vec::<Position>::clear.into_system().name(), "Vec<Position>::clear");
    assert_eq!((|| {}).into_system().name(), format!("closure at plans.rs:{}", line!()));
    let (mut schedule, line) = (Schedule::new(), line!() + 1);
    schedule.add(|| {}).add((|| {}).run_if(|| true)).add(pinned(|| {}));
    assert!(schedule.plan().unwrap().order().all(|name| name.ends_with(&format!(":{line}"))));
}

fn game() -> Schedule {
    fn steer(_: Query<&mut Velocity>) {}
    fn spawn(_: Commands) {}
    fn drift(_: Query<(&mut Position, &Velocity)>) {}
    fn greet() {}
    fn listen() {}
    fn save(_: &mut World) {}
    let mut schedule = Schedule::new();
    schedule.add(steer).add(spawn).add(drift).add(greet.after(spawn)).add(listen.after(greet));
    schedule.add_stage("the \"end\"").add(pinned(|| {}).named("draw")).add(save);
    schedule
}

#[test]
fn the_text_plan_gives_the_reason_for_each_wait() {
    let expected = r#"stage main
  wave 1
    steer
    spawn
  wave 2
    drift: waits for steer (Velocity)
  commands of spawn
  wave 3
    greet: waits for spawn (commands)
  wave 4
    listen: waits for greet (ordered)
stage the "end"
  wave 1
    draw [pinned]
  wave 2
    save [exclusive]: waits for draw (World)
"#;
    assert_eq!(game().plan().unwrap().to_string(), expected);
}

#[test]
fn the_graph_has_a_column_for_each_wave_and_an_arrow_for_each_wait() {
    let graph = game().add_stage("empty").plan().unwrap().to_graphviz();
    for line in [
        r#"{ rank=same; s0 [label="steer"]; s1 [label="spawn"]; }"#,
        r#"s0 -> s2 [label="Velocity"];"#,
        r#"label="the \"end\"";"#,
        "s4 -> s5 [ltail=cluster_0, lhead=cluster_1, style=bold];",
    ] {
        assert!(graph.contains(line), "{line} is not in {graph}");
    }
    assert_eq!(graph.matches("->").count(), 5);
}
