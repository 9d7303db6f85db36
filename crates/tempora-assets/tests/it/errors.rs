//! A refusal names the file, the place and the cause.

use tempora_assets::{LoadErrorKind, Loader, encode_png};

use crate::support::*;

#[track_caller]
fn assert_refused(text: &str, from: &str, to: &str, expected: &str) {
    let error = refusal(edited(text, from, to));
    assert_eq!(error.to_string(), format!("pixi-0.json:{expected}"));
    assert_eq!(error.kind(), LoadErrorKind::Malformed);
}

#[test]
fn json_errors_give_the_line_and_column() {
    assert_refused(HASH, r#""x":11"#, r#""x":NaN"#, r#"2:32: expected value, near "NaN""#);
    assert_refused(
        HASH,
        r#""x":11"#,
        r#""é":1,"x":"wide""#,
        r#"2:43: invalid value: string "wide", expected a number"#,
    );
    assert_refused(HASH, r#""x":11,"#, "", "2:45: missing field `x`");
    assert_refused(HASH, r#""1"}}"#, r#""1""#, "10:1: the JSON is cut short");
}

#[test]
fn contradictions_in_json_name_the_entry() {
    let frame = r#" frame 0 ("run_10.png"):"#;
    assert_refused(
        HASH,
        r#""x":11"#,
        r#""x":15"#,
        &format!("{frame} 2 × 2 at (15, 0) is outside the image, which is 16 × 8"),
    );
    assert_refused(HASH, r#""w":2"#, r#""w":-2"#, &format!("{frame} a width of -2 is negative"));
    assert_refused(
        HASH,
        r#""1"}"#,
        "0}",
        r#" page 0 ("page.png"): `scale` is "0.0", expected a number from 0.0001 to 10000"#,
    );
    assert_refused(
        PIXI_0,
        r#"["run_1.png""#,
        r#"["rnu_1.png""#,
        r#" animation 0 ("run"): there is no frame "rnu_1.png"; did you mean "run_1.png"?"#,
    );
    assert_refused(
        ESANIM,
        r#""cell": 4"#,
        r#""cell": 6"#,
        " frame 1: cell 6 is outside the sheet's 3 × 2 cells",
    );
    assert_refused(ESANIM, "0.25", "-1", " frame 1: its duration: the time is negative");
    assert_refused(
        ESANIM,
        r#""fps": 8"#,
        r#""fps": 0"#,
        r#" `fps` is "0.0", expected a rate from 0.001 to 1000000"#,
    );
}

#[test]
fn a_tag_of_an_unknown_direction_is_refused() {
    let tag = r#" tag 0 ("walk"):"#;
    let directions = "expected forward, reverse, pingpong or pingpong_reverse";
    assert_refused(
        ASEPRITE,
        "pingpong",
        "up",
        &format!(r#"{tag} `direction` is "up", {directions}"#),
    );
}

#[test]
fn xml_and_atlas_errors_give_the_line() {
    assert_refused(SPARROW, r#"x="11""#, r#"x="1,5""#, r#"4:3: `x` is "1,5", expected a number"#);
    assert_refused(SPARROW, r#"x="11""#, "", "4:3: `x` is missing");
    assert_refused(SPARROW, "</TextureAtlas>\n", "", "8:1: the XML is cut short");
    assert_refused(LEGACY_ATLAS, "11, 0", "11", r#"9:3: `xy` is "11", expected 2 numbers"#);
    assert_refused(
        CURRENT_ATLAS,
        ":90",
        ":45",
        r#"11:1: `rotate` is "45", expected true, false, 90, 180 or 270"#,
    );
    assert_refused(
        CURRENT_ATLAS,
        "bounds:11,0,2,2\n",
        "",
        r#"3:1: the region "run_10" has no `bounds` or `xy`"#,
    );
    let colon =
        r#"6:1: "run_10" has `bounds` twice; a region's name may be missing, or contain a colon"#;
    assert_refused(CURRENT_ATLAS, "run_1\n", "ui:ok\n", colon);
}

#[test]
fn a_fault_in_a_related_file_names_that_file() {
    let error = |name: &str, bytes: Vec<u8>| {
        let files = files().with("pixi-0.json", PIXI_0).with(name, bytes);
        Loader::new(files).sheet("pixi-0.json").unwrap_err().to_string()
    };
    assert_eq!(
        error("second.png", encode_png(&page())[..60].to_vec()),
        "second.png: the PNG is cut short"
    );
    assert_eq!(error("pixi-1.json", b"{\n".to_vec()), "pixi-1.json:2:1: the JSON is cut short");
    let typo = error("pixi-1.json", edited(PIXI_1, "run_1.png", "gone").into_bytes());
    assert!(typo.starts_with(r#"pixi-1.json: animation 0 ("run"): there is no frame"#), "{typo}");
    let pointer = b"version https://git-lfs.github.com/spec/v1".to_vec();
    assert_eq!(
        error("page.png", pointer),
        "page.png: this is a Git LFS pointer; run `git lfs pull`"
    );
}

#[test]
fn what_is_no_sheet_is_called_so() {
    let cases: [(&[u8], &str); 8] = [
        (b" \n", "the file is empty"),
        (b"Dear diary", "this is not a sprite sheet"),
        (br#"{"name": "app"}"#, "neither `frames` nor `textures`"),
        (br#"{"frames": []}"#, "there are no frames"),
        (b"<svg/>", r#"its root is "svg""#),
        (b"```json\n{}\n```", "Markdown code fence"),
        (b"8BPS\0\x01", "this is a Photoshop image"),
        (b"\xFF\xFE\0\0{\0\0\0", "UTF-32"),
    ];
    for (content, cause) in cases {
        let error = refusal(content);
        assert!(error.message().contains(cause), "{error}");
    }
    assert_eq!(
        Loader::new(files()).sheet("gone.json").unwrap_err().kind(),
        LoadErrorKind::NotFound
    );
}
