use glam::Vec2;
use tempora::assets::document::EntityDoc;
use tempora_editor::model::{Definition, Draft, Edit, FrameEdit, Picture, Slot, Source};

use crate::folder::{Folder, SHOW};

#[test]
fn every_kind_of_edit_is_undone_and_redone() {
    let folder = Folder::new();
    let mut draft = Draft::open(folder.write("show.ron", SHOW)).unwrap();
    let picture = Picture::whole(folder.path("strip.png"));
    let source = Source::Picture(picture.clone());
    let frames = |edit| Edit::Frames { clip: "rest".into(), edit };
    let mut view = draft.document().view.clone();
    view.size.x = 100;
    let edits = [
        frames(FrameEdit::Add { at: 0, pictures: vec![picture] }),
        frames(FrameEdit::Duplicate([0].into())),
        frames(FrameEdit::Move { frames: [2].into(), before: 0 }),
        frames(FrameEdit::Remove([1].into())),
        Edit::SetClip {
            clip: "run".into(),
            to: draft.document().clips.get("hit").unwrap().clone(),
        },
        Edit::AddEntity { source: None, position: Vec2::ONE },
        Edit::Assign { entity: 3, slot: Slot::Sprite, source: source.clone() },
        Edit::AddEmitter { entity: 3, source },
        Edit::SetEmitter { emitter: "particles".into(), to: Box::default() },
        Edit::RenameEntity { entity: 3, to: "thing".into() },
        Edit::MoveEntity { entity: 3, by: Vec2::X },
        Edit::DuplicateEntity(0),
        Edit::SetEntity { entity: 3, to: Box::new(EntityDoc::default()) },
        Edit::RemoveEntity(0),
        Edit::SetView(view),
        Edit::RemoveDefinition(Definition::Emitter("particles".into())),
    ];
    let mut versions = vec![draft.document().clone()];
    for edit in edits {
        draft.apply(edit).unwrap();
        assert_ne!(Some(draft.document()), versions.last());
        versions.push(draft.document().clone());
    }

    for version in versions.iter().rev().skip(1) {
        draft.undo();
        assert_eq!(draft.document(), version);
    }
    assert!(draft.next_undo().is_none() && !draft.is_unsaved());
    for version in &versions[1..] {
        draft.redo();
        assert_eq!(draft.document(), version);
    }
    assert_eq!(draft.next_redo(), None);
}

#[test]
fn one_gesture_is_one_step() {
    let folder = Folder::new();
    let mut draft = Draft::open(folder.write("show.ron", SHOW)).unwrap();
    let x = |draft: &Draft| draft.document().entities[2].position.one().unwrap().x;
    for _ in 0..2 {
        (0..5).for_each(|_| draft.apply(Edit::MoveEntity { entity: 2, by: Vec2::X }).unwrap());
        draft.end_gesture();
    }
    assert_eq!((x(&draft), draft.next_undo()), (110.0, Some("move entity")));
    draft.undo();
    assert_eq!(x(&draft), 105.0);
}

#[test]
fn undoing_past_a_save_is_unsaved_work() {
    let folder = Folder::new();
    let mut draft = Draft::open(folder.write("show.ron", SHOW)).unwrap();
    draft.apply(Edit::RemoveEntity(1)).unwrap();
    draft.save(&[]).unwrap();
    draft.undo();
    assert!(draft.is_unsaved());
    draft.redo();
    assert!(!draft.is_unsaved());
}
