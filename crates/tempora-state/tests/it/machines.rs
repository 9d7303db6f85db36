//! Checking, reading and drawing machines, and their instances' parameters.

use glam::{Vec2, vec2};
use tempora_core::{FrameId, Time, TimeError, ms, secs};
use tempora_state::internal::is_machine_due;
use tempora_state::{
    Animator, ClipChoice, ClipDef, Clips, Machine, MachineDef, MachineError, MachineFault,
    Machines, Player, StateMachine, Transition,
};

fn clips() -> Clips {
    let mut clips = Clips::new();
    clips.insert_all(["idle", "walk"].map(|name| ClipDef::new(name, [FrameId(0)]))).unwrap();
    clips
}

fn to(state: &str) -> Transition {
    Transition::to(state)
}

fn hero() -> MachineDef {
    MachineDef::new("hero").bool("armed").number("speed").trigger("jump").direction("facing")
}

fn build(def: MachineDef) -> Result<Machine, MachineError> {
    let mut machines = Machines::new();
    machines.declare_function("grounded");
    let id = machines.insert(def, &clips())?;
    Ok(machines.get(id).unwrap().clone())
}

fn second_transition_error(transition: Transition) -> MachineError {
    build(hero().state("idle", "idle", [to("idle"), transition])).unwrap_err()
}

