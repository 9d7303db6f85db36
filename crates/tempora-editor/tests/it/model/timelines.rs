use std::collections::BTreeSet;

use tempora::assets::document::Step;
use tempora::internal::ScenePlayer;
use tempora::scene::SceneOptions;
use tempora::{Rng, Time, Transform, ms};
use tempora_editor::model::{
    Edit, EditError, Key, Level, MachineEdit, OpenFile, Placement, StepEdit,
};

use crate::folder::Folder;

/// Every way to place a step, and every kind of length.
const BUSY: &str = r#"(
    version: 1,
    sheets: {"red": "red.png"},
    timelines: {
        "hop": (steps: [Tween(field: "y", by: -4, plays: 2, yoyo: true, duration: "130ms"), Wait("10ms")]),
        "all": (target: "one", default_duration: "300ms", steps: [
            Tween(field: "x", to: 9, delay: "50ms", speed: 2),
            Label("mark"),
            Tween(at: "<+=20ms", field: "scale", to: 2, spring: (duration: "400ms", bounce: 0.3)),
            Tween(at: "mark+=1s", field: "alpha", keyframes: [(to: 0), (to: 1, duration: "7f@24")]),
            Tween(at: ">", target: "many", field: "y", by: 5, stagger: (each: "40ms", origin: Center)),
            Together(at: "-=100ms", steps: [Tween(field: "y", to: 1), Label(at: "+=70ms", name: "inner")]),
            Call(at: "inner", name: "bang"),
            Sequence(plays: 3, repeat_delay: "25ms", default_duration: "80ms", steps: [Timeline("hop"), Tween(field: "x", by: 1)]),
            Wait("200ms"),
            Tween(field: "rotation", punch: 5),
        ]),
    },
    entities: [(name: "one", sprite: "red"), (name: "many", copies: 5, sprite: "red")],
)"#;

fn steps(file: &OpenFile) -> &[Step] {
    &file.document().timelines.get("all").unwrap().steps
}

/// When each step starts and ends. The editor and the runtime must agree on it.
#[track_caller]
fn spans(file: &OpenFile) -> Vec<(Time, Time)> {
    let (level, _) =
        Level::at(file.scope(), file.document().timelines.get("all").unwrap(), &[]).unwrap();
    let spans: Vec<_> = level.spans(steps(file)).iter().map(|it| (it.start, it.end)).collect();
    let mut player = ScenePlayer::new(SceneOptions::new());
    player.show(file.loaded().unwrap()).unwrap();
    assert_eq!(spans, player.scene().unwrap().timeline("all").unwrap().child_spans());
    spans
}

fn change(file: &mut OpenFile, edit: StepEdit) {
    file.apply(Edit::Steps { timeline: "all".into(), path: Vec::new(), edit }).unwrap();
}

#[test]
fn moving_stretching_or_removing_a_step_leaves_the_others_where_they_were() {
    let folder = Folder::new();
    let (mut file, mut rng) =
        (OpenFile::open(folder.write("busy.ron", BUSY)).unwrap(), Rng::new(7));
    for round in 0..40 {
        let mut expected = spans(&file);
        let leads = |&step: &usize| matches!(steps(&file)[step], Step::Label(_) | Step::Wait(_));
        let others: Vec<_> = (0..expected.len()).filter(|it| !leads(it)).collect();
        let (step, by) = (*rng.pick(&others).unwrap(), ms(*rng.pick(&[10, 250, 700]).unwrap()));
        let (start, end) = expected[step];
        if round % 10 == 9 {
            change(&mut file, StepEdit::Remove([step].into()));
            expected.remove(step);
        } else if rng.chance(0.5) || start == end || matches!(steps(&file)[step], Step::Sequence(_))
        {
            change(&mut file, StepEdit::Move { steps: [step].into(), by });
            expected[step] = (start + by, end + by);
        } else {
            change(&mut file, StepEdit::Stretch { step, start, end: end + by });
            expected[step].1 = spans(&file)[step].1;
            assert!(
                (expected[step].1 - end - by).as_ms().abs() < 0.05 * (end - start + by).as_ms(),
                "{:?}",
                steps(&file)[step]
            );
        }
        assert_eq!(spans(&file), expected, "round {round}");
    }
}

#[test]
fn a_label_takes_along_what_counts_from_it_and_leaves_that_behind_when_it_goes() {
    let folder = Folder::new();
    let mut file = OpenFile::open(folder.write("busy.ron", BUSY)).unwrap();
    let before = spans(&file);
    change(&mut file, StepEdit::Move { steps: [1].into(), by: ms(500) });
    let mut moved = spans(&file);
    assert_eq!(
        (moved[2], moved[3].0, moved[4].0),
        (before[2], before[3].0 + ms(500), before[4].0 + ms(500))
    );
    change(&mut file, StepEdit::Remove([1].into()));
    moved.remove(1);
    assert_eq!(spans(&file), moved);
}

#[test]
fn grouping_and_ungrouping_move_nothing() {
    let folder = Folder::new();
    let mut file = OpenFile::open(folder.write("busy.ron", BUSY)).unwrap();
    let before = spans(&file);
    change(&mut file, StepEdit::Group(BTreeSet::from([2, 3, 4])));
    assert_eq!(spans(&file)[2], (before[2].0, before[4].1));
    change(&mut file, StepEdit::Ungroup(2));
    assert_eq!(spans(&file), before);
}

