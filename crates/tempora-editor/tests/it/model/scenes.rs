use glam::{Vec2, vec2};
use tempora::assets::document::Vary;
use tempora::scene::check_file;
use tempora_editor::model::{
    Definition, Edit, EditError, EntityPart, OpenFile, Picture, SheetEdit, Source,
};

use crate::folder::{BLINK, Folder, SHOW};

fn names(open_file: &OpenFile) -> Vec<&str> {
    open_file.document().entities.iter().map(|entity| entity.name.as_deref().unwrap()).collect()
}

#[test]
fn a_scene_is_built_from_files_in_other_folders() {
    let folder = Folder::new();
    let clip = Source::Clip { file: folder.write("blink.ron", BLINK), name: "blink".into() };
    let picture = Source::Picture(Picture::whole(folder.path("blue.png")));
    folder.write("levels/notes.txt", "");
    let mut open_file = OpenFile::new_scene(folder.path("levels/one.ron"));
    for edit in [
        Edit::AddEntity { source: Some(clip.clone()), position: Vec2::ZERO },
        Edit::AddEntity { source: Some(clip.clone()), position: Vec2::ONE },
        Edit::AddEmitter { entity: 1, source: clip },
        Edit::AddEntity { source: None, position: Vec2::ZERO },
        Edit::Assign { entity: 3, part: EntityPart::Layer, source: picture },
    ] {
        open_file.apply(edit).unwrap();
    }
    open_file.save(&[]).unwrap();

    assert_eq!(names(&open_file), ["camera", "blink", "blink_2", "entity"]);
    assert_eq!(open_file.document().include, ["../blink.ron"]);
    let (_, totals) = check_file(folder.path("levels/one.ron")).unwrap();
    assert_eq!((totals.entities, totals.particles), (4, 256));
}

#[test]
fn renaming_an_entity_renames_it_everywhere() {
    let folder = Folder::new();
    let mut open_file = OpenFile::open(folder.write("show.ron", SHOW)).unwrap();
    let taken = open_file.apply(Edit::RenameEntity { entity: 0, to: "box".into() });
    assert!(matches!(taken, Err(EditError::NameTaken(..))));
    open_file.apply(Edit::RenameEntity { entity: 0, to: "star".into() }).unwrap();
    open_file.save(&[]).unwrap();
    let text = folder.read("show.ron");
    assert_eq!((text.matches("\"hero\"").count(), text.matches("\"star\"").count()), (0, 3));
}

#[test]
fn removing_an_entity_leaves_nothing_that_names_it() {
    let folder = Folder::new();
    let mut open_file = OpenFile::open(folder.write("show.ron", SHOW)).unwrap();
    open_file.apply(Edit::RemoveEntity(0)).unwrap();
    open_file.save(&[]).unwrap();
    assert_eq!(names(&open_file), ["box"]);
    assert_eq!(open_file.document().timelines.get("slide").unwrap().steps.len(), 2);
}

#[test]
fn a_duplicate_has_children_of_its_own() {
    let folder = Folder::new();
    let mut open_file = OpenFile::open(folder.write("show.ron", SHOW)).unwrap();
    open_file.apply(Edit::DuplicateEntity(0)).unwrap();
    assert_eq!(names(&open_file)[3..], ["hero_2", "hat_2"]);
    assert_eq!(open_file.document().entities[4].parent.as_deref(), Some("hero_2"));
}

#[test]
fn a_position_that_varies_moves_as_a_whole() {
    let folder = Folder::new();
    let text = "(version: 1, entities: [(position: (min: (0, 0), max: (9, 9)))])";
    let mut open_file = OpenFile::open(folder.write("crowd.ron", text)).unwrap();
    open_file.apply(Edit::MoveEntity { entity: 0, by: vec2(1.0, 2.0) }).unwrap();
    assert_eq!(
        open_file.document().entities[0].position,
        Vary::Between(vec2(1.0, 2.0), vec2(10.0, 11.0))
    );
}

#[test]
fn a_file_that_would_break_the_scene_is_refused() {
    let folder = Folder::new();
    let mut open_file = OpenFile::open(folder.write("show.ron", SHOW)).unwrap();
    let file = folder.write("rival.ron", &BLINK.replace("blink", "rest"));
    let source = Some(Source::Clip { file, name: "rest".into() });
    let error = open_file.apply(Edit::AddEntity { source, position: Vec2::ZERO }).unwrap_err();
    assert!(error.to_string().contains("\"rest\""), "{error}");
    assert!(!open_file.is_unsaved());
}

#[test]
fn a_sheet_is_removed_only_once_nothing_uses_it() {
    let folder = Folder::new();
    let mut open_file = OpenFile::new_scene(folder.path("level.ron"));
    let source = Some(Source::Picture(Picture::whole(folder.path("red.png"))));
    open_file.apply(Edit::AddEntity { source, position: Vec2::ZERO }).unwrap();
    let removal = Edit::RemoveDefinition(Definition::Sheet("red".into()));
    assert!(matches!(open_file.apply(removal.clone()), Err(EditError::InUse(_))));
    open_file.apply(Edit::RemoveEntity(1)).unwrap();
    open_file.apply(removal).unwrap();
    assert_eq!(Definition::all(open_file.document()).count(), 0);
}

