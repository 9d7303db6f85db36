use glam::Vec2;
use tempora::assets::document::EntityDoc;
use tempora_editor::model::{Definition, Edit, EntityPart, FrameEdit, OpenFile, Picture, Source};

use crate::folder::{Folder, SHOW};

#[test]
fn every_kind_of_edit_is_undone_and_redone() {
    let folder = Folder::new();
    let mut open_file = OpenFile::open(folder.write("show.ron", SHOW)).unwrap();
    let picture = Picture::whole(folder.path("strip.png"));
    let source = Source::Picture(picture.clone());
    let frames = |edit| Edit::Frames { clip: "rest".into(), edit };
    let mut view = open_file.document().view.clone();
    view.size.x = 100;
    let edits = [
        frames(FrameEdit::Add { at: 0, pictures: vec![picture] }),
        frames(FrameEdit::Duplicate([0].into())),
        frames(FrameEdit::Move { frames: [2].into(), before: 0 }),
        frames(FrameEdit::Remove([1].into())),
        Edit::SetClip {
            clip: "run".into(),
            to: open_file.document().clips.get("hit").unwrap().clone(),
        },
        Edit::AddEntity { source: None, position: Vec2::ONE },
        Edit::Assign { entity: 3, part: EntityPart::Sprite, source: source.clone() },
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
    let mut versions = vec![open_file.document().clone()];
    for edit in edits {
        open_file.apply(edit).unwrap();
        assert_ne!(Some(open_file.document()), versions.last());
        versions.push(open_file.document().clone());
    }

    for version in versions.iter().rev().skip(1) {
        open_file.undo();
        assert_eq!(open_file.document(), version);
    }
    assert!(open_file.next_undo().is_none() && !open_file.is_unsaved());
    for version in &versions[1..] {
        open_file.redo();
        assert_eq!(open_file.document(), version);
    }
    assert_eq!(open_file.next_redo(), None);
}

#[test]
fn one_gesture_is_one_step() {
    let folder = Folder::new();
    let mut open_file = OpenFile::open(folder.write("show.ron", SHOW)).unwrap();
    let x = |open_file: &OpenFile| open_file.document().entities[2].position.one().unwrap().x;
    for _ in 0..2 {
        (0..5).for_each(|_| open_file.apply(Edit::MoveEntity { entity: 2, by: Vec2::X }).unwrap());
        open_file.end_gesture();
    }
    assert_eq!((x(&open_file), open_file.next_undo()), (110.0, Some("move entity")));
    open_file.undo();
    assert_eq!(x(&open_file), 105.0);
}

#[test]
fn undoing_past_a_save_is_unsaved_work() {
    let folder = Folder::new();
    let mut open_file = OpenFile::open(folder.write("show.ron", SHOW)).unwrap();
    open_file.apply(Edit::RemoveEntity(1)).unwrap();
    open_file.save(&[]).unwrap();
    open_file.undo();
    assert!(open_file.is_unsaved());
    open_file.redo();
    assert!(!open_file.is_unsaved());
}