#[test]
fn an_unknown_name_is_an_error_that_gives_its_place_and_the_nearest() {
    let message = |def| build(def).unwrap_err().to_string();
    assert_eq!(
        second_transition_error(to("idel")).to_string(),
        r#"machine "hero", state "idle", transition 1: there is no state "idel"; did you mean "idle"?"#
    );
    assert_eq!(
        message(hero().state("go", "wlak", [])),
        r#"machine "hero", state "go": there is no clip "wlak"; did you mean "walk"?"#
    );
    let idle = || hero().state("idle", "idle", []);
    assert_eq!(
        message(idle().any_state(to("idle").when("armd"))),
        r#"machine "hero", any-state transition 0: there is no parameter "armd"; did you mean "armed"?"#
    );
    assert_eq!(message(idle().initial("zzz")), r#"machine "hero": there is no state "zzz""#);
    assert_eq!(
        second_transition_error(to("idle").when_fn("ground")).fault.to_string(),
        r#"there is no function "ground"; did you mean "grounded"?"#
    );
}

#[test]
fn a_parameter_of_the_wrong_kind_is_an_error_that_names_it() {
    let message = |transition| second_transition_error(transition).fault.to_string();
    assert_eq!(message(to("idle").when("speed")), r#"parameter "speed" is a number, not a bool"#);
    assert_eq!(
        message(to("idle").when_gt("jump", 1.0)),
        r#"parameter "jump" is a trigger, not a number"#
    );
    assert_eq!(
        message(to("idle").when_triggered("armed")),
        r#"parameter "armed" is a bool, not a trigger"#
    );
    let choice = ClipChoice::by_number("facing", [(0.0, "walk")]);
    assert_eq!(
        build(hero().state("go", choice, [])).unwrap_err().fault.to_string(),
        r#"parameter "facing" is a direction, not a number"#
    );
}

#[test]
fn an_empty_doubled_or_degenerate_definition_is_an_error() {
    let fault = |def| build(def).unwrap_err().fault;
    let choosing = |choice: ClipChoice| fault(hero().state("go", choice, []));
    assert_eq!(fault(hero()), MachineFault::NoStates);
    assert_eq!(fault(hero().bool("speed")), MachineFault::DuplicateParam("speed".into()));
    let twice = hero().state("a", "idle", []).state("a", "walk", []);
    assert_eq!(fault(twice), MachineFault::DuplicateState);
    assert_eq!(choosing(ClipChoice::by_number("speed", [(0.0, ""); 0])), MachineFault::NoClips);
    assert_eq!(
        choosing(ClipChoice::by_number("speed", [(f32::NAN, "walk")])),
        MachineFault::NotFinite("speed".into())
    );
    assert_eq!(
        choosing(ClipChoice::by_direction("facing", [(Vec2::ZERO, "walk")])),
        MachineFault::Direction("walk".into())
    );

    let fault = |transition| second_transition_error(transition).fault;
    for time in [Time::ZERO, ms(-1), secs(f64::NAN), secs(3601.0)] {
        assert_eq!(fault(to("idle").at(time)), MachineFault::ExitTime(time));
    }
    assert_eq!(fault(to("idle").fade(ms(-1))), MachineFault::Fade(TimeError::Negative));
    let infinite = to("idle").when_lt("speed", f32::INFINITY);
    assert_eq!(fault(infinite), MachineFault::NotFinite("speed".into()));
}

#[test]
fn more_states_or_parameters_than_ids_is_an_error() {
    let names = || (0..=u16::MAX).map(|index| index.to_string());
    let states = names().fold(hero(), |def, name| def.state(name, "idle", []));
    assert_eq!(build(states).unwrap_err().fault, MachineFault::TooMany("states"));
    let params = names().fold(hero(), MachineDef::bool);
    assert_eq!(build(params).unwrap_err().fault, MachineFault::TooMany("parameters"));
}

#[test]
fn unreachable_states_are_reported() {
    let def = hero()
        .state("island", "idle", [to("reef")])
        .state("reef", "idle", [to("island"), to("start")])
        .state("start", "idle", [to("next")])
        .state("next", "idle", [to("start")])
        .state("hurt", "idle", [to("dead")])
        .state("dead", "idle", [])
        .any_state(to("hurt"))
        .initial("start");
    let machine = build(def.clone()).unwrap();
    assert_eq!(machine.unreachable_states(), ["island", "reef"]);
    assert_eq!(machine.def(), &def);
}

#[test]
fn a_machine_prints_itself_as_graphviz() {
    let gait = ClipChoice::by_number("speed", [(0.0, "idle"), (1.0, "walk")]);
    let def = hero()
        .state("rest", "idle", [to("go").when_gt("speed", 0.5).unless("armed").fade(ms(100))])
        .state("go", gait, [to("rest").at(ms(250)).when_fn("grounded").keep_phase()])
        .state(r#"say "hi""#, "idle", [to("rest").on_finish()])
        .any_state(to("go").when_triggered("jump"));
    let expected = r#"digraph "hero" {
    node [shape=box];
    any [label="any state", shape=plaintext];
    any -> s1 [label="jump!"];
    s0 [label="rest\n[idle]", peripheries=2];
    s0 -> s1 [label="speed > 0.5\nnot armed\nfade 100ms"];
    s1 [label="go\n[idle, walk] by speed"];
    s1 -> s0 [label="at 250ms\ngrounded()\nkeep phase"];
    s2 [label="say \"hi\"\n[idle]", style=dashed];
    s2 -> s0 [label="on finish"];
}
"#;
    assert_eq!(build(def).unwrap().to_graphviz(), expected);
}

#[test]
fn eight_parameters_need_no_heap_and_more_still_work() {
    let names: Vec<_> = (0..20).map(|index| format!("n{index}")).collect();
    let def = names.iter().fold(MachineDef::new("m"), |def, name| def.number(&**name));
    let machine = build(def.state("idle", "idle", [])).unwrap();
    let params: Vec<_> = names.iter().map(|name| machine.param::<f32>(name).unwrap()).collect();
    let mut instance = StateMachine::new(machine.initial().machine());
    let mut allocations = |count: usize| {
        let values = params[..count].iter().zip(1u8..);
        let set = |(&param, value): (_, u8)| instance.set(param, value.into()).unwrap();
        allocation_counter::measure(|| values.for_each(set)).count_total
    };

    assert_eq!(allocations(8), 0);
    assert!(allocations(20) > 0);
    assert!(
        params.iter().zip(1u8..).all(|(&param, value)| instance.get(param) == Ok(value.into()))
    );
}

#[test]
fn a_direction_reads_back_with_length_one() {
    let machine = build(hero().state("idle", "idle", [])).unwrap();
    let facing = machine.param::<Vec2>("facing").unwrap();
    let mut instance = StateMachine::new(machine.initial().machine());
    assert_eq!(instance.get(facing), Ok(Vec2::ZERO));
    instance.set(facing, vec2(-30.0, 40.0)).unwrap();
    assert!(instance.get(facing).unwrap().abs_diff_eq(vec2(-0.6, 0.8), 1e-4));
}

#[test]
fn only_a_changed_parameter_makes_a_machine_due() {
    let (clips, mut machines) = (clips(), Machines::new());
    let id = machines.insert(hero().state("idle", "idle", []), &clips).unwrap();
    let speed = machines.param::<f32>(id, "speed").unwrap();
    let mut player = Player::with_machine(Animator::default(), StateMachine::new(id));
    player.machine_mut().unwrap().set(speed, 2.0).unwrap();
    player.step(&clips, &machines, ms(10)).unwrap();

    let instance = player.machine_mut().unwrap();
    instance.set(speed, 2.0).unwrap();
    assert!(!is_machine_due(instance));
    instance.set(speed, 3.0).unwrap();
    assert!(is_machine_due(instance));
}

#[test]
fn a_player_refuses_a_bad_step() {
    let mut player = Player::default();
    let mut step = |dt| player.step(&Clips::new(), &Machines::new(), dt);
    assert_eq!(step(secs(f64::NAN)), Err(TimeError::NotANumber));
    assert_eq!(step(ms(-1)), Err(TimeError::Negative));
    assert_eq!(step(Time::LIMIT), Ok(()));
    assert_eq!(step(Time::TICK), Err(TimeError::TooLong));
}