#[test]
fn a_new_parent_keeps_a_childs_copies_and_offsets_or_is_refused() {
    let folder = Folder::new();
    let scene = |child: &str| format!(r#"(version: 1, entities: [(name: "p"), ({child})])"#);
    let adopted = |child: &str, change: glam::Affine2| {
        let mut file = OpenFile::open(folder.write("scene.ron", &scene(child))).unwrap();
        let outcome = file.apply(Edit::SetParent { entity: 1, parent: Some(0), change });
        outcome.map(|()| file.document().to_ron().unwrap()).map_err(|error| error.to_string())
    };
    let (halve, turn) = (
        glam::Affine2::from_scale(glam::Vec2::splat(0.5)),
        glam::Affine2::from_angle(std::f32::consts::FRAC_PI_2),
    );
    let row =
        r#"copies: (count: 4, spacing: (40, 0)), tweens: [(field: "position", by: (0, -50))]"#;
    let text = adopted(row, turn * halve).unwrap();
    assert!(text.contains("spacing: (0, 20)") && text.contains("by: (25, 0)"), "{text}");

    let slide = r#"tweens: [(field: "x", from: -100, to: 100)]"#;
    assert!(adopted(slide, halve).unwrap().contains("from: -50, to: 50"));
    let text = adopted(&format!("position: (0, 7), {slide}"), turn).unwrap();
    assert!(text.contains(r#""position", from: (-7, -100), to: (-7, 100)"#), "{text}");
    let both = r#"tweens: [(field: "x", to: 100), (field: "y", by: 5)]"#;
    assert!(adopted(both, turn).unwrap_err().contains("cannot follow a turn"));
}

#[test]
fn an_entity_cannot_take_the_name_of_an_included_one() {
    let folder = Folder::new();
    folder.write("cast.ron", r#"(version: 1, entities: [(name: "hero"), (name: "entity")])"#);
    let text = r#"(version: 1, include: ["cast.ron"], entities: [(name: "her", parent: "hero")])"#;
    let mut open_file = OpenFile::open(folder.write("show.ron", text)).unwrap();
    let taken = open_file.apply(Edit::RenameEntity { entity: 0, to: "hero".into() });
    assert!(matches!(taken, Err(EditError::NameTaken(..))));
    open_file.apply(Edit::AddEntity { source: None, position: Vec2::ZERO }).unwrap();
    assert_eq!(names(&open_file), ["her", "entity_2"]);
}

#[test]
fn nothing_new_replaces_a_definition_while_an_image_is_missing() {
    let folder = Folder::new();
    let text = r#"(
        version: 1,
        sheets: {"art": "gone.png"},
        machines: {"hero": (states: {"idle": ()})},
        emitters: {"particles": (frames: ["art"], rate: 7)},
        entities: [(name: "hero", animator: "idle")],
    )"#;
    let mut open_file = OpenFile::open(folder.write("show.ron", text)).unwrap();
    let source = Source::Picture(Picture::whole(folder.path("red.png")));
    open_file.apply(Edit::AddEmitter { entity: 0, source }).unwrap();
    open_file.apply(Edit::AddMachine(0)).unwrap();
    let document = open_file.document();
    assert_eq!((document.emitters.0.len(), document.machines.0.len()), (2, 2));
}

#[test]
fn a_clip_set_keeps_its_say_through_a_renaming_and_a_second_character() {
    let folder = Folder::new();
    let sheet = |name, image, clip| {
        format!(r##""{name}": (file: "{image}.png", clips: {{"{clip}": (frames: ["#0"])}})"##)
    };
    let bats = format!("(version: 1, sheets: {{{}}})", sheet("bat", "blue", "idle"));
    let text = format!(
        r#"(
            version: 1,
            sheets: {{{}}},
            machines: {{"enemy": (clip_set: "knight", states: {{"stand": (clip: "rest")}})}},
            entities: [(animator: "rest")],
        )"#,
        sheet("knight", "red", "rest")
    );
    let mut open_file = OpenFile::open(folder.write("show.ron", &text)).unwrap();
    let edit = SheetEdit::RenameClip { clip: "rest".into(), to: "idle".into() };
    open_file.apply(Edit::Sheet { sheet: "knight".into(), edit }).unwrap();
    let source =
        Some(Source::Clip { file: folder.write("bat.ron", &bats), name: "bat/idle".into() });
    open_file.apply(Edit::AddEntity { source, position: Vec2::ZERO }).unwrap();
    let text = open_file.document().to_ron().unwrap();
    assert!(
        text.contains(r#""stand": "idle""#) && text.contains(r#"animator: "knight/idle""#),
        "{text}"
    );
}

#[test]
fn a_sheets_clip_or_slice_cannot_take_a_name_that_means_something_else() {
    let folder = Folder::new();
    let slice = |name| format!(r#"slices: [(name: "{name}", keys: [(bounds: (0, 0, 1, 1))])]"#);
    let art = format!(r#"(version: 1, sheets: {{"art": (file: "red.png", {})}})"#, slice("body"));
    folder.write("art.ron", &art);
    let text = format!(
        r##"(
            version: 1,
            sheets: {{"knight": (file: "art.ron", clips: {{"rest": (frames: ["#0"])}}, {})}},
            clips: {{"explode": (frames: ["knight#0"])}},
            machines: {{"enemy": (clip_set: "knight", states: {{"rest": (), "explode": ()}})}},
        )"##,
        slice("hand")
    );
    let mut open_file = OpenFile::open(folder.write("show.ron", &text)).unwrap();
    for edit in [
        SheetEdit::RenameClip { clip: "rest".into(), to: "explode".into() },
        SheetEdit::RenameSlice { slice: 0, to: "body".into() },
    ] {
        let outcome = open_file.apply(Edit::Sheet { sheet: "knight".into(), edit });
        assert!(matches!(outcome, Err(EditError::NameTaken(..))), "{outcome:?}");
    }
}
