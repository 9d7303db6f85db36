//! TexturePacker, PixiJS, Phaser, Sparrow and libGDX.

use glam::{ivec2, uvec2, vec2};
use serde_json::json;
use tempora_assets::{Format, Loader, MemoryFiles, SliceRect, encode_png};
use tempora_sprite::{Filter, Image};

use crate::support::*;

fn sparrow(frames: &str) -> String {
    format!(r#"<TextureAtlas imagePath="page.png">{frames}</TextureAtlas>"#)
}

#[test]
fn formats_are_recognised_by_content() {
    use Format::*;
    let formats: Vec<_> = text_fixtures().map(|text| load(text).format).collect();
    let expected =
        [TexturePacker, TexturePacker, Phaser, Pixi, Sparrow, LibGdx, LibGdx, AsepriteJson, Esanim];
    assert_eq!(formats, expected);
    assert_eq!(load(encode_png(&page())).format, Images);
}

#[test]
fn every_atlas_format_restores_the_same_trimmed_and_turned_frames() {
    for text in ATLASES {
        let sheet = load(text);
        assert_pictures(&sheet, &atlas_frames());
        assert_eq!(clips(&sheet), [("run", vec![1, 2, 0])]);
        assert_eq!(sheet.warnings, []);
    }
}

#[test]
fn pivots_are_shares_of_the_untrimmed_size() {
    for text in [HASH, ARRAY, PHASER, PIXI_0, SPARROW] {
        let sheet = load(text);
        assert_eq!([sheet.frames[0].pivot, sheet.frames[1].pivot], [None, Some(vec2(0.25, 1.0))]);
    }
}

#[test]
fn a_sparrow_pivot_carries_on_through_its_clip_in_pixels() {
    assert_eq!(load(SPARROW).frames[2].pivot, Some(vec2(1.0 / 6.0, 0.6)));
}

#[test]
fn nine_slice_borders_become_a_slice_of_their_own_frame() {
    for text in [PHASER, PIXI_0, CURRENT_ATLAS] {
        let slice = &load(text).slices[0];
        let center = SliceRect { position: ivec2(1, 1), size: uvec2(2, 1) };
        assert_eq!(slice.at(1).unwrap().center, Some(center));
        assert_eq!((slice.at(0), slice.at(2)), (None, None));
    }
}

#[test]
fn packs_that_list_each_other_are_each_read_once_from_either_end() {
    let sheet = Loader::new(files().with("pixi-0.json", PIXI_0)).sheet("pixi-1.json").unwrap();
    assert_eq!(
        sheet.pages.iter().map(|page| &page.name).collect::<Vec<_>>(),
        ["second.png", "page.png"]
    );
    assert_eq!(clips(&sheet), [("run", vec![2, 0, 1])]);
    assert!(sheet.frames.iter().all(|frame| frame.density == 0.5));
}

#[test]
fn a_missing_pack_costs_only_the_animations_that_need_it() {
    let text = edited(PIXI_0, "pixi-1.json", "gone.json");
    let sheet = load(edited(&text, r#"{"run""#, r#"{"still": ["run_1.png"], "run""#));
    assert_eq!(clips(&sheet), [("still", vec![1])]);
    assert_eq!(
        warnings(&sheet),
        [
            r#"the related pack "gone.json" was not found"#,
            r#"the animation "run" needs a missing pack, so it was left out"#
        ]
    );
}

#[test]
fn numbered_names_make_clips_in_numeric_order() {
    let names = [
        "walk-10.PNG",
        "7",
        "walk-9.png",
        "logo",
        "a/b 2",
        "lone_1",
        "003.png",
        "a/b:1",
        "fly (2).png",
        "fly (1).png",
    ];
    let sheet = load(frames_named(&names, ""));
    let expected =
        [("walk", vec![2, 0]), ("default", vec![6, 1]), ("a/b", vec![7, 4]), ("fly", vec![9, 8])];
    assert_eq!(clips(&sheet), expected);
}

#[test]
fn a_hash_keeps_its_order_and_its_repeated_keys() {
    let frame = |name, x| format!(r#""{name}": {{"frame": {{"x":{x},"y":0,"w":1,"h":1}}}}"#);
    let frames = [frame("2", 0), frame("10", 1), frame("2", 2)].join(",");
    let sheet = load(format!(r#"{{"frames": {{{frames}}}, "meta": {{"image": "page.png"}}}}"#));
    assert_pictures(&sheet, &[picture(&["a"]), picture(&["b"]), picture(&["c"])]);
}

#[test]
fn sparrow_frames_may_be_fractional_empty_mirrored_or_turned_without_a_frame() {
    let sheet = load(sparrow(
        r#"<SubTexture name="a" x="0.4" y="6.5" width="2.2" height="1.5"/>
           <SubTexture name="b" x="0" y="0" width="0" height="0" frameWidth="2" frameHeight="1"/>
           <SubTexture name="c" x="11" y="0" width="2" height="2" frameWidth="3" frameHeight="2" flipX="true"/>
           <SubTexture name="d &amp; e" x="5" y="0" width="2" height="3" rotated="true" flipY="true"/>"#,
    ));
    let expected =
        [picture(&["..."]), picture(&[".."]), picture(&[".ts", ".vu"]), picture(&["pqr", "mno"])];
    assert_pictures(&sheet, &expected);
    assert_eq!(sheet.frames[3].name, "d & e");
}

#[test]
fn libgdx_regions_may_be_turned_by_any_right_angle() {
    let sheet = load("page.png\na\nbounds:5,0,3,2\nrotate:270\nb\nbounds:11,0,2,2\nrotate:180");
    assert_pictures(&sheet, &[picture(&["mno", "pqr"]), picture(&["vu", "ts"])]);
}

#[test]
fn libgdx_pages_keep_their_filter() {
    let filters: Vec<_> = load(LEGACY_ATLAS).pages.iter().map(|page| page.filter).collect();
    assert_eq!(filters, [Filter::Linear, Filter::Nearest]);
}

#[test]
fn premultiplied_pages_are_made_straight() {
    let png = encode_png(&Image::filled(1, 1, [64, 128, 0, 128]).unwrap());
    let files = MemoryFiles::new()
        .with("p.png", png)
        .with("p.atlas", "p.png\npma: true\na\nbounds:0,0,1,1");
    let sheet = Loader::new(files).sheet("p.atlas").unwrap();
    assert_eq!(pictures(&sheet)[0].pixels(), [[128, 255, 0, 128]]);
}

#[test]
fn the_report_describes_frames_and_clips() {
    let report = serde_json::to_value(load(LEGACY_ATLAS).report()).unwrap();
    assert_eq!(report["pages"], json!(["page.png", "second.png"]));
    let crc32 = format!("{:08x}", crc32fast::hash(atlas_frames()[2].as_bytes()));
    let frame = json!({
        "name": "run", "page": 1, "rect": [8, 0, 2, 3], "rotation": "ccw", "flip": [false, false],
        "trim_offset": [1, 2], "source_size": [6, 5], "pivot": null, "density": 1.0,
        "duration_ms": null, "markers": [], "crc32": crc32,
    });
    assert_eq!(report["frames"][2], frame);

    let report = serde_json::to_value(load(ASEPRITE).report()).unwrap();
    let clip = json!({
        "name": "walk", "frames": [0, 1, 2], "durations_ms": [100.0, 50.0, 33.0],
        "direction": "pingpong", "repeat": 3, "data": "slow",
    });
    assert_eq!(report["clips"][0], clip);
}

#[test]
fn colour_hidden_in_clear_pixels_does_not_change_a_checksum() {
    let report = |pixel| load(encode_png(&Image::filled(2, 2, pixel).unwrap())).report();
    assert_eq!(report([9, 9, 9, 0]), report([0; 4]));
    assert_ne!(report([9, 9, 9, 1]), report([0, 0, 0, 1]));
}

#[test]
fn without_its_image_a_sheet_loads_with_a_warning_and_no_checksums() {
    let sheet = Loader::new(MemoryFiles::new().with("a.json", HASH)).sheet("a.json").unwrap();
    assert_eq!(sheet.frames, load(HASH).frames);
    let report = serde_json::to_value(sheet.report()).unwrap();
    assert_eq!(report["frames"][0]["crc32"], json!(null));
    assert_eq!(report["warnings"], json!([r#"a.json: the image "page.png" was not found"#]));
}

#[test]
fn animates_four_digits_are_told_from_a_symbols_own() {
    let names_of = |comment: &str, names: &[&str]| {
        let frame = |name| format!(r#"<SubTexture name="{name}" x="0" y="0" w="1" h="1"/>"#);
        let sheet =
            load(sparrow(&(comment.to_owned() + &names.iter().map(frame).collect::<String>())));
        sheet
            .clips
            .iter()
            .map(|clip| format!("{}×{}", clip.name, clip.frames.len()))
            .collect::<Vec<_>>()
    };
    let symbols = ["hit0000", "hit0001", "hit20000", "hit20001", "Symbol 10000", "Symbol 10001"];
    assert_eq!(names_of("", &symbols), ["hit×2", "hit2×2", "Symbol 1×2"]);
    for plain in
        [["a00000", "a00001"], ["a09999", "a10000"], ["a10001", "a20001"], ["a9", "a10000"]]
    {
        assert_eq!(names_of("", &plain), ["a×2"]);
    }
    let edited = ["up10001", "up10002", "up20003", "up20004"];
    assert_eq!(
        names_of("<!-- Created with Adobe Animate version 21 -->", &edited),
        ["up1×2", "up2×2"]
    );

    let json = |meta| load(frames_named(&symbols[..4], meta)).clips.len();
    assert_eq!((json(r#""app": "Adobe Animate""#), json("")), (2, 1));
}

#[test]
fn a_sparrow_pivot_stays_within_its_symbol() {
    let sheet = load(sparrow(
        r#"<SubTexture name="a10000" x="0" y="0" width="2" height="2" pivotX="1" pivotY="2"/>
           <SubTexture name="a10001" x="0" y="0" width="2" height="2"/>
           <SubTexture name="a20000" x="0" y="0" width="2" height="2"/>"#,
    ));
    let pivots: Vec<_> = sheet.frames.iter().map(|frame| frame.pivot).collect();
    assert_eq!(pivots, [Some(vec2(0.5, 1.0)), Some(vec2(0.5, 1.0)), None]);
}

#[test]
fn a_size_of_minus_one_is_a_blank_frame_in_every_format() {
    let blank = r#"{"x": -1, "y": -1, "w": -1, "h": -1}"#;
    let frame = format!(
        r#"{{"frame": {blank}, "spriteSourceSize": {blank}, "sourceSize": {{"w": 2, "h": 1}}}}"#
    );
    let texts = [
        format!(r#"{{"frames": [{frame}], "meta": {{"image": "page.png"}}}}"#),
        sparrow(
            r#"<SubTexture x="0" y="0" width="-1" height="-1" frameWidth="2" frameHeight="1"/>"#,
        ),
        "page.png\na\nbounds:0,0,-1,-1\noffsets:0,0,2,1".to_owned(),
    ];
    for text in texts {
        assert_pictures(&load(text), &[picture(&[".."])]);
    }
}

#[test]
fn a_frame_packed_as_a_polygon_shows_only_what_is_in_its_triangles() {
    let atlas = |triangles: &str| {
        let corners = r#""verticesUV": [[0, 0], [3, 0], [0, 3], [3, 3]]"#;
        let frame = format!(
            r#"{{"frame": {{"x":0,"y":0,"w":3,"h":3}}, {corners}, "triangles": {triangles}}}"#
        );
        load(format!(r#"{{"frames": {{"a": {frame}}}, "meta": {{"image": "page.png"}}}}"#))
    };
    assert_pictures(&atlas("[[0, 1, 2]]"), &[picture(&["abc", "ef.", "i.."])]);
    assert_pictures(&atlas("[[1, 2, 3]]"), &[picture(&["..c", ".fg", "ijk"])]);
    assert_eq!(atlas("[[0, 1, 2], [1, 2, 3]]").pages.len(), 1);
    let expected = r#"the polygon of "a" cannot be read, so it may show its neighbours' pixels"#;
    assert_eq!(warnings(&atlas("[[0, 1, 9]]")), [expected]);
}

#[test]
fn a_libgdx_page_has_a_scale_and_a_pad_of_minus_one_is_the_split() {
    let sheet = load("page.png\nscale:0.5\na\nbounds:0,0,16,8\nsplit:6,5,3,3\npad:-1,-1,2,2");
    assert_eq!(sheet.frames[0].density, 0.5);
    let padded = SliceRect { position: ivec2(6, 2), size: uvec2(5, 4) };
    assert_eq!(sheet.slices[1].keys[0].center, Some(padded));
}
