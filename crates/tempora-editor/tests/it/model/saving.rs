use std::fs;

use glam::{Vec2, vec2};
use tempora::assets::Disk;
use tempora::prelude::*;
use tempora::scene::{Host, LiveScene, SceneOptions};
use tempora::{DrawOrder, Image};
use tempora_editor::model::{
    DiskState, Draft, Edit, FrameEdit, Hazard, Picture, SaveError, Source,
};

use super::{change_clip, clip, colors, edit_frames, hazards};
use crate::folder::{BLINK, BLUE, Folder, SHOW};

fn edited_blink(folder: &Folder) -> Draft {
    let mut draft = Draft::open(folder.write("blink.ron", BLINK)).unwrap();
    change_clip(&mut draft, |clip| clip.fps = 30.0);
    draft
}

#[test]
fn a_file_changed_on_disk_is_overwritten_only_as_it_was_when_that_was_accepted() {
    let folder = Folder::new();
    let mut draft = edited_blink(&folder);
    folder.write("blink.ron", &BLINK.replace("fps: 10", "fps: 11"));
    let accepted = hazards(draft.save(&[]));
    assert!(matches!(accepted[..], [Hazard::ChangedOnDisk(_)]));

    folder.write("blink.ron", &BLINK.replace("fps: 10", "fps: 13"));
    let accepted = hazards(draft.save(&accepted));
    assert!(folder.read("blink.ron").contains("fps: 13"));
    draft.save(&accepted).unwrap();
    assert!(folder.read("blink.ron").contains("fps: 30"));
}

#[test]
fn the_same_bytes_written_again_are_no_change() {
    let folder = Folder::new();
    let mut draft = edited_blink(&folder);
    folder.write("blink.ron", BLINK);
    draft.poll();
    assert_eq!(*draft.disk(), DiskState::Unchanged);
    draft.save(&[]).unwrap();
}

#[test]
fn a_draft_with_no_edits_follows_its_file_and_its_images() {
    let folder = Folder::new();
    let mut draft = Draft::open(folder.write("blink.ron", BLINK)).unwrap();
    folder.write("blink.ron", &BLINK.replace("#0-2", "#1-0"));
    draft.poll();
    assert_eq!((colors(&draft).as_str(), draft.is_unsaved()), ("gr", false));
    folder.paint("strip.png", &Image::filled(32, 16, BLUE).unwrap());
    draft.poll();
    assert_eq!(colors(&draft), "bb");
}

#[test]
fn a_draft_with_edits_keeps_them_even_through_a_reload() {
    let folder = Folder::new();
    let mut draft = edited_blink(&folder);
    folder.write("blink.ron", &BLINK.replace("fps: 10", "fps: 1"));
    draft.poll();
    assert_eq!((draft.disk(), clip(&draft).fps), (&DiskState::Changed, 30.0));
    draft.reload().unwrap();
    assert_eq!((draft.is_unsaved(), clip(&draft).fps), (false, 1.0));
    draft.undo();
    assert_eq!(clip(&draft).fps, 30.0);
}

#[test]
fn a_file_that_is_broken_or_deleted_leaves_its_last_good_version_as_unsaved_work() {
    let folder = Folder::new();
    let mut draft = Draft::open(folder.write("blink.ron", BLINK)).unwrap();
    folder.write("blink.ron", &BLINK[..40]);
    draft.poll();
    assert!(
        matches!(draft.disk(), DiskState::Broken(error) if error.to_string().contains("blink.ron:3:"))
    );
    assert!(draft.is_unsaved());

    fs::remove_file(draft.path()).unwrap();
    draft.poll();
    assert_eq!((draft.disk(), draft.is_unsaved()), (&DiskState::Missing, true));
    draft.save(&[]).unwrap();
    assert_eq!(colors(&Draft::open(draft.path()).unwrap()), "rgb");
}

#[test]
fn comments_are_dropped_only_after_a_warning() {
    let folder = Folder::new();
    let text = format!("// Mine.\n{BLINK}");
    let mut draft = Draft::open(folder.write("blink.ron", &text)).unwrap();
    assert_eq!(hazards(draft.save(&[])), [Hazard::Comments]);
    assert_eq!(folder.read("blink.ron"), text);
    draft.save(&[Hazard::Comments]).unwrap();
    draft.save(&[]).unwrap();
}

