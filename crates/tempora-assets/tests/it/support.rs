//! The fixtures, and the images that they name.

use tempora_assets::{ImportedSheet, LoadError, Loader, MemoryFiles, encode_png};
use tempora_sprite::Image;

pub(crate) const HASH: &str = include_str!("../fixtures/json/hash.json");
pub(crate) const ARRAY: &str = include_str!("../fixtures/json/array.json");
pub(crate) const PHASER: &str = include_str!("../fixtures/json/phaser.json");
pub(crate) const PIXI_0: &str = include_str!("../fixtures/json/pixi-0.json");
pub(crate) const PIXI_1: &str = include_str!("../fixtures/json/pixi-1.json");
pub(crate) const ASEPRITE: &str = include_str!("../fixtures/json/aseprite.json");
pub(crate) const SPARROW: &str = include_str!("../fixtures/sparrow/sparrow.xml");
pub(crate) const LEGACY_ATLAS: &str = include_str!("../fixtures/libgdx/legacy.atlas");
pub(crate) const CURRENT_ATLAS: &str = include_str!("../fixtures/libgdx/current.atlas");
pub(crate) const ESANIM: &str = include_str!("../fixtures/esanim/cells.esanim");

/// The same three frames in every format that can hold them.
pub(crate) const ATLASES: [&str; 7] =
    [HASH, ARRAY, PHASER, PIXI_0, SPARROW, LEGACY_ATLAS, CURRENT_ATLAS];

pub(crate) const UUID: &str = "0a1b2c3d-0000-4000-8000-00000000abcd";

pub(crate) fn text_fixtures() -> impl Iterator<Item = &'static str> {
    ATLASES.into_iter().chain([ASEPRITE, ESANIM])
}

/// A grey picture with one letter for each pixel, or a dot where it is clear.
pub(crate) fn picture(rows: &[&str]) -> Image {
    let pixel = |x: u32, y: u32| match rows[y as usize].as_bytes()[x as usize] {
        b'.' => [0; 4],
        letter => [letter, letter, letter, 255],
    };
    Image::from_fn(rows[0].len() as u32, rows.len() as u32, pixel).unwrap()
}

/// Holds `mno` over `pqr` twice: turned clockwise, and then anticlockwise.
pub(crate) fn page() -> Image {
    let blank = "................";
    picture(&[
        "abcd.pm.or.st...",
        "efgh.qn.nq.uv...",
        "ijkl.ro.mp......",
        blank,
        blank,
        blank,
        blank,
        blank,
    ])
}

/// The three frames of [`ATLASES`], in the order listed.
pub(crate) fn atlas_frames() -> [Image; 3] {
    [
        picture(&["st", "uv"]),
        picture(&["abcd", "efgh", "ijkl"]),
        picture(&["......", "......", ".mno..", ".pqr..", "......"]),
    ]
}

/// Everything that the fixtures refer to.
pub(crate) fn files() -> MemoryFiles {
    let png = encode_png(&page());
    let meta = format!(r#"{{"uuid": "{UUID}", "importer": {{"filterMode": "linear"}}}}"#);
    MemoryFiles::new()
        .with("page.png", png.clone())
        .with("second.png", png)
        .with("page.png.meta", meta)
        .with("pixi-1.json", PIXI_1)
}

/// Loads `content` from among [`files`]. Its name suits one fixture, and misleads for most.
fn try_load(content: impl Into<Vec<u8>>) -> Result<ImportedSheet, LoadError> {
    Loader::new(files().with("pixi-0.json", content)).sheet("pixi-0.json")
}

#[track_caller]
pub(crate) fn load(content: impl Into<Vec<u8>>) -> ImportedSheet {
    try_load(content).unwrap()
}

#[track_caller]
pub(crate) fn refusal(content: impl Into<Vec<u8>>) -> LoadError {
    try_load(content).unwrap_err()
}

/// `text` with its first `from` replaced.
#[track_caller]
pub(crate) fn edited(text: &str, from: &str, to: &str) -> String {
    assert!(text.contains(from), "{from:?} is not in the text");
    text.replacen(from, to, 1)
}

pub(crate) fn pictures(sheet: &ImportedSheet) -> Vec<Image> {
    (0..sheet.frames.len()).map(|index| sheet.frame_image(index).unwrap()).collect()
}

/// Compares pixels, and shows them if they differ.
#[track_caller]
pub(crate) fn assert_pictures(sheet: &ImportedSheet, expected: &[Image]) {
    let show = |images: &[Image]| -> Vec<_> {
        images.iter().map(|image| (image.size(), image.pixels().to_vec())).collect()
    };
    assert_eq!(show(&pictures(sheet)), show(expected), "in {}", sheet.format);
}

pub(crate) fn clips(sheet: &ImportedSheet) -> Vec<(&str, Vec<usize>)> {
    sheet.clips.iter().map(|clip| (clip.name.as_str(), clip.frames.clone())).collect()
}

pub(crate) fn markers(sheet: &ImportedSheet) -> Vec<String> {
    let names = sheet.frames.iter().map(|frame| frame.markers.iter().map(|name| name.as_str()));
    names.map(|names| names.collect::<Vec<_>>().join("+")).collect()
}

pub(crate) fn warnings(sheet: &ImportedSheet) -> Vec<&str> {
    sheet.warnings.iter().map(|warning| warning.message.as_str()).collect()
}

/// An array of one-pixel frames with these names, and these extra fields in `meta`.
pub(crate) fn frames_named(names: &[impl AsRef<str>], meta: &str) -> String {
    let frame = |name| format!(r#"{{"filename": "{name}", "frame": {{"x":0,"y":0,"w":1,"h":1}}}}"#);
    let frames: Vec<_> = names.iter().map(|name| frame(name.as_ref())).collect();
    format!(r#"{{"frames": [{}], "meta": {{"image": "page.png", {meta}}}}}"#, frames.join(","))
}
