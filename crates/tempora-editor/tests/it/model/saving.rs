use std::fs;

use glam::{Vec2, vec2};
use tempora::assets::Disk;
use tempora::prelude::*;
use tempora::scene::{Host, LiveScene, SceneOptions};
use tempora::{DrawOrder, Image};
use tempora_editor::model::{
    DiskState, Edit, FrameEdit, Hazard, OpenFile, Picture, SaveError, Source,
};

use super::{change_clip, clip, colors, edit_frames, hazards};
use crate::folder::{BLINK, BLUE, Folder, SHOW};

fn edited_blink(folder: &Folder) -> OpenFile {
    let mut open_file = OpenFile::open(folder.write("blink.ron", BLINK)).unwrap();
    change_clip(&mut open_file, |clip| clip.fps = 30.0);
    open_file
}

#[test]
fn a_file_changed_on_disk_is_overwritten_only_as_it_was_when_that_was_accepted() {
    let folder = Folder::new();
    let mut open_file = edited_blink(&folder);
    folder.write("blink.ron", &BLINK.replace("fps: 10", "fps: 11"));
    let accepted = hazards(open_file.save(&[]));
    assert!(matches!(accepted[..], [Hazard::ChangedOnDisk(_)]));

    folder.write("blink.ron", &BLINK.replace("fps: 10", "fps: 13"));
    let accepted = hazards(open_file.save(&accepted));
    assert!(folder.read("blink.ron").contains("fps: 13"));
    open_file.save(&accepted).unwrap();
    assert!(folder.read("blink.ron").contains("fps: 30"));
}

#[test]
fn the_same_bytes_written_again_are_no_change() {
    let folder = Folder::new();
    let mut open_file = edited_blink(&folder);
    folder.write("blink.ron", BLINK);
    open_file.poll();
    assert_eq!(*open_file.disk(), DiskState::Unchanged);
    open_file.save(&[]).unwrap();
}

#[test]
fn a_draft_with_no_edits_follows_its_file_and_its_images() {
    let folder = Folder::new();
    let mut open_file = OpenFile::open(folder.write("blink.ron", BLINK)).unwrap();
    folder.write("blink.ron", &BLINK.replace("#0-2", "#1-0"));
    open_file.poll();
    assert_eq!((colors(&open_file).as_str(), open_file.is_unsaved()), ("gr", false));
    folder.paint("strip.png", &Image::filled(32, 16, BLUE).unwrap());
    open_file.poll();
    assert_eq!(colors(&open_file), "bb");
}

#[test]
fn a_draft_with_edits_keeps_them_even_through_a_reload() {
    let folder = Folder::new();
    let mut open_file = edited_blink(&folder);
    folder.write("blink.ron", &BLINK.replace("fps: 10", "fps: 1"));
    open_file.poll();
    assert_eq!((open_file.disk(), clip(&open_file).fps), (&DiskState::Changed, 30.0));
    open_file.reload().unwrap();
    assert_eq!((open_file.is_unsaved(), clip(&open_file).fps), (false, 1.0));
    open_file.undo();
    assert_eq!(clip(&open_file).fps, 30.0);
}

#[test]
fn a_file_that_is_broken_or_deleted_leaves_its_last_good_version_as_unsaved_work() {
    let folder = Folder::new();
    let mut open_file = OpenFile::open(folder.write("blink.ron", BLINK)).unwrap();
    folder.write("blink.ron", &BLINK[..40]);
    open_file.poll();
    assert!(
        matches!(open_file.disk(), DiskState::Broken(error) if error.to_string().contains("blink.ron:3:"))
    );
    assert!(open_file.is_unsaved());

    fs::remove_file(open_file.path()).unwrap();
    open_file.poll();
    assert_eq!((open_file.disk(), open_file.is_unsaved()), (&DiskState::Missing, true));
    open_file.save(&[]).unwrap();
    assert_eq!(colors(&OpenFile::open(open_file.path()).unwrap()), "rgb");
}

#[test]
fn a_save_changes_only_what_was_edited_and_undo_brings_back_every_byte() {
    let folder = Folder::new();
    let text = format!("\u{feff}// Mine.\n{BLINK}").replace("fps: 10", "fps: 1_0.0 /* slow */");
    let text = text.replace('\n', "\r\n");
    let mut open_file = OpenFile::open(folder.write("blink.ron", &text)).unwrap();
    open_file.save(&[]).unwrap();
    assert_eq!(folder.read("blink.ron"), text);

    change_clip(&mut open_file, |clip| clip.fps = 30.0);
    open_file.save(&[]).unwrap();
    assert_eq!(folder.read("blink.ron"), text.replace("1_0.0", "30"));
    open_file.undo();
    open_file.save(&[]).unwrap();
    assert_eq!(folder.read("blink.ron"), text);
}