#[test]
fn another_file_is_replaced_only_after_a_warning() {
    let folder = Folder::new();
    let path = folder.write("show.ron", SHOW);
    assert!(matches!(hazards(Draft::new_scene(&path).save(&[]))[..], [Hazard::Replaces(_)]));
    assert!(matches!(
        hazards(edited_blink(&folder).save_as(&path, &[]))[..],
        [Hazard::Replaces(_)]
    ));
    assert_eq!(folder.read("show.ron"), SHOW);
}

#[test]
fn work_that_would_not_play_can_be_saved_after_a_warning() {
    let folder = Folder::new();
    let mut draft = Draft::new_clip(folder.path("empty.ron"));
    let accepted = hazards(draft.save(&[]));
    assert!(matches!(accepted[..], [Hazard::Unplayable(_)]));
    draft.save(&accepted).unwrap();
    assert_eq!(Draft::open(draft.path()).unwrap().document(), draft.document());
}

#[test]
fn a_save_that_fails_leaves_the_file_and_the_work() {
    let folder = Folder::new();
    let mut draft = edited_blink(&folder);
    let mut permissions = fs::metadata(draft.path()).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(draft.path(), permissions).unwrap();
    assert!(matches!(draft.save(&[]), Err(SaveError::Io(_))));
    assert!(draft.is_unsaved());
    assert_eq!(folder.read("blink.ron"), BLINK);
}

#[test]
#[cfg(unix)]
fn a_save_never_writes_into_the_file_that_a_reader_has_open() {
    let folder = Folder::new();
    let mut draft = edited_blink(&folder);
    let reader = fs::File::open(draft.path()).unwrap();
    draft.save(&[]).unwrap();
    assert_eq!(std::io::read_to_string(reader).unwrap(), BLINK);
    assert_eq!(fs::read_dir(folder.root()).unwrap().count(), 5);
}

#[test]
fn what_the_editor_has_no_controls_for_is_kept() {
    let folder = Folder::new();
    let mut draft = Draft::open(folder.write("show.ron", SHOW)).unwrap();
    let before = draft.document().clone();
    draft.save(&[]).unwrap();
    assert_eq!(*Draft::open(draft.path()).unwrap().document(), before);
    assert!(folder.read("show.ron").contains("radius: 4"));
}

#[test]
fn a_clip_saved_under_a_new_name_can_share_a_scene_with_the_old() {
    let folder = Folder::new();
    let mut clip = Draft::new_clip(folder.path("walk.ron"));
    let pictures = vec![Picture::whole(folder.path("red.png"))];
    edit_frames(&mut clip, FrameEdit::Add { at: 0, pictures });
    clip.save(&[]).unwrap();
    clip.save_as(&folder.path("run.ron"), &[]).unwrap();
    assert!(!clip.is_unsaved());

    let mut scene = Draft::new_scene(folder.path("level.ron"));
    for name in ["walk", "run"] {
        let source = Source::Clip { file: folder.path(&format!("{name}.ron")), name: name.into() };
        scene.apply(Edit::AddEntity { source: Some(source), position: Vec2::ZERO }).unwrap();
    }
    scene.save(&[]).unwrap();
}

#[test]
fn a_game_that_is_playing_the_file_picks_up_a_save() {
    let folder = Folder::new();
    let mut draft = Draft::new_scene(folder.path("level.ron"));
    draft.save(&[]).unwrap();
    let (mut world, mut anim, mut sheets, mut order) =
        (World::new(), Animations::new(), Sheets::new(), DrawOrder::new());
    let mut live = LiveScene::new(Disk, draft.path(), SceneOptions::new());
    let mut camera_after_a_second = || {
        for _ in 0..10 {
            live.poll(Host::new(&mut world, &mut anim, &mut sheets, &mut order), ms(100));
        }
        world.get::<&Transform>(live.scene().unwrap().entity("camera").unwrap()).unwrap().position
    };
    assert_eq!(camera_after_a_second(), Vec2::ZERO);
    draft.apply(Edit::MoveEntity { entity: 0, by: vec2(7.0, 0.0) }).unwrap();
    draft.save(&[]).unwrap();
    assert_eq!(camera_after_a_second(), vec2(7.0, 0.0));
}