#[test]
fn the_steps_that_outlast_an_entity_stay_where_they_were() {
    let folder = Folder::new();
    let mut file = OpenFile::open(folder.write("busy.ron", BUSY)).unwrap();
    let mut expected = spans(&file);
    file.apply(Edit::RemoveEntity(1)).unwrap();
    expected.remove(4);
    assert_eq!(spans(&file), expected);
}

#[test]
fn an_edit_inside_a_group_moves_nothing_outside_it() {
    let folder = Folder::new();
    let mut file = OpenFile::open(folder.write("busy.ron", BUSY)).unwrap();
    let mut expected = spans(&file);
    let edit = StepEdit::Move { steps: [1].into(), by: ms(100) };
    file.apply(Edit::Steps { timeline: "all".into(), path: vec![7], edit }).unwrap();
    expected[7].1 += ms(300);
    assert_eq!(spans(&file), expected);
}

#[test]
fn a_label_cannot_take_the_name_of_another() {
    let folder = Folder::new();
    let mut file = OpenFile::open(folder.write("busy.ron", BUSY)).unwrap();
    let Step::Label(mut label) = steps(&file)[1].clone() else { panic!("it is a label") };
    label.name = "inner".into();
    let edit = StepEdit::Set { step: 1, to: Step::Label(label) };
    let outcome = file.apply(Edit::Steps { timeline: "all".into(), path: Vec::new(), edit });
    assert!(matches!(outcome, Err(EditError::NameTaken("label", _))));
}

const STEERED: &str = r#"(
    version: 1,
    sheets: {"red": "red.png"},
    clips: {"rest": (frames: ["red"])},
    machines: {"m": (params: {"go": Trigger}, states: {"rest": ()})},
    timelines: {
        "all": (target: "one", steps: [Trigger(at: "2s", param: "go"), Tween(field: "y", to: 1, duration: "1s")]),
        "later": (target: "one", steps: [Tween(field: "x", to: 5, duration: "2s")]),
    },
    entities: [(name: "one", animator: (machine: "m"))],
    play: ["all", "later"],
)"#;

#[test]
fn the_steps_that_outlast_a_parameter_stay_where_they_were() {
    let folder = Folder::new();
    let mut file = OpenFile::open(folder.write("steered.ron", STEERED)).unwrap();
    file.apply(Edit::Machine { machine: "m".into(), edit: MachineEdit::RemoveParam(0) }).unwrap();
    assert_eq!(spans(&file), [(ms(2000), ms(3000))]);
}

#[test]
fn a_key_that_another_timeline_would_hide_is_refused() {
    let folder = Folder::new();
    let mut file = OpenFile::open(folder.write("steered.ron", STEERED)).unwrap();
    let (from, to) = (Transform::IDENTITY, Transform::at(glam::vec2(100.0, 0.0)));
    let key = |time| Edit::Key(Key { timeline: "all".into(), entity: 0, time, from, to });
    let refusal = file.apply(key(ms(1000))).unwrap_err().to_string();
    assert!(refusal.contains("\"later\" changes x"), "{refusal}");
    file.apply(key(ms(2500))).unwrap();
}

/// Keys the entity "one" 100 to the right at 1 s of "all", and gives that timeline's steps.
fn keyed(steps_of_all: &str, others: &str, entity: &str) -> Result<Vec<Step>, String> {
    let text = format!(
        r#"(version: 1, timelines: {{"all": (target: "one", steps: [{steps_of_all}]), {others}}},
        sheets: {{"red": (file: "red.png", slices: [(name: "hand", keys: [(bounds: (0, 0, 1, 1))])])}},
        entities: [(name: "one", {entity}), (name: "hero", sprite: "red")], play: ["all"])"#
    );
    let folder = Folder::new();
    let mut file = OpenFile::open(folder.write("keyed.ron", &text)).unwrap();
    let from = Transform::IDENTITY.with_scale(glam::Vec2::splat(1.0 / 3.0));
    let to = Placement::moving(glam::vec2(100.0, 0.0)).of(from);
    let key = Key { timeline: "all".into(), entity: 0, time: ms(1000), from, to };
    file.apply(Edit::Key(key)).map_err(|error| error.to_string())?;
    Ok(steps(&file).to_vec())
}

#[test]
fn a_move_keys_only_the_position_and_in_the_tween_that_is_seen() {
    assert_eq!(keyed("", "", "").unwrap().len(), 1);
    let overlapping = r#"Tween(field: "x", to: 1, duration: "3s"),
        Tween(at: "500ms", field: "x", to: 2, duration: "1s")"#;
    let keys = keyed(overlapping, "", "").unwrap().into_iter().map(|step| match step {
        Step::Tween(tween) => tween.keyframes.len(),
        other => panic!("{other:?}"),
    });
    assert_eq!(Vec::from_iter(keys), [0, 2]);
}

#[test]
fn a_key_that_would_not_be_seen_or_would_lose_a_held_start_is_refused() {
    let sway =
        r#""sway": (plays: "forever", steps: [Tween(field: "x", to: 5, duration: "300ms")])"#;
    let held =
        r#"Tween(at: "500ms", field: "x", from: 1, to: 2, duration: "1s", hold_start: true)"#;
    for (outcome, cause) in [
        (keyed("", "", r#"parent: "hero", socket: "hand""#), "the socket \"hand\" places it"),
        (keyed("", sway, r#"play: ["sway"]"#), "\"sway\" changes position"),
        (keyed(held, "", ""), "cannot take a keyframe"),
    ] {
        let refusal = outcome.unwrap_err();
        assert!(refusal.contains(cause), "{refusal}");
    }
}