#[test]
fn comments_stay_under_a_new_name_and_are_dropped_for_another_format_only_after_a_warning() {
    let folder = Folder::new();
    let path = folder.write("blink.ron", &format!("// Mine.\n{BLINK}"));
    let mut open_file = OpenFile::open(path).unwrap();
    open_file.save_as(&folder.path("wink.ron"), &[]).unwrap();
    assert!(folder.read("wink.ron").starts_with("// Mine.\n"));

    let esanim = folder.path("wink.esanim");
    assert_eq!(hazards(open_file.save_as(&esanim, &[])), [Hazard::Comments]);
    open_file.save_as(&esanim, &[Hazard::Comments]).unwrap();
    open_file.save(&[]).unwrap();
}

#[test]
fn another_file_is_replaced_only_after_a_warning() {
    let folder = Folder::new();
    let path = folder.write("show.ron", SHOW);
    assert!(matches!(hazards(OpenFile::new_scene(&path).save(&[]))[..], [Hazard::Replaces(_)]));
    assert!(matches!(
        hazards(edited_blink(&folder).save_as(&path, &[]))[..],
        [Hazard::Replaces(_)]
    ));
    assert_eq!(folder.read("show.ron"), SHOW);
}

#[test]
fn work_that_would_not_play_can_be_saved_after_a_warning() {
    let folder = Folder::new();
    let mut open_file = OpenFile::new_clip(folder.path("empty.ron"));
    let accepted = hazards(open_file.save(&[]));
    assert!(matches!(accepted[..], [Hazard::Unplayable(_)]));
    open_file.save(&accepted).unwrap();
    assert_eq!(OpenFile::open(open_file.path()).unwrap().document(), open_file.document());
}

#[test]
fn a_save_that_fails_leaves_the_file_and_the_work() {
    let folder = Folder::new();
    let mut open_file = edited_blink(&folder);
    let mut permissions = fs::metadata(open_file.path()).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(open_file.path(), permissions).unwrap();
    assert!(matches!(open_file.save(&[]), Err(SaveError::Io(_))));
    assert!(open_file.is_unsaved());
    assert_eq!(folder.read("blink.ron"), BLINK);
}

#[test]
#[cfg(unix)]
fn a_save_never_writes_into_the_file_that_a_reader_has_open() {
    let folder = Folder::new();
    let mut open_file = edited_blink(&folder);
    let reader = fs::File::open(open_file.path()).unwrap();
    open_file.save(&[]).unwrap();
    assert_eq!(std::io::read_to_string(reader).unwrap(), BLINK);
    assert_eq!(fs::read_dir(folder.root()).unwrap().count(), 5);
}

#[test]
fn what_the_editor_has_no_controls_for_is_kept() {
    let folder = Folder::new();
    let mut open_file = OpenFile::open(folder.write("show.ron", SHOW)).unwrap();
    let before = open_file.document().clone();
    open_file.save(&[]).unwrap();
    assert_eq!(*OpenFile::open(open_file.path()).unwrap().document(), before);
    assert!(folder.read("show.ron").contains("radius: 4"));
}

#[test]
fn a_clip_saved_under_a_new_name_can_share_a_scene_with_the_old() {
    let folder = Folder::new();
    let mut clip = OpenFile::new_clip(folder.path("walk.ron"));
    let pictures = vec![Picture::whole(folder.path("red.png"))];
    edit_frames(&mut clip, FrameEdit::Add { at: 0, pictures });
    clip.save(&[]).unwrap();
    clip.save_as(&folder.path("run.ron"), &[]).unwrap();
    assert!(!clip.is_unsaved());

    let mut scene = OpenFile::new_scene(folder.path("level.ron"));
    for name in ["walk", "run"] {
        let source = Source::Clip { file: folder.path(&format!("{name}.ron")), name: name.into() };
        scene.apply(Edit::AddEntity { source: Some(source), position: Vec2::ZERO }).unwrap();
    }
    scene.save(&[]).unwrap();
}

#[test]
fn a_game_that_is_playing_the_file_picks_up_a_save() {
    let folder = Folder::new();
    let mut open_file = OpenFile::new_scene(folder.path("level.ron"));
    open_file.save(&[]).unwrap();
    let (mut world, mut anim, mut sheets, mut order) =
        (World::new(), Animations::new(), Sheets::new(), DrawOrder::new());
    let mut live = LiveScene::new(Disk, open_file.path(), SceneOptions::new());
    let mut camera_after_a_second = || {
        for _ in 0..10 {
            live.poll(Host::new(&mut world, &mut anim, &mut sheets, &mut order), ms(100));
        }
        world.get::<&Transform>(live.scene().unwrap().entity("camera").unwrap()).unwrap().position
    };
    assert_eq!(camera_after_a_second(), Vec2::ZERO);
    open_file.apply(Edit::MoveEntity { entity: 0, by: vec2(7.0, 0.0) }).unwrap();
    open_file.save(&[]).unwrap();
    assert_eq!(camera_after_a_second(), vec2(7.0, 0.0));
}
