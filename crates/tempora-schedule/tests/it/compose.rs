use hecs::World;
use tempora_schedule::{
    Commands, EventReader, EventWriter, IntoSystem, Local, Profile, Query, Resources, Schedule,
    Serial, Set, Stage, if_present,
};

use crate::support::{HEAVY, Log, Position, complaint, executors, log_of, logs};

fn built(build: impl FnOnce(&mut Schedule) -> &mut Schedule) -> Schedule {
    let mut schedule = Schedule::new();
    build(&mut schedule);
    schedule
}

fn alternate(mut on: Local<bool>) -> bool {
    *on = !*on;
    *on
}

#[test]
fn a_plug_ins_open_stage_does_not_leak() {
    let drawing = || built(|it| it.add(logs("cull")).add_stage("draw").add(logs("draw")));
    let audio = || built(|it| it.add(logs("mix")));
    for mut host in [Schedule::new(), built(|it| it.add_stage("play"))] {
        host.append(drawing()).append(audio()).add(logs("host"));
        assert_eq!(log_of(&mut host), ["cull", "mix", "host", "draw"]);
    }
}

#[test]
fn appended_stages_merge_by_name_and_keep_their_order() {
    let mut host = built(|it| it.add_stage("play").add(logs("play")).add_stage("draw"));
    host.append(built(|plug_in| {
        plug_in.add(logs("open")).add_stage(Stage::new("early").before("main")).add(logs("early"))
    }));
    host.append(built(|plug_in| {
        plug_in.add_stage("input").add(logs("input")).add_stage("play").add(logs("joined"))
    }));
    assert_eq!(log_of(&mut host), ["input", "play", "joined", "early", "open"]);

    host.append(built(|it| it.add_stage(Stage::new("play").run_if(|| false))));
    assert_eq!(complaint(&mut host), "the stage `play` was added twice");
}

#[test]
fn a_new_stage_stays_in_front_of_a_shared_one_that_was_placed_later() {
    let pre = || Stage::new("pre").before("render");
    let plug_ins = [
        built(|it| it.add_stage("think").add(logs("think")).add_stage("render")),
        built(|it| {
            it.add_stage("render")
                .add_stage(Stage::new("think").before("render"))
                .add(logs("think"))
        }),
    ];
    for mut plug_in in plug_ins {
        plug_in.add_stage(pre()).add(logs("pre"));
        assert_eq!(log_of(&mut plug_in), ["think", "pre"]);
        let mut host = built(|it| it.add_stage("render").add(logs("render")).add_stage(pre()));
        assert_eq!(log_of(host.append(plug_in)), ["think", "pre", "render"]);
    }
}

#[test]
fn a_plug_ins_main_stage_is_the_hosts_open_one() {
    let plug_in = built(|it| it.add(logs("a")).add_stage("debug").add(logs("b").in_stage("main")));
    let mut host = built(|it| it.add(logs("host")).add_stage("play"));
    assert_eq!(log_of(host.append(plug_in)), ["host", "a", "b"]);
}

#[test]
fn appended_systems_keep_their_state_and_find_their_resources() {
    let mut plug_in = built(|it| it.add(logs("odd").run_if(alternate)).add(logs("off")));
    plug_in.set_enabled("off", false).unwrap();
    assert_eq!(log_of(&mut plug_in), ["odd"]);
    // The log had the plug-in's first slot, which the host gives to another type.
    let mut host = built(|it| it.add(|_: Option<&u8>| {}).add(logs("host").after("odd")));
    host.append(plug_in);
    assert_eq!([log_of(&mut host), log_of(&mut host)], [&["host"][..], &["odd", "host"]]);
}

#[test]
fn sets_order_their_members_even_through_an_empty_one() {
    let mut schedule = Schedule::new();
    schedule.add(logs("draw").in_set("output")).add(logs("keys").in_set("input"));
    schedule.add(logs("mouse").in_set("input")).add(logs("poll").before("input"));
    schedule.add_set("input").add_set("output").add_set(Set::new("physics").after("input"));
    schedule.append(built(|it| it.add_set(Set::new("physics").before("output"))));
    assert_eq!(log_of(&mut schedule), ["poll", "keys", "mouse", "draw"]);
    let plan = schedule.plan().unwrap().to_string();
    assert!(plan.contains("keys: waits for poll (ordered)\n"), "{plan}");
    schedule.set_enabled("input", false).unwrap();
    schedule.set_enabled("physics", false).unwrap();
    assert_eq!(log_of(&mut schedule), ["poll", "draw"]);
}

