//! Each comment stays with its own entry, through several edits.

use glam::vec2;
use tempora_editor::model::{Edit, OpenFile, StepEdit};

use crate::folder::Folder;

const SCENE: &str = r#"(
    version: 1,
    sheets: {"red": "red.png"},
    clips: {"jump": (frames: ["red"])},
    timelines: {"t": (target: "hero", steps: [
        Tween(field: "x", to: 1, duration: "1s"), // slide
        Play("jump"), // leap
    ])},
    entities: [
        (position: (1, 2), sprite: "red"), // left
        (position: (5, 2), sprite: "red"), // right
        (name: "hero", animator: "jump"),
    ],
)"#;

fn saved_after(edits: impl IntoIterator<Item = Edit>) -> String {
    let folder = Folder::new();
    let mut file = OpenFile::open(folder.write("scene.ron", SCENE)).unwrap();
    edits.into_iter().for_each(|edit| file.apply(edit).unwrap());
    file.save(&[]).unwrap();
    let text = folder.read("scene.ron");
    while file.next_undo().is_some() {
        file.undo();
    }
    file.save(&[]).unwrap();
    assert_eq!(folder.read("scene.ron"), SCENE);
    text
}

fn steps(edit: StepEdit) -> Edit {
    Edit::Steps { timeline: "t".into(), path: Vec::new(), edit }
}

#[test]
fn a_short_step_keeps_its_remark_when_it_has_to_be_spelt_out() {
    let text = saved_after([steps(StepEdit::Remove([0].into()))]);
    assert!(text.contains(r#"clip: "jump"), // leap"#) && !text.contains("slide"), "{text}");
    let text = saved_after([steps(StepEdit::Group([1].into()))]);
    assert!(text.contains("// leap") && text.contains("// slide"), "{text}");
}

#[test]
fn an_edited_entity_does_not_take_the_remark_of_a_removed_twin() {
    let nudge = |entity| Edit::MoveEntity { entity, by: vec2(1.0, 0.0) };
    let left = "        (position: (1, 2), sprite: \"red\"), // left\n";
    let expected = SCENE.replace(left, "").replace("(5, 2)", "(6, 2)");
    assert_eq!(saved_after([Edit::RemoveEntity(0), nudge(0)]), expected);
    assert_eq!(saved_after([nudge(1), Edit::RemoveEntity(0)]), expected);
}

#[test]
fn adding_an_entity_and_removing_it_leaves_nothing_to_save() {
    let folder = Folder::new();
    let mut file = OpenFile::open(folder.write("scene.ron", SCENE)).unwrap();
    file.apply(Edit::DuplicateEntity(0)).unwrap();
    file.apply(Edit::RemoveEntity(3)).unwrap();
    assert!(!file.is_unsaved());
}
