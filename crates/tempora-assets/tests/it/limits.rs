//! What is over a limit is refused, and what is just within it is not.

use std::fs::File;

use tempora_assets::{
    LoadError, LoadErrorKind, Loader, MemoryFiles, encode_png, limits, load_sheet,
};
use tempora_sprite::{Grid, Image};

use crate::aseprite_writer::{Cel, Layer, Sprite};
use crate::support::*;

#[track_caller]
fn assert_over(error: LoadError, what: &str) {
    assert_eq!(error.kind(), LoadErrorKind::Limit, "{error}");
    assert!(error.message().contains(what), "{error}");
}

/// A PNG whose header claims a size that its data does not fill.
fn png_claiming(width: u32, height: u32) -> Vec<u8> {
    let mut png = encode_png(&page());
    png[16..24].copy_from_slice(&[width.to_be_bytes(), height.to_be_bytes()].concat());
    let checksum = crc32fast::hash(&png[12..29]);
    png[29..33].copy_from_slice(&checksum.to_be_bytes());
    png
}

#[test]
fn oversized_files_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    for (name, limit, shown) in
        [("a.json", limits::METADATA_BYTES, "64 MiB"), ("a.png", limits::PIXEL_BYTES, "1 GiB")]
    {
        let path = folder.path().join(name);
        File::create(&path).unwrap().set_len(limit as u64 + 1).unwrap();
        assert_over(load_sheet(path).unwrap_err(), shown);
    }
}

#[test]
fn sides_are_limited_in_images_frames_and_canvases() {
    assert_eq!(load(encode_png(&Image::filled(limits::SIDE, 1, [0; 4]).unwrap())).frames.len(), 1);
    assert_over(refusal(png_claiming(limits::SIDE + 1, 1)), "16384 px");
    assert_over(refusal(edited(HASH, r#"{"w":2,"#, r#"{"w":16385,"#)), "16384 px");
    assert_over(refusal(edited(SPARROW, r#""-1""#, r#""-1e300""#)), "16384 px");
    assert_over(refusal(Sprite::new(16_385, 1).write(&[vec![]])), "16384 px");
}

#[test]
fn pixels_are_counted_over_all_pages_before_they_are_decoded() {
    let files =
        files().with("a.json", PHASER).with("second.png", png_claiming(limits::SIDE, limits::SIDE));
    assert_over(Loader::new(files).sheet("a.json").unwrap_err(), "decoded pixels");
}

#[test]
fn linked_cels_count_for_every_frame_that_shows_them() {
    let mut frames = vec![vec![Cel::on(0).linked_to(0)]; 5];
    frames[0] = vec![Layer::PLAIN.chunk(), Cel::on(0).pixels(8192, 8192, &[])];
    assert_over(refusal(Sprite::new(8192, 8192).write(&frames)), "decoded pixels");
    frames.resize(17, frames[1].clone());
    assert_over(refusal(Sprite::new(1, 1).write(&frames)), "layers' pixels");
}

#[test]
fn frames_are_limited() {
    let list = format!(r#"{{"frames": [{}0]}}"#, "0,".repeat(limits::FRAMES + 1));
    assert_over(refusal(list), "1000000");
    let files =
        MemoryFiles::new().with("a.png", encode_png(&Image::filled(1001, 1000, [0; 4]).unwrap()));
    assert_over(Loader::new(files).grid("a.png", Grid::new(1, 1)).unwrap_err(), "number of frames");
}

#[test]
fn overlapping_tags_cannot_multiply_a_small_file() {
    let tags = vec![r#"{"name": "all", "from": 0, "to": 2000}"#; 2000].join(",");
    assert_over(
        refusal(frames_named(&["a"; 2001], &format!(r#""frameTags": [{tags}]"#))),
        "in clips",
    );
}

#[test]
fn nesting_is_limited_in_json_xml_and_layer_groups() {
    let json = |depth: usize| {
        edited(HASH, "{", &format!(r#"{{"x": {}{},"#, "[".repeat(depth - 1), "]".repeat(depth - 1)))
    };
    let xml = |depth: usize| {
        edited(SPARROW, "</", &format!("{}{}</", "<a>".repeat(depth - 1), "</a>".repeat(depth - 1)))
    };
    let groups = |depth: usize| {
        Sprite::new(1, 1).write(&[(0..=depth as u16)
            .map(|level| Layer { level, ..Layer::GROUP }.chunk())
            .collect()])
    };
    let files = |depth| [json(depth).into_bytes(), xml(depth).into_bytes(), groups(depth)];
    for (within, over) in files(limits::NESTING).into_iter().zip(files(limits::NESTING + 1)) {
        load(within);
        assert_over(refusal(over), "depth");
    }
}

#[test]
fn warnings_past_a_hundred_are_counted() {
    let atlas: String = (0..150).map(|page| format!("\n{page}.png\na\nbounds:0,0,1,1\n")).collect();
    let sheet = load(atlas);
    assert_eq!(warnings(&sheet)[100..], ["50 more warnings are not shown"]);
}
