//! Real exports from other tools. `.ci/run` knows the tests that need them by `real_exports` in the name.

use std::fs;

use serde_json::Value;
use tempfile::{TempDir, tempdir};
use tempora::Image;

use crate::art::*;
use crate::{run, stdout};

const KORGE: [&str; 3] =
    ["korge/atlas-test.json", "korge/atlas-test.xml", "korge/atlas-test-spine.atlas.txt"];

fn sample(name: &str) -> String {
    format!("{ROOT}/../shared/sheets/{name}")
}

/// Renders a file's clips side by side, to `a.apng`.
fn drawing(folder: &TempDir, file: &str, options: &str) -> Vec<u8> {
    stdout(run(folder, &format!("render -o a.apng {options}")).arg(file));
    bytes(folder, "a.apng")
}

/// The number of different pictures in `a.apng`, in a row.
fn changes(folder: &TempDir) -> usize {
    watch_apng(folder, "a.apng").0.chunk_by(PartialEq::eq).count()
}

#[test]
#[ignore = "needs the sample exports in ../shared"]
fn one_atlas_in_three_formats_draws_the_same_pixels() {
    let folder = tempdir().unwrap();
    for options in ["--fps 12", "--fps 12 --clip default"] {
        let [json, xml, gdx] = KORGE.map(|file| drawing(&folder, &sample(file), options));
        assert!(json == xml && json == gdx, "{options}");
        assert!(changes(&folder) >= 4);
    }
}

/// libGDX turns frames the other way, so the filter mixes the same texels in another order.
#[test]
#[ignore = "needs the sample exports in ../shared"]
fn one_atlas_in_three_formats_differs_only_by_rounding_when_enlarged() {
    let folder = tempdir().unwrap();
    let [json, xml, gdx] = KORGE.map(|file| {
        drawing(&folder, &sample(file), "--fps 12 --clip default --scale 2.5 --background 888");
        let pictures = watch_apng(&folder, "a.apng").0;
        Vec::from_iter(pictures.into_iter().flat_map(Image::into_bytes))
    });
    assert!(json == xml && json.len() == gdx.len() && changes(&folder) >= 4);
    assert!(json.iter().zip(gdx).all(|(json, gdx)| json.abs_diff(gdx) <= 1));
}

#[test]
#[ignore = "needs the sample exports in ../shared"]
fn an_aseprite_document_and_its_export_draw_the_same_pixels() {
    let folder = tempdir().unwrap();
    let [export, document] =
        ["peachy/man.json", "peachy/man.aseprite"].map(|file| drawing(&folder, &sample(file), ""));
    assert!(export == document && changes(&folder) >= 2);
}

#[test]
#[ignore = "needs the sample exports in ../shared"]
fn every_sample_that_has_its_images_draws_the_same_once_converted() {
    let folder = tempdir().unwrap();
    let index: Value = serde_json::from_slice(&fs::read(sample("expected.json")).unwrap()).unwrap();
    let files = index.as_object().unwrap().keys().map(|name| sample(name));
    let passes = |file: &String| run(&folder, "check").arg(file).output().unwrap().status.success();
    let whole: Vec<_> = files.filter(passes).collect();
    assert!(whole.len() >= 15, "{whole:?}");
    for file in whole {
        stdout(run(&folder, "convert --force -o copy.ron").arg(&file));
        let [before, after] =
            [&*file, "copy.ron"].map(|file| drawing(&folder, file, "--fps 4 --to 0.5"));
        assert!(before == after, "{file}");
    }
}
