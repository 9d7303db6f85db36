//! From an imported sheet into `Sheets` and `Clips`.

use glam::vec2;
use tempora_assets::{ImportedClip, ImportedSheet, LoadErrorKind, Loader, MemoryFiles};
use tempora_core::ms;
use tempora_sprite::{Grid, PixelRect, Rotation, Sheets};
use tempora_state::Clips;

use crate::support::*;

fn counts(sheets: &Sheets, clips: &Clips) -> [usize; 3] {
    [sheets.textures().len(), sheets.sheets().len(), clips.iter().count()]
}

#[test]
fn an_installed_clip_plays_its_frames_for_their_durations() {
    let (mut sheets, mut clips) = (Sheets::new(), Clips::new());
    load(HASH).install(&mut sheets, &mut clips, "").unwrap();
    let hero = load(ASEPRITE).install(&mut sheets, &mut clips, "").unwrap();

    let walk = clips.get(hero.clip("walk").unwrap()).unwrap();
    let shown = [99, 100, 150, 183].map(|time| walk.pose_at(ms(time)).frame);
    assert_eq!(
        shown,
        [0, 1, 2, 1].map(|index| hero.frame(&format!("hero {index}.aseprite")).unwrap())
    );
    assert_eq!(walk.def().frames[1].markers, ["step", "dust"]);
    assert_eq!(hero.clip("wlak").unwrap_err().nearest(), Some("walk"));
}

#[test]
fn installed_frames_keep_their_page_turn_trim_pivot_and_scale() {
    let mut sheets = Sheets::new();
    let installed = load(PIXI_0).install(&mut sheets, &mut Clips::new(), "").unwrap();
    let frame = |name| sheets.frame(installed.frame(name).unwrap()).unwrap();
    let turned = frame("run_2.png");
    assert_eq!((turned.texture, turned.rotation), (installed.textures()[1], Rotation::Clockwise));
    assert_eq!((turned.trim_offset.to_array(), turned.size()), ([1, 2], vec2(12.0, 10.0)));
    assert_eq!((turned.pivot, frame("run_1.png").pivot), (vec2(0.5, 0.5), vec2(0.25, 1.0)));
}

#[test]
fn a_prefix_lets_two_sheets_have_a_clip_of_one_name() {
    let (mut sheets, mut clips) = (Sheets::new(), Clips::new());
    let first = load(HASH).install(&mut sheets, &mut clips, "").unwrap();
    let error = load(SPARROW).install(&mut sheets, &mut clips, "").unwrap_err();
    assert_eq!(error.kind(), LoadErrorKind::NameTaken);

    let second = load(SPARROW).install(&mut sheets, &mut clips, "bat/").unwrap();
    assert_eq!((first.clip("run"), second.clip("run")), (clips.id("run"), clips.id("bat/run")));
    assert_ne!(first.clip("run"), second.clip("run"));
}

#[test]
fn a_failed_install_names_the_cause_and_changes_nothing() {
    let changed = |change: fn(&mut ImportedSheet)| {
        let mut sheet = load(HASH);
        change(&mut sheet);
        sheet
    };
    let cases = [
        (
            Loader::new(MemoryFiles::new().with("a", HASH)).sheet("a").unwrap(),
            r#"page 0 ("page.png"): its image"#,
        ),
        (changed(|sheet| sheet.frames[0].page = 1), "there is no page 1"),
        (changed(|sheet| sheet.frames[0].rect.x = u32::MAX), "is outside the image"),
        (changed(|sheet| sheet.frames[0].density = f32::NAN), "density"),
        (
            changed(|sheet| sheet.clips.push(ImportedClip::new("far", [3]))),
            r#"clip 1 ("far"): there is no frame 3"#,
        ),
        (changed(|sheet| sheet.clips.push(ImportedClip::new("none", []))), "no frames"),
    ];
    let (mut sheets, mut clips) = (Sheets::new(), Clips::new());
    let before = counts(&sheets, &clips);
    for (sheet, cause) in cases {
        let error = sheet.install(&mut sheets, &mut clips, "").unwrap_err();
        assert!(error.to_string().contains(cause) && error.file().is_some(), "{error}");
        assert_eq!(counts(&sheets, &clips), before);
        sheet.report();
    }
}