#[test]
fn a_sets_condition_is_asked_once_a_run_and_sees_earlier_systems() {
    for executor in [1, 3].into_iter().flat_map(executors) {
        let mut schedule = Schedule::new();
        schedule.add_set(Set::new("odd").run_if(alternate).run_if(|log: &Log| log.len() == 1));
        schedule.add(logs("first")).add((|n: &mut u8| *n += 1).in_set("odd").cost(HEAVY));
        schedule.add((|n: &mut u16| *n += 1).in_set("odd").cost(HEAVY)).add(logs("second"));
        schedule.add_stage("late").add(logs("late").in_set("odd"));
        let (mut a, mut b, mut resources) = (0_u8, 0_u16, Resources::new());
        let logs = [(); 2].map(|()| {
            let mut log = Log::new();
            let loans = resources.lend_mut(&mut log).lend_mut(&mut a).lend_mut(&mut b);
            schedule.run(&mut World::new(), loans, &executor).unwrap();
            log
        });
        assert_eq!(logs, [&["first", "second", "late"][..], &["first", "second"]]);
        assert_eq!((a, b), (1, 1));
    }
}

#[test]
fn a_sets_condition_hears_an_event_that_is_sent_after_its_turn() {
    let mut schedule = Schedule::new();
    schedule.add_set(Set::new("alarm").run_if(|events: EventReader<u8>| !events.is_empty()));
    schedule.add(logs("ring").in_set("alarm")).add(|mut events: EventWriter<u8>| events.send(1));
    let (mut log, mut resources) = (Log::new(), Resources::new());
    for _ in 0..2 {
        schedule.run(&mut World::new(), resources.lend_mut(&mut log), &Serial).unwrap();
    }
    assert_eq!(log, ["ring"]);
}

#[test]
fn what_follows_a_set_sees_its_commands_and_the_plan_says_so() {
    let spawn = |mut commands: Commands| commands.spawn((Position(0),));
    let count = |rows: Query<&Position>, seen: &mut usize| *seen = rows.len();
    let mut schedule = Schedule::new();
    schedule.add(count.named("count").after("spawners")).add_set("spawners");
    schedule.add(spawn.named("a").in_set("spawners")).add((|| {}).named("b").in_set("spawners"));
    let mut seen = 0_usize;
    schedule.run(&mut World::new(), Resources::new().lend_mut(&mut seen), &Serial).unwrap();
    assert_eq!(seen, 1);
    let plan = schedule.plan().unwrap();
    assert!(plan.to_string().ends_with("count: waits for set spawners (ordered)\n"), "{plan}");
    let graph = plan.to_graphviz();
    for line in [r#"s4 [label="set spawners", shape=oval];"#, "s1 -> s4", "s2 -> s4", "s4 -> s0"] {
        assert!(graph.contains(line), "{line} is not in {graph}");
    }
}

#[test]
fn mistakes_in_sets_name_the_set() {
    let with = |set: Set| built(|it| it.add_set(set).add(logs("steer").in_set("play")));
    assert_eq!(
        complaint(&mut with(Set::new("plays"))),
        "no set is called `play`, which `steer` refers to; did you mean `plays`?"
    );
    assert_eq!(
        complaint(&mut with(Set::new("play").after("keys"))),
        "no system is called `keys`, which `play` refers to"
    );
    assert_eq!(
        complaint(&mut with(Set::new("play").before("steer"))),
        "systems are ordered in a cycle: `set play` -> `steer` -> `set play`"
    );
    assert_eq!(
        complaint(&mut with(Set::new("play").run_if(|_: &mut u8| true))),
        "a condition of `play` can change `u8`, but conditions may only read"
    );
    let mut late = with(Set::new("play"));
    late.add(logs("draw").after("play")).add_stage("late").add(logs("fly").in_set("play"));
    assert_eq!(
        complaint(&mut late),
        "`fly` must run before `draw`, but its stage `late` comes later"
    );

    let mut needy = with(Set::new("play").run_if(|on: &bool| *on));
    let error = needy.run(&mut World::new(), &mut Resources::new(), &Serial).unwrap_err();
    assert_eq!(error.system(), Some("play"));
    // A member that is not due needs no resources.
    needy.run(&mut World::new(), Resources::new().lend(&false), &Serial).unwrap();
}

