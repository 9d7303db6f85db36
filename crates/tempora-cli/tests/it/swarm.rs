use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use tempfile::tempdir;
use tempora::assets::load_image;

use crate::{failure, stdout, tempora};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
const SMALL: [&str; 5] = ["swarm", "--entities", "200", "--frames", "3"];

/// The number of different colours below the readout.
fn colours(picture: &Path) -> usize {
    let image = load_image(picture).unwrap();
    image.pixels().iter().skip(1280 * 60).collect::<BTreeSet<_>>().len()
}

#[test]
fn with_no_display_and_no_gpu_it_saves_a_picture_and_says_what_to_install() {
    let folder = tempdir().unwrap();
    let report = stdout(tempora(folder.path()).args(SMALL).env("WGPU_BACKEND", "noop"));
    for expected in
        ["tempora-swarm.png", "million quads a second", "the CPU renderer", "To draw with it"]
    {
        assert!(report.contains(expected), "{report}");
    }
    assert!(colours(&folder.path().join("tempora-swarm.png")) > 100);
}

#[test]
fn a_users_own_sheet_is_drawn() {
    let folder = tempdir().unwrap();
    let sheet = format!("{ROOT}/assets/parallax/clouds.png");
    stdout(
        tempora(folder.path()).args(SMALL).args(["--cpu", "--sheet", &sheet, "--out", "own.png"]),
    );
    assert!(colours(&folder.path().join("own.png")) > 20);
}

#[test]
#[ignore = "needs the sample exports in ../shared"]
fn real_exports_from_aseprite_are_drawn() {
    let folder = tempdir().unwrap();
    let sheet = format!("{ROOT}/../shared/sheets/peachy/man.json");
    stdout(tempora(folder.path()).args(SMALL).args(["--sheet", &sheet, "--out", "man.png"]));
    assert!(colours(&folder.path().join("man.png")) > 100);
}

#[test]
fn a_missing_or_broken_sheet_is_named_with_the_cause() {
    let folder = tempdir().unwrap();
    let complaint = |file| failure(tempora(folder.path()).args(["swarm", "--sheet", file]), 1);
    assert!(complaint("absent.json").contains("absent.json"));

    fs::write(folder.path().join("cut.json"), "{\"frames\": [\n{\"frame\": ").unwrap();
    assert!(complaint("cut.json").contains("cut.json:2:"));

    fs::copy(format!("{ROOT}/assets/sprites.json"), folder.path().join("alone.json")).unwrap();
    assert!(complaint("alone.json").contains("sprites.png"));
}

/// A published package can hold only what is inside its own folder, hence the copy.
#[test]
fn the_built_in_art_is_the_projects() {
    for file in ["sprites.json", "sprites.png"] {
        let [built_in, original] = ["crates/tempora-cli/art", "assets"]
            .map(|folder| fs::read(format!("{ROOT}/{folder}/{file}")).unwrap());
        assert!(built_in == original, "copy assets/{file} to crates/tempora-cli/art");
    }
}