#[test]
fn loose_images_are_installed_as_one_texture() {
    let sheet = Loader::new(files()).images(["page.png", "second.png"]).unwrap();
    let installed = sheet.install(&mut Sheets::new(), &mut Clips::new(), "").unwrap();
    assert_eq!(
        (sheet.pages.len(), installed.textures().len(), installed.frames().len()),
        (2, 1, 2)
    );
}

#[test]
fn a_mirrored_frame_is_installed_with_mirrored_pixels() {
    let mut sheets = Sheets::new();
    let sheet = load("page.png\nupside\nbounds:11,0,2,2\nrotate:180");
    let installed = sheet.install(&mut sheets, &mut Clips::new(), "").unwrap();
    let image = sheets.texture(installed.textures()[0]).unwrap().image().unwrap();
    assert_eq!(**image, picture(&["vu", "ts"]));
}

#[test]
fn a_grid_is_found_by_column_and_row_until_its_frames_are_changed() {
    let mut sheet = Loader::new(files()).grid("page.png", Grid::new(4, 4)).unwrap();
    let mut sheets = Sheets::new();
    let id = sheet.install(&mut sheets, &mut Clips::new(), "").unwrap().sheet();
    assert_eq!(
        sheets.frame(sheets[id].cell(2, 1).unwrap()).unwrap().rect,
        PixelRect::new(8, 4, 4, 4)
    );

    sheet.frames[0].pivot = Some(vec2(0.0, 0.0));
    let id = sheet.install(&mut sheets, &mut Clips::new(), "").unwrap().sheet();
    assert_eq!(sheets.frame(sheets[id].frame(0).unwrap()).unwrap().pivot, vec2(0.0, 0.0));
}

#[test]
fn reinstalling_keeps_ids_and_a_clip_may_leave_and_return() {
    let (mut sheets, mut clips) = (Sheets::new(), Clips::new());
    let mut hero = load(ASEPRITE).install(&mut sheets, &mut clips, "hero/").unwrap();
    let original = hero.clone();

    let slower = edited(&edited(ASEPRITE, ": 100", ": 400"), r#""back""#, r#""retreat""#);
    load(slower).reinstall(&mut sheets, &mut clips, &mut hero).unwrap();
    assert!(hero.frames().eq(original.frames()) && hero.textures() == original.textures());
    let walk = clips.get(original.clip("walk").unwrap()).unwrap();
    assert_eq!(walk.def().frames[0].duration, Some(ms(400)));
    assert!(hero.clip("back").is_err() && clips.id("hero/retreat").is_ok());

    load(ASEPRITE).reinstall(&mut sheets, &mut clips, &mut hero).unwrap();
    assert!(hero.clips().eq(original.clips()));
}

#[test]
fn a_clip_set_is_named_after_its_prefix_or_else_its_file() {
    let (mut sheets, mut clips) = (Sheets::new(), Clips::new());
    for (prefix, name) in [("bat/", "bat"), ("", "pixi-0"), ("bat", "bat 2")] {
        let installed = load(ASEPRITE).install(&mut sheets, &mut clips, prefix).unwrap();
        assert_eq!(clips.clip_set_id(name), Ok(installed.clip_set()));
    }
}

#[test]
fn a_slice_that_is_added_in_code_is_installed_on_its_frames() {
    use tempora_assets::{Slice, SliceKey, SliceRect};

    let (mut sheet, mut sheets) = (load(HASH), Sheets::new());
    let key = SliceKey::new(1, SliceRect::new(-1, 0, 4, 3)).with_center(SliceRect::new(1, 1, 2, 1));
    sheet.slices.push(Slice::new("hit", [SliceKey::hidden(2), key]));
    let installed = sheet.install(&mut sheets, &mut Clips::new(), "").unwrap();
    let centers = installed.frames().map(|(_, id)| Some(sheets.slice(id, "hit")?.center));
    assert!(centers.eq([None, Some(tempora_sprite::Rect::new(0.0, 1.0, 2.0, 1.0)), None]));
}