#[test]
fn large_sets_are_ordered_without_an_edge_for_each_pair() {
    let mut schedule = built(|it| it.add_set(Set::new("late").after("early")).add_set("early"));
    for set in ["late", "early"] {
        (0..2500).for_each(|_| _ = schedule.add((|| {}).named(&set[..1]).in_set(set)));
    }
    (0..2500).for_each(|_| _ = schedule.add((|| {}).named("b").before("early")));
    let plan = schedule.plan().unwrap();
    assert!(plan.waves().eq([["b"; 2500], ["e"; 2500], ["l"; 2500]]));
    // Two for each member, one for each of the rest, and one between the sets.
    assert_eq!(plan.to_graphviz().matches("->").count(), 5 * 2500 + 1);
}

#[test]
fn a_chain_orders_systems_of_one_name_and_survives_a_removal() {
    let idle = |name| (|| {}).named(name);
    let mut schedule = Schedule::new();
    schedule.add(idle("free")).add_chain((idle("a"), idle("b"), idle("c"), idle("c")));
    schedule.add_chain(vec![idle("x"), idle("y")]).add_chain(());
    schedule.remove("b").unwrap();
    schedule.remove("x").unwrap();
    let waves = Vec::from_iter(schedule.plan().unwrap().waves());
    assert_eq!(waves, [&["free", "a", "y"][..], &["c"], &["c"]]);
}

#[test]
fn an_optional_label_orders_only_what_is_there() {
    let mut schedule = built(|it| it.add(logs("draw").after(if_present("physics"))));
    assert_eq!(log_of(&mut schedule), ["draw"]);
    schedule.remove(if_present("physics")).unwrap();
    assert_eq!(log_of(schedule.add(logs("physics"))), ["physics", "draw"]);
}

#[test]
fn a_nested_schedule_shares_resources_and_shows_in_the_plan_and_profile() {
    let inner = built(|it| it.add(logs("inner")));
    let middle = built(|it| it.add(logs("middle")).add(inner.repeated("twice", || 2)));
    let mut schedule = built(|it| it.add(logs("last").after("game")).add(middle.nested("game")));
    schedule.start_profile(Profile::new());
    assert_eq!(log_of(&mut schedule), ["middle", "inner", "inner", "last"]);
    let calls = schedule.profile().unwrap().timings().map(|it| (it.name(), it.calls()));
    assert!(calls.eq([("last", 1), ("game", 1), ("middle", 1), ("twice", 1), ("inner", 2)]));
    let expected = "stage main
  wave 1
    game [schedule]
      stage main
        wave 1
          middle
        wave 2
          twice [schedule]: waits for middle (World)
            stage main
              wave 1
                inner
  wave 2
    last: waits for game (World)
";
    assert_eq!(schedule.plan().unwrap().to_string(), expected);
}

#[test]
fn a_repeated_schedule_loses_no_events_while_its_count_is_zero() {
    let hear = |events: EventReader<u32>, heard: &mut Vec<u32>| heard.extend(events);
    let mut schedule = Schedule::new();
    schedule.add(|runs: &u32, mut events: EventWriter<u32>| events.send(*runs));
    schedule.add(|_: EventReader<u32>| {});
    schedule.add(built(|it| it.add(hear)).repeated("fixed", |runs: &u32| *runs));
    let (mut heard, mut resources) = (Vec::<u32>::new(), Resources::new());
    let counts = [0_u32, 0, 2, 0, 1];
    for runs in &counts {
        schedule
            .run(&mut World::new(), resources.lend(runs).lend_mut(&mut heard), &Serial)
            .unwrap();
    }
    assert_eq!(heard, counts);
}

#[test]
fn mistakes_in_a_nested_schedule_name_its_system() {
    let error_of = |system| {
        let mut schedule = built(|it| it.add::<()>(system));
        schedule.run(&mut World::new(), &mut Resources::new(), &Serial).unwrap_err().to_string()
    };
    let inner = |system| built(|it| it.add::<()>(system));
    assert_eq!(
        error_of(inner(logs("a").after("keys")).repeated("outer", || 0)),
        "no system is called `keys`, which `a` refers to"
    );
    assert!(error_of(inner(logs("a")).nested("outer")).starts_with("`a` needs the resource"));
    let count = || Err::<u32, _>("no clock");
    assert_eq!(error_of(inner(logs("a")).repeated("outer", count)), "`outer` failed: no clock");
}
