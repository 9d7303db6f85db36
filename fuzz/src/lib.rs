//! What every fuzz target does with its input.

use std::sync::LazyLock;

use libfuzzer_sys::Corpus;
use tempora::hecs::World;
use tempora::scene::{Diagnosis, Host, Scene, SceneOptions, Update};
use tempora::{Animations, DrawOrder, ms};
use tempora_assets::document::Document;
use tempora_assets::{Format, Loader, MemoryFiles, encode_png};
use tempora_sprite::{Image, Sheets};
use tempora_state::Clips;

/// Frames with a longer side are legal, but checksumming them would slow the search to a crawl.
const LONGEST_SIDE_DRAWN: u32 = 256;

/// Larger scenes are legal too, and as slow. They are checked, but not spawned.
const MOST_SPAWNED: usize = 2000;

/// The files that the test fixtures name, so that seeds get as far as their pixels.
static FILES: LazyLock<MemoryFiles> = LazyLock::new(|| {
    let page = Image::from_fn(16, 8, |x, y| [x as u8, y as u8, 0, (x * y) as u8]);
    let png = encode_png(&page.expect("the size is valid"));
    MemoryFiles::new()
        .with("page.png", png.clone())
        .with("second.png", png)
        .with("art.ron", include_str!("../../crates/tempora/tests/scene/art.ron"))
        .with("page.png.meta", r#"{"uuid": "0a1b2c3d-0000-4000-8000-00000000abcd"}"#)
        .with(
            "pixi-1.json",
            include_str!("../../crates/tempora-assets/tests/fixtures/json/pixi-1.json"),
        )
});

/// Loads `data`, then describes, installs and packs the result.
///
/// Formats are recognised by content, so input that turns out to be in none of `formats` is left
/// out of the corpus, which keeps each target on its own reader.
pub fn exercise(data: &[u8], formats: &[Format]) -> Corpus {
    let mut sheet = match Loader::new(FILES.clone().with("pixi-0.json", data)).sheet("pixi-0.json")
    {
        Ok(sheet) if formats.contains(&sheet.format) => sheet,
        Ok(_) => return Corpus::Reject,
        Err(error) => {
            assert!(error.file().is_some(), "no file is named in: {error}");
            return Corpus::Keep;
        }
    };
    if let Err(error) = sheet.install(&mut Sheets::new(), &mut Clips::new(), "") {
        assert!(error.file().is_some(), "no file is named in: {error}");
    } else if sheet.frames.iter().all(|frame| frame.source_size.max_element() <= LONGEST_SIDE_DRAWN)
    {
        sheet.report();
        let before = sheet.clone();
        sheet.pack().expect("a sheet that installs can be packed");
        for frame in 0..sheet.frames.len().min(16) {
            assert_eq!(sheet.frame_image(frame), before.frame_image(frame), "frame {frame}");
        }
    }
    Corpus::Keep
}

/// As [`exercise`], for the one image format whose files start with `signature`.
pub fn exercise_image(data: &[u8], signature: &[u8]) -> Corpus {
    if !data.starts_with(signature) {
        return Corpus::Reject;
    }
    exercise(data, &[Format::Images, Format::Animation])
}

/// Loads `data` as a RON scene, then diagnoses, saves, spawns, steps and reloads the result.
pub fn play(data: &[u8]) -> Corpus {
    let (mut animations, options) = (Animations::new(), SceneOptions::new().gallery());
    let mut loader = Loader::new(FILES.clone().with("scene.ron", data));
    let checked = loader
        .scene("scene.ron")
        .and_then(|loaded| Ok((Scene::check(&loaded, &animations, &options)?, loaded)));
    let found = Diagnosis::of_file(&mut loader, "scene.ron", &animations, &options);
    assert_eq!(
        (found.errors.is_empty(), found.summary.is_some()),
        (checked.is_ok(), checked.is_ok())
    );
    let (summary, loaded) = match checked {
        Ok((_, loaded)) if loaded.as_sheet().is_some() => return Corpus::Reject,
        Ok(checked) => checked,
        Err(error) => {
            assert!(error.file().is_some(), "no file is named in: {error}");
            return Corpus::Keep;
        }
    };
    let document = loaded.root().document();
    let saved = document.to_ron().expect("what loads can be saved");
    assert_eq!(Document::from_ron(&saved).as_ref(), Ok(document));

    if summary.entities + summary.particles <= MOST_SPAWNED {
        let (mut world, mut sheets, mut order) = (World::new(), Sheets::new(), DrawOrder::new());
        let host = Host::new(&mut world, &mut animations, &mut sheets, &mut order);
        let mut scene = Scene::spawn(host, &loaded, options).expect("it passed its check");
        animations.step(&mut world, ms(500)).expect("the step is valid");
        let host = Host::new(&mut world, &mut animations, &mut sheets, &mut order);
        assert_eq!(scene.update(host, &loaded), Ok(Update::InPlace));
    }
    Corpus::Keep
}
